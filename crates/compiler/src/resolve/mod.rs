//! Binds every name to a variable, and decides where each variable lives.
//!
//! A variable that no inner function mentions gets a register. The others get a slot in a heap
//! scope, and a lexical scope without such variables does not exist at run time. Top-level
//! declarations are not variables here: like undeclared names, they are looked up as globals.
//!
//! `this` and its like become variables only when an arrow function or a direct `eval` needs them.
//!
//! The same walk finds the early errors that the parser leaves open, and refuses a tree that is too deep.
//! oxc has a pass for those errors, but it takes as long as parsing, knows nothing of the code around a direct
//! `eval`, and merges bindings that are distinct at run time, such as a block's function and its Annex B `var`.
//!
//! Syntax nodes are identified by the offset at which they start.

mod clashes;
mod class;
mod depth;
mod eval;
mod function;
mod hoist;
mod labels;
mod outline;
mod program;
mod references;
mod resolver;
mod rules;
mod visit;

use std::ops::{Index, IndexMut, Range};

use bumpalo::Bump;
use bumpalo::collections::Vec as BumpVec;
use hidden_class_bytecode::{DeclarationKind, Implicit, Outline, ScopeRole};
use oxc_ast::ast::{Expression, Program};
use oxc_span::Span;
use rustc_hash::FxHashMap;

use crate::{CompileError, Goal};
pub use hoist::declared_function;
use references::References;

pub fn resolve<'a>(
    scratch: &'a Bump,
    program: &Program<'a>,
    goal: Goal,
) -> Result<Bindings<'a>, CompileError> {
    let mut resolver = resolver::Resolver::new(scratch, program.source_text);
    resolver.program(program, goal)?;
    let mut bindings = resolver.error.map_or(Ok(resolver.bindings), Err)?;
    bindings.outline.classes.sort_by_key(|class| class.position);
    bindings.lay_out_scopes()?;
    bindings.references.sort();
    Ok(bindings)
}

/// Whether the value of `expression` is never an object, going by its outermost operator.
pub fn is_primitive(expression: &Expression) -> bool {
    use Expression::*;
    matches!(
        expression,
        NumericLiteral(_)
            | StringLiteral(_)
            | TemplateLiteral(_)
            | BinaryExpression(_)
            | UnaryExpression(_)
            | UpdateExpression(_)
    )
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct VariableId(pub u32);

/// Of two scopes that enclose one place, the inner has the greater id.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct ScopeId(pub u32);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum VariableKind {
    /// The parameter with this index: the last, if several share the name.
    Parameter(u32),
    /// A `var`, or a function declared at the top of a function.
    Var,
    Let,
    Const,
    /// The name of a function expression, inside it.
    Callee,
    Arguments,
    /// Set before it can be read: a catch parameter, a block's function, or one that the compiler adds.
    Preset,
}

pub struct Variable<'a> {
    pub name: &'a str,
    pub kind: VariableKind,
    pub scope: ScopeId,
    /// The variable of the same name that it hides.
    hides: Option<VariableId>,
    /// The offset of its name, if the source declares it otherwise than by `var`.
    declared_at: u32,
    /// Whether no other declaration in its scope may have its name.
    sole: bool,
    /// The source range in which code can run only after the declaration has.
    initialized: Range<u32>,
    pub used: bool,
    pub captured: bool,
    /// Its index in the heap scope, if it is captured.
    pub slot: u16,
    /// Whether any reference needs a dead-zone check.
    pub checked: bool,
    pub may_hold_object: bool,
    /// For a `var` in a body with a scope of its own, the parameter whose value it starts with.
    pub initial: Option<VariableId>,
    /// The source offsets of its assignments, sorted.
    writes: BumpVec<'a, u32>,
}

impl Variable<'_> {
    fn capture(&mut self) {
        (self.used, self.captured) = (true, true);
    }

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
    pub role: ScopeRole,
    /// Whether a direct `eval` can see it.
    exposed: bool,
    /// The variable for the object of a `with`, or for the variables that a sloppy `eval` declares.
    pub object: Option<VariableId>,
    /// The innermost scope with such an object, from this one outwards.
    pub dynamic: Option<ScopeId>,
}

