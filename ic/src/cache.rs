//! What a site has learnt, apart from its key.
//!
//! It keeps its answers in exactly one [`Tier`], so that no access depends on a branch that the order
//! of the shapes decides.

use alloc::rc::Rc;
use alloc::vec::Vec;
use core::marker::PhantomData;

use hidden_class_shapes::{ShapeId, Slot};

use crate::entry::{Cached, EMPTY, Entry, WORD_SLOTS, kind};
use crate::span::Span;
use crate::table::Table;
use crate::{Host, Load, Operation, Store};

/// The most shapes that a site keeps for itself. Past this it shares its key's table.
pub(crate) const POLYMORPHIC_LIMIT: usize = 8;

/// A [`Site`](crate::Site) without its key, for a host that keeps the key elsewhere.
///
/// Fill it with [`Model::lookup_in`](crate::Model::lookup_in), always with the same key. Its methods only
/// read; an interpreter may call the one for its [`tier`](Self::tier) first, and the model when that misses.
pub struct SiteCache<H: Host, Op> {
    /// `EMPTY` unless `rest` is `Nothing`. Any word with those low bits matches no shape, and its high bits
    /// are the site's [ticket](Self::ticket).
    word: u64,
    rest: Rest<H::Object>,
    operation: PhantomData<fn() -> Op>,
}

/// A table's size is noted here, to save a test on each hit. If the note is out of date, a hit misses or
/// is slower, and the next fill corrects it.
enum Rest<O> {
    Nothing,
    Entry(Rc<Entry<O>>),
    Small(Rc<Table<O>>),
    Large(Rc<Table<O>>),
}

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
    /// In one word: see [`SiteCache::word`]. An empty site is here too.
    Word,
    /// In one entry: see [`SiteCache::entry`].
    Entry,
    /// In a table: see [`SiteCache::table`].
    Table,
}

/// What one look at a site found, from [`SiteCache::probe`].
#[derive(Clone, Copy, Debug)]
pub struct Probe(u64);

impl Probe {
    /// The slot of an own data property, if one was found and it is below `len`.
    #[inline(always)]
    pub fn slot(self, len: u8) -> Option<Slot> {
        within(self.0, len.into())
    }
}

impl<H: Host, Op> SiteCache<H, Op> {
    /// An empty cache.
    pub const fn new() -> Self {
        Self { word: EMPTY, rest: Rest::Nothing, operation: PhantomData }
    }

    #[inline(always)]
    fn any_table(&self) -> Option<&Rc<Table<H::Object>>> {
        match &self.rest {
            Rest::Small(table) | Rest::Large(table) => Some(table),
            Rest::Nothing | Rest::Entry(_) => None,
        }
    }

    /// How many shapes the site has met.
    pub fn state(&self) -> State {
        match self.any_table() {
            Some(table) if table.shared => State::Megamorphic,
            Some(_) => State::Polymorphic,
            None if self.only().is_some() => State::Monomorphic,
            None => State::Empty,
        }
    }

    /// Where the site keeps its answers.
    #[inline]
    pub fn tier(&self) -> Tier {
        match self.rest {
            Rest::Nothing => Tier::Word,
            Rest::Entry(_) => Tier::Entry,
            Rest::Small(_) | Rest::Large(_) => Tier::Table,
        }
    }

    /// The slot of an own data property, if the site's word has it and it is below `len`.
    ///
    /// One comparison checks both the shape and the bound.
    #[inline]
    pub fn word(&self, shape: ShapeId, len: u8) -> Option<Slot> {
        // Taken from the word alone, the slot can be read while the shape is still on its way.
        within(self.word ^ shape.to_bits(), len.into()).map(|_| Slot((self.word as u16).into()))
    }

    /// Like [`word`](Self::word), for the words of the site's table.
    #[inline(always)]
    pub fn table_word(&self, shape: ShapeId, len: u8) -> Option<Slot> {
        within(self.glance(shape)?, len.into())
    }

