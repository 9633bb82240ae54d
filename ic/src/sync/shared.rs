//! What the threads have in common.

use alloc::sync::Arc;
use core::{fmt, mem};
use std::collections::HashSet;
use std::sync::PoisonError;

use hidden_class_shapes::Shapes;

use super::ThreadModel;
use super::link::Link;
use super::primitives::{Mutex, MutexGuard, ThreadId, current};
use super::version::Version;
use crate::host::ShapeTable;
use crate::{Host, Model, Options};

/// A shape table that threads share. Each uses it through [`attach`](Self::attach).
///
/// Clones are handles to the same table. It is `Send` and `Sync` if the host's four types are `Send`.
pub struct SharedModel<H: Host>(Arc<Inner<H>>);

struct Inner<H: Host> {
    state: Mutex<State<H>>,
    version: Arc<Version>,
    /// Guards nothing else, and is apart from `state` so that attaching never waits for a guard.
    attached: std::sync::Mutex<HashSet<ThreadId>>,
    options: Options,
}

/// The parts of a [`Model`] that are shared. While a thread has them, these are its empty ones.
pub(super) struct State<H: Host> {
    shapes: ShapeTable<H>,
    epoch: u64,
    pub(super) link: Link<H>,
}

impl<H: Host> State<H> {
    pub(super) fn exchange(&mut self, model: &mut Model<H>) {
        mem::swap(&mut self.shapes, &mut model.shapes);
        mem::swap(&mut self.epoch, &mut model.epoch);
        mem::swap(&mut self.link, &mut model.link);
    }
}

impl<H: Host> SharedModel<H> {
    /// An empty table with the default options.
    pub fn new() -> Self {
        Self::with_options(Options::default())
    }

    /// An empty table. The limits are the table's, and the budget of answers is each thread's.
    pub fn with_options(options: Options) -> Self {
        let version = Arc::new(Version::new());
        let (shapes, link) = (Shapes::with_limits(options.limits), Link::new(version.clone()));
        let state = Mutex::new(State { shapes, epoch: 0, link });
        Self(Arc::new(Inner { state, version, attached: Default::default(), options }))
    }

    /// Gives the calling thread empty caches over this table.
    ///
    /// # Panics
    /// If the thread already has a [`ThreadModel`] of this table. With two, a site that one had filled
    /// could give the other an answer that is out of date.
    #[track_caller]
    pub fn attach(&self) -> ThreadModel<H> {
        let thread = current().id();
        let is_first = self.0.attached.lock().unwrap_or_else(PoisonError::into_inner).insert(thread);
        assert!(is_first, "this thread is already attached to the shared model");
        let attachment = Attachment { shared: self.clone(), thread };
        ThreadModel::new(attachment, self.0.version.clone(), Model::with_options(self.0.options))
    }

    /// Poisoning is ignored: a model stays whole when host code panics.
    pub(super) fn lock(&self) -> MutexGuard<'_, State<H>> {
        self.0.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<H: Host> Clone for SharedModel<H> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<H: Host> Default for SharedModel<H> {
    fn default() -> Self {
        Self::new()
    }
}

impl<H: Host> fmt::Debug for SharedModel<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SharedModel").field("options", &self.0.options).finish_non_exhaustive()
    }
}

/// A thread's one place at a table.
pub(super) struct Attachment<H: Host> {
    pub(super) shared: SharedModel<H>,
    thread: ThreadId,
}

impl<H: Host> Drop for Attachment<H> {
    fn drop(&mut self) {
        self.shared.0.attached.lock().unwrap_or_else(PoisonError::into_inner).remove(&self.thread);
    }
}
