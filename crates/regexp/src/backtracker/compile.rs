//! From a syntax tree to ops.

use std::slice;

use oxc_regular_expression::ast::{
    BoundaryAssertionKind, Disjunction, LookAroundAssertion, LookAroundAssertionKind, Pattern, Quantifier,
    Term,
};

use super::{Address, Backtracker, Guard, Loop, Op, Register, Run};
use crate::outline::{Outline, is_nullable, unescape};
use crate::set::{Set, is_narrow};
use crate::start::Start;
use crate::syntax::Source;
use crate::{Error, Flags};

impl Backtracker {
    pub(crate) fn new(pattern: &Pattern<'_>, source: &Source, outline: &Outline) -> Result<Self, Error> {
        let groups = outline.groups();
        let mut compiler = Compiler {
            source,
            outline,
            ops: Vec::with_capacity(source.text.len().min(64)),
            registers: 2 * groups as u32,
            backward: false,
        };
        compiler.choice(&pattern.body)?;
        compiler.ops.push(Op::Done);
        let (start, registers) = (Start::of_choice(&pattern.body, source), compiler.registers as usize);
        let few = start.as_ref().and_then(|start| start.few());
        Ok(Self { ops: compiler.ops, flags: source.flags, groups, registers, start, few })
    }
}

struct Compiler<'a> {
    source: &'a Source,
    outline: &'a Outline,
    ops: Vec<Op>,
    registers: Register,
    /// Whether this part is in a look-behind, and so is matched from its end.
    backward: bool,
}

