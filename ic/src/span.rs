//! One byte for each id in a range. Ids are never reused, so the bounds check is the whole guard.

use alloc::boxed::Box;
use alloc::vec;

use hidden_class_shapes::ShapeId;

/// The most bytes of range for each id that is held. It keeps a span about as small as a hash table.
const SPARSEST: u64 = 32;

/// A copy of those payloads of an index that fit in a byte.
pub(crate) struct Span {
    pub(crate) base: ShapeId,
    pub(crate) bytes: Box<[u8]>,
    /// The size of the index at which to try again, after its ids were found too far apart.
    retry_at: usize,
}

impl Default for Span {
    fn default() -> Self {
        Self { base: ShapeId::NONE, bytes: Box::default(), retry_at: 0 }
    }
}

impl Span {
    /// The byte of an id that has no payload, or a larger one.
    pub(crate) const UNSURE: u64 = u8::MAX as u64;

    #[inline(always)]
    pub(crate) fn get(&self, shape: ShapeId) -> Option<u8> {
        self.bytes.get(usize::try_from(shape.since(self.base)).ok()?).copied()
    }

    /// Copies `id | payload`, and returns whether the id is in the range.
    pub(crate) fn set(&mut self, word: u64) -> bool {
        let at = usize::try_from(ShapeId::from_bits(word).since(self.base)).ok();
        let byte = at.and_then(|at| self.bytes.get_mut(at));
        byte.map(|byte| *byte = u8::try_from(word as u16).unwrap_or(u8::MAX)).is_some()
    }

    /// Follows an insertion into an index that now has `len` words. The range grows with room to spare
    /// on both sides, so this is amortised O(1).
    pub(crate) fn note(&mut self, word: u64, len: usize, words: impl Iterator<Item = u64> + Clone) {
        let fits =
            |word: &u64| u64::from(*word as u16) < Self::UNSURE && !ShapeId::from_bits(*word).is_dictionary();
        if self.set(word) || !fits(&word) || len < self.retry_at {
            return;
        }
        let ids = words.clone().filter(fits).map(ShapeId::from_bits);
        let (Some(first), Some(last)) = (ids.clone().min(), ids.max()) else { return };
        let range = last.since(first) + 1;
        if range > len as u64 * SPARSEST {
            self.retry_at = len + len / 8;
            return;
        }
        let spare = range as u32 / 4;
        self.base = first.before(spare);
        self.bytes = vec![u8::MAX; (range as u32 + 2 * spare) as usize].into();
        for word in words {
            self.set(word);
        }
    }
}
