//! What the assembler knows about jump instructions.

use hidden_class_bytecode::{Instruction, Label};

#[inline]
pub fn target(instruction: &Instruction) -> Option<usize> {
    instruction.target().map(|label| label.0 as usize)
}

/// The jump to `target` that is taken exactly when the conditional jump `instruction` is not.
pub fn opposite(instruction: Instruction, target: Label) -> Option<Instruction> {
    macro_rules! swap {
        ($($one:ident $other:ident { $($field:ident),* })*) => {
            match instruction {
                $(Instruction::$one { $($field,)* .. } => Some(Instruction::$other { $($field,)* target }),
                Instruction::$other { $($field,)* .. } => Some(Instruction::$one { $($field,)* target }),)*
                _ => None,
            }
        };
    }
    swap! {
        JumpIfTrue JumpIfFalse { src }
        JumpIfNullish JumpUnlessNullish { src }
        JumpIfSame JumpUnlessSame { src, value }
        JumpIfEqual JumpUnlessEqual { lhs, rhs }
        JumpIfStrictEqual JumpUnlessStrictEqual { lhs, rhs }
        JumpIfLess JumpUnlessLess { lhs, rhs }
        JumpIfLessEqual JumpUnlessLessEqual { lhs, rhs }
        JumpIfGreater JumpUnlessGreater { lhs, rhs }
        JumpIfGreaterEqual JumpUnlessGreaterEqual { lhs, rhs }
    }
}
