//! One collection, from the roots to the sweep.

use hidden_class_ic::Options;

use super::block::{CARD_WORDS, OLD, YOUNG};
use super::{Collection, Tracer, native_stack};
use crate::{ClassNumber, Heap, Value};

impl Heap {
    /// An empty heap. Under `stress`, a collection is due after every allocation.
    ///
    /// # Safety
    /// Its handles are used with no other heap, and not after it is dropped.
    pub unsafe fn new(options: Options, stress: bool) -> Self {
        Self::with_options(options, stress)
    }

    /// Frees the cells that cannot be reached and, in a major collection, the keys and shapes.
    ///
    /// `words` are ambiguous roots, like those of the native stack: any that is a value, or an address
    /// within a live cell, keeps that cell alive. `roots` shows the tracer the others.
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
    ) {
        let major = collection == Collection::Major;
        // Telling live cells from free ones takes the marks, so it comes before clearing them.
        let (mut ambiguous, mut scanned) = (Vec::new(), 0);
        let mut consider = |word: u64| {
            scanned += 8;
            let class = ClassNumber::in_word(word).and_then(|number| self.value_classes.get(number));
            ambiguous.extend(class.and_then(|class| Value::from(class.constructor).cell()));
            ambiguous.extend(
                [word, word >> 16].into_iter().filter_map(|address| self.space.cell_at(address as usize)),
            );
        };
        words.iter().for_each(|&word| consider(word));
        // SAFETY: by the contract.
        unsafe { native_stack::scan(stack_base, &mut consider) };

        if self.pace.checks_barrier() {
            self.space.check_barrier();
        }
        let mut tracer = Tracer::new(major.then_some(&mut self.model), &self.value_classes);
        scanned += self.space.remembered.len() * 8;
        for cell in self.space.remembered.drain(..).filter(|_| !major) {
            cell.set_state(OLD);
            tracer.words(cell, cell.value_words());
        }
        for (cell, card) in self.space.cards.drain(..) {
            cell.block().info(|info| info.cards[card] = false);
            if !major {
                let words = cell.value_words();
                tracer
                    .words(cell, words.start.max(card * CARD_WORDS)..words.end.min((card + 1) * CARD_WORDS));
            }
        }
        if major {
            self.space.clear_marks();
        }
        ambiguous.into_iter().for_each(|cell| tracer.cell(cell));
        roots(&mut tracer);
        tracer.finish();

        if major {
            let is_live = |value: Value| value.cell().is_none_or(|cell| cell.state() != YOUNG);
            self.model.sweep(|key| is_live(key.stored()));
            self.value_classes.retain(|constructor| is_live(constructor.into()));
            self.atoms.retain(|atom| is_live(atom.into()));
            for cell in self.space.boxed.extract_if(.., |cell| cell.state() == YOUNG) {
                // SAFETY: the cell is boxed and dead, and has left the list.
                unsafe { cell.drop_payload() };
            }
            self.pace.outside_bytes =
                self.space.boxed.iter().filter_map(|cell| Some(cell.payload()?.outside_bytes())).sum();
        }
        let old_before = self.space.old_bytes;
        self.space.sweep(collection);
        let work = self.space.old_bytes.saturating_sub(old_before) + scanned;
        let needed = self.pace.record(collection, work, self.memory_usage());
        if major {
            self.space.shrink(needed);
        }
    }
}
