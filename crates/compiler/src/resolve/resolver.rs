//! The state of name resolution: which scopes are open, and what each name means in them.

use std::collections::{HashMap, HashSet};

use bumpalo::Bump;
use bumpalo::collections::Vec as BumpVec;
use hidden_class_bytecode::DeclarationKind;
use oxc_ast::ast::{Function, Program, Statement};
use oxc_ast_visit::Visit;

use super::hoist::{Declared, Hoisted, Lexical, declared_function, statement_lexicals};
use super::{Bindings, FunctionFacts, Global, Reference, Scope, ScopeId, Variable, VariableId, VariableKind};

pub struct Resolver<'a> {
    scratch: &'a Bump,
    pub bindings: Bindings<'a>,
    /// For each name, the variables of the open scopes, innermost last.
    visible: HashMap<&'a str, BumpVec<'a, VariableId>>,
    pub scope: ScopeId,
    pub strict: bool,
    /// The functions being resolved, outermost first. The script is not among them.
    pub functions: Vec<OpenFunction>,
}

/// How a function comes to be.
#[derive(Clone, Copy)]
pub struct Origin {
    /// The offset that control has reached when the closure is made.
    pub created_at: u32,
    /// For a method, the variable behind `super`.
    pub home: Option<VariableId>,
}

pub struct OpenFunction {
    pub origin: Origin,
    pub uses_this: bool,
    /// Whether `arguments` is used for more than reading its elements.
    pub arguments_escape: bool,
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
    pub fn new(scratch: &'a Bump) -> Self {
        let (bindings, visible, functions) = Default::default();
        Self { scratch, bindings, visible, scope: Bindings::SCRIPT_SCOPE, strict: false, functions }
    }

