//! The checks that follow from the type of an operand.

use super::{Checked, Defect, Verifier, require};
use crate::Instruction;
use crate::operand::*;

pub(super) trait Operand: Sized {
    fn check(self, _verifier: &Verifier) -> Checked {
        Ok(())
    }
}

impl Operand for bool {}
impl Operand for i32 {}
impl Operand for u16 {}
impl Operand for AncestorSite {}
impl Operand for CallSite {}
impl Operand for ErrorType {}
impl Operand for Member {}
impl Operand for TypeName {}

impl Operand for Register {
    fn check(self, verifier: &Verifier) -> Checked {
        verifier.range(self, 1)
    }
}

impl Operand for Window {
    fn check(self, verifier: &Verifier) -> Checked {
        verifier.window(self, 0)
    }
}

impl Operand for Label {
    fn check(self, verifier: &Verifier) -> Checked {
        // These read what the call just before them left in the frame.
        let follows_call = |it: &Instruction| {
            it.reads_arguments()
                || matches!(it, Instruction::FinishConstruct { .. } | Instruction::IterateResult { .. })
        };
        require(verifier.body.code.get(self.0 as usize).is_some_and(|it| !follows_call(it)), Defect::Label)
    }
}

impl Operand for Name {
    fn check(self, verifier: &Verifier) -> Checked {
        verifier.script.text(self).map(drop)
    }
}

impl Operand for FunctionIndex {
    fn check(self, verifier: &Verifier) -> Checked {
        require(
            (verifier.index + 1..verifier.script.functions.len()).contains(&(self.0 as usize)),
            Defect::FunctionIndex,
        )
    }
}

impl Operand for PrivateSite {
    fn check(self, verifier: &Verifier) -> Checked {
        self.0.check(verifier)
    }
}

impl Operand for RegExpSite {
    fn check(self, verifier: &Verifier) -> Checked {
        self.pattern.check(verifier).and(self.flags.check(verifier))
    }
}

impl Operand for TemplateIndex {
    fn check(self, verifier: &Verifier) -> Checked {
        require((self.0 as usize) < verifier.script.templates.len(), Defect::Template)
    }
}

impl Operand for EvalSite {
    fn check(self, verifier: &Verifier) -> Checked {
        require((self.0 as usize) < verifier.script.evals.len(), Defect::Environment)
    }
}

impl Operand for Constant {
    fn check(self, verifier: &Verifier) -> Checked {
        if let Constant::String(name) = self { name.check(verifier) } else { Ok(()) }
    }
}

impl Operand for LiteralSite {
    fn check(self, verifier: &Verifier) -> Checked {
        let keys = verifier.names(self.0)?;
        require(keys.len() <= Self::MAX_KEYS, Defect::LiteralKeys)?;
        for (index, &key) in keys.iter().enumerate() {
            verifier.key(key)?;
            require(
                keys[..index].iter().all(|&other| verifier.script.text(other) != verifier.script.text(key)),
                Defect::LiteralKeys,
            )?;
        }
        Ok(())
    }
}

macro_rules! check_sites {
    ($($site:ident),*) => {
        $(impl Operand for $site {
            fn check(self, verifier: &Verifier) -> Checked {
                verifier.key(self.0)
            }
        })*
    };
}

check_sites!(LoadSite, StoreSite, GlobalStoreSite, DefineSite, DeleteSite);

macro_rules! declare_check {
    ($($(#[$doc:meta])* $name:ident { $($field:ident: $type:ident),* })*) => {
        pub(super) fn check_operands(instruction: Instruction, verifier: &Verifier) -> Checked {
            match instruction {
                $(Instruction::$name { $($field),* } => { $($field.check(verifier)?;)* })*
            }
            Ok(())
        }
    };
}

crate::for_each_instruction!(declare_check);
