//! Going through an object's enumerable properties, and copying them to another.
//!
//! Between two shared shapes, a copy that runs no script is planned once: it is a list of moves from
//! slot to slot, and the shape that the target ends with.

use hidden_class_heap::{Attributes, Key, Kind, Object, Value};
use hidden_class_ic::{Caching, Manner, Moves, PassingPairs};
use hidden_class_shapes::{Attributes as _, ShapeId, Slot};
use rustc_hash::FxHashMap;

use super::own::DEFINED_KEYS;
use super::plan::is_record;
use crate::exception::JsResult;
use crate::vm::Vm;

/// Past this many plans, all are dropped: pairs of shapes can far outnumber the shapes.
const MAX_MERGES: usize = 4096;

pub(super) struct Merge {
    epoch: u64,
    excluded: Box<[Key]>,
    /// `None` if the copy has to go property by property.
    moves: Option<Moves>,
    whole: Option<Whole>,
}

#[derive(Default)]
pub(super) struct Merges {
    /// By the shapes of target and source, the manner, and the first key that is left out.
    all: FxHashMap<(ShapeId, ShapeId, Manner, Option<Key>), Merge>,
    /// The commonest of those that have been used twice, by the target's shape, and the source's with the manner.
    whole: PassingPairs<Whole>,
}

/// A copy of the first few slots of a plain object.
#[derive(Clone, Copy)]
struct Whole {
    shape: ShapeId,
    /// Where each goes.
    slots: [u8; 15],
    len: u8,
}

impl Whole {
    fn of(moves: &Moves) -> Option<Self> {
        let mut slots = [0; _];
        for (at, &(from, to)) in moves.slots.iter().enumerate() {
            *slots.get_mut(at).filter(|_| from.index() == at)? = to.0.try_into().ok()?;
        }
        Some(Self { shape: moves.shape, slots, len: moves.slots.len() as u8 })
    }
}

impl Merges {
    pub(super) fn clear(&mut self) {
        self.all.clear();
        self.whole.clear();
    }
}

impl Vm {
    /// Shows `visit` each own property that has a `wanted` key and is enumerable when its turn comes.
    pub(crate) fn for_each_entry(
        &mut self,
        object: Object,
        wanted: impl Fn(Key) -> bool,
        mut visit: impl FnMut(&mut Self, Key, Value) -> JsResult<()>,
    ) -> JsResult<()> {
        for key in self.all_keys(object)?.iter().map(Key::from_stored).filter(|&key| wanted(key)) {
            let Some(property) = self.get_own_property(object, key)? else { continue };
            if property.has(Attributes::ENUMERABLE) {
                let is_known = !property.has(Attributes::ACCESSOR) && !object.is_proxy();
                let value = if is_known { property.value } else { self.get(object, key)? };
                visit(self, key, value)?;
            }
        }
        Ok(())
    }

    /// Object spread and rest: defines on `target` what `source` has, but for the `excluded` keys, which
    /// the caller keeps alive.
    pub(crate) fn copy_data_properties(
        &mut self,
        target: Object,
        source: Value,
        excluded: &[Key],
    ) -> JsResult<()> {
        self.copy(target, source, excluded, Manner::Define)
    }

    /// A word for the source's shape and the manner, and the epoch for which a plan of that copy holds.
    #[inline]
    fn name_of_copy(&self, source: Object, manner: Manner) -> (u64, u64) {
        let assigns = manner == Manner::Assign;
        (
            source.shape().to_bits() | u64::from(assigns),
            if assigns { self.heap.model.prototype_epoch() } else { 0 },
        )
    }

    /// Makes a copy between plain objects, if the same has been made lately. Returns whether it did.
    #[inline(never)]
    pub(crate) fn quick_copy(&mut self, target: Object, source: Object, manner: Manner) -> bool {
        let (word, epoch) = self.name_of_copy(source, manner);
        let is_plain = |object: Object| object.kind() == Kind::Plain && !object.is_irregular();
        let known = self.plans.merges.whole.get(target.shape(), word, epoch);
        let Some(whole) = known.filter(|_| is_plain(target) && is_plain(source)) else { return false };
        let slots = &whole.slots[..whole.len.into()];
        if !target.try_copy_slots(source, slots) {
            for (from, &to) in slots.iter().enumerate().rev() {
                target.set_slot(&mut self.heap, Slot(to.into()), source.slot(Slot(from as u32)));
            }
        }
        target.set_shape(&mut self.heap, whole.shape);
        true
    }

    /// `Object.assign(target, source)`
    pub(crate) fn assign(&mut self, target: Object, source: Value) -> JsResult<()> {
        let is_done =
            source.as_object().is_some_and(|source| self.quick_copy(target, source, Manner::Assign));
        if is_done { Ok(()) } else { self.copy(target, source, &[], Manner::Assign) }
    }

