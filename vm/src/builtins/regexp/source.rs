//! A regular expression as text.

use hidden_class_heap::{Units, Value};

use super::{this_object, this_pattern};
use crate::builtins::buffer::Buffer;
use crate::exception::JsResult;
use crate::function::Args;
use crate::object::Known;
use crate::regexp::Pattern;
use crate::vm::Vm;

/// A pattern as it would stand between slashes.
fn escaped(pattern: Units<'_>) -> Buffer {
    let (mut buffer, mut after_backslash, mut in_class) = (Buffer::default(), false, false);
    if pattern.is_empty() {
        buffer.push_ascii("(?:)");
    }
    for unit in pattern.iter() {
        let character = char::from_u32(unit.into()).unwrap_or_default();
        let escape = match character {
            '/' if !in_class => "\\/",
            '\n' => "\\n",
            '\r' => "\\r",
            '\u{2028}' => "\\u2028",
            '\u{2029}' => "\\u2029",
            _ => "",
        };
        match escape {
            "" => buffer.push_unit(unit),
            _ => buffer.push_ascii(&escape[usize::from(after_backslash)..]),
        }
        if !after_backslash && matches!(character, '[' | ']') {
            in_class = character == '[';
        }
        after_backslash = !after_backslash && character == '\\';
    }
    buffer
}

pub(super) fn source(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let source = this_pattern(vm, args)?.map_or(vm.names.empty.stored(), |pattern| pattern.source.into());
    escaped(vm.to_flat(source)?.units()).finish(vm)
}

pub(super) fn to_string(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let (regexp, mut buffer) = (this_object(vm, args)?, Buffer::default());
    for key in [vm.names.source, vm.known_key(Known::Flags)] {
        let part = vm.get(regexp, key)?;
        buffer.push_ascii("/");
        buffer.push_value(vm, part)?;
    }
    buffer.finish(vm)
}

/// The literal for a regular expression. No script runs.
pub(in crate::builtins) fn literal_text(vm: &mut Vm, regexp: Value) -> Option<String> {
    let pattern = Pattern::of(regexp)?;
    Some(format!("/{}/{}", escaped(vm.heap.flatten(pattern.source).units()).units(), pattern.regex.flags()))
}
