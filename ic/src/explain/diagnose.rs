//! From a site's shapes and counters to its causes.
//!
//! Shapes under different roots differ by prototype. Under one root, each shape is compared with the most
//! similar of the commoner ones, so that every shape but the commonest is accounted for. Findings of one kind are
//! merged, and the commonest speaks for them.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use alloc::{format, vec};
use core::cmp::Reverse;

use super::compare::{Finding, Listing};
use super::record::Record;
use super::text::{Count, MAX_LISTED, list};
use super::{Cause, CauseKind, Change, Report, Step};
use crate::Host;

/// The most shapes of one site that are compared, and the most that each is compared with.
const MAX_COMPARED: usize = 256;
const MAX_NEIGHBOURS: usize = 16;
/// The misses that are put down to warming up, besides two for each shape.
const WARMING_MISSES: u64 = 100;

#[derive(Default)]
struct Causes(Vec<Cause>);

impl Causes {
    fn add(&mut self, (kind, text, places): Finding, shapes: usize, accesses: u64) {
        if let Some(cause) = self.0.iter_mut().find(|cause| cause.kind == kind) {
            cause.shapes += shapes;
            cause.accesses += accesses;
            return;
        }
        let mut positions: Vec<_> = places.into_iter().flatten().collect();
        positions.dedup();
        self.0.push(Cause { kind, text, positions, shapes, accesses, is_sample: false });
    }
}

/// A root or a prototype that a site has met, with the shapes under it and their accesses.
struct Family {
    head: usize,
    shapes: Vec<(usize, u64)>,
}

impl Family {
    fn accesses(&self) -> u64 {
        self.shapes.iter().map(|&(_, accesses)| accesses).sum()
    }
}

impl Report {
    /// `shapes` has the commonest first.
    pub(super) fn diagnose<H: Host>(&self, record: &Record<H>, shapes: &[(usize, u64)]) -> Vec<Cause> {
        let mut causes = Causes::default();
        let families = self.families(shapes, &mut causes);
        self.between_families(&families, &mut causes);
        let (mut room, mut is_sample) = (MAX_COMPARED, false);
        for family in families.iter().filter(|family| family.shapes.len() > 1) {
            let mut commoner: Vec<Listing<'_>> = Vec::new();
            for &(shape, accesses) in family.shapes.iter().take(room) {
                let listing = Listing::new(self, shape);
                // Its neighbours in frequency are often its neighbours in the tree.
                let half = MAX_NEIGHBOURS / 2;
                let candidates =
                    commoner.iter().take(half).chain(commoner.iter().skip(half).rev().take(half));
                if let Some(nearest) = candidates.min_by_key(|other| Reverse(listing.likeness(other))) {
                    let findings = self.compare(nearest, &listing);
                    findings.into_iter().for_each(|finding| causes.add(finding, 1, accesses));
                }
                commoner.push(listing);
            }
            is_sample |= commoner.len() < family.shapes.len();
            room -= commoner.len();
        }
        causes.0.iter_mut().for_each(|cause| cause.is_sample = is_sample);
        self.misses(record, &mut causes);
        causes.0.sort_by_key(|cause| Reverse(cause.accesses));
        causes.0
    }

    /// Groups the shapes, the commonest group first. A dictionary is a cause by itself, and in no group.
    fn families(&self, shapes: &[(usize, u64)], causes: &mut Causes) -> Vec<Family> {
        let mut families = BTreeMap::<_, Vec<_>>::new();
        for &(shape, accesses) in shapes {
            let node = &self.shapes[shape];
            let head = match node.step {
                Step::Dictionary(reason) => {
                    let why = reason.map(|reason| format!(", because {reason}")).unwrap_or_default();
                    let text = format!("Objects became dictionaries at {}{why}", self.place(node.position));
                    causes.add((CauseKind::Dictionary, text, vec![node.position]), 1, accesses);
                    continue;
                }
                Step::Prototype(_) => shape,
                _ => self.ancestry(shape).last().unwrap_or(shape),
            };
            families.entry(head).or_default().push((shape, accesses));
        }
        let mut families: Vec<_> =
            families.into_iter().map(|(head, shapes)| Family { head, shapes }).collect();
        families.sort_by_cached_key(|family| Reverse(family.accesses()));
        families
    }

