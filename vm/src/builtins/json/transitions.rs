//! Guessing the next key of an object from its shape so far.
//!
//! A right guess costs one comparison with the text: the key is neither hashed nor interned, and the next
//! shape comes with it. A wrong one costs nothing else, so the table is small and direct-mapped.

use hidden_class_heap::{Flat, Key, Units};
use hidden_class_shapes::ShapeId;

const BITS: u32 = 9;

/// Adding `key`, which needs no escape, to the shape `from` gives `to`.
#[derive(Clone, Copy)]
pub(super) struct Transition {
    pub(super) from: ShapeId,
    pub(super) to: ShapeId,
    pub(super) key: Key,
    pub(super) name: Flat,
}

/// They keep nothing alive, so every major collection empties this.
#[derive(Default)]
pub(crate) struct Transitions(Vec<Option<Transition>>);

/// The start of the text tells apart the keys that can follow one shape.
#[inline]
fn place<U: Copy + Into<u16>>(from: ShapeId, text: &[U]) -> usize {
    let start = text.iter().take(3).fold(0, |sum, &unit| sum << 8 ^ u64::from(unit.into()));
    ((from.to_bits() >> 16 ^ start << 24).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - BITS)) as usize
}

impl Transitions {
    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }

    /// The transition whose key and closing quote `text` starts with, if it is known.
    #[inline]
    pub(super) fn get<U: Copy + Into<u16>>(&self, from: ShapeId, text: &[U]) -> Option<Transition> {
        let known = self.0.get(place(from, text))?.filter(|known| known.from == from)?;
        let Units::Latin1(name) = known.name.units() else { return None };
        let is_next = (*text.get(name.len())?).into() == u16::from(b'"')
            && name.iter().zip(text).all(|(&expected, &found)| u16::from(expected) == found.into());
        is_next.then_some(known)
    }

    pub(super) fn insert<U: Copy + Into<u16>>(&mut self, transition: Transition, text: &[U]) {
        self.0.resize(1 << BITS, None);
        self.0[place(transition.from, text)] = Some(transition);
    }
}
