//! The internal methods of proxies: each calls a trap, and checks its answer against the target.
//!
//! A proxy's shape has no prototype and no keys but private names, and its class tells the model to leave
//! every other look-up to the host. So nothing that reaches a proxy is cached.

use hidden_class_heap::{Attributes, Header, Key, Kind, Object, Value, Values};
use rustc_hash::FxHashSet;

use super::trap::Trap;
use super::{Descriptor, GETTER, Known, MAX_DENSE, Property, SETTER, Verdict};
use crate::exception::JsResult;
use crate::function::{self, Args, Native, is_constructor};
use crate::vm::Vm;

/// The fields of a proxy after the first, which is that of a native function. Revoking makes both `null`.
const TARGET: usize = 1;
const HANDLER: usize = 2;
/// The target again, if the proxy is how a host object binds itself.
const HOST: usize = 3;

/// Why an operation failed, where a trap has said no.
pub(super) const REFUSED: &str = "a proxy refused";

/// An object of which [`Object::is_proxy`] is true.
#[derive(Clone, Copy)]
pub(crate) struct Proxy(Object);

/// The code of every proxy for a function.
pub(crate) fn call(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let name = if args.new_target.is_some() { Known::Construct } else { Known::Apply };
    let trap = Proxy(args.callee).trap(vm, name)?;
    let Some(function) = trap.function else {
        return match args.new_target {
            Some(new_target) => vm.construct(trap.target.into(), args.values, new_target),
            None => vm.call(trap.target.into(), args.this, args.values),
        };
    };
    let list = vm.new_array(args.values).into();
    let Some(new_target) = args.new_target else { return trap.call(vm, function, [args.this, list]) };
    let made = trap.call(vm, function, [list, new_target.into()])?;
    made.as_object().map(Value::from).ok_or_else(|| trap.breach(vm, "did not return an object", None))
}

impl Proxy {
    pub(crate) fn create(vm: &mut Vm, target: Object, handler: Object) -> Object {
        let kind = if target.is_callable() { Kind::CallableProxy } else { Kind::Proxy };
        let header = Header::object(vm.root(None, kind), kind.into());
        let code = Native::new(function::PROXY, is_constructor(target));
        let [entry, ..] = function::fields(code, Value::UNDEFINED, 0.0, Value::UNDEFINED);
        vm.heap.object(header, Value::UNDEFINED, [entry, target.into(), handler.into(), Value::UNDEFINED])
    }

    #[inline]
    pub(crate) fn of(object: Object) -> Option<Self> {
        object.is_proxy().then_some(Self(object))
    }

    /// The proxy that answers for `key` in `object`. None does for a private name.
    #[inline]
    pub(crate) fn for_key(object: Object, key: Key) -> Option<Self> {
        Self::of(object).filter(|_| !key.is_private())
    }

    /// A proxy that passes for its target, which is a host object.
    pub(crate) fn create_for_host(vm: &mut Vm, target: Object, handler: Object) -> Object {
        let proxy = Self::create(vm, target, handler);
        proxy.set_field(&mut vm.heap, HOST, target.into());
        proxy
    }

    /// The host object that it passes for, if any.
    #[inline]
    pub(crate) fn host(self) -> Option<Object> {
        self.0.field(HOST).as_object()
    }

    /// The target, unless the proxy is revoked.
    pub(crate) fn peek_target(self) -> Option<Object> {
        self.0.field(TARGET).as_object()
    }

    pub(crate) fn target(self, vm: &mut Vm) -> JsResult<Object> {
        self.peek_target().ok_or_else(|| vm.type_error("Cannot use a proxy that has been revoked"))
    }

    pub(crate) fn revoke(self, vm: &mut Vm) {
        [TARGET, HANDLER].into_iter().for_each(|field| self.0.set_field(&mut vm.heap, field, Value::NULL));
    }

    #[inline(always)]
    fn trap(self, vm: &mut Vm, name: Known) -> JsResult<Trap> {
        vm.check_stack()?;
        let (target, handler) = (self.target(vm)?, self.0.field(HANDLER));
        let function = Some(vm.get_known_of(handler, name)?).filter(|function| !function.is_nullish());
        let trap = Trap { name, function, target, handler };
        if function.is_some_and(|function| !function.as_object().is_some_and(Object::is_callable)) {
            return Err(trap.breach(vm, "is not a function", None));
        }
        Ok(trap)
    }

