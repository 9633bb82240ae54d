//! Generates the bytecode of a resolved tree, one [`Generator`] for each function.
//!
//! Registers are a stack: callee, receiver, parameters, then the variables of each open scope with
//! the temporaries of the expression at hand on top. A call window opens above everything live.
//!
//! An expression may be told to put its value in a variable's register. It then writes that register
//! last, after anything that could read the variable or throw.

mod assignment;
mod call;
mod chain;
mod class;
mod condition;
mod constant;
mod control;
mod coroutine;
mod dynamic;
mod environment;
mod exception;
mod expression;
mod frame;
mod function;
mod iteration;
mod literal;
mod loops;
mod operator;
mod parameters;
mod pattern;
mod private;
mod property;
mod scope;
mod statement;
mod switch;
mod template;
mod this;
mod unsupported;
mod variable;

use hidden_class_bytecode::{
    self as bytecode, Declaration, ErrorType, FunctionIndex, FunctionKind, Instruction, Label, Name, Outline,
    Register, Script, TemplateIndex, TemplatePart,
};
use oxc_ast::ast::Program;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::CompileError;
use crate::assemble::Assembler;
use crate::resolve::{Bindings, FunctionFacts, ScopeId};
use crate::strings::Strings;
use constant::LoopConstants;
use control::Enclosing;
use environment::Environments;
use frame::Frame;
use scope::Local;

pub fn script<'a>(
    program: &'a Program<'a>,
    bindings: &'a Bindings<'a>,
    outline: Outline,
) -> Result<Script, CompileError> {
    let mut unit = Unit {
        source: program.source_text,
        strings: Strings::new(),
        functions: vec![None],
        compiled: FxHashMap::default(),
        templates: Vec::new(),
        template_sites: FxHashMap::default(),
        environments: Environments::default(),
        locals: vec![Local::default(); bindings.variables.len()],
        scope_registers: vec![Register::CALLEE; bindings.scopes.len()],
        error: None,
    };
    let declarations = bindings.globals.iter().map(|global| Declaration {
        name: unit.strings.intern(global.name),
        kind: global.kind,
        position: global.position,
    });
    let declarations = declarations.collect();
    unit.functions[0] = Some(function::top_level(&mut unit, bindings, program));
    if let Some(error) = unit.error {
        return Err(error);
    }
    let functions = unit.functions.into_iter().flatten().collect();
    let Environments { evals, environments, .. } = unit.environments;
    let (strings, templates) = (unit.strings.into_texts(), unit.templates);
    Ok(Script { functions, strings, declarations, templates, evals, environments, outline })
}

/// What the functions of a script share.
struct Unit<'a> {
    source: &'a str,
    strings: Strings,
    /// A function takes its index before those inside it, and is `None` until it is complete.
    functions: Vec<Option<bytecode::Function>>,
    /// By source offset. A loop's test is generated twice, but the functions in it only once.
    compiled: FxHashMap<u32, FunctionIndex>,
    templates: Vec<Box<[TemplatePart]>>,
    /// By source offset, for the same reason.
    template_sites: FxHashMap<u32, TemplateIndex>,
    environments: Environments,
    /// By variable, for those in registers.
    locals: Vec<Local>,
    /// By scope, for those on the heap.
    scope_registers: Vec<Register>,
    /// The first limit exceeded. Generation goes on, and its result is thrown away.
    error: Option<CompileError>,
}

struct Generator<'u, 'a> {
    unit: &'u mut Unit<'a>,
    bindings: &'a Bindings<'a>,
    kind: FunctionKind,
    facts: FunctionFacts,
    asm: Assembler,
    /// Whether the code at hand is strict: that of a class always is.
    strict: bool,
    frame: Frame,
    /// The innermost open scope.
    scope: ScopeId,
    /// The statements that a `break`, `continue` or `return` could leave, innermost last.
    enclosing: Vec<Enclosing<'a>>,
    constants: LoopConstants,
    /// Where statements put the script's completion value, once it can matter.
    completion: Option<Register>,
    /// Where the innermost optional chain goes when it stops short.
    chain_end: Option<Label>,
    /// Holds the coroutine of a generator or async function, once that has one.
    coroutine: Option<Register>,
    /// How many variables have their assignment followed by the assembler.
    followed: usize,
    name_lists: Vec<Box<[Name]>>,
    /// The names assigned as `this.name`.
    fields: FxHashSet<Name>,
}

impl<'u, 'a> Generator<'u, 'a> {
    fn new(
        unit: &'u mut Unit<'a>,
        bindings: &'a Bindings<'a>,
        kind: FunctionKind,
        facts: FunctionFacts,
        position: u32,
    ) -> Self {
        Self {
            unit,
            bindings,
            kind,
            facts,
            strict: facts.strict,
            asm: Assembler::new(position),
            frame: Frame::new(),
            scope: facts.scope,
            enclosing: Vec::new(),
            constants: LoopConstants::default(),
            completion: None,
            chain_end: None,
            coroutine: None,
            followed: 0,
            name_lists: Vec::new(),
            fields: FxHashSet::default(),
        }
    }

    fn emit(&mut self, instruction: Instruction) {
        self.asm.emit(instruction);
        if self.kind.is_resumable()
            && let Some(first) = instruction.first_destroyed()
        {
            self.asm.emit(Instruction::Scrub { first });
        }
    }

    fn emit_at(&mut self, position: u32, instruction: Instruction) {
        self.asm.position = position;
        self.emit(instruction);
    }

    fn name(&mut self, text: &str) -> Name {
        self.unit.strings.intern(text)
    }

    fn throw_error(&mut self, position: u32, error: ErrorType, message: &str) {
        let message = self.name(message);
        self.emit_at(position, Instruction::ThrowError { error, message });
    }

    fn refuse(&mut self, position: u32, message: &str) {
        self.unit.error.get_or_insert_with(|| CompileError::new(message, position));
    }

    /// The position of the first token from `start` on.
    fn past_trivia(&self, start: u32) -> u32 {
        let mut rest = self.unit.source.get(start as usize..).unwrap_or_default().trim_start();
        while let Some(end) = [("/*", "*/"), ("//", "\n")]
            .into_iter()
            .find_map(|(open, close)| rest.strip_prefix(open)?.split_once(close))
        {
            rest = end.1.trim_start();
        }
        (self.unit.source.len() - rest.len()) as u32
    }

    /// The position of the operator or bracket that follows an operand which ends at `end`.
    fn token_after(&self, end: u32) -> u32 {
        let rest = self.unit.source.get(end as usize..).unwrap_or_default();
        let token = rest.trim_start_matches(|it: char| it.is_whitespace() || it == ')');
        end + (rest.len() - token.len()) as u32
    }
}
