//! Stopping a script from outside: the heap limit, interrupts, and panics of the host.
//!
//! A stop is an exception that nothing can catch. While it lasts, unwinding passes every handler, and each
//! call and safepoint throws again, through the checks that they make anyway. So an engine without limits
//! pays nothing for them in its loops.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::exception::{ErrorKind, JsResult, Thrown};
use crate::vm::Vm;

/// What an [`Engine`](crate::Engine) may use. By default there are no limits.
#[derive(Clone, Debug, Default)]
pub struct Limits {
    /// The most bytes of live cells, shapes and code. It is checked at collections, and by the built-in functions
    /// that make long strings and arrays: those stop if the heap, garbage included, would pass twice that.
    pub heap_bytes: Option<usize>,
    /// What the engine looks at in each call, and each turn of a loop, its own or a script's.
    pub interrupt: Option<Interrupt>,
}

impl Limits {
    /// The switch of the interrupt, or one that is never on.
    #[inline]
    pub(crate) fn switch(&self) -> &AtomicBool {
        static NEVER: AtomicBool = AtomicBool::new(false);
        self.interrupt.as_ref().map_or(&NEVER, |interrupt| &interrupt.0)
    }
}

/// A switch that stops scripts, from any thread. Its clones are the same switch.
#[derive(Clone, Debug, Default)]
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    /// A switch that is off.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops the running script, and every later one until [`reset`](Self::reset).
    pub fn request(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Lets scripts run again.
    pub fn reset(&self) {
        self.0.store(false, Ordering::Relaxed);
    }

    /// Whether scripts are to stop.
    #[inline]
    pub fn is_requested(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Why a script was ended in a way that it could not catch.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stop {
    /// An [`Interrupt`] was requested.
    Interrupted,
    /// The heap passed [`Limits::heap_bytes`], which is this.
    HeapLimit(usize),
    /// The host's code panicked, with this message.
    Panicked(String),
    /// A module of an assembly is damaged, or its part is missing, as this says.
    BrokenAssembly(String),
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Interrupted => f.write_str("The script was interrupted"),
            Self::HeapLimit(bytes) => write!(f, "Out of memory: the heap limit is {bytes} bytes"),
            Self::Panicked(message) => write!(f, "The host panicked: {message}"),
            Self::BrokenAssembly(cause) => write!(f, "The script cannot go on: {cause}"),
        }
    }
}

impl Vm {
    /// Ends whatever is running, as far as the outermost call from Rust. The first reason is the one kept.
    #[cold]
    pub(crate) fn stop(&mut self, reason: Stop) -> Thrown {
        let thrown = match self.stopped {
            Some(_) => Thrown::pending(),
            None => self.error(ErrorKind::Error, &reason),
        };
        self.stopped.get_or_insert(reason);
        self.stack.refuse_calls();
        self.heap.set_urgent(true);
        thrown
    }

    /// Throws if a stop is under way.
    #[inline]
    pub(crate) fn check_running(&self) -> JsResult<()> {
        if self.stopped.is_some() { Err(Thrown::pending()) } else { Ok(()) }
    }

    #[inline(always)]
    pub(crate) fn is_interrupted(&self) -> bool {
        self.limits.interrupt.as_ref().is_some_and(Interrupt::is_requested)
    }

    /// Stops if that has been asked for. Any loop in Rust whose length a script chooses comes by here.
    #[inline]
    pub(crate) fn poll(&mut self) -> JsResult<()> {
        if self.is_interrupted() { Err(self.stop(Stop::Interrupted)) } else { Ok(()) }
    }

    /// Stops if the heap cannot take this many more bytes. It is for code that allocates as much as a script
    /// asks, and reaches no safepoint meanwhile.
    #[inline]
    pub(crate) fn admit(&mut self, bytes: usize) -> JsResult<()> {
        match self.limit_passed_by(bytes) {
            Some(limit) => Err(self.stop(Stop::HeapLimit(limit))),
            None => self.poll(),
        }
    }

    /// The limit on the heap, if it cannot take this many more bytes.
    #[inline]
    pub(crate) fn limit_passed_by(&self, bytes: usize) -> Option<usize> {
        self.limits.heap_bytes.filter(|&limit| self.heap.cell_bytes().saturating_add(bytes) / 2 > limit)
    }

    pub(crate) fn is_over_limit(&self) -> bool {
        self.limits.heap_bytes.is_some_and(|limit| self.heap.memory_usage() > limit)
    }

    /// Stops if a full collection has left too much.
    pub(crate) fn check_heap(&mut self) -> JsResult<()> {
        let limit = self.limits.heap_bytes.filter(|_| self.is_over_limit());
        limit.map_or(Ok(()), |limit| Err(self.stop(Stop::HeapLimit(limit))))
    }
}
