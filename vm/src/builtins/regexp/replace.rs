//! What `replace` and `replaceAll` call.

use std::ops::Range;

use hidden_class_heap::{Flat, Key, Object, Value};
use hidden_class_regexp::{Flags, Wanted};

use super::exec::{advance, group, invoke_exec, named_groups, next_start, set_last_index, step_past};
use super::{Letters, operands, untouched};
use crate::builtins::argument::{clamped, given};
use crate::builtins::buffer::Buffer;
use crate::builtins::string::{Piece, Replacement, pieces};
use crate::exception::JsResult;
use crate::function::{Args, MAX_ARGUMENTS};
use crate::regexp::Pattern;
use crate::vm::Vm;

pub(super) fn replace(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let (regexp, text) = operands(vm, args)?;
    let replacement = Replacement::of(vm, args.get(1))?;
    match untouched(vm, regexp) {
        Some(pattern) => replace_directly(vm, (regexp, &pattern), text, replacement),
        None => replace_by_exec(vm, regexp, text, replacement),
    }
}

/// A function cannot tell that it is called before the later matches are found.
fn replace_directly(
    vm: &mut Vm,
    (regexp, pattern): (Object, &Pattern),
    text: Flat,
    with: Replacement,
) -> JsResult {
    let flags = pattern.regex.flags();
    let wanted = if matches!(with, Replacement::Text(_)) { Wanted::Span } else { Wanted::Groups };
    let find = |vm: &mut Vm, start| vm.find_match(pattern, text, (start, flags.has(Flags::STICKY)), wanted);
    let mut next = if flags.has(Flags::GLOBAL) {
        set_last_index(vm, regexp, Value::int(0))?;
        find(vm, 0)?
    } else {
        advance(vm, (regexp, pattern), text, wanted)?
    };
    if next.is_none() {
        return Ok(text.into());
    }
    let (len, mut done, mut arguments) = (text.units().len(), 0, Vec::new());
    let mut buffer = Buffer::with_capacity(vm, len)?;
    while let Some(found) = next {
        buffer.push(text.units().slice(done..found.start));
        match with {
            Replacement::Text(plain) => buffer.push(plain.units()),
            Replacement::Template(template) => {
                expand_captures(vm, &mut buffer, pattern, (text, &found), template)
            }
            Replacement::Function(function) => {
                arguments.clear();
                arguments.extend((0..pattern.regex.groups()).map(|number| group(vm, text, number)));
                let named = given(named_groups(vm, pattern, |_, group| arguments[group]));
                arguments.extend([Value::int(found.start as i32), text.into()].into_iter().chain(named));
                let result = vm.call(function, Value::UNDEFINED, &arguments)?;
                buffer.push_value(vm, result)?;
            }
        }
        buffer.check(vm)?;
        done = found.end;
        next = if flags.has(Flags::GLOBAL) { find(vm, next_start(pattern, text, &found))? } else { None };
    }
    buffer.push(text.units().slice(done..len));
    buffer.finish(vm)
}

/// Appends a template, filled in from the last search.
fn expand_captures(
    vm: &Vm,
    buffer: &mut Buffer,
    pattern: &Pattern,
    (text, found): (Flat, &Range<usize>),
    template: Flat,
) {
    let (units, captures) = (text.units(), &vm.regexps.captures);
    for piece in pieces(template.units(), pattern.regex.groups(), !pattern.names.is_empty()) {
        let range = match piece {
            Piece::Text(plain) => {
                buffer.push(plain);
                continue;
            }
            Piece::Before => Some(0..found.start),
            Piece::After => Some(found.end..units.len()),
            Piece::Group(group) => captures.get(group),
            Piece::Named(name) => {
                let is_named = |key: Key| {
                    key.as_string().and_then(|key| key.as_flat()).is_some_and(|key| key.units() == name)
                };
                pattern
                    .names
                    .iter()
                    .filter(|(key, _)| is_named(*key))
                    .find_map(|&(_, group)| captures.get(group))
            }
        };
        buffer.push(units.slice(range.unwrap_or_default()));
    }
}

fn replace_by_exec(vm: &mut Vm, regexp: Object, text: Flat, with: Replacement) -> JsResult {
    let (letters, results) = (Letters::of(vm, regexp)?, vm.new_array(&[]));
    if letters.has(b'g') {
        set_last_index(vm, regexp, Value::int(0))?;
    }
    while let Some(result) = invoke_exec(vm, regexp, text)? {
        vm.push(results, result.into());
        if !letters.has(b'g') {
            break;
        }
        step_past(vm, (regexp, letters.by_code_point()), text, result)?;
    }
    let (len, mut buffer, mut done) = (text.units().len(), Buffer::default(), 0);
    for index in 0..results.length() {
        let result = vm.get(results, Key::index(index))?.as_object().expect("exec gave objects");
        let (found, replacement) = substitute(vm, result, text, with)?;
        if found.start >= done {
            buffer.push(text.units().slice(done..found.start));
            buffer.push_value(vm, replacement)?;
            done = found.end;
        }
    }
    buffer.push(text.units().slice(done.min(len)..len));
    buffer.finish(vm)
}

/// Where a result of `exec` says that the match lies, which may end beyond the text, and what replaces it.
fn substitute(vm: &mut Vm, result: Object, text: Flat, with: Replacement) -> JsResult<(Range<usize>, Value)> {
    let (len, count) = (text.units().len(), vm.length_of(result)?.max(1));
    if count > MAX_ARGUMENTS.into() {
        return Err(vm.range_error(format_args!("Too many groups: the limit is {MAX_ARGUMENTS}")));
    }
    let matched = vm.get(result, Key::index(0))?;
    let matched = vm.to_string(matched)?;
    let index = vm.get(result, vm.names.index)?;
    let start = clamped(vm, index, len as u64)? as usize;
    let groups = vm.heap.values(count as u32, |_| matched.into());
    for number in 1..count as u32 {
        let group = vm.get(result, Key::index(number))?;
        let group = given(group).map_or(Ok(group), |group| vm.to_string(group).map(Value::from))?;
        groups.set(&mut vm.heap, number as usize, group);
    }
    let (found, named) = (start..start + matched.len(), given(vm.get(result, vm.names.groups)?));
    let template = match with {
        Replacement::Text(template) | Replacement::Template(template) => template,
        Replacement::Function(function) => {
            let arguments: Vec<_> =
                groups.iter().chain([Value::int(start as i32), text.into()]).chain(named).collect();
            let replacement = vm.call(function, Value::UNDEFINED, &arguments)?;
            return Ok((found, vm.to_string(replacement)?.into()));
        }
    };
    let (named, mut buffer) = (named.map(|named| vm.to_object(named)).transpose()?, Buffer::default());
    for piece in pieces(template.units(), groups.len(), named.is_some()) {
        let value = match piece {
            Piece::Text(plain) => vm.new_string(plain)?.into(),
            Piece::Before => vm.substring(text, 0..start).into(),
            Piece::After => vm.substring(text, found.end.min(len)..len).into(),
            Piece::Group(number) => groups.get(number).unwrap_or(Value::UNDEFINED),
            Piece::Named(name) => {
                let name = vm.new_string(name)?;
                let key = vm.heap.intern(name);
                named.map_or(Ok(Value::UNDEFINED), |named| vm.get(named, key))?
            }
        };
        given(value).map_or(Ok(()), |value| buffer.push_value(vm, value))?;
    }
    // Until here its units were borrowed while scripts ran.
    std::hint::black_box(template);
    Ok((found, buffer.finish(vm)?))
}
