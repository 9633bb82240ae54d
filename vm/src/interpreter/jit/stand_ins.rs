//! Scripts that stand in for built-in functions such as `map`, so that their callbacks can be inlined.
//!
//! Each call that has met such a function gets a copy of its stand-in, with notes of its own. The call runs that copy
//! while it is observed, and once it is compiled. Stack traces leave its frames out.

use hidden_class_bytecode::{FunctionIndex, Instruction, Program, Register};
use hidden_class_compiler::{Goal, compile_as};
use hidden_class_heap::{Attributes, Boxed, Kind, Object, Tracer, Value};

use super::profile::Note;
use crate::builtins::loops;
use crate::function::Native;
use crate::interpreter::Code;
use crate::interpreter::frame::Frame;
use crate::source::Source;
use crate::unit::Unit;
use crate::vm::Vm;

#[derive(Default)]
pub(super) struct StandIns {
    /// The built-in functions, in the order of their [names](loops::NAMES).
    pub(super) originals: Vec<Native>,
    /// The scripts and their helpers, once one has been needed.
    compiled: Option<(Boxed<Unit>, Object)>,
}

impl StandIns {
    pub(super) fn trace(&self, tracer: &mut Tracer<'_>) {
        if let Some((unit, helpers)) = self.compiled {
            tracer.value(unit);
            tracer.value(helpers);
        }
    }
}

impl Vm {
    /// Follows the observing of an instruction. If that is a call which a stand-in can make, it becomes the callee.
    pub(super) fn stand_in(
        &mut self,
        note: &mut Note,
        frame: Frame,
        instruction: Instruction,
    ) -> Option<Boxed<Code>> {
        let Instruction::Call { window, count, .. } = instruction else { return None };
        let (window, objects) = (frame.up(window.0.into()), note.objects.as_deref_mut()?);
        let native = Native::of(window.get(Register::CALLEE).as_object()?)?;
        let which = self.jit.stand_ins.originals.iter().position(|&original| original == native)?;
        let is_a =
            |register, kind| window.get(register).as_object().is_some_and(|object| object.kind() == kind);
        note.overflowed |= count == 0
            || !is_a(Register::THIS, Kind::Array)
            || !is_a(Register::FIRST_PARAMETER, Kind::Closure)
            || objects.special.is_none_or(|(_, varies)| varies)
            || self.heap.model.is_explaining()
            || self.explainer.departures.is_some();
        objects.stand_in = match objects.stand_in {
            _ if note.overflowed => None,
            None => self.new_stand_in(loops::NAMES[which], count).or_else(|| {
                note.overflowed = true;
                None
            }),
            known => known,
        };
        window.set(Register::CALLEE, objects.stand_in?.into());
        Code::of(objects.stand_in?)
    }

    /// An old closure with code of its own, if the stand-in with this name takes `count` arguments.
    fn new_stand_in(&mut self, name: &str, count: u16) -> Option<Object> {
        let (unit, helpers) = self.jit.stand_ins.compiled.unwrap_or_else(|| self.compile_stand_ins());
        let index = unit.script().functions.iter().position(|function| {
            function.parameters == count && unit.units(function.name).iter().eq(name.encode_utf16())
        })?;
        let code = Code::new(&mut self.heap, unit, FunctionIndex(index as u32));
        code.link(&mut self.heap, true).expect("the compiler's code is valid");
        let closure = self.heap.object(self.realm.closure, Value::UNDEFINED, [code.into(), Value::UNDEFINED]);
        self.wake(closure);
        let helpers =
            Vec::from_iter(self.shape_of(helpers).iter().map(|(&key, it)| (key, helpers.slot(it.slot))));
        helpers
            .into_iter()
            .for_each(|(key, helper)| self.add_property(closure, key, helper, Attributes::PLAIN));
        self.heap.tenure(closure.into());
        Some(closure)
    }

    fn compile_stand_ins(&mut self) -> (Boxed<Unit>, Object) {
        let script = compile_as(loops::SOURCE, Goal::IndirectEval).expect("the source is valid");
        let mut unit =
            Unit::new(Source::new("".into(), loops::SOURCE.into()), Program::new(script).into(), None);
        unit.hidden = true;
        let compiled = (self.heap.boxed(unit), loops::helpers(self));
        self.heap.tenure(compiled.1.into());
        *self.jit.stand_ins.compiled.insert(compiled)
    }
}
