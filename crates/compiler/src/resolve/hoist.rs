//! Finds what a list of statements declares, ahead of resolving the names in it.

use foldhash::HashMap;
use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_ecmascript::BoundNames;
use oxc_span::GetSpan;
use oxc_syntax::scope::ScopeFlags;

/// A name, and the offset at which it is declared.
#[derive(Clone, Copy)]
pub struct Declared<'a> {
    pub name: &'a str,
    pub position: u32,
}

impl<'a> From<&BindingIdentifier<'a>> for Declared<'a> {
    fn from(identifier: &BindingIdentifier<'a>) -> Self {
        Self { name: identifier.name.as_str(), position: identifier.span.start }
    }
}

/// A `let`, `const` or `class` binding.
pub struct Lexical<'a> {
    pub declared: Declared<'a>,
    pub constant: bool,
    /// The offset from which code can run only after the binding has a value.
    pub initialized_at: u32,
}

/// The function that `statement` declares, under any labels, and its name.
pub fn declared_function<'s, 'a>(
    mut statement: &'s Statement<'a>,
) -> Option<(&'s Function<'a>, &'s BindingIdentifier<'a>)> {
    loop {
        match statement {
            Statement::LabeledStatement(labeled) => statement = &labeled.body,
            Statement::FunctionDeclaration(function) => return Some((function, function.id.as_ref()?)),
            _ => return None,
        }
    }
}

pub fn statement_lexicals<'a>(statements: &[Statement<'a>], found: &mut impl FnMut(Lexical<'a>)) {
    for statement in statements {
        match statement {
            Statement::VariableDeclaration(declaration) => declaration_lexicals(declaration, found),
            Statement::ClassDeclaration(class) => {
                if let Some(id) = &class.id {
                    found(Lexical { declared: id.into(), constant: false, initialized_at: class.span.end });
                }
            }
            _ => {}
        }
    }
}

pub fn declaration_lexicals<'a>(declaration: &VariableDeclaration<'a>, found: &mut impl FnMut(Lexical<'a>)) {
    if declaration.kind.is_var() {
        return;
    }
    let constant = declaration.kind != VariableDeclarationKind::Let;
    for declarator in &declaration.declarations {
        let initialized_at = match &declarator.init {
            // Nothing can call it before the binding holds it.
            Some(init) if init.is_function() && declarator.id.is_binding_identifier() => init.span().start,
            _ => declarator.span.end,
        };
        declarator.id.bound_names(&mut |id| found(Lexical { declared: id.into(), constant, initialized_at }));
    }
}

/// The declarations that rise from anywhere in a function to its top.
#[derive(Default)]
pub struct Hoisted<'a> {
    pub vars: Vec<Declared<'a>>,
    /// The functions in blocks that Annex B also makes a `var`.
    pub block_functions: Vec<Declared<'a>>,
    strict: bool,
    /// For each name, how many enclosing declarations would clash with a `var` of it. They are
    /// counted only once a function has been found in a block, which is rare.
    clashes: Option<HashMap<&'a str, u32>>,
}

impl<'a> Hoisted<'a> {
    pub fn find(body: &[Statement<'a>], parameters: &[&'a str], strict: bool) -> Self {
        let mut hoisted = Self { strict, ..Self::default() };
        hoisted.visit_all(body);
        if !hoisted.block_functions.is_empty() {
            hoisted = Self { clashes: Some(HashMap::default()), ..Self::default() };
            let mut names = parameters.to_vec();
            statement_lexicals(body, &mut |lexical| names.push(lexical.declared.name));
            hoisted.inside(&names, |hoisted| hoisted.visit_all(body));
        }
        hoisted
    }

    fn visit_all(&mut self, statements: &[Statement<'a>]) {
        statements.iter().for_each(|statement| self.visit_statement(statement));
    }

    fn inside(&mut self, names: &[&'a str], walk: impl FnOnce(&mut Self)) {
        let Some(clashes) = &mut self.clashes else { return walk(self) };
        names.iter().for_each(|name| *clashes.entry(name).or_default() += 1);
        walk(self);
        let clashes = self.clashes.get_or_insert_default();
        names.iter().for_each(|name| *clashes.entry(name).or_default() -= 1);
    }

    /// Notes the functions directly in a block, and adds every name that it declares to `names`.
    fn block(&mut self, statements: &[Statement<'a>], names: &mut Vec<&'a str>) {
        if self.clashes.is_some() {
            statement_lexicals(statements, &mut |lexical| names.push(lexical.declared.name));
        }
        for (function, id) in statements.iter().filter_map(declared_function) {
            let declared = Declared::from(id);
            let clashes =
                self.clashes.as_ref().and_then(|it| it.get(declared.name)).is_some_and(|&count| count > 0);
            if !(self.strict || clashes || function.generator || function.r#async) {
                self.block_functions.push(declared);
            }
            names.push(declared.name);
        }
    }
}

/// The declaration in the head of a loop.
pub fn loop_declaration<'s, 'a>(statement: &'s Statement<'a>) -> Option<&'s VariableDeclaration<'a>> {
    let left = match statement {
        Statement::ForStatement(it) => match &it.init {
            Some(ForStatementInit::VariableDeclaration(declaration)) => return Some(declaration),
            _ => return None,
        },
        Statement::ForInStatement(it) => &it.left,
        Statement::ForOfStatement(it) => &it.left,
        _ => return None,
    };
    if let ForStatementLeft::VariableDeclaration(declaration) = left { Some(declaration) } else { None }
}

impl<'a> Visit<'a> for Hoisted<'a> {
    fn visit_statement(&mut self, statement: &Statement<'a>) {
        let mut names = Vec::new();
        match statement {
            Statement::ExpressionStatement(_) | Statement::ReturnStatement(_) => return,
            Statement::SwitchStatement(it) => {
                it.cases.iter().for_each(|case| self.block(&case.consequent, &mut names));
            }
            Statement::IfStatement(it) => {
                // A function as a branch is alone in a block of its own.
                for branch in [Some(&it.consequent), it.alternate.as_ref()].into_iter().flatten() {
                    self.block(std::slice::from_ref(branch), &mut Vec::new());
                }
            }
            _ => {
                if let Some(declaration) = loop_declaration(statement).filter(|_| self.clashes.is_some()) {
                    declaration_lexicals(declaration, &mut |lexical| names.push(lexical.declared.name));
                }
            }
        }
        self.inside(&names, |hoisted| walk::walk_statement(hoisted, statement));
    }

    fn visit_block_statement(&mut self, block: &BlockStatement<'a>) {
        let mut names = Vec::new();
        self.block(&block.body, &mut names);
        self.inside(&names, |hoisted| walk::walk_block_statement(hoisted, block));
    }

    fn visit_catch_clause(&mut self, clause: &CatchClause<'a>) {
        let mut names = Vec::new();
        if let Some(parameter) = clause.param.as_ref().filter(|it| !it.pattern.is_binding_identifier()) {
            parameter.pattern.bound_names(&mut |id| names.push(id.name.as_str()));
        }
        self.inside(&names, |hoisted| hoisted.visit_block_statement(&clause.body));
    }

    fn visit_variable_declaration(&mut self, declaration: &VariableDeclaration<'a>) {
        if declaration.kind.is_var() {
            declaration.bound_names(&mut |id| self.vars.push(id.into()));
        }
    }

    fn visit_expression(&mut self, _: &Expression<'a>) {}

    fn visit_function(&mut self, _: &Function<'a>, _: ScopeFlags) {}

    fn visit_class(&mut self, _: &Class<'a>) {}
}
