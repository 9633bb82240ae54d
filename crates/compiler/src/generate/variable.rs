//! Reads and writes variables wherever they live.

use hidden_class_bytecode::Instruction::*;
use hidden_class_bytecode::{Constant, ErrorType, GlobalStoreSite, LoadSite, Register};
use oxc_ast::ast::{BindingIdentifier, IdentifierReference};

use super::Generator;
use super::frame::Output;
use crate::resolve::{Reference, VariableId, VariableKind};

/// One use of a name.
#[derive(Clone, Copy)]
pub struct Identifier<'a> {
    pub name: &'a str,
    pub position: u32,
    /// `None` for a global.
    pub reference: Option<Reference>,
    /// Whether a `with` or a sloppy `eval` may give the name another meaning.
    pub dynamic: bool,
}

impl Identifier<'_> {
    /// Whether it is sure to mean a global.
    pub fn is_global(self) -> bool {
        self.reference.is_none() && !self.dynamic
    }
}

/// What reading a global that does not exist does.
#[derive(Clone, Copy)]
pub enum Missing {
    Throws,
    IsUndefined,
}

enum Location {
    Register(Register),
    Scoped { scope: Register, variable: u16 },
    Outer { depth: u16, variable: u16 },
}

impl<'a> Generator<'_, 'a> {
    pub(super) fn referenced(&self, id: &IdentifierReference<'a>) -> Identifier<'a> {
        self.identifier(id.name.as_str(), id.span.start)
    }

    pub(super) fn declared(&self, id: &BindingIdentifier<'a>) -> Identifier<'a> {
        self.identifier(id.name.as_str(), id.span.start)
    }

    fn identifier(&self, name: &'a str, position: u32) -> Identifier<'a> {
        let reference = self.bindings.references.get(position);
        Identifier { name, position, reference, dynamic: self.objects_before(reference).next().is_some() }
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
    pub(super) fn output_for(&self, id: VariableId) -> Output {
        if let Location::Register(register) = self.location(id) {
            Output::Into(register)
        } else {
            Output::Anywhere
        }
    }

    /// The best place for the value that a declaration gives to `target`.
    pub(super) fn initialization_output(&self, target: Identifier) -> Output {
        target
            .reference
            .filter(|_| !target.dynamic)
            .map_or(Output::Anywhere, |it| self.output_for(it.variable))
    }

    /// The best place for a value to be assigned to `target`: its register, unless that may fail.
    pub(super) fn assignment_output(&self, target: Identifier) -> Output {
        match target.reference {
            Some(Reference { variable, check: false })
                if !target.dynamic
                    && !matches!(
                        self.bindings[variable].kind,
                        VariableKind::Const | VariableKind::Callee
                    ) =>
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

    /// Reads the variable or global, whatever may hide it at run time.
    pub(super) fn load_static(&mut self, source: Identifier, output: Output, missing: Missing) -> Register {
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
                self.emit_at(
                    source.position,
                    match missing {
                        Missing::Throws => GetGlobal { dst, site },
                        Missing::IsUndefined => GetGlobalOrUndefined { dst, site },
                    },
                );
                dst
            }
        }
    }

    /// Assigns as `=` and `var` do, whatever may hide the variable at run time.
    pub(super) fn store_identifier(&mut self, target: Identifier, src: Register) {
        let Some(Reference { variable, check }) = target.reference else {
            let site = GlobalStoreSite(self.name(target.name));
            return self.emit_at(target.position, SetGlobal { src, site });
        };
        if check {
            let mark = self.frame.mark();
            self.load_static(target, Output::Anywhere, Missing::Throws);
            self.frame.release(mark);
        }
        match self.bindings[variable].kind {
            VariableKind::Callee if !self.strict => {}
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
}