    pub fn script(mut self, program: &Program<'a>) -> Bindings<'a> {
        self.strict = program.has_use_strict_directive();
        self.open_scope(0, None);
        let hoisted = Hoisted::find(&program.body, &[], self.strict);
        let mut seen = HashSet::new();
        let mut declare = |Declared { name, position }, kind| {
            if seen.insert(name) {
                self.bindings.globals.push(Global { name, kind, position });
            }
        };
        for (_, id) in program.body.iter().filter_map(declared_function) {
            declare(id.into(), DeclarationKind::Function);
        }
        hoisted.vars.iter().for_each(|&var| declare(var, DeclarationKind::Var));
        hoisted
            .block_functions
            .iter()
            .for_each(|&function| declare(function, DeclarationKind::BlockFunction));
        statement_lexicals(&program.body, &mut |lexical| {
            declare(
                lexical.declared,
                if lexical.constant { DeclarationKind::Const } else { DeclarationKind::Let },
            );
        });
        self.bindings.globals.sort_by_key(|global| global.position);
        let block_functions = hoisted.block_functions.iter().map(|function| (function.position, None));
        self.bindings.block_function_vars.extend(block_functions);
        self.visit_statements(&program.body);
        self.bindings
    }

    pub fn function(&mut self, function: &Function<'a>, origin: Origin) {
        let Some(body) = &function.body else { return };
        let outer_strict = self.strict;
        self.strict |= body.has_use_strict_directive();
        self.functions.push(OpenFunction { origin, uses_this: false, arguments_escape: false });
        let scope = self.open_scope(function.span.start, Some(self.scope));
        let arguments = self.declare_function_names(function, &body.statements);
        self.visit_statements(&body.statements);

        let arguments = arguments.filter(|&arguments| self.bindings[arguments].used);
        let open = self.functions.pop().expect("pushed above");
        let maps_arguments =
            arguments.is_some() && !self.strict && self.map_parameters(open.arguments_escape);
        let (strict, uses_this, home) = (self.strict, open.uses_this, origin.home);
        let facts = FunctionFacts { scope, strict, uses_this, arguments, maps_arguments, home };
        self.bindings.functions.insert(function.span.start, facts);
        self.close_scope();
        self.strict = outer_strict;
    }

    /// Declares all that a function's own scope holds, and returns its `arguments` if not shadowed.
    fn declare_function_names(
        &mut self,
        function: &Function<'a>,
        body: &[Statement<'a>],
    ) -> Option<VariableId> {
        let identifiers =
            function.params.items.iter().filter_map(|item| item.pattern.get_binding_identifier());
        let parameters: Vec<_> = identifiers.map(|id| id.name.as_str()).collect();
        for (index, name) in parameters.iter().enumerate().rev() {
            self.declare(name, VariableKind::Parameter(index));
        }
        self.declare_block(body, VariableKind::Var, u32::MAX);
        let arguments = self.declare("arguments", VariableKind::Arguments);
        let hoisted = Hoisted::find(body, &parameters, self.strict);
        for var in hoisted.vars {
            self.declare(var.name, VariableKind::Var);
        }
        for Declared { name, position } in hoisted.block_functions {
            let variable = self.declare(name, VariableKind::Var);
            self.access(variable, position, Access::Write { primitive: false });
            self.bindings.block_function_vars.insert(position, Some(variable));
        }
        if let Some(id) = function.id.as_ref().filter(|_| function.is_expression()) {
            self.declare(id.name.as_str(), VariableKind::Callee);
        }
        (self.bindings[arguments].kind == VariableKind::Arguments).then_some(arguments)
    }

    /// Moves the parameters to the heap scope, if the code could tell that `arguments` aliases them.
    fn map_parameters(&mut self, arguments_escape: bool) -> bool {
        let scope = &self.bindings[self.scope];
        let is_parameter = |&id: &VariableId| matches!(self.bindings[id].kind, VariableKind::Parameter(_));
        let parameters: Vec<_> = scope.variables.iter().copied().filter(is_parameter).collect();
        let observable = parameters.iter().any(|&id| {
            let parameter = &self.bindings[id];
            parameter.is_assigned() || (arguments_escape && parameter.used)
        });
        let start = scope.start;
        for &id in parameters.iter().filter(|_| observable) {
            // Whoever holds the `arguments` object can assign it.
            self.access(id, start, Access::Write { primitive: false });
            self.bindings[id].captured = true;
        }
        observable
    }

    fn open_scope(&mut self, start: u32, parent: Option<ScopeId>) -> ScopeId {
        self.scope = ScopeId(self.bindings.scopes.len() as u32);
        let (function_depth, variables) = (self.functions.len(), BumpVec::new_in(self.scratch));
        let scope = Scope { parent, start, function_depth, variables, len: 0, level: 0, heap_scope: None };
        self.bindings.scopes.push(scope);
        self.scope
    }

    fn close_scope(&mut self) {
        let scope = &self.bindings[self.scope];
        for &id in &scope.variables {
            self.visible.get_mut(self.bindings[id].name).and_then(BumpVec::pop);
        }
        self.scope = scope.parent.unwrap_or(Bindings::SCRIPT_SCOPE);
    }

    /// Runs `body` in the scope of the node that begins at `start`.
    pub fn in_block(&mut self, start: u32, body: impl FnOnce(&mut Self)) {
        let scope = self.open_scope(start, Some(self.scope));
        body(self);
        if !self.bindings[scope].variables.is_empty() {
            self.bindings.blocks.insert(start, scope);
        }
        self.close_scope();
    }

    fn lookup(&self, name: &str) -> Option<VariableId> {
        self.visible.get(name)?.last().copied()
    }

    /// Adds a variable to the current scope, unless that has one of this name already.
    pub fn declare(&mut self, name: &'a str, kind: VariableKind) -> VariableId {
        if let Some(id) = self.lookup(name).filter(|&id| self.bindings[id].scope == self.scope) {
            return id;
        }
        let id = VariableId(self.bindings.variables.len() as u32);
        self.bindings.variables.push(Variable {
            name,
            kind,
            scope: self.scope,
            initialized: 0..u32::MAX,
            used: false,
            captured: false,
            slot: 0,
            checked: false,
            may_hold_object: !matches!(kind, VariableKind::Var | VariableKind::Let | VariableKind::Const),
            writes: BumpVec::new_in(self.scratch),
        });
        self.bindings.scopes[self.scope.0 as usize].variables.push(id);
        self.visible.entry(name).or_insert_with(|| BumpVec::new_in(self.scratch)).push(id);
        id
    }

    /// Declares a binding whose declaration code past `skipped_from` may have jumped over.
    pub fn declare_lexical(&mut self, lexical: Lexical<'a>, skipped_from: u32) -> VariableId {
        let kind = if lexical.constant { VariableKind::Const } else { VariableKind::Let };
        let id = self.declare(lexical.declared.name, kind);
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
        for (_, id) in statements.iter().filter_map(declared_function) {
            self.declare(id.name.as_str(), functions);
        }
    }

    /// The offset at which the current scope, and so each function declared in it, is made.
    pub fn scope_start(&self) -> u32 {
        self.bindings[self.scope].start
    }

    /// Resolves the identifier at `position`.
    pub fn identifier(&mut self, name: &str, position: u32, access: Access) {
        if let Some(variable) = self.lookup(name) {
            let check = self.access(variable, position, access);
            self.bindings.references.insert(position, Reference { variable, check });
        }
    }

    /// Records a use of a variable, and says whether it needs a dead-zone check.
    pub fn access(&mut self, id: VariableId, position: u32, access: Access) -> bool {
        let scope = self.bindings[id].scope;
        // The outermost function between here and the variable: its code runs only once it exists.
        let closure = self.functions.get(self.bindings[scope].function_depth).map(|function| function.origin);
        // A method cannot be reached before its class, and so the class's own name, is complete.
        let own_class = closure.and_then(|it| it.home).is_some_and(|home| self.bindings[home].scope == scope);
        let variable = &mut self.bindings[id];
        variable.used = true;
        variable.captured |= closure.is_some();
        if let Access::Write { primitive } | Access::Initialize { primitive } = access {
            variable.may_hold_object |= !primitive;
            variable.writes.push(position);
        }
        if variable.kind == VariableKind::Arguments
            && access != Access::Inspect
            && let Some(function) = self.functions.last_mut()
        {
            function.arguments_escape = true;
        }
        let safe = matches!(access, Access::Initialize { .. })
            || own_class
            || variable.initialized.contains(&closure.map_or(position, |it| it.created_at));
        variable.checked |= !safe;
        !safe
    }
}
