//! When to collect, and how much.

use crate::Heap;

/// Small enough for the processor's caches, while little survives.
const MIN_NURSERY: usize = 1 << 20;
const MAX_NURSERY: usize = 32 << 20;
/// The old cells and shapes at which the first major collection comes.
const MIN_MAJOR: usize = 8 << 20;
/// A minor collection that frees little only marks what the next major one marks again. After one, there
/// are none until this many major ones have run.
const FUTILE_REST: u8 = 4;
/// Under stress, one collection in this many is major.
const STRESS_PERIOD: u32 = 8;
const BARRIER_PERIOD: u32 = 61;

/// The extent of a collection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collection {
    /// Young cells only.
    Minor,
    /// All cells, keys and shapes.
    Major,
}

pub(crate) struct Pace {
    /// The young bytes at which to think about collecting again.
    next_check: usize,
    nursery: usize,
    major_at: usize,
    /// The size that the host wants the heap to stay under.
    limit: usize,
    /// The bytes, young ones included, at which a major collection comes in any case.
    full_at: usize,
    urgent: bool,
    /// What boxed values own outside the heap.
    pub(crate) outside_bytes: usize,
    /// The major collections that are still to come before the next minor one.
    rest: u8,
    /// Under stress, the number of collections so far.
    stress: Option<u32>,
}

impl Pace {
    pub(crate) fn new(stress: bool) -> Self {
        let (limit, full_at, stress) = (usize::MAX, usize::MAX, stress.then_some(0));
        Self {
            next_check: 0,
            nursery: MIN_NURSERY,
            major_at: MIN_MAJOR,
            limit,
            full_at,
            urgent: false,
            outside_bytes: 0,
            rest: 0,
            stress,
        }
    }

    /// Whether this collection is to check the write barrier first, as a few do under stress.
    pub(super) fn checks_barrier(&self) -> bool {
        self.stress.is_some_and(|count| count % BARRIER_PERIOD == 0)
    }

    pub(crate) fn note_outside(&mut self, bytes: usize) {
        if bytes > 0 {
            (self.outside_bytes, self.next_check) = (self.outside_bytes + bytes, 0);
        }
    }

    /// Adapts to a collection that left `live` bytes, and for which `work` bytes were young survivors or
    /// roots. Returns how much memory will be needed before the next major one.
    pub(super) fn record(&mut self, collection: Collection, work: usize, live: usize) -> usize {
        self.next_check = 0;
        self.stress = self.stress.map(|count| count.wrapping_add(1));
        match collection {
            Collection::Major => {
                self.major_at = MIN_MAJOR.max(live * 2);
                self.rest = self.rest.saturating_sub(1);
                // A heap that is nearly full still gets some room, or it would do nothing but collect.
                self.full_at = (live + self.limit / 8).clamp(self.limit, self.limit.saturating_mul(2));
            }
            Collection::Minor if self.nursery == MAX_NURSERY && work > self.nursery / 2 => {
                self.rest = FUTILE_REST
            }
            Collection::Minor if work > self.nursery / 8 => self.nursery = MAX_NURSERY.min(self.nursery * 2),
            Collection::Minor if work < self.nursery / 32 => self.nursery = MIN_NURSERY.max(self.nursery / 2),
            Collection::Minor => {}
        }
        self.major_at.saturating_sub(live) + self.nursery
    }
}

impl Heap {
    /// While this is set, and anything has been allocated since the last collection, a major one is due.
    pub fn set_urgent(&mut self, urgent: bool) {
        self.pace.urgent = urgent;
        if urgent {
            self.pace.next_check = 0;
        }
    }

    /// Makes a major collection due whenever the heap has reached `bytes`, and grown by an eighth of that
    /// since the last; and in any case at twice that.
    pub fn set_limit(&mut self, bytes: usize) {
        (self.pace.limit, self.pace.full_at) = (bytes, bytes);
    }

    /// The collection that is due, if any. It stays so until it has run. Almost always one comparison.
    #[inline]
    pub fn collection_due(&mut self) -> Option<Collection> {
        if self.space.young_bytes > self.pace.next_check { self.consider() } else { None }
    }

    #[cold]
    fn consider(&mut self) -> Option<Collection> {
        let (young, pace) = (self.space.young_bytes, &mut self.pace);
        if pace.urgent {
            return Some(Collection::Major);
        }
        if let Some(count) = pace.stress {
            return Some(if count % STRESS_PERIOD == 0 { Collection::Major } else { Collection::Minor });
        }
        let old = self.space.old_bytes + pace.outside_bytes + self.model.memory_usage();
        let waiting = self.space.idle_bytes + if pace.rest > 0 { young } else { 0 };
        if old + waiting >= pace.major_at || old + young >= pace.full_at {
            Some(Collection::Major)
        } else if young >= pace.nursery && pace.rest == 0 {
            Some(Collection::Minor)
        } else {
            // Shapes can grow much faster than the cells that have them, so look again soon.
            pace.next_check = young + MIN_NURSERY / 32;
            None
        }
    }
}
