//! `Promise.all`, `allSettled`, `any` and `race`.

use hidden_class_heap::{Attributes, Key, Value, Values};

use super::invoke_then;
use crate::builtins::argument::callable;
use crate::builtins::define;
use crate::exception::{ErrorKind, JsResult};
use crate::function::{Args, NativeFn};
use crate::promise::items;
use crate::vm::Vm;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Combinator {
    All,
    AllSettled,
    Any,
    Race,
}

/// What one call gathers: a list of how many results are missing, the array of them, and the function
/// that is to get it. The iteration counts as a missing result until it ends.
#[derive(Clone, Copy)]
struct Gathering(Values);

impl Gathering {
    /// Returns the results if none is missing any more.
    fn count(self, vm: &mut Vm, change: f64) -> Option<Value> {
        let [missing, results] = items(self.0);
        let missing = missing.as_number()? + change;
        self.0.set(&mut vm.heap, 0, Value::number(missing));
        (missing == 0.0).then_some(results)
    }

    fn deliver(self, vm: &mut Vm, result: Value) -> JsResult {
        vm.call(items::<3>(self.0)[2], Value::UNDEFINED, &[result])
    }
}

pub(super) fn combine(vm: &mut Vm, args: &Args<'_>, combinator: Combinator) -> JsResult {
    let capability = vm.new_capability(args.this)?;
    let functions = capability.functions(vm);
    if subscribe(vm, args, combinator, functions).is_err() {
        vm.call(functions[1], Value::UNDEFINED, &[vm.exception.value()])?;
    }
    Ok(capability.promise.into())
}

fn subscribe(vm: &mut Vm, args: &Args<'_>, combinator: Combinator, functions: [Value; 2]) -> JsResult<()> {
    let to_promise = vm.get_value(args.this, vm.names.resolve)?;
    callable(vm, to_promise)?;
    let (results, receiver) = (vm.new_array(&[]), functions[usize::from(combinator == Combinator::Any)]);
    let gathering = Gathering(vm.heap.values_from(&[Value::int(1), results.into(), receiver]));
    let codes: [Option<NativeFn>; 2] = match combinator {
        Combinator::All => [Some(|vm, args| keep(vm, args, args.get(0), as_is)), None],
        Combinator::AllSettled => [
            Some(|vm, args| keep_status(vm, args, vm.names.fulfilled, vm.names.value)),
            Some(|vm, args| keep_status(vm, args, vm.names.rejected, vm.names.reason)),
        ],
        Combinator::Any => [None, Some(|vm, args| keep(vm, args, args.get(0), aggregate))],
        Combinator::Race => [None; 2],
    };
    vm.iterate(args.get(0), |vm, value| {
        let promise = vm.call(to_promise, args.this, &[value])?;
        if combinator == Combinator::Race {
            return invoke_then(vm, promise, &functions).map(drop);
        }
        if results.length() == u32::MAX {
            return Err(vm.range_error("Too many promises"));
        }
        let place = vm.heap.values_from(&[gathering.0.into(), results.length().into()]);
        vm.push(results, Value::UNDEFINED);
        gathering.count(vm, 1.0);
        let handlers =
            [0, 1].map(|at| codes[at].map_or(functions[at], |code| vm.new_callback(code, 1, place)));
        invoke_then(vm, promise, &handlers).map(drop)
    })?;
    match (gathering.count(vm, -1.0), combinator) {
        (None, _) | (_, Combinator::Race) => Ok(()),
        (Some(reasons), Combinator::Any) => {
            let error = aggregate(vm, reasons);
            Err(vm.throw(error))
        }
        (Some(results), _) => gathering.deliver(vm, results).map(drop),
    }
}

/// Keeps a result. The function's data is the gathering, which its first call takes out, and an index.
fn keep(vm: &mut Vm, args: &Args<'_>, result: Value, finish: fn(&mut Vm, Value) -> Value) -> JsResult {
    let [gathering, index] = items(args.list());
    let Some(gathering) = gathering.as_values().map(Gathering) else { return Ok(Value::UNDEFINED) };
    args.list().set(&mut vm.heap, 0, Value::UNDEFINED);
    let index = vm.to_key(index)?;
    vm.set_value(items::<2>(gathering.0)[1], index, result, true)?;
    let Some(results) = gathering.count(vm, -1.0) else { return Ok(Value::UNDEFINED) };
    let whole = finish(vm, results);
    gathering.deliver(vm, whole)
}

fn keep_status(vm: &mut Vm, args: &Args<'_>, status: Key, key: Key) -> JsResult {
    let result = define::record(vm, &[(vm.names.status, status.stored()), (key, args.get(0))]);
    keep(vm, args, result.into(), as_is)
}

fn as_is(_: &mut Vm, results: Value) -> Value {
    results
}

fn aggregate(vm: &mut Vm, reasons: Value) -> Value {
    let message = vm.text("All promises were rejected");
    let error = vm.new_error(vm.realm.error_prototypes[ErrorKind::Aggregate as usize], Some(message));
    vm.add_property(error, vm.names.errors, reasons, Attributes::HIDDEN);
    error.into()
}
