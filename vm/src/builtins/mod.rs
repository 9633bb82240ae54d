//! The standard library.

use crate::vm::Vm;

pub(crate) fn install(_vm: &mut Vm) {}
