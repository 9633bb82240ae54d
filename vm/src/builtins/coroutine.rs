//! Generators, `GeneratorFunction` and `AsyncFunction`.

use hidden_class_heap::{Attributes, Value};

use super::define;
use super::eval::make_function;
use crate::function::{NativeFn, RESUME};
use crate::interpreter::{NEXT, RETURN, THROW};
use crate::vm::Vm;

const CONSTRUCTORS: [(&str, NativeFn); 2] = [
    ("GeneratorFunction", |vm, args| make_function(vm, args, "function*")),
    ("AsyncFunction", |vm, args| make_function(vm, args, "async function")),
];

pub(super) fn install(vm: &mut Vm) {
    let (generators, functions) = (vm.coroutines.prototype, vm.coroutines.function_prototypes);
    vm.add_property(functions[0], vm.names.prototype, generators.into(), Attributes::CONFIGURABLE);
    vm.add_property(generators, vm.names.constructor, functions[0].into(), Attributes::CONFIGURABLE);
    let [next, _, throw] = [("next", NEXT), ("return", RETURN), ("throw", THROW)]
        .map(|(name, how)| Value::from(define::native(vm, generators, name, 1, RESUME, how)));
    vm.coroutines.resumers = [next, throw];
    vm.coroutines.resumers.into_iter().for_each(|function| vm.heap.tenure(function));
    define::tag(vm, generators, "Generator");

    let parent = vm
        .own_property(vm.realm.function_prototype, vm.names.constructor)
        .and_then(|it| it.value.as_object());
    for ((name, code), prototype) in CONSTRUCTORS.into_iter().zip(functions) {
        let (code, text) = (vm.register(code, true), vm.text(name));
        let constructor = vm.new_native(code, text.into(), 1.0, prototype.into());
        vm.set_prototype(constructor, parent).expect("a new function takes any prototype");
        vm.add_property(constructor, vm.names.prototype, prototype.into(), Attributes::NONE);
        vm.add_property(prototype, vm.names.constructor, constructor.into(), Attributes::CONFIGURABLE);
        define::tag(vm, prototype, name);
    }
}
