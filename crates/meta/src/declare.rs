//! The macro that gives Rust types classes, and the classes of Rust's own types.

use alloc::string::String;

/// Gives a Rust type or trait a class, by implementing [`Declared`](crate::Declared) and
/// [`Instance`](crate::Instance).
///
/// ```text
/// declare!([abstract | final | value] class Type[<Argument, …>]
///          [extends Parent as field] [implements Trait, …] [{ member, … } [with metadata, …]]);
/// declare!(interface Trait [extends Trait, …] [{ member, … } [with metadata, …]]);
/// ```
///
/// - A subclass holds its parent's part in `field`.
/// - A class names each trait that it implements, supertraits included, unless it inherits it.
/// - Each instance of a generic type is declared by itself, as in `class Stack<i32>`.
/// - Members and metadata are expressions, evaluated once, when reflection first needs them. They may ask
///   for any type's class, but must not reflect on the class that they are describing or its subclasses:
///   that would wait for ever.
///
/// `bool`, `char`, the number types, `String` and `()` are declared already.
///
/// ```
/// use hidden_class_meta::{Declared, Member, declare};
///
/// trait Pet {}
/// declare!(interface Pet);
///
/// #[derive(Default)]
/// struct Animal { legs: u32 }
/// declare!(abstract class Animal { Member::from_getter("legs", |animal: &Animal| animal.legs) });
///
/// #[derive(Default)]
/// struct Dog { animal: Animal }
/// impl Pet for Dog {}
/// declare!(final class Dog extends Animal as animal implements Pet);
///
/// let mut dog = Dog::class().make()?;
/// dog.cast_mut::<Animal>().unwrap().legs = 4;
/// assert!(dog.is::<dyn Pet>());
/// assert_eq!(dog.cast::<Dog>().unwrap().animal.legs, 4);
/// # Ok::<(), hidden_class_meta::Error>(())
/// ```
#[macro_export]
macro_rules! declare {
    (class $($rest:tt)*) => { $crate::__declare!(@class Open $($rest)*); };
    (abstract class $($rest:tt)*) => { $crate::__declare!(@class Abstract $($rest)*); };
    (final class $($rest:tt)*) => { $crate::__declare!(@class Final $($rest)*); };
    (value class $($rest:tt)*) => { $crate::__declare!(@class Value $($rest)*); };
    (interface $name:ident $(extends $($interface:path),+)? $({ $($member:tt)* } $($metadata:tt)*)?) => {
        $crate::__declare!(
            @declared dyn $name, stringify!($name), Interface, [], [$($($interface),+)?], &[], || None, [],
            $({ $($member)* } $($metadata)*)?
        );
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __declare {
    (
        @class $kind:ident $name:ident $(<$first:ty $(, $argument:ty)*>)?
        $(extends $parent:ty as $field:tt)? $(implements $($interface:path),+)?
        $({ $($member:tt)* } $($metadata:tt)*)?
    ) => {
        $crate::__declare!(
            @instance $name $(<$first $(, $argument)*>)?,
            concat!(stringify!($name) $(, "<", stringify!($first), $(", ", stringify!($argument),)* ">")?),
            $kind, [$($parent as $field)?], [$($($interface),+)?], [$($first $(, $argument)*)?],
            $({ $($member)* } $($metadata)*)?
        );
    };
    (
        @instance $type:ty, $name:expr, $kind:ident, [$($parent:ty as $field:tt)?], [$($interface:path),*],
        $arguments:tt, $($body:tt)*
    ) => {
        $crate::__declare!(
            @declared $type, $name, $kind, [$($parent)?], [$($interface),*],
            &[
                $crate::__declare!(@cast $type, $type),
                $crate::__declare!(@cast $type, dyn $crate::Instance),
                $($crate::__declare!(@cast $type, dyn $interface),)*
            ],
            || {
                #[allow(unused_imports)]
                use $crate::__private::{WithDefault as _, WithoutDefault as _};
                (&$crate::__private::Maker::<$type>(::core::marker::PhantomData)).make()
            },
            $arguments, $($body)*
        );

        impl $crate::Instance for $type {
            fn __own_declaration(&self) -> &'static $crate::__private::Declaration {
                <Self as $crate::Declared>::__declaration()
            }
            fn __parent(&self) -> ::core::option::Option<&dyn $crate::Instance> {
                None $(.or(Some::<&$parent>(&self.$field).map(|parent| parent as _)))?
            }
            fn __parent_mut(&mut self) -> ::core::option::Option<&mut dyn $crate::Instance> {
                None $(.or(Some::<&mut $parent>(&mut self.$field).map(|parent| parent as _)))?
            }
            fn __any(&self) -> &dyn $crate::__private::Any {
                self
            }
            fn __any_mut(&mut self) -> &mut dyn $crate::__private::Any {
                self
            }
            fn __into_any(self: $crate::__private::Box<Self>) -> $crate::__private::Box<dyn $crate::__private::Any> {
                self
            }
        }
    };
    (@cast $from:ty, $to:ty) => {
        &$crate::__private::Cast::<$to> {
            shared: |value| value.downcast_ref::<$from>().map(|value| value as _),
            exclusive: |value| value.downcast_mut::<$from>().map(|value| value as _),
        }
    };
    (
        @declared $type:ty, $name:expr, $kind:ident, [$($parent:ty)?], [$($interface:path),*], $casts:expr,
        $make:expr, [$($argument:ty),*], $({ $($member:expr),* $(,)? } $(with $($metadata:expr),+)?)?
    ) => {
        impl $crate::Declared for $type {
            #[inline]
            fn __declaration() -> &'static $crate::__private::Declaration {
                $crate::__static!($crate::__private::Outline {
                    name: $name,
                    module: module_path!(),
                    kind: $crate::__private::Kind::$kind,
                    parent: &[$(<$parent as $crate::Declared>::__declaration)?],
                    interfaces: &[$(<dyn $interface as $crate::Declared>::__declaration),*],
                    casts: $casts,
                    make: $make,
                    describe: |class| {
                        class $(.__type_argument(<$argument as $crate::Declared>::class()))*
                            $($(.member($member))* $($(.with($metadata))+)?)?
                    },
                })
            }
        }
        $crate::__submit!($type);
    };
}

#[cfg(not(loom))]
#[doc(hidden)]
#[macro_export]
macro_rules! __static {
    ($outline:expr) => {{
        static DECLARATION: $crate::__private::Declaration = $crate::__private::Declaration::new($outline);
        &DECLARATION
    }};
}

/// Loom's atomics last for one run of a model, and so must the statics that hold them.
#[cfg(loom)]
#[doc(hidden)]
#[macro_export]
macro_rules! __static {
    ($outline:expr) => {{
        const OUTLINE: $crate::__private::Outline = $outline;
        $crate::__private::loom::lazy_static! {
            static ref DECLARATION: $crate::__private::Declaration = $crate::__private::Declaration::new(OUTLINE);
        }
        &DECLARATION
    }};
}

#[cfg(feature = "inventory")]
#[doc(hidden)]
#[macro_export]
macro_rules! __submit {
    ($type:ty) => {
        $crate::__private::inventory::submit!($crate::__private::Submitted(
            <$type as $crate::Declared>::__declaration
        ));
    };
}

#[cfg(not(feature = "inventory"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __submit {
    ($type:ty) => {};
}

__declare!(@declared dyn crate::Instance, "Any", Abstract, [], [], &[], || None, [],);

macro_rules! primitives {
    ($($type:ty)*) => { $(__declare!(@instance $type, stringify!($type), Final, [], [], [],);)* };
}

primitives!(() bool char i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize f32 f64 String);
