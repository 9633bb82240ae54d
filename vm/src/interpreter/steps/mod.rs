//! What each instruction does.

mod arithmetic;
mod calls;
mod classes;
mod comparison;
mod control;
mod coroutines;
mod dynamic;
mod for_in;
mod functions;
mod instances;
mod iteration;
mod keyed;
mod literals;
mod load;
mod private;
mod store;
mod text;
mod variables;

use std::marker::PhantomData;

use hidden_class_bytecode::Register;
use hidden_class_heap::{Js, Value};
use hidden_class_ic::{Operation, Site, Tier};
use hidden_class_shapes::ShapeId;

#[cfg(feature = "jit")]
pub(super) use self::{arithmetic::remainder, calls::Calls, comparison::is_ordinary, load::present};
use super::dispatch::Flow;
use super::frame::Frame;
use super::operand::Cache;
use crate::exception::JsResult;
use crate::object::answered;
use crate::vm::Vm;

/// The form of an instruction whose site keeps its answers in [`Tier::Word`].
pub(super) struct ByWord<Op>(PhantomData<Op>);
/// The same for [`Tier::Entry`].
pub(super) struct ByEntry<Op>(PhantomData<Op>);
/// The same for [`Tier::Table`].
pub(super) struct ByTable<Op>(PhantomData<Op>);
/// Like [`ByWord`], for objects whose slots may be in a list.
pub(super) struct ByList<Op>(PhantomData<Op>);
/// The form of a load for data that is own or inherited, wherever the site and the object keep it.
pub(super) struct ByProbe<Op>(PhantomData<Op>);
/// The form of a call that expects `Function.prototype.call` or `apply`.
pub(super) struct ByForwarding<Op>(PhantomData<Op>);
/// The form of an instruction that expects an instance of a value class, or is to make one.
pub(super) struct ByInstance<Op>(PhantomData<Op>);
/// The form of a keyed instruction that expects an element.
pub(super) struct ByIndex<Op>(PhantomData<Op>);

impl Frame {
    /// Ends a fast path: with its result, or else with a miss.
    #[inline(always)]
    fn give(self, dst: Register, result: Option<Value>) -> Flow {
        result.map_or(Flow::Miss, |value| {
            self.set(dst, value);
            Flow::Next
        })
    }

    /// Ends a slow path with its result.
    #[inline(always)]
    fn finish(self, dst: Register, result: impl Into<Value>) -> JsResult<Flow> {
        self.set(dst, result.into());
        Ok(Flow::Next)
    }
}

/// Ends a fast path that has no result.
#[inline(always)]
fn next_if(done: bool) -> Flow {
    if done { Flow::Next } else { Flow::Miss }
}

impl<Op: Operation<Js>> Cache<Site<Js, Op>> {
    /// `None` if the look-up has reached a proxy.
    #[inline]
    fn lookup(&self, vm: &mut Vm, shape: ShapeId) -> Option<Op> {
        answered(self.with(|site| vm.heap.model.lookup(site, shape)))
    }

    pub(super) fn tier(&self) -> Tier {
        self.with(|site| site.tier())
    }
}
