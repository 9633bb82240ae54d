//! What was recorded, as plain data.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;
use core::cmp::Reverse;

use hidden_class_shapes::{Conversions, DictionaryReason, Position};

use super::{Cause, Recorder};
use crate::Host;
use crate::answer::OPERATIONS;
use crate::cache::POLYMORPHIC_LIMIT;
use crate::host::ShapeTable;

/// What one site has done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counters {
    /// The accesses that a cached answer served.
    pub hits: u64,
    /// All the others.
    pub misses: u64,
    /// The misses on an answer that the site had, until a change to a prototype withdrew it.
    pub invalidations: u64,
    /// The misses on dictionaries, about which nothing is cached.
    pub dictionary_accesses: u64,
    /// The distinct shapes that it has met, however many. Dictionaries of one kind and origin count as one.
    pub shapes: usize,
}

impl Counters {
    /// Hits and misses together.
    pub fn accesses(&self) -> u64 {
        self.hits + self.misses
    }

    /// A rough measure, for ranking, of the work beyond that of a site with one shape. A hit counts 1 if the
    /// site has several shapes, and 2 if it has more than eight; an access to a dictionary 8; and any other
    /// miss but the first 30.
    pub fn cost(&self) -> u64 {
        let per_hit = u64::from(self.shapes > 1) + u64::from(self.shapes > POLYMORPHIC_LIMIT);
        let misses = self.misses.saturating_sub(self.dictionary_accesses + 1);
        self.hits * per_hit + self.dictionary_accesses * 8 + misses * 30
    }
}

/// What a site does. `Display` gives the name in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// See [`Load`](crate::Load).
    Load,
    /// See [`Store`](crate::Store).
    Store,
    /// See [`Define`](crate::Define).
    Define,
    /// See [`Delete`](crate::Delete).
    Delete,
}

impl Access {
    /// In the order of a key's tables.
    pub(super) const ALL: [Self; OPERATIONS] = [Self::Load, Self::Store, Self::Define, Self::Delete];
}

/// One site. `Display` gives a line with its key and counters.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SiteReport {
    /// Where it first ran.
    pub position: Option<Position>,
    /// What it does.
    pub access: Access,
    /// Its key, unless that is computed.
    pub key: Option<String>,
    /// What it has done.
    pub counters: Counters,
    /// Indices into [`Report::shapes`], each with its accesses here, the commonest first.
    pub shapes: Vec<(usize, u64)>,
    /// Why it is slow, the weightiest first; none if it is not.
    pub causes: Vec<Cause>,
}

/// How a shape differs from its parent. `Display` gives a label.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// It has no parent and no properties. Objects with its prototype and class have this name.
    Root(Option<String>),
    /// It has one more property.
    Property {
        /// The key's name.
        key: String,
        /// The words for its attributes; empty if they are plain.
        attributes: String,
    },
    /// It takes no new properties.
    Closed,
    /// It is the shape of one prototype, with this name.
    Prototype(Option<String>),
    /// It stands for the objects that became dictionaries in one place, for this reason.
    Dictionary(Option<DictionaryReason>),
}

/// A shape in the tree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ShapeNode {
    /// An earlier index into [`Report::shapes`].
    pub parent: Option<usize>,
    /// What it adds to that.
    pub step: Step,
    /// Where an object first took that step.
    pub position: Option<Position>,
    /// How often sites have met it.
    pub accesses: u64,
    /// For a root, the first with the same prototype. For any other node, itself.
    pub(super) kin: usize,
    /// Whether a literal lists all its keys.
    pub(super) listed: bool,
    /// How often sites have added its key, and deleted one to get here.
    pub(super) additions: u64,
    pub(super) removals: u64,
    /// How its key was added most often, if one way had a majority; and that way's lead over the rest.
    pub(super) usual: Option<(Addition, u64)>,
    /// The node from which a delete led here, and where.
    pub(super) removal: Option<(usize, Option<Position>)>,
}

/// A place that adds a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Addition {
    pub(super) position: Option<Position>,
    pub(super) computed: bool,
}

