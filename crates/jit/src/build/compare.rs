//! Comparisons, and the other tests of a value.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::{self, InstBuilder};
use hidden_class_bytecode::{Register, TypeName};
use hidden_class_heap::layout::{self, INSTANCE_PROTOTYPE, STRING_KEY};
use hidden_class_heap::{Kind, Value};

use super::Builder;
use super::edges::Cond;
use crate::state::{Repr, Val};
use crate::{Detail, Heirs, Types};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Test {
    Loose,
    Strict,
    Order(IntCC),
}

/// What a value is expected to be: what it is known to be, as far as it has been `seen` to.
fn likely(val: Val, seen: Types) -> Types {
    if val.types.meets(seen) { val.types & seen } else { val.types }
}

impl Builder<'_> {
    /// Whether the two have the same bits.
    pub(super) fn is_same(&mut self, [a, b]: [Val; 2]) -> Cond {
        match (a.repr, b.repr) {
            (Repr::Constant(a), Repr::Constant(b)) => Cond::Known(a == b),
            _ if !a.types.meets(b.types) => Cond::Known(false),
            (Repr::Flag(flag), Repr::Constant(Value::TRUE)) => Cond::If(flag),
            _ => {
                let [a, b] = [a, b].map(|val| self.word(val));
                self.compare(IntCC::Equal, a, b)
            }
        }
    }

    /// An order in which an operand that has been missing at times is `undefined`, which is in no order.
    fn compare_optional(&mut self, test: Test, mut operands: [Val; 2]) -> Option<Cond> {
        let mut fails = Cond::Known(false);
        for (val, seen) in operands.iter_mut().zip(self.op().operands) {
            if seen.meets(Types::NULLISH) && seen.meets(Types::NUMBER) && val.types.meets(Types::NULLISH) {
                let missing = self.is_same([*val, Val::constant(Value::UNDEFINED)]);
                let (flag, zero, word) = (self.flag(missing), self.bits(0), self.word(*val));
                *val = Val::word(self.cursor().ins().select(flag, zero, word), val.types | Types::INT);
                fails = self.either(fails, missing);
            }
        }
        let holds = self.compare_numbers(test, operands)?;
        Some(!self.either(fails, !holds))
    }

    fn compare_numbers(&mut self, test: Test, operands: [Val; 2]) -> Option<Cond> {
        let (seen, how) =
            (self.numeric(operands)?, if let Test::Order(how) = test { how } else { IntCC::Equal });
        if Self::are_ints(operands, seen) {
            let [a, b] = self.both(operands, seen, Self::int);
            return Some(self.compare(how, a, b));
        }
        let how = match how {
            IntCC::SignedLessThan => FloatCC::LessThan,
            IntCC::SignedLessThanOrEqual => FloatCC::LessThanOrEqual,
            IntCC::SignedGreaterThan => FloatCC::GreaterThan,
            IntCC::SignedGreaterThanOrEqual => FloatCC::GreaterThanOrEqual,
            _ => FloatCC::Equal,
        };
        let [a, b] = self.both(operands, seen, Self::double);
        Some(Cond::If(self.cursor().ins().fcmp(how, a, b)))
    }

    fn ask_equals(&mut self, operands: [Val; 2]) -> ir::Value {
        let [a, b] = operands.map(|val| self.word(val));
        let answer = self.ask(self.runtime.helpers.strict_equals, a, b, Types::BOOLEAN);
        let equal = self.is_same([answer, Val::constant(true)]);
        self.flag(equal)
    }

    /// Two strings that have both been interned are equal only if their keys are.
    fn compare_strings(&mut self, mut operands: [Val; 2]) -> Cond {
        if let [Some(a), Some(b)] =
            operands.map(|val| val.as_constant().filter(|it| self.runtime.type_names.contains(it)))
        {
            return Cond::Known(a == b);
        }
        operands.iter_mut().for_each(|val| self.require(val, Types::STRING));
        let [a, b] = [0, 1].map(|at| self.address(&mut operands[at]));
        let [a_key, b_key] = [a, b].map(|address| self.load(address, STRING_KEY));
        let least = self.cursor().ins().umin(a_key, b_key);
        let unknown = self.compare_with(IntCC::Equal, least, 0);
        let by_text = |this: &mut Self| {
            let [a, b] = [a, b].map(|address| this.length(address));
            let differ = this.compare(IntCC::NotEqual, a, b);
            this.choose(
                (differ, false),
                |this| this.flag(Cond::Known(false)),
                |this| this.ask_equals(operands),
            )
        };
        Cond::If(
            self.choose((unknown, true), by_text, |this| {
                this.cursor().ins().icmp(IntCC::Equal, a_key, b_key)
            }),
        )
    }

    pub(super) fn test(&mut self, test: Test, lhs: Register, rhs: Register) -> Option<Cond> {
        let mut operands = [self.get(lhs), self.get(rhs)];
        let types = [0, 1].map(|at| likely(operands[at], self.op().operands[at]));
        let all = types[0] | types[1];
        let identities = Types::OBJECT | Types::BOOLEAN | Types::NULLISH;
        if matches!(test, Test::Order(_)) {
            return self.compare_optional(test, operands);
        } else if all.within(Types::NUMBER) {
            return self.compare_numbers(test, operands);
        } else if all == Types::STRING {
            return Some(self.compare_strings(operands));
        } else if let Some(at) = (0..2).find(|&at| types[at] == Types::STRING)
            && (test == Test::Strict || all.within(Types::STRING | Types::NULLISH))
        {
            self.require(&mut operands[at], Types::STRING);
            if test == Test::Loose {
                self.require(&mut operands[1 - at], Types::STRING | Types::NULLISH);
            }
            let is_string = self.is(operands[1 - at], Types::STRING);
            return Some(Cond::If(self.choose(
                (!is_string, false),
                |this| this.flag(Cond::Known(false)),
                |this| this.compare_keys(operands),
            )));
        } else if test == Test::Loose {
            let alike = [Types::OBJECT, Types::BOOLEAN, Types::OBJECT | Types::NULLISH];
            let alike = alike.into_iter().find(|&alike| all.within(alike))?;
            operands.iter_mut().for_each(|val| self.require(val, alike));
            let ([a, b], same) = (operands.map(|val| self.is(val, Types::NULLISH)), self.is_same(operands));
            let either_other = self.either(!a, !b);
            return Some(self.either(same, !either_other));
        }
        // If no other bits are equal to either one, the bits decide.
        let known = (0..2).find(|&at| operands[at].types.within(identities));
        if let Some(at) = known.or((0..2).find(|&at| types[at].within(identities))) {
            self.require(&mut operands[at], if known.is_some() { identities } else { types[at] });
            return Some(self.is_same(operands));
        }
        if let Some(at) = (0..2).find(|&at| types[at] == Types::INT && !types[1 - at].meets(Types::DOUBLE)) {
            self.require(&mut operands[at], Types::INT);
            self.require(&mut operands[1 - at], !Types::DOUBLE);
            return Some(self.is_same(operands));
        }
        Some(self.compare_any(operands, all))
    }

    /// The bits decide, unless either is a double, or they are two cells of one sort that is no object.
    fn compare_any(&mut self, operands: [Val; 2], seen: Types) -> Cond {
        let [a, b] = operands.map(|val| self.word(val));
        let [a_tag, b_tag] = [a, b].map(|word| self.mask(word, (1 << layout::TAG_BITS) - 1));
        let greater = self.cursor().ins().umax(a_tag, b_tag);
        let has_double = self.compare_with(IntCC::UnsignedGreaterThanOrEqual, greater, layout::DOUBLE);
        let by_helper = |this: &mut Self| this.ask_equals(operands);
        let by_content = |this: &mut Self| {
            let [a, b] = operands.map(|val| this.is(val, Types::STRING));
            let other = this.either(!a, !b);
            this.choose((other, true), by_helper, |this| this.compare_keys(operands))
        };
        let if_different = |this: &mut Self| {
            let is_cell = this.is_among(a_tag, layout::STRING, layout::SPECIAL - layout::STRING);
            let unlike = this.compare(IntCC::NotEqual, a_tag, b_tag);
            let is_settled = this.either(unlike, !is_cell);
            this.choose((!is_settled, false), by_content, |this| this.flag(Cond::Known(false)))
        };
        let by_bits = |this: &mut Self| {
            let differ = this.compare(IntCC::NotEqual, a, b);
            this.choose((differ, false), if_different, |this| this.flag(Cond::Known(true)))
        };
        Cond::If(self.choose((has_double, !seen.meets(Types::DOUBLE)), by_helper, by_bits))
    }

    /// Compares two values that have been found to be strings, on one side of a choice.
    fn compare_keys(&mut self, operands: [Val; 2]) -> ir::Value {
        let strings = operands.map(|val| Val { types: Types::STRING, ..self.unshared(val) });
        let equal = self.compare_strings(strings);
        self.flag(equal)
    }

    pub(super) fn is_truthy(&mut self, src: Register) -> Cond {
        let mut val = self.get(src);
        match val.repr {
            Repr::Flag(flag) => return Cond::If(flag),
            Repr::Constant(value) if val.types != Types::STRING => return Cond::Known(value.is_truthy()),
            _ => {}
        }
        // Among the others, just those from `true` up are truthy.
        let (odd, seen) = (Types::STRING | Types::DOUBLE, likely(val, self.op().operands[0]));
        if !seen.meets(odd) && val.types.meets(odd) && !self.op().careful {
            let single = [Types::BOOLEAN, Types::INT, Types::OBJECT, Types::NULLISH].contains(&seen);
            if single {
                self.require(&mut val, seen);
            } else {
                for part in [Types::STRING, Types::DOUBLE] {
                    self.require(&mut val, !part);
                }
            }
        }
        if val.types.within(Types::OBJECT) || val.types.within(Types::NULLISH) {
            return Cond::Known(val.types == Types::OBJECT);
        }
        let word = self.word(val);
        let [is_string, is_double] = [Types::STRING, Types::DOUBLE].map(|types| self.is(val, types));
        let by_length = |this: &mut Self| {
            let address = this.shift_right(word, layout::TAG_BITS);
            let length = this.length(address);
            this.cursor().ins().icmp_imm_u(IntCC::NotEqual, length, 0)
        };
        let by_helper = |this: &mut Self| {
            let answer = this.ask(this.runtime.helpers.is_truthy, word, word, Types::BOOLEAN);
            let truthy = this.is_same([answer, Val::constant(true)]);
            this.flag(truthy)
        };
        let by_order = |this: &mut Self| {
            this.cursor().ins().icmp_imm_u(
                IntCC::UnsignedGreaterThanOrEqual,
                word,
                Value::TRUE.to_bits() as i64,
            )
        };
        let rest = |this: &mut Self| this.choose((is_double, true), by_helper, by_order);
        Cond::If(self.choose((is_string, !seen.meets(Types::STRING)), by_length, rest))
    }

    /// Ends the instruction on the way on which the value is no object, and goes on along the other.
    fn unless_object(&mut self, val: &mut Val, build: impl FnOnce(&mut Self, Val) -> Option<()>) {
        if likely(*val, self.op().operands[0]) == Types::OBJECT {
            return self.require(val, Types::OBJECT);
        }
        let (is_object, other) =
            (self.is(*val, Types::OBJECT), Val { types: val.types & !Types::OBJECT, ..*val });
        self.fork(!is_object, false, |this| {
            build(this, other);
        });
        self.narrow(val, Types::OBJECT);
    }

    pub(super) fn type_of(&mut self, dst: Register, src: Register) -> Option<()> {
        let [object, function, undefined, boolean, number, string] = self.runtime.type_names;
        let (val, seen) = (self.get(src), self.op().operands[0]);
        (!seen.meets(Types::OTHER)).then_some(())?;
        let miss = self.miss();
        let names = [
            (Types::STRING, string),
            (Types::NUMBER, number),
            (Types::OBJECT, function),
            (Types::BOOLEAN, boolean),
            (Types::NULLISH, undefined),
        ];
        for (types, name) in names.into_iter().filter(|name| name.0.meets(seen)) {
            let holds = self.is(val, types);
            self.fork(holds, false, |this| {
                let mut val = val;
                this.narrow(&mut val, types);
                let has_name = match types {
                    Types::OBJECT => {
                        this.has_kind(&mut val, Kind::Function, layout::KIND >> layout::KIND_SHIFT)
                    }
                    Types::NULLISH => this.is_same([val, Val::constant(Value::UNDEFINED)]),
                    _ => Cond::Known(true),
                };
                this.fork(!has_name, false, |this| {
                    this.give(dst, Val::constant(object));
                });
                this.give(dst, Val::constant(name));
            });
        }
        self.jump(miss, &[]);
        Some(())
    }

    pub(super) fn has_type(&mut self, dst: Register, src: Register, name: TypeName) -> Option<()> {
        let mut val = self.get(src);
        let holds = match name {
            TypeName::Number => self.is(val, Types::NUMBER),
            TypeName::String => self.is(val, Types::STRING),
            TypeName::Boolean => self.is(val, Types::BOOLEAN),
            TypeName::Undefined => self.is_same([val, Val::constant(Value::UNDEFINED)]),
            TypeName::Symbol => return None,
            TypeName::Object if self.op().operands[0].meets(Types::OTHER) => return None,
            TypeName::Object | TypeName::Function => {
                self.unless_object(&mut val, |this, mut val| {
                    if name == TypeName::Function {
                        return this.give(dst, Val::constant(false));
                    }
                    this.require(&mut val, !Types::OTHER);
                    let is_null = this.is_same([val, Val::constant(Value::NULL)]);
                    this.give_boolean(dst, is_null)
                });
                let callable = self.has_kind(&mut val, Kind::Function, layout::KIND >> layout::KIND_SHIFT);
                if name == TypeName::Function { callable } else { !callable }
            }
        };
        self.give_boolean(dst, holds)
    }

    pub(super) fn instance_of(&mut self, dst: Register, lhs: Register, rhs: Register) -> Option<()> {
        let Detail::Inherits(layout, prototype, heirs) = &self.op().detail else { return None };
        self.validate();
        let mut class = self.get(rhs);
        self.require_layout(&mut class, *layout);
        let address = self.address(&mut class);
        let actual = self.load(address, INSTANCE_PROTOTYPE);
        let same = self.compare_with(IntCC::Equal, actual, *prototype);
        self.guard(same);
        let mut val = self.get(lhs);
        self.unless_object(&mut val, |this, _| this.give(dst, Val::constant(false)));
        let cases = match *heirs {
            Heirs::Cases(ref cases) => cases,
            Heirs::Table(table, probe) => {
                let inherits = self.inherits(&mut val, *prototype, (table, probe));
                return self.give_boolean(dst, inherits);
            }
        };
        if let Some(&(_, inherits)) =
            cases.iter().find(|case| val.layout.is_some_and(|it| it.bits == case.0.bits))
        {
            return self.give(dst, Val::constant(inherits));
        } else if let [(layout, inherits)] = cases[..] {
            self.require_layout(&mut val, layout);
            return self.give(dst, Val::constant(inherits));
        }
        // Without a branch on the answer, since the script is about to make one.
        let (header, mut found) = (self.header(&mut val), [Cond::Known(false); 2]);
        let form = self.mask(header, !0xff);
        for &(layout, inherits) in cases {
            let same = self.compare_with(IntCC::Equal, form, layout.bits);
            found[usize::from(inherits)] = self.either(found[usize::from(inherits)], same);
        }
        let known = self.either(found[0], found[1]);
        self.guard(known);
        self.give_boolean(dst, found[1])
    }
}
