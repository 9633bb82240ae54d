//! Generates whole functions, their prologues, and the closures that make them values.

use hidden_class_bytecode::Instruction::*;
use hidden_class_bytecode::{self as bytecode, Constant, FunctionIndex, FunctionKind, Name, Register};
use oxc_ast::ast::{Expression, Function, Program, Statement};
use oxc_span::Span;

use super::frame::{Output, Role};
use super::variable::Identifier;
use super::{Generator, Unit, unsupported};
use crate::resolve::{Bindings, FunctionFacts, VariableKind, declared_function};

/// What the syntax around a function says about it.
#[derive(Clone, Copy)]
pub struct Heading {
    pub name: Name,
    pub kind: FunctionKind,
    pub span: Span,
}

pub fn top_level<'a>(
    unit: &mut Unit<'a>,
    bindings: &'a Bindings<'a>,
    program: &'a Program<'a>,
) -> bytecode::Function {
    let span = Span::new(0, unit.source.len() as u32);
    let heading = Heading { name: unit.strings.intern(""), kind: FunctionKind::Script, span };
    let facts = FunctionFacts::plain(Bindings::SCRIPT_SCOPE, program.has_use_strict_directive());
    let mut generator = Generator::new(unit, bindings, heading.kind, facts, 0);
    generator.script_body(program);
    generator.finish(heading, 0)
}

