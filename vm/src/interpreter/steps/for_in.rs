//! `for`-`in`. A loop's three registers hold the object, the list of its keys, and a cursor.
//!
//! A key that has been deleted since the start is skipped. If the shape has all the keys, the cursor is
//! `shape | position`, and one comparison shows both that none is gone and that there is another.
//! Otherwise it is `position << 32 | CHECKED`, and each key is looked up, though no proxy is asked again.

use hidden_class_heap::{Key, Value};

use crate::exception::JsResult;
use crate::interpreter::dispatch::{Flow, Step};
use crate::interpreter::frame::Frame;
use crate::interpreter::op;
use crate::object::KeyList;
use crate::vm::Vm;

const OBJECT: usize = 0;
const KEYS: usize = 1;
const CURSOR: usize = 2;
/// More than a shared shape has properties.
const CHECKED: u64 = 0xffff;
#[cfg(feature = "jit")]
const _: () = assert!(CHECKED == hidden_class_jit::POSITIONS);

impl Step for op::ForInStart {
    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let (state, subject) = (frame.up(self.state.0.into()), frame.get(self.src));
        // With no keys, any object will do.
        let (object, list) = match subject.is_nullish() {
            true => (vm.realm.object_prototype, KeyList { keys: vm.realm.no_elements, fixed_by_shape: true }),
            false => vm.to_object(subject).and_then(|object| Ok((object, vm.enumerable_keys(object)?)))?,
        };
        state.put(OBJECT, object.into());
        state.put(KEYS, list.keys.into());
        // Only the second form is also a number, which a suspended frame can hold.
        let by_shape = list.fixed_by_shape && !frame.code().function().kind.is_resumable();
        state.put_bits(CURSOR, if by_shape { object.shape().to_bits() } else { CHECKED });
        Ok(Flow::Next)
    }
}

impl Step for op::ForInNext {
    #[inline(always)]
    fn fast(&self, frame: Frame, _: &mut Vm) -> Flow {
        let state = frame.up(self.state.0.into());
        let (Some(object), Some(keys)) = (state.at(OBJECT).as_object(), state.at(KEYS).as_values()) else {
            return Flow::Miss;
        };
        let cursor = state.bits(CURSOR);
        let position = cursor ^ object.shape().to_bits();
        if position >= CHECKED {
            return Flow::Miss;
        }
        let Some(key) = keys.get(position as usize) else { return Flow::Next };
        state.put_bits(CURSOR, cursor + 1);
        frame.set(self.dst, key);
        Flow::Jump(self.target)
    }

    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let state = frame.up(self.state.0.into());
        let (object, cursor) = (vm.to_object(state.at(OBJECT))?, state.bits(CURSOR));
        let keys = state.at(KEYS).as_values().unwrap_or(vm.realm.no_elements);
        let start = if cursor & CHECKED == CHECKED { cursor >> 32 } else { cursor & CHECKED } as usize;
        for position in start..keys.len() {
            let key = Key::from_stored(keys.get(position).unwrap_or(Value::UNDEFINED));
            if vm.may_have(object, key) {
                state.put_bits(CURSOR, (position as u64 + 1) << 32 | CHECKED);
                frame.set(self.dst, vm.key_to_string(key).into());
                return Ok(Flow::Jump(self.target));
            }
        }
        Ok(Flow::Next)
    }
}