impl Compiler<'_> {
    fn here(&self) -> Address {
        self.ops.len() as Address
    }

    /// Leaves room for an op whose target is not known yet.
    fn reserve(&mut self) -> usize {
        self.ops.push(Op::Done);
        self.ops.len() - 1
    }

    fn guard(&self, terms: &[Term<'_>]) -> Guard {
        if self.backward { None } else { Start::of_sequence(terms, self.source) }
    }

    /// The first register of the first group from this place in the pattern on.
    fn register_at(&self, offset: u32) -> Register {
        2 + 2 * self.outline.openings.partition_point(|&opening| opening < offset) as Register
    }

    fn choice(&mut self, choice: &Disjunction<'_>) -> Result<(), Error> {
        let Some((last, others)) = choice.body.split_last() else { return Ok(()) };
        let mut exits = Vec::new();
        for sequence in others {
            let fork = self.reserve();
            self.sequence(&sequence.body)?;
            exits.push(self.reserve());
            self.ops[fork] = Op::Fork { or: self.here(), guard: self.guard(&sequence.body) };
        }
        self.sequence(&last.body)?;
        exits.into_iter().for_each(|exit| self.ops[exit] = Op::Jump(self.here()));
        Ok(())
    }

    fn sequence(&mut self, terms: &[Term<'_>]) -> Result<(), Error> {
        (0..terms.len()).try_for_each(|index| match self.backward {
            true => self.term(&terms[terms.len() - 1 - index], &[]),
            false => self.term(&terms[index], &terms[index + 1..]),
        })
    }

    fn term(&mut self, term: &Term<'_>, rest: &[Term<'_>]) -> Result<(), Error> {
        let (flags, backward) = (self.source.flags, self.backward);
        let op = match term {
            Term::BoundaryAssertion(assertion) => match assertion.kind {
                BoundaryAssertionKind::Start => Op::Start,
                BoundaryAssertionKind::End => Op::End,
                kind => Op::Boundary {
                    word: Set::of_atom(vec!['\\'.into(), 'w'.into()], flags)?,
                    wanted: kind == BoundaryAssertionKind::Boundary,
                },
            },
            Term::LookAroundAssertion(look) => return self.look(look),
            Term::Quantifier(repeat) => return self.repeat(repeat, rest),
            Term::IgnoreGroup(group) => return self.choice(&group.body),
            Term::CapturingGroup(group) => {
                let start = self.register_at(group.span.start);
                self.ops.push(Op::Mark(start + u32::from(backward)));
                self.choice(&group.body)?;
                Op::Mark(start + u32::from(!backward))
            }
            Term::IndexedReference(reference) => Op::Reference { groups: [reference.index].into(), backward },
            Term::NamedReference(reference) => {
                let name = unescape(reference.name.as_str());
                let named = self.outline.names.iter().filter(|(other, _)| *other == name);
                Op::Reference { groups: named.map(|&(_, group)| group as u32).collect(), backward }
            }
            Term::Character(character)
                if character.value < 0xd800 && !backward && !flags.has(Flags::IGNORE_CASE) =>
            {
                Op::Unit(character.value as u16)
            }
            _ => Op::Set { set: Set::of(term, self.source)?, backward },
        };
        self.ops.push(op);
        Ok(())
    }

    fn look(&mut self, look: &LookAroundAssertion<'_>) -> Result<(), Error> {
        use LookAroundAssertionKind::{Lookahead, Lookbehind, NegativeLookbehind};
        let (op, behind) = (self.reserve(), matches!(look.kind, Lookbehind | NegativeLookbehind));
        let outer = std::mem::replace(&mut self.backward, behind);
        self.choice(&look.body)?;
        self.ops.push(Op::Done);
        self.backward = outer;
        let guard = if behind { None } else { Start::of_choice(&look.body, self.source) };
        self.ops[op] =
            Op::Look { wanted: matches!(look.kind, Lookahead | Lookbehind), next: self.here(), guard };
        Ok(())
    }

    fn repeat(&mut self, repeat: &Quantifier<'_>, rest: &[Term<'_>]) -> Result<(), Error> {
        let [min, max] = [Some(repeat.min), repeat.max]
            .map(|bound| bound.and_then(|bound| bound.try_into().ok()).unwrap_or(u32::MAX));
        let body = &repeat.body;
        if is_nullable(body) {
            return self.counted(repeat, min, max);
        }
        if !matches!(body, Term::CapturingGroup(_) | Term::IgnoreGroup(_)) {
            let (set, follow) = (Set::of(body, self.source)?, self.guard(rest));
            let possessive = follow.as_ref().is_some_and(|follow| {
                (!follow.wide || is_narrow(body, self.source.flags))
                    && set.latin1.iter().zip(&follow.latin1).fold(true, |apart, (a, b)| apart & !(a & b))
            });
            let (greedy, backward) = (repeat.greedy, self.backward);
            self.ops.push(Op::Run(Run { set, min, max, greedy, backward, possessive, follow }.into()));
            return Ok(());
        }
        if !matches!((min, max), (0, 1) | (0 | 1, u32::MAX)) {
            return self.counted(repeat, min, max);
        }
        let (entry, head) = ((min == 1).then(|| self.reserve()), self.here());
        let fork = self.reserve_fork(repeat);
        entry.into_iter().for_each(|entry| self.ops[entry] = Op::Jump(self.here()));
        self.iteration(repeat)?;
        self.ops.extend((max > 1).then_some(Op::Jump(head)));
        self.fill_fork(fork, repeat, rest);
        Ok(())
    }

    fn counted(&mut self, repeat: &Quantifier<'_>, min: u32, max: u32) -> Result<(), Error> {
        let of = Loop { count: self.registers, min, max };
        self.registers += 2;
        self.ops.push(Op::Clear(of.count, of.count + 1));
        let (head, fork, body) = (self.reserve(), self.reserve_fork(repeat), self.here());
        self.ops.push(Op::Mark(of.count + 1));
        self.iteration(repeat)?;
        self.ops.extend([Op::Iterated(of), Op::Jump(head as Address)]);
        self.ops[head] = Op::Count { of, body, exit: self.here() };
        self.fill_fork(fork, repeat, &[]);
        Ok(())
    }

    fn iteration(&mut self, repeat: &Quantifier<'_>) -> Result<(), Error> {
        let (first, last) = (self.register_at(repeat.span.start), self.register_at(repeat.span.end));
        self.ops.extend((first < last).then_some(Op::Clear(first, last)));
        self.term(&repeat.body, &[])
    }

    /// Leaves room for the choice between the iteration that follows and the end of the loop.
    fn reserve_fork(&mut self, repeat: &Quantifier<'_>) -> usize {
        let fork = self.reserve();
        self.ops.extend((!repeat.greedy).then_some(Op::Done));
        fork
    }

    /// Fills that room, at the end of the loop.
    fn fill_fork(&mut self, fork: usize, repeat: &Quantifier<'_>, rest: &[Term<'_>]) {
        if repeat.greedy {
            self.ops[fork] = Op::Fork { or: self.here(), guard: self.guard(slice::from_ref(&repeat.body)) };
        } else {
            self.ops[fork] = Op::Fork { or: fork as Address + 2, guard: self.guard(rest) };
            self.ops[fork + 1] = Op::Jump(self.here());
        }
    }
}
