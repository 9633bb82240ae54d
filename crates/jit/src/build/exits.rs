//! Guards, and the ways out of the code.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder};
use hidden_class_heap::Value;

use super::Builder;
use super::edges::{Cond, Edge};
use crate::state::{Checkpoint, Repr, Slot, Val};
use crate::{Exit, Guard, Pending, Reason, Types};

/// The most registers that an exit writes. Any more are written on the way, once for all the exits to come.
const MAX_DIRTY: usize = 10;

impl Builder<'_> {
    /// From here on, the instruction's guards fall back on its step.
    pub(super) fn be_careful(&mut self) {
        if self.misses.fallback.is_none() {
            self.misses.fallback =
                Some(Edge { block: self.function.dfg.make_block(), state: self.state.clone() });
        }
    }

    /// Where the instruction goes if it meets what it does not expect.
    pub(super) fn miss(&mut self) -> Block {
        let Some(Edge { block, .. }) = self.misses.fallback else { return self.exit(Reason::Unexpected) };
        if !self.function.layout.is_block_inserted(block) {
            self.function.layout.append_block(block);
            self.function.layout.set_cold(block);
        }
        block
    }

    pub(super) fn guard(&mut self, holds: Cond) {
        if !matches!(holds, Cond::Known(true)) {
            let miss = self.miss();
            self.jump_if(!holds, miss);
            self.fail_at_random(miss);
        }
    }

    pub(super) fn leave_unless(&mut self, holds: Cond, reason: Reason) {
        let exit = self.exit(reason);
        self.jump_if(!holds, exit);
        self.fail_at_random(exit);
    }

    fn fail_at_random(&mut self, target: Block) {
        if let Some(countdown) = self.runtime.countdown {
            let address = self.bits(countdown);
            let left = self.load(address, 0);
            let left = self.cursor().ins().iadd_imm_s(left, -1);
            self.store(left, address, 0);
            // The VM sets it again at each exit. Until then, every eighth guard fails.
            let rest = self.cursor().ins().band_imm_s(left, i64::MIN | 7);
            let zero = self.compare_with(IntCC::Equal, left, 0);
            let again = self.compare_with(IntCC::Equal, rest, 1 << 63);
            let due = self.either(zero, again);
            self.jump_if(due, target);
        }
    }

    /// Makes sure that the assumptions behind the snapshot's answers still hold.
    pub(super) fn validate(&mut self) {
        if !self.state.validated {
            let [now, checked] =
                [self.runtime.version, self.snapshot.checked_version].map(|at| self.load_from(at));
            let same = self.compare(IntCC::Equal, now, checked);
            self.leave_unless(same, Reason::Invalidated);
            self.state.validated = true;
        }
    }

    fn interrupted(&mut self) -> Cond {
        self.runtime.interrupt.map_or(Cond::Known(false), |address| self.is_set(address))
    }

    fn is_spent(&mut self) -> Option<Cond> {
        let address = self.bits(self.snapshot.fuel?);
        let left = self.load(address, 0);
        let left = self.cursor().ins().iadd_imm_s(left, -1);
        self.store(left, address, 0);
        Some(self.compare_with(IntCC::SignedLessThan, left, 0))
    }

    pub(super) fn poll(&mut self) {
        if let Some(spent) = self.is_spent() {
            self.leave_unless(!spent, Reason::Spent);
        }
        if let interrupted @ Cond::If(_) = self.interrupted() {
            self.leave_unless(!interrupted, Reason::Limit);
        }
    }

    /// A block that leaves the code, before the instruction at hand has had any effect.
    pub(super) fn exit(&mut self, reason: Reason) -> Block {
        let checkpoint = self.state.checkpoint.unwrap_or_else(|| self.checkpoint());
        self.state.checkpoint = Some(checkpoint);
        if let Some((.., block)) = self.misses.stub.filter(|stub| (stub.0, stub.1) == (checkpoint, reason)) {
            return block;
        }
        let (plan, instruction) = (self.instance().number as u32, self.index() as u32);
        let block = self.stub(Guard { exit: checkpoint.exit, plan, instruction, reason }, checkpoint.block);
        self.misses.stub = Some((checkpoint, reason, block));
        block
    }

    fn stub(&mut self, guard: Guard, target: Block) -> Block {
        let block = self.new_block(true);
        let main = std::mem::replace(&mut self.block, block);
        let number = self.bits(self.guards.len() as u64);
        self.jump(target, &[number]);
        self.guards.push(guard);
        self.block = main;
        block
    }

    fn checkpoint(&mut self) -> Checkpoint {
        let (level, index) = (self.instances.len() - 1, self.index());
        self.instances[level].prune(&mut self.state, index);
        let slots = self.state.registers.iter().enumerate();
        let dirty: Vec<_> =
            slots.filter(|(_, slot)| !slot.stored && !slot.val.is_free()).map(|(at, _)| at).collect();
        dirty.iter().rev().skip(MAX_DIRTY).for_each(|&register| self.flush(register));

        let block = self.new_block(true);
        let number = self.function.dfg.append_block_param(block, I64);
        let (main, mut pending) = (std::mem::replace(&mut self.block, block), Vec::new());
        for register in 0..self.state.registers.len() {
            let Slot { val, stored: false } = self.state.registers[register] else { continue };
            let (written, rest) = match val {
                Val { repr: Repr::Constant(value), .. } => (None, Some(Pending::Bits(value.to_bits()))),
                Val { repr: Repr::Bits(bits), .. } => (None, Some(Pending::Bits(bits))),
                Val { repr: Repr::Register(other), .. } => (None, Some(Pending::Register(other))),
                Val { repr: Repr::Double(double), types, .. } => (
                    Some(double),
                    Some(if types.meets(Types::INT) { Pending::Number } else { Pending::Double }),
                ),
                Val { types: Types::OBJECT, twin: Some(address), .. } => {
                    (Some(address), Some(Pending::Object))
                }
                _ => (Some(self.word(val)), None),
            };
            written.into_iter().for_each(|value| self.store(value, self.frame, register as i32 * 8));
            pending.extend(rest.map(|rest| (register as u32, rest)));
        }
        self.jump(self.leave, &[number]);
        self.block = main;
        self.exits.push(Exit {
            op: self.op().address,
            frame: self.instance().base as u32,
            pending: pending.into(),
        });
        Checkpoint { block, exit: self.exits.len() as u32 - 1 }
    }

    /// Ends the way at hand with the exception that is pending.
    pub(super) fn throw(&mut self) {
        let mut levels = self.instances.iter().enumerate().rev();
        let catcher =
            levels.find_map(|(level, it)| Some((level, it.graph.handler(it.node / 2)?, it.base, it.top())));
        let Some((level, handler, base, top)) = catcher else { return self.jump(self.rethrow, &[]) };
        let exception = Val::word(self.load_from(self.runtime.thrown), Types::ANY);
        let stopped = self.is(exception, Types::EMPTY);
        self.jump_if(stopped, self.rethrow);
        self.state.registers.resize(top, Slot::UNKNOWN);
        self.set_at(base + usize::from(handler.exception.0), exception);
        self.go_in(level, handler.target.0 as usize);
    }

    pub(super) fn throw_if(&mut self, threw: Cond) {
        if self.instances.iter().any(|instance| instance.graph.handler(instance.node / 2).is_some()) {
            self.fork(threw, true, Self::throw);
        } else {
            self.jump_if(threw, self.rethrow);
        }
    }

    /// Builds the last blocks, and the first, which makes sure of the room that the rest has turned out to need.
    pub(super) fn finish(&mut self, start: Block) {
        self.block = self.leave;
        let number = self.function.dfg.append_block_param(self.leave, I64);
        let [vm, owner, leave] =
            [self.runtime.vm, self.snapshot.owner, self.runtime.helpers.leave].map(|it| self.bits(it));
        let result = self.call(leave, &[vm, self.frame, owner, number]);
        self.cursor().ins().return_(&[result]);
        self.block = self.rethrow;
        let empty = self.bits(Value::EMPTY.to_bits());
        self.cursor().ins().return_(&[empty]);

        self.block = self.function.layout.entry_block().expect("it is the first to be made");
        let (plan, entry) = (&self.snapshot.plans[0], self.snapshot.entry);
        let guard = Guard {
            exit: self.exits.len() as u32,
            plan: 0,
            instruction: entry as u32,
            reason: Reason::Limit,
        };
        self.exits.push(Exit { op: plan.ops[entry].address, frame: 0, pending: Box::default() });
        let decline = self.stub(guard, self.leave);
        if self.extent > plan.function().registers.into() {
            let (end, limit) = (self.register_address(self.extent), self.load_from(self.runtime.stack_limit));
            let full = self.compare(IntCC::UnsignedGreaterThan, end, limit);
            self.jump_if(full, decline);
        }
        if self.calls {
            let (depth, floor) =
                (self.cursor().ins().get_stack_pointer(I64), self.load_from(self.runtime.native_floor));
            let full = self.compare(IntCC::UnsignedLessThan, depth, floor);
            self.jump_if(full, decline);
            if let interrupted @ Cond::If(_) = self.interrupted() {
                self.jump_if(interrupted, decline);
            }
        }
        if let Some(spent) = self.is_spent() {
            let stub = self.stub(Guard { reason: Reason::Spent, ..guard }, self.leave);
            self.jump_if(spent, stub);
        }
        self.jump(start, &[]);
    }
}
