//! From bytecode to Cranelift's intermediate code, in one walk that carries a [`State`] along.
//!
//! Each instruction's method makes all its guards before it changes anything, and ends by going to a
//! successor. If it gives `None` instead, the instruction goes to its step.

mod allocate;
mod arithmetic;
mod calls;
mod compare;
mod computed;
mod edges;
mod elements;
mod exits;
mod instruction;
mod intrinsics;
mod loops;
mod memory;
mod properties;
mod step;
mod tables;
mod values;
mod variables;

use std::cell::OnceCell;
use std::hash::BuildHasher;

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self, Block, Function, InstBuilder};
use cranelift_codegen::isa::CallConv;
use hidden_class_bytecode::{Instruction, Register};
use rustc_hash::{FxBuildHasher, FxHashMap};

use self::calls::Site;
use self::edges::Edge;
use self::loops::{Head, Loops};
use crate::graph::{Graph, Node};
use crate::state::{Checkpoint, Slot, State};
use crate::{Error, Exit, Guard, Op, Plan, Reason, Runtime, Snapshot, backend};

/// A loop is built on guesses about its later turns, and again if one was wrong. A few times is usual.
const MAX_PASSES: usize = 24;
/// The most registers, summed over the nodes of a pass. Each node may keep a copy of the state.
const MAX_WORK: usize = 1 << 20;

/// One function's part in the code: the one being compiled, or a copy of one that is inlined.
struct Instance<'a> {
    number: usize,
    plan: &'a Plan,
    graph: &'a Graph,
    /// Its first register.
    base: usize,
    /// The node at hand.
    node: Node,
    /// Tells it from every other, in the same way in each pass.
    path: u64,
    /// The edges that lead to nodes still to come.
    pending: FxHashMap<Node, Vec<Edge>>,
    heads: FxHashMap<Node, Head>,
    /// Where it is inlined.
    site: Option<Site>,
}

impl Instance<'_> {
    fn top(&self) -> usize {
        self.base + usize::from(self.plan.function().registers)
    }
}

/// Where the guards of the instruction at hand go.
#[derive(Default)]
struct Misses {
    /// To the step, with the state from before the instruction.
    fallback: Option<Edge>,
    /// The last block made to leave the code.
    stub: Option<(Checkpoint, Reason, Block)>,
}

struct Builder<'a> {
    snapshot: &'a Snapshot,
    runtime: &'a Runtime,
    trampoline: u64,
    /// By plan.
    graphs: &'a [OnceCell<Graph>],
    loops: &'a mut Loops,
    function: Function,
    block: Block,
    state: State,
    /// The address of register zero.
    frame: ir::Value,
    /// From the outermost.
    instances: Vec<Instance<'a>>,
    misses: Misses,
    guards: Vec<Guard>,
    exits: Vec<Exit>,
    /// The blocks that end every exit, and every throw that nothing here catches.
    leave: Block,
    rethrow: Block,
    signatures: Vec<ir::SigRef>,
    /// The registers that need room.
    extent: usize,
    /// Whether the code may run another function.
    calls: bool,
    /// The instructions that have been inlined.
    inlined: usize,
    work: usize,
    tangled: bool,
}

pub(crate) fn function(
    snapshot: &Snapshot,
    trampoline: u64,
) -> Result<(Function, Vec<Guard>, Vec<Exit>), Error> {
    let graphs: Vec<_> = snapshot.plans.iter().map(|_| OnceCell::new()).collect();
    let mut loops = Loops::default();
    for _ in 0..MAX_PASSES {
        let mut builder = Builder::new(snapshot, trampoline, &graphs, &mut loops);
        let start = builder.block;
        builder.run(0, 0, None);
        if std::mem::take(&mut builder.loops.widened) && builder.work <= MAX_WORK {
            continue;
        } else if builder.tangled {
            break;
        }
        builder.finish(start);
        return Ok((builder.function, builder.guards, builder.exits));
    }
    Err(Error::TooComplex)
}

