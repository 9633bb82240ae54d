//! Calls and constructions.

use hidden_class_bytecode::Instruction::*;
use hidden_class_bytecode::{Register, Window};
use oxc_ast::ast::{Argument, CallExpression, Expression, MemberExpression, NewExpression};
use oxc_span::GetSpan;

use super::Generator;
use super::frame::Output;
use super::variable::this_is_bound;

impl<'a> Generator<'_, 'a> {
    pub(super) fn call(&mut self, call: &'a CallExpression<'a>, output: Output) -> Register {
        if call.callee.is_super() {
            return self.super_call(call);
        }
        let mark = self.frame.mark();
        let member = call.callee.as_member_expression();
        let (window, position) = match member {
            Some(member) => self.method_window(member),
            None => (self.callee_window(&call.callee), call.callee.span().start),
        };
        let count = self.arguments(&call.arguments, position);
        let dst = self.destination_over(mark, output);
        self.emit_at(
            position,
            if member.is_some() { Call { dst, window, count } } else { CallFunction { dst, window, count } },
        );
        dst
    }

    pub(super) fn construct(&mut self, new: &'a NewExpression<'a>, output: Output) -> Register {
        let (mark, position) = (self.frame.mark(), new.callee.span().start);
        let window = self.callee_window(&new.callee);
        let count = self.arguments(&new.arguments, position);
        let dst = self.destination_over(mark, output);
        self.emit_at(position, Construct { window, count });
        self.emit(FinishConstruct { dst, window });
        dst
    }

    fn super_call(&mut self, call: &'a CallExpression<'a>) -> Register {
        let window = self.super_window();
        let count = self.arguments(&call.arguments, call.span.start);
        self.emit_at(call.span.start, ConstructSuper { window, count });
        self.bind_this(window);
        Register::THIS
    }

    /// Opens a window on the parent of the running constructor.
    pub(super) fn super_window(&mut self) -> Window {
        let (window, callee, _) = self.open_window();
        self.emit(GetPrototype { dst: callee, src: Register::CALLEE });
        window
    }

    /// Makes `this` the result of the construction just emitted.
    pub(super) fn bind_this(&mut self, window: Window) {
        let dst = Register(window.0);
        self.emit(FinishConstruct { dst, window });
        self.emit(BindThis { src: dst });
        self.asm.learn(this_is_bound());
    }

    /// Opens a window with the value of `expression` as its callee.
    fn callee_window(&mut self, expression: &'a Expression<'a>) -> Window {
        // Evaluating each link of `f()()()` inside the next one's window would stack the windows up.
        let early = may_be_call_chain(expression).then(|| self.operand(expression));
        let (window, callee, _) = self.open_window();
        match early {
            Some(value) => self.copy(callee, value),
            None => _ = self.expression(expression, Output::Into(callee)),
        }
        window
    }

    /// Opens a window with a method and its receiver, and returns the position of the access too.
    fn method_window(&mut self, member: &'a MemberExpression<'a>) -> (Window, u32) {
        let property = self.property(member, member.span().end);
        let (window, callee, receiver) = self.open_window();
        self.get_method(property, callee, receiver);
        (window, property.position)
    }

    /// Evaluates arguments into the window just opened, and returns their number.
    fn arguments(&mut self, arguments: &'a [Argument<'a>], position: u32) -> u16 {
        let Ok(count) = u16::try_from(arguments.len()) else {
            self.refuse(position, "the call has too many arguments");
            return 0;
        };
        for argument in arguments.iter().filter_map(Argument::as_expression) {
            let register = self.temporary();
            self.expression(argument, Output::Into(register));
        }
        count
    }
}

/// Looks only a few links deep, so that asking at every link of a chain stays linear.
fn may_be_call_chain(mut expression: &Expression) -> bool {
    for _ in 0..8 {
        match expression.as_member_expression() {
            Some(member) => expression = member.object(),
            None => return expression.is_call_expression(),
        }
    }
    true
}
