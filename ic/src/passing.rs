//! Answers by shape and word that hold for a while, of any type that the host likes.

use alloc::boxed::Box;
use alloc::vec;
use core::num::NonZeroU64;

use hidden_class_shapes::ShapeId;

use crate::pairs::{grown, hash};

/// The most entries, as a power of two.
const LAST_BITS: u32 = 14;

/// What a JIT probes in an empty table: two entries for no shape.
static NOTHING: [[u64; 4]; 2] = [[0; 4]; 2];

/// Two pairs that meet in [`Pairs`](crate::Pairs) seldom do here too.
#[inline]
fn place(shape: ShapeId, key: u64, shift: u64) -> usize {
    hash(key, shape.to_bits(), shift)
}

/// What a JIT reads, on each probe, to find an entry of some [`PassingPairs`].
///
/// The entry is four words, at index `(key * SCATTER + id * KEY_FACTOR) >> shift` from `start`: the shape's
/// [bits](ShapeId::to_bits), the key, the epoch and the answer.
#[derive(Debug)]
#[repr(C)]
pub struct PassingLayout {
    /// The address of the first entry.
    pub start: usize,
    /// What the hash is shifted by.
    pub shift: u64,
}

/// Answers that [`Pairs`](crate::Pairs) cannot hold, each for one [epoch](crate::Model::prototype_epoch). They keep
/// nothing alive, so [`clear`](Self::clear) them whenever keys, shapes or prototypes may be freed.
///
/// It takes no memory before its first use, and grows with the pairs that it meets, up to 16,384 entries.
pub struct PassingPairs<T> {
    layout: PassingLayout,
    entries: Box<[Passing<T>]>,
    /// The latest epoch, and the entries that have been written since that came or the table grew.
    epoch: u64,
    taken: usize,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Passing<T> {
    shape: ShapeId,
    key: u64,
    epoch: u64,
    answer: Option<T>,
}

impl<T: Copy> PassingPairs<T> {
    /// The answer that has been inserted in this epoch, unless another has taken its place.
    #[inline]
    pub fn get(&self, shape: ShapeId, key: u64, epoch: u64) -> Option<T> {
        let entry = self.entries.get(place(shape, key, self.layout.shift))?;
        if (entry.shape, entry.key, entry.epoch) == (shape, key, epoch) { entry.answer } else { None }
    }

    /// Remembers an answer, unless the shape is that of a dictionary which is no prototype.
    pub fn insert(&mut self, shape: ShapeId, key: u64, epoch: u64, answer: T) {
        if shape.is_volatile() {
            return;
        }
        if epoch > self.epoch {
            (self.epoch, self.taken) = (epoch, 0);
        }
        if let Some(bits) = grown(self.entries.len(), self.taken, LAST_BITS) {
            self.grow(bits, epoch);
        }
        self.put(Passing { shape, key, epoch, answer: Some(answer) });
    }

    fn put(&mut self, new: Passing<T>) {
        self.entries[place(new.shape, new.key, self.layout.shift)] = new;
        self.taken += 1;
    }

    #[cold]
    fn grow(&mut self, bits: u32, epoch: u64) {
        let vacant = Passing { shape: ShapeId::NONE, key: 0, epoch: 0, answer: None };
        let old = core::mem::replace(&mut self.entries, vec![vacant; 1 << bits].into());
        self.layout =
            PassingLayout { start: self.entries.as_ptr().expose_provenance(), shift: (64 - bits).into() };
        self.taken = 0;
        old.iter()
            .filter(|entry| entry.answer.is_some() && entry.epoch == epoch)
            .for_each(|&entry| self.put(entry));
    }

    /// Forgets every answer.
    pub fn clear(&mut self) {
        *self = Self::default();
    }
}

impl PassingPairs<NonZeroU64> {
    /// Its layout, which stays at this address while the pairs are not moved.
    pub fn publish(&self) -> &PassingLayout {
        &self.layout
    }
}

impl<T> Default for PassingPairs<T> {
    fn default() -> Self {
        let layout = PassingLayout { start: NOTHING.as_ptr().expose_provenance(), shift: 63 };
        Self { layout, entries: Box::default(), epoch: 0, taken: 0 }
    }
}
