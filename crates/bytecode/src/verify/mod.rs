//! Checks that a script is safe to run, so that a VM can do without checks of its own.
//!
//! First each operand type checks itself; instructions that use more registers than they name, or that
//! depend on their neighbours, have a further rule. Then `flow` checks what the registers hold: that none
//! is read before it is written, and that scopes are used as scopes of their size and never as values.
//!
//! Values are not told apart, so a VM must cope with any value wherever it takes one.

mod effects;
mod flow;
mod operands;
mod types;

use std::collections::HashSet;

use crate::operand::*;
use crate::{Body, Function, FunctionKind, Instruction, Script};
pub use flow::innermost_handlers;
use operands::{Operand, check_operands};
pub(crate) use types::Outers;
use types::Scopes;

/// The most units in a string of the pool. A VM's strings must have room for that.
const MAX_TEXT_LEN: usize = (1 << 30) - 1;

/// Where a script is malformed, and how.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum VerifyError {
    /// The fault is in the script's own tables.
    #[error("{0}")]
    Script(Defect),
    /// The fault is in the metadata of the function with this index.
    #[error("function {0}: {1}")]
    Function(usize, Defect),
    /// The fault is in an instruction: the index of its function, then its own.
    #[error("function {0}, instruction {1}: {2}")]
    Instruction(usize, usize, Defect),
}

/// A rule of the bytecode that a script breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum Defect {
    #[error("the first function, and no other, must be top-level code")]
    TopLevel,
    #[error("a register is outside the frame")]
    Register,
    #[error("a call window does not fit in the frame")]
    Window,
    #[error("a label is not an instruction that can be jumped to")]
    Label,
    #[error("a name is outside the string pool")]
    Name,
    #[error("a site names an array index")]
    IndexName,
    #[error("a name list does not exist")]
    NameList,
    #[error("the keys of a literal repeat or are too many")]
    LiteralKeys,
    #[error("a function index is not that of a nested function")]
    FunctionIndex,
    #[error("a jump compares with something other than undefined, null or a boolean")]
    Constant,
    #[error("a handler's range is outside the code")]
    Handler,
    #[error("control runs off the end")]
    RunsOffEnd,
    #[error("a construction and its FinishConstruct are not side by side")]
    Construct,
    #[error("an instruction that reads the arguments is not the first")]
    NewArguments,
    #[error("IterateNext and its IterateResult are not side by side")]
    Iterate,
    #[error("an instruction of coroutines is in the wrong kind of function, or has no coroutine")]
    Coroutine,
    #[error("a frame is suspended with garbage in a register")]
    Scrub,
    #[error("a template does not exist")]
    Template,
    #[error("the surroundings of an eval do not exist")]
    Environment,
    #[error("there is not one position for each instruction")]
    Positions,
    #[error("a global is declared twice, or a string is too long")]
    Tables,
    #[error("a register may hold no value where one is read")]
    NoValue,
    #[error("the callee is overwritten, or the receiver with something that is no value")]
    Reserved,
    #[error("a scope may not exist, or not have the variable")]
    Scope,
    #[error("a function has too many registers and branches to verify")]
    TooComplex,
    #[error("the bytes are no encoding of bytecode")]
    Encoding,
}

type Checked = Result<(), Defect>;

fn require(condition: bool, defect: Defect) -> Checked {
    if condition { Ok(()) } else { Err(defect) }
}

impl VerifyError {
    /// The rule that is broken.
    pub fn defect(self) -> Defect {
        let (Self::Script(defect) | Self::Function(_, defect) | Self::Instruction(_, _, defect)) = self;
        defect
    }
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
        self.verify_tables()?;
        let outers = Outers::new(self.functions.len(), scopes);
        let mut reachable =
            self.functions.iter().enumerate().filter(|&(index, _)| outers.get(index).is_some());
        reachable.try_for_each(|(index, function)| verify_body(self, index, &function.body, &outers))
    }

    /// Checks all but the bodies.
    pub(crate) fn verify_tables(&self) -> Result<(), VerifyError> {
        require(!self.functions.is_empty(), Defect::TopLevel)
            .and(self.tables())
            .map_err(VerifyError::Script)?;
        self.functions.iter().enumerate().try_for_each(|(index, function)| {
            let fits = usize::from(Register::FIRST_PARAMETER.0) + usize::from(function.parameters)
                <= function.registers.into();
            let checked = require((index == 0) == (function.kind == FunctionKind::Script), Defect::TopLevel)
                .and(self.text(function.name))
                .and(require(fits, Defect::Register));
            checked.map_err(|defect| VerifyError::Function(index, defect))
        })
    }

    fn tables(&self) -> Checked {
        let parts =
            self.templates.iter().flatten().flat_map(|part| part.cooked.into_iter().chain([part.raw]));
        let variables =
            self.environments.iter().flat_map(|scope| &scope.variables).map(|variable| variable.0);
        let mut names =
            self.declarations.iter().map(|declaration| declaration.name).chain(parts).chain(variables);
        names.try_for_each(|name| self.text(name).map(drop))?;
        let declared: HashSet<_> = self.declarations.iter().map(|it| self.text(it.name).ok()).collect();
        let fit = self.strings.iter().all(|text| text.len() <= MAX_TEXT_LEN);
        require(fit && declared.len() == self.declarations.len(), Defect::Tables)?;
        let exists = |(scope, slot): (u32, u16)| {
            self.environments.get(scope as usize).is_some_and(|it| usize::from(slot) < it.variables.len())
        };
        let scopes = self.environments.iter().zip(0..).all(|(scope, index)| {
            scope.parent.is_none_or(|parent| parent < index)
                && u16::try_from(scope.variables.len()).is_ok()
                && scope.object.is_none_or(|slot| exists((index, slot)))
        });
        let evals = self.evals.iter().all(|eval| {
            (eval.environment as usize) < self.environments.len()
                && eval.implicit.into_iter().flatten().all(exists)
        });
        require(scopes && evals, Defect::Environment)
    }

    fn text(&self, name: Name) -> Result<&[u16], Defect> {
        self.strings.get(name.0 as usize).map(|text| &**text).ok_or(Defect::Name)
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
    /// Whether control can go on to the next instruction.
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

    fn reads_arguments(&self) -> bool {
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
