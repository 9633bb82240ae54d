//! A small, lossy memory of own properties, by shape and key: the short way through a site's first run.
//!
//! What it holds is true while the shape lives and the key stays where it is. It takes only keys that
//! need no dropping, so it keeps nothing alive.

use alloc::boxed::Box;
use core::hash::BuildHasher;
use core::mem::needs_drop;

use hidden_class_shapes::{Property, ShapeId};
use rustc_hash::FxBuildHasher;

use crate::Host;

const BITS: u32 = 10;

type Note<H> = Option<(ShapeId, <H as Host>::Key, Property<<H as Host>::Attributes>)>;

pub(crate) struct Recent<H: Host> {
    notes: Option<Box<[Note<H>; 1 << BITS]>>,
    /// How many look-ups to let pass before the notes are worth their memory.
    patience: u8,
}

impl<H: Host> Recent<H> {
    pub(crate) const fn new() -> Self {
        Self { notes: None, patience: u8::MAX }
    }

    /// Keys that collide only evict each other, so the hash needs no seed.
    #[inline(always)]
    fn place(shape: ShapeId, key: &H::Key) -> usize {
        let hash = FxBuildHasher.hash_one(key) ^ shape.to_bits();
        (hash.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - BITS)) as usize
    }

    #[inline(always)]
    pub(crate) fn get(&self, shape: ShapeId, key: &H::Key) -> Option<Property<H::Attributes>> {
        let (noted_shape, noted_key, property) = self.notes.as_ref()?[Self::place(shape, key)].as_ref()?;
        (*noted_shape == shape && noted_key == key).then_some(*property)
    }

    /// `shape` is a shared one.
    #[inline]
    pub(crate) fn note(&mut self, shape: ShapeId, key: &H::Key, property: Property<H::Attributes>) {
        match &mut self.notes {
            _ if needs_drop::<H::Key>() => {}
            Some(notes) => notes[Self::place(shape, key)] = Some((shape, key.clone(), property)),
            None if self.patience > 0 => self.patience -= 1,
            None => self.notes = (0..1 << BITS).map(|_| None).collect::<Box<[_]>>().try_into().ok(),
        }
    }
}
