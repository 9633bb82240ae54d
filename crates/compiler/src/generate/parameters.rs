//! The start of a function: its scope, `arguments`, and the parameters that are more than names.

use hidden_class_bytecode::Instruction::*;
use hidden_class_bytecode::{Constant, FunctionKind, Register};
use oxc_ast::ast::FormalParameter;

use super::Generator;
use super::frame::{Output, Role, above};
use super::pattern::Element;
use crate::resolve::VariableKind;
use crate::syntax::Callable;

fn argument(index: usize) -> Register {
    above(Register::FIRST_PARAMETER, index.try_into().unwrap_or(u16::MAX))
}

impl<'a> Generator<'_, 'a> {
    /// Gathers the arguments and opens the function's scope. Returns the array for a rest parameter.
    pub(super) fn prologue(&mut self, function: Callable<'a, 'a>) -> Option<Register> {
        let (bindings, facts) = (self.bindings, self.facts);
        self.allocate_row(function.parameters.items.len(), Role::Reserved);
        let arguments = facts.arguments.map(|variable| {
            let dst = self.allocate(Role::Reserved);
            self.place_variable(variable, dst);
            self.emit(NewArguments { dst, callee: !facts.strict && function.has_simple_parameters() });
            dst
        });
        let rest = function.parameters.rest.as_ref().map(|_| {
            let dst = self.allocate(Role::Reserved);
            self.emit(arguments.map_or(NewRest { dst }, |arguments| CopyRest { dst, arguments }));
            dst
        });
        self.scrub();
        if facts.uses_this && !facts.strict {
            self.emit(CoerceThis {});
        }
        let parameters =
            bindings[facts.scope].variables.iter().rev().filter_map(|&id| match bindings[id].kind {
                VariableKind::Parameter(index) => Some((id, index)),
                _ => None,
            });
        for (id, index) in parameters.clone() {
            self.place_variable(id, argument(index as usize));
        }
        self.open_function_scope();
        if let Some(arguments) = arguments.filter(|_| facts.maps_arguments) {
            let scope = self.scope_register(facts.scope);
            for (id, index) in parameters {
                self.emit(MapArgument { arguments, index: index as u16, scope, variable: bindings[id].slot });
            }
        }
        if self.kind == FunctionKind::BaseConstructor {
            self.initialize_fields();
        }
        rest
    }

    pub(super) fn open_function_scope(&mut self) {
        let (bindings, scope) = (self.bindings, self.facts.scope);
        self.open_scope(scope, bindings[scope].parent.and_then(|parent| bindings[parent].heap_scope));
        self.share_implicits();
    }

    pub(super) fn bind_parameters(&mut self, function: Callable<'a, 'a>, rest: Option<Register>) {
        if function.has_simple_parameters() {
            return;
        }
        for (index, parameter) in function.parameters.items.iter().enumerate() {
            self.bind_parameter(parameter, argument(index));
        }
        if let (Some(parameter), Some(array)) = (&function.parameters.rest, rest) {
            self.bind(&Element::declared(&parameter.rest.argument, false), |_, _| array);
        }
    }

    fn bind_parameter(&mut self, parameter: &'a FormalParameter<'a>, src: Register) {
        let default = parameter.initializer.as_deref();
        let Role::Variable(variable) = self.frame.role(src) else {
            let element =
                Element { default, span: parameter.span, ..Element::declared(&parameter.pattern, false) };
            return self.bind(&element, |_, _| src);
        };
        // The variable has its argument already.
        let Some(default) = default else { return };
        let (mark, given) = (self.frame.mark(), self.asm.label());
        self.emit(JumpUnlessSame { src, target: given, value: Constant::Undefined });
        let name =
            default.is_anonymous_function_definition().then(|| self.name(self.bindings[variable].name));
        self.named_expression(default, name, Output::Into(src));
        self.write(variable, src);
        self.frame.release(mark);
        self.asm.bind(given);
    }
}
