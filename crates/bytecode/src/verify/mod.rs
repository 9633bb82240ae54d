//! Checks that a script is safe to run, so that a VM can do without checks of its own.
//!
//! First each operand type checks itself; instructions that use more registers than they name, or that
//! depend on their neighbours, have a further rule. Then `flow` checks what the registers hold: that none
//! is read before it is written, and that scopes are used as scopes of their size and never as values.
//!
//! Values are not told apart, so a VM must cope with any value wherever it takes one.

mod effects;
mod error;
mod flow;
mod operands;
mod tables;
mod types;

use crate::operand::*;
use crate::{Body, Function, FunctionKind, Instruction, Script};
pub use error::{Defect, VerifyError};
pub use flow::innermost_handlers;
use operands::{Operand, check_operands};
pub(crate) use types::Outers;
use types::Scopes;

type Checked = Result<(), Defect>;

fn require(condition: bool, defect: Defect) -> Checked {
    if condition { Ok(()) } else { Err(defect) }
}

/// Checks one body of a script whose tables have been verified. If no function that has been checked can
/// make it, it cannot run either, and is refused.
pub(crate) fn verify_body(
    script: &Script,
    index: usize,
    body: &Body,
    outers: &Outers,
) -> Result<(), VerifyError> {
    let verifier = Verifier { script, index, function: &script.functions[index], body };
    verifier.outline().map_err(|defect| VerifyError::Function(index, defect))?;
    let at_fault = |(at, defect)| VerifyError::Instruction(index, at, defect);
    (0..body.code.len())
        .try_for_each(|at| verifier.instruction(at).map_err(|defect| at_fault((at, defect))))?;
    let outer = outers.get(index).ok_or(VerifyError::Function(index, Defect::Scope))?;
    flow::check(&verifier, outers, Scopes::new(outer)).map_err(at_fault)
}

impl Script {
    /// Checks that the whole script is safe to run in the global scope.
    pub fn verify(&self) -> Result<(), VerifyError> {
        self.verify_in(&[])
    }

    /// Like [`verify`](Self::verify), inside scopes with these numbers of variables, from the outermost.
    pub fn verify_in(&self, scopes: &[u16]) -> Result<(), VerifyError> {
        self.verify_with(scopes, |index| Ok(&self.functions[index].body))
    }

    /// The same, for a script whose bodies are kept apart.
    pub(crate) fn verify_with<'a>(
        &self,
        scopes: &[u16],
        body: impl Fn(usize) -> Result<&'a Body, VerifyError>,
    ) -> Result<(), VerifyError> {
        self.verify_tables()?;
        let outers = Outers::new(self.functions.len(), scopes);
        let mut reachable = (0..self.functions.len()).filter(|&index| outers.get(index).is_some());
        reachable.try_for_each(|index| verify_body(self, index, body(index)?, &outers))
    }
}

/// The array index that `text` spells in canonical form, if any. Such a name is never that of a site.
pub fn array_index(text: &[u16]) -> Option<u32> {
    if text.is_empty() || (text.len() > 1 && text[0] == u16::from(b'0')) {
        return None;
    }
    let index = text.iter().try_fold(0u32, |index, &unit| {
        index.checked_mul(10)?.checked_add(char::from_u32(unit.into())?.to_digit(10)?)
    })?;
    (index != u32::MAX).then_some(index)
}

impl Instruction {
    /// Whether it needs the surplus arguments, and so must come first.
    pub fn reads_arguments(&self) -> bool {
        matches!(self, Self::NewArguments { .. } | Self::NewRest { .. } | Self::ConstructParent { .. })
    }

    fn constructs_in(&self) -> Option<Window> {
        use Instruction::*;
        match *self {
            Construct { window, .. }
            | ConstructSuper { window, .. }
            | ConstructWith { window, .. }
            | ConstructParent { window } => Some(window),
            _ => None,
        }
    }
}

struct Verifier<'a> {
    script: &'a Script,
    index: usize,
    function: &'a Function,
    body: &'a Body,
}

