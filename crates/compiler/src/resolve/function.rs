//! Resolves functions: their parameters, their `var`s, and `this` and its like.

use hidden_class_bytecode::{Implicit, ScopeRole};
use oxc_ast::ast::{BindingPattern, FormalParameterKind, Statement};
use oxc_ast_visit::Visit;
use oxc_ecmascript::BoundNames;

use super::hoist::{Declared, Hoisted};
use super::labels::Targets;
use super::resolver::{Access, Resolver};
use super::{FunctionFacts, Implicits, Reference, ScopeId, VarTarget, VariableId, VariableKind};
use crate::syntax::{Body, Callable};

/// How a function comes to be.
#[derive(Clone, Copy, Default)]
pub struct Origin {
    /// The offset that control has reached when the closure is made.
    pub created_at: u32,
    /// For a method, the variable behind `super`.
    pub home: Option<VariableId>,
    /// For a constructor, the variable with the function that initialises the fields.
    pub fields: Option<VariableId>,
    pub derived: bool,
    pub in_initializer: bool,
}

impl Origin {
    pub fn at(created_at: u32) -> Self {
        Self { created_at, ..Self::default() }
    }
}

pub struct OpenFunction<'a> {
    pub origin: Origin,
    pub scope: ScopeId,
    /// The index of the open function whose `this` it has: its own, unless it is an arrow function.
    owner: usize,
    /// Whether it is an arrow function or a direct `eval`.
    pub borrows: bool,
    pub implicit: Implicits,
    uses_this: bool,
    /// Whether `arguments` is used for more than reading its elements.
    pub arguments_escape: bool,
    /// Whether the code at hand is among its parameters.
    pub in_parameters: bool,
    pub targets: Targets<'a>,
}

impl<'a> Resolver<'a> {
    pub fn open_function(&mut self, start: u32, origin: Origin, arrow: bool, role: ScopeRole) {
        let mut implicit = Implicits::default();
        (implicit[Implicit::Home], implicit[Implicit::Fields]) = (origin.home, origin.fields);
        self.functions.push(OpenFunction {
            origin,
            scope: ScopeId(self.bindings.scopes.len() as u32),
            owner: self.functions.last().filter(|_| arrow).map_or(self.functions.len(), |outer| outer.owner),
            borrows: arrow,
            implicit,
            uses_this: false,
            arguments_escape: false,
            in_parameters: false,
            targets: Targets::default(),
        });
        self.open_scope(start, role);
    }

    pub fn close_function(&mut self) -> FunctionFacts {
        self.close_scope();
        let OpenFunction { origin, implicit, .. } = *self.owner();
        let OpenFunction { scope, borrows, uses_this, .. } =
            self.functions.pop().expect("a function is open");
        let Origin { derived, in_initializer, .. } = origin;
        FunctionFacts {
            scope,
            strict: self.strict,
            uses_this,
            borrows,
            derived,
            in_initializer,
            implicit,
            ..Default::default()
        }
    }

