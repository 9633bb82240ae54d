//! Generates whole functions, and the closures that make them values.

use hidden_class_bytecode::Instruction::*;
use hidden_class_bytecode::{self as bytecode, Constant, FunctionIndex, FunctionKind, Name, Register};
use oxc_ast::ast::{ArrowFunctionExpression, Expression, Function, Program, Statement};
use oxc_span::Span;

use super::frame::{Output, Role};
use super::variable::Identifier;
use super::{Generator, Unit, unsupported};
use crate::resolve::{Bindings, FunctionFacts, declared_function};
use crate::syntax::{Body, Callable};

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
    let mut generator = Generator::new(unit, bindings, heading.kind, bindings.top_level, 0);
    generator.script_body(program);
    generator.finish(heading)
}

impl<'a> Generator<'_, 'a> {
    fn script_body(&mut self, program: &'a Program<'a>) {
        self.open_function_scope();
        self.declare_eval_variables();
        self.hoist_functions(&program.body);
        // Nothing before the last statement that always has a value can give the script its own.
        let last = program.body.iter().rposition(always_has_value);
        let (before, after) = program.body.split_at(last.unwrap_or(0));
        self.statements(before);
        let completion = self.allocate(Role::Reserved);
        if last.is_none() {
            let value = match program.directives.last().filter(|it| !it.span.is_empty()) {
                Some(directive) => Constant::String(self.unit.strings.literal(&directive.expression)),
                None => Constant::Undefined,
            };
            self.emit(LoadConstant { dst: completion, value });
        }
        self.completion = Some(completion);
        self.statements(after);
        self.emit(Return { src: completion });
    }

    /// Generates the function that begins at `start` inside this one, unless that is done already.
    pub(super) fn nested(
        &mut self,
        start: u32,
        heading: Heading,
        facts: FunctionFacts,
        body: impl FnOnce(&mut Generator<'_, 'a>),
    ) -> FunctionIndex {
        if let Some(&index) = self.unit.compiled.get(&start) {
            return index;
        }
        let index = FunctionIndex(self.unit.functions.len() as u32);
        self.unit.functions.push(None);
        self.unit.compiled.insert(start, index);
        let mut inner =
            Box::new(Generator::new(self.unit, self.bindings, heading.kind, facts, heading.span.start));
        body(&mut inner);
        let function = inner.finish(heading);
        self.unit.functions[index.0 as usize] = Some(function);
        index
    }

    /// The kind in `heading` is that of a function which is neither a generator nor async.
    pub(super) fn function(&mut self, function: Callable<'a, 'a>, mut heading: Heading) -> FunctionIndex {
        heading.kind = match (function.generator, function.asynchronous) {
            (false, false) => heading.kind,
            (true, false) => FunctionKind::Generator,
            (false, true) => FunctionKind::Async,
            (true, true) => FunctionKind::Method,
        };
        let facts = self.bindings.functions[&function.start];
        let index = self.nested(function.start, heading, facts, |inner| inner.function_body(function));
        let (parameters, compiled) = (&function.parameters.items, self.compiled(index));
        compiled.parameters = parameters.len() as u16;
        compiled.length = parameters.iter().take_while(|it| it.initializer.is_none()).count() as u16;
        index
    }

    pub(super) fn compiled(&mut self, index: FunctionIndex) -> &mut bytecode::Function {
        self.unit.functions[index.0 as usize].as_mut().expect("a nested function is complete")
    }

    fn function_body(&mut self, function: Callable<'a, 'a>) {
        let rest = self.prologue(function);
        match (function.generator, function.asynchronous) {
            (true, true) => _ = self.unsupported(function.start, unsupported::ASYNC_ITERATION),
            // An exception in a parameter rejects the promise.
            (false, true) => self.in_coroutine(|this| this.parameters_and_body(function, rest)),
            _ => self.parameters_and_body(function, rest),
        }
    }

    fn parameters_and_body(&mut self, function: Callable<'a, 'a>, rest: Option<Register>) {
        self.bind_parameters(function, rest);
        let body = match function.body {
            Body::Block(body) => body,
            Body::Expression(value) => return self.return_statement(Some(value)),
        };
        let run = |this: &mut Self| {
            this.statements(&body.statements);
            this.asm.position = body.span.end - 1;
            this.leave(None);
        };
        self.in_block(body.span.start, |this| {
            this.hoist_functions(&body.statements);
            if function.generator { this.in_coroutine(run) } else { run(this) }
        });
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
            let function = self.function(function.into(), heading);
            let var = self.bindings.eval_functions.get(&target.position);
            let dst = self.destination(self.initialization_output(target));
            self.asm.position = target.position;
            self.new_closure(dst, scope, function);
            match var {
                Some(&var) => self.store_var(var, target, dst),
                None => self.store_identifier(target, dst),
            }
            self.frame.release(mark);
        }
        self.frame.release(start);
    }

    /// Annex B: reaching a sloppy function's declaration in a block assigns the `var` of its name.
    pub(super) fn function_declaration(&mut self, function: &Function<'a>) {
        let Some(source) = function.id.as_ref().map(|id| self.declared(id)) else { return };
        let Some(&var) = self.bindings.block_function_vars.get(&source.position) else { return };
        let src = self.load_identifier(source, Output::Anywhere);
        self.store_var(var, source, src);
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
        // The `Function` constructor's source has only a parenthesis before the function.
        let made = self.bindings.made_name.filter(|_| function.span.start == 1);
        let own = function.id.as_ref().map(|id| id.name.as_str()).or(made);
        let name = inferred.filter(|_| own.is_none()).unwrap_or_else(|| self.name(own.unwrap_or_default()));
        let index = self
            .function(function.into(), Heading { name, kind: FunctionKind::Ordinary, span: function.span });
        self.closure(index, output)
    }

    pub(super) fn arrow(
        &mut self,
        arrow: &'a ArrowFunctionExpression<'a>,
        name: Option<Name>,
        output: Output,
    ) -> Register {
        self.method(arrow.into(), name, arrow.span, output)
    }

    /// A function that is no constructor, whose source text is `span`.
    pub(super) fn method(
        &mut self,
        function: Callable<'a, 'a>,
        name: Option<Name>,
        span: Span,
        output: Output,
    ) -> Register {
        let name = name.unwrap_or_else(|| self.name(""));
        let index = self.function(function, Heading { name, kind: FunctionKind::Method, span });
        self.closure(index, output)
    }

    pub(super) fn closure(&mut self, function: FunctionIndex, output: Output) -> Register {
        let mark = self.frame.mark();
        let scope = self.closure_scope();
        let dst = self.destination_over(mark, output);
        self.new_closure(dst, scope, function);
        dst
    }

    fn new_closure(&mut self, dst: Register, scope: Register, function: FunctionIndex) {
        match self.compiled(function).kind.is_resumable() {
            true => self.emit(NewResumable { dst, scope, function }),
            false => self.emit(NewClosure { dst, scope, function }),
        }
    }

    fn finish(self, heading: Heading) -> bytecode::Function {
        let code = self.asm.finish();
        bytecode::Function {
            name: heading.name,
            kind: heading.kind,
            strict: self.facts.strict,
            parameters: 0,
            length: 0,
            registers: self.frame.size(),
            fields: self.fields.len().try_into().unwrap_or(u16::MAX),
            body: bytecode::Body {
                code: code.instructions,
                positions: code.positions,
                handlers: code.handlers,
                name_lists: self.name_lists,
            },
            span: bytecode::Span { start: heading.span.start, end: heading.span.end },
        }
    }
}

/// Whether `statement` replaces the completion value whenever it ends normally.
fn always_has_value(statement: &Statement) -> bool {
    use Statement::*;
    statement.is_iteration_statement()
        || matches!(
            statement,
            ExpressionStatement(_) | IfStatement(_) | SwitchStatement(_) | TryStatement(_) | WithStatement(_)
        )
}
