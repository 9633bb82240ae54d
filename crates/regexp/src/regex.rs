//! A compiled pattern, and the choice of engine for each search.

use std::cell::{Cell, OnceCell};
use std::sync::atomic::AtomicBool;

use crate::automaton::Automaton;
use crate::backtracker::Backtracker;
use crate::outline::Outline;
use crate::syntax::Source;
use crate::{Captures, Error, Flags};

/// With fewer units than this left to search, starting an automaton costs more than it saves.
const MIN_AUTOMATON_LEN: usize = 64;
/// An automaton is built once backtracking has passed this many units, and this many more for each
/// character of the pattern. That is about what building costs.
const BASE_WORK: usize = 8192;
const WORK_PER_CHARACTER: usize = 512;

/// Up to this length, compiling a pattern that is never used costs about what parsing it again would. Unicode's
/// properties cost more.
const MAX_EAGER_LEN: usize = 64;

/// The text to search. It has fewer than 2^32 - 1 units.
#[derive(Clone, Copy, Debug)]
pub enum Text<'a> {
    /// One byte for each unit.
    Latin1(&'a [u8]),
    /// Two bytes for each unit.
    Utf16(&'a [u16]),
}

impl Text<'_> {
    #[inline]
    pub(crate) fn len(self) -> usize {
        match self {
            Self::Latin1(units) => units.len(),
            Self::Utf16(units) => units.len(),
        }
    }

    #[inline]
    pub(crate) fn get(self, at: usize) -> Option<u16> {
        match self {
            Self::Latin1(units) => units.get(at).map(|&unit| unit.into()),
            Self::Utf16(units) => units.get(at).copied(),
        }
    }

    /// The position after the unit at `at` or, `by_code_point`, after the surrogate pair there.
    #[inline]
    pub fn after(self, at: usize, by_code_point: bool) -> usize {
        let Self::Utf16(units) = self else { return at + 1 };
        let is_pair = matches!(units.get(at..), Some([0xd800..0xdc00, 0xdc00..0xe000, ..]));
        at + 1 + usize::from(by_code_point && is_pair)
    }
}

/// How much a search must find out. Less is quicker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    /// Only whether there is a match.
    Presence,
    /// Where the match lies.
    Span,
    /// Where the match and its groups lie.
    Groups,
}

/// What to search, and how.
#[derive(Clone, Copy, Debug)]
pub struct Search<'a> {
    /// The whole text, since assertions may look back.
    pub text: Text<'a>,
    /// The first position to try.
    pub start: usize,
    /// Whether that is the only one.
    pub sticky: bool,
    /// What the captures must hold afterwards.
    pub wanted: Wanted,
    /// A switch that ends the search, if that has to backtrack.
    pub stop: &'a AtomicBool,
}

/// A compiled pattern.
pub struct Regex {
    source: Source,
    outline: Outline,
    backtracker: OnceCell<Result<Backtracker, Error>>,
    /// The units that backtracking has passed where an automaton might have.
    work: Cell<usize>,
    automaton: OnceCell<Option<Box<Automaton>>>,
}

impl Regex {
    /// Checks the pattern that has these code units. Unless it is short, the rest is left to its first search.
    ///
    /// # Errors
    /// If it is not valid.
    pub fn new(pattern: impl IntoIterator<Item = u16>, flags: Flags) -> Result<Self, Error> {
        let source = Source::new(pattern, flags)?;
        let (outline, backtracker) = source.parse(|pattern| {
            let mut outline = Outline::of(pattern, flags)?;
            source.escapes.get_or_init(|| std::mem::take(&mut outline.escapes));
            let is_cheap = source.text.len() <= MAX_EAGER_LEN && !flags.by_code_point();
            let backtracker = is_cheap.then(|| Backtracker::new(pattern, &source, &outline));
            Ok::<_, Error>((outline, backtracker.map_or_else(OnceCell::new, OnceCell::from)))
        })??;
        Ok(Self { source, outline, backtracker, work: Cell::new(0), automaton: OnceCell::new() })
    }

    /// Its flags.
    #[inline]
    pub fn flags(&self) -> Flags {
        self.source.flags
    }

    /// The number of groups, counting the whole match.
    #[inline]
    pub fn groups(&self) -> usize {
        self.outline.groups()
    }

    /// The name and number of each group that has a name, in order.
    pub fn names(&self) -> &[(String, usize)] {
        &self.outline.names
    }

    /// Whether there is a match, which is then in `captures`.
    ///
    /// # Errors
    /// If finding out would take too much memory, or is stopped.
    #[inline]
    pub fn find(&self, search: Search<'_>, captures: &mut Captures) -> Result<bool, Error> {
        let Search { text, start, sticky, wanted, stop } = search;
        // A start inside a surrogate pair is that of the pair.
        let splits_pair = start > 0 && text.after(start - 1, self.flags().by_code_point()) > start;
        let start = start - usize::from(splits_pair);
        if start > text.len() || (self.outline.anchored && start > 0) {
            return Ok(false);
        }
        let compile =
            || self.source.parse(|pattern| Backtracker::new(pattern, &self.source, &self.outline))?;
        let backtracker = self.backtracker.get_or_init(compile).as_ref().map_err(Error::clone)?;
        let pin = sticky || self.outline.anchored;
        let Some(start) = backtracker.candidate(text, start, pin) else { return Ok(false) };
        match text {
            Text::Latin1(units) if !pin && units.len() - start >= MIN_AUTOMATON_LEN => {
                if let Some(automaton) = self.automaton(units.len() - start) {
                    let groups = if wanted == Wanted::Groups { self.groups() } else { wanted as usize };
                    return Ok(automaton.find(units, start, groups, captures));
                }
                let found = backtracker.find(text, (start, pin), stop, captures)?;
                let end = if found { captures.span().end } else { units.len() };
                self.work.set(self.work.get().saturating_add(1 + end - start));
                Ok(found)
            }
            _ => backtracker.find(text, (start, pin), stop, captures),
        }
    }

    /// The automaton, if there can be one and it is due, given the units that lie `ahead`.
    #[inline]
    fn automaton(&self, ahead: usize) -> Option<&Automaton> {
        let cost = BASE_WORK + WORK_PER_CHARACTER * self.source.text.len();
        if self.automaton.get().is_none() && self.work.get().saturating_add(ahead) < cost {
            return None;
        }
        let build = || self.source.parse(|pattern| Automaton::of(pattern, &self.source)).ok()?;
        self.automaton.get_or_init(build).as_deref()
    }
}

#[cfg(test)]
mod tests;
