//! Where a match and its groups lie.

use std::ops::Range;

use regex_automata::util::primitives::NonMaxUsize;

/// The result of a search. One value can serve many searches without allocating.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Captures {
    /// The start and end of each group.
    pub(crate) slots: Vec<Option<NonMaxUsize>>,
}

impl Captures {
    /// The whole match.
    #[inline]
    pub fn span(&self) -> Range<usize> {
        self.get(0).unwrap_or_default()
    }

    /// What a group matched, if it took part. Group 0 is the whole match.
    #[inline]
    pub fn get(&self, group: usize) -> Option<Range<usize>> {
        Some((*self.slots.get(2 * group)?)?.get()..(*self.slots.get(2 * group + 1)?)?.get())
    }

    pub(crate) fn set(&mut self, groups: impl Iterator<Item = Option<Range<usize>>>) {
        self.slots.clear();
        for group in groups {
            self.slots
                .extend(group.map_or([None; 2], |range| [range.start, range.end].map(NonMaxUsize::new)));
        }
    }
}
