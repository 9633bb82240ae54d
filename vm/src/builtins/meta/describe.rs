//! Reflection. Each function returns a fresh description, and runs no script.

use hidden_class_heap::{Attributes, Key, Object, Value, ValueClass};
use hidden_class_meta::{Class, Member, MemberKind};

use super::{brand, declared_class};
use crate::builtins::argument::is_not;
use crate::builtins::define;
use crate::exception::JsResult;
use crate::function::Args;
use crate::object::GETTER;
use crate::value_class::class_number;
use crate::vm::Vm;

fn record(vm: &mut Vm, properties: &[(&str, Value)]) -> Value {
    let record = vm.new_object(properties.len());
    for &(name, value) in properties {
        define::property(vm, record, name, value, Attributes::PLAIN);
    }
    record.into()
}

fn names<'a>(vm: &mut Vm, names: impl IntoIterator<Item = &'a str>) -> Value {
    let names: Vec<Value> = names.into_iter().map(|name| vm.text(name).into()).collect();
    vm.new_array(&names).into()
}

/// The names of a value's class and its ancestors, root first. An object's are those of the constructors
/// that its prototypes name.
fn lineage(vm: &mut Vm, value: Value) -> Vec<Value> {
    let mut names = Vec::new();
    let mut next = value.as_object().and_then(|object| vm.prototype_of(object));
    while let Some(prototype) = next {
        let constructor = vm.own_property(prototype, vm.names.constructor);
        let name =
            constructor.and_then(|property| vm.own_property(property.value.as_object()?, vm.names.name));
        names.extend(name.map(|name| name.value).filter(|name| name.as_string().is_some()));
        next = vm.prototype_of(prototype);
    }
    let class = if names.is_empty() { brand(vm, value) } else { Class::root() }.clone();
    let built_in = class.ancestors().iter().chain([&class]).map(|class| vm.text(class.name()).into());
    built_in.chain(names.into_iter().rev()).collect()
}

/// `implementation` is the constructor and prototype, if the class has them.
fn member(vm: &mut Vm, member: &Member, implementation: Option<(Object, Object)>) -> Value {
    let key = vm.key(member.name());
    let property = implementation.and_then(|(_, prototype)| vm.own_property(prototype, key));
    let getter = property.and_then(|property| property.accessor(GETTER));
    let (kind, function) = match member.kind() {
        MemberKind::Constructor => ("constructor", implementation.map(|(constructor, _)| constructor.into())),
        MemberKind::Field => ("field", getter),
        _ if getter.is_some() => ("getter", getter),
        _ => ("method", property.map(|property| property.value)),
    };
    let parameters = names(vm, member.parameters().iter().map(|parameter| parameter.name()));
    let [name, kind] = [member.name(), kind].map(|text| vm.text(text).into());
    let function = function.unwrap_or(Value::UNDEFINED);
    record(vm, &[("name", name), ("kind", kind), ("parameters", parameters), ("function", function)])
}

fn class(vm: &mut Vm, class: &Class, mut lineage: Vec<Value>, parts: Option<(Object, Object)>) -> Value {
    let name = lineage.pop().expect("a lineage ends with the class itself");
    let members: Vec<_> = class.members().iter().map(|each| member(vm, each, parts)).collect();
    let description = [
        ("name", name),
        ("brand", vm.text(class.name()).into()),
        ("ancestors", vm.new_array(&lineage).into()),
        ("interfaces", names(vm, class.interfaces().iter().map(Class::name))),
        ("isAbstract", class.is_abstract().into()),
        ("isFinal", class.is_final().into()),
        ("isValue", class.is_value().into()),
        ("members", vm.new_array(&members).into()),
    ];
    record(vm, &description)
}

fn parts(class: &ValueClass) -> (Object, Object) {
    (class.constructor, class.prototype)
}

pub(super) fn class_of(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let value = args.get(0);
    let parts = value.as_instance().map(|instance| parts(vm.heap.value_class(instance.class())));
    let (brand, lineage) = (brand(vm, value).clone(), lineage(vm, value));
    Ok(class(vm, &brand, lineage, parts))
}

pub(super) fn ancestors_of(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let lineage = lineage(vm, args.get(0));
    Ok(vm.new_array(&lineage[..lineage.len() - 1]).into())
}

/// Describes a value class or an interface, given itself and not an instance.
pub(super) fn declaration(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let object = args.get(0).as_object();
    let declared = object.and_then(|object| declared_class(vm, object));
    let declared = declared.ok_or_else(|| is_not(vm, args.get(0), "a value class or an interface"))?;
    let parts = object.and_then(class_number).map(|number| parts(vm.heap.value_class(number)));
    let lineage = declared.ancestors().iter().chain([&declared]).map(|c| vm.text(c.name()).into()).collect();
    Ok(class(vm, &declared, lineage, parts))
}

pub(super) fn shape_of(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let Some(object) = args.get(0).as_object() else { return Ok(Value::NULL) };
    vm.wake(object);
    let keys: Vec<Key> =
        vm.shape_of(object).iter().map(|(&key, _)| key).filter(|k| !k.is_private()).collect();
    let keys: Vec<_> = keys.into_iter().map(|key| vm.key_to_value(key)).collect();
    let description = [
        ("id", Value::number((object.shape().to_bits() >> 16) as f64)),
        ("keys", vm.new_array(&keys).into()),
        ("isDictionary", object.shape().is_dictionary().into()),
    ];
    Ok(record(vm, &description))
}
