//! Array and object literals.

use hidden_class_bytecode::Instruction::*;
use hidden_class_bytecode::{
    Constant, DefineSite, FunctionKind, LiteralSite, Member, Name, NameList, Register,
};
use oxc_ast::ast::*;
use oxc_span::GetSpan;

use super::Generator;
use super::frame::Output;
use super::function::Heading;
use super::property::Key;
use crate::resolve::HOME;

/// Bounds the registers that an array literal needs.
const ELEMENTS_PER_CHUNK: usize = 64;

impl<'a> Generator<'_, 'a> {
    pub(super) fn array(&mut self, array: &'a ArrayExpression<'a>, output: Output) -> Register {
        let mut chunks = array.elements.chunks(ELEMENTS_PER_CHUNK);
        let output = if chunks.len() > 1 { self.tentative(output) } else { output };
        let mark = self.frame.mark();
        let (first, count) = self.elements(chunks.next().unwrap_or_default());
        let dst = self.destination_over(mark, output);
        self.emit_at(array.span.start, NewArray { dst, first, count });
        for chunk in chunks {
            let mark = self.frame.mark();
            let (first, count) = self.elements(chunk);
            self.emit_at(array.span.start, AppendElements { array: dst, first, count });
            self.frame.release(mark);
        }
        dst
    }

    fn elements(&mut self, elements: &'a [ArrayExpressionElement<'a>]) -> (Register, u16) {
        let first = self.consecutive(elements, |this, element, output| match element.as_expression() {
            Some(expression) => this.expression(expression, output),
            None => this.load_constant(Constant::Empty, output),
        });
        (first, elements.len() as u16)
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
        let properties = object.properties.iter().filter_map(ObjectPropertyKind::as_property);
        let leading = self.leading_properties(properties.clone());
        let complete = leading.len() == object.properties.len();
        let dst = if complete { self.destination(output) } else { self.scratch(output) };
        let site = LiteralSite(NameList(self.name_lists.len() as u32));
        self.name_lists.push(leading.iter().map(|&(name, _)| name).collect());
        self.in_block(object.span.start, |this| {
            let mark = this.frame.mark();
            let first = this.consecutive(&leading, |this, &(name, property), output| {
                this.property_value(property, Some(name), output)
            });
            this.emit_at(object.span.start, NewObject { dst, first, site });
            this.frame.release(mark);
            this.write_if_used(object.span.start, HOME, dst);
            for property in properties.skip(leading.len()) {
                this.define_property(dst, property);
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
            PropertyKey::PrivateIdentifier(id) => Key::Name(self.name(&id.name)),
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
                self.method(function, name, property.span, output)
            }
            value => self.named_expression(value, name, output),
        }
    }

    pub(super) fn method(
        &mut self,
        function: &'a Function<'a>,
        name: Option<Name>,
        span: Span,
        output: Output,
    ) -> Register {
        let name = name.unwrap_or_else(|| self.name(""));
        let index = self.function(function, Heading { name, kind: FunctionKind::Method, span });
        self.closure(index, output)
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
        let src = self.property_value(property, name, Output::Anywhere);
        self.emit_at(position, DefineMember { object, key, src, member, enumerable: true });
    }
}

/// Whether `property` is `__proto__: value`.
fn sets_prototype(property: &ObjectProperty) -> bool {
    property.kind == PropertyKind::Init
        && !(property.computed || property.shorthand || property.method)
        && property.key.is_specific_static_name("__proto__")
}
