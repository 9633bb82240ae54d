//! The report for a terminal.

use std::fmt::{self, Display, Formatter};

use hidden_class_vm::Location;
use hidden_class_vm::explain::{CauseKind, Count, Departure, Position, Printable};

use super::Findings;

/// The most characters of a line to show from a place on. A `Location` has a few more, if the line does.
const AFTER: usize = 55;
/// The most causes of a site, and exits of a function.
const MAX_DETAILS: usize = 3;
const INDENT: &str = "    ";

pub struct Text<'a> {
    pub findings: &'a Findings,
    pub top: usize,
}

fn place(at: &Location) -> String {
    format!("{}:{}:{}", Printable(&at.file), at.line, at.column)
}

/// The line, or the part of a long one that is around the place, and a mark below that.
fn excerpt(f: &mut Formatter<'_>, at: &Location) -> fmt::Result {
    let shown = |text: &str| Printable(&text.replace('\t', " ")).to_string();
    let is_cut = at.before.chars().count() + 1 < at.column as usize && !at.before.trim().is_empty();
    let before = format!("{}{}", if is_cut { "…" } else { "" }, shown(at.before.trim_start()));
    let after: String = at.after.chars().take(AFTER).collect();
    let dots = if after.len() < at.after.len() { "…" } else { "" };
    let width = unicode_width::UnicodeWidthStr::width(&*before);
    writeln!(f, "{INDENT}| {before}{}{dots}\n{INDENT}| {:width$}^", shown(after.trim_end()), "")
}

fn rest(f: &mut Formatter<'_>, indent: &str, count: usize, shown: usize, noun: &str) -> fmt::Result {
    match count.saturating_sub(shown) {
        0 => Ok(()),
        left => writeln!(f, "{indent}… and {}.", Count(left as u64, noun)),
    }
}

impl Text<'_> {
    fn excerpt_at(&self, f: &mut Formatter<'_>, position: Option<Position>) -> fmt::Result {
        let location = position.and_then(|position| self.findings.explanation.sources.locate(position));
        location.map_or(Ok(()), |location| excerpt(f, &location))
    }

    fn sites(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let report = &self.findings.explanation.report;
        let (totals, slow) = (report.totals(), report.slow_sites().count());
        let (sites, shapes) =
            (Count(report.sites.len() as u64, "site"), Count(totals.shapes as u64, "shape"));
        let (hits, misses) = (Count(totals.hits, "hit"), Count(totals.misses, "miss"));
        writeln!(f, "== Slow sites: {slow} of {sites}, which met {shapes}, with {hits} and {misses}")?;
        if !report.complete {
            writeln!(f, "There was no room to record everything, so some sites and shapes are missing.")?;
        }
        for (site, rank) in report.slow_sites().take(self.top).zip(1..) {
            let (place, cost) = (Printable(report.place(site.position)), site.counters.cost());
            writeln!(f, "\n{:<4}{place}  {site}; cost {cost}", format!("{rank}. "))?;
            self.excerpt_at(f, site.position)?;
            for cause in site.causes.iter().take(MAX_DETAILS) {
                writeln!(f, "{INDENT}Cause:  {cause}\n{INDENT}Remedy: {}", cause.kind.remedy())?;
            }
            rest(f, INDENT, site.causes.len(), MAX_DETAILS, "lesser cause")?;
        }
        rest(f, "\n", slow, self.top, "more slow site")
    }

    fn dictionaries(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let report = &self.findings.explanation.report;
        if !report.dictionaries.is_empty() {
            writeln!(f, "\n== Objects that became dictionaries")?;
            writeln!(f, "Nothing is cached about a dictionary. {}", CauseKind::Dictionary.remedy())?;
        }
        for made in report.dictionaries.iter().take(self.top) {
            writeln!(f, "\n{}", report.describe(made))?;
            self.excerpt_at(f, made.position)?;
        }
        rest(f, "\n", report.dictionaries.len(), self.top, "more place")
    }

    fn departures(&self, f: &mut Formatter<'_>, departures: &[Departure]) -> fmt::Result {
        writeln!(f, "\n== Functions that left compiled code: {}", departures.len())?;
        for departure in departures.iter().take(self.top) {
            let name = if departure.function.is_empty() { "(unnamed)" } else { &departure.function };
            write!(f, "\n{}  {}: ", place(&departure.location), Printable(name))?;
            let exits = Count(departure.exits.iter().map(|exit| exit.count).sum(), "exit");
            let (compiled, discarded) =
                (Count(departure.compiled, "time"), Count(departure.discarded, "time"));
            writeln!(f, "{exits}; compiled {compiled}, given up {discarded}")?;
            if departure.function.is_empty() {
                excerpt(f, &departure.location)?;
            }
            if let Some(refusal) = departure.refusal {
                writeln!(f, "{INDENT}It is hot, but is interpreted because {refusal}. Split it up.")?;
            }
            for exit in departure.exits.iter().take(MAX_DETAILS) {
                let (times, place) = (Count(exit.count, "time"), place(&exit.location));
                writeln!(f, "{INDENT}Left {times} at {place}, because {}.", exit.reason)?;
                excerpt(f, &exit.location)?;
            }
            rest(f, INDENT, departure.exits.len(), MAX_DETAILS, "more place")?;
        }
        rest(f, "\n", departures.len(), self.top, "more function")
    }
}

impl Display for Text<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.sites(f)?;
        self.dictionaries(f)?;
        self.findings.departures.as_ref().map_or(Ok(()), |departures| self.departures(f, departures))
    }
}
