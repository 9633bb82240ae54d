//! The flow of control through a function, and which registers are live.
//!
//! A node is an instruction. A small inner loop has two for each: one for its first turn, and one for the
//! later ones, which then need not check or load again what the first has found.

use std::ops::RangeInclusive;

use cranelift_codegen::bitset::CompoundBitSet;
use hidden_class_bytecode::{Handler, Instruction, Register, Use, innermost_handlers};

use crate::{Detail, Plan};

/// The most instructions, inlined ones included, of a loop whose first turn is compiled apart.
const MAX_PEELED: usize = 120;

/// Twice the index of an instruction, plus one in the later turns of a loop.
pub(crate) type Node = usize;

pub(crate) struct Graph {
    /// Every node that can be reached, each before those that it leads to, except round a loop.
    pub(crate) order: Vec<Node>,
    /// By node, whether a later one in that order leads to it.
    pub(crate) is_head: Vec<bool>,
    /// From the target of a backward jump to the last instruction that has it.
    loops: Vec<RangeInclusive<usize>>,
    /// By instruction, the first instruction of the peeled loop that it is in.
    peeled: Vec<Option<usize>>,
    handlers: Vec<Option<Handler>>,
    /// By instruction, the registers that it or a later one may read.
    live: Vec<CompoundBitSet>,
}

/// The number of instructions that would be compiled.
pub(crate) fn size(plan: &Plan) -> usize {
    plan.ops.iter().filter(|op| op.reached).count()
}

impl Graph {
    pub(crate) fn new(plans: &[Plan], plan: &Plan, entry: usize) -> Self {
        let (code, handlers) = (&plan.body().code, innermost_handlers(plan.body()));
        let mut ends = vec![None; code.len()];
        for (index, instruction) in code.iter().enumerate().filter(|&(index, _)| plan.ops[index].reached) {
            let target = instruction.target().map(|label| label.0 as usize).filter(|&target| target <= index);
            target.into_iter().for_each(|target| ends[target] = Some(index));
        }
        let loops: Vec<_> = ends.iter().enumerate().filter_map(|(start, &end)| Some(start..=end?)).collect();
        let mut peeled = vec![None; code.len()];
        for (at, range) in loops.iter().enumerate() {
            let innermost = loops.get(at + 1).is_none_or(|next| next.start() > range.end());
            if innermost && cost(plans, plan, range.clone()) <= MAX_PEELED {
                peeled[range.clone()].fill(Some(*range.start()));
            }
        }
        let mut graph =
            Self { order: Vec::new(), is_head: Vec::new(), loops, peeled, handlers, live: Vec::new() };
        graph.sort(plan, entry * 2);
        graph.find_live(plan);
        graph
    }

    /// The node of the instruction `to`, when it is reached from the node `from`.
    pub(crate) fn step(&self, from: Node, to: usize) -> Node {
        let same_loop = self.peeled[to].is_some() && self.peeled[to] == self.peeled[from / 2];
        to * 2 + usize::from(same_loop && (from % 2 == 1 || to <= from / 2))
    }

    pub(crate) fn handler(&self, index: usize) -> Option<Handler> {
        self.handlers.get(index).copied().flatten()
    }

    pub(crate) fn is_live(&self, index: usize, register: usize) -> bool {
        register <= Register::THIS.0.into() || self.live[index].contains(register)
    }

    /// The innermost loop that has this instruction.
    pub(crate) fn loop_around(&self, index: usize) -> Option<RangeInclusive<usize>> {
        let earlier = &self.loops[..self.loops.partition_point(|range| *range.start() <= index)];
        earlier.iter().rev().find(|range| range.contains(&index)).cloned()
    }

    /// The instruction that follows, the one that it jumps to, and its handler.
    fn successors(&self, instruction: &Instruction, index: usize) -> [Option<usize>; 3] {
        let labels = [instruction.target(), self.handler(index).map(|handler| handler.target)];
        let [target, handler] = labels.map(|label| label.map(|label| label.0 as usize));
        [(instruction.falls_through() && !instruction.suspends()).then_some(index + 1), target, handler]
    }

    fn sort(&mut self, plan: &Plan, entry: Node) {
        #[derive(Clone, Copy, PartialEq)]
        enum Visit {
            Not,
            Open,
            Done,
        }
        let code = &plan.body().code;
        let (mut visits, mut path) = (vec![Visit::Not; code.len() * 2], vec![(entry, 0)]);
        (self.is_head, visits[entry]) = (vec![false; code.len() * 2], Visit::Open);
        while let Some((node, tried)) = path.pop() {
            let successors = self.successors(&code[node / 2], node / 2);
            let Some(&next) = successors.iter().rev().nth(tried).filter(|_| plan.ops[node / 2].reached)
            else {
                visits[node] = Visit::Done;
                self.order.push(node);
                continue;
            };
            path.push((node, tried + 1));
            let Some(next) = next.map(|next| self.step(node, next)) else { continue };
            self.is_head[next] |= visits[next] == Visit::Open;
            if visits[next] == Visit::Not {
                visits[next] = Visit::Open;
                path.push((next, 0));
            }
        }
        self.order.reverse();
    }

    /// It follows the instructions that are not compiled too, since the interpreter may go on there.
    fn find_live(&mut self, plan: &Plan) {
        let body = plan.body();
        let mut live = vec![CompoundBitSet::new(); body.code.len()];
        let (mut changed, mut uses) = (true, Vec::new());
        while std::mem::take(&mut changed) {
            for (index, instruction) in body.code.iter().enumerate().rev() {
                uses.clear();
                plan.uses(index, &mut |how, registers| uses.push((how, registers)));
                let has = |wanted, register| {
                    uses.iter().any(|(how, run)| *how == wanted && run.contains(&register))
                };
                let mut found = std::mem::take(&mut live[index]);
                for (way, next) in self.successors(instruction, index).into_iter().enumerate() {
                    let written = |register: usize| match way {
                        0 => has(Use::Write, register),
                        1 => has(Use::Write, register) || has(Use::WriteOnJump, register),
                        _ => self.handler(index).is_some_and(|it| usize::from(it.exception.0) == register),
                    };
                    for register in next.iter().flat_map(|&next| live[next].iter()) {
                        changed |= !found.contains(register) && !written(register) && found.insert(register);
                    }
                }
                for register in
                    uses.iter().filter(|(how, _)| *how == Use::Read).flat_map(|(_, run)| run.clone())
                {
                    changed |= found.insert(register);
                }
                live[index] = found;
            }
        }
        self.live = live;
    }
}

/// The instructions that a copy of a loop would add. A call that stays one makes the copy useless.
fn cost(plans: &[Plan], plan: &Plan, range: RangeInclusive<usize>) -> usize {
    let inlined = |plan: Option<usize>| plan.map_or(MAX_PEELED, |plan| size(&plans[plan]));
    let costs = range.filter(|&index| plan.ops[index].reached).map(|index| {
        1 + match (&plan.ops[index].detail, plan.body().code[index]) {
            (Detail::Call(call), _) if !call.callees.is_empty() => {
                call.callees.iter().map(|it| inlined(it.plan)).sum()
            }
            (Detail::Call(call), _) if call.intrinsic.is_some() => 0,
            (
                _,
                Instruction::Call { .. } | Instruction::CallFunction { .. } | Instruction::Construct { .. },
            ) => MAX_PEELED,
            _ => 0,
        }
    });
    costs.sum()
}
