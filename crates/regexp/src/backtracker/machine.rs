//! Running ops on a text.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use super::{Address, Backtracker, Guard, Op, Register, Run};
use crate::set::Set;
use crate::syntax::plain_character;
use crate::{Error, Flags};

/// The most entries on the stack, and the most that it keeps room for between searches.
const MAX_STACK: usize = 1 << 25;
const KEPT_STACK: usize = 1 << 12;
/// A register holds one more than its position, so that this can stand for none. It is also a count.
const EMPTY: u32 = 0;

pub(super) trait Unit: Copy + Eq + Into<u16> {
    const IS_WIDE: bool;
}

impl Unit for u8 {
    const IS_WIDE: bool = false;
}

impl Unit for u16 {
    const IS_WIDE: bool = true;
}

/// What to do when the match fails.
#[derive(Clone, Copy)]
enum Undo {
    Restore(Register, u32),
    Resume {
        pc: Address,
        at: u32,
    },
    /// Has the run before `pc` end elsewhere than `at`. If it is greedy, `limit` is where its shortest
    /// match ends; if not, how many more characters it may take.
    Adjust {
        pc: Address,
        at: u32,
        limit: u32,
    },
}

#[derive(Default)]
pub(super) struct Scratch {
    stack: Vec<Undo>,
    registers: Vec<u32>,
}

pub(super) struct Machine<'a, U> {
    program: &'a Backtracker,
    text: &'a [U],
    stack: &'a mut Vec<Undo>,
    registers: &'a mut [u32],
    stop: &'a AtomicBool,
}

fn ends_line(unit: u16) -> bool {
    matches!(unit, 0x0a | 0x0d | 0x2028 | 0x2029)
}

impl<U> Drop for Machine<'_, U> {
    fn drop(&mut self) {
        self.stack.clear();
        self.stack.shrink_to(KEPT_STACK);
    }
}

impl<'a, U: Unit> Machine<'a, U> {
    #[inline]
    pub(super) fn new(
        program: &'a Backtracker,
        text: &'a [U],
        stop: &'a AtomicBool,
        scratch: &'a mut Scratch,
    ) -> Self {
        scratch.registers.clear();
        scratch.registers.resize(program.registers, EMPTY);
        Self { program, text, stop, stack: &mut scratch.stack, registers: &mut scratch.registers }
    }

    #[inline]
    pub(super) fn group(&self, group: usize) -> Option<Range<usize>> {
        let end = |which| (self.registers[2 * group + which] as usize).checked_sub(1);
        Some(end(0)?..end(1)?)
    }

    #[inline]
    fn unit(&self, at: usize) -> Option<u16> {
        self.text.get(at).map(|&unit| unit.into())
    }

    #[inline]
    fn admits(&self, guard: &Guard, at: usize) -> bool {
        guard.as_ref().is_none_or(|guard| guard.admits(self.unit(at)))
    }

    /// The character on one side of a position, and the position beyond it.
    #[inline(always)]
    fn read(&self, at: usize, backward: bool) -> Option<(u32, usize)> {
        let step = |count| if backward { at.wrapping_sub(count) } else { at + count };
        let unit = self.unit(if backward { step(1) } else { at })?;
        if U::IS_WIDE && unit & 0xf800 == 0xd800 && self.program.flags.by_code_point() {
            let first = if backward { step(2) } else { at };
            if let (Some(lead @ 0xd800..0xdc00), Some(trail @ 0xdc00..0xe000)) =
                (self.unit(first), self.unit(first.wrapping_add(1)))
            {
                return Some((
                    0x1_0000 + (u32::from(lead & 0x3ff) << 10 | u32::from(trail & 0x3ff)),
                    step(2),
                ));
            }
        }
        Some((unit.into(), step(1)))
    }

    #[inline(always)]
    fn take(&self, set: &Set, at: usize, backward: bool) -> Option<usize> {
        self.read(at, backward).and_then(|(code, next)| set.contains(code).then_some(next))
    }

    #[inline]
    fn write(&mut self, register: Register, value: u32) {
        let old = std::mem::replace(&mut self.registers[register as usize], value);
        if old != value {
            self.stack.push(Undo::Restore(register, old));
        }
    }

