//! A site: one place in a program that uses one key.
//!
//! It keeps its answers in exactly one [`Tier`], so that no access depends on a branch that the order
//! of the shapes decides.

use alloc::rc::Rc;
use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

use hidden_class_shapes::{ShapeId, Slot};

use crate::entry::{Cached, EMPTY, Entry, WORD_SLOTS};
use crate::span::Span;
use crate::table::Table;
use crate::{Define, Delete, Host, Load, Operation, Store};

/// The most shapes that a site keeps for itself. Past this it shares its key's table.
pub(crate) const POLYMORPHIC_LIMIT: usize = 8;

/// The cache of one place in a program that performs the operation `Op` with a fixed key.
///
/// Use it with [`Model::lookup`](crate::Model::lookup). A new site allocates nothing. Its methods
/// only read; an interpreter may call the one for the site's [`tier`](Self::tier) first, and the model
/// when that misses.
pub struct Site<H: Host, Op> {
    word: u64,
    entry: Option<Rc<Entry<H::Object>>>,
    table: Option<Rc<Table<H::Object>>>,
    key: H::Key,
    operation: PhantomData<fn() -> Op>,
}

/// A site that reads a property, or tests for it.
pub type LoadSite<H> = Site<H, Load<<H as Host>::Object>>;
/// A site that assigns a property, and adds it if need be.
pub type StoreSite<H> = Site<H, Store<<H as Host>::Object>>;
/// A site that defines an own property.
pub type DefineSite<H> = Site<H, Define>;
/// A site that deletes a property.
pub type DeleteSite<H> = Site<H, Delete>;

/// How many shapes a site has met.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum State {
    /// None, or none that can be cached.
    Empty,
    /// One.
    Monomorphic,
    /// Two to eight.
    Polymorphic,
    /// More. The site shares one table with the others that have its key, at the same cost per hit.
    Megamorphic,
}

/// Where a site keeps its answers. It changes only in [`Model::lookup`](crate::Model::lookup).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tier {
    /// In one word: see [`Site::word`]. An empty site is here too.
    Word,
    /// In one entry: see [`Site::entry`].
    Entry,
    /// In a table: see [`Site::table`].
    Table,
}

/// What one look at a site found, from [`Site::probe`].
#[derive(Clone, Copy, Debug)]
pub struct Probe(u64);

impl Probe {
    /// The slot of an own data property, if one was found and it is below `len`.
    #[inline(always)]
    pub fn slot(self, len: u8) -> Option<Slot> {
        within(self.0, len.into())
    }
}

impl<H: Host, Op> Site<H, Op> {
    /// An empty site.
    pub const fn new(key: H::Key) -> Self {
        Self { word: EMPTY, entry: None, table: None, key, operation: PhantomData }
    }

    /// The site's key.
    #[inline]
    pub fn key(&self) -> &H::Key {
        &self.key
    }

    /// Gives the site the new address of its key, which a collector has moved. The answers are kept, so
    /// it must be the same key. See [`Model::update_references`](crate::Model::update_references).
    pub fn update_key(&mut self, update: impl FnOnce(&mut H::Key)) {
        update(&mut self.key);
    }

    /// How many shapes the site has met.
    pub fn state(&self) -> State {
        match &self.table {
            Some(table) if table.shared => State::Megamorphic,
            Some(_) => State::Polymorphic,
            None if self.only().is_some() => State::Monomorphic,
            None => State::Empty,
        }
    }

    /// Where the site keeps its answers.
    #[inline]
    pub fn tier(&self) -> Tier {
        match (&self.table, &self.entry) {
            (Some(_), _) => Tier::Table,
            (None, Some(_)) => Tier::Entry,
            (None, None) => Tier::Word,
        }
    }

    /// The slot of an own data property, if the site's word has it and it is below `len`.
    ///
    /// One comparison checks both the shape and the bound.
    #[inline]
    pub fn word(&self, shape: ShapeId, len: u8) -> Option<Slot> {
        within(self.word ^ shape.to_bits(), len.into())
    }

    /// Like [`word`](Self::word), for the words of the site's table.
    #[inline]
    pub fn table_word(&self, shape: ShapeId, len: u8) -> Option<Slot> {
        within(self.table.as_ref()?.index.glance(shape), len.into())
    }

    /// Looks `shape` up in whichever tier the site uses, for a host that has one path for them all.
    /// Try [`Probe::slot`] first, and then [`follow`](Self::follow).
    #[inline(always)]
    pub fn probe(&self, shape: ShapeId) -> Probe {
        Probe(match &self.table {
            None => self.word ^ shape.to_bits(),
            Some(table) => table.index.glance(shape),
        })
    }

    /// The site's one shape, unless it has a table or that answer has been withdrawn.
    fn only(&self) -> Option<(ShapeId, Cached<H::Object>)> {
        match &self.entry {
            Some(entry) => entry.is_alive().then(|| (entry.shape(), Cached::Entry(entry.clone()))),
            None if self.word == EMPTY => None,
            None => Some((ShapeId::from_bits(self.word), Cached::Word(Slot((self.word & EMPTY) as u32)))),
        }
    }

