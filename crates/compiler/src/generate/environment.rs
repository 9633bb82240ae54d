//! Records what each direct `eval` can see, for when its code is compiled.

use hidden_class_bytecode::Instruction::PrepareEval;
use hidden_class_bytecode::{BindingKind, Environment, EvalContext, EvalSite, Implicit, Register, ScopeRole};
use rustc_hash::FxHashMap;

use super::Generator;
use crate::resolve::{ScopeId, VariableKind};

#[derive(Default)]
pub struct Environments {
    pub evals: Vec<EvalContext>,
    pub environments: Vec<Environment>,
    /// By scope, the index of its environment, or of the nearest one around it.
    indices: FxHashMap<u32, u32>,
}

impl Generator<'_, '_> {
    /// Turns `callee` into the compiled `source`, if it is the built-in `eval`.
    pub(super) fn prepare_eval(&mut self, position: u32, callee: Register, source: Register) {
        let environment = self.environment(self.scope);
        let implicit = Implicit::ALL.map(|which| {
            let variable = &self.bindings[self.facts.implicit[which]?];
            Some((self.environment(variable.scope), variable.slot))
        });
        let evals = &mut self.unit.environments.evals;
        let site = EvalSite(evals.len() as u32);
        evals.push(EvalContext {
            environment,
            strict: self.strict,
            in_initializer: self.facts.in_initializer,
            implicit,
        });
        let (mark, scope) = (self.frame.mark(), self.closure_scope());
        self.emit_at(position, PrepareEval { callee, source, scope, site });
        self.frame.release(mark);
    }

    fn environment(&mut self, innermost: ScopeId) -> u32 {
        let (bindings, mut index, mut missing) = (self.bindings, None, Vec::new());
        for id in std::iter::successors(Some(innermost), |&id| bindings[id].parent) {
            index = self.unit.environments.indices.get(&id.0).copied();
            if index.is_some() {
                break;
            }
            missing.push(id);
        }
        for id in missing.into_iter().rev() {
            let scope = &bindings[id];
            if scope.len > 0 || scope.role != ScopeRole::Block {
                let variables = scope.variables.iter().map(|&id| &bindings[id]);
                let variables = variables.map(|it| (self.name(it.name), binding_kind(it.kind))).collect();
                let object = scope.object.map(|object| bindings[object].slot);
                let all = &mut self.unit.environments.environments;
                all.push(Environment { parent: index, role: scope.role, variables, object });
                index = Some(all.len() as u32 - 1);
            }
            self.unit.environments.indices.extend(index.map(|index| (id.0, index)));
        }
        index.expect("the global scope has an environment")
    }
}

fn binding_kind(kind: VariableKind) -> BindingKind {
    match kind {
        VariableKind::Let => BindingKind::Let,
        VariableKind::Const => BindingKind::Const,
        VariableKind::Callee => BindingKind::Callee,
        _ => BindingKind::Var,
    }
}
