//! Array, object and regular expression literals.

use hidden_class_bytecode::Instruction::*;
use hidden_class_bytecode::{
    Constant, DefineSite, LiteralSite, Member, Name, NameList, RegExpSite, Register,
};
use oxc_ast::ast::*;
use oxc_span::GetSpan;

use super::Generator;
use super::frame::Output;
use super::property::Key;
use crate::resolve::HOME;

/// Bounds the registers that an array literal needs.
const ELEMENTS_PER_CHUNK: usize = 64;

/// An element of an array literal, or an argument.
pub enum Item<'a> {
    /// `None` is a hole.
    Value(Option<&'a Expression<'a>>),
    Spread(&'a SpreadElement<'a>),
}

/// Splits off as many values from the start as one instruction takes.
fn split_values<'i, 'a>(items: &'i [Item<'a>]) -> (&'i [Item<'a>], &'i [Item<'a>]) {
    items
        .split_at(items.iter().take(ELEMENTS_PER_CHUNK).take_while(|it| matches!(it, Item::Value(_))).count())
}

impl<'a> Generator<'_, 'a> {
    pub(super) fn regexp(&mut self, literal: &RegExpLiteral<'a>, output: Output) -> Register {
        let (pattern, flags) =
            (self.name(&literal.regex.pattern.text), self.name(&literal.regex.flags.to_string()));
        let dst = self.destination(output);
        self.emit_at(literal.span.start, NewRegExp { dst, site: RegExpSite { pattern, flags } });
        dst
    }

    pub(super) fn array(&mut self, array: &'a ArrayExpression<'a>, output: Output) -> Register {
        let items = array.elements.iter().map(|element| match element {
            ArrayExpressionElement::SpreadElement(spread) => Item::Spread(spread),
            element => Item::Value(element.as_expression()),
        });
        self.list(items.collect(), array.span.start, output)
    }

    /// Makes an array of `items`.
    pub(super) fn list(&mut self, items: Vec<Item<'a>>, position: u32, output: Output) -> Register {
        let (leading, mut rest) = split_values(&items);
        let output = if rest.is_empty() { output } else { self.tentative(output) };
        let mark = self.frame.mark();
        let (first, count) = self.elements(leading);
        let array = self.destination_over(mark, output);
        self.emit_at(position, NewArray { dst: array, first, count });
        while let [item, others @ ..] = rest {
            if let Item::Spread(spread) = item {
                self.append_spread(array, spread);
                rest = others;
                continue;
            }
            let (mark, (chunk, others)) = (self.frame.mark(), split_values(rest));
            let (first, count) = self.elements(chunk);
            self.emit_at(position, AppendElements { array, first, count });
            self.frame.release(mark);
            rest = others;
        }
        array
    }

    fn elements(&mut self, elements: &[Item<'a>]) -> (Register, u16) {
        let first = self.consecutive(elements, |this, element, output| match *element {
            Item::Value(Some(expression)) => this.expression(expression, output),
            _ => this.load_constant(Constant::Empty, output),
        });
        (first, elements.len() as u16)
    }

    pub(super) fn literal_site(&mut self, keys: impl IntoIterator<Item = Name>) -> LiteralSite {
        self.name_lists.push(keys.into_iter().collect());
        LiteralSite(NameList(self.name_lists.len() as u32 - 1))
    }

    /// Evaluates `items` into consecutive registers and returns the first. One alone can be anywhere.
    fn consecutive<'i, T>(
        &mut self,
        items: &'i [T],
        evaluate: impl Fn(&mut Self, &'i T, Output) -> Register,
    ) -> Register {
        let mut first = None;
        for item in items {
            let output = if items.len() == 1 { Output::Anywhere } else { Output::Into(self.temporary()) };
            first.get_or_insert(evaluate(self, item, output));
        }
        first.unwrap_or(Register::CALLEE)
    }

    pub(super) fn object(&mut self, object: &'a ObjectExpression<'a>, output: Output) -> Register {
        let leading =
            self.leading_properties(object.properties.iter().map_while(ObjectPropertyKind::as_property));
        let complete = leading.len() == object.properties.len();
        let dst = if complete { self.destination(output) } else { self.scratch(output) };
        let site = self.literal_site(leading.iter().map(|&(name, _)| name));
        self.in_block(object.span.start, |this| {
            let mark = this.frame.mark();
            let first = this.consecutive(&leading, |this, &(name, property), output| {
                this.property_value(property, Some(name), output)
            });
            this.emit_at(object.span.start, NewObject { dst, first, site });
            this.frame.release(mark);
            this.write_if_used(object.span.start, HOME, dst);
            for property in &object.properties[leading.len()..] {
                match property {
                    ObjectPropertyKind::ObjectProperty(property) => this.define_property(dst, property),
                    ObjectPropertyKind::SpreadProperty(spread) => {
                        let src = this.operand(&spread.argument);
                        this.emit_at(spread.span.start, CopyProperties { object: dst, src });
                    }
                }
                this.frame.release(mark);
            }
        });
        dst
    }

    /// The properties that one `NewObject` can make.
    fn leading_properties(
        &mut self,
        properties: impl Iterator<Item = &'a ObjectProperty<'a>>,
    ) -> Vec<(Name, &'a ObjectProperty<'a>)> {
        let mut leading = Vec::new();
        for property in properties.take(LiteralSite::MAX_KEYS) {
            match self.property_key(&property.key) {
                Key::Name(name)
                    if property.kind == PropertyKind::Init
                        && !sets_prototype(property)
                        && leading.iter().all(|&(earlier, _)| earlier != name) =>
                {
                    leading.push((name, property));
                }
                _ => break,
            }
        }
        leading
    }

    pub(super) fn property_key(&mut self, key: &'a PropertyKey<'a>) -> Key<'a> {
        match key {
            PropertyKey::StaticIdentifier(id) => Key::Name(self.name(&id.name)),
            PropertyKey::PrivateIdentifier(id) => Key::Name(self.name(&format!("#{}", id.name))),
            _ => self.key(key.to_expression()),
        }
    }

    fn property_value(
        &mut self,
        property: &'a ObjectProperty<'a>,
        name: Option<Name>,
        output: Output,
    ) -> Register {
        match &property.value {
            Expression::FunctionExpression(function) if property.method || property.kind.is_accessor() => {
                self.method((&**function).into(), name, property.span, output)
            }
            value => self.named_expression(value, name, output),
        }
    }

    fn define_property(&mut self, object: Register, property: &'a ObjectProperty<'a>) {
        let position = property.span.start;
        if sets_prototype(property) {
            let src = self.operand(&property.value);
            return self.emit_at(position, InitPrototype { object, src });
        }
        let key = self.property_key(&property.key);
        let name = if let Key::Name(name) = key { Some(name) } else { None };
        let member = match (property.kind, name) {
            (PropertyKind::Init, Some(name)) => {
                let src = self.property_value(property, Some(name), Output::Anywhere);
                return self.emit_at(position, DefineField { object, src, site: DefineSite(name) });
            }
            (PropertyKind::Init, None) if property.value.is_anonymous_function_definition() => Member::Method,
            (PropertyKind::Init, None) => Member::Value,
            (PropertyKind::Get, _) => Member::Getter,
            (PropertyKind::Set, _) => Member::Setter,
        };
        let mut key_register = self.key_operand(key);
        // The key is converted before the value is computed.
        if !self.is_primitive_key(key) && !property.value.is_function() {
            let dst = self.temporary();
            self.emit_at(position, ToKey { dst, object, key: key_register });
            key_register = dst;
        }
        let key = self.preserve(key_register, property.value.span());
        let name = name.map(|name| self.unit.strings.for_member(member, name));
        let (src, member) = match self.class_named_by(key, &property.value) {
            Some(class) => (class, Member::Value),
            None => (self.property_value(property, name, Output::Anywhere), member),
        };
        self.emit_at(position, DefineMember { object, key, src, member, enumerable: true });
    }
}

/// Whether `property` is `__proto__: value`.
fn sets_prototype(property: &ObjectProperty) -> bool {
    property.kind == PropertyKind::Init
        && !(property.computed || property.shorthand || property.method)
        && property.key.is_specific_static_name("__proto__")
}
