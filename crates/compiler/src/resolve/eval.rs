//! Direct `eval`: laying the surrounding scopes open to it, and rebuilding them for its code.

use bumpalo::collections::Vec as BumpVec;
use hidden_class_bytecode::{BindingKind, EvalContext, Implicit, ScopeRole, Script};

use super::function::Origin;
use super::resolver::Resolver;
use super::{Implicits, ScopeId, VarTarget, VariableKind};
use crate::CompileError;

/// An `eval` inside an `eval` rebuilds all the scopes around it, so their number needs a bound.
const MAX_ENVIRONMENTS: usize = 4_096;

impl Resolver<'_> {
    /// Notes a call that may be a direct `eval`, which can use whatever is in scope.
    pub fn direct_eval(&mut self) {
        Implicit::ALL.into_iter().for_each(|which| _ = self.implicit(which, true));
        let mut next = Some(self.scope);
        while let Some(scope) = next.filter(|&scope| !self.bindings[scope].exposed) {
            self.bindings[scope].exposed = true;
            next = self.bindings[scope].parent;
        }
        if !self.strict {
            let scope = self.var_scope();
            if self.bindings[scope].role != ScopeRole::Global && self.bindings[scope].object.is_none() {
                self.bindings[scope].object = Some(self.declare_hidden(scope));
            }
        }
    }

    /// Moves the variables of the current scope to the heap, if an `eval` can see them.
    pub fn capture_exposed(&mut self) {
        let scope = &self.bindings.scopes[self.scope.0 as usize];
        for &id in scope.variables.iter().filter(|_| scope.exposed) {
            let variable = &mut self.bindings.variables[id.0 as usize];
            variable.capture();
            variable.checked |= variable.initialized != (0..u32::MAX);
            variable.may_hold_object = true;
            variable.writes.push(scope.start);
        }
    }

    /// The scope that a `var` here belongs to.
    pub fn var_scope(&self) -> ScopeId {
        let mut scopes = std::iter::successors(Some(self.scope), |&scope| self.bindings[scope].parent);
        let holds_vars = |&scope: &ScopeId| {
            matches!(
                self.bindings[scope].role,
                ScopeRole::Global | ScopeRole::Variables | ScopeRole::Parameters
            )
        };
        scopes.find(holds_vars).unwrap_or_default()
    }

    /// Where a sloppy `eval` puts its `var` of this name, unless that clashes with a declaration.
    pub fn var_target(&self, var_scope: ScopeId, name: &str) -> Option<VarTarget> {
        for id in self.shadowed(name).take_while(|&id| self.bindings[id].scope >= var_scope) {
            let variable = &self.bindings[id];
            match (self.bindings[variable.scope].role, variable.kind) {
                (ScopeRole::Catch, _) | (_, VariableKind::Callee) => {}
                (ScopeRole::Variables, VariableKind::Preset) => return Some(VarTarget::Variable(id)),
                _ => return None,
            }
        }
        Some(self.bindings[var_scope].object.map_or(VarTarget::Global, VarTarget::Object))
    }

    /// Opens the scopes around an `eval` of `script`, with the slots that they have there, and its own.
    pub fn open_eval(
        &mut self,
        script: &Script,
        context: &EvalContext,
        role: ScopeRole,
    ) -> Result<(), CompileError> {
        let chain =
            std::iter::successors(Some(context.environment), |&at| script.environments[at as usize].parent);
        let chain = BumpVec::from_iter_in(chain, self.scratch);
        if chain.len() > MAX_ENVIRONMENTS {
            return Err(CompileError::new("the eval is nested too deeply", 0));
        }
        let mut implicit = Implicits::default();
        for &index in chain.iter().rev() {
            let environment = &script.environments[index as usize];
            let scope = self.open_scope(0, environment.role);
            self.bindings[scope].variables.reserve(environment.variables.len());
            for &(name, kind) in &environment.variables {
                self.declare_outer(&script.strings[name.0 as usize], kind);
            }
            let variable = |slot: u16| self.bindings[scope].variables.get(usize::from(slot)).copied();
            for (which, place) in Implicit::ALL.into_iter().zip(context.implicit) {
                if let Some((_, slot)) = place.filter(|&(environment, _)| environment == index) {
                    implicit[which] = variable(slot);
                }
            }
            self.bindings[scope].object = environment.object.and_then(variable);
        }
        let derived = implicit[Implicit::Constructor].is_some();
        self.open_function(
            0,
            Origin { derived, in_initializer: context.in_initializer, ..Origin::default() },
            true,
            role,
        );
        self.functions[0].implicit = implicit;
        Ok(())
    }

    fn declare_outer(&mut self, units: &[u16], kind: BindingKind) {
        if units.is_empty() {
            self.declare_hidden(self.scope);
            return;
        }
        let bytes = units
            .iter()
            .all(|&unit| unit < 0x80)
            .then(|| &*self.scratch.alloc_slice_fill_iter(units.iter().map(|&unit| unit as u8)));
        let name = bytes.and_then(|ascii| str::from_utf8(ascii).ok());
        let name = name.unwrap_or_else(|| self.scratch.alloc_str(&String::from_utf16_lossy(units)));
        let (kind, initialized) = match kind {
            BindingKind::Var => (VariableKind::Preset, 0..u32::MAX),
            BindingKind::Callee => (VariableKind::Callee, 0..u32::MAX),
            BindingKind::Let => (VariableKind::Let, 0..0),
            BindingKind::Const => (VariableKind::Const, 0..0),
        };
        let id = self.declare(name, kind);
        let variable = &mut self.bindings[id];
        variable.capture();
        (variable.initialized, variable.may_hold_object) = (initialized, true);
    }
}
