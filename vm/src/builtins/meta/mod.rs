//! `Meta`: reflection on classes and shapes, and the defining of value classes and interfaces.

mod declare;
mod describe;
mod instance;

use hidden_class_heap::{Boxed, Kind, Object, Trace, Tracer, Value, Variant};
use hidden_class_meta::{Class, Declared};

pub(crate) use self::declare::build as build_value_class;
use super::define::{self, Method};
use crate::value_class::class_number;
use crate::vm::Vm;

const FUNCTIONS: &[Method] = &[
    ("classOf", 1, describe::class_of),
    ("ancestorsOf", 1, describe::ancestors_of),
    ("shapeOf", 1, describe::shape_of),
    ("describe", 1, describe::declaration),
    ("hash", 1, |vm, args| Ok(Value::int(vm.heap.hash(args.get(0)) as i32))),
    ("valueClass", 2, declare::value_class),
    ("interface", 2, declare::interface),
];

pub(super) fn install(vm: &mut Vm) {
    let meta = define::namespace(vm, "Meta", FUNCTIONS);
    define::tag(vm, meta, "Meta");
}

/// The field of an interface object.
struct Interface(Class);

impl Trace for Interface {
    fn trace(&self, _: &mut Tracer<'_>) {}
}

/// The class that a value class's constructor, or an interface object, stands for.
fn declared_class(vm: &Vm, object: Object) -> Option<Class> {
    match object.kind() {
        Kind::Interface => Some(Boxed::<Interface>::from_value(object.field(0))?.0.clone()),
        _ => Some(vm.heap.value_class(class_number(object)?).class.clone()),
    }
}

/// The class of any value in the library's hierarchy. An object's is its built-in class.
pub(crate) fn brand(vm: &Vm, value: Value) -> &Class {
    macro_rules! primitive {
        ($name:ident) => {{
            struct $name;
            hidden_class_meta::declare!(final class $name);
            $name::class()
        }};
    }
    match value.variant() {
        Variant::Undefined => primitive!(Undefined),
        Variant::Null => primitive!(Null),
        Variant::Boolean(_) => primitive!(Boolean),
        Variant::Number(_) => primitive!(Number),
        Variant::String(_) => primitive!(String),
        Variant::Symbol(_) => primitive!(Symbol),
        Variant::Instance(instance) => &vm.heap.value_class(instance.class()).class,
        Variant::Object(object) => object.kind().class(),
    }
}
