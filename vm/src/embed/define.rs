//! Defining a host class: checking its members, and making its constructor and prototype.

use std::collections::BTreeSet;
use std::rc::Rc;

use hidden_class::binder::{Conversion, static_type};
use hidden_class_heap::{Attributes, Kind, Object};
use hidden_class_ic::call::{Operation, Verb};
use hidden_class_meta::{Class, Declared, Member};

use super::class::Outline;
use super::dispatch::{Registered, call_member, construct};
use super::function::{Code, Erased, apply};
use super::{ClassBuilder, Context, Exception, HostClass, Raw, Result, Value};
use crate::builtins::build_value_class;
use crate::exception::JsResult;
use crate::function;
use crate::object::Descriptor;
use crate::value_class::class_number;
use crate::vm::Vm;

const PARAMETER_NAMES: [&str; 6] = ["a", "b", "c", "d", "e", "f"];

impl Context<'_> {
    /// Defines the class of `T`, after that of its parent, as a global. Gives its constructor.
    ///
    /// It fails with a `TypeError` if the class has been defined already, or if its members conflict.
    pub fn define_class<T: HostClass>(&mut self, builder: ClassBuilder<T>) -> Result<Value> {
        let (class, outline) = (T::validate().map_err(Exception::type_error)?, builder.outline);
        let refuse = |complaint| Exception::type_error(format_args!("`{class}` {complaint}"));
        let parent = check(self.vm, class, &outline).map_err(refuse)?;
        let members = members(class, &outline).map_err(refuse)?;
        self.run(|vm| define(vm, class, parent, outline, members))
    }
}

/// The parent, unless it is the root; or else what is wrong with the class.
fn check(vm: &Vm, class: &Class, outline: &Outline) -> Result<Option<Rc<Registered>>, String> {
    let has_payload = outline.check_payload.is_some();
    let complaint = if vm.registered(class).is_ok() {
        "has been defined already"
    } else if class.is_value() != has_payload {
        "must implement `ValueClass` if it is declared as a value class, and only then"
    } else if has_payload && (!outline.constructors.is_empty() || outline.self_binding.is_some()) {
        "is a value class, so it cannot have constructors or bind itself"
    } else if outline.conversions.iter().any(|conversion| conversion.parameters.len() != 1) {
        "has a conversion that does not take one parameter"
    } else {
        let parent = class.parent().filter(|&parent| parent != Class::root());
        let defined =
            |parent| vm.registered(parent).map_err(|_| format!("needs `{parent}` to be defined first"));
        return parent.map(defined).transpose();
    };
    Err(complaint.into())
}

/// The members for the binder: one for each number of arguments that a function takes.
fn members(class: &Class, outline: &Outline) -> Result<Vec<(Member, Code)>, String> {
    let mut members = Vec::new();
    let mut overloads = |bare: Member, function: &Erased, receivers: usize| {
        for count in function.required.max(receivers)..=function.parameters.len() {
            let parameters = PARAMETER_NAMES.into_iter().zip(&function.parameters[receivers..count]);
            let member =
                parameters.fold(bare.clone(), |member, (name, &class)| member.parameter(name, class));
            members.push((member, function.code.clone()));
        }
    };
    let takes_receiver = |name: &str, function: &Erased, count: Option<usize>| {
        let fits = function.parameters.first().is_some_and(|first| class.is_subclass_of(first));
        match count.filter(|&count| count != function.parameters.len()) {
            _ if name == "constructor" || name == "new" => {
                Err(format!("cannot have a member named `{name}`"))
            }
            _ if !fits => Err(format!("must be the first parameter of `{name}`")),
            Some(count) => Err(format!("needs an accessor of `{name}` to take {count} parameter(s)")),
            None => Ok(()),
        }
    };
    for function in &outline.constructors {
        let code = function.code.clone();
        let code: Code = Rc::new(move |vm, _class, arguments| apply(&code, vm, arguments));
        let function = Erased { code, parameters: function.parameters.clone(), ..*function };
        overloads(Member::constructor().returns(class), &function, 0);
    }
    for (name, function) in &outline.methods {
        takes_receiver(name, function, None)?;
        overloads(Member::method(&**name), function, 1);
    }
    for (name, get, set) in &outline.fields {
        takes_receiver(name, get, Some(1))?;
        if outline.methods.iter().any(|(method, _)| method == name) {
            return Err(format!("has a field and a method named `{name}`"));
        }
        let Some(set) = set else {
            members.push((Member::field(&**name, Class::root()), get.code.clone()));
            continue;
        };
        takes_receiver(name, set, Some(2))?;
        let (member, halves) =
            (Member::field(&**name, set.parameters[1]), [get.code.clone(), set.code.clone()]);
        let code: Code = Rc::new(move |vm, this, value| halves[value.len().min(1)](vm, this, value));
        members.push((member.mutable(), code));
    }
    let mut seen = BTreeSet::new();
    let classes =
        |member: &Member| Vec::from_iter(member.parameters().iter().map(|p| Some(p.ty().class()?.id())));
    match members.iter().find(|(member, _)| !seen.insert((member.name(), classes(member)))) {
        Some((twice, _)) => Err(format!("has `{twice}` twice")),
        None => Ok(members),
    }
}

