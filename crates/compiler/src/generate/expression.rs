//! Sends each expression to the code for its kind, and generates those that only choose among others.

use hidden_class_bytecode::Instruction::*;
use hidden_class_bytecode::{Label, Name, Register};
use oxc_ast::ast::{ConditionalExpression, Expression, LogicalExpression, LogicalOperator};
use oxc_span::{GetSpan, Span};

use super::frame::Output;
use super::{Generator, unsupported};

impl<'a> Generator<'_, 'a> {
    /// Evaluates `expression` and returns the register that holds its value.
    pub(super) fn expression(&mut self, expression: &'a Expression<'a>, output: Output) -> Register {
        self.named_expression(expression, None, output)
    }

    /// Like `expression`. An anonymous function or class takes `name`.
    pub(super) fn named_expression(
        &mut self,
        expression: &'a Expression<'a>,
        name: Option<Name>,
        output: Output,
    ) -> Register {
        let mark = self.frame.mark();
        let value = self.evaluate(expression, name, output);
        match output {
            Output::Anywhere => value,
            Output::Into(dst) => {
                self.copy(dst, value);
                self.frame.release(mark);
                dst
            }
            Output::Discard => {
                self.frame.release(mark);
                value
            }
        }
    }

    pub(super) fn operand(&mut self, expression: &'a Expression<'a>) -> Register {
        self.expression(expression, Output::Anywhere)
    }

    /// An operand that must keep its value while the code in `later` runs.
    pub(super) fn operand_before(&mut self, expression: &'a Expression<'a>, later: Span) -> Register {
        let value = self.operand(expression);
        self.preserve(value, later)
    }

    pub(super) fn effect(&mut self, expression: &'a Expression<'a>) {
        self.expression(expression, Output::Discard);
    }

    /// Here and below, `output` is a hint: the value may end up in another register.
    fn evaluate(&mut self, expression: &'a Expression<'a>, name: Option<Name>, output: Output) -> Register {
        if let Some(value) = self.constant(expression) {
            return self.load_constant(value, output);
        }
        if let Some(member) = expression.as_member_expression() {
            return self.member(member, output);
        }
        match expression {
            Expression::Identifier(id) => self.load_identifier(self.referenced(id), output),
            Expression::ThisExpression(it) => self.this(it.span.start),
            Expression::NewTarget(_) => self.new_target(output),
            Expression::ArrayExpression(it) => self.array(it, output),
            Expression::ObjectExpression(it) => self.object(it, output),
            Expression::FunctionExpression(it) => self.function_expression(it, name, output),
            Expression::ArrowFunctionExpression(it) => self.arrow(it, name, output),
            Expression::TemplateLiteral(it) => self.template(it, output),
            Expression::TaggedTemplateExpression(it) => self.tagged_template(it, output),
            Expression::RegExpLiteral(it) => self.regexp(it, output),
            Expression::ChainExpression(it) => self.chain(it, output),
            Expression::PrivateInExpression(it) => self.has_private(it, output),
            Expression::YieldExpression(it) => self.yield_expression(it),
            Expression::AwaitExpression(it) => self.await_expression(it),
            Expression::ClassExpression(it) => self.class(it, name, output),
            Expression::CallExpression(it) => self.call(it, output),
            Expression::NewExpression(it) => self.construct(it, output),
            Expression::UnaryExpression(it) => self.unary(it, output),
            Expression::BinaryExpression(it) => self.binary(it, output),
            Expression::AssignmentExpression(it) => self.assignment(it, output),
            Expression::UpdateExpression(it) => self.update(it, output),
            Expression::LogicalExpression(it) => self.logical(it, output),
            Expression::ConditionalExpression(it) => self.conditional(it, output),
            Expression::SequenceExpression(it) => {
                let last = self.all_but_last(&it.expressions);
                self.expression(last, output)
            }
            _ => self.unsupported(expression.span().start, unsupported::expression_kind(expression)),
        }
    }

    /// Evaluates the operands of a comma expression up to the last, and returns that.
    pub(super) fn all_but_last(&mut self, sequence: &'a [Expression<'a>]) -> &'a Expression<'a> {
        let (last, others) = sequence.split_last().expect("a comma has operands");
        others.iter().for_each(|expression| self.effect(expression));
        last
    }

    fn logical(&mut self, logical: &'a LogicalExpression<'a>, output: Output) -> Register {
        let end = self.asm.label();
        if output == Output::Discard && logical.operator != LogicalOperator::Coalesce {
            self.branch(&logical.left, logical.operator == LogicalOperator::Or, end);
            self.conditionally(|this| this.effect(&logical.right));
            self.asm.bind(end);
            return self.temporary();
        }
        // `x = x || y` can work in the variable: the left operand does not change it.
        let dst = match (&logical.left, output) {
            (Expression::Identifier(id), Output::Into(dst))
                if self.assignment_output(self.referenced(id)) == output =>
            {
                dst
            }
            _ => self.scratch(output),
        };
        self.expression(&logical.left, Output::Into(dst));
        self.short_circuit(logical.operator, dst, end);
        self.conditionally(|this| _ = this.expression(&logical.right, Output::Into(dst)));
        self.asm.bind(end);
        dst
    }

    /// Jumps if `src`, as the left operand of `operator`, is the result.
    pub(super) fn short_circuit(&mut self, operator: LogicalOperator, src: Register, target: Label) {
        self.emit(match operator {
            LogicalOperator::Or => JumpIfTrue { src, target },
            LogicalOperator::And => JumpIfFalse { src, target },
            LogicalOperator::Coalesce => JumpUnlessNullish { src, target },
        });
    }

    fn conditional(&mut self, conditional: &'a ConditionalExpression<'a>, output: Output) -> Register {
        let dst = self.destination(output);
        let output = if output == Output::Discard { output } else { Output::Into(dst) };
        self.choose(conditional, |this, branch| _ = this.expression(branch, output));
        dst
    }

    /// Tests the condition, and generates each branch with `generate`.
    pub(super) fn choose(
        &mut self,
        conditional: &'a ConditionalExpression<'a>,
        generate: impl Fn(&mut Self, &'a Expression<'a>),
    ) {
        let (otherwise, end) = (self.asm.label(), self.asm.label());
        self.branch(&conditional.test, false, otherwise);
        self.conditionally(|this| {
            generate(this, &conditional.consequent);
            this.emit(Jump { target: end });
            this.asm.bind(otherwise);
            generate(this, &conditional.alternate);
        });
        self.asm.bind(end);
    }
}
