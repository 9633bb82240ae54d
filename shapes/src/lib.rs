//! Hidden classes for any VM: objects keep only their values, and a *shape* says which key is where.
//!
//! An object is a [`ShapeId`] and a dense list of values, kept wherever the host likes behind the
//! [`Storage`] trait. A [`Shapes`] table owns the shapes, and performs every own-property operation.
//!
//! - A **shared** shape is an ordered list of keys and attributes. It never changes, so
//!   "shape *s* has key *k* in slot *n*" can be cached for ever. Objects with the same tag and the
//!   same list have the same shape, however they came by it.
//! - A **dictionary** is a shape private to one object, changed in place in O(1). Objects become
//!   dictionaries when they pass one of the [`Limits`].
//!
//! ```
//! use hidden_class_shapes::{Flags, Record, Shapes, Slot};
//!
//! let mut shapes = Shapes::<&str>::new();
//! let empty = shapes.root(());
//! let (mut a, mut b) = (Record::new(empty), Record::new(empty));
//! for point in [&mut a, &mut b] {
//!     shapes.add(point, "x", Flags::PLAIN, 1.0)?;
//!     shapes.add(point, "y", Flags::PLAIN, 2.0)?;
//! }
//! assert_eq!(a.shape, b.shape);
//!
//! shapes.remove(&mut a, "x")?;
//! assert_eq!(shapes.get(a.shape)?.find("y").unwrap().slot, Slot(0));
//! assert_eq!(a.values, [2.0]);
//! # Ok::<(), hidden_class_shapes::Error>(())
//! ```

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod attributes;
mod check;
mod dictionaries;
mod dictionary;
mod error;
mod history;
mod id;
mod layout;
mod limits;
mod mode;
mod object;
mod reclaim;
mod storage;
mod table;
mod transition;
mod update;
mod view;

pub use attributes::{Attributes, Flags};
pub use error::Error;
pub use hashbrown::Equivalent;
pub use history::{Conversions, DictionaryReason, Origin, Position};
pub use id::{ShapeId, Slot};
pub use limits::Limits;
pub use object::{Place, Removed};
pub use reclaim::Reference;
pub use storage::{Record, Storage};
pub use table::Shapes;
pub use update::ReferenceMut;
pub use view::{Properties, Property, Shape};
