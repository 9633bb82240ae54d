//! An object's values: a list that starts inside the object's allocation, and moves out if it outgrows it.
//!
//! The first `len` of the `capacity` values at `start` are initialised, and every access is checked
//! against `len`. The list changes through `&self`, so it notes when it has lent a reference and
//! refuses to change meanwhile. No method that changes it runs code of the user's.

use alloc::alloc::{alloc, dealloc, handle_alloc_error, realloc};
use core::alloc::Layout;
use core::cell::Cell;
use core::ptr::{self, NonNull};

use super::fail;
use crate::ic::Probe;
use crate::shapes::Slot;

/// A list this small is not worth shrinking.
const MIN_SHRINK: u32 = 64;

pub(crate) struct Slots<V> {
    start: Cell<NonNull<V>>,
    len: Cell<u32>,
    capacity: Cell<u32>,
    /// The length, up to 255; but zero while a value is lent. One comparison with it checks the shape,
    /// the bound and the borrow.
    open: Cell<u8>,
    /// How many values fit in the object's allocation.
    inline: u16,
    /// Whether `start` is an allocation of its own.
    moved_out: Cell<bool>,
}

impl<V> Slots<V> {
    /// # Safety
    /// `start` is aligned and has room for `inline` values, for this list alone and as long as it lives.
    #[inline]
    pub(crate) unsafe fn new(start: NonNull<V>, inline: u16) -> Self {
        let capacity = Cell::new(if size_of::<V>() == 0 { u32::MAX } else { inline.into() });
        let (len, open, moved_out) = Default::default();
        Self { start: Cell::new(start), len, capacity, open, inline, moved_out }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.len.get() as usize
    }

    #[inline]
    pub(crate) fn inline_capacity(&self) -> u16 {
        self.inline
    }

    /// The bytes outside the object's allocation.
    pub(crate) fn outside_bytes(&self) -> usize {
        if self.moved_out.get() { layout::<V>(self.capacity.get()).size() } else { 0 }
    }

    #[inline]
    pub(crate) fn is_borrowed(&self) -> bool {
        self.open.get() == 0 && self.len.get() != 0
    }

    /// The list is not borrowed.
    #[inline(always)]
    fn set_len(&self, len: u32) {
        self.len.set(len);
        self.open.set(len.min(u8::MAX.into()) as u8);
    }

    #[inline]
    pub(crate) fn assert_unborrowed(&self) {
        if self.is_borrowed() {
            fail("an object was changed while one of its values was borrowed");
        }
    }

    #[inline]
    fn at(&self, slot: Slot) -> NonNull<V> {
        if slot.0 >= self.len.get() {
            fail("an object has no such slot");
        }
        // SAFETY: the slot is below the length, and so within the allocation.
        unsafe { self.start.get().add(slot.index()) }
    }

    /// The value that a site's probe found, if any, and if no value is lent.
    #[inline(always)]
    fn probed(&self, probe: Probe) -> Option<NonNull<V>> {
        let slot = probe.slot(self.open.get())?;
        // SAFETY: `Probe::slot` gives a slot below its argument, and so within the allocation.
        Some(unsafe { self.start.get().add(slot.index()) })
    }

    #[inline(always)]
    pub(crate) fn read<R>(&self, slot: Slot, read: impl FnOnce(&V) -> R) -> R {
        // SAFETY: it comes straight from `at`.
        unsafe { self.lend(self.at(slot), read) }
    }

    #[inline(always)]
    pub(crate) fn read_probed<R>(&self, probe: Probe, read: impl FnOnce(&V) -> R) -> Option<R> {
        // SAFETY: it comes straight from `probed`.
        Some(unsafe { self.lend(self.probed(probe)?, read) })
    }

    /// # Safety
    /// `place` is one of the list's values.
    #[inline(always)]
    unsafe fn lend<R>(&self, place: NonNull<V>, read: impl FnOnce(&V) -> R) -> R {
        let _reader = Reader(&self.open, self.open.replace(0));
        // SAFETY: the value is initialised, and nothing moves or drops it while the list is closed.
        read(unsafe { place.as_ref() })
    }

