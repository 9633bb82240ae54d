//! `=`, the compound assignments, `++` and `--`.

use hidden_class_bytecode::Instruction::*;
use hidden_class_bytecode::Register;
use oxc_ast::ast::{AssignmentExpression, SimpleAssignmentTarget, UpdateExpression, UpdateOperator};
use oxc_span::GetSpan;

use super::Generator;
use super::dynamic::Binding;
use super::frame::Output;
use super::pattern::Target;
use super::property::Property;
use super::variable::{Identifier, Missing};

/// Something to assign to, with its parts evaluated.
#[derive(Clone, Copy)]
pub enum Place<'a> {
    Identifier(Binding<'a>),
    /// A binding that is to get its first value.
    Declared(Identifier<'a>),
    Property(Property),
}

impl<'a> Generator<'_, 'a> {
    /// Evaluates `target`, to stay valid while the code up to the offset `until` runs.
    pub(super) fn place(&mut self, target: &'a SimpleAssignmentTarget<'a>, until: u32) -> Place<'a> {
        match target {
            SimpleAssignmentTarget::AssignmentTargetIdentifier(id) => {
                Place::Identifier(self.find_binding(self.referenced(id), None))
            }
            // The other kinds of target are TypeScript.
            _ => Place::Property(self.property(target.to_member_expression(), until)),
        }
    }

    pub(super) fn store(&mut self, place: Place, src: Register) {
        match place {
            Place::Identifier(target) => self.store_binding(target, src),
            Place::Declared(target) => self.initialize_identifier(target, src),
            Place::Property(property) => self.set(property, src),
        }
    }

    /// Reads a place that is then to be written.
    fn load_for_update(&mut self, place: &mut Place) -> Register {
        match place {
            Place::Identifier(source) => self.load_binding(*source, Output::Anywhere, Missing::Throws),
            Place::Declared(source) => self.load_static(*source, Output::Anywhere, Missing::Throws),
            Place::Property(property) => {
                self.settle_key(property);
                let dst = self.temporary();
                self.get(*property, dst);
                dst
            }
        }
    }

    /// The best place for the value to store, when the assignment's own value is wanted in `output`.
    pub(super) fn value_output(&self, place: Place, output: Output) -> Output {
        let own = match place {
            Place::Identifier(target) => self.assignment_output(target.identifier),
            Place::Declared(target) => self.initialization_output(target),
            Place::Property(_) => Output::Anywhere,
        };
        if own == Output::Anywhere { self.tentative(output) } else { own }
    }

    pub(super) fn assignment(
        &mut self,
        assignment: &'a AssignmentExpression<'a>,
        output: Output,
    ) -> Register {
        let Some(target) = assignment.left.as_simple_assignment_target() else {
            let value = self.operand_before(&assignment.right, assignment.left.span());
            self.destructure(&Target::from(&assignment.left), value);
            return value;
        };
        let mut place = self.place(target, assignment.span.end);
        let name = match place {
            // `(f) = function () {}` names nothing.
            Place::Identifier(it) if it.identifier.position == assignment.span.start => {
                self.inferred_name(it.identifier, &assignment.right)
            }
            _ => None,
        };
        if let Some(operator) = assignment.operator.to_logical_operator() {
            let (old, end) = (self.load_for_update(&mut place), self.asm.label());
            let dst = self.scratch(output);
            self.copy(dst, old);
            self.short_circuit(operator, dst, end);
            self.conditionally(|this| _ = this.named_expression(&assignment.right, name, Output::Into(dst)));
            self.store(place, dst);
            self.asm.bind(end);
            return dst;
        }
        let output = self.value_output(place, output);
        let value = if let Some(operator) = assignment.operator.to_binary_operator() {
            let old = self.load_for_update(&mut place);
            let lhs = self.preserve(old, assignment.right.span());
            let rhs = self.right_operand(operator, &assignment.right);
            let dst = self.destination(output);
            self.operate(self.token_after(target.span().end), operator, dst, lhs, rhs);
            dst
        } else {
            self.named_expression(&assignment.right, name, output)
        };
        self.store(place, value);
        value
    }

    pub(super) fn update(&mut self, update: &'a UpdateExpression<'a>, output: Output) -> Register {
        let rhs = if update.operator == UpdateOperator::Increment { 1 } else { -1 };
        let mut place = self.place(&update.argument, update.argument.span().end);
        let old = self.load_for_update(&mut place);
        if update.prefix || output == Output::Discard {
            let dst = self.destination(self.value_output(place, output));
            self.emit_at(update.span.start, Increment { dst, lhs: old, rhs });
            self.store(place, dst);
            return dst;
        }
        let stored = self.value_output(place, Output::Anywhere);
        // After the conversion, updating another variable's register cannot fail.
        let direct = stored != Output::Anywhere && stored != output;
        let result = if direct { self.destination(output) } else { self.scratch(output) };
        self.emit_at(update.span.start, ToNumber { dst: result, src: old });
        let dst = self.destination(stored);
        self.emit(Increment { dst, lhs: result, rhs });
        self.store(place, dst);
        result
    }
}
