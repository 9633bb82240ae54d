//! Registers, scopes and global variables.

use hidden_class_heap::{Key, Value};
use hidden_class_ic::{Load, Store};

use super::next_if;
use crate::exception::{ErrorKind, JsResult};
use crate::interpreter::dispatch::{Flow, Step};
use crate::interpreter::frame::{Frame, Scope};
use crate::interpreter::op;
use crate::vm::Vm;

/// Instructions that put a value in `dst` and cannot fail.
macro_rules! copies {
    ($($name:ident: |$op:pat_param, $frame:ident| $value:expr;)*) => {$(
        impl Step for op::$name {
            #[inline(always)]
            fn fast(&self, $frame: Frame, _: &mut Vm) -> Flow {
                let $op = self;
                $frame.give(self.dst, Some($value))
            }
        }
    )*};
}

copies! {
    Move: |op, frame| frame.get(op.src);
    LoadConstant: |op, frame| op.value;
    LoadOuterScope: |_, frame| frame.outer_scope(0).0;
    GetScoped: |op, frame| frame.scope(op.scope).get(op.variable);
    GetOuter: |op, frame| frame.outer_scope(op.depth).get(op.variable);
}

macro_rules! assignments {
    ($($name:ident: |$op:ident, $frame:ident| $scope:expr;)*) => {$(
        impl Step for op::$name {
            #[inline(always)]
            fn fast(&self, $frame: Frame, _: &mut Vm) -> Flow {
                let $op = self;
                next_if($scope.list().try_set(Scope::position(self.variable), $frame.get(self.src)))
            }

            fn slow(&self, $frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
                let $op = self;
                $scope.list().set(&mut vm.heap, Scope::position(self.variable), $frame.get(self.src));
                Ok(Flow::Next)
            }
        }
    )*};
}

assignments! {
    SetScoped: |op, frame| frame.scope(op.scope);
    SetOuter: |op, frame| frame.outer_scope(op.depth);
}

impl op::NewScope {
    #[inline(always)]
    fn contents(&self, frame: Frame) -> (u32, impl Fn(usize) -> Value) {
        let parent = frame.get(self.parent);
        (1 + u32::from(self.len), move |index| if index == 0 { parent } else { Value::UNDEFINED })
    }
}

impl Step for op::NewScope {
    #[inline(always)]
    fn fast(&self, frame: Frame, vm: &mut Vm) -> Flow {
        let (len, value) = self.contents(frame);
        frame.give(self.dst, vm.heap.try_values(len, value).map(Value::from))
    }

    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let (len, value) = self.contents(frame);
        frame.finish(self.dst, vm.heap.values(len, value))
    }
}

impl Step for op::CopyScope {
    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let old = frame.scope(self.scope).list();
        frame.finish(
            self.scope,
            vm.heap.values(old.len() as u32, |index| old.get(index).unwrap_or(Value::UNDEFINED)),
        )
    }
}

impl Step for op::CheckInitialized {
    #[inline(always)]
    fn fast(&self, frame: Frame, _: &mut Vm) -> Flow {
        next_if(frame.get(self.src) != Value::EMPTY)
    }

    fn slow(&self, _: Frame, vm: &mut Vm) -> JsResult<Flow> {
        if self.name == vm.key("this") {
            return Err(vm.error(ErrorKind::Reference, "Must call super constructor before accessing 'this'"));
        }
        Err(vm.uninitialised(self.name))
    }
}

macro_rules! global_reads {
    ($($name:ident: $if_absent:expr;)*) => {$(
        impl Step for op::$name {
            #[inline(always)]
            fn fast(&self, frame: Frame, vm: &mut Vm) -> Flow {
                let lexical = vm.realm.lexical;
                let value = match self.site.with(|site| site.entry(lexical.shape())) {
                    Some(Load::Inherited(holder, slot)) => holder.try_slot(slot),
                    Some(Load::Own(slot)) => lexical.try_slot(slot).and_then(Value::present),
                    _ => None,
                };
                frame.give(self.dst, value)
            }

            fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
                let (answer, key) = (self.site.lookup(vm, vm.realm.lexical.shape()), self.site.key());
                let if_absent: fn(&mut Vm, Key) -> JsResult = $if_absent;
                frame.finish(self.dst, vm.read_global(answer, key)?.map_or_else(|| if_absent(vm, key), Ok)?)
            }
        }
    )*};
}

global_reads! {
    GetGlobal: |vm, key| Err(vm.not_defined(key));
    GetGlobalOrUndefined: |_, _| Ok(Value::UNDEFINED);
}

impl Step for op::SetGlobal {
    #[inline(always)]
    fn fast(&self, frame: Frame, vm: &mut Vm) -> Flow {
        let holder = match self.site.find.with(|site| site.entry(vm.realm.lexical.shape())) {
            Some(Load::Inherited(..)) => vm.realm.global,
            Some(Load::Own(_)) => vm.realm.lexical,
            _ => return Flow::Miss,
        };
        // The site holds an answer for the lexical record only once the binding is initialised.
        let answer = self.site.assign.with(|site| site.entry(holder.shape()));
        next_if(matches!(answer, Some(Store::Own(slot)) if holder.try_set_slot(slot, frame.get(self.src))))
    }

    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let (key, strict, lexical) = (self.site.find.key(), frame.code().strict, vm.realm.lexical);
        let holder = match self.site.find.lookup(vm, lexical.shape()) {
            Some(Load::Own(slot)) if lexical.slot(slot) == Value::EMPTY => return Err(vm.uninitialised(key)),
            Some(Load::Own(_)) => lexical,
            answer if strict && !vm.finish_has(answer, lexical, key)? => return Err(vm.not_defined(key)),
            _ => vm.realm.global,
        };
        match self.site.assign.lookup(vm, holder.shape()) {
            Some(Store::ReadOnly) if holder == lexical => {
                Err(vm.type_error("Assignment to constant variable."))
            }
            answer => vm.finish_store(answer, holder, key, frame.get(self.src), strict).map(|()| Flow::Next),
        }
    }
}

impl Step for op::InitGlobal {
    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        vm.initialise_global(self.name, frame.get(self.src));
        Ok(Flow::Next)
    }
}

impl Step for op::HoistGlobal {
    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        if !vm.is_lexical(self.name) {
            vm.set(vm.realm.global, self.name, frame.get(self.src), false)?;
        }
        Ok(Flow::Next)
    }
}

impl Step for op::DeleteGlobal {
    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        frame.finish(self.dst, !vm.is_lexical(self.name) && vm.delete(vm.realm.global, self.name, false)?)
    }
}
