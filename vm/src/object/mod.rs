//! JavaScript objects, on the library's model.
//!
//! The model does all look-up, inheritance and caching of named properties. What is left here is what
//! only JavaScript has: elements, descriptors, the order of keys, and properties made on demand.

mod access;
mod create;
mod define;
mod elements;
mod keys;
mod known;
mod lazy;
mod own;
mod sizing;

pub(crate) use access::{GETTER, SETTER, accessor};
pub(crate) use create::root;
pub(crate) use define::{Descriptor, Integrity};
pub(crate) use elements::{LENGTH, MAX_DENSE, quick_length};
pub(crate) use keys::KeyLists;
pub(crate) use known::{Known, Sites};
pub(crate) use own::Property;
pub(crate) use sizing::{Samples, SizedBy};

/// Why the model cannot refuse an id of this VM's.
pub(crate) const OWN_SHAPE: &str = "a live object has a live shape, and the change was checked";
