//! Writing a string as JSON.

use hidden_class_heap::Units;

use crate::builtins::buffer::Buffer;

/// Appends the text between quotes. Lone surrogates are escaped, so the result is valid Unicode.
#[inline]
pub(super) fn quote(buffer: &mut Buffer, text: Units<'_>) {
    buffer.push_ascii("\"");
    match text {
        Units::Latin1(units) => escape_all(buffer, text, units),
        Units::Utf16(units) => escape_all(buffer, text, units),
    }
    buffer.push_ascii("\"");
}

#[inline]
fn escape_all<U: Copy + Into<u16>>(buffer: &mut Buffer, text: Units<'_>, units: &[U]) {
    let is_special = |&unit: &U| matches!(unit.into(), ..0x20 | 0x22 | 0x5c | 0xd800..0xe000);
    let mut done = 0;
    while let Some(plain) = units[done..].iter().position(is_special) {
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
