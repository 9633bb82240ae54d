//! Class definitions.

use hidden_class_bytecode::Instruction::*;
use hidden_class_bytecode::{FunctionIndex, FunctionKind, Member, Name, Register};
use oxc_ast::ast::{Class, ClassElement, MethodDefinition, MethodDefinitionKind};
use oxc_span::Span;

use super::frame::Output;
use super::function::Heading;
use super::property::Key;
use super::{Generator, unsupported};
use crate::resolve::{FunctionFacts, HOME, STATIC_HOME};

impl<'a> Generator<'_, 'a> {
    pub(super) fn class(&mut self, class: &'a Class<'a>, inferred: Option<Name>, output: Output) -> Register {
        let start = class.span.start;
        if let Some(feature) = unsupported::in_class(class) {
            return self.unsupported(start, feature);
        }
        let name =
            class.id.as_ref().map(|id| self.name(&id.name)).or(inferred).unwrap_or_else(|| self.name(""));
        let constructor = self.scratch(output);
        self.in_block(start, |this| {
            let parent = class.heritage.as_ref().map(|heritage| this.operand(&heritage.expression));
            let function = this.constructor(class, name);
            this.closure(function, Output::Into(constructor));
            let prototype = this.temporary();
            this.emit_at(
                start,
                InitClass { dst: prototype, class: constructor, parent: parent.unwrap_or(constructor) },
            );
            this.write_if_used(start, HOME, prototype);
            this.write_if_used(start, STATIC_HOME, constructor);
            for method in methods(class).filter(|method| !method.kind.is_constructor()) {
                this.define_method(if method.r#static { constructor } else { prototype }, method);
            }
            if let Some(id) = &class.id {
                this.write_if_used(start, &id.name, constructor);
            }
        });
        constructor
    }

    fn constructor(&mut self, class: &'a Class<'a>, name: Name) -> FunctionIndex {
        let derived = class.heritage.is_some();
        let kind = if derived { FunctionKind::DerivedConstructor } else { FunctionKind::BaseConstructor };
        let heading = Heading { name, kind, span: class.span };
        if let Some(written) = methods(class).find(|method| method.kind.is_constructor()) {
            return self.function(&written.value, heading);
        }
        self.nested(heading, FunctionFacts::plain(self.scope, true), 0, |inner| {
            if !derived {
                return inner.leave(None);
            }
            let list = inner.temporary();
            inner.emit(NewArguments { dst: list });
            let window = inner.super_window();
            inner.emit(ConstructSuperWith { window, list });
            inner.bind_this(window);
            inner.leave(None);
        })
    }

    fn define_method(&mut self, object: Register, method: &'a MethodDefinition<'a>) {
        let mark = self.frame.mark();
        let key = self.property_key(&method.key);
        let name = if let Key::Name(name) = key { Some(name) } else { None };
        let member = match method.kind {
            MethodDefinitionKind::Get => Member::Getter,
            MethodDefinitionKind::Set => Member::Setter,
            _ if name.is_some() => Member::Value,
            _ => Member::Method,
        };
        // The source text of a method leaves out `static`.
        let start = method.span.start;
        let start = if method.r#static { self.token_after(start + "static".len() as u32) } else { start };
        let key = self.key_operand(key);
        let src = self.method(&method.value, name, Span::new(start, method.span.end), Output::Anywhere);
        self.emit_at(start, DefineMember { object, key, src, member, enumerable: false });
        self.frame.release(mark);
    }
}

fn methods<'a>(class: &'a Class<'a>) -> impl Iterator<Item = &'a MethodDefinition<'a>> {
    class.body.body.iter().filter_map(|element| match element {
        ClassElement::MethodDefinition(method) => Some(&**method),
        _ => None,
    })
}
