//! The functions that every value class has. The data of each is described beside it.

use hidden_class_heap::{Instance, Value};

use super::{brand, declared_class};
use crate::builtins::argument::{given, unwrapped, wrong_receiver};
use crate::builtins::inspect::{Style, inspect};
use crate::exception::JsResult;
use crate::function::Args;
use crate::value_class::class_number;
use crate::vm::Vm;

/// The data is the class's `init`, if it has one.
pub(super) fn construct(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let number = class_number(args.callee).expect("only a value class has this code");
    if let Some(init) = given(args.data()) {
        vm.call(init, Value::UNDEFINED, &[args.get(0)])?;
    }
    Ok(vm.heap.instance(number, args.get(0)).into())
}

/// The receiver of a function whose data is the class's constructor.
fn this_instance(vm: &mut Vm, args: &Args<'_>) -> JsResult<Instance> {
    let number = args.data().as_object().and_then(class_number).expect("the data is a value class");
    unwrapped(args.this).as_instance().filter(|instance| instance.class() == number).ok_or_else(|| {
        let class = vm.heap.value_class(number).class.clone();
        wrong_receiver(vm, args, format_args!("an instance of {class}"))
    })
}

pub(super) fn read_field(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    this_instance(vm, args).map(Instance::payload)
}

pub(super) fn to_string(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let instance = this_instance(vm, args)?;
    let text = inspect(vm, instance.into(), Style::new(false));
    Ok(vm.text(&text).into())
}

/// The data is a value class or an interface.
pub(super) fn has_instance(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let class = args.data().as_object().and_then(|class| declared_class(vm, class));
    Ok(class.is_some_and(|class| brand(vm, args.get(0)).is_subclass_of(&class)).into())
}
