//! Which registers an instruction reads and writes, and where it may go.

use std::ops::Range;

use crate::operand::*;
use crate::{Body, Function, Instruction};

/// What an instruction does with a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    /// It may need the value.
    Read,
    /// It sets the value. One that it may leave alone, or may set and then throw, is also read.
    Write,
    /// It sets the value if it jumps, and otherwise leaves it alone.
    WriteOnJump,
}

/// `Some($field)` if the operand has this name and type.
macro_rules! pick {
    (target, $field:ident: Label) => {
        Some($field)
    };
    (register, $field:ident: Register) => {
        Some((stringify!($field), $field))
    };
    ($wanted:ident, $field:ident: $type:ident) => {{
        let _ = $field;
        None
    }};
}

macro_rules! is_label {
    (Label) => {
        true
    };
    ($other:ident) => {
        false
    };
}

macro_rules! declare_operands {
    ($($(#[$doc:meta])* $name:ident { $($field:ident: $type:ident),* })*) => {
        impl Instruction {
            /// Where it may jump.
            #[inline]
            pub fn target(&self) -> Option<Label> {
                if self.jumps() { { *self }.label().copied() } else { None }
            }

            /// Like [`target`](Self::target), to change it.
            #[inline]
            pub fn target_mut(&mut self) -> Option<&mut Label> {
                if self.jumps() { self.label() } else { None }
            }

            /// A look-up in a table, where finding the operand takes a jump that is hard to predict.
            #[inline]
            fn jumps(&self) -> bool {
                match self {
                    $(Self::$name { .. } => const { false $(|| is_label!($type))* },)*
                }
            }

            #[inline(never)]
            fn label(&mut self) -> Option<&mut Label> {
                match self {
                    $(Self::$name { $($field),* } => None$(.or(pick!(target, $field: $type)))*,)*
                }
            }

            /// Shows `visit` the name and register of each operand that is one.
            pub(crate) fn registers(self, visit: &mut dyn FnMut(Option<(&str, Register)>)) {
                match self {
                    $(Self::$name { $($field),* } => { $(visit(pick!(register, $field: $type));)* })*
                }
            }
        }
    };
}

crate::for_each_instruction!(declare_operands);

impl Instruction {
    /// Whether control can go on to the next instruction.
    #[inline]
    pub fn falls_through(&self) -> bool {
        use Instruction::*;
        !matches!(
            self,
            Jump { .. }
                | Return { .. }
                | ReturnUndefined {}
                | ReturnDerived { .. }
                | Throw { .. }
                | Rethrow { .. }
                | ThrowError { .. }
                | Complete { .. }
                | Fail { .. }
        )
    }

    /// The first register that this call leaves garbage in, if it is the end of one.
    pub fn first_destroyed(&self) -> Option<u16> {
        use Instruction::*;
        let (Call { dst, window, .. }
        | CallFunction { dst, window, .. }
        | CallWith { dst, window, .. }
        | FinishConstruct { dst, window }) = *self
        else {
            return None;
        };
        let first = window.0.saturating_sub(Window::HEADER);
        Some(first + u16::from(dst.0 == first))
    }

    /// Whether it returns, and the next instruction is where its function is resumed.
    #[inline]
    pub fn suspends(&self) -> bool {
        matches!(self, Self::Yield { .. } | Self::Pause { .. } | Self::Await { .. })
    }

    /// Shows `visit` the registers that it uses. It leaves out the callee, the arguments that a function's
    /// first instruction collects, what a call destroys, and what a coroutine gets when it is resumed.
    pub fn uses(self, function: &Function, body: &Body, visit: &mut dyn FnMut(Use, Range<usize>)) {
        use Instruction::*;
        use Use::*;
        let iterates = matches!(self, ForInNext { .. } | IterateNext { .. } | IterateResult { .. });
        let mut run = |how, first: u16, offset: usize, count: usize| {
            let first = usize::from(first) + offset;
            visit(how, first..first + count);
        };
        self.registers(&mut |operand| match operand {
            Some(("first" | "state" | "resumed", _)) | None => {}
            Some(("dst", dst)) => run(if iterates { WriteOnJump } else { Write }, dst.0, 0, 1),
            Some((_, register)) => run(Read, register.0, 0, 1),
        });
        // Each run is a first register, an offset from it, and a count.
        let (reads, writes): (&[(u16, usize, usize)], _) = match self {
            GetMethod { dst, .. } => (&[], Some((dst.0, 1, 1))),
            Concat { first, count, .. }
            | NewArray { first, count, .. }
            | AppendElements { first, count, .. } => (&[(first.0, 0, count.into())], None),
            NewRestObject { first, count, .. } => {
                (&[(first.0, 0, count.into())], Some((first.0, 0, count.into())))
            }
            NewObject { first, site, .. } => {
                (&[(first.0, 0, body.name_lists[site.0.0 as usize].len())], None)
            }
            CopyScope { scope: changed } | PrepareEval { callee: changed, .. } => {
                (&[], Some((changed.0, 0, 1)))
            }

            Call { window, count, .. } => (&[(window.0, 0, 2 + usize::from(count))], None),
            CallFunction { window, count, .. } => (&[(window.0, 0, 1), (window.0, 2, count.into())], None),
            CallWith { window, .. } | FinishConstruct { window, .. } => (&[(window.0, 0, 2)], None),
            Construct { window, count, .. } | ConstructSuper { window, count, .. } => {
                (&[(window.0, 0, 1), (window.0, 2, count.into())], Some((window.0, 0, 2)))
            }
            ConstructWith { window, .. } => (&[(window.0, 0, 2)], Some((window.0, 0, 2))),
            ConstructParent { window } => (&[], Some((window.0, 0, 2))),

            ForInStart { state, .. } | IterateStart { state, .. } => (&[], Some((state.0, 0, 3))),
            ForInNext { state, .. } | AppendRemaining { state, .. } => {
                (&[(state.0, 0, 3)], Some((state.0, 2, 1)))
            }
            IterateNext { state, .. } | IterateResult { state, .. } => {
                (&[(state.0, 0, 4)], Some((state.0, 2, 2)))
            }
            IterateClose { state } | IterateAbort { state } => (&[(state.0, 0, 3)], None),

            Scrub { first } => (&[], Some((first, 0, function.registers.saturating_sub(first).into()))),
            Yield { resumed, .. } | Pause { resumed, .. } | Await { resumed, .. } => {
                (&[(0, 0, resumed.0.into())], None)
            }

            GetSuper { .. } | GetSuperField { .. } | SetSuper { .. } | ReturnDerived { .. } => {
                (&[(Register::THIS.0, 0, 1)], None)
            }
            CoerceThis {} | BindThis { .. } => (&[(Register::THIS.0, 0, 1)], Some((Register::THIS.0, 0, 1))),
            _ => (&[], None),
        };
        reads.iter().for_each(|&(first, offset, count)| run(Read, first, offset, count));
        writes.into_iter().for_each(|(first, offset, count)| run(Write, first, offset, count));
    }
}