fn define(
    vm: &mut Vm,
    class: &'static Class,
    parent: Option<Rc<Registered>>,
    mut outline: Outline,
    members: Vec<(Member, Code)>,
) -> JsResult {
    let name = vm.key(class.name());
    vm.check_not_lexical(name)?;
    let inherited = |vm: &mut Vm, part: fn(&Registered) -> &Value| {
        parent.as_deref().map_or(Ok(None), |parent| vm.open(part(parent)).map(Raw::as_object))
    };
    let above = inherited(vm, |parent| &parent.prototype)?.unwrap_or(vm.realm.object_prototype);
    let prototype = vm.new_object_from(Some(above));
    install_members(vm, class, prototype, &outline)?;

    let index = vm.host_classes().list.len();
    let constructor = match outline.check_payload.take() {
        Some(check) => {
            let init = vm.new_host_function(class.name(), check);
            build_value_class(vm, class.clone(), prototype, init.into())?
        }
        None => {
            let above = inherited(vm, |parent| &parent.constructor)?.unwrap_or(vm.realm.function_prototype);
            let length = outline.constructors.iter().map(|function| function.required).min().unwrap_or(0);
            let (native, name) = (vm.native_for(construct, true), vm.text(class.name()).into());
            let fields = function::fields(native, name, length as f64, Raw::int(index as i32));
            let constructor = vm.new_with_fields(above, Kind::HostClass, fields);
            vm.add_property(constructor, vm.names.length, fields[function::LENGTH], Attributes::CONFIGURABLE);
            vm.add_property(constructor, vm.names.name, name, Attributes::CONFIGURABLE);
            vm.link_constructor(constructor, prototype, Attributes::NONE);
            constructor
        }
    };

    let mut tracers = parent.as_ref().map_or_else(Vec::new, |parent| parent.tracers.clone());
    tracers.push(outline.trace);
    let registered = Registered {
        class,
        index,
        number: class_number(constructor),
        constructor: vm.hold(constructor),
        prototype: vm.hold(prototype),
        construct: vm.host_classes().binder.site(Verb::Construct),
        tracers,
        self_binding: outline.self_binding.or(parent.and_then(|parent| parent.self_binding)),
    };
    let classes = vm.host_classes();
    classes.add(registered);
    members.into_iter().for_each(|(member, code)| classes.binder.add_member(class, member, code));
    let takes_integers =
        outline.conversions.iter().any(|conversion| conversion.parameters[0] == i32::class());
    for Erased { parameters, code, .. } in outline.conversions {
        // A whole number is an `i32`, and conversions do not chain.
        let integers = (parameters[0] == f64::class() && !takes_integers).then(i32::class);
        for from in integers.into_iter().chain([parameters[0]]) {
            classes.binder.add_conversion(from, class, Conversion::Implicit(code.clone()));
        }
    }
    // Last, since a script's setter may use the class at once.
    vm.define_global(name, constructor.into()).map(|()| constructor.into())
}

/// Gives the prototype a function with a call site for each name. The receiver binds as this very class:
/// choosing among overrides is the job of the prototype chain, and `super.name()` must not undo it.
fn install_members(vm: &mut Vm, class: &Class, prototype: Object, outline: &Outline) -> JsResult<()> {
    let function = |vm: &mut Vm, name: &str, length: usize, verb| {
        let classes = vm.host_classes();
        classes.sites.push(classes.binder.site(Operation::new(verb).declare(0, static_type(class))));
        let site = Raw::int(classes.sites.len() as i32 - 1);
        let (native, name) = (vm.native_for(call_member, false), vm.text(name));
        Raw::from(vm.new_native(native, name.into(), length as f64, site))
    };
    for (name, first) in &outline.methods {
        let key = vm.key(name);
        if !vm.has_own(prototype, key)? {
            let method = function(vm, name, first.required.max(1) - 1, Verb::Invoke(name.clone()));
            vm.define_property(prototype, key, &Descriptor::data(method, Attributes::HIDDEN))?;
        }
    }
    for (name, _, setter) in &outline.fields {
        let get = Some(function(vm, &format!("get {name}"), 0, Verb::Get(name.clone())));
        let set = setter.as_ref().map(|_| function(vm, &format!("set {name}"), 1, Verb::Set(name.clone())));
        let (key, accessor) =
            (vm.key(name), Descriptor { get, set, configurable: Some(true), ..Descriptor::default() });
        vm.define_property(prototype, key, &accessor)?;
    }
    Ok(())
}
