//! Showing an object's shape.

use hidden_class_heap::{Attributes, Key, Object, Value};
use unicode_width::UnicodeWidthStr;

use super::contents::dense_indices;
use super::layout::MAX_ITEMS;
use super::text::{counted, more};
use super::{Inspector, Style};
use crate::report::printable;
use crate::vm::Vm;

const ATTRIBUTES: [(Attributes, &str); 4] = [
    (Attributes::ACCESSOR, "accessor"),
    (Attributes::WRITABLE, "writable"),
    (Attributes::ENUMERABLE, "enumerable"),
    (Attributes::CONFIGURABLE, "configurable"),
];

/// Several lines on the shape of an object, or one that says that the value has none.
pub(crate) fn describe_shape(vm: &mut Vm, value: Value) -> String {
    let Some(object) = value.as_object() else {
        return format!("Only objects have shapes, and this is {}.", printable(&vm.show(value)));
    };
    if object.is_proxy() {
        return "A proxy has no shape to go by: every access calls its handler.".into();
    }
    vm.wake(object);
    let mut inspector = Inspector::new(vm, Style { depth: 0, ..Style::new(false) });
    let id = object.shape();
    let sort = match (id.is_pinned(), id.is_dictionary()) {
        (true, _) => "a dictionary for life, as every prototype is",
        (_, true) => "a dictionary, which this object has to itself",
        _ => "shared",
    };
    let closed = if inspector.vm.shape_of(object).is_extensible() { "" } else { "; not extensible" };
    let mut lines = vec![format!("Shape {}: {sort}{closed}", id.to_bits() >> 16)];
    lines.push(format!("Prototype: {}", inspector.prototype(object)));
    let elements = dense_indices(object).count();
    lines.extend((elements > 0).then(|| format!("Outside the shape: {}", counted(elements, "element"))));
    lines.extend(inspector.slots(object));
    lines.join("\n")
}

impl Inspector<'_> {
    fn prototype(&mut self, object: Object) -> String {
        let Some(prototype) = self.vm.prototype_of(object) else { return "null".into() };
        match self.constructor_in(prototype) {
            Some((name, its_own)) if its_own == prototype => name + ".prototype",
            _ => self.value(prototype.into()),
        }
    }

    /// A table of the properties, in the order in which they were added.
    fn slots(&mut self, object: Object) -> Vec<String> {
        let properties: Vec<_> = self.vm.shape_of(object).iter().map(|(&key, found)| (key, found)).collect();
        if properties.is_empty() {
            return vec!["No properties".into()];
        }
        let mut rows = vec![["Slot", "Key", "Attributes"].map(String::from)];
        for &(key, property) in properties.iter().take(MAX_ITEMS) {
            let attributes = ATTRIBUTES.iter().filter(|(flag, _)| property.attributes.contains(*flag));
            let attributes = attributes.map(|&(_, name)| name).collect::<Vec<_>>().join(", ");
            let attributes = match attributes.as_str() {
                _ if key.is_private() => "private".into(),
                "" => "none".into(),
                _ => attributes,
            };
            rows.push([property.slot.index().to_string(), self.any_key(key), attributes]);
        }
        let widest = rows.iter().map(|[_, key, _]| key.width()).max().unwrap_or(0);
        let line = |[slot, key, attributes]: &[String; 3]| {
            format!("{slot:>4}  {key}{}  {attributes}", " ".repeat(widest - key.width()))
        };
        rows.iter().map(line).chain(more(properties.len().saturating_sub(MAX_ITEMS), "key")).collect()
    }

    fn any_key(&mut self, key: Key) -> String {
        if key.is_private() { printable(&self.vm.show_key(key)) } else { self.key(key) }
    }
}
