//! Comparisons, as values and as jumps.

use std::cmp::Ordering;

use hidden_class_heap::{Object, Value};
use hidden_class_ic::{Load, LoadSite};
use hidden_class_shapes::ShapeId;

use super::control::jump_if;
use crate::exception::JsResult;
use crate::function::bound_target;
use crate::interpreter::dispatch::{Flow, Step};
use crate::interpreter::frame::Frame;
use crate::interpreter::op;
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
    } else if a.as_string().and(b.as_string()).is_some() {
        quick_strict_equals(a, b)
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

/// Whether a look-up of `Symbol.hasInstance` has found the one of all functions, which cannot be changed.
#[inline(always)]
pub(in crate::interpreter) fn is_ordinary(vm: &Vm, method: Option<Load<Object>>) -> bool {
    matches!(method, Some(Load::Inherited(holder, _)) if holder == vm.realm.function_prototype)
}

impl Step for op::InstanceOf {
    #[inline(always)]
    fn fast(&self, frame: Frame, vm: &mut Vm) -> Flow {
        let Some(class) = frame.get(self.rhs).as_object() else { return Flow::Miss };
        let prototype = class.instances().1;
        let inherits = self.site.with(
            #[inline(always)]
            |sites| {
                is_ordinary(vm, sites.method.as_ref()?.entry(class.shape())).then_some(())?;
                match frame.get(self.lhs).as_object() {
                    Some(object) => sites.ancestor.get(object.shape(), prototype),
                    None => (prototype != ShapeId::NONE).then_some(false),
                }
            },
        );
        frame.give(self.dst, inherits.map(Value::from))
    }

    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let (value, class) = (frame.get(self.lhs), frame.get(self.rhs));
        let function = class.as_object().filter(|&class| {
            class.is_callable() && bound_target(class).is_none() && {
                vm.wake(class);
                let method = self.site.with(|sites| {
                    let site = sites.method.get_or_insert_with(|| LoadSite::new(vm.symbols.has_instance));
                    vm.heap.model.lookup(site, class.shape())
                });
                is_ordinary(vm, method.ok())
            }
        });
        let Some(function) = function else { return frame.finish(self.dst, vm.instance_of(value, class)?) };
        let Some(object) = value.as_object() else { return frame.finish(self.dst, false) };
        let prototype = vm.prototype_to_find(function)?;
        let known = self
            .site
            .with(|sites| vm.heap.model.inherits(&mut sites.ancestor, object.shape(), prototype.shape()));
        frame.finish(self.dst, known.or_else(|_| vm.inherits(object, prototype))?)
    }
}
