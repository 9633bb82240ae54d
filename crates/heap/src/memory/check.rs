//! The collector's invariant, checked under stress.

use foldhash::fast::FixedState;
use hashbrown::HashSet;

use super::block::{ARMED, COLOURS};
use super::tracer::BATCH_WORDS;
use crate::cell::Cell;
use crate::{Heap, Object, Values};

impl Heap {
    /// Finds a write that has missed the barrier, which a stale word on a stack would mostly hide.
    ///
    /// # Panics
    /// If a short cell that is marked, and not remembered, holds a cell or shape that marking would not find.
    pub(super) fn check_barrier(&self) {
        let major = self.marking.is_major();
        let marks = if major { self.space.colour } else { COLOURS };
        let reached: HashSet<Cell, FixedState> = self.marking.reached.iter().copied().collect();
        let is_settled = |cell: &Cell| {
            cell.state() == self.space.colour | ARMED
                && cell.value_words().len() <= BATCH_WORDS
                && !(major && Values::weak(*cell).is_some())
        };
        for cell in self.space.old_cells().filter(is_settled) {
            // SAFETY: the words hold values.
            let mut held = cell.value_words().filter_map(|word| unsafe { cell.get(word) }.cell());
            assert!(
                held.all(|held| held.has_mark(marks) || reached.contains(&held)),
                "a write has missed the barrier"
            );
            let mut shapes = Object::of(cell).filter(|_| major).into_iter().flat_map(Object::shapes);
            assert!(
                shapes.all(|shape| self.model.shapes().is_marked(shape)),
                "a change of shape has missed the barrier"
            );
        }
    }
}
