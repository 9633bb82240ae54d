//! The part of a snapshot that describes calls, and chooses the functions that may be inlined.

use hidden_class_bytecode::FunctionKind;
use hidden_class_heap::{Boxed, Instance, Object, Value};
use hidden_class_jit::{Call, Callee, Construction, Detail, Intrinsic};
use hidden_class_shapes::ShapeId;

use super::profile::{Note, Target, Weak};
use super::snapshot::Camera;
use crate::function::Native;
use crate::interpreter::Code;
use crate::value_class::unchecked_class;

/// The most instructions, of those that have run, of a function that is inlined: where it is called seldom,
/// and where it is called in at least one of `OFTEN` runs of its caller.
const SMALL: usize = 12;
const MEDIUM: usize = 80;
const OFTEN: u32 = 4;
const MAX_DEPTH: usize = 5;
/// The most instructions of all the functions that are chosen, small ones apart.
const MAX_CHOSEN: usize = 500;
/// The same for the small ones, in a function that has yet to show that it is worth more.
const MAX_LEAN: usize = 60;

impl Camera<'_> {
    /// The plan of a function that is called this many times, if it is worth having one.
    fn choose(&mut self, code: Boxed<Code>, count: u32) -> Option<usize> {
        let notes = code.tiers.warm()?.notes.borrow();
        let (size, depth) = (notes.iter().filter(|note| note.count > 0).count(), self.depths[self.plan] + 1);
        let is_worth = size <= SMALL || (size <= MEDIUM && count.saturating_mul(OFTEN) >= self.entries);
        (is_worth && notes[0].count > 0 && !code.function().kind.is_resumable()).then_some(())?;
        self.grounds.plans.iter().position(|(known, _)| std::ptr::eq(&**known, &*code)).or_else(|| {
            (depth <= MAX_DEPTH && (size <= SMALL || self.size + size <= MAX_CHOSEN)).then_some(())?;
            ((size <= SMALL && self.size + size <= MAX_LEAN) || self.can_afford()).then_some(())?;
            self.size += size;
            self.depths.push(depth);
            self.grounds.plans.push((code, Vec::new()));
            Some(self.depths.len() - 1)
        })
    }

    fn callee(&mut self, target: &Target, constructing: bool) -> Option<Callee> {
        let Target { code, closure, count } = *target;
        let (function, is_class) = (code.function(), code.is_class());
        (code.is_linked() && if constructing { function.kind.is_constructor() } else { !is_class })
            .then_some(())?;
        let closure = closure.filter(|closure| closure.get().is_some());
        Some(Callee {
            code: self.keep(code),
            closure: closure.map(|closure| self.hold(closure)),
            parameters: function.parameters,
            registers: function.registers,
            plan: self.choose(code, count),
        })
    }

    fn hold(&mut self, weak: Weak) -> u64 {
        self.keep(weak.0);
        weak.address()
    }

    /// A getter or a setter. It is told by its code, which is the same in each snapshot.
    pub(super) fn closure(&mut self, closure: Object, note: &Note) -> Option<Callee> {
        self.callee(&Target { code: Code::of(closure)?, closure: None, count: note.count }, false)
    }

    fn intrinsic(&mut self, function: Object) -> Option<Intrinsic> {
        if let Some(class) = unchecked_class(function.into()) {
            return Instance::in_word(class, Value::int(0)).map(|_| Intrinsic::Make(class.0));
        }
        let native = Native::of(function)?;
        self.vm.jit.intrinsics.iter().find(|known| known.0 == native).map(|known| known.1)
    }

    pub(super) fn call(&mut self, note: &Note) -> Option<Call> {
        let (mut call, Some(objects)) = (Call::default(), note.objects.as_deref()) else {
            return Some(Call::default());
        };
        match objects.special {
            Some((function, false)) if let Some(closure) = objects.stand_in => {
                self.can_afford().then_some(())?;
                let target = Target { code: Code::of(closure)?, closure: None, count: note.count };
                call.callees.push(self.callee(&target, false).filter(|callee| callee.plan.is_some())?);
                call.intrinsic = Some((Intrinsic::StandIn(self.keep(closure)), self.hold(function)));
                return Some(call);
            }
            Some((function, false)) => {
                call.intrinsic = Some((self.intrinsic(function.get()?)?, self.hold(function)))
            }
            Some((_, true)) if objects.targets.is_empty() => return None,
            Some((_, true)) => return Some(call),
            None => {}
        }
        if objects.targets.is_empty() && call.intrinsic.is_some_and(|it| it.0 == Intrinsic::Call) {
            // The types that have been noted are those of other arguments, which the rest would go by.
            let function = objects.forwarded.filter(|&(_, varies)| !varies)?.0;
            let intrinsic = self.intrinsic(function.get()?).filter(|&it| it == Intrinsic::HasOwnProperty)?;
            call.forwarded = Some((intrinsic, self.hold(function)));
        } else if !objects.many && !objects.odd {
            let mut targets: Vec<_> = objects.targets.iter().collect();
            targets.sort_by_key(|target| std::cmp::Reverse(target.count));
            call.callees = targets.iter().map(|target| self.callee(target, false)).collect::<Option<_>>()?;
            // Telling them apart pays only if some are inlined.
            if call.callees.len() > 1 && call.callees.iter().all(|callee| callee.plan.is_none()) {
                call.callees.clear();
            }
        }
        Some(call)
    }

    pub(super) fn construction(&mut self, note: &Note) -> Option<Detail> {
        let objects = note.objects.as_deref().filter(|objects| !objects.odd)?;
        let [target] = &objects.targets[..] else { return None };
        let only =
            objects.special.filter(|&(_, varies)| !varies).and_then(|(new_target, _)| new_target.get());
        let construction = match only.map(Object::instances) {
            _ if target.code.function().kind == FunctionKind::DerivedConstructor => Construction::Derived,
            Some((header, prototype)) if prototype != ShapeId::NONE => match self.keep_header(header) {
                Some(header) => Construction::Known { header, prototype: prototype.to_bits() },
                None => Construction::Unknown,
            },
            _ => Construction::Unknown,
        };
        let callees = vec![self.callee(target, true)?];
        Some(Detail::Call(Call { callees, construction: Some(construction), ..Call::default() }))
    }
}
