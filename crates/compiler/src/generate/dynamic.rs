//! Names that a `with` or a sloppy `eval` may give another meaning at run time.
//!
//! Each such scope has an object. A name is sought in those between its use and its variable, and means
//! that variable if none has it. No other code pays anything.

use hidden_class_bytecode::Instruction::{self, *};
use hidden_class_bytecode::{Constant, DeleteSite, Register, ScopeRole};
use oxc_ast::ast::WithStatement;
use oxc_span::GetSpan;

use super::Generator;
use super::frame::Output;
use super::variable::{Identifier, Missing};
use crate::resolve::{Reference, ScopeId, VarTarget, VariableId, VariableKind};

/// A name that has been looked for.
#[derive(Clone, Copy)]
pub struct Binding<'a> {
    pub identifier: Identifier<'a>,
    /// For a dynamic name: holds the object that has it, or `undefined`.
    holder: Option<Register>,
}

impl<'a> Generator<'_, 'a> {
    /// The objects that may hide what `reference` means, innermost first, and whether each is a `with`'s.
    pub(super) fn objects_before(
        &self,
        reference: Option<Reference>,
    ) -> impl Iterator<Item = (VariableId, bool)> + use<'a> {
        let bindings = self.bindings;
        let outer = move |&scope: &ScopeId| bindings[bindings[scope].parent?].dynamic;
        let hides = move |&scope: &ScopeId| {
            let variable = reference.map(|it| &bindings[it.variable]);
            variable
                .is_none_or(|it| it.scope < scope || (it.scope == scope && it.kind == VariableKind::Callee))
        };
        std::iter::successors(bindings[self.scope].dynamic, outer)
            .take_while(hides)
            .filter_map(move |scope| Some((bindings[scope].object?, bindings[scope].role == ScopeRole::With)))
    }

    /// Looks for a name. If that is dynamic, `receiver` gets the `this` of a call to it.
    pub(super) fn find_binding(
        &mut self,
        identifier: Identifier<'a>,
        receiver: Option<Register>,
    ) -> Binding<'a> {
        if !identifier.dynamic {
            return Binding { identifier, holder: None };
        }
        let (object, name) = (self.temporary(), self.name(identifier.name));
        let (in_with, found) = (self.asm.label(), self.asm.label());
        receiver.into_iter().for_each(|dst| self.emit(LoadConstant { dst, value: Constant::Undefined }));
        for (variable, unscopables) in self.objects_before(identifier.reference) {
            self.read(variable, Output::Into(object));
            let target = if unscopables { in_with } else { found };
            self.emit_at(identifier.position, JumpIfBinds { object, name, unscopables, target });
        }
        self.emit(LoadConstant { dst: object, value: Constant::Undefined });
        self.asm.bind(in_with);
        receiver.into_iter().for_each(|dst| self.copy(dst, object));
        self.asm.bind(found);
        Binding { identifier, holder: Some(object) }
    }

    /// Generates `dynamic` for when `holder` has an object, and `fixed` for when not.
    fn either(&mut self, holder: Register, dynamic: Instruction, fixed: impl FnOnce(&mut Self)) {
        let (otherwise, end, mark) = (self.asm.label(), self.asm.label(), self.frame.mark());
        self.emit(JumpIfNullish { src: holder, target: otherwise });
        self.emit(dynamic);
        self.emit(Jump { target: end });
        self.asm.bind(otherwise);
        fixed(self);
        self.frame.release(mark);
        self.asm.bind(end);
    }

    pub(super) fn load_identifier(&mut self, source: Identifier<'a>, output: Output) -> Register {
        let binding = self.find_binding(source, None);
        self.load_binding(binding, output, Missing::Throws)
    }

    pub(super) fn load_binding(&mut self, binding: Binding, output: Output, missing: Missing) -> Register {
        let Some(object) = binding.holder else {
            return self.load_static(binding.identifier, output, missing);
        };
        let (dst, name) = (self.scratch(output), self.name(binding.identifier.name));
        self.either(object, GetBinding { dst, object, name }, |this| {
            let value = this.load_static(binding.identifier, Output::Into(dst), missing);
            this.copy(dst, value);
        });
        dst
    }

    pub(super) fn store_binding(&mut self, Binding { identifier, holder }: Binding, src: Register) {
        let Some(object) = holder else { return self.store_identifier(identifier, src) };
        let name = self.name(identifier.name);
        self.asm.position = identifier.position;
        self.either(object, SetBinding { object, name, src }, |this| this.store_identifier(identifier, src));
    }

    pub(super) fn delete_identifier(&mut self, identifier: Identifier<'a>, output: Output) -> Register {
        let (holder, name) = (self.find_binding(identifier, None).holder, self.name(identifier.name));
        let dst = self.destination(output);
        let fixed = match identifier.reference {
            Some(_) => LoadConstant { dst, value: Constant::Boolean(false) },
            None => DeleteGlobal { dst, name },
        };
        match holder {
            Some(object) => {
                self.either(object, DeleteField { dst, object, site: DeleteSite(name) }, |this| {
                    this.emit(fixed)
                })
            }
            None => self.emit_at(identifier.position, fixed),
        }
        dst
    }

    pub(super) fn with_statement(&mut self, statement: &'a WithStatement<'a>) {
        self.reset_completion();
        let (src, dst) = (self.operand(&statement.object), self.temporary());
        self.emit_at(statement.object.span().start, ToObject { dst, src });
        self.in_block(statement.span.start, |this| {
            this.bindings[this.scope].object.into_iter().for_each(|object| this.write(object, dst));
            this.statement(&statement.body);
        });
    }

    /// Makes the object for the variables that a sloppy `eval` declares in `scope`, if one may.
    pub(super) fn create_eval_variables(&mut self, scope: ScopeId) {
        let scope = &self.bindings[scope];
        if let Some(variable) = scope.object.filter(|_| scope.role != ScopeRole::With) {
            let (mark, object) = (self.frame.mark(), self.temporary());
            let site = self.literal_site([]);
            self.emit(NewObject { dst: object, first: object, site });
            let src = self.load_constant(Constant::Null, Output::Anywhere);
            self.emit(InitPrototype { object, src });
            self.write(variable, object);
            self.frame.release(mark);
        }
    }

    /// Starts the code of a sloppy `eval` by adding its variables to the function that called it.
    pub(super) fn declare_eval_variables(&mut self) {
        for &(name, variable) in &self.bindings.eval_vars {
            let (mark, object, name) =
                (self.frame.mark(), self.read(variable, Output::Anywhere), self.name(name));
            self.emit(DeclareBinding { object, name });
            self.frame.release(mark);
        }
    }

    /// Assigns a function to its `var`, past any scope between.
    pub(super) fn store_var(&mut self, target: VarTarget, function: Identifier, src: Register) {
        let name = self.name(function.name);
        match target {
            VarTarget::Variable(variable) => self.write(variable, src),
            VarTarget::Global => self.emit_at(function.position, HoistGlobal { src, name }),
            VarTarget::Object(variable) => {
                let object = self.read(variable, Output::Anywhere);
                self.emit(SetBinding { object, name, src });
            }
        }
    }
}
