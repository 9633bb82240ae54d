//! What is known at one point in the code: where each register's value is, and what has been checked.
//!
//! The registers of inlined functions lie where their frames would, links included, so one list has them all.

use cranelift_codegen::ir;
use hidden_class_heap::Value;

use crate::{Layout, Types};

/// The most loaded values to remember.
const MAX_LOADS: usize = 32;

/// Where a value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Repr {
    /// Only in its register in the frame.
    Frame,
    Constant(Value),
    /// A word as the interpreter has it. An integer needs no other form.
    Word(ir::Value),
    /// A double. If its types have `INT`, it takes that form where it can.
    Double(ir::Value),
    /// A boolean, as a byte that is one or zero.
    Flag(ir::Value),
    /// In a link: these bits.
    Bits(u64),
    /// In a link: the address of this register.
    Register(u32),
}

/// A value, with what is known about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Val {
    pub(crate) repr: Repr,
    pub(crate) types: Types,
    /// What the word has been taken apart into: the address of its cell, or its number as a double.
    pub(crate) twin: Option<ir::Value>,
    pub(crate) layout: Option<Layout>,
}

impl Val {
    pub(crate) const fn new(repr: Repr, types: Types) -> Self {
        Self { repr, types, twin: None, layout: None }
    }

    pub(crate) fn word(word: ir::Value, types: Types) -> Self {
        Self::new(Repr::Word(word), types)
    }

    pub(crate) fn constant(value: impl Into<Value>) -> Self {
        let value = value.into();
        Self::new(Repr::Constant(value), Types::of(value))
    }

    pub(crate) fn as_constant(self) -> Option<Value> {
        if let Repr::Constant(value) = self.repr { Some(value) } else { None }
    }

    /// Whether it takes no machine register.
    pub(crate) fn is_free(self) -> bool {
        !matches!(self.repr, Repr::Word(_) | Repr::Double(_) | Repr::Flag(_))
    }

    /// What is known about a value that is either this or `other`, with this one's `repr`.
    pub(crate) fn meet(self, other: Self) -> Self {
        let layout = self.layout.zip(other.layout).filter(|(a, b)| a.bits == b.bits).map(|(a, b)| a.join(b));
        let twin = self.twin.filter(|_| self.twin == other.twin);
        Self { repr: self.repr, types: self.types | other.types, twin, layout }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Slot {
    pub(crate) val: Val,
    /// Whether the frame has the value.
    pub(crate) stored: bool,
}

impl Slot {
    /// Whatever the frame has. A dead register is this too.
    pub(crate) const UNKNOWN: Self = Self::in_frame(Types::ANY);

    pub(crate) const fn in_frame(types: Types) -> Self {
        Self { val: Val::new(Repr::Frame, types), stored: true }
    }
}

/// A word of a cell. Writing one can change only others that are equal to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Field {
    Property(Value),
    Variable(u16),
    /// A half of the pair that an accessor has.
    Accessor(u16),
    /// The address of the cell with an object's slots, and that of the list of its elements.
    Slots,
    Elements,
    /// Parts of an object's header.
    Shape,
    Capacity,
    /// The object's row in the table with this address.
    Row(u64),
    /// The code of what has been found to be a closure.
    Code,
    Length,
    /// The key that a string names.
    Key,
    /// The scope of a closure, or the parent of a scope.
    Scope,
}

/// What a field of the cell with this `repr` holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Load {
    pub(crate) cell: Repr,
    pub(crate) field: Field,
    pub(crate) val: Val,
}

/// A block that writes the frame as it was at an earlier point, and leaves. Nothing has been changed since.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Checkpoint {
    pub(crate) block: ir::Block,
    pub(crate) exit: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct State {
    pub(crate) registers: Vec<Slot>,
    pub(crate) loads: Vec<Load>,
    pub(crate) checkpoint: Option<Checkpoint>,
    /// Whether the model's version has been checked since a script last ran.
    pub(crate) validated: bool,
    /// The address of a cell that is young, as nothing can have been collected since it was made.
    pub(crate) fresh: Option<ir::Value>,
}

impl State {
    fn values(&mut self) -> impl Iterator<Item = &mut Val> {
        self.registers
            .iter_mut()
            .map(|slot| &mut slot.val)
            .chain(self.loads.iter_mut().map(|load| &mut load.val))
    }

    /// Adds to what is known about a value, wherever it is held.
    pub(crate) fn learn(&mut self, val: &mut Val, change: impl Fn(&mut Val)) {
        let repr = val.repr;
        self.values().filter(|other| other.repr == repr).for_each(&change);
        change(val);
    }

    pub(crate) fn recall(&self, cell: Repr, field: Field) -> Option<Val> {
        self.loads.iter().find(|load| load.cell == cell && load.field == field).map(|load| load.val)
    }

    pub(crate) fn remember(&mut self, cell: Repr, field: Field, val: Val) -> Val {
        if self.loads.len() == MAX_LOADS {
            self.loads.remove(0);
        }
        self.loads.push(Load { cell, field, val });
        val
    }

    /// Follows a write to this field of some cell.
    pub(crate) fn forget(&mut self, field: Field) {
        let is_of_shape = |other| field == Field::Shape && matches!(other, Field::Row(_));
        self.loads.retain(|load| load.field != field && !is_of_shape(load.field));
        self.checkpoint = None;
    }

    /// Follows a change to the shape of some object whose layout has bits that `may_be` picks.
    pub(crate) fn forget_layouts(&mut self, may_be: impl Fn(u64) -> bool) {
        self.values().for_each(|val| val.layout = val.layout.filter(|layout| !may_be(layout.bits)));
    }

    /// Follows a call, across which it is cheaper to load a value again than to keep it.
    pub(crate) fn after_call(&mut self, ran_script: bool) {
        (self.checkpoint, self.fresh) = (None, None);
        self.validated &= !ran_script;
        self.loads.retain(|load| !ran_script && load.val.is_free());
        for Slot { val, stored } in &mut self.registers {
            val.layout = val.layout.filter(|_| !ran_script);
            val.twin = None;
            if *stored && !val.is_free() {
                val.repr = Repr::Frame;
            }
        }
    }
}
