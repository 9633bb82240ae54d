//! A filter on the unit that a match starts at.

use oxc_regular_expression::ast::{
    BoundaryAssertionKind, Disjunction, LookAroundAssertionKind, Pattern, Term,
};

use crate::atom::{Atoms, UnitSet};
use crate::syntax::Source;
use crate::{Flags, Text};

/// The units that a match may start at. It may always start at the end of the text.
pub(crate) struct Start {
    narrow: UnitSet,
    /// Stands for every unit beyond Latin-1.
    wide: bool,
    /// The members of `narrow`, if they are few enough to search for with vector instructions.
    few: Option<[u8; 3]>,
}

impl Start {
    /// `None` if a match may start anywhere.
    pub(crate) fn of(pattern: &Pattern<'_>, source: &Source) -> Option<Self> {
        let start = Self { narrow: [false; 256], wide: false, few: None };
        let mut finder = Finder { start, atoms: Atoms::new(source), flags: source.flags };
        finder.choice(&pattern.body)?.then_some(())?;
        let members: Vec<u8> = (0..=u8::MAX).filter(|&unit| finder.start.narrow[usize::from(unit)]).collect();
        let few = (1..=3).contains(&members.len()).then(|| [0, 1, 2].map(|at| members[at % members.len()]));
        Some(Self { few, ..finder.start })
    }

    #[inline]
    fn has(&self, unit: u16) -> bool {
        self.narrow.get(usize::from(unit)).copied().unwrap_or(self.wide)
    }

    #[inline]
    pub(crate) fn admits(&self, text: Text<'_>, at: usize) -> bool {
        match text {
            Text::Latin1(units) => units.get(at).is_none_or(|&unit| self.has(unit.into())),
            Text::Utf16(units) => units.get(at).is_none_or(|&unit| self.has(unit)),
        }
    }

    /// The first position from `from` on that it admits.
    #[inline]
    pub(crate) fn next(&self, text: Text<'_>, from: usize) -> usize {
        let skipped = match (text, self.few) {
            (Text::Latin1(units), Some([a, b, c])) => memchr::memchr3(a, b, c, &units[from..]),
            (Text::Latin1(units), None) => units[from..].iter().position(|&unit| self.has(unit.into())),
            (Text::Utf16(units), _) => units[from..].iter().position(|&unit| self.has(unit)),
        };
        skipped.map_or(text.len(), |skipped| from + skipped)
    }
}

/// Each method adds the units that a part may start at. It returns whether the part is certain to look
/// at the first unit, so that what follows does not matter; or `None` if any unit might do.
struct Finder<'a> {
    start: Start,
    atoms: Atoms<'a>,
    flags: Flags,
}

impl Finder<'_> {
    fn choice(&mut self, choice: &Disjunction<'_>) -> Option<bool> {
        choice.body.iter().try_fold(true, |all, sequence| Some(self.sequence(&sequence.body)? && all))
    }

    fn sequence(&mut self, terms: &[Term<'_>]) -> Option<bool> {
        terms.iter().try_fold(false, |done, term| Some(done || self.term(term)?))
    }

    fn term(&mut self, term: &Term<'_>) -> Option<bool> {
        match term {
            Term::BoundaryAssertion(assertion) if assertion.kind == BoundaryAssertionKind::End => {
                if self.flags.has(Flags::MULTILINE) {
                    b"\n\r".iter().for_each(|&unit| self.start.narrow[usize::from(unit)] = true);
                    self.start.wide = true;
                }
                Some(true)
            }
            Term::LookAroundAssertion(look) if look.kind == LookAroundAssertionKind::Lookahead => {
                self.choice(&look.body)
            }
            Term::BoundaryAssertion(_) | Term::LookAroundAssertion(_) => Some(false),
            Term::CapturingGroup(group) => self.choice(&group.body),
            Term::IgnoreGroup(group) => self.choice(&group.body),
            Term::Quantifier(repeat) => Some(self.term(&repeat.body)? && repeat.min > 0),
            _ => {
                self.start.narrow.iter_mut().zip(self.atoms.set(term)?).for_each(|(all, more)| *all |= more);
                self.start.wide |= !self.atoms.is_narrow(term);
                Some(true)
            }
        }
    }
}
