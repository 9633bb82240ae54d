//! The dictionaries of a table, by id.
//!
//! Every operation on a dictionary starts here, and most are on one that was used lately. So some bits
//! of the id lead to a guess at its position, which one comparison checks.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::Relaxed;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::ShapeId;

const GUESSES: usize = 64;

pub(crate) struct Dictionaries<D> {
    all: IndexMap<ShapeId, Box<D>, FxBuildHasher>,
    /// Atomic only so that a table can still be read by many threads.
    guesses: Box<[AtomicU32; GUESSES]>,
}

impl<D> Dictionaries<D> {
    pub(crate) fn new() -> Self {
        Self { all: IndexMap::default(), guesses: Box::new([const { AtomicU32::new(0) }; GUESSES]) }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.all.len()
    }

    #[inline(always)]
    fn position(&self, id: ShapeId) -> Option<usize> {
        let guess = &self.guesses[id.since(ShapeId::NONE) as usize % GUESSES];
        let at = guess.load(Relaxed) as usize;
        if self.all.get_index(at).is_some_and(|(&found, _)| found == id) {
            Some(at)
        } else {
            self.search(id, guess)
        }
    }

    #[cold]
    fn search(&self, id: ShapeId, guess: &AtomicU32) -> Option<usize> {
        self.all.get_index_of(&id).inspect(|&at| guess.store(at as u32, Relaxed))
    }

    #[inline(always)]
    pub(crate) fn get(&self, id: ShapeId) -> Option<&D> {
        Some(self.all.get_index(self.position(id)?)?.1)
    }

    #[inline(always)]
    pub(crate) fn get_mut(&mut self, id: ShapeId) -> Option<&mut D> {
        let at = self.position(id)?;
        Some(self.all.get_index_mut(at)?.1)
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = ShapeId> {
        self.all.keys().copied()
    }

    pub(crate) fn values_mut(&mut self) -> impl Iterator<Item = &mut D> {
        self.all.values_mut().map(|dictionary| &mut **dictionary)
    }

    pub(crate) fn insert(&mut self, id: ShapeId, dictionary: Box<D>) {
        self.all.insert(id, dictionary);
    }

    pub(crate) fn remove(&mut self, id: ShapeId) -> Option<Box<D>> {
        self.all.swap_remove(&id)
    }

    /// Takes out those that `is_dead` picks, without dropping them.
    pub(crate) fn extract(&mut self, mut is_dead: impl FnMut(&mut D) -> bool) -> Vec<(ShapeId, Box<D>)> {
        self.all.extract_if(.., |_, dictionary| is_dead(dictionary)).collect()
    }
}
