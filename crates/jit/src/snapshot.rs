//! What goes in: bytecode, and what the VM has seen it do. It is plain data, with addresses as numbers.

use std::ops::Range;
use std::sync::Arc;

use hidden_class_bytecode::{Body, Function, FunctionIndex, Program, Use};
use hidden_class_heap::{Kind, Value, layout};

use crate::{Runtime, Types};

/// One function to compile, and those that may be inlined into it.
pub struct Snapshot {
    /// The first is the one to compile.
    pub plans: Vec<Plan>,
    /// The instruction at which the code is entered: the first, the head of a loop, or one after a suspension.
    pub entry: usize,
    /// The VM that the code is for.
    pub runtime: Runtime,
    /// What the code passes to [`Helpers::leave`](crate::Helpers::leave).
    pub owner: u64,
    /// The address of the model's version at which the assumptions behind these answers last held.
    pub checked_version: u64,
    /// The address of a count of calls and turns, if the code is to be left when that has run out.
    pub fuel: Option<u64>,
}

/// A function whose body has been verified.
pub struct Plan {
    /// Its script.
    pub program: Arc<Program>,
    /// Its place there.
    pub index: FunctionIndex,
    /// By instruction.
    pub ops: Vec<Op>,
}

impl Plan {
    pub(crate) fn function(&self) -> &Function {
        &self.program.script().functions[self.index.0 as usize]
    }

    pub(crate) fn body(&self) -> &Body {
        self.program.body(self.index).expect("a function that has run has been verified")
    }

    pub(crate) fn uses(&self, index: usize, visit: &mut dyn FnMut(Use, Range<usize>)) {
        self.body().code[index].uses(self.function(), self.body(), visit);
    }
}

/// One instruction in the VM.
pub struct Op {
    /// The address of its op. That of the next is where a call returns to in the interpreter.
    pub address: u64,
    /// Where a call returns to if compiled code is waiting for it.
    pub pad: u64,
    /// The function that performs it, as `step(op, frame, vm) -> Status`.
    pub step: u64,
    /// Whether to compile it. If not, reaching it leaves the code.
    pub reached: bool,
    /// Whether a failed guard is to fall back on the step, instead of leaving the code.
    pub careful: bool,
    /// The types that its first two operands have had.
    pub operands: [Types; 2],
    /// Whether it has made something else out of integers.
    pub overflowed: bool,
    /// The rest.
    pub detail: Detail,
}

/// What is known about one kind of instruction. Without it, one that needs it goes to its step.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Detail {
    /// Nothing.
    #[default]
    None,
    /// The value that it loads, which is kept alive.
    Constant(Value),
    /// A named property.
    Access(Access),
    /// The variable of a global name, and that name. It rests on an assumption.
    Global(Holder, Value),
    /// An array's elements, and whether it has been given new ones.
    Elements(bool),
    /// Properties by a computed string or symbol, and whether some objects have been dictionaries, have had their
    /// slots in a list, or have been given new ones.
    #[allow(missing_docs)]
    Names { maps: bool, spilled: bool, grows: bool },
    /// The prototypes that `super` looks in.
    Parents(Places),
    /// Plain arrays need no iterator while these slots, with these keys, have these values. That rests on
    /// assumptions, which also say that their iterators have no `return`.
    PlainArrays([(Holder, Value, Value); 2]),
    /// The header of a literal's objects, whose shape is kept alive.
    Literal(u64),
    /// A call or a `new`.
    Call(Call),
    /// `instanceof`: the layout of the class, the shape of its prototype, and who inherits from that. It
    /// rests on assumptions.
    Inherits(Layout, u64, Heirs),
    /// The number of a value class whose instances have an integer: to make one, or to read that.
    ValueClass(u32),
}

/// Who inherits from a prototype.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Heirs {
    /// The answer for each of a few layouts.
    Cases(Vec<(Layout, bool)>),
    /// The address of the table to probe.
    Table(u64, Probe),
}

/// A set of headers of objects: one shape and kind, with a range of capacities.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layout {
    /// The header without its capacity.
    pub bits: u64,
    /// The least capacity. With zero, the slots are in a list.
    pub least: u8,
    /// The greatest.
    pub most: u8,
}

impl Layout {
    /// The set of one header.
    pub fn exactly(header: u64) -> Self {
        Self { bits: header & !0xff, least: header as u8, most: header as u8 }
    }

    /// The least set that has both, which have the same `bits`.
    #[must_use]
    pub fn join(self, other: Self) -> Self {
        Self { bits: self.bits, least: self.least.min(other.least), most: self.most.max(other.most) }
    }

    /// Whether its objects are of this kind.
    pub fn is(self, kind: Kind) -> bool {
        (self.bits & layout::KIND) >> layout::KIND_SHIFT == kind as u64
    }

    pub(crate) fn within(self, other: Self) -> bool {
        self.bits == other.bits && self.least >= other.least && self.most <= other.most
    }
}

/// A slot of an object that is known, such as a prototype. It is read only behind a guard on a shape that
/// keeps it alive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Holder {
    /// The object.
    pub object: Value,
    /// Whether its slots are in a list, as they then always will be.
    pub spilled: bool,
    /// The slot.
    pub slot: u32,
}

/// What to do for one layout.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Answer {
    /// Use this slot of the object.
    Own(u32),
    /// Read this.
    Inherited(Holder),
    /// Give this value, which is kept alive.
    Known(Value),
    /// There is no such property.
    Absent,
    /// Read the length of an array.
    Length,
    /// Write this slot, and give the object this shape, which is kept alive.
    Add(u32, u64),
    /// Call the getter or setter in this slot, which is expected to be this.
    Accessor(Holder, Callee),
    /// Call the getter in this slot of the object.
    Getter(u32),
}

