//! `Proxy`.

use hidden_class_heap::Value;

use super::argument::object;
use super::define;
use crate::exception::JsResult;
use crate::function::{Args, DATA, Native};
use crate::object::Proxy;
use crate::vm::Vm;

pub(super) fn install(vm: &mut Vm) {
    let code = vm.register(construct, true);
    let constructor = define::native(vm, vm.realm.global, "Proxy", 2, code, Value::UNDEFINED);
    let revoke = vm.register(revoke, false);
    let revoke = vm.new_native(revoke, vm.names.empty.stored(), 0.0, Value::UNDEFINED);
    define::methods_with(vm, constructor, &[("revocable", 2, revocable)], revoke.into());
}

fn create(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let (target, handler) = (object(vm, args.get(0))?, object(vm, args.get(1))?);
    Ok(Proxy::create(vm, target, handler).into())
}

fn construct(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    if args.new_target.is_none() {
        return Err(vm.type_error("Constructor Proxy requires 'new'"));
    }
    create(vm, args)
}

/// Its data is a model for the functions that revoke.
fn revocable(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let proxy = create(vm, args)?;
    let code = args.data().as_object().and_then(Native::of).expect("the data is a native function");
    let revoke = vm.new_native(code, vm.names.empty.stored(), 0.0, proxy);
    let result = vm.new_object(2);
    vm.create_property(result, vm.names.proxy, proxy)?;
    vm.create_property(result, vm.names.revoke, revoke.into())?;
    Ok(result.into())
}

fn revoke(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    if let Some(proxy) = args.data().as_object().and_then(Proxy::of) {
        proxy.revoke(vm);
        args.callee.set_field(&mut vm.heap, DATA, Value::NULL);
    }
    Ok(Value::UNDEFINED)
}
