//! Calls, `new` and returns: inlined, or straight to the callee's code.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self, InstBuilder};
use hidden_class_bytecode::{Register, Window};
use hidden_class_heap::layout::{FIRST_FIELD, FIRST_VALUE, INSTANCE_PROTOTYPE, PAYLOAD, TAG_BITS};
use hidden_class_heap::{Kind, Value};

use super::Builder;
use super::edges::Cond;
use super::memory::TRUSTED;
use crate::state::{Field, Repr, Slot, Val};
use crate::{Callee, Construction, Detail, Intrinsic, Places, Types, graph, link};

const LINK: usize = Window::HEADER as usize;
const MAX_DEPTH: usize = 6;
/// The most instructions to inline into one function. Bodies no longer than a call may take as many again.
const MAX_INLINED: usize = 500;
const TINY: usize = 8;

/// A call that is about to be made. Registers count from the outermost frame.
#[derive(Clone, Copy)]
pub(super) struct Site {
    /// The callee's frame.
    base: usize,
    pub(super) count: usize,
    /// The register that gets the result. It lies beyond the caller's frame if that is of no use.
    dst: usize,
    /// The receiver, unless it is in its register.
    this: Option<Val>,
    new_target: Option<Val>,
}

impl Builder<'_> {
    /// Whether the value is the one in a word that does not keep it alive, and is `EMPTY` once it has died.
    pub(super) fn is_held_at(&mut self, val: &mut Val, address: u64) -> Cond {
        self.require(val, !Types::EMPTY);
        let (word, held) = (self.word(*val), self.load_from(address));
        self.compare(IntCC::Equal, word, held)
    }

    /// Requires a closure.
    fn code_of(&mut self, function: &mut Val) -> Val {
        self.cached(function, Field::Code, |this, function| {
            this.require_kind(function, Kind::Closure, 1);
            let address = this.address(function);
            Val::word(this.load(address, FIRST_FIELD), Types::OTHER)
        })
    }

    fn is_callee(&mut self, function: &mut Val, callee: Callee) -> Cond {
        match (self.state.recall(function.repr, Field::Code), callee.closure) {
            (None, Some(address)) => self.is_held_at(function, address),
            _ => {
                let code = self.code_of(function);
                self.is_same([code, Val::constant(callee.code)])
            }
        }
    }

    /// Follows a test that has shown which code a function has.
    fn note_callee(&mut self, function: &mut Val, callee: Callee) {
        self.narrow(function, Types::OBJECT);
        self.state.loads.retain(|load| (load.cell, load.field) != (function.repr, Field::Code));
        self.state.remember(function.repr, Field::Code, Val::constant(callee.code));
    }

    fn require_callee(&mut self, function: &mut Val, callee: Callee) {
        let same = self.is_callee(function, callee);
        self.guard(same);
        self.note_callee(function, callee);
    }

    pub(super) fn call_window(
        &mut self,
        dst: Register,
        window: Window,
        count: u16,
        this: Option<Val>,
    ) -> Option<()> {
        let Detail::Call(call) = &self.op().detail else { return None };
        let mut site = Site {
            base: self.at(Register(window.0)),
            count: count.into(),
            dst: self.at(dst),
            this,
            new_target: None,
        };
        let mut function = self.get_at(site.base);
        if let Some((intrinsic, address)) = call.intrinsic {
            let same = self.is_held_at(&mut function, address);
            self.guard(same);
            if let (Intrinsic::StandIn(closure), &[callee]) = (intrinsic, &call.callees[..]) {
                let [mut array, mut callback] = [1, 2].map(|offset| self.get_at(site.base + offset));
                self.require_kind(&mut array, Kind::Array, 1);
                self.code_of(&mut callback);
                return self.enter(site, Val::constant(closure), callee);
            } else if intrinsic != Intrinsic::Call || this.is_some() {
                return self.perform(intrinsic, site, dst);
            }
            // One register up, the receiver is the callee and the first argument is the receiver.
            let this = (count == 0).then(|| Val::constant(Value::UNDEFINED));
            site = Site { base: site.base + 1, count: site.count.saturating_sub(1), this, ..site };
            function = self.get_at(site.base);
            if let Some((intrinsic, address)) = call.forwarded {
                let same = self.is_held_at(&mut function, address);
                self.guard(same);
                return self.perform(intrinsic, site, dst);
            }
        }
        let Some((&last, others)) = call.callees.split_last() else {
            let guess = call.places.map(|places| (self.get_at(site.base + 1), places));
            return self.call_any(site, function, guess);
        };
        for &callee in others {
            let same = self.is_callee(&mut function, callee);
            self.fork(same, false, |this| {
                let mut function = function;
                this.note_callee(&mut function, callee);
                this.enter(site, function, callee);
            });
        }
        self.require_callee(&mut function, last);
        self.enter(site, function, last)
    }

    fn perform(&mut self, intrinsic: Intrinsic, site: Site, dst: Register) -> Option<()> {
        let receiver = site.this.unwrap_or_else(|| self.get_at(site.base + 1));
        let arguments: Vec<_> = (0..site.count).map(|at| self.get_at(site.base + 2 + at)).collect();
        let result = self.intrinsic(intrinsic, receiver, &arguments)?;
        self.give(dst, result)
    }

    /// Calls whatever getter an accessor's pair has.
    pub(super) fn call_getter(
        &mut self,
        mut pair: Val,
        this: Val,
        dst: Register,
        guess: Option<(Val, Places)>,
    ) -> Option<()> {
        let getter = self.field(&mut pair, Field::Accessor(0), FIRST_VALUE, Types::ANY);
        let (base, dst) = (self.instance().top() + LINK, self.at(dst));
        self.call_any(Site { base, count: 0, dst, this: Some(this), new_target: None }, getter, guess)
    }

    /// Calls a getter for a register, or a setter with a value.
    pub(super) fn call_accessor(
        &mut self,
        mut function: Val,
        callee: Callee,
        this: Val,
        role: Result<Register, Val>,
    ) -> Option<()> {
        self.require_callee(&mut function, callee);
        let top = self.instance().top();
        let (base, dst) = (top + LINK, role.map_or(top, |dst| self.at(dst)));
        self.state.registers.resize(base + 3, Slot::UNKNOWN);
        role.err().into_iter().for_each(|argument| self.set_at(base + 2, argument));
        self.enter(
            Site { base, count: role.is_err().into(), dst, this: Some(this), new_target: None },
            function,
            callee,
        )
    }

    pub(super) fn construct(&mut self, window: Window, count: u16, mut new_target: Val) -> Option<()> {
        let Detail::Call(call) = &self.op().detail else { return None };
        let (&[callee], base) = (&call.callees[..], self.at(Register(window.0))) else { return None };
        let mut function = self.get_at(base);
        self.require_callee(&mut function, callee);
        let is_callee = new_target.repr == function.repr;
        new_target = if is_callee { function } else { new_target };
        let this = match call.construction? {
            Construction::Derived => {
                self.require(&mut new_target, Types::OBJECT);
                Val::constant(Value::EMPTY)
            }
            Construction::Known { header, prototype } => {
                self.code_of(&mut new_target);
                let address = self.address(&mut new_target);
                let actual = self.load(address, INSTANCE_PROTOTYPE);
                let same = self.compare_with(IntCC::Equal, actual, prototype);
                self.guard(same);
                self.plain(header, &[])?
            }
            Construction::Unknown => {
                self.be_careful();
                let word = self.word(new_target);
                self.demand(self.runtime.helpers.instance, word, word, Types::OBJECT)
            }
        };
        let site =
            Site { base, count: count.into(), dst: base, this: Some(this), new_target: Some(new_target) };
        self.enter(site, function, callee)
    }

    /// Makes the window a frame of at least `registers`, that returns to `pc` with its result in `dst`.
    fn open(
        &mut self,
        site: Site,
        function: Val,
        (parameters, registers): (usize, usize),
        (pc, dst): (u64, usize),
    ) {
        let (level, index, caller) = (self.instances.len() - 1, self.index(), self.instance().base);
        let window: Vec<_> =
            self.state.registers.drain(site.base.min(self.state.registers.len())..).collect();
        self.state.registers.truncate(site.base - LINK);
        self.instances[level].prune(&mut self.state, index);
        self.state.registers.resize(site.base, Slot::UNKNOWN);
        self.state.registers.extend(window.into_iter().take(2 + site.count));
        let top = site.base + registers.max(2 + site.count);
        self.state.registers.resize(top, Slot::UNKNOWN);
        self.extent = self.extent.max(top);

        let constructing = if site.new_target.is_some() { link::CONSTRUCTING } else { 0 };
        let counts = u64::from(site.count as u32 | constructing) << 32 | (dst - caller) as u64;
        let words = [
            (link::PC, Repr::Bits(pc)),
            (link::CALLER, Repr::Register(caller as u32)),
            (link::COUNTS, Repr::Bits(counts)),
        ];
        words
            .into_iter()
            .for_each(|(below, repr)| self.set_at(site.base - below, Val::new(repr, Types::ANY)));
        site.new_target.into_iter().for_each(|val| self.set_at(site.base - link::NEW_TARGET, val));
        self.set_at(site.base, function);
        site.this.into_iter().for_each(|val| self.set_at(site.base + 1, val));
        (site.count..parameters)
            .for_each(|at| self.set_at(site.base + 2 + at, Val::constant(Value::UNDEFINED)));
    }

    /// Ends a call, in the function at this level of inlining.
    fn close(&mut self, level: usize, site: Site, result: Val) {
        let (this, top) = (self.state.registers[site.base + 1], self.instances[level].top());
        self.state.registers.truncate(site.base - LINK);
        self.state.registers.resize(top, Slot::UNKNOWN);
        if site.new_target.is_some() {
            self.state.registers[site.base + 1] = this;
        }
        if site.dst < top {
            self.set_at(site.dst, result);
        }
        self.go_in(level, self.instances[level].node / 2 + 1);
    }

    fn enter(&mut self, site: Site, function: Val, callee: Callee) -> Option<()> {
        let sizes = (usize::from(callee.parameters), usize::from(callee.registers));
        let plan = callee.plan.map(|number| (number, graph::size(&self.snapshot.plans[number])));
        let plan = plan.filter(|&(number, size)| {
            self.inlined + size <= if size <= TINY { 2 * MAX_INLINED } else { MAX_INLINED }
                && self.instances.len() <= MAX_DEPTH
                && self.instances.iter().all(|instance| instance.number != number)
        });
        let Some((number, size)) = plan else {
            self.open(site, function, sizes, (self.op().pad, site.base));
            let code = self.bits(callee.code.to_bits() >> TAG_BITS);
            let native = self.load(code, PAYLOAD + self.runtime.code.native);
            return self.call_code(site, native, sizes.0.max(site.count), None);
        };
        self.inlined += size;
        self.open(site, function, sizes, (self.instance().plan.ops[self.index() + 1].address, site.dst));
        if self.snapshot.plans[number].body().code[0].reads_arguments() {
            (0..site.count).for_each(|at| self.flush(site.base + 2 + at));
        }
        self.state.registers.truncate(site.base + sizes.1);
        self.run(number, site.base, Some(site));
        Some(())
    }

    /// Calls whatever closure comes. It may have been found in these places, for this object.
    fn call_any(&mut self, site: Site, mut function: Val, mut guess: Option<(Val, Places)>) -> Option<()> {
        self.be_careful();
        guess.iter_mut().for_each(|(object, _)| self.require(object, Types::OBJECT));
        let mut code = self.code_of(&mut function);
        let code = self.address(&mut code);
        let (bytes, window) =
            (self.load(code, PAYLOAD + self.runtime.code.call_bytes), self.register_address(site.base));
        let (end, limit) =
            (self.cursor().ins().iadd(window, bytes), self.load_from(self.runtime.stack_limit));
        let has_room = self.compare(IntCC::UnsignedLessThanOrEqual, end, limit);
        self.guard(has_room);
        let mut native = self.load(code, PAYLOAD + self.runtime.code.native);
        if let Some((mut receiver, places)) = guess {
            native = self.guess_target(&mut receiver, places, native);
        }
        self.open(site, function, (0, 0), (self.op().pad, site.base));
        self.call_code(site, native, site.count, Some(code))
    }

    /// Writes the frame that has been opened, with this many arguments, and runs `native`. The cell of
    /// its code is given if that may have more parameters.
    fn call_code(
        &mut self,
        site: Site,
        native: ir::Value,
        arguments: usize,
        code: Option<ir::Value>,
    ) -> Option<()> {
        self.open_frames();
        (site.base - LINK..site.base + 2 + arguments).for_each(|register| self.flush(register));
        let window = self.register_address(site.base);
        if let Some(code) = code {
            let offset = PAYLOAD + self.runtime.code.parameters;
            let parameters = self.cursor().ins().uload32(TRUSTED, code, offset);
            let lacks = self.compare_with(IntCC::UnsignedGreaterThan, parameters, arguments as u64);
            let pad = |this: &mut Self| {
                let count = this.bits(arguments as u64);
                this.ask(this.runtime.helpers.pad, window, count, Types::ANY);
                window
            };
            self.choose((lacks, true), pad, |_| window);
        }
        let vm = self.bits(self.runtime.vm);
        let result = Val::word(self.call(native, &[window, vm]), Types::ANY);
        self.calls = true;
        self.state.after_call(true);
        // The callee may have changed its receiver, though only to another value.
        self.state.registers[site.base + 1] = Slot::UNKNOWN;
        let threw = self.is(result, Types::EMPTY);
        self.throw_if(threw);
        self.close(self.instances.len() - 1, site, Val { types: !Types::EMPTY, ..result });
        Some(())
    }

    pub(super) fn give_back(&mut self, result: Val) -> Option<()> {
        match self.instance().site {
            Some(site) => self.close(self.instances.len() - 2, site, result),
            None => {
                let word = self.word(result);
                self.cursor().ins().return_(&[word]);
            }
        }
        Some(())
    }

    pub(super) fn new_target(&mut self) -> Val {
        match self.instance().site {
            Some(Site { base, new_target: Some(_), .. }) => self.get_at(base - link::NEW_TARGET),
            Some(_) => Val::constant(Value::UNDEFINED),
            None => {
                let [counts, target] =
                    [link::COUNTS, link::NEW_TARGET].map(|below| self.load(self.frame, below as i32 * -8));
                let constructing = self.mask(counts, u64::from(link::CONSTRUCTING) << 32);
                let undefined = self.bits(Value::UNDEFINED.to_bits());
                Val::word(self.cursor().ins().select(constructing, target, undefined), Types::ANY)
            }
        }
    }

    pub(super) fn finish_construct(&mut self, dst: Register, window: Window) -> Option<()> {
        let [result, this] = [0, 1].map(|offset| self.get(Register(window.0 + offset)));
        let val = match self.is(result, Types::OBJECT) {
            Cond::Known(is_object) => {
                if is_object {
                    result
                } else {
                    this
                }
            }
            is_object => {
                let (flag, [a, b]) = (self.flag(is_object), [result, this].map(|val| self.word(val)));
                Val::word(self.cursor().ins().select(flag, a, b), Types::OBJECT | this.types)
            }
        };
        self.give(dst, val)
    }
}
