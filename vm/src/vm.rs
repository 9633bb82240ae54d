//! The state of one VM.
//!
//! # Where handles may be kept
//! A collection can happen only while JavaScript runs, which any method that returns a
//! [`JsResult`](crate::exception::JsResult) may cause. It finds handles in local variables, in the
//! registers of JavaScript frames, and in the fields that [`Vm::trace`] visits. It does not look into a
//! `Vec` or a `Box`: across such a call, keep a list in a `Values` or in an array.

use std::io::Write;

use hidden_class_heap::{Collection, Heap, Tracer};
use hidden_class_meta::Registry;

use crate::embed::{Colours, Embedding};
use crate::exception::Exception;
use crate::function::{self, NativeFn};
use crate::interpreter::{Coroutines, Stack};
use crate::iteration::Stepper;
use crate::limits::{Limits, Stop};
use crate::names::Names;
use crate::object::{Computed, Plans, Samples, Sites};
use crate::promise::{Jobs, Promises};
use crate::realm::Realm;
use crate::regexp::RegExps;
use crate::require::Loaders;
use crate::symbols::Symbols;

pub(crate) struct Vm {
    pub(crate) stack: Stack,
    #[cfg(feature = "jit")]
    pub(crate) jit: crate::interpreter::Compiler,
    pub(crate) heap: Heap,
    pub(crate) realm: Realm,
    pub(crate) names: Names,
    pub(crate) symbols: Symbols,
    pub(crate) coroutines: Coroutines,
    pub(crate) sites: Sites,
    pub(crate) classes: Registry,
    pub(crate) exception: Exception,
    pub(crate) promises: Promises,
    pub(crate) jobs: Jobs,
    pub(crate) regexps: RegExps,
    pub(crate) loaders: Loaders,
    pub(crate) compiled: crate::compiled::Recent,
    /// The code of native functions, by the number in their cell.
    pub(crate) natives: Vec<NativeFn>,
    /// The code of built-in iterators, by the number in their `next`.
    pub(crate) steppers: Vec<Stepper>,
    pub(crate) samples: Samples,
    pub(crate) plans: Plans,
    pub(crate) computed: Computed,
    /// Whether any prototype has been a proxy or had an index. Until then, a hole is simply absent.
    pub(crate) indexed_prototypes: bool,
    /// The same for the prototypes of plain arrays alone.
    pub(crate) indexed_array_prototypes: bool,
    /// After the heap, whose cells must let go of the host's data first.
    pub(crate) embedding: Embedding,
    pub(crate) limits: Limits,
    /// Why the running script is being ended, if it is.
    pub(crate) stopped: Option<Stop>,
    pub(crate) explainer: crate::explain::Explainer,
    /// Where `print` writes.
    pub(crate) output: Box<dyn Write>,
    /// Where `console.warn` writes, if elsewhere.
    pub(crate) warnings: Option<Box<dyn Write>>,
    pub(crate) colours: Colours,
}

impl Vm {
    pub(crate) fn new(mut heap: Heap, output: Box<dyn Write>) -> Self {
        let names = Names::new(&mut heap);
        let symbols = Symbols::new(&mut heap);
        let realm = Realm::new(&mut heap, &names);
        Self {
            stack: Stack::new(),
            #[cfg(feature = "jit")]
            jit: crate::interpreter::Compiler::new(crate::Jit::Off),
            promises: Promises::new(&mut heap, &realm),
            jobs: Jobs::default(),
            loaders: Loaders::default(),
            regexps: RegExps::new(&mut heap, &names, &realm),
            coroutines: Coroutines::new(&mut heap, &realm),
            heap,
            realm,
            sites: Sites::new(&names, &symbols),
            names,
            symbols,
            classes: Registry::new(),
            exception: Exception::default(),
            natives: function::FIRST_NATIVES.to_vec(),
            steppers: Vec::new(),
            samples: Samples::default(),
            compiled: Default::default(),
            plans: Plans::default(),
            computed: Computed::default(),
            indexed_prototypes: false,
            indexed_array_prototypes: false,
            embedding: Embedding::default(),
            limits: Limits::default(),
            stopped: None,
            explainer: Default::default(),
            output,
            warnings: None,
            colours: Colours::default(),
        }
    }

    /// Forgets the handles that keep nothing alive, and returns the heap with the roots.
    pub(crate) fn trace(&mut self, collection: Collection) -> (&mut Heap, impl FnOnce(&mut Tracer<'_>)) {
        self.samples.clear();
        self.embedding.before_collection(collection);
        if collection.is_major() && !self.heap.is_in_major() {
            self.regexps.forget_unused();
        }
        if collection.is_major() {
            self.plans.clear();
            self.compiled.clear();
            self.computed.clear();
        }
        let (names, realm, exception) = (&self.names, &self.realm, &self.exception);
        let symbols = &self.symbols;
        let (promises, jobs, regexps) = (&self.promises, &self.jobs, &self.regexps);
        let (coroutines, embedding, loaders) = (&self.coroutines, &self.embedding, &self.loaders);
        #[cfg(feature = "jit")]
        let jit = &self.jit;
        (&mut self.heap, move |tracer: &mut Tracer<'_>| {
            exception.trace(tracer);
            promises.trace(tracer);
            jobs.trace(tracer);
            embedding.trace(tracer, collection);
            regexps.trace(tracer, collection);
            // These are old from the start.
            if collection.is_major() {
                names.trace(tracer);
                symbols.trace(tracer);
                coroutines.trace(tracer);
                loaders.trace(tracer);
                realm.trace(tracer);
                #[cfg(feature = "jit")]
                jit.trace(tracer);
            }
        })
    }
}
