//! Anything like an array: an object, and the length that it had when a method began.

use std::ops::Range;

use hidden_class_heap::{Key, Kind, Object, Value, Values};

use super::seek::{Direction, seek, seek_pair};
use crate::builtins::argument::{self, MAX_SAFE_INTEGER, as_kind};
use crate::exception::JsResult;
use crate::object::MAX_DENSE;
use crate::vm::Vm;

#[derive(Clone, Copy)]
pub(super) struct List {
    pub(super) object: Object,
    pub(super) length: u64,
}

impl From<List> for Value {
    #[inline]
    fn from(list: List) -> Self {
        list.object.into()
    }
}

/// An index or length as a number.
#[inline]
pub(super) fn number(index: u64) -> Value {
    i32::try_from(index).map_or_else(|_| Value::double(index as f64), Value::int)
}

/// Beyond the indices of arrays, a position is a string like any other.
#[inline]
pub(in crate::builtins) fn key(vm: &mut Vm, index: u64) -> Key {
    if index <= Key::MAX_INDEX.into() { Key::index(index as u32) } else { vm.key(&index.to_string()) }
}

/// A length that is about to be given to a list.
pub(super) fn checked_length(vm: &mut Vm, length: u64) -> JsResult<u64> {
    if length <= MAX_SAFE_INTEGER {
        Ok(length)
    } else {
        Err(vm.type_error("The length would exceed 2^53 - 1"))
    }
}

impl List {
    #[inline(always)]
    pub(super) fn of(vm: &mut Vm, value: Value) -> JsResult<Self> {
        match as_kind(value, Kind::Array) {
            Some(object) => Ok(Self { object, length: object.length().into() }),
            None => Self::of_any(vm, value),
        }
    }

    fn of_any(vm: &mut Vm, value: Value) -> JsResult<Self> {
        let object = vm.to_object(value)?;
        Ok(Self { object, length: vm.length_of(object)? })
    }

    /// A new array of holes, or a `RangeError`.
    pub(super) fn array(vm: &mut Vm, length: u64) -> JsResult<Self> {
        let valid = vm.to_array_length(number(length))?;
        Ok(Self { object: vm.new_array_of_length(valid), length })
    }

    /// `new constructor(length)`
    pub(super) fn construct(vm: &mut Vm, constructor: Object, length: u64) -> JsResult<Self> {
        let made = vm.construct(constructor.into(), &[number(length)], constructor)?;
        Ok(Self { object: argument::object(vm, made)?, length })
    }

    /// The value at an index, if it is among the object's elements.
    #[inline]
    pub(super) fn element(self, index: u64) -> Option<Value> {
        self.object.elements()?.get(index as usize)?.present()
    }

    /// The elements, if they are [regular](Vm::regular_elements) and reach to `end`.
    #[inline]
    pub(super) fn dense(self, vm: &Vm, end: u64) -> Option<Values> {
        vm.regular_elements(self.object).filter(|elements| end <= elements.len() as u64)
    }

    /// Whether it is an array that no script has made shorter since the method began.
    #[inline]
    pub(super) fn is_intact(self) -> bool {
        u64::from(self.object.length()) >= self.length
    }

    /// Like `dense`, but makes room and lengthens the array if need be.
    #[inline]
    pub(super) fn reserve(self, vm: &mut Vm, end: u64) -> Option<Values> {
        let mut elements = vm.regular_elements(self.object)?;
        if end > elements.len() as u64 {
            let end = (end <= MAX_DENSE as u64).then_some(end as usize)?;
            vm.admit(end * 8).ok()?;
            elements = vm.resize_elements(self.object, end.max(elements.len() + elements.len() / 2));
        }
        self.object.set_length(self.object.length().max(end as u32));
        Some(elements)
    }

    /// Whether the index is present, or only a proxy could tell.
    #[inline]
    pub(super) fn may_have(self, vm: &mut Vm, index: u64) -> bool {
        self.element(index).is_some() || {
            let key = key(vm, index);
            vm.may_have(self.object, key)
        }
    }

    #[inline]
    pub(super) fn get(self, vm: &mut Vm, index: u64) -> JsResult {
        if let Some(value) = self.element(index) {
            return Ok(value);
        }
        vm.poll()?;
        let key = key(vm, index);
        vm.get(self.object, key)
    }

    /// The value at an index, unless that is a hole.
    #[inline]
    pub(super) fn present(self, vm: &mut Vm, index: u64) -> JsResult<Option<Value>> {
        if let Some(value) = self.element(index) {
            return Ok(Some(value));
        }
        let key = key(vm, index);
        // The values of a frozen array are keys of its shape.
        if let Some(value) = vm.own_data(self.object, key) {
            return Ok(Some(value));
        }
        vm.has(self.object, key)?.then(|| vm.get(self.object, key)).transpose()
    }

    /// Takes indices from one end of `rest` up to the first that is no hole, and returns it with its value.
    #[inline]
    pub(super) fn next(
        self,
        vm: &mut Vm,
        rest: &mut Range<u64>,
        direction: Direction,
    ) -> JsResult<Option<(u64, Value)>> {
        let Some(index) = direction.take(rest) else { return Ok(None) };
        if let Some(value) = self.element(index) {
            return Ok(Some((index, value)));
        }
        // Only a copy is lent, so that the caller's loop can keep its range in registers.
        let mut copy = rest.clone();
        let next = self.next_from(vm, index, &mut copy, direction);
        *rest = copy;
        next
    }

