//! Marking. It uses no native stack per cell, and little memory even for a very long list.

use std::ops::Range;

use hidden_class_ic::Model;
use hidden_class_shapes::{Reference, ShapeId};

use super::block::{OLD, YOUNG};
use super::ephemerons::Ephemerons;
use crate::cell::Cell;
use crate::value_classes::ValueClasses;
use crate::{ClassNumber, Js, Object, Value, Values};

/// A longer list is traced this many words at a time.
const BATCH_WORDS: usize = 1024;
const RECENT_SHAPES: usize = 512;

/// Collects what is alive.
pub struct Tracer<'a> {
    /// Cells that are marked, and whose words have not been looked at.
    cells: Vec<Cell>,
    remainders: Vec<(Cell, Range<usize>)>,
    /// In a major collection: the model, and the shapes marked lately, by some bits of their id.
    shapes: Option<(&'a mut Model<Js>, Vec<ShapeId>)>,
    value_classes: &'a ValueClasses,
}

/// The cells that are next, while they are on their way from memory.
#[derive(Default)]
struct Queue {
    cells: [Option<Cell>; 16],
    first: usize,
    end: usize,
}

impl Queue {
    #[inline(always)]
    fn next(&mut self, stack: &mut Vec<Cell>) -> Option<Cell> {
        let len = self.cells.len();
        while self.end - self.first < len
            && let Some(cell) = stack.pop()
        {
            cell.prefetch();
            self.cells[self.end % len] = Some(cell);
            self.end += 1;
        }
        let cell = self.cells[self.first % len].take()?;
        self.first += 1;
        Some(cell)
    }
}

#[inline]
fn mark(cells: &mut Vec<Cell>, cell: Cell) {
    if cell.state() == YOUNG {
        cell.set_state(OLD);
        cells.push(cell);
    }
}

impl<'a> Tracer<'a> {
    pub(super) fn new(model: Option<&'a mut Model<Js>>, value_classes: &'a ValueClasses) -> Self {
        let shapes = model.map(|model| (model, vec![ShapeId::NONE; RECENT_SHAPES]));
        Self { cells: Vec::new(), remainders: Vec::new(), shapes, value_classes }
    }

    /// Keeps a value alive.
    #[inline]
    pub fn value(&mut self, value: impl Into<Value>) {
        let value = value.into();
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
        mark(&mut self.cells, cell);
    }

    /// Keeps a shape alive, with its keys and prototype.
    #[inline]
    pub fn shape(&mut self, shape: ShapeId) {
        let Some((model, recent)) = &mut self.shapes else { return };
        let recent = &mut recent[shape.since(ShapeId::NONE) as usize % RECENT_SHAPES];
        if shape != ShapeId::NONE && std::mem::replace(recent, shape) != shape {
            model.mark(shape, |reference| {
                let value = match reference {
                    Reference::Key(key) => Some(key.stored()),
                    Reference::Tag(tag) => tag.prototype().map(|prototype| (*prototype.object()).into()),
                };
                value.and_then(Value::cell).into_iter().for_each(|cell| mark(&mut self.cells, cell));
            });
        }
    }

    /// Traces some of a cell's `value_words`.
    #[inline]
    pub(super) fn words(&mut self, cell: Cell, words: Range<usize>) {
        let end = words.end.min(words.start + BATCH_WORDS);
        if end < words.end {
            self.remainders.push((cell, end..words.end));
        }
        // SAFETY: the words hold values.
        (words.start..end).for_each(|word| self.value(unsafe { cell.get(word) }));
    }

    pub(super) fn finish(mut self) {
        let (mut queue, mut ephemerons) = (Queue::default(), Ephemerons::default());
        loop {
            while let Some(cell) = queue.next(&mut self.cells) {
                if self.shapes.is_none() {
                    self.words(cell, cell.value_words());
                } else if let Some(pairs) = Values::weak(cell) {
                    ephemerons.put_off(pairs);
                } else {
                    self.words(cell, cell.value_words());
                    Object::shapes_of(cell).into_iter().for_each(|shape| self.shape(shape));
                    cell.payload().into_iter().for_each(|payload| payload.trace(&mut self));
                    if let Some(values) = ephemerons.release(cell) {
                        values.into_iter().for_each(|value| self.value(value));
                    }
                }
            }
            if let Some((cell, words)) = self.remainders.pop() {
                self.words(cell, words);
            } else if let Some(values) = ephemerons.read_next() {
                values.into_iter().for_each(|value| self.value(value));
            } else {
                return ephemerons.sweep();
            }
        }
    }
}
