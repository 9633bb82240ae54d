//! Rust closures as functions: their parameters' types say how to get each argument.
//!
//! All the arguments are converted first, which may run scripts, and only then is any object borrowed.

use std::cell::{Ref, RefMut};
use std::rc::Rc;

use hidden_class_heap::{Boxed, Object, Trace, Tracer};
use hidden_class_meta::Class;

use super::data::Data;
use super::{Context, Exception, FromJs, HostClass, IntoJs, Raw, Result};
use crate::exception::JsResult;
use crate::function::Args;
use crate::vm::Vm;

/// Takes the first operand, and the others. All are roots.
pub(super) type Code = Rc<dyn Fn(&mut Vm, Raw, &[Raw]) -> Result<Raw>>;

/// A closure that scripts can call. `Marker` is inferred.
///
/// It may take a `&mut Context` first, and then up to six parameters: each is [`FromJs`], or a `&T` or
/// `&mut T` where `T` is a [`HostClass`]. Its result is [`IntoJs`], as a `Result` of one is.
pub trait HostFunction<Marker>: 'static {
    /// What it returns.
    type Output;

    #[doc(hidden)]
    fn __erase(self) -> Erased;
}

/// What a constructor of `T` returns: a `T`, or a `Result` of one.
pub trait Constructed<T> {}

impl<T: HostClass> Constructed<T> for T {}
impl<T: HostClass> Constructed<T> for Result<T> {}

/// A host function without its type. Not exported.
pub struct Erased {
    pub(super) parameters: Vec<&'static Class>,
    /// How many of them must be given.
    pub(super) required: usize,
    pub(super) code: Code,
}

