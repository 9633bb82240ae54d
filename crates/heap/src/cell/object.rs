//! Objects: a header, inline slots, and then the fields of their kind.
//!
//! The values of the properties are all inline, or all in one list that the first slot points to. So a
//! slot number means the same in both, and the capacity need not be part of the shape: an allocation
//! site can change its mind about size without making any site polymorphic.

use hidden_class_shapes::{ShapeId, Slot, Storage};

use super::header::{IRREGULAR, LAZY};
use super::{Cell, Header, Kind, Value, Values};
use crate::Heap;
use crate::memory::Space;

/// A JavaScript object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Object(pub(super) Cell);

/// Kinds with fields have one inline slot.
pub(crate) const FIRST_FIELD: usize = 2;
/// A closure's last two words are not values: the header of its instances, and their prototype's id.
const INSTANCE: usize = FIRST_FIELD + 2;
pub(crate) const INSTANCE_PROTOTYPE: usize = INSTANCE + 1;

impl Object {
    /// # Safety
    /// The value is an object.
    #[inline]
    pub unsafe fn from_value_unchecked(value: Value) -> Self {
        // SAFETY: by the contract.
        Self(unsafe { value.to_cell() })
    }

    /// The shape and inline capacity.
    #[inline]
    pub fn header(self) -> Header {
        self.0.header()
    }

    /// The shape.
    #[inline]
    pub fn shape(self) -> ShapeId {
        self.header().shape()
    }

    /// Changes the shape. The slots must match it already.
    #[inline]
    pub fn set_shape(self, heap: &mut Heap, shape: ShapeId) {
        Slots::new(self, &mut heap.space).set_shape(shape);
    }

    /// The write barrier has run.
    #[inline]
    fn put_shape(self, shape: ShapeId) {
        self.0.set_header(Header(shape.to_bits() | self.header().0 & 0xffff));
    }

    /// Runs the write barrier for a shape.
    #[inline]
    fn announce(self, space: &mut Space) {
        if self.0.needs_barrier() {
            space.remember(self.0, 0..1);
        }
    }

    /// The kind.
    #[inline]
    pub fn kind(self) -> Kind {
        self.header().kind()
    }

    /// Whether it is a function.
    #[inline]
    pub fn is_callable(self) -> bool {
        self.kind() >= Kind::Function
    }

    /// Whether it is a proxy, for a function or not.
    #[inline]
    pub fn is_proxy(self) -> bool {
        self.kind().is_proxy()
    }

    /// Whether it has properties that its shape does not list yet.
    #[inline]
    pub fn is_lazy(self) -> bool {
        self.header().0 & LAZY != 0
    }

    /// Notes that the shape lists every property from now on.
    pub fn end_laziness(self) {
        self.0.set_header(Header(self.header().0 & !LAZY));
    }

    /// Whether filling a hole in its elements takes more than writing the value.
    #[inline]
    pub fn is_irregular(self) -> bool {
        self.header().0 & IRREGULAR != 0
    }

    /// See [`is_irregular`](Self::is_irregular).
    pub fn set_irregular(self, irregular: bool) {
        self.0.set_header(Header(self.header().0 & !IRREGULAR | if irregular { IRREGULAR } else { 0 }));
    }

    /// The cell and word of a slot, if the object has room for it.
    #[inline(always)]
    fn place(self, slot: Slot) -> Option<(Cell, usize)> {
        let capacity = usize::from(self.header().capacity());
        if slot.index() < capacity {
            return Some((self.0, 1 + slot.index()));
        }
        let spilled = self.spilled()?;
        (slot.index() < spilled.len()).then_some((spilled.0, 1 + slot.index()))
    }

    #[inline]
    fn spilled(self) -> Option<Values> {
        // SAFETY: the capacity is zero only while the first slot holds the list.
        (self.header().capacity() == 0).then(|| unsafe { Values::from_value_unchecked(self.0.get(1)) })
    }

    /// The value in a slot, if the object has room for that slot.
    #[inline]
    pub fn try_slot(self, slot: Slot) -> Option<Value> {
        // SAFETY: `place` has checked the bound.
        self.place(slot).map(|(cell, word)| unsafe { cell.get(word) })
    }

    /// The value in a slot.
    ///
    /// # Panics
    /// If the object has no room for that slot.
    #[inline]
    pub fn slot(self, slot: Slot) -> Value {
        self.try_slot(slot).expect("an object has the slots of its shape")
    }