    /// Like `next`, upwards, for a method that reads every index without testing for it, and to which
    /// `undefined` is nothing.
    #[inline]
    pub(super) fn next_read(self, vm: &mut Vm, rest: &mut Range<u64>) -> JsResult<Option<(u64, Value)>> {
        let first = (!rest.is_empty() && self.element(rest.start).is_some()).then_some(rest.start);
        let Some(index) = first.or_else(|| seek(vm, self.object, rest.clone(), Direction::Up)) else {
            return Ok(None);
        };
        rest.start = index + 1;
        Ok(Some((index, self.get(vm, index)?)))
    }

    /// The rest of `next`, for a first index that is not among the elements.
    #[inline(never)]
    fn next_from(
        self,
        vm: &mut Vm,
        mut index: u64,
        rest: &mut Range<u64>,
        direction: Direction,
    ) -> JsResult<Option<(u64, Value)>> {
        loop {
            if let Some(value) = self.present(vm, index)? {
                return Ok(Some((index, value)));
            }
            let Some(found) = seek(vm, self.object, rest.clone(), direction) else { return Ok(None) };
            (index, *rest) = (found, direction.after(rest, found));
        }
    }

    /// Writes an element where it is certain that nothing else need happen, and returns whether it did.
    #[inline(always)]
    fn try_write(self, vm: &mut Vm, index: u64, value: Value) -> bool {
        let Some(elements) = self.dense(vm, index + 1) else { return false };
        elements.set(&mut vm.heap, index as usize, value);
        self.object.set_length(self.object.length().max(index as u32 + 1));
        true
    }

    /// Assigns as strict code does.
    #[inline]
    pub(super) fn set(self, vm: &mut Vm, index: u64, value: Value) -> JsResult<()> {
        if self.try_write(vm, index, value) {
            return Ok(());
        }
        vm.poll()?;
        let key = key(vm, index);
        vm.set(self.object, key, value, true)
    }

    /// Defines a plain property, whatever setters there are.
    #[inline(always)]
    pub(super) fn create(self, vm: &mut Vm, index: u64, value: Value) -> JsResult<()> {
        if self.try_write(vm, index, value) { Ok(()) } else { self.create_anew(vm, index, value) }
    }

    #[inline(never)]
    fn create_anew(self, vm: &mut Vm, index: u64, value: Value) -> JsResult<()> {
        if index == self.object.length().into()
            && index < MAX_DENSE as u64
            && vm.regular_elements(self.object).is_some()
        {
            return vm.checked_push(self.object, value);
        }
        let key = key(vm, index);
        vm.create_property(self.object, key, value)
    }

    /// Assigns a value, or makes a hole.
    pub(super) fn set_or_delete(self, vm: &mut Vm, index: u64, value: Option<Value>) -> JsResult<()> {
        if let Some(value) = value {
            return self.set(vm, index, value);
        }
        let key = key(vm, index);
        vm.delete(self.object, key, true).map(drop)
    }

    pub(super) fn delete_range(
        self,
        vm: &mut Vm,
        mut rest: Range<u64>,
        direction: Direction,
    ) -> JsResult<()> {
        while let Some(index) = seek(vm, self.object, rest.clone(), direction) {
            self.set_or_delete(vm, index, None)?;
            rest = direction.after(&rest, index);
        }
        Ok(())
    }

    #[inline]
    pub(super) fn set_length(self, vm: &mut Vm, length: u64) -> JsResult<()> {
        match (vm.regular_elements(self.object), u32::try_from(length)) {
            (Some(_), Ok(length)) if length == self.object.length() => {}
            (Some(_), Ok(length)) => drop(vm.resize_array(self.object, length)),
            _ => vm.set(self.object, vm.names.length, number(length), true)?,
        }
        Ok(())
    }

    /// Moves the values and holes of `source` to the indices from `to` on, in an order that scripts can see.
    #[inline]
    pub(super) fn move_range(
        self,
        vm: &mut Vm,
        source: Range<u64>,
        to: u64,
        direction: Direction,
    ) -> JsResult<()> {
        let (from, count) = (source.start, source.end - source.start);
        if count == 0 {
            return Ok(());
        }
        if let Some(elements) =
            self.dense(vm, source.end).filter(|_| self.is_intact()).and_then(|_| self.reserve(vm, to + count))
        {
            elements.copy_from(&mut vm.heap, to as usize, elements, from as usize..source.end as usize);
            return Ok(());
        }
        let mut rest = source;
        let target = |index: u64| index + to - from;
        while let Some(index) =
            seek_pair(vm, self, rest.clone(), direction, target, |index| index + from - to)
        {
            let value = self.present(vm, index)?;
            self.set_or_delete(vm, target(index), value)?;
            rest = direction.after(&rest, index);
        }
        Ok(())
    }

    /// Creates the values of `source` in a new list, from `to` on.
    #[inline]
    pub(super) fn copy_range(self, vm: &mut Vm, source: Range<u64>, target: Self, to: u64) -> JsResult<()> {
        let (from, count) = (source.start, source.end - source.start);
        // Where a sparse array came first, room up to `to` would be wasted.
        if let Some(elements) = self.dense(vm, source.end).filter(|_| {
            count > 0 && u64::from(target.object.length()) <= to && target.dense(vm, to).is_some()
        }) && let Some(room) = target.reserve(vm, to + count)
        {
            room.copy_from(&mut vm.heap, to as usize, elements, from as usize..source.end as usize);
            return Ok(());
        }
        let mut rest = source;
        while let Some((index, value)) = self.next(vm, &mut rest, Direction::Up)? {
            target.create(vm, to + index - from, value)?;
        }
        Ok(())
    }
}
