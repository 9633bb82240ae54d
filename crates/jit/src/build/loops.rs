//! The heads of loops. Each is built on the guess that what is known on the way in stays true. The way back
//! checks that, and widens the guess for the next pass where it was wrong.

use hidden_class_bytecode::Use;
use rustc_hash::FxHashMap;

use super::Builder;
use super::edges::Edge;
use crate::Types;
use crate::graph::Node;
use crate::state::{Field, Repr, Slot, State, Val};

/// How a register differs on the way back.
#[derive(Clone, Copy, Default, PartialEq)]
struct Change {
    /// It has another value.
    varies: bool,
    /// Only the frame has it.
    framed: bool,
    /// The frame does not have it.
    dirty: bool,
    double: bool,
    lost_twin: bool,
    lost_layout: bool,
    types: Types,
}

#[derive(Clone, Default, PartialEq)]
struct Guess {
    registers: Vec<Change>,
    lost_fields: Vec<Field>,
    lost_validation: bool,
}

#[derive(Default)]
pub(super) struct Loops {
    /// By the path of the instance, and the node.
    guesses: FxHashMap<(u64, Node), Guess>,
    /// Whether this pass has found one wrong.
    pub(super) widened: bool,
}

#[derive(Clone)]
pub(super) struct Head {
    block: cranelift_codegen::ir::Block,
    state: State,
    phis: Vec<usize>,
}

/// Whether `val` is known to have the twin, and to have the layout, that `expected` has.
fn keeps(val: Val, expected: Val) -> (bool, bool) {
    let layout =
        expected.layout.is_none_or(|expected| val.layout.is_some_and(|layout| layout.within(expected)));
    (expected.twin.is_none() || val.twin == expected.twin, layout)
}

impl Builder<'_> {
    /// To save a pass, whatever the loop's instructions write is taken to vary.
    fn first_guess(&self) -> Guess {
        let (instance, mut registers) =
            (self.instance(), vec![Change::default(); self.state.registers.len()]);
        let own = &mut registers[instance.base..];
        for index in instance.graph.loop_around(self.index()).into_iter().flatten() {
            instance.plan.uses(index, &mut |how, run| {
                own[run]
                    .iter_mut()
                    .for_each(|change| change.varies |= how != Use::Read && instance.plan.ops[index].reached);
            });
        }
        Guess { registers, ..Guess::default() }
    }

    pub(super) fn open_loop(&mut self) {
        let (level, index) = (self.instances.len() - 1, self.index());
        self.instances[level].prune(&mut self.state, index);
        let (base, graph, key) =
            (self.instance().base, self.instance().graph, (self.instance().path, self.instance().node));
        let guess = self.loops.guesses.get(&key).cloned().unwrap_or_else(|| self.first_guess());
        // A loop is not cold for being entered from a cold block.
        let block = self.function.dfg.make_block();
        self.function.layout.append_block(block);
        let (mut state, mut phis) = (self.state.clone(), Vec::new());
        (state.checkpoint, state.fresh) = (None, None);
        state.validated &= !guess.lost_validation;
        state.loads.retain(|load| !guess.lost_fields.contains(&load.field));
        for (register, (slot, change)) in state.registers.iter_mut().zip(&guess.registers).enumerate() {
            if register >= base && !graph.is_live(index, register - base) {
                continue;
            }
            let val = &mut slot.val;
            val.types |= change.types;
            val.twin = val.twin.filter(|_| !change.lost_twin);
            val.layout = val.layout.filter(|_| !change.lost_layout);
            if change.framed && !change.dirty {
                self.flush(register);
                *slot = Slot { val: Val { repr: Repr::Frame, twin: None, ..*val }, stored: true };
            } else if change.varies {
                let double = change.double || matches!(val.repr, Repr::Double(_));
                *slot = Slot { val: self.phi(block, val.types, double), stored: false };
                phis.push(register);
            } else if val.repr != Repr::Frame {
                slot.stored &= !change.dirty;
            }
        }
        self.pass(block, &state, &phis);
        self.loops.guesses.insert(key, guess);
        self.instances[level].heads.insert(key.1, Head { block, state: state.clone(), phis });
        self.attach(Edge { block, state });
        self.poll();
    }

    pub(super) fn close_loop(&mut self, level: usize, node: Node) {
        let instance = &self.instances[level];
        instance.prune(&mut self.state, node / 2);
        let (head, state) = (instance.heads[&node].clone(), &self.state);
        let guess = self.loops.guesses.get_mut(&(instance.path, node)).expect("its head has been built");
        let before = guess.clone();
        guess.lost_validation |= head.state.validated && !state.validated;
        for load in &head.state.loads {
            let kept = |val: Val| {
                val.repr == load.val.repr
                    && val.types.within(load.val.types)
                    && keeps(val, load.val) == (true, true)
            };
            guess
                .lost_fields
                .extend((!state.recall(load.cell, load.field).is_some_and(kept)).then_some(load.field));
        }
        for (register, change) in guess.registers.iter_mut().enumerate() {
            let (expected, Slot { val, stored }) =
                (head.state.registers[register], state.registers[register]);
            if !val.types.within(expected.val.types) {
                change.types |= val.types;
            }
            let (twin, layout) = keeps(val, expected.val);
            (change.lost_twin, change.lost_layout) =
                (change.lost_twin || !twin, change.lost_layout || !layout);
            change.dirty |= expected.stored && !stored;
            change.framed |= val.repr == Repr::Frame && expected.val.repr != Repr::Frame && !change.dirty;
            if head.phis.binary_search(&register).is_ok() {
                let is_word = matches!(expected.val.repr, Repr::Word(_));
                change.double |= is_word
                    && matches!(val.repr, Repr::Double(_))
                    && expected.val.types.within(Types::NUMBER);
            } else if expected.val.repr == Repr::Frame {
                change.varies |= !stored;
            } else {
                change.varies |= val.repr != expected.val.repr && (val.repr != Repr::Frame || change.dirty);
            }
        }
        if *guess == before {
            self.pass(head.block, &head.state, &head.phis);
        } else {
            self.loops.widened = true;
        }
    }
}
