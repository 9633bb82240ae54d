//! The items of an object: its elements or entries, and then its properties.

use hidden_class_heap::{Attributes, Key, Kind, Object, Value, Values};

use super::Inspector;
use super::layout::{Alignment, Block, MAX_ITEMS};
use super::text::{Colour, counted, more, quoted};
use crate::builtins::collection::{Table, preview};
use crate::object::{GETTER, SETTER};

/// Whether the object has anything to show besides its [keys](Inspector::keys).
pub(super) fn has_state(object: Object) -> bool {
    match object.kind() {
        Kind::Array => object.length() > 0,
        Kind::Promise | Kind::WeakMap | Kind::WeakSet | Kind::MapIterator | Kind::SetIterator => true,
        kind @ (Kind::Map | Kind::Set) => {
            Table::of(object.into(), kind).is_some_and(|table| table.size() > 0)
        }
        _ => false,
    }
}

/// The indices of the elements that are not in the shape.
pub(super) fn dense_indices(object: Object) -> impl Iterator<Item = u32> {
    let elements = object.elements().into_iter().flat_map(Values::iter).zip(0..);
    elements.filter_map(move |(value, index)| {
        value.present().filter(|_| index < object.length()).and(Some(index))
    })
}

impl Inspector<'_> {
    /// The keys to show, in order. An array's indices are not among them, nor a string's.
    pub(super) fn keys(&mut self, object: Object) -> Vec<Key> {
        self.vm.wake(object);
        let is_array = object.kind() == Kind::Array;
        let shown = self.vm.shape_of(object).iter().filter(|(key, property)| {
            (self.style.hidden || property.attributes.contains(Attributes::ENUMERABLE))
                && !key.is_private()
                && !(is_array && key.as_index().is_some())
        });
        let mut keys: Vec<_> = shown.map(|(&key, _)| key).collect();
        if !is_array {
            keys.extend(dense_indices(object).map(Key::index));
        }
        keys.sort_by_key(|key| (key.as_symbol().is_some(), key.as_index().unwrap_or(u32::MAX)));
        keys
    }

    pub(super) fn items(&mut self, object: Object, keys: &[Key]) -> Vec<String> {
        let mut items = self.state(object);
        items.extend(self.list(keys.iter(), usize::MAX, |this, &key| {
            let is_hidden = this.vm.own_property(object, key).is_some_and(|p| !p.has(Attributes::ENUMERABLE));
            let (name, value) = (this.key(key), this.property(object, key));
            if is_hidden { format!("[{name}]: {value}") } else { format!("{name}: {value}") }
        }));
        items
    }

    /// How the first `count` items of an array go in columns. Those of other objects do not.
    pub(super) fn alignment(&mut self, object: Object, count: usize) -> Option<Alignment> {
        let is_number = |index| {
            self.vm.own_property(object, Key::index(index)).is_some_and(|p| p.value.as_number().is_some())
        };
        (object.kind() == Kind::Array)
            .then(|| if (0..count as u32).all(is_number) { Alignment::Right } else { Alignment::Left })
    }

    /// Shows up to `limit` things, and counts the rest.
    fn list<T>(
        &mut self,
        mut things: impl Iterator<Item = T>,
        limit: usize,
        show: impl Fn(&mut Self, T) -> String,
    ) -> Vec<String> {
        let mut items = Vec::new();
        while items.len() < limit
            && !self.is_spent()
            && let Some(thing) = things.next()
        {
            items.push(show(self, thing));
        }
        let rest = match things.size_hint() {
            (least, Some(most)) if least == most => least,
            _ => things.count(),
        };
        items.extend(more(rest, "item"));
        items
    }

    fn state(&mut self, object: Object) -> Vec<String> {
        match object.kind() {
            Kind::Array => self.elements(object),
            Kind::Promise => vec![match crate::promise::outcome_of(object) {
                None => self.paint(Colour::Cyan, "<pending>"),
                Some(Ok(value)) => self.inner(value),
                Some(Err(reason)) => self.paint(Colour::Cyan, "<rejected>") + " " + &self.inner(reason),
            }],
            Kind::WeakMap | Kind::WeakSet => vec![self.paint(Colour::Cyan, "<items unknown>")],
            kind @ (Kind::Map | Kind::Set) if let Some(table) = Table::of(object.into(), kind) => {
                // With a known length, the rest need not be counted.
                let mut entries = table.entries();
                self.list(
                    (0..table.size()).map(|_| entries.next().unwrap_or([Value::UNDEFINED; 2])),
                    MAX_ITEMS,
                    |this, [key, value]| match kind {
                        Kind::Map => this.inner(key) + " => " + &this.inner(value),
                        _ => this.inner(key),
                    },
                )
            }
            Kind::MapIterator | Kind::SetIterator => match preview(object) {
                (true, entries) => self.list(entries, MAX_ITEMS, Self::pair),
                (false, entries) => self.list(entries, MAX_ITEMS, |this, [value, _]| this.inner(value)),
            },
            _ => Vec::new(),
        }
    }

    fn pair(&mut self, pair: [Value; 2]) -> String {
        let items = pair.map(|value| self.inner(value)).into();
        let levels = self.last_depth - self.open.len();
        Block { base: "", opener: "[", items, columns: None, levels, indent: self.indent + 2 }.lay_out()
    }

    /// The first elements of an array, and the runs of holes around them.
    fn elements(&mut self, array: Object) -> Vec<String> {
        let sparse = self.vm.shape_of(array).iter().filter_map(|(key, _)| key.as_index());
        let mut indices: Vec<_> = dense_indices(array).take(MAX_ITEMS).chain(sparse).collect();
        indices.sort_unstable();
        let (mut items, mut next, length) = (Vec::new(), 0, array.length());
        let mut indices = indices.into_iter().peekable();
        while next < length && items.len() < MAX_ITEMS && !self.is_spent() {
            if indices.next_if_eq(&next).is_some() {
                items.push(self.property(array, Key::index(next)));
                next += 1;
            } else {
                let end = indices.peek().copied().unwrap_or(length);
                let holes = counted((end - next) as usize, "empty item");
                items.push(self.paint(Colour::Grey, format!("<{holes}>")));
                next = end;
            }
        }
        items.extend(more((length - next) as usize, "item"));
        items
    }

    pub(super) fn key(&mut self, key: Key) -> String {
        if let Some(symbol) = key.as_symbol() {
            return self.value(symbol.into()).replace('\n', "\\n");
        }
        let name = self.vm.key_to_string(key);
        let units: Vec<_> = self.vm.heap.flatten(name).units().iter().collect();
        self.bytes += units.len();
        let bare = String::from_utf16_lossy(&units);
        let is_word = bare.chars().all(|character| character.is_ascii_alphanumeric() || character == '_');
        match bare.as_str() {
            "__proto__" => "['__proto__']".into(),
            _ if is_word && bare.starts_with(|first: char| !first.is_ascii_digit()) => bare,
            _ => self.paint(Colour::Green, quoted(&units)),
        }
    }

    fn property(&mut self, object: Object, key: Key) -> String {
        let Some(property) = self.vm.own_property(object, key) else { return String::new() };
        match [GETTER, SETTER].map(|half| property.accessor(half).map(|half| !half.is_undefined())) {
            [Some(true), Some(true)] => self.paint(Colour::Cyan, "[Getter/Setter]"),
            [Some(true), _] => self.paint(Colour::Cyan, "[Getter]"),
            [_, Some(true)] => self.paint(Colour::Cyan, "[Setter]"),
            [Some(false), _] => self.inner(Value::UNDEFINED),
            _ => self.inner(property.value),
        }
    }
}
