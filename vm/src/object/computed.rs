//! The quick ways to use a property whose key is computed. None runs a script, or changes a prototype.

use hidden_class_heap::{Key, Object, Str, Value};
use hidden_class_ic::{Caching, Define, Load, Pairs, Store};
use hidden_class_shapes::Slot;

use super::is_map;
use crate::vm::Vm;

/// The slots of own data that may be read, and of that which may be written too.
#[derive(Default)]
pub(crate) struct Computed {
    pub(crate) loads: Pairs,
    pub(crate) stores: Pairs,
}

/// The key of a symbol, or of a string that has been interned and is no index.
#[inline]
fn name_of(key: Value) -> Option<Key> {
    key.as_string()
        .map_or_else(|| key.as_symbol().map(Key::from), Str::key)
        .filter(|key| key.as_index().is_none())
}

impl Vm {
    #[inline]
    fn quick_answer(&mut self, object: Object, key: Value) -> Option<Load<Object>> {
        let (key, shape) = (name_of(key)?, object.shape());
        if let Some(slot) = self.computed.loads.get(shape, key.stored().to_bits()) {
            return Some(Load::Own(slot));
        }
        let answer =
            if object.is_lazy() { self.heap.model.cached(&key, shape) } else { self.ask(object, key) }?;
        if let Load::Own(slot) = answer
            && self.heap.model.caching() == Caching::On
            && !self.heap.model.is_explaining()
        {
            self.computed.loads.insert(shape, key.stored().to_bits(), slot);
        }
        Some(answer)
    }

    /// `object[key]`, or `EMPTY`.
    #[inline(never)]
    pub(crate) fn quick_load(&mut self, object: Object, key: Value) -> Value {
        match self.quick_answer(object, key) {
            Some(Load::Own(slot)) => object.slot(slot),
            Some(Load::Inherited(holder, slot)) => holder.slot(slot),
            Some(Load::Absent) => Value::UNDEFINED,
            Some(Load::Accessor(..)) | None => Value::EMPTY,
        }
    }

    /// `key in object`, or `EMPTY`.
    #[inline(never)]
    pub(crate) fn quick_has(&mut self, object: Object, key: Value) -> Value {
        self.quick_answer(object, key).map_or(Value::EMPTY, |answer| (answer != Load::Absent).into())
    }

    /// How to assign to an object that is no map, if that has been worked out before.
    #[inline]
    pub(crate) fn quick_store(&self, object: Object, key: Value) -> Option<Store<Object>> {
        let (key, shape) = (name_of(key).filter(|_| !is_map(object))?, object.shape());
        if let Some(slot) = self.computed.stores.get(shape, key.stored().to_bits()) {
            return Some(Store::Own(slot));
        }
        let answer = self.heap.model.cached(&key, shape)?;
        if let Store::Own(slot) = answer {
            self.computed.stores.insert(shape, key.stored().to_bits(), slot);
        }
        Some(answer)
    }

    /// The slot of a private member, likewise.
    #[inline(never)]
    pub(crate) fn quick_private(&self, object: Object, name: Value) -> Option<Slot> {
        self.computed.stores.get(object.shape(), name.to_bits()).or_else(|| {
            let Define::Own(slot) = self.heap.model.cached(&name_of(name)?, object.shape())? else {
                return None;
            };
            self.computed.stores.insert(object.shape(), name.to_bits(), slot);
            Some(slot)
        })
    }
}
