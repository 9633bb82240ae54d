//! Which Latin-1 units a character, a dot or a class matches.

use std::collections::HashMap;

use oxc_regular_expression::ast::{CharacterClassContents, CharacterClassEscapeKind, Term};

use crate::syntax::{Source, plain_character};
use crate::{Flags, backtracker};

/// By unit.
pub(crate) type UnitSet = [bool; 256];

pub(crate) struct Atoms<'a> {
    source: &'a Source,
    known: HashMap<Vec<u32>, Option<UnitSet>>,
}

impl<'a> Atoms<'a> {
    pub(crate) fn new(source: &'a Source) -> Self {
        Self { source, known: HashMap::new() }
    }

    /// `None` unless the term matches exactly one character.
    pub(crate) fn set(&mut self, term: &Term<'_>) -> Option<UnitSet> {
        let flags = self.source.flags;
        let span = match term {
            Term::Character(character) if !flags.has(Flags::IGNORE_CASE) => {
                return Some(std::array::from_fn(|unit| unit as u32 == character.value));
            }
            Term::Character(character) => return self.ask(plain_character(character.value)),
            Term::Dot(dot) => dot.span,
            Term::CharacterClassEscape(escape) => escape.span,
            Term::UnicodePropertyEscape(escape) => escape.span,
            Term::CharacterClass(class) => class.span,
            _ => return None,
        };
        self.ask(self.source.plain(span.start as usize..span.end as usize))
    }

    /// Has regress try every unit, so that there is one definition of cases and properties.
    fn ask(&mut self, mut atom: Vec<u32>) -> Option<UnitSet> {
        atom.push('+'.into());
        *self.known.entry(atom).or_insert_with_key(|atom| {
            let (units, mut set) = (std::array::from_fn::<u16, 256, _>(|unit| unit as u16), [false; 256]);
            let runs = backtracker::compile(atom, self.source.flags).ok()?;
            runs.find_from_ucs2(&units, 0).for_each(|run| set[run.range].fill(true));
            Some(set)
        })
    }

    /// Whether the term is certain to match nothing beyond Latin-1.
    pub(crate) fn is_narrow(&self, term: &Term<'_>) -> bool {
        let narrow_escape = |kind| matches!(kind, CharacterClassEscapeKind::D | CharacterClassEscapeKind::W);
        let narrow_item = |item: &CharacterClassContents<'_>| match item {
            CharacterClassContents::Character(character) => character.value < 256,
            CharacterClassContents::CharacterClassRange(range) => range.max.value < 256,
            CharacterClassContents::CharacterClassEscape(escape) => narrow_escape(escape.kind),
            _ => false,
        };
        !self.source.flags.has(Flags::IGNORE_CASE)
            && match term {
                Term::Character(character) => character.value < 256,
                Term::CharacterClassEscape(escape) => narrow_escape(escape.kind),
                Term::CharacterClass(class) => !class.negative && class.body.iter().all(narrow_item),
                _ => false,
            }
    }
}
