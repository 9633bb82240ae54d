//! Counting each access, on the path that a miss takes.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::hash::BuildHasher;
use core::mem;

use hashbrown::HashMap;
use hidden_class_shapes::{Error, Position, ShapeId};
use rustc_hash::FxBuildHasher;

use super::names::abridged;
use super::tree::Tree;
use super::{Access, Counters, Names};
use crate::answer::INHERITING_OPERATIONS;
use crate::entry::{Cached, Entry, kind};
use crate::host::ShapeTable;
use crate::{Host, Model, Operation, SiteCache};

/// The most keys whose last change is remembered, and the most changes that one site blames.
const MAX_CHANGED_KEYS: usize = 1 << 16;
const MAX_BLAMED: usize = 4;

/// What was done to a prototype.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Change {
    Added,
    Removed,
    Reconfigured,
    Reparented,
}

pub(super) type Blame = (Change, Option<Position>);

pub(super) struct Record<H: Host> {
    pub(super) position: Option<Position>,
    pub(super) access: Access,
    pub(super) key: Option<String>,
    pub(super) counters: Counters,
    /// The look-ups that reached an object which only the host can ask.
    pub(super) intercepted: u64,
    /// The changes that withdrew its answers, each with how often.
    pub(super) blamed: Vec<(Blame, u64)>,
    /// The answers that the site would have.
    cache: SiteCache<H, ()>,
}

/// One site's dealings with one shape.
#[derive(Default)]
pub(super) struct Meeting {
    pub(super) accesses: u64,
    /// The id for which it got an answer that a prototype could withdraw, and the time.
    answered: Option<(ShapeId, u64)>,
}

pub(crate) struct Recorder<H: Host> {
    pub(crate) paused: bool,
    pub(crate) tree: Tree<H>,
    pub(super) records: Vec<Record<H>>,
    by_ticket: HashMap<ShapeId, usize, FxBuildHasher>,
    /// Accesses with computed keys have no site, and are known by their position.
    computed: HashMap<(Option<Position>, usize), usize, FxBuildHasher>,
    /// By record and node.
    pub(super) meetings: HashMap<(usize, usize), Meeting, FxBuildHasher>,
    /// The last change and its time, by the hash of the key; for a change to a whole chain, under `None`.
    changes: HashMap<Option<u64>, (u64, Blame), FxBuildHasher>,
    /// Counts the changes.
    time: u64,
}

/// Notes a change that has withdrawn the answers about `key`, or without one, about every key.
#[inline]
pub(crate) fn note_change<H: Host>(
    recorder: &mut Option<Box<Recorder<H>>>,
    shapes: &ShapeTable<H>,
    key: Option<&H::Key>,
    change: Change,
) {
    if let Some(recorder) = recorder {
        recorder.changed(key, (change, shapes.position()));
    }
}

impl<H: Host> Recorder<H> {
    pub(super) fn new(capacity: usize, names: Box<dyn Names<H>>) -> Self {
        let (records, by_ticket, computed, meetings, changes) = Default::default();
        let tree = Tree::new(capacity, names);
        Self { paused: false, tree, records, by_ticket, computed, meetings, changes, time: 0 }
    }

    pub(super) fn counters(&self, ticket: ShapeId) -> Option<Counters> {
        Some(self.records[*self.by_ticket.get(&ticket)?].counters)
    }

    #[cold]
    fn changed(&mut self, key: Option<&H::Key>, blame: Blame) {
        if self.changes.len() >= MAX_CHANGED_KEYS {
            self.changes.clear();
        }
        self.time += 1;
        self.changes.insert(key.map(|key| self.tree.hasher.hash_one(key)), (self.time, blame));
    }

    fn open(&mut self, position: Option<Position>, operation: usize, key: Option<&H::Key>) -> Option<usize> {
        self.tree.reserve()?;
        self.records.push(Record {
            position,
            access: Access::ALL[operation],
            key: key.map(|key| abridged(&self.tree.names.key(key))),
            counters: Counters::default(),
            intercepted: 0,
            blamed: Vec::new(),
            cache: SiteCache::new(),
        });
        Some(self.records.len() - 1)
    }

    /// The site's record. A site keeps its ticket from one model to another.
    fn enrol<Op: Operation<H>>(
        &mut self,
        shapes: &mut ShapeTable<H>,
        site: &mut SiteCache<H, Op>,
        key: &H::Key,
    ) -> Option<usize> {
        if let Some(&record) = site.ticket().and_then(|ticket| self.by_ticket.get(&ticket)) {
            return Some(record);
        }
        let record = self.open(shapes.position(), Op::TABLE, Some(key))?;
        let ticket = site.ticket().unwrap_or_else(|| shapes.unused_id());
        self.by_ticket.insert(ticket, record);
        *site = SiteCache::with_ticket(ticket);
        Some(record)
    }

