//! The methods that cut a string where a pattern occurs.

use std::hint::black_box;
use std::ops::Range;

use hidden_class_heap::{Units, Value};

use super::finder::Finder;
use super::{part_of, this_text};
use crate::builtins::argument::{as_function, given};
use crate::builtins::buffer::Buffer;
use crate::exception::JsResult;
use crate::function::Args;
use crate::vm::Vm;

/// The matches that do not overlap, from the left. An empty pattern matches at every position.
fn matches<'a>(text: Units<'a>, pattern: Units<'a>) -> impl Iterator<Item = Range<usize>> + use<'a> {
    let (finder, len) = (Finder::new(text, pattern), pattern.len());
    let mut from = 0;
    std::iter::from_fn(move || {
        let start = finder.first(from)?;
        from = start + len.max(1);
        Some(start..start + len)
    })
}

pub(super) fn split(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let text = this_text(vm, args)?;
    let limit = given(args.get(1)).map_or(Ok(-1), |limit| vm.to_int32(limit))?.cast_unsigned() as usize;
    let separator = vm.to_flat(args.get(0))?;
    let (units, parts) = (text.units(), vm.new_array(&[]));
    if args.get(0).is_undefined() {
        return Ok(if limit == 0 { parts } else { vm.new_array(&[text.into()]) }.into());
    }
    if separator.units().is_empty() {
        vm.resize_elements(parts, units.len().min(limit));
        for unit in units.iter().take(limit) {
            let character = vm.character(unit);
            vm.push(parts, character.into());
        }
        return Ok(parts.into());
    }
    let mut start = 0;
    for found in matches(units, separator.units()).chain(Some(units.len()..units.len())).take(limit) {
        let part = part_of(vm, text, start as u64..found.start as u64)?;
        vm.push(parts, part);
        start = found.end;
    }
    Ok(parts.into())
}

/// Replaces up to `limit` matches.
pub(super) fn replace(vm: &mut Vm, args: &Args<'_>, limit: usize) -> JsResult {
    let (text, pattern) = (this_text(vm, args)?, vm.to_flat(args.get(0))?);
    let template = as_function(args.get(1)).is_none().then(|| vm.to_flat(args.get(1))).transpose()?;
    let (units, mut buffer, mut done) = (text.units(), Buffer::default(), None);
    for found in matches(units, pattern.units()).take(limit) {
        buffer.push(units.slice(done.unwrap_or(0)..found.start));
        done = Some(found.end);
        if let Some(template) = template {
            expand(&mut buffer, template.units(), units, found);
            buffer.check(vm)?;
        } else {
            let arguments = [pattern.into(), Value::int(found.start as i32), text.into()];
            let replacement = vm.call(args.get(1), Value::UNDEFINED, &arguments)?;
            buffer.push_value(vm, replacement)?;
        }
    }
    // Until here their units were borrowed while scripts ran.
    black_box((text, pattern));
    let Some(done) = done else { return Ok(text.into()) };
    buffer.push(units.slice(done..units.len()));
    buffer.finish(vm)
}

/// Appends a template, in which `$$`, `$&`, `` $` `` and `$'` have a meaning.
fn expand(buffer: &mut Buffer, template: Units<'_>, text: Units<'_>, found: Range<usize>) {
    let (mut done, mut at) = (0, 0);
    while at + 1 < template.len() {
        let inserted = match [at, at + 1].map(|at| template.get(at).and_then(|unit| u8::try_from(unit).ok()))
        {
            [Some(b'$'), Some(b'$')] => Units::Latin1(b"$"),
            [Some(b'$'), Some(b'&')] => text.slice(found.clone()),
            [Some(b'$'), Some(b'`')] => text.slice(0..found.start),
            [Some(b'$'), Some(b'\'')] => text.slice(found.end..text.len()),
            _ => {
                at += 1;
                continue;
            }
        };
        buffer.push(template.slice(done..at));
        buffer.push(inserted);
        at += 2;
        done = at;
    }
    buffer.push(template.slice(done..template.len()));
}
