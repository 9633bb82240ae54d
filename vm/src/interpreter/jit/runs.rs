//! The part of a snapshot for a run of accesses to one object of many shapes: they share one probe.

use hidden_class_bytecode::{Instruction, Register};
use hidden_class_heap::{Js, Key};
use hidden_class_ic::{Column, Model, Rows, row};
use hidden_class_jit::{Detail, Op, Others, Probe, RowTable};
use hidden_class_shapes::ShapeId;

use super::helpers::address;
use super::snapshot::Camera;

/// With fewer accesses, each is as quick with its key's table, unless that key may be absent.
const SHORTEST: usize = 3;

// The code takes any byte below an object's capacity for a slot.
const _: () = assert!(crate::object::MAX_CAPACITY <= row::ABSENT as usize);

/// An access that a row could answer.
pub(super) struct Candidate {
    pub(super) index: usize,
    pub(super) column: Column<Key>,
    pub(super) spilled: bool,
    /// Those that its site has answers for.
    pub(super) shapes: Vec<ShapeId>,
}

/// The shape of a lazy object does not tell which keys it lacks.
pub(super) fn find_row(model: &mut Model<Js>, rows: &Rows<Js>, shape: ShapeId) -> u64 {
    let is_truthful = model.shapes().get(shape).is_ok_and(|view| !view.tag().class().lazy);
    if is_truthful { model.row(rows, shape) } else { u64::from_le_bytes([row::OTHER; row::COLUMNS]) }
}

fn object_of(instruction: Instruction) -> Option<Register> {
    use Instruction::*;
    match instruction {
        GetField { object, .. } | SetField { object, .. } | HasField { object, .. } => Some(object),
        _ => None,
    }
}

/// Whether the code is likely to run a script here, after which it knows no object's shape.
fn ends_runs(instruction: Instruction, op: &Op) -> bool {
    let is_direct =
        matches!(&op.detail, Detail::Call(call) if call.intrinsic.is_some() && call.callees.is_empty());
    op.reached
        && !is_direct
        && matches!(instruction, Instruction::Call { .. } | Instruction::CallFunction { .. })
}

impl Camera<'_> {
    /// Gives rows to the candidates among the ops of a plan.
    pub(super) fn share_probes(&mut self, code: &[Instruction], ops: &mut [Op]) {
        let (mut open, mut ended, mut from) = (Vec::<Vec<Candidate>>::new(), Vec::new(), 0);
        for candidate in std::mem::take(&mut self.candidates) {
            let Some(object) = object_of(code[candidate.index]) else { continue };
            if (from..candidate.index).any(|index| ends_runs(code[index], &ops[index])) {
                ended.append(&mut open);
            }
            from = candidate.index;
            let takes = |run: &&mut Vec<Candidate>| {
                run.len() < row::COLUMNS && object_of(code[run[0].index]) == Some(object)
            };
            match open.iter_mut().find(takes) {
                Some(run) => run.push(candidate),
                None => open.push(vec![candidate]),
            }
        }
        let may_be_absent = |it: &Candidate| matches!(it.column, Column::LoadOrAbsent(_));
        for run in ended.into_iter().chain(open) {
            if run.len() >= SHORTEST || run.iter().any(may_be_absent) {
                let (table, spilled) = (self.rows(&run), run.iter().any(|it| it.spilled));
                for (candidate, column) in run.iter().zip(0..) {
                    let op = &mut ops[candidate.index];
                    let Detail::Access(access) = &mut op.detail else { continue };
                    access.others = Others::Row { table, column, spilled, absent: may_be_absent(candidate) };
                    op.careful = false;
                }
            }
        }
    }

    fn rows(&mut self, run: &[Candidate]) -> RowTable {
        let rows = Box::new(Rows::new(run.iter().map(|it| it.column).collect()));
        // Sites share their keys' tables, so the shortest list has the fewest shapes that never come here.
        for &shape in run.iter().map(|it| &it.shapes).min_by_key(|shapes| shapes.len()).into_iter().flatten()
        {
            find_row(&mut self.vm.heap.model, &rows, shape);
        }
        let probe = Some(Probe::suiting(rows.layout().get()))
            .filter(|&probe| probe != Probe::Span || rows.count() < usize::from(u8::MAX / 2));
        let table = RowTable {
            owner: address(&*rows),
            layout: address(rows.layout()),
            start: address(rows.start()),
            probe: probe.unwrap_or(Probe::General),
        };
        self.grounds.rows.push(rows);
        table
    }
}
