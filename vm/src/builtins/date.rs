//! `Date`: the clock, and times as numbers and as text in UTC.

use std::time::{SystemTime, UNIX_EPOCH};

use hidden_class_heap::{Kind, Value};

use super::argument::{as_kind, integer, new_prototype, wrong_receiver};
use super::define::{self, Method};
use super::unsupported::{self, refuse};
use crate::convert::Hint;
use crate::exception::JsResult;
use crate::function::Args;
use crate::vm::Vm;

const DAY: i64 = 86_400_000;
/// A date lies within this many milliseconds of 1970.
const MAX_TIME: f64 = 1e8 * DAY as f64;
/// From 1 January 1970.
const WEEKDAYS: [&str; 7] = ["Thu", "Fri", "Sat", "Sun", "Mon", "Tue", "Wed"];
const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

const METHODS: &[Method] = &[
    ("getTime", 0, value_of),
    ("toISOString", 0, to_iso_string),
    ("toJSON", 1, to_json),
    ("toString", 0, to_string),
    ("valueOf", 0, value_of),
    ("[Symbol.toPrimitive]", 1, to_primitive),
];

#[rustfmt::skip]
const UNSUPPORTED: &[(&str, u8)] = &[
    ("getDate", 0), ("getDay", 0), ("getFullYear", 0), ("getHours", 0), ("getMilliseconds", 0),
    ("getMinutes", 0), ("getMonth", 0), ("getSeconds", 0), ("getTimezoneOffset", 0),
    ("getUTCDate", 0), ("getUTCDay", 0), ("getUTCFullYear", 0), ("getUTCHours", 0), ("getUTCMilliseconds", 0),
    ("getUTCMinutes", 0), ("getUTCMonth", 0), ("getUTCSeconds", 0),
    ("setDate", 1), ("setFullYear", 3), ("setHours", 4), ("setMilliseconds", 1),
    ("setMinutes", 3), ("setMonth", 2), ("setSeconds", 2), ("setTime", 1),
    ("setUTCDate", 1), ("setUTCFullYear", 3), ("setUTCHours", 4), ("setUTCMilliseconds", 1),
    ("setUTCMinutes", 3), ("setUTCMonth", 2), ("setUTCSeconds", 2),
    ("toDateString", 0), ("toTimeString", 0), ("toUTCString", 0),
    ("toLocaleDateString", 0), ("toLocaleString", 0), ("toLocaleTimeString", 0),
];

pub(super) fn install(vm: &mut Vm) {
    let prototype = vm.realm.date_prototype;
    let date = define::constructor(vm, ("Date", 7, construct), prototype);
    define::methods(vm, date, &[("now", 0, |_, _| Ok(now()))]);
    unsupported::methods(vm, date, "Date.", &[("parse", 1), ("UTC", 7)]);
    define::methods(vm, prototype, METHODS);
    unsupported::methods(vm, prototype, "Date.prototype.", UNSUPPORTED);
}

/// A time on the Gregorian calendar, in UTC.
pub(super) struct Civil {
    time: i64,
    year: i64,
    /// From zero.
    month: usize,
    /// From one.
    day: i64,
}

/// The days from 1970 to the start of a year.
fn start_of_year(year: i64) -> i64 {
    let leap_days =
        |year: i64| (year - 1).div_euclid(4) - (year - 1).div_euclid(100) + (year - 1).div_euclid(400);
    365 * (year - 1970) + leap_days(year) - leap_days(1970)
}

impl Civil {
    /// `None` for an invalid date.
    pub(super) fn of(time: Value) -> Option<Self> {
        let time = time.as_number().filter(|time| time.is_finite())? as i64;
        let days = time.div_euclid(DAY);
        // Years of average length give a guess that is off by at most one.
        let guess = 1970 + (days * 400).div_euclid(146_097);
        let year = (guess - 1..=guess + 1).rfind(|&year| start_of_year(year) <= days)?;
        let february = 28 + start_of_year(year + 1) - start_of_year(year) - 365;
        let lengths = [31, february, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
        let (mut month, mut day) = (0, days - start_of_year(year) + 1);
        while day > lengths[month] {
            day -= lengths[month];
            month += 1;
        }
        Some(Self { time, year, month, day })
    }

    fn clock(&self) -> String {
        let seconds = self.time.rem_euclid(DAY) / 1000;
        format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
    }

    pub(super) fn iso(&self) -> String {
        let Self { time, year, month, day } = *self;
        let year = if (0..=9999).contains(&year) { format!("{year:04}") } else { format!("{year:+07}") };
        format!("{year}-{:02}-{day:02}T{}.{:03}Z", month + 1, self.clock(), time.rem_euclid(1000))
    }

    fn readable(&self) -> String {
        let Self { time, year, month, day } = *self;
        let (weekday, month) = (WEEKDAYS[time.div_euclid(DAY).rem_euclid(7) as usize], MONTHS[month]);
        let (width, clock) = (4 + usize::from(year < 0), self.clock());
        format!("{weekday} {month} {day:02} {year:0width$} {clock} GMT+0000 (Coordinated Universal Time)")
    }
}

fn now() -> Value {
    let since = SystemTime::now().duration_since(UNIX_EPOCH);
    Value::number(
        since.map_or_else(|early| -(early.duration().as_millis() as f64), |since| since.as_millis() as f64),
    )
}

fn construct(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    if args.new_target.is_none() {
        return Ok(describe(vm, now()));
    }
    let time = match *args.values {
        [] => now(),
        [value] => time_from(vm, value)?,
        _ => return Err(refuse(vm, "Making a Date from a year and a month")),
    };
    let prototype = new_prototype(vm, args)?;
    Ok(vm.new_with_fields(prototype, Kind::Date, [time]).into())
}

fn time_from(vm: &mut Vm, value: Value) -> JsResult {
    if let Some(date) = as_kind(value, Kind::Date) {
        return Ok(date.field(0));
    }
    let primitive = vm.to_primitive(value, Hint::Default)?;
    if primitive.as_string().is_some() {
        return Err(refuse(vm, "Making a Date from a string"));
    }
    let valid = vm.to_number(primitive)?.abs() <= MAX_TIME;
    Ok(if valid { Value::number(integer(vm, primitive)?) } else { Value::NAN })
}

fn describe(vm: &mut Vm, time: Value) -> Value {
    vm.text(&Civil::of(time).map_or_else(|| "Invalid Date".into(), |civil| civil.readable())).into()
}

fn value_of(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    as_kind(args.this, Kind::Date).map(|date| date.field(0)).ok_or_else(|| wrong_receiver(vm, args, "a date"))
}

fn to_string(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let time = value_of(vm, args)?;
    Ok(describe(vm, time))
}

fn to_iso_string(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let civil = Civil::of(value_of(vm, args)?).ok_or_else(|| vm.range_error("Invalid time value"))?;
    Ok(vm.text(&civil.iso()).into())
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
    let date = args.this.as_object().ok_or_else(|| wrong_receiver(vm, args, "an object"))?;
    match args.get(0).as_string().map(|hint| vm.heap.intern(hint)) {
        Some(hint) if hint == vm.names.number => vm.ordinary_to_primitive(date, Hint::Number),
        Some(hint) if hint == vm.names.string || hint == vm.names.default => {
            vm.ordinary_to_primitive(date, Hint::String)
        }
        _ => Err(vm.type_error("The hint is not 'default', 'number' or 'string'")),
    }
}
