//! The public face of a VM. It hands out no handle to anything in the heap.

use std::io::{self, Write};

use hidden_class_heap::{Attributes, Boxed, Kind, Value};
use hidden_class_ic::Caching;

use crate::exception::{ErrorKind, JsResult, Thrown};
use crate::function::Args;
use crate::interpreter;
use crate::object::Descriptor;
use crate::report::{Error, Source};
use crate::unit::Unit;
use crate::vm::Vm;

/// The settings of an [`Engine`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Whether inline caches are used, and checked.
    pub caching: Caching,
    /// Whether to collect garbage at every chance after an allocation. Very slow; for tests.
    pub gc_stress: bool,
}

/// A JavaScript engine with one global scope.
pub struct Engine {
    vm: Box<Vm>,
}

impl Engine {
    /// An engine whose `print` and `console.log` write to `output`.
    pub fn new(options: Options, output: impl Write + 'static) -> Self {
        let mut vm = interpreter::new_vm(options, Box::new(output));
        crate::builtins::install(&mut vm);
        Self { vm }
    }

    /// Runs a script, and then the jobs that promises have queued. `name` is what error reports call it.
    ///
    /// # Errors
    /// A syntax error, in which case nothing has run, an uncaught exception, or a rejection that
    /// nothing has handled by the end. The engine stays usable.
    pub fn run(&mut self, name: &str, source: &str) -> Result<(), Error> {
        self.run_then(name, source, |_, _| Ok(()))
    }

    /// Like [`run`](Self::run), and returns the value of the script's last statement as `String(value)`.
    pub fn evaluate(&mut self, name: &str, source: &str) -> Result<String, Error> {
        self.run_then(name, source, |vm, value| Ok(vm.to_flat(value)?.units().to_string()))
    }

    /// Defines a global function that runs its argument as a script, and returns the script's value.
    pub fn define_script_runner(&mut self, name: &str) {
        let vm = &mut *self.vm;
        let (key, code) = (vm.key(name), vm.register(run_argument, false));
        let function = vm.new_native(code, key.stored(), 1.0, Value::UNDEFINED);
        let descriptor = Descriptor::data(function.into(), Attributes::HIDDEN);
        // It is refused only if a script has made the name permanent.
        vm.enter(|vm| drop(vm.try_define_property(vm.realm.global, key, &descriptor)));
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

    fn run_then<T>(
        &mut self,
        name: &str,
        source: &str,
        finish: fn(&mut Vm, Value) -> JsResult<T>,
    ) -> Result<T, Error> {
        let source = Source::new(name, source);
        let script = hidden_class_compiler::compile(&source.text).map_err(|error| Error {
            message: format!("SyntaxError: {error}"),
            location: Some(source.location(error.position)),
            stack: Vec::new(),
        })?;
        self.vm.enter(|vm| {
            let unit = vm.heap.boxed(Unit::new(source, script));
            if let Err(position) = vm.declare_globals(&unit, false) {
                return Err(Error { location: Some(unit.source.location(position)), ..uncaught(vm) });
            }
            start(vm, unit)
                .and_then(|value| vm.run_jobs().and_then(|()| finish(vm, value)))
                .map_err(|_| uncaught(vm))
        })
    }
}

/// Runs a script whose globals have been declared.
fn start(vm: &mut Vm, unit: Boxed<Unit>) -> JsResult {
    let main = vm.top_level(unit, Value::UNDEFINED);
    vm.call(main.into(), vm.realm.global.into(), &[])
}

fn run_argument(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let source = Source::new("<script>", &vm.to_flat(args.get(0))?.units().to_string());
    let script =
        hidden_class_compiler::compile(&source.text).map_err(|error| vm.error(ErrorKind::Syntax, error))?;
    let unit = vm.heap.boxed(Unit::new(source, script));
    vm.declare_globals(&unit, false).map_err(|_| Thrown::pending())?;
    start(vm, unit)
}

fn uncaught(vm: &mut Vm) -> Error {
    let (value, stack) = (vm.exception.value(), vm.exception.stack());
    let text = vm.to_flat(value).map_or_else(|_| vm.show(value), |text| text.units().to_string());
    let is_error = value.as_object().is_some_and(|object| object.kind() == Kind::Error);
    // A rejection need not have been thrown, but an error knows where it was made.
    let made = value.as_object().filter(|_| is_error && stack.is_empty());
    let made =
        made.and_then(|error| vm.quiet_get(error, vm.names.stack)).filter(|made| made.starts_with(&text));
    let message = if is_error { made.unwrap_or(text) } else { format!("Uncaught {text}") };
    Error { message, location: stack.first().map(|frame| frame.location.clone()), stack }
}
