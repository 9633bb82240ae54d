//! Arrays: dense elements, the length, and the way to and from the sparse form.

use hidden_class_heap::{Attributes, Key, Kind, Object, Value, Values};

use super::{Known, Proxy};
use crate::exception::JsResult;
use crate::vm::Vm;

/// The greatest integer that a number tells from its successor, and so the greatest length of a list.
pub(crate) const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;
/// The attributes of an array's `length`.
pub(crate) const LENGTH: Attributes = Attributes::WRITABLE.set(Attributes::COMPUTED, true);
/// An index this far beyond twice the room that an array has is kept as a key.
const MAX_GAP: usize = 1024;
/// Past this index, an array that grows by leaps stays dense only while a sixteenth of it is filled.
const MAX_UNCOUNTED: usize = 1 << 16;
/// The longest array for which `new Array(length)` makes room at once.
const MAX_RESERVED: u32 = 1 << 25;
/// Fewer elements than this are as quickly moved as their start is.
const MIN_QUEUE: usize = 16;
/// The most room that an array is given before its elements.
const MAX_FRONT: usize = 1 << 23;
/// The most elements that an array keeps dense.
pub(crate) const MAX_DENSE: usize = 1 << 28;

#[inline]
pub(super) fn element(object: Object, index: u32) -> Option<Value> {
    object.elements()?.get(index as usize)?.present()
}

/// The `length` property, if it is certain to be the length of the elements.
#[inline]
pub(crate) fn quick_length(object: Object) -> Option<u32> {
    (object.kind() == Kind::Array || (object.kind() == Kind::Arguments && object.is_lazy()))
        .then(|| object.length())
}

impl Vm {
    /// An array of these values, among which [`Value::EMPTY`] is a hole.
    pub(crate) fn new_array(&mut self, values: &[Value]) -> Object {
        let elements = if values.is_empty() { self.realm.no_elements } else { self.heap.values_from(values) };
        self.new_array_on(elements, values.len() as u32)
    }

    /// An array that owns `elements`, in which all from `length` on are [`Value::EMPTY`].
    #[inline(always)]
    pub(crate) fn new_array_on(&mut self, elements: Values, length: u32) -> Object {
        self.heap.array(self.realm.array, elements, length)
    }

    /// An array of holes.
    pub(crate) fn new_array_of_length(&mut self, length: u32) -> Object {
        let elements = self.heap.values(if length <= MAX_RESERVED { length } else { 0 }, |_| Value::EMPTY);
        self.new_array_on(elements, length)
    }

    /// The elements of an array for which they and the length are the whole truth: it has no other index
    /// and inherits none, and can be extended. There may be fewer of them than the length.
    #[inline(always)]
    pub(crate) fn regular_elements(&self, object: Object) -> Option<Values> {
        let regular = object.kind() == Kind::Array
            && !object.is_irregular()
            && (!self.indexed_prototypes
                || (object.shape() == self.realm.array.shape() && !self.indexed_array_prototypes));
        object.elements().filter(|_| regular)
    }

    /// The values of a dense array, in a list of just that length.
    pub(crate) fn elements_of(&mut self, array: Object) -> Values {
        let elements = array.elements().unwrap_or(self.realm.no_elements);
        let len = elements.len().min(array.length() as usize);
        self.heap.values_within(elements, 0..len, len as u32)
    }

    /// `Array.isArray(value)`
    #[inline]
    pub(crate) fn is_array(&mut self, value: Value) -> JsResult<bool> {
        let Some(object) = value.as_object() else { return Ok(false) };
        Ok(self.innermost_target(object)?.kind() == Kind::Array)
    }

    /// The object behind any number of proxies, or a `TypeError` if one of them is revoked.
    #[inline]
    pub(crate) fn innermost_target(&mut self, mut object: Object) -> JsResult<Object> {
        while let Some(proxy) = Proxy::of(object) {
            object = proxy.target(self)?;
        }
        Ok(object)
    }

