//! A compiled pattern, and the choice of engine for each search.

use std::cell::{Cell, OnceCell};

use crate::automaton::Automaton;
use crate::backtracker::Backtracker;
use crate::outline::Outline;
use crate::start::Start;
use crate::syntax::Source;
use crate::{Captures, Error, Flags};

/// What starting regress costs. Work is measured in positions that it could try in the same time.
const CALL_WORK: usize = 16;
/// About what it costs to build the filter and the automaton, for each character of a pattern. They are
/// built once regress has done that much work.
const START_WORK: usize = 16;
const AUTOMATON_WORK: usize = 256;
/// The cost of building that does not depend on the pattern, in characters.
const BASE_LEN: usize = 16;

/// The text to search.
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
}

/// A compiled pattern.
pub struct Regex {
    source: Source,
    outline: Outline,
    backtracker: Backtracker,
    /// What regress has been asked to do so far.
    work: Cell<usize>,
    start: OnceCell<Option<Box<Start>>>,
    automaton: OnceCell<Option<Box<Automaton>>>,
}

impl Regex {
    /// Compiles the pattern that has these code units.
    ///
    /// # Errors
    /// If it is not valid.
    pub fn new(pattern: impl IntoIterator<Item = u16>, flags: Flags) -> Result<Self, Error> {
        let (mut source, backtracker) = (Source::new(pattern, flags)?, Backtracker::new());
        let mut outline = source.parse(|pattern| Outline::of(pattern, flags))?;
        source.escapes = std::mem::take(&mut outline.escapes);
        // Whichever form it takes to search must exist. It is the other that can be done without.
        backtracker.program(&source, &outline, outline.anchored).as_ref().map_err(Error::clone)?;
        Ok(Self {
            source,
            outline,
            backtracker,
            work: Cell::new(0),
            start: OnceCell::new(),
            automaton: OnceCell::new(),
        })
    }

    /// Its flags.
    #[inline]
    pub fn flags(&self) -> Flags {
        self.source.flags
    }

    /// The number of groups, counting the whole match.
    #[inline]
    pub fn groups(&self) -> usize {
        self.outline.groups
    }

    /// The name and number of each group that has a name, in order.
    pub fn names(&self) -> &[(String, usize)] {
        &self.outline.names
    }

    /// Whether there is a match, which is then in `captures`. `widen` must give Latin-1 text as UTF-16;
    /// it is called only if that is needed.
    #[inline]
    pub fn find<'a>(
        &self,
        search: Search<'a>,
        widen: impl FnOnce() -> &'a [u16],
        captures: &mut Captures,
    ) -> bool {
        let Search { text, mut start, sticky, wanted } = search;
        if start > text.len() || (self.outline.anchored && start > 0) {
            return false;
        }
        let pin = sticky || self.outline.anchored;
        match self.start() {
            Some(filter) if pin && !filter.admits(text, start) => return false,
            Some(filter) if !pin => start = filter.next(text, start),
            _ => {}
        }
        if start == text.len() && !self.outline.nullable {
            return false;
        }
        let wide = match text {
            Text::Utf16(units) => units,
            Text::Latin1(units) => match self.automaton(if pin { 0 } else { units.len() - start }) {
                None => widen(),
                Some(automaton) => {
                    let groups = if wanted == Wanted::Groups { self.groups() } else { wanted as usize };
                    return automaton.find(units, (start, pin), groups, captures);
                }
            },
        };
        self.backtrack(text, wide, (start, pin), captures)
    }

    #[inline]
    fn start(&self) -> Option<&Start> {
        self.start.get()?.as_deref()
    }

    /// Whether something that takes this much work for each character is due, given the work `ahead`.
    fn is_due(&self, work: usize, ahead: usize) -> bool {
        self.outline.simple
            && self.work.get().saturating_add(ahead) >= work * (BASE_LEN + self.source.text.len())
    }

    #[inline]
    fn automaton(&self, ahead: usize) -> Option<&Automaton> {
        if self.automaton.get().is_none() && !self.is_due(AUTOMATON_WORK, ahead) {
            return None;
        }
        let build = || self.source.parse(|pattern| Automaton::of(pattern, &self.source)).ok()?;
        self.automaton.get_or_init(build).as_deref()
    }

    fn backtrack(
        &self,
        text: Text<'_>,
        wide: &[u16],
        (start, pin): (usize, bool),
        captures: &mut Captures,
    ) -> bool {
        let ahead = if pin { 0 } else { text.len() - start };
        if self.start.get().is_none() && self.is_due(START_WORK, ahead) {
            self.start
                .get_or_init(|| self.source.parse(|tree| Start::of(tree, &self.source)).ok()?.map(Box::new));
        }
        let has_pairs = self.flags().by_code_point() && matches!(text, Text::Utf16(_));
        let mut run = |at, pin| {
            let found =
                self.backtracker.find((&self.source, &self.outline), (wide, has_pairs), (at, pin), captures);
            let passed = if found { captures.span().end - at } else { usize::from(!pin) * (text.len() - at) };
            self.work.set(self.work.get().saturating_add(CALL_WORK + passed));
            found
        };
        let Some(filter) = self.start().filter(|_| !pin) else { return run(start, pin) };
        // Trying only what the filter admits pays while that is sparse.
        let (mut at, mut spent) = (filter.next(text, start), 0);
        while spent <= at - start + CALL_WORK {
            if at == text.len() {
                return self.outline.nullable && run(at, true);
            }
            if run(at, true) {
                return true;
            }
            (at, spent) = (filter.next(text, text.after(at, has_pairs)), spent + CALL_WORK);
        }
        run(at, false)
    }
}

#[cfg(test)]
mod tests;
