//! Why bytecode is refused.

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

impl VerifyError {
    /// The rule that is broken.
    pub fn defect(self) -> Defect {
        let (Self::Script(defect) | Self::Function(_, defect) | Self::Instruction(_, _, defect)) = self;
        defect
    }
}