    #[inline]
    fn copy(&mut self, target: Object, source: Value, excluded: &[Key], manner: Manner) -> JsResult<()> {
        if source.is_nullish() {
            return Ok(());
        }
        let source = self.to_object(source)?;
        if self.copy_by_plan(target, source, excluded, manner)
            || self.copy_map(target, source, excluded, manner)
        {
            return Ok(());
        }
        self.for_each_entry(
            source,
            |key| !excluded.contains(&key),
            |vm, key, value| match manner {
                Manner::Define => vm.create_property(target, key, value),
                Manner::Assign => vm.set(target, key, value, true),
            },
        )
    }

    /// Copies a large plain object to a small one. That would end as a dictionary, so it passes through no
    /// shared shapes. No script runs: where one might, this gives up, and what it has done may be done again.
    fn copy_map(&mut self, target: Object, source: Object, excluded: &[Key], manner: Manner) -> bool {
        if target.kind() != Kind::Plain || target.shape().is_dictionary() || !source.shape().is_dictionary() {
            return false;
        }
        let (is_empty, len) = (target.shape() == self.realm.empty_object, self.shape_of(target).len());
        let is_large = |all: &Vec<_>| all.len() > DEFINED_KEYS + len + excluded.len();
        let Some(entries) = self.data_entries(source).filter(is_large) else { return false };
        self.make_dictionary(target, "more than 64 properties were copied to it");
        entries.into_iter().filter(|(key, _)| !excluded.contains(key)).all(|(key, value)| {
            if manner == Manner::Assign {
                return key.as_index().is_none() && self.set_in_map(target, key, value);
            }
            let is_new = is_empty || self.own_property(target, key).is_none();
            if is_new {
                self.add_property(target, key, value, Attributes::PLAIN);
            }
            is_new || self.overwrite(target, key, value)
        })
    }

    #[inline]
    fn copy_by_plan(&mut self, target: Object, source: Object, excluded: &[Key], manner: Manner) -> bool {
        let caching = self.heap.model.caching();
        if [target, source].iter().any(|&object| object.is_lazy() || !is_record(object))
            || caching == Caching::Off
        {
            return false;
        }
        let (word, epoch) = self.name_of_copy(source, manner);
        let pair = (target.shape(), source.shape(), manner, excluded.first().copied());
        let may_be_whole = excluded.is_empty() && self.may_remember();
        let is_current = |merge: &&Merge| merge.epoch == epoch && merge.excluded.iter().eq(excluded);
        let merge = match self.plans.merges.all.get(&pair).filter(is_current) {
            Some(merge) if caching == Caching::On => {
                if let Some(whole) = merge.whole {
                    self.plans.merges.whole.insert(target.shape(), word, epoch, whole);
                }
                merge
            }
            _ => {
                let moves = self.plan_moves(target.shape(), source, excluded, manner);
                let merges = &mut self.plans.merges.all;
                let old = merges.get(&pair).filter(is_current).filter(|old| old.moves.is_some());
                assert!(old.is_none_or(|old| old.moves == moves), "stale cache: a copy to {:?}", pair.0);
                if merges.len() >= MAX_MERGES {
                    merges.clear();
                }
                let whole = moves.as_ref().filter(|_| may_be_whole).and_then(Whole::of);
                merges
                    .entry(pair)
                    .insert_entry(Merge { epoch, excluded: excluded.into(), moves, whole })
                    .into_mut()
            }
        };
        let Some(moves) = &merge.moves else { return false };
        // From the end, so that the target grows at most once.
        for &(from, to) in moves.slots.iter().rev() {
            target.set_slot(&mut self.heap, to, source.slot(from));
        }
        target.set_shape(&mut self.heap, moves.shape);
        true
    }

    #[cold]
    fn plan_moves(
        &mut self,
        shape: ShapeId,
        source: Object,
        excluded: &[Key],
        manner: Manner,
    ) -> Option<Moves> {
        let is_copied = |key: &Key| !key.is_private() && !excluded.contains(key);
        let copied = self
            .shape_of(source)
            .iter()
            .filter(|(key, p)| p.attributes.contains(Attributes::ENUMERABLE) && is_copied(key));
        let data = copied.map(|(&key, p)| (!p.attributes.is_accessor()).then_some((key, p.slot)));
        let mut copied: Vec<_> = data.collect::<Option<_>>()?;
        copied.sort_by_key(|(key, _)| key.as_symbol().is_some());
        self.heap.model.plan_copy(copied, shape, manner)
    }
}
