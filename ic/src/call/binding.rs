//! Binding: the question that a site asks on a miss, who answers it, and the answer.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::{fmt, iter};

use super::{Language, Operation, TypeKey, Watch};

/// An operation and the operands at hand.
pub struct Request<'a, L: Language> {
    /// What the site does.
    pub operation: &'a Operation<L::Name>,
    /// Operand 0.
    pub receiver: &'a L::Value,
    /// The operands from 1 on.
    pub arguments: &'a [L::Value],
}

impl<'a, L: Language> Request<'a, L> {
    /// The receiver, and then the arguments.
    pub fn operands(&self) -> impl Iterator<Item = &'a L::Value> + use<'a, L> {
        iter::once(self.receiver).chain(self.arguments)
    }

    pub(super) fn types(&self) -> impl Iterator<Item = TypeKey> + use<'a, L> {
        self.operands().map(L::type_of)
    }

    /// The receiver's layout, if it binds itself.
    pub(super) fn layout(&self) -> Option<u64> {
        L::self_binding(self.receiver).map(SelfBinding::layout)
    }
}

/// The semantics of a language. A function from a request to a binding is one.
pub trait Binder<L: Language> {
    /// What to do for these operands, and for all others of their types that pass the binding's guards.
    fn bind(&self, request: &Request<'_, L>) -> Binding<L>;
}

impl<L: Language, F: Fn(&Request<'_, L>) -> Binding<L>> Binder<L> for F {
    fn bind(&self, request: &Request<'_, L>) -> Binding<L> {
        self(request)
    }
}

/// An object that has the first say in operations on itself. See [`Language::self_binding`].
pub trait SelfBinding<L: Language> {
    /// What decides its bindings besides its type, such as the id of a row's schema. Each of its rules has
    /// this as a [guard](Guard::Layout), and is found by it in O(1).
    fn layout(&self) -> u64;

    /// As [`Binder::bind`]. It passes to `language` whatever it has no meaning for.
    fn bind(&self, request: &Request<'_, L>, language: &dyn Binder<L>) -> Binding<L>;
}

/// A condition of a rule, besides the types of its operands.
#[non_exhaustive]
pub enum Guard<L: Language> {
    /// The receiver has this [layout](SelfBinding::layout).
    Layout(u64),
    /// A property look-up still has the same answer.
    Lookup(Watch),
    /// An operand passes a test.
    Test {
        /// Which one; the receiver is 0.
        operand: usize,
        /// What a printed rule says of it, such as `is negative`.
        description: Box<str>,
        /// The test. It runs only if the types match, and must not use a site.
        test: Box<Predicate<L>>,
    },
}

type Predicate<L> = dyn Fn(&<L as Language>::Value) -> bool;

impl<L: Language> Guard<L> {
    /// A [`Guard::Test`].
    pub fn test(operand: usize, description: &str, test: impl Fn(&L::Value) -> bool + 'static) -> Self {
        Self::Test { operand, description: description.into(), test: Box::new(test) }
    }

    pub(super) fn holds(&self, request: &Request<'_, L>, layout: Option<u64>) -> bool {
        match self {
            Self::Layout(own) => layout == Some(*own),
            Self::Lookup(watch) => watch.holds(),
            Self::Test { operand, test, .. } => request.operands().nth(*operand).is_some_and(test),
        }
    }
}

impl<L: Language> fmt::Display for Guard<L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Layout(layout) => write!(f, "$0 has layout {layout}"),
            Self::Lookup(watch) => write!(f, "the look-up in {:?} stands", TypeKey::from(watch.shape())),
            Self::Test { operand, description, .. } => write!(f, "${operand} {description}"),
        }
    }
}

/// A binder's answer. The site adds a guard on the type of each operand, and makes it a rule.
#[must_use]
pub struct Binding<L: Language> {
    pub(super) outcome: Result<L::Action, L::Failure>,
    pub(super) guards: Vec<Guard<L>>,
    pub(super) reusable: bool,
}

impl<L: Language> Binding<L> {
    /// An action or a failure. Either is cached.
    pub fn new(outcome: Result<L::Action, L::Failure>) -> Self {
        Self { outcome, guards: Vec::new(), reusable: true }
    }

    /// The operation is done by `action`.
    pub fn action(action: L::Action) -> Self {
        Self::new(Ok(action))
    }

    /// The operation cannot be done.
    pub fn failure(failure: L::Failure) -> Self {
        Self::new(Err(failure))
    }

    /// Adds a condition.
    pub fn guard(mut self, guard: Guard<L>) -> Self {
        self.guards.push(guard);
        self
    }

    /// Makes it last as long as the look-up that [`Model::watch`](crate::Model::watch) has made: not
    /// beyond this call, if that gave no watch.
    pub fn resting_on(self, watch: Option<Watch>) -> Self {
        match watch {
            Some(watch) => self.guard(Guard::Lookup(watch)),
            None => self.once(),
        }
    }

    /// Makes it serve this call only.
    pub fn once(mut self) -> Self {
        self.reusable = false;
        self
    }

    /// The action or the failure.
    pub fn outcome(&self) -> Result<&L::Action, &L::Failure> {
        self.outcome.as_ref()
    }
}
