//! Plans: what an operation on a whole object has worked out about a shape, kept for the next object.
//!
//! A shared shape never changes, so a plan stays true. One that rests on prototypes too has the model's
//! prototype epoch. Plans keep nothing alive: their lists are old, and every major collection empties this.

use std::num::NonZeroU64;

use hidden_class_heap::{Attributes, Header, Key, Object, Value, Values};
use hidden_class_ic::{Caching, PassingPairs};
use hidden_class_shapes::{ShapeId, Slot};
use rustc_hash::FxHashMap;

use super::copy::Merges;
use crate::builtins::Transitions;
use crate::vm::Vm;

/// The enumerable properties of a shared shape whose keys are strings, in order.
#[derive(Clone, Copy)]
pub(crate) struct Plan {
    pub(crate) shape: ShapeId,
    pub(crate) keys: Values,
    /// For each key, its slot as an integer if it is plain data there.
    slots: Values,
    /// The last prototype epoch in which no prototype had an enumerable key.
    pub(super) inherits_none_in: Option<u64>,
}

impl Plan {
    /// Each key, with its slot unless it is an accessor.
    #[inline]
    pub(crate) fn entries(self) -> impl ExactSizeIterator<Item = (Key, Option<Slot>)> {
        let slot = |slot: Value| slot.as_int().map(|slot| Slot(slot.cast_unsigned()));
        self.keys.iter().map(Key::from_stored).zip(self.slots.iter().map(slot))
    }

    /// The value in one of the plan's slots, if the object still has the plan's shape.
    #[inline]
    pub(crate) fn read(self, object: Object, slot: Option<Slot>) -> Option<Value> {
        object.try_slot(slot.filter(|_| object.shape() == self.shape)?)
    }
}

#[derive(Default)]
pub(crate) struct Plans {
    pub(super) own: FxHashMap<ShapeId, Plan>,
    /// For shapes that do inherit enumerable keys: the epoch, and what `for`-`in` visits.
    pub(super) inherited: FxHashMap<ShapeId, (u64, Values)>,
    /// The last prototype that had no enumerable key and inherited none, and the epoch of that.
    pub(super) bare: Option<(Object, u64)>,
    /// For compiled code, the lists of the plans that inherit none.
    pub(crate) key_lists: PassingPairs<NonZeroU64>,
    /// By the shape of a prototype and a kind, the shape without properties.
    pub(super) roots: PassingPairs<ShapeId>,
    /// By the shape and the word of a prototype, the header that `Object.create` has settled on.
    pub(super) heirs: PassingPairs<Header>,
    pub(super) merges: Merges,
    /// The shape that sealing or freezing leads to. Its slots are the same.
    pub(super) locks: FxHashMap<(ShapeId, super::Integrity), ShapeId>,
    pub(crate) json: Transitions,
}

impl Plans {
    pub(crate) fn clear(&mut self) {
        self.own.clear();
        self.inherited.clear();
        self.bare = None;
        self.key_lists.clear();
        self.roots.clear();
        self.heirs.clear();
        self.merges.clear();
        self.locks.clear();
        self.json.clear();
    }
}

/// Whether an object's shape is shared, and lists all its properties in their order. It must be awake.
#[inline]
pub(crate) fn is_record(object: Object) -> bool {
    !(object.shape().is_dictionary() || object.is_irregular() || object.length() > 0 || object.is_proxy())
}

impl Vm {
    /// The plan for an object, if its shape says everything about its keys.
    #[inline(always)]
    pub(crate) fn plan(&mut self, object: Object) -> Option<Plan> {
        self.wake(object);
        is_record(object).then(|| match self.plans.own.get(&object.shape()) {
            Some(&plan) => plan,
            None => self.make_plan(object),
        })
    }

    #[inline(never)]
    fn make_plan(&mut self, object: Object) -> Plan {
        let is_data = |attributes: Attributes| !hidden_class_shapes::Attributes::is_accessor(attributes);
        let (keys, slots): (Vec<_>, Vec<_>) = self
            .shape_of(object)
            .iter()
            .filter(|(key, p)| key.as_string().is_some() && p.attributes.contains(Attributes::ENUMERABLE))
            .map(|(key, p)| {
                (key.stored(), if is_data(p.attributes) { p.slot.0.into() } else { Value::UNDEFINED })
            })
            .unzip();
        let [keys, slots] = [keys, slots].map(|list| self.heap.values_from(&list));
        let plan = Plan { shape: object.shape(), keys, slots, inherits_none_in: None };
        if self.heap.model.caching() != Caching::Off {
            [keys, slots].into_iter().for_each(|list| self.heap.tenure(list.into()));
            self.plans.own.insert(plan.shape, plan);
        }
        plan
    }
}
