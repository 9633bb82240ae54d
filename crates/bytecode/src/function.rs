//! Compiled scripts and functions, with the metadata that a VM needs to run them.

use serde::{Deserialize, Serialize};

use crate::{Environment, EvalContext, Instruction, Label, Name, Outline, Register};

/// A JavaScript string: UTF-16 code units, lone surrogates allowed.
pub type Text = Box<[u16]>;

/// One compiled source file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Script {
    /// Every function of the file. The first is the top-level code, which returns the script's
    /// completion value.
    pub functions: Vec<Function>,
    /// The strings that [`Name`]s refer to, each once.
    pub strings: Vec<Text>,
    /// The global bindings to create before the top-level code runs, each name once.
    pub declarations: Vec<Declaration>,
    /// The strings of each tagged template.
    pub templates: Vec<Box<[TemplatePart]>>,
    /// The surroundings of each direct `eval`.
    pub evals: Vec<EvalContext>,
    /// The scopes that those can see.
    pub environments: Vec<Environment>,
    /// What it needs and declares. It is encoded apart.
    #[serde(skip)]
    pub outline: Outline,
}

/// The text between two substitutions of a tagged template.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TemplatePart {
    /// With its escapes applied, unless one is malformed.
    pub cooked: Option<Name>,
    /// As written.
    pub raw: Name,
}

/// A global binding that a script declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Declaration {
    /// The name that it binds.
    pub name: Name,
    /// How it was declared.
    pub kind: DeclarationKind,
    /// Byte offset of the name in the source.
    pub position: u32,
}

/// How a global binding was declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum DeclarationKind {
    /// A property of the global object, `undefined` unless it exists.
    Var,
    /// Like `Var`, for a sloppy function in a block: left out if a global `let` has the name.
    BlockFunction,
    /// A writable property of the global object, which the top-level code then assigns.
    Function,
    /// `let` or `class`: uninitialised until [`Instruction::InitGlobal`].
    Let,
    /// `const`: uninitialised until [`Instruction::InitGlobal`].
    Const,
}

/// One function.
///
/// Its frame is `registers` values: [`Register::CALLEE`], [`Register::THIS`], the parameters, and
/// then locals and temporaries. Missing arguments arrive as `undefined`. Every other register starts
/// with garbage, and the code must write it before reading it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Function {
    /// The value of its `name` property.
    pub name: Name,
    /// Whether it can be called, constructed, or both.
    pub kind: FunctionKind,
    /// Whether it is strict-mode code.
    pub strict: bool,
    /// The number of declared parameters, without a rest parameter.
    pub parameters: u16,
    /// The value of its `length` property.
    pub length: u16,
    /// The size of the frame, call windows included.
    pub registers: u16,
    /// How many distinct `this.name = …` assignments it has: a first guess at an instance's size.
    pub fields: u16,
    /// Its source text, for `Function.prototype.toString`.
    pub span: Span,
    /// What only running it needs. It is encoded apart.
    #[serde(skip)]
    pub body: Body,
}

/// The code of a [`Function`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Body {
    /// The instructions. Control never runs off the end.
    pub code: Vec<Instruction>,
    /// For each instruction, the byte offset in the source that an error there is reported at.
    pub positions: Vec<u32>,
    /// Exception handlers, innermost first.
    pub handlers: Vec<Handler>,
    /// The lists that [`NameList`](crate::NameList) operands refer to.
    pub name_lists: Vec<Box<[Name]>>,
}

/// The ways in which a function can be entered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FunctionKind {
    /// The top-level code of a script or an `eval`.
    Script,
    /// A `function`: callable and constructible.
    Ordinary,
    /// A method, getter, setter or arrow function: callable only.
    Method,
    /// The constructor of a class without `extends`: constructible only.
    BaseConstructor,
    /// The constructor of a class with `extends`. `this` arrives uninitialised.
    DerivedConstructor,
    /// A generator function or method: callable only.
    Generator,
    /// An async function, method or arrow function: callable only.
    Async,
}

impl FunctionKind {
    /// Whether its frame can be suspended.
    pub fn is_resumable(self) -> bool {
        matches!(self, Self::Generator | Self::Async)
    }

    /// Whether it works with `new`.
    pub fn is_constructor(self) -> bool {
        matches!(self, Self::Ordinary | Self::BaseConstructor | Self::DerivedConstructor)
    }
}

/// Where an exception thrown by an instruction in `start..end` goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Handler {
    /// The first instruction covered.
    pub start: Label,
    /// The first instruction not covered.
    pub end: Label,
    /// Where to continue.
    pub target: Label,
    /// Receives the exception.
    pub exception: Register,
}

/// A range of bytes in the source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    /// The first byte.
    pub start: u32,
    /// One past the last byte.
    pub end: u32,
}
