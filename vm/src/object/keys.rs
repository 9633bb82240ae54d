//! Listing keys: indices in ascending order, and then strings and then symbols, each in the order they
//! were added. Private names are never listed. Every list holds [stored](Key::stored) keys.

use hidden_class_heap::{Attributes, Key, Kind, Object, Value, Values};
use hidden_class_ic::Caching;
use rustc_hash::FxHashSet;

use super::Proxy;
use super::plan::is_record;
use crate::exception::JsResult;
use crate::vm::Vm;

/// What `for`-`in` visits in an object.
#[derive(Clone, Copy)]
pub(crate) struct KeyList {
    pub(crate) keys: Values,
    /// Whether all are strings that the shape itself has, and so exist while the object keeps that shape.
    pub(crate) fixed_by_shape: bool,
}

fn is_visible(key: Key, attributes: Attributes) -> bool {
    attributes.contains(Attributes::ENUMERABLE) && key.as_symbol().is_none()
}

impl Vm {
    /// `Reflect.ownKeys(object)`
    pub(crate) fn all_keys(&mut self, object: Object) -> JsResult<Values> {
        match Proxy::of(object) {
            Some(proxy) => proxy.keys(self),
            None => self.admit_keys(object).map(|()| self.own_keys(object)),
        }
    }

    /// A string has a key for each unit, which takes many times as much.
    #[inline]
    fn admit_keys(&mut self, object: Object) -> JsResult<()> {
        const KEY_BYTES: usize = 48;
        let text = object.field_if(Kind::Wrapper, 0).and_then(Value::as_string);
        text.map_or(Ok(()), |text| self.admit(text.len() * KEY_BYTES))
    }

    /// Like `all_keys`, but asks no proxy.
    pub(crate) fn own_keys(&mut self, object: Object) -> Values {
        let keys = self.list_own(object, |key, _| !key.is_private());
        self.heap.values_from(&keys)
    }

    /// `Object.keys(object)`, in a list that may be shared.
    #[inline]
    pub(crate) fn visible_keys(&mut self, object: Object) -> JsResult<Values> {
        if !object.is_proxy() {
            return self.admit_keys(object).map(|()| self.own_visible_keys(object));
        }
        let visible = self.new_array(&[]);
        for key in self.all_keys(object)?.iter().map(Key::from_stored) {
            if key.as_symbol().is_none() && self.is_enumerable(object, key)? {
                self.push(visible, key.stored());
            }
        }
        Ok(self.elements_of(visible))
    }

    /// Like `visible_keys`, but asks no proxy.
    #[inline]
    pub(crate) fn own_visible_keys(&mut self, object: Object) -> Values {
        self.plan(object).map(|plan| plan.keys).unwrap_or_else(|| {
            let keys = self.list_own(object, is_visible);
            self.heap.values_from(&keys)
        })
    }

    /// `Object.prototype.propertyIsEnumerable`
    pub(crate) fn is_enumerable(&mut self, object: Object, key: Key) -> JsResult<bool> {
        Ok(self.get_own_property(object, key)?.is_some_and(|property| property.has(Attributes::ENUMERABLE)))
    }

    /// The enumerable properties of a plain object with their values, in order, unless any is an accessor. No
    /// key is looked up. The list keeps nothing alive.
    pub(crate) fn data_entries(&self, object: Object) -> Option<Vec<(Key, Value)>> {
        let shape = (object.kind() == Kind::Plain).then(|| self.shape_of(object))?;
        let (mut entries, mut in_order) = (Vec::with_capacity(shape.len()), !object.is_irregular());
        for (&key, property) in shape.iter() {
            if property.attributes.contains(Attributes::ENUMERABLE) && !key.is_private() {
                if property.attributes.contains(Attributes::ACCESSOR) {
                    return None;
                }
                in_order &= key.as_symbol().is_none();
                entries.push((key, object.slot(property.slot)));
            }
        }
        if !in_order {
            entries.sort_by_key(|(key, _)| (key.as_index().unwrap_or(u32::MAX), key.as_symbol().is_some()));
        }
        Some(entries)
    }

    /// The elements and characters, and the keys of the shape that are `wanted`.
    fn list_own(&mut self, object: Object, wanted: impl Fn(Key, Attributes) -> bool) -> Vec<Value> {
        self.wake(object);
        let text = (object.kind() == Kind::Wrapper).then(|| object.field(0)).and_then(Value::as_string);
        let elements = object.elements().into_iter().flat_map(Values::iter).take(object.length() as usize);
        let dense = elements.zip(0..).filter_map(|(value, index)| value.present().map(|_| index));
        let indices = dense.chain(0..text.map_or(0, |text| text.len() as u32));
        let mut keys: Vec<_> = indices.map(|index| Key::index(index).stored()).collect();
        let (shape, mut symbols) = (self.shape_of(object), Vec::new());
        keys.reserve(shape.len());
        for (key, _) in shape.iter().filter(|&(&key, p)| wanted(key, p.attributes)) {
            if key.as_symbol().is_some() { &mut symbols } else { &mut keys }.push(key.stored());
        }
        if object.is_irregular() {
            keys.sort_by_key(|&key| Key::from_stored(key).as_index().unwrap_or(u32::MAX));
        }
        keys.extend(symbols);
        keys
    }