    /// The `length` of anything like an array, as a whole number up to [`MAX_SAFE_INTEGER`].
    #[inline]
    pub(crate) fn length_of(&mut self, object: Object) -> JsResult<u64> {
        if let Some(length) = quick_length(object) {
            return Ok(length.into());
        }
        let length = self.get_known(object, Known::Length)?;
        Ok((self.to_number(length)? as u64).min(MAX_SAFE_INTEGER))
    }

    /// Appends to an array that can be extended, and whose length is not the greatest.
    #[inline]
    pub(crate) fn push(&mut self, array: Object, value: Value) {
        let index = array.length();
        if value == Value::EMPTY || (!array.is_irregular() && self.add_element(array, index, value)) {
            array.set_length(index + 1);
        } else {
            self.add_property(array, Key::index(index), value, Attributes::PLAIN);
        }
    }

    /// Like `push`, for as many values as a script likes: past [`MAX_DENSE`] it throws a `RangeError`.
    #[inline]
    pub(crate) fn checked_push(&mut self, array: Object, value: Value) -> JsResult<()> {
        if array.length() as usize >= MAX_DENSE {
            return Err(self.range_error(format_args!("Too many values: the limit is {MAX_DENSE}")));
        }
        self.push(array, value);
        self.admit(0)
    }

    /// Appends the elements of `source`, with `undefined` for a hole, if both arrays are dense. Returns
    /// whether it did.
    pub(crate) fn append_elements(&mut self, array: Object, source: Object) -> bool {
        let (start, count) = (array.length() as usize, source.length() as usize);
        let (Some(mut room), Some(values)) = (self.regular_elements(array), self.regular_elements(source))
        else {
            return false;
        };
        if count > values.len() || start > room.len() || start + count > MAX_DENSE {
            return false;
        }
        if start + count > room.len() {
            room = self.resize_elements(array, (start + count).max(start + start / 2));
        }
        room.copy_from(&mut self.heap, start, values, 0..count);
        for hole in (start..start + count).filter(|&index| room.get(index) == Some(Value::EMPTY)) {
            room.set(&mut self.heap, hole, Value::UNDEFINED);
        }
        array.set_length((start + count) as u32);
        true
    }

    /// Writes an element, and makes room for it if that keeps the elements dense. Returns whether it did.
    #[inline]
    pub(super) fn add_element(&mut self, object: Object, index: u32, value: Value) -> bool {
        let (index, Some(mut elements)) = (index as usize, object.elements()) else { return false };
        if index >= elements.len() {
            let announced =
                if object.is_irregular() { 0 } else { object.length().min(MAX_RESERVED) as usize };
            // Counting is amortised by the growth that follows, and an append needs none.
            let is_wasteful = || {
                index > (object.length() as usize).max(announced).max(MAX_UNCOUNTED)
                    && elements.iter().filter_map(Value::present).count() < index / 16
            };
            if index >= announced.max(elements.len() * 2 + MAX_GAP).min(MAX_DENSE) || is_wasteful() {
                return false;
            }
            elements = self.resize_elements(object, index + index / 2 + 4);
        }
        elements.set(&mut self.heap, index, value);
        true
    }

    /// Gives an array room for exactly this many elements, and returns them.
    pub(crate) fn resize_elements(&mut self, object: Object, capacity: usize) -> Values {
        let old = object.elements().unwrap_or(self.realm.no_elements);
        let new = self.heap.values_within(old, 0..old.len().min(capacity), capacity as u32);
        object.set_elements(&mut self.heap, new);
        new
    }

