//! The host's data in the heap: who owns it, what it holds, and when it is dropped.
//!
//! A cell and the VM each count the data. The collector only drops the cell's count, and only reads a list
//! of handles that was made beforehand. So the host's `trace` and `Drop` never run during a collection.

use std::any::Any;
use std::cell::{Ref, RefCell, RefMut};
use std::rc::Rc;

use hidden_class_heap::{Boxed, Kind, Object, Trace, Tracer};
use hidden_class_meta::{Declared, Instance};
use rustc_hash::FxHashSet;

use super::dispatch::Registered;
use super::exception::contained;
use super::function::Code;
use super::roots::{Root, Roots};
use super::{Context, Exception, HostClass, Raw, Result, Value};
use crate::Stop;
use crate::object::Proxy;
use crate::vm::Vm;

/// The fields of a host object.
const OWNER: usize = 0;
const CLASS: usize = 1;
/// What scripts hold in its place, if it binds itself.
pub(super) const PROXY: usize = 2;

/// The Rust value of a host object.
pub(super) struct Data<T: ?Sized = dyn Instance> {
    pub(super) class: Rc<Registered>,
    /// During a major collection, the roots of its handles.
    held: RefCell<Vec<Rc<Root>>>,
    value: RefCell<T>,
}

struct Owner(Rc<Data>);

impl Trace for Owner {
    fn outside_bytes(&self) -> usize {
        size_of_val(&*self.0)
    }

    fn trace(&self, tracer: &mut Tracer<'_>) {
        self.0.held.borrow().iter().for_each(|root| root.trace(tracer));
    }
}

/// What [`HostClass::trace`] shows its values to.
pub struct Visitor<'a> {
    roots: &'a Roots,
    /// The addresses of the handles that have been shown, since two objects may share one.
    seen: FxHashSet<usize>,
    held: Vec<Rc<Root>>,
}

impl Visitor<'_> {
    /// Says that the object holds this very handle.
    pub fn visit(&mut self, value: &Value) {
        if let Some(root) = value.root().filter(|root| self.roots.owns(root)) {
            // One count is the list's own.
            root.discount(1 + usize::from(self.seen.insert(std::ptr::from_ref(value).addr())));
            self.held.push(root.clone());
        }
    }
}

/// The VM's counts of the data and closures that cells have.
#[derive(Default)]
pub(super) struct Owned {
    objects: Vec<Rc<Data>>,
    pub(super) closures: Vec<Code>,
    /// The first panic of a `trace`, until the collection is over.
    panic: Option<Stop>,
}

impl Owned {
    /// Asks each object for its handles. One that a running method has borrowed keeps them as roots.
    pub(super) fn list_handles(&mut self, roots: &Roots) {
        let mut visitor = Visitor { roots, seen: FxHashSet::default(), held: Vec::new() };
        for data in self.objects.iter().filter(|data| Rc::strong_count(data) == 2) {
            let Ok(value) = data.value.try_borrow() else { continue };
            let traced =
                contained(|| data.class.tracers.iter().for_each(|trace| trace(&*value, &mut visitor)));
            self.panic = self.panic.take().or(traced.err());
            data.held.replace(std::mem::take(&mut visitor.held));
        }
    }

    pub(super) fn len(&self) -> usize {
        self.objects.len() + self.closures.len()
    }

    /// Drops whatever has lost its cell, even if some of it panics.
    pub(super) fn drop_dead(&mut self) -> Result<(), Stop> {
        self.objects.iter().for_each(|data| drop(data.held.take()));
        let objects = self.objects.extract_if(.., |data| Rc::strong_count(data) == 1);
        let closures = self.closures.extract_if(.., |code| Rc::strong_count(code) == 1);
        let dropped = objects.map(|data| contained(|| drop(data)));
        let dropped = dropped.chain(closures.map(|code| contained(|| drop(code))));
        dropped.fold(self.panic.take().map_or(Ok(()), Err), Result::and)
    }
}

/// The heap has been dropped already. Nothing is left to stop, so a panic goes no further than its hook.
impl Drop for Owned {
    fn drop(&mut self) {
        let _ = self.drop_dead();
    }
}

