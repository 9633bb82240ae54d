//! Values and keys as error messages quote them. No script runs.

use hidden_class_heap::{Key, Kind, Str, Value, Variant};

use crate::exception::Thrown;
use crate::vm::Vm;

/// The most units of a script's text that a message quotes.
const QUOTED_UNITS: usize = 80;

/// The `TypeError` for a value that is not what is `expected`, as in "a function".
#[cold]
pub(crate) fn is_not(vm: &mut Vm, value: Value, expected: &str) -> Thrown {
    let shown = vm.show(value);
    vm.type_error(format_args!("{shown} is not {expected}"))
}

impl Vm {
    /// A few words for a value.
    pub(crate) fn show(&mut self, value: Value) -> String {
        match value.variant() {
            Variant::Undefined => "undefined".into(),
            Variant::Null => "null".into(),
            Variant::Boolean(boolean) => boolean.to_string(),
            Variant::Number(number) => ryu_js::Buffer::new().format(number).into(),
            Variant::String(string) => format!("'{}'", self.abridged(string)),
            Variant::Symbol(symbol) => self.show_key(symbol.into()),
            Variant::Instance(instance) => {
                format!("an instance of {}", self.heap.value_class(instance.class()).class)
            }
            Variant::Object(object) if object.is_callable() => "a function".into(),
            Variant::Object(object) if object.kind() == Kind::Array => "an array".into(),
            Variant::Object(_) => "an object".into(),
        }
    }

    /// A key's text, for a message.
    pub(crate) fn show_key(&mut self, key: Key) -> String {
        let string = self.key_to_string(key);
        let text = self.abridged(string);
        if key.as_symbol().is_some() && !key.is_private() { format!("Symbol({text})") } else { text }
    }

    fn abridged(&mut self, string: Str) -> String {
        let dots = if string.len() > QUOTED_UNITS { "…" } else { "" };
        format!("{}{dots}", self.heap.flatten(string).units().slice(0..string.len().min(QUOTED_UNITS)))
    }
}
