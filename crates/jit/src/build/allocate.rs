//! Making cells.

use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::condcodes::IntCC;
use hidden_class_bytecode::{LiteralSite, Register};
use hidden_class_heap::layout::{self, CLOSURE_WORDS, INT_SHIFT, KIND_SHIFT, RUN_WORDS, TAG_BITS};
use hidden_class_heap::{Kind, Value};

use super::Builder;
use super::memory::value_offset;
use crate::state::{Field, Val};
use crate::{Detail, Layout, Types};

impl Builder<'_> {
    /// A cell of this many words, with a header and these values. It may collect.
    fn allocate(&mut self, words: usize, header: u64, values: &[Val], tag: u64) -> Val {
        let (words, miss) = (words.max(2), self.miss());
        let take = |this: &mut Self| {
            let run = this.bits(this.runtime.runs + words as u64 * 16);
            let [next, end] = [0, 8].map(|offset| this.load(run, offset));
            (next, this.compare(IntCC::UnsignedGreaterThanOrEqual, next, end))
        };
        // An exit may go back to another frame than the one at hand, so all of them are roots.
        let refill = |this: &mut Self| {
            let (top, words) = (this.register_address(this.extent), this.bits(words as u64));
            this.call_rarely(this.runtime.helpers.refill, top, words);
            let (next, stopped) = take(this);
            this.jump_if(stopped, miss);
            next
        };
        let (next, used_up) = take(self);
        let address = self.choose((used_up, true), refill, |_| next);
        let (after, header) = (self.cursor().ins().iadd_imm_s(address, words as i64 * 8), self.bits(header));
        let run = self.bits(self.runtime.runs + words as u64 * 16);
        self.store(after, run, 0);
        self.store(header, address, 0);
        for (index, &val) in
            values.iter().enumerate().filter(|(_, val)| val.as_constant() != Some(Value::int(0)))
        {
            let word = self.word(val);
            self.store(word, address, value_offset(index));
        }
        self.state.fresh = Some(address);
        let word = self.shift_left(address, TAG_BITS);
        let word = self.cursor().ins().bor_imm_u(word, tag as i64);
        Val {
            twin: Some(address),
            ..Val::word(word, if tag == layout::OBJECT { Types::OBJECT } else { Types::OTHER })
        }
    }

    fn object(&mut self, words: usize, header: u64, values: &[Val]) -> Val {
        Val { layout: Some(Layout::exactly(header)), ..self.allocate(words, header, values, layout::OBJECT) }
    }

    /// A plain object, whose header has room for the values.
    pub(super) fn plain(&mut self, header: u64, values: &[Val]) -> Option<Val> {
        let words = 1 + usize::from(header as u8);
        (values.len() < words && words <= RUN_WORDS).then(|| self.object(words, header, values))
    }

    fn list(&mut self, values: &[Val]) -> Option<Val> {
        let header = (values.len() as u64) << INT_SHIFT | (Kind::Values as u64) << KIND_SHIFT;
        (values.len() < RUN_WORDS).then(|| self.allocate(1 + values.len(), header, values, layout::INTERNAL))
    }

    fn gather(&mut self, first: Register, count: usize) -> Option<Vec<Val>> {
        let first = self.at(first);
        (count < RUN_WORDS).then(|| (first..first + count).map(|register| self.get_at(register)).collect())
    }

    pub(super) fn new_object(&mut self, dst: Register, first: Register, site: LiteralSite) -> Option<()> {
        let Detail::Literal(header) = self.op().detail else { return None };
        let values = self.gather(first, self.instance().plan.body().name_lists[site.0.0 as usize].len())?;
        let object = self.plain(header, &values)?;
        self.give(dst, object)
    }

    pub(super) fn new_array(&mut self, dst: Register, first: Register, count: u16) -> Option<()> {
        let values = self.gather(first, count.into())?;
        self.array_like(dst, (self.runtime.array, Val::constant(Value::UNDEFINED)), &values)
    }

    /// An object with this header and slot, and these elements.
    fn array_like(&mut self, dst: Register, (header, slot): (u64, Val), values: &[Val]) -> Option<()> {
        let elements =
            if values.is_empty() { Val::constant(self.runtime.no_elements) } else { self.list(values)? };
        let array = self.object(4, header, &[slot, elements, Val::constant(values.len() as i32)]);
        self.give(dst, array)
    }

    /// The arguments of a function that is inlined, after the first few. Its frame has them.
    fn arguments(&mut self, skipped: usize) -> Option<Vec<Val>> {
        let (first, count) = (self.instance().base + 2, self.instance().site?.count);
        let load = |at| Val::word(self.load(self.frame, (first + at) as i32 * 8), !Types::EMPTY);
        (count < RUN_WORDS).then(|| (skipped..count).map(load).collect())
    }

    pub(super) fn new_rest(&mut self, dst: Register) -> Option<()> {
        let values = self.arguments(self.instance().plan.function().parameters.into())?;
        self.array_like(dst, (self.runtime.array, Val::constant(Value::UNDEFINED)), &values)
    }

    pub(super) fn new_arguments(&mut self, dst: Register, shows_callee: bool) -> Option<()> {
        let values = self.arguments(0)?;
        let callee = if shows_callee { self.get(Register::CALLEE) } else { Val::constant(Value::UNDEFINED) };
        self.array_like(dst, (self.runtime.arguments, callee), &values)
    }

    pub(super) fn new_closure(&mut self, dst: Register, scope: Register, code: Value) -> Option<()> {
        let values = [Val::constant(Value::UNDEFINED), Val::constant(code), self.get(scope)];
        let closure = self.object(CLOSURE_WORDS, self.runtime.closure, &values);
        self.state.remember(closure.repr, Field::Code, values[1]);
        self.state.remember(closure.repr, Field::Scope, values[2]);
        self.give(dst, closure)
    }

    pub(super) fn new_scope(&mut self, dst: Register, parent: Register, len: u16) -> Option<()> {
        let mut values = vec![Val::constant(Value::UNDEFINED); 1 + usize::from(len)];
        values[0] = self.get(parent);
        let scope = self.list(&values)?;
        self.give(dst, scope)
    }
}
