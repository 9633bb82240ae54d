//! The quick ways to use a property whose key is computed. None runs a script, or changes a prototype.

use std::num::NonZeroU64;

use hidden_class_heap::{Js, Key, Kind, Object, Str, Value};
use hidden_class_ic::{Caching, Define, Delete, Load, Operation, Pairs, PassingPairs, Store};
use hidden_class_shapes::{Attributes as _, ShapeId, Slot};

use super::{data, is_map};
use crate::vm::Vm;

#[derive(Default)]
pub(crate) struct Computed {
    /// The slots of own data with the keys that are absent, and the slots that may be written.
    pub(crate) loads: Pairs,
    pub(crate) stores: Pairs,
    /// See [`addition`].
    pub(crate) additions: PassingPairs<NonZeroU64>,
    /// Every answer, so that two which keep taking each other's place in `loads` stop.
    all_loads: PassingPairs<Load<Object>>,
    other_stores: PassingPairs<Store<Object>>,
    defines: PassingPairs<Define>,
    deletes: PassingPairs<Delete>,
    prototypes: PassingPairs<Value>,
}

impl Computed {
    /// Comes before a major collection.
    pub(crate) fn clear(&mut self) {
        self.loads.forget_absent();
        self.additions.clear();
        self.all_loads.clear();
        self.other_stores.clear();
        self.defines.clear();
        self.deletes.clear();
        self.prototypes.clear();
    }
}

/// The key of a symbol, or of a string that has been interned and is no index.
#[inline]
pub(crate) fn name_of(key: Value) -> Option<Key> {
    key.as_string()
        .map_or_else(|| key.as_symbol().map(Key::from), Str::key)
        .filter(|key| key.as_index().is_none())
}

/// A [`Store::Add`] as one word: the bits of the shape that flip, plus the slot.
fn addition(shape: ShapeId, slot: Slot, next: ShapeId) -> Option<NonZeroU64> {
    NonZeroU64::new(shape.to_bits() ^ next.to_bits() | u64::from(u16::try_from(slot.0).ok()?))
}

impl Vm {
    /// Whether answers may be kept where the model does not see them.
    pub(super) fn may_remember(&self) -> bool {
        self.heap.model.caching() == Caching::On && !self.heap.model.is_explaining()
    }

    #[inline(always)]
    fn quick_answer(&mut self, object: Object, key: Value) -> Option<Load<Object>> {
        let key = name_of(key)?;
        if is_map(object) { self.answer_in_map(object, key) } else { self.answer_by_shape(object, key) }
    }

    /// Nothing is cached about a map, but what it inherits is.
    #[inline(never)]
    fn answer_in_map(&mut self, map: Object, key: Key) -> Option<Load<Object>> {
        let shape = self.shape_of(map);
        let quick = match shape.find(&key) {
            _ if map.kind() != Kind::Plain => None,
            Some(own) => (!own.attributes.is_accessor()).then_some(Load::Own(own.slot)),
            None => match shape.tag().prototype().map(|prototype| *prototype.object()) {
                Some(prototype) => self.answer_by_shape(prototype, key).filter(|&it| it == Load::Absent),
                None => Some(Load::Absent),
            },
        };
        quick.or_else(|| self.answer_anew(map, key))
    }

    #[inline(always)]
    fn answer_by_shape(&mut self, object: Object, key: Key) -> Option<Load<Object>> {
        let (shape, epoch) = (object.shape(), self.heap.model.prototype_epoch());
        let (word, computed) = (key.stored().to_bits(), &self.computed);
        let known = computed.loads.load(shape, word, epoch);
        known.or_else(|| computed.all_loads.get(shape, word, epoch)).or_else(|| self.answer_anew(object, key))
    }

    #[inline(never)]
    fn answer_anew(&mut self, object: Object, key: Key) -> Option<Load<Object>> {
        let (shape, word, epoch) =
            (object.shape(), key.stored().to_bits(), self.heap.model.prototype_epoch());
        let answer =
            if object.is_lazy() { self.heap.model.cached(&key, shape) } else { self.ask(object, key) }?;
        if self.may_remember() {
            match answer {
                Load::Own(slot) => _ = self.computed.loads.insert(shape, word, slot),
                Load::Absent => self.computed.loads.insert_absent(shape, word, epoch),
                _ => {}
            }
            self.computed.all_loads.insert(shape, word, epoch, answer);
        }
        Some(answer)
    }

    /// `object[key]`, or `EMPTY`.
    #[inline(never)]
    pub(crate) fn quick_load(&mut self, object: Object, key: Value) -> Value {
        self.quick_answer(object, key).and_then(|answer| data(answer, object)).unwrap_or(Value::EMPTY)
    }

