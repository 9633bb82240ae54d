//! Passing parsed values through a reviver, innermost first.

use hidden_class_heap::{Attributes, Key, Object};

use crate::builtins::array::key_at;
use crate::exception::JsResult;
use crate::object::Descriptor;
use crate::vm::Vm;

pub(super) fn revive(vm: &mut Vm, holder: Object, key: Key, reviver: Object) -> JsResult {
    vm.check_stack()?;
    let value = vm.get(holder, key)?;
    match value.as_object() {
        Some(array) if vm.is_array(value)? => {
            for index in 0..vm.length_of(array)? {
                let key = key_at(vm, index);
                replace(vm, array, key, reviver)?;
            }
        }
        Some(object) => {
            let keys = vm.visible_keys(object)?;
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
