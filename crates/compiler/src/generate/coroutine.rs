//! Generators and async functions: their frames, `yield` and `await`.

use hidden_class_bytecode::Instruction::{self, *};
use hidden_class_bytecode::{Constant, ErrorType, FunctionKind, Handler, Label, LoadSite, Register};
use oxc_ast::ast::{AwaitExpression, Expression, YieldExpression};

use super::Generator;
use super::control::Exit;
use super::frame::{Mark, Output, Role, above};
use super::iteration::spare;
use crate::assemble::Flow;

/// How a coroutine is resumed.
const NEXT: Constant = Constant::Undefined;
const THROW: Constant = Constant::Boolean(true);
const RETURN: Constant = Constant::Boolean(false);

type Suspension = fn(Register, Register, Register) -> Instruction;

impl<'a> Generator<'_, 'a> {
    /// Clears the registers that are not in use, if the frame may be suspended.
    pub(super) fn scrub(&mut self) {
        if self.kind.is_resumable() {
            self.emit(Scrub { first: self.frame.height() });
        }
    }

    /// A label for an exception to arrive at, in a register that is in use.
    pub(super) fn landing(&mut self, flow: Flow) -> Label {
        let label = self.asm.entry(flow);
        self.scrub();
        label
    }

    /// Makes the coroutine, and generates `body`, which ends it, so that an exception ends it too.
    pub(super) fn in_coroutine(&mut self, body: impl FnOnce(&mut Self)) {
        let coroutine = self.allocate(Role::Reserved);
        self.emit(NewCoroutine { dst: coroutine });
        self.coroutine = Some(coroutine);
        let (flow, start) = (self.asm.flow(), self.asm.here());
        if self.kind == FunctionKind::Generator {
            let mark = self.frame.mark();
            self.suspend_and_resume(
                |coroutine, src, resumed| Pause { coroutine, src, resumed },
                coroutine,
                mark,
            );
            self.frame.release(mark);
        }
        body(self);
        // The frame is dead by then, so any other register will do.
        let (target, exception) = (self.asm.entry(flow), Register::THIS);
        self.asm.handler(Handler { start, end: target, target, exception });
        self.emit(Fail { coroutine, src: exception });
    }

    fn suspend(&mut self, suspension: Suspension, src: Register, resumed: Register) {
        let coroutine = self.coroutine.expect("only the body of a coroutine suspends");
        self.emit(suspension(coroutine, src, resumed));
    }

    /// Suspends with `src`, the only thing needed above `mark`, and acts on the way it is resumed.
    fn suspend_and_resume(&mut self, suspension: Suspension, src: Register, mark: Mark) -> Register {
        self.frame.release(mark);
        let (resumed, next, returns) =
            (self.allocate_row(2, Role::Temporary), self.asm.label(), self.asm.label());
        self.suspend(suspension, src, resumed);
        self.jump_if_equal(above(resumed, 1), NEXT, next);
        if self.kind == FunctionKind::Generator {
            self.jump_if_equal(above(resumed, 1), RETURN, returns);
        }
        self.emit(Throw { src: resumed });
        self.asm.bind(returns);
        if self.asm.is_reachable() {
            self.exit(Exit::Return, Some(resumed));
        }
        self.asm.bind(next);
        resumed
    }

    pub(super) fn await_expression(&mut self, expression: &'a AwaitExpression<'a>) -> Register {
        let (mark, src) = (self.frame.mark(), self.operand(&expression.argument));
        self.asm.position = expression.span.start;
        self.suspend_and_resume(|coroutine, src, resumed| Await { coroutine, src, resumed }, src, mark)
    }

    pub(super) fn yield_expression(&mut self, expression: &'a YieldExpression<'a>) -> Register {
        let mark = self.frame.mark();
        let src = match &expression.argument {
            Some(inner) if expression.delegate => return self.delegate(expression.span.start, inner),
            Some(value) => self.operand(value),
            None => self.load_constant(Constant::Undefined, Output::Anywhere),
        };
        self.asm.position = expression.span.start;
        self.suspend_and_resume(|coroutine, src, resumed| Yield { coroutine, src, resumed }, src, mark)
    }

    /// `yield*`: passes each resumption on to the inner iterator, and its results back as they are.
    fn delegate(&mut self, position: u32, inner: &'a Expression<'a>) -> Register {
        let (dst, mark) = (self.temporary(), self.frame.mark());
        let src = self.operand(inner);
        let object = self.start_iteration(position, src, false);
        let (result, sent) = (spare(object), self.allocate_row(2, Role::Temporary));
        let how = above(sent, 1);
        let [throws, call, done, end] = [(); 4].map(|()| self.asm.label());
        let [throw_site, return_site, done_site, value_site] =
            ["throw", "return", "done", "value"].map(|name| LoadSite(self.name(name)));
        self.emit(LoadConstant { dst: sent, value: Constant::Undefined });
        self.emit(LoadConstant { dst: how, value: NEXT });

        let top = self.asm.here();
        self.copy(dst, above(object, 1));
        self.jump_if_equal(how, NEXT, call);
        self.jump_if_equal(how, THROW, throws);
        self.emit(GetField { dst, object, site: return_site });
        self.emit(JumpUnlessNullish { src: dst, target: call });
        self.exit(Exit::Return, Some(sent));
        self.asm.bind(throws);
        self.emit(GetField { dst, object, site: throw_site });
        self.emit(JumpUnlessNullish { src: dst, target: call });
        self.emit(IterateClose { state: object });
        self.throw_error(position, ErrorType::Type, "The iterator has no 'throw' method");

        self.asm.bind(call);
        self.call_on(object, Some(sent), Output::Into(result), |this, callee| {
            let callee = this.destination(callee);
            this.copy(callee, dst);
        });
        self.emit(CheckResult { src: result });
        self.emit(GetField { dst, object: result, site: done_site });
        self.emit(JumpIfTrue { src: dst, target: done });
        self.suspend(|coroutine, src, resumed| Pause { coroutine, src, resumed }, result, sent);
        self.emit(Jump { target: top });

        self.asm.bind(done);
        self.emit(GetField { dst, object: result, site: value_site });
        self.emit(JumpUnlessSame { src: how, target: end, value: RETURN });
        self.exit(Exit::Return, Some(dst));
        self.asm.bind(end);
        self.frame.release(mark);
        dst
    }
}
