//! `Date`.

mod calendar;
mod format;
mod parse;
mod parts;
mod zone;

use std::time::{SystemTime, UNIX_EPOCH};

use hidden_class_heap::{Flat, Kind, Object, Units, Value};

use self::calendar::{YEAR, clip};
use self::zone::Zone;
use super::argument::{as_kind, is_not, new_prototype, this_object, wrong_receiver};
use super::define::{self, Method};
use crate::convert::Hint;
use crate::exception::JsResult;
use crate::function::Args;
use crate::vm::Vm;

const FUNCTIONS: &[Method] = &[
    ("now", 0, |_, _| Ok(stored(now()))),
    ("parse", 1, |vm, args| vm.to_flat(args.get(0)).map(parse).map(stored)),
    ("UTC", 7, |vm, args| from_parts(vm, args, Zone::Utc).map(stored)),
];

const METHODS: &[Method] = &[
    ("getTime", 0, value_of),
    ("setTime", 1, set_whole),
    ("toDateString", 0, |vm, args| show(vm, args, format::date)),
    ("toISOString", 0, to_iso_string),
    ("toJSON", 1, to_json),
    ("toLocaleDateString", 0, |vm, args| show(vm, args, format::locale_date)),
    ("toLocaleString", 0, |vm, args| show(vm, args, format::locale_whole)),
    ("toLocaleTimeString", 0, |vm, args| show(vm, args, format::locale_clock)),
    ("toString", 0, |vm, args| show(vm, args, format::whole)),
    ("toTimeString", 0, |vm, args| show(vm, args, format::clock)),
    ("toUTCString", 0, |vm, args| show(vm, args, format::utc)),
    ("valueOf", 0, value_of),
    ("[Symbol.toPrimitive]", 1, to_primitive),
];

pub(super) fn install(vm: &mut Vm) {
    let prototype = vm.realm.date_prototype;
    let date = define::constructor(vm, ("Date", 7, construct), prototype);
    define::methods(vm, date, FUNCTIONS);
    define::methods(vm, prototype, METHODS);
    define::methods(vm, prototype, parts::METHODS);
    define::alias(vm, prototype, "toGMTString", prototype, "toUTCString");
}

/// A date in the ISO form, or else `Invalid Date`.
pub(super) fn describe(date: Object) -> String {
    time_of(date).map_or_else(|| format::INVALID.into(), format::iso)
}

/// `None` for an invalid date.
#[inline]
fn time_of(date: Object) -> Option<i64> {
    clip(date.field(0).as_number()?)
}

#[inline]
fn stored(time: Option<i64>) -> Value {
    time.map_or(Value::NAN, |time| Value::number(time as f64))
}

fn set_time(vm: &mut Vm, date: Object, time: Option<i64>) -> Value {
    date.set_field(&mut vm.heap, 0, stored(time));
    stored(time)
}

#[inline]
fn this_date(vm: &mut Vm, args: &Args<'_>) -> JsResult<Object> {
    as_kind(args.this, Kind::Date).ok_or_else(|| wrong_receiver(vm, args, "a date"))
}

fn now() -> Option<i64> {
    let since = SystemTime::now().duration_since(UNIX_EPOCH);
    clip(
        since.map_or_else(
            |early| -early.duration().as_secs_f64() * 1e3,
            |since| since.as_millis() as u64 as f64,
        ),
    )
}

fn parse(text: Flat) -> Option<i64> {
    match text.units() {
        Units::Latin1(bytes) => parse::parse(bytes),
        // The name of a zone may be in any script, and some locales put a narrow space before `PM`.
        wide => parse::parse(wide.to_string().replace('\u{202f}', " ").as_bytes()),
    }
}

fn from_parts(vm: &mut Vm, args: &Args<'_>, zone: Zone) -> JsResult<Option<i64>> {
    let mut parts = [0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0];
    parts::overwrite(vm, args, &mut parts)?;
    if (0.0..=99.0).contains(&parts[YEAR].trunc()) {
        parts[YEAR] = parts[YEAR].trunc() + 1900.0;
    }
    Ok(zone.time_at(calendar::join(parts)))
}

fn from_value(vm: &mut Vm, value: Value) -> JsResult<Option<i64>> {
    if let Some(date) = as_kind(value, Kind::Date) {
        return Ok(time_of(date));
    }
    let primitive = vm.to_primitive(value, Hint::Default)?;
    if primitive.as_string().is_some() {
        vm.to_flat(primitive).map(parse)
    } else {
        vm.to_number(primitive).map(clip)
    }
}

fn construct(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    if args.new_target.is_none() {
        return Ok(text_of(vm, now(), format::whole));
    }
    let time = match *args.values {
        [] => now(),
        [value] => from_value(vm, value)?,
        _ => from_parts(vm, args, Zone::Local)?,
    };
    let prototype = new_prototype(vm, args)?;
    Ok(vm.new_with_fields(prototype, Kind::Date, [stored(time)]).into())
}

fn value_of(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    Ok(this_date(vm, args)?.field(0))
}

fn set_whole(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let (date, time) = (this_date(vm, args)?, vm.to_number(args.get(0))?);
    Ok(set_time(vm, date, clip(time)))
}

fn text_of(vm: &mut Vm, time: Option<i64>, format: fn(i64) -> String) -> Value {
    vm.text(&time.map_or_else(|| format::INVALID.into(), format)).into()
}

fn show(vm: &mut Vm, args: &Args<'_>, format: fn(i64) -> String) -> JsResult {
    let time = time_of(this_date(vm, args)?);
    Ok(text_of(vm, time, format))
}

fn to_iso_string(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let time = time_of(this_date(vm, args)?).ok_or_else(|| vm.range_error("Invalid time value"))?;
    Ok(vm.text(&format::iso(time)).into())
}

fn to_json(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let object = vm.to_object(args.this)?;
    if vm.to_primitive(object.into(), Hint::Number)?.as_number().is_some_and(|time| !time.is_finite()) {
        return Ok(Value::NULL);
    }
    let method = vm.get(object, vm.names.to_iso_string)?;
    vm.call(method, object.into(), &[])
}

fn to_primitive(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let object = this_object(vm, args)?;
    let hint = match args.get(0).as_string().map(|hint| vm.heap.intern(hint)) {
        Some(hint) if hint == vm.names.string || hint == vm.names.default => Hint::String,
        Some(hint) if hint == vm.names.number => Hint::Number,
        _ => return Err(is_not(vm, args.get(0), "'default', 'number' or 'string'")),
    };
    vm.ordinary_to_primitive(object.into(), hint)
}