impl<'a> Generator<'_, 'a> {
    fn script_body(&mut self, program: &'a Program<'a>) {
        self.hoist_functions(&program.body);
        // Nothing before the last statement that always has a value can give the script its own.
        let last = program.body.iter().rposition(always_has_value);
        let (before, after) = program.body.split_at(last.unwrap_or(0));
        self.statements(before);
        let completion = self.allocate(Role::Reserved);
        if last.is_none() {
            let value = match program.directives.last() {
                Some(directive) => Constant::String(self.unit.strings.literal(&directive.expression)),
                None => Constant::Undefined,
            };
            self.emit(LoadConstant { dst: completion, value });
        }
        self.completion = Some(completion);
        self.statements(after);
        self.emit(Return { src: completion });
    }

    /// Generates a function inside this one, unless that is done already.
    pub(super) fn nested(
        &mut self,
        heading: Heading,
        facts: FunctionFacts,
        parameters: usize,
        body: impl FnOnce(&mut Generator<'_, 'a>),
    ) -> FunctionIndex {
        if let Some(&index) = self.unit.compiled.get(&heading.span.start) {
            return index;
        }
        let index = FunctionIndex(self.unit.functions.len() as u32);
        self.unit.functions.push(None);
        self.unit.compiled.insert(heading.span.start, index);
        let mut inner =
            Box::new(Generator::new(self.unit, self.bindings, heading.kind, facts, heading.span.start));
        body(&mut inner);
        let function = inner.finish(heading, parameters);
        self.unit.functions[index.0 as usize] = Some(function);
        index
    }

    pub(super) fn function(&mut self, function: &'a Function<'a>, heading: Heading) -> FunctionIndex {
        let facts = self.bindings.functions[&function.span.start];
        // As `length` counts them. Only a function whose call throws has more.
        let parameters = function.params.items.iter().take_while(|item| item.initializer.is_none()).count();
        self.nested(heading, facts, parameters, |inner| {
            let registers: Vec<_> = (0..parameters).map(|_| inner.allocate(Role::Reserved)).collect();
            if let Some(feature) = unsupported::in_function(function) {
                inner.unsupported(function.span.start, feature);
            } else if let Some(body) = &function.body {
                inner.prologue(&registers);
                inner.hoist_functions(&body.statements);
                inner.statements(&body.statements);
                inner.asm.position = body.span.end - 1;
                inner.leave(None);
            }
        })
    }

    fn prologue(&mut self, parameters: &[Register]) {
        let (bindings, facts) = (self.bindings, self.facts);
        let scope = &bindings[facts.scope];
        let arguments = facts.arguments.map(|variable| {
            let dst = self.allocate(Role::Reserved);
            self.place_variable(variable, dst);
            self.emit(NewArguments { dst });
            dst
        });
        if facts.uses_this && !facts.strict {
            self.emit(CoerceThis {});
        }
        let declared_parameters = scope.variables.iter().rev().filter_map(|&id| match bindings[id].kind {
            VariableKind::Parameter(index) => Some((id, index)),
            _ => None,
        });
        for (id, index) in declared_parameters.clone() {
            self.place_variable(id, parameters[index]);
        }
        self.open_scope(facts.scope, scope.parent.and_then(|parent| bindings[parent].heap_scope));
        if let Some(arguments) = arguments.filter(|_| facts.maps_arguments) {
            let scope = self.scope_register(facts.scope);
            for (id, index) in declared_parameters {
                self.emit(MapArgument { arguments, index: index as u16, scope, variable: bindings[id].slot });
            }
        }
    }

    /// Makes the functions declared directly among `statements`.
    pub(super) fn hoist_functions(&mut self, statements: &'a [Statement<'a>]) {
        let start = self.frame.mark();
        let mut shared_scope = None;
        for (function, id) in statements.iter().filter_map(declared_function) {
            let scope = *shared_scope.get_or_insert_with(|| self.closure_scope());
            let (mark, target) = (self.frame.mark(), self.declared(id));
            let heading =
                Heading { name: self.name(target.name), kind: FunctionKind::Ordinary, span: function.span };
            let function = self.function(function, heading);
            let dst = self.destination(self.initialization_output(target));
            self.emit_at(target.position, NewClosure { dst, scope, function });
            self.store_identifier(target, dst);
            self.frame.release(mark);
        }
        self.frame.release(start);
    }

    /// Annex B: reaching a sloppy function's declaration in a block assigns the `var` of its name.
    pub(super) fn function_declaration(&mut self, function: &Function<'a>) {
        let Some(source) = function.id.as_ref().map(|id| self.declared(id)) else { return };
        let Some(&var) = self.bindings.block_function_vars.get(&source.position) else { return };
        let src = self.load_identifier(source, Output::Anywhere);
        match var {
            Some(variable) => self.write(variable, src),
            None => {
                let name = self.name(source.name);
                self.emit_at(source.position, HoistGlobal { src, name });
            }
        }
    }

    /// The name that `value` takes from the variable it is assigned to, if it needs one.
    pub(super) fn inferred_name(&mut self, target: Identifier, value: &Expression) -> Option<Name> {
        value.is_anonymous_function_definition().then(|| self.name(target.name))
    }

    pub(super) fn function_expression(
        &mut self,
        function: &'a Function<'a>,
        inferred: Option<Name>,
        output: Output,
    ) -> Register {
        let name =
            function.id.as_ref().map(|id| self.name(&id.name)).or(inferred).unwrap_or_else(|| self.name(""));
        let index =
            self.function(function, Heading { name, kind: FunctionKind::Ordinary, span: function.span });
        self.closure(index, output)
    }

    pub(super) fn closure(&mut self, function: FunctionIndex, output: Output) -> Register {
        let mark = self.frame.mark();
        let scope = self.closure_scope();
        let dst = self.destination_over(mark, output);
        self.emit(NewClosure { dst, scope, function });
        dst
    }

    fn finish(self, heading: Heading, parameters: usize) -> bytecode::Function {
        let code = self.asm.finish();
        bytecode::Function {
            name: heading.name,
            kind: heading.kind,
            strict: self.facts.strict,
            parameters: parameters as u16,
            registers: self.frame.size(),
            fields: self.fields.len().try_into().unwrap_or(u16::MAX),
            code: code.instructions,
            positions: code.positions,
            handlers: code.handlers,
            name_lists: self.name_lists,
            span: bytecode::Span { start: heading.span.start, end: heading.span.end },
        }
    }
}

/// Whether `statement` replaces the completion value whenever it ends normally.
fn always_has_value(statement: &Statement) -> bool {
    use Statement::*;
    statement.is_iteration_statement()
        || matches!(statement, ExpressionStatement(_) | IfStatement(_) | SwitchStatement(_) | TryStatement(_))
}
