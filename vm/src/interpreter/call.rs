//! Starting and finishing calls. A function of a script is entered, never run on the native stack.

use hidden_class_bytecode::FunctionKind;
use hidden_class_heap::{Boxed, Object, Value, Values};

use super::Code;
use super::dispatch::{Flow, Pc};
use super::frame::{Frame, Return, opaque};
use crate::exception::{JsResult, Thrown};
use crate::function::{self, Args, Native};
use crate::vm::Vm;

impl Return {
    #[inline(always)]
    pub(super) fn with(self, result: Value) -> Flow {
        self.frame.put(self.dst as usize, result);
        Flow::Go(self.pc, self.frame)
    }
}

impl Vm {
    /// Enters the window's callee if it is a linked function of a script, and there is room.
    #[inline(always)]
    pub(super) fn try_call(&self, back: Return, window: Frame, count: u32) -> Flow {
        match window.at(0).as_object().and_then(Code::of) {
            Some(code) if self.stack.has_room(window, code.call_bytes.get()) => {
                let entry = code.entry.get();
                window.open(back, count, code.parameters, None);
                Flow::Go(entry, window)
            }
            _ => Flow::Miss,
        }
    }

    /// Like `try_call`, for a callee with this code, and the elements of a dense list as the arguments.
    #[inline(always)]
    pub(super) fn try_apply(&self, back: Return, window: Frame, code: Boxed<Code>, list: Value) -> Flow {
        let Some((elements, count)) = list.as_object().and_then(function::dense_arguments) else {
            return Flow::Miss;
        };
        if !self.stack.has_room(window, code.call_bytes.get().max((2 + count) * 8)) {
            return Flow::Miss;
        }
        let mut index = 0;
        while let Some(value) = elements.get(index).filter(|_| index < count) {
            window.put(2 + index, value);
            index = opaque(index + 1);
        }
        window.open(back, count as u32, code.parameters, None);
        Flow::Go(code.entry.get(), window)
    }

    /// Enters the window's callee or, if it is native, runs it.
    #[inline]
    pub(super) fn start_call(&mut self, back: Return, mut window: Frame, mut count: u32) -> JsResult<Flow> {
        loop {
            let Some(callee) = window.at(0).as_object().filter(|callee| callee.is_callable()) else {
                return Err(self.wrong_callee(back, window.at(0), "function"));
            };
            let Some(native) = Native::of(callee) else {
                return match self.try_call(back, window, count) {
                    Flow::Miss => self.enter_closure(back, window, count, None),
                    flow => Ok(flow),
                };
            };
            if native == function::RESUME {
                let sent = if count > 0 { window.at(2) } else { Value::UNDEFINED };
                return self.resume_generator(back, window, sent, callee.field(function::DATA));
            }
            if let Some(bound) = function::bound_values(callee)
                && bound.get(0).and_then(Value::as_object).and_then(Code::of).is_some()
            {
                count = self.unbind(window, count, bound)?;
                continue;
            }
            // `apply` may put arguments beyond the frame, where a native function would not have them kept safe.
            let forwards = |target: Object| match Native::of(target) {
                Some(target) => native == function::CALL && count > 0 && target.is_ordinary(),
                None => Code::of(target).is_some(),
            };
            if !matches!(native, function::CALL | function::APPLY)
                || !window.at(1).as_object().is_some_and(forwards)
            {
                return self.run_native(native, callee, window, count, None).map(|result| back.with(result));
            }
            // One register up, the receiver is the callee and the first argument is the receiver.
            let list = if count > 1 { window.at(3) } else { Value::UNDEFINED };
            window = window.up(1);
            if count == 0 {
                window.put(1, Value::UNDEFINED);
            }
            count =
                if native == function::CALL { count.saturating_sub(1) } else { self.spread(window, list)? };
        }
    }

    /// Puts a bound function's values in its window, ahead of the arguments, and returns the new number of those.
    fn unbind(&mut self, window: Frame, count: u32, bound: Values) -> JsResult<u32> {
        let end = bound.len() + count as usize;
        if !self.stack.has_room(window, end * 8) {
            return Err(self.stack_overflow());
        }
        (0..count as usize).rev().for_each(|index| window.put(bound.len() + index, window.at(2 + index)));
        bound.iter().enumerate().for_each(|(index, value)| window.put(index, value));
        Ok(end as u32 - 2)
    }

