//! What the assembler knows about jump instructions.

use hidden_class_bytecode::{Instruction, Label, for_each_instruction};

macro_rules! label_operand {
    (Label, $field:ident) => {
        Some($field)
    };
    ($other:ident, $field:ident) => {{
        let _ = $field;
        None
    }};
}

macro_rules! declare_target {
    ($($(#[$doc:meta])* $name:ident { $($field:ident: $type:ident),* })*) => {
        /// Where `instruction` may jump to.
        #[inline]
        pub fn target_mut(instruction: &mut Instruction) -> Option<&mut Label> {
            match instruction {
                $(Instruction::$name { $($field),* } => None$(.or(label_operand!($type, $field)))*,)*
            }
        }
    };
}

for_each_instruction!(declare_target);

pub fn target(mut instruction: Instruction) -> Option<usize> {
    target_mut(&mut instruction).map(|label| label.0 as usize)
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
