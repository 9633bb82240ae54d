//! Resolves classes.
//!
//! A class's scope holds its private names, its private methods and the computed keys of its fields.
//! The fields of an instance are initialised by one hidden method, and the static ones by another.

use hidden_class_bytecode::ScopeRole;
use oxc_ast::ast::{Class, ClassElement, MethodDefinitionKind, PrivateIdentifier, PropertyKey};
use oxc_ast_visit::Visit;

use super::function::Origin;
use super::hoist::Lexical;
use super::resolver::Resolver;
use super::{HOME, Private, Reference, STATIC_HOME, VariableId, VariableKind};
use crate::syntax::{initialized, initializer_start};

/// What goes before a private name in the names of the variables behind it.
const KEY: &str = "#";
const METHOD: &str = "method #";
const GETTER: &str = "get #";
const SETTER: &str = "set #";

impl<'a> Resolver<'a> {
    pub fn class(&mut self, class: &Class<'a>) {
        let outer_strict = std::mem::replace(&mut self.strict, true);
        self.check_class(class);
        self.outline_class(class);
        self.in_block(class.span.start, |resolver| {
            if let Some(id) = &class.id {
                let name = Lexical { declared: id.into(), constant: true, initialized_at: class.span.end };
                let variable = resolver.declare_lexical(name, u32::MAX);
                resolver.bindings[variable].may_hold_object = true;
            }
            if let Some(heritage) = &class.heritage {
                resolver.visit_expression(&heritage.expression);
            }
            class.body.body.iter().for_each(|element| resolver.declare_private(element));
            let fields = initialized(class, false).next().map(|_| resolver.hidden_at(class.body.span.start));
            for element in &class.body.body {
                resolver.member(class, element, fields);
            }
            // The constructor that the class has if it writes none.
            let origin = Origin { fields, derived: class.heritage.is_some(), ..Origin::at(class.span.start) };
            resolver.open_function(class.span.start, origin, false, ScopeRole::Variables);
            let facts = resolver.close_function();
            resolver.bindings.functions.insert(class.span.start, facts);
            for statics in [false, true] {
                resolver.initializer(class, statics);
            }
        });
        self.strict = outer_strict;
    }

    /// The origin of a method of the current class or literal.
    pub fn method_origin(&mut self, start: u32, statics: bool) -> Origin {
        let home = self.declare(if statics { STATIC_HOME } else { HOME }, VariableKind::Preset);
        Origin { home: Some(home), ..Origin::at(start) }
    }

    fn hidden_at(&mut self, position: u32) -> VariableId {
        let variable = self.declare_hidden(self.scope);
        self.bindings.references.insert(position, Reference { variable, check: false });
        variable
    }

    fn member(&mut self, class: &Class<'a>, element: &ClassElement<'a>, fields: Option<VariableId>) {
        match element {
            ClassElement::MethodDefinition(method) => {
                self.visit_property_key(&method.key);
                let mut origin = self.method_origin(method.span.start, method.r#static);
                if method.kind.is_constructor() {
                    (origin.fields, origin.derived) = (fields, class.heritage.is_some());
                }
                self.function((&*method.value).into(), origin);
            }
            ClassElement::PropertyDefinition(field) => {
                self.visit_property_key(&field.key);
                if field.computed {
                    self.hidden_at(field.span.start);
                }
            }
            _ => {}
        }
    }

    fn initializer(&mut self, class: &Class<'a>, statics: bool) {
        if initialized(class, statics).next().is_none() {
            return;
        }
        let start = initializer_start(class, statics);
        let origin = Origin { in_initializer: true, ..self.method_origin(start, statics) };
        self.open_function(start, origin, false, ScopeRole::Variables);
        for element in initialized(class, statics) {
            match element {
                ClassElement::PropertyDefinition(field) => {
                    field.value.iter().for_each(|it| self.visit_expression(it))
                }
                ClassElement::StaticBlock(block) => self.body(block.span.start, &block.body, &[]),
                _ => {}
            }
        }
        let facts = self.close_function();
        self.bindings.functions.insert(start, facts);
    }

    fn declare_private(&mut self, element: &ClassElement<'a>) {
        let Some(PropertyKey::PrivateIdentifier(id)) = element.property_key() else { return };
        let function = element.method_definition_kind().map(|kind| match kind {
            MethodDefinitionKind::Get => GETTER,
            MethodDefinitionKind::Set => SETTER,
            _ => METHOD,
        });
        for prefix in [KEY].into_iter().chain(function) {
            let name = self.scratch.alloc_str(&[prefix, &id.name].concat());
            let variable = self.declare(name, VariableKind::Preset);
            self.bindings[variable].capture();
        }
    }

    pub fn private(&mut self, id: &PrivateIdentifier<'a>) {
        let [key, functions @ ..] =
            [KEY, METHOD, GETTER, SETTER].map(|prefix| self.lookup(&[prefix, &id.name].concat()));
        let Some(key) = key else {
            return self.refuse(
                id.span.start,
                format_args!("Private field '#{}' must be declared in an enclosing class", id.name),
            );
        };
        let [method, getter, setter] =
            functions.map(|it| it.filter(|&it| self.bindings[it].scope == self.bindings[key].scope));
        self.bindings.privates.insert(id.span.start, Private { key, method, getter, setter });
    }
}
