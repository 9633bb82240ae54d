//! Running a pattern on regress.

use std::cell::OnceCell;

use crate::outline::Outline;
use crate::syntax::Source;
use crate::{Captures, Error, Flags};

pub(crate) fn compile(codes: &[u32], flags: Flags) -> Result<regress::Regex, Error> {
    let flags = regress::Flags {
        icase: flags.has(Flags::IGNORE_CASE),
        multiline: flags.has(Flags::MULTILINE),
        dot_all: flags.has(Flags::DOT_ALL),
        unicode: flags.by_code_point(),
        unicode_sets: flags.has(Flags::UNICODE_SETS),
        no_opt: false,
    };
    regress::Regex::from_unicode(codes.iter().copied(), flags).map_err(|error| Error::Pattern(error.text))
}

/// regress cannot be told to try one position only. So for that the pattern gets a last alternative
/// that matches at once, and whose match stands for failure.
fn pinning(outline: &Outline) -> &'static str {
    // It takes a group to tell that alternative from an empty match.
    if outline.nullable { "|()" } else { "|" }
}

pub(crate) struct Backtracker {
    /// The pattern for searching, and for trying one position.
    programs: [OnceCell<Result<regress::Regex, Error>>; 2],
}

impl Backtracker {
    pub(crate) fn new() -> Self {
        Self { programs: Default::default() }
    }

    pub(crate) fn program(
        &self,
        source: &Source,
        outline: &Outline,
        pin: bool,
    ) -> &Result<regress::Regex, Error> {
        self.programs[usize::from(pin)].get_or_init(|| {
            let mut codes = source.plain(0..source.text.len());
            codes.extend(pinning(outline).bytes().filter(|_| pin).map(u32::from));
            source.with_stack(|| compile(&codes, source.flags))
        })
    }

    /// Finds the first match from `start` on or, with `pin`, at `start`.
    pub(crate) fn find(
        &self,
        (source, outline): (&Source, &Outline),
        (text, has_pairs): (&[u16], bool),
        (start, pin): (usize, bool),
        captures: &mut Captures,
    ) -> bool {
        // A pattern at regress's limit of groups has room for no more, so it cannot be pinned.
        let (program, is_pinned) = match self.program(source, outline, pin) {
            Ok(program) => (Some(program), pin),
            Err(_) => (self.program(source, outline, !pin).as_ref().ok(), !pin),
        };
        let found = program.and_then(|program| match has_pairs {
            true => program.find_from_utf16(text, start).next(),
            false => program.find_from_ucs2(text, start).next(),
        });
        let Some(found) = found.filter(|found| !pin || found.start() == start) else { return false };
        let failed =
            if outline.nullable { found.group(outline.groups).is_some() } else { found.range.is_empty() };
        captures.set(found.groups().take(outline.groups));
        !(is_pinned && failed)
    }
}
