//! Calling the VM: the interpreter's step for an instruction, and the helpers.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self, InstBuilder};
use cranelift_codegen::isa::CallConv;
use hidden_class_bytecode::{Instruction, Use, Window};

use super::Builder;
use crate::state::{Slot, Val};
use crate::{Status, Types, backend};

/// The types of what a step writes, and whether it may run a script or change an object.
fn outcome(instruction: Instruction) -> (Types, bool) {
    use Instruction::*;
    match instruction {
        NewClosure { .. }
        | NewResumable { .. }
        | NewArray { .. }
        | NewObject { .. }
        | NewArguments { .. } => (Types::OBJECT, false),
        NewRest { .. } | NewRegExp { .. } => (Types::OBJECT, false),
        NewScope { .. } | CopyScope { .. } | GetPrototype { .. } => (Types::ANY, false),
        TypeOf { .. } => (Types::STRING, false),
        HasType { .. } | StrictEqual { .. } => (Types::BOOLEAN, false),
        Equal { .. }
        | Less { .. }
        | LessEqual { .. }
        | Greater { .. }
        | GreaterEqual { .. }
        | InstanceOf { .. } => (Types::BOOLEAN, true),
        HasField { .. } | HasKeyed { .. } | DeleteField { .. } | DeleteKeyed { .. } => (Types::BOOLEAN, true),
        BitAnd { .. } | BitOr { .. } | BitXor { .. } | Shl { .. } | Shr { .. } | BitNot { .. } => {
            (Types::INT, true)
        }
        BitAndInt { .. } | BitOrInt { .. } | ShlInt { .. } | ShrInt { .. } => (Types::INT, true),
        Sub { .. } | SubInt { .. } | Mul { .. } | Div { .. } | Rem { .. } | Pow { .. } | UShr { .. } => {
            (Types::NUMBER, true)
        }
        Increment { .. } | ToNumber { .. } | Negate { .. } => (Types::NUMBER, true),
        _ => (Types::ANY, true),
    }
}

impl Builder<'_> {
    fn call_as(&mut self, convention: CallConv, function: ir::Value, arguments: &[ir::Value]) -> ir::Inst {
        let wanted =
            backend::signature(convention, arguments.len(), usize::from(convention == CallConv::SystemV));
        let known =
            self.signatures.iter().copied().find(|&known| self.function.dfg.signatures[known] == wanted);
        let signature = known.unwrap_or_else(|| self.function.import_signature(wanted));
        self.signatures.extend(known.is_none().then_some(signature));
        self.cursor().ins().call_indirect(signature, function, arguments)
    }

    pub(super) fn call(&mut self, function: ir::Value, arguments: &[ir::Value]) -> ir::Value {
        let call = self.call_as(CallConv::SystemV, function, arguments);
        self.function.dfg.first_result(call)
    }

    /// Calls one of the helpers that give a value.
    pub(super) fn ask(&mut self, helper: u64, a: ir::Value, b: ir::Value, types: Types) -> Val {
        let [vm, helper] = [self.runtime.vm, helper].map(|address| self.bits(address));
        Val::word(self.call(helper, &[vm, a, b]), types)
    }

    /// The same, and requires that it has one.
    pub(super) fn demand(&mut self, helper: u64, a: ir::Value, b: ir::Value, types: Types) -> Val {
        let mut val = self.ask(helper, a, b, types | Types::EMPTY);
        self.require(&mut val, !Types::EMPTY);
        val
    }

    /// Like `demand`, for use on one side of a choice.
    pub(super) fn ask_or_miss(&mut self, helper: u64, [a, b]: [ir::Value; 2], miss: ir::Block) -> ir::Value {
        let val = self.ask(helper, a, b, Types::ANY);
        let none = self.is(val, Types::EMPTY);
        self.jump_if(none, miss);
        self.word(val)
    }

    /// Calls one of the helpers that give nothing.
    pub(super) fn call_rarely(&mut self, helper: u64, a: ir::Value, b: ir::Value) {
        let [vm, helper, trampoline] =
            [self.runtime.vm, helper, self.trampoline].map(|address| self.bits(address));
        self.call_as(CallConv::PreserveAll, trampoline, &[vm, a, b, helper]);
    }

    /// Gives the inlined functions frames that the VM can walk.
    pub(super) fn open_frames(&mut self) {
        for level in 1..self.instances.len() {
            let base = self.instances[level].base;
            (base - usize::from(Window::HEADER)..=base).for_each(|register| self.flush(register));
        }
    }

    /// Ends the instruction at hand by having the interpreter perform it.
    pub(super) fn step(&mut self) {
        let (instruction, base, mut uses) = (self.code(), self.instance().base, Vec::new());
        self.instance().plan.uses(self.index(), &mut |how, run| uses.extend(run.map(|at| (how, base + at))));
        let used = |wanted| uses.iter().filter(move |(how, _)| *how == wanted).map(|&(_, register)| register);
        used(Use::Read).for_each(|register| self.flush(register));
        self.open_frames();
        let [step, op, vm] =
            [self.op().step, self.op().address, self.runtime.vm].map(|address| self.bits(address));
        let frame = self.register_address(base);
        let status = self.call(step, &[op, frame, vm]);

        let (types, runs_script) = outcome(instruction);
        self.calls |= runs_script;
        self.state.after_call(runs_script);
        for register in used(Use::Write).filter(|&written| used(Use::Read).any(|read| read == written)) {
            self.state.registers[register] = Slot::UNKNOWN;
        }
        let returns = instruction.suspends()
            || matches!(instruction, Instruction::Complete { .. } | Instruction::Fail { .. });
        if !instruction.falls_through() && !returns {
            return self.throw();
        }
        let threw = self.compare_with(IntCC::Equal, status, Status::Threw as u64);
        self.throw_if(threw);
        if returns {
            let result = Val::word(self.load_from(self.runtime.result), Types::ANY);
            self.give_back(result);
            return;
        }
        used(Use::Write).for_each(|register| self.state.registers[register] = Slot::in_frame(types));
        if let Some(target) = instruction.target() {
            let jumped = self.compare_with(IntCC::Equal, status, Status::Jumped as u64);
            self.fork(jumped, false, |this| {
                used(Use::WriteOnJump).for_each(|register| this.state.registers[register] = Slot::UNKNOWN);
                this.go(target);
            });
        }
        self.next();
    }
}