    pub(super) fn get_prototype(self, vm: &mut Vm) -> JsResult<Option<Object>> {
        let trap = self.trap(vm, Known::GetPrototypeOf)?;
        let Some(function) = trap.function else { return vm.get_prototype(trap.target) };
        let answer = trap.call(vm, function, [])?;
        if answer != Value::NULL && answer.as_object().is_none() {
            return Err(trap.breach(vm, "returned neither an object nor null", None));
        }
        Self::check_prototype(vm, &trap, answer.as_object())?;
        Ok(answer.as_object())
    }

    pub(super) fn set_prototype(self, vm: &mut Vm, prototype: Option<Object>) -> JsResult<bool> {
        let trap = self.trap(vm, Known::SetPrototypeOf)?;
        let Some(function) = trap.function else {
            return Ok(vm.try_set_prototype(trap.target, prototype)?.is_ok());
        };
        let done = trap.call(vm, function, [prototype.map_or(Value::NULL, Value::from)])?.is_truthy();
        if done {
            Self::check_prototype(vm, &trap, prototype)?;
        }
        Ok(done)
    }

    fn check_prototype(vm: &mut Vm, trap: &Trap, claim: Option<Object>) -> JsResult<()> {
        if vm.can_extend(trap.target)? || vm.get_prototype(trap.target)? == claim {
            return Ok(());
        }
        Err(trap.breach(vm, "contradicted a target that is not extensible", None))
    }

    pub(super) fn is_extensible(self, vm: &mut Vm) -> JsResult<bool> {
        let trap = self.trap(vm, Known::IsExtensible)?;
        let answer = trap.function.map(|function| trap.call(vm, function, [])).transpose()?;
        let actual = vm.can_extend(trap.target)?;
        if answer.is_some_and(|answer| answer.is_truthy() != actual) {
            return Err(trap.breach(vm, "contradicted the target", None));
        }
        Ok(actual)
    }

    pub(super) fn prevent_extensions(self, vm: &mut Vm) -> JsResult<bool> {
        let trap = self.trap(vm, Known::PreventExtensions)?;
        let Some(function) = trap.function else { return vm.prevent_extensions(trap.target) };
        let done = trap.call(vm, function, [])?.is_truthy();
        if done && vm.can_extend(trap.target)? {
            return Err(trap.breach(vm, "left the target extensible", None));
        }
        Ok(done)
    }

    pub(super) fn own_property(self, vm: &mut Vm, key: Key) -> JsResult<Option<Property>> {
        let trap = self.trap(vm, Known::GetOwnPropertyDescriptor)?;
        let Some(function) = trap.function else { return vm.get_own_property(trap.target, key) };
        let name = vm.key_to_value(key);
        let answer = trap.call(vm, function, [name])?;
        if !answer.is_undefined() && answer.as_object().is_none() {
            return Err(trap.breach(vm, "returned neither an object nor undefined", Some(key)));
        }
        let actual = vm.get_own_property(trap.target, key)?;
        if answer.is_undefined() {
            return trap.check_absent(vm, key, actual).map(|()| None);
        }
        let extensible = vm.can_extend(trap.target)?;
        let descriptor = vm.read_descriptor(answer)?;
        let claim = vm.complete(&descriptor);
        trap.check_claim(vm, key, &claim.into(), actual, extensible)?;
        Ok(Some(claim))
    }

    pub(super) fn define(self, vm: &mut Vm, key: Key, descriptor: &Descriptor) -> JsResult<bool> {
        let trap = self.trap(vm, Known::DefineProperty)?;
        let Some(function) = trap.function else {
            return vm.try_define_property(trap.target, key, descriptor);
        };
        let arguments = [vm.key_to_value(key), vm.descriptor_object(descriptor)?.into()];
        let done = trap.call(vm, function, arguments)?.is_truthy();
        if done {
            let actual = vm.get_own_property(trap.target, key)?;
            let extensible = vm.can_extend(trap.target)?;
            trap.check_claim(vm, key, descriptor, actual, extensible)?;
        }
        Ok(done)
    }