/// A layout with its answer.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Case {
    /// The objects that it is for.
    pub layout: Layout,
    /// What to do.
    pub answer: Answer,
    /// Whether that rests on an assumption.
    pub assumed: bool,
}

/// How to probe a table. See [`ProbeLayout`](hidden_class_ic::ProbeLayout).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Probe {
    Small,
    General,
    Span,
}

impl Probe {
    /// The quickest form for a table as it is now.
    pub fn suiting(layout: hidden_class_ic::ProbeLayout) -> Self {
        match layout {
            _ if layout.factor != 0 => Self::Small,
            _ if layout.span_len > 0 => Self::Span,
            _ => Self::General,
        }
    }
}

/// The addresses of some [`Rows`](hidden_class_ic::Rows), and of their layout and start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct RowTable {
    pub owner: u64,
    pub layout: u64,
    pub start: u64,
    pub probe: Probe,
}

/// Where the objects of one shape have a property. It rests on an assumption.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(32))]
pub struct Place {
    /// The shape, or zero. It has [`GETTER`](Self::GETTER) if the slot is an accessor's.
    pub shape: u64,
    /// For a load, the address of the holder, or zero for the object itself. For a store, the bits of the shape
    /// that it flips. For `super`, the prototype.
    pub with: u64,
    /// The slot.
    pub slot: u64,
    /// The address that the last call of the method went to. The code keeps it, as a guess at the next.
    pub target: u64,
}

impl Place {
    /// See `shape`.
    pub const GETTER: u64 = 1;
}

/// A hash table of [`Place`]s, whose probe is shorter than that of the site's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Places {
    /// Its address.
    pub address: u64,
    /// Its length is two to this power.
    pub bits: u32,
    /// What a shape is multiplied by.
    pub factor: u64,
    /// Whether any is a getter's.
    pub getters: bool,
}

impl Places {
    /// One of a series of hash functions, as yet without a table.
    pub fn attempt(bits: u32, attempt: u64) -> Self {
        Self {
            address: 0,
            bits,
            factor: hidden_class_ic::ProbeLayout::SCATTER.wrapping_mul(2 * attempt + 1),
            getters: false,
        }
    }

    /// The place of a shape.
    pub fn of(self, shape: u64) -> usize {
        ((shape & !Place::GETTER).wrapping_mul(self.factor) >> (64 - self.bits)) as usize
    }
}

/// What to do if the layout of the object is not known at compile time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Others {
    /// Compare it with each case.
    Chain,
    /// Probe the table with this address for an own slot, which may be in a list if `spilled`.
    #[allow(missing_docs)]
    Table { address: u64, probe: Probe, spilled: bool },
    /// Likewise, with one probe for several accesses. If the key may be `absent`, it rests on assumptions.
    #[allow(missing_docs)]
    Row { table: RowTable, column: u8, spilled: bool, absent: bool },
    /// Try the places, if any, and then pass the site with this address to
    /// [`Helpers::load`](crate::Helpers::load).
    Site(u64, Option<Places>),
    /// Store as the places say.
    Places(Places),
    /// Go to the step.
    Step,
}

/// The use of a named property.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    /// The key, which is kept alive.
    pub key: Value,
    /// The most frequent first.
    pub cases: Vec<Case>,
    /// The answer for a string. It rests on an assumption.
    pub string: Option<Answer>,
    /// See [`Others`].
    pub others: Others,
}

/// A function of a script, which has been linked and may be entered in the way that it is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Callee {
    /// Its code, as the value in a closure. It is kept alive.
    pub code: Value,
    /// If only one closure is expected, the address of a word that holds it while it lives.
    pub closure: Option<u64>,
    /// The number of its parameters.
    pub parameters: u16,
    /// The size of its frame.
    pub registers: u16,
    /// Its place among the plans, if it is worth inlining.
    pub plan: Option<usize>,
}

/// A built-in function that the code performs itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Intrinsic {
    Abs,
    /// `Function.prototype.call`: the callees are its receivers.
    Call,
    Ceil,
    CharCodeAt,
    /// `(array, index, value)`, which defines an element.
    Define,
    Floor,
    /// `Object.hasOwn`.
    HasOwn,
    HasOwnProperty,
    Imul,
    IsArray,
    Max,
    Min,
    Push,
    /// Any whose common cases the function with this address has: `(vm, this, a, b) -> value`, or `EMPTY`. It is
    /// like the [`Helpers`](crate::Helpers).
    Quick(u64),
    Round,
    Sqrt,
    /// A method of arrays that is given a closure. This closure, which is the callee, does the same.
    StandIn(Value),
    /// The constructor of the value class with this number.
    Make(u32),
}

/// How `new` gets its `this`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Construction {
    /// It has none yet.
    Derived,
    /// With this header, which is kept alive, if `new.target` has the prototype with this shape.
    #[allow(missing_docs)]
    Known { header: u64, prototype: u64 },
    /// From [`Helpers::instance`](crate::Helpers::instance).
    Unknown,
}

/// What a call has called.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Call {
    /// The most frequent first. With none, any closure is expected.
    pub callees: Vec<Callee>,
    /// The built-in function that is expected instead, and the address of a word that holds it.
    pub intrinsic: Option<(Intrinsic, u64)>,
    /// The same for the receiver of [`Intrinsic::Call`].
    pub forwarded: Option<(Intrinsic, u64)>,
    /// For `new`.
    pub construction: Option<Construction>,
    /// Those in which the method has been found, for a call of any closure.
    pub places: Option<Places>,
}
