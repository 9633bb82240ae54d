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
    cells: Reached,
    remainders: Vec<(Cell, Range<usize>)>,
    /// In a major collection: the model, and the shapes marked lately, by some bits of their id.
    shapes: Option<(&'a mut Model<Js>, Vec<ShapeId>)>,
    value_classes: &'a ValueClasses,
}

/// Cells that have been reached. Each waits in a short queue while it and its mark come from memory.
#[derive(Default)]
struct Reached {
    queue: [Option<Cell>; 16],
    turn: usize,
    /// Cells that are marked, and whose words have not been looked at.
    marked: Vec<Cell>,
}

impl Reached {
    #[inline(always)]
    fn push(&mut self, cell: Cell) {
        cell.prefetch();
        self.rotate(Some(cell));
    }

    #[inline(always)]
    fn rotate(&mut self, newest: Option<Cell>) {
        self.turn = self.turn.wrapping_add(1);
        let oldest = std::mem::replace(&mut self.queue[self.turn % self.queue.len()], newest);
        if let Some(cell) = oldest.filter(|cell| cell.state() == YOUNG) {
            cell.set_state(OLD);
            self.marked.push(cell);
        }
    }

    /// A cell that is newly marked. If there is none, all that were pushed are marked.
    #[inline(always)]
    fn pop(&mut self) -> Option<Cell> {
        if self.marked.is_empty() {
            (0..self.queue.len()).for_each(|_| self.rotate(None));
        }
        self.marked.pop()
    }
}

impl<'a> Tracer<'a> {
    pub(super) fn new(model: Option<&'a mut Model<Js>>, value_classes: &'a ValueClasses) -> Self {
        let shapes = model.map(|model| (model, vec![ShapeId::NONE; RECENT_SHAPES]));
        Self { cells: Reached::default(), remainders: Vec::new(), shapes, value_classes }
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
        self.cells.push(cell);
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
                value.and_then(Value::cell).into_iter().for_each(|cell| self.cells.push(cell));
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
        let mut ephemerons = Ephemerons::default();
        loop {
            while let Some(cell) = self.cells.pop() {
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
