//! `Meta.valueClass` and `Meta.interface`. The library's registry judges each declaration.

use hidden_class_compiler::parameter_names;
use hidden_class_heap::{Attributes, Key, Kind, Object, Value, ValueClass};
use hidden_class_meta::{Class, Definition, Member};

use super::{Interface, declared_class, instance};
use crate::builtins::argument::{as_function, callable, given, is_not, object};
use crate::builtins::define;
use crate::exception::JsResult;
use crate::function::{self, Args, NativeFn};
use crate::interpreter::Code;
use crate::object::{Descriptor, GETTER, SETTER};
use crate::value_class::NUMBER;
use crate::vm::Vm;

/// The longest name, so that the text of an instance, which has a few, always fits in a string.
const MAX_NAME: usize = 1024;

fn name(vm: &mut Vm, value: Value) -> JsResult<String> {
    let string = value.as_string().filter(|string| (1..=MAX_NAME).contains(&string.len()));
    let text = string.and_then(|string| {
        char::decode_utf16(vm.heap.flatten(string).units().iter()).collect::<Result<_, _>>().ok()
    });
    text.ok_or_else(|| is_not(vm, value, &format!("a name of 1 to {MAX_NAME} characters")))
}

/// The values of the `known` options. Any other is refused, since it would be ignored.
fn options<const N: usize>(vm: &mut Vm, value: Value, known: [&str; N]) -> JsResult<[Option<Value>; N]> {
    let mut values = [None; N];
    let Some(options) = given(value).map(|value| object(vm, value)).transpose()? else { return Ok(values) };
    let keys = vm.visible_keys(options)?;
    for key in keys.iter().map(Key::from_stored) {
        let option = vm.show_key(key);
        let Some(index) = known.iter().position(|known| *known == option) else {
            return Err(vm.type_error(format_args!("'{option}' is not one of {}", known.join(", "))));
        };
        values[index] = given(vm.get(options, key)?);
    }
    Ok(values)
}

/// What `read` makes of each element of an optional array.
fn list<T>(vm: &mut Vm, value: Option<Value>, read: fn(&mut Vm, Value) -> JsResult<T>) -> JsResult<Vec<T>> {
    let Some(value) = value else { return Ok(Vec::new()) };
    if !vm.is_array(value)? {
        return Err(is_not(vm, value, "an array"));
    }
    let (values, count) = vm.argument_list(value)?;
    // Reading one may run a script, which may change the array.
    vm.heap.values_within(values, 0..count, count as u32).iter().map(|value| read(vm, value)).collect()
}

fn supertype(vm: &mut Vm, value: Value) -> JsResult<Class> {
    let class = value.as_object().and_then(|object| declared_class(vm, object));
    class.ok_or_else(|| is_not(vm, value, "an interface"))
}

fn finish(vm: &mut Vm, definition: Definition) -> JsResult<Class> {
    vm.classes.define(definition).map_err(|error| vm.type_error(error))
}

/// Gives a value class or an interface its `name`, and makes `instanceof` go by the hierarchy.
fn equip(vm: &mut Vm, object: Object, name: &str) {
    let (name, code) = (vm.text(name), vm.native_for(instance::has_instance, false));
    vm.add_property(object, vm.names.name, name.into(), Attributes::CONFIGURABLE);
    define::native(vm, object, "[Symbol.hasInstance]", 1, code, object.into());
}

pub(super) fn interface(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let own_name = name(vm, args.get(0))?;
    let [methods, parents] = options(vm, args.get(1), ["methods", "extends"])?;
    let methods = list(vm, methods, name)?.into_iter().map(Member::method);
    let definition = methods.fold(Definition::interface(&*own_name), Definition::member);
    let definition = list(vm, parents, supertype)?.into_iter().fold(definition, Definition::extends);
    let class = finish(vm, definition)?;
    let class = vm.heap.boxed(Interface(class));
    let interface = vm.new_with_fields(vm.realm.object_prototype, Kind::Interface, [class.into()]);
    equip(vm, interface, &own_name);
    Ok(interface.into())
}

