//! Embedding: values, functions and classes that pass between Rust and scripts.
//!
//! ```
//! use hidden_class_vm::{Engine, Options};
//!
//! let mut engine = Engine::new(Options::default(), std::io::sink());
//! let mut cx = engine.context();
//! cx.define_function("hypot", |x: f64, y: f64| x.hypot(y))?;
//! assert_eq!(cx.eval::<f64>("main.js", "hypot(3, 4)")?, 5.0);
//! # Ok::<(), hidden_class_vm::embed::Exception>(())
//! ```
//!
//! The host never holds a bare pointer into the heap. A [`Value`] is a root that knows its engine, and the
//! host's code runs only where a panic can be caught, and never during a collection.

mod class;
mod context;
mod convert;
mod data;
mod define;
mod dispatch;
mod exception;
mod function;
mod property;
mod roots;
mod self_binding;
mod show;
mod value;

use hidden_class_heap::{Collection, Tracer, Value as Raw};
pub use hidden_class_meta::{Member, Type, declare};

pub use self::class::{ClassBuilder, HostClass, ValueClass};
pub use self::context::Context;
pub use self::convert::{Arguments, FromJs, IntoJs};
pub use self::data::Visitor;
pub(crate) use self::exception::contained;
pub use self::exception::{Exception, Result};
pub use self::function::{Constructed, HostFunction};
pub use self::property::Property;
pub use self::self_binding::{Accessor, SelfBinding};
pub use self::show::Colours;
pub use self::value::Value;
use crate::exception::JsResult;
use crate::vm::Vm;

/// What the host has put into one VM.
#[derive(Default)]
pub(crate) struct Embedding {
    roots: roots::Roots,
    owned: data::Owned,
    /// From the first class on.
    classes: Option<Box<dispatch::Classes>>,
    /// From the first class that binds itself on.
    traps: Option<self_binding::Traps>,
}

impl Embedding {
    pub(crate) fn before_collection(&mut self, collection: Collection) {
        if collection.is_major() {
            self.owned.list_handles(&self.roots);
        }
    }

    pub(crate) fn trace(&self, tracer: &mut Tracer<'_>, collection: Collection) {
        self.roots.trace(tracer, collection);
    }
}

impl Vm {
    /// Lets go of what a collection has found dead. Returns whether that had any data of the host's.
    pub(crate) fn finish_collection(&mut self, collection: Collection, has_ended: bool) -> JsResult<bool> {
        let Embedding { roots, owned, classes, traps } = &mut self.embedding;
        if collection.is_major() && !has_ended {
            roots.after_slice();
        } else {
            roots.after_collection(collection);
        }
        if collection == Collection::Minor {
            return Ok(false);
        }
        classes.iter().for_each(|classes| classes.binder.sweep());
        traps.iter_mut().for_each(self_binding::Traps::forget_keys);
        let before = owned.len();
        owned.drop_dead().map(|()| owned.len() < before).map_err(|panic| self.stop(panic))
    }
}