    #[inline(always)]
    fn glance(&self, shape: ShapeId) -> Option<u64> {
        match &self.rest {
            Rest::Small(table) => Some(table.index.probe_small(shape)),
            Rest::Large(table) => Some(table.index.glance(shape)),
            Rest::Nothing | Rest::Entry(_) => None,
        }
    }

    /// Looks `shape` up in whichever tier the site uses, for a host that has one path for them all.
    /// Try [`Probe::slot`] first, and then [`inherited`](Self::inherited) or [`added`](Self::added).
    #[inline(always)]
    pub fn probe(&self, shape: ShapeId) -> Probe {
        Probe(self.glance(shape).unwrap_or_else(|| self.word ^ shape.to_bits()))
    }

    /// Passes `read` the entry that a probe leads to, if it is for `shape` and of this kind.
    #[inline(always)]
    fn follow<R>(
        &self,
        shape: ShapeId,
        probe: Probe,
        kind: u64,
        read: impl FnOnce(&Entry<H::Object>) -> Option<R>,
    ) -> Option<R> {
        let read = |entry: &Rc<Entry<_>>| if entry.kind_for(shape) == kind { read(entry) } else { None };
        match (self.any_table(), &self.rest) {
            (Some(table), _) => table
                .with_entry(if probe.0 == Span::UNSURE { table.index.probe(shape) } else { probe.0 }, read),
            (None, Rest::Entry(entry)) => read(entry),
            (None, _) => None,
        }
    }

    /// The site's one shape, unless it has a table or that answer has been withdrawn.
    fn only(&self) -> Option<(ShapeId, Cached<H::Object>)> {
        match &self.rest {
            Rest::Entry(entry) => entry.is_alive().then(|| (entry.shape(), Cached::Entry(entry.clone()))),
            _ if self.word & EMPTY == EMPTY => None,
            _ => Some((ShapeId::from_bits(self.word), Cached::Word(Slot((self.word & EMPTY) as u32)))),
        }
    }

    pub(crate) fn cached(&self, shape: ShapeId) -> Option<Cached<H::Object>> {
        match self.any_table() {
            Some(table) => table.get(shape),
            None => self.only().filter(|only| only.0 == shape).map(|only| only.1),
        }
    }

    /// Whether the site has no room of its own for another shape, even without its dead ones.
    #[inline]
    pub(crate) fn is_full(&self, is_live: impl Fn(ShapeId) -> bool) -> bool {
        self.any_table().is_some_and(|table| {
            if !table.shared && table.index.len() >= POLYMORPHIC_LIMIT {
                table.purge(is_live);
            }
            table.shared || table.index.len() >= POLYMORPHIC_LIMIT
        })
    }

    /// Whether it has met so many shapes that a new one is unlikely to come again, as where each object gets a
    /// prototype of its own.
    pub(crate) fn is_crowded(&self) -> bool {
        self.any_table().is_some_and(|table| table.is_crowded())
    }

    pub(crate) fn use_table(&mut self, table: Rc<Table<H::Object>>) {
        self.word = EMPTY;
        self.rest = if table.index.is_small() { Rest::Small(table) } else { Rest::Large(table) };
    }

    /// A cache with one word.
    #[inline]
    pub(crate) fn of(shape: ShapeId, slot: Slot) -> Self {
        Self { word: shape.to_bits() | u64::from(slot.0), ..Self::new() }
    }

    /// What a recorder knows the site by, once that has taken over its answers.
    pub(crate) fn ticket(&self) -> Option<ShapeId> {
        (self.word & EMPTY == EMPTY && self.word != EMPTY).then(|| ShapeId::from_bits(self.word))
    }

    /// A cache that always misses.
    pub(crate) fn with_ticket(ticket: ShapeId) -> Self {
        Self { word: ticket.to_bits() | EMPTY, ..Self::new() }
    }

    /// The same answers, to be kept beside those of other operations.
    pub(crate) fn cast<Other>(self) -> SiteCache<H, Other> {
        SiteCache { word: self.word, rest: self.rest, operation: PhantomData }
    }

