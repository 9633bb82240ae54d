//! `Promise`.

mod combine;

use hidden_class_heap::{Object, Value};

use self::combine::{Combinator, combine};
use super::argument::{as_function, callable, new_prototype, require_new, this_object, wrong_receiver};
use super::define::{self, Method};
use crate::exception::JsResult;
use crate::function::{Args, NativeFn};
use crate::object::Known;
use crate::promise::{as_promise, items};
use crate::vm::Vm;

const FUNCTIONS: &[Method] = &[
    ("all", 1, |vm, args| combine(vm, args, Combinator::All)),
    ("allSettled", 1, |vm, args| combine(vm, args, Combinator::AllSettled)),
    ("any", 1, |vm, args| combine(vm, args, Combinator::Any)),
    ("race", 1, |vm, args| combine(vm, args, Combinator::Race)),
    ("reject", 1, reject),
    ("resolve", 1, resolve),
    ("withResolvers", 0, with_resolvers),
];

const METHODS: &[Method] = &[
    ("catch", 1, |vm, args| invoke_then(vm, args.this, &[Value::UNDEFINED, args.get(0)])),
    ("finally", 1, finally),
    ("then", 2, then),
];

pub(super) fn install(vm: &mut Vm) {
    let prototype = vm.promises.prototype;
    let promise = define::constructor(vm, ("Promise", 1, construct), prototype);
    define::methods(vm, promise, FUNCTIONS);
    define::species(vm, promise);
    define::methods(vm, prototype, METHODS);
    define::tag(vm, prototype, "Promise");
    vm.promises.constructor = promise.into();
    vm.promises.then = vm.peek(prototype, Known::Then).expect("it has just been installed");
}

fn construct(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    require_new(vm, args)?;
    let executor = callable(vm, args.get(0))?;
    let prototype = new_prototype(vm, args)?;
    let promise = vm.new_promise_from(prototype);
    vm.run_resolver(promise, executor, Value::UNDEFINED)?;
    Ok(promise.into())
}

fn resolve(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    args.this.as_object().ok_or_else(|| wrong_receiver(vm, args, "a constructor"))?;
    vm.promise_for(args.this, args.get(0)).map(Value::from)
}

fn reject(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let capability = vm.new_capability(args.this)?;
    vm.conclude(capability, Err(args.get(0)))?;
    Ok(capability.promise.into())
}

fn with_resolvers(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let capability = vm.new_capability(args.this)?;
    let ([resolve, reject], names) = (capability.functions(vm), &vm.names);
    let properties =
        [(names.promise, capability.promise.into()), (names.resolve, resolve), (names.reject, reject)];
    Ok(define::record(vm, &properties).into())
}

/// The constructor of the promises that derive from this one.
#[inline]
fn species(vm: &mut Vm, promise: Object) -> JsResult {
    Ok(vm.species_constructor(promise)?.map_or(vm.promises.constructor, Value::from))
}

fn then(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let promise = as_promise(args.this).ok_or_else(|| wrong_receiver(vm, args, "a promise"))?;
    let constructor = species(vm, promise)?;
    let derived = vm.new_capability(constructor)?;
    let handlers = [0, 1].map(|index| as_function(args.get(index)).map_or(Value::UNDEFINED, Value::from));
    let target = derived.stored(vm);
    vm.react(promise, handlers, target);
    Ok(derived.promise.into())
}

/// `promise.then(...handlers)`
fn invoke_then(vm: &mut Vm, promise: Value, handlers: &[Value]) -> JsResult {
    let then = vm.get_known_of(promise, Known::Then)?;
    vm.call(then, promise, handlers)
}

fn finally(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let promise = this_object(vm, args)?;
    let (constructor, action) = (species(vm, promise)?, args.get(0));
    if as_function(action).is_none() {
        return invoke_then(vm, args.this, &[action; 2]);
    }
    let data = vm.heap.values_from(&[action, constructor]);
    let codes: [NativeFn; 2] = [
        |vm, args| act_then(vm, args, |_, args| Ok(items::<1>(args.list())[0])),
        |vm, args| act_then(vm, args, |vm, args| Err(vm.rethrow(items::<1>(args.list())[0]))),
    ];
    let handlers = codes.map(|code| vm.new_callback(code, 1, data));
    invoke_then(vm, args.this, &handlers)
}

/// Runs the action of a `finally`, waits for its result, and then has `pass_on` repeat the argument.
fn act_then(vm: &mut Vm, args: &Args<'_>, pass_on: NativeFn) -> JsResult {
    let [action, constructor] = items(args.list());
    let result = vm.call(action, Value::UNDEFINED, &[])?;
    let promise = vm.promise_for(constructor, result)?;
    let kept = vm.heap.values_from(&[args.get(0)]);
    let handler = vm.new_callback(pass_on, 0, kept);
    invoke_then(vm, promise.into(), &[handler])
}
