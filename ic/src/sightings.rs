//! A small, lossy memory of the computed keys that have been seen once.

use alloc::boxed::Box;
use alloc::vec;

const PLACES: usize = 1024;
const FREE: u16 = 0;

#[derive(Default)]
pub(crate) struct Sightings {
    marks: Box<[u16]>,
    random: u32,
}

impl Sightings {
    /// A number whose high bits are as good as random.
    pub(crate) fn random(&mut self) -> u32 {
        self.random = self.random.wrapping_mul(0x2c92_77b5).wrapping_add(1);
        self.random
    }

    /// Whether `hash` has been noted. If so it is forgotten, and if not it may be noted.
    pub(crate) fn repeats(&mut self, hash: u64) -> bool {
        if self.marks.is_empty() {
            self.marks = vec![FREE; PLACES].into();
        }
        let coin = self.random() >> 31;
        let mark = (hash >> 48) as u16 | 1;
        let place = &mut self.marks[hash as usize % PLACES];
        if *place == mark {
            *place = FREE;
            return true;
        }
        // Keys that share a place and take turns would evict each other for ever, so a coin decides.
        if *place == FREE || coin == 0 {
            *place = mark;
        }
        false
    }
}
