//! The methods that read and write the parts of a date.

use hidden_class_heap::Value;

use super::calendar::{self, DATE, HOURS, MILLISECONDS, MINUTE, MINUTES, MONTH, SECONDS, YEAR};
use super::zone::Zone::{self, Local, Utc};
use super::{set_time, this_date, time_of};
use crate::builtins::define::Method;
use crate::exception::JsResult;
use crate::function::Args;
use crate::vm::Vm;

pub(super) const METHODS: &[Method] = &[
    ("getDate", 0, |vm, args| get(vm, args, Local, DATE)),
    ("getDay", 0, |vm, args| get_weekday(vm, args, Local)),
    ("getFullYear", 0, |vm, args| get(vm, args, Local, YEAR)),
    ("getHours", 0, |vm, args| get(vm, args, Local, HOURS)),
    ("getMilliseconds", 0, |vm, args| get(vm, args, Local, MILLISECONDS)),
    ("getMinutes", 0, |vm, args| get(vm, args, Local, MINUTES)),
    ("getMonth", 0, |vm, args| get(vm, args, Local, MONTH)),
    ("getSeconds", 0, |vm, args| get(vm, args, Local, SECONDS)),
    ("getTimezoneOffset", 0, |vm, args| read(vm, args, |time| -Local.offset(time) as f64 / MINUTE as f64)),
    ("getUTCDate", 0, |vm, args| get(vm, args, Utc, DATE)),
    ("getUTCDay", 0, |vm, args| get_weekday(vm, args, Utc)),
    ("getUTCFullYear", 0, |vm, args| get(vm, args, Utc, YEAR)),
    ("getUTCHours", 0, |vm, args| get(vm, args, Utc, HOURS)),
    ("getUTCMilliseconds", 0, |vm, args| get(vm, args, Utc, MILLISECONDS)),
    ("getUTCMinutes", 0, |vm, args| get(vm, args, Utc, MINUTES)),
    ("getUTCMonth", 0, |vm, args| get(vm, args, Utc, MONTH)),
    ("getUTCSeconds", 0, |vm, args| get(vm, args, Utc, SECONDS)),
    ("setDate", 1, |vm, args| set(vm, args, Local, DATE)),
    ("setFullYear", 3, |vm, args| set(vm, args, Local, YEAR)),
    ("setHours", 4, |vm, args| set(vm, args, Local, HOURS)),
    ("setMilliseconds", 1, |vm, args| set(vm, args, Local, MILLISECONDS)),
    ("setMinutes", 3, |vm, args| set(vm, args, Local, MINUTES)),
    ("setMonth", 2, |vm, args| set(vm, args, Local, MONTH)),
    ("setSeconds", 2, |vm, args| set(vm, args, Local, SECONDS)),
    ("setUTCDate", 1, |vm, args| set(vm, args, Utc, DATE)),
    ("setUTCFullYear", 3, |vm, args| set(vm, args, Utc, YEAR)),
    ("setUTCHours", 4, |vm, args| set(vm, args, Utc, HOURS)),
    ("setUTCMilliseconds", 1, |vm, args| set(vm, args, Utc, MILLISECONDS)),
    ("setUTCMinutes", 3, |vm, args| set(vm, args, Utc, MINUTES)),
    ("setUTCMonth", 2, |vm, args| set(vm, args, Utc, MONTH)),
    ("setUTCSeconds", 2, |vm, args| set(vm, args, Utc, SECONDS)),
];

#[inline]
fn read(vm: &mut Vm, args: &Args<'_>, part: impl FnOnce(i64) -> f64) -> JsResult {
    Ok(time_of(this_date(vm, args)?).map_or(Value::NAN, |time| Value::number(part(time))))
}

fn get(vm: &mut Vm, args: &Args<'_>, zone: Zone, part: usize) -> JsResult {
    read(vm, args, |time| calendar::split(time + zone.offset(time))[part] as f64)
}

fn get_weekday(vm: &mut Vm, args: &Args<'_>, zone: Zone) -> JsResult {
    read(vm, args, |time| calendar::weekday(time + zone.offset(time)) as f64)
}

/// Overwrites parts with arguments. The first is overwritten even if there are none.
pub(super) fn overwrite(vm: &mut Vm, args: &Args<'_>, parts: &mut [f64]) -> JsResult<()> {
    for (index, part) in parts.iter_mut().enumerate().take(args.values.len().max(1)) {
        *part = vm.to_number(args.get(index))?;
    }
    Ok(())
}

/// Sets the parts from `first` on, up to the end of the date or of the time of day.
fn set(vm: &mut Vm, args: &Args<'_>, zone: Zone, first: usize) -> JsResult {
    let date = this_date(vm, args)?;
    let reading = time_of(date).map(|time| time + zone.offset(time));
    let mut parts = calendar::split(reading.unwrap_or(0)).map(|part| part as f64);
    overwrite(vm, args, &mut parts[first..=if first < HOURS { DATE } else { MILLISECONDS }])?;
    if reading.is_none() && first != YEAR {
        return Ok(Value::NAN);
    }
    Ok(set_time(vm, date, zone.time_at(calendar::join(parts))))
}
