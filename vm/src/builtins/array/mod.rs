//! `Array`.
//!
//! Each method is written once, for anything like an array, in terms of [`List`]. The fast paths are in
//! the list's operations, each of which looks at the array afresh, since a script may have changed it.

mod changed;
mod copy;
mod iterate;
mod iterator;
mod join;
mod list;
#[cfg(feature = "jit")]
pub(crate) mod loops;
mod mutate;
mod search;
mod seek;
mod sort;

use hidden_class_heap::{Attributes, Object, Value};

pub(super) use self::list::key as key_at;
use self::list::{List, number};
use self::seek::Direction::{Down, Up};
use super::argument::{callable, given, new_prototype};
use super::define::{self, Method};
use crate::exception::JsResult;
use crate::function::{Args, as_constructor};
use crate::object::Known;
use crate::vm::Vm;

const FUNCTIONS: &[Method] =
    &[("from", 1, from), ("isArray", 1, |vm, args| vm.is_array(args.get(0)).map(Value::from)), ("of", 0, of)];

const METHODS: &[Method] = &[
    ("at", 1, search::at),
    ("concat", 1, copy::concat),
    ("copyWithin", 2, mutate::copy_within),
    ("every", 1, |vm, args| iterate::any_gives(vm, args, false).map(|found| (!found).into())),
    ("fill", 1, mutate::fill),
    ("filter", 1, iterate::filter),
    ("find", 1, |vm, args| search::find(vm, args, Up)),
    ("findIndex", 1, |vm, args| search::find_index(vm, args, Up)),
    ("findLast", 1, |vm, args| search::find(vm, args, Down)),
    ("findLastIndex", 1, |vm, args| search::find_index(vm, args, Down)),
    ("flat", 0, changed::flat),
    ("flatMap", 1, changed::flat_map),
    ("forEach", 1, iterate::for_each),
    ("includes", 1, search::includes),
    ("indexOf", 1, search::index_of),
    ("lastIndexOf", 1, search::last_index_of),
    ("map", 1, iterate::map),
    ("pop", 0, mutate::pop),
    ("push", 1, mutate::push),
    ("reduce", 1, |vm, args| iterate::reduce(vm, args, Up)),
    ("reduceRight", 1, |vm, args| iterate::reduce(vm, args, Down)),
    ("reverse", 0, mutate::reverse),
    ("shift", 0, mutate::shift),
    ("slice", 2, copy::slice),
    ("some", 1, |vm, args| iterate::any_gives(vm, args, true).map(Value::from)),
    ("sort", 1, sort::sort),
    ("splice", 2, mutate::splice),
    ("toReversed", 0, changed::to_reversed),
    ("toSorted", 1, sort::to_sorted),
    ("toSpliced", 2, changed::to_spliced),
    ("toString", 0, join::to_string),
    ("unshift", 1, mutate::unshift),
    ("with", 2, changed::with),
];

/// The methods that a `with` statement does not see.
#[rustfmt::skip]
const UNSCOPABLE: &[&str] = &[
    "at", "copyWithin", "entries", "fill", "find", "findIndex", "findLast", "findLastIndex", "flat", "flatMap",
    "includes", "keys", "toReversed", "toSorted", "toSpliced", "values",
];

pub(super) fn install(vm: &mut Vm) {
    let prototype = vm.realm.array_prototype;
    let array = define::constructor(vm, ("Array", 1, construct), prototype);
    vm.realm.array_constructor = array.into();
    vm.heap.tenure(array.into());
    define::methods(vm, array, FUNCTIONS);
    define::methods(vm, prototype, METHODS);
    define::species(vm, array);
    iterator::install(vm);
    join::install(vm);
    let hidden = vm.new_object_from(None);
    UNSCOPABLE.iter().for_each(|name| define::property(vm, hidden, name, Value::TRUE, Attributes::PLAIN));
    vm.add_property(prototype, vm.symbols.unscopables, hidden.into(), Attributes::CONFIGURABLE);
}

fn construct(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let prototype = new_prototype(vm, args)?;
    let array = match *args.values {
        [length] if length.as_number().is_some() => {
            let length = vm.to_array_length(length)?;
            vm.new_array_of_length(length)
        }
        _ => vm.new_array(args.values),
    };
    if prototype != vm.realm.array_prototype {
        vm.set_prototype(array, Some(prototype))?;
    }
    Ok(array.into())
}

fn of(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let Some(constructor) = other_constructor(vm, args.this) else {
        return Ok(vm.new_array(args.values).into());
    };
    let list = List::construct(vm, constructor, args.values.len() as u64)?;
    args.values.iter().zip(0..).try_for_each(|(&value, index)| list.create(vm, index, value))?;
    list.set_length(vm, list.length)?;
    Ok(list.into())
}

fn from(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let (source, constructor) = (args.get(0), other_constructor(vm, args.this));
    let map = given(args.get(1)).map(|function| callable(vm, function)).transpose()?;
    if constructor.is_none() && map.is_none() && vm.untouched_array(source).is_some() {
        let array = vm.new_array(&[]);
        return vm.append_all(array, source).map(|()| array.into());
    }
    let add = |vm: &mut Vm, list: List, index, value| {
        let value = map.map_or(Ok(value), |map| vm.call(map, args.get(2), &[value, number(index)]))?;
        list.create(vm, index, value)
    };
    let method = vm.get_known_of(source, Known::Iterator)?;
    let list = if method.is_nullish() {
        let source = List::of(vm, source)?;
        let list = match constructor {
            Some(constructor) => List::construct(vm, constructor, source.length)?,
            None => List::array(vm, source.length)?,
        };
        for index in 0..source.length {
            let value = source.get(vm, index)?;
            add(vm, list, index, value)?;
        }
        list
    } else {
        callable(vm, method)?;
        let made =
            constructor.map(|constructor| vm.construct(constructor.into(), &[], constructor)).transpose()?;
        let mut list =
            List { object: made.and_then(Value::as_object).unwrap_or_else(|| vm.new_array(&[])), length: 0 };
        let iteration = vm.get_iterator_from(source, method)?;
        vm.drain(iteration, |vm, value| add(vm, list, list.length, value).map(|()| list.length += 1))?;
        list
    };
    list.set_length(vm, list.length)?;
    Ok(list.into())
}

/// The receiver of `of` or `from`, if it is a constructor other than `Array`.
#[inline]
fn other_constructor(vm: &Vm, this: Value) -> Option<Object> {
    as_constructor(this).filter(|_| this != vm.realm.array_constructor)
}