/// Copies the functions and getters of `methods` to the prototype, and lists those that have names.
fn copy_methods(vm: &mut Vm, methods: Object, prototype: Object) -> JsResult<Vec<Member>> {
    let (keys, mut members) = (vm.all_keys(methods)?, Vec::new());
    for key in keys.iter().map(Key::from_stored) {
        let Some(property) = vm.get_own_property(methods, key)? else { continue };
        let getter = property.accessor(GETTER);
        let has_setter = property.accessor(SETTER).and_then(given).is_some();
        let Some(function) = as_function(getter.unwrap_or(property.value)).filter(|_| !has_setter) else {
            let key = vm.show_key(key);
            return Err(vm.type_error(format_args!("'{key}' of a value class must be a method or a getter")));
        };
        let descriptor = match getter {
            Some(_) => Descriptor { get: getter, configurable: Some(true), ..Descriptor::default() },
            None => Descriptor::data(function.into(), Attributes::HIDDEN),
        };
        vm.define_property(prototype, key, &descriptor)?;
        if key.as_symbol().is_none() {
            let text = vm.key_to_value(key);
            let parameters = Code::of(function).map(|code| parameter_names(code.source_text()));
            let untyped = |member: Member, parameter| member.parameter(parameter, Class::root());
            members.push(parameters.into_iter().flatten().fold(Member::method(name(vm, text)?), untyped));
        }
    }
    Ok(members)
}

/// Refuses a class whose members cannot all be properties of its prototype, or are not all there.
fn check_members(vm: &mut Vm, class: &Class, field: Key, prototype: Object) -> JsResult<()> {
    let constructor = vm.names.constructor;
    if field == constructor || vm.has_own(prototype, constructor)? {
        return Err(vm.type_error(format_args!("`{class}` cannot have a member named `constructor`")));
    }
    if vm.has_own(prototype, field)? {
        let field = vm.show_key(field);
        return Err(vm.type_error(format_args!("`{class}` has a field and a method named `{field}`")));
    }
    for interface in class.interfaces() {
        for method in interface.members().iter().map(Member::name) {
            let key = vm.key(method);
            if !vm.has_own(prototype, key)? {
                return Err(vm.type_error(format_args!("`{class}` lacks `{method}` of `{interface}`")));
            }
        }
    }
    Ok(())
}

pub(super) fn value_class(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let mut definition = Definition::value(name(vm, args.get(0))?);
    let known = ["fields", "methods", "implements", "init", "extends", "mutable"];
    let [fields, methods, interfaces, init, parent, mutable] = options(vm, args.get(1), known)?;
    let init = init.map_or(Ok(Value::UNDEFINED), |init| callable(vm, init))?;
    if let Some(parent) = parent {
        let class = parent.as_object().and_then(|parent| declared_class(vm, parent));
        definition = definition.extends(class.as_ref().unwrap_or(Kind::Plain.class()));
    }
    let mut constructor = Member::constructor();
    for field in list(vm, fields, name)? {
        constructor = constructor.parameter(&*field, Class::root());
        let field = Member::field(field, Class::root());
        definition =
            definition.member(if mutable.is_some_and(Value::is_truthy) { field.mutable() } else { field });
    }
    definition = list(vm, interfaces, supertype)?.into_iter().fold(definition, Definition::implements);
    let prototype = vm.new_object(1);
    let methods = methods.map(|methods| object(vm, methods)).transpose()?;
    let methods = methods.map_or(Ok(Vec::new()), |methods| copy_methods(vm, methods, prototype))?;
    let class = finish(vm, methods.into_iter().fold(definition.member(constructor), Definition::member))?;
    build(vm, class, prototype, init).map(Value::from)
}

/// The constructor of a value class whose methods are on `prototype`.
pub(crate) fn build(vm: &mut Vm, class: Class, prototype: Object, init: Value) -> JsResult<Object> {
    let field_name = class.value_field().expect("a value class has a field").name();
    let field = vm.key(field_name);
    check_members(vm, &class, field, prototype)?;

    let codes: [NativeFn; 3] = [instance::construct, instance::read_field, instance::to_string];
    let [construct, read_field, to_string] = codes.map(|code| vm.native_for(code, false));
    let text = vm.text(class.name());
    let [entry, text, length, init] = function::fields(construct, text.into(), 1.0, init);
    let fields = [entry, text, length, init, Value::UNDEFINED];
    let constructor = vm.new_with_fields(vm.realm.function_prototype, Kind::ValueClass, fields);
    vm.add_property(constructor, vm.names.length, length, Attributes::CONFIGURABLE);
    equip(vm, constructor, class.name());
    vm.link_constructor(constructor, prototype, Attributes::NONE);

    let getter_name = vm.text(&format!("get {field_name}"));
    let getter = vm.new_native(read_field, getter_name.into(), 0.0, constructor.into());
    vm.define_property(prototype, field, &Descriptor { get: Some(getter.into()), ..Descriptor::default() })?;
    if !vm.has_own(prototype, vm.names.to_string)? {
        define::native(vm, prototype, "toString", 0, to_string, constructor.into());
    }
    let shape = vm.make_prototype(prototype).id();
    let number = vm.heap.add_value_class(ValueClass { constructor, prototype, shape, field, class });
    constructor.set_field(&mut vm.heap, NUMBER, Value::int(number.0.cast_signed()));
    Ok(constructor)
}
