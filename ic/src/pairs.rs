//! Answers by shape and key together, for accesses whose key is computed.
//!
//! The host names each key by a word, such as its address. Both caches have a fixed size, which they take at
//! their first use.

use alloc::boxed::Box;
use alloc::vec;
use core::cell::{Cell, OnceCell};

use hidden_class_shapes::{ShapeId, Slot};

use crate::ProbeLayout;

#[inline]
fn place(shape: ShapeId, key: u64, bits: u32) -> usize {
    let sum =
        shape.to_bits().wrapping_mul(ProbeLayout::SCATTER).wrapping_add(key.wrapping_mul(Pairs::KEY_FACTOR));
    (sum >> (64 - bits)) as usize
}

fn filled<T: Clone, const LEN: usize>(entry: T) -> Box<[T; LEN]> {
    vec![entry; LEN].into_boxed_slice().try_into().ok().expect("it has that length")
}

/// The own slots of shared shapes, which are true for ever. No two keys may have one word while a shape with
/// either lives.
///
/// An entry is two words: the shape's [bits](ShapeId::to_bits) plus the slot, and the key. A JIT finds it at index
/// `(id * SCATTER + key * KEY_FACTOR) >> (64 - BITS)` from [`start`](Self::start).
#[derive(Default)]
pub struct Pairs(OnceCell<Box<[Cell<[u64; 2]>; 1 << Self::BITS]>>);

impl Pairs {
    /// The number of entries is two to this power.
    pub const BITS: u32 = 12;
    /// Ids and addresses both come in strides, so each needs a factor of its own.
    pub const KEY_FACTOR: u64 = 0xd6e8_feb8_6659_fd93;

    fn entries(&self) -> &[Cell<[u64; 2]>; 1 << Self::BITS] {
        self.0.get_or_init(|| filled(Cell::new([0; 2])))
    }

    /// The first entry. It never moves.
    pub fn start(&self) -> *const [u64; 2] {
        self.entries().as_ptr().cast()
    }

    /// The slot that has been inserted, unless another has taken its place.
    #[inline]
    pub fn get(&self, shape: ShapeId, key: u64) -> Option<Slot> {
        let [word, its_key] = self.0.get()?[place(shape, key, Self::BITS)].get();
        let slot = word ^ shape.to_bits();
        (its_key == key && slot < ProbeLayout::SLOTS && word != 0).then_some(Slot(slot as u32))
    }

    /// Remembers a slot, and returns whether it could: a dictionary's may move.
    #[inline]
    pub fn insert(&self, shape: ShapeId, key: u64, slot: Slot) -> bool {
        let lasts = !shape.is_dictionary() && u64::from(slot.0) < ProbeLayout::SLOTS;
        if lasts {
            self.entries()[place(shape, key, Self::BITS)].set([shape.to_bits() | u64::from(slot.0), key]);
        }
        lasts
    }
}

const PASSING_BITS: u32 = 10;

type Entry<T> = Cell<Option<(ShapeId, u64, u64, T)>>;

/// Any other answers, each for one [epoch](crate::Model::prototype_epoch). They keep nothing alive, so
/// [`clear`](Self::clear) them whenever keys, shapes or prototypes may be freed.
pub struct PassingPairs<T>(OnceCell<Box<[Entry<T>; 1 << PASSING_BITS]>>);

impl<T: Copy> PassingPairs<T> {
    /// The answer that has been inserted in this epoch, unless another has taken its place.
    #[inline]
    pub fn get(&self, shape: ShapeId, key: u64, epoch: u64) -> Option<T> {
        let (its_shape, its_key, its_epoch, answer) = self.0.get()?[place(shape, key, PASSING_BITS)].get()?;
        ((its_shape, its_key, its_epoch) == (shape, key, epoch)).then_some(answer)
    }

    /// Remembers an answer, unless the shape is that of a dictionary which is no prototype.
    #[inline]
    pub fn insert(&self, shape: ShapeId, key: u64, epoch: u64, answer: T) {
        if !shape.is_volatile() {
            let entries = self.0.get_or_init(|| filled(Cell::new(None)));
            entries[place(shape, key, PASSING_BITS)].set(Some((shape, key, epoch, answer)));
        }
    }

    /// Forgets every answer.
    pub fn clear(&mut self) {
        self.0.take();
    }
}

impl<T> Default for PassingPairs<T> {
    fn default() -> Self {
        Self(OnceCell::new())
    }
}
