//! Pieces of text: colours, quoted strings and counts.

use hidden_class_heap::{Value, Variant};

use crate::report::printable;

#[derive(Clone, Copy)]
pub(super) enum Colour {
    Bold,
    Cyan,
    Green,
    Grey,
    Magenta,
    Red,
    Yellow,
}

impl Colour {
    pub(super) fn of(primitive: Value) -> Self {
        match primitive.variant() {
            Variant::Undefined => Self::Grey,
            Variant::Null => Self::Bold,
            Variant::String(_) | Variant::Symbol(_) => Self::Green,
            _ => Self::Yellow,
        }
    }

    pub(super) fn apply(self, text: &str) -> String {
        let (on, off) = match self {
            Self::Bold => (1, 22),
            Self::Red => (31, 39),
            Self::Green => (32, 39),
            Self::Yellow => (33, 39),
            Self::Magenta => (35, 39),
            Self::Cyan => (36, 39),
            Self::Grey => (90, 39),
        };
        format!("\x1b[{on}m{text}\x1b[{off}m")
    }
}

/// The text between the colour codes. Every escape starts one, since those of a script's text are spelt out.
pub(super) fn uncoloured(text: &str) -> impl Iterator<Item = &str> {
    let mut parts = text.split('\x1b');
    parts.next().into_iter().chain(parts.map(|part| part.split_once('m').map_or(part, |(_, rest)| rest)))
}

/// A string literal, in the quotes that need no escapes if there are such.
pub(super) fn quoted(units: &[u16]) -> String {
    let has = |character: u8| units.contains(&character.into());
    let interpolates = || units.windows(2).any(|pair| pair == b"${".map(u16::from));
    let quote = match has(b'\'') {
        true if !has(b'"') => '"',
        true if !has(b'`') && !interpolates() => '`',
        _ => '\'',
    };
    let mut shown = String::from(quote);
    for decoded in char::decode_utf16(units.iter().copied()) {
        match decoded {
            Ok('\x08') => shown += "\\b",
            Ok('\x0c') => shown += "\\f",
            Ok(special) if special == quote || matches!(special, '\\' | '\n' | '\r' | '\t') => {
                shown.extend(special.escape_default());
            }
            Ok(control) if control.is_control() => shown += &format!("\\x{:02X}", u32::from(control)),
            Ok(character) => shown.push(character),
            Err(lone) => shown += &format!("\\u{:x}", lone.unpaired_surrogate()),
        }
    }
    shown.push(quote);
    printable(&shown)
}

pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// What stands for the things left out, if there are any.
pub(super) fn more(count: usize, noun: &str) -> Option<String> {
    (count > 0).then(|| format!("... {}", counted(count, &format!("more {noun}"))))
}
