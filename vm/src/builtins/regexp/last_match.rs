//! `RegExp.$1` and its kin, which old scripts read. They run the last search again, so that a search itself
//! keeps no groups that it was not asked for.

use hidden_class_heap::{Object, Value};
use hidden_class_regexp::Wanted;

use crate::builtins::define;
use crate::exception::JsResult;
use crate::function::Args;
use crate::vm::Vm;

/// A getter's data is its place here. The first ten are groups.
const NAMES: [&str; 13] = [
    "get lastMatch",
    "get $1",
    "get $2",
    "get $3",
    "get $4",
    "get $5",
    "get $6",
    "get $7",
    "get $8",
    "get $9",
    "get input",
    "get leftContext",
    "get rightContext",
];
const INPUT: usize = 10;
const LEFT: usize = 11;
const RIGHT: usize = 12;

pub(super) fn install(vm: &mut Vm, constructor: Object) {
    let code = vm.register(read, false);
    for (name, place) in NAMES.into_iter().zip(0..) {
        define::native(vm, constructor, name, 0, code, Value::int(place));
    }
}

fn read(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let Some(last) = vm.regexps.last else { return Ok(vm.names.empty.stored()) };
    let pattern = vm.compile_pattern(last.source, last.flags)?;
    let found = vm.find_match(&pattern, last.text, last.from, Wanted::Groups)?.unwrap_or_default();
    let range = match args.data().as_int().unwrap_or_default() as usize {
        INPUT => 0..last.text.units().len(),
        LEFT => 0..found.start,
        RIGHT => found.end..last.text.units().len(),
        group if group < pattern.regex.groups() => vm.regexps.captures.get(group).unwrap_or_default(),
        _ => 0..0,
    };
    Ok(vm.substring(last.text, range).into())
}
