//! Host objects that have properties of their own choosing.
//!
//! Scripts hold such an object through a proxy. Its traps ask a call site for each name, which asks the
//! object once for each class and layout. Any name that the object declines is an ordinary property.

use std::rc::Rc;

use hidden_class_heap::{Attributes, Key, Object};
use hidden_class_ic::call::{self, Binder, Binding, CallSite, Language, Request, Rules, TypeKey, Verb};
use hidden_class_meta::Instance;
use rustc_hash::FxHashMap;

use super::data::{Data, PROXY};
use super::function::Code;
use super::{HostClass, HostFunction, Raw, Result, Value};
use crate::exception::JsResult;
use crate::function::{Args, NativeFn};
use crate::object::{Descriptor, Proxy};
use crate::vm::Vm;

/// A host class whose instances say which properties they have, as a database row has its columns. See
/// [`ClassBuilder::self_binding`](super::ClassBuilder::self_binding).
///
/// To a script these are own, enumerable properties, which it cannot delete or redefine.
pub trait SelfBinding: HostClass {
    /// What decides the answers of [`bind`](Self::bind), such as the id of the row's schema.
    fn layout(&self) -> u64;

    /// How to get at the property `name`, if there is one. The answer is cached, and used for every
    /// instance of the class that has this layout.
    fn bind(&self, name: &str) -> Option<Accessor>;

    /// The names that it binds, in order, for `Object.keys` and the like.
    fn keys(&self) -> Vec<String>;
}

/// How to read a property of a [`SelfBinding`] object, and perhaps assign it.
#[derive(Clone)]
pub struct Accessor {
    get: Code,
    set: Option<Code>,
}

impl Accessor {
    /// A read-only property. `get` takes the object.
    pub fn new<M>(get: impl HostFunction<M>) -> Self {
        Self { get: get.__erase().code, set: None }
    }

    /// Lets it be assigned. `set` takes the object and the value.
    #[must_use]
    pub fn with_setter<M>(self, set: impl HostFunction<M>) -> Self {
        Self { set: Some(set.__erase().code), ..self }
    }
}

/// The methods of a [`SelfBinding`] type, for any value of it or of a subclass.
#[derive(Clone, Copy)]
pub(super) struct Hooks {
    layout: fn(&dyn Instance) -> Option<u64>,
    bind: fn(&dyn Instance, &str) -> Option<Accessor>,
    keys: fn(&dyn Instance) -> Option<Vec<String>>,
}

impl Hooks {
    pub(super) fn of<T: SelfBinding>() -> Self {
        Self {
            layout: |value| value.cast().map(T::layout),
            bind: |value, name| value.cast::<T>()?.bind(name),
            keys: |value| value.cast().map(T::keys),
        }
    }
}

/// The receiver of a trap's site. Its data is not mutably borrowed.
struct Receiver(Rc<Data>);

impl Receiver {
    fn ask<R>(&self, ask: impl FnOnce(Hooks, &dyn Instance) -> Option<R>) -> Option<R> {
        ask(self.0.class.self_binding?, &*self.0.borrow_any().ok()?)
    }
}

/// A rule's failure is that the name is ordinary.
impl Language for Receiver {
    type Value = Self;
    type Name = Rc<str>;
    type Action = Accessor;
    type Failure = ();

    fn type_of(receiver: &Self) -> TypeKey {
        TypeKey::new(receiver.0.class.index as u64)
    }

    fn self_binding(receiver: &Self) -> Option<&dyn call::SelfBinding<Self>> {
        Some(receiver)
    }
}

impl call::SelfBinding<Self> for Receiver {
    fn layout(&self) -> u64 {
        self.ask(|hooks, value| (hooks.layout)(value)).unwrap_or_default()
    }

    fn bind(&self, request: &Request<'_, Self>, language: &dyn Binder<Self>) -> Binding<Self> {
        let accessor = self.ask(|hooks, value| (hooks.bind)(value, request.operation.verb().name()?));
        accessor.map_or_else(|| language.bind(request), Binding::action)
    }
}

/// Indices are names too, and make no garbage that would bring on a collection.
const MAX_SITES: usize = 4096;

pub(super) struct Traps {
    handler: Value,
    rules: Rules<Receiver>,
    /// They keep no key alive.
    sites: FxHashMap<Key, Rc<CallSite<Receiver>>>,
}

impl Traps {
    /// Called after each major collection. The rules stay, so new sites bind nothing again.
    pub(super) fn forget_keys(&mut self) {
        self.sites.clear();
    }
}

/// One operation on a name, as a trap gets it.
struct Access {
    target: Object,
    key: Key,
    /// If the object binds the name.
    accessor: Option<Accessor>,
}