    /// Where a match of the ops from `pc` on ends. A failure leaves the registers and the stack as they were.
    pub(super) fn run(&mut self, mut pc: Address, mut at: usize) -> Result<Option<usize>, Error> {
        let (ops, base) = (&self.program.ops[..], self.stack.len());
        let multiline = self.program.flags.has(Flags::MULTILINE);
        loop {
            let op = &ops[pc as usize];
            pc += 1;
            let next = match op {
                Op::Unit(unit) => (self.unit(at) == Some(*unit)).then_some(at + 1),
                Op::Set { set, backward } => self.take(set, at, *backward),
                Op::Run(run) => self.start_run(run, pc, at),
                Op::Fork { or, guard } => {
                    if self.admits(guard, at) {
                        self.stack.push(Undo::Resume { pc: *or, at: at as u32 });
                    } else {
                        pc = *or;
                    }
                    continue;
                }
                // Every loop has a jump.
                Op::Jump(_) if self.stack.len() > MAX_STACK => return Err(Error::TooComplex),
                Op::Jump(target) => {
                    pc = *target;
                    continue;
                }
                Op::Mark(register) => {
                    self.write(*register, at as u32 + 1);
                    continue;
                }
                Op::Clear(first, end) => {
                    (*first..*end).for_each(|register| self.write(register, EMPTY));
                    continue;
                }
                Op::Count { of, body, exit } => {
                    let count = self.registers[of.count as usize];
                    pc = if count < of.min {
                        *body
                    } else if count == of.max {
                        *exit
                    } else {
                        pc
                    };
                    continue;
                }
                Op::Iterated(of) => {
                    let [count, start] = [0, 1].map(|offset| self.registers[of.count as usize + offset]);
                    self.write(of.count, count + 1);
                    (count < of.min || start != at as u32 + 1).then_some(at)
                }
                Op::Start => self
                    .unit(at.wrapping_sub(1))
                    .is_none_or(|unit| multiline && ends_line(unit))
                    .then_some(at),
                Op::End => self.unit(at).is_none_or(|unit| multiline && ends_line(unit)).then_some(at),
                Op::Boundary { word, wanted } => {
                    let is_word = |at| self.unit(at).is_some_and(|unit| word.contains(unit.into()));
                    ((is_word(at.wrapping_sub(1)) != is_word(at)) == *wanted).then_some(at)
                }
                Op::Reference { groups, backward } => self.repeat_group(groups, at, *backward),
                Op::Look { wanted, next, guard } => {
                    let found = self.admits(guard, at) && self.look(pc, at)?;
                    pc = *next;
                    (found == *wanted).then_some(at)
                }
                Op::Done => return Ok(Some(at)),
            };
            if next.is_none() && self.stop.load(Ordering::Relaxed) {
                return Err(Error::Stopped);
            }
            let Some(state) = next.map(|at| (pc, at)).or_else(|| self.back(base)) else { return Ok(None) };
            (pc, at) = state;
        }
    }

    /// Goes back to the last choice above `base` that has a way left.
    #[inline(always)]
    fn back(&mut self, base: usize) -> Option<(Address, usize)> {
        while self.stack.len() > base {
            match self.stack.pop()? {
                Undo::Restore(register, value) => self.registers[register as usize] = value,
                Undo::Resume { pc, at } => return Some((pc, at as usize)),
                Undo::Adjust { pc, at, limit } => {
                    let Op::Run(run) = &self.program.ops[pc as usize - 1] else { continue };
                    let moved = self.adjust(run, at as usize, limit);
                    if let Some(at) = moved.and_then(|(at, limit)| self.end_run(run, pc, at, limit)) {
                        return Some((pc, at));
                    }
                }
            }
        }
        None
    }

    /// Whether a look-around's ops match. If so its captures stand, but not its choices.
    fn look(&mut self, pc: Address, at: usize) -> Result<bool, Error> {
        let base = self.stack.len();
        let found = self.run(pc, at)?.is_some();
        if self.stack.len() > base {
            self.stack.extract_if(base.., |undo| !matches!(undo, Undo::Restore(..))).for_each(drop);
        }
        Ok(found)
    }

    #[inline(always)]
    fn start_run(&mut self, run: &Run, pc: Address, at: usize) -> Option<usize> {
        let shortest = (0..run.min).try_fold(at, |at, _| self.take(&run.set, at, run.backward))?;
        let more = run.max - run.min;
        if !run.greedy {
            return self.end_run(run, pc, shortest, more);
        }
        let mut longest = shortest;
        if U::IS_WIDE || run.backward {
            for _ in 0..more {
                let Some(next) = self.take(&run.set, longest, run.backward) else { break };
                longest = next;
            }
        } else {
            let rest = &self.text[shortest..self.text.len().min(shortest.saturating_add(more as usize))];
            longest +=
                rest.iter().position(|&unit| !run.set.contains(unit.into().into())).unwrap_or(rest.len());
        }
        if run.possessive { Some(longest) } else { self.end_run(run, pc, longest, shortest as u32) }
    }

    /// Ends a run at the first place from `at` on that suits what follows, and remembers the rest.
    #[inline(always)]
    fn end_run(&mut self, run: &Run, pc: Address, mut at: usize, mut limit: u32) -> Option<usize> {
        while !self.admits(&run.follow, at) {
            (at, limit) = self.adjust(run, at, limit)?;
        }
        if limit != if run.greedy { at as u32 } else { 0 } {
            self.stack.push(Undo::Adjust { pc, at: at as u32, limit });
        }
        Some(at)
    }

    /// A run's next choice of end, and its limit there.
    #[inline(always)]
    fn adjust(&self, run: &Run, at: usize, limit: u32) -> Option<(usize, u32)> {
        if !run.greedy {
            return Some((self.take(&run.set, at, run.backward)?, limit.checked_sub(1)?));
        }
        let (_, shorter) = self.read(at, !run.backward).filter(|_| at != limit as usize)?;
        // A run that began inside a surrogate pair must not go back over all of that.
        Some((if run.backward { shorter.min(limit as usize) } else { shorter.max(limit as usize) }, limit))
    }

    fn repeat_group(&self, groups: &[u32], mut at: usize, backward: bool) -> Option<usize> {
        let Some(range) = groups.iter().find_map(|&group| self.group(group as usize)) else {
            return Some(at);
        };
        let mut from = if backward { range.end } else { range.start };
        while if backward { from > range.start } else { from < range.end } {
            let (wanted, found);
            ((wanted, from), (found, at)) = (self.read(from, backward)?, self.read(at, backward)?);
            let flags = self.program.flags;
            let is_other_case = || match wanted.max(found) {
                ..0x80 => (wanted as u8).eq_ignore_ascii_case(&(found as u8)),
                _ => Set::of_atom(plain_character(wanted), flags).is_ok_and(|cases| cases.contains(found)),
            };
            (wanted == found || (flags.has(Flags::IGNORE_CASE) && is_other_case())).then_some(())?;
        }
        Some(at)
    }
}
