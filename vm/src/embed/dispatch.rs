//! Calls from scripts to the members of host classes, through the library's call sites and class binder.

use std::rc::Rc;

use hidden_class::binder::{BindError, ClassBinder, Conversion, Reflective, Target};
use hidden_class_heap::{ClassNumber, Kind, Variant};
use hidden_class_ic::Caching;
use hidden_class_ic::call::{CallSite, Language, Rule, Rules, TypeKey};
use hidden_class_meta::{Class, ClassId, Declared};
use rustc_hash::FxHashMap;

use super::class::Tracer;
use super::data::class_index;
use super::function::Code;
use super::self_binding::Hooks;
use super::{Exception, Raw, Result, Value};
use crate::builtins::brand;
use crate::exception::JsResult;
use crate::function::{self, Args};
use crate::vm::Vm;

/// A class that the host has defined. It lives as long as the VM.
pub(super) struct Registered {
    pub(super) class: &'static Class,
    /// Its place in [`Classes::list`].
    pub(super) index: usize,
    /// If it is a value class.
    pub(super) number: Option<ClassNumber>,
    pub(super) constructor: Value,
    pub(super) prototype: Value,
    pub(super) construct: CallSite<Js>,
    /// For its own part, and for each ancestor's.
    pub(super) tracers: Vec<Tracer>,
    pub(super) self_binding: Option<Hooks>,
}

pub(super) struct Classes {
    pub(super) binder: ClassBinder<Js>,
    /// By the number in the data of a method, getter or setter.
    pub(super) sites: Vec<CallSite<Js>>,
    pub(super) list: Vec<Rc<Registered>>,
    by_id: FxHashMap<ClassId, usize>,
}

impl Classes {
    pub(super) fn add(&mut self, class: Registered) {
        // The number of a value class may have been another's.
        self.binder.rules().clear();
        self.by_id.insert(class.class.id(), class.index);
        self.list.push(Rc::new(class));
    }
}

/// JavaScript, as the call sites see it.
pub(super) struct Js;

/// The families of type keys. Each has 32 bits to tell its members apart.
#[derive(Clone, Copy)]
enum Family {
    Primitive,
    BuiltIn,
    HostObject,
    HostClass,
    ValueClass,
}

#[inline(always)]
fn key(family: Family, member: u32) -> TypeKey {
    TypeKey::new((family as u64) << 32 | u64::from(member))
}

/// Whether a number binds as an `i32`. That goes by its value, and not by how it was computed.
fn is_int(number: f64) -> bool {
    f64::from(number as i32) == number
}

/// The number of the host class that a function constructs.
fn constructed(value: Raw) -> Option<usize> {
    let function = value.as_object().filter(|object| object.kind() == Kind::HostClass)?;
    Some(function.field(function::DATA).as_int()? as usize)
}

fn other_type(value: Raw) -> TypeKey {
    match value.variant() {
        Variant::Number(number) => key(Family::Primitive, (!is_int(number)).into()),
        Variant::Undefined => key(Family::Primitive, 2),
        Variant::Null => key(Family::Primitive, 3),
        Variant::Boolean(_) => key(Family::Primitive, 4),
        Variant::String(_) => key(Family::Primitive, 5),
        Variant::Symbol(_) => key(Family::Primitive, 6),
        Variant::Instance(instance) => key(Family::ValueClass, instance.class().0),
        Variant::Object(object) => constructed(value)
            .map_or(key(Family::BuiltIn, object.kind() as u32), |index| key(Family::HostClass, index as u32)),
    }
}

impl Language for Js {
    type Value = Raw;
    type Name = Rc<str>;
    type Action = Target<Code>;
    type Failure = BindError;

    #[inline(always)]
    fn type_of(&value: &Raw) -> TypeKey {
        if value.as_int().is_some() {
            return key(Family::Primitive, 0);
        }
        class_index(value).map_or_else(|| other_type(value), |index| key(Family::HostObject, index as u32))
    }
}

impl Reflective for Js {
    type Code = Code;
    type Context = Vm;

    fn class_of(vm: &Vm, &value: &Raw) -> Class {
        let class = match (class_index(value), value.variant()) {
            (Some(index), _) => vm.defined_classes().list[index].class,
            (_, Variant::Number(number)) if is_int(number) => i32::class(),
            (_, Variant::Number(_)) => f64::class(),
            (_, Variant::Boolean(_)) => bool::class(),
            (_, Variant::String(_)) => String::class(),
            _ => brand(vm, value),
        };
        class.clone()
    }

