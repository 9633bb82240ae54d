//! `switch`: the tests first, then the bodies in order.

use hidden_class_bytecode::Instruction::*;
use hidden_class_bytecode::{Constant, Label, Register, TypeName};
use oxc_ast::ast::{Expression, SwitchStatement};
use oxc_span::{GetSpan, Span};

use super::Generator;
use super::condition::is_singleton;
use super::control::Enclosing;
use super::frame::Output;

/// From this many numeric cases, a type test and a binary search take fewer steps than trying each.
const MIN_SEARCHED_CASES: usize = 12;
/// The search tries this few one by one.
const MAX_LEAF_CASES: usize = 3;

impl<'a> Generator<'_, 'a> {
    pub(super) fn switch(&mut self, statement: &'a SwitchStatement<'a>) {
        self.reset_completion();
        let later = Span::new(statement.discriminant.span().end, statement.span.end);
        let value = self.operand(&statement.discriminant);
        let end = self.asm.label();
        let bodies: Vec<_> = statement.cases.iter().map(|case| (case, self.asm.label())).collect();
        let default = bodies.iter().find(|(case, _)| case.test.is_none()).map_or(end, |&(_, body)| body);
        let tests: Vec<_> =
            bodies.iter().filter_map(|&(case, body)| Some((case.test.as_ref()?, body))).collect();
        let constant_tests = tests.iter().all(|(test, _)| self.constant(test).is_some());
        let value = if constant_tests { value } else { self.preserve(value, later) };
        self.in_block(statement.span.start, |this| {
            statement.cases.iter().for_each(|case| this.hoist_functions(&case.consequent));
            this.dispatch(value, &tests, default);
            this.enclosing.push(Enclosing::Switch { end });
            this.conditionally(|this| {
                for (case, body) in bodies {
                    this.asm.bind(body);
                    this.statements(&case.consequent);
                }
            });
            this.enclosing.pop();
        });
        self.asm.bind(end);
    }

    fn dispatch(&mut self, value: Register, tests: &[(&'a Expression<'a>, Label)], default: Label) {
        let mark = self.frame.mark();
        if let Some(cases) = self.searchable(tests) {
            let dst = self.temporary();
            self.emit(HasType { dst, src: value, name: TypeName::Number });
            self.emit(JumpIfFalse { src: dst, target: default });
            self.frame.release(mark);
            return self.search(value, &cases, default);
        }
        for &(test, target) in tests {
            match self.constant(test) {
                Some(constant) => self.jump_if_equal(value, constant, target),
                None => {
                    let rhs = self.operand(test);
                    self.emit(JumpIfStrictEqual { lhs: value, rhs, target });
                    self.frame.release(mark);
                }
            }
        }
        self.emit(Jump { target: default });
    }

    /// The cases in ascending order, if they are many and all numbers.
    fn searchable(&self, tests: &[(&'a Expression<'a>, Label)]) -> Option<Vec<(f64, Label)>> {
        if tests.len() < MIN_SEARCHED_CASES {
            return None;
        }
        // Adding zero turns -0 into 0, which it equals.
        let case = |&(test, body)| Some((self.number(test).filter(|it| !it.is_nan())? + 0.0, body));
        let mut cases = tests.iter().map(case).collect::<Option<Vec<_>>>()?;
        cases.sort_by(|one, other| one.0.total_cmp(&other.0));
        cases.dedup_by_key(|case| case.0);
        Some(cases)
    }

    fn search(&mut self, value: Register, cases: &[(f64, Label)], default: Label) {
        if cases.len() <= MAX_LEAF_CASES {
            cases
                .iter()
                .for_each(|&(number, body)| self.jump_if_equal(value, Constant::Number(number), body));
            return self.emit(Jump { target: default });
        }
        let (low, high) = cases.split_at(cases.len() / 2);
        let (mark, target) = (self.frame.mark(), self.asm.label());
        let rhs = self.load_constant(Constant::Number(high[0].0), Output::Anywhere);
        self.emit(JumpUnlessLess { lhs: value, rhs, target });
        self.frame.release(mark);
        self.conditionally(|this| {
            this.search(value, low, default);
            this.asm.bind(target);
            this.search(value, high, default);
        });
    }

    pub(super) fn jump_if_equal(&mut self, src: Register, value: Constant, target: Label) {
        if is_singleton(value) {
            return self.emit(JumpIfSame { src, target, value });
        }
        let mark = self.frame.mark();
        let rhs = self.load_constant(value, Output::Anywhere);
        self.emit(JumpIfStrictEqual { lhs: src, rhs, target });
        self.frame.release(mark);
    }
}