    pub(crate) fn cached(&self, shape: ShapeId) -> Option<Cached<H::Object>> {
        match &self.table {
            Some(table) => table.get(shape),
            None => self.only().filter(|only| only.0 == shape).map(|only| only.1),
        }
    }

    /// Whether the site has no room of its own for another shape, even without its dead ones.
    #[inline]
    pub(crate) fn is_full(&self, is_live: impl Fn(ShapeId) -> bool) -> bool {
        self.table.as_ref().is_some_and(|table| {
            if !table.shared && table.index.len() >= POLYMORPHIC_LIMIT {
                table.purge(is_live);
            }
            table.shared || table.index.len() >= POLYMORPHIC_LIMIT
        })
    }

    pub(crate) fn share(&mut self, table: Rc<Table<H::Object>>) {
        self.table = Some(table);
    }

    /// Keeps a word. The site has no other answer.
    #[inline]
    pub(crate) fn start(&mut self, shape: ShapeId, slot: Slot) {
        self.word = shape.to_bits() | u64::from(slot.0);
    }

    #[inline]
    pub(crate) fn is_new(&self) -> bool {
        self.word == EMPTY && self.tier() == Tier::Word
    }

    /// Keeps an answer. The site is not full.
    #[inline]
    pub(crate) fn record(
        &mut self,
        shape: ShapeId,
        cached: Cached<H::Object>,
        is_live: impl Fn(ShapeId) -> bool,
    ) {
        if let Some((first, answer)) = self.only().filter(|only| is_live(only.0)) {
            self.table.insert(Table::new(false)).insert(first, &answer);
        }
        (self.word, self.entry) = (EMPTY, None);
        match (&self.table, cached) {
            (Some(table), cached) => table.insert(shape, &cached),
            (None, Cached::Word(slot)) => self.start(shape, slot),
            (None, Cached::Entry(entry)) => self.entry = Some(entry),
        }
    }
}

impl<H: Host, Op: Operation<H>> Site<H, Op> {
    /// The cached answer for `shape`, from whichever tier.
    #[inline]
    pub fn get(&self, shape: ShapeId) -> Option<Op> {
        match within(self.word ^ shape.to_bits(), WORD_SLOTS) {
            Some(slot) => Op::own(slot),
            None if self.table.is_some() => self.table(shape),
            None => self.entry(shape),
        }
    }

    /// The answer that a [`probe`](Self::probe) of this site for `shape` leads to.
    #[inline(always)]
    pub fn follow(&self, shape: ShapeId, probe: Probe) -> Option<Op> {
        match (&self.entry, &self.table) {
            (Some(_), _) => self.entry(shape),
            (None, Some(table)) if probe.0 == Span::UNSURE => self::probe::<H, Op>(table, shape),
            (None, Some(table)) => follow::<H, Op>(table, shape, probe.0),
            (None, None) => Op::own(within(probe.0, WORD_SLOTS)?),
        }
    }

    /// The answer for `shape`, if the site's entry has it.
    #[inline]
    pub fn entry(&self, shape: ShapeId) -> Option<Op> {
        let entry = self.entry.as_ref()?;
        Op::decode(entry.kind_for(shape), entry)
    }

    /// The answer for `shape`, if the site's table has it.
    #[inline]
    pub fn table(&self, shape: ShapeId) -> Option<Op> {
        probe::<H, Op>(self.table.as_ref()?, shape)
    }

    /// The shapes that the site has answers for, with the answers, in no particular order. For a
    /// megamorphic site they are those of all sites that share its table.
    pub fn answers(&self) -> Vec<(ShapeId, Op)> {
        let shapes = match &self.table {
            Some(table) => table.index.to_vec().into_iter().map(|(shape, _)| shape).collect(),
            None => Vec::from_iter(self.only().map(|(shape, _)| shape)),
        };
        shapes.into_iter().filter_map(|shape| Some((shape, self.get(shape)?))).collect()
    }
}

#[inline]
fn within(slot: u64, len: u64) -> Option<Slot> {
    (slot < len).then_some(Slot(slot as u32))
}

#[inline]
pub(crate) fn probe<H: Host, Op: Operation<H>>(table: &Table<H::Object>, shape: ShapeId) -> Option<Op> {
    follow::<H, Op>(table, shape, table.index.probe(shape))
}

#[inline(always)]
fn follow<H: Host, Op: Operation<H>>(table: &Table<H::Object>, shape: ShapeId, payload: u64) -> Option<Op> {
    match within(payload, WORD_SLOTS) {
        Some(slot) => Op::own(slot),
        None => table.with_entry(payload, |entry| Op::decode(entry.kind_for(shape), entry)),
    }
}

impl<H: Host<Key: fmt::Debug>, Op> fmt::Debug for Site<H, Op> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Site").field("key", &self.key).field("state", &self.state()).finish()
    }
}
