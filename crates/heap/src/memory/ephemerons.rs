//! Weak pairs in a major collection: a value is alive only if its key is.
//!
//! Lists of pairs are put off until nothing else is left to trace. A value whose key is still unmarked
//! then waits under that key, so a chain of *n* pairs takes O(*n*) in any order.

use std::ops::Range;

use foldhash::fast::FixedState;
use hashbrown::HashMap;

use super::tracer::BATCH_WORDS;
use crate::cell::Cell;
use crate::{Value, Values};

/// Some pairs of a list, by the index of the first key and of the end.
type Pairs = (Values, Range<usize>);

#[derive(Default)]
pub(super) struct Ephemerons {
    unread: Vec<Pairs>,
    /// Those that had an unmarked key when they were read.
    doubtful: Vec<Pairs>,
    waiting: HashMap<Cell, Vec<Value>, FixedState>,
}

/// The key at an index, if it has none of the `marks`.
fn unmarked(list: Values, index: usize, marks: u8) -> Option<Cell> {
    // A list of odd length ends with a value that has no key.
    list.get(index + 1).and(list.get(index))?.cell().filter(|cell| !cell.has_mark(marks))
}

impl Ephemerons {
    /// Notes the pairs that lie in these words of a list's cell, even in part.
    pub(super) fn put_off(&mut self, list: Values, words: Range<usize>) {
        self.unread.push((list, (words.start - 1) & !1..words.end - 1));
    }

    /// Reads some pairs that were put off, if there are any. Gives their number, and the values whose keys
    /// are marked.
    pub(super) fn read_next(&mut self, marks: u8) -> Option<(usize, Vec<Value>)> {
        let (list, mut indices) = self.unread.pop()?;
        if indices.len() > BATCH_WORDS {
            self.unread.push((list, indices.start + BATCH_WORDS..indices.end));
            indices.end = indices.start + BATCH_WORDS;
        }
        let (mut alive, mut is_doubtful) = (Vec::new(), false);
        for index in indices.clone().step_by(2) {
            let value = list.get(index + 1).or(list.get(index));
            match unmarked(list, index, marks) {
                Some(key) => {
                    is_doubtful = true;
                    self.waiting.entry(key).or_default().extend(value);
                }
                None => alive.extend(value),
            }
        }
        self.doubtful.extend(is_doubtful.then(|| (list, indices.clone())));
        Some((indices.len() / 2, alive))
    }

    /// The values that have waited for a cell that is now marked.
    #[inline]
    pub(super) fn release(&mut self, key: Cell) -> Option<Vec<Value>> {
        if self.waiting.is_empty() { None } else { self.waiting.remove(&key) }
    }

    /// Empties the pairs whose keys are dead.
    pub(super) fn sweep(self, marks: u8) {
        for (list, indices) in self.doubtful {
            for index in indices.step_by(2).filter(|&index| unmarked(list, index, marks).is_some()) {
                list.try_set(index, Value::EMPTY);
                list.try_set(index + 1, Value::EMPTY);
            }
        }
    }
}
