//! Notes what a file needs and declares, for an assembly's metadata.

use hidden_class_bytecode::{Class, ClassMember, MemberKind};
use oxc_ast::ast::{self, Argument, CallExpression, ClassElement, MethodDefinitionKind};
use oxc_span::GetSpan;

use super::resolver::Resolver;

impl Resolver<'_> {
    pub fn outline_call(&mut self, call: &CallExpression) {
        let specifier = match call.arguments.first().filter(|_| call.callee.is_specific_id("require")) {
            Some(Argument::StringLiteral(literal)) => Some(literal.value),
            Some(Argument::TemplateLiteral(literal)) => literal.single_quasi(),
            _ => return,
        };
        self.bindings.outline.requires.extend(specifier.map(|specifier| specifier.as_str().into()));
    }

    pub fn outline_class(&mut self, class: &ast::Class) {
        let name = class.id.as_ref().map(|id| id.name.as_str().into()).unwrap_or_default();
        let members = class.body.body.iter().filter_map(|element| member(element, self.source)).collect();
        self.bindings.outline.classes.push(Class { name, position: class.span.start, members });
    }
}

fn member(element: &ClassElement, source: &str) -> Option<ClassMember> {
    let kind = match element.method_definition_kind() {
        Some(MethodDefinitionKind::Constructor) => MemberKind::Constructor,
        Some(MethodDefinitionKind::Method) => MemberKind::Method,
        Some(MethodDefinitionKind::Get) => MemberKind::Getter,
        Some(MethodDefinitionKind::Set) => MemberKind::Setter,
        None => MemberKind::Field,
    };
    let written = element.property_key()?.span().source_text(source);
    let name = if element.computed() { format!("[{written}]") } else { written.into() };
    Some(ClassMember { name, kind, is_static: element.r#static() })
}
