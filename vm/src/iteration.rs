//! The iteration protocol, from Rust.
//!
//! A built-in iterator has a [`Stepper`], of which its `next` method is made. Whoever finds that method
//! runs the stepper directly, and no result object is made.

use hidden_class_heap::{Attributes, Key, Kind, Object, Value};
use hidden_class_shapes::Slot;

use crate::exception::{JsResult, Thrown};
use crate::function::{self, Args, Native, as_function};
use crate::message::is_not;
use crate::object::Known;
use crate::vm::Vm;

/// Advances a built-in iterator, which may be any value, and gives its next value unless it is done.
pub(crate) type Stepper = fn(&mut Vm, Value) -> JsResult<Option<Value>>;

/// An iterator, and the `next` that it had at the start.
#[derive(Clone, Copy)]
pub(crate) struct Iteration {
    pub(crate) iterator: Object,
    pub(crate) next: Value,
}

/// The code of every built-in `next`. Its data is a place in [`Vm::steppers`].
pub(crate) fn next(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let stepper = vm.stepper_of(args.callee.into()).expect("a built-in next has a stepper");
    let value = stepper(vm, args.this)?;
    Ok(vm.iterator_result(value.unwrap_or(Value::UNDEFINED), value.is_none()).into())
}

impl Vm {
    #[inline]
    pub(crate) fn stepper_of(&self, next: Value) -> Option<Stepper> {
        let next = next.as_object().filter(|&next| Native::of(next) == Some(function::NEXT))?;
        self.steppers.get(next.field(function::DATA).as_int()? as usize).copied()
    }

    /// `{ value, done }`
    #[inline]
    pub(crate) fn iterator_result(&mut self, value: Value, done: bool) -> Object {
        let (shape, values) = (self.realm.iterator_result, [value, done.into()]);
        let result = self.heap.plain(shape, 2);
        values
            .into_iter()
            .zip(0..)
            .for_each(|(value, slot)| result.set_slot(&mut self.heap, Slot(slot), value));
        result
    }

    /// Starts to iterate over a value.
    pub(crate) fn get_iterator(&mut self, iterable: Value) -> JsResult<Iteration> {
        let method =
            if iterable.is_nullish() { iterable } else { self.get_known_of(iterable, Known::Iterator)? };
        self.get_iterator_from(iterable, method)
    }

    /// Like `get_iterator`, where `iterable[Symbol.iterator]` has been read already.
    pub(crate) fn get_iterator_from(&mut self, iterable: Value, method: Value) -> JsResult<Iteration> {
        if as_function(method).is_none() {
            return Err(is_not(self, iterable, "iterable"));
        }
        let iterator = self.call(method, iterable, &[])?;
        let iterator = self.protocol_object(iterator, "Symbol.iterator")?;
        Ok(Iteration { iterator, next: self.get_known(iterator, Known::Next)? })
    }

    /// The next value, unless the iterator is done. After an error it must not be closed.
    #[inline]
    pub(crate) fn iterator_step(&mut self, iteration: Iteration) -> JsResult<Option<Value>> {
        if let Some(stepper) = self.stepper_of(iteration.next) {
            return stepper(self, iteration.iterator.into());
        }
        let result = self.call(iteration.next, iteration.iterator.into(), &[])?;
        self.read_iterator_result(result)
    }

    /// Like `iterator_step`, but does not read the value.
    pub(crate) fn iterator_skip(&mut self, iteration: Iteration) -> JsResult<Option<()>> {
        let result = self.call(iteration.next, iteration.iterator.into(), &[])?;
        let result = self.protocol_object(result, "next")?;
        Ok((!self.get_known(result, Known::Done)?.is_truthy()).then_some(()))
    }

    /// The value in what `next` has returned, unless it says that it is done.
    #[inline]
    pub(crate) fn read_iterator_result(&mut self, result: Value) -> JsResult<Option<Value>> {
        let result = self.protocol_object(result, "next")?;
        if self.get_known(result, Known::Done)?.is_truthy() {
            return Ok(None);
        }
        self.get_known(result, Known::Value).map(Some)
    }

