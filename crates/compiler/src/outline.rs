//! What a file needs and declares, for an assembly's metadata.

use hidden_class_bytecode::{Class, ClassMember, MemberKind, Outline};
use oxc_allocator::Allocator;
use oxc_ast::ast::{self, Argument, CallExpression, ClassElement, MethodDefinitionKind, PropertyKey};
use oxc_ast_visit::{Visit, walk};
use oxc_parser::{ParseOptions, Parser};
use oxc_span::{GetSpan, SourceType};

use crate::parse::with_stack_for;

/// The outline of a script or a module that has been compiled, and so is known not to nest too deeply.
///
/// ```
/// let outline = hidden_class_compiler::outline("class A extends require('./b') { static #c = 1 }");
/// assert_eq!(outline.requires, ["./b"]);
/// assert_eq!(outline.classes[0].members[0].name, "#c");
/// ```
pub fn outline(source: &str) -> Outline {
    let read = || {
        let (allocator, mut reader) = (Allocator::default(), Reader { source, outline: Outline::default() });
        let options = ParseOptions {
            preserve_parens: false,
            allow_return_outside_function: true,
            ..Default::default()
        };
        reader.visit_program(
            &Parser::new(&allocator, source, SourceType::cjs()).with_options(options).parse().program,
        );
        Ok(reader.outline)
    };
    with_stack_for(source, read).unwrap_or_default()
}

struct Reader<'s> {
    source: &'s str,
    outline: Outline,
}

impl Reader<'_> {
    fn member(&self, element: &ClassElement) -> Option<ClassMember> {
        let kind = match element {
            ClassElement::MethodDefinition(method) => match method.kind {
                MethodDefinitionKind::Constructor => MemberKind::Constructor,
                MethodDefinitionKind::Method => MemberKind::Method,
                MethodDefinitionKind::Get => MemberKind::Getter,
                MethodDefinitionKind::Set => MemberKind::Setter,
            },
            _ => MemberKind::Field,
        };
        let key: &PropertyKey = element.property_key()?;
        let written = key.span().source_text(self.source);
        let name = if element.computed() { format!("[{written}]") } else { written.into() };
        Some(ClassMember { name, kind, is_static: element.r#static() })
    }
}

impl<'a> Visit<'a> for Reader<'_> {
    fn visit_call_expression(&mut self, call: &CallExpression<'a>) {
        let specifier = match call.arguments.first().filter(|_| call.callee.is_specific_id("require")) {
            Some(Argument::StringLiteral(literal)) => Some(literal.value),
            Some(Argument::TemplateLiteral(literal)) => literal.single_quasi(),
            _ => None,
        };
        self.outline.requires.extend(specifier.map(|specifier| specifier.to_string()));
        walk::walk_call_expression(self, call);
    }

    fn visit_class(&mut self, class: &ast::Class<'a>) {
        let name = class.id.as_ref().map(|id| id.name.to_string()).unwrap_or_default();
        let members = class.body.body.iter().filter_map(|element| self.member(element)).collect();
        self.outline.classes.push(Class { name, position: class.span.start, members });
        walk::walk_class(self, class);
    }
}