impl Verifier<'_> {
    fn outline(&self) -> Checked {
        let body = self.body;
        require(body.positions.len() == body.code.len(), Defect::Positions)?;
        require(body.code.last().is_some_and(|last| !last.falls_through()), Defect::RunsOffEnd)?;
        for handler in &body.handlers {
            let inside = handler.start <= handler.end && handler.end.0 as usize <= body.code.len();
            require(inside, Defect::Handler)?;
            handler.target.check(self)?;
            handler.exception.check(self)?;
            require(handler.exception != Register::CALLEE, Defect::Reserved)?;
        }
        body.name_lists.iter().flatten().try_for_each(|name| name.check(self))
    }

    fn instruction(&self, at: usize) -> Checked {
        use Instruction::*;
        let code = &self.body.code;
        check_operands(code[at], self)?;
        if code[at].constructs_in().is_some() {
            require(matches!(code.get(at + 1), Some(FinishConstruct { .. })), Defect::Construct)?;
        }
        require(at == 0 || !code[at].reads_arguments(), Defect::NewArguments)?;
        let (kind, next) = (self.function.kind, code.get(at + 1));
        match code[at] {
            GetMethod { dst, .. } => self.range(dst, 2),
            NewArray { first, count, .. }
            | AppendElements { first, count, .. }
            | Concat { first, count, .. }
            | NewRestObject { first, count, .. } => self.range(first, count.into()),
            NewObject { first, site, .. } => self.range(first, self.names(site.0)?.len()),
            ForInStart { state, .. } | ForInNext { state, .. } => self.range(state, 3),
            Call { window, count, .. }
            | CallFunction { window, count, .. }
            | Construct { window, count, .. }
            | ConstructSuper { window, count, .. } => self.window(window, count),
            FinishConstruct { window, .. } => {
                require(at > 0 && code[at - 1].constructs_in() == Some(window), Defect::Construct)
            }
            IterateNext { state, .. } => {
                let paired = matches!(next, Some(IterateResult { state: same, .. }) if *same == state);
                require(paired, Defect::Iterate).and(self.range(state, 4))
            }
            IterateResult { .. } => {
                require(at > 0 && matches!(code[at - 1], IterateNext { .. }), Defect::Iterate)
            }
            IterateStart { state, .. }
            | AppendRemaining { state, .. }
            | IterateClose { state }
            | IterateAbort { state } => self.range(state, 4),
            Scrub { first } => self.range(Register(first), 0),
            NewCoroutine { .. } | Complete { .. } | Fail { .. } => {
                require(kind.is_resumable(), Defect::Coroutine)
            }
            Yield { resumed, .. } | Pause { resumed, .. } => {
                require(kind == FunctionKind::Generator, Defect::Coroutine).and(self.range(resumed, 2))
            }
            Await { resumed, .. } => {
                require(kind == FunctionKind::Async, Defect::Coroutine).and(self.range(resumed, 2))
            }
            NewClosure { function, .. } | NewResumable { function, .. } => {
                let resumable = self.script.functions[function.0 as usize].kind.is_resumable();
                require(resumable == matches!(code[at], NewResumable { .. }), Defect::Coroutine)
            }
            JumpIfSame { value, .. } | JumpUnlessSame { value, .. } => require(
                matches!(value, Constant::Undefined | Constant::Null | Constant::Boolean(_)),
                Defect::Constant,
            ),
            _ => Ok(()),
        }
    }

    fn range(&self, first: Register, count: usize) -> Checked {
        require(usize::from(first.0) + count <= self.function.registers.into(), Defect::Register)
    }

    fn window(&self, window: Window, arguments: u16) -> Checked {
        require(window.0 >= Register::FIRST_PARAMETER.0 + Window::HEADER, Defect::Window)?;
        self.range(Register(window.0), 2 + usize::from(arguments)).or(Err(Defect::Window))
    }

    fn names(&self, list: NameList) -> Result<&[Name], Defect> {
        self.body.name_lists.get(list.0 as usize).map(|names| &**names).ok_or(Defect::NameList)
    }

    fn key(&self, name: Name) -> Checked {
        require(array_index(self.script.text(name)?).is_none(), Defect::IndexName)
    }
}
