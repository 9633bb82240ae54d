//! Opens scopes, and reads and writes variables wherever they live.

use hidden_class_bytecode::Instruction::*;
use hidden_class_bytecode::{Constant, ErrorType, FunctionKind, GlobalStoreSite, LoadSite, Register};
use oxc_ast::ast::{BindingIdentifier, IdentifierReference};

use super::Generator;
use super::frame::{Output, Role};
use crate::assemble::{Fact, Gap};
use crate::resolve::{Reference, ScopeId, VariableId, VariableKind};

/// A variable in a register.
#[derive(Clone, Copy)]
pub struct Local {
    pub register: Register,
    /// For a `var`: the fact that it has been assigned, and where to clear it if a read comes first.
    unassigned: Option<(Fact, Gap)>,
}

impl Default for Local {
    fn default() -> Self {
        Self { register: Register::CALLEE, unassigned: None }
    }
}

/// One use of a name.
#[derive(Clone, Copy)]
pub struct Identifier<'a> {
    pub name: &'a str,
    pub position: u32,
    /// `None` for a global.
    pub reference: Option<Reference>,
}

enum Location {
    Register(Register),
    Scoped { scope: Register, variable: u16 },
    Outer { depth: u16, variable: u16 },
}

/// The fact that a derived constructor's `this` is initialised. Variables take the facts after it.
pub fn this_is_bound() -> Fact {
    Fact::new(0).expect("there is a first fact")
}

impl<'a> Generator<'_, 'a> {
    pub(super) fn referenced(&self, id: &IdentifierReference<'a>) -> Identifier<'a> {
        self.identifier(id.name.as_str(), id.span.start)
    }

    pub(super) fn declared(&self, id: &BindingIdentifier<'a>) -> Identifier<'a> {
        self.identifier(id.name.as_str(), id.span.start)
    }

    fn identifier(&self, name: &'a str, position: u32) -> Identifier<'a> {
        Identifier { name, position, reference: self.bindings.references.get(&position).copied() }
    }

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
        }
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

    fn local(&self, id: VariableId) -> Local {
        self.unit.locals[id.0 as usize]
    }

    pub(super) fn scope_register(&self, scope: ScopeId) -> Register {
        self.unit.scope_registers[scope.0 as usize]
    }

    fn is_own(&self, scope: ScopeId) -> bool {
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

    fn location(&self, id: VariableId) -> Location {
        let variable = &self.bindings[id];
        if !self.is_own(variable.scope) {
            let own = &self.bindings[self.facts.scope];
            let depth = own.level - u16::from(own.len > 0) - self.bindings[variable.scope].level;
            return Location::Outer { depth, variable: variable.slot };
        }
        // What never changes can be read where it arrived, even if closures have a copy.
        let constant = match variable.kind {
            VariableKind::Callee => true,
            VariableKind::Parameter(_) => !variable.is_assigned(),
            _ => false,
        };
        if variable.captured && !constant {
            Location::Scoped { scope: self.scope_register(variable.scope), variable: variable.slot }
        } else {
            Location::Register(self.local(id).register)
        }
    }

    /// The best place for a value that is about to be written to the variable.
    fn output_for(&self, id: VariableId) -> Output {
        if let Location::Register(register) = self.location(id) {
            Output::Into(register)
        } else {
            Output::Anywhere
        }
    }

    /// The best place for the value that a declaration gives to `target`.
    pub(super) fn initialization_output(&self, target: Identifier) -> Output {
        target.reference.map_or(Output::Anywhere, |reference| self.output_for(reference.variable))
    }

    /// The best place for a value to be assigned to `target`: its register, unless that may fail.
    pub(super) fn assignment_output(&self, target: Identifier) -> Output {
        match target.reference {
            Some(Reference { variable, check: false })
                if !matches!(self.bindings[variable].kind, VariableKind::Const | VariableKind::Callee) =>
            {
                self.output_for(variable)
            }
            _ => Output::Anywhere,
        }
    }

    /// Reads a variable without a dead-zone check.
    pub(super) fn read(&mut self, id: VariableId, output: Output) -> Register {
        match self.location(id) {
            Location::Register(dst) => {
                if let Some((assigned, gap)) = self.local(id).unassigned
                    && !self.asm.knows(assigned)
                {
                    self.asm.fill(gap, LoadConstant { dst, value: Constant::Undefined });
                }
                dst
            }
            Location::Scoped { scope, variable } => {
                let dst = self.destination(output);
                self.emit(GetScoped { dst, scope, variable });
                dst
            }
            Location::Outer { depth, variable } => {
                let dst = self.destination(output);
                self.emit(GetOuter { dst, depth, variable });
                dst
            }
        }
    }

    /// Writes a variable without any check.
    pub(super) fn write(&mut self, id: VariableId, src: Register) {
        match self.location(id) {
            Location::Register(dst) => {
                self.copy(dst, src);
                if let Some((assigned, _)) = self.local(id).unassigned {
                    self.asm.learn(assigned);
                }
            }
            Location::Scoped { scope, variable } => self.emit(SetScoped { scope, variable, src }),
            Location::Outer { depth, variable } => self.emit(SetOuter { depth, variable, src }),
        }
    }

    /// Writes the variable `name` of the node that begins at `start`, if anything reads it.
    pub(super) fn write_if_used(&mut self, start: u32, name: &str, src: Register) {
        let Some(&scope) = self.bindings.blocks.get(&start) else { return };
        let mut variables = self.bindings[scope].variables.iter().copied();
        if let Some(id) = variables.find(|&id| self.bindings[id].used && self.bindings[id].name == name) {
            self.write(id, src);
        }
    }

    pub(super) fn load_identifier(&mut self, source: Identifier, output: Output) -> Register {
        match source.reference {
            Some(Reference { variable, check: false }) => self.read(variable, output),
            Some(Reference { variable, check: true }) => {
                let src = self.read(variable, self.tentative(output));
                let name = self.name(source.name);
                self.emit_at(source.position, CheckInitialized { src, name });
                src
            }
            None => {
                let (dst, site) = (self.destination(output), LoadSite(self.name(source.name)));
                self.emit_at(source.position, GetGlobal { dst, site });
                dst
            }
        }
    }

    /// Assigns as `=` and `var` do.
    pub(super) fn store_identifier(&mut self, target: Identifier, src: Register) {
        let Some(Reference { variable, check }) = target.reference else {
            let site = GlobalStoreSite(self.name(target.name));
            return self.emit_at(target.position, SetGlobal { src, site });
        };
        if check {
            let mark = self.frame.mark();
            self.load_identifier(target, Output::Anywhere);
            self.frame.release(mark);
        }
        match self.bindings[variable].kind {
            VariableKind::Callee if !self.facts.strict => {}
            VariableKind::Callee | VariableKind::Const => {
                self.throw_error(target.position, ErrorType::Type, "Assignment to constant variable.");
            }
            _ => self.write(variable, src),
        }
    }

    /// Gives a `let`, `const`, `class` or catch parameter its first value.
    pub(super) fn initialize_identifier(&mut self, target: Identifier, src: Register) {
        match target.reference {
            Some(reference) => self.write(reference.variable, src),
            None => {
                let name = self.name(target.name);
                self.emit_at(target.position, InitGlobal { src, name });
            }
        }
    }

    pub(super) fn this(&mut self, position: u32) -> Register {
        if self.kind == FunctionKind::DerivedConstructor && !self.asm.knows(this_is_bound()) {
            let name = self.name("this");
            self.emit_at(position, CheckInitialized { src: Register::THIS, name });
            self.asm.learn(this_is_bound());
        }
        Register::THIS
    }
}
