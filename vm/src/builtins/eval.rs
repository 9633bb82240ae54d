//! `eval`, and the constructors that make functions from text.

use hidden_class_heap::Value;

use super::argument::new_prototype;
use super::define;
use crate::compiled::Origin;
use crate::exception::JsResult;
use crate::function::Args;
use crate::vm::Vm;

pub(super) fn install(vm: &mut Vm) {
    let code = vm.register(indirect_eval, false);
    vm.realm.eval = define::native(vm, vm.realm.global, "eval", 1, code, Value::UNDEFINED).into();
    vm.heap.tenure(vm.realm.eval);
}

fn indirect_eval(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let Some(source) = args.get(0).as_string() else { return Ok(args.get(0)) };
    let text = vm.source_text(source);
    vm.evaluate(&text, Origin::IndirectEval)
}

/// The code of `Function` and its like, whose functions begin with `keyword`.
pub(super) fn make_function(vm: &mut Vm, args: &Args<'_>, keyword: &str) -> JsResult {
    let mut parts = Vec::new();
    for &argument in args.values {
        let part = vm.to_string(argument)?;
        parts.push(vm.source_text(part));
    }
    let body = parts.pop().unwrap_or_default();
    let head = format!("({keyword} anonymous({}\n) ", parts.join(","));
    let function = vm.evaluate(&format!("{head}{{\n{body}\n}})"), Origin::Function(head.len()))?;
    let (function, prototype) = (vm.to_object(function)?, new_prototype(vm, args)?);
    vm.set_prototype(function, Some(prototype))?;
    Ok(function.into())
}
