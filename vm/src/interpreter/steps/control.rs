//! Jumps and throws.

use hidden_class_bytecode::ErrorType;

use crate::exception::{ErrorKind, JsResult};
use crate::interpreter::dispatch::{Flow, Step};
use crate::interpreter::frame::Frame;
use crate::interpreter::op;
use crate::interpreter::operand::Offset;
use crate::vm::Vm;

#[inline(always)]
pub(super) fn jump_if(condition: bool, target: Offset) -> Flow {
    if condition { Flow::Jump(target) } else { Flow::Next }
}

macro_rules! jumps {
    ($($name:ident: |$op:pat_param, $frame:pat_param| $condition:expr;)*) => {$(
        impl Step for op::$name {
            #[inline(always)]
            fn fast(&self, $frame: Frame, _: &mut Vm) -> Flow {
                let $op = self;
                jump_if($condition, self.target)
            }
        }
    )*};
}

jumps! {
    Jump: |_, _| true;
    JumpIfTrue: |op, frame| frame.get(op.src).is_truthy();
    JumpIfFalse: |op, frame| !frame.get(op.src).is_truthy();
    JumpIfNullish: |op, frame| frame.get(op.src).is_nullish();
    JumpUnlessNullish: |op, frame| !frame.get(op.src).is_nullish();
    JumpIfSame: |op, frame| frame.get(op.src) == op.value;
    JumpUnlessSame: |op, frame| frame.get(op.src) != op.value;
}

impl Step for op::Throw {
    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        Err(vm.throw(frame.get(self.src)))
    }
}

impl Step for op::Rethrow {
    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        Err(vm.rethrow(frame.get(self.src)))
    }
}

impl Step for op::ThrowError {
    fn slow(&self, _: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let kind = match self.error {
            ErrorType::Reference => ErrorKind::Reference,
            ErrorType::Syntax => ErrorKind::Syntax,
            ErrorType::Type => ErrorKind::Type,
        };
        let message = vm.key_to_string(self.message);
        let message = vm.heap.flatten(message);
        Err(vm.error(kind, message.units()))
    }
}