    #[inline]
    pub(crate) fn replace(&self, slot: Slot, value: V) -> V {
        self.assert_unborrowed();
        // SAFETY: the value is initialised, and there is no reference to it.
        unsafe { self.at(slot).replace(value) }
    }

    /// Returns the old value, or fails with the new one if the probe found none or it is borrowed.
    #[inline(always)]
    pub(crate) fn replace_probed(&self, probe: Probe, value: V) -> Result<V, V> {
        match self.probed(probe) {
            // SAFETY: as in `replace`.
            Some(place) => Ok(unsafe { place.replace(value) }),
            None => Err(value),
        }
    }

    #[inline]
    pub(crate) fn swap(&self, a: Slot, b: Slot) {
        self.assert_unborrowed();
        // SAFETY: as in `replace`. The two may be the same.
        unsafe { self.at(a).swap(self.at(b)) }
    }

    #[inline(always)]
    pub(crate) fn push(&self, value: V) {
        self.assert_unborrowed();
        let len = self.len.get();
        if len == self.capacity.get() {
            self.resize(len.checked_mul(2).expect("an object has too many properties").max(4));
        }
        // SAFETY: the length is below the capacity.
        unsafe { self.start.get().add(len as usize).write(value) };
        self.set_len(len + 1);
    }

    #[inline]
    pub(crate) fn pop(&self) -> V {
        self.assert_unborrowed();
        let last = self.len.get().wrapping_sub(1);
        // SAFETY: the value is initialised and not borrowed, and the new length leaves it out.
        let value = unsafe { self.at(Slot(last)).read() };
        self.set_len(last);
        if self.moved_out.get() && self.capacity.get() / 8 > last.max(MIN_SHRINK) {
            self.resize(self.capacity.get() / 4);
        }
        value
    }

    /// Moves the values, which are not borrowed, to an allocation for `capacity` of them.
    #[cold]
    fn resize(&self, capacity: u32) {
        let (old, new) = (self.start.get(), layout::<V>(capacity));
        assert!(new.size() > 0 && capacity >= self.len.get());
        // SAFETY: the new size is not zero, and a list that has moved out was allocated with its layout.
        let start = unsafe {
            if self.moved_out.get() {
                realloc(old.as_ptr().cast(), layout::<V>(self.capacity.get()), new.size())
            } else {
                alloc(new)
            }
        };
        let start = NonNull::new(start.cast::<V>()).unwrap_or_else(|| handle_alloc_error(new));
        if !self.moved_out.replace(true) {
            // SAFETY: the new allocation is distinct, and has room for all the values.
            unsafe { start.copy_from_nonoverlapping(old, self.len()) };
        }
        self.start.set(start);
        self.capacity.set(capacity);
    }
}

impl<V> Drop for Slots<V> {
    #[inline]
    fn drop(&mut self) {
        let start = self.start.get();
        // SAFETY: a list that has moved out owns its allocation, made with this layout.
        let own = || unsafe { Allocation::new(start.cast(), layout::<V>(self.capacity.get())) };
        let _allocation = self.moved_out.get().then(own);
        // SAFETY: the first `len` values are initialised, and are never used again.
        unsafe { ptr::slice_from_raw_parts_mut(start.as_ptr(), self.len()).drop_in_place() };
    }
}

/// Frees memory at the end of a scope, even if dropping what it held has panicked.
pub(crate) struct Allocation(NonNull<u8>, Layout);

impl Allocation {
    /// # Safety
    /// `start` was allocated with `layout`, and is not used after this is dropped.
    #[inline]
    pub(crate) unsafe fn new(start: NonNull<u8>, layout: Layout) -> Self {
        Self(start, layout)
    }
}

impl Drop for Allocation {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: promised to `new`.
        unsafe { dealloc(self.0.as_ptr(), self.1) };
    }
}

/// Opens a list again, as far as it was open.
struct Reader<'a>(&'a Cell<u8>, u8);

impl Drop for Reader<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.set(self.1);
    }
}

#[inline]
fn layout<V>(capacity: u32) -> Layout {
    Layout::array::<V>(capacity as usize).expect("an object's values fit in memory")
}
