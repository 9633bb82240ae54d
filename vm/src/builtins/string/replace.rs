//! The methods that cut a string where a pattern occurs.

use std::hint::black_box;
use std::ops::Range;

use hidden_class_heap::{Units, Value};

use super::finder::Finder;
use super::protocol::{hand_over, require_global};
use super::template::{Piece, Replacement, pieces};
use super::{part_of, this_text};
use crate::builtins::argument::given;
use crate::builtins::buffer::Buffer;
use crate::exception::JsResult;
use crate::function::Args;
use crate::object::Known;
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

/// The most parts that `split` may give.
pub(in crate::builtins) fn split_limit(vm: &mut Vm, limit: Value) -> JsResult<u32> {
    given(limit).map_or(Ok(-1), |limit| vm.to_int32(limit)).map(i32::cast_unsigned)
}

pub(super) fn split(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    if let Some(result) = hand_over(vm, args, Known::Split, Some(args.get(1)))? {
        return Ok(result);
    }
    let (text, limit) = (this_text(vm, args)?, split_limit(vm, args.get(1))? as usize);
    let separator = vm.to_flat(args.get(0))?;
    let (units, parts) = (text.units(), vm.new_array(&[]));
    if args.get(0).is_undefined() {
        return Ok(if limit == 0 { parts } else { vm.new_array(&[text.into()]) }.into());
    }
    if separator.units().is_empty() {
        vm.admit(units.len().min(limit) * 8)?;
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
        vm.checked_push(parts, part)?;
        start = found.end;
    }
    Ok(parts.into())
}

pub(super) fn replace_all(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    require_global(vm, args)?;
    replace(vm, args, usize::MAX)
}

/// Replaces up to `limit` matches.
pub(super) fn replace(vm: &mut Vm, args: &Args<'_>, limit: usize) -> JsResult {
    if let Some(result) = hand_over(vm, args, Known::Replace, Some(args.get(1)))? {
        return Ok(result);
    }
    let (text, pattern) = (this_text(vm, args)?, vm.to_flat(args.get(0))?);
    let with = Replacement::of(vm, args.get(1))?;
    let (units, mut buffer, mut done) = (text.units(), Buffer::default(), None);
    for found in matches(units, pattern.units()).take(limit) {
        buffer.push(units.slice(done.unwrap_or(0)..found.start));
        done = Some(found.end);
        match with {
            Replacement::Text(plain) => buffer.push(plain.units()),
            Replacement::Template(template) => pieces(template.units(), 1, false).for_each(|piece| {
                buffer.push(match piece {
                    Piece::Text(plain) => plain,
                    Piece::Before => units.slice(0..found.start),
                    Piece::After => units.slice(found.end..units.len()),
                    Piece::Group(_) | Piece::Named(_) => pattern.units(),
                });
            }),
            Replacement::Function(function) => {
                let arguments = [pattern.into(), Value::int(found.start as i32), text.into()];
                let replacement = vm.call(function, Value::UNDEFINED, &arguments)?;
                buffer.push_value(vm, replacement)?;
            }
        }
        buffer.check(vm)?;
    }
    // Until here their units were borrowed while scripts ran.
    black_box((text, pattern));
    let Some(done) = done else { return Ok(text.into()) };
    buffer.push(units.slice(done..units.len()));
    buffer.finish(vm)
}
