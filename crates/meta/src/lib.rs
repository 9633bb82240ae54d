//! Classes for any VM. A shape says where a property is; a class says what the object is.
//!
//! A [`Class`] is a counted handle to a name, a parent, interfaces and [`Member`]s. It never changes, so
//! threads can share it, and whatever is worked out from it can be cached under its [`ClassId`].
//!
//! ```
//! use hidden_class_meta::{Declared, Definition, Registry, declare};
//!
//! struct Animal;
//! declare!(abstract class Animal);
//!
//! let mut classes = Registry::new(); // one for each VM
//! let pet = classes.define(Definition::interface("Pet"))?;
//! let dog = classes.define(Definition::class("Dog").extends(Animal::class()).implements(&pet))?;
//!
//! assert!(dog.is_subclass_of(Animal::class()) && dog.is_subclass_of(&pet));
//! assert_eq!(classes.descendants(&pet)?, [dog]);
//! assert_eq!(classes.descendants(&pet)?, []); // its last handle has gone
//! # Ok::<(), hidden_class_meta::Error>(())
//! ```
//!
//! | Classes come from | Made by | Belong to | Live |
//! |---|---|---|---|
//! | Rust types and traits | [`declare!`] | every registry | for ever |
//! | a running program | [`Registry::define`] | that registry | until their last handle is dropped |
//!
//! A subtype check takes O(1), and needs no registry or lock. In exchange, a class takes memory in
//! proportion to the number of its supertypes.
//!
//! The crate is `no_std` with `alloc`. With the feature `inventory`, declared types register themselves.

#![no_std]

extern crate alloc;

mod body;
mod class;
mod declaration;
mod declare;
mod definition;
mod error;
mod extensions;
mod function;
mod generic;
mod id;
mod instance;
mod member;
mod once;
mod order;
mod registry;
mod supertypes;
mod types;

pub use class::{Class, WeakClass};
pub use declaration::Declared;
pub use definition::Definition;
pub use error::{Error, Reason};
pub use function::{Constructor, Method};
pub use id::ClassId;
pub use instance::Instance;
pub use member::{Member, MemberKind, Parameter};
pub use registry::Registry;
pub use types::Type;

/// What [`declare!`] expands to.
#[doc(hidden)]
pub mod __private {
    pub use alloc::boxed::Box;
    pub use core::any::Any;

    #[cfg(feature = "inventory")]
    pub use inventory;
    #[cfg(loom)]
    pub use loom;

    pub use crate::class::Kind;
    #[cfg(feature = "inventory")]
    pub use crate::declaration::Submitted;
    pub use crate::declaration::{Declaration, Outline};
    pub use crate::instance::{Cast, Maker, WithDefault, WithoutDefault};
}
