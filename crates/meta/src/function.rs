//! Members that are made from Rust functions, and calling them by reflection.

use alloc::boxed::Box;
use alloc::sync::Arc;

use crate::{Class, Declared, Error, Instance, Member, Reason, Type};

/// What a call gives: its result, or the position and class of the parameter that refused its argument.
type Outcome = Result<Box<dyn Instance>, (usize, &'static Class)>;

#[derive(Clone)]
pub(crate) struct Function {
    has_receiver: bool,
    parameters: usize,
    call: Arc<Call>,
}

type Call = dyn Fn(&[&dyn Instance]) -> Outcome + Send + Sync;

/// A function that takes a receiver and `N` more references to declared types, up to six, and returns a
/// declared type. `Signature` is inferred.
pub trait Method<Signature, const N: usize> {
    #[doc(hidden)]
    fn __attach(self, member: Member, names: [&str; N]) -> Member;
}

/// A function that takes `N` references to declared types, up to six, and returns a declared type.
/// `Signature` is inferred.
pub trait Constructor<Signature, const N: usize> {
    #[doc(hidden)]
    fn __attach(self, member: Member, names: [&str; N]) -> Member;
}

fn argument<'a, T: Declared + ?Sized>(
    arguments: &[&'a dyn Instance],
    next: &mut usize,
) -> Result<&'a T, (usize, &'static Class)> {
    let position = core::mem::replace(next, *next + 1);
    arguments[position].cast().ok_or_else(|| (position, T::class()))
}

macro_rules! functions {
    ($($count:literal: ($($parameter:ident)*))*) => {$(
        functions!(Method $count [Receiver] $($parameter)*);
        functions!(Constructor $count [] $($parameter)*);
    )*};
    ($trait:ident $count:literal [$($receiver:ident)?] $($parameter:ident)*) => {
        impl<Callee, Output, $($receiver,)? $($parameter),*>
            $trait<fn($(&$receiver,)? $(&$parameter),*) -> Output, $count> for Callee
        where
            Callee: Fn($(&$receiver,)? $(&$parameter),*) -> Output + Send + Sync + 'static,
            Output: Declared + Instance,
            $($receiver: Declared + ?Sized,)?
            $($parameter: Declared + ?Sized,)*
        {
            fn __attach(self, member: Member, names: [&str; $count]) -> Member {
                let types: [Type; $count] = [$(Type::of::<$parameter>()),*];
                let call = move |_arguments: &[&dyn Instance]| -> Outcome {
                    let _next = &mut 0;
                    Ok(Box::new(self(
                        $(argument::<$receiver>(_arguments, _next)?,)?
                        $(argument::<$parameter>(_arguments, _next)?),*
                    )))
                };
                let has_receiver = !stringify!($($receiver)?).is_empty();
                let mut member = names.into_iter().zip(types).fold(member, |m, (name, ty)| m.parameter(name, ty));
                member.function = Some(Function { has_receiver, parameters: $count, call: Arc::new(call) });
                member.returns(Type::of::<Output>())
            }
        }
    };
}

functions!(0: () 1: (A) 2: (A B) 3: (A B C) 4: (A B C D) 5: (A B C D E) 6: (A B C D E F));

impl Member {
    /// An immutable field that is read by `get`, whose result gives its type.
    pub fn from_getter<S>(name: &str, get: impl Method<S, 0>) -> Self {
        get.__attach(Self::field(name, Class::root()), [])
    }

    /// A method that runs `function`. The types of its parameters and result are the function's.
    pub fn from_method<S, const N: usize>(name: &str, names: [&str; N], function: impl Method<S, N>) -> Self {
        function.__attach(Self::method(name), names)
    }

    /// A constructor that runs `function`. The types of its parameters are the function's.
    pub fn from_constructor<S, const N: usize>(names: [&str; N], function: impl Constructor<S, N>) -> Self {
        function.__attach(Self::constructor(), names)
    }

    /// Runs the Rust function that the member was made from. Except for a constructor, the first argument
    /// is the receiver. Each argument is [cast](trait.Instance.html#method.cast) to its parameter's type.
    ///
    /// # Errors
    /// [`Reason::NotCallable`], [`Reason::ArgumentCount`] and [`Reason::ArgumentType`].
    pub fn call(&self, arguments: &[&dyn Instance]) -> Result<Box<dyn Instance>, Error> {
        let function = self.function.as_ref().ok_or_else(|| Reason::NotCallable.about(self.name()))?;
        let first = usize::from(function.has_receiver);
        let (expected, found) = (first + function.parameters, arguments.len());
        if found != expected {
            return Err(Reason::ArgumentCount { expected, found }.about(self.name()));
        }
        (function.call)(arguments).map_err(|(position, expected)| {
            let parameter =
                position.checked_sub(first).map_or("self", |index| self.parameters()[index].name());
            let (expected, found) = (expected.clone(), arguments[position].class().clone());
            Reason::ArgumentType { parameter: parameter.into(), expected, found }.about(self.name())
        })
    }
}
