//! Which handler an op gets: the forms that instructions take, and the pairs that run as one.
//!
//! Dispatch costs about as much as a simple instruction, so common neighbours are fused. The fused
//! handlers are the product of two lists, which the compiler generates from the single fast paths.

use hidden_class_bytecode::{Instruction, for_each_instruction};

use super::dispatch::{Form, Handler, pair, polled, single, slow};
use super::op::*;
use super::steps::{ByEntry, ByForwarding, ByIndex, ByInstance, ByList, ByProbe, ByTable, ByWord};

macro_rules! declare_forms {
    ($($(#[$doc:meta])* $name:ident { $($fields:tt)* })*) => {
        declare_forms! {
            [$($name)*]
            GetFieldWord = ByWord<GetField>,
            GetFieldEntry = ByEntry<GetField>,
            GetFieldTable = ByTable<GetField>,
            GetFieldList = ByList<GetField>,
            GetFieldProbe = ByProbe<GetField>,
            GetMethodWord = ByWord<GetMethod>,
            GetMethodEntry = ByEntry<GetMethod>,
            GetMethodProbe = ByProbe<GetMethod>,
            SetFieldWord = ByWord<SetField>,
            SetFieldEntry = ByEntry<SetField>,
            SetFieldTable = ByTable<SetField>,
            GetFieldInstance = ByInstance<GetField>,
            GetMethodInstance = ByInstance<GetMethod>,
            CallValueClass = ByInstance<Call>,
            CallFunctionValueClass = ByInstance<CallFunction>,
            CallForwarding = ByForwarding<Call>,
            GetElement = ByIndex<GetKeyed>,
        }
    };
    ([$($name:ident)*] $($narrow:ident = $wrapper:ident<$general:ident>,)*) => {
        $(type $narrow = $wrapper<$general>;)*

        /// Names a [`Form`].
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub(super) enum FormId {
            $($name,)*
            $($narrow,)*
        }

        impl FormId {
            fn of(instruction: &Instruction) -> Self {
                match instruction {
                    $(Instruction::$name { .. } => Self::$name,)*
                }
            }

            /// The instruction's own form.
            pub(super) fn general(self) -> Self {
                match self {
                    $(Self::$narrow => Self::$general,)*
                    _ => self,
                }
            }

            /// A handler that first looks for an interrupt.
            pub(super) fn polling_handler(self) -> Handler {
                match self {
                    $(Self::$name => polled::<$name>,)*
                    $(Self::$narrow => polled::<$narrow>,)*
                }
            }

            /// The function through which compiled code runs it.
            #[cfg(feature = "jit")]
            pub(super) fn step(self) -> unsafe extern "C" fn(super::dispatch::Pc, super::frame::Frame, &mut crate::vm::Vm) -> hidden_class_jit::Status {
                match self {
                    $(Self::$name => super::jit::step::<$name>,)*
                    $(Self::$narrow => super::jit::step::<$narrow>,)*
                }
            }

            pub(super) fn single(self) -> Handler {
                match self {
                    $(Self::$name => single::<$name>,)*
                    $(Self::$narrow => single::<$narrow>,)*
                }
            }
        }
    };
}

for_each_instruction!(declare_forms);

/// Matches `$form` against the listed forms, and gives `$body` with `$alias` as the type of each.
macro_rules! choose {
    ($form:expr, $alias:ident in [$($name:ident)*] => $body:expr) => {
        match $form {
            $(FormId::$name => {
                type $alias = $name;
                $body
            })*
            _ => None,
        }
    };
}

/// Like `choose!`, over the forms that are frequent and often fall through, and any others given.
macro_rules! frequent {
    ($form:expr, $alias:ident and [$($others:ident)*] => $body:expr) => {
        choose!($form, $alias in [
            Move LoadConstant Add Sub Mul AddInt SubInt BitAnd BitAndInt BitOrInt ShrInt Increment
            JumpIfTrue JumpIfFalse JumpIfNullish JumpUnlessNullish JumpIfSame JumpUnlessSame
            JumpUnlessEqual JumpUnlessStrictEqual JumpUnlessLess InstanceOf
            GetFieldWord GetFieldEntry GetFieldTable GetFieldList GetFieldProbe GetMethodEntry GetMethodProbe
            GetLength GetElement
            SetFieldWord SetFieldEntry SetFieldTable SetKeyed GetScoped GetOuter GetGlobal
            GetFieldInstance GetMethodInstance CallFunctionValueClass
            $($others)*
        ] => $body)
    };
}

fn followed_by<A: Form>(second: FormId) -> Option<Handler> {
    frequent!(second, B and [
        Jump JumpIfLess JumpIfEqual JumpIfStrictEqual Call CallFunction Construct Return ReturnUndefined
        NewObject ForInNext IterateNext GetPrivate SetPrivate
    ] => Some(pair::<A, B> as Handler))
}

impl FormId {
    /// The form that an instruction starts in.
    pub(super) fn first(instruction: &Instruction) -> Self {
        match Self::of(instruction) {
            Self::GetField => Self::GetFieldWord,
            Self::GetMethod => Self::GetMethodWord,
            Self::SetField => Self::SetFieldWord,
            Self::GetKeyed => Self::GetElement,
            form => form,
        }
    }

    /// The handler for an op in this form, when the next op is in the form `next`.
    pub(super) fn handler(self, next: Option<Self>) -> Handler {
        // Without jumps between handlers, fusing would only slow the build.
        let fused = if cfg!(tail_calls) {
            next.and_then(|next| frequent!(self, A and [CoerceThis FinishConstruct NewObject] => followed_by::<A>(next)))
        } else {
            None
        };
        fused.unwrap_or_else(|| self.single())
    }

    /// A handler that uses no cache except through the model, which checks the hit.
    pub(super) fn verifying_handler(self) -> Handler {
        let checked = choose!(self.general(), S in [
            GetField GetLength GetMethod SetField DefineField DeleteField HasField GetKeyed SetKeyed DeleteKeyed
            InstanceOf Construct GetGlobal GetGlobalOrUndefined SetGlobal ForInNext GetSuperField
            GetPrivate SetPrivate DefinePrivate HasPrivate CheckPrivate
        ] => Some(slow::<S> as Handler));
        checked.unwrap_or_else(|| self.single())
    }
}
