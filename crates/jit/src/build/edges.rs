//! Branches, and the joining of the states that they carry.

use std::ops::Not;

use cranelift_codegen::ir::types::{F64, I8, I64};
use cranelift_codegen::ir::{self, Block, InstBuilder};
use hidden_class_bytecode::Label;

use super::{Builder, Instance};
use crate::state::{Load, Repr, Slot, State, Val};
use crate::{Reason, Types};

/// A block that has no end yet, and what is known there.
pub(super) struct Edge {
    pub(super) block: Block,
    pub(super) state: State,
}

/// A condition. The values are bytes, one or zero.
#[derive(Clone, Copy)]
pub(super) enum Cond {
    Known(bool),
    If(ir::Value),
    Unless(ir::Value),
}

impl Not for Cond {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Known(holds) => Self::Known(!holds),
            Self::If(flag) => Self::Unless(flag),
            Self::Unless(flag) => Self::If(flag),
        }
    }
}

impl Instance<'_> {
    /// Forgets the registers that nothing reads from this instruction on.
    pub(super) fn prune(&self, state: &mut State, index: usize) {
        let slots = state.registers[self.base..].iter_mut().enumerate();
        slots
            .filter(|&(register, _)| !self.graph.is_live(index, register))
            .for_each(|(_, slot)| *slot = Slot::UNKNOWN);
    }
}

