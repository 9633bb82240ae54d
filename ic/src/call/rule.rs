//! Rules, and the check of one against the operands at hand.

use alloc::boxed::Box;
use alloc::rc::Rc;
use core::cell::Cell;
use core::fmt;

use super::{Binding, Guard, Language, Operation, Request, TypeKey};

/// The most operands whose types lie in the rule itself.
const INLINE_TYPES: usize = 4;
/// No call has this many arguments.
const NEVER: usize = usize::MAX;

/// Guards and an outcome, as data: if the operands have these [`types`](Self::types) and the
/// [`guards`](Self::guards) hold, the [`outcome`](Self::outcome) applies.
///
/// It prints as in `invoke plus when $0 is 0x2, $1 is 0x1 => action`.
pub struct Rule<L: Language> {
    /// The number of arguments, if the rule is in force and types are its only guards. So one comparison
    /// checks all three.
    plain: Cell<usize>,
    first_types: [TypeKey; INLINE_TYPES],
    outcome: Result<L::Action, L::Failure>,
    types: Box<[TypeKey]>,
    guards: Box<[Guard<L>]>,
    in_force: Cell<bool>,
    /// Where tables keep it.
    pub(super) digest: u64,
    /// Its place in the order of eviction.
    pub(super) serial: Cell<u64>,
    operation: Operation<L::Name>,
}

/// The operands as a site has found them, before any binder could change them.
pub(super) struct Signature {
    pub(super) types: Box<[TypeKey]>,
    pub(super) layout: Option<u64>,
}

/// Mixes the types of the operands into a word whose top 48 bits are a key for an index. The products do
/// not wait for one another, since their delay adds to that of every mispredicted call.
#[inline(always)]
pub(super) fn digest<L: Language>(receiver: &L::Value, arguments: &[L::Value], layout: Option<u64>) -> u64 {
    const STEP: u64 = 0xd6e8_feb8_6659_fd93;
    let mut factor = 0x9e37_79b9_7f4a_7c15_u64;
    let mut term = |word: u64| {
        factor = factor.wrapping_mul(STEP);
        word.wrapping_mul(factor)
    };
    let start = term(layout.unwrap_or(0)).wrapping_add(term(L::type_of(receiver).to_bits()));
    let start = start.wrapping_add((arguments.len() as u64).wrapping_mul(STEP));
    arguments.iter().fold(start, |sum, argument| sum.wrapping_add(term(L::type_of(argument).to_bits())))
}

impl<L: Language> Rule<L> {
    /// A rule that is not yet in force.
    pub(super) fn new(
        operation: &Operation<L::Name>,
        Signature { types, layout }: Signature,
        digest: u64,
        binding: Binding<L>,
    ) -> Rc<Self> {
        Rc::new(Self {
            plain: Cell::new(NEVER),
            first_types: core::array::from_fn(|operand| types.get(operand).copied().unwrap_or_default()),
            outcome: binding.outcome,
            types,
            guards: layout.map(Guard::Layout).into_iter().chain(binding.guards).collect(),
            in_force: Cell::new(false),
            digest,
            serial: Cell::new(0),
            operation: operation.clone(),
        })
    }

    /// The operation that it binds.
    pub fn operation(&self) -> &Operation<L::Name> {
        &self.operation
    }

    /// The type of the receiver, and then that of each argument.
    pub fn types(&self) -> &[TypeKey] {
        &self.types
    }

    /// Its other conditions, in the order in which they are checked.
    pub fn guards(&self) -> &[Guard<L>] {
        &self.guards
    }

    /// What to do, or why nothing can be done.
    #[inline(always)]
    pub fn outcome(&self) -> Result<&L::Action, &L::Failure> {
        self.outcome.as_ref()
    }

    /// Whether sites may still use it. Code that was compiled from a rule is valid only while they may.
    pub fn is_in_force(&self) -> bool {
        let stands = |guard: &Guard<L>| !matches!(guard, Guard::Lookup(watch) if !watch.holds());
        self.in_force.get() && self.guards.iter().all(stands)
    }

    pub(super) fn set_in_force(&self, in_force: bool) {
        self.in_force.set(in_force);
        self.plain.set(if in_force && self.guards.is_empty() { self.types.len() - 1 } else { NEVER });
    }

    /// Whether it applies on the strength of the types alone.
    #[inline(always)]
    pub(super) fn applies_plainly(&self, receiver: &L::Value, arguments: &[L::Value]) -> bool {
        let types = if arguments.len() < INLINE_TYPES { &self.first_types[..] } else { &self.types };
        self.plain.get() == arguments.len()
            && types[0] == L::type_of(receiver)
            && arguments.iter().zip(&types[1..]).all(|(argument, &ty)| L::type_of(argument) == ty)
    }

    pub(super) fn applies(&self, request: &Request<'_, L>, layout: Option<u64>) -> bool {
        self.in_force.get()
            && request.types().eq(self.types.iter().copied())
            && self.guards.iter().all(|guard| guard.holds(request, layout))
    }
}

impl<L> fmt::Display for Rule<L>
where
    L: Language<Name: fmt::Display, Action: fmt::Display, Failure: fmt::Display>,
{
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} when", self.operation)?;
        for (operand, ty) in self.types.iter().enumerate() {
            write!(f, "{} ${operand} is {ty:?}", if operand == 0 { "" } else { "," })?;
        }
        self.guards.iter().try_for_each(|guard| write!(f, ", {guard}"))?;
        match &self.outcome {
            Ok(action) => write!(f, " => {action}"),
            Err(failure) => write!(f, " => fail: {failure}"),
        }
    }
}

impl<L: Language<Name: fmt::Debug>> fmt::Debug for Rule<L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut rule = f.debug_struct("Rule");
        rule.field("operation", &self.operation).field("types", &self.types).finish_non_exhaustive()
    }
}
