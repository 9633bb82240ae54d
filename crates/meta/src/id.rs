//! Class ids. None is issued twice in a process, so one from another registry, or of a reclaimed class,
//! equals no id that is in use.

use core::num::NonZeroU64;
use core::sync::atomic::{AtomicU32, Ordering};

/// Names one class for ever, without keeping it alive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ClassId(NonZeroU64);

impl ClassId {
    /// The id as a word. It is never zero, and its bits are evenly spread.
    #[inline]
    pub const fn to_bits(self) -> u64 {
        self.0.get()
    }
}

/// Serials are drawn in blocks, so that the shared counter can be 32 bits wide.
const BLOCK_BITS: u32 = 32;
static NEXT_BLOCK: AtomicU32 = AtomicU32::new(1);

/// A supply of ids.
#[derive(Default)]
pub(crate) struct Ids {
    next: u64,
}

impl Ids {
    pub(crate) fn issue(&mut self) -> ClassId {
        if self.next % (1 << BLOCK_BITS) == 0 {
            let block = NEXT_BLOCK
                .fetch_update(Ordering::Relaxed, Ordering::Relaxed, |n| n.checked_add(1))
                .expect("the process has made 2^32 registries");
            self.next = u64::from(block) << BLOCK_BITS;
        }
        let mut bits = self.next;
        self.next = self.next.wrapping_add(1);
        // Each step is a bijection that keeps zero.
        for odd in [0x9e37_79b9_7f4a_7c15_u64, 0xd6e8_feb8_6659_fd93] {
            bits = (bits ^ bits >> 32).wrapping_mul(odd);
        }
        ClassId(NonZeroU64::new(bits ^ bits >> 32).expect("no serial is zero"))
    }
}
