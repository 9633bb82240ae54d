//! Showing a value to a person, as Node.js does.
//!
//! No script runs, not even a getter. So nothing is collected meanwhile, and handles may lie in a `Vec`.

mod contents;
mod error;
mod heading;
mod layout;
mod shape;
mod text;

use hidden_class_heap::{Instance, Kind, Object, Value, Variant};

use self::heading::Heading;
use self::layout::Block;
pub(crate) use self::shape::describe_shape;
use self::text::{Colour, more, quoted};
use crate::object::Proxy;
use crate::report::printable;
use crate::vm::Vm;

/// The most units to show of one string.
const MAX_UNITS: usize = 10_000;
/// Past this many bytes the rest is only counted. Objects that share parts can stand for any amount of text.
const MAX_BYTES: usize = 1 << 25;

/// How much to show, and how.
#[derive(Clone, Copy)]
pub(crate) struct Style {
    pub(crate) colour: bool,
    /// Objects inside more than this many others are only named.
    pub(crate) depth: usize,
    /// Whether to show the properties that are not enumerable.
    pub(crate) hidden: bool,
}

impl Style {
    pub(crate) fn new(colour: bool) -> Self {
        Self { colour, depth: 2, hidden: false }
    }
}

pub(crate) fn inspect(vm: &mut Vm, value: Value, style: Style) -> String {
    Inspector::new(vm, style).value(value)
}

struct Inspector<'a> {
    vm: &'a mut Vm,
    style: Style,
    /// The objects being shown.
    open: Vec<Object>,
    /// The objects that were found inside themselves, in the order of their numbers.
    circular: Vec<Object>,
    /// The column at which the lines of the current value start.
    indent: usize,
    /// How deep the object lay that was opened last.
    last_depth: usize,
    /// How much text has been made, which is counted again at each level.
    bytes: usize,
}

impl<'a> Inspector<'a> {
    fn new(vm: &'a mut Vm, style: Style) -> Self {
        Self { vm, style, open: Vec::new(), circular: Vec::new(), indent: 0, last_depth: 0, bytes: 0 }
    }

    fn paint(&self, colour: Colour, text: impl Into<String>) -> String {
        if self.style.colour { colour.apply(&text.into()) } else { text.into() }
    }

    fn is_spent(&self) -> bool {
        self.bytes > MAX_BYTES || self.vm.is_interrupted()
    }

    fn value(&mut self, value: Value) -> String {
        let text = match value.variant() {
            Variant::Object(object) => self.through_proxies(object),
            Variant::Instance(instance) => self.instance(instance, 0),
            _ => self.primitive(value, self.style.colour),
        };
        self.bytes += text.len();
        text
    }

    /// A value inside another.
    fn inner(&mut self, value: Value) -> String {
        self.indent += 2;
        let text = self.value(value);
        self.indent -= 2;
        text
    }

    fn primitive(&mut self, value: Value, colour: bool) -> String {
        let paint = |text: String| if colour { Colour::of(value).apply(&text) } else { text };
        match value.variant() {
            Variant::Number(number) if number == 0.0 && number.is_sign_negative() => paint("-0".into()),
            Variant::Symbol(symbol) => {
                let description = self.vm.key_to_string(symbol.into());
                paint(format!("Symbol({})", printable(&self.vm.source_text(description))))
            }
            Variant::String(string) => {
                let units: Vec<_> = self.vm.heap.flatten(string).units().iter().take(MAX_UNITS).collect();
                let lines: Vec<_> = match layout::is_too_long_a_string(units.len(), self.indent) {
                    true => units.split_inclusive(|&unit| unit == 0x0a).map(quoted).map(paint).collect(),
                    false => vec![paint(quoted(&units))],
                };
                let rest = more(string.len() - units.len(), "character").unwrap_or_default();
                lines.join(&format!(" +\n{:1$}", "", self.indent + 2)) + &rest
            }
            _ => paint(self.vm.show(value)),
        }
    }

    /// As in `Count(n=1)`. `depth` counts the instances around it.
    fn instance(&mut self, instance: Instance, depth: usize) -> String {
        let payload = match instance.payload().as_instance() {
            Some(_) if depth >= self.style.depth => "...".into(),
            Some(inner) => self.instance(inner, depth + 1),
            None => self.value(instance.payload()),
        };
        let class = &self.vm.heap.value_class(instance.class()).class;
        let field = class.value_field().map_or("", |field| field.name());
        format!("{}={payload})", printable(&format!("{class}({field}")))
    }

    fn through_proxies(&mut self, object: Object) -> String {
        let (mut object, mut proxies) = (object, 0);
        let text = loop {
            let Some(proxy) = Proxy::of(object) else { break self.object(object) };
            let Some(target) = proxy.peek_target() else { break self.paint(Colour::Cyan, "<Revoked Proxy>") };
            // A host object that binds itself is no proxy to its users.
            (object, proxies) = (target, proxies + usize::from(proxy.host().is_none()));
        };
        let [before, after] = ["Proxy(", ")"].map(|part| self.paint(Colour::Cyan, part).repeat(proxies));
        before + &text + &after
    }

    fn reference(&self, object: Object) -> Option<usize> {
        self.circular.iter().position(|&other| other == object).map(|index| index + 1)
    }

    fn object(&mut self, object: Object) -> String {
        if self.open.contains(&object) {
            let number = self.reference(object).unwrap_or_else(|| {
                self.circular.push(object);
                self.circular.len()
            });
            return self.paint(Colour::Cyan, format!("[Circular *{number}]"));
        }
        let (class, mut keys) = (self.class(object), self.keys(object));
        let Heading { mut base, colour, opener } = self.heading(object, &class, &mut keys);
        let is_too_deep = self.open.len() > self.style.depth;
        if (keys.is_empty() && !contents::has_state(object)) || (is_too_deep && object.kind() == Kind::RegExp)
        {
            return match colour {
                _ if base.is_empty() => format!("{opener}{}", layout::closer(&opener)),
                Some(colour) => self.paint(colour, base),
                None => base,
            };
        }
        if is_too_deep {
            return self.paint(Colour::Cyan, class.abbreviation());
        }
        self.open.push(object);
        self.last_depth = self.open.len();
        let items = self.items(object, &keys);
        let levels = self.last_depth - self.open.len();
        self.open.pop();
        if let Some(number) = self.reference(object) {
            let space = if base.is_empty() { "" } else { " " };
            base = self.paint(Colour::Cyan, format!("<ref *{number}>")) + space + &base;
        }
        let columns = self.alignment(object, items.len());
        Block { base: &base, opener: &opener, items, columns, levels, indent: self.indent }.lay_out()
    }
}
