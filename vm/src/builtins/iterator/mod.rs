//! `Iterator`, and the prototype that all built-in iterators inherit from.

mod adapt;
mod combine;
mod consume;
mod helper;

use hidden_class_heap::{Attributes, Key, Kind, Object, Value};

use super::argument::{self, as_kind, callable, is_not, new_prototype, wrong_receiver};
use super::define::{self, Method};
use crate::exception::JsResult;
use crate::function::Args;
use crate::iteration::{Iteration, Stepper};
use crate::object::Known;
use crate::vm::Vm;

/// Their data is `Iterator`.
const METHODS: &[Method] = &[
    ("[Symbol.iterator]", 0, |_, args| Ok(args.this)),
    ("get constructor", 0, |_, args| Ok(args.data())),
    ("set constructor", 1, |vm, args| shadow(vm, args, vm.names.constructor)),
    ("get [Symbol.toStringTag]", 0, |vm, _| Ok(vm.text("Iterator").into())),
    ("set [Symbol.toStringTag]", 1, |vm, args| shadow(vm, args, vm.symbols.to_string_tag)),
];

/// Of the objects that `Iterator.from` puts around an iterator. Their first fields are that and its `next`;
/// that the first is an object tells them from helpers.
const WRAPPER_METHODS: &[Method] = &[
    ("next", 0, |vm, args| {
        let wrapper = this_wrapper(vm, args)?;
        vm.call(wrapper.field(1), wrapper.field(0), &[])
    }),
    ("return", 0, |vm, args| {
        let iterator = this_wrapper(vm, args)?.field(0);
        let method = vm.get_known_of(iterator, Known::Return)?;
        if method.is_nullish() {
            return Ok(vm.iterator_result(Value::UNDEFINED, true).into());
        }
        vm.call(method, iterator, &[])
    }),
];

pub(super) fn install(vm: &mut Vm) {
    let (prototype, code) = (vm.realm.iterator_prototype, vm.register(construct, true));
    let constructor = define::native(vm, vm.realm.global, "Iterator", 0, code, prototype.into());
    vm.add_property(constructor, vm.names.prototype, prototype.into(), Attributes::NONE);
    define::methods_with(vm, prototype, METHODS, constructor.into());

    let (helpers, wrappers) = (helper::prototype(vm), vm.new_object_from(Some(prototype)));
    define::methods(vm, wrappers, WRAPPER_METHODS);
    let data = vm.heap.values_from(&[constructor.into(), wrappers.into()]);
    define::methods_with(vm, constructor, &[("from", 1, from)], data.into());
    define::methods_with(vm, constructor, combine::FUNCTIONS, helpers.into());
    define::methods_with(vm, prototype, adapt::METHODS, helpers.into());
    define::methods(vm, prototype, consume::METHODS);
}

/// The prototype of the built-in iterators that have this tag and this `next`.
pub(super) fn stepping_prototype(vm: &mut Vm, tag: &str, stepper: Stepper) -> Object {
    let prototype = vm.new_object_from(Some(vm.realm.iterator_prototype));
    vm.install_next(prototype, stepper);
    define::tag(vm, prototype, tag);
    prototype
}

fn construct(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    if args.new_target.is_none_or(|target| target == args.callee) {
        return Err(vm.type_error("Iterator is abstract: only a subclass can be constructed"));
    }
    let prototype = new_prototype(vm, args)?;
    Ok(vm.new_object_from(Some(prototype)).into())
}

/// Assigns as if the prototype's accessor were a data property.
fn shadow(vm: &mut Vm, args: &Args<'_>, key: Key) -> JsResult {
    let heir = args.this.as_object().filter(|&object| object != vm.realm.iterator_prototype);
    let heir = heir.ok_or_else(|| wrong_receiver(vm, args, "an heir of Iterator.prototype"))?;
    if vm.has_own(heir, key)? {
        vm.set(heir, key, args.get(0), true)
    } else {
        vm.create_property(heir, key, args.get(0))
    }?;
    Ok(Value::UNDEFINED)
}