    fn count(
        &mut self,
        shapes: &ShapeTable<H>,
        record: usize,
        shape: ShapeId,
        hit: bool,
    ) -> Option<&mut Meeting> {
        let counters = &mut self.records[record].counters;
        *if hit { &mut counters.hits } else { &mut counters.misses } += 1;
        counters.dictionary_accesses += u64::from(shape.is_volatile());
        let pair = (record, self.tree.node(shapes, shape)?);
        if !self.meetings.contains_key(&pair) {
            self.tree.reserve()?;
            counters.shapes += 1;
        }
        let meeting = self.meetings.entry(pair).or_default();
        meeting.accesses += 1;
        Some(meeting)
    }

    /// Follows a miss on an answer that the site had at `time`. If no change explains that, it was evicted.
    fn blame(&mut self, record: usize, key: &H::Key, time: u64) {
        let changes = [Some(self.tree.hasher.hash_one(key)), None].map(|key| self.changes.get(&key));
        let later = changes.into_iter().flatten().filter(|change| change.0 > time);
        let Some(&(_, blame)) = later.min_by_key(|change| change.0) else { return };
        let Record { counters, blamed, .. } = &mut self.records[record];
        counters.invalidations += 1;
        if let Some((_, count)) = blamed.iter_mut().find(|known| known.0 == blame) {
            *count += 1;
            return;
        }
        // The rarest makes way, so that changes at start-up do not hide one that goes on and on.
        blamed.sort_by_key(|&(_, count)| core::cmp::Reverse(count));
        blamed.truncate(MAX_BLAMED - 1);
        blamed.push((blame, 1));
    }
}

impl<H: Host> Model<H> {
    #[cold]
    #[inline(never)]
    pub(crate) fn lookup_recorded<Op: Operation<H>>(
        &mut self,
        site: &mut SiteCache<H, Op>,
        key: &H::Key,
        shape: ShapeId,
    ) -> Result<Op, Error> {
        let enrolled = self.recorder.as_mut().and_then(|recorder| {
            let record = recorder.enrol(&mut self.shapes, site, key)?;
            Some((record, mem::take(&mut recorder.records[record].cache).cast::<Op>()))
        });
        let Some((record, mut cache)) = enrolled else {
            // A ticket is left alone, since another model may know the site by it.
            let mut spare = SiteCache::new();
            let cache = if site.ticket().is_some() { &mut spare } else { site };
            return self.unrecorded(|model| model.lookup_in(cache, key, shape));
        };
        let hit = cache.get(shape).is_some();
        let answer = self.unrecorded(|model| model.lookup_in(&mut cache, key, shape));
        let Some(recorder) = &mut self.recorder else { return answer };

        let can_be_withdrawn =
            || Op::TABLE < INHERITING_OPERATIONS && matches!(cache.cached(shape), Some(Cached::Entry(_)));
        let answered = can_be_withdrawn().then_some((shape, recorder.time));
        let meeting = recorder.count(&self.shapes, record, shape, hit);
        let before = meeting.and_then(|meeting| mem::replace(&mut meeting.answered, answered));
        if let Some((_, time)) = before.filter(|before| !hit && before.0 == shape) {
            recorder.blame(record, key, time);
        }
        let record = &mut recorder.records[record];
        record.intercepted += u64::from(matches!(answer, Err(Error::Intercepted)));
        record.cache = cache.cast();
        if Access::ALL[Op::TABLE] != Access::Load {
            let resolved = Op::resolve(self, shape, key);
            self.record_step::<Op>(&resolved, false);
        }
        answer
    }

    /// Counts the change of shape that an access makes, if any.
    fn record_step<Op: Operation<H>>(&mut self, resolved: &Result<Entry<H::Object>, Error>, computed: bool) {
        if let (Ok(step), Some(recorder)) = (resolved, &mut self.recorder) {
            if step.kind() == kind::TRANSITION {
                recorder.tree.reached(&self.shapes, step.other, Access::ALL[Op::TABLE], computed);
            }
        }
    }

    /// Counts an access with a computed key, at the current position, if the model is explaining. Call it
    /// before [`lookup_key`](Self::lookup_key); [`lookup_keyed`](Self::lookup_keyed) does so itself.
    pub fn record_computed<Op: Operation<H>>(&mut self, key: &H::Key, shape: ShapeId) {
        let hit = self.is_explaining() && self.cached::<Op>(key, shape).is_some();
        let Some(recorder) = self.recorder.as_mut().filter(|recorder| !recorder.paused) else { return };
        let place = (self.shapes.position(), Op::TABLE);
        let known = recorder.computed.get(&place).copied();
        let record = known.or_else(|| recorder.open(place.0, place.1, None));
        if let Some(record) = record {
            recorder.computed.insert(place, record);
            recorder.count(&self.shapes, record, shape, hit);
        }

        if hit && Access::ALL[Op::TABLE] == Access::Load {
            return;
        }
        let resolved = Op::resolve(self, shape, key);
        self.record_step::<Op>(&resolved, true);
        if let Some((recorder, record)) = self.recorder.as_mut().zip(record) {
            recorder.records[record].intercepted += u64::from(matches!(resolved, Err(Error::Intercepted)));
        }
    }
}
