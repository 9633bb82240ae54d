//! The methods that call a function for each value, as scripts that the JIT can inline along with that function.

use hidden_class_heap::{Kind, Object, Value};
use hidden_class_jit::Intrinsic;

use super::iterate::{for_filter, for_map};
use super::list::{List, number};
use super::seek::{Direction, seek};
use crate::builtins::argument::as_kind;
use crate::builtins::define::{self, Method};
use crate::builtins::quick::{self, Quick, quick};
use crate::exception::JsResult;
use crate::function::Args;
use crate::vm::Vm;

pub(crate) const SOURCE: &str = include_str!("loops.js");
/// The functions of that source.
pub(crate) const NAMES: [&str; 8] =
    ["every", "filter", "find", "findIndex", "forEach", "map", "reduce", "some"];

const HELPERS: &[Method] = &[
    ("define", 3, define),
    ("forFilter", 2, |vm, args| results(vm, args, for_filter)),
    ("forMap", 2, |vm, args| results(vm, args, for_map)),
    ("lastHole", 3, last_hole),
];

const QUICK: &[(&str, Quick)] = &[
    ("forFilter", quick!(|vm, args| results(vm, args, for_filter), is_plain)),
    ("forMap", quick!(|vm, args| results(vm, args, for_map), is_plain)),
];

/// An object with the functions that the scripts call.
pub(crate) fn helpers(vm: &mut Vm) -> Object {
    let helpers = vm.new_object(HELPERS.len());
    define::methods(vm, helpers, HELPERS);
    quick::install(vm, helpers, QUICK);
    vm.note_intrinsic(helpers, "define", Intrinsic::Define);
    helpers
}

#[inline(always)]
fn is_plain(vm: &Vm, [_, array, length]: [Value; 3]) -> bool {
    as_kind(array, Kind::Array).is_some_and(|array| vm.is_known_as_plain(array)) && length.as_int().is_some()
}

/// An argument that is an index or a length.
#[inline(always)]
fn whole(args: &Args<'_>, at: usize) -> u64 {
    let value = args.get(at);
    value
        .as_int()
        .map_or_else(|| value.as_number().unwrap_or_default() as u64, |int| int.cast_unsigned().into())
}

/// The first argument, with this length.
#[inline(always)]
fn list(args: &Args<'_>, length: u64) -> List {
    List { object: args.get(0).as_object().expect("the scripts pass an object"), length }
}

/// `(array, length)`: what `make` gives.
#[inline(always)]
fn results(vm: &mut Vm, args: &Args<'_>, make: fn(&mut Vm, List) -> JsResult<List>) -> JsResult {
    make(vm, list(args, whole(args, 1))).map(Value::from)
}

/// `(results, index, value)`
fn define(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    list(args, 0).create(vm, whole(args, 1), args.get(2)).map(|()| Value::UNDEFINED)
}

/// `(array, hole, length)`: the last index of the run that has that hole.
fn last_hole(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let list = list(args, whole(args, 2));
    let next = seek(vm, list.object, whole(args, 1) + 1..list.length, Direction::Up);
    Ok(number(next.unwrap_or(list.length) - 1))
}
