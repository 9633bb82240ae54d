//! Fast objects for the VM of a dynamic language.
//!
//! An [`Object`] takes the place of an `Rc<RefCell<HashMap<K, V>>>` with a link to a parent. It keeps
//! only its values, in one allocation; objects with the same keys share a *shape* that says which key
//! is where. Each place in a program that names a key gets a *site*, which remembers what it found.
//! From then on an access is a comparison and an index, however far up the prototypes the key is.
//!
//! ```
//! use hidden_class::{LoadSite, Object, Realm, StoreSite, Template};
//!
//! let realm = Realm::new(); // one for the whole VM
//! let animal = Object::new(&realm);
//! animal.insert("legs", 4)?;
//!
//! let literal = Template::with_prototype(&animal, ["age", "weight"]);
//! let dog = literal.build([3, 20]);
//!
//! // Keep these in the syntax tree or beside the bytecode.
//! let (legs, age) = (LoadSite::new("legs"), StoreSite::new("age"));
//! assert_eq!(dog.load(&legs), Some(4));
//! dog.store(&age, 4)?;
//!
//! animal.remove("legs")?;
//! assert_eq!(dog.load(&legs), None);
//! assert_eq!(format!("{dog:?}"), r#"{"age": 4, "weight": 20}"#);
//! # Ok::<(), hidden_class::Error>(())
//! ```
//!
//! # What it costs
//!
//! - The gain comes from sites and templates. Access by key, and a site's first run, are slower than
//!   a hash map; so is an object that is only ever used as one.
//! - Objects are counted, as with `Rc`: a cycle leaks until it is broken, and they stay on one thread.
//!   Shapes, keys and cache entries are reclaimed automatically.
//! - Reads clone the value, so that nothing stays borrowed while the program runs.
//!
//! # How to choose
//!
//! | The VM has | Use |
//! |---|---|
//! | objects behind `Rc` | [`Object`] |
//! | its own cells or a tracing collector | [`shapes::Storage`] and [`ic::Model`] |
//! | its own caches or a compiler, and needs only layouts | the ids and slots of [`shapes::Shapes`] |
//!
//! The crate is `no_std` with `alloc`. The feature `serde` reads and writes objects as maps. The
//! feature `sync`, which needs `std`, lets the threads of a VM with its own cells share one shape table.

#![no_std]

extern crate alloc;

mod access;
mod attributes;
pub mod binder;
mod classes;
mod error;
mod explaining;
mod format;
mod iter;
mod map;
mod object;
mod raw;
mod realm;
#[cfg(feature = "serde")]
mod serde;
mod site;
mod template;

pub use classes::ShapeClasses;
pub use error::Error;
pub use hidden_class_ic as ic;
pub use hidden_class_meta as meta;
pub use hidden_class_shapes as shapes;
#[cfg(feature = "sync")]
pub use ic::sync;
pub use ic::{Caching, Options, State, explain};
pub use iter::{Iter, Keys, Values};
pub use object::Object;
pub use realm::Realm;
#[cfg(feature = "serde")]
pub use serde::ObjectSeed;
pub use shapes::{Equivalent, Flags, Limits};
pub use site::{DefineSite, DeleteSite, Key, LoadSite, Site, StoreSite};
pub use template::Template;
