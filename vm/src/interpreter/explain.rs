//! What comes before an op in an engine that explains its sites: the model is told where the script is.

use hidden_class_bytecode::{Instruction, Member, Register};
use hidden_class_heap::{Js, Key, Object, Value};
use hidden_class_ic::{Define, Delete, Load, Operation, Store};

use super::Code;
use super::dispatch::{Handler, Pc};
use super::forms::FormId;
use super::frame::Frame;
use crate::vm::Vm;

impl FormId {
    /// Whether it is frequent, and neither has a site nor makes a shape, and so needs no position.
    pub(super) fn is_inert(self) -> bool {
        use FormId::*;
        matches!(
            self,
            Move | LoadConstant
                | Add
                | Sub
                | Mul
                | Div
                | AddInt
                | SubInt
                | Increment
                | BitAnd
                | BitOr
                | BitAndInt
                | BitOrInt
                | ShlInt
                | ShrInt
                | Not
                | StrictEqual
                | Jump
                | JumpIfTrue
                | JumpIfFalse
                | JumpIfNullish
                | JumpUnlessNullish
                | JumpIfSame
                | JumpUnlessSame
                | JumpIfStrictEqual
                | JumpUnlessStrictEqual
                | JumpIfLess
                | JumpUnlessLess
                | GetScoped
                | SetScoped
                | GetOuter
                | SetOuter
                | CheckInitialized
                | CoerceThis
                | FinishConstruct
        )
    }
}

impl Vm {
    /// No site has an answer for a proxy, so it is asked only in order to count that.
    #[inline(always)]
    pub(super) fn skips_site(&self, object: Object) -> bool {
        object.is_proxy() && !self.heap.model.is_explaining()
    }

    /// Gives the handler that runs the op.
    #[inline(never)]
    pub(super) fn explain_op(&mut self, pc: Pc, frame: Frame) -> Handler {
        let code = frame.code();
        let index = code.index_of(pc);
        let instruction = code.body().code[index];
        // A built-in function that has called this one goes on at the place of its own call.
        let returns = matches!(instruction, Instruction::Return { .. } | Instruction::ReturnUndefined {});
        let (place, offset) = match returns.then(|| frame.caller()).flatten() {
            Some((pc, caller)) => (caller.code(), caller.code().position(pc)),
            None => (code, code.body().positions[index]),
        };
        self.heap.model.set_position(self.explainer.sources.position(&place.unit, offset));
        let wake = |vm: &mut Self, object, _| vm.wake(object);
        match instruction {
            Instruction::GetKeyed { object, key, .. } | Instruction::HasKeyed { object, key, .. } => {
                self.record_keyed::<Load<Object>>(frame, object, key, Self::wake_for)
            }
            Instruction::SetKeyed { object, key, .. } => {
                self.record_keyed::<Store<Object>>(frame, object, key, wake)
            }
            Instruction::DeleteKeyed { object, key, .. } => {
                self.record_keyed::<Delete>(frame, object, key, wake)
            }
            Instruction::DefineMember { object, key, member: Member::Value, .. } => {
                self.record_keyed::<Define>(frame, object, key, wake)
            }
            Instruction::Construct { window, .. } => {
                self.name_instances(frame.up(window.0.into()).get(Register::CALLEE));
            }
            _ => {}
        }
        code.plain_handler(index)
    }

    /// Indices are left out, since elements are in no shape, and so are the engine's own private keys. `wake`
    /// gives a lazy object the shape that the op will ask about.
    fn record_keyed<Op: Operation<Js>>(
        &mut self,
        frame: Frame,
        object: Register,
        key: Register,
        wake: fn(&mut Self, Object, Key),
    ) {
        let (Some(object), key) = (frame.get(object).as_object(), frame.get(key)) else { return };
        let key =
            key.as_string().map(|name| self.heap.intern(name)).or_else(|| key.as_symbol().map(Key::from));
        if let Some(key) = key.filter(|key| key.as_index().is_none() && !key.is_private()) {
            wake(self, object, key);
            self.heap.model.record_computed::<Op>(&key, object.shape());
        }
    }

    /// A `prototype` that a script has assigned seldom has the right `constructor`.
    fn name_instances(&mut self, callee: Value) -> Option<()> {
        let function = callee.as_object().filter(|function| !function.is_lazy())?;
        let code = Code::of(function).filter(|_| !function.instances().1.is_pinned())?;
        let prototype = self.own_property(function, self.names.prototype)?.value.as_object()?;
        let name = Some(code.name()).filter(|name| !name.is_empty())?;
        let id = self.make_prototype(prototype).id();
        self.heap.model.name_prototype(id, &name);
        Some(())
    }
}
