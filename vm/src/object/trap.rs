//! Calling a proxy's trap, and the checks that several traps share.

use hidden_class_heap::{Attributes, Key, Object, Value};

use super::{Descriptor, Known, Property};
use crate::exception::{JsResult, Thrown};
use crate::vm::Vm;

/// One operation's trap, if the handler has it, and the target and handler at the time.
pub(super) struct Trap {
    pub(super) name: Known,
    pub(super) function: Option<Value>,
    pub(super) target: Object,
    pub(super) handler: Value,
}

impl Trap {
    #[cold]
    pub(super) fn breach(&self, vm: &mut Vm, complaint: &str, key: Option<Key>) -> Thrown {
        let name = vm.show_key(vm.known_key(self.name));
        let key = key.map(|key| format!(": '{}'", vm.show_key(key))).unwrap_or_default();
        vm.type_error(format_args!("The proxy's '{name}' trap {complaint}{key}"))
    }

    /// Calls the function with the target and these arguments.
    #[inline]
    pub(super) fn call<const N: usize>(&self, vm: &mut Vm, function: Value, rest: [Value; N]) -> JsResult {
        let mut all = [self.target.into(); 4];
        all[1..=N].copy_from_slice(&rest);
        vm.call(function, self.handler, &all[..=N])
    }

    /// The target's property, if that cannot be reconfigured.
    #[inline]
    pub(super) fn permanent(&self, vm: &mut Vm, key: Key) -> JsResult<Option<Property>> {
        Ok(vm.get_own_property(self.target, key)?.filter(|property| !property.has(Attributes::CONFIGURABLE)))
    }

    /// Checks a claim that the property does not exist, where the target has `actual`.
    pub(super) fn check_absent(&self, vm: &mut Vm, key: Key, actual: Option<Property>) -> JsResult<()> {
        match actual {
            Some(actual) if !actual.has(Attributes::CONFIGURABLE) || !vm.can_extend(self.target)? => {
                Err(self.breach(vm, "denied a property that the target must keep", Some(key)))
            }
            _ => Ok(()),
        }
    }

    /// Checks a claim that the property is as `claim` says, where the target has `actual`.
    pub(super) fn check_claim(
        &self,
        vm: &mut Vm,
        key: Key,
        claim: &Descriptor,
        actual: Option<Property>,
        extensible: bool,
    ) -> JsResult<()> {
        let permanent = actual.filter(|actual| !actual.has(Attributes::CONFIGURABLE));
        let holds = actual.map_or(extensible, |actual| vm.allows(actual, claim))
            && permanent.map_or(claim.configurable != Some(false), |actual| {
                !(actual.has(Attributes::WRITABLE) && claim.writable == Some(false))
            });
        if holds {
            Ok(())
        } else {
            Err(self.breach(vm, "contradicted the target about a property", Some(key)))
        }
    }
}