impl<'a> Builder<'a> {
    fn new(
        snapshot: &'a Snapshot,
        trampoline: u64,
        graphs: &'a [OnceCell<Graph>],
        loops: &'a mut Loops,
    ) -> Self {
        let mut function = Function::new();
        function.signature = backend::signature(CallConv::SystemV, 2, 1);
        let [entry, block, leave, rethrow] = [(); 4].map(|()| function.dfg.make_block());
        [entry, block, leave, rethrow].into_iter().for_each(|block| function.layout.append_block(block));
        [leave, rethrow].into_iter().for_each(|block| function.layout.set_cold(block));
        let [frame, _vm] = [(); 2].map(|()| function.dfg.append_block_param(entry, I64));
        let registers = usize::from(snapshot.plans[0].function().registers);
        Self {
            snapshot,
            runtime: &snapshot.runtime,
            trampoline,
            graphs,
            loops,
            function,
            block,
            state: State { registers: vec![Slot::UNKNOWN; registers], ..State::default() },
            frame,
            instances: Vec::new(),
            misses: Misses::default(),
            guards: Vec::new(),
            exits: Vec::new(),
            leave,
            rethrow,
            signatures: Vec::new(),
            extent: registers,
            calls: false,
            inlined: 0,
            work: 0,
            tangled: false,
        }
    }

    /// Builds a function whose frame starts at `base`, from the block at hand.
    fn run(&mut self, number: usize, base: usize, site: Option<Site>) {
        let (plans, entry) = (&self.snapshot.plans, if site.is_none() { self.snapshot.entry } else { 0 });
        let graph = self.graphs[number].get_or_init(|| Graph::new(plans, &plans[number], entry));
        let path =
            FxBuildHasher.hash_one((number, self.instances.last().map(|outer| (outer.path, outer.node))));
        let (pending, heads) =
            (FxHashMap::from_iter([(entry * 2, vec![self.detach()])]), FxHashMap::default());
        self.instances.push(Instance {
            number,
            plan: &plans[number],
            graph,
            base,
            node: 0,
            path,
            pending,
            heads,
            site,
        });
        let outer_misses = std::mem::take(&mut self.misses);
        for &node in &graph.order {
            let instance = self.instances.last_mut().expect("one has been pushed");
            let Some(edges) = instance.pending.remove(&node) else { continue };
            instance.node = node;
            self.work += edges[0].state.registers.len();
            if self.work > MAX_WORK {
                self.tangled = true;
                break;
            }
            self.join(edges);
            self.misses = Misses::default();
            if graph.is_head[node] {
                self.open_loop();
            }
            self.build_node();
        }
        self.misses = outer_misses;
        self.tangled |= self.instances.pop().is_some_and(|instance| !instance.pending.is_empty());
    }

    fn build_node(&mut self) {
        if !self.op().reached {
            let exit = self.exit(Reason::Unreached);
            return self.jump(exit, &[]);
        }
        if self.op().careful {
            self.be_careful();
        }
        if self.instruction(self.code()).is_none() {
            self.step();
        }
        if let Some(edge) =
            self.misses.fallback.take().filter(|it| self.function.layout.is_block_inserted(it.block))
        {
            self.attach(edge);
            self.step();
        }
    }

    fn instance(&self) -> &Instance<'a> {
        self.instances.last().expect("a function is being built")
    }

    /// The index of the instruction at hand.
    fn index(&self) -> usize {
        self.instance().node / 2
    }

    fn op(&self) -> &'a Op {
        &self.instance().plan.ops[self.index()]
    }

    fn code(&self) -> Instruction {
        self.instance().plan.body().code[self.index()]
    }

    /// A register of the function at hand, among all.
    fn at(&self, register: Register) -> usize {
        self.instance().base + usize::from(register.0)
    }

    fn cursor(&mut self) -> FuncCursor<'_> {
        FuncCursor::new(&mut self.function).at_bottom(self.block)
    }

    /// A new block, which is `cold` at least if the one at hand is.
    fn new_block(&mut self, cold: bool) -> Block {
        let block = self.function.dfg.make_block();
        self.function.layout.append_block(block);
        if cold || self.function.layout.is_cold(self.block) {
            self.function.layout.set_cold(block);
        }
        block
    }

    fn jump(&mut self, target: Block, arguments: &[ir::Value]) {
        let arguments: Vec<ir::BlockArg> = arguments.iter().map(|&value| value.into()).collect();
        self.cursor().ins().jump(target, &arguments);
    }
}
