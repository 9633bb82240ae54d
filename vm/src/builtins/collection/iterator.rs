//! Iterators over a `Map` or a `Set`.

use hidden_class_heap::{Kind, Object, Value};

use super::table::{Cursor, Table};
use super::{kind, this_table};
use crate::builtins::argument::{as_kind, is_not};
use crate::builtins::define::{self, Method};
use crate::builtins::iterator::stepping_prototype;
use crate::exception::JsResult;
use crate::function::Args;
use crate::vm::Vm;

/// The fields: the collection, or `undefined` once it is done; the cursor; and what it gives.
const COLLECTION: usize = 0;
const LIST: usize = 1;
const ENTRY: usize = 2;
const GIVES: usize = 3;

const KEYS: Value = Value::int(0);
const VALUES: Value = Value::int(1);
const ENTRIES: Value = Value::int(2);

const fn iterator_kind(collection: Kind) -> Kind {
    if matches!(collection, Kind::Map) { Kind::MapIterator } else { Kind::SetIterator }
}

pub(super) fn install<const K: u8>(vm: &mut Vm, collections: Object) {
    let prototype = stepping_prototype(vm, &format!("{} Iterator", kind(K).class()), step::<K>);
    let methods: [Method; _] = [
        ("entries", 0, |vm, args| start::<K>(vm, args, ENTRIES)),
        ("values", 0, |vm, args| start::<K>(vm, args, VALUES)),
        ("keys", 0, |vm, args| start::<K>(vm, args, KEYS)),
    ];
    if kind(K) == Kind::Map {
        define::methods_with(vm, collections, &methods, prototype.into());
        define::alias(vm, collections, "[Symbol.iterator]", collections, "entries");
    } else {
        define::methods_with(vm, collections, &methods[..2], prototype.into());
        define::alias(vm, collections, "keys", collections, "values");
        define::alias(vm, collections, "[Symbol.iterator]", collections, "values");
    }
}

fn start<const K: u8>(vm: &mut Vm, args: &Args<'_>, gives: Value) -> JsResult {
    let (table, prototype) = (this_table::<K>(vm, args)?, vm.to_object(args.data())?);
    let fields = [table.object().into(), Value::UNDEFINED, Value::int(0), gives];
    Ok(vm.new_with_fields(prototype, iterator_kind(kind(K)), fields).into())
}

fn step<const K: u8>(vm: &mut Vm, this: Value) -> JsResult<Option<Value>> {
    let iterator = as_kind(this, iterator_kind(kind(K)))
        .ok_or_else(|| is_not(vm, this, &format!("an iterator of a {}", kind(K).class())))?;
    let mut cursor = cursor_of(iterator);
    let next = Table::of(iterator.field(COLLECTION), kind(K)).and_then(|table| table.next(&mut cursor));
    let Some([key, value]) = next else {
        [COLLECTION, LIST]
            .into_iter()
            .for_each(|field| iterator.set_field(&mut vm.heap, field, Value::UNDEFINED));
        return Ok(None);
    };
    iterator.set_field(&mut vm.heap, LIST, cursor.list.map_or(Value::UNDEFINED, Value::from));
    iterator.set_field(&mut vm.heap, ENTRY, Value::int(cursor.entry as i32));
    Ok(Some(match iterator.field(GIVES) {
        KEYS => key,
        VALUES => value,
        _ => vm.new_array(&[key, value]).into(),
    }))
}

/// Whether an iterator gives pairs, and what it has left. If it gives single values, each comes twice.
pub(in crate::builtins) fn preview(iterator: Object) -> (bool, impl Iterator<Item = [Value; 2]>) {
    let collection = if iterator.kind() == Kind::MapIterator { Kind::Map } else { Kind::Set };
    let (table, gives) = (Table::of(iterator.field(COLLECTION), collection), iterator.field(GIVES));
    let mut cursor = cursor_of(iterator);
    let rest = std::iter::from_fn(move || table?.next(&mut cursor)).map(move |[key, value]| match gives {
        KEYS => [key; 2],
        VALUES => [value; 2],
        _ => [key, value],
    });
    (gives == ENTRIES, rest)
}

fn cursor_of(iterator: Object) -> Cursor {
    let entry = iterator.field(ENTRY).as_int().unwrap_or_default() as usize;
    Cursor { list: iterator.field(LIST).as_values(), entry }
}
