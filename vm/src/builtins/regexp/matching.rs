//! What `match` and `search` call.

use hidden_class_heap::Value;
use hidden_class_regexp::{Flags, Wanted};

use super::exec::{invoke_exec, next_start, set_last_index, step_past};
use super::{Letters, operands, untouched};
use crate::exception::JsResult;
use crate::function::Args;
use crate::vm::Vm;

pub(super) fn match_(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let (regexp, text) = operands(vm, args)?;
    let pattern = untouched(vm, regexp);
    let letters = pattern.is_none().then(|| Letters::of(vm, regexp)).transpose()?;
    let is_global = pattern.is_some_and(|pattern| pattern.regex.flags().has(Flags::GLOBAL));
    if !is_global && !letters.is_some_and(|letters| letters.has(b'g')) {
        return Ok(invoke_exec(vm, regexp, text)?.map_or(Value::NULL, Value::from));
    }
    set_last_index(vm, regexp, Value::int(0))?;
    let all = vm.new_array(&[]);
    if let Some(pattern) = pattern {
        let (mut start, sticky) = (0, pattern.regex.flags().has(Flags::STICKY));
        while let Some(found) = vm.find_match(&pattern, text, (start, sticky), Wanted::Span)? {
            start = next_start(&pattern, text, &found);
            let matched = vm.substring(text, found);
            vm.push(all, matched.into());
        }
    } else {
        while let Some(result) = invoke_exec(vm, regexp, text)? {
            let matched = step_past(vm, (regexp, letters.is_some_and(Letters::by_code_point)), text, result)?;
            vm.push(all, matched);
        }
    }
    Ok(if all.length() == 0 { Value::NULL } else { all.into() })
}

pub(super) fn search(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let (regexp, text) = operands(vm, args)?;
    if let Some(pattern) = untouched(vm, regexp) {
        let found =
            vm.find_match(&pattern, text, (0, pattern.regex.flags().has(Flags::STICKY)), Wanted::Span)?;
        return Ok(Value::int(found.map_or(-1, |found| found.start as i32)));
    }
    let swap_last_index = |vm: &mut Vm, index| {
        let old = vm.get(regexp, vm.names.last_index)?;
        if vm.same_value(old, index) { Ok(old) } else { set_last_index(vm, regexp, index).map(|()| old) }
    };
    let before = swap_last_index(vm, Value::int(0))?;
    let result = invoke_exec(vm, regexp, text)?;
    swap_last_index(vm, before)?;
    result.map_or(Ok(Value::int(-1)), |result| vm.get(result, vm.names.index))
}
