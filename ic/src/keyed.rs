//! A site whose key is computed.

use hidden_class_shapes::{Error, ShapeId};

use crate::{Host, Model, Operation, Site, State};

/// The cache of one place in a program that performs `Op` with a computed key, as in `object[key]`.
///
/// While the key stays the same it is an ordinary [`Site`]. From the second key on it is megamorphic,
/// and uses [`Model::lookup_key`], which a host may also call without any site.
pub struct KeyedSite<H: Host, Op>(Keys<H, Op>);

enum Keys<H: Host, Op> {
    None,
    One(Site<H, Op>),
    Many,
}

impl<H: Host, Op> KeyedSite<H, Op> {
    /// An empty site.
    pub const fn new() -> Self {
        Self(Keys::None)
    }

    /// How many shapes and keys the site has met.
    pub fn state(&self) -> State {
        match &self.0 {
            Keys::None => State::Empty,
            Keys::One(site) => site.state(),
            Keys::Many => State::Megamorphic,
        }
    }

    /// The one key that the site has met, which a tracing host must keep alive.
    pub fn key(&self) -> Option<&H::Key> {
        match &self.0 {
            Keys::One(site) => Some(site.key()),
            Keys::None | Keys::Many => None,
        }
    }

    /// See [`Site::update_key`]. It does nothing unless the site has a [`key`](Self::key).
    pub fn update_key(&mut self, update: impl FnOnce(&mut H::Key)) {
        if let Keys::One(site) = &mut self.0 {
            site.update_key(update);
        }
    }
}

impl<H: Host, Op> Default for KeyedSite<H, Op> {
    fn default() -> Self {
        Self::new()
    }
}

impl<H: Host> Model<H> {
    /// Like [`lookup`](Self::lookup), for a site whose key is computed.
    #[inline]
    pub fn lookup_keyed<Op: Operation<H>>(
        &mut self,
        site: &mut KeyedSite<H, Op>,
        key: &H::Key,
        shape: ShapeId,
    ) -> Result<Op, Error> {
        if let Keys::None = site.0 {
            // The site then stays empty, and so comes here every time.
            if self.is_explaining() {
                self.record_computed::<Op>(key, shape);
                return self.lookup_key(key, shape);
            }
            site.0 = Keys::One(Site::new(key.clone()));
        }
        match &mut site.0 {
            Keys::One(only) if only.key() == key => return self.lookup(only, shape),
            Keys::One(_) => site.0 = Keys::Many,
            Keys::None | Keys::Many => {}
        }
        self.lookup_key(key, shape)
    }
}