    /// Writes a slot if there is room for it and the collector need not be told. Returns whether it did.
    #[inline]
    pub fn try_set_slot(self, slot: Slot, value: Value) -> bool {
        // SAFETY: `place` has checked the bound.
        self.place(slot).is_some_and(|(cell, word)| unsafe { cell.try_set(word, value) })
    }

    /// Like [`try_set_slot`](Self::try_set_slot) for a new property, and then changes the shape.
    #[inline(always)]
    pub fn try_add(self, slot: Slot, value: Value, shape: ShapeId) -> bool {
        let added = if self.0.needs_barrier() {
            false
        } else if slot.index() < self.header().capacity().into() {
            // SAFETY: by the two tests.
            unsafe { self.0.put(1 + slot.index(), value) };
            true
        } else {
            self.try_set_slot(slot, value)
        };
        if added {
            self.put_shape(shape);
        }
        added
    }

    /// The cell with the slots, and how many it has room for.
    #[inline]
    fn room(self) -> (Cell, usize) {
        self.spilled().map_or((self.0, self.header().capacity().into()), |list| (list.0, list.len()))
    }

    /// Writes the first slots of `source` to these, as far as there is room and the collector need not be told.
    /// Returns whether it wrote them all.
    #[inline]
    pub fn try_copy_slots(self, source: Self, slots: &[u8]) -> bool {
        let ((cell, room), (from, len)) = (self.room(), source.room());
        let copy = |(at, &to): (usize, &u8)| {
            // SAFETY: by the three tests.
            (usize::from(to) < room)
                .then(|| unsafe { cell.put(1 + usize::from(to), from.get(1 + at)) })
                .is_some()
        };
        !cell.needs_barrier() && slots.len() <= len && slots.iter().enumerate().all(copy)
    }

    /// Writes a slot, and makes room for it if need be.
    #[inline]
    pub fn set_slot(self, heap: &mut Heap, slot: Slot, value: Value) {
        Slots::new(self, &mut heap.space).push(slot, value);
    }

    /// Replaces the values of all its properties, with one allocation. Set its shape to match.
    #[inline]
    pub fn set_slots(self, heap: &mut Heap, values: &[Value]) {
        let list = heap.values_from(values);
        Slots::new(self, &mut heap.space).move_to(list);
    }

    /// Moves the slots after `slot`, up to `last`, down by one and changes the shape, if they are inline and
    /// the collector need not be told. Returns whether it did.
    #[inline]
    pub fn try_shift(self, slot: Slot, last: Slot, shape: ShapeId) -> bool {
        let inline = last.index() < self.header().capacity().into() && !self.0.needs_barrier();
        if inline {
            self.put_shape(shape);
            let mut carried = Value::int(0);
            for word in (1 + slot.index()..=1 + last.index()).rev() {
                // SAFETY: the words are inline slots, and the cell needs no barrier.
                unsafe {
                    let next = self.0.get(word);
                    self.0.put(word, carried);
                    carried = next;
                }
            }
        }
        inline
    }

    /// A field of the object's kind.
    ///
    /// # Panics
    /// If the kind has no such field.
    #[inline]
    pub fn field(self, index: usize) -> Value {
        assert!(index < self.kind().fields());
        // SAFETY: the kind has the field.
        unsafe { self.field_unchecked(index) }
    }

    /// A field, if the object is of this very kind and that has the field. With constants, it is one test.
    #[inline(always)]
    pub fn field_if(self, kind: Kind, index: usize) -> Option<Value> {
        // SAFETY: the kind has the field.
        (index < kind.fields() && self.kind() == kind).then(|| unsafe { self.field_unchecked(index) })
    }

    /// # Safety
    /// The object's kind has this field.
    #[inline]
    pub unsafe fn field_unchecked(self, index: usize) -> Value {
        // SAFETY: by the contract.
        unsafe { self.0.get(FIRST_FIELD + index) }
    }

    /// Writes a field. The fields of arrays and closures have methods of their own.
    ///
    /// # Panics
    /// If the kind has no such field, or is one of those.
    #[inline]
    pub fn set_field(self, heap: &mut Heap, index: usize, value: Value) {
        assert!(index < self.kind().fields() && !self.has_elements() && self.kind() != Kind::Closure);
        // SAFETY: the kind has the field.
        unsafe { self.0.set(FIRST_FIELD + index, value, &mut heap.space) }
    }

    #[inline]
    fn has_elements(self) -> bool {
        matches!(self.kind(), Kind::Array | Kind::Arguments)
    }

