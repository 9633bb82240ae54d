//! A backtracking matcher that reads Latin-1 and UTF-16 in place.
//!
//! Its state is a position, some registers, and one stack. Every write to a register leaves the old value
//! on the stack, so going back to a choice restores captures and loop counts alike.

mod compile;
mod machine;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::atomic::AtomicBool;

use self::machine::{Machine, Scratch, Unit};
use crate::set::Set;
use crate::start::Start;
use crate::{Captures, Error, Flags, Text};

type Address = u32;
/// Registers `2n` and `2n + 1` are the ends of group `n`. Those of loops come after.
type Register = u32;
/// What must come next for a choice to be worth trying.
type Guard = Option<Box<Start>>;

/// A repetition of one character.
struct Run {
    set: Rc<Set>,
    min: u32,
    max: u32,
    greedy: bool,
    backward: bool,
    /// Whether giving a character back can never help.
    possessive: bool,
    follow: Guard,
}

/// Any other loop that needs a count, or whose body can match nothing. Its count is in a register, and the
/// start of its iteration in the next.
#[derive(Clone, Copy)]
struct Loop {
    count: Register,
    min: u32,
    max: u32,
}

enum Op {
    Unit(u16),
    Set {
        set: Rc<Set>,
        backward: bool,
    },
    Run(Box<Run>),
    /// Goes on, and failing that goes to `or`.
    Fork {
        or: Address,
        guard: Guard,
    },
    Jump(Address),
    /// Writes the position to a register.
    Mark(Register),
    /// Makes the registers in this range empty.
    Clear(Register, Register),
    /// Goes to `body` if the loop must go on, and to `exit` if it must not.
    Count {
        of: Loop,
        body: Address,
        exit: Address,
    },
    /// Ends an iteration, which fails if it was optional and matched nothing.
    Iterated(Loop),
    Start,
    End,
    Boundary {
        word: Rc<Set>,
        wanted: bool,
    },
    /// Matches what the first of these groups that took part did.
    Reference {
        groups: Box<[u32]>,
        backward: bool,
    },
    /// Runs the ops that follow, up to their `Done`, and then goes to `next`.
    Look {
        wanted: bool,
        next: Address,
        guard: Guard,
    },
    Done,
}

pub(crate) struct Backtracker {
    ops: Vec<Op>,
    flags: Flags,
    groups: usize,
    registers: usize,
    start: Guard,
    few: Option<[u8; 3]>,
}

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

impl Backtracker {
    /// The first position from `from` on where a match may start or, with `pin`, that one if it may.
    #[inline]
    pub(crate) fn candidate(&self, text: Text<'_>, from: usize, pin: bool) -> Option<usize> {
        let Some(start) = &self.start else { return Some(from) };
        if start.admits(text.get(from)) {
            return Some(from);
        }
        let skipped = match (text, self.few) {
            _ if pin => return None,
            (Text::Latin1(units), Some([a, b, c])) => memchr::memchr3(a, b, c, &units[from..]),
            (Text::Latin1(units), None) => {
                units[from..].iter().position(|&unit| start.admits(Some(unit.into())))
            }
            (Text::Utf16(units), _) => units[from..].iter().position(|&unit| start.admits(Some(unit))),
        };
        Some(skipped.map_or(text.len(), |skipped| from + skipped))
    }

    /// Finds the first match from a [candidate](Self::candidate) on or, with `pin`, there.
    pub(crate) fn find(
        &self,
        text: Text<'_>,
        from: (usize, bool),
        stop: &AtomicBool,
        captures: &mut Captures,
    ) -> Result<bool, Error> {
        SCRATCH.with_borrow_mut(|scratch| match text {
            Text::Latin1(units) => {
                self.search(text, Machine::new(self, units, stop, scratch), from, captures)
            }
            Text::Utf16(units) => self.search(text, Machine::new(self, units, stop, scratch), from, captures),
        })
    }

    #[inline]
    fn search<U: Unit>(
        &self,
        text: Text<'_>,
        mut machine: Machine<'_, U>,
        (mut start, pin): (usize, bool),
        captures: &mut Captures,
    ) -> Result<bool, Error> {
        loop {
            if let Some(end) = machine.run(0, start)? {
                captures.set(
                    [Some(start..end)].into_iter().chain((1..self.groups).map(|group| machine.group(group))),
                );
                return Ok(true);
            }
            let next = (!pin && start < text.len()).then(|| text.after(start, self.flags.by_code_point()));
            let Some(next) = next.and_then(|next| self.candidate(text, next, false)) else {
                return Ok(false);
            };
            start = next;
        }
    }
}
