//! Template literals, plain and tagged.

use hidden_class_bytecode::Instruction::*;
use hidden_class_bytecode::{Constant, Register, TemplateIndex, TemplatePart};
use oxc_ast::ast::{TaggedTemplateExpression, TemplateElement, TemplateLiteral};
use oxc_span::GetSpan;

use super::Generator;
use super::frame::{Output, Role};

/// Bounds the registers that a template needs.
const PARTS_PER_CHUNK: u16 = 32;

impl<'a> Generator<'_, 'a> {
    pub(super) fn template(&mut self, template: &'a TemplateLiteral<'a>, output: Output) -> Register {
        if let [only] = &template.quasis[..] {
            let text = self.cooked(only);
            return self.load_constant(text, output);
        }
        let (mark, first) = (self.frame.mark(), Register(self.frame.height()));
        for (index, part) in template.quasis.iter().enumerate() {
            let count = self.frame.height() - first.0;
            if count >= PARTS_PER_CHUNK {
                let dst = self.destination_over(mark, Output::Anywhere);
                self.emit_at(template.span.start, Concat { dst, first, count });
            }
            if !part.value.raw.is_empty() {
                let (dst, value) = (self.allocate(Role::Temporary), self.cooked(part));
                self.emit(LoadConstant { dst, value });
            }
            if let Some(substitution) = template.expressions.get(index) {
                let (dst, mark) = (self.temporary(), self.frame.mark());
                let src = self.operand(substitution);
                self.emit_at(substitution.span().start, ToText { dst, src });
                self.frame.release(mark);
            }
        }
        let count = self.frame.height() - first.0;
        let dst = self.destination_over(mark, output);
        self.emit_at(template.span.start, Concat { dst, first, count });
        dst
    }

    fn cooked(&mut self, part: &TemplateElement<'a>) -> Constant {
        self.unit.strings.cooked(part).map_or(Constant::Undefined, Constant::String)
    }

    pub(super) fn tagged_template(
        &mut self,
        tagged: &'a TaggedTemplateExpression<'a>,
        output: Output,
    ) -> Register {
        let mark = self.frame.mark();
        let callee = self.callee(&tagged.tag);
        let (dst, template) = (self.temporary(), self.template_site(&tagged.quasi));
        self.emit(GetTemplate { dst, template });
        for substitution in &tagged.quasi.expressions {
            let register = self.temporary();
            self.expression(substitution, Output::Into(register));
        }
        // More than fit would need too many registers.
        let count = tagged.quasi.quasis.len() as u16;
        let dst = self.destination_over(mark, output);
        self.emit_at(callee.position, callee.call(dst, count));
        dst
    }

    fn template_site(&mut self, template: &TemplateLiteral<'a>) -> TemplateIndex {
        let unit = &mut *self.unit;
        *unit.template_sites.entry(template.span.start).or_insert_with(|| {
            let part = |part| TemplatePart {
                cooked: unit.strings.cooked(part),
                raw: unit.strings.intern(&part.value.raw),
            };
            unit.templates.push(template.quasis.iter().map(part).collect());
            TemplateIndex(unit.templates.len() as u32 - 1)
        })
    }
}
