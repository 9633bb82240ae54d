//! Resolves top-level code, and says where its declarations go.

use foldhash::HashMap;
use hidden_class_bytecode::{DeclarationKind, ScopeRole};
use oxc_ast::ast::{Program, Statement};
use oxc_ast_visit::Visit;

use super::function::Origin;
use super::hoist::{Declared, Hoisted, declared_function, statement_lexicals};
use super::resolver::Resolver;
use super::{Global, VarTarget, VariableKind};
use crate::{CompileError, Goal};

impl<'a> Resolver<'a> {
    pub fn program(&mut self, program: &Program<'a>, goal: Goal) -> Result<(), CompileError> {
        let body = &program.body[..];
        self.strict = program.has_use_strict_directive();
        let role = if self.strict { ScopeRole::Variables } else { ScopeRole::Block };
        match goal {
            Goal::Script | Goal::Function { .. } => {
                self.open_function(0, Origin::default(), false, ScopeRole::Global);
                self.declare_globals(body);
            }
            Goal::IndirectEval => {
                self.open_scope(0, ScopeRole::Global);
                self.open_function(0, Origin::default(), false, role);
                self.declare_in_eval(body);
            }
            Goal::DirectEval(script, site) => {
                self.open_eval(script, &script.evals[site.0 as usize], role)?;
                self.declare_in_eval(body);
            }
        }
        self.bindings.made_name = matches!(goal, Goal::Function { .. }).then_some("anonymous");
        self.check_directives(&program.directives, true);
        body.iter().for_each(|statement| self.visit_statement(statement));
        self.bindings.top_level = self.close_function();
        Ok(())
    }

    fn declare_globals(&mut self, body: &[Statement<'a>]) {
        let mut declarations = self.var_declarations(body);
        statement_lexicals(body, &mut |lexical| {
            let kind = if lexical.constant { DeclarationKind::Const } else { DeclarationKind::Let };
            declarations.push((lexical.declared, kind));
        });
        let block_functions = declarations.iter().filter(|(_, kind)| *kind == DeclarationKind::BlockFunction);
        self.bindings
            .block_function_vars
            .extend(block_functions.map(|(it, _)| (it.position, VarTarget::Global)));
        self.add_globals(declarations);
    }

    /// What `body` declares like a `var`. For one name, the kind that matters most comes first.
    fn var_declarations(&self, body: &[Statement<'a>]) -> Vec<(Declared<'a>, DeclarationKind)> {
        let hoisted = Hoisted::find(body, &[], self.strict);
        let functions =
            body.iter().filter_map(declared_function).map(|(_, id)| (id.into(), DeclarationKind::Function));
        let vars = hoisted.vars.into_iter().map(|it| (it, DeclarationKind::Var));
        let block_functions =
            hoisted.block_functions.into_iter().map(|it| (it, DeclarationKind::BlockFunction));
        functions.chain(vars).chain(block_functions).collect()
    }

    fn add_globals(&mut self, declarations: Vec<(Declared<'a>, DeclarationKind)>) {
        let mut seen = HashMap::default();
        for (Declared { name, position }, kind) in declarations {
            // The lexical declarations come last.
            match seen.insert(name, position) {
                None => self.bindings.globals.push(Global { name, kind, position }),
                Some(other) if matches!(kind, DeclarationKind::Let | DeclarationKind::Const) => {
                    self.refuse_again(name, position.max(other));
                }
                Some(_) => {}
            }
        }
        self.bindings.globals.sort_by_key(|global| global.position);
    }

    /// A strict `eval` keeps all that it declares. A sloppy one keeps only its lexical declarations.
    fn declare_in_eval(&mut self, body: &[Statement<'a>]) {
        if self.strict {
            self.declare_block(body, VariableKind::Var, u32::MAX);
            return self.declare_vars(body, &[]);
        }
        let (scope, mut globals) = (self.var_scope(), Vec::new());
        for (declared, kind) in self.var_declarations(body) {
            let Declared { name, position } = declared;
            let Some(target) = self.var_target(scope, name) else {
                if kind != DeclarationKind::BlockFunction {
                    self.refuse_again(name, position);
                }
                continue;
            };
            match target {
                VarTarget::Global => globals.push((declared, kind)),
                VarTarget::Object(object) => self.bindings.eval_vars.push((name, object)),
                VarTarget::Variable(_) => {}
            }
            match kind {
                DeclarationKind::Function => _ = self.bindings.eval_functions.insert(position, target),
                DeclarationKind::BlockFunction => {
                    _ = self.bindings.block_function_vars.insert(position, target)
                }
                _ => {}
            }
        }
        self.add_globals(globals);
        statement_lexicals(body, &mut |lexical| _ = self.declare_lexical(lexical, u32::MAX));
        body.iter().filter_map(declared_function).for_each(|(_, id)| self.check_var(id.into()));
    }
}
