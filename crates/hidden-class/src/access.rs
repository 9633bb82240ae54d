//! Access as a program makes it: through sites, prototypes and accessors.
//!
//! Each operation gets an answer, from the site or else from the model, and acts on it before any code
//! of the user's can run. Only the commonest hits are inlined.

use core::convert::Infallible;
use core::hash::Hash;

use crate::error::known;
use crate::ic::{Define, Delete, Load, Operation, Store};
use crate::shapes::{ShapeId, Slot, Storage};
use crate::site::Types;
use crate::{DefineSite, DeleteSite, Equivalent, Error, Key, LoadSite, Object, Site, StoreSite};

/// Where an answer says that a value is: its holder, unless that is the receiver, and its slot.
#[inline(always)]
fn place(answer: Load<u32>, note_accessor: impl FnOnce()) -> Option<(Option<u32>, Slot)> {
    match answer {
        Load::Own(slot) => Some((None, slot)),
        Load::Inherited(holder, slot) => Some((Some(holder), slot)),
        Load::Accessor(holder, slot) => {
            note_accessor();
            Some((holder, slot))
        }
        Load::Absent => None,
    }
}

impl<V: Clone, K: Key> Object<V, K> {
    /// The value of the site's key, on the object or else on its prototypes. For an accessor it is
    /// the value that the property holds; [`load_with`](Self::load_with) can run that.
    #[inline(always)]
    pub fn load(&self, site: &LoadSite<K>) -> Option<V> {
        self.load_noting(site, || ())
    }

    /// Like [`load`](Self::load), and passes the value of an accessor to `getter`.
    ///
    /// ```
    /// # use hidden_class::{Flags, LoadSite, Object, Realm};
    /// #[derive(Clone)]
    /// enum Value {
    ///     Number(usize),
    ///     Getter(fn(&Object<Value>) -> Value),
    /// }
    ///
    /// let list = Object::new(&Realm::new());
    /// let size = Value::Getter(|this| Value::Number(this.len()));
    /// list.insert_with_flags("size", size, Flags::ACCESSOR)?;
    ///
    /// let size = list.load_with(&LoadSite::new("size"), |accessor| match accessor {
    ///     Value::Getter(getter) => Ok(getter(&list)),
    ///     Value::Number(_) => Err("not callable"),
    /// });
    /// assert!(matches!(size, Ok(Some(Value::Number(1)))));
    /// # Ok::<(), hidden_class::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of `getter`.
    #[inline(always)]
    pub fn load_with<E>(
        &self,
        site: &LoadSite<K>,
        getter: impl FnOnce(V) -> Result<V, E>,
    ) -> Result<Option<V>, E> {
        let mut is_accessor = false;
        match self.load_noting(site, || is_accessor = true) {
            Some(value) if is_accessor => getter(value).map(Some),
            value => Ok(value),
        }
    }

    /// Like [`load`](Self::load), by key and without a cache.
    pub fn lookup<Q: Hash + Equivalent<K> + ?Sized>(&self, key: &Q) -> Option<V> {
        let Ok(value) = self.lookup_with(key, Ok::<V, Infallible>);
        value
    }

    /// Like [`load_with`](Self::load_with), by key and without a cache.
    ///
    /// # Errors
    /// Those of `getter`.
    pub fn lookup_with<Q, E>(&self, key: &Q, getter: impl FnOnce(V) -> Result<V, E>) -> Result<Option<V>, E>
    where
        Q: Hash + Equivalent<K> + ?Sized,
    {
        let answer = known(self.0.realm.model().locate(key, self.shape()));
        let mut is_accessor = false;
        let value = place(answer, || is_accessor = true).map(|(holder, slot)| self.value(holder, slot));
        if is_accessor { value.map(getter).transpose() } else { Ok(value) }
    }

    /// Like [`store`](Self::store), and passes `setter` the value of an accessor and then `value`.
    ///
    /// # Errors
    /// [`Error::ReadOnly`], [`Error::NotExtensible`], and those of `setter`.
    #[inline(always)]
    pub fn store_with<E: From<Error>>(
        &self,
        site: &StoreSite<K>,
        value: V,
        setter: impl FnOnce(V, V) -> Result<(), E>,
    ) -> Result<(), E> {
        self.store_or(site, value, |holder, slot, value| setter(self.value(holder, slot), value))
    }

