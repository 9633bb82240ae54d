//! Showing a value to a person, on one line and much as Node.js does. No script runs.

use hidden_class_heap::{Instance, Key, Kind, Object, Str, Value, Variant};

use super::collection::Table;
use crate::object::{GETTER, Proxy, SETTER};
use crate::vm::Vm;

/// Objects inside more than this many others are only named.
const MAX_DEPTH: usize = 2;
/// The most elements, and the most other properties, to show of one object.
const MAX_ITEMS: usize = 100;
/// The most units to show of one string.
const MAX_UNITS: usize = 10_000;

pub(super) fn inspect(vm: &mut Vm, value: Value) -> String {
    Inspector { vm, open: Vec::new() }.value(value)
}

struct Inspector<'a> {
    vm: &'a mut Vm,
    /// The objects being shown.
    open: Vec<Object>,
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl Inspector<'_> {
    fn value(&mut self, mut value: Value) -> String {
        while let Some(proxy) = value.as_object().and_then(Proxy::of) {
            let Some(target) = proxy.peek_target() else { return "<Revoked Proxy>".into() };
            value = target.into();
        }
        match value.variant() {
            Variant::Number(number) if number == 0.0 && number.is_sign_negative() => "-0".into(),
            Variant::String(string) => self.quoted(string),
            Variant::Object(object) if self.open.contains(&object) => "[Circular]".into(),
            Variant::Object(object) => self.object(object),
            Variant::Instance(instance) => self.instance(instance, 0),
            _ => self.vm.show(value),
        }
    }

    /// As in `Count(n=1)`. `depth` counts the instances around it.
    fn instance(&mut self, instance: Instance, depth: usize) -> String {
        let payload = match instance.payload().as_instance() {
            Some(_) if depth >= MAX_DEPTH => "...".into(),
            Some(inner) => self.instance(inner, depth + 1),
            None => self.value(instance.payload()),
        };
        let class = &self.vm.heap.value_class(instance.class()).class;
        format!("{class}({}={payload})", class.value_field().map_or("", |field| field.name()))
    }

    fn quoted(&mut self, string: Str) -> String {
        let text = self.vm.heap.flatten(string);
        let mut shown = String::from('\'');
        for decoded in char::decode_utf16(text.units().iter().take(MAX_UNITS)) {
            match decoded {
                Ok(special @ ('\'' | '\\' | '\n' | '\r' | '\t')) => shown.extend(special.escape_default()),
                Ok(control) if control.is_control() => shown += &format!("\\x{:02X}", u32::from(control)),
                Ok(character) => shown.push(character),
                Err(lone) => shown += &format!("\\u{:04X}", lone.unpaired_surrogate()),
            }
        }
        shown.push('\'');
        if string.len() > MAX_UNITS {
            shown += &format!("... {}", counted(string.len() - MAX_UNITS, "more character"));
        }
        shown
    }

    fn name_of(&mut self, function: Object) -> Option<String> {
        self.vm.quiet_get(function, self.vm.names.name).filter(|name| !name.is_empty())
    }

    /// The name of the object's constructor.
    fn class(&mut self, object: Object) -> String {
        let Some(prototype) = self.vm.prototype_of(object) else { return "[Object: null prototype]".into() };
        let constructor = self.vm.find_property(prototype, self.vm.names.constructor);
        let name = constructor.and_then(|property| self.name_of(property.value.as_object()?));
        name.unwrap_or_else(|| "Object".into())
    }

    /// The text of an object that is more than its properties.
    fn summary(&mut self, object: Object, class: &str) -> Option<String> {
        Some(match object.kind() {
            Kind::Wrapper if object.field(0).as_instance().is_some() => format!("[{class}]"),
            Kind::Wrapper => format!("[{class}: {}]", self.value(object.field(0))),
            Kind::Date => super::date::describe(object),
            Kind::RegExp => super::regexp::literal_text(self.vm, object.into())?,
            Kind::Error => {
                let stack = self.vm.quiet_get(object, self.vm.names.stack).unwrap_or_else(|| class.into());
                if self.open.is_empty() {
                    stack
                } else {
                    format!("[{}]", stack.lines().next().unwrap_or(class))
                }
            }
            _ if object.is_callable() => match self.name_of(object) {
                Some(name) => format!("[Function: {name}]"),
                None => "[Function (anonymous)]".into(),
            },
            _ => return None,
        })
    }

    fn object(&mut self, object: Object) -> String {
        let class = self.class(object);
        let summary = self.summary(object, &class);
        let keys = self.vm.own_visible_keys(object);
        let (is_list, is_wrapper) = (object.elements().is_some(), object.kind() == Kind::Wrapper);
        // Indices come first. Those of a string object say nothing new.
        let indices = keys.iter().take_while(|&key| Key::from_stored(key).as_index().is_some());
        let indices = if is_list || is_wrapper { indices.count() } else { 0 };
        let table = [Kind::Map, Kind::Set].into_iter().find_map(|kind| Table::of(object.into(), kind));
        let has_state = matches!(object.kind(), Kind::Promise | Kind::WeakMap | Kind::WeakSet)
            || table.is_some_and(|table| table.size() > 0);
        let is_empty = keys.len() == indices && object.length() == 0 && !has_state;
        let is_too_deep = self.open.len() > MAX_DEPTH;
        let prefix = match summary {
            Some(summary) if is_empty || is_too_deep => return summary,
            Some(summary) => summary + " ",
            None if is_too_deep && !is_empty => return format!("[{}]", class.trim_matches(['[', ']'])),
            None if let Some(table) = table => {
                let (size, kind) = (table.size(), object.kind().class().name());
                if class == kind { format!("{class}({size}) ") } else { format!("{class}({size}) [{kind}] ") }
            }
            None if object.kind() == Kind::Arguments => "[Arguments] ".into(),
            None if class == if is_list { "Array" } else { "Object" } => String::new(),
            None => class + " ",
        };
        self.open.push(object);
        let keys = keys.iter().map(Key::from_stored);
        let mut items = self.elements(object, keys.clone().take(indices).filter_map(Key::as_index));
        items.extend(self.state(object));
        let named = keys.skip(indices);
        let omitted = named.len().saturating_sub(MAX_ITEMS);
        items.extend(
            named.take(MAX_ITEMS).map(|key| format!("{}: {}", self.key(key), self.property(object, key))),
        );
        items.extend((omitted > 0).then(|| format!("... {}", counted(omitted, "more item"))));
        self.open.pop();
        let (opener, closer) = if is_list { ('[', ']') } else { ('{', '}') };
        let space = if items.is_empty() { "" } else { " " };
        format!("{prefix}{opener}{space}{}{space}{closer}", items.join(", "))
    }

    /// What an object holds besides its properties.
    fn state(&mut self, object: Object) -> Vec<String> {
        match object.kind() {
            Kind::Promise => vec![match crate::promise::outcome_of(object) {
                None => "<pending>".into(),
                Some(Ok(value)) => self.value(value),
                Some(Err(reason)) => format!("<rejected> {}", self.value(reason)),
            }],
            Kind::WeakMap | Kind::WeakSet => vec!["<items unknown>".into()],
            kind @ (Kind::Map | Kind::Set) if let Some(table) = Table::of(object.into(), kind) => {
                let show = |[key, value]: [Value; 2]| match kind {
                    Kind::Map => format!("{} => {}", self.value(key), self.value(value)),
                    _ => self.value(key),
                };
                let omitted = table.size().saturating_sub(MAX_ITEMS);
                let rest = (omitted > 0).then(|| format!("... {}", counted(omitted, "more item")));
                table.entries().take(MAX_ITEMS).map(show).chain(rest).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The values of a list at these indices, and the runs of holes around them.
    fn elements(&mut self, list: Object, indices: impl Iterator<Item = u32>) -> Vec<String> {
        let (mut items, mut next, length) = (Vec::new(), 0, list.length());
        for index in indices.take_while(|&index| index < length).chain([length]) {
            if items.len() >= MAX_ITEMS && next < length {
                items.push(format!("... {}", counted((length - next) as usize, "more item")));
                break;
            }
            items.extend(
                (index > next).then(|| format!("<{}>", counted((index - next) as usize, "empty item"))),
            );
            items.extend((index < length).then(|| self.property(list, Key::index(index))));
            next = index.saturating_add(1);
        }
        items
    }

    fn key(&mut self, key: Key) -> String {
        let name = self.vm.key_to_string(key);
        let quoted = self.quoted(name);
        let bare = quoted.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')).unwrap_or_default();
        let is_word = bare.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '$'));
        if is_word && bare.starts_with(|first: char| !first.is_ascii_digit()) { bare.into() } else { quoted }
    }

    fn property(&mut self, object: Object, key: Key) -> String {
        let Some(property) = self.vm.own_property(object, key) else { return String::new() };
        match [GETTER, SETTER].map(|half| property.accessor(half).is_some_and(|half| !half.is_undefined())) {
            [true, true] => "[Getter/Setter]".into(),
            [true, false] => "[Getter]".into(),
            [false, true] => "[Setter]".into(),
            [false, false] => self.value(property.value),
        }
    }
}
