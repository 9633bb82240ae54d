//! `this`, `new.target` and `super(…)`.
//!
//! An arrow function reads them from variables of the function around it, and keeps its copy of `this`
//! in its own receiver register. A derived constructor whose `this` has a variable does the same, since
//! an arrow function may be the one to call `super(…)`.

use hidden_class_bytecode::Instruction::*;
use hidden_class_bytecode::{CallSite, FunctionKind, Implicit, Register, Window};
use oxc_ast::ast::CallExpression;

use super::Generator;
use super::frame::Output;
use crate::assemble::Fact;

/// The fact that the receiver register holds an initialised `this`. Variables take the facts after it.
pub fn this_is_bound() -> Fact {
    Fact::new(0).expect("there is a first fact")
}

impl<'a> Generator<'_, 'a> {
    /// Fills the variables through which arrow functions see this function's `this` and its like.
    pub(super) fn share_implicits(&mut self) {
        let (implicit, mark) = (self.facts.implicit, self.frame.mark());
        if self.facts.borrows {
            return;
        }
        for (which, src) in [(Implicit::This, Register::THIS), (Implicit::Constructor, Register::CALLEE)] {
            if let Some(variable) = implicit[which] {
                self.write(variable, src);
            }
        }
        if let Some(variable) = implicit[Implicit::NewTarget] {
            let dst = self.temporary();
            self.emit(LoadNewTarget { dst });
            self.write(variable, dst);
        }
        self.frame.release(mark);
    }

    /// Reads the variable for `which`, if there is one.
    pub(super) fn implicit(&mut self, which: Implicit, output: Output) -> Option<Register> {
        self.facts.implicit[which].map(|variable| self.read(variable, output))
    }

    /// Brings the receiver register up to date, though it may be uninitialised.
    pub(super) fn refresh_this(&mut self) {
        if (self.facts.borrows || self.facts.derived) && !self.asm.knows(this_is_bound()) {
            self.implicit(Implicit::This, Output::Into(Register::THIS));
        }
    }

    pub(super) fn this(&mut self, position: u32) -> Register {
        self.refresh_this();
        if self.facts.derived && !self.asm.knows(this_is_bound()) {
            let name = self.name("this");
            self.emit_at(position, CheckInitialized { src: Register::THIS, name });
        }
        self.asm.learn(this_is_bound());
        Register::THIS
    }

    pub(super) fn new_target(&mut self, output: Output) -> Register {
        self.implicit(Implicit::NewTarget, output).unwrap_or_else(|| {
            let dst = self.destination(output);
            self.emit(LoadNewTarget { dst });
            dst
        })
    }

    pub(super) fn super_call(&mut self, call: &'a CallExpression<'a>) -> Register {
        let mark = self.frame.mark();
        let (window, callee, receiver) = self.open_window();
        let src = self.implicit(Implicit::Constructor, Output::Into(callee)).unwrap_or(Register::CALLEE);
        self.emit(GetPrototype { dst: callee, src });
        if self.kind == FunctionKind::DerivedConstructor && !call.arguments.iter().any(|it| it.is_spread()) {
            let count = self.arguments(&call.arguments, call.span.start);
            self.emit_at(call.span.start, ConstructSuper { window, count, site: CallSite });
        } else {
            let list = self.argument_list(&call.arguments, call.span.start);
            self.new_target(Output::Into(receiver));
            self.emit_at(call.span.start, ConstructWith { window, list });
        }
        self.frame.release(mark);
        self.bind_this(window);
        Register::THIS
    }

    /// Makes `this` the result of the construction just emitted, whose window has been released.
    pub(super) fn bind_this(&mut self, window: Window) {
        let (mark, dst) = (self.frame.mark(), self.temporary());
        self.emit(FinishConstruct { dst, window });
        self.refresh_this();
        self.emit(BindThis { src: dst });
        self.asm.learn(this_is_bound());
        if let Some(variable) = self.facts.implicit[Implicit::This] {
            self.write(variable, Register::THIS);
        }
        self.frame.release(mark);
        self.initialize_fields();
    }

    /// Gives a new `this` the fields of the class, if it has any.
    pub(super) fn initialize_fields(&mut self) {
        if let Some(fields) = self.facts.implicit[Implicit::Fields] {
            self.call_on(Register::THIS, None, Output::Discard, |this, output| _ = this.read(fields, output));
        }
    }
}
