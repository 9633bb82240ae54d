//! The state of name resolution: which scopes are open, and what each name means in them.

use std::fmt::Display;

use bumpalo::Bump;
use bumpalo::collections::Vec as BumpVec;
use foldhash::{HashMap, HashMapExt};
use hidden_class_bytecode::ScopeRole;
use oxc_ast::ast::Statement;

use super::depth::Depth;
use super::function::OpenFunction;
use super::hoist::{Declared, Lexical, declared_function, statement_lexicals};
use super::{Bindings, Reference, Scope, ScopeId, Variable, VariableId, VariableKind};
use crate::CompileError;

/// Room for this many variables and scopes saves a short text from growing its tables.
const USUAL_LEN: usize = 14;

pub struct Resolver<'a> {
    pub source: &'a str,
    pub scratch: &'a Bump,
    pub bindings: Bindings<'a>,
    /// For each name, its innermost variable in the open scopes.
    visible: HashMap<&'a str, Option<VariableId>>,
    pub scope: ScopeId,
    pub strict: bool,
    /// The functions being resolved, from the top-level code inwards.
    pub functions: Vec<OpenFunction<'a>>,
    pub depth: Depth,
    /// The error that comes first in the source.
    pub error: Option<CompileError>,
}

/// What an identifier does to its variable.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    /// Reads a property of the value, and keeps no hold on the value itself.
    Inspect,
    Write {
        primitive: bool,
    },
    Initialize {
        primitive: bool,
    },
}

impl<'a> Resolver<'a> {
    pub fn new(scratch: &'a Bump, source: &'a str) -> Self {
        let (variables, scopes) = (Vec::with_capacity(USUAL_LEN), Vec::with_capacity(USUAL_LEN));
        Self {
            source,
            scratch,
            bindings: Bindings { variables, scopes, ..Bindings::default() },
            visible: HashMap::with_capacity(USUAL_LEN),
            scope: ScopeId::default(),
            strict: false,
            functions: Vec::new(),
            depth: Depth::default(),
            error: None,
        }
    }

    #[cold]
    pub fn refuse(&mut self, position: u32, message: impl Display) {
        if self.error.as_ref().is_none_or(|error| position < error.position) {
            self.error = Some(CompileError::new(message.to_string(), position));
        }
    }

    pub fn open_scope(&mut self, start: u32, role: ScopeRole) -> ScopeId {
        let parent = (!self.bindings.scopes.is_empty()).then_some(self.scope);
        self.scope = ScopeId(self.bindings.scopes.len() as u32);
        self.bindings.scopes.push(Scope {
            parent,
            start,
            function_depth: self.functions.len(),
            variables: BumpVec::new_in(self.scratch),
            len: 0,
            level: 0,
            heap_scope: None,
            role,
            exposed: false,
            object: None,
            dynamic: None,
        });
        self.scope
    }

    pub fn close_scope(&mut self) {
        self.capture_exposed();
        let scope = &self.bindings[self.scope];
        for &id in &scope.variables {
            if let Some(visible) = self.visible.get_mut(self.bindings[id].name) {
                *visible = self.bindings[id].hides;
            }
        }
        self.scope = scope.parent.unwrap_or_default();
    }

    /// Runs `body` in the scope of the node that begins at `start`.
    pub fn in_block(&mut self, start: u32, body: impl FnOnce(&mut Self)) {
        self.in_scope(start, ScopeRole::Block, body);
    }

    pub fn in_scope(&mut self, start: u32, role: ScopeRole, body: impl FnOnce(&mut Self)) {
        let scope = self.open_scope(start, role);
        body(self);
        if !self.bindings[scope].variables.is_empty() {
            self.bindings.blocks.insert(start, scope);
        }
        self.close_scope();
    }

    pub fn lookup(&self, name: &str) -> Option<VariableId> {
        *self.visible.get(name)?
    }

    /// The variable of this name in the current scope.
    pub fn lookup_here(&self, name: &str) -> Option<VariableId> {
        self.lookup(name).filter(|&id| self.bindings[id].scope == self.scope)
    }

    /// The variables of this name in the open scopes, innermost first.
    pub fn shadowed(&self, name: &str) -> impl Iterator<Item = VariableId> {
        std::iter::successors(self.lookup(name), |&id| self.bindings[id].hides)
    }

