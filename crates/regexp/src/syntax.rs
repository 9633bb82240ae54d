//! Parsing a pattern.

use std::cell::{Cell, OnceCell};
use std::fmt::Write;
use std::ops::Range;

use oxc_allocator::Allocator;
use oxc_regular_expression::ast::Pattern;
use oxc_regular_expression::{LiteralParser, Options};

use crate::{Error, Flags};

/// The deepest nesting of groups and classes. Everything that handles a pattern recurses on it.
const MAX_DEPTH: usize = 250;
/// A generous estimate of the native stack that each level takes.
const STACK_PER_LEVEL: usize = 16 << 10;

/// The largest arena to keep for the next pattern.
const MAX_SPARE_BYTES: usize = 64 << 10;

thread_local! {
    static SPARE_ARENA: Cell<Option<Allocator>> = const { Cell::new(None) };
}

/// A pattern that is not nested too deeply, with escapes for all but ASCII, so that a `str` can hold it.
pub(crate) struct Source {
    pub(crate) text: String,
    pub(crate) flags: Flags,
    /// Where it has escapes for single characters, in order, and their codes. See [`Self::plain`].
    pub(crate) escapes: OnceCell<Vec<(Range<usize>, u32)>>,
    /// The bytes of native stack that compiling it may take.
    stack: usize,
}

/// Appends the escape for a character.
fn push_escape(text: &mut String, code: u32, flags: Flags) {
    let _ =
        if flags.by_code_point() { write!(text, "\\u{{{code:x}}}") } else { write!(text, "\\u{code:04x}") };
}

/// A pattern for one character.
pub(crate) fn plain_character(code: u32) -> Vec<u32> {
    if code < 0x80 { format!("\\x{code:02x}").bytes().map(u32::from).collect() } else { vec![code] }
}

impl Source {
    pub(crate) fn new(units: impl IntoIterator<Item = u16>, flags: Flags) -> Result<Self, Error> {
        let units = units.into_iter();
        let (mut text, mut escaped, mut groups, mut classes) =
            (String::with_capacity(units.size_hint().0), false, 0_usize, 0_usize);
        let (mut depth, mut wants_letter) = (0, false);
        for decoded in char::decode_utf16(units) {
            // The parser lets this through inside a class.
            if wants_letter && !decoded.as_ref().is_ok_and(char::is_ascii_alphabetic) {
                return Err(Error::Pattern("Invalid control escape".into()));
            }
            wants_letter = escaped && flags.by_code_point() && decoded == Ok('c');
            match decoded.map_or_else(|lone| lone.unpaired_surrogate().into(), u32::from) {
                code @ ..0x80 => text.push((code as u8).into()),
                _ if escaped && flags.by_code_point() => return Err(Error::Pattern("Invalid escape".into())),
                code => {
                    text.truncate(text.len() - usize::from(escaped));
                    match char::from_u32(code).filter(|_| !flags.by_code_point()) {
                        Some(character) => (character.encode_utf16(&mut [0; 2]).iter())
                            .for_each(|&unit| push_escape(&mut text, unit.into(), flags)),
                        None => push_escape(&mut text, code, flags),
                    }
                }
            }
            let last = text.bytes().next_back().filter(|_| !escaped);
            match last {
                Some(b'[') if classes == 0 || flags.has(Flags::UNICODE_SETS) => classes += 1,
                Some(b']') => classes = classes.saturating_sub(1),
                Some(b'(') if classes == 0 => groups += 1,
                Some(b')') if classes == 0 => groups = groups.saturating_sub(1),
                _ => {}
            }
            depth = depth.max(groups + classes);
            escaped = last == Some(b'\\');
        }
        if depth > MAX_DEPTH {
            return Err(Error::Pattern(format!("Nested too deeply: the limit is {MAX_DEPTH}")));
        }
        Ok(Self { text, flags, escapes: OnceCell::new(), stack: (4 + depth) * STACK_PER_LEVEL })
    }

    /// Part of the pattern as regress is to see it, with each escaped character in one plain form. It
    /// misreads `\u` without the flag `u`.
    pub(crate) fn plain(&self, range: Range<usize>) -> Vec<u32> {
        let (mut codes, mut done) = (Vec::with_capacity(range.len()), range.start);
        let escapes = self.escapes.get().map_or(&[][..], Vec::as_slice);
        let escapes = &escapes[escapes.partition_point(|(escape, _)| escape.start < range.start)..];
        for (escape, code) in escapes.iter().take_while(|(escape, _)| escape.end <= range.end) {
            codes.extend(self.text[done..escape.start].bytes().map(u32::from).chain(plain_character(*code)));
            done = escape.end;
        }
        codes.extend(self.text[done..range.end].bytes().map(u32::from));
        codes
    }

    /// Shows `reader` the syntax tree.
    pub(crate) fn parse<R>(&self, reader: impl FnOnce(&Pattern<'_>) -> R) -> Result<R, Error> {
        let (mut arena, flags) = (SPARE_ARENA.take().unwrap_or_default(), self.flags.to_string());
        let flags = Some(flags.as_str()).filter(|flags| !flags.is_empty());
        let parser = LiteralParser::new(&arena, &self.text, flags, Options::default());
        let read =
            stacker::maybe_grow(self.stack, self.stack, || parser.parse().map(|pattern| reader(&pattern)));
        arena.reset();
        SPARE_ARENA.set(Some(arena).filter(|arena| arena.capacity() <= MAX_SPARE_BYTES));
        read.map_err(|error| {
            Error::Pattern(error.message.trim_start_matches("Invalid regular expression: ").into())
        })
    }
}
