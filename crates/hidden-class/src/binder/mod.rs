//! A ready-made binder for [call sites](crate::ic::call), over the classes of [`meta`](crate::meta).
//!
//! A [`ClassBinder`] turns an operation into a member's name, finds the members of that name, and picks
//! the most specific for the classes of the arguments. Its rules name classes without holding them.
//!
//! | Operation | Binds to |
//! |---|---|
//! | get, set | the field of that name |
//! | invoke, unary and binary operators | a method of that name, such as `plus` or `+` |
//! | call | a method named `()` |
//! | get, set and delete an index | a method named `[]`, `[]=` or `delete[]` |
//! | construct | a constructor of the class that the receiver [stands for](Reflective::as_class) |
//! | convert | a [conversion](ClassBinder::add_conversion) |
//! | delete | nothing: it fails |

mod conversion;
mod error;
mod members;
mod overload;
mod resolve;
mod target;

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::cell::{Cell, RefCell};
use core::fmt;

pub use conversion::Conversion;
use conversion::Conversions;
pub use error::{BindError, Mismatch};
use members::Members;
pub use target::Target;

use crate::ic::call::{Binder, Binding, CallSite, Language, Operation, Request, Rules, StaticType, TypeKey};
use crate::meta::{Class, Member, WeakClass};

/// Below this many types, dead ones are not worth looking for.
const MIN_SWEPT: usize = 64;

/// A [`Language`] whose values have classes. A value's [type](Language::type_of) must decide its class.
pub trait Reflective:
    Language<
        Name: AsRef<str> + for<'a> From<&'a str>,
        Action = Target<<Self as Reflective>::Code>,
        Failure = BindError,
    >
{
    /// What runs a member or a conversion. It is given the receiver and the arguments: for a field, none
    /// to read it and one to assign it.
    type Code: Clone + 'static;
    /// What the functions below need of the VM; `()` if nothing. See [`ClassBinder::with`].
    type Context: ?Sized;

    /// The class of a value.
    fn class_of(context: &Self::Context, value: &Self::Value) -> Class;

    /// Code that returns its receiver: the conversion of a value to a type that it has.
    fn identity() -> Self::Code;

    /// The class that a value stands for, if `new` applies to it. Values that stand for different classes
    /// need different types. By default none does.
    fn as_class(context: &Self::Context, value: &Self::Value) -> Option<Class> {
        let _ = (context, value);
        None
    }

    /// The code of a member that a class declares, asked for when the member has been chosen. By default
    /// it is the member's [extension](Member::extension) of that type.
    fn link(context: &Self::Context, member: &Member) -> Option<Self::Code> {
        let _ = context;
        member.extension().cloned()
    }

    /// Members of this name that `class` itself has and does not declare, such as those in a module that
    /// has not been read yet. It is asked when a site first needs the name, and not again once it has given
    /// any. By default there are none.
    fn load(context: &Self::Context, class: &Class, name: &str) -> Vec<(Member, Self::Code)> {
        let _ = (context, class, name);
        Vec::new()
    }
}

/// The key of a class, for a language whose types are its classes.
#[inline]
pub fn type_key(class: &Class) -> TypeKey {
    TypeKey::new(class.id().to_bits())
}

/// A class as the declared type of an operand, or the target of a conversion.
pub fn static_type(class: &Class) -> StaticType {
    StaticType { key: type_key(class), name: class.name().into() }
}

/// Binds operations to the members of classes, and owns the rules that come of it. Make one for the VM.
///
/// A class never changes, but the binder can give it more members. Each change withdraws the rules that it
/// could affect.
pub struct ClassBinder<L: Reflective> {
    rules: Rules<L>,
    members: Members<L::Code>,
    conversions: Conversions<L::Code>,
    /// The class behind each type that a rule may name.
    seen: RefCell<BTreeMap<TypeKey, WeakClass>>,
    sweep_at: Cell<usize>,
}

impl<L: Reflective> ClassBinder<L> {
    /// A binder with no conversions, and no members but those that classes declare.
    pub fn new() -> Self {
        Self::with_rules(Rules::new())
    }

    /// Like [`new`](Self::new), with a store of another capacity.
    pub fn with_rules(rules: Rules<L>) -> Self {
        let (members, conversions) = (Members::new(), Conversions::new());
        Self { rules, members, conversions, seen: RefCell::default(), sweep_at: Cell::new(MIN_SWEPT) }
    }

    /// The rules that its sites share.
    pub fn rules(&self) -> &Rules<L> {
        &self.rules
    }

    /// An empty site.
    pub fn site(&self, operation: impl Into<Operation<L::Name>>) -> CallSite<L> {
        CallSite::new(&self.rules, operation)
    }

    /// The binder to give to a site. With `()` for a context, the `ClassBinder` itself will do.
    #[inline]
    pub fn with<'a>(&'a self, context: &'a L::Context) -> impl Binder<L> + 'a {
        move |request: &Request<'_, L>| Binding::new(self.resolve(context, request))
    }

    /// Gives a class, and so its subclasses, a member. It takes the place of any that the class has with
    /// the same name and parameter types.
    pub fn add_member(&self, class: &Class, member: Member, code: L::Code) {
        let name = L::Name::from(member.name());
        self.members.add(class, member, code);
        self.invalidate(&name);
    }

    /// Takes back the members of this name that `class` was given, or that were [loaded](Reflective::load)
    /// for it. Returns whether there were any.
    pub fn remove_members(&self, class: &Class, name: &str) -> bool {
        let removed = self.members.remove(class, name);
        self.invalidate(&name.into());
        removed
    }

    fn invalidate(&self, name: &L::Name) {
        self.rules.invalidate(Some(name));
        if resolve::IMPLIED_NAMES.contains(&name.as_ref()) {
            self.rules.invalidate(None);
        }
    }

    /// Lets instances of `from` be used as `to`, in place of any other conversion between the two. It
    /// withdraws every rule. Conversions are not chained.
    pub fn add_conversion(&self, from: &Class, to: &Class, conversion: Conversion<L::Code>) {
        self.conversions.add(from, to, conversion);
        self.rules.clear();
    }

    /// Drops the rules, members and conversions of the classes that have been freed. The binder also does
    /// so whenever the types that it has met have doubled.
    pub fn sweep(&self) {
        let mut seen = self.seen.borrow_mut();
        let dead: Vec<_> =
            seen.iter().filter(|(_, class)| class.upgrade().is_none()).map(|(&ty, _)| ty).collect();
        seen.retain(|ty, _| dead.binary_search(ty).is_err());
        self.sweep_at.set(MIN_SWEPT.max(seen.len() * 2));
        drop(seen);
        if !dead.is_empty() {
            self.rules.sweep(|ty| dead.binary_search(&ty).is_err());
        }
        self.members.sweep();
        self.conversions.sweep();
    }

    fn note(&self, ty: TypeKey, class: &Class) {
        if self.seen.borrow().len() >= self.sweep_at.get() {
            self.sweep();
        }
        self.seen.borrow_mut().insert(ty, class.downgrade());
    }
}

impl<L: Reflective<Context = ()>> Binder<L> for ClassBinder<L> {
    fn bind(&self, request: &Request<'_, L>) -> Binding<L> {
        self.with(&()).bind(request)
    }
}

impl<L: Reflective> Default for ClassBinder<L> {
    fn default() -> Self {
        Self::new()
    }
}

impl<L: Reflective> fmt::Debug for ClassBinder<L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ClassBinder").field("rules", &self.rules).finish_non_exhaustive()
    }
}