    /// The dense elements of an array or `arguments` object. Holes, and all from the length on, are
    /// [`Value::EMPTY`]. Do not keep them while a script runs: see [`drop_first`](Self::drop_first).
    #[inline]
    pub fn elements(self) -> Option<Values> {
        // SAFETY: these kinds are made with a list in their first field, and only a list replaces it.
        self.has_elements().then(|| unsafe { Values::from_value_unchecked(self.field_unchecked(0)) })
    }

    /// Replaces the [`elements`](Self::elements), if it has any.
    pub fn set_elements(self, heap: &mut Heap, elements: Values) {
        if self.has_elements() {
            // SAFETY: the kind has the field.
            unsafe { self.0.set(FIRST_FIELD, elements.into(), &mut heap.space) }
        }
    }

    /// The length that goes with the [`elements`](Self::elements), or zero.
    #[inline]
    pub fn length(self) -> u32 {
        // SAFETY: the kind has the field, whose top half is the length.
        if self.has_elements() { unsafe { (self.0.0.add(FIRST_FIELD + 1).read() >> 32) as u32 } } else { 0 }
    }

    /// Changes the [`length`](Self::length), and nothing else.
    #[inline]
    pub fn set_length(self, length: u32) {
        if self.has_elements() {
            // SAFETY: the kind has the field, and an integer needs no barrier.
            unsafe { self.0.put(FIRST_FIELD + 1, Value::int(length.cast_signed())) }
        }
    }

    /// For a closure, the header of the objects that it constructs and the shape of their prototype,
    /// where it knows them; otherwise `NONE`.
    #[inline]
    pub fn instances(self) -> (Header, ShapeId) {
        if self.kind() != Kind::Closure {
            return (Header::NONE, ShapeId::NONE);
        }
        // SAFETY: a closure has these words.
        unsafe {
            (
                Header(self.0.0.add(INSTANCE).read()),
                ShapeId::from_bits(self.0.0.add(INSTANCE_PROTOTYPE).read()),
            )
        }
    }

    /// Sets a closure's [`instances`](Self::instances). The header's shape lives as long as the closure.
    pub fn set_instances(self, heap: &mut Heap, header: Header, prototype: ShapeId) {
        if self.kind() == Kind::Closure {
            self.announce(&mut heap.space);
            // SAFETY: a closure has these words.
            unsafe {
                self.0.0.add(INSTANCE).write(header.0);
                self.0.0.add(INSTANCE_PROTOTYPE).write(prototype.to_bits());
            }
        }
    }

    /// The cell, if it is an object.
    #[inline]
    pub(crate) fn of(cell: Cell) -> Option<Self> {
        (cell.header().kind() >= Kind::Plain).then_some(Self(cell))
    }

    /// The shapes that it keeps alive.
    #[inline]
    pub(crate) fn shapes(self) -> impl Iterator<Item = ShapeId> {
        let instances = self.instances().0;
        std::iter::once(self.shape()).chain((instances != Header::NONE).then(|| instances.shape()))
    }
}

/// An object as the library's [`Storage`]. See [`Heap::edit`].
pub struct Slots<'a> {
    object: Object,
    space: &'a mut Space,
}

impl<'a> Slots<'a> {
    #[inline]
    pub(crate) fn new(object: Object, space: &'a mut Space) -> Self {
        Self { object, space }
    }

    /// Moves the first `len` values to a new list of `capacity`.
    #[cold]
    fn spill(&mut self, len: usize, capacity: usize) -> Values {
        let list = Values::zeroed(self.space, capacity);
        let values = (0..len.min(capacity) as u32).map_while(|slot| self.object.try_slot(Slot(slot)));
        // SAFETY: the list is young and long enough.
        values.enumerate().for_each(|(index, value)| unsafe { list.0.put(1 + index, value) });
        self.move_to(list)
    }

    #[inline]
    fn move_to(&mut self, list: Values) -> Values {
        let cell = self.object.0;
        cell.set_header(Header(cell.header().0 & !0xff));
        // SAFETY: every object has one slot.
        unsafe { cell.set(1, list.into(), self.space) };
        list
    }
}

