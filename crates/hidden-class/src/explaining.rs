//! Explaining the sites of a realm.

use alloc::string::String;

use crate::explain::{Counters, DEFAULT_CAPACITY, KeyNames, Position, Report};
use crate::{Key, Object, Realm, Site};

impl<V, K: Key> Realm<V, K> {
    /// Starts to record what sites meet, with `name` for the names of keys. Call it before they run: one
    /// that is warm goes on hitting unseen. From then on every access is slow, and [`Site::state`] stays empty.
    ///
    /// ```
    /// use hidden_class::{LoadSite, Object, Realm};
    ///
    /// let realm = Realm::new();
    /// realm.explain(|key: &&str| key.to_string());
    /// let (point, x) = (Object::from_entries(&realm, [("x", 1)]), LoadSite::new("x"));
    /// (0..10).for_each(|_| assert_eq!(point.load(&x), Some(1)));
    ///
    /// let counters = realm.counters(&x);
    /// assert_eq!((counters.shapes, counters.hits, counters.misses), (1, 9, 1));
    /// ```
    pub fn explain(&self, name: impl Fn(&K) -> String + 'static) {
        self.explain_within(DEFAULT_CAPACITY, name);
    }

    /// Like [`explain`](Self::explain), with [room](crate::ic::Model::explain_within) for `capacity` records.
    pub fn explain_within(&self, capacity: usize, name: impl Fn(&K) -> String + 'static) {
        self.0.model_mut().explain_within(capacity, KeyNames(name));
    }

    /// Says where the program is, before it makes, changes or reads an object. A site has the position at
    /// which it first ran. It does nothing unless the realm is explaining.
    #[inline]
    pub fn set_position(&self, position: impl Into<Option<Position>>) {
        let position = position.into();
        self.0.model_mut().set_position(position);
    }

    /// What has been counted for a site: all zeros if it has not run while the realm was explaining.
    pub fn counters<Op>(&self, site: &Site<K, Op>) -> Counters {
        let model = self.0.model();
        site.cache.fill(|cache| model.counters(cache))
    }

    /// Analyses what has been recorded so far. `place` puts a position in words; like the function that
    /// names keys, it must not use the realm.
    pub fn report(&self, place: impl FnMut(Position) -> String) -> Report {
        self.0.model_mut().report(place)
    }
}

impl<V, K: Key> Object<V, K> {
    /// Makes the object a prototype, and gives reports this name for those that inherit from it. It does
    /// nothing unless the realm is [explaining](Realm::explain).
    pub fn name_prototype(&self, name: &str) {
        let mut model = self.0.realm.model_mut();
        if model.is_explaining() {
            let id = self.pin(&mut model).id();
            model.name_prototype(id, name);
        }
    }
}