    /// `key in object`, or `EMPTY`.
    #[inline(never)]
    pub(crate) fn quick_has(&mut self, object: Object, key: Value) -> Value {
        self.quick_answer(object, key).map_or(Value::EMPTY, |answer| (answer != Load::Absent).into())
    }

    /// Whether the object has the key itself.
    #[inline]
    pub(crate) fn quick_has_own(&mut self, object: Object, key: Value) -> Option<bool> {
        self.quick_answer(object, key).map(|answer| matches!(answer, Load::Own(_) | Load::Accessor(None, _)))
    }

    /// How to assign to an object that is no map, if that has been worked out before.
    #[inline]
    pub(crate) fn quick_store(&mut self, object: Object, key: Value) -> Option<Store<Object>> {
        let (key, shape) = (name_of(key).filter(|_| !is_map(object))?, object.shape());
        let (word, epoch, computed) =
            (key.stored().to_bits(), self.heap.model.prototype_epoch(), &self.computed);
        let added = |flipped: u64| {
            Store::Add(Slot((flipped as u16).into()), ShapeId::from_bits(shape.to_bits() ^ flipped))
        };
        let known = computed.stores.get(shape, word).map(Store::Own);
        known
            .or_else(|| computed.additions.get(shape, word, epoch).map(|answer| added(answer.get())))
            .or_else(|| computed.other_stores.get(shape, word, epoch))
            .or_else(|| self.store_anew(shape, key))
    }

    #[inline(never)]
    fn store_anew(&mut self, shape: ShapeId, key: Key) -> Option<Store<Object>> {
        let answer = self.heap.model.cached(&key, shape).filter(|_| self.may_remember())?;
        let (word, epoch, computed) =
            (key.stored().to_bits(), self.heap.model.prototype_epoch(), &mut self.computed);
        match answer {
            Store::Own(slot) if computed.stores.insert(shape, word, slot) => {}
            Store::Add(slot, next) => {
                computed.additions.insert(shape, word, epoch, addition(shape, slot, next)?)
            }
            _ => computed.other_stores.insert(shape, word, epoch, answer),
        }
        Some(answer)
    }

    /// What the model has cached for a shared shape, and no prototype has a say in.
    #[inline(always)]
    fn own_answer<Op: Operation<Js> + Copy>(
        &mut self,
        pairs: fn(&mut Computed) -> &mut PassingPairs<Op>,
        shape: ShapeId,
        key: Key,
    ) -> Option<Op> {
        let word = key.stored().to_bits();
        pairs(&mut self.computed).get(shape, word, 0).or_else(|| {
            (self.may_remember() && !shape.is_dictionary()).then_some(())?;
            let answer = self.heap.model.cached(&key, shape)?;
            pairs(&mut self.computed).insert(shape, word, 0, answer);
            Some(answer)
        })
    }

    /// How to delete a key, likewise.
    #[inline]
    pub(crate) fn quick_delete(&mut self, object: Object, key: Value) -> Option<Delete> {
        self.own_answer(|computed| &mut computed.deletes, object.shape(), name_of(key)?)
    }

    /// How to define a key that is no index, likewise.
    #[inline]
    pub(crate) fn quick_define(&mut self, object: Object, key: Key) -> Option<Define> {
        self.own_answer(|computed| &mut computed.defines, object.shape(), key)
    }

    /// The slot of a private member, likewise.
    #[inline(never)]
    pub(crate) fn quick_private(&mut self, object: Object, name: Value) -> Option<Slot> {
        self.computed.stores.get(object.shape(), name.to_bits()).or_else(|| {
            let Define::Own(slot) = self.heap.model.cached(&name_of(name)?, object.shape())? else {
                return None;
            };
            if self.may_remember() {
                self.computed.stores.insert(object.shape(), name.to_bits(), slot);
            }
            Some(slot)
        })
    }

    /// The prototype of an object that is no proxy, or else `null`. It suits those that `super` asks about.
    #[inline(never)]
    pub(crate) fn parent_of(&mut self, value: Value) -> Value {
        let Some(object) = value.as_object() else { return Value::NULL };
        let (shape, epoch) = (object.shape(), self.heap.model.prototype_epoch());
        self.computed.prototypes.get(shape, 0, epoch).unwrap_or_else(|| {
            let parent = self.prototype_of(object).map_or(Value::NULL, Value::from);
            if self.may_remember() {
                self.computed.prototypes.insert(shape, 0, epoch, parent);
            }
            parent
        })
    }
}
