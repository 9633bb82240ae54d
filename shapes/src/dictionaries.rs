//! The dictionaries of a table, by id.
//!
//! Every operation on a dictionary starts here, and most are on one that was used lately. So some bits
//! of the id lead to a guess at its position, which one comparison checks.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::Relaxed;

use indexmap::IndexMap;
use indexmap::map::MutableKeys;

use crate::ShapeId;
use crate::id::IdHasher;

const GUESSES: usize = 64;

pub(crate) struct Dictionaries<D> {
    all: IndexMap<ShapeId, D, IdHasher>,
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
    fn guess(&self, id: ShapeId) -> &AtomicU32 {
        &self.guesses[id.since(ShapeId::NONE) as usize % GUESSES]
    }

    #[inline(always)]
    fn position(&self, id: ShapeId) -> Option<usize> {
        let guess = self.guess(id);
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
        self.all.values_mut()
    }

    #[inline(always)]
    pub(crate) fn insert(&mut self, id: ShapeId, dictionary: D) {
        let (at, _) = self.all.insert_full(id, dictionary);
        self.guess(id).store(at as u32, Relaxed);
    }

    /// Gives a dictionary its pinned id, which has the same hash.
    pub(crate) fn pin(&mut self, id: ShapeId) -> Option<ShapeId> {
        let at = self.position(id)?;
        *self.all.get_index_mut2(at)?.0 = id.pinned();
        Some(id.pinned())
    }

    pub(crate) fn remove(&mut self, id: ShapeId) -> Option<D> {
        self.all.swap_remove(&id)
    }

    /// Takes out those that `is_live` rejects. If they are to be dropped `later`, it returns them.
    pub(crate) fn sweep(
        &mut self,
        mut is_live: impl FnMut(&mut D) -> bool,
        later: bool,
    ) -> Vec<(ShapeId, D)> {
        if later {
            return self.all.extract_if(.., |_, dictionary| !is_live(dictionary)).collect();
        }
        self.all.retain(|_, dictionary| is_live(dictionary));
        Vec::new()
    }
}