    /// The enumerable keys of an object and its prototypes, except those that a nearer one hides.
    #[inline]
    pub(crate) fn enumerable_keys(&mut self, object: Object) -> JsResult<KeyList> {
        if let Some(keys) = self.fixed_keys(object) {
            return Ok(KeyList { keys, fixed_by_shape: true });
        }
        let planned = self.plan(object).is_some();
        self.enumerable_keys_anew(object, planned, self.heap.model.prototype_epoch())
    }

    /// The same, if they are known to be those of its shape. It changes nothing.
    #[inline]
    pub(crate) fn fixed_keys(&self, object: Object) -> Option<Values> {
        let plan = self.plans.own.get(&object.shape()).filter(|_| !object.is_lazy() && is_record(object))?;
        let model = &self.heap.model;
        (plan.inherits_none_in == Some(model.prototype_epoch()) && model.caching() == Caching::On)
            .then_some(plan.keys)
    }

    /// Lets compiled code find the [`fixed_keys`](Self::fixed_keys) of plain objects like this one.
    #[cfg(feature = "jit")]
    pub(crate) fn publish_keys(&mut self, object: Object, keys: Values) {
        let (kind, epoch) = (object.header().to_bits() & 0xff00, self.heap.model.prototype_epoch());
        if let Some(keys) =
            Value::from(keys).to_bits().try_into().ok().filter(|_| object.kind() == Kind::Plain)
        {
            self.plans.key_lists.insert(object.shape(), kind, epoch, keys);
        }
    }

    fn enumerable_keys_anew(&mut self, object: Object, planned: bool, epoch: u64) -> JsResult<KeyList> {
        self.admit_keys(object)?;
        let (shape, caching) = (object.shape(), self.heap.model.caching());
        let cached =
            self.plans.inherited.get(&shape).filter(|known| planned && known.0 == epoch).map(|known| known.1);
        if let Some(keys) = cached.filter(|_| caching == Caching::On) {
            return Ok(KeyList { keys, fixed_by_shape: false });
        }
        let parent = self.prototype_of(object).map(|parent| (parent, epoch));
        if !planned && !object.is_proxy() && parent == self.plans.bare && caching == Caching::On {
            return Ok(KeyList { keys: self.own_visible_keys(object), fixed_by_shape: false });
        }
        let (mut holder, mut inherits_none, mut shapes_tell) = (Some(object), true, true);
        while let Some(next) = holder {
            if next.is_proxy() {
                return Ok(KeyList { keys: self.walk_keys(object)?, fixed_by_shape: false });
            }
            holder = self.prototype_of(next);
            if let Some(prototype) = holder {
                // A prototype can gain an element without any change to the epoch.
                shapes_tell &= prototype.elements().is_none();
                inherits_none &= self.list_own(prototype, is_visible).is_empty();
            }
        }
        if inherits_none && shapes_tell {
            self.plans.bare = parent;
        }
        let keys = if inherits_none { self.own_visible_keys(object) } else { self.walk_keys(object)? };
        let plan = self.plans.own.get_mut(&shape).filter(|_| planned && shapes_tell);
        let is_stale = match plan {
            Some(plan) if inherits_none => {
                plan.inherits_none_in = Some(epoch);
                cached.is_some()
            }
            Some(plan) => {
                self.heap.tenure(keys.into());
                self.plans.inherited.insert(shape, (epoch, keys));
                plan.inherits_none_in == Some(epoch) || cached.is_some_and(|old| !old.iter().eq(keys.iter()))
            }
            None => false,
        };
        assert!(!is_stale, "stale cache: the keys of {shape:?}");
        Ok(KeyList { keys, fixed_by_shape: planned && inherits_none })
    }

    /// What `for`-`in` visits, without any cache.
    fn walk_keys(&mut self, object: Object) -> JsResult<Values> {
        // `lists` keeps the keys in `seen` alive.
        let (visited, lists, mut seen) = (self.new_array(&[]), self.new_array(&[]), FxHashSet::default());
        self.find_in_chain(object, |vm, holder| {
            let keys = vm.all_keys(holder)?;
            vm.push(lists, keys.into());
            for key in keys.iter().map(Key::from_stored).filter(|key| key.as_symbol().is_none()) {
                let Some(property) = vm.get_own_property(holder, key)? else { continue };
                if seen.insert(key) && property.has(Attributes::ENUMERABLE) {
                    vm.push(visited, key.stored());
                }
            }
            Ok(None::<()>)
        })?;
        std::hint::black_box(lists);
        Ok(self.elements_of(visited))
    }
}
