//! Private names. A field is a property whose key no script can get hold of. A method or accessor is a
//! variable of the class's scope, guarded by a field that brands the objects which may use it.

use hidden_class_bytecode::Instruction::*;
use hidden_class_bytecode::{ErrorType, PrivateSite, Register};
use oxc_ast::ast::{PrivateIdentifier, PrivateInExpression};

use super::Generator;
use super::frame::Output;
use crate::resolve::Private;

/// A private name whose key has been loaded.
#[derive(Clone, Copy)]
pub struct PrivateKey {
    pub key: Register,
    pub site: PrivateSite,
    private: Private,
}

impl<'a> Generator<'_, 'a> {
    pub(super) fn private_key(&mut self, id: &PrivateIdentifier<'a>) -> PrivateKey {
        let private = self.bindings.privates[&id.span.start];
        let site = PrivateSite(self.name(self.bindings[private.key].name));
        PrivateKey { key: self.read(private.key, Output::Anywhere), site, private }
    }

    pub(super) fn get_private(
        &mut self,
        object: Register,
        PrivateKey { key, site, private }: PrivateKey,
        dst: Register,
    ) {
        if private.is_field() {
            return self.emit(GetPrivate { dst, object, key, site });
        }
        self.emit(CheckPrivate { object, key, site });
        match (private.method, private.getter) {
            (Some(method), _) => _ = self.read(method, Output::Into(dst)),
            (_, Some(getter)) => {
                self.call_on(object, None, Output::Into(dst), |this, output| _ = this.read(getter, output))
            }
            _ => self.refuse_private(private, "was defined without a getter"),
        }
    }

    pub(super) fn set_private(
        &mut self,
        object: Register,
        PrivateKey { key, site, private }: PrivateKey,
        src: Register,
    ) {
        if private.is_field() {
            return self.emit(SetPrivate { object, key, src, site });
        }
        self.emit(CheckPrivate { object, key, site });
        match (private.method, private.setter) {
            (_, Some(setter)) => {
                self.call_on(object, Some(src), Output::Discard, |this, output| _ = this.read(setter, output))
            }
            (Some(_), _) => self.refuse_private(private, "is a method, and cannot be assigned"),
            _ => self.refuse_private(private, "was defined without a setter"),
        }
    }

    fn refuse_private(&mut self, private: Private, complaint: &str) {
        let message = format!("'{}' {complaint}", self.bindings[private.key].name);
        self.throw_error(self.asm.position, ErrorType::Type, &message);
    }

    /// `#name in object`
    pub(super) fn has_private(&mut self, test: &'a PrivateInExpression<'a>, output: Output) -> Register {
        let (mark, object) = (self.frame.mark(), self.operand(&test.right));
        let PrivateKey { key, site, .. } = self.private_key(&test.left);
        let dst = self.destination_over(mark, output);
        self.emit_at(test.span.start, HasPrivate { dst, object, key, site });
        dst
    }
}
