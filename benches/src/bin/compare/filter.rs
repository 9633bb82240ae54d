//! Chooses programs by name.

use crate::error::Error;

/// The filters of the command line. Each must match something, so that a typo cannot pass for a run.
pub struct Filter<'a> {
    patterns: &'a [String],
    unmatched: Vec<&'a String>,
}

impl<'a> Filter<'a> {
    /// With no patterns, every program is chosen.
    pub fn new(patterns: &'a [String]) -> Self {
        Self { patterns, unmatched: patterns.iter().collect() }
    }

    /// Keeps the programs whose name contains a pattern, or all if a pattern is `suite`. Ignores case.
    pub fn select<T: AsRef<str>>(&mut self, suite: &str, programs: impl IntoIterator<Item = T>) -> Vec<T> {
        programs.into_iter().filter(|program| self.accept(suite, program.as_ref())).collect()
    }

    fn accept(&mut self, suite: &str, program: &str) -> bool {
        let program = program.to_lowercase();
        let matches =
            |pattern: &str| pattern.eq_ignore_ascii_case(suite) || program.contains(&pattern.to_lowercase());
        self.unmatched.retain(|pattern| !matches(pattern));
        self.patterns.is_empty() || self.patterns.iter().any(|pattern| matches(pattern))
    }

    /// Fails if a pattern has matched nothing.
    pub fn finish(self) -> Result<(), Error> {
        self.unmatched.first().map_or(Ok(()), |&pattern| Err(Error::UnmatchedFilter(pattern.clone())))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_pattern_selects_everything() {
        assert_eq!(Filter::new(&[]).select("kernels", ["getter", "literal"]), ["getter", "literal"]);
    }

    #[test]
    fn a_pattern_is_part_of_a_name_or_a_whole_suite() {
        let patterns = ["delta".to_owned(), "memory".to_owned()];
        let mut filter = Filter::new(&patterns);
        assert_eq!(filter.select("octane", ["Richards", "DeltaBlue"]), ["DeltaBlue"]);
        assert_eq!(filter.select("memory", ["mem-2", "mem-4"]), ["mem-2", "mem-4"]);
        assert!(filter.finish().is_ok());
    }

    #[test]
    fn a_pattern_that_matches_nothing_is_an_error() {
        let patterns = ["getter".to_owned(), "gettr".to_owned()];
        let mut filter = Filter::new(&patterns);
        filter.select("kernels", ["getter"]);
        assert!(matches!(filter.finish(), Err(Error::UnmatchedFilter(pattern)) if pattern == "gettr"));
    }
}