    /// Whether the cache has never been filled.
    #[inline]
    pub fn is_new(&self) -> bool {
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
        let table = self.any_table().cloned().or_else(|| {
            let (first, answer) = self.only().filter(|only| is_live(only.0))?;
            Some(Table::new(false)).inspect(|table| table.insert(first, &answer))
        });
        match (table, cached) {
            (Some(table), cached) => {
                table.insert(shape, &cached);
                self.use_table(table);
            }
            (None, Cached::Word(slot)) => *self = Self::of(shape, slot),
            (None, Cached::Entry(entry)) => (self.word, self.rest) = (EMPTY, Rest::Entry(entry)),
        }
    }
}

impl<H: Host> SiteCache<H, Load<H::Object>> {
    /// The parts of a [`Load::Inherited`], if a [`probe`](Self::probe) for `shape` leads to one.
    #[inline(always)]
    pub fn inherited(&self, shape: ShapeId, probe: Probe) -> Option<(H::Object, Slot)> {
        self.follow(shape, probe, kind::INHERITED, |entry| Some((entry.holder()?, entry.slot.get())))
    }
}

impl<H: Host> SiteCache<H, Store<H::Object>> {
    /// The parts of a [`Store::Add`], if a [`probe`](Self::probe) for `shape` leads to one.
    #[inline(always)]
    pub fn added(&self, shape: ShapeId, probe: Probe) -> Option<(Slot, ShapeId)> {
        self.follow(shape, probe, kind::TRANSITION, |entry| Some((entry.slot.get(), entry.other)))
    }
}

impl<H: Host, Op: Operation<H>> SiteCache<H, Op> {
    /// The cached answer for `shape`, from whichever tier.
    #[inline(always)]
    pub fn get(&self, shape: ShapeId) -> Option<Op> {
        match within(self.word ^ shape.to_bits(), WORD_SLOTS) {
            Some(slot) => Op::own(slot),
            None if self.tier() == Tier::Table => self.table(shape),
            None => self.entry(shape),
        }
    }

    /// The answer for `shape`, if the site's entry has it.
    #[inline]
    pub fn entry(&self, shape: ShapeId) -> Option<Op> {
        let Rest::Entry(entry) = &self.rest else { return None };
        Op::decode(entry.kind_for(shape), entry)
    }

    /// The answer for `shape`, if the site's table has it.
    #[inline(always)]
    pub fn table(&self, shape: ShapeId) -> Option<Op> {
        match &self.rest {
            Rest::Small(table) => decode::<H, Op>(table, shape, table.index.probe_small(shape)),
            Rest::Large(table) => probe::<H, Op>(table, shape),
            Rest::Nothing | Rest::Entry(_) => None,
        }
    }

    /// The shapes that the site has answers for, with the answers, in no particular order. For a
    /// megamorphic site they are those of all sites that share its table.
    pub fn answers(&self) -> Vec<(ShapeId, Op)> {
        match self.any_table() {
            Some(table) => {
                let shapes = table.index.to_vec().into_iter().map(|(shape, _)| shape);
                shapes.filter_map(|shape| Some((shape, probe::<H, Op>(table, shape)?))).collect()
            }
            None => Vec::from_iter(self.only().and_then(|(shape, _)| Some((shape, self.get(shape)?)))),
        }
    }
}

impl<H: Host, Op> Default for SiteCache<H, Op> {
    fn default() -> Self {
        Self::new()
    }
}

#[inline]
fn within(slot: u64, len: u64) -> Option<Slot> {
    (slot < len).then_some(Slot(slot as u32))
}

#[inline]
pub(crate) fn probe<H: Host, Op: Operation<H>>(table: &Table<H::Object>, shape: ShapeId) -> Option<Op> {
    decode::<H, Op>(table, shape, table.index.probe(shape))
}

#[inline(always)]
fn decode<H: Host, Op: Operation<H>>(table: &Table<H::Object>, shape: ShapeId, payload: u64) -> Option<Op> {
    match within(payload, WORD_SLOTS) {
        Some(slot) => Op::own(slot),
        None => table.with_entry(payload, |entry| Op::decode(entry.kind_for(shape), entry)),
    }
}
