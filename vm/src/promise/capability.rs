//! A promise of any class, with the means to settle it.

use hidden_class_heap::{Object, Value};

use super::{Outcome, items};
use crate::exception::JsResult;
use crate::function::{Args, NativeFn, as_constructor, as_function};
use crate::message::is_not;
use crate::vm::Vm;

#[derive(Clone, Copy)]
pub(crate) struct Capability {
    pub(crate) promise: Object,
    /// Its `resolve` and `reject`. Without them it is a plain promise that is settled directly.
    functions: Option<[Value; 2]>,
}

impl Capability {
    /// The inverse of [`stored`](Self::stored).
    pub(super) fn from_stored(stored: Value) -> Option<Self> {
        let Some([promise, resolve, reject]) = stored.as_values().map(items) else {
            return Some(Self { promise: stored.as_object()?, functions: None });
        };
        Some(Self { promise: promise.as_object()?, functions: Some([resolve, reject]) })
    }

    /// As the target of a reaction.
    pub(crate) fn stored(self, vm: &mut Vm) -> Value {
        let promise = self.promise.into();
        self.functions
            .map_or(promise, |[resolve, reject]| vm.heap.values_from(&[promise, resolve, reject]).into())
    }

    /// Its `resolve` and `reject`, by which alone it must be settled from now on.
    pub(crate) fn functions(self, vm: &mut Vm) -> [Value; 2] {
        self.functions.unwrap_or_else(|| vm.resolving_functions(self.promise))
    }
}

/// The data is a list of the promise, which the first call takes out.
fn resolve_once(vm: &mut Vm, args: &Args<'_>, outcome: Outcome) -> JsResult {
    let shared = args.list();
    if let Some(promise) = shared.get(0).and_then(Value::as_object) {
        shared.set(&mut vm.heap, 0, Value::UNDEFINED);
        vm.resolve_promise(promise, outcome);
    }
    Ok(Value::UNDEFINED)
}

/// Keeps its two arguments in its data.
fn executor(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    if !args.list().iter().all(Value::is_undefined) {
        return Err(vm.type_error("The promise's executor has already been given its functions"));
    }
    (0..2).for_each(|index| args.list().set(&mut vm.heap, index, args.get(index)));
    Ok(Value::UNDEFINED)
}

impl Vm {
    /// A `resolve` and a `reject`, of which only the first call counts.
    pub(crate) fn resolving_functions(&mut self, promise: Object) -> [Value; 2] {
        let shared = self.heap.values_from(&[promise.into()]);
        let codes: [NativeFn; 2] = [
            |vm, args| resolve_once(vm, args, Ok(args.get(0))),
            |vm, args| resolve_once(vm, args, Err(args.get(0))),
        ];
        codes.map(|code| self.new_callback(code, 1, shared))
    }

    /// Calls `function` with a promise's resolving functions, and rejects the promise if that throws.
    pub(crate) fn run_resolver(&mut self, promise: Object, function: Value, this: Value) -> JsResult<()> {
        let functions = self.resolving_functions(promise);
        if self.call(function, this, &functions).is_err() {
            self.call(functions[1], Value::UNDEFINED, &[self.exception.value()])?;
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn new_capability(&mut self, constructor: Value) -> JsResult<Capability> {
        if constructor == self.promises.constructor {
            return Ok(Capability { promise: self.new_promise(), functions: None });
        }
        self.construct_capability(constructor)
    }

    fn construct_capability(&mut self, constructor: Value) -> JsResult<Capability> {
        let new_target = as_constructor(constructor)
            .ok_or_else(|| is_not(self, constructor, "a constructor of promises"))?;
        let given = self.heap.values_from(&[Value::UNDEFINED; 2]);
        let executor = self.new_callback(executor, 2, given);
        let promise = self.construct(constructor, &[executor], new_target)?.as_object();
        match promise.filter(|_| given.iter().all(|given| as_function(given).is_some())) {
            Some(promise) => Ok(Capability { promise, functions: Some(items(given)) }),
            None => Err(self.type_error("The promise's constructor did not give its executor two functions")),
        }
    }

    /// Resolves or rejects a capability's promise.
    #[inline]
    pub(crate) fn conclude(&mut self, capability: Capability, outcome: Outcome) -> JsResult<()> {
        match (capability.functions, outcome) {
            (None, _) => self.resolve_promise(capability.promise, outcome),
            (Some([function, _]), Ok(value)) | (Some([_, function]), Err(value)) => {
                self.call(function, Value::UNDEFINED, &[value])?;
            }
        }
        Ok(())
    }
}
