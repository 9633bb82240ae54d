//! The tables that the model owns, by key and by prototype, and the ways in which answers leave them.
//!
//! Every live entry is in the table of its key. A table that leaves this store is cleared first,
//! since sites may still hold it and nothing could reach it to invalidate it.

use alloc::rc::Rc;
use alloc::vec::Vec;
use core::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::{HashMap, HashTable};
use hidden_class_shapes::{ShapeId, Slot};
use rustc_hash::FxBuildHasher;

use crate::Host;
use crate::answer::{INHERITING_OPERATIONS, OPERATIONS};
use crate::assume::Assumptions;
use crate::entry::{Cached, Entry};
use crate::recent::Recent;
use crate::sightings::Sightings;
use crate::table::Table;

/// What a table counts as in the budget, in answers, before it has any.
const TABLE_WEIGHT: usize = 4;

pub(crate) type Shared<H> = Rc<Table<<H as Host>::Object>>;

/// The tables of one key. It keeps its hash: a `Hash` that panicked during a rehash would lose tables.
struct KeyTables<H: Host> {
    hash: u64,
    key: H::Key,
    tables: [Option<Shared<H>>; OPERATIONS],
}

pub(crate) struct Caches<H: Host> {
    by_key: HashTable<KeyTables<H>>,
    hasher: RandomState,
    /// For each prototype, which shapes inherit from it (1) and which do not (0).
    by_ancestor: HashMap<ShapeId, Shared<H>, FxBuildHasher>,
    /// The key tables that may have answers which rest on a chain of prototypes.
    dependent: Vec<Shared<H>>,
    sightings: Sightings,
    pub(crate) recent: Recent<H>,
    pub(crate) assumptions: Assumptions,
    /// At least the number of answers, and `TABLE_WEIGHT` for each table.
    weight: usize,
    budget: usize,
}

#[inline]
fn table_in<'a, H: Host>(
    by_key: &'a mut HashTable<KeyTables<H>>,
    hash: u64,
    key: &H::Key,
    operation: usize,
    weight: &mut usize,
) -> &'a Shared<H> {
    let found = by_key.entry(hash, |found| found.key == *key, |found| found.hash);
    let found = found.or_insert_with(|| KeyTables { hash, key: key.clone(), tables: Default::default() });
    found.into_mut().tables[operation].get_or_insert_with(|| {
        *weight += TABLE_WEIGHT;
        Table::new(true)
    })
}

impl<H: Host> Caches<H> {
    pub(crate) fn new(budget: usize) -> Self {
        let (by_key, hasher, by_ancestor, sightings) = Default::default();
        Self {
            by_key,
            hasher,
            by_ancestor,
            dependent: Vec::new(),
            sightings,
            recent: Recent::new(),
            assumptions: Assumptions::default(),
            weight: 0,
            budget,
        }
    }

    #[inline]
    fn tables(&self, key: &H::Key) -> Option<&[Option<Shared<H>>; OPERATIONS]> {
        Some(&self.by_key.find(self.hasher.hash_one(key), |found| found.key == *key)?.tables)
    }

    #[inline]
    pub(crate) fn get(&self, key: &H::Key, operation: usize) -> Option<&Shared<H>> {
        self.tables(key)?[operation].as_ref()
    }

    /// Whether this key has a table, or was asked about lately. One that never returns is not worth one.
    pub(crate) fn seen_before(&mut self, key: &H::Key) -> bool {
        self.tables(key).is_some() || self.sightings.repeats(self.hasher.hash_one(key))
    }

    /// Whether a crowded table is to take an answer: one in 64, so that a shape which keeps coming soon gets in.
    pub(crate) fn draws_lot(&mut self) -> bool {
        self.sightings.random() >> 26 == 0
    }

    /// The key's table, which is made if need be.
    pub(crate) fn table_of(&mut self, key: &H::Key, operation: usize) -> &Shared<H> {
        table_in(&mut self.by_key, self.hasher.hash_one(key), key, operation, &mut self.weight)
    }

    pub(crate) fn assume(&mut self, key: &H::Key) {
        self.assumptions.add(self.hasher.hash_one(key));
    }

    /// Tells whatever has assumed an answer about `key` that it may have changed.
    pub(crate) fn disturb(&self, key: &H::Key) {
        self.assumptions.disturb(|| self.hasher.hash_one(key));
    }