    fn identity() -> Code {
        Rc::new(|_, value, _| Ok(value))
    }

    fn as_class(vm: &Vm, &value: &Raw) -> Option<Class> {
        constructed(value).map(|index| vm.defined_classes().list[index].class.clone())
    }
}

/// The code of every method, getter and setter. Its data is the number of its site.
pub(super) fn call_member(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let (classes, site) = (vm.defined_classes(), args.data().as_int().expect("the data is a number"));
    let rule = classes.sites[site as usize].bind(&args.this, args.values, &classes.binder.with(vm));
    follow(vm, &rule, args.this, args.values)
}

/// The code of every constructor. Its data is the number of its class.
pub(super) fn construct(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let (classes, callee) = (vm.defined_classes(), Raw::from(args.callee));
    let class = classes.list[constructed(callee).expect("only a host class has this code")].clone();
    if args.new_target.is_none() {
        return Err(
            vm.type_error(format_args!("Class constructor {} cannot be invoked without 'new'", class.class))
        );
    }
    let rule = class.construct.bind(&callee, args.values, &classes.binder.with(vm));
    let default = vm.open(&class.prototype)?.as_object().expect("a prototype is an object");
    let prototype = vm.prototype_for(args, default)?;
    let object = follow(vm, &rule, callee, args.values)?;
    let object = object.as_object().ok_or_else(|| vm.type_error("The constructor did not make an object"))?;
    if prototype != default {
        vm.set_prototype(object, Some(prototype))?;
    }
    Ok(object.into())
}

#[inline(always)]
fn follow(vm: &mut Vm, rule: &Rule<Js>, receiver: Raw, arguments: &[Raw]) -> JsResult {
    match rule.outcome() {
        Ok(target) if target.conversions().is_empty() => {
            vm.run_host(|vm| target.code()(vm, receiver, arguments))
        }
        Ok(target) => convert_and_call(vm, target, receiver, arguments),
        Err(error) => Err(vm.type_error(error)),
    }
}

#[inline(never)]
fn convert_and_call(vm: &mut Vm, target: &Target<Code>, receiver: Raw, arguments: &[Raw]) -> JsResult {
    // The converted arguments are in a `Vec`, where the collector does not look.
    let mut roots = Vec::new();
    target.call(&receiver, arguments, |code, &receiver, arguments| {
        vm.run_host(|vm| code(vm, receiver, arguments)).inspect(|&result| roots.push(vm.hold(result)))
    })
}

impl Vm {
    /// A store of rules that heeds the engine's options.
    pub(super) fn new_rules<L: Language>(&self) -> Rules<L> {
        if self.heap.model.caching() == Caching::Off { Rules::with_capacity(0) } else { Rules::new() }
    }

    pub(super) fn host_classes(&mut self) -> &mut Classes {
        let classes = self.embedding.classes.take().unwrap_or_else(|| {
            let binder = ClassBinder::with_rules(self.new_rules());
            binder.add_conversion(i32::class(), f64::class(), Conversion::Free);
            Box::new(Classes { binder, sites: Vec::new(), list: Vec::new(), by_id: FxHashMap::default() })
        });
        self.embedding.classes.insert(classes)
    }

    #[inline(always)]
    fn defined_classes(&self) -> &Classes {
        self.embedding.classes.as_deref().expect("a class has been defined")
    }

    pub(super) fn registered(&self, class: &Class) -> Result<Rc<Registered>> {
        let classes = self.embedding.classes.as_deref();
        let found = classes.and_then(|classes| Some(classes.list[*classes.by_id.get(&class.id())?].clone()));
        found.ok_or_else(|| {
            Exception::type_error(format_args!("`{class}` has not been defined in this engine"))
        })
    }

    /// The payload of an instance of the value class `T`.
    pub(super) fn payload_for<T: Declared>(&mut self, value: Raw) -> Result<Value> {
        match value
            .as_instance()
            .filter(|instance| self.heap.value_class(instance.class()).class == *T::class())
        {
            Some(instance) => Ok(self.hold(instance.payload())),
            None => Err(self.mismatch(value, &format!("`{}`", T::class()))),
        }
    }
}
