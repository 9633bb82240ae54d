//! `Array`.
//!
//! Each method is written once, for anything like an array, in terms of [`List`]. The fast paths are in
//! the list's operations, each of which looks at the array afresh, since a script may have changed it.

mod copy;
mod iterate;
mod join;
mod list;
mod mutate;
mod search;
mod seek;
mod sort;

use hidden_class_heap::{Kind, Value};

use self::list::List;
use self::seek::Direction::{Down, Up};
use super::argument::{as_kind, new_prototype};
use super::define::{self, Method};
use crate::exception::JsResult;
use crate::function::{Args, is_constructor};
use crate::vm::Vm;

const FUNCTIONS: &[Method] =
    &[("isArray", 1, |_, args| Ok(as_kind(args.get(0), Kind::Array).is_some().into())), ("of", 0, of)];

const METHODS: &[Method] = &[
    ("at", 1, search::at),
    ("concat", 1, copy::concat),
    ("every", 1, |vm, args| iterate::any_gives(vm, args, false).map(|found| (!found).into())),
    ("fill", 1, mutate::fill),
    ("filter", 1, iterate::filter),
    ("find", 1, |vm, args| search::find(vm, args, Up)),
    ("findIndex", 1, |vm, args| search::find_index(vm, args, Up)),
    ("findLast", 1, |vm, args| search::find(vm, args, Down)),
    ("findLastIndex", 1, |vm, args| search::find_index(vm, args, Down)),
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
    ("toString", 0, join::to_string),
    ("unshift", 1, mutate::unshift),
];

pub(super) fn install(vm: &mut Vm) {
    let prototype = vm.realm.array_prototype;
    let array = define::constructor(vm, ("Array", 1, construct), prototype);
    define::methods(vm, array, FUNCTIONS);
    define::methods(vm, prototype, METHODS);
    join::install(vm);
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
    let Some(constructor) = args.this.as_object().filter(|&this| is_constructor(this)) else {
        return Ok(vm.new_array(args.values).into());
    };
    let list = List::construct(vm, constructor, args.values.len() as u64)?;
    args.values.iter().zip(0..).try_for_each(|(&value, index)| list.create(vm, index, value))?;
    list.set_length(vm, list.length)?;
    Ok(list.into())
}
