//! The variables of scopes, and global ones.

use hidden_class_bytecode::Register;
use hidden_class_heap::layout::{FIRST_VALUE, SECOND_FIELD};

use super::Builder;
use super::memory::value_offset;
use crate::state::{Field, Val};
use crate::{Detail, Types};

impl Builder<'_> {
    /// The scope `depth` parents above the one that the function at hand closed over.
    pub(super) fn outer_scope(&mut self, depth: u16) -> Val {
        let mut closure = self.get(Register::CALLEE);
        let scope = self.field(&mut closure, Field::Scope, SECOND_FIELD, Types::ANY);
        (0..depth).fold(scope, |mut scope, _| self.field(&mut scope, Field::Scope, FIRST_VALUE, Types::ANY))
    }

    pub(super) fn get_variable(&mut self, dst: Register, mut scope: Val, variable: u16) -> Option<()> {
        let val = self.field(
            &mut scope,
            Field::Variable(variable),
            value_offset(1 + usize::from(variable)),
            Types::ANY,
        );
        self.give(dst, val)
    }

    pub(super) fn set_variable(&mut self, mut scope: Val, variable: u16, src: Register) -> Option<()> {
        let (address, val) = (self.address(&mut scope), self.get(src));
        self.write(address, address, value_offset(1 + usize::from(variable)), val);
        self.state.forget(Field::Variable(variable));
        self.state.remember(scope.repr, Field::Variable(variable), val);
        self.next()
    }

    pub(super) fn get_global(&mut self, dst: Register) -> Option<()> {
        let val = match self.op().detail {
            Detail::Constant(value) => Val::constant(value),
            Detail::Global(holder, key) => {
                self.validate();
                self.read_holder(holder, key)
            }
            _ => return None,
        };
        self.give(dst, val)
    }

    pub(super) fn set_global(&mut self, src: Register) -> Option<()> {
        let Detail::Global(holder, key) = self.op().detail else { return None };
        self.validate();
        let val = self.get(src);
        self.write_holder(holder, key, val);
        self.next()
    }
}