fn this_wrapper(vm: &mut Vm, args: &Args<'_>) -> JsResult<Object> {
    as_kind(args.this, Kind::IteratorHelper)
        .filter(|wrapper| wrapper.field(0).as_object().is_some())
        .ok_or_else(|| wrong_receiver(vm, args, "a result of Iterator.from"))
}

/// Its data is `Iterator` and the prototype of wrappers.
fn from(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let [constructor, wrappers] = [0, 1].map(|index| {
        args.data().as_values().and_then(|data| data.get(index)?.as_object()).expect("it has both")
    });
    let source = args.get(0);
    let Iteration { iterator, next } =
        if source.as_string().is_some() { adopt(vm, source) } else { adopt_object(vm, source) }?;
    if vm.has_instance(constructor, iterator.into())? {
        return Ok(iterator.into());
    }
    let none = Value::UNDEFINED;
    Ok(vm
        .new_with_fields(wrappers, Kind::IteratorHelper, [iterator.into(), next, none, none, none, none])
        .into())
}

/// Starts on an iterable, or on an iterator that is not iterable itself.
fn adopt(vm: &mut Vm, source: Value) -> JsResult<Iteration> {
    let method = vm.get_known_of(source, Known::Iterator)?;
    if !method.is_nullish() {
        return vm.get_iterator_from(source, method);
    }
    let iterator = argument::object(vm, source)?;
    Ok(Iteration { iterator, next: vm.get_known(iterator, Known::Next)? })
}

/// Like `adopt`, but refuses a string, which is seldom meant to be taken apart.
fn adopt_object(vm: &mut Vm, source: Value) -> JsResult<Iteration> {
    if source.as_object().is_none() {
        return Err(is_not(vm, source, "an iterable object"));
    }
    adopt(vm, source)
}

/// Starts on the receiver of a method, after `check` has read the arguments. If that throws, it is closed.
fn receiver<T>(
    vm: &mut Vm,
    args: &Args<'_>,
    check: impl FnOnce(&mut Vm) -> JsResult<T>,
) -> JsResult<(Iteration, T)> {
    let iterator = args.this.as_object().ok_or_else(|| wrong_receiver(vm, args, "an iterator"))?;
    let checked = check(vm).map_err(|thrown| vm.abandon_iterator(iterator, thrown))?;
    Ok((Iteration { iterator, next: vm.get_known(iterator, Known::Next)? }, checked))
}

/// The same for a method whose first argument is a function.
fn receiver_and_function(vm: &mut Vm, args: &Args<'_>) -> JsResult<(Iteration, Value)> {
    receiver(vm, args, |vm| callable(vm, args.get(0)))
}

/// Which of some words an option is. `undefined` is the first.
fn choice(vm: &mut Vm, value: Value, words: &[&str]) -> JsResult<usize> {
    let key = value.as_string().map(|text| vm.heap.intern(text));
    let found = words.iter().position(|word| value.is_undefined() || key == Some(vm.key(word)));
    found.ok_or_else(|| is_not(vm, value, &format!("one of '{}'", words.join("', '"))))
}

/// A number of values to pass over or to give: whole, or infinite.
fn count(vm: &mut Vm, number: f64) -> JsResult<f64> {
    let is_valid =
        (0.0..=argument::MAX_SAFE_INTEGER as f64).contains(&number.trunc()) || number == f64::INFINITY;
    if is_valid {
        Ok(number.trunc())
    } else {
        Err(vm.range_error("The count is negative, too great or not a number"))
    }
}

/// A number that is whole already.
fn whole(vm: &mut Vm, value: Value) -> JsResult<f64> {
    value
        .as_number()
        .filter(|number| number.trunc() == *number)
        .ok_or_else(|| is_not(vm, value, "a whole number"))
}
