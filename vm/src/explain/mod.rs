//! Why a script is slow: the library's report on its sites, and the functions that left compiled code.
//!
//! An engine can record either, since compiled code counts no accesses.
//!
//! ```
//! use hidden_class_vm::{Engine, Options};
//!
//! let mut engine = Engine::new(Options::default(), std::io::sink());
//! engine.explain_sites();
//! engine.run("a.js", "for (const point of [{ x: 1, y: 2 }, { y: 2, x: 1 }]) point.x;")?;
//!
//! let explanation = engine.explanation();
//! let slowest = &explanation.report.sites[0];
//! assert_eq!((slowest.key.as_deref(), slowest.counters.shapes), (Some("x"), 2));
//! assert_eq!(slowest.causes[0].text, "`y` is added after `x` at a.js:1:22, and before it at a.js:1:38");
//! # Ok::<(), hidden_class_vm::Error>(())
//! ```

mod departure;
#[cfg(feature = "jit")]
mod exits;
mod names;
mod sources;

pub use hidden_class_ic::explain::{
    Access, Cause, CauseKind, Conversions, Count, Counters, DictionaryReason, Position, Printable, Report,
    ShapeNode, SiteReport, Step, is_obeyed,
};

pub use self::departure::{Departure, Exit};
pub use self::sources::Sources;
use crate::vm::Vm;

/// What an [`Engine`](crate::Engine) has recorded about its sites.
pub struct Explanation {
    /// The sites, shapes and dictionaries.
    pub report: Report,
    /// The scripts that its positions are in.
    pub sources: Sources,
}

/// The VM's part of the records.
#[derive(Default)]
pub(crate) struct Explainer {
    pub(crate) sources: Sources,
    #[cfg(feature = "jit")]
    pub(crate) departures: Option<exits::Departures>,
}

impl Vm {
    pub(crate) fn explain_sites(&mut self) {
        #[cfg(feature = "jit")]
        self.stop_compiling();
        self.heap
            .model
            .explain(names::JsNames { constructor: self.names.constructor, name: self.names.name });
        let realm = &self.realm;
        let known = [
            (realm.lexical, "global scope"),
            (realm.global, "globalThis"),
            (realm.string_prototype, "String"),
            (realm.number_prototype, "Number"),
            (realm.boolean_prototype, "Boolean"),
            (realm.symbol_prototype, "Symbol"),
        ];
        known.into_iter().for_each(|(object, name)| self.heap.model.name_prototype(object.shape(), name));
    }

    pub(crate) fn explanation(&mut self) -> Explanation {
        let sources = self.explainer.sources.clone();
        Explanation { report: self.heap.model.report(|position| sources.place(position)), sources }
    }
}