    /// Adds a variable to the current scope, unless that has one of this name already.
    pub fn declare(&mut self, name: &'a str, kind: VariableKind) -> VariableId {
        let visible = self.visible.entry(name).or_default();
        if let Some(id) = visible.filter(|&id| self.bindings[id].scope == self.scope) {
            return id;
        }
        let hides = visible.replace(VariableId(self.bindings.variables.len() as u32));
        let id = self.add_variable(self.scope, name, kind);
        self.bindings[id].hides = hides;
        id
    }

    /// Adds a variable without a name to a scope that is open. It lives in the heap.
    pub fn declare_hidden(&mut self, scope: ScopeId) -> VariableId {
        let id = self.add_variable(scope, "", VariableKind::Preset);
        self.bindings[id].capture();
        id
    }

    fn add_variable(&mut self, scope: ScopeId, name: &'a str, kind: VariableKind) -> VariableId {
        let id = VariableId(self.bindings.variables.len() as u32);
        self.bindings.variables.push(Variable {
            name,
            kind,
            scope,
            hides: None,
            declared_at: 0,
            sole: false,
            initialized: 0..u32::MAX,
            used: false,
            captured: false,
            slot: 0,
            checked: false,
            may_hold_object: !matches!(kind, VariableKind::Var | VariableKind::Let | VariableKind::Const),
            initial: None,
            writes: BumpVec::new_in(self.scratch),
        });
        self.bindings[scope].variables.push(id);
        id
    }

    /// Declares a binding whose declaration code past `skipped_from` may have jumped over.
    pub fn declare_lexical(&mut self, lexical: Lexical<'a>, skipped_from: u32) -> VariableId {
        let kind = if lexical.constant { VariableKind::Const } else { VariableKind::Let };
        let id = self.declare_written(lexical.declared, kind, true);
        self.bindings[id].initialized = lexical.initialized_at..skipped_from;
        id
    }

    /// Declares the lexical bindings and the functions directly among `statements`.
    pub fn declare_block(
        &mut self,
        statements: &[Statement<'a>],
        functions: VariableKind,
        skipped_from: u32,
    ) {
        statement_lexicals(statements, &mut |lexical| {
            self.declare_lexical(lexical, skipped_from);
        });
        for (function, id) in statements.iter().filter_map(declared_function) {
            // Annex B lets a sloppy block repeat a plain function.
            let sole =
                functions != VariableKind::Var && (self.strict || function.generator || function.r#async);
            self.declare_written(id.into(), functions, sole);
        }
    }

    /// The offset at which the current scope, and so each function declared in it, is made.
    pub fn scope_start(&self) -> u32 {
        self.bindings[self.scope].start
    }

    /// Resolves the identifier at `position`.
    pub fn identifier(&mut self, name: &str, position: u32, access: Access) {
        match access {
            Access::Read | Access::Inspect => self.check_name(name, position),
            _ => self.check_target(Declared { name, position }),
        }
        if name == "arguments" && self.owner().origin.in_initializer {
            self.refuse(position, "'arguments' is not allowed in a class field or static block");
        }
        if let Some(variable) = self.lookup(name) {
            let check = self.access(variable, position, access);
            self.bindings.references.insert(position, Reference { variable, check });
        }
    }

    /// Records a use of a variable, and says whether it needs a dead-zone check.
    pub fn access(&mut self, id: VariableId, position: u32, access: Access) -> bool {
        let scope = self.bindings[id].scope;
        // The outermost function between here and the variable: its code runs only once it exists.
        let depth = self.bindings[scope].function_depth;
        let closure = self.functions.get(depth).map(|function| function.origin);
        // A method cannot be reached before its class, and so the class's own name, is complete.
        let own_class = closure.and_then(|it| it.home).is_some_and(|home| self.bindings[home].scope == scope);
        let variable = &mut self.bindings[id];
        variable.used = true;
        variable.captured |= closure.is_some();
        if let Access::Write { primitive } | Access::Initialize { primitive } = access {
            variable.may_hold_object |= !primitive;
            variable.writes.push(position);
        }
        if variable.kind == VariableKind::Arguments && access != Access::Inspect {
            self.functions[depth - 1].arguments_escape = true;
        }
        let safe = matches!(access, Access::Initialize { .. })
            || own_class
            || variable.initialized.contains(&closure.map_or(position, |it| it.created_at));
        variable.checked |= !safe;
        !safe
    }
}
