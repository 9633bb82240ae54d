//! Writing a string as JSON.

use hidden_class_heap::Units;

use crate::builtins::buffer::Buffer;

const fn is_special(unit: u16) -> bool {
    matches!(unit, ..0x20 | 0x22 | 0x5c | 0xd800..0xe000)
}

const SPECIAL: [bool; 256] = {
    let (mut table, mut unit) = ([false; 256], 0);
    while unit < table.len() {
        table[unit] = is_special(unit as u16);
        unit += 1;
    }
    table
};

/// Appends the text between quotes. Lone surrogates are escaped, so the result is valid Unicode.
#[inline]
pub(super) fn quote(buffer: &mut Buffer, text: Units<'_>) {
    buffer.push_unit(b'"'.into());
    match text {
        // Most strings have nothing to escape, which shows without a branch for each unit.
        Units::Latin1(units) if !units.iter().fold(false, |any, &unit| any | SPECIAL[usize::from(unit)]) => {
            buffer.push(text)
        }
        Units::Latin1(units) => escape_all(buffer, text, units),
        Units::Utf16(units) => escape_all(buffer, text, units),
    }
    buffer.push_unit(b'"'.into());
}

#[inline]
fn escape_all<U: Copy + Into<u16>>(buffer: &mut Buffer, text: Units<'_>, units: &[U]) {
    let mut done = 0;
    while let Some(plain) = units[done..].iter().position(|&unit| is_special(unit.into())) {
        buffer.push(text.slice(done..done + plain));
        done += plain;
        done += escape_first(buffer, text.slice(done..text.len()));
    }
    buffer.push(text.slice(done..text.len()));
}

/// Appends the first character, and returns the number of its units.
fn escape_first(buffer: &mut Buffer, text: Units<'_>) -> usize {
    match char::decode_utf16(text.iter()).next() {
        Some(Ok('"')) => buffer.push_ascii("\\\""),
        Some(Ok('\\')) => buffer.push_ascii("\\\\"),
        Some(Ok('\u{8}')) => buffer.push_ascii("\\b"),
        Some(Ok('\u{c}')) => buffer.push_ascii("\\f"),
        Some(Ok('\n')) => buffer.push_ascii("\\n"),
        Some(Ok('\r')) => buffer.push_ascii("\\r"),
        Some(Ok('\t')) => buffer.push_ascii("\\t"),
        Some(Ok(pair @ '\u{10000}'..)) => {
            buffer.push_char(pair);
            return 2;
        }
        _ => buffer.push_ascii(&format!("\\u{:04x}", text.get(0).unwrap_or_default())),
    }
    1
}
