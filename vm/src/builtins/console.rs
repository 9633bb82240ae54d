//! `print` and `console`.

use std::fmt::Write;

use hidden_class_heap::{Units, Value};

use super::define;
use super::inspect::inspect;
use crate::exception::{ErrorKind, JsResult};
use crate::function::Args;
use crate::vm::Vm;

pub(super) fn install(vm: &mut Vm) {
    define::methods(vm, vm.realm.global, &[("print", 0, |vm, args| write_line(vm, args, as_string, false))]);
    define::namespace(
        vm,
        "console",
        &[("debug", 0, log), ("error", 0, warn), ("info", 0, log), ("log", 0, log), ("warn", 0, warn)],
    );
}

fn log(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    write_line(vm, args, readably, false)
}

fn warn(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    write_line(vm, args, readably, true)
}

fn as_string(vm: &mut Vm, line: &mut String, value: Value) -> JsResult<()> {
    let text = vm.to_flat(value)?;
    match text.units() {
        Units::Latin1(bytes) if bytes.is_ascii() => line.push_str(&String::from_utf8_lossy(bytes)),
        units => drop(write!(line, "{units}")),
    }
    Ok(())
}

fn readably(vm: &mut Vm, line: &mut String, value: Value) -> JsResult<()> {
    if value.as_string().is_some() {
        return as_string(vm, line, value);
    }
    line.push_str(&inspect(vm, value));
    Ok(())
}

/// Writes nothing until every argument is converted, which may throw or print.
fn write_line(
    vm: &mut Vm,
    args: &Args<'_>,
    show: fn(&mut Vm, &mut String, Value) -> JsResult<()>,
    is_warning: bool,
) -> JsResult {
    let mut line = String::new();
    for (index, &value) in args.values.iter().enumerate() {
        line.extend((index > 0).then_some(' '));
        show(vm, &mut line, value)?;
    }
    line.push('\n');
    let written = match vm.warnings.as_mut().filter(|_| is_warning) {
        // The two may end up in one place.
        Some(warnings) => vm.output.flush().and_then(|()| warnings.write_all(line.as_bytes())),
        None => vm.output.write_all(line.as_bytes()),
    };
    written.map_err(|error| vm.error(ErrorKind::Error, format_args!("Cannot write the output: {error}")))?;
    Ok(Value::UNDEFINED)
}
