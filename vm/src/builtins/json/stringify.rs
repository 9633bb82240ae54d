//! Writing values as JSON text.

use hidden_class_heap::{Flat, Key, Kind, Object, Str, Units, Value, Values, Variant};
use rustc_hash::FxHashSet;

use super::outermost_holder;
use super::quote::quote;
use crate::builtins::argument::{as_function, as_kind, clamped, unwrapped};
use crate::builtins::buffer::Buffer;
use crate::builtins::object::own_enumerable_keys;
use crate::exception::JsResult;
use crate::function::Args;
use crate::vm::Vm;

/// The most units of indentation for one level.
const MAX_GAP: usize = 10;

pub(super) fn stringify(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let mut writer = Writer {
        replacer: as_function(args.get(1)),
        keys: as_kind(args.get(1), Kind::Array).map(|array| listed_keys(vm, array)).transpose()?,
        gap: gap(vm, args.get(2))?,
        open: FxHashSet::default(),
        buffer: Buffer::default(),
    };
    let holder = outermost_holder(vm, args.get(0))?;
    let Some(value) = writer.prepare(vm, holder, vm.names.empty)? else { return Ok(Value::UNDEFINED) };
    writer.value(vm, value)?;
    writer.buffer.finish(vm)
}

/// A number or string object stands for what it converts to, and a boolean object for what it holds.
fn primitive(vm: &mut Vm, value: Value) -> JsResult {
    let Some(wrapper) = as_kind(value, Kind::Wrapper) else { return Ok(value) };
    match wrapper.field(0).variant() {
        Variant::Number(_) => vm.to_number(value).map(Value::number),
        Variant::String(_) => vm.to_string(value).map(Value::from),
        Variant::Boolean(boolean) => Ok(boolean.into()),
        _ => Ok(value),
    }
}

/// The strings and numbers of an array as [stored](Key::stored) keys, each once.
fn listed_keys(vm: &mut Vm, array: Object) -> JsResult<Values> {
    let set = vm.new_object_from(None);
    let mut keys = Vec::new();
    for index in 0..array.length() {
        let item = vm.get(array, Key::index(index))?;
        if matches!(unwrapped(item).variant(), Variant::Number(_) | Variant::String(_)) {
            let key = vm.to_key(item)?;
            if !vm.has(set, key)? {
                // The set also keeps the key alive.
                vm.create_property(set, key, Value::TRUE)?;
                keys.push(key.stored());
            }
        }
    }
    std::hint::black_box(set);
    Ok(vm.heap.values_from(&keys))
}

/// The indentation for one level, unless there is none.
fn gap(vm: &mut Vm, space: Value) -> JsResult<Option<Flat>> {
    let space = primitive(vm, space)?;
    let gap = match space.variant() {
        Variant::Number(_) => {
            let count = clamped(vm, space, MAX_GAP as u64)? as usize;
            vm.heap.string(Units::Latin1(&[b' '; MAX_GAP][..count]))
        }
        Variant::String(string) => {
            let text = vm.heap.flatten(string);
            vm.heap.string(text.units().slice(0..string.len().min(MAX_GAP)))
        }
        _ => return Ok(None),
    };
    Ok(gap.as_flat().filter(|_| !gap.is_empty()))
}

struct Writer {
    replacer: Option<Object>,
    /// The keys to write of every object, if the script has listed them.
    keys: Option<Values>,
    gap: Option<Flat>,
    /// The objects being written. Each is also in a local variable of [`Writer::nested`].
    open: FxHashSet<Object>,
    buffer: Buffer,
}

impl Writer {
    /// What is to be written for a property, if anything.
    #[inline]
    fn prepare(&self, vm: &mut Vm, holder: Object, key: Key) -> JsResult<Option<Value>> {
        let mut value = vm.get(holder, key)?;
        if let Some(object) = value.as_object()
            && let Some(method) = as_function(vm.get(object, vm.names.to_json)?)
        {
            let name = vm.key_to_string(key);
            value = vm.call(method.into(), value, &[name.into()])?;
        }
        if let Some(replacer) = self.replacer {
            let name = vm.key_to_string(key);
            value = vm.call(replacer.into(), holder.into(), &[name.into(), value])?;
        }
        let is_written = !value.is_undefined() && value.as_symbol().is_none() && as_function(value).is_none();
        is_written.then(|| primitive(vm, value)).transpose()
    }

    fn value(&mut self, vm: &mut Vm, value: Value) -> JsResult<()> {
        match value.variant() {
            Variant::Object(object) => self.nested(vm, object)?,
            Variant::String(string) => quote(&mut self.buffer, vm.heap.flatten(string).units()),
            Variant::Number(number) if number.is_finite() => self.buffer.push_number(number),
            Variant::Boolean(true) => self.buffer.push_ascii("true"),
            Variant::Boolean(false) => self.buffer.push_ascii("false"),
            _ => self.buffer.push_ascii("null"),
        }
        self.buffer.check(vm)
    }

    fn nested(&mut self, vm: &mut Vm, object: Object) -> JsResult<()> {
        vm.check_stack()?;
        if !self.open.insert(object) {
            return Err(vm.type_error("Converting circular structure to JSON"));
        }
        let is_array = object.kind() == Kind::Array;
        self.buffer.push_ascii(if is_array { "[" } else { "{" });
        let start = self.buffer.len();
        if is_array { self.elements(vm, object) } else { self.properties(vm, object) }?;
        self.open.remove(&object);
        if self.buffer.len() > start {
            self.new_line();
        }
        self.buffer.push_ascii(if is_array { "]" } else { "}" });
        Ok(())
    }

    fn elements(&mut self, vm: &mut Vm, array: Object) -> JsResult<()> {
        // Each element takes at least a digit and a comma.
        if array.length() as usize > Str::MAX_LEN / 2 {
            return Err(vm.string_too_long());
        }
        for index in 0..array.length() {
            let value = self.prepare(vm, array, Key::index(index))?;
            self.start_item(index == 0);
            self.value(vm, value.unwrap_or(Value::NULL))?;
        }
        Ok(())
    }

    fn properties(&mut self, vm: &mut Vm, object: Object) -> JsResult<()> {
        let mut is_first = true;
        for key in self.keys.unwrap_or_else(|| own_enumerable_keys(vm, object)).iter().map(Key::from_stored) {
            let Some(value) = self.prepare(vm, object, key)? else { continue };
            self.start_item(std::mem::take(&mut is_first));
            let name = vm.key_to_string(key);
            quote(&mut self.buffer, vm.heap.flatten(name).units());
            self.buffer.push_ascii(":");
            if self.gap.is_some() {
                self.buffer.push_ascii(" ");
            }
            self.value(vm, value)?;
        }
        Ok(())
    }

    #[inline]
    fn start_item(&mut self, is_first: bool) {
        if !is_first {
            self.buffer.push_ascii(",");
        }
        self.new_line();
    }

    #[inline]
    fn new_line(&mut self) {
        if let Some(gap) = self.gap {
            self.buffer.push_ascii("\n");
            self.buffer.fill(gap.units(), gap.units().len() * self.open.len());
        }
    }
}
