//! Rules for many types: a polymorphic site's own, or all those of one operation.
//!
//! It is the perfect hash of the property sites, keyed by a digest. It only says which rule to try, and
//! holds it weakly, so nothing has to reach it when a rule is withdrawn.

use alloc::rc::{Rc, Weak};
use alloc::vec::Vec;
use core::cell::RefCell;

use hidden_class_shapes::ShapeId;

use super::{Language, Rule};
use crate::index::Index;

pub(super) struct Table<L: Language> {
    /// Positions in `rules`.
    index: Index,
    rules: RefCell<Vec<Weak<Rule<L>>>>,
    /// Whether it is an operation's, and not one site's.
    pub(super) shared: bool,
}

impl<L: Language> Table<L> {
    pub(super) fn new(shared: bool) -> Rc<Self> {
        Rc::new(Self { index: Index::new(), rules: RefCell::default(), shared })
    }

    #[inline(always)]
    fn position(&self, digest: u64) -> usize {
        usize::try_from(self.index.probe(ShapeId::from_bits(digest))).unwrap_or(usize::MAX)
    }

    /// The rule that was last put under this digest.
    #[inline(always)]
    pub(super) fn get(&self, digest: u64) -> Option<Rc<Rule<L>>> {
        self.rules.try_borrow().ok()?.get(self.position(digest))?.upgrade()
    }

    /// Adds a rule, in place of any with its digest. Returns `false` if that would take more than `limit`
    /// places, even without the rules that have been withdrawn.
    pub(super) fn insert(&self, rule: &Rc<Rule<L>>, limit: usize) -> bool {
        if let Some(old) = self.rules.borrow_mut().get_mut(self.position(rule.digest)) {
            *old = Rc::downgrade(rule);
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
            rules.iter().for_each(|rule| self.push(rule));
        }
    }

    /// Those that are in force.
    pub(super) fn rules(&self) -> Vec<Rc<Rule<L>>> {
        self.rules.borrow().iter().filter_map(Weak::upgrade).filter(|rule| rule.is_in_force()).collect()
    }
}
