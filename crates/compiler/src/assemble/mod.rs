//! Collects the instructions of one function, and follows control flow while it does.
//!
//! Code is emitted in source order and loops are entered only at the top, so what holds on every
//! path to an instruction is known by the time that it is emitted. Code that no path reaches is dropped.

mod jumps;
mod tidy;

use hidden_class_bytecode::{Handler, Instruction, Label, Register};

use jumps::opposite;

/// Room for this many instructions saves most functions from growing.
const USUAL_LEN: usize = 40;

/// One fact that stays true once it is, such as "this `var` has been assigned".
#[derive(Clone, Copy)]
pub struct Fact(u8);

impl Fact {
    /// The fact numbered `index`, if that many can be followed.
    pub fn new(index: usize) -> Option<Self> {
        (index < u128::BITS as usize).then_some(Self(index as u8))
    }
}

/// The facts that hold on every path to a point, or `None` if there is no path.
#[derive(Clone, Copy)]
pub struct Flow(Option<u128>);

impl Flow {
    const UNREACHABLE: Self = Self(None);

    fn merge(&mut self, other: Self) {
        self.0 = match (self.0, other.0) {
            (Some(ours), Some(theirs)) => Some(ours & theirs),
            (ours, theirs) => ours.or(theirs),
        };
    }
}

/// Room for an instruction that may turn out to be needed.
#[derive(Clone, Copy)]
pub struct Gap(Option<usize>);

/// The body of a function. Until [`Assembler::finish`], its labels are numbers in a table.
#[derive(Default)]
pub struct Code {
    pub instructions: Vec<Instruction>,
    pub positions: Vec<u32>,
    pub handlers: Vec<Handler>,
}

pub struct Assembler {
    code: Code,
    /// For each label, the instruction that it is bound to and the flow of the jumps to it.
    labels: Vec<(Label, Flow)>,
    flow: Flow,
    has_gaps: bool,
    /// Whether some code has been taken for reachable before any jump to it was seen.
    has_entries: bool,
    /// The source position of the instructions emitted from now on.
    pub position: u32,
}

impl Assembler {
    pub fn new(position: u32) -> Self {
        let (instructions, positions) = (Vec::with_capacity(USUAL_LEN), Vec::with_capacity(USUAL_LEN));
        let code = Code { instructions, positions, handlers: Vec::new() };
        Self {
            code,
            labels: Vec::with_capacity(USUAL_LEN / 4),
            flow: Flow(Some(0)),
            has_gaps: false,
            has_entries: false,
            position,
        }
    }

    pub fn emit(&mut self, instruction: Instruction) {
        if !self.is_reachable() {
            return;
        }
        if let Some(target) = instruction.target() {
            self.labels[target.0 as usize].1.merge(self.flow);
        }
        if !instruction.falls_through() {
            self.flow = Flow::UNREACHABLE;
        }
        self.code.instructions.push(instruction);
        self.code.positions.push(self.position);
    }

    /// Emits the conditional `jump`, or its opposite if `sense` is false.
    pub fn branch(&mut self, sense: bool, mut jump: Instruction) {
        if !sense {
            jump = jump.target().and_then(|target| opposite(jump, target)).expect("a conditional jump");
        }
        self.emit(jump);
    }

    /// Leaves a gap, which vanishes unless it is filled.
    pub fn gap(&mut self) -> Gap {
        self.has_gaps = true;
        let gap = Gap(self.is_reachable().then_some(self.code.instructions.len()));
        self.emit(Instruction::Move { dst: Register::THIS, src: Register::THIS });
        gap
    }

    /// Fills a gap with an instruction that does not jump.
    pub fn fill(&mut self, gap: Gap, instruction: Instruction) {
        if let Some(at) = gap.0 {
            self.code.instructions[at] = instruction;
        }
    }

    pub fn label(&mut self) -> Label {
        self.labels.push((Label(0), Flow::UNREACHABLE));
        Label(self.labels.len() as u32 - 1)
    }

    pub fn bind(&mut self, label: Label) {
        let (at, flow) = &mut self.labels[label.0 as usize];
        *at = Label(self.code.instructions.len() as u32);
        self.flow.merge(*flow);
    }

    /// A label bound to the next instruction.
    pub fn here(&mut self) -> Label {
        let label = self.label();
        self.bind(label);
        label
    }

    /// Like `here`, for code that an exception or a jump not yet emitted enters with at least `flow`.
    pub fn entry(&mut self, flow: Flow) -> Label {
        self.has_entries = true;
        self.flow.merge(flow);
        self.here()
    }

    /// Adds a handler. One that another encloses must be added before it.
    pub fn handler(&mut self, handler: Handler) {
        self.code.handlers.push(handler);
    }

    pub fn flow(&self) -> Flow {
        self.flow
    }

    pub fn is_reachable(&self) -> bool {
        self.flow.0.is_some()
    }

    pub fn knows(&self, fact: Fact) -> bool {
        self.flow.0.is_none_or(|facts| facts & (1 << fact.0) != 0)
    }

    pub fn learn(&mut self, fact: Fact) {
        self.flow.0 = self.flow.0.map(|facts| facts | (1 << fact.0));
    }

    pub fn finish(mut self) -> Code {
        let has_labels = !self.labels.is_empty();
        if has_labels {
            self.code.relabel(|label| self.labels[label.0 as usize].0);
        }
        if self.has_gaps {
            self.code.close_gaps();
        }
        if has_labels {
            self.code.tidy(self.has_entries);
        }
        // It may be kept for long.
        let Code { instructions, positions, handlers } = self.code;
        Code { instructions: instructions.to_vec(), positions: positions.to_vec(), handlers }
    }
}
