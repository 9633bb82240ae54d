//! Sites that are used through `&self`, so that a program can re-enter the code that owns one.

use core::fmt;
use core::hash::Hash;
use core::marker::PhantomData;

use crate::ic::{Define, Delete, Host, Load, State, Store};
use crate::raw::SiteCell;
use crate::shapes::Flags;

/// A property key: any type that is `Eq + Hash + Clone`. Interned integers are the fastest.
pub trait Key: Eq + Hash + Clone {}

impl<K: Eq + Hash + Clone> Key for K {}

/// The host that a realm's model serves.
pub(crate) struct Types<K>(PhantomData<K>);

impl<K: Key> Host for Types<K> {
    type Key = K;
    type Attributes = Flags;
    type Class = ();
    /// The object's number in its realm.
    type Object = u32;
}

/// The cache of one place in a program that performs the operation `Op` with a fixed key.
///
/// A new site allocates nothing, and keeps no object alive. It belongs to no realm: the objects of
/// several may go through it.
pub struct Site<K: Key, Op> {
    pub(crate) cache: SiteCell<K, Op>,
    pub(crate) key: K,
}

/// A site for [`Object::load`](crate::Object::load) and [`Object::has`](crate::Object::has).
pub type LoadSite<K = &'static str> = Site<K, Load<u32>>;
/// A site for [`Object::store`](crate::Object::store).
pub type StoreSite<K = &'static str> = Site<K, Store<u32>>;
/// A site for [`Object::define`](crate::Object::define).
pub type DefineSite<K = &'static str> = Site<K, Define>;
/// A site for [`Object::delete`](crate::Object::delete).
pub type DeleteSite<K = &'static str> = Site<K, Delete>;

impl<K: Key, Op> Site<K, Op> {
    /// An empty site.
    pub const fn new(key: K) -> Self {
        Self { cache: SiteCell::new(), key }
    }

    /// The site's key.
    pub fn key(&self) -> &K {
        &self.key
    }

    /// How many shapes the site has met.
    pub fn state(&self) -> State {
        self.cache.state()
    }
}

impl<K: Key, Op> From<K> for Site<K, Op> {
    fn from(key: K) -> Self {
        Self::new(key)
    }
}

/// The copy has the same key, and starts empty.
impl<K: Key, Op> Clone for Site<K, Op> {
    fn clone(&self) -> Self {
        Self::new(self.key.clone())
    }
}

impl<K: Key + fmt::Debug, Op> fmt::Debug for Site<K, Op> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Site").field("key", &self.key).field("state", &self.state()).finish()
    }
}
