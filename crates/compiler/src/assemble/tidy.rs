//! Removes the jumps and dead code that compiling each statement on its own leaves behind.

use hidden_class_bytecode::Instruction::{self, *};
use hidden_class_bytecode::Label;

use super::Code;
use super::jumps::{opposite, target};

/// Jumps can form a cycle, so following them needs a bound.
const MAX_HOPS: usize = 8;

impl Code {
    /// Unless it `has_entries`, all the code can be reached so far.
    pub(super) fn tidy(&mut self, has_entries: bool) {
        if self.thread_jumps() || has_entries {
            let reachable = self.reachable();
            self.retain(|at, _| reachable[at]);
        }
        self.invert_jumps_over_jumps();
        self.retain(|at, instruction| !matches!(instruction, Jump { target } if target.0 as usize == at + 1));
    }

    pub(super) fn close_gaps(&mut self) {
        self.retain(|_, instruction| !matches!(instruction, Move { dst, src } if dst == src));
    }

    pub(super) fn relabel(&mut self, map: impl Fn(Label) -> Label) {
        let jumps = self.instructions.iter_mut().filter_map(Instruction::target_mut);
        let handlers = self.handlers.iter_mut().flat_map(|it| [&mut it.start, &mut it.end, &mut it.target]);
        jumps.chain(handlers).for_each(|label| *label = map(*label));
        self.handlers.retain(|handler| handler.start < handler.end);
    }

    /// Removes instructions. A label of one that goes moves to the next that stays.
    fn retain(&mut self, keep: impl Fn(usize, Instruction) -> bool) {
        if self.instructions.iter().enumerate().all(|(at, &instruction)| keep(at, instruction)) {
            return;
        }
        let mut moved = Vec::with_capacity(self.instructions.len() + 1);
        let mut len = 0;
        for at in 0..self.instructions.len() {
            moved.push(Label(len as u32));
            if keep(at, self.instructions[at]) {
                self.instructions[len] = self.instructions[at];
                self.positions[len] = self.positions[at];
                len += 1;
            }
        }
        moved.push(Label(len as u32));
        self.instructions.truncate(len);
        self.positions.truncate(len);
        self.relabel(|label| moved[label.0 as usize]);
    }

    /// Goes backwards, so that a forward jump finds its target threaded already. Returns whether any has changed.
    fn thread_jumps(&mut self) -> bool {
        let mut changed = false;
        for at in (0..self.instructions.len()).rev() {
            for _ in 0..MAX_HOPS {
                let jump = self.instructions[at];
                let Some(landing) = target(&jump) else { break };
                let next = match (jump, self.instructions[landing]) {
                    (Jump { .. }, exit @ (Return { .. } | ReturnUndefined {})) => {
                        (self.instructions[at], changed) = (exit, true);
                        break;
                    }
                    (_, Jump { target }) => target,
                    (JumpIfTrue { src, .. }, JumpIfTrue { src: again, target })
                    | (JumpIfFalse { src, .. }, JumpIfFalse { src: again, target })
                        if src == again =>
                    {
                        target
                    }
                    (JumpIfTrue { src, .. }, JumpIfFalse { src: again, .. })
                    | (JumpIfFalse { src, .. }, JumpIfTrue { src: again, .. })
                        if src == again =>
                    {
                        Label(landing as u32 + 1)
                    }
                    _ => break,
                };
                if let Some(label) = self.instructions[at].target_mut() {
                    (*label, changed) = (next, true);
                }
            }
        }
        changed
    }

    fn entries(&self) -> impl Iterator<Item = usize> {
        self.handlers.iter().map(|handler| handler.target.0 as usize).chain([0])
    }

    fn reachable(&self) -> Vec<bool> {
        let mut reached = vec![false; self.instructions.len()];
        let mut pending: Vec<_> = self.entries().collect();
        while let Some(at) = pending.pop() {
            if !std::mem::replace(&mut reached[at], true) {
                let instruction = self.instructions[at];
                pending.extend(target(&instruction));
                pending.extend(instruction.falls_through().then_some(at + 1));
            }
        }
        reached
    }

    /// Turns `if (c) break` into one jump, leaving in place of the second a jump to the next instruction.
    fn invert_jumps_over_jumps(&mut self) {
        let skips_jump = |(at, pair): (usize, &[Instruction])| {
            matches!(pair[1], Jump { .. }) && target(&pair[0]) == Some(at + 2)
        };
        if !self.instructions.windows(2).enumerate().any(skips_jump) {
            return;
        }
        let mut entered = vec![false; self.instructions.len()];
        for at in self.instructions.iter().filter_map(target).chain(self.entries()) {
            entered[at] = true;
        }
        for (at, _) in entered.iter().enumerate().skip(1).filter(|&(_, &entered)| !entered) {
            let before = self.instructions[at - 1];
            if let Jump { target: far } = self.instructions[at]
                && target(&before) == Some(at + 1)
                && let Some(inverted) = opposite(before, far)
            {
                self.instructions[at - 1] = inverted;
                self.instructions[at] = Jump { target: Label(at as u32 + 1) };
            }
        }
    }
}
