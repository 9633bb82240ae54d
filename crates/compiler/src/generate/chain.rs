//! Optional chains. Each `?.` jumps to the end of the innermost one.

use hidden_class_bytecode::Instruction::*;
use hidden_class_bytecode::{Constant, Register};
use oxc_ast::ast::{ChainElement, ChainExpression};

use super::Generator;
use super::frame::Output;

impl<'a> Generator<'_, 'a> {
    pub(super) fn chain(&mut self, chain: &'a ChainExpression<'a>, output: Output) -> Register {
        let dst = self.destination(output);
        self.in_chain(dst, Constant::Undefined, |this| match &chain.expression {
            ChainElement::CallExpression(call) => this.call(call, Output::Into(dst)),
            link => this.member(link.to_member_expression(), Output::Into(dst)),
        });
        dst
    }

    /// Puts in `dst` the value of `links`, or `otherwise` if they stop short.
    pub(super) fn in_chain(
        &mut self,
        dst: Register,
        otherwise: Constant,
        links: impl FnOnce(&mut Self) -> Register,
    ) {
        let (short, end, mark) = (self.asm.label(), self.asm.label(), self.frame.mark());
        let outer = self.chain_end.replace(short);
        let value = links(self);
        self.chain_end = outer;
        self.copy(dst, value);
        self.frame.release(mark);
        self.emit(Jump { target: end });
        self.asm.bind(short);
        self.emit(LoadConstant { dst, value: otherwise });
        self.asm.bind(end);
    }

    /// Stops the chain if the link is `optional` and what it starts from, `src`, is nullish.
    pub(super) fn stop_if_nullish(&mut self, optional: bool, src: Register) {
        if let Some(target) = self.chain_end.filter(|_| optional) {
            self.emit(JumpIfNullish { src, target });
        }
    }
}