impl Storage for Slots<'_> {
    type Value = Value;

    #[inline]
    fn shape(&self) -> ShapeId {
        self.object.shape()
    }

    #[inline]
    fn set_shape(&mut self, shape: ShapeId) {
        self.object.announce(self.space);
        self.object.put_shape(shape);
    }

    #[inline]
    fn push(&mut self, slot: Slot, value: Value) {
        match self.object.place(slot) {
            // SAFETY: `place` has checked the bound.
            Some((cell, word)) => unsafe { cell.set(word, value, self.space) },
            None => self.spill(slot.index(), slot.index() * 2 + 1).set_in(self.space, slot.index(), value),
        }
    }

    #[inline]
    fn pop(&mut self, slot: Slot) -> Value {
        let value = self.object.slot(slot);
        self.push(slot, Value::int(0));
        // Shrinking to twice the length, at an eighth, keeps adding and removing amortised O(1).
        if self.object.spilled().is_some_and(|list| list.len() / 8 > slot.index().max(8)) {
            self.spill(slot.index(), slot.index() * 2 + 1);
        }
        value
    }

    #[inline]
    fn swap(&mut self, a: Slot, b: Slot) {
        let (first, second) = (self.object.slot(a), self.object.slot(b));
        self.push(a, second);
        self.push(b, first);
    }
}

/// Each `try_` form gives `None` unless there is room at hand, and calls nothing.
impl Heap {
    /// A plain object, whose first `count` slots come from `value`. `None` also unless the header is
    /// a plain object's with room for them.
    #[inline]
    pub fn try_plain(
        &mut self,
        header: Header,
        count: usize,
        mut value: impl FnMut(usize) -> Value,
    ) -> Option<Object> {
        let capacity = usize::from(header.capacity());
        if header.kind() != Kind::Plain || count > capacity || capacity == 0 {
            return None;
        }
        let cell = self.space.try_allocate(1 + capacity)?;
        cell.set_header(header);
        // SAFETY: the cell is young, and has the slots.
        (0..count).for_each(|slot| unsafe { cell.put(1 + slot, value(slot)) });
        Some(Object(cell))
    }

    /// A plain object with room for `capacity` properties, and none set.
    pub fn plain(&mut self, shape: ShapeId, capacity: u8) -> Object {
        let header = Header::plain(shape, capacity);
        let cell = self.space.allocate(1 + usize::from(header.capacity()));
        cell.set_header(header);
        Object(cell)
    }

    /// An object with one slot and these fields. An array's first is its elements.
    ///
    /// # Panics
    /// Unless the header comes from [`Header::object`] and the fields suit its kind.
    #[inline]
    pub fn object<const N: usize>(&mut self, header: Header, slot: Value, fields: [Value; N]) -> Object {
        self.try_object(header, slot, fields).unwrap_or_else(|| self.object_slowly(header, slot, fields))
    }

    /// Like [`object`](Self::object), for a kind that has elements.
    #[inline(always)]
    pub fn array(&mut self, header: Header, elements: Values, length: u32) -> Object {
        assert!(matches!(header.kind(), Kind::Array | Kind::Arguments) && header.capacity() == 1);
        let cell = self.space.allocate(FIRST_FIELD + 2);
        cell.set_header(header);
        let values = [Value::UNDEFINED, elements.into(), Value::int(length.cast_signed())];
        // SAFETY: the cell is young, and has the slot and the fields.
        values.into_iter().zip(1..).for_each(|(value, word)| unsafe { cell.put(word, value) });
        Object(cell)
    }

    #[cold]
    fn object_slowly<const N: usize>(&mut self, header: Header, slot: Value, fields: [Value; N]) -> Object {
        loop {
            match self.try_object(header, slot, fields) {
                Some(object) => return object,
                None => {
                    assert!(suits(header, &fields));
                    self.space.refill_for(words(header.kind(), N));
                }
            }
        }
    }

    /// See [`object`](Self::object).
    #[inline]
    pub fn try_object<const N: usize>(
        &mut self,
        header: Header,
        slot: Value,
        fields: [Value; N],
    ) -> Option<Object> {
        if !suits(header, &fields) {
            return None;
        }
        let cell = self.space.try_allocate(words(header.kind(), N))?;
        cell.set_header(header);
        // SAFETY: the cell is young, and has the slot and the fields.
        unsafe {
            cell.put(1, slot);
            fields.into_iter().enumerate().for_each(|(index, value)| cell.put(FIRST_FIELD + index, value));
        }
        Some(Object(cell))
    }
}

#[inline]
fn suits(header: Header, fields: &[Value]) -> bool {
    let has_elements = matches!(header.kind(), Kind::Array | Kind::Arguments);
    header.kind().fields() == fields.len()
        && header.capacity() == 1
        && (!has_elements || fields[0].as_values().is_some())
}

#[inline]
fn words(kind: Kind, fields: usize) -> usize {
    if kind == Kind::Closure { INSTANCE_PROTOTYPE + 1 } else { FIRST_FIELD + fields }
}