impl Erased {
    fn new(parameters: &[(&'static Class, bool)], code: Code) -> Self {
        let required = parameters.iter().rposition(|&(_, optional)| !optional).map_or(0, |last| last + 1);
        Self { parameters: parameters.iter().map(|&(class, _)| class).collect(), required, code }
    }
}

/// Calls code with a list of operands, of which there may be none.
#[inline]
pub(super) fn apply(code: &Code, vm: &mut Vm, operands: &[Raw]) -> Result<Raw> {
    let (&first, rest) = operands.split_first().unwrap_or((&Raw::UNDEFINED, &[]));
    code(vm, first, rest)
}

/// The type of a parameter. `Marker` keeps the three kinds apart. Not exported, and no supertrait of anything
/// that is, so only this module can call it.
pub trait Parameter<Marker> {
    type Fetched;
    type Guard<'a>;
    type Item<'a>;

    /// Its class, and whether it is optional.
    fn describe() -> (&'static Class, bool);
    fn fetch(value: Raw, vm: Lent<'_>) -> Result<Self::Fetched>;
    fn lock(fetched: &mut Self::Fetched) -> Result<Self::Guard<'_>>;
    fn item<'a>(guard: &'a mut Self::Guard<'_>) -> Self::Item<'a>;
}

/// Hides the VM from the signatures of `Parameter`.
pub struct Lent<'a>(&'a mut Vm);
/// The same for the data of a host object.
pub struct Shared(Rc<Data>);

pub struct ByValue;
pub struct ByReference;
pub struct ByMutable;

impl<T: FromJs> Parameter<ByValue> for T {
    type Fetched = Option<T>;
    type Guard<'a> = Option<T>;
    type Item<'a> = T;

    fn describe() -> (&'static Class, bool) {
        (T::class(), T::OPTIONAL)
    }

    #[inline(always)]
    fn fetch(value: Raw, Lent(vm): Lent<'_>) -> Result<Option<T>> {
        T::from_js(&vm.hold(value), &mut Context::nested(vm)).map(Some)
    }

    #[inline(always)]
    fn lock(fetched: &mut Option<T>) -> Result<Option<T>> {
        Ok(fetched.take())
    }

    #[inline(always)]
    fn item(guard: &mut Option<T>) -> T {
        guard.take().expect("each argument is passed once")
    }
}

/// An instance of a value class has no data to borrow, so one is made from its payload.
pub enum Source<Object, Copied> {
    Object(Object),
    Copied(Copied),
}

impl<T: HostClass> Parameter<ByReference> for &T {
    type Fetched = Source<Shared, T>;
    type Guard<'a> = Source<Ref<'a, T>, &'a T>;
    type Item<'a> = &'a T;

    fn describe() -> (&'static Class, bool) {
        (T::class(), false)
    }

    #[inline(always)]
    fn fetch(value: Raw, Lent(vm): Lent<'_>) -> Result<Self::Fetched> {
        match T::__PAYLOAD {
            None => vm.data_for::<T>(value).map(|data| Source::Object(Shared(data))),
            Some(payload) => {
                let field = vm.payload_for::<T>(value)?;
                (payload.read)(&field, &mut Context::nested(vm)).map(Source::Copied)
            }
        }
    }

    #[inline(always)]
    fn lock(fetched: &mut Self::Fetched) -> Result<Self::Guard<'_>> {
        match fetched {
            Source::Object(Shared(data)) => data.borrow().map(Source::Object),
            Source::Copied(value) => Ok(Source::Copied(value)),
        }
    }

    #[inline(always)]
    fn item<'a>(guard: &'a mut Self::Guard<'_>) -> &'a T {
        match guard {
            Source::Object(value) => value,
            Source::Copied(value) => value,
        }
    }
}

impl<T: HostClass> Parameter<ByMutable> for &mut T {
    type Fetched = Shared;
    type Guard<'a> = RefMut<'a, T>;
    type Item<'a> = &'a mut T;

    fn describe() -> (&'static Class, bool) {
        (T::class(), false)
    }

    #[inline(always)]
    fn fetch(value: Raw, Lent(vm): Lent<'_>) -> Result<Shared> {
        if T::__PAYLOAD.is_some() {
            return Err(Exception::type_error(format_args!(
                "`{}` is a value class, and cannot change",
                T::class()
            )));
        }
        vm.data_for::<T>(value).map(Shared)
    }

    #[inline(always)]
    fn lock(Shared(data): &mut Shared) -> Result<RefMut<'_, T>> {
        data.borrow_mut()
    }

    #[inline(always)]
    fn item<'a>(guard: &'a mut RefMut<'_, T>) -> &'a mut T {
        guard
    }
}

macro_rules! functions {
    ($(($($type:ident $marker:ident $name:ident),*))*) => {$(
        functions!(() [] $($type $marker $name)*);
        functions!(Context<'static> [Context] $($type $marker $name)*);
    )*};
    ($flavour:ty [$($context:ident)?] $($type:ident $marker:ident $name:ident)*) => {
        impl<Callee, Output, $($type, $marker),*> HostFunction<($flavour, Output, $(($type, $marker),)*)> for Callee
        where
            // The first bound infers the types, and the second lends them for any lifetime.
            Callee: Fn($(&mut $context<'_>,)? $($type),*) -> Output
                + for<'a> Fn($(&mut $context<'_>,)? $($type::Item<'a>),*) -> Output
                + 'static,
            Output: IntoJs,
            $($type: Parameter<$marker>,)*
        {
            type Output = Output;

            fn __erase(self) -> Erased {
                #[inline(always)]
                fn call<Output, $($type),*>(
                    callee: impl Fn($(&mut $context<'_>,)? $($type),*) -> Output,
                    _vm: &mut Vm,
                    ($($name,)*): ($($type,)*),
                ) -> Output {
                    callee($(&mut $context::nested(_vm),)? $($name),*)
                }
                let code = move |vm: &mut Vm, first: Raw, rest: &[Raw]| {
                    let mut _operands = std::iter::once(first).chain(rest.iter().copied());
                    let output = {
                        $(let mut $name = $type::fetch(_operands.next().unwrap_or(Raw::UNDEFINED), Lent(vm))?;)*
                        $(let mut $name = $type::lock(&mut $name)?;)*
                        call(&self, vm, ($($type::item(&mut $name),)*))
                    };
                    let result = output.into_js(&mut Context::nested(vm))?;
                    vm.raw(&result)
                };
                Erased::new(&[$($type::describe()),*], Rc::new(code))
            }
        }
    };
}

functions! {
    ()
    (A Ma a)
    (A Ma a, B Mb b)
    (A Ma a, B Mb b, C Mc c)
    (A Ma a, B Mb b, C Mc c, D Md d)
    (A Ma a, B Mb b, C Mc c, D Md d, E Me e)
    (A Ma a, B Mb b, C Mc c, D Md d, E Me e, F Mf f)
}

/// The data of a function that runs a closure.
struct Closure(Code);

impl Trace for Closure {
    fn trace(&self, _: &mut Tracer<'_>) {}
}

fn call_closure(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let code = Boxed::<Closure>::from_value(args.data()).expect("the data is a closure").0.clone();
    vm.run_host(|vm| apply(&code, vm, args.values))
}

impl Vm {
    pub(super) fn new_host_function(&mut self, name: &str, function: Erased) -> Object {
        self.embedding.owned.closures.push(function.code.clone());
        let (name, closure) = (self.text(name), self.heap.boxed(Closure(function.code)));
        let native = self.native_for(call_closure, false);
        self.new_native(native, name.into(), function.required as f64, closure.into())
    }
}
