//! The public face of a VM: running scripts. The rest is in [`embed`](crate::embed).

use std::io::{self, Write};
use std::sync::Arc;

use hidden_class_assembly::{Assembly, Module, Resolver};
use hidden_class_heap::Value;
use hidden_class_ic::Caching;

use crate::embed::Context;
use crate::exception::{ErrorKind, JsResult, Thrown};
use crate::explain::{Departure, Explanation};
use crate::function::Args;
use crate::interpreter;
use crate::limits::Limits;
use crate::report::Error;
use crate::uncaught::{outcome, uncaught};
use crate::unit::Unit;
use crate::vm::Vm;
use crate::{Jit, JitStatistics};

/// The settings of an [`Engine`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Whether inline caches are used, and checked.
    pub caching: Caching,
    /// Whether to collect garbage at every chance after an allocation. Very slow; for tests.
    pub gc_stress: bool,
    /// When functions are compiled to machine code.
    pub jit: Jit,
}

/// A JavaScript engine with one global scope.
pub struct Engine {
    vm: Box<Vm>,
}

impl Engine {
    /// An engine whose `print` and `console` write to `output`.
    pub fn new(options: Options, output: impl Write + 'static) -> Self {
        Self::with_limits(options, Limits::default(), output)
    }

    /// Like [`new`](Self::new), for an engine that stops scripts at these limits.
    pub fn with_limits(options: Options, limits: Limits, output: impl Write + 'static) -> Self {
        let mut vm = interpreter::new_vm(options, Box::new(output));
        crate::builtins::install(&mut vm);
        vm.heap.set_limit(limits.heap_bytes.unwrap_or(usize::MAX));
        vm.limits = limits;
        Self { vm }
    }

    /// From now on, `console.warn` and `console.error` write here.
    pub fn send_warnings_to(&mut self, warnings: impl Write + 'static) {
        self.vm.warnings = Some(Box::new(warnings));
    }

    /// The way to exchange values, functions and classes with scripts.
    pub fn context(&mut self) -> Context<'_> {
        Context::outermost(&mut self.vm)
    }

    /// Runs a script, and then the jobs that promises have queued. `name` is what error reports call it.
    ///
    /// # Errors
    /// A syntax error, in which case nothing has run, an uncaught exception, a rejection that
    /// nothing has handled by the end, or a [stop](crate::Stop). The engine stays usable.
    pub fn run(&mut self, name: &str, source: &str) -> Result<(), Error> {
        self.run_then(compile(name, source)?, |_, _| Ok(()))
    }

    /// Like [`run`](Self::run), and returns the value of the script's last statement as `String(value)`.
    pub fn evaluate(&mut self, name: &str, source: &str) -> Result<String, Error> {
        self.run_then(compile(name, source)?, |vm, value| Ok(vm.to_flat(value)?.units().to_string()))
    }

    /// Like [`run`](Self::run), for a script that has been compiled, and that may `require` what `resolver`
    /// has. Scripts that are given the same `Arc` share the instances of its modules.
    ///
    /// # Errors
    /// Also if `script` is a module for `require`.
    pub fn run_with(&mut self, script: &Module, resolver: Arc<dyn Resolver>) -> Result<(), Error> {
        let unit = self.vm.enter(|vm| vm.script_unit(script, resolver))?;
        self.run_then(unit, |_, _| Ok(()))
    }

    /// Runs the entry points of an assembly, which may `require` its modules.
    ///
    /// # Errors
    /// As for [`run`](Self::run), and if an entry point is damaged, in which case nothing has run.
    pub fn run_assembly(&mut self, assembly: &Arc<Assembly>) -> Result<(), Error> {
        assembly.entry_points()?.iter().try_for_each(|script| self.run_with(script, assembly.clone()))
    }

    /// Defines a global function that runs its argument as a script, and returns the script's value.
    pub fn define_script_runner(&mut self, name: &str) {
        self.vm.enter(|vm| vm.offer_global(name, run_argument));
    }

    /// From now on, a promise that is rejected and never handled is no error.
    pub fn ignore_unhandled_rejections(&mut self) {
        self.vm.jobs.ignore_rejections = true;
    }

    /// Flushes the output.
    pub fn flush(&mut self) -> io::Result<()> {
        self.vm.output.flush()
    }

    /// An estimate of the bytes in the heap and the shape table, garbage included.
    pub fn memory_usage(&self) -> usize {
        self.vm.heap.memory_usage()
    }

    /// The bytes of all the objects, strings and other cells that have ever been allocated.
    pub fn allocated_bytes(&self) -> u64 {
        self.vm.heap.allocated_bytes()
    }

    /// What the JIT has done so far.
    pub fn jit_statistics(&self) -> JitStatistics {
        std::cfg_select! {
            feature = "jit" => self.vm.jit.statistics,
            _ => JitStatistics::default(),
        }
    }

    /// Starts to record what sites meet, for [`explanation`](Self::explanation). Call it before any script
    /// runs. From then on the engine only interprets, and each access to a property is slow.
    pub fn explain_sites(&mut self) {
        self.vm.explain_sites();
    }

    /// What has been recorded since [`explain_sites`](Self::explain_sites).
    pub fn explanation(&mut self) -> Explanation {
        self.vm.explanation()
    }

    /// Starts to record where compiled code is left, for [`departures`](Self::departures). From then on the
    /// script waits for each compilation, so that a run can be repeated.
    pub fn explain_departures(&mut self) {
        #[cfg(feature = "jit")]
        self.vm.explainer.departures.get_or_insert_default();
    }

    /// The hot functions that the JIT has refused, and then those that have left compiled code, the most
    /// frequent first. See [`explain_departures`](Self::explain_departures).
    pub fn departures(&self) -> Vec<Departure> {
        std::cfg_select! {
            feature = "jit" => self.vm.explainer.departures(),
            _ => Vec::new(),
        }
    }

    pub(crate) fn run_then<T>(
        &mut self,
        unit: Unit,
        finish: fn(&mut Vm, Value) -> JsResult<T>,
    ) -> Result<T, Error> {
        self.vm.enter(|vm| {
            let value = run_unit(vm, unit, true)?;
            let result = vm.run_jobs().and_then(|()| finish(vm, value));
            outcome(vm, result, true)
        })
    }
}

pub(crate) fn compile(name: &str, source: &str) -> Result<Unit, Error> {
    Ok(Unit::of(&Module::script(name, source)?, None).expect("a script has bytecode"))
}

/// Declares a script's globals and runs it. An exception is reported as by [`outcome`].
pub(crate) fn run_unit(vm: &mut Vm, unit: Unit, outermost: bool) -> Result<Value, Error> {
    let unit = vm.heap.boxed(unit);
    if let Err(position) = vm.declare_globals(&unit, false) {
        return Err(Error { location: Some(unit.source.location(position).into()), ..uncaught(vm) });
    }
    let result = vm.start(unit);
    outcome(vm, result, outermost)
}

fn run_argument(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let source = vm.to_flat(args.get(0))?.units().to_string();
    let module = Module::script("<script>", &source).map_err(|error| vm.error(ErrorKind::Syntax, error))?;
    let unit = vm.heap.boxed(Unit::of(&module, None).expect("a script has bytecode"));
    vm.declare_globals(&unit, false).map_err(|_| Thrown::pending())?;
    vm.start(unit)
}
