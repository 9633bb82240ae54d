//! The linked form of each instruction, derived from the instruction set.

#![allow(unsafe_code)]

use std::cell::Cell;

use hidden_class_bytecode::*;

use super::dispatch::{Handler, Pc};
use super::operand::{Linker, Operand};

macro_rules! declare_ops {
    ($($(#[$doc:meta])* $name:ident { $($field:ident: $type:ident),* })*) => {
        $(
            #[repr(C)]
            pub(super) struct $name {
                handler: Cell<Handler>,
                $(pub(super) $field: <$type as Operand>::Linked,)*
            }
        )*

        /// An op of any instruction.
        #[cfg(feature = "jit")]
        #[expect(dead_code, reason = "a snapshot reads only the ops that have sites or constants")]
        pub(super) enum Linked<'a> {
            $($name(&'a $name),)*
        }

        /// # Safety
        /// `at` has the instruction's op, for as long as the result is used.
        #[cfg(feature = "jit")]
        pub(super) unsafe fn read<'a>(at: Pc, instruction: &Instruction) -> Linked<'a> {
            match instruction {
                // SAFETY: by the contract.
                $(Instruction::$name { .. } => Linked::$name(unsafe { &*at.cast() }),)*
            }
        }

        /// The bytes of an instruction's op: a multiple of eight.
        pub(super) fn size(instruction: &Instruction) -> usize {
            match instruction {
                $(Instruction::$name { .. } => size_of::<$name>(),)*
            }
        }

        /// # Safety
        /// `at` is aligned memory of the op's size.
        pub(super) unsafe fn write(at: Pc, instruction: Instruction, handler: Handler, linker: &mut Linker<'_>) {
            match instruction {
                $(Instruction::$name { $($field),* } => {
                    let op = $name { handler: Cell::new(handler), $($field: $field.link(linker),)* };
                    // SAFETY: by the contract.
                    unsafe { at.cast::<$name>().write(op) }
                })*
            }
        }

        /// # Safety
        /// `at` has the instruction's op, which is not used again.
        pub(super) unsafe fn destroy(at: Pc, instruction: &Instruction) {
            match instruction {
                // SAFETY: by the contract.
                $(Instruction::$name { .. } => unsafe { at.cast::<$name>().drop_in_place() },)*
            }
        }
    };
}

for_each_instruction!(declare_ops);