    /// Puts an answer in its key's table, unless it is there, and returns the copy that is.
    pub(crate) fn insert(
        &mut self,
        key: &H::Key,
        operation: usize,
        fresh: Entry<H::Object>,
    ) -> (Cached<H::Object>, &Shared<H>) {
        self.make_room();
        let table = table_in(&mut self.by_key, self.hasher.hash_one(key), key, operation, &mut self.weight);
        let shape = fresh.shape();
        let cached = table.get(shape).unwrap_or_else(|| {
            let cached = fresh.word_slot().map_or_else(|| Cached::Entry(Rc::new(fresh)), Cached::Word);
            table.insert(shape, &cached);
            cached
        });
        if operation < INHERITING_OPERATIONS
            && matches!(cached, Cached::Entry(_))
            && !table.listed.replace(true)
        {
            self.dependent.push(table.clone());
        }
        (cached, table)
    }

    pub(crate) fn ancestor_table(&self, prototype: ShapeId) -> Option<&Shared<H>> {
        self.by_ancestor.get(&prototype)
    }

    pub(crate) fn insert_ancestry(
        &mut self,
        prototype: ShapeId,
        shape: ShapeId,
        inherits: bool,
    ) -> &Shared<H> {
        self.make_room();
        let table = self.ancestry_of(prototype);
        table.insert(shape, &Cached::Word(Slot(inherits.into())));
        table
    }

    /// The prototype's table, which is made if need be.
    pub(crate) fn ancestry_of(&mut self, prototype: ShapeId) -> &Shared<H> {
        self.by_ancestor.entry(prototype).or_insert_with(|| {
            self.weight += TABLE_WEIGHT;
            Table::new(true)
        })
    }

    /// The tables of `key` whose answers a prototype could change.
    pub(crate) fn inheriting_tables<'a>(
        &'a self,
        key: &H::Key,
    ) -> impl Iterator<Item = &'a Shared<H>> + use<'a, H> {
        self.tables(key).into_iter().flat_map(|tables| tables[..INHERITING_OPERATIONS].iter().flatten())
    }

    /// Withdraws every answer about `key` that a prototype could change.
    pub(crate) fn invalidate(&self, key: &H::Key) {
        self.disturb(key);
        self.inheriting_tables(key).for_each(|table| table.clear_entries());
    }

    /// Withdraws every answer that rests on a chain, in time linear in their number.
    pub(crate) fn invalidate_chains(&mut self) {
        self.assumptions.disturb_all();
        for table in self.dependent.drain(..) {
            table.listed.set(false);
            table.clear_entries();
        }
        for (prototype, table) in core::mem::take(&mut self.by_ancestor) {
            table.clear();
            if table.index.is_published() {
                self.by_ancestor.insert(prototype, table);
            }
        }
    }

    /// Drops the answers that name a dead key or shape. Hashes no key.
    pub(crate) fn purge(
        &mut self,
        mut key_is_live: impl FnMut(&H::Key) -> bool,
        is_live: impl Fn(ShapeId) -> bool,
    ) {
        self.recent = Recent::new();
        let mut weight = 0;
        let mut keep = |table: &Shared<H>, owner_is_live: bool| {
            if owner_is_live {
                table.purge(&is_live);
            } else {
                table.clear();
            }
            let len = table.index.len();
            table.listed.set(table.listed.get() && len > 0);
            weight += if len > 0 { len + TABLE_WEIGHT } else { 0 };
            len > 0 || (owner_is_live && (table.index.is_published() || table.was_wasted()))
        };
        self.by_key.retain(|KeyTables { key, tables, .. }| {
            let live = key_is_live(key);
            tables.iter_mut().for_each(|table| drop(table.take_if(|table| !keep(table, live))));
            tables.iter().any(Option::is_some)
        });
        self.by_ancestor.retain(|&prototype, table| keep(table, is_live(prototype)));
        self.dependent.retain(|table| table.listed.get());
        self.weight = weight;
    }

    /// Each key with its tables, which between them have every live entry once.
    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = (&mut H::Key, &[Option<Shared<H>>])> {
        self.recent = Recent::new();
        self.by_key.iter_mut().map(|KeyTables { key, tables, .. }| (key, &tables[..]))
    }

    /// Counts one more answer. At the budget, recounts; if that frees less than half, evicts everything.
    fn make_room(&mut self) {
        self.weight += 1;
        if self.weight > self.budget {
            self.purge(|_| true, |_| true);
            if self.weight > self.budget / 2 {
                self.purge(|_| true, |_| false);
            }
        }
    }

    pub(crate) fn weight(&self) -> usize {
        self.weight
    }
}
