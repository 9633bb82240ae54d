//! Passing parsed values through a reviver, innermost first.

use hidden_class_heap::{Attributes, Key, Kind, Object};

use crate::builtins::object::own_enumerable_keys;
use crate::exception::JsResult;
use crate::object::Descriptor;
use crate::vm::Vm;

pub(super) fn revive(vm: &mut Vm, holder: Object, key: Key, reviver: Object) -> JsResult {
    vm.check_stack()?;
    let value = vm.get(holder, key)?;
    match value.as_object() {
        Some(array) if array.kind() == Kind::Array => {
            (0..array.length()).try_for_each(|index| replace(vm, array, Key::index(index), reviver))?;
        }
        Some(object) => {
            let keys = own_enumerable_keys(vm, object);
            keys.iter().try_for_each(|key| replace(vm, object, Key::from_stored(key), reviver))?;
        }
        None => {}
    }
    let name = vm.key_to_string(key);
    vm.call(reviver.into(), holder.into(), &[name.into(), value])
}

fn replace(vm: &mut Vm, object: Object, key: Key, reviver: Object) -> JsResult<()> {
    let value = revive(vm, object, key, reviver)?;
    if value.is_undefined() {
        vm.delete(object, key, false)?;
    } else {
        vm.try_define_property(object, key, &Descriptor::data(value, Attributes::PLAIN))?;
    }
    Ok(())
}
