//! Showing an error: its stack, under the name of its class.

use hidden_class_heap::{Key, Kind, Object};

use super::Inspector;
use super::heading::Class;
use crate::exception::ErrorKind;

const FRAME: &str = "\n    at ";

impl Inspector<'_> {
    /// Old scripts make errors by inheritance alone.
    pub(super) fn is_error(&self, object: Object) -> bool {
        let base = self.vm.realm.error_prototypes[ErrorKind::Error as usize];
        object.kind() == Kind::Error || self.vm.chain(object).skip(1).any(|prototype| prototype == base)
    }

    /// Takes from `keys` those that the text gives already, and adds the hidden ones that matter.
    pub(super) fn error(&mut self, error: Object, class: &Class, keys: &mut Vec<Key>) -> String {
        let names = &self.vm.names;
        let (said, wanted) = ([names.name, names.message, names.stack], [names.cause, names.errors]);
        let texts = said.map(|key| self.text_of(error, key));
        let name = texts[0].as_deref().unwrap_or("Error");
        let mut text = match &texts {
            [_, _, Some(stack)] => stack.clone(),
            [_, Some(message), None] => format!("{name}: {message}"),
            [_, None, None] => name.into(),
        };
        for (key, value) in said.iter().zip(&texts).filter(|_| !self.style.hidden) {
            if value.as_ref().is_none_or(|value| text.contains(value)) {
                keys.retain(|other| other != key);
            }
        }
        for key in wanted {
            if !keys.contains(&key) && self.vm.own_property(error, key).is_some() {
                keys.push(key);
            }
        }
        let rest = text.strip_prefix(name).filter(|rest| rest.is_empty() || rest.starts_with([':', '\n']));
        if let Some(rest) = rest.filter(|_| name.ends_with("Error")) {
            let class = class.prefix(None);
            text = if class.contains(name) { class + rest } else { format!("{class} [{name}]{rest}") };
        }
        if !text.contains(FRAME) {
            text = format!("[{text}]");
        }
        text.replace('\n', &format!("\n{:1$}", "", self.indent))
    }
}