    /// Tells an iterator that is not done that it is no longer wanted.
    pub(crate) fn close_iterator(&mut self, iterator: Object) -> JsResult<()> {
        let method = self.get_known(iterator, Known::Return)?;
        if !method.is_nullish() {
            let result = self.call(method, iterator.into(), &[])?;
            self.protocol_object(result, "return")?;
        }
        Ok(())
    }

    /// Like `close_iterator`, because of an exception, which stays pending whatever the iterator does.
    #[cold]
    pub(crate) fn abandon_iterator(&mut self, iterator: Object, _: Thrown) -> Thrown {
        let exception = self.exception.value();
        let _ = self.close_iterator(iterator);
        self.rethrow(exception)
    }

    /// Shows `visit` each value of an iterable, and closes the iterator if `visit` throws.
    #[inline]
    pub(crate) fn iterate(
        &mut self,
        iterable: Value,
        mut visit: impl FnMut(&mut Self, Value) -> JsResult<()>,
    ) -> JsResult<()> {
        let Some(array) = self.untouched_array(iterable) else {
            let iteration = self.get_iterator(iterable)?;
            return self.drain(iteration, visit);
        };
        // The iterator is made only if `visit` throws, since that may have given it a `return`.
        let mut index = 0;
        while index < array.length() {
            self.poll()?;
            let value = self.get(array, Key::index(index))?;
            index += 1;
            if let Err(thrown) = visit(self, value) {
                let iterator = self.array_iterator_at(array, index);
                return Err(self.abandon_iterator(iterator, thrown));
            }
        }
        Ok(())
    }

    /// Like `iterate`, for an iteration that has begun.
    #[inline]
    pub(crate) fn drain(
        &mut self,
        iteration: Iteration,
        mut visit: impl FnMut(&mut Self, Value) -> JsResult<()>,
    ) -> JsResult<()> {
        while let Some(value) = self.iterator_step(iteration)? {
            visit(self, value).map_err(|thrown| self.abandon_iterator(iteration.iterator, thrown))?;
        }
        Ok(())
    }

    /// Appends the values of an iterable to a new array: `[…array, ...iterable]`.
    pub(crate) fn append_all(&mut self, array: Object, iterable: Value) -> JsResult<()> {
        if let Some(source) = self.untouched_array(iterable)
            && self.append_elements(array, source)
        {
            return Ok(());
        }
        self.iterate(iterable, |vm, value| vm.checked_push(array, value))
    }

    /// The value, if it is an array over which iteration would, as things are now, only read each index
    /// below the length in turn, and closing would do nothing. No script runs.
    #[inline]
    pub(crate) fn untouched_array(&mut self, value: Value) -> Option<Object> {
        let array = value.as_object().filter(|object| object.kind() == Kind::Array)?;
        let (prototype, [values, next]) = (self.realm.array_iterator_prototype, self.realm.array_iteration);
        let untouched = self.peek(array, Known::Iterator)? == values
            && self.peek(prototype, Known::Next)? == next
            && self.peek(prototype, Known::Return)?.is_undefined();
        untouched.then_some(array)
    }

    /// Gives the prototype of some built-in iterators its `next`, and returns that.
    pub(crate) fn install_next(&mut self, prototype: Object, stepper: Stepper) -> Object {
        self.steppers.push(stepper);
        let (name, place) = (self.names.next, Value::int(self.steppers.len() as i32 - 1));
        let next = self.new_native(function::NEXT, name.stored(), 0.0, place);
        self.add_property(prototype, name, next.into(), Attributes::HIDDEN);
        next
    }

    #[inline]
    pub(crate) fn protocol_object(&mut self, result: Value, method: &str) -> JsResult<Object> {
        result.as_object().ok_or_else(|| {
            let shown = self.show(result);
            self.type_error(format_args!("The result of an iterator's {method} is {shown}, not an object"))
        })
    }
}
