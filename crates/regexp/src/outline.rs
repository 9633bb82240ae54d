//! What must be known of a pattern before its first search.

use oxc_regular_expression::ast::{
    BoundaryAssertionKind, CapturingGroup, Character, CharacterClass, CharacterKind, Disjunction,
    IgnoreGroup, Pattern, Term, UnicodePropertyEscape,
};
use oxc_regular_expression::visit::{Visit, walk};

use crate::{Error, Flags};

const STRINGS: &str = "Classes of strings";

#[derive(Default)]
pub(crate) struct Outline {
    /// Where each capturing group starts in the pattern.
    pub(crate) openings: Vec<u32>,
    /// The name and number of each group that has a name, in order.
    pub(crate) names: Vec<(String, usize)>,
    /// Whether it can match only at the start of the text.
    pub(crate) anchored: bool,
    /// What it uses from later editions of the language.
    unsupported: Option<&'static str>,
    /// For [`Source::escapes`](crate::syntax::Source::escapes).
    pub(crate) escapes: Vec<(std::ops::Range<usize>, u32)>,
}

impl Outline {
    pub(crate) fn of(pattern: &Pattern<'_>, flags: Flags) -> Result<Self, Error> {
        let anchored = !flags.has(Flags::MULTILINE) && is_anchored(&pattern.body);
        let mut outline = Self { anchored, ..Self::default() };
        outline.visit_pattern(pattern);
        outline
            .unsupported
            .map_or(Ok(outline), |feature| Err(Error::Pattern(format!("{feature} are not supported"))))
    }

    /// The number of groups, counting the whole match.
    #[inline]
    pub(crate) fn groups(&self) -> usize {
        1 + self.openings.len()
    }
}

impl<'a> Visit<'a> for Outline {
    fn visit_capturing_group(&mut self, group: &CapturingGroup<'a>) {
        self.openings.push(group.span.start);
        self.names.extend(group.name.map(|name| (unescape(name.as_str()), self.openings.len())));
        walk::walk_capturing_group(self, group);
    }

    fn visit_ignore_group(&mut self, group: &IgnoreGroup<'a>) {
        self.unsupported = self.unsupported.or(group.modifiers.is_some().then_some("Modifiers"));
        walk::walk_ignore_group(self, group);
    }

    fn visit_character_class(&mut self, class: &CharacterClass<'a>) {
        self.unsupported = self.unsupported.or(class.strings.then_some(STRINGS));
        walk::walk_character_class(self, class);
    }

    fn visit_unicode_property_escape(&mut self, escape: &UnicodePropertyEscape<'a>) {
        self.unsupported = self.unsupported.or(escape.strings.then_some(STRINGS));
    }

    fn visit_character(&mut self, character: &Character) {
        use CharacterKind::{Identifier, Octal1, Octal2, Octal3, UnicodeEscape};
        if matches!(character.kind, Identifier | Octal1 | Octal2 | Octal3 | UnicodeEscape) {
            self.escapes.push((character.span.start as usize..character.span.end as usize, character.value));
        }
    }
}

/// A valid name, with its `\u` escapes replaced.
pub(crate) fn unescape(name: &str) -> String {
    let mut parts = name.split("\\u");
    let mut units: Vec<u16> = parts.next().unwrap_or_default().encode_utf16().collect();
    for part in parts {
        let braced = part.strip_prefix('{').and_then(|part| part.split_once('}'));
        let (digits, rest) = braced.or_else(|| part.split_at_checked(4)).unwrap_or_default();
        let code = u32::from_str_radix(digits, 16).unwrap_or_default();
        match char::from_u32(code) {
            Some(character) => units.extend_from_slice(character.encode_utf16(&mut [0; 2])),
            None => units.push(code as u16),
        }
        units.extend(rest.encode_utf16());
    }
    String::from_utf16_lossy(&units)
}

fn is_anchored(choice: &Disjunction<'_>) -> bool {
    fn anchors(term: &Term<'_>) -> bool {
        match term {
            Term::BoundaryAssertion(assertion) => assertion.kind == BoundaryAssertionKind::Start,
            Term::CapturingGroup(group) => is_anchored(&group.body),
            Term::IgnoreGroup(group) => is_anchored(&group.body),
            Term::Quantifier(repeat) => repeat.min > 0 && anchors(&repeat.body),
            _ => false,
        }
    }
    // Whatever comes before a `^` can only have matched nothing.
    choice.body.iter().all(|sequence| sequence.body.iter().any(anchors))
}

fn has_nullable(choice: &Disjunction<'_>) -> bool {
    choice.body.iter().any(|sequence| sequence.body.iter().all(is_nullable))
}

/// Whether a term might match without consuming anything.
pub(crate) fn is_nullable(term: &Term<'_>) -> bool {
    match term {
        Term::BoundaryAssertion(_) | Term::LookAroundAssertion(_) => true,
        Term::IndexedReference(_) | Term::NamedReference(_) => true,
        Term::CapturingGroup(group) => has_nullable(&group.body),
        Term::IgnoreGroup(group) => has_nullable(&group.body),
        Term::Quantifier(repeat) => repeat.min == 0 || is_nullable(&repeat.body),
        _ => false,
    }
}