    /// Takes `removed` elements from the start of an array, and makes room there for `added` that are to be
    /// written next, in amortised time that does not grow with its length. Returns whether it did, as it does if the array is dense and not short.
    #[inline]
    pub(crate) fn replace_front(&mut self, array: Object, removed: usize, added: usize) -> bool {
        let length = array.length() as usize;
        let fits = |elements: &Values| (removed + MIN_QUEUE..=elements.len()).contains(&length);
        let Some(elements) = self.regular_elements(array).filter(fits) else { return false };
        let (kept, room) = (length - removed, elements.len() - removed);
        if room + added > MAX_DENSE || added > MAX_FRONT {
            return false;
        }
        let moved = match removed.checked_sub(added) {
            Some(lost) => elements.whole().len() / 4 <= kept && array.drop_first(&mut self.heap, lost),
            None => array.restore_first(&mut self.heap, added - removed),
        };
        if !moved {
            let front = if added > removed { (kept / 2).min(MAX_FRONT) } else { 0 };
            let list = self.heap.values((front + added + room.min(kept * 2)) as u32, |_| Value::EMPTY);
            list.copy_from(&mut self.heap, front + added, elements, removed..length);
            array.set_elements(&mut self.heap, list);
            array.drop_first(&mut self.heap, front);
        }
        array.set_length((kept + added) as u32);
        true
    }

    /// Leaves a hole in place of an element.
    pub(super) fn take_element(&mut self, object: Object, index: u32) -> Option<Value> {
        let value = element(object, index)?;
        object.elements()?.set(&mut self.heap, index as usize, Value::EMPTY);
        Some(value)
    }

    /// Changes an array's length, as far as elements that cannot be deleted allow. Returns whether fully.
    pub(crate) fn resize_array(&mut self, array: Object, wanted: u32) -> bool {
        let (old, mut length) = (array.length(), wanted);
        if array.is_irregular() && wanted < old {
            let shape = self.shape_of(array);
            let mut doomed: Vec<u32> = if ((old - wanted) as usize) < shape.len() {
                (wanted..old).collect()
            } else {
                shape.iter().filter_map(|(key, _)| key.as_index()).filter(|&index| index >= wanted).collect()
            };
            doomed.sort_unstable();
            if let Some(kept) = doomed.into_iter().rfind(|&index| !self.delete_index(array, index)) {
                length = kept + 1;
            }
        }
        let elements = array.elements().unwrap_or(self.realm.no_elements);
        if length < old && elements.whole().len() / 4 > (length as usize).max(16) {
            self.resize_elements(array, length as usize);
        } else {
            (length as usize..elements.len().min(old as usize))
                .for_each(|at| elements.set(&mut self.heap, at, Value::EMPTY));
        }
        array.set_length(length);
        length == wanted
    }

    /// Turns every element into a key of the shape, where it can have attributes.
    pub(super) fn sparsify(&mut self, object: Object) {
        let Some(elements) = object.elements() else { return };
        object.set_elements(&mut self.heap, self.realm.no_elements);
        object.set_irregular(true);
        if object.length() > 8 {
            self.make_dictionary(object, "its elements became sparse, or got attributes");
        }
        for (value, index) in elements.iter().zip(0..).filter(|(value, _)| value.present().is_some()) {
            self.add_to_shape(object, Key::index(index), value, Attributes::PLAIN);
        }
    }

    /// Makes a sparse array dense once an eighth of it is filled, as when that is done from the end.
    /// Looking only at powers of two keeps this amortised O(1).
    pub(super) fn densify_if_full(&mut self, array: Object) {
        if array.kind() != Kind::Array || !array.shape().is_volatile() {
            return;
        }
        let (shape, length) = (self.shape_of(array), array.length() as usize);
        let keys = shape.len();
        let is_ordinary = |(key, property): (&Key, hidden_class_shapes::Property<Attributes>)| {
            property.attributes == if *key == self.names.length { LENGTH } else { Attributes::PLAIN }
        };
        let due =
            array.is_irregular() && keys >= 64 && keys.is_power_of_two() && length <= MAX_DENSE.min(keys * 8);
        if !due || !shape.iter().all(is_ordinary) {
            return;
        }
        let sparse: Vec<_> =
            shape.iter().filter_map(|(key, p)| Some((key.as_index()?, array.slot(p.slot)))).collect();
        sparse.iter().rev().for_each(|&(index, _)| self.remove_property(array, Key::index(index)));
        let elements = self.resize_elements(array, length);
        sparse.into_iter().for_each(|(index, value)| elements.set(&mut self.heap, index as usize, value));
        array.set_irregular(false);
    }
}
