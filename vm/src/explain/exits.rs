//! Recording what the JIT does with each function.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use hidden_class_bytecode::{FunctionKind, Instruction};
use hidden_class_ic::explain::Position;
use hidden_class_jit::Reason;

use super::{Departure, Exit, Explainer};
use crate::interpreter::Code;

/// By the positions at which a function starts and ends.
#[derive(Default)]
pub(crate) struct Departures(BTreeMap<(Position, u32), Departure>);

fn words(reason: Reason, instruction: &Instruction) -> (&'static str, &'static str) {
    use Instruction::*;
    match (reason, instruction) {
        (Reason::Unreached, _) => ("unreached", "this code had not run while the function was watched"),
        (Reason::Invalidated, _) => ("prototype", "a prototype or the set of global names had changed"),
        (
            _,
            GetField { .. }
            | GetLength { .. }
            | GetMethod { .. }
            | GetSuperField { .. }
            | GetPrototype { .. }
            | HasField { .. }
            | SetField { .. }
            | DefineField { .. }
            | GetPrivate { .. }
            | SetPrivate { .. }
            | DefinePrivate { .. }
            | CheckPrivate { .. }
            | InstanceOf { .. }
            | ForInStart { .. }
            | ForInNext { .. },
        ) => ("shape", "it met a shape, or a type of value, that it was not compiled for"),
        (_, Call { .. } | CallFunction { .. } | Construct { .. } | ConstructSuper { .. }) => {
            ("callee", "the call had another target, or other types of argument, than before")
        }
        (_, GetKeyed { .. } | SetKeyed { .. } | HasKeyed { .. }) => {
            ("element", "an element was missing, or the key or the object was of another sort")
        }
        _ => ("type", "a value had another type than before, or an integer overflowed"),
    }
}

impl Explainer {
    /// The record of a function, if departures are being recorded.
    pub(crate) fn departure(&mut self, code: &Code) -> Option<&mut Departure> {
        let (departures, span) = (self.departures.as_mut()?, code.function().span);
        let start = self.sources.position(&code.unit, span.start)?;
        Some(departures.0.entry((start, span.end)).or_insert_with(|| Departure {
            function: if code.function().kind == FunctionKind::Script {
                "(top level)".into()
            } else {
                code.name()
            },
            location: code.unit.source.location(span.start),
            compiled: 0,
            discarded: 0,
            refusal: None,
            exits: Vec::new(),
        }))
    }

    /// Notes that `code` was left at an instruction of `guarded`, whose offset in the source is given.
    pub(crate) fn exit(
        &mut self,
        code: &Code,
        guarded: &Code,
        (instruction, offset): (&Instruction, u32),
        reason: Reason,
    ) {
        let Some(Departure { exits, .. }) = self.departure(code) else { return };
        let ((kind, reason), location) = (words(reason, instruction), guarded.unit.source.location(offset));
        match exits.iter_mut().find(|exit| exit.kind == kind && exit.location == location) {
            Some(exit) => exit.count += 1,
            None => exits.push(Exit { location, kind, reason, count: 1 }),
        }
    }

    pub(crate) fn departures(&self) -> Vec<Departure> {
        let all = self.departures.iter().flat_map(|departures| departures.0.values());
        let mut left: Vec<_> =
            all.filter(|it| it.refusal.is_some() || !it.exits.is_empty()).cloned().collect();
        left.iter_mut().for_each(|it| it.exits.sort_by_key(|exit| Reverse(exit.count)));
        left.sort_by_key(|it| {
            Reverse((it.refusal.is_some(), it.exits.iter().map(|exit| exit.count).sum::<u64>()))
        });
        left
    }
}
