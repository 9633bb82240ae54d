//! What is said of an object before its contents: its class, and the text of a function, date or the like.

use hidden_class_bytecode::FunctionKind;
use hidden_class_heap::{Attributes, Key, Kind, Object, Variant};

use super::Inspector;
use super::text::Colour;
use crate::builtins::collection::{Table, preview};
use crate::builtins::{date, regexp};
use crate::interpreter::Code;
use crate::report::printable;

/// What an object is called.
pub(super) struct Class {
    /// The name of its constructor. An object without a prototype has none.
    pub(super) name: Option<String>,
    /// Its `Symbol.toStringTag`, if that says something else.
    tag: Option<String>,
    /// What it is by birth.
    pub(super) kind: &'static str,
}

impl Class {
    /// As in `Stack(2) [Set]`.
    pub(super) fn prefix(&self, size: Option<usize>) -> String {
        let size = size.map(|size| format!("({size})")).unwrap_or_default();
        match &self.name {
            Some(name) => format!("{name}{size}{}", self.suffix()),
            None => format!("[{}{size}: null prototype]{}", self.kind, self.suffix()),
        }
    }

    fn suffix(&self) -> String {
        self.tag.as_ref().map(|tag| format!(" [{tag}]")).unwrap_or_default()
    }

    fn is(&self, name: &str) -> bool {
        self.name.as_deref() == Some(name) && self.tag.is_none()
    }

    /// What stands for an object that lies too deep.
    pub(super) fn abbreviation(&self) -> String {
        if self.name.is_some() { format!("[{}]", self.prefix(None)) } else { self.prefix(None) }
    }
}

pub(super) struct Heading {
    /// The text of an object that is more than its contents, or nothing.
    pub(super) base: String,
    /// The colour of the base, where it stands alone.
    pub(super) colour: Option<Colour>,
    pub(super) opener: String,
}

impl Inspector<'_> {
    /// A data property that is a string, and not empty.
    pub(super) fn text_of(&mut self, object: Object, key: Key) -> Option<String> {
        self.vm.quiet_get(object, key).filter(|text| !text.is_empty()).map(|text| printable(&text))
    }

    /// The name of the function that an object has as its own `constructor`, and that function's `prototype`.
    pub(super) fn constructor_in(&mut self, holder: Object) -> Option<(String, Object)> {
        let function = self.vm.own_property(holder, self.vm.names.constructor)?.value.as_object()?;
        let prototype = self.vm.own_property(function, self.vm.names.prototype)?.value.as_object()?;
        Some((self.text_of(function, self.vm.names.name).filter(|_| function.is_callable())?, prototype))
    }

    /// The nearest `constructor` of which the object is an instance.
    fn constructor_name(&mut self, object: Object) -> Option<String> {
        let chain: Vec<_> = self.vm.chain(object).collect();
        let named = chain.iter().find_map(|&holder| {
            let (name, prototype) = self.constructor_in(holder)?;
            (prototype != object && (prototype == holder || chain.contains(&prototype))).then_some(name)
        });
        named.or_else(|| match chain[1..] {
            [] => None,
            [_] => Some("Object <[Object: null prototype] {}>".into()),
            _ => Some("Object <Complex prototype>".into()),
        })
    }

    pub(super) fn class(&mut self, object: Object) -> Class {
        let kind = match object.kind() {
            kind @ (Kind::Array | Kind::Date | Kind::Error | Kind::Promise | Kind::RegExp) => kind,
            kind @ (Kind::Map | Kind::Set | Kind::WeakMap | Kind::WeakSet) => kind,
            _ => Kind::Plain,
        };
        let (name, kind) = (self.constructor_name(object), kind.class().name());
        let key = self.vm.symbols.to_string_tag;
        let own = self.vm.own_property(object, key);
        let is_listed = own.is_some_and(|own| self.style.hidden || own.has(Attributes::ENUMERABLE));
        let tag =
            self.text_of(object, key).filter(|tag| !is_listed && tag != name.as_deref().unwrap_or(kind));
        Class { name, tag, kind }
    }

    /// An error's heading takes some `keys` away, and adds others.
    pub(super) fn heading(&mut self, object: Object, class: &Class, keys: &mut Vec<Key>) -> Heading {
        let based = |base, colour| Heading { base, colour, opener: "{".into() };
        let opened = |opener| Heading { base: String::new(), colour: None, opener };
        let labelled =
            |text| if class.is(class.kind) { text } else { format!("{} {text}", class.prefix(None)) };
        match object.kind() {
            _ if object.is_callable() => based(self.function(object, class), Some(Colour::Cyan)),
            Kind::Array if class.is("Array") => opened("[".into()),
            Kind::Array => opened(class.prefix(Some(object.length() as usize)) + " ["),
            Kind::Arguments if class.is("Object") => opened("[Arguments] {".into()),
            kind @ (Kind::Map | Kind::Set) => {
                opened(class.prefix(Table::of(object.into(), kind).map(Table::size)) + " {")
            }
            Kind::MapIterator | Kind::SetIterator => {
                let collection = if object.kind() == Kind::MapIterator { "Map" } else { "Set" };
                let gives = if preview(object).0 { "Entries" } else { "Iterator" };
                opened(format!("[{collection} {gives}] {{"))
            }
            Kind::Date => based(labelled(date::describe(object)), Some(Colour::Magenta)),
            Kind::RegExp if let Some(text) = regexp::literal_text(self.vm, object.into()) => {
                based(labelled(printable(&text)), Some(Colour::Red))
            }
            Kind::Wrapper => based(self.wrapper(object, class), Some(Colour::of(object.field(0)))),
            _ if self.is_error(object) => based(self.error(object, class, keys), None),
            _ if class.is("Object") => opened("{".into()),
            _ => opened(class.prefix(None) + " {"),
        }
    }

    fn function(&mut self, function: Object, class: &Class) -> String {
        let (name, tag) = (self.text_of(function, self.vm.names.name), class.suffix());
        let kind = match Code::of(function).map(|code| code.function().kind) {
            Some(FunctionKind::BaseConstructor | FunctionKind::DerivedConstructor) => {
                let parent = match self.vm.prototype_of(function) {
                    Some(parent) => self.text_of(parent, self.vm.names.name),
                    None => Some("[null prototype]".into()),
                };
                let parent = parent.map(|parent| format!(" extends {parent}")).unwrap_or_default();
                return format!("[class {}{tag}{parent}]", name.as_deref().unwrap_or("(anonymous)"));
            }
            Some(FunctionKind::Generator) => "GeneratorFunction",
            Some(FunctionKind::Async) => "AsyncFunction",
            _ => "Function",
        };
        let name = name.map_or(" (anonymous)".into(), |name| format!(": {name}"));
        match &class.name {
            None => format!("[{kind} (null prototype){name}]{tag}"),
            Some(class) if class == kind => format!("[{kind}{name}]{tag}"),
            Some(class) => format!("[{kind}{name}] {class}{tag}"),
        }
    }

    fn wrapper(&mut self, wrapper: Object, class: &Class) -> String {
        let kind = match wrapper.field(0).variant() {
            Variant::Number(_) => "Number",
            Variant::String(_) => "String",
            Variant::Boolean(_) => "Boolean",
            Variant::Symbol(_) => "Symbol",
            _ => return class.abbreviation(),
        };
        let name = class.name.as_deref().unwrap_or("null prototype");
        let name = if name == kind { String::new() } else { format!(" ({name})") };
        format!("[{kind}{name}: {}]{}", self.primitive(wrapper.field(0), false), class.suffix())
    }
}