#[derive(Clone, Copy)]
pub struct Reference {
    pub variable: VariableId,
    /// Whether it may run while the variable is uninitialised.
    pub check: bool,
}

/// The variables that stand for `this` and its like, where there are any.
#[derive(Clone, Copy, Default)]
pub struct Implicits([Option<VariableId>; Implicit::ALL.len()]);

impl Index<Implicit> for Implicits {
    type Output = Option<VariableId>;

    fn index(&self, which: Implicit) -> &Self::Output {
        &self.0[which as usize]
    }
}

impl IndexMut<Implicit> for Implicits {
    fn index_mut(&mut self, which: Implicit) -> &mut Self::Output {
        &mut self.0[which as usize]
    }
}

#[derive(Clone, Copy, Default)]
pub struct FunctionFacts {
    pub scope: ScopeId,
    pub strict: bool,
    pub uses_this: bool,
    /// Whether it takes `this` from the code around it: an arrow function, or a direct `eval`.
    pub borrows: bool,
    /// Whether its `this` is a derived constructor's, and so may be uninitialised.
    pub derived: bool,
    /// Whether its `this` is that of a class field's value or a static block.
    pub in_initializer: bool,
    pub implicit: Implicits,
    /// The variable for the `arguments` object, if the function needs one.
    pub arguments: Option<VariableId>,
    /// Whether the code could tell that `arguments` aliases the parameters.
    pub maps_arguments: bool,
}

/// The variables behind a private name. A field has only a key.
#[derive(Clone, Copy)]
pub struct Private {
    /// Holds the field's key, or the brand of the objects that have the class's private methods.
    pub key: VariableId,
    pub method: Option<VariableId>,
    pub getter: Option<VariableId>,
    pub setter: Option<VariableId>,
}

impl Private {
    pub fn is_field(self) -> bool {
        self.method.or(self.getter).or(self.setter).is_none()
    }
}

/// Where a function goes that is assigned past any scope between: by Annex B, or by a sloppy `eval`.
#[derive(Clone, Copy)]
pub enum VarTarget {
    Global,
    Variable(VariableId),
    /// A property of the object in this variable.
    Object(VariableId),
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
    /// Parents come before their children. The first is the global one.
    pub scopes: Vec<Scope<'a>>,
    pub globals: Vec<Global<'a>>,
    /// By identifier, whether it declares or refers. A global has no entry. A class's brace stands for
    /// the function that initialises its fields, and the start of a field for its computed key.
    pub references: References,
    /// The scope of each block, loop, `switch`, `catch`, `with`, class, literal or body that declares something.
    pub blocks: FxHashMap<u32, ScopeId>,
    pub functions: FxHashMap<u32, FunctionFacts>,
    pub top_level: FunctionFacts,
    /// By the offset of each private name.
    pub privates: FxHashMap<u32, Private>,
    /// For each block function that Annex B also makes a `var`, that variable.
    pub block_function_vars: FxHashMap<u32, VarTarget>,
    /// The same for the top-level functions of a sloppy `eval`.
    pub eval_functions: FxHashMap<u32, VarTarget>,
    /// The variables that a sloppy `eval` adds to a function, each with the object that gets it.
    pub eval_vars: Vec<(&'a str, VariableId)>,
    /// The name of a function expression that is the whole source.
    pub made_name: Option<&'static str>,
    pub outline: Outline,
}

impl Bindings<'_> {
    fn lay_out_scopes(&mut self) -> Result<(), CompileError> {
        for index in 0..self.scopes.len() {
            let parent = self.scopes[index].parent.map(|parent| &self[parent]);
            let outer = parent.map_or((0, None), |parent| (parent.level, parent.heap_scope));
            let dynamic = parent.and_then(|parent| parent.dynamic);
            let scope = &mut self.scopes[index];
            scope.dynamic = scope.object.map(|_| ScopeId(index as u32)).or(dynamic);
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

impl IndexMut<ScopeId> for Bindings<'_> {
    fn index_mut(&mut self, id: ScopeId) -> &mut Self::Output {
        &mut self.scopes[id.0 as usize]
    }
}
