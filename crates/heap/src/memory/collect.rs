//! One collection, from the roots to the sweep.

use hidden_class_ic::Options;

use super::{Collection, Marking, Tracer, native_stack};
use crate::{ClassNumber, Heap, Value};

/// The most chunks to give back to the system in one pause.
const RELEASED_CHUNKS: usize = 2;

impl Heap {
    /// An empty heap. Under `stress`, a collection is due after every allocation.
    ///
    /// # Safety
    /// Its handles are used with no other heap, and not after it is dropped. A handle to an array's elements
    /// is not used after [their start has moved](crate::Object::drop_first).
    pub unsafe fn new(options: Options, stress: bool) -> Self {
        Self::with_options(options, stress)
    }

    /// Whether a major collection has begun, and not ended. It keeps what has died meanwhile, if that was
    /// marked already.
    pub fn is_in_major(&self) -> bool {
        self.marking.is_major()
    }

    /// Begins a collection, or goes on with one. If it ends, which this returns, the cells that cannot be
    /// reached are free; and after a major one, the keys and shapes too.
    ///
    /// `words` are ambiguous roots, like those of the native stack: any that is a value, or an address
    /// within a live cell (in a list, an aligned one), keeps that cell alive. `roots` shows the tracer the others.
    /// Unless the collection [is major](Collection::is_major), it may leave out those that are old.
    ///
    /// # Safety
    /// `stack_base` is the address of a local in a function that the caller was called from. A handle
    /// is used afterwards only if its cell could be reached from a root, or from the native stack or
    /// registers below that address. A `Vec` or `Box` is not looked into.
    pub unsafe fn collect(
        &mut self,
        collection: Collection,
        stack_base: usize,
        words: &[u64],
        roots: impl FnOnce(&mut Tracer<'_>),
    ) -> bool {
        self.sweep(usize::MAX);
        if self.pace.checks_barrier() {
            self.check_barrier();
        }
        let (mut ambiguous, mut scanned) = (Vec::new(), 0);
        let mut consider = |word: u64| {
            scanned += 1;
            let class = ClassNumber::in_word(word).and_then(|number| self.value_classes.get(number));
            ambiguous.extend(class.and_then(|class| Value::from(class.constructor).cell()));
            ambiguous.extend(
                [word, word >> 16].into_iter().filter_map(|address| self.space.cell_at(address as usize)),
            );
        };
        words.iter().for_each(|&word| consider(word));
        // SAFETY: by the contract.
        unsafe { native_stack::scan(stack_base, &mut consider) };

        let resumes_major = self.marking.is_major();
        if collection.is_major() && !resumes_major {
            self.space.clear_marks();
            self.marking = Marking::default();
            self.begin(Collection::Major, scanned);
        } else if self.marking.extent.is_none() {
            self.begin(Collection::Minor, scanned + self.space.remembered.len());
        }
        let may_end = collection.is_major() || !resumes_major;
        let budget = self.pace.budget(collection, &self.space);

        let mut tracer = Tracer::new(self);
        ambiguous.into_iter().for_each(|cell| tracer.cell(cell));
        roots(&mut tracer);
        let root_words = scanned + if collection.is_major() { 0 } else { tracer.work };
        if resumes_major && may_end {
            tracer.unwatched();
        }
        let is_done = tracer.mark(budget);
        self.marking = tracer.into_marking();
        self.pace.record_slice(self.space.young_bytes, root_words, is_done);
        if is_done && may_end {
            self.end(collection, !resumes_major);
        }
        is_done && may_end
    }

    fn begin(&mut self, extent: Collection, root_words: usize) {
        self.marking.extent = Some(extent);
        self.pace.begin(extent, &self.space, root_words);
    }

    /// Lets go of what is not marked, and starts the sweep.
    fn end(&mut self, collection: Collection, in_one_pause: bool) {
        self.marking.extent = None;
        if collection.is_major() {
            let colour = self.space.colour;
            let is_live = |value: Value| value.cell().is_none_or(|cell| cell.has_mark(colour));
            std::mem::take(&mut self.marking).ephemerons.sweep(colour);
            self.model.sweep(|key| is_live(key.stored()));
            if in_one_pause {
                self.value_classes.retain(|constructor| is_live(constructor.into()));
            }
            self.atoms.retain(|atom| is_live(atom.into()));
            for cell in self.space.boxed.extract_if(.., |cell| !cell.has_mark(colour)) {
                // SAFETY: the cell is boxed and dead, and has left the list.
                unsafe { cell.drop_payload() };
            }
            self.pace.outside_bytes =
                self.space.boxed.iter().filter_map(|cell| Some(cell.payload()?.outside_bytes())).sum();
        }
        self.space.start_sweep(collection);
        self.pace.start_sweep();
        if collection == Collection::Full {
            self.sweep(usize::MAX);
            self.space.release_chunks(usize::MAX);
        } else {
            self.sweep(self.pace.sweep_budget());
        }
    }

    /// Goes on with the sweep, if there is one, for at most this many blocks. Returns whether it is over.
    pub(super) fn sweep(&mut self, blocks: usize) -> bool {
        let is_over = self.space.sweep(blocks);
        if is_over && self.pace.is_sweeping() {
            if let Some(needed) =
                self.pace.record(&self.space, self.memory_usage(), self.model.memory_usage())
            {
                self.space.keep_spare(needed);
            }
            self.space.release_chunks(RELEASED_CHUNKS);
        }
        is_over
    }
}
