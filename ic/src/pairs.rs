//! Answers by shape and key together, for accesses whose key is computed.
//!
//! The host names each key by a word, such as its address. The cache takes no memory before its first use.

use alloc::boxed::Box;
use alloc::vec;

use hidden_class_shapes::{ShapeId, Slot};

use crate::{Host, Load, Model, ProbeLayout};

/// The least and the most entries, as powers of two.
const FIRST_BITS: u32 = 8;
const LAST_BITS: u32 = 16;
/// A table grows once one entry in this many is taken. An entry has only one place, so two that meet keep missing.
const SPARSENESS: usize = 8;
/// The marks of absent keys. They lie above every slot.
const MARKS: core::ops::Range<u64> = ProbeLayout::SLOTS..0x1_0000;

#[inline]
pub(crate) fn hash(first: u64, second: u64, shift: u64) -> usize {
    let sum = first.wrapping_mul(ProbeLayout::SCATTER).wrapping_add(second.wrapping_mul(Pairs::KEY_FACTOR));
    (sum >> shift) as usize
}

#[inline]
fn place(shape: ShapeId, key: u64, shift: u64) -> usize {
    hash(shape.to_bits(), key, shift)
}

/// The bits of the size that a table is due to get, if any.
#[inline]
pub(crate) fn grown(len: usize, taken: usize, last: u32) -> Option<u32> {
    let bits = || len.checked_ilog2().map_or(FIRST_BITS, |bits| bits + 1);
    (taken * SPARSENESS >= len && len < 1 << last).then(bits)
}

/// What a JIT reads, on each probe, to find an entry of some [`Pairs`].
///
/// The entry is two words, at index `(id * SCATTER + key * KEY_FACTOR) >> shift` from `start`. If the second is the
/// key, the first is the shape's [bits](ShapeId::to_bits) plus a slot below [`ProbeLayout::SLOTS`], or plus a mark.
#[derive(Debug)]
#[repr(C)]
pub struct PairsLayout {
    /// The address of the first entry.
    pub start: usize,
    /// See above.
    pub shift: u64,
    /// The mark that means absent, if the [model's epoch](Model::published_epoch) is this `epoch`.
    pub absent: u64,
    /// See `absent`.
    pub epoch: u64,
}

/// The own slots of shared shapes, which are true for ever, and absent keys, which are so for one
/// [epoch](Model::prototype_epoch). No two keys may have one word while a shape with either lives.
///
/// It grows with the pairs that it meets, up to a mebibyte.
pub struct Pairs {
    layout: PairsLayout,
    entries: Box<[[u64; 2]]>,
    taken: usize,
}

impl Default for Pairs {
    fn default() -> Self {
        let layout = PairsLayout { start: 0, shift: 63, absent: MARKS.start, epoch: 0 };
        Self { layout, entries: Box::default(), taken: 0 }
    }
}

impl Pairs {
    /// Ids and addresses both come in strides, so each needs a factor of its own.
    pub const KEY_FACTOR: u64 = 0xd6e8_feb8_6659_fd93;

    /// Its layout, which stays at this address while the pairs are not moved.
    pub fn publish(&mut self) -> &PairsLayout {
        if self.entries.is_empty() {
            self.grow(FIRST_BITS);
        }
        &self.layout
    }

    /// A slot, a mark, or something greater.
    #[inline]
    fn probe(&self, shape: ShapeId, key: u64) -> Option<u64> {
        let &[word, its_key] = self.entries.get(place(shape, key, self.layout.shift))?;
        (its_key == key && word != 0).then_some(word ^ shape.to_bits())
    }

    /// The slot that has been inserted, unless another has taken its place.
    #[inline]
    pub fn get(&self, shape: ShapeId, key: u64) -> Option<Slot> {
        self.probe(shape, key).filter(|&slot| slot < ProbeLayout::SLOTS).map(|slot| Slot(slot as u32))
    }

    /// Like [`get`](Self::get), and also finds a key that has been inserted as absent in this epoch.
    #[inline]
    pub fn load<O>(&self, shape: ShapeId, key: u64, epoch: u64) -> Option<Load<O>> {
        match self.probe(shape, key)? {
            slot if slot < ProbeLayout::SLOTS => Some(Load::Own(Slot(slot as u32))),
            mark => ((mark, epoch) == (self.layout.absent, self.layout.epoch)).then_some(Load::Absent),
        }
    }

    /// Remembers a slot, and returns whether it could: a dictionary's may move.
    #[inline]
    pub fn insert(&mut self, shape: ShapeId, key: u64, slot: Slot) -> bool {
        let lasts = !shape.is_dictionary() && u64::from(slot.0) < ProbeLayout::SLOTS;
        if lasts {
            self.put([shape.to_bits() | u64::from(slot.0), key]);
        }
        lasts
    }

    /// Remembers that neither the shape nor its prototypes have the key, unless it is that of a dictionary which
    /// is no prototype. No shape keeps such a key alive: see [`forget_absent`](Self::forget_absent).
    pub fn insert_absent(&mut self, shape: ShapeId, key: u64, epoch: u64) {
        if shape.is_volatile() {
            return;
        }
        if core::mem::replace(&mut self.layout.epoch, epoch) != epoch {
            self.layout.absent += 1;
            if self.layout.absent == MARKS.end {
                self.forget_absent();
            }
        }
        self.put([shape.to_bits() | self.layout.absent, key]);
    }

    /// Call this whenever keys may be freed.
    pub fn forget_absent(&mut self) {
        for entry in self.entries.iter_mut().filter(|entry| MARKS.contains(&(entry[0] % MARKS.end))) {
            (*entry, self.taken) = ([0; 2], self.taken - 1);
        }
        self.layout.absent = MARKS.start;
    }

    fn put(&mut self, entry: [u64; 2]) {
        if let Some(bits) = grown(self.entries.len(), self.taken, LAST_BITS) {
            self.grow(bits);
        }
        let at = place(ShapeId::from_bits(entry[0]), entry[1], self.layout.shift);
        self.taken += usize::from(core::mem::replace(&mut self.entries[at], entry)[0] == 0);
    }

    #[cold]
    fn grow(&mut self, bits: u32) {
        let old = core::mem::replace(&mut self.entries, vec![[0; 2]; 1 << bits].into());
        (self.layout.start, self.layout.shift) =
            (self.entries.as_ptr().expose_provenance(), (64 - bits).into());
        self.taken = 0;
        old.iter().filter(|entry| entry[0] != 0).for_each(|&entry| self.put(entry));
    }
}

impl<H: Host> Model<H> {
    /// The [`prototype_epoch`](Self::prototype_epoch), at an address that stays while the model is not moved.
    pub fn published_epoch(&self) -> &u64 {
        &self.epoch
    }
}
