//! When to collect, and how much.

use super::Space;
use crate::Heap;

/// Small enough for the processor's caches, while little survives.
const MIN_NURSERY: usize = 1 << 20;
const MAX_NURSERY: usize = 32 << 20;
/// The old cells and shapes at which the first major collection comes.
const MIN_MAJOR: usize = 8 << 20;
/// A minor collection that frees little only marks what the next major one marks again. After one, there
/// are none until this many major ones have run, or one has found few young cells alive.
const FUTILE_REST: u8 = 16;
/// Meanwhile marking is most of the cost of allocation, so the heap may grow by its size once more, up to this.
const MAX_EXTRA: usize = 128 << 20;
/// A byte of shapes counts as this many towards a major collection. Only that frees them, and their tables
/// are slow once they have outgrown the processor's caches.
const SHAPE_WEIGHT: usize = 3;
/// The bytes that a script allocates between two slices of marking, each of which looks at as many words. That takes
/// about a third of a millisecond, and lets the heap grow by a fifth of what is marked.
const SLICE: usize = 96 << 10;
/// The blocks that are swept in about as long.
const SWEPT_BLOCKS: usize = 256;
/// A sweep does at least one block for so many bytes allocated since it began, which is eight bytes for each.
const BYTES_PER_SWEPT_BLOCK: usize = 8 << 10;
/// How often a major collection may stop again, after it seemed to have marked everything.
const LAST_TRIES: u8 = 3;
/// Shapes can grow much faster than the cells that have them, so the heap's size is looked at this often.
const CHECK_BYTES: usize = 32 << 10;
/// Under stress, one collection in this many is major.
const STRESS_PERIOD: u32 = 8;
/// Under stress, one collection in this many is done in slices: a minor one in many, a major one in some tens.
const SLICED_PERIOD: u32 = 5;
const STRESS_BUDGETS: [usize; 2] = [8, 1024];
const BARRIER_PERIOD: u32 = 61;

/// What one pause does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collection {
    /// A slice of a collection of young cells; or of a major one that is under way, which it does not end.
    Minor,
    /// A slice of a collection of all cells, keys and shapes. Its first and its last are of this kind.
    Major,
    /// A major collection to its end, however long that takes.
    Full,
}

impl Collection {
    /// Whether it needs all the roots.
    pub fn is_major(self) -> bool {
        self != Self::Minor
    }
}

/// The collection that is under way, or else the last.
#[derive(Default)]
struct Cycle {
    is_major: bool,
    /// At its start, the old bytes and those of its roots.
    old_bytes: usize,
    root_bytes: usize,
    /// The young bytes at its last slice, at its next, and at which it has fallen so far behind that it must end.
    last_slice: usize,
    next_slice: usize,
    deadline: usize,
    /// Whether the last slice left nothing to mark, and how many have.
    is_ripe: bool,
    tries: u8,
    is_sweeping: bool,
}

pub(crate) struct Pace {
    /// The young bytes at which to think about collecting again.
    next_check: usize,
    nursery: usize,
    major_at: usize,
    /// The size that the host wants the heap to stay under.
    limit: usize,
    /// The bytes, young ones included, at which a full collection comes in any case.
    full_at: usize,
    urgent: bool,
    /// What boxed values own outside the heap.
    pub(crate) outside_bytes: usize,
    /// The major collections that are still to come before the next minor one.
    rest: u8,
    /// Whether the next major collection is to come at once, and whether the last one did.
    repeats: [bool; 2],
    cycle: Cycle,
    /// Under stress, the number of collections so far, and of pauses.
    stress: Option<(u32, u32)>,
}

fn weighed(bytes: usize, shapes: usize) -> usize {
    bytes + shapes * (SHAPE_WEIGHT - 1)
}

impl Pace {
    pub(crate) fn new(stress: bool) -> Self {
        Self {
            next_check: 0,
            nursery: MIN_NURSERY,
            major_at: MIN_MAJOR,
            limit: usize::MAX,
            full_at: usize::MAX,
            urgent: false,
            outside_bytes: 0,
            rest: 0,
            repeats: [false; 2],
            cycle: Cycle::default(),
            stress: stress.then_some((0, 0)),
        }
    }

    /// Whether this pause is to check the write barrier first, as a few do under stress.
    pub(super) fn checks_barrier(&self) -> bool {
        self.stress.is_some_and(|(_, pauses)| pauses % BARRIER_PERIOD == 0)
    }

    pub(super) fn begin(&mut self, extent: Collection, space: &Space, root_words: usize) {
        let (young, old_bytes) = (space.young_bytes, space.old_bytes);
        self.cycle = Cycle {
            is_major: extent.is_major(),
            old_bytes,
            root_bytes: root_words * 8,
            last_slice: young,
            deadline: young + MIN_MAJOR.max(young + old_bytes) / 2,
            ..Cycle::default()
        };
        if extent.is_major() {
            self.repeats = [false, self.repeats[0]];
        }
        self.stress = self.stress.map(|(count, pauses)| (count.wrapping_add(1), pauses));
    }

    /// The most work for a slice of marking that starts now.
    pub(super) fn budget(&self, collection: Collection, space: &Space) -> usize {
        let (cycle, young) = (&self.cycle, space.young_bytes);
        if collection == Collection::Full || young > cycle.deadline || cycle.tries > LAST_TRIES {
            return usize::MAX;
        }
        match self.stress {
            // It grows, so that the collection ends even if there is much to mark.
            Some((count, _)) if count % SLICED_PERIOD == 0 => {
                STRESS_BUDGETS[usize::from(cycle.is_major)] + young / 4
            }
            Some(_) => usize::MAX,
            None => SLICE.max(young - cycle.last_slice),
        }
    }

