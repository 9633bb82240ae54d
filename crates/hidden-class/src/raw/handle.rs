//! An object's allocation, the counted handles to it, and its realm's list of them all.
//!
//! An allocation is a [`Body`] and then room for values. It is in the [`Registry`] under its number
//! from when it is made until it is about to be freed, so every pointer there is valid. Caches name a
//! prototype by that number and never by address: a wrong one could not reach freed memory.

use alloc::alloc::{alloc, handle_alloc_error};
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::alloc::Layout;
use core::cell::{Cell, UnsafeCell};
use core::num::NonZero;
use core::ops::Deref;
use core::ptr::NonNull;

use super::fail;
use super::slots::{Allocation, Slots};
use crate::Key;
use crate::realm::Shared;
use crate::shapes::{ShapeId, Slot};

/// The fields that a hit reads come last, beside the values.
#[repr(C)]
pub(crate) struct Body<V, K: Key> {
    pub(crate) realm: Rc<Shared<V, K>>,
    /// Keeps alive the prototype that the shape's tag names.
    pub(crate) prototype: Cell<Option<Handle<V, K>>>,
    handles: Cell<u32>,
    number: u32,
    pub(crate) shape: Cell<ShapeId>,
    pub(crate) slots: Slots<V>,
}

impl<V, K: Key> Body<V, K> {
    /// The layout of an allocation, and the offset of its values.
    #[inline]
    fn layout(inline: u16) -> (Layout, usize) {
        let values = Layout::array::<V>(inline.into());
        values.and_then(|values| Layout::new::<Self>().extend(values)).expect("an object fits in memory")
    }

    #[inline]
    pub(crate) fn number(&self) -> u32 {
        self.number
    }

    pub(crate) fn bytes(&self) -> usize {
        Self::layout(self.slots.inline_capacity()).0.size() + self.slots.outside_bytes()
    }
}

impl<V, K: Key> Drop for Body<V, K> {
    #[inline]
    fn drop(&mut self) {
        if self.shape.get().is_dictionary() {
            self.realm.release(self.shape.get());
        }
    }
}

pub(crate) struct Handle<V, K: Key>(NonNull<Body<V, K>>);

impl<V, K: Key> Handle<V, K> {
    /// An object without values, and with room for `inline` of them.
    #[inline(always)]
    pub(crate) fn new(
        realm: &Rc<Shared<V, K>>,
        prototype: Option<Self>,
        shape: ShapeId,
        inline: u16,
    ) -> Self {
        let (layout, offset) = Body::<V, K>::layout(inline);
        // SAFETY: a body is not zero-sized.
        let start = NonNull::new(unsafe { alloc(layout) }).unwrap_or_else(|| handle_alloc_error(layout));
        let (body, realm) = (start.cast(), realm.clone());
        let number = realm.registry.insert(body);
        let (prototype, shape) = (Cell::new(prototype), Cell::new(shape));
        // SAFETY: the layout has a body, and room for `inline` values at `offset`. Nothing has read
        // the registry since the insertion.
        unsafe {
            let slots = Slots::new(start.add(offset).cast(), inline);
            body.write(Body { realm, prototype, number, handles: Cell::new(1), shape, slots });
        }
        Self(body)
    }
}

impl<V, K: Key> Deref for Handle<V, K> {
    type Target = Body<V, K>;

    #[inline]
    fn deref(&self) -> &Body<V, K> {
        // SAFETY: a body lives while it has a handle, and is only ever shared.
        unsafe { self.0.as_ref() }
    }
}

impl<V, K: Key> Clone for Handle<V, K> {
    #[inline]
    fn clone(&self) -> Self {
        let handles = self.handles.get().checked_add(1);
        self.handles.set(handles.unwrap_or_else(|| fail("an object has too many handles")));
        Self(self.0)
    }
}

impl<V, K: Key> Drop for Handle<V, K> {
    #[inline]
    fn drop(&mut self) {
        self.handles.set(self.handles.get() - 1);
        if self.handles.get() == 0 {
            // SAFETY: that was the last handle, and a body with handles is registered.
            unsafe { retire(self.0) };
        }
    }
}

/// Frees an object, and then in a loop those that only it kept alive.
///
/// # Safety
/// `body` is registered, and has no handles.
#[inline(never)]
unsafe fn retire<V, K: Key>(body: NonNull<Body<V, K>>) {
    // SAFETY: a registered body is valid. The reference is last used before it is freed.
    let dead = unsafe { body.as_ref() };
    if dead.slots.is_borrowed() {
        // A value's `Clone` has let go of the prototype that it is read from. `Registry::tidy` frees it.
        return;
    }
    let realm = dead.realm.clone();
    let registry = &realm.registry;
    registry.remove(dead.number);
    if registry.freeing.replace(true) {
        return registry.with(|lists| lists.dying.push(body));
    }
    let freeing = Freeing(registry);
    // SAFETY: no handle, reader or registry entry leads to it.
    unsafe { free(body) };
    if registry.with(|lists| !lists.dying.is_empty()) {
        freeing.finish();
    }
}

/// # Safety
/// `body` is valid, and is never used again.
#[inline]
unsafe fn free<V, K: Key>(body: NonNull<Body<V, K>>) {
    // SAFETY: promised by the caller, and `Handle::new` used this layout.
    let _allocation = unsafe {
        Allocation::new(body.cast(), Body::<V, K>::layout(body.as_ref().slots.inline_capacity()).0)
    };
    // SAFETY: promised by the caller.
    unsafe { body.drop_in_place() };
}

