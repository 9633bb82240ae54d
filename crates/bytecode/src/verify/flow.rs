//! Following the types of the registers along every path, until they settle.
//!
//! Types are kept for the instructions that can be jumped to. A handler gets every type that a register has
//! at any moment in its range, since an instruction may throw half way.

use std::collections::BTreeSet;

use super::types::{Outers, Scopes, Type};
use super::{Checked, Defect, Verifier, require};
use crate::{Body, Handler, Label, Register};

/// The most registers to look at, and the most types to keep. They bound the time and memory for a function
/// that has both a huge frame and a huge number of branches.
const MAX_WORK: usize = 1 << 30;
const MAX_KEPT: usize = 1 << 26;

pub(super) struct Flow<'a> {
    pub(super) verifier: &'a Verifier<'a>,
    pub(super) scopes: Scopes,
    pub(super) outers: &'a Outers,
    /// At the instruction at hand. Those beyond the end are garbage, here and in `kept`.
    registers: Vec<Type>,
    handler: Option<Handler>,
    /// By instruction.
    kept: Vec<Option<Vec<Type>>>,
    pending: BTreeSet<usize>,
    work: usize,
    kept_types: usize,
}

/// By instruction, the first handler that covers it. It is empty if there are no handlers.
pub fn innermost_handlers(body: &Body) -> Vec<Option<Handler>> {
    let mut uncovered = BTreeSet::from_iter(0..if body.handlers.is_empty() { 0 } else { body.code.len() });
    let mut handlers = vec![None; uncovered.len()];
    for &handler in &body.handlers {
        let range = handler.start.0 as usize..handler.end.0 as usize;
        uncovered.extract_if(range, |_| true).for_each(|at| handlers[at] = Some(handler));
    }
    handlers
}

/// Checks a body whose operands are all in range. It fails with the index of an instruction.
pub(super) fn check(verifier: &Verifier, outers: &Outers, scopes: Scopes) -> Result<(), (usize, Defect)> {
    let (code, handlers) = (&verifier.body.code, innermost_handlers(verifier.body));
    let mut is_target = vec![false; code.len()];
    let labels = code
        .iter()
        .filter_map(crate::Instruction::target)
        .chain(verifier.body.handlers.iter().map(|it| it.target));
    labels.for_each(|label| is_target[label.0 as usize] = true);
    let mut flow = Flow {
        verifier,
        scopes,
        outers,
        registers: vec![Type::Value; usize::from(Register::FIRST_PARAMETER.0 + verifier.function.parameters)],
        handler: None,
        kept: vec![None; code.len()],
        pending: BTreeSet::new(),
        work: 0,
        kept_types: 0,
    };
    flow.jump(Label(0));
    while let Some(start) = flow.pending.pop_first() {
        flow.registers.clone_from(flow.kept[start].as_ref().expect("a pending instruction has been reached"));
        flow.handler = None;
        for at in start.. {
            flow.protect(handlers.get(at).copied().flatten());
            let affordable = require(flow.work < MAX_WORK && flow.kept_types < MAX_KEPT, Defect::TooComplex);
            affordable.and_then(|()| flow.apply(code[at])).map_err(|defect| (at, defect))?;
            if !code[at].falls_through() {
                break;
            } else if is_target[at + 1] {
                flow.jump(Label(at as u32 + 1));
                break;
            }
        }
    }
    Ok(())
}

impl Flow<'_> {
    pub(super) fn get(&self, register: Register) -> Type {
        self.registers.get(usize::from(register.0)).copied().unwrap_or(Type::Garbage)
    }

    pub(super) fn spend(&mut self, work: usize) {
        self.work += work;
    }

    /// Checks that `count` registers hold values.
    pub(super) fn read(&mut self, first: Register, count: usize) -> Checked {
        let (first, end) = (usize::from(first.0), usize::from(first.0) + count);
        self.spend(count);
        let types = if count == 0 { Some(&[][..]) } else { self.registers.get(first..end) };
        require(types.is_some_and(|types| types.iter().all(|it| it.is_value())), Defect::NoValue)
    }

    /// A VM finds the running code through the callee, and a caller takes the receiver for a value.
    pub(super) fn write(&mut self, register: Register, new: Type) -> Checked {
        require(
            register > Register::THIS || (register == Register::THIS && new.is_value()),
            Defect::Reserved,
        )?;
        let index = usize::from(register.0);
        self.spend(1 + index.saturating_sub(self.registers.len()));
        if self.registers.len() <= index {
            self.registers.resize(index + 1, Type::Garbage);
        }
        self.registers[index] = new;
        self.tell_handler(register, new);
        Ok(())
    }

    /// Writes all the registers from `first` on.
    pub(super) fn fill(&mut self, first: u16, new: Type) -> Checked {
        (first..self.verifier.function.registers).try_for_each(|index| self.write(Register(index), new))
    }

    /// Leaves garbage in the registers from `first` on, which are none of the reserved ones.
    pub(super) fn destroy(&mut self, first: u16) {
        let end = self.registers.len() as u16;
        (first..end).for_each(|index| self.tell_handler(Register(index), Type::Garbage));
        self.registers.truncate(first.into());
    }

    /// Checks that the registers below `end` can be saved in the heap.
    pub(super) fn save(&mut self, end: Register) -> Checked {
        self.spend(end.0.into());
        require((0..end.0).all(|index| self.get(Register(index)) != Type::Garbage), Defect::Scrub)
    }

    pub(super) fn jump(&mut self, target: Label) {
        let at = target.0 as usize;
        self.work += self.registers.len();
        let Some(kept) = &mut self.kept[at] else {
            self.kept_types += self.registers.len();
            self.kept[at] = Some(self.registers.clone());
            self.pending.insert(at);
            return;
        };
        let mut changed = kept.len() > self.registers.len();
        kept.truncate(self.registers.len());
        for (old, &new) in kept.iter_mut().zip(&self.registers) {
            changed |= std::mem::replace(old, old.join(new)) != *old;
        }
        self.pending.extend(changed.then_some(at));
    }

    /// Jumps with a value in `dst`, which is otherwise left alone.
    pub(super) fn jump_with(&mut self, dst: Register, target: Label) -> Checked {
        let old = self.get(dst);
        self.write(dst, Type::Value)?;
        self.jump(target);
        self.registers[usize::from(dst.0)] = old;
        Ok(())
    }

    /// Enters the range of a handler, if that is another than before.
    fn protect(&mut self, handler: Option<Handler>) {
        if self.handler != handler {
            self.handler = None;
            if let Some(Handler { exception, target, .. }) = handler {
                self.jump_with(exception, target).expect("the register of a handler has been checked");
            }
            self.handler = handler;
        }
    }

    fn tell_handler(&mut self, register: Register, new: Type) {
        let Some(handler) = self.handler.filter(|handler| handler.exception != register) else { return };
        let at = handler.target.0 as usize;
        if let Some(old) = self.kept[at].as_mut().and_then(|kept| kept.get_mut(usize::from(register.0))) {
            let changed = std::mem::replace(old, old.join(new)) != *old;
            self.pending.extend(changed.then_some(at));
        }
    }
}