impl ShapeNode {
    /// Where its key is usually added, if that is as a computed one or not, as asked.
    pub(super) fn usually_added(&self, computed: bool) -> Option<Position> {
        self.usual.filter(|(way, _)| way.computed == computed)?.0.position
    }
}

/// What a model has recorded, and what follows from it. `Display` lists the slow sites and the dictionaries.
///
/// Names in it are as the host gave them. Its `Display`, those of its parts, and [`dot`](Self::dot) escape
/// what a terminal would obey.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    /// Every site that has run: those with causes first, and the costliest of them first.
    pub sites: Vec<SiteReport>,
    /// The shapes that sites have met or the program still has, and their ancestors.
    pub shapes: Vec<ShapeNode>,
    /// Where and why objects became dictionaries, the commonest first.
    pub dictionaries: Vec<Conversions>,
    /// Whether the model was explaining, and had room for everything. If not, sites are missing, and numbers
    /// of shapes may be too low.
    pub complete: bool,
    places: BTreeMap<Position, String>,
}

impl Report {
    /// The host's words for a position in the report.
    pub fn place(&self, position: Option<Position>) -> &str {
        position.and_then(|position| self.places.get(&position)).map_or("an unknown place", String::as_str)
    }

    /// The sites that have causes, the costliest first.
    pub fn slow_sites(&self) -> impl Iterator<Item = &SiteReport> {
        self.sites.iter().filter(|site| !site.causes.is_empty())
    }

    /// The sums of all sites' counters; but `shapes` is the number that any site has met.
    pub fn totals(&self) -> Counters {
        let sum = |part: fn(&Counters) -> u64| self.sites.iter().map(|site| part(&site.counters)).sum();
        Counters {
            hits: sum(|counters| counters.hits),
            misses: sum(|counters| counters.misses),
            invalidations: sum(|counters| counters.invalidations),
            dictionary_accesses: sum(|counters| counters.dictionary_accesses),
            shapes: self.shapes.iter().filter(|shape| shape.accesses > 0).count(),
        }
    }

    /// A shape and then its ancestors.
    pub(super) fn ancestry(&self, shape: usize) -> impl Iterator<Item = usize> {
        core::iter::successors(Some(shape), |&shape| self.shapes[shape].parent)
    }
}

impl<H: Host> Recorder<H> {
    pub(super) fn report(
        &mut self,
        table: &ShapeTable<H>,
        mut place: impl FnMut(Position) -> String,
    ) -> Report {
        let mut shapes = self.tree.nodes(table);
        let mut met = alloc::vec![Vec::new(); self.records.len()];
        for (&(record, shape), meeting) in &self.meetings {
            met[record].push((shape, meeting.accesses));
            shapes[shape].accesses += meeting.accesses;
        }
        let mut dictionaries: Vec<_> = table.conversions().collect();
        dictionaries.sort_by_key(|made| (Reverse(made.count), made.position, made.reason));

        let of_shapes = shapes.iter().flat_map(|shape| {
            [shape.position, shape.usual.and_then(|it| it.0.position), shape.removal.and_then(|it| it.1)]
        });
        let of_sites = self.records.iter().flat_map(|record| {
            record.blamed.iter().map(|&((_, position), _)| position).chain([record.position])
        });
        let mut places = BTreeMap::new();
        for position in
            of_shapes.chain(of_sites).chain(dictionaries.iter().map(|made| made.position)).flatten()
        {
            places.entry(position).or_insert_with(|| place(position));
        }

        let mut report =
            Report { sites: Vec::new(), shapes, dictionaries, complete: self.tree.complete, places };
        for (record, mut shapes) in self.records.iter().zip(met) {
            shapes.sort_by_key(|&(shape, accesses)| (Reverse(accesses), shape));
            let causes = report.diagnose(record, &shapes);
            let (position, access, key, counters) =
                (record.position, record.access, record.key.clone(), record.counters);
            report.sites.push(SiteReport { position, access, key, counters, shapes, causes });
        }
        report
            .sites
            .sort_by_key(|site| (site.causes.is_empty(), Reverse(site.counters.cost()), site.position));
        report
    }
}
