//! `String`.

mod build;
mod case;
mod finder;
mod part;
mod replace;
mod search;

use std::ops::Range;

use hidden_class_heap::{Flat, Value};

use super::argument::{unwrapped, wrap_if_new, wrong_receiver};
use super::define::{self, Method};
use super::unsupported;
use crate::exception::JsResult;
use crate::function::Args;
use crate::vm::Vm;

const FUNCTIONS: &[Method] =
    &[("fromCharCode", 1, build::from_char_code), ("fromCodePoint", 1, build::from_code_point)];

const METHODS: &[Method] = &[
    ("at", 1, part::at),
    ("charAt", 1, part::char_at),
    ("charCodeAt", 1, part::char_code_at),
    ("codePointAt", 1, part::code_point_at),
    ("concat", 1, build::concat),
    ("endsWith", 1, search::ends_with),
    ("includes", 1, |vm, args| Ok(search::first(vm, args)?.is_some().into())),
    ("indexOf", 1, |vm, args| search::first(vm, args).map(search::index_or_minus_one)),
    ("lastIndexOf", 1, |vm, args| search::last(vm, args).map(search::index_or_minus_one)),
    ("localeCompare", 1, locale_compare),
    ("padEnd", 1, |vm, args| build::pad(vm, args, End::Back)),
    ("padStart", 1, |vm, args| build::pad(vm, args, End::Front)),
    ("repeat", 1, build::repeat),
    ("replace", 2, |vm, args| replace::replace(vm, args, 1)),
    ("replaceAll", 2, |vm, args| replace::replace(vm, args, usize::MAX)),
    ("slice", 2, part::slice),
    ("split", 2, replace::split),
    ("startsWith", 1, search::starts_with),
    ("substr", 2, part::substr),
    ("substring", 2, part::substring),
    ("toLocaleLowerCase", 0, case::lower),
    ("toLocaleUpperCase", 0, case::upper),
    ("toLowerCase", 0, case::lower),
    ("toString", 0, value_of),
    ("toUpperCase", 0, case::upper),
    ("trim", 0, |vm, args| part::trim(vm, args, &[End::Front, End::Back])),
    ("trimEnd", 0, |vm, args| part::trim(vm, args, &[End::Back])),
    ("trimStart", 0, |vm, args| part::trim(vm, args, &[End::Front])),
    ("valueOf", 0, value_of),
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum End {
    Front,
    Back,
}

pub(super) fn install(vm: &mut Vm) {
    let prototype = vm.realm.string_prototype;
    let string = define::constructor(vm, ("String", 1, construct), prototype);
    define::methods(vm, string, FUNCTIONS);
    define::methods(vm, prototype, METHODS);
    define::alias(vm, prototype, "trimLeft", prototype, "trimStart");
    define::alias(vm, prototype, "trimRight", prototype, "trimEnd");
    unsupported::methods(vm, prototype, "String.prototype.", &[("match", 1), ("search", 1)]);
}

/// The receiver, which may be anything but `undefined` and `null`.
#[inline]
fn receiver(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    if args.this.is_nullish() { Err(wrong_receiver(vm, args, "a string")) } else { Ok(args.this) }
}

#[inline]
fn this_text(vm: &mut Vm, args: &Args<'_>) -> JsResult<Flat> {
    let this = receiver(vm, args)?;
    vm.to_flat(this)
}

/// The length, as the positions that arguments give are measured.
#[inline]
fn length(text: Flat) -> u64 {
    text.units().len() as u64
}

/// Part of a string, which is copied unless it is the whole.
#[inline]
fn part_of(vm: &mut Vm, text: Flat, range: Range<u64>) -> JsResult {
    match range.end - range.start {
        0 => Ok(vm.names.empty.stored()),
        len if len == length(text) => Ok(text.into()),
        _ => vm.new_string(text.units().slice(range.start as usize..range.end as usize)).map(Value::from),
    }
}

fn construct(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let string = match args.get(0).as_symbol().filter(|_| args.new_target.is_none()) {
        Some(symbol) => vm.symbol_to_string(symbol)?,
        None => vm.to_string(args.values.first().copied().unwrap_or(vm.names.empty.stored()))?,
    };
    wrap_if_new(vm, args, string.into())
}

fn value_of(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    unwrapped(args.this).as_string().map(Value::from).ok_or_else(|| wrong_receiver(vm, args, "a string"))
}

/// There are no locales, so this is the order of `<`.
fn locale_compare(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let (this, other) = (this_text(vm, args)?, vm.to_flat(args.get(0))?);
    Ok(Value::int(this.units().cmp(&other.units()) as i32))
}
