//! The rules of one VM, by operation, and the ways in which they leave.
//!
//! This store has the only lasting handle to each rule. One that leaves is first put out of force, since
//! a running call may hold it, and is dropped only when nothing is borrowed, since that runs the host's code.

use alloc::rc::Rc;
use alloc::vec::Vec;
use core::cell::{Cell, RefCell};
use core::fmt;

use foldhash::fast::RandomState;
use hashbrown::HashMap;

use super::table::Table;
use super::{Language, Operation, Request, Rule, TypeKey};
use crate::index::Index;

/// The most rules of one operation. It leaves half of a table for withdrawn ones, so purges are rare.
const OPERATION_LIMIT: usize = Index::CAPACITY / 2;
/// The most rules that only their [tests](super::Guard::Test) tell apart. They are tried one by one.
const SIBLING_LIMIT: usize = 8;

type Map<K, V> = HashMap<K, V, RandomState>;
type Groups<L> = Map<Operation<<L as Language>::Name>, Group<L>>;

/// The rules that the call sites of one VM share.
///
/// It holds at most [`capacity`](Self::with_capacity) rules, and 8,192 for one operation. At either
/// limit the older half is evicted, and bound again if needed.
pub struct Rules<L: Language>(pub(super) Rc<Store<L>>);

pub(super) struct Store<L: Language> {
    by_name: RefCell<Map<Option<L::Name>, Groups<L>>>,
    len: Cell<usize>,
    capacity: usize,
    /// The number of rules that have ever been kept.
    serial: Cell<u64>,
    /// Changes with each invalidation, so that a binding which one has overtaken is not kept.
    pub(super) epoch: Cell<u64>,
}

/// The rules of one operation.
struct Group<L: Language> {
    /// Oldest first.
    by_digest: Map<u64, Vec<Rc<Rule<L>>>>,
    len: usize,
    /// For the megamorphic sites.
    table: Option<Rc<Table<L>>>,
}

impl<L: Language> Rules<L> {
    /// An empty store for up to 65,536 rules.
    pub fn new() -> Self {
        Self::with_capacity(1 << 16)
    }

    /// An empty store for up to `capacity` rules. With 0, every call is bound afresh.
    pub fn with_capacity(capacity: usize) -> Self {
        let (by_name, len, serial, epoch) = Default::default();
        Self(Rc::new(Store { by_name, len, capacity, serial, epoch }))
    }

    /// The number of rules.
    pub fn len(&self) -> usize {
        self.0.len.get()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Withdraws the rules of every operation that has this [name](super::Verb::name), or with `None`, of
    /// those that have none. It takes time in proportion to their number, and disturbs no others.
    pub fn invalidate(&self, name: Option<&L::Name>) {
        self.0.epoch.set(self.0.epoch.get() + 1);
        let groups = self.0.by_name.borrow_mut().remove(&name.cloned());
        let groups = groups.into_iter().flat_map(Map::into_values);
        self.0.withdraw(groups.flat_map(|group| group.by_digest.into_values().flatten()).collect());
    }

    /// Keeps only the rules that `keep` accepts. It must not use these rules' sites.
    pub fn retain(&self, keep: impl FnMut(&Rule<L>) -> bool) {
        self.0.epoch.set(self.0.epoch.get() + 1);
        self.0.retain(keep);
    }

    /// Withdraws the rules that name a type which `is_live` rejects. Call it after sweeping shapes.
    pub fn sweep(&self, mut is_live: impl FnMut(TypeKey) -> bool) {
        // A binding that is under way has live operands, so it may still be kept.
        self.0.retain(|rule| rule.types().iter().all(|&ty| is_live(ty)));
    }

    /// Withdraws every rule.
    pub fn clear(&self) {
        self.retain(|_| false);
    }

    /// All the rules, oldest first. A tracing host marks what their names and actions hold.
    pub fn to_vec(&self) -> Vec<Rc<Rule<L>>> {
        self.0.to_vec()
    }
}

impl<L: Language> Store<L> {
    fn with_group<R>(
        &self,
        operation: &Operation<L::Name>,
        read: impl FnOnce(&mut Group<L>) -> R,
    ) -> Option<R> {
        Some(read(self.by_name.borrow_mut().get_mut(&operation.verb().name().cloned())?.get_mut(operation)?))
    }

    pub(super) fn find(
        &self,
        request: &Request<'_, L>,
        digest: u64,
        layout: Option<u64>,
    ) -> Option<Rc<Rule<L>>> {
        self.with_group(request.operation, |group| {
            group.by_digest.get(&digest)?.iter().find(|rule| rule.applies(request, layout)).cloned()
        })?
    }

