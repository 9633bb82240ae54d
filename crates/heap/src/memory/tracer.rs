//! Marking. It uses no native stack per cell, and little memory even for a very long list.

use std::ops::Range;

use hidden_class_ic::Model;
use hidden_class_shapes::{Reference, ShapeId};

use super::block::{ARMED, CARD_WORDS, COLOURS};
use super::ephemerons::Ephemerons;
use super::{Collection, Space};
use crate::cell::Cell;
use crate::value_classes::ValueClasses;
use crate::{ClassNumber, Heap, Js, Object, Value, Values};

/// A longer list is traced this many words at a time.
pub(super) const BATCH_WORDS: usize = 1024;
/// The work of reaching a cell, where that of looking at one of its words is one.
const CELL_WORK: usize = 3;
/// The same for a shape, or a Rust value.
const OUTSIDE_WORK: usize = 24;
/// This many cells wait in a queue while they and their marks come from memory.
const QUEUE: usize = 16;
const RECENT_SHAPES: usize = 512;

/// What lasts from one slice of marking to the next.
#[derive(Default)]
pub(crate) struct Marking {
    /// `Minor` or `Major`, while one is under way.
    pub(super) extent: Option<Collection>,
    /// Cells that have been reached, and may not be marked.
    pub(super) reached: Vec<Cell>,
    /// Words of marked cells that have not been looked at.
    remainders: Vec<(Cell, Range<usize>)>,
    pub(super) ephemerons: Ephemerons,
}

impl Marking {
    pub(super) fn is_major(&self) -> bool {
        self.extent == Some(Collection::Major)
    }
}

/// Collects what is alive.
pub struct Tracer<'a> {
    marking: Marking,
    space: &'a mut Space,
    model: &'a mut Model<Js>,
    value_classes: &'a ValueClasses,
    /// In a major collection, the shapes marked lately, by some bits of their id.
    recent: Option<Box<[ShapeId; RECENT_SHAPES]>>,
    /// A cell is marked if its state has one of these bits.
    marks: u8,
    /// About the words that it has looked at.
    pub(super) work: usize,
}

impl<'a> Tracer<'a> {
    /// The heap is without its `marking` until the tracer gives that back.
    pub(super) fn new(heap: &'a mut Heap) -> Self {
        let Heap { marking, space, model, value_classes, .. } = heap;
        let recent = marking.is_major().then(|| Box::new([ShapeId::NONE; RECENT_SHAPES]));
        let marks = if marking.is_major() { space.colour } else { COLOURS };
        Self { marking: std::mem::take(marking), space, model, value_classes, recent, marks, work: 0 }
    }

    pub(super) fn into_marking(self) -> Marking {
        self.marking
    }

    /// Keeps a value alive.
    #[inline]
    pub fn value(&mut self, value: impl Into<Value>) {
        let value = value.into();
        self.work += 1;
        if let Some(cell) = value.cell() {
            self.cell(cell);
        } else if let Some(number) = ClassNumber::in_word(value.to_bits()) {
            self.value_class(number);
        }
    }

    #[cold]
    fn value_class(&mut self, number: ClassNumber) {
        if let Some(class) = self.value_classes.get(number) {
            self.value(class.constructor);
        }
    }

    #[inline]
    pub(super) fn cell(&mut self, cell: Cell) {
        if !cell.has_mark(self.marks) {
            self.marking.reached.push(cell);
        }
    }

    /// Keeps a shape alive, with its keys and prototype.
    #[inline]
    pub fn shape(&mut self, shape: ShapeId) {
        let Some(recent) = &mut self.recent else { return };
        let recent = &mut recent[shape.since(ShapeId::NONE) as usize % RECENT_SHAPES];
        if std::mem::replace(recent, shape) != shape {
            self.mark_shape(shape);
        }
    }

    #[inline(never)]
    fn mark_shape(&mut self, shape: ShapeId) {
        self.work += OUTSIDE_WORK;
        self.model.mark(shape, |reference| {
            let value = match reference {
                Reference::Key(key) => Some(key.stored()),
                Reference::Tag(tag) => tag.prototype().map(|prototype| (*prototype.object()).into()),
            };
            self.marking.reached.extend(value.and_then(Value::cell));
        });
    }

    /// Traces what a script can have changed, since an earlier slice of a major collection, without passing
    /// the write barrier: Rust values, and instances in the value word.
    pub(super) fn unwatched(&mut self) {
        let boxed = std::mem::take(&mut self.space.boxed);
        for cell in &boxed {
            cell.payload().filter(|_| cell.has_mark(self.marks)).inspect(|payload| payload.trace(self));
        }
        self.space.boxed = boxed;
        self.value_classes.constructors().for_each(|constructor| self.value(constructor));
    }

