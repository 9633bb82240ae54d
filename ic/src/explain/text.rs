//! A report in words, and text that a terminal will show and not obey.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::{self, Display, Formatter, Write};

use hidden_class_shapes::Conversions;

use super::{Access, Cause, Report, SiteReport, Step};

/// The most items that a sentence names.
pub(super) const MAX_LISTED: usize = 4;

/// Whether a character would move the cursor, start an escape sequence, or reorder the text around it; or is
/// none that XML allows.
pub fn is_obeyed(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// Displays text on one line, with each character that [would be obeyed](is_obeyed) as an escape.
#[derive(Clone, Copy, Debug)]
pub struct Printable<'a>(pub &'a str);

impl Display for Printable<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0
            .chars()
            .try_for_each(|it| if is_obeyed(it) { it.escape_default().fmt(f) } else { f.write_char(it) })
    }
}

/// Displays a number, with its thousands marked, and a noun that agrees with it.
#[derive(Clone, Copy, Debug)]
pub struct Count<'a>(pub u64, pub &'a str);

impl Display for Count<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (digits, noun) = (self.0.to_string(), self.1);
        for (at, digit) in digits.char_indices() {
            write!(f, "{}{digit}", if at > 0 && (digits.len() - at) % 3 == 0 { "," } else { "" })?;
        }
        match self.0 {
            1 => write!(f, " {noun}"),
            _ => write!(f, " {noun}{}", if noun.ends_with('s') { "es" } else { "s" }),
        }
    }
}

pub(super) fn list(items: impl ExactSizeIterator<Item = String>) -> String {
    let more = items.len().saturating_sub(MAX_LISTED);
    let mut items: Vec<_> = items.take(MAX_LISTED).collect();
    let last = if more > 0 { format!("{more} more") } else { items.pop().unwrap_or_default() };
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

pub(super) fn quoted_list<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> String {
    list(names.map(|name| format!("`{name}`")))
}

impl Display for Access {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Load => "load",
            Self::Store => "store",
            Self::Define => "define",
            Self::Delete => "delete",
        })
    }
}

impl Display for Step {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Root(name) => Printable(name.as_deref().unwrap_or("(unnamed)")).fmt(f),
            Self::Property { key, attributes } if attributes.is_empty() => Printable(key).fmt(f),
            Self::Property { key, attributes } => write!(f, "{} ({})", Printable(key), Printable(attributes)),
            Self::Closed => f.write_str("(not extensible)"),
            Self::Prototype(Some(name)) => write!(f, "({} itself)", Printable(name)),
            Self::Prototype(None) => f.write_str("(a prototype)"),
            Self::Dictionary(Some(reason)) => write!(f, "(dictionary: {})", Printable(&reason.to_string())),
            Self::Dictionary(None) => f.write_str("(dictionary)"),
        }
    }
}

impl Display for Cause {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}.", Printable(&self.text))?;
        if self.shapes > 1
            && !matches!(self.kind, super::CauseKind::Prototypes | super::CauseKind::FreshPrototypes)
        {
            let bound = if self.is_sample { "at least " } else { "" };
            write!(f, " Likewise for {bound}{}.", Count(self.shapes as u64 - 1, "more shape"))?;
        }
        Ok(())
    }
}

impl Display for SiteReport {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match &self.key {
            Some(key) => write!(f, "{} `{}`", self.access, Printable(key))?,
            None => write!(f, "{} by computed key", self.access)?,
        }
        let counters = self.counters;
        let [shapes, hits, misses] = [
            Count(counters.shapes as u64, "shape"),
            Count(counters.hits, "hit"),
            Count(counters.misses, "miss"),
        ];
        write!(f, ": {shapes}, {hits}, {misses}")?;
        match counters.invalidations {
            0 => Ok(()),
            count => write!(f, ", {}", Count(count, "invalidation")),
        }
    }
}

impl Report {
    /// One of the [`dictionaries`](Self::dictionaries), as a line.
    pub fn describe(&self, made: &Conversions) -> String {
        let (place, objects) = (self.place(made.position), Count(made.count, "object"));
        let result = if made.count == 1 { "a dictionary" } else { "dictionaries" };
        Printable(&format!("{place}: {objects} became {result}, because {}.", made.reason)).to_string()
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} ran; {} slow.", Count(self.sites.len() as u64, "site"), self.slow_sites().count())?;
        for site in self.slow_sites() {
            writeln!(f, "{}: {site}", Printable(self.place(site.position)))?;
            site.causes.iter().try_for_each(|cause| writeln!(f, "  {cause}\n  {}", cause.kind.remedy()))?;
        }
        self.dictionaries.iter().try_for_each(|made| writeln!(f, "{}", self.describe(made)))?;
        if self.complete { Ok(()) } else { writeln!(f, "Not everything was recorded.") }
    }
}
