//! `Map`, `Set`, `WeakMap` and `WeakSet`. Each method is written once, generic over which of them it is for.

mod iterator;
mod table;

use hidden_class_heap::{Kind, Object, Origin, Value};

pub(super) use self::iterator::preview;
pub(super) use self::table::Table;
use super::argument::{self, callable, is_not, new_prototype, require_new, wrong_receiver};
use super::define::{self, Method};
use super::object::{group, read_entry};
use super::quick::{self, quick};
use crate::exception::JsResult;
use crate::function::Args;
use crate::object::Known;
use crate::vm::Vm;

const MAP: u8 = 0;
const SET: u8 = 1;
const WEAK_MAP: u8 = 2;
const WEAK_SET: u8 = 3;

const fn kind(which: u8) -> Kind {
    [Kind::Map, Kind::Set, Kind::WeakMap, Kind::WeakSet][which as usize]
}

const fn has_values(which: u8) -> bool {
    matches!(which, MAP | WEAK_MAP)
}

pub(super) fn install(vm: &mut Vm) {
    let (map, prototype) = install_iterable::<MAP>(vm, "Map");
    define::methods_with(vm, map, &[("groupBy", 2, group_by)], prototype.into());
    quick::install(
        vm,
        prototype,
        &[("get", quick!(get::<MAP>, is::<MAP>)), ("has", quick!(has::<MAP>, is::<MAP>))],
    );
    let (_, prototype) = install_iterable::<SET>(vm, "Set");
    quick::install(vm, prototype, &[("has", quick!(has::<SET>, is::<SET>))]);
    install_class::<WEAK_MAP>(vm, "WeakMap");
    install_class::<WEAK_SET>(vm, "WeakSet");
}

/// Returns the constructor and its prototype.
fn install_class<const K: u8>(vm: &mut Vm, name: &'static str) -> (Object, Object) {
    let prototype = vm.new_object(0);
    let constructor = define::constructor(vm, (name, 0, construct::<K>), prototype);
    let own: &[Method] =
        if has_values(K) { &[("get", 1, get::<K>), ("set", 2, set::<K>)] } else { &[("add", 1, set::<K>)] };
    define::methods(vm, prototype, own);
    define::methods(vm, prototype, &[("has", 1, has::<K>), ("delete", 1, delete::<K>)]);
    define::tag(vm, prototype, name);
    (constructor, prototype)
}

fn install_iterable<const K: u8>(vm: &mut Vm, name: &'static str) -> (Object, Object) {
    let (constructor, prototype) = install_class::<K>(vm, name);
    define::species(vm, constructor);
    let methods: [Method; _] =
        [("clear", 0, clear::<K>), ("forEach", 1, for_each::<K>), ("get size", 0, size::<K>)];
    define::methods(vm, prototype, &methods);
    iterator::install::<K>(vm, prototype);
    (constructor, prototype)
}

#[inline(always)]
fn is<const K: u8>(_: &Vm, [this, ..]: [Value; 3]) -> bool {
    Table::of(this, kind(K)).is_some()
}

#[inline]
fn this_table<const K: u8>(vm: &mut Vm, args: &Args<'_>) -> JsResult<Table> {
    Table::of(args.this, kind(K))
        .ok_or_else(|| wrong_receiver(vm, args, format_args!("a {}", kind(K).class())))
}

fn construct<const K: u8>(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    require_new(vm, args)?;
    let prototype = new_prototype(vm, args)?;
    let table = Table::new(vm, prototype, kind(K));
    let collection = table.object();
    if !args.get(0).is_nullish() {
        let adder = vm.get_known(collection, if has_values(K) { Known::Set } else { Known::Add })?;
        let adder = callable(vm, adder)?;
        let is_original = vm.runs(adder, set::<K>);
        if let Some(array) = argument::as_kind(args.get(0), Kind::Array) {
            table.reserve(&mut vm.heap, array.length() as usize);
        }
        vm.iterate(args.get(0), |vm, item| {
            let pair = if has_values(K) { read_entry(vm, item)? } else { [item, Value::UNDEFINED] };
            if is_original {
                return insert::<K>(vm, table, pair).and_then(|()| vm.admit(0));
            }
            vm.call(adder, collection.into(), &pair[..1 + usize::from(has_values(K))]).map(drop)
        })?;
    }
    Ok(collection.into())
}

#[inline(always)]
fn get<const K: u8>(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    Ok(this_table::<K>(vm, args)?.get(vm, args.get(0)).unwrap_or(Value::UNDEFINED))
}

#[inline(always)]
fn has<const K: u8>(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    Ok(this_table::<K>(vm, args)?.get(vm, args.get(0)).is_some().into())
}

/// `set` and `add`.
fn set<const K: u8>(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let table = this_table::<K>(vm, args)?;
    insert::<K>(vm, table, [args.get(0), args.get(1)]).map(|()| args.this)
}

#[inline]
fn insert<const K: u8>(vm: &mut Vm, table: Table, [key, value]: [Value; 2]) -> JsResult<()> {
    let can_die =
        key.as_object().is_some() || key.as_symbol().is_some_and(|key| key.origin() == Origin::Unique);
    if table.is_weak() && !can_die {
        return Err(is_not(vm, key, "an object or an unregistered symbol, which a weak key must be"));
    }
    table.set(vm, key, if has_values(K) { value } else { Value::UNDEFINED })
}

fn delete<const K: u8>(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    Ok(this_table::<K>(vm, args)?.delete(vm, args.get(0)).into())
}

fn clear<const K: u8>(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    this_table::<K>(vm, args)?.clear(&mut vm.heap);
    Ok(Value::UNDEFINED)
}

fn size<const K: u8>(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    Ok(Value::int(this_table::<K>(vm, args)?.size() as i32))
}

fn for_each<const K: u8>(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let (table, visit) = (this_table::<K>(vm, args)?, callable(vm, args.get(0))?);
    let visit = vm.repeated(args, visit, args.get(1));
    for [key, value] in table.entries() {
        visit.call(vm, [value, key, args.this])?;
    }
    Ok(Value::UNDEFINED)
}

fn group_by(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let prototype = vm.to_object(args.data())?;
    let groups = Table::new(vm, prototype, Kind::Map);
    group(vm, args, |vm, key| {
        if let Some(group) = groups.get(vm, key).and_then(Value::as_object) {
            return Ok(group);
        }
        let group = vm.new_array(&[]);
        groups.set(vm, key, group.into()).map(|()| group)
    })?;
    Ok(groups.object().into())
}
