//! Own slots by shape and key together, for accesses whose key is computed.

use alloc::boxed::Box;
use alloc::vec;
use core::cell::Cell;

use hidden_class_shapes::{ShapeId, Slot};

use crate::ProbeLayout;

/// A cache of fixed size from a shared shape and a key to an own slot, which is true for ever.
///
/// The host names each key by a word, such as its address, that no other key has while the shape lives. An entry
/// is two words: the shape's [bits](ShapeId::to_bits) plus the slot, and the key. A JIT finds it at index
/// `(id ^ key) * SCATTER >> (64 - BITS)` from [`start`](Self::start).
pub struct Pairs(Box<[Cell<[u64; 2]>; 1 << Self::BITS]>);

impl Pairs {
    /// The number of entries is two to this power.
    pub const BITS: u32 = 10;

    /// An empty cache.
    pub fn new() -> Self {
        let entries = vec![Cell::new([0; 2]); 1 << Self::BITS].into_boxed_slice();
        Self(entries.try_into().expect("it has that length"))
    }

    /// The first entry. It never moves.
    pub fn start(&self) -> *const [u64; 2] {
        self.0.as_ptr().cast()
    }

    #[inline]
    fn entry(&self, shape: ShapeId, key: u64) -> &Cell<[u64; 2]> {
        &self.0[((shape.to_bits() ^ key).wrapping_mul(ProbeLayout::SCATTER) >> (64 - Self::BITS)) as usize]
    }

    /// The slot that has been inserted, unless another has taken its place.
    #[inline]
    pub fn get(&self, shape: ShapeId, key: u64) -> Option<Slot> {
        let [word, its_key] = self.entry(shape, key).get();
        let slot = word ^ shape.to_bits();
        (its_key == key && slot < ProbeLayout::SLOTS && word != 0).then_some(Slot(slot as u32))
    }

    /// Remembers a slot, unless the shape is a dictionary's.
    #[inline]
    pub fn insert(&self, shape: ShapeId, key: u64, slot: Slot) {
        if !shape.is_dictionary() && u64::from(slot.0) < ProbeLayout::SLOTS {
            self.entry(shape, key).set([shape.to_bits() | u64::from(slot.0), key]);
        }
    }
}

impl Default for Pairs {
    fn default() -> Self {
        Self::new()
    }
}
