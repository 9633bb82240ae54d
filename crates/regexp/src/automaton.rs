//! Running a pattern on regex-automata, over Latin-1.
//!
//! That prefers the same match as a backtracker does. What it lacks, or does otherwise, is refused here:
//! look-around, back-references, line anchors, loops that can match nothing, and groups that an
//! iteration can skip, which JavaScript resets.

use std::cell::RefCell;

use oxc_regular_expression::ast::{BoundaryAssertionKind, Disjunction, Pattern, Quantifier, Term};
use regex_automata::util::prefilter::Prefilter;
use regex_automata::{Input, MatchKind, meta};
use regex_syntax::hir::{Capture, Class, ClassBytes, ClassBytesRange, Hir, Look, Repetition};

use crate::outline::is_nullable;
use crate::set::Set;
use crate::syntax::Source;
use crate::{Captures, Flags};

/// The most bytes for the compiled pattern, and for the states that are built while searching.
const MAX_BYTES: usize = 256 << 10;

pub(crate) struct Automaton {
    regex: meta::Regex,
    cache: RefCell<meta::Cache>,
}

impl Automaton {
    pub(crate) fn of(pattern: &Pattern<'_>, source: &Source) -> Option<Box<Self>> {
        let mut lowering = Lowering { source, groups: 0 };
        let hir = lowering.choice(&pattern.body, Place::Once)?;
        // Its searches for an inner or final literal are left off: they need not find the leftmost match first.
        let config = meta::Config::new().auto_prefilter(false).prefilter(prefilter(&hir));
        let config =
            config.utf8_empty(false).nfa_size_limit(Some(MAX_BYTES)).hybrid_cache_capacity(MAX_BYTES);
        let regex = meta::Builder::new().configure(config).build_from_hir(&hir).ok()?;
        Some(Box::new(Self { cache: regex.create_cache().into(), regex }))
    }

    /// Finds the first match from `start` on, and this many of its groups.
    #[inline]
    pub(crate) fn find(&self, text: &[u8], start: usize, groups: usize, captures: &mut Captures) -> bool {
        let input = Input::new(text).range(start..);
        let cache = &mut self.cache.borrow_mut();
        if groups == 0 {
            return self.regex.search_half_with(cache, &input.earliest(true)).is_some();
        }
        captures.slots.clear();
        captures.slots.resize(2 * groups, None);
        self.regex.search_slots_with(cache, &input, &mut captures.slots).is_some()
    }
}

/// A search for the literals that every match starts with, if that is likely to be quick.
fn prefilter(hir: &Hir) -> Option<Prefilter> {
    Prefilter::from_hir_prefix(MatchKind::LeftmostFirst, hir).filter(Prefilter::is_fast)
}

/// Where a part of the pattern stands.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    /// In no loop.
    Once,
    /// In a loop, every iteration of which matches it.
    EveryIteration,
    /// In a loop, an iteration of which may skip it.
    SomeIterations,
}

impl Place {
    fn optional(self) -> Self {
        if self == Self::Once { self } else { Self::SomeIterations }
    }
}

struct Lowering<'a> {
    source: &'a Source,
    groups: u32,
}

impl Lowering<'_> {
    fn choice(&mut self, choice: &Disjunction<'_>, place: Place) -> Option<Hir> {
        let place = if choice.body.len() > 1 { place.optional() } else { place };
        let sequences = choice.body.iter().map(|sequence| {
            sequence.body.iter().map(|term| self.term(term, place)).collect::<Option<_>>().map(Hir::concat)
        });
        let mut sequences: Vec<_> = sequences.collect::<Option<_>>()?;
        // `Hir::alternation` factors out what all branches start with, which changes the preferred match
        // if that can match in several ways. A last branch that fails prevents it.
        let starts_loosely = |hir: &Hir| hir.properties().minimum_len() != hir.properties().maximum_len();
        if sequences.len() > 1 && sequences.iter().all(starts_loosely) {
            sequences.push(Hir::fail());
        }
        Some(Hir::alternation(sequences))
    }

    fn term(&mut self, term: &Term<'_>, place: Place) -> Option<Hir> {
        match term {
            Term::BoundaryAssertion(assertion) => Some(Hir::look(match assertion.kind {
                BoundaryAssertionKind::Boundary => Look::WordAscii,
                BoundaryAssertionKind::NegativeBoundary => Look::WordAsciiNegate,
                _ if self.source.flags.has(Flags::MULTILINE) => return None,
                BoundaryAssertionKind::Start => Look::Start,
                BoundaryAssertionKind::End => Look::End,
            })),
            Term::CapturingGroup(_) if place == Place::SomeIterations => None,
            Term::CapturingGroup(group) => {
                self.groups += 1;
                let index = self.groups;
                Some(Hir::capture(Capture {
                    index,
                    name: None,
                    sub: self.choice(&group.body, place)?.into(),
                }))
            }
            Term::IgnoreGroup(group) => self.choice(&group.body, place),
            Term::Quantifier(repeat) => self.repeat(repeat, place),
            Term::LookAroundAssertion(_) | Term::IndexedReference(_) | Term::NamedReference(_) => None,
            _ => {
                let set = Set::of(term, self.source).ok()?.latin1;
                let units = (0..=u8::MAX).filter(|&unit| set[usize::from(unit)]);
                Some(Hir::class(Class::Bytes(ClassBytes::new(
                    units.map(|unit| ClassBytesRange::new(unit, unit)),
                ))))
            }
        }
    }

    fn repeat(&mut self, repeat: &Quantifier<'_>, place: Place) -> Option<Hir> {
        if is_nullable(&repeat.body) || repeat.max == Some(0) {
            return None;
        }
        let (min, max) = (repeat.min.try_into().ok()?, repeat.max.map(u32::try_from).transpose().ok()?);
        let place = match if min == 0 { place.optional() } else { place } {
            Place::Once if max != Some(1) => Place::EveryIteration,
            place => place,
        };
        let sub = self.term(&repeat.body, place)?.into();
        Some(Hir::repetition(Repetition { min, max, greedy: repeat.greedy, sub }))
    }
}
