//! Which characters a character, a dot or a class matches.
//!
//! regress is asked, a page of code points at a time, so Unicode's properties and folding are defined only there.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;
use oxc_regular_expression::ast::{CharacterClassContents, CharacterClassEscapeKind, Term};

use crate::syntax::{Source, plain_character};
use crate::{Error, Flags, case};

const PAGE: usize = 256;
/// The most sets to remember. The same few recur in most patterns.
const MAX_KNOWN: usize = 512;

/// Whether each code point of a page belongs.
pub(crate) type Page = [bool; PAGE];

type Known = HashMap<(Vec<u32>, Flags), Rc<Set>>;

thread_local! {
    static KNOWN: RefCell<Known> = RefCell::default();
}

pub(crate) struct Set {
    pub(crate) latin1: Page,
    definition: Definition,
    /// The other pages, as bits, once they are needed.
    pages: RefCell<Vec<Option<[u64; PAGE / 64]>>>,
}

enum Definition {
    /// Matches runs of members.
    Runs(regress::Regex),
    /// The same term where case matters, and whether it is a negated class.
    AnyCase(Rc<Set>, bool),
}

impl Definition {
    fn page(&self, page: usize) -> Page {
        match self {
            Self::Runs(runs) => ask(runs, page),
            Self::AnyCase(exact, negated) => std::array::from_fn(|offset| {
                case::variants((page * PAGE + offset) as u32).any(|unit| exact.contains(unit) != *negated)
                    != *negated
            }),
        }
    }
}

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

fn ask(runs: &regress::Regex, page: usize) -> Page {
    let (mut units, mut members) = (Vec::with_capacity(2 * PAGE), [false; PAGE]);
    for code in (page * PAGE..(page + 1) * PAGE).map(|code| code as u32) {
        match char::from_u32(code) {
            Some(character) => units.extend_from_slice(character.encode_utf16(&mut [0; 2])),
            // A page has only one kind of surrogate, so they make no pairs.
            None => units.push(code as u16),
        }
    }
    let width = units.len() / PAGE;
    runs.find_from_utf16(&units, 0)
        .for_each(|run| members[run.start() / width..run.end() / width].fill(true));
    members
}

impl Set {
    /// The set of a term that matches one character.
    pub(crate) fn of(term: &Term<'_>, source: &Source) -> Result<Rc<Self>, Error> {
        let span = match term {
            Term::Character(character) => {
                return Self::of_atom(plain_character(character.value), source.flags);
            }
            Term::Dot(dot) => dot.span,
            Term::CharacterClassEscape(escape) => escape.span,
            Term::UnicodePropertyEscape(escape) => escape.span,
            Term::CharacterClass(class) => class.span,
            _ => unreachable!("callers handle the terms that are not one character"),
        };
        Self::of_atom(source.plain(span.start as usize..span.end as usize), source.flags)
    }

    pub(crate) fn of_atom(atom: Vec<u32>, flags: Flags) -> Result<Rc<Self>, Error> {
        let key = (atom, flags.for_characters());
        if let Some(set) = KNOWN.with_borrow(|known| known.get(&key).cloned()) {
            return Ok(set);
        }
        let definition = if flags.has(Flags::IGNORE_CASE) && !flags.by_code_point() {
            let exact = Self::of_atom(key.0.clone(), flags.without(Flags::IGNORE_CASE))?;
            Definition::AnyCase(exact, key.0.starts_with(&['['.into(), '^'.into()]))
        } else {
            Definition::Runs(compile(&[&key.0[..], &['+'.into()]].concat(), flags)?)
        };
        let set = Rc::new(Self { latin1: definition.page(0), definition, pages: RefCell::default() });
        KNOWN.with_borrow_mut(|known| {
            if known.len() == MAX_KNOWN {
                known.clear();
            }
            known.insert(key, set.clone());
        });
        Ok(set)
    }

    #[inline]
    pub(crate) fn contains(&self, code: u32) -> bool {
        self.latin1.get(code as usize).copied().unwrap_or_else(|| self.contains_wide(code as usize))
    }

    fn contains_wide(&self, code: usize) -> bool {
        let mut pages = self.pages.borrow_mut();
        if pages.len() <= code / PAGE {
            pages.resize(code / PAGE + 1, None);
        }
        let bits = pages[code / PAGE].get_or_insert_with(|| {
            let members = self.definition.page(code / PAGE);
            std::array::from_fn(|word| (0..64).map(|bit| u64::from(members[word * 64 + bit]) << bit).sum())
        });
        bits[code % PAGE / 64] >> (code % 64) & 1 != 0
    }
}

/// Whether a term is certain to match nothing beyond Latin-1.
pub(crate) fn is_narrow(term: &Term<'_>, flags: Flags) -> bool {
    let narrow_escape = |kind| matches!(kind, CharacterClassEscapeKind::D | CharacterClassEscapeKind::W);
    let narrow_item = |item: &CharacterClassContents<'_>| match item {
        CharacterClassContents::Character(character) => character.value < 256,
        CharacterClassContents::CharacterClassRange(range) => range.max.value < 256,
        CharacterClassContents::CharacterClassEscape(escape) => narrow_escape(escape.kind),
        _ => false,
    };
    !flags.has(Flags::IGNORE_CASE)
        && match term {
            Term::Character(character) => character.value < 256,
            Term::CharacterClassEscape(escape) => narrow_escape(escape.kind),
            Term::CharacterClass(class) => !class.negative && class.body.iter().all(narrow_item),
            _ => false,
        }
}
