//! Percent-encoding: the four URI functions, `escape` and `unescape`.

use hidden_class_heap::{Str, Units};

use super::buffer::Buffer;
use super::define::{self, Method};
use crate::exception::{ErrorKind, JsResult, Thrown};
use crate::function::Args;
use crate::number::hexadecimal;
use crate::vm::Vm;

/// What has a meaning in a whole URI, and none in a component.
const RESERVED: &[u8] = b";/?:@&=+$,#";
/// What is never encoded, besides letters and digits.
const MARKS: &[u8] = b"-_.!~*'()";
/// The same for `escape`.
const ESCAPE_MARKS: &[u8] = b"@*_+-./";

const FUNCTIONS: &[Method] = &[
    ("decodeURI", 1, |vm, args| decode(vm, args, RESERVED)),
    ("decodeURIComponent", 1, |vm, args| decode(vm, args, &[])),
    ("encodeURI", 1, |vm, args| encode(vm, args, &const { unencoded(RESERVED) })),
    ("encodeURIComponent", 1, |vm, args| encode(vm, args, &const { unencoded(&[]) })),
    ("escape", 1, escape),
    ("unescape", 1, unescape),
];

pub(super) fn install(vm: &mut Vm) {
    define::methods(vm, vm.realm.global, FUNCTIONS);
}

#[inline]
fn push_escaped(buffer: &mut Buffer, prefix: &str, bytes: &[u8]) {
    buffer.push_ascii(prefix);
    for byte in bytes {
        buffer.push(Units::Latin1(
            &[byte >> 4, byte & 15].map(|digit| b"0123456789ABCDEF"[usize::from(digit)]),
        ));
    }
}

fn malformed(vm: &mut Vm) -> Thrown {
    vm.error(ErrorKind::Uri, "URI malformed")
}

/// By byte, whether it is a letter, a digit, a mark or one of `kept`.
const fn unencoded(kept: &[u8]) -> [bool; 256] {
    let (mut table, mut at) = ([false; 256], 0);
    while at < table.len() {
        table[at] |= (at as u8).is_ascii_alphanumeric();
        if at < MARKS.len() {
            table[MARKS[at] as usize] = true;
        }
        if at < kept.len() {
            table[kept[at] as usize] = true;
        }
        at += 1;
    }
    table
}

fn encode(vm: &mut Vm, args: &Args<'_>, kept: &[bool; 256]) -> JsResult {
    let string = vm.to_flat(args.get(0))?;
    let mut buffer = Buffer::with_capacity(vm, (string.units().len() * 2).min(Str::MAX_LEN))?;
    for character in char::decode_utf16(string.units().iter()) {
        for byte in character.map_err(|_| malformed(vm))?.encode_utf8(&mut [0; 4]).bytes() {
            if kept[usize::from(byte)] {
                buffer.push_unit(byte.into());
            } else {
                push_escaped(&mut buffer, "%", &[byte]);
            }
        }
    }
    buffer.finish(vm)
}

/// The byte that `%XX` at this position stands for.
fn escaped_byte(units: Units<'_>, at: usize) -> Option<u8> {
    units.get(at).filter(|&unit| unit == b'%'.into())?;
    hexadecimal(units, at + 1, 2).map(|byte| byte as u8)
}

/// The character whose UTF-8 bytes are escaped at this position.
fn escaped_character(units: Units<'_>, at: usize) -> Option<char> {
    let (first, mut bytes) = (escaped_byte(units, at)?, [0; 4]);
    if first.is_ascii() {
        return Some(first.into());
    }
    let bytes = bytes.get_mut(..first.leading_ones() as usize)?;
    for (index, byte) in bytes.iter_mut().enumerate() {
        *byte = escaped_byte(units, at + 3 * index)?;
    }
    str::from_utf8(bytes).ok()?.chars().next()
}

fn decode(vm: &mut Vm, args: &Args<'_>, kept: &[u8]) -> JsResult {
    let string = vm.to_flat(args.get(0))?;
    let (units, mut buffer, mut at) = (string.units(), Buffer::default(), 0);
    while let Some(unit) = units.get(at) {
        let escaped =
            (unit == b'%'.into()).then(|| escaped_character(units, at).ok_or_else(|| malformed(vm)));
        match escaped.transpose()? {
            Some(character) if !u8::try_from(character).is_ok_and(|byte| kept.contains(&byte)) => {
                buffer.push_char(character);
                at += 3 * character.len_utf8();
            }
            _ => {
                buffer.push_unit(unit);
                at += 1;
            }
        }
    }
    buffer.finish(vm)
}

fn escape(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let (string, mut buffer) = (vm.to_flat(args.get(0))?, Buffer::default());
    for unit in string.units().iter() {
        match u8::try_from(unit) {
            Ok(byte) if byte.is_ascii_alphanumeric() || ESCAPE_MARKS.contains(&byte) => {
                buffer.push_unit(unit)
            }
            Ok(byte) => push_escaped(&mut buffer, "%", &[byte]),
            Err(_) => push_escaped(&mut buffer, "%u", &unit.to_be_bytes()),
        }
    }
    buffer.finish(vm)
}

fn unescape(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let string = vm.to_flat(args.get(0))?;
    let (units, mut buffer, mut at) = (string.units(), Buffer::default(), 0);
    while let Some(unit) = units.get(at) {
        let escaped = if unit == b'%'.into() && units.get(at + 1) == Some(b'u'.into()) {
            hexadecimal(units, at + 2, 4).map(|unit| (unit, 6))
        } else {
            escaped_byte(units, at).map(|byte| (byte.into(), 3))
        };
        let (unit, len) = escaped.unwrap_or((unit, 1));
        buffer.push_unit(unit);
        at += len;
    }
    buffer.finish(vm)
}
