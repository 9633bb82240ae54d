//! What a model does for the other threads while it has the shared table.
//!
//! The model calls these itself, so code that is given the guard as a plain `&mut Model` cannot change
//! a prototype unannounced, or sweep a leased shape.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;

use hidden_class_shapes::{Reference, ShapeId};

use super::journal::{Change, Journal};
use super::lease::Ledger;
use super::version::Version;
use crate::host::ShapeTable;
use crate::{Host, Tag};

/// A smaller table is not worth a sweep, which empties the other threads' caches.
const MIN_SWEEP_BYTES: usize = 256 << 10;

/// The records that go wherever a shared table goes. A model with a table of its own has none.
pub(crate) struct Link<H: Host>(Option<Box<Records<H>>>);

pub(super) struct Records<H: Host> {
    pub(super) journal: Journal<H::Key>,
    pub(super) ledger: Ledger,
    bytes_after_sweep: usize,
}

impl<H: Host> Records<H> {
    fn bytes(&self, shapes: &ShapeTable<H>) -> usize {
        shapes.memory_usage() + self.ledger.memory_usage()
    }

    pub(super) fn has_doubled(&self, shapes: &ShapeTable<H>) -> bool {
        self.bytes(shapes) >= MIN_SWEEP_BYTES.max(self.bytes_after_sweep.saturating_mul(2))
    }

    pub(super) fn mark_leased(
        &mut self,
        shapes: &mut ShapeTable<H>,
        mut visit: impl FnMut(Reference<'_, H::Key, Tag<H>>),
    ) {
        let mut pending: Vec<ShapeId> = self.ledger.retire_unused().collect();
        while let Some(shape) = pending.pop() {
            shapes.mark(shape, |reference| {
                if let Reference::Tag(tag) = reference {
                    pending.extend(tag.prototype().map(|prototype| prototype.id));
                }
                visit(reference);
            });
        }
    }
}

const REPLACED: &str = "the model under a guard has been replaced";

impl<H: Host> Link<H> {
    pub(crate) const NONE: Self = Self(None);

    pub(super) fn new(version: Arc<Version>) -> Self {
        let (journal, ledger) = (Journal::new(version), Ledger::default());
        Self(Some(Box::new(Records { journal, ledger, bytes_after_sweep: 0 })))
    }

    pub(super) fn records(&self) -> &Records<H> {
        self.0.as_ref().expect(REPLACED)
    }

    pub(super) fn records_mut(&mut self) -> &mut Records<H> {
        self.0.as_mut().expect(REPLACED)
    }

    /// The latest version. It does not panic, since a guard asks while it is dropped.
    pub(super) fn latest(&self) -> Option<u64> {
        self.0.as_ref().map(|records| records.journal.latest())
    }

    /// Announces that a prototype is about to gain, lose, move or reconfigure `key`.
    #[inline]
    pub(crate) fn announce_key(&mut self, key: &H::Key) {
        if let Some(records) = &mut self.0 {
            records.journal.record(Change::Key(key.clone()));
        }
    }

    /// Announces that a prototype is about to be re-parented.
    pub(crate) fn announce_chains(&mut self) {
        if let Some(records) = &mut self.0 {
            records.journal.record(Change::Chains);
        }
    }

    /// Announces that keys and handles are about to move. Only this thread's caches can follow them.
    pub(crate) fn announce_move(&mut self) {
        if let Some(records) = &mut self.0 {
            records.journal.restart();
        }
    }

    pub(crate) fn before_sweep(&mut self, shapes: &mut ShapeTable<H>) {
        if let Some(records) = &mut self.0 {
            records.journal.restart();
            records.mark_leased(shapes, |_| {});
        }
    }

    pub(crate) fn after_sweep(&mut self, shapes: &ShapeTable<H>) {
        if let Some(records) = &mut self.0 {
            records.bytes_after_sweep = records.bytes(shapes);
        }
    }
}