    fn between_families(&self, families: &[Family], causes: &mut Causes) {
        if families.len() < 2 {
            return;
        }
        // Those with one name from one place are taken for one class, which has been made several times.
        let (mut firsts, mut repeats) = (Vec::new(), BTreeMap::<_, Vec<&Family>>::new());
        for family in families {
            let head = &self.shapes[family.head];
            let origin = (head.step.to_string(), head.position.ok_or(family.head));
            let alike = repeats.entry(origin).or_default();
            firsts.extend(alike.is_empty().then_some(family));
            alike.push(family);
        }
        let weight = |families: &[&Family]| families[1..].iter().map(|family| family.accesses()).sum();

        let mut repeats: Vec<_> = repeats.into_values().filter(|alike| alike.len() > 1).collect();
        repeats.sort_by_key(|alike| Reverse(alike.len()));
        for alike in repeats {
            let head = &self.shapes[alike[0].head];
            let (count, name, place) = (alike.len(), self.name(alike[0].head), self.place(head.position));
            let text =
                format!("{} for {name} come into use at {place}", Count(count as u64, "separate prototype"));
            causes.add((CauseKind::FreshPrototypes, text, vec![head.position]), count - 1, weight(&alike));
        }
        if firsts.len() > 1 {
            let positions = firsts.iter().map(|family| self.shapes[family.head].position);
            let kinds = firsts.iter().zip(positions.clone()).map(|(family, position)| match position {
                Some(_) => format!("{} (first at {})", self.name(family.head), self.place(position)),
                None => self.name(family.head),
            });
            let prototypes: BTreeSet<_> = firsts.iter().map(|family| self.shapes[family.head].kin).collect();
            let what = if prototypes.len() < firsts.len() { "prototypes or classes" } else { "prototypes" };
            let text = format!("The objects have {} different {what}: {}", firsts.len(), list(kinds));
            let finding = (CauseKind::Prototypes, text, positions.take(MAX_LISTED).collect());
            causes.add(finding, firsts.len() - 1, weight(&firsts));
        }
    }

    fn name(&self, head: usize) -> String {
        match &self.shapes[head].step {
            Step::Root(Some(name)) => format!("`{name}`"),
            Step::Prototype(Some(name)) => format!("`{name}` itself"),
            Step::Prototype(None) => "an object that others inherit from".into(),
            _ => "an unnamed kind".into(),
        }
    }

    /// The causes of misses on shapes that the site had met.
    fn misses<H: Host>(&self, record: &Record<H>, causes: &mut Causes) {
        let counters = record.counters;
        if let Some(&((change, position), _)) = record.blamed.iter().max_by_key(|&&(_, count)| count) {
            let key = record.key.as_deref().unwrap_or_default();
            let what = match change {
                Change::Added => format!("`{key}` is added to a prototype"),
                Change::Removed => format!("`{key}` is deleted from a prototype"),
                Change::Reconfigured => format!("`{key}` is redefined on a prototype"),
                Change::Reparented => "A prototype is given another prototype".into(),
            };
            let times = Count(counters.invalidations, "time");
            let text = format!("{what} at {}; the site lost an answer {times}", self.place(position));
            causes.add((CauseKind::Invalidation, text, vec![position]), 0, counters.invalidations);
        }
        if record.intercepted > 0 {
            let text = format!(
                "{} reached a proxy, whose answers are never cached",
                Count(record.intercepted, "look-up")
            );
            causes.add((CauseKind::Intercepted, text, Vec::new()), 0, record.intercepted);
        }
        let explained = counters.invalidations + counters.dictionary_accesses + record.intercepted;
        let rest = counters.misses.saturating_sub(explained + 2 * counters.shapes as u64);
        if rest > WARMING_MISSES && rest > counters.hits / 10 && self.complete {
            let why = match record.key {
                None => "their keys seldom repeat, or are added to prototypes",
                Some(_) => "they change prototypes, or their answers are reclaimed or evicted",
            };
            let text = format!("{} on known shapes found nothing cached: {why}", Count(rest, "look-up"));
            causes.add((CauseKind::Uncached, text, Vec::new()), 0, rest);
        }
    }
}
