//! Stepping through iterators, and closing one that is left early.

use hidden_class_bytecode::Instruction::*;
use hidden_class_bytecode::{Constant, Handler, Label, Register};
use oxc_ast::ast::SpreadElement;

use super::Generator;
use super::control::{Enclosing, Exit};
use super::frame::{Output, Role, above};
use crate::assemble::Flow;

/// Code during which an iterator is open.
pub struct Guard {
    state: Register,
    flow: Flow,
    start: Label,
    end: Label,
    exits: Vec<(Exit, Label)>,
}

/// The register of an iteration that is free between steps: for a value, or an exception.
pub fn spare(state: Register) -> Register {
    above(state, 3)
}

impl<'a> Generator<'_, 'a> {
    pub(super) fn allocate_iteration(&mut self) -> Register {
        self.allocate_row(4, Role::Reserved)
    }

    /// Starts iterating over `src`, and returns the registers of the iteration.
    pub(super) fn start_iteration(&mut self, position: u32, src: Register, shortcuts: bool) -> Register {
        let state = self.allocate_iteration();
        self.emit_at(position, IterateStart { state, src, shortcuts });
        state
    }

    /// Jumps with the next value in `dst`, unless there is none.
    pub(super) fn step(&mut self, state: Register, dst: Register, target: Label, wanted: bool) {
        self.emit(IterateNext { dst, state, target });
        self.emit(IterateResult { dst, state, target, wanted });
    }

    pub(super) fn next_or_undefined(&mut self, state: Register, output: Output) -> Register {
        let (dst, found) = (self.destination(output), self.asm.label());
        self.step(state, dst, found, true);
        self.emit(LoadConstant { dst, value: Constant::Undefined });
        self.asm.bind(found);
        dst
    }

    pub(super) fn skip_next(&mut self, state: Register) {
        let end = self.asm.label();
        self.step(state, spare(state), end, false);
        self.asm.bind(end);
    }

    /// Appends all the values that are left to `array`.
    pub(super) fn append_remaining(&mut self, array: Register, state: Register) {
        let (flow, next) = (self.asm.flow(), self.asm.label());
        self.emit(AppendRemaining { array, state });
        self.emit(Jump { target: next });
        let top = self.asm.entry(flow);
        self.emit(AppendElements { array, first: spare(state), count: 1 });
        self.asm.bind(next);
        self.step(state, spare(state), top, true);
    }

    pub(super) fn append_spread(&mut self, array: Register, spread: &'a SpreadElement<'a>) {
        let (mark, src) = (self.frame.mark(), self.operand(&spread.argument));
        let state = self.start_iteration(spread.span.start, src, true);
        self.append_remaining(array, state);
        self.frame.release(mark);
    }

    /// Generates `body`, noting the ways in which it is left early. They go to `close_on_exits`.
    pub(super) fn guard_iteration(&mut self, state: Register, body: impl FnOnce(&mut Self)) -> Guard {
        let (flow, start) = (self.asm.flow(), self.asm.here());
        self.enclosing.push(Enclosing::Iteration { value: spare(state), exits: Vec::new() });
        body(self);
        let Some(Enclosing::Iteration { exits, .. }) = self.enclosing.pop() else {
            unreachable!("statements pop what they push");
        };
        Guard { state, flow, start, end: self.asm.here(), exits }
    }

    /// Generates those ways out, at a point that control does not fall into.
    pub(super) fn close_on_exits(&mut self, Guard { state, flow, start, end, exits }: Guard) {
        let target = self.landing(flow);
        self.asm.handler(Handler { start, end, target, exception: spare(state) });
        self.emit(IterateAbort { state });
        self.emit(Rethrow { src: spare(state) });
        for (exit, label) in exits {
            self.asm.bind(label);
            self.emit(IterateClose { state });
            self.exit(exit, Some(spare(state)));
        }
    }
}
