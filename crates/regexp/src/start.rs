//! A filter on the unit that a pattern, or a part of one, starts at.

use oxc_regular_expression::ast::{BoundaryAssertionKind, Disjunction, LookAroundAssertionKind, Term};

use crate::Flags;
use crate::set::{Page, Set, is_narrow};
use crate::syntax::Source;

/// The most terms to look through for one that must consume something.
const MAX_TERMS: usize = 8;

/// The units that a match may start at. It may always start at the end of the text.
pub(crate) struct Start {
    pub(crate) latin1: Page,
    /// Stands for every other unit.
    pub(crate) wide: bool,
}

/// Each method that takes a part of a pattern adds the units that it may start at. It returns whether the
/// part is certain to look at the first unit, so that what follows does not matter; or `None` if any unit
/// might do.
impl Start {
    /// `None` if a match may start anywhere.
    pub(crate) fn of_choice(choice: &Disjunction<'_>, source: &Source) -> Option<Box<Self>> {
        Self::build(|start| start.choice(choice, source))
    }

    pub(crate) fn of_sequence(terms: &[Term<'_>], source: &Source) -> Option<Box<Self>> {
        Self::build(|start| start.sequence(terms, source))
    }

    fn build(add: impl FnOnce(&mut Self) -> Option<bool>) -> Option<Box<Self>> {
        let mut start = Self { latin1: [false; _], wide: false };
        add(&mut start)?.then(|| Box::new(start))
    }

    #[inline]
    pub(crate) fn admits(&self, unit: Option<u16>) -> bool {
        unit.is_none_or(|unit| self.latin1.get(usize::from(unit)).copied().unwrap_or(self.wide))
    }

    /// Its Latin-1 units, if they are few enough to search for with vector instructions.
    pub(crate) fn few(&self) -> Option<[u8; 3]> {
        let count: u16 = self.latin1.iter().map(|&member| u16::from(member)).sum();
        let mut members =
            (0..=u8::MAX).filter(|&unit| self.latin1[usize::from(unit)]).take(usize::from(count));
        let first = members.next().filter(|_| count <= 3)?;
        Some([Some(first), members.next(), members.next()].map(|member| member.unwrap_or(first)))
    }

    fn choice(&mut self, choice: &Disjunction<'_>, source: &Source) -> Option<bool> {
        choice.body.iter().try_fold(true, |all, sequence| Some(self.sequence(&sequence.body, source)? && all))
    }

    fn sequence(&mut self, terms: &[Term<'_>], source: &Source) -> Option<bool> {
        let is_certain = terms
            .iter()
            .take(MAX_TERMS)
            .try_fold(false, |done, term| Some(done || self.term(term, source)?))?;
        (is_certain || terms.len() <= MAX_TERMS).then_some(is_certain)
    }

    fn term(&mut self, term: &Term<'_>, source: &Source) -> Option<bool> {
        match term {
            Term::BoundaryAssertion(assertion) if assertion.kind == BoundaryAssertionKind::End => {
                if source.flags.has(Flags::MULTILINE) {
                    b"\n\r".iter().for_each(|&unit| self.latin1[usize::from(unit)] = true);
                    self.wide = true;
                }
                Some(true)
            }
            Term::LookAroundAssertion(look) if look.kind == LookAroundAssertionKind::Lookahead => {
                self.choice(&look.body, source)
            }
            Term::BoundaryAssertion(_) | Term::LookAroundAssertion(_) => Some(false),
            Term::IndexedReference(_) | Term::NamedReference(_) => None,
            Term::CapturingGroup(group) => self.choice(&group.body, source),
            Term::IgnoreGroup(group) => self.choice(&group.body, source),
            Term::Quantifier(repeat) => Some(self.term(&repeat.body, source)? && repeat.min > 0),
            Term::Character(character) if is_narrow(term, source.flags) => {
                self.latin1[character.value as usize] = true;
                Some(true)
            }
            _ => {
                self.latin1
                    .iter_mut()
                    .zip(&Set::of(term, source).ok()?.latin1)
                    .for_each(|(all, more)| *all |= more);
                self.wide |= !is_narrow(term, source.flags);
                Some(true)
            }
        }
    }
}
