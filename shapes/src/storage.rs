//! The host's side of an object: a shape id and a dense list of values.

use alloc::vec::Vec;

use crate::{ShapeId, Slot};

/// An object's shape id and values, wherever the host keeps them.
///
/// The values are always dense: slots `0..n` for a shape of `n` properties. Methods that change the
/// length are told the slot, so a host need not store the length. Reading is the host's own affair.
pub trait Storage {
    /// What a slot holds.
    type Value;

    /// The object's shape.
    fn shape(&self) -> ShapeId;

    /// Changes the object's shape. The values already match it.
    fn set_shape(&mut self, shape: ShapeId);

    /// Appends a value. `slot` is the number of values so far.
    fn push(&mut self, slot: Slot, value: Self::Value);

    /// Takes off the last value, which is in `slot`.
    fn pop(&mut self, slot: Slot) -> Self::Value;

    /// Exchanges two values.
    fn swap(&mut self, a: Slot, b: Slot);

    /// Takes out the value in `slot`, and moves those up to `last` down by one.
    #[inline]
    fn remove(&mut self, slot: Slot, last: Slot) -> Self::Value {
        for at in slot.0..last.0 {
            self.swap(Slot(at), Slot(at + 1));
        }
        self.pop(last)
    }

    /// Takes out the value in `slot`, and moves the one in `last` there.
    #[inline]
    fn swap_remove(&mut self, slot: Slot, last: Slot) -> Self::Value {
        self.swap(slot, last);
        self.pop(last)
    }
}

/// The simplest [`Storage`]: a shape and a `Vec`.
#[derive(Debug)]
pub struct Record<V> {
    /// The shape that describes `values`.
    pub shape: ShapeId,
    /// The values, by slot.
    pub values: Vec<V>,
}

impl<V> Record<V> {
    /// An object without properties. `root` comes from [`Shapes::root`](crate::Shapes::root).
    pub fn new(root: ShapeId) -> Self {
        Self { shape: root, values: Vec::new() }
    }
}

impl<V> Storage for Record<V> {
    type Value = V;

    fn shape(&self) -> ShapeId {
        self.shape
    }

    fn set_shape(&mut self, shape: ShapeId) {
        self.shape = shape;
    }

    fn push(&mut self, _: Slot, value: V) {
        self.values.push(value);
    }

    fn pop(&mut self, slot: Slot) -> V {
        self.values.swap_remove(slot.index())
    }

    fn swap(&mut self, a: Slot, b: Slot) {
        self.values.swap(a.index(), b.index());
    }
}