    /// Like [`store_with`](Self::store_with), by key.
    ///
    /// # Errors
    /// [`Error::ReadOnly`], [`Error::NotExtensible`], and those of `setter`.
    pub fn assign_with<E: From<Error>>(
        &self,
        key: K,
        value: V,
        setter: impl FnOnce(V, V) -> Result<(), E>,
    ) -> Result<(), E> {
        self.assign_or(key, value, |holder, slot, value| setter(self.value(holder, slot), value))
    }

    /// Clones the value that a site finds, and calls `note_accessor` if it is an accessor's.
    ///
    /// The calls that are out of line return places. If one returned the value, the hits too would pass
    /// theirs through the stack, which for an enum with payloads of several sizes costs more than they do.
    #[inline(always)]
    fn load_noting(&self, site: &LoadSite<K>, note_accessor: impl FnOnce()) -> Option<V> {
        let shape = self.shape();
        let probe = site.cache.probe(shape);
        if let Some(value) = self.0.slots.read_probed(probe, V::clone) {
            return Some(value);
        }
        if let Some((holder, slot)) = site.cache.inherited(shape, probe) {
            return Some(self.value(Some(holder), slot));
        }
        let (holder, slot) = match self.start_site(site) {
            Some(slot) => (None, slot),
            None => place(self.locate_in_full(site), note_accessor)?,
        };
        Some(self.value(holder, slot))
    }

    /// The first run of a site, if it is for an own property that has been found lately.
    #[cold]
    #[inline(never)]
    fn start_site(&self, site: &LoadSite<K>) -> Option<Slot> {
        let (slot, cache) = self.0.realm.model().recall(&site.key, self.shape())?;
        site.cache.start(cache).then_some(slot)
    }

    #[inline(never)]
    fn locate_in_full(&self, site: &LoadSite<K>) -> Load<u32> {
        self.locate(site)
    }

    #[inline(always)]
    fn value(&self, holder: Option<u32>, slot: Slot) -> V {
        match holder {
            None => self.0.slots.read(slot, V::clone),
            Some(holder) => self.0.realm.registry.read(holder, slot, V::clone),
        }
    }
}

impl<V, K: Key> Object<V, K> {
    /// Whether the object or one of its prototypes has the site's key.
    #[inline]
    pub fn has(&self, site: &LoadSite<K>) -> bool {
        self.locate(site) != Load::Absent
    }

    /// Sets the site's key on the object, adding it if need be. A prototype is never changed, but a
    /// read-only property or an accessor of its stops the addition.
    ///
    /// # Errors
    /// [`Error::ReadOnly`], [`Error::Accessor`] and [`Error::NotExtensible`].
    #[inline(always)]
    pub fn store(&self, site: &StoreSite<K>, value: V) -> Result<(), Error> {
        self.store_or(site, value, |_, _, _| Err(Error::Accessor))
    }

    /// Like [`store`](Self::store), by key.
    ///
    /// # Errors
    /// [`Error::ReadOnly`], [`Error::Accessor`] and [`Error::NotExtensible`].
    pub fn assign(&self, key: K, value: V) -> Result<(), Error> {
        self.assign_or(key, value, |_, _, _| Err(Error::Accessor))
    }

    /// Like [`insert`](Self::insert), through a site.
    ///
    /// # Errors
    /// [`Error::ReadOnly`], [`Error::Accessor`] and [`Error::NotExtensible`].
    #[inline]
    pub fn define(&self, site: &DefineSite<K>, value: V) -> Result<Option<V>, Error> {
        match self.ask(site) {
            Define::Own(slot) => Ok(Some(self.0.slots.replace(slot, value))),
            Define::Add(_, shape) => {
                self.append(value, shape);
                Ok(None)
            }
            Define::Insert | Define::Conflict(_) => self.insert_slowly(site.key.clone(), value),
            Define::NotExtensible => Err(Error::NotExtensible),
        }
    }

