//! JavaScript's words for keys, attributes and kinds of object. No script runs, and no cell is allocated.

use hidden_class_heap::{Attributes, Js, Key, Kind, Object, Str};
use hidden_class_ic::explain::Names;
use hidden_class_ic::{Host, Tag};
use hidden_class_shapes::Shapes;

use crate::function::{self, Native};
use crate::interpreter::Code;

/// More than the library keeps of a name.
const MAX_UNITS: usize = 200;

/// Its keys live as long as the VM.
pub(super) struct JsNames {
    pub(super) constructor: Key,
    pub(super) name: Key,
}

/// `None` for a rope, which only the heap could flatten.
fn text(string: Str) -> Option<String> {
    Some(string.as_flat()?.units().slice(0..string.len().min(MAX_UNITS)).to_string())
}

impl Names<Js> for JsNames {
    fn key(&self, key: &Key) -> String {
        let Some(symbol) = key.as_symbol() else {
            return key
                .as_string()
                .and_then(text)
                .or_else(|| Some(key.as_index()?.to_string()))
                .unwrap_or_default();
        };
        let description = symbol.description().map(|it| text(it).unwrap_or("…".into())).unwrap_or_default();
        if key.is_private() { description } else { format!("Symbol({description})") }
    }

    fn kind(&self, tag: &Tag<Js>, shapes: &Shapes<Key, Attributes, Tag<Js>>) -> Option<String> {
        let own = |object: Object, key| object.try_slot(shapes.get(object.shape()).ok()?.find(&key)?.slot);
        let name = match (tag.class().kind, tag.prototype()) {
            _ if Js::intercepts(tag.class()) => "Proxy".into(),
            (Kind::Arguments, _) => "arguments".into(),
            (_, None) => "Object.create(null)".into(),
            (_, Some(prototype)) => {
                let constructor = own(*prototype.object(), self.constructor)?.as_object()?;
                match (own(constructor, self.name).and_then(|name| name.as_string()), Code::of(constructor)) {
                    (Some(name), _) => text(name)?,
                    (None, Some(code)) => code.name(),
                    (None, None) => text(
                        Native::of(constructor)
                            .and_then(|_| constructor.field(function::NAME).as_string())?,
                    )?,
                }
            }
        };
        let state = if tag.class().lazy { ", untouched" } else { "" };
        (!name.is_empty()).then(|| name + state)
    }

    fn attributes(&self, attributes: Attributes) -> String {
        let has = |attribute| attributes.contains(attribute);
        let words = [
            (has(Attributes::ACCESSOR), "an accessor"),
            (!has(Attributes::ACCESSOR) && !has(Attributes::WRITABLE), "read-only"),
            (!has(Attributes::ENUMERABLE), "not enumerable"),
            (!has(Attributes::CONFIGURABLE), "not configurable"),
        ];
        words.into_iter().filter_map(|(holds, word)| holds.then_some(word)).collect::<Vec<_>>().join(", ")
    }
}
