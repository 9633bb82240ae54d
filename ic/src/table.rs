//! Answers for many shapes: a polymorphic site's own, or all those of one key.

use alloc::rc::Rc;
use alloc::vec::Vec;
use core::cell::{Cell, RefCell};

use hidden_class_shapes::{ShapeId, Slot};

use crate::entry::{Cached, EMPTY, Entry, WORD_SLOTS};
use crate::index::Index;

/// With answers for this many shapes, a table takes only some more. After a sweep has found nearly all of its
/// shapes dead, the second number is enough.
const CROWDS: [usize; 2] = [2048, 64];

type Entries<O> = Vec<(ShapeId, Rc<Entry<O>>)>;

pub(crate) struct Table<O> {
    pub(crate) index: Index,
    /// By payload, less `WORD_SLOTS`.
    entries: RefCell<Entries<O>>,
    /// Whether the model owns the table, and so the table its entries: it kills those that it drops.
    pub(crate) shared: bool,
    /// Whether the model has it on the list of tables to flush when a prototype is re-parented.
    pub(crate) listed: Cell<bool>,
    /// Whether the last sweep found it crowded with dead shapes.
    was_wasted: Cell<bool>,
}

impl<O> Table<O> {
    pub(crate) fn new(shared: bool) -> Rc<Self> {
        let (entries, listed, was_wasted) = Default::default();
        Rc::new(Self { index: Index::new(), entries, shared, listed, was_wasted })
    }

    pub(crate) fn is_crowded(&self) -> bool {
        self.index.len() >= CROWDS[usize::from(self.was_wasted.get())]
    }

    pub(crate) fn was_wasted(&self) -> bool {
        self.was_wasted.get()
    }

    /// Passes `read` the entry that a probe's payload leads to.
    #[inline]
    pub(crate) fn with_entry<R>(
        &self,
        payload: u64,
        read: impl FnOnce(&Rc<Entry<O>>) -> Option<R>,
    ) -> Option<R> {
        let at = usize::try_from(payload.wrapping_sub(WORD_SLOTS)).ok()?;
        read(&self.entries.try_borrow().ok()?.get(at)?.1)
    }

    pub(crate) fn get(&self, shape: ShapeId) -> Option<Cached<O>> {
        match self.index.probe(shape) {
            slot @ ..WORD_SLOTS => Some(Cached::Word(Slot(slot as u32))),
            payload => {
                self.with_entry(payload, |entry| entry.is_alive().then(|| Cached::Entry(entry.clone())))
            }
        }
    }

    /// A full table starts afresh. For one shape, the answer is always a word or always an entry.
    pub(crate) fn insert(&self, shape: ShapeId, cached: &Cached<O>) {
        if self.index.len().max(self.entries.borrow().len()) >= Index::CAPACITY {
            self.clear();
        }
        let entry = match cached {
            Cached::Word(slot) => return self.index.insert(shape, slot.0 as u16),
            Cached::Entry(entry) => (shape, entry.clone()),
        };
        let mut entries = self.entries.borrow_mut();
        match self.index.probe(shape) {
            payload @ WORD_SLOTS..EMPTY => entries[(payload - WORD_SLOTS) as usize] = entry,
            _ => {
                self.index.insert(shape, WORD_SLOTS as u16 + entries.len() as u16);
                entries.push(entry);
            }
        }
    }

    /// Follows the table's key to another slot of the pinned object `holder`.
    pub(crate) fn relocate(&self, holder: ShapeId, slot: Slot) {
        let entries = self.entries.borrow();
        entries.iter().filter(|(_, entry)| entry.other == holder).for_each(|(_, entry)| entry.slot.set(slot));
    }

    pub(crate) fn update_holders(&self, mut update: impl FnMut(&mut O)) {
        self.entries.borrow().iter().for_each(|(_, entry)| entry.update_holder(&mut update));
    }

    /// Drops the entries, in time linear in their number, and keeps the words.
    pub(crate) fn clear_entries(&self) {
        for (shape, entry) in self.entries.take() {
            self.index.remove(shape);
            self.discard(&entry);
        }
    }

    pub(crate) fn clear(&self) {
        self.index.clear();
        self.entries.take().iter().for_each(|(_, entry)| self.discard(entry));
    }

    /// Drops dead entries, and answers that name a shape which `is_live` rejects.
    pub(crate) fn purge(&self, is_live: impl Fn(ShapeId) -> bool) {
        let is_sound =
            |entry: &Entry<O>| entry.is_alive() && (entry.other == ShapeId::NONE || is_live(entry.other));
        let mut words = self.index.to_vec();
        let live = words.iter().filter(|&&(shape, _)| is_live(shape)).count();
        self.was_wasted.set(self.is_crowded() && live < words.len() / 8);
        if live == words.len() && self.entries.borrow().iter().all(|(_, e)| is_sound(e)) {
            return;
        }
        words.retain(|&(shape, payload)| u64::from(payload) < WORD_SLOTS && is_live(shape));
        self.index.clear();
        words.into_iter().for_each(|(shape, payload)| self.index.insert(shape, payload));
        for (shape, entry) in self.entries.take() {
            if is_live(shape) && is_sound(&entry) {
                self.insert(shape, &Cached::Entry(entry));
            } else {
                self.discard(&entry);
            }
        }
    }

    fn discard(&self, entry: &Entry<O>) {
        if self.shared {
            entry.kill();
        }
    }
}
