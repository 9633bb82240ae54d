//! Refuses the declarations that may not share a name.

use hidden_class_bytecode::ScopeRole;

use super::hoist::Declared;
use super::resolver::Resolver;
use super::{VariableId, VariableKind};

impl<'a> Resolver<'a> {
    /// Like `declare`, and refuses a second declaration if either must be the `sole` one.
    pub fn declare_written(&mut self, declared: Declared<'a>, kind: VariableKind, sole: bool) -> VariableId {
        let next = VariableId(self.bindings.variables.len() as u32);
        let id = self.declare(declared.name, kind);
        let variable = &mut self.bindings[id];
        if id == next {
            (variable.declared_at, variable.sole) = (declared.position, sole);
        } else if sole || variable.sole {
            self.clash(id, declared.position);
        }
        id
    }

    /// Refuses a `var` that would rise past a declaration of its name. It may pass a plain `catch` parameter.
    pub fn check_var(&mut self, Declared { name, position }: Declared) {
        let scope = |id: VariableId| &self.bindings[self.bindings[id].scope];
        let met = self.shadowed(name).find(|&id| scope(id).role != ScopeRole::Catch);
        let met = met.filter(|&id| scope(id).function_depth == self.functions.len());
        if let Some(id) = met.filter(|&id| self.bindings[id].sole || scope(id).role == ScopeRole::Block) {
            self.clash(id, position);
        }
    }

    /// Refuses the later of two declarations of one name.
    pub fn refuse_again(&mut self, name: &str, position: u32) {
        self.refuse(position, format_args!("Identifier `{name}` has already been declared"));
    }

    /// Refuses a variable's declaration or the one at `position`, whichever is later.
    pub fn clash(&mut self, id: VariableId, position: u32) {
        self.refuse_again(self.bindings[id].name, position.max(self.bindings[id].declared_at));
    }
}
