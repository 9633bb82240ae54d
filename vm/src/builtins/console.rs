//! `print` and `console`.

use std::fmt::Write;

use hidden_class_heap::{Object, Units, Value};

use super::inspect::{Style, inspect};
use super::{define, global, json};
use crate::exception::{ErrorKind, JsResult};
use crate::function::{Args, NativeFn};
use crate::interpreter::Code;
use crate::vm::Vm;

pub(super) fn install(vm: &mut Vm) {
    define::methods(vm, vm.realm.global, &[("print", 0, print)]);
    let log: NativeFn = |vm, args| log(vm, args, false);
    let warn: NativeFn = |vm, args| self::log(vm, args, true);
    define::namespace(
        vm,
        "console",
        &[("debug", 0, log), ("error", 0, warn), ("info", 0, log), ("log", 0, log), ("warn", 0, warn)],
    );
}

fn print(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let mut line = String::new();
    for (index, &value) in args.values.iter().enumerate() {
        line.extend((index > 0).then_some(' '));
        push_string(vm, &mut line, value)?;
    }
    write_line(vm, line, false)
}

/// Writes nothing until every argument is converted, which may throw or print.
fn log(vm: &mut Vm, args: &Args<'_>, is_warning: bool) -> JsResult {
    let is_warning = is_warning && vm.warnings.is_some();
    let style = Style::new(if is_warning { vm.colours.warnings } else { vm.colours.output });
    let (mut line, mut rest) = (String::new(), args.values);
    if let [first, others @ ..] = rest
        && let Some(template) = first.as_string().filter(|_| !others.is_empty())
    {
        rest = others;
        let template = vm.source_text(template);
        let mut characters = template.chars().peekable();
        while let Some(character) = characters.next() {
            let is_known = |&next: &char| next == '%' || (!rest.is_empty() && "sdifjoOc".contains(next));
            match characters.next_if(|next| character == '%' && is_known(next)) {
                None | Some('%') => line.push(character),
                Some(specifier) => {
                    substitute(vm, args, &mut line, specifier, rest[0], style)?;
                    rest = &rest[1..];
                }
            }
        }
    }
    for &value in rest {
        line.extend((rest.len() < args.values.len()).then_some(' '));
        rest = &rest[1..];
        match value.as_string() {
            Some(_) => push_string(vm, &mut line, value)?,
            None => line += &inspect(vm, value, style),
        }
        vm.admit(line.len())?;
    }
    write_line(vm, line, is_warning)
}

/// Appends what a specifier such as `%d` makes of a value.
fn substitute(
    vm: &mut Vm,
    args: &Args<'_>,
    line: &mut String,
    specifier: char,
    value: Value,
    style: Style,
) -> JsResult<()> {
    let (args, plain) = (&Args { values: &[value], ..*args }, Style::new(false));
    let (value, style) = match specifier {
        'c' => return Ok(()),
        'j' => return to_json(vm, args).and_then(|text| push_string(vm, line, text)),
        's' if is_written_as_text(vm, value) => return push_string(vm, line, value),
        's' => (value, Style { depth: 0, ..plain }),
        'o' => (value, Style { depth: 4, hidden: true, ..style }),
        'O' => (value, style),
        _ if value.as_symbol().is_some() => (Value::NAN, plain),
        'i' => (global::parse_int(vm, args)?, plain),
        'f' => (global::parse_float(vm, args)?, plain),
        _ => (Value::number(vm.to_number(value)?), plain),
    };
    *line += &inspect(vm, value, style);
    vm.admit(line.len())
}

/// Whether `%s` converts the value: a string, a function, or an object whose conversion a script has written.
fn is_written_as_text(vm: &mut Vm, value: Value) -> bool {
    let keys = [vm.names.to_string, vm.symbols.to_primitive];
    let converts_itself = |object: Object| {
        let mut methods = keys.into_iter().filter_map(|key| vm.find_property(object, key)?.value.as_object());
        object.is_callable() || methods.any(|method| Code::of(method).is_some())
    };
    value.as_string().is_some() || value.as_object().is_some_and(converts_itself)
}

fn to_json(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    json::stringify(vm, args).or_else(|thrown| {
        let error = vm.exception.value().as_object().filter(|_| vm.stopped.is_none());
        match error.and_then(|error| vm.quiet_get(error, vm.names.message)) {
            Some(message) if message == json::CIRCULAR => Ok(vm.text("[Circular]").into()),
            _ => Err(thrown),
        }
    })
}

fn push_string(vm: &mut Vm, line: &mut String, value: Value) -> JsResult<()> {
    let text = vm.to_flat(value)?;
    match text.units() {
        Units::Latin1(bytes) if bytes.is_ascii() => line.push_str(&String::from_utf8_lossy(bytes)),
        units => drop(write!(line, "{units}")),
    }
    vm.admit(line.len())
}

fn write_line(vm: &mut Vm, mut line: String, is_warning: bool) -> JsResult {
    line.push('\n');
    let written = match vm.warnings.as_mut().filter(|_| is_warning) {
        // The two may end up in one place.
        Some(warnings) => vm.output.flush().and_then(|()| warnings.write_all(line.as_bytes())),
        None => vm.output.write_all(line.as_bytes()),
    };
    written.map_err(|error| vm.error(ErrorKind::Error, format_args!("Cannot write the output: {error}")))?;
    Ok(Value::UNDEFINED)
}