/// The outermost drop of a realm's objects. It frees the rest even if a value's `Drop` has panicked.
struct Freeing<'a, V, K: Key>(&'a Registry<V, K>);

impl<V, K: Key> Freeing<'_, V, K> {
    #[inline(never)]
    fn finish(&self) {
        while let Some(body) = self.0.with(|lists| lists.dying.pop()) {
            // SAFETY: the list was the only way left to reach it.
            unsafe { free(body) };
        }
    }
}

impl<V, K: Key> Drop for Freeing<'_, V, K> {
    #[inline]
    fn drop(&mut self) {
        if self.0.with(|lists| !lists.dying.is_empty()) {
            self.finish();
        }
        self.0.freeing.set(false);
    }
}

/// The objects of a realm, by number.
pub(crate) struct Registry<V, K: Key> {
    lists: UnsafeCell<Lists<V, K>>,
    freeing: Cell<bool>,
}

struct Lists<V, K: Key> {
    /// A body, or if the address is odd, twice the next free number and one.
    entries: Vec<NonNull<Body<V, K>>>,
    /// The first free number. The last is `entries.len()`.
    free: usize,
    /// Objects that are out of the registry, and wait to be freed.
    dying: Vec<NonNull<Body<V, K>>>,
}

impl<V, K: Key> Registry<V, K> {
    pub(crate) fn new() -> Self {
        let lists = Lists { entries: Vec::new(), free: 0, dying: Vec::new() };
        Self { lists: UnsafeCell::new(lists), freeing: Cell::new(false) }
    }

    #[inline]
    fn with<R>(&self, action: impl FnOnce(&mut Lists<V, K>) -> R) -> R {
        // SAFETY: the type is not `Sync`, and every action is code of this module that neither
        // reaches a registry nor lets the reference escape. So this is the only reference.
        action(unsafe { &mut *self.lists.get() })
    }

    #[inline]
    fn insert(&self, body: NonNull<Body<V, K>>) -> u32 {
        self.with(|lists| {
            let number = lists.free;
            match lists.entries.get_mut(number) {
                Some(entry) => lists.free = core::mem::replace(entry, body).addr().get() >> 1,
                None => lists.append(body),
            }
            number as u32
        })
    }

    #[inline]
    fn remove(&self, number: u32) {
        self.with(|lists| lists.vacate(number as usize));
    }

    #[inline]
    fn get(&self, number: usize) -> Option<NonNull<Body<V, K>>> {
        self.with(|lists| lists.entries.get(number).copied()).filter(|&entry| !is_free(entry))
    }

    /// Reads a value of the object with this number.
    #[inline(always)]
    pub(crate) fn read<R>(&self, number: u32, slot: Slot, read: impl FnOnce(&V) -> R) -> R {
        let body = self.get(number as usize).unwrap_or_else(|| fail("a realm has no such object"));
        // SAFETY: a registered body is valid, and `retire` spares it while a value is being read.
        unsafe { body.as_ref() }.slots.read(slot, read)
    }

    /// One more than the highest number in use, or higher.
    #[inline]
    pub(crate) fn span(&self) -> usize {
        self.with(|lists| lists.entries.len())
    }

    /// What `read` makes of each object.
    fn survey<R>(&self, read: fn(&Body<V, K>) -> R) -> impl Iterator<Item = R> {
        // SAFETY: a registered body is valid, and the functions of this module that are passed free none.
        (0..self.span()).filter_map(move |number| Some(read(unsafe { self.get(number)?.as_ref() })))
    }

    pub(crate) fn shapes(&self) -> impl Iterator<Item = ShapeId> {
        self.survey(|body| body.shape.get())
    }

    /// The bytes of the objects, and of this list.
    pub(crate) fn bytes(&self) -> usize {
        let places = self.with(|lists| lists.entries.capacity() + lists.dying.capacity());
        self.survey(Body::bytes).sum::<usize>() + places * size_of::<usize>()
    }

    /// Frees the objects that `retire` had to spare, and gives back unused room.
    pub(crate) fn tidy(&self) {
        for body in (0..self.span()).filter_map(|number| self.get(number)) {
            // SAFETY: the body has just been found in the registry, so it is valid.
            unsafe {
                if body.as_ref().handles.get() == 0 {
                    retire(body);
                }
            }
        }
        self.with(|lists| {
            let span = lists.entries.iter().rposition(|&entry| !is_free(entry)).map_or(0, |last| last + 1);
            lists.entries.truncate(span);
            lists.entries.shrink_to(span * 2);
            lists.dying.shrink_to_fit();
            // Low numbers are used first, so that the high ones fall free.
            lists.free = span;
            for number in (0..span).rev() {
                if is_free(lists.entries[number]) {
                    lists.vacate(number);
                }
            }
        });
    }
}

impl<V, K: Key> Lists<V, K> {
    #[cold]
    fn append(&mut self, body: NonNull<Body<V, K>>) {
        assert!(self.entries.len() < u32::MAX as usize, "a realm has too many objects");
        self.entries.push(body);
        self.free = self.entries.len();
    }

    #[inline]
    fn vacate(&mut self, number: usize) {
        self.entries[number] = NonNull::dangling().with_addr(NonZero::<usize>::MIN | (self.free << 1));
        self.free = number;
    }
}

#[inline]
fn is_free<T>(entry: NonNull<T>) -> bool {
    entry.addr().get() & 1 == 1
}