    /// The first batch of some words. The rest are put off.
    #[inline(always)]
    fn batch(&mut self, cell: Cell, words: Range<usize>) -> Range<usize> {
        if words.len() <= BATCH_WORDS {
            return words;
        }
        self.marking.remainders.push((cell, words.start + BATCH_WORDS..words.end));
        words.start..words.start + BATCH_WORDS
    }

    /// Traces some of a cell's `value_words`, of which most are likely to be marked.
    fn revisit(&mut self, cell: Cell, words: Range<usize>) {
        if let Some(pairs) = Values::weak(cell).filter(|_| self.marking.is_major()) {
            return self.marking.ephemerons.put_off(pairs, words);
        }
        // SAFETY: the words hold values.
        self.batch(cell, words).for_each(|word| self.value(unsafe { cell.get(word) }));
    }

    /// Traces all that a cell holds.
    #[inline(always)]
    fn scan<const MAJOR: bool>(&mut self, cell: Cell) {
        let words = cell.value_words();
        if MAJOR {
            if let Some(values) = self.marking.ephemerons.release(cell) {
                values.into_iter().for_each(|value| self.value(value));
            }
            if let Some(object) = Object::of(cell) {
                object.shapes().for_each(|shape| self.shape(shape));
            } else if let Some(pairs) = Values::weak(cell) {
                return self.marking.ephemerons.put_off(pairs, words);
            } else if let Some(payload) = cell.payload() {
                self.work += OUTSIDE_WORK;
                payload.trace(self);
            }
        }
        let words = self.batch(cell, words);
        self.work += CELL_WORK + words.len();
        let reached = &mut self.marking.reached;
        reached.reserve(words.len());
        let (start, mut len, mut unusual) = (reached.as_mut_ptr(), reached.len(), false);
        // Whether a word is a cell is hard to predict, so each is written, and only a cell is counted.
        // SAFETY: the words hold values, there is room for all, and those that count are cells' addresses.
        unsafe {
            for word in words.clone() {
                let value = cell.get(word);
                start.add(len).cast::<usize>().write(value.address());
                len += usize::from(value.starts_cell());
                unusual |= value.holds_indirectly();
            }
            reached.set_len(len);
        }
        if unusual {
            self.revisit(cell, words);
        }
    }

    /// Looks at some of what has been put off or remembered, if there is any.
    #[inline(always)]
    fn resume<const MAJOR: bool>(&mut self) -> bool {
        if let Some((cell, words)) = self.marking.remainders.pop() {
            self.revisit(cell, words);
        } else if let Some(cell) = self.space.remembered.pop() {
            self.rescan::<MAJOR>(cell);
        } else if let Some((cell, card)) = self.space.cards.pop() {
            cell.block().info(|info| info.cards[card] = false);
            let words = cell.value_words();
            self.revisit(cell, words.start.max(card * CARD_WORDS)..words.end.min((card + 1) * CARD_WORDS));
        } else {
            return false;
        }
        true
    }

    fn rescan<const MAJOR: bool>(&mut self, cell: Cell) {
        cell.set_state(self.space.colour | ARMED);
        if MAJOR { self.scan::<MAJOR>(cell) } else { self.revisit(cell, cell.value_words()) }
    }

    /// Marks until nothing is left, which it returns, or until it has done this much more work.
    pub(super) fn mark(&mut self, budget: usize) -> bool {
        let limit = self.work.saturating_add(budget);
        if self.marking.is_major() { self.mark_to::<true>(limit) } else { self.mark_to::<false>(limit) }
    }

    fn mark_to<const MAJOR: bool>(&mut self, limit: usize) -> bool {
        let (marks, old) = (self.marks, self.space.colour | ARMED);
        let (mut queue, mut first, mut end) = ([None::<Cell>; QUEUE], 0_usize, 0_usize);
        while self.work < limit {
            while end - first < QUEUE
                && let Some(cell) = self.marking.reached.pop()
            {
                cell.prefetch();
                queue[end % QUEUE] = Some(cell);
                end += 1;
            }
            if end - first < QUEUE && self.resume::<MAJOR>() {
                continue;
            }
            if let Some(cell) = queue[first % QUEUE].take() {
                first += 1;
                if !cell.has_mark(marks) {
                    cell.set_state(old);
                    self.scan::<MAJOR>(cell);
                }
            } else if let Some((read, values)) = self.marking.ephemerons.read_next(marks) {
                self.work += read * CELL_WORK;
                values.into_iter().for_each(|value| self.value(value));
            } else {
                return true;
            }
        }
        self.marking.reached.extend(queue.into_iter().flatten());
        false
    }
}
