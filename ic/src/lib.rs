//! Inline caches for any VM: a *site* remembers, for each shape that it meets, where its key is.
//!
//! A [`Model`] owns a shape table and the caches over it. Objects change shape only through the
//! model, so it knows when a cached answer stops being true, and withdraws it at once: a hit needs no
//! check beyond comparing the shape id. Answers name places, never values, and borrow nothing, so the
//! host is free to run a getter or setter afterwards.
//!
//! ```
//! use hidden_class_ic::{Host, Load, LoadSite, Model, State};
//! use hidden_class_shapes::{Flags, Record, Slot};
//!
//! struct Vm;
//! impl Host for Vm {
//!     type Key = &'static str;
//!     type Attributes = Flags;
//!     type Class = ();
//!     type Object = usize; // an index into the host's heap
//! }
//!
//! let mut model = Model::<Vm>::new();
//! let mut animal = Record::new(model.root(None, ()));
//! let prototype = model.make_prototype(&mut animal, 0)?;
//! let dog = Record::<u32>::new(model.root(Some(prototype), ()));
//!
//! let mut legs = LoadSite::new("legs");
//! assert_eq!(model.lookup(&mut legs, dog.shape)?, Load::Absent);
//! model.add(&mut animal, "legs", Flags::PLAIN, 4)?;
//! assert_eq!(model.lookup(&mut legs, dog.shape)?, Load::Inherited(0, Slot(0)));
//! assert_eq!(legs.state(), State::Monomorphic);
//! # Ok::<(), hidden_class_shapes::Error>(())
//! ```

#![no_std]

extern crate alloc;
#[cfg(feature = "sync")]
extern crate std;

mod ancestor;
mod answer;
mod assume;
mod cache;
mod caches;
pub mod call;
mod copy;
mod entry;
pub mod explain;
mod guard;
mod heir;
mod host;
mod index;
mod inline;
mod keyed;
mod lookup;
mod model;
mod pairs;
mod passing;
mod recent;
mod resolve;
mod rows;
mod shortcut;
mod sightings;
mod site;
mod span;
#[cfg(feature = "sync")]
pub mod sync;
mod table;
mod update;

pub use ancestor::AncestorSite;
pub use answer::{Define, Delete, Load, Operation, Store};
pub use cache::{Probe, SiteCache, State, Tier};
pub use copy::{Manner, Moves};
pub use guard::GuardSite;
pub use host::{Host, Prototype, Tag};
pub use inline::{InlineTable, ProbeLayout};
pub use keyed::KeyedSite;
pub use model::{Caching, Model, Options};
pub use pairs::{Pairs, PairsLayout};
pub use passing::{PassingLayout, PassingPairs};
pub use rows::{Column, Rows, row};
pub use site::{DefineSite, DeleteSite, LoadSite, Site, StoreSite};
pub use update::Held;
