//! A call site: one place in a program that performs one operation.

use alloc::rc::{Rc, Weak};
use alloc::vec::Vec;
use core::cell::{Cell, RefCell};
use core::{fmt, mem};

use super::rule::{Signature, digest};
use super::rules::Store;
use super::table::Table;
use super::{Binder, Language, Operation, Request, Rule, Rules};
use crate::State;
use crate::cache::POLYMORPHIC_LIMIT;

/// The cache of one place in a program, from the types of its operands to a [`Rule`].
///
/// With one combination of types, a hit is a comparison for each operand. With more, in any order, it is
/// one probe first. Up to eight, the site has a table of its own; past that it shares its operation's.
/// A new site allocates nothing, and no site keeps a rule alive.
pub struct CallSite<L: Language> {
    /// Empty once there is a table. So the test for a live rule also tells the two tiers apart.
    only: Cell<Weak<Rule<L>>>,
    table: RefCell<Option<Rc<Table<L>>>>,
    operation: Operation<L::Name>,
    store: Weak<Store<L>>,
}

impl<L: Language> CallSite<L> {
    /// An empty site. If it outlives `rules`, it binds every call afresh.
    pub fn new(rules: &Rules<L>, operation: impl Into<Operation<L::Name>>) -> Self {
        let (only, table) = Default::default();
        Self { only, table, operation: operation.into(), store: Rc::downgrade(&rules.0) }
    }

    /// The rule for these operands: the site's own, another site's, or else a new one. Sites that share
    /// [`Rules`] must be given binders that agree.
    #[inline(always)]
    pub fn bind(&self, receiver: &L::Value, arguments: &[L::Value], binder: &impl Binder<L>) -> Rc<Rule<L>> {
        match self.candidate(|| digest::<L>(receiver, arguments, None)) {
            Some(rule) if rule.applies_plainly(receiver, arguments) => rule,
            other => self.bind_in_full(other, receiver, arguments, binder),
        }
    }

    #[inline(always)]
    fn only(&self) -> Option<Rc<Rule<L>>> {
        let weak = self.only.take();
        let rule = weak.upgrade();
        // What comes out is the empty handle that `take` left, so a hit need not test it.
        mem::forget(self.only.replace(weak));
        rule
    }

    #[inline(always)]
    fn candidate(&self, digest: impl FnOnce() -> u64) -> Option<Rc<Rule<L>>> {
        self.only().or_else(
            #[inline(always)]
            || {
                let digest = digest();
                self.table.try_borrow().ok()?.as_ref()?.get(digest)
            },
        )
    }

    /// Hits on rules that have other guards than types, and misses.
    #[cold]
    #[inline(never)]
    fn bind_in_full(
        &self,
        tried: Option<Rc<Rule<L>>>,
        receiver: &L::Value,
        arguments: &[L::Value],
        binder: &dyn Binder<L>,
    ) -> Rc<Rule<L>> {
        let request = Request { operation: &self.operation, receiver, arguments };
        let layout = request.layout();
        let digest = digest::<L>(receiver, arguments, layout);
        let candidate = if layout.is_some() { self.candidate(|| digest) } else { tried };
        if let Some(rule) = candidate.filter(|rule| rule.applies(&request, layout)) {
            return rule;
        }
        let store = self.store.upgrade();
        let known = store.as_ref().and_then(|store| store.find(&request, digest, layout));
        let rule = known.unwrap_or_else(|| {
            let epoch = store.as_ref().map(|store| store.epoch.get());
            let signature = Signature { types: request.types().collect(), layout };
            let binding = match L::self_binding(receiver) {
                Some(receiver) => receiver.bind(&request, binder),
                None => binder.bind(&request),
            };
            let keeper = store.as_ref().filter(|store| binding.reusable && Some(store.epoch.get()) == epoch);
            let rule = Rule::new(&self.operation, signature, digest, binding);
            keeper.inspect(|store| store.insert(&rule));
            rule
        });
        if let Some(store) = store.filter(|_| rule.is_in_force()) {
            self.record(&store, &rule);
        }
        rule
    }

    fn record(&self, store: &Store<L>, rule: &Rc<Rule<L>>) {
        let table = match self.table.take() {
            None => self.only().filter(|only| only.is_in_force() && only.digest != rule.digest).map(|only| {
                let table = Table::new(false);
                table.push(&only);
                table.push(rule);
                table
            }),
            Some(table) if table.shared => store.share(rule),
            Some(own) if own.insert(rule, POLYMORPHIC_LIMIT) => Some(own),
            Some(own) => {
                own.rules().iter().for_each(|earlier| drop(store.share(earlier)));
                store.share(rule)
            }
        };
        self.only.set(if table.is_some() { Weak::new() } else { Rc::downgrade(rule) });
        self.table.replace(table);
    }

    /// What the site does.
    pub fn operation(&self) -> &Operation<L::Name> {
        &self.operation
    }

    /// The rules that the site has and that are in force: a compiler's feedback. For a megamorphic site
    /// they are those of all the sites that share its table.
    pub fn rules(&self) -> Vec<Rc<Rule<L>>> {
        match &*self.table.borrow() {
            Some(table) => table.rules(),
            None => Vec::from_iter(self.only().filter(|rule| rule.is_in_force())),
        }
    }

    /// How many combinations of types the site has rules for.
    pub fn state(&self) -> State {
        match (&*self.table.borrow(), self.rules().len()) {
            (_, 0) => State::Empty,
            (Some(table), _) if table.shared => State::Megamorphic,
            (_, 1) => State::Monomorphic,
            _ => State::Polymorphic,
        }
    }
}

impl<L: Language<Name: fmt::Debug>> fmt::Debug for CallSite<L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CallSite").field("operation", &self.operation).field("state", &self.state()).finish()
    }
}
