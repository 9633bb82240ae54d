//! One shape table for many threads.
//!
//! A [`SharedModel`] keeps the table behind a lock. Each thread attaches a [`ThreadModel`], which has
//! an ordinary [`Model`](crate::Model) with its own caches, and keeps its own sites. Taking the lock
//! moves the table into that model, so all changes and misses run the single-threaded code.
//!
//! A change that withdraws answers is logged, and advances one shared version before any value moves.
//! A thread trusts its caches only while the version is the one that it saw when it last held the lock.
//! So a hit takes no lock and writes nothing shared.
//!
//! ```
//! use hidden_class_ic::sync::SharedModel;
//! use hidden_class_ic::{Host, Load, LoadSite};
//! use hidden_class_shapes::{Error, Record, Slot};
//!
//! struct Vm;
//! impl Host for Vm {
//!     type Key = &'static str;
//!     type Attributes = ();
//!     type Class = ();
//!     type Object = usize;
//! }
//!
//! let shared = SharedModel::<Vm>::new();
//! let mut thread = shared.attach();
//! let mut model = thread.lock();
//! let mut animal = Record::new(model.root(None, ()));
//! let prototype = model.make_prototype(&mut animal, 0)?;
//! let dog = model.root(Some(prototype), ());
//! drop(model);
//!
//! let mut legs = LoadSite::new("legs");
//! assert_eq!(thread.lookup(&mut legs, dog)?, Load::Absent);
//! let other = std::thread::spawn(move || shared.attach().lock().add(&mut animal, "legs", (), 4));
//! other.join().unwrap()?;
//! assert_eq!(thread.lookup(&mut legs, dog)?, Load::Inherited(0, Slot(0)));
//! # Ok::<(), Error>(())
//! ```

#[cfg(loom)]
mod checked;
mod guard;
mod journal;
mod lease;
mod link;
mod shared;
mod thread;
mod version;

#[cfg(loom)]
use checked as primitives;
#[cfg(not(loom))]
mod primitives {
    pub(super) use std::sync::atomic::{AtomicU64, AtomicUsize, fence};
    pub(super) use std::sync::{Mutex, MutexGuard};
    pub(super) use std::thread::{ThreadId, current};
}

#[cfg(loom)]
pub use checked::{Weakness, weaken};
pub use guard::ModelGuard;
pub use lease::Lease;
pub(crate) use link::Link;
pub use shared::SharedModel;
pub use thread::ThreadModel;