    /// Like [`remove`](Self::remove), through a site.
    ///
    /// # Errors
    /// [`Error::Permanent`].
    pub fn delete(&self, site: &DeleteSite<K>) -> Result<Option<V>, Error> {
        match self.ask(site) {
            Delete::Shift { slot, last, shape } => {
                self.0.realm.assert_idle();
                let value = self.storage().remove(slot, last);
                self.0.shape.set(shape);
                Ok(Some(value))
            }
            Delete::Remove => self.remove(&site.key),
            Delete::Absent => Ok(None),
            Delete::Permanent => Err(Error::Permanent),
        }
    }

    #[inline(always)]
    fn store_or<E: From<Error>>(
        &self,
        site: &StoreSite<K>,
        value: V,
        accessor: impl FnOnce(Option<u32>, Slot, V) -> Result<(), E>,
    ) -> Result<(), E> {
        let shape = self.shape();
        let probe = site.cache.probe(shape);
        let Err(value) = self.0.slots.replace_probed(probe, value) else { return Ok(()) };
        if let Some((_, next)) = site.cache.added(shape, probe) {
            self.append(value, next);
            return Ok(());
        }
        self.finish_store(|| self.ask(site), || site.key.clone(), value, accessor)
    }

    fn assign_or<E: From<Error>>(
        &self,
        key: K,
        value: V,
        accessor: impl FnOnce(Option<u32>, Slot, V) -> Result<(), E>,
    ) -> Result<(), E> {
        let answer = known(self.model_to_edit().lookup_key(&key, self.shape()));
        self.finish_store(|| answer, || key, value, accessor)
    }

    #[cold]
    #[inline(never)]
    fn finish_store<E: From<Error>>(
        &self,
        answer: impl FnOnce() -> Store<u32>,
        key: impl FnOnce() -> K,
        value: V,
        accessor: impl FnOnce(Option<u32>, Slot, V) -> Result<(), E>,
    ) -> Result<(), E> {
        match answer() {
            Store::Own(slot) => drop(self.0.slots.replace(slot, value)),
            Store::Add(_, shape) => self.append(value, shape),
            Store::Insert => drop(self.insert_slowly(key(), value)?),
            Store::Accessor(holder, slot) => return accessor(holder, slot, value),
            Store::ReadOnly => return Err(Error::ReadOnly.into()),
            Store::NotExtensible => return Err(Error::NotExtensible.into()),
        }
        Ok(())
    }

    #[inline]
    fn append(&self, value: V, shape: ShapeId) {
        self.0.realm.assert_idle();
        self.0.slots.push(value);
        self.0.shape.set(shape);
    }

    #[inline(never)]
    fn insert_slowly(&self, key: K, value: V) -> Result<Option<V>, Error> {
        self.insert(key, value)
    }

    /// A load makes no shapes, so it needs no collection.
    #[inline(always)]
    fn locate(&self, site: &LoadSite<K>) -> Load<u32> {
        if let Some(answer) = self.cached(site) {
            return answer;
        }
        let mut model = self.0.realm.model_mut();
        // A dictionary that is read through sites, and has stopped changing, is given a shared shape.
        if self.shape().is_volatile() && !self.0.slots.is_borrowed() {
            model.share_if_settled(&mut self.storage());
        }
        known(site.cache.fill(|cache| model.lookup_in(cache, &site.key, self.shape())))
    }

    #[inline(always)]
    fn cached<Op: Operation<Types<K>>>(&self, site: &Site<K, Op>) -> Option<Op> {
        site.cache.get(self.shape())
    }

    #[inline]
    fn ask<Op: Operation<Types<K>>>(&self, site: &Site<K, Op>) -> Op {
        self.cached(site).unwrap_or_else(|| self.miss(site))
    }

    #[inline(never)]
    fn miss<Op: Operation<Types<K>>>(&self, site: &Site<K, Op>) -> Op {
        let mut model = self.model_to_edit();
        known(site.cache.fill(|cache| model.lookup_in(cache, &site.key, self.shape())))
    }
}