    pub(super) fn sweep_budget(&self) -> usize {
        if self.stress.is_some() { 1 } else { SWEPT_BLOCKS }
    }

    /// Notes a slice of marking. Each looks at the roots again, so many of those make for few and long slices.
    pub(super) fn record_slice(&mut self, young: usize, root_words: usize, is_done: bool) {
        let cycle = &mut self.cycle;
        let wait = if is_done { 0 } else { SLICE.max(root_words * 16) };
        (cycle.last_slice, cycle.next_slice) = (young, young + wait);
        (cycle.is_ripe, cycle.tries) = (is_done, cycle.tries.saturating_add(is_done.into()));
        self.next_check = 0;
        self.stress = self.stress.map(|(count, pauses)| (count, pauses.wrapping_add(1)));
    }

    pub(super) fn start_sweep(&mut self) {
        self.cycle.is_sweeping = true;
    }

    pub(super) fn is_sweeping(&self) -> bool {
        self.cycle.is_sweeping
    }

    /// Adapts to a collection whose sweep has left `live` bytes, `shapes` of them in shapes. After a major one,
    /// returns how much memory will be needed before the next.
    pub(super) fn record(&mut self, space: &Space, live: usize, shapes: usize) -> Option<usize> {
        let cycle = std::mem::take(&mut self.cycle);
        let work = space.old_bytes.saturating_sub(cycle.old_bytes) + cycle.root_bytes;
        if cycle.is_major {
            let (young, survivors) = space.fresh_bytes;
            self.rest = if survivors < young / 8 { 0 } else { self.rest.saturating_sub(1) };
            let extra = if self.rest > 0 { live.min(MAX_EXTRA) } else { 0 };
            self.major_at = MIN_MAJOR.max(weighed(live, shapes) * 2 + extra);
            // A heap that is nearly full still gets some room, or it would do nothing but collect.
            self.full_at = (live + self.limit / 8).clamp(self.limit, self.limit.saturating_mul(2));
        } else if self.nursery == MAX_NURSERY && work > self.nursery / 2 {
            self.rest = FUTILE_REST;
        } else if work > self.nursery / 8 {
            self.nursery = MAX_NURSERY.min(self.nursery * 2);
        } else if work < self.nursery / 32 {
            self.nursery = MIN_NURSERY.max(self.nursery / 2);
        }
        cycle.is_major.then(|| self.major_at.saturating_sub(live) + self.nursery)
    }
}

impl Heap {
    /// While this is set, and anything has been allocated since the last collection, a full one is due.
    pub fn set_urgent(&mut self, urgent: bool) {
        self.pace.urgent = urgent;
        if urgent {
            self.pace.next_check = 0;
        }
    }

    /// Makes a full collection due whenever the heap has reached `bytes`, and grown by an eighth of that
    /// since the last major one; and in any case at twice that.
    pub fn set_limit(&mut self, bytes: usize) {
        (self.pace.limit, self.pace.full_at) = (bytes, bytes);
    }

    /// Counts bytes that a boxed value has come to own. Its [`outside_bytes`](crate::Trace::outside_bytes)
    /// has them from now on.
    pub fn note_outside(&mut self, bytes: usize) {
        if bytes > 0 {
            (self.pace.outside_bytes, self.pace.next_check) = (self.pace.outside_bytes + bytes, 0);
        }
    }

    /// Makes another major collection due, unless the last one came about in this way.
    pub fn repeat_major(&mut self) {
        self.pace.repeats[0] = !self.pace.repeats[1];
    }

    /// The pause that is due, if any. It stays so until it has run. Almost always one comparison.
    #[inline]
    pub fn collection_due(&mut self) -> Option<Collection> {
        if self.may_be_due() { self.consider() } else { None }
    }

    /// That comparison.
    #[inline]
    pub fn may_be_due(&self) -> bool {
        self.space.young_bytes > self.pace.next_check
    }

    #[cold]
    fn consider(&mut self) -> Option<Collection> {
        let due = self.choose();
        if due.is_none() {
            self.pace.next_check = self.space.young_bytes + CHECK_BYTES;
        }
        due
    }

    fn choose(&mut self) -> Option<Collection> {
        let next_slice = match self.marking.extent {
            Some(Collection::Major) if self.pace.cycle.is_ripe => Some(Collection::Major),
            extent => extent.map(|_| Collection::Minor),
        };
        if self.pace.urgent {
            return Some(Collection::Full);
        } else if let Some((count, _)) = self.pace.stress {
            let is_over = self.memory_usage() >= self.pace.full_at;
            let kind = if count % STRESS_PERIOD == 0 { Collection::Major } else { Collection::Minor };
            return Some(if is_over { Collection::Full } else { next_slice.unwrap_or(kind) });
        }
        // Nothing is collected until the sweep has ended, so it must keep up with large cells, and at the limit.
        let is_full = self.memory_usage() >= self.pace.full_at;
        let owed = if is_full { usize::MAX } else { self.space.young_bytes / BYTES_PER_SWEPT_BLOCK };
        self.sweep(SWEPT_BLOCKS.max(owed)).then_some(())?;
        let (young, pace) = (self.space.young_bytes, &self.pace);
        let old = self.memory_usage() - young;
        let waiting = self.space.idle_bytes + if pace.rest > 0 { young } else { 0 };
        if old + young >= pace.full_at {
            Some(Collection::Full)
        } else if next_slice.is_some() {
            next_slice.filter(|_| young >= pace.cycle.next_slice)
        } else if weighed(old + waiting, self.model.memory_usage()) >= pace.major_at || pace.repeats[0] {
            Some(if self.value_classes.has_doubled() { Collection::Full } else { Collection::Major })
        } else {
            (young >= pace.nursery && pace.rest == 0).then_some(Collection::Minor)
        }
    }
}
