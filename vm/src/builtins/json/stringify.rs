//! Writing values as JSON text.

use hidden_class_heap::{Flat, Key, Kind, Object, Str, Units, Value, Values, Variant};
use rustc_hash::FxHashSet;

use super::outermost_holder;
use super::quote::quote;
use crate::builtins::argument::{as_function, as_kind, clamped, unwrapped};
use crate::builtins::array::key_at;
use crate::builtins::buffer::Buffer;
use crate::exception::JsResult;
use crate::function::Args;
use crate::object::Known;
use crate::vm::Vm;

/// The most units of indentation for one level.
const MAX_GAP: usize = 10;

pub(in crate::builtins) fn stringify(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let mut writer = Writer {
        replacer: as_function(args.get(1)),
        keys: listed_keys(vm, args.get(1))?,
        gap: gap(vm, args.get(2))?,
        open: Open::default(),
        buffer: Buffer::default(),
    };
    let value = args.get(0);
    // Only a replacer sees the holder.
    let holder = if writer.replacer.is_some() { outermost_holder(vm, value)? } else { vm.realm.global };
    let Some(value) = writer.prepare(vm, holder, vm.names.empty, value)? else { return Ok(Value::UNDEFINED) };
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

/// An instance of a value class stands for its payload, unless it has a `toJSON`.
#[cold]
fn payload(vm: &mut Vm, key: Key, mut value: Value) -> JsResult {
    let mut converted = false;
    while let Some(instance) = value.as_instance() {
        let method = if converted { None } else { as_function(vm.get_known_of(value, Known::ToJson)?) };
        converted |= method.is_some();
        value = match method {
            Some(method) => {
                let name = vm.key_to_value(key);
                vm.call(method.into(), value, &[name])?
            }
            None => instance.payload(),
        };
    }
    Ok(value)
}

/// The strings and numbers of an array as [stored](Key::stored) keys, each once.
fn listed_keys(vm: &mut Vm, list: Value) -> JsResult<Option<Values>> {
    if as_function(list).is_some() || !vm.is_array(list)? {
        return Ok(None);
    }
    let (list, keys, mut seen) = (vm.to_object(list)?, vm.new_array(&[]), FxHashSet::default());
    for index in 0..vm.length_of(list)? {
        vm.poll()?;
        let key = key_at(vm, index);
        let item = vm.get(list, key)?;
        if matches!(unwrapped(item).variant(), Variant::Number(_) | Variant::String(_)) {
            let name = vm.to_string(item)?;
            let key = vm.heap.intern(name);
            if seen.insert(key) {
                vm.push(keys, key.stored());
            }
        }
    }
    Ok(Some(vm.elements_of(keys)))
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

/// The objects being written. Each is also in a local variable of [`Writer::nested`].
#[derive(Default)]
struct Open {
    depth: usize,
    /// The outermost, which are few enough to search in turn.
    outer: [Option<Object>; 16],
    inner: FxHashSet<Object>,
}

impl Open {
    /// Returns whether the object was not open yet.
    #[inline]
    fn enter(&mut self, object: Object) -> bool {
        let is_new = !self.outer.iter().take(self.depth).any(|&outer| outer == Some(object));
        self.depth += 1;
        match self.outer.get_mut(self.depth - 1) {
            Some(place) => *place = Some(object),
            None => return is_new && self.inner.insert(object),
        }
        is_new
    }

    #[inline]
    fn leave(&mut self, object: Object) {
        self.depth -= 1;
        if self.depth >= self.outer.len() {
            self.inner.remove(&object);
        }
    }
}

struct Writer {
    replacer: Option<Object>,
    /// The keys to write of every object, if the script has listed them.
    keys: Option<Values>,
    gap: Option<Flat>,
    open: Open,
    buffer: Buffer,
}

impl Writer {
    /// What is to be written for a property that has this value, if anything.
    #[inline(always)]
    fn prepare(&self, vm: &mut Vm, holder: Object, key: Key, mut value: Value) -> JsResult<Option<Value>> {
        if value.as_instance().is_some() {
            value = payload(vm, key, value)?;
        }
        if let Some(object) = value.as_object()
            && let Some(method) = as_function(vm.get_known(object, Known::ToJson)?)
        {
            let name = vm.key_to_value(key);
            value = vm.call(method.into(), value, &[name])?;
        }
        if let Some(replacer) = self.replacer {
            let name = vm.key_to_value(key);
            value = vm.call(replacer.into(), holder.into(), &[name, value])?;
            value = payload(vm, key, value)?;
        }
        match value.as_object() {
            Some(object) if object.kind() == Kind::Wrapper => primitive(vm, value).map(Some),
            Some(object) => Ok((!object.is_callable()).then_some(value)),
            None => Ok((!value.is_undefined() && value.as_symbol().is_none()).then_some(value)),
        }
    }

    #[inline]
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

    #[inline(never)]
    fn nested(&mut self, vm: &mut Vm, object: Object) -> JsResult<()> {
        vm.check_stack()?;
        let is_array = vm.is_array(object.into())?;
        if !self.open.enter(object) {
            return Err(vm.type_error(super::CIRCULAR));
        }
        self.buffer.push_unit(if is_array { b'[' } else { b'{' }.into());
        let start = self.buffer.len();
        if is_array { self.elements(vm, object) } else { self.properties(vm, object) }?;
        self.open.leave(object);
        if self.buffer.len() > start {
            self.new_line();
        }
        self.buffer.push_unit(if is_array { b']' } else { b'}' }.into());
        Ok(())
    }

    fn elements(&mut self, vm: &mut Vm, array: Object) -> JsResult<()> {
        let length = vm.length_of(array)?;
        // Each element takes at least a digit and a comma.
        if length > Str::MAX_LEN as u64 / 2 {
            return Err(vm.string_too_long());
        }
        for key in (0..length as u32).map(Key::index) {
            let value = vm.get(array, key)?;
            let value = self.prepare(vm, array, key, value)?;
            self.start_item(key == Key::index(0));
            self.value(vm, value.unwrap_or(Value::NULL))?;
        }
        Ok(())
    }

    fn properties(&mut self, vm: &mut Vm, object: Object) -> JsResult<()> {
        let start = self.buffer.len();
        if let Some(plan) = self.keys.is_none().then(|| vm.plan(object)).flatten() {
            for (key, slot) in plan.entries() {
                let value = plan.read(object, slot).map_or_else(|| vm.get(object, key), Ok)?;
                self.property(vm, object, key, value, start)?;
            }
            return Ok(());
        }
        for key in self.keys.map_or_else(|| vm.visible_keys(object), Ok)?.iter().map(Key::from_stored) {
            let value = vm.get(object, key)?;
            self.property(vm, object, key, value, start)?;
        }
        Ok(())
    }

    /// `start` is where the object's first property goes.
    #[inline(always)]
    fn property(
        &mut self,
        vm: &mut Vm,
        object: Object,
        key: Key,
        value: Value,
        start: usize,
    ) -> JsResult<()> {
        let Some(value) = self.prepare(vm, object, key, value)? else { return Ok(()) };
        self.start_item(self.buffer.len() == start);
        let name = vm.key_to_string(key);
        quote(&mut self.buffer, vm.heap.flatten(name).units());
        self.buffer.push_unit(b':'.into());
        if self.gap.is_some() {
            self.buffer.push_ascii(" ");
        }
        self.value(vm, value)
    }

    #[inline]
    fn start_item(&mut self, is_first: bool) {
        if !is_first {
            self.buffer.push_unit(b','.into());
        }
        self.new_line();
    }

    #[inline]
    fn new_line(&mut self) {
        if let Some(gap) = self.gap {
            self.buffer.push_ascii("\n");
            self.buffer.fill(gap.units(), gap.units().len() * self.open.depth);
        }
    }
}
