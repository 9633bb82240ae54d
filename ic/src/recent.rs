//! A small, lossy memory of own properties, by shape and key: the short way through a site's first run.
//!
//! What it holds is true while the shape lives and the key stays where it is. It takes only keys that
//! need no dropping, so it keeps nothing alive.

use alloc::boxed::Box;
use core::hash::{Hash, Hasher};
use core::mem::needs_drop;

use hidden_class_shapes::{Property, ShapeId, Slot};
use rustc_hash::FxHasher;

use crate::Host;
use crate::entry::{EMPTY, WORD_SLOTS};

const PLACES: usize = 512;

struct Note<H: Host> {
    /// `id | slot`, or `EMPTY`.
    word: u64,
    key: H::Key,
    attributes: H::Attributes,
}

/// Two notes to a place, the newer first: with one, collisions cost more than all the hits.
type Notes<H> = [[Note<H>; 2]; PLACES];

pub(crate) struct Recent<H: Host> {
    notes: Option<Box<Notes<H>>>,
    /// How many look-ups to let pass before the notes are worth their memory.
    patience: u8,
}

impl<H: Host> Recent<H> {
    pub(crate) const fn new() -> Self {
        Self { notes: None, patience: u8::MAX }
    }

    /// Keys that collide only evict each other, so the hash needs no secret.
    #[inline(always)]
    fn place(shape: ShapeId, key: &H::Key) -> usize {
        let mut hasher = FxHasher::with_seed(shape.to_bits() as usize);
        key.hash(&mut hasher);
        hasher.finish() as usize % PLACES
    }

    #[inline(always)]
    pub(crate) fn get(&self, shape: ShapeId, key: &H::Key) -> Option<Property<H::Attributes>> {
        let notes = &self.notes.as_ref()?[Self::place(shape, key)];
        let note = &notes[usize::from(notes[0].word ^ shape.to_bits() >= WORD_SLOTS)];
        let slot = note.word ^ shape.to_bits();
        (slot < WORD_SLOTS && note.key == *key)
            .then_some(Property { slot: Slot(slot as u32), attributes: note.attributes })
    }

    /// `shape` is a shared one, and the slot fits in a word.
    #[inline]
    pub(crate) fn note(&mut self, shape: ShapeId, key: &H::Key, property: Property<H::Attributes>) {
        let note = |word| Note { word, key: key.clone(), attributes: property.attributes };
        match &mut self.notes {
            _ if needs_drop::<H::Key>() => {}
            Some(notes) => {
                let [newer, older] = &mut notes[Self::place(shape, key)];
                *older = core::mem::replace(newer, note(shape.to_bits() | u64::from(property.slot.0)));
            }
            None if self.patience > 0 => self.patience -= 1,
            None => {
                self.notes = (0..PLACES).map(|_| [EMPTY; 2].map(note)).collect::<Box<[_]>>().try_into().ok()
            }
        }
    }
}