    pub(super) fn has(self, vm: &mut Vm, key: Key) -> JsResult<bool> {
        let trap = self.trap(vm, Known::Has)?;
        let Some(function) = trap.function else { return vm.has(trap.target, key) };
        let name = vm.key_to_value(key);
        let found = trap.call(vm, function, [name])?.is_truthy();
        if !found {
            let actual = vm.get_own_property(trap.target, key)?;
            trap.check_absent(vm, key, actual)?;
        }
        Ok(found)
    }

    pub(super) fn get(self, vm: &mut Vm, key: Key, receiver: Value) -> JsResult {
        let trap = self.trap(vm, Known::Get)?;
        let Some(function) = trap.function else { return vm.get_for(trap.target, key, receiver) };
        let name = vm.key_to_value(key);
        let value = trap.call(vm, function, [name, receiver])?;
        let holds = trap.permanent(vm, key)?.is_none_or(|actual| match actual.accessor(GETTER) {
            Some(getter) => !getter.is_undefined() || value.is_undefined(),
            None => actual.has(Attributes::WRITABLE) || vm.same_value(value, actual.value),
        });
        if holds {
            Ok(value)
        } else {
            Err(trap.breach(vm, "gave another value for a fixed property", Some(key)))
        }
    }

    pub(super) fn set(self, vm: &mut Vm, key: Key, value: Value, receiver: Value) -> JsResult<Verdict> {
        let trap = self.trap(vm, Known::Set)?;
        let Some(function) = trap.function else { return vm.try_set(trap.target, key, value, receiver) };
        let name = vm.key_to_value(key);
        if !trap.call(vm, function, [name, value, receiver])?.is_truthy() {
            return Ok(Err(REFUSED));
        }
        let holds = trap.permanent(vm, key)?.is_none_or(|actual| match actual.accessor(SETTER) {
            Some(setter) => !setter.is_undefined(),
            None => actual.has(Attributes::WRITABLE) || vm.same_value(value, actual.value),
        });
        if holds {
            Ok(Ok(()))
        } else {
            Err(trap.breach(vm, "accepted a change to a fixed property", Some(key)))
        }
    }

    pub(super) fn delete(self, vm: &mut Vm, key: Key) -> JsResult<bool> {
        let trap = self.trap(vm, Known::DeleteProperty)?;
        let Some(function) = trap.function else { return vm.delete(trap.target, key, false) };
        let name = vm.key_to_value(key);
        let done = trap.call(vm, function, [name])?.is_truthy();
        if done {
            let actual = vm.get_own_property(trap.target, key)?;
            trap.check_absent(vm, key, actual)?;
        }
        Ok(done)
    }

    pub(super) fn keys(self, vm: &mut Vm) -> JsResult<Values> {
        let trap = self.trap(vm, Known::OwnKeys)?;
        let Some(function) = trap.function else { return vm.all_keys(trap.target) };
        let answer = trap.call(vm, function, [])?;
        let list = answer.as_object().ok_or_else(|| trap.breach(vm, "did not return an object", None))?;
        let listed = vm.new_array(&[]);
        for index in 0..vm.length_of(list)?.min(MAX_DENSE as u64) as u32 {
            let name = vm.get(list, Key::index(index))?;
            if name.as_string().is_none() && name.as_symbol().is_none() {
                return Err(trap.breach(vm, "listed something other than a string or symbol", None));
            }
            let key = vm.to_key(name)?;
            vm.push(listed, key.stored());
        }
        let keys = vm.elements_of(listed);
        // `keys` keeps these alive.
        let mut unmatched = FxHashSet::default();
        if let Some(twice) = keys.iter().map(Key::from_stored).find(|&key| !unmatched.insert(key)) {
            return Err(trap.breach(vm, "listed a key twice", Some(twice)));
        }
        let (extensible, mut omitted) = (vm.can_extend(trap.target)?, None);
        for key in vm.all_keys(trap.target)?.iter().map(Key::from_stored) {
            let is_required = trap.permanent(vm, key)?.is_some() || !extensible;
            omitted = omitted.or((!unmatched.remove(&key) && is_required).then_some(key));
        }
        match omitted {
            Some(key) => Err(trap.breach(vm, "omitted a key that the target must keep", Some(key))),
            None if extensible || unmatched.is_empty() => Ok(keys),
            None => Err(trap.breach(vm, "listed keys that a target that is not extensible lacks", None)),
        }
    }
}
