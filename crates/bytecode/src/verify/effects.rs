//! What each instruction needs of the registers, and what it leaves in them.
//!
//! Most read a value from each register that they name, and write one to `dst`. The rest are listed.

use super::flow::Flow;
use super::types::Type;
use super::{Checked, Defect, require};
use crate::Instruction;
use crate::operand::*;

fn above(first: Register, offset: u16) -> Register {
    Register(first.0 + offset)
}

impl Flow<'_> {
    pub(super) fn apply(&mut self, instruction: Instruction) -> Checked {
        use Instruction::*;
        match instruction {
            Move { dst, src } => match self.get(src) {
                moved @ (Type::Undefined | Type::Coroutine | Type::Value | Type::Scope(_)) => {
                    self.write(dst, moved)
                }
                _ => Err(Defect::NoValue),
            },
            LoadConstant { dst, value: Constant::Undefined } => self.write(dst, Type::Undefined),
            GetMethod { dst, .. } => {
                self.plain(instruction).and_then(|()| self.write(above(dst, 1), Type::Value))
            }
            Concat { dst, first, count } | NewArray { dst, first, count } => {
                self.gather(dst, first, count.into())
            }
            NewObject { dst, first, site } => self.gather(dst, first, self.verifier.names(site.0)?.len()),
            AppendElements { array, first, count } => self.read(array, 1).and(self.read(first, count.into())),
            NewRestObject { dst, src, first, count } => {
                self.read(src, 1).and(self.read(first, count.into()))?;
                // It replaces them with their keys.
                (0..count).try_for_each(|offset| self.write(above(first, offset), Type::Value))?;
                self.write(dst, Type::Value)
            }

            NewScope { dst, parent, len } => {
                self.spend(self.scopes.chain(self.get(parent))?.len());
                let scope = self.scopes.child(self.get(parent), len)?;
                self.write(dst, scope)
            }
            CopyScope { scope } => require(matches!(self.get(scope), Type::Scope(_)), Defect::Scope),
            LoadOuterScope { dst } => self.write(dst, self.scopes.outer),
            GetScoped { dst, scope, variable } => {
                self.scopes.variable(self.get(scope), 0, variable).and_then(|()| self.write(dst, Type::Value))
            }
            SetScoped { scope, variable, src } | MapArgument { arguments: src, scope, variable, .. } => {
                self.scopes.variable(self.get(scope), 0, variable).and(self.read(src, 1))
            }
            GetOuter { depth, variable, .. } | SetOuter { depth, variable, .. } => self
                .scopes
                .variable(self.scopes.outer, depth, variable)
                .and_then(|()| self.plain(instruction)),
            NewClosure { dst, scope, function } | NewResumable { dst, scope, function } => {
                let chain = self.scopes.chain(self.get(scope))?;
                self.spend(chain.len());
                self.outers.claim(function.0 as usize, &chain).and_then(|()| self.write(dst, Type::Value))
            }
            // The code of the `eval` is verified in its turn, against the scope that it gets.
            PrepareEval { callee, source, scope, .. } => {
                self.scopes.chain(self.get(scope))?;
                self.read(source, 1).and_then(|()| self.gather(callee, callee, 1))
            }

            Call { dst, window, count, .. } => {
                self.call(window, true, count).and_then(|()| self.write(dst, Type::Value))
            }
            CallFunction { dst, window, count, .. } => {
                self.call(window, false, count).and_then(|()| self.write(dst, Type::Value))
            }
            CallWith { dst, window, list } => {
                self.read(list, 1).and_then(|()| self.call(window, true, 0))?;
                self.write(dst, Type::Value)
            }
            Construct { window, count, .. } | ConstructSuper { window, count, .. } => {
                self.call(window, false, count)
            }
            ConstructWith { window, list } => self.read(list, 1).and_then(|()| self.call(window, true, 0)),
            ConstructParent { window } => {
                self.destroy(window.0 - Window::HEADER);
                Ok(())
            }

            ForInStart { state, src } => self.start_loop(state, src, [Type::Value, Type::Keys, Type::Cursor]),
            ForInNext { dst, state, target } => {
                let rest = [1, 2].map(|offset| self.get(above(state, offset)));
                require(rest == [Type::Keys, Type::Cursor], Defect::NoValue).and(self.read(state, 1))?;
                self.jump_with(dst, target)
            }
            IterateStart { state, src, .. } => self.start_loop(state, src, [Type::Value; 3]),
            IterateNext { dst, state, target } | IterateResult { dst, state, target, .. } => {
                // The last register may get a result, which only `IterateResult` reads.
                let result = self.get(above(state, 3)).join(Type::Value);
                self.step(state).and_then(|()| self.write(above(state, 3), result))?;
                self.jump_with(dst, target)
            }
            AppendRemaining { array, state } => self.read(array, 1).and_then(|()| self.step(state)),
            IterateClose { state } | IterateAbort { state } => self.read(state, 3),

            NewCoroutine { dst } => self.write(dst, Type::Coroutine),
            Scrub { first } => self.fill(first, Type::Undefined),
            Yield { coroutine, src, resumed }
            | Pause { coroutine, src, resumed }
            | Await { coroutine, src, resumed } => {
                require(self.get(coroutine) == Type::Coroutine, Defect::Coroutine)?;
                self.read(src, 1).and(self.save(resumed))?;
                [0, 1].into_iter().try_for_each(|offset| self.write(above(resumed, offset), Type::Value))?;
                self.fill(resumed.0 + 2, Type::Undefined)
            }
            Complete { coroutine, src } | Fail { coroutine, src } => {
                require(self.get(coroutine) == Type::Coroutine, Defect::Coroutine).and(self.read(src, 1))
            }
            // These change the receiver, which may have been known to be `undefined`.
            CoerceThis {} | BindThis { .. } => {
                self.plain(instruction).and_then(|()| self.write(Register::THIS, Type::Value))
            }
            _ => self.plain(instruction),
        }
    }

    fn plain(&mut self, instruction: Instruction) -> Checked {
        let (mut read, mut dst) = (Ok(()), None);
        instruction.registers(&mut |operand| match operand {
            Some(("dst", register)) => dst = Some(register),
            Some((_, register)) => read = read.and(self.read(register, 1)),
            None => {}
        });
        read.and_then(|()| dst.map_or(Ok(()), |dst| self.write(dst, Type::Value)))?;
        instruction.target().into_iter().for_each(|target| self.jump(target));
        Ok(())
    }

    fn gather(&mut self, dst: Register, first: Register, count: usize) -> Checked {
        self.read(first, count).and_then(|()| self.write(dst, Type::Value))
    }

    fn call(&mut self, window: Window, reads_receiver: bool, count: u16) -> Checked {
        let callee = Register(window.0);
        self.read(callee, 1 + usize::from(reads_receiver)).and(self.read(above(callee, 2), count.into()))?;
        self.destroy(window.0 - Window::HEADER);
        Ok(())
    }

    fn start_loop(&mut self, state: Register, src: Register, types: [Type; 3]) -> Checked {
        self.read(src, 1)?;
        (0..).zip(types).try_for_each(|(offset, new)| self.write(above(state, offset), new))
    }

    /// An iteration notes its progress in its third register.
    fn step(&mut self, state: Register) -> Checked {
        self.read(state, 3).and_then(|()| self.write(above(state, 2), Type::Value))
    }
}
