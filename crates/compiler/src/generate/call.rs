//! Calls and constructions.

use hidden_class_bytecode::Instruction::{self, *};
use hidden_class_bytecode::{CallSite, Constant, Register, Window};
use oxc_ast::ast::{Argument, CallExpression, Expression, NewExpression};
use oxc_span::GetSpan;

use super::Generator;
use super::frame::{Output, above};
use super::literal::Item;
use super::variable::Missing;
use crate::syntax::is_direct_eval;

/// A window that has its callee, and awaits its arguments.
#[derive(Clone, Copy)]
pub struct Callee {
    window: Window,
    /// Whether it has its receiver too.
    method: bool,
    pub position: u32,
}

impl Callee {
    pub fn call(self, dst: Register, count: u16) -> Instruction {
        let window = self.window;
        if self.method {
            Call { dst, window, count, site: CallSite }
        } else {
            CallFunction { dst, window, count, site: CallSite }
        }
    }
}

impl<'a> Generator<'_, 'a> {
    pub(super) fn call(&mut self, call: &'a CallExpression<'a>, output: Output) -> Register {
        if call.callee.is_super() {
            return self.super_call(call);
        }
        let mark = self.frame.mark();
        let callee @ Callee { window, position, .. } = self.callee(&call.callee);
        let function = Register(window.0);
        self.stop_if_nullish(call.optional, function);
        if !call.arguments.iter().any(Argument::is_spread) {
            let count = self.arguments(&call.arguments, position);
            if is_direct_eval(call) {
                self.prepare_eval(position, function, above(function, 2));
            }
            let dst = self.destination_over(mark, output);
            self.emit_at(position, callee.call(dst, count));
            return dst;
        }
        let list = self.argument_list(&call.arguments, position);
        if is_direct_eval(call) {
            let (key, source) =
                (self.load_constant(Constant::Number(0.0), Output::Anywhere), self.temporary());
            self.emit(GetKeyed { dst: source, object: list, key });
            self.prepare_eval(position, function, source);
        }
        if !callee.method {
            self.emit(LoadConstant { dst: above(function, 1), value: Constant::Undefined });
        }
        let dst = self.destination_over(mark, output);
        self.emit_at(position, CallWith { dst, window, list });
        dst
    }

    /// Calls the function that `load` puts in the register it is given. `this` and `argument` may be in
    /// registers that have just been released.
    pub(super) fn call_on(
        &mut self,
        this: Register,
        argument: Option<Register>,
        output: Output,
        load: impl FnOnce(&mut Self, Output),
    ) {
        let mark = self.frame.mark();
        let (window, callee, receiver) = self.open_window();
        self.copy(receiver, this);
        if let Some(src) = argument {
            let dst = self.temporary();
            self.copy(dst, src);
        }
        load(self, Output::Into(callee));
        let dst = self.destination_over(mark, output);
        self.emit(Call { dst, window, count: argument.is_some().into(), site: CallSite });
        self.frame.release(mark);
    }

    pub(super) fn construct(&mut self, new: &'a NewExpression<'a>, output: Output) -> Register {
        let (mark, position) = (self.frame.mark(), new.callee.span().start);
        let window = self.callee_window(&new.callee);
        let construction = if new.arguments.iter().any(Argument::is_spread) {
            let list = self.argument_list(&new.arguments, position);
            self.copy(above(Register(window.0), 1), Register(window.0));
            ConstructWith { window, list }
        } else {
            Construct { window, count: self.arguments(&new.arguments, position), site: CallSite }
        };
        let dst = self.destination_over(mark, output);
        self.emit_at(position, construction);
        self.emit(FinishConstruct { dst, window });
        dst
    }

    /// Opens a window for a call to `expression`.
    pub(super) fn callee(&mut self, expression: &'a Expression<'a>) -> Callee {
        let position = expression.span().start;
        if let Some(member) = expression.as_member_expression() {
            let property = self.property(member, member.span().end);
            let (window, callee, receiver) = self.open_window();
            self.get_method(property, callee, receiver);
            return Callee { window, method: true, position: property.position };
        }
        match expression {
            // `(a?.b)()` has a receiver too.
            Expression::ChainExpression(chain) if chain.expression.is_member_expression() => {
                let (window, callee, receiver) = self.open_window();
                self.emit(LoadConstant { dst: receiver, value: Constant::Undefined });
                self.in_chain(callee, Constant::Undefined, |this| {
                    let property = this.property(chain.expression.to_member_expression(), chain.span.end);
                    this.get_method(property, callee, receiver);
                    callee
                });
                Callee { window, method: true, position }
            }
            Expression::Identifier(id) if self.referenced(id).dynamic => {
                let (window, callee, receiver) = self.open_window();
                let (mark, binding) =
                    (self.frame.mark(), self.find_binding(self.referenced(id), Some(receiver)));
                self.load_binding(binding, Output::Into(callee), Missing::Throws);
                self.frame.release(mark);
                Callee { window, method: true, position }
            }
            _ => Callee { window: self.callee_window(expression), method: false, position },
        }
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

    /// Evaluates arguments into an array.
    pub(super) fn argument_list(&mut self, arguments: &'a [Argument<'a>], position: u32) -> Register {
        let items = arguments.iter().map(|argument| match argument {
            Argument::SpreadElement(spread) => Item::Spread(spread),
            argument => Item::Value(argument.as_expression()),
        });
        self.list(items.collect(), position, Output::Anywhere)
    }

    /// Evaluates arguments into the window just opened, and returns their number.
    pub(super) fn arguments(&mut self, arguments: &'a [Argument<'a>], position: u32) -> u16 {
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
            None => {
                return matches!(
                    expression,
                    Expression::CallExpression(_) | Expression::TaggedTemplateExpression(_)
                );
            }
        }
    }
    true
}
