//! Rules for many types: a polymorphic site's own, or all those of one operation.
//!
//! It is the perfect hash of the property sites, keyed by a digest. It only says which rule to try, and
//! holds it weakly, so nothing has to reach it when a rule is withdrawn.
//!
//! A call's target is seldom predicted, so the time to find it adds to every call. A table with few rules
//! therefore also places them by some bits of the digest itself, which saves a product and a load.

use alloc::rc::{Rc, Weak};
use alloc::vec;
use alloc::vec::Vec;
use core::cell::{Cell, RefCell};
use core::mem;

use hidden_class_shapes::ShapeId;

use super::{Language, Rule};
use crate::index::Index;

/// Up to here, some bits of the digests will nearly always tell the rules apart.
const MAX_DIRECT: usize = 64;

pub(super) struct Table<L: Language> {
    /// A power of two of places, or none. No two rules share one.
    direct: RefCell<Vec<Weak<Rule<L>>>>,
    /// The lowest bit of a digest that gives its place there.
    shift: Cell<u32>,
    /// Positions in `rules`.
    index: Index,
    rules: RefCell<Vec<Weak<Rule<L>>>>,
    /// Whether it is an operation's, and not one site's.
    pub(super) shared: bool,
}

impl<L: Language> Table<L> {
    pub(super) fn new(shared: bool) -> Rc<Self> {
        let (direct, shift, rules) = Default::default();
        Rc::new(Self { direct, shift, index: Index::new(), rules, shared })
    }

    #[inline(always)]
    fn position(&self, digest: u64) -> usize {
        usize::try_from(self.index.probe(ShapeId::from_bits(digest))).unwrap_or(usize::MAX)
    }

    /// The rule that was last put under this digest. If there is none, it may give another.
    #[inline(always)]
    pub(super) fn get(&self, digest: u64) -> Option<Rc<Rule<L>>> {
        let direct = self.direct.try_borrow().ok()?;
        match direct.len().checked_sub(1) {
            Some(mask) => direct[(digest >> self.shift.get()) as usize & mask].upgrade(),
            None => self.rules.try_borrow().ok()?.get(self.position(digest))?.upgrade(),
        }
    }

    /// Follows a change of `rules`.
    fn place_directly(&self) {
        self.direct.take();
        if self.rules.borrow().len() > MAX_DIRECT {
            return;
        }
        let rules = self.rules();
        let size = (rules.len() * (rules.len() + 8) / 5).next_power_of_two();
        let place = |rule: &Rule<L>, shift: u32| (rule.digest >> shift) as usize & (size - 1);
        let separates = |&shift: &u32| {
            let mut taken = vec![false; size];
            rules.iter().all(|rule| !mem::replace(&mut taken[place(rule, shift)], true))
        };
        if let Some(shift) = (16..64 - size.ilog2()).rev().find(separates) {
            let mut direct: Vec<_> = (0..size).map(|_| Weak::new()).collect();
            rules.iter().for_each(|rule| direct[place(rule, shift)] = Rc::downgrade(rule));
            self.direct.replace(direct);
            self.shift.set(shift);
        }
    }

    /// Adds a rule, in place of any with its digest. Returns `false` if that would take more than `limit`
    /// places, even without the rules that have been withdrawn.
    pub(super) fn insert(&self, rule: &Rc<Rule<L>>, limit: usize) -> bool {
        let position = self.position(rule.digest);
        if position < self.rules.borrow().len() {
            self.rules.borrow_mut()[position] = Rc::downgrade(rule);
            self.place_directly();
            return true;
        }
        if self.rules.borrow().len() >= limit {
            self.purge();
        }
        let has_room = self.rules.borrow().len() < limit;
        if has_room {
            self.push(rule);
        }
        has_room
    }

    pub(super) fn push(&self, rule: &Rc<Rule<L>>) {
        self.append(rule);
        self.place_directly();
    }

    fn append(&self, rule: &Rc<Rule<L>>) {
        let mut rules = self.rules.borrow_mut();
        self.index.insert(ShapeId::from_bits(rule.digest), rules.len() as u16);
        rules.push(Rc::downgrade(rule));
    }

    /// Frees the places of the rules that have been withdrawn.
    pub(super) fn purge(&self) {
        let rules = self.rules();
        if rules.len() < self.rules.borrow().len() {
            self.index.clear();
            self.rules.take();
            rules.iter().for_each(|rule| self.append(rule));
            self.place_directly();
        }
    }

    /// Those that are in force.
    pub(super) fn rules(&self) -> Vec<Rc<Rule<L>>> {
        self.rules.borrow().iter().filter_map(Weak::upgrade).filter(|rule| rule.is_in_force()).collect()
    }
}