/// The host object that a value is, or passes for.
#[inline(always)]
fn host_object(value: Raw) -> Option<Object> {
    let object = value.as_object()?;
    if object.kind() == Kind::Host { Some(object) } else { Proxy::of(object)?.host() }
}

/// The number of a host object's class.
#[inline(always)]
pub(super) fn class_index(value: Raw) -> Option<usize> {
    Some(host_object(value)?.field(CLASS).as_int()? as usize)
}

impl Data {
    #[inline]
    pub(super) fn of(value: Raw) -> Option<Rc<Self>> {
        Some(Boxed::<Owner>::from_value(host_object(value)?.field(OWNER))?.0.clone())
    }

    /// The value as its own type or an ancestor.
    #[inline]
    pub(super) fn borrow<T: Declared>(&self) -> Result<Ref<'_, T>> {
        let value = self.borrow_any()?;
        Ref::filter_map(value, |value| (value as &dyn Any).downcast_ref().or_else(|| value.cast()))
            .map_err(|_| self.is_not(T::class().name()))
    }

    #[inline]
    pub(super) fn borrow_any(&self) -> Result<Ref<'_, dyn Instance>> {
        self.value.try_borrow().map_err(|_| self.in_use())
    }

    #[inline]
    pub(super) fn borrow_mut<T: Declared>(&self) -> Result<RefMut<'_, T>> {
        let value = self.value.try_borrow_mut().map_err(|_| self.in_use())?;
        RefMut::filter_map(value, |value| match (&*value as &dyn Any).is::<T>() {
            true => (value as &mut dyn Any).downcast_mut(),
            false => value.cast_mut(),
        })
        .map_err(|_| self.is_not(T::class().name()))
    }

    #[cold]
    fn in_use(&self) -> Exception {
        Exception::type_error(format_args!("This `{}` is in use by a running call", self.class.class))
    }

    #[cold]
    fn is_not(&self, expected: &str) -> Exception {
        Exception::type_error(format_args!(
            "Expected `{expected}`, and got an instance of {}",
            self.class.class
        ))
    }
}

impl Vm {
    /// A host object, or the proxy through which it binds itself.
    pub(super) fn new_host_object<T: Instance>(&mut self, class: Rc<Registered>, value: T) -> Result<Object> {
        let prototype = self.raw(&class.prototype)?.as_object().expect("a prototype is an object");
        let (index, binds_itself) = (Raw::int(class.index as i32), class.self_binding.is_some());
        let data: Rc<Data> = Rc::new(Data { class, held: RefCell::default(), value: RefCell::new(value) });
        self.embedding.owned.objects.push(data.clone());
        let owner = self.heap.boxed(Owner(data));
        let object = self.new_with_fields(prototype, Kind::Host, [owner.into(), index, Raw::UNDEFINED]);
        if binds_itself { self.intercept(object) } else { Ok(object) }
    }

    pub(super) fn data_for<T: Declared>(&mut self, value: Raw) -> Result<Rc<Data>> {
        Data::of(value).ok_or_else(|| self.mismatch(value, &format!("`{}`", T::class())))
    }

    #[cold]
    pub(super) fn mismatch(&mut self, value: Raw, expected: &str) -> Exception {
        let shown = match Data::of(value) {
            Some(data) => format!("an instance of {}", data.class.class),
            None => self.show(value),
        };
        Exception::type_error(format_args!("Expected {expected}, and got {shown}"))
    }
}

impl Context<'_> {
    /// Lends `read` the `T` of a host object, which may be of a subclass. It fails if there is none, or if a
    /// running call has it mutably.
    pub fn borrow<T: HostClass, R>(&mut self, object: &Value, read: impl FnOnce(&T) -> R) -> Result<R> {
        let data = self.vm.data_for::<T>(self.vm.raw(object)?)?;
        data.borrow().map(|value| read(&value))
    }

    /// Like [`borrow`](Self::borrow), to change it. It fails if any running call has it.
    pub fn borrow_mut<T: HostClass, R>(
        &mut self,
        object: &Value,
        change: impl FnOnce(&mut T) -> R,
    ) -> Result<R> {
        let data = self.vm.data_for::<T>(self.vm.raw(object)?)?;
        data.borrow_mut().map(|mut value| change(&mut value))
    }
}
