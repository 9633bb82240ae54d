//! Binds every name to a variable, and decides where each variable lives.
//!
//! A variable that no inner function mentions gets a register. The others get a slot in a heap
//! scope, and a lexical scope without such variables does not exist at run time. Top-level
//! declarations are not variables here: like undeclared names, they are looked up as globals.
//!
//! oxc's own symbol table merges bindings that are distinct at run time: a block's function with its
//! Annex B `var`, a catch parameter with a `var`, a class's inner name with its outer one.
//! Syntax nodes are identified by the offset at which they start.

mod hoist;
mod resolver;
mod visit;

use std::ops::{Index, IndexMut, Range};

use bumpalo::Bump;
use bumpalo::collections::Vec as BumpVec;
use hidden_class_bytecode::DeclarationKind;
use oxc_ast::ast::{Expression, Program};
use oxc_span::Span;
use rustc_hash::FxHashMap;

use crate::CompileError;
pub use hoist::declared_function;

pub fn resolve<'a>(scratch: &'a Bump, program: &Program<'a>) -> Result<Bindings<'a>, CompileError> {
    let mut bindings = resolver::Resolver::new(scratch).script(program);
    bindings.lay_out_scopes()?;
    Ok(bindings)
}

/// Whether the value of `expression` is never an object, going by its outermost operator.
pub fn is_primitive(expression: &Expression) -> bool {
    use Expression::*;
    matches!(
        expression,
        NumericLiteral(_) | StringLiteral(_) | BinaryExpression(_) | UnaryExpression(_) | UpdateExpression(_)
    )
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct VariableId(pub u32);

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ScopeId(pub u32);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum VariableKind {
    /// The parameter with this index: the last, if several share the name.
    Parameter(usize),
    /// A `var`, or a function declared at the top of a function.
    Var,
    Let,
    Const,
    /// The name of a function expression, inside it.
    Callee,
    Arguments,
    /// Set before it can be read: a catch parameter, a block's function, or the home of `super`.
    Preset,
}

pub struct Variable<'a> {
    pub name: &'a str,
    pub kind: VariableKind,
    pub scope: ScopeId,
    /// The source range in which code can run only after the declaration has.
    initialized: Range<u32>,
    pub used: bool,
    pub captured: bool,
    /// Its index in the heap scope, if it is captured.
    pub slot: u16,
    /// Whether any reference needs a dead-zone check.
    pub checked: bool,
    pub may_hold_object: bool,
    /// The source offsets of its assignments, sorted.
    writes: BumpVec<'a, u32>,
}

impl Variable<'_> {
    pub fn is_assigned(&self) -> bool {
        !self.writes.is_empty()
    }

    pub fn is_assigned_in(&self, span: Span) -> bool {
        let first = self.writes.partition_point(|&position| position < span.start);
        self.writes.get(first).is_some_and(|&position| position < span.end)
    }
}

pub struct Scope<'a> {
    pub parent: Option<ScopeId>,
    start: u32,
    /// How many functions enclose it.
    pub function_depth: usize,
    pub variables: BumpVec<'a, VariableId>,
    /// The size of its heap scope; 0 for none.
    pub len: u16,
    /// How many heap scopes enclose its code, its own included.
    pub level: u16,
    /// The innermost of those.
    pub heap_scope: Option<ScopeId>,
}

#[derive(Clone, Copy)]
pub struct Reference {
    pub variable: VariableId,
    /// Whether it may run while the variable is uninitialised.
    pub check: bool,
}

#[derive(Clone, Copy)]
pub struct FunctionFacts {
    pub scope: ScopeId,
    pub strict: bool,
    pub uses_this: bool,
    /// The variable for the `arguments` object, if the function needs one.
    pub arguments: Option<VariableId>,
    /// Whether the code could tell that `arguments` aliases the parameters.
    pub maps_arguments: bool,
    /// The variable that holds the object whose prototype `super` means.
    pub home: Option<VariableId>,
}

impl FunctionFacts {
    /// The facts of code that has no `arguments`, no `super` properties and no `this` to coerce.
    pub fn plain(scope: ScopeId, strict: bool) -> Self {
        Self { scope, strict, uses_this: false, arguments: None, maps_arguments: false, home: None }
    }
}

/// The hidden variables behind `super`: the literal or class prototype, and the class itself.
pub const HOME: &str = "<home>";
pub const STATIC_HOME: &str = "<static home>";

pub struct Global<'a> {
    pub name: &'a str,
    pub kind: DeclarationKind,
    pub position: u32,
}

#[derive(Default)]
pub struct Bindings<'a> {
    pub variables: Vec<Variable<'a>>,
    /// Parents come before their children. The first is the script's.
    pub scopes: Vec<Scope<'a>>,
    pub globals: Vec<Global<'a>>,
    /// By identifier, whether it declares or refers. A global has no entry.
    pub references: FxHashMap<u32, Reference>,
    /// The scope of each block, loop, `switch`, `catch`, class or literal that declares something.
    pub blocks: FxHashMap<u32, ScopeId>,
    pub functions: FxHashMap<u32, FunctionFacts>,
    /// For each block function that Annex B also makes a `var`, that variable; `None` for a global.
    pub block_function_vars: FxHashMap<u32, Option<VariableId>>,
}

impl Bindings<'_> {
    pub const SCRIPT_SCOPE: ScopeId = ScopeId(0);

    fn lay_out_scopes(&mut self) -> Result<(), CompileError> {
        for index in 0..self.scopes.len() {
            let parent = self.scopes[index].parent.map(|parent| &self[parent]);
            let outer = parent.map_or((0, None), |parent| (parent.level, parent.heap_scope));
            let scope = &mut self.scopes[index];
            for id in &scope.variables {
                let variable = &mut self.variables[id.0 as usize];
                variable.writes.sort_unstable();
                if variable.captured {
                    variable.slot = scope.len;
                    scope.len = scope.len.checked_add(1).ok_or_else(|| {
                        CompileError::new("a scope has too many captured variables", scope.start)
                    })?;
                }
            }
            (scope.level, scope.heap_scope) =
                if scope.len == 0 { outer } else { (outer.0 + 1, Some(ScopeId(index as u32))) };
        }
        Ok(())
    }
}

impl<'a> Index<VariableId> for Bindings<'a> {
    type Output = Variable<'a>;

    fn index(&self, id: VariableId) -> &Variable<'a> {
        &self.variables[id.0 as usize]
    }
}

impl IndexMut<VariableId> for Bindings<'_> {
    fn index_mut(&mut self, id: VariableId) -> &mut Self::Output {
        &mut self.variables[id.0 as usize]
    }
}

impl<'a> Index<ScopeId> for Bindings<'a> {
    type Output = Scope<'a>;

    fn index(&self, id: ScopeId) -> &Scope<'a> {
        &self.scopes[id.0 as usize]
    }
}
