//! Shape ids and slots.
//!
//! An id is never issued twice in a process, by any table. That alone makes a cache entry safe to
//! keep: an id from another table, or of a reclaimed shape, equals no id that is in use.

use core::fmt;
use core::hash::{BuildHasherDefault, Hasher};
use core::sync::atomic::{AtomicU32, Ordering};

/// Names one shape of one table, for ever.
///
/// It is one word whose low 16 bits are zero, so a host can keep bits of its own beside it in an
/// object header, and a cache can keep a slot beside it in an entry.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(transparent)]
pub struct ShapeId(u64);

const DICTIONARY: u64 = 1 << 16;
const PINNED: u64 = 1 << 17;
const SERIAL_SHIFT: u32 = 18;
const SERIAL_BITS: u32 = 64 - SERIAL_SHIFT;

impl ShapeId {
    /// The id of no shape.
    pub const NONE: Self = Self(0);

    /// The id as a word with its low 16 bits zero.
    #[inline]
    pub const fn to_bits(self) -> u64 {
        self.0
    }

    /// The id in the high 48 bits of `word`.
    #[inline]
    pub const fn from_bits(word: u64) -> Self {
        Self(word & !0xffff)
    }

    /// How many ids after the shared shape `base` this one was issued. A table issues them in order.
    /// It is at least 2^45 for an earlier id, and for a dictionary.
    #[inline]
    pub const fn since(self, base: Self) -> u64 {
        self.0.wrapping_sub(base.0).rotate_right(SERIAL_SHIFT)
    }

    /// The shared shape's id that comes `count` before this one, or else [`NONE`](Self::NONE).
    #[inline]
    pub const fn before(self, count: u32) -> Self {
        Self((self.0 >> SERIAL_SHIFT).saturating_sub(count as u64) << SERIAL_SHIFT)
    }

    /// Whether the shape is private to one object, and changes in place.
    #[inline]
    pub const fn is_dictionary(self) -> bool {
        self.0 & DICTIONARY != 0
    }

    /// Whether the shape is a dictionary that its object keeps for life. See
    /// [`Shapes::pin`](crate::Shapes::pin).
    #[inline]
    pub const fn is_pinned(self) -> bool {
        self.0 & PINNED != 0
    }

    /// The id that a dictionary has once it is pinned.
    pub(crate) const fn pinned(self) -> Self {
        Self(self.0 | PINNED)
    }

    /// Whether the shape is a dictionary that is not pinned: one about which nothing can be cached.
    #[inline]
    pub const fn is_volatile(self) -> bool {
        self.is_dictionary() && !self.is_pinned()
    }
}

impl fmt::Debug for ShapeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ShapeId({:012x})", self.0 >> 16)
    }
}

pub(crate) type IdHasher = BuildHasherDefault<IdHash>;

/// Gives ids that were issued together places that lie together, since they are mostly used together too. An id
/// keeps its hash when it is pinned.
#[derive(Default)]
pub(crate) struct IdHash(u64);

impl Hasher for IdHash {
    fn write(&mut self, _: &[u8]) {
        unreachable!("an id is one word");
    }

    #[inline]
    fn write_u64(&mut self, id: u64) {
        const NEAR: u64 = 7;
        let serial = id >> SERIAL_SHIFT;
        let scattered = (serial & !NEAR).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(26);
        // A table takes the place from the lowest bits, and tells neighbours apart by the highest of a `usize`.
        self.0 = scattered ^ (serial & NEAR) ^ (serial & NEAR) << (usize::BITS - 3);
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}

/// The position of a value in its object. An object with `n` properties uses slots `0..n`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Slot(pub u32);

impl Slot {
    /// The slot as an index.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub(crate) fn at(index: usize) -> Self {
        Self(u32::try_from(index).expect("an object has fewer than 2^32 properties"))
    }
}

/// Tables draw serials in blocks, so that the shared counter is rarely touched, and is 32 bits wide.
const BLOCK_BITS: u32 = SERIAL_BITS - 32;
static NEXT_BLOCK: AtomicU32 = AtomicU32::new(1);

/// One table's supply of ids.
#[derive(Default)]
pub(crate) struct Ids {
    next: u64,
}

impl Ids {
    pub(crate) fn shared(&mut self) -> ShapeId {
        if self.next % (1 << BLOCK_BITS) == 0 {
            let block = NEXT_BLOCK
                .fetch_update(Ordering::Relaxed, Ordering::Relaxed, |n| n.checked_add(1))
                .expect("the process has used all 2^46 shape ids");
            self.next = u64::from(block) << BLOCK_BITS;
        }
        self.next += 1;
        ShapeId((self.next - 1) << SERIAL_SHIFT)
    }

    pub(crate) fn dictionary(&mut self, pinned: bool) -> ShapeId {
        ShapeId(self.shared().0 | DICTIONARY | if pinned { PINNED } else { 0 })
    }
}
