//! The new failures, the pass rates by folder, and the totals.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::io::{self, Write};

use crate::Outcome;
use crate::lists::Scope;

#[derive(Clone, Copy, Default)]
struct Rate {
    passed: usize,
    run: usize,
}

impl Rate {
    fn count(&mut self, passed: bool) {
        self.passed += usize::from(passed);
        self.run += 1;
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Rounded down, so that 100% means all.
        let percent = (self.passed * 10_000 / self.run) as f64 / 100.0;
        write!(f, "{:>6} / {:<6} {percent:>6.2}%", self.passed, self.run)
    }
}

#[derive(Default)]
pub struct Report<'a> {
    /// The tests in scope, and whether each passed.
    results: Vec<(&'a str, bool)>,
    new_failures: Vec<(&'a str, &'a str)>,
    /// The known failures that did not fail.
    stale: Vec<&'a str>,
}

impl<'a> Report<'a> {
    pub fn new(outcomes: impl Iterator<Item = (&'a str, &'a Outcome)>, known: BTreeSet<String>) -> Self {
        let mut report = Self::default();
        for (test, outcome) in outcomes {
            match (outcome, known.contains(test)) {
                (Outcome::Failed(cause), false) => report.new_failures.push((test, cause)),
                (Outcome::Passed | Outcome::OutOfScope, true) => report.stale.push(test),
                _ => {}
            }
            if *outcome != Outcome::OutOfScope {
                report.results.push((test, *outcome == Outcome::Passed));
            }
        }
        report
    }

    pub fn is_as_known(&self) -> bool {
        self.new_failures.is_empty() && self.stale.is_empty()
    }

    pub fn write(
        &self,
        out: &mut dyn Write,
        scope: &Scope,
        group: Option<usize>,
        depth: usize,
    ) -> io::Result<()> {
        match group {
            Some(named) => self.write_groups(out, named)?,
            None => self
                .new_failures
                .iter()
                .try_for_each(|(test, cause)| writeln!(out, "FAIL {test}: {cause}"))?,
        }
        self.stale
            .iter()
            .try_for_each(|test| writeln!(out, "FIXED {test}: take it out of known_failures.toml"))?;

        let (mut folders, mut totals) = (BTreeMap::<_, Rate>::new(), BTreeMap::<_, Rate>::new());
        for &(test, passed) in &self.results {
            let end = test.match_indices('/').take(depth).last().map_or(0, |(end, _)| end);
            folders.entry(&test[..end]).or_default().count(passed);
            let total = if scope.is_object_model(test) { "object_model" } else { "all else" };
            totals.entry(total).or_default().count(passed);
        }
        let width = folders.keys().chain(totals.keys()).map(|name| name.len()).max().unwrap_or_default();
        folders.iter().try_for_each(|(name, rate)| writeln!(out, "{name:width$} {rate}"))?;
        writeln!(out)?;
        totals.iter().rev().try_for_each(|(name, rate)| writeln!(out, "{name:width$} {rate}"))?;
        let (failed, new) =
            (self.results.iter().filter(|(_, passed)| !passed).count(), self.new_failures.len());
        writeln!(out, "Failures: {new} new, {} known, {} fixed", failed - new, self.stale.len())
    }

    /// The commonest message comes last, where a terminal shows it.
    fn write_groups(&self, out: &mut dyn Write, named: usize) -> io::Result<()> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        self.new_failures.iter().for_each(|(test, cause)| groups.entry(cause).or_default().push(test));
        let mut groups: Vec<_> = groups.into_iter().collect();
        groups.sort_by_key(|(_, tests)| tests.len());
        for (cause, tests) in groups {
            writeln!(out, "{:>5} × {cause}", tests.len())?;
            tests.iter().take(named).try_for_each(|test| writeln!(out, "        {test}"))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_listed_failure_and_an_unlisted_pass_are_as_known() {
        let as_known = |outcome: Outcome, listed: bool| {
            let known = listed.then(|| "a/b.js".to_owned()).into_iter().collect();
            Report::new([("a/b.js", &outcome)].into_iter(), known).is_as_known()
        };
        assert!(as_known(Outcome::Passed, false) && as_known(Outcome::Failed("why".into()), true));
        assert!(!as_known(Outcome::Passed, true) && !as_known(Outcome::Failed("why".into()), false));
    }
}
