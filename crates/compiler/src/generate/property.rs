//! Reads, writes, deletes and tests properties.

use hidden_class_bytecode::Instruction::*;
use hidden_class_bytecode::{
    Constant, DeleteSite, ErrorType, LoadSite, Name, Register, StoreSite, array_index,
};
use oxc_ast::ast::{BinaryExpression, Expression, MemberExpression, UnaryExpression};
use oxc_span::{GetSpan, Span};

use super::frame::Output;
use super::{Generator, unsupported};
use crate::resolve::is_primitive;

/// A property key as written.
#[derive(Clone, Copy)]
pub enum Key<'a> {
    /// Known, and not an array index: fit for a site.
    Name(Name),
    /// A string that spells an array index.
    Index(u32),
    Computed(&'a Expression<'a>),
}

/// A property whose object and key have been evaluated.
#[derive(Clone, Copy)]
pub struct Property {
    object: Register,
    access: Access,
    pub position: u32,
}

#[derive(Clone, Copy)]
enum Access {
    Named(Name),
    Keyed { key: Register, primitive: bool },
    Super { key: Register, primitive: bool },
}

impl<'a> Generator<'_, 'a> {
    pub(super) fn key(&mut self, expression: &'a Expression<'a>) -> Key<'a> {
        let Expression::StringLiteral(literal) = expression else { return Key::Computed(expression) };
        let name = self.unit.strings.literal(literal);
        array_index(self.unit.strings.get(name)).map_or(Key::Name(name), Key::Index)
    }

    /// The key of `member` and the position of the access. A private name throws.
    pub(super) fn member_key(&mut self, member: &'a MemberExpression<'a>) -> (Key<'a>, u32) {
        match member {
            MemberExpression::StaticMemberExpression(it) => {
                (Key::Name(self.name(&it.property.name)), it.property.span.start)
            }
            MemberExpression::ComputedMemberExpression(it) => {
                (self.key(&it.expression), self.token_after(it.object.span().end))
            }
            MemberExpression::PrivateFieldExpression(it) => {
                self.unsupported(it.field.span.start, unsupported::PRIVATE_NAMES);
                (Key::Name(self.name("")), it.field.span.start)
            }
        }
    }

    pub(super) fn key_operand(&mut self, key: Key<'a>) -> Register {
        match key {
            Key::Name(name) => self.load_constant(Constant::String(name), Output::Anywhere),
            Key::Index(index) => self.load_constant(Constant::Number(index.into()), Output::Anywhere),
            Key::Computed(expression) => self.operand(expression),
        }
    }

    /// Whether converting `key` to a property name is sure to run no code.
    pub(super) fn is_primitive_key(&self, key: Key<'a>) -> bool {
        match key {
            Key::Computed(Expression::Identifier(id)) => {
                self.referenced(id).reference.is_some_and(|it| !self.bindings[it.variable].may_hold_object)
            }
            Key::Computed(expression) => is_primitive(expression),
            Key::Name(_) | Key::Index(_) => true,
        }
    }

    /// Evaluates the parts of `member`, to stay valid while the code up to the offset `until` runs.
    pub(super) fn property(&mut self, member: &'a MemberExpression<'a>, until: u32) -> Property {
        let (key, position) = self.member_key(member);
        if let Expression::Super(keyword) = member.object() {
            return self.super_property(
                keyword.span.start,
                key,
                position,
                Span::new(member.span().end, until),
            );
        }
        let object = self.operand_before(member.object(), Span::new(member.object().span().end, until));
        let access = match key {
            Key::Name(name) => Access::Named(name),
            _ => {
                let (primitive, key) = (self.is_primitive_key(key), self.key_operand(key));
                Access::Keyed { key: self.preserve(key, Span::new(member.span().end, until)), primitive }
            }
        };
        Property { object, access, position }
    }

    fn super_property(&mut self, keyword: u32, key: Key<'a>, position: u32, later: Span) -> Property {
        self.this(keyword);
        let (primitive, key) = (self.is_primitive_key(key), self.key_operand(key));
        let key = self.preserve(key, later);
        let object = self.temporary();
        match self.facts.home {
            Some(home) => {
                let src = self.read(home, Output::Into(object));
                self.emit(GetPrototype { dst: object, src });
            }
            None => self.throw_error(keyword, ErrorType::Syntax, "'super' keyword unexpected here"),
        }
        Property { object, access: Access::Super { key, primitive }, position }
    }

    /// Converts the key now, so that a read and then a write do it only once.
    pub(super) fn settle_key(&mut self, property: &mut Property) {
        if let Access::Keyed { key, primitive: false } | Access::Super { key, primitive: false } =
            &mut property.access
        {
            let dst = self.temporary();
            self.emit_at(property.position, ToKey { dst, object: property.object, key: *key });
            *key = dst;
        }
    }

    pub(super) fn member(&mut self, member: &'a MemberExpression<'a>, output: Output) -> Register {
        let mark = self.frame.mark();
        let property = self.property(member, member.span().end);
        let dst = self.destination_over(mark, output);
        self.get(property, dst);
        dst
    }

    pub(super) fn get(&mut self, Property { object, access, position }: Property, dst: Register) {
        let instruction = match access {
            Access::Named(name)
                if self.unit.strings.get(name).iter().copied().eq("length".encode_utf16()) =>
            {
                GetLength { dst, object, site: LoadSite(name) }
            }
            Access::Named(name) => GetField { dst, object, site: LoadSite(name) },
            Access::Keyed { key, .. } => GetKeyed { dst, object, key },
            Access::Super { key, .. } => GetSuper { dst, object, key },
        };
        self.emit_at(position, instruction);
    }

    /// Puts the property's value in `callee`, and the `this` of a call to it in `receiver`, the next.
    pub(super) fn get_method(&mut self, property: Property, callee: Register, receiver: Register) {
        let Property { object, access, position } = property;
        if let Access::Named(name) = access {
            return self.emit_at(position, GetMethod { dst: callee, object, site: LoadSite(name) });
        }
        self.get(property, callee);
        self.copy(receiver, if let Access::Super { .. } = access { Register::THIS } else { object });
    }

    pub(super) fn set(&mut self, Property { object, access, position }: Property, src: Register) {
        let instruction = match access {
            Access::Named(name) => {
                if object == Register::THIS {
                    self.fields.insert(name);
                }
                SetField { object, src, site: StoreSite(name) }
            }
            Access::Keyed { key, .. } => SetKeyed { object, key, src },
            Access::Super { key, .. } => SetSuper { object, key, src },
        };
        self.emit_at(position, instruction);
    }

    pub(super) fn delete(&mut self, unary: &'a UnaryExpression<'a>, output: Output) -> Register {
        let mark = self.frame.mark();
        if let Some(member) = unary.argument.as_member_expression() {
            let Property { object, access, position } = self.property(member, unary.span.end);
            let dst = self.destination_over(mark, output);
            match access {
                Access::Named(name) => {
                    self.emit_at(position, DeleteField { dst, object, site: DeleteSite(name) })
                }
                Access::Keyed { key, .. } => self.emit_at(position, DeleteKeyed { dst, object, key }),
                Access::Super { .. } => {
                    self.throw_error(position, ErrorType::Reference, "Unsupported reference to 'super'");
                }
            }
            return dst;
        }
        match &unary.argument {
            Expression::Identifier(id) if self.referenced(id).reference.is_none() => {
                let (dst, name) = (self.destination(output), self.name(&id.name));
                self.emit_at(unary.span.start, DeleteGlobal { dst, name });
                dst
            }
            Expression::Identifier(_) => self.load_constant(Constant::Boolean(false), output),
            other => {
                self.effect(other);
                self.load_constant(Constant::Boolean(true), output)
            }
        }
    }

    /// `key in object`
    pub(super) fn has_property(&mut self, binary: &'a BinaryExpression<'a>, output: Output) -> Register {
        let (mark, position) = (self.frame.mark(), self.token_after(binary.left.span().end));
        let key = self.key(&binary.left);
        if let Key::Name(name) = key {
            let object = self.operand(&binary.right);
            let dst = self.destination_over(mark, output);
            self.emit_at(position, HasField { dst, object, site: LoadSite(name) });
            return dst;
        }
        let key = self.key_operand(key);
        let key = self.preserve(key, binary.right.span());
        let object = self.operand(&binary.right);
        let dst = self.destination_over(mark, output);
        self.emit_at(position, HasKeyed { dst, object, key });
        dst
    }
}
