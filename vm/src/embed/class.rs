//! Rust types as classes: what a type implements, and how its members are listed.

use std::marker::PhantomData;
use std::rc::Rc;

use hidden_class_meta::{Class, Declared, Instance};

use super::function::Erased;
use super::self_binding::Hooks;
use super::{Constructed, Context, FromJs, HostFunction, IntoJs, Result, SelfBinding, Value, Visitor};

/// A type whose values scripts can hold. [`declare!`](super::declare) gives its name and parent, and
/// [`Context::define_class`] its members.
///
/// A value that goes to a script moves into a new object, and is dropped when that is collected.
pub trait HostClass: Declared + Instance + Sized {
    /// Shows the visitor each [`Value`] that this type itself holds, so that cycles through them can be
    /// collected. Its parent's part is traced separately.
    ///
    /// A value that is left out stays alive as long as the object does. One that is shown, and is still
    /// used after the object has been collected, gives an error.
    fn trace(&self, visitor: &mut Visitor<'_>) {
        let _ = visitor;
    }

    #[doc(hidden)]
    const __PAYLOAD: Option<Payload<Self>> = None;
}

/// A type that is declared as a `value class`. Its instances have no identity, and a script holds just
/// their field: without allocating, if that is a small number or a boolean.
pub trait ValueClass: Declared + Instance + Sized {
    /// The type of the one field.
    type Field: FromJs + IntoJs;

    /// The field.
    fn into_field(self) -> Self::Field;

    /// The instance with this field.
    fn from_field(field: Self::Field) -> Self;
}

/// How an instance of a value class becomes its payload, and back. Not exported.
pub struct Payload<T> {
    pub(super) write: fn(T, &mut Context<'_>) -> Result<Value>,
    pub(super) read: fn(&Value, &mut Context<'_>) -> Result<T>,
}

impl<T: ValueClass> HostClass for T {
    const __PAYLOAD: Option<Payload<Self>> = Some(Payload {
        write: |value, cx| value.into_field().into_js(cx),
        read: |payload, cx| T::Field::from_js(payload, cx).map(T::from_field),
    });
}

/// A new object, or an instance of a value class.
impl<T: HostClass> IntoJs for T {
    fn into_js(self, cx: &mut Context<'_>) -> Result<Value> {
        let Some(payload) = T::__PAYLOAD else {
            let object = cx.vm.new_host_object(cx.vm.registered(T::class())?, self)?;
            return Ok(cx.vm.hold(object));
        };
        let payload = (payload.write)(self, cx)?;
        let (number, payload) = (cx.vm.registered(T::class())?.number, cx.vm.raw(&payload)?);
        let instance = cx.vm.heap.instance(number.expect("it was defined as a value class"), payload);
        Ok(cx.vm.hold(instance))
    }
}

/// A copy.
impl<T: HostClass + Clone> FromJs for T {
    fn class() -> &'static Class {
        <T as Declared>::class()
    }

    fn from_js(value: &Value, cx: &mut Context<'_>) -> Result<Self> {
        let Some(payload) = T::__PAYLOAD else { return cx.borrow(value, T::clone) };
        let field = cx.vm.payload_for::<T>(cx.vm.raw(value)?)?;
        (payload.read)(&field, cx)
    }
}

/// The members of a class, for [`Context::define_class`], which checks them.
///
/// Methods and constructors may be overloaded, and a call runs the one that is most specific for the classes
/// of its arguments. The first parameter of a method, getter or setter is the receiver.
#[must_use]
pub struct ClassBuilder<T> {
    pub(super) outline: Outline,
    class: PhantomData<fn() -> T>,
}

/// A builder without its type.
pub(super) struct Outline {
    pub(super) constructors: Vec<Erased>,
    pub(super) methods: Vec<(Rc<str>, Erased)>,
    /// The getter, and any setter.
    pub(super) fields: Vec<(Rc<str>, Erased, Option<Erased>)>,
    pub(super) conversions: Vec<Erased>,
    pub(super) self_binding: Option<Hooks>,
    pub(super) trace: Tracer,
    /// For a value class, what checks a payload.
    pub(super) check_payload: Option<Erased>,
}

pub(super) type Tracer = fn(&dyn Instance, &mut Visitor<'_>);

impl<T: HostClass> ClassBuilder<T> {
    /// A class without members, which scripts cannot construct.
    pub fn new() -> Self {
        let trace: Tracer =
            |value, visitor| value.cast::<T>().into_iter().for_each(|part| part.trace(visitor));
        let check_payload = T::__PAYLOAD.map(|Payload { read, .. }| {
            (move |cx: &mut Context<'_>, payload: Value| read(&payload, cx).map(drop)).__erase()
        });
        let (constructors, methods, fields, conversions, self_binding) = Default::default();
        let outline =
            Outline { constructors, methods, fields, conversions, self_binding, trace, check_payload };
        Self { outline, class: PhantomData }
    }

    /// Adds a constructor. A value class takes none: a script calls the class with the field.
    pub fn constructor<M>(mut self, function: impl HostFunction<M, Output: Constructed<T>>) -> Self {
        self.outline.constructors.push(function.__erase());
        self
    }

    /// Adds a method. It overloads those of the same name, inherited ones too, and overrides one that has
    /// the same parameters.
    pub fn method<M>(mut self, name: &str, function: impl HostFunction<M>) -> Self {
        self.outline.methods.push((name.into(), function.__erase()));
        self
    }

    /// Adds a field that scripts can read.
    pub fn field<M>(mut self, name: &str, get: impl HostFunction<M>) -> Self {
        self.outline.fields.push((name.into(), get.__erase(), None));
        self
    }

    /// Adds a field that scripts can read and assign.
    pub fn mutable_field<M, N>(
        mut self,
        name: &str,
        get: impl HostFunction<M>,
        set: impl HostFunction<N>,
    ) -> Self {
        self.outline.fields.push((name.into(), get.__erase(), Some(set.__erase())));
        self
    }

    /// Lets the members of any class take the function's one parameter where they need a `T`.
    pub fn conversion<M>(mut self, function: impl HostFunction<M, Output: Constructed<T>>) -> Self {
        self.outline.conversions.push(function.__erase());
        self
    }

    /// Lets instances, and those of subclasses, have the properties that they [bind](SelfBinding::bind).
    pub fn self_binding(mut self) -> Self
    where
        T: SelfBinding,
    {
        self.outline.self_binding = Some(Hooks::of::<T>());
        self
    }
}

impl<T: HostClass> Default for ClassBuilder<T> {
    fn default() -> Self {
        Self::new()
    }
}