impl Builder<'_> {
    pub(super) fn detach(&mut self) -> Edge {
        Edge { block: self.block, state: std::mem::take(&mut self.state) }
    }

    pub(super) fn attach(&mut self, edge: Edge) {
        (self.block, self.state) = (edge.block, edge.state);
    }

    pub(super) fn flag(&mut self, cond: Cond) -> ir::Value {
        match cond {
            Cond::Known(holds) => self.cursor().ins().iconst(I8, i64::from(holds)),
            Cond::If(flag) => flag,
            Cond::Unless(flag) => self.cursor().ins().bxor_imm_u(flag, 1),
        }
    }

    pub(super) fn either(&mut self, a: Cond, b: Cond) -> Cond {
        match (a, b) {
            (Cond::Known(true), _) | (_, Cond::Known(true)) => Cond::Known(true),
            (Cond::Known(false), other) | (other, Cond::Known(false)) => other,
            _ => {
                let (a, b) = (self.flag(a), self.flag(b));
                Cond::If(self.cursor().ins().bor(a, b))
            }
        }
    }

    /// Goes to `target` if the condition holds, and otherwise on, in a new block.
    pub(super) fn jump_if(&mut self, cond: Cond, target: Block) {
        let next = self.new_block(false);
        let (flag, yes, no) = match cond {
            Cond::Unless(flag) => (flag, next, target),
            _ => (self.flag(cond), target, next),
        };
        self.cursor().ins().brif(flag, yes, &[], no, &[]);
        self.block = next;
    }

    /// Lets `build` make and end the way on which the condition holds, and goes on along the other.
    pub(super) fn fork(&mut self, cond: Cond, cold: bool, build: impl FnOnce(&mut Self)) {
        if !matches!(cond, Cond::Known(false)) {
            let side = Edge { block: self.new_block(cold), state: self.state.clone() };
            self.jump_if(cond, side.block);
            let main = self.detach();
            self.attach(side);
            build(self);
            self.attach(main);
        }
    }

    /// A value that is `usual` unless the condition holds, and then `other`. Neither may change the state.
    pub(super) fn choose(
        &mut self,
        (cond, cold): (Cond, bool),
        other: impl FnOnce(&mut Self) -> ir::Value,
        usual: impl FnOnce(&mut Self) -> ir::Value,
    ) -> ir::Value {
        if let Cond::Known(holds) = cond {
            return if holds { other(self) } else { usual(self) };
        }
        let (side, end) = (self.new_block(cold), self.new_block(false));
        self.jump_if(cond, side);
        let value = usual(self);
        self.jump(end, &[value]);
        self.block = side;
        let value = other(self);
        self.jump(end, &[value]);
        self.block = end;
        let kind = self.function.dfg.value_type(value);
        self.function.dfg.append_block_param(end, kind)
    }

    /// Ends the way at hand at an instruction of the function at this `level` of inlining.
    pub(super) fn go_in(&mut self, level: usize, index: usize) {
        let instance = &self.instances[level];
        let node = instance.graph.step(instance.node, index);
        if instance.heads.contains_key(&node) {
            return self.close_loop(level, node);
        }
        let edge = self.detach();
        self.instances[level].pending.entry(node).or_default().push(edge);
    }

    pub(super) fn go(&mut self, label: Label) {
        self.go_in(self.instances.len() - 1, label.0 as usize);
    }

    pub(super) fn next(&mut self) -> Option<()> {
        self.go_in(self.instances.len() - 1, self.index() + 1);
        Some(())
    }

    /// Ends an instruction that has changed nothing, and jumps if the condition holds.
    pub(super) fn branch(&mut self, cond: Cond, target: Label) -> Option<()> {
        let ops = &self.instance().plan.ops;
        let jumps = match (
            cond,
            ops[target.0 as usize].reached,
            ops.get(self.index() + 1).is_some_and(|op| op.reached),
        ) {
            (Cond::Known(holds), ..) => holds,
            (_, jumps, falls) if jumps != falls => {
                self.leave_unless(if jumps { cond } else { !cond }, Reason::Unreached);
                jumps
            }
            _ => {
                self.fork(cond, false, |this| this.go(target));
                false
            }
        };
        if !jumps {
            return self.next();
        }
        self.go(target);
        Some(())
    }

    /// Gives a block a parameter for a value that differs between the ways into it.
    pub(super) fn phi(&mut self, block: Block, types: Types, double: bool) -> Val {
        let double = double && types.within(Types::NUMBER);
        let parameter = self.function.dfg.append_block_param(block, if double { F64 } else { I64 });
        Val::new(if double { Repr::Double(parameter) } else { Repr::Word(parameter) }, types)
    }

    /// Ends the way at hand at a block whose parameters are these registers of its state.
    pub(super) fn pass(&mut self, block: Block, state: &State, phis: &[usize]) {
        let argument = |&register: &usize| {
            let mut val = self.get_at(register);
            match state.registers[register].val.repr {
                Repr::Double(_) => self.double(&mut val, Types::NUMBER),
                _ => self.word(val),
            }
        };
        let arguments: Vec<_> = phis.iter().map(argument).collect();
        self.jump(block, &arguments);
    }

    /// Starts the node at hand, where these edges meet.
    pub(super) fn join(&mut self, mut edges: Vec<Edge>) {
        if edges.len() == 1 {
            return self.attach(edges.remove(0));
        }
        edges.iter_mut().for_each(|edge| self.instance().prune(&mut edge.state, self.index()));
        let layout = &self.function.layout;
        self.block = edges.iter().find(|edge| !layout.is_cold(edge.block)).unwrap_or(&edges[0]).block;
        let (block, mut phis) = (self.new_block(false), Vec::new());
        let mut state = edges[0].state.clone();
        for Edge { state: other, .. } in &edges[1..] {
            state.checkpoint = state.checkpoint.filter(|_| state.checkpoint == other.checkpoint);
            state.fresh = state.fresh.filter(|_| state.fresh == other.fresh);
            state.validated &= other.validated;
            state.loads.retain_mut(|Load { cell, field, val }| {
                let same = other.recall(*cell, *field).filter(|other| other.repr == val.repr);
                same.map(|other| *val = val.meet(other)).is_some()
            });
        }
        for (register, joined) in state.registers.iter_mut().enumerate() {
            let slots = || edges.iter().map(|edge| edge.state.registers[register]);
            let val = slots().fold(joined.val, |val, slot| val.meet(slot.val));
            *joined = Slot { val, stored: slots().all(|slot| slot.stored) };
            if slots().all(|slot| slot.val.repr == val.repr) {
                continue;
            } else if joined.stored && slots().any(|slot| slot.val.repr == Repr::Frame) {
                (joined.val.repr, joined.val.twin) = (Repr::Frame, None);
                continue;
            }
            let double = slots().any(|slot| matches!(slot.val.repr, Repr::Double(_)));
            joined.val = Val { layout: val.layout, ..self.phi(block, val.types, double) };
            // The frame may have the same number in the other form.
            joined.stored &= !matches!(joined.val.repr, Repr::Double(_));
            phis.push(register);
        }
        for edge in edges {
            self.attach(edge);
            self.pass(block, &state, &phis);
        }
        self.attach(Edge { block, state });
    }
}