    pub fn current(&mut self) -> &mut OpenFunction<'a> {
        self.functions.last_mut().expect("the top-level code is open")
    }

    fn owner_index(&self) -> usize {
        self.functions.last().expect("the top-level code is open").owner
    }

    /// The function whose `this` the current code has.
    pub fn owner(&self) -> &OpenFunction<'a> {
        &self.functions[self.owner_index()]
    }

    /// Notes a use of `this` or its like, and returns whether there is one here. With `shared`, or in an
    /// arrow function, it gets a variable.
    pub fn implicit(&mut self, which: Implicit, shared: bool) -> bool {
        let index = self.owner_index();
        let shared = shared || index + 1 < self.functions.len();
        let owner = &mut self.functions[index];
        owner.uses_this |= which == Implicit::This;
        if let Some(variable) = owner.implicit[which] {
            self.bindings[variable].capture();
            return true;
        }
        let exists = !owner.borrows
            && match which {
                Implicit::This => true,
                Implicit::NewTarget => index > 0,
                Implicit::Constructor => owner.origin.derived,
                Implicit::Home | Implicit::Fields => false,
            };
        if exists && shared {
            let scope = owner.scope;
            self.functions[index].implicit[which] = Some(self.declare_hidden(scope));
        }
        exists
    }

    pub fn function(&mut self, function: Callable<'_, 'a>, origin: Origin) {
        let outer_strict = self.strict;
        self.strict |= matches!(function.body, Body::Block(body) if body.has_use_strict_directive());
        function.id.into_iter().for_each(|id| self.check_target(id.into()));
        let simple = function.has_simple_parameters();
        if let Body::Block(body) = function.body {
            self.check_directives(&body.directives, simple);
        }
        let apart = !simple && function.has_parameter_expressions();
        let role = if apart { ScopeRole::Parameters } else { ScopeRole::Variables };
        self.open_function(function.start, origin, function.arrow, role);
        let mut names = self.declare_parameters(function, apart);
        let statements = if let Body::Block(body) = function.body { &body.statements[..] } else { &[] };
        if !apart {
            self.declare_block(statements, VariableKind::Var, u32::MAX);
        }
        let arguments = (!function.arrow).then(|| self.declare("arguments", VariableKind::Arguments));
        names.extend(arguments.map(|_| "arguments"));
        if !apart {
            self.declare_vars(statements, &names);
        }
        if let Some(name) = function.own_name {
            self.declare(name, VariableKind::Callee);
        }
        if !simple {
            self.current().in_parameters = true;
            self.initialize_parameters(function);
            self.current().in_parameters = false;
        }
        match function.body {
            Body::Block(body) if apart => self.body(body.span.start, statements, &names),
            Body::Block(_) => statements.iter().for_each(|statement| self.visit_statement(statement)),
            Body::Expression(value) => self.visit_expression(value),
        }

        self.capture_exposed();
        self.separate_early_parameters();
        let needed =
            |&id: &VariableId| self.bindings[id].kind == VariableKind::Arguments && self.bindings[id].used;
        let arguments = arguments.filter(needed);
        let maps_arguments = arguments.is_some() && !self.strict && simple && self.map_parameters();
        let facts = FunctionFacts { arguments, maps_arguments, ..self.close_function() };
        self.bindings.functions.insert(function.start, facts);
        self.strict = outer_strict;
    }

    /// Returns their names. Those of a list with expressions have a dead zone.
    fn declare_parameters(&mut self, function: Callable<'_, 'a>, apart: bool) -> Vec<&'a str> {
        let mut names = Vec::new();
        let may_repeat = !self.strict
            && function.parameters.kind == FormalParameterKind::FormalParameter
            && function.has_simple_parameters();
        let items = function
            .parameters
            .items
            .iter()
            .enumerate()
            .map(|(index, it)| (&it.pattern, it.span, Some(index)));
        let rest = function.parameters.rest.iter().map(|it| (&it.rest.argument, it.span, None));
        for (pattern, span, index) in items.chain(rest).rev() {
            let kind = match index.filter(|_| pattern.is_binding_identifier()) {
                Some(index) => VariableKind::Parameter(index as u32),
                None if apart => VariableKind::Let,
                None => VariableKind::Preset,
            };
            pattern.bound_names(&mut |id| {
                self.check_target(id.into());
                let variable = self.declare_written(id.into(), kind, !may_repeat);
                // A `var` or a function may have its name.
                self.bindings[variable].sole = false;
                names.push(id.name.as_str());
                if apart {
                    self.bindings[variable].initialized.start = span.end;
                }
            });
        }
        names
    }

    fn initialize_parameters(&mut self, function: Callable<'_, 'a>) {
        for parameter in &function.parameters.items {
            match (&parameter.pattern, &parameter.initializer) {
                // It is initialised by the call, so this is no assignment.
                (BindingPattern::BindingIdentifier(id), None) => {
                    let reference =
                        self.lookup(&id.name).map(|variable| Reference { variable, check: false });
                    reference.into_iter().for_each(|it| self.bindings.references.insert(id.span.start, it));
                }
                (pattern, default) => {
                    self.visit_binding_pattern(pattern);
                    default.iter().for_each(|default| self.visit_expression(default));
                }
            }
        }
        if let Some(rest) = &function.parameters.rest {
            self.visit_binding_pattern(&rest.rest.argument);
        }
    }

    /// A parameter that may be used before its turn cannot stay where its argument arrives.
    fn separate_early_parameters(&mut self) {
        for &id in &self.bindings.scopes[self.scope.0 as usize].variables {
            let variable = &mut self.bindings.variables[id.0 as usize];
            if variable.checked && matches!(variable.kind, VariableKind::Parameter(_)) {
                variable.kind = VariableKind::Let;
            }
        }
    }

    /// Resolves statements whose `var`s have a scope of their own, inside that of `parameters`.
    pub fn body(&mut self, start: u32, statements: &[Statement<'a>], parameters: &[&'a str]) {
        let outer: Vec<_> = parameters.iter().filter_map(|name| self.lookup(name)).collect();
        self.in_scope(start, ScopeRole::Variables, |resolver| {
            resolver.declare_block(statements, VariableKind::Var, u32::MAX);
            resolver.declare_vars(statements, parameters);
            for parameter in outer {
                let inner = resolver.lookup(resolver.bindings[parameter].name).unwrap_or(parameter);
                if inner != parameter && resolver.bindings[inner].kind == VariableKind::Var {
                    resolver.access(parameter, start, Access::Read);
                    resolver.access(inner, start, Access::Initialize { primitive: false });
                    resolver.bindings[inner].initial = Some(parameter);
                } else if resolver.bindings[inner].sole
                    && resolver.bindings[parameter].kind != VariableKind::Arguments
                {
                    resolver.clash(inner, start);
                }
            }
            statements.iter().for_each(|statement| resolver.visit_statement(statement));
        });
    }

    pub fn declare_vars(&mut self, statements: &[Statement<'a>], parameters: &[&'a str]) {
        let hoisted = Hoisted::find(statements, parameters, self.strict);
        for var in hoisted.vars {
            self.declare(var.name, VariableKind::Var);
        }
        for Declared { name, position } in hoisted.block_functions {
            let variable = self.declare(name, VariableKind::Var);
            self.access(variable, position, Access::Write { primitive: false });
            self.bindings.block_function_vars.insert(position, VarTarget::Variable(variable));
        }
    }

    /// Moves the parameters to the heap scope, if the code could tell that `arguments` aliases them.
    fn map_parameters(&mut self) -> bool {
        let (scope, arguments_escape) = (&self.bindings[self.scope], self.owner().arguments_escape);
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
}
