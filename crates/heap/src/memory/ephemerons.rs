//! Weak pairs in a major collection: a value is alive only if its key is.
//!
//! Lists of pairs are put off until nothing else is left to trace. A value whose key is still unmarked
//! then waits under that key, so a chain of *n* pairs takes O(*n*) in any order.

use foldhash::fast::FixedState;
use hashbrown::HashMap;

use super::block::YOUNG;
use crate::cell::Cell;
use crate::{Value, Values};

#[derive(Default)]
pub(super) struct Ephemerons {
    lists: Vec<Values>,
    /// How many of the lists have been read.
    read: usize,
    waiting: HashMap<Cell, Vec<Value>, FixedState>,
}

fn unmarked(key: Value) -> Option<Cell> {
    key.cell().filter(|cell| cell.state() == YOUNG)
}

fn pairs(list: Values) -> impl Iterator<Item = (usize, Value, Value)> {
    (0..list.len() / 2).filter_map(move |pair| Some((pair * 2, list.get(pair * 2)?, list.get(pair * 2 + 1)?)))
}

impl Ephemerons {
    pub(super) fn put_off(&mut self, list: Values) {
        self.lists.push(list);
    }

    /// Reads a list that was put off, if there is one, and gives the values whose keys are marked.
    pub(super) fn read_next(&mut self) -> Option<Vec<Value>> {
        let list = *self.lists.get(self.read)?;
        self.read += 1;
        // A list of odd length ends with a value that has no key.
        let mut alive = Vec::from_iter(list.get(list.len() & !1));
        for (_, key, value) in pairs(list) {
            match unmarked(key) {
                Some(key) => self.waiting.entry(key).or_default().push(value),
                None => alive.push(value),
            }
        }
        Some(alive)
    }

    /// The values that have waited for a cell that is now marked.
    #[inline]
    pub(super) fn release(&mut self, key: Cell) -> Option<Vec<Value>> {
        if self.waiting.is_empty() { None } else { self.waiting.remove(&key) }
    }

    /// Empties the pairs whose keys are dead.
    pub(super) fn sweep(self) {
        for list in self.lists {
            for (place, ..) in pairs(list).filter(|&(_, key, _)| unmarked(key).is_some()) {
                list.try_set(place, Value::EMPTY);
                list.try_set(place + 1, Value::EMPTY);
            }
        }
    }
}
