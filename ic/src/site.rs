//! A site: one place in a program that uses one key.

use core::fmt;
use core::ops::Deref;

use crate::{Define, Delete, Host, Load, SiteCache, Store};

/// The cache of one place in a program that performs the operation `Op` with a fixed key.
///
/// Use it with [`Model::lookup`](crate::Model::lookup). A new site allocates nothing. For hits that
/// bypass the model, it has the methods of its [`SiteCache`].
pub struct Site<H: Host, Op> {
    pub(crate) cache: SiteCache<H, Op>,
    pub(crate) key: H::Key,
}

/// A site that reads a property, or tests for it.
pub type LoadSite<H> = Site<H, Load<<H as Host>::Object>>;
/// A site that assigns a property, and adds it if need be.
pub type StoreSite<H> = Site<H, Store<<H as Host>::Object>>;
/// A site that defines an own property.
pub type DefineSite<H> = Site<H, Define>;
/// A site that deletes a property.
pub type DeleteSite<H> = Site<H, Delete>;

impl<H: Host, Op> Site<H, Op> {
    /// An empty site.
    pub const fn new(key: H::Key) -> Self {
        Self { cache: SiteCache::new(), key }
    }

    /// The site's key.
    #[inline]
    pub fn key(&self) -> &H::Key {
        &self.key
    }

    /// Gives the site the new address of its key, which a collector has moved. The answers are kept, so
    /// it must be the same key. See [`Model::update_references`](crate::Model::update_references).
    pub fn update_key(&mut self, update: impl FnOnce(&mut H::Key)) {
        update(&mut self.key);
    }
}

impl<H: Host, Op> Deref for Site<H, Op> {
    type Target = SiteCache<H, Op>;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.cache
    }
}

impl<H: Host<Key: fmt::Debug>, Op> fmt::Debug for Site<H, Op> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Site").field("key", &self.key).field("state", &self.state()).finish()
    }
}