    /// Puts a rule that is in force into the table of its operation, and returns that.
    pub(super) fn share(&self, rule: &Rc<Rule<L>>) -> Option<Rc<Table<L>>> {
        let table = self.with_group(rule.operation(), |group| {
            group.table.get_or_insert_with(|| Table::new(true)).clone()
        })?;
        table.insert(rule, Index::CAPACITY).then_some(table)
    }

    /// Puts a rule in force, unless nothing is cached.
    pub(super) fn insert(&self, rule: &Rc<Rule<L>>) {
        if self.capacity == 0 {
            return;
        }
        let operation = rule.operation();
        rule.serial.set(self.serial.replace(self.serial.get() + 1));
        let mut evicted = Vec::new();
        {
            let mut by_name = self.by_name.borrow_mut();
            let groups = by_name.entry(operation.verb().name().cloned()).or_default();
            let group = groups.entry(operation.clone()).or_insert_with(Group::new);
            if group.len >= OPERATION_LIMIT {
                let median = median_serial(group.rules());
                group.extract(&mut |old| old.serial.get() > median, &mut evicted);
            }
            let siblings = group.by_digest.entry(rule.digest).or_default();
            let before = siblings.len();
            siblings.retain(|old| old.is_in_force() || evict(old, &mut evicted));
            if siblings.len() >= SIBLING_LIMIT {
                evicted.push(siblings.remove(0));
            }
            siblings.push(rule.clone());
            group.len = group.len + siblings.len() - before;
            self.len.set(self.len.get() + 1);
            rule.set_in_force(true);
        }
        self.withdraw(evicted);
        if self.len.get() > self.capacity {
            let median = median_serial(self.to_vec().iter());
            self.retain(|old| old.serial.get() > median);
        }
    }

    fn retain(&self, mut keep: impl FnMut(&Rule<L>) -> bool) {
        let mut removed = Vec::new();
        self.by_name.borrow_mut().retain(|_, groups| {
            groups.retain(|_, group| {
                group.extract(&mut keep, &mut removed);
                group.len > 0
            });
            !groups.is_empty()
        });
        self.withdraw(removed);
    }

    fn withdraw(&self, rules: Vec<Rc<Rule<L>>>) {
        rules.iter().for_each(|rule| rule.set_in_force(false));
        self.len.set(self.len.get() - rules.len());
    }

    fn to_vec(&self) -> Vec<Rc<Rule<L>>> {
        let by_name = self.by_name.borrow();
        let mut all: Vec<_> =
            by_name.values().flat_map(Map::values).flat_map(Group::rules).cloned().collect();
        all.sort_unstable_by_key(|rule| rule.serial.get());
        all
    }
}

impl<L: Language> Group<L> {
    fn new() -> Self {
        Self { by_digest: Map::default(), len: 0, table: None }
    }

    fn rules(&self) -> impl Iterator<Item = &Rc<Rule<L>>> {
        self.by_digest.values().flatten()
    }

    /// Moves out the rules that `keep` rejects, and those whose look-ups no longer stand.
    fn extract(&mut self, keep: &mut impl FnMut(&Rule<L>) -> bool, into: &mut Vec<Rc<Rule<L>>>) {
        let before = into.len();
        self.by_digest.retain(|_, siblings| {
            siblings.retain(|rule| (rule.is_in_force() && keep(rule)) || evict(rule, into));
            !siblings.is_empty()
        });
        self.len -= into.len() - before;
        if let Some(table) = self.table.as_ref().filter(|_| into.len() > before) {
            table.purge();
        }
    }
}

/// Lists a rule to be dropped later, and says not to retain it.
fn evict<L: Language>(rule: &Rc<Rule<L>>, into: &mut Vec<Rc<Rule<L>>>) -> bool {
    rule.set_in_force(false);
    into.push(rule.clone());
    false
}

/// The serial of the newest rule in the older half, of two or more.
fn median_serial<'a, L: Language + 'a>(rules: impl Iterator<Item = &'a Rc<Rule<L>>>) -> u64 {
    let mut serials: Vec<_> = rules.map(|rule| rule.serial.get()).collect();
    let middle = serials.len() / 2 - 1;
    *serials.select_nth_unstable(middle).1
}

/// A rule that a running call holds may outlive the store, and nothing could withdraw it then.
impl<L: Language> Drop for Rules<L> {
    fn drop(&mut self) {
        self.clear();
    }
}

impl<L: Language> Default for Rules<L> {
    fn default() -> Self {
        Self::new()
    }
}

impl<L: Language> fmt::Debug for Rules<L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rules").field("len", &self.len()).field("capacity", &self.0.capacity).finish()
    }
}
