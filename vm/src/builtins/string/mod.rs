//! `String`.

mod build;
mod case;
mod finder;
mod iterator;
mod part;
mod protocol;
mod replace;
mod search;
mod template;
mod unicode;

use std::ops::Range;

use hidden_class_heap::{Flat, Str, Value};

pub(super) use self::replace::split_limit;
pub(super) use self::template::{Piece, Replacement, pieces};
use super::argument::{unwrapped, wrap_if_new, wrong_receiver};
use super::define::{self, Method};
use crate::exception::JsResult;
use crate::function::Args;
use crate::object::Known;
use crate::vm::Vm;

const FUNCTIONS: &[Method] = &[
    ("fromCharCode", 1, build::from_char_code),
    ("fromCodePoint", 1, build::from_code_point),
    ("raw", 1, build::raw),
];

const METHODS: &[Method] = &[
    ("at", 1, part::at),
    ("charAt", 1, part::char_at),
    ("charCodeAt", 1, part::char_code_at),
    ("codePointAt", 1, part::code_point_at),
    ("concat", 1, build::concat),
    ("endsWith", 1, search::ends_with),
    ("includes", 1, search::includes),
    ("indexOf", 1, search::index_of),
    ("isWellFormed", 0, unicode::is_well_formed),
    ("lastIndexOf", 1, search::last_index_of),
    ("localeCompare", 1, unicode::locale_compare),
    ("match", 1, |vm, args| protocol::by_regexp(vm, args, Known::Match, "")),
    ("matchAll", 1, protocol::match_all),
    ("normalize", 0, unicode::normalize),
    ("padEnd", 1, |vm, args| build::pad(vm, args, End::Back)),
    ("padStart", 1, |vm, args| build::pad(vm, args, End::Front)),
    ("repeat", 1, build::repeat),
    ("replace", 2, |vm, args| replace::replace(vm, args, 1)),
    ("replaceAll", 2, replace::replace_all),
    ("search", 1, |vm, args| protocol::by_regexp(vm, args, Known::Search, "")),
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
    ("toWellFormed", 0, unicode::to_well_formed),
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
    super::quick::install(vm, prototype, part::QUICK);
    define::alias(vm, prototype, "trimLeft", prototype, "trimStart");
    define::alias(vm, prototype, "trimRight", prototype, "trimEnd");
    iterator::install(vm);
}

/// The receiver, which may be anything but `undefined` and `null`.
#[inline]
fn receiver(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    if args.this.is_nullish() { Err(wrong_receiver(vm, args, "a string")) } else { Ok(args.this) }
}

#[inline]
fn this_text(vm: &mut Vm, args: &Args<'_>) -> JsResult<Flat> {
    args.this.as_string().and_then(Str::as_flat).map_or_else(|| convert_receiver(vm, args), Ok)
}

#[inline(never)]
fn convert_receiver(vm: &mut Vm, args: &Args<'_>) -> JsResult<Flat> {
    let this = receiver(vm, args)?;
    vm.to_flat(this)
}

/// The length, as the positions that arguments give are measured.
#[inline]
fn length(text: Flat) -> u64 {
    text.units().len() as u64
}

#[inline]
fn part_of(vm: &mut Vm, text: Flat, range: Range<u64>) -> JsResult {
    Ok(vm.substring(text, range.start as usize..range.end as usize).into())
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
