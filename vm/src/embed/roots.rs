//! The values that the host holds.
//!
//! A root is counted by its handles. In a major collection, one whose handles all lie in host objects is
//! traced only through those objects, so cycles are collected. The objects say which handles they have, and
//! may be wrong. So a root that the collection did not reach is emptied, and then gives an error, not a
//! dangling pointer.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};

use hidden_class_heap::{Collection, Tracer};

use super::Raw;

/// Below this many roots, dead ones are not worth looking for.
const MIN_PRUNED: usize = 256;

static NEXT_ENGINE: AtomicU64 = AtomicU64::new(0);

pub(super) struct Root {
    /// No two engines of a process have the same number.
    engine: u64,
    /// `EMPTY` once lost.
    raw: Cell<Raw>,
    /// During a major collection: how many of its counts are due to host objects, and whether it was traced.
    internal: Cell<usize>,
    reached: Cell<bool>,
}

impl Root {
    /// Notes this many counts that are no reason by themselves to keep the value.
    pub(super) fn discount(&self, counts: usize) {
        self.internal.set(self.internal.get() + counts);
    }

    pub(super) fn trace(&self, tracer: &mut Tracer<'_>) {
        self.reached.set(true);
        tracer.value(self.raw.get());
    }
}

pub(super) struct Roots {
    engine: u64,
    /// Those that have been through a collection. Their values are old, so only a major one looks here.
    old: Vec<Rc<Root>>,
    young: Vec<Rc<Root>>,
}

fn has_handles(root: &Rc<Root>) -> bool {
    Rc::strong_count(root) > 1
}

/// Drops the dead roots when the list is full, which keeps adding to it amortised O(1).
fn make_room(list: &mut Vec<Rc<Root>>, more: usize) {
    if list.len() + more > list.capacity() {
        list.retain(has_handles);
        list.reserve(more + list.len().max(MIN_PRUNED));
    }
}

impl Roots {
    pub(super) fn add(&mut self, raw: Raw) -> Rc<Root> {
        make_room(&mut self.young, 1);
        let root =
            Rc::new(Root { engine: self.engine, raw: raw.into(), internal: 0.into(), reached: false.into() });
        self.young.push(root.clone());
        root
    }

    #[inline]
    pub(super) fn owns(&self, root: &Root) -> bool {
        root.engine == self.engine
    }

    /// The value, unless the root is another engine's or has been lost.
    #[inline]
    pub(super) fn get(&self, root: &Root) -> Option<Raw> {
        root.raw.get().present().filter(|_| self.owns(root))
    }

    pub(super) fn trace(&self, tracer: &mut Tracer<'_>, collection: Collection) {
        let old = if collection.is_major() { &self.old[..] } else { &[] };
        let is_held = |root: &&Rc<Root>| Rc::strong_count(root) > 1 + root.internal.get();
        self.young.iter().chain(old).filter(is_held).for_each(|root| root.trace(tracer));
    }

    /// Follows a slice that has traced all the roots, and has not ended its collection.
    pub(super) fn after_slice(&self) {
        for root in self.old.iter().chain(&self.young) {
            root.internal.set(0);
            root.reached.set(false);
        }
    }

    pub(super) fn after_collection(&mut self, collection: Collection) {
        let survives = |root: &Rc<Root>| {
            root.internal.set(0);
            let reached = root.reached.replace(false);
            if !reached {
                root.raw.set(Raw::EMPTY);
            }
            reached
        };
        if collection.is_major() {
            self.old.retain(survives);
        }
        self.young.retain(survives);
        make_room(&mut self.old, self.young.len());
        self.old.append(&mut self.young);
    }
}

impl Default for Roots {
    fn default() -> Self {
        Self { engine: NEXT_ENGINE.fetch_add(1, Ordering::Relaxed), old: Vec::new(), young: Vec::new() }
    }
}