impl Access {
    fn new(vm: &mut Vm, args: &Args<'_>) -> JsResult<Self> {
        let ((target, receiver), key) = (target(args), vm.to_key(args.get(1))?);
        if key.as_symbol().is_some() {
            return Ok(Self { target, key, accessor: None });
        }
        let site = vm.traps().sites.get(&key).cloned().unwrap_or_else(|| {
            let name = vm.key_to_string(key);
            let name = Rc::from(vm.heap.flatten(name).units().to_string());
            let traps = vm.traps();
            if traps.sites.len() == MAX_SITES {
                traps.forget_keys();
            }
            traps.sites.entry(key).or_insert(Rc::new(CallSite::new(&traps.rules, Verb::Get(name)))).clone()
        });
        let accessor = vm.run_host(|_| {
            let _shared = receiver.0.borrow_any()?;
            let rule = site.bind(&receiver, &[], &|_: &Request<'_, Receiver>| Binding::failure(()));
            Ok(rule.outcome().ok().cloned())
        })?;
        Ok(Self { target, key, accessor })
    }

    fn read(&self, vm: &mut Vm, accessor: &Accessor) -> JsResult {
        vm.run_host(|vm| (accessor.get)(vm, self.target.field(PROXY), &[]))
    }
}

/// No script can get at a trap, so its first argument is always the host object.
fn target(args: &Args<'_>) -> (Object, Receiver) {
    let both = args.get(0).as_object().zip(Data::of(args.get(0)).map(Receiver));
    both.expect("the target is a host object")
}

const TRAPS: [(&str, NativeFn); 8] = [
    ("get", get),
    ("set", set),
    ("has", has),
    ("deleteProperty", delete),
    ("defineProperty", define),
    ("getOwnPropertyDescriptor", describe),
    ("ownKeys", keys),
    // A target that is not extensible would have to have each property itself.
    ("preventExtensions", |_, _| Ok(Raw::FALSE)),
];

fn get(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let access = Access::new(vm, args)?;
    match &access.accessor {
        Some(accessor) => access.read(vm, accessor),
        None => vm.get_for(access.target, access.key, args.get(2)),
    }
}

fn set(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let Access { target, key, accessor } = Access::new(vm, args)?;
    match accessor.map(|accessor| accessor.set) {
        Some(Some(set)) => {
            vm.run_host(|vm| set(vm, target.field(PROXY), &args.values[2..3])).map(|_| Raw::TRUE)
        }
        Some(None) => Ok(Raw::FALSE),
        None => Ok(vm.try_set(target, key, args.get(2), args.get(3))?.is_ok().into()),
    }
}

fn has(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let Access { target, key, accessor } = Access::new(vm, args)?;
    Ok((accessor.is_some() || vm.has(target, key)?).into())
}

fn delete(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let Access { target, key, accessor } = Access::new(vm, args)?;
    Ok((accessor.is_none() && vm.delete(target, key, false)?).into())
}

fn define(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let Access { target, key, accessor } = Access::new(vm, args)?;
    let descriptor = vm.read_descriptor(args.get(2))?;
    Ok((accessor.is_none() && vm.try_define_property(target, key, &descriptor)?).into())
}

fn describe(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let access = Access::new(vm, args)?;
    let Some(accessor) = &access.accessor else { return vm.describe(access.target, access.key) };
    let attributes = Attributes::PLAIN.set(Attributes::WRITABLE, accessor.set.is_some());
    let descriptor = Descriptor::data(access.read(vm, accessor)?, attributes);
    vm.descriptor_object(&descriptor).map(Raw::from)
}

fn keys(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let (target, receiver) = target(args);
    let names = vm.run_host(|_| {
        let _shared = receiver.0.borrow_any()?;
        Ok(receiver.ask(|hooks, value| (hooks.keys)(value)).unwrap_or_default())
    })?;
    let mut keys: Vec<_> = names.iter().map(|name| vm.key(name)).collect();
    keys.extend(vm.own_keys(target).iter().map(Key::from_stored));
    let mut seen = rustc_hash::FxHashSet::default();
    let keys: Vec<_> =
        keys.into_iter().filter(|&key| seen.insert(key)).map(|key| vm.key_to_value(key)).collect();
    Ok(vm.new_array(&keys).into())
}

impl Vm {
    fn traps(&mut self) -> &mut Traps {
        if self.embedding.traps.is_none() {
            let handler = self.new_object_from(None);
            for (name, code) in TRAPS {
                let (key, native) = (self.key(name), self.register(code, false));
                let trap = self.new_native(native, key.stored(), 0.0, Raw::UNDEFINED);
                self.add_property(handler, key, trap.into(), Attributes::PLAIN);
            }
            let (handler, rules) = (self.hold(handler), self.new_rules());
            self.embedding.traps = Some(Traps { handler, rules, sites: FxHashMap::default() });
        }
        self.embedding.traps.as_mut().expect("they have just been made")
    }

    /// The proxy through which scripts hold a host object that binds itself.
    pub(super) fn intercept(&mut self, object: Object) -> Result<Object> {
        let handler = self.traps().handler.clone();
        let handler = self.raw(&handler)?.as_object().expect("the handler is an object");
        let proxy = Proxy::create_for_host(self, object, handler);
        object.set_field(&mut self.heap, PROXY, proxy.into());
        Ok(proxy)
    }
}