    /// Makes the elements of `list` the arguments in a window, and returns their number.
    #[inline]
    pub(super) fn spread(&mut self, window: Frame, list: Value) -> JsResult<u32> {
        let (values, count) = self.argument_list(list)?;
        if !self.stack.has_room(window, (2 + count) * 8) {
            return Err(self.stack_overflow());
        }
        values.iter().take(count).enumerate().for_each(|(index, value)| window.put(2 + index, value));
        Ok(count as u32)
    }

    /// Runs `start` for a window whose arguments may reach beyond the frame, where a native function would
    /// not have them kept safe.
    #[inline]
    pub(super) fn beyond_frame(
        &mut self,
        window: Frame,
        count: u32,
        start: impl FnOnce(&mut Self) -> JsResult<Flow>,
    ) -> JsResult<Flow> {
        let raised = window.up(2 + count as usize).max(self.stack.floor);
        let floor = std::mem::replace(&mut self.stack.floor, raised);
        let flow = start(self);
        self.stack.floor = floor;
        flow
    }

    /// Like `start_call`, for `new`. It leaves `this` in the window.
    pub(super) fn start_construct(
        &mut self,
        back: Return,
        window: Frame,
        count: u32,
        new_target: Value,
    ) -> JsResult<Flow> {
        let callee = window.at(0).as_object().filter(|&callee| function::is_constructor(callee));
        let (Some(callee), Some(target)) = (callee, new_target.as_object()) else {
            return Err(self.wrong_callee(back, window.at(0), "constructor"));
        };
        window.put(1, Value::UNDEFINED);
        if let Some(native) = Native::of(callee) {
            return self
                .run_native(native, callee, window, count, Some(target))
                .map(|result| back.with(result));
        }
        let base = Code::of(callee).filter(|code| code.function().kind != FunctionKind::DerivedConstructor);
        let this = match base {
            Some(code) => self.new_instance(target, code.function().fields)?.into(),
            None => Value::EMPTY,
        };
        window.put(1, this);
        self.enter_closure(back, window, count, Some(new_target))
    }

    fn enter_closure(
        &mut self,
        back: Return,
        window: Frame,
        count: u32,
        new_target: Option<Value>,
    ) -> JsResult<Flow> {
        let code = window.code();
        if code.is_class() && new_target.is_none() {
            let name = code.unit.units(code.function().name);
            return Err(
                self.type_error(format_args!("Class constructor {name} cannot be invoked without 'new'"))
            );
        }
        let polls = self.limits.interrupt.is_some();
        #[cfg(feature = "jit")]
        let polls = polls || self.jit.is_on();
        code.link(&mut self.heap, polls).map_err(|error| self.invalid_bytecode(error))?;
        #[cfg(feature = "jit")]
        self.linked(code);
        if !self.stack.has_room(window, code.registers as usize * 8) {
            return Err(self.stack_overflow());
        }
        window.open(back, count, code.parameters, new_target);
        Ok(Flow::Go(code.entry.get(), window))
    }

    #[inline(always)]
    pub(super) fn run_native(
        &mut self,
        native: Native,
        callee: Object,
        window: Frame,
        count: u32,
        new_target: Option<Object>,
    ) -> JsResult {
        let (code, this) = (self.natives[native.index()], window.at(1));
        window
            .up(2)
            .with_registers(count as usize, |values| code(self, &Args { callee, this, values, new_target }))
    }

    /// Names the callee by its identifier in the source, if a script made the call and it has one.
    #[cold]
    fn wrong_callee(&mut self, back: Return, callee: Value, expected: &str) -> Thrown {
        let call = self.stack.positions().next().filter(|_| back.pc != Pc::exit());
        let name = call.and_then(|(code, position)| {
            let rest = code.unit.source.text.get(position as usize..)?;
            let end = rest
                .find(|c: char| !(c.is_alphanumeric() || matches!(c, '_' | '$' | '.')))
                .unwrap_or(rest.len());
            (end > 0).then(|| rest[..end].to_owned())
        });
        let name = name.unwrap_or_else(|| self.show(callee));
        self.type_error(format_args!("{name} is not a {expected}"))
    }
}
