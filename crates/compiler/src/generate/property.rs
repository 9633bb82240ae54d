//! Reads, writes, deletes and tests properties.

use hidden_class_bytecode::Instruction::*;
use hidden_class_bytecode::{
    Constant, DeleteSite, ErrorType, Implicit, LoadSite, Name, Register, StoreSite, array_index,
};
use oxc_ast::ast::{BinaryExpression, Expression, MemberExpression, UnaryExpression};
use oxc_span::{GetSpan, Span};

use super::Generator;
use super::frame::Output;
use super::private::PrivateKey;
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
    SuperNamed(Name),
    Super { key: Register, primitive: bool },
    Private(PrivateKey),
}

impl<'a> Generator<'_, 'a> {
    pub(super) fn key(&mut self, expression: &'a Expression<'a>) -> Key<'a> {
        let Expression::StringLiteral(literal) = expression else { return Key::Computed(expression) };
        let name = self.unit.strings.literal(literal);
        array_index(self.unit.strings.get(name)).map_or(Key::Name(name), Key::Index)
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
                let key = self.referenced(id);
                !key.dynamic && key.reference.is_some_and(|it| !self.bindings[it.variable].may_hold_object)
            }
            Key::Computed(expression) => is_primitive(expression),
            Key::Name(_) | Key::Index(_) => true,
        }
    }

    /// Evaluates the parts of `member`, to stay valid while the code up to the offset `until` runs.
    pub(super) fn property(&mut self, member: &'a MemberExpression<'a>, until: u32) -> Property {
        let later = Span::new(member.span().end, until);
        let (key, position) = match member {
            MemberExpression::StaticMemberExpression(it) => {
                (Key::Name(self.name(&it.property.name)), it.property.span.start)
            }
            MemberExpression::ComputedMemberExpression(it) => {
                (self.key(&it.expression), self.token_after(it.object.span().end))
            }
            MemberExpression::PrivateFieldExpression(it) => {
                let object = self.member_object(member, until);
                return Property {
                    object,
                    access: Access::Private(self.private_key(&it.field)),
                    position: it.field.span.start,
                };
            }
        };
        if let Expression::Super(keyword) = member.object() {
            return self.super_property(keyword.span.start, key, position, later);
        }
        let object = self.member_object(member, until);
        self.property_of(object, key, position, later)
    }

    fn member_object(&mut self, member: &'a MemberExpression<'a>, until: u32) -> Register {
        let object = self.operand_before(member.object(), Span::new(member.object().span().end, until));
        self.stop_if_nullish(member.optional(), object);
        object
    }

    /// Evaluates `key`, to stay valid while the code in `later` runs.
    pub(super) fn property_of(
        &mut self,
        object: Register,
        key: Key<'a>,
        position: u32,
        later: Span,
    ) -> Property {
        let access = match key {
            Key::Name(name) => Access::Named(name),
            _ => {
                let (primitive, key) = (self.is_primitive_key(key), self.key_operand(key));
                Access::Keyed { key: self.preserve(key, later), primitive }
            }
        };
        Property { object, access, position }
    }

    fn super_property(&mut self, keyword: u32, key: Key<'a>, position: u32, later: Span) -> Property {
        let object = self.this(keyword);
        let access = match self.property_of(object, key, position, later).access {
            Access::Named(name) => Access::SuperNamed(name),
            Access::Keyed { key, primitive } => Access::Super { key, primitive },
            other => other,
        };
        let object = self.temporary();
        let src =
            self.implicit(Implicit::Home, Output::Into(object)).expect("the resolver has checked for a home");
        self.emit(GetPrototype { dst: object, src });
        Property { object, access, position }
    }

    /// Puts the key of a property that is not private in `dst`.
    pub(super) fn copy_key(&mut self, property: Property, dst: Register) {
        match property.access {
            Access::Named(name) | Access::SuperNamed(name) => {
                self.emit(LoadConstant { dst, value: Constant::String(name) })
            }
            Access::Keyed { key, .. }
            | Access::Super { key, .. }
            | Access::Private(PrivateKey { key, .. }) => self.copy(dst, key),
        }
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
            Access::SuperNamed(name) => GetSuperField { dst, object, site: LoadSite(name) },
            Access::Super { key, .. } => GetSuper { dst, object, key },
            Access::Private(key) => {
                self.asm.position = position;
                return self.get_private(object, key, dst);
            }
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
        let inherited = matches!(access, Access::SuperNamed(_) | Access::Super { .. });
        self.copy(receiver, if inherited { Register::THIS } else { object });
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
            Access::SuperNamed(name) => SetSuper { object, key: self.key_operand(Key::Name(name)), src },
            Access::Super { key, .. } => SetSuper { object, key, src },
            Access::Private(key) => {
                self.asm.position = position;
                return self.set_private(object, key, src);
            }
        };
        self.emit_at(position, instruction);
    }

    pub(super) fn delete(&mut self, unary: &'a UnaryExpression<'a>, output: Output) -> Register {
        if let Some(member) = unary.argument.as_member_expression() {
            return self.delete_member(member, output);
        }
        match &unary.argument {
            Expression::ChainExpression(chain) if chain.expression.is_member_expression() => {
                let (dst, member) = (self.destination(output), chain.expression.to_member_expression());
                self.in_chain(dst, Constant::Boolean(true), |this| {
                    this.delete_member(member, Output::Into(dst))
                });
                dst
            }
            Expression::Identifier(id) => self.delete_identifier(self.referenced(id), output),
            other => {
                self.effect(other);
                self.load_constant(Constant::Boolean(true), output)
            }
        }
    }

    fn delete_member(&mut self, member: &'a MemberExpression<'a>, output: Output) -> Register {
        let mark = self.frame.mark();
        let Property { object, access, position } = self.property(member, member.span().end);
        let dst = self.destination_over(mark, output);
        match access {
            Access::Named(name) => {
                self.emit_at(position, DeleteField { dst, object, site: DeleteSite(name) })
            }
            Access::Keyed { key, .. } => self.emit_at(position, DeleteKeyed { dst, object, key }),
            // Deleting a private name is an early error.
            _ => self.throw_error(position, ErrorType::Reference, "Unsupported reference to 'super'"),
        }
        dst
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
