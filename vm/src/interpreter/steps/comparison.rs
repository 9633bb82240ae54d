//! Comparisons, as values and as jumps.

use std::cmp::Ordering;

use hidden_class_heap::Value;
use hidden_class_shapes::ShapeId;

use super::control::jump_if;
use crate::exception::JsResult;
use crate::interpreter::dispatch::{Flow, Step};
use crate::interpreter::frame::Frame;
use crate::interpreter::op;
use crate::object::OWN_SHAPE;
use crate::operators::quick_strict_equals;
use crate::vm::Vm;

#[inline(always)]
fn quick_loose_equals(a: Value, b: Value) -> Option<bool> {
    if a.as_ints(b).is_some() || (a.as_object().is_some() && b.as_object().is_some()) {
        Some(a == b)
    } else if a.is_nullish() || b.is_nullish() {
        Some(a.is_nullish() && b.is_nullish())
    } else if a.as_boolean().and(b.as_boolean()).is_some() {
        Some(a == b)
    } else {
        Some(a.as_number()? == b.as_number()?)
    }
}

macro_rules! order {
    ($operator:tt) => {
        Test(
            |a: Value, b: Value| match a.as_ints(b) {
                Some((a, b)) => Some(a $operator b),
                None => Some(a.as_number()? $operator b.as_number()?),
            },
            |vm: &mut Vm, a, b| Ok(vm.compare(a, b)?.is_some_and(|order| order $operator Ordering::Equal)),
        )
    };
}

/// Each line has the three instructions of one test, and its fast and slow way.
macro_rules! comparisons {
    ($($value:ident $jump_if:ident $jump_unless:ident => $test:expr;)*) => {$(
        comparisons!($value, $test, |op: &op::$value, frame: Frame, holds: bool| frame.give(op.dst, Some(holds.into())));
        comparisons!($jump_if, $test, |op: &op::$jump_if, _, holds| jump_if(holds, op.target));
        comparisons!($jump_unless, $test, |op: &op::$jump_unless, _, holds: bool| jump_if(!holds, op.target));
    )*};
    ($name:ident, $test:expr, $finish:expr) => {
        impl Step for op::$name {
            #[inline(always)]
            fn fast(&self, frame: Frame, _: &mut Vm) -> Flow {
                $test.0(frame.get(self.lhs), frame.get(self.rhs)).map_or(Flow::Miss, |holds| $finish(self, frame, holds))
            }

            fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
                Ok($finish(self, frame, $test.1(vm, frame.get(self.lhs), frame.get(self.rhs))?))
            }
        }
    };
}

struct Test<Fast, Slow>(Fast, Slow)
where
    Fast: Fn(Value, Value) -> Option<bool>,
    Slow: Fn(&mut Vm, Value, Value) -> JsResult<bool>;

comparisons! {
    Equal JumpIfEqual JumpUnlessEqual => Test(quick_loose_equals, Vm::loose_equals);
    StrictEqual JumpIfStrictEqual JumpUnlessStrictEqual => Test(quick_strict_equals, |vm, a, b| Ok(vm.strict_equals(a, b)));
    Less JumpIfLess JumpUnlessLess => order!(<);
    LessEqual JumpIfLessEqual JumpUnlessLessEqual => order!(<=);
    Greater JumpIfGreater JumpUnlessGreater => order!(>);
    GreaterEqual JumpIfGreaterEqual JumpUnlessGreaterEqual => order!(>=);
}

impl Step for op::InstanceOf {
    #[inline(always)]
    fn fast(&self, frame: Frame, _: &mut Vm) -> Flow {
        let prototype = frame.get(self.rhs).as_object().map_or(ShapeId::NONE, |class| class.instances().1);
        let inherits = match frame.get(self.lhs).as_object() {
            Some(object) => self.site.with(|site| site.get(object.shape(), prototype)),
            None => (prototype != ShapeId::NONE).then_some(false),
        };
        frame.give(self.dst, inherits.map(Value::from))
    }

    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let Some((shape, prototype)) = vm.instance_question(frame.get(self.lhs), frame.get(self.rhs))? else {
            return frame.finish(self.dst, false);
        };
        let inherits = self.site.with(|site| vm.heap.model.inherits(site, shape, prototype));
        frame.finish(self.dst, inherits.expect(OWN_SHAPE))
    }
}
