//! Class definitions.

use hidden_class_bytecode::Instruction::*;
use hidden_class_bytecode::{Constant, DefineSite, FunctionIndex, FunctionKind, Member, Name, Register};
use oxc_ast::ast::*;

use super::frame::Output;
use super::function::Heading;
use super::private::PrivateKey;
use super::property::Key;
use super::{Generator, unsupported};
use crate::resolve::{HOME, STATIC_HOME, VariableId};
use crate::syntax::{initialized, initializer_start};

impl<'a> Generator<'_, 'a> {
    pub(super) fn class(&mut self, class: &'a Class<'a>, inferred: Option<Name>, output: Output) -> Register {
        self.class_under(class, inferred, None, output)
    }

    /// The value for a computed key, if it is a class that takes that for its name before its members can look.
    pub(super) fn class_named_by(&mut self, key: Register, value: &'a Expression<'a>) -> Option<Register> {
        let Expression::ClassExpression(class) = value.without_parentheses() else { return None };
        class.id.is_none().then(|| self.class_under(class, None, Some(key), Output::Anywhere))
    }

    fn class_under(
        &mut self,
        class: &'a Class<'a>,
        inferred: Option<Name>,
        key: Option<Register>,
        output: Output,
    ) -> Register {
        let start = class.span.start;
        if let Some(feature) = unsupported::in_class(class) {
            return self.unsupported(start, feature);
        }
        let name =
            class.id.as_ref().map(|id| self.name(&id.name)).or(inferred).unwrap_or_else(|| self.name(""));
        let (constructor, outer_strict) = (self.scratch(output), std::mem::replace(&mut self.strict, true));
        self.in_block(start, |this| {
            this.create_private_names(class);
            let parent = class.heritage.as_ref().map(|heritage| this.operand(&heritage.expression));
            let function = this.constructor(class, name);
            this.closure(function, Output::Into(constructor));
            let prototype = this.temporary();
            if let Some(key) = key {
                // Only becoming a member names a function, so it becomes one of an object that is dropped.
                let (object, site) = (prototype, this.literal_site(std::iter::empty()));
                this.emit_at(start, NewObject { dst: object, first: Register::CALLEE, site });
                this.emit_at(
                    start,
                    DefineMember { object, key, src: constructor, member: Member::Method, enumerable: true },
                );
            }
            this.emit_at(
                start,
                InitClass { dst: prototype, class: constructor, parent: parent.unwrap_or(constructor) },
            );
            this.write_if_used(start, HOME, prototype);
            this.write_if_used(start, STATIC_HOME, constructor);
            for element in &class.body.body {
                let mark = this.frame.mark();
                this.define_member(if element.r#static() { constructor } else { prototype }, element);
                this.frame.release(mark);
            }
            if let Some(id) = &class.id {
                this.write_if_used(start, &id.name, constructor);
            }
            if let Some(variable) = this.hidden_variable(class.body.span.start) {
                let initializer = this.initializer(class, false);
                let src = this.closure(initializer, Output::Anywhere);
                this.write(variable, src);
            }
            if initialized(class, true).next().is_some() {
                let initializer = this.initializer(class, true);
                this.call_on(constructor, None, Output::Discard, |this, output| {
                    _ = this.closure(initializer, output)
                });
            }
        });
        self.strict = outer_strict;
        constructor
    }

    fn hidden_variable(&self, position: u32) -> Option<VariableId> {
        self.bindings.references.get(position).map(|reference| reference.variable)
    }

    /// Each field gets a key of its own. The methods of instances share one brand, and the static another.
    fn create_private_names(&mut self, class: &Class<'a>) {
        let mark = self.frame.mark();
        let mut brands = [None; 2];
        for element in &class.body.body {
            let Some(PropertyKey::PrivateIdentifier(id)) = element.property_key() else { continue };
            let (private, brand) =
                (self.bindings.privates[&id.span.start], &mut brands[usize::from(element.r#static())]);
            let dst = self.temporary();
            match brand.filter(|_| !private.is_field()) {
                Some(brand) => _ = self.read(brand, Output::Into(dst)),
                None => {
                    let name = self.name(self.bindings[private.key].name);
                    self.emit(NewPrivateName { dst, name });
                }
            }
            if !private.is_field() {
                *brand = Some(private.key);
            }
            self.write(private.key, dst);
            self.frame.release(mark);
        }
    }

    fn constructor(&mut self, class: &'a Class<'a>, name: Name) -> FunctionIndex {
        let derived = class.heritage.is_some();
        let kind = if derived { FunctionKind::DerivedConstructor } else { FunctionKind::BaseConstructor };
        let heading = Heading { name, kind, span: class.span };
        let written = class.body.body.iter().find_map(|element| match element {
            ClassElement::MethodDefinition(method) if method.kind.is_constructor() => Some(&*method.value),
            _ => None,
        });
        let index = match written {
            Some(function) => self.function(function.into(), heading),
            None => {
                self.nested(class.span.start, heading, self.bindings.functions[&class.span.start], |inner| {
                    if derived {
                        let (mark, (window, ..)) = (inner.frame.mark(), inner.open_window());
                        inner.emit(ConstructParent { window });
                        inner.frame.release(mark);
                        inner.bind_this(window);
                    } else {
                        inner.initialize_fields();
                    }
                    inner.leave(None);
                })
            }
        };
        let (fields, function) = (initialized(class, false).count(), self.compiled(index));
        function.fields = function.fields.max(fields.try_into().unwrap_or(u16::MAX));
        index
    }

    /// Defines a method on `object`, or evaluates the key of a field.
    fn define_member(&mut self, object: Register, element: &'a ClassElement<'a>) {
        match element {
            ClassElement::MethodDefinition(method) if !method.kind.is_constructor() => {
                self.define_method(object, method)
            }
            ClassElement::PropertyDefinition(field) => {
                if let Some(variable) = self.hidden_variable(field.span.start) {
                    let (key, dst) = (self.operand(field.key.to_expression()), self.temporary());
                    self.emit_at(field.span.start, ToKey { dst, object, key });
                    self.write(variable, dst);
                }
            }
            _ => {}
        }
    }

    fn define_method(&mut self, object: Register, method: &'a MethodDefinition<'a>) {
        // The source text of a method leaves out `static`.
        let start = method.span.start;
        let start = if method.r#static { self.past_trivia(start + "static".len() as u32) } else { start };
        let (function, span) = ((&*method.value).into(), Span::new(start, method.span.end));
        if let PropertyKey::PrivateIdentifier(id) = &method.key {
            let private = self.bindings.privates[&id.span.start];
            let (variable, prefix) = match method.kind {
                MethodDefinitionKind::Get => (private.getter, "get "),
                MethodDefinitionKind::Set => (private.setter, "set "),
                _ => (private.method, ""),
            };
            let name = self.name(&format!("{prefix}#{}", id.name));
            let src = self.method(function, Some(name), span, Output::Anywhere);
            return variable.into_iter().for_each(|variable| self.write(variable, src));
        }
        let key = self.property_key(&method.key);
        let name = if let Key::Name(name) = key { Some(name) } else { None };
        let member = match method.kind {
            MethodDefinitionKind::Get => Member::Getter,
            MethodDefinitionKind::Set => Member::Setter,
            _ if name.is_some() => Member::Value,
            _ => Member::Method,
        };
        let (key, name) =
            (self.key_operand(key), name.map(|name| self.unit.strings.for_member(member, name)));
        let src = self.method(function, name, span, Output::Anywhere);
        self.emit_at(start, DefineMember { object, key, src, member, enumerable: false });
    }

    /// The method that gives its receiver the brand and the fields of an instance, or the static ones.
    fn initializer(&mut self, class: &'a Class<'a>, statics: bool) -> FunctionIndex {
        let name = self.name(if statics { "<static initializer>" } else { "<field initializer>" });
        let (start, heading) = (
            initializer_start(class, statics),
            Heading { name, kind: FunctionKind::Method, span: class.body.span },
        );
        self.nested(start, heading, self.bindings.functions[&start], |inner| {
            inner.open_function_scope();
            let mark = inner.frame.mark();
            let method =
                initialized(class, statics).find(|element| element.method_definition_kind().is_some());
            if let Some(PropertyKey::PrivateIdentifier(id)) = method.and_then(ClassElement::property_key) {
                inner
                    .define_private(id, |this| this.load_constant(Constant::Boolean(true), Output::Anywhere));
            }
            for element in initialized(class, statics) {
                inner.frame.release(mark);
                match element {
                    ClassElement::PropertyDefinition(field) => inner.define_field(field),
                    ClassElement::StaticBlock(block) => {
                        inner.scoped_statements(block.span.start, &block.body)
                    }
                    _ => {}
                }
            }
            inner.leave(None);
        })
    }

    fn define_private(&mut self, id: &PrivateIdentifier<'a>, value: impl FnOnce(&mut Self) -> Register) {
        let src = value(self);
        let PrivateKey { key, site, .. } = self.private_key(id);
        self.emit_at(id.span.start, DefinePrivate { object: Register::THIS, key, src, site });
    }

    fn define_field(&mut self, field: &'a PropertyDefinition<'a>) {
        let (object, position, key) = (Register::THIS, field.span.start, self.property_key(&field.key));
        let name = if let Key::Name(name) = key { Some(name) } else { None };
        let value = |this: &mut Self| match &field.value {
            Some(value) => this.named_expression(value, name, Output::Anywhere),
            None => this.load_constant(Constant::Undefined, Output::Anywhere),
        };
        if let PropertyKey::PrivateIdentifier(id) = &field.key {
            return self.define_private(id, value);
        }
        if let Some(name) = name {
            let src = value(self);
            return self.emit_at(position, DefineField { object, src, site: DefineSite(name) });
        }
        let key = match self.hidden_variable(position) {
            Some(variable) => self.read(variable, Output::Anywhere),
            None => self.key_operand(key),
        };
        let anonymous = field.value.as_ref().is_some_and(Expression::is_anonymous_function_definition);
        let (src, member) = match field.value.as_ref().and_then(|value| self.class_named_by(key, value)) {
            Some(class) => (class, Member::Value),
            None => (value(self), if anonymous { Member::Method } else { Member::Value }),
        };
        self.emit_at(position, DefineMember { object, key, src, member, enumerable: true });
    }
}
