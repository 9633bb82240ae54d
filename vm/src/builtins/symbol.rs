//! `Symbol`.

use hidden_class_heap::{Attributes, Origin, Symbol, Value};

use super::argument::{given, is_not, unwrapped, wrong_receiver};
use super::define::{self, Method};
use crate::exception::JsResult;
use crate::function::Args;
use crate::vm::Vm;

/// Their data is the registry: an object with each symbol under its description.
const FUNCTIONS: &[Method] = &[("for", 1, registered), ("keyFor", 1, key_for)];

const METHODS: &[Method] = &[
    ("toString", 0, to_string),
    ("valueOf", 0, value_of),
    ("get description", 0, |vm, args| Ok(description(this_symbol(vm, args)?))),
    ("[Symbol.toPrimitive]", 1, value_of),
];

pub(super) fn install(vm: &mut Vm) {
    let prototype = vm.realm.symbol_prototype;
    let constructor = define::constructor(vm, ("Symbol", 0, create), prototype);
    let registry = vm.new_object_from(None);
    define::methods_with(vm, constructor, FUNCTIONS, registry.into());
    for (name, symbol) in vm.symbols.all() {
        define::property(vm, constructor, name, symbol.stored(), Attributes::NONE);
    }
    define::methods(vm, prototype, METHODS);
    define::tag(vm, prototype, "Symbol");
}

fn create(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    if args.new_target.is_some() {
        return Err(vm.type_error("Symbol is not a constructor"));
    }
    let description = given(args.get(0)).map(|description| vm.to_string(description)).transpose()?;
    Ok(vm.heap.symbol(description, Origin::Unique).into())
}

fn registered(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let (registry, description) = (vm.to_object(args.data())?, vm.to_string(args.get(0))?);
    let key = vm.heap.intern(description);
    if let Some(known) = given(vm.get(registry, key)?) {
        return Ok(known);
    }
    let symbol = vm.heap.symbol(Some(description), Origin::Registry).into();
    vm.create_property(registry, key, symbol)?;
    Ok(symbol)
}

fn key_for(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let symbol = args.get(0).as_symbol().ok_or_else(|| is_not(vm, args.get(0), "a symbol"))?;
    Ok(if symbol.origin() == Origin::Registry { description(symbol) } else { Value::UNDEFINED })
}

fn description(symbol: Symbol) -> Value {
    symbol.description().map_or(Value::UNDEFINED, Value::from)
}

fn this_symbol(vm: &mut Vm, args: &Args<'_>) -> JsResult<Symbol> {
    unwrapped(args.this).as_symbol().ok_or_else(|| wrong_receiver(vm, args, "a symbol"))
}

fn value_of(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    this_symbol(vm, args).map(Value::from)
}

fn to_string(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let symbol = this_symbol(vm, args)?;
    vm.symbol_to_string(symbol).map(Value::from)
}
