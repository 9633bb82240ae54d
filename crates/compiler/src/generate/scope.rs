//! Opens scopes, and gives their variables registers.

use hidden_class_bytecode::Instruction::*;
use hidden_class_bytecode::{Constant, Register};

use super::Generator;
use super::frame::{Output, Role};
use crate::assemble::{Fact, Gap};
use crate::resolve::{ScopeId, VariableId, VariableKind};

/// A variable in a register.
#[derive(Clone, Copy)]
pub struct Local {
    pub register: Register,
    /// For a `var`: the fact that it has been assigned, and where to clear it if a read comes first.
    pub unassigned: Option<(Fact, Gap)>,
}

impl Default for Local {
    fn default() -> Self {
        Self { register: Register::CALLEE, unassigned: None }
    }
}

impl Generator<'_, '_> {
    /// Runs `body` in the scope of the node that begins at `start`, then frees its registers.
    pub(super) fn in_block(&mut self, start: u32, body: impl FnOnce(&mut Self)) {
        let (outer, mark) = (self.scope, self.frame.mark());
        if let Some(&scope) = self.bindings.blocks.get(&start) {
            let parent = self.bindings[outer].heap_scope;
            self.open_scope(scope, parent);
        }
        body(self);
        self.scope = outer;
        self.frame.release(mark);
    }

    /// Makes the heap scope, if any, and the variables. Those that arrive in a register have it already.
    pub(super) fn open_scope(&mut self, id: ScopeId, parent: Option<ScopeId>) {
        let bindings = self.bindings;
        let scope = &bindings[id];
        self.scope = id;
        if scope.len > 0 {
            let dst = self.allocate(Role::Reserved);
            let parent = self.heap_scope(parent, Output::Into(dst));
            self.emit(NewScope { dst, parent, len: scope.len });
            self.unit.scope_registers[id.0 as usize] = dst;
        }
        for &id in scope.variables.iter().filter(|&&id| bindings[id].used) {
            let variable = &bindings[id];
            if let VariableKind::Parameter(_) | VariableKind::Arguments | VariableKind::Callee = variable.kind
            {
                if variable.captured {
                    let src = self.local(id).register;
                    self.emit(SetScoped {
                        scope: self.scope_register(variable.scope),
                        variable: variable.slot,
                        src,
                    });
                }
                continue;
            }
            if !variable.captured {
                self.allocate_variable(id);
            }
            if variable.checked {
                let mark = self.frame.mark();
                let empty = self.load_constant(Constant::Empty, self.output_for(id));
                self.write(id, empty);
                self.frame.release(mark);
            }
            if let Some(parameter) = variable.initial {
                let mark = self.frame.mark();
                let value = self.read(parameter, Output::Anywhere);
                self.write(id, value);
                self.frame.release(mark);
            }
        }
        self.create_eval_variables(id);
    }

    fn allocate_variable(&mut self, id: VariableId) {
        let register = self.allocate(Role::Reserved);
        self.place_variable(id, register);
        if self.bindings[id].kind == VariableKind::Var {
            self.followed += 1;
            match Fact::new(self.followed) {
                Some(fact) => self.unit.locals[id.0 as usize].unassigned = Some((fact, self.asm.gap())),
                None => self.emit(LoadConstant { dst: register, value: Constant::Undefined }),
            }
        }
    }

    pub(super) fn place_variable(&mut self, id: VariableId, register: Register) {
        self.frame.set_role(register, Role::Variable(id));
        self.unit.locals[id.0 as usize] = Local { register, unassigned: None };
    }

    pub(super) fn local(&self, id: VariableId) -> Local {
        self.unit.locals[id.0 as usize]
    }

    pub(super) fn scope_register(&self, scope: ScopeId) -> Register {
        self.unit.scope_registers[scope.0 as usize]
    }

    pub(super) fn is_own(&self, scope: ScopeId) -> bool {
        self.bindings[scope].function_depth == self.bindings[self.facts.scope].function_depth
    }

    /// The scope that a closure made here closes over.
    pub(super) fn closure_scope(&mut self) -> Register {
        self.heap_scope(self.bindings[self.scope].heap_scope, Output::Anywhere)
    }

    /// A heap scope of this function, the one that it closed over, or `undefined`.
    fn heap_scope(&mut self, scope: Option<ScopeId>, output: Output) -> Register {
        match scope {
            Some(scope) if self.is_own(scope) => self.scope_register(scope),
            Some(_) => {
                let dst = self.destination(output);
                self.emit(LoadOuterScope { dst });
                dst
            }
            None => self.load_constant(Constant::Undefined, output),
        }
    }

    /// Gives the variables of the loop that begins at `start` fresh bindings, if closures could tell.
    pub(super) fn renew_scope(&mut self, start: u32) {
        if let Some(&scope) = self.bindings.blocks.get(&start)
            && self.bindings[scope].len > 0
        {
            self.emit(CopyScope { scope: self.scope_register(scope) });
        }
    }
}
