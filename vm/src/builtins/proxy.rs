//! `Proxy`.

use hidden_class_heap::Value;

use super::argument::{object, require_new};
use super::define;
use crate::exception::JsResult;
use crate::function::{Args, DATA};
use crate::object::Proxy;
use crate::vm::Vm;

pub(super) fn install(vm: &mut Vm) {
    let code = vm.register(construct, true);
    let constructor = define::native(vm, vm.realm.global, "Proxy", 2, code, Value::UNDEFINED);
    define::methods(vm, constructor, &[("revocable", 2, revocable)]);
}

fn create(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let (target, handler) = (object(vm, args.get(0))?, object(vm, args.get(1))?);
    Ok(Proxy::create(vm, target, handler).into())
}

fn construct(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    require_new(vm, args)?;
    create(vm, args)
}

fn revocable(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let proxy = create(vm, args)?;
    let code = vm.native_for(revoke, false);
    let revoke = vm.new_native(code, vm.names.empty.stored(), 0.0, proxy);
    Ok(define::record(vm, &[(vm.names.proxy, proxy), (vm.names.revoke, revoke.into())]).into())
}

/// Its data is the proxy, until that has been revoked.
fn revoke(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    if let Some(proxy) = args.data().as_object().and_then(Proxy::of) {
        proxy.revoke(vm);
        args.callee.set_field(&mut vm.heap, DATA, Value::NULL);
    }
    Ok(Value::UNDEFINED)
}
