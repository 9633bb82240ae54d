//! Which method builds each instruction.

use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::condcodes::IntCC;
use hidden_class_bytecode::{Instruction, Register};
use hidden_class_heap::Value;

use super::Builder;
use super::arithmetic::{Arithmetic, Bitwise};
use super::compare::Test;
use super::edges::Cond;
use crate::state::{Repr, Val};
use crate::{Detail, Types};

impl Builder<'_> {
    fn constant(&self) -> Option<Value> {
        if let Detail::Constant(value) = self.op().detail { Some(value) } else { None }
    }

    /// The operands of a binary operator.
    fn operands(&mut self, instruction: Instruction) -> Option<(Register, [Val; 2])> {
        use Instruction::*;
        Some(match instruction {
            Add { dst, lhs, rhs }
            | Sub { dst, lhs, rhs }
            | Mul { dst, lhs, rhs }
            | Div { dst, lhs, rhs }
            | Rem { dst, lhs, rhs }
            | BitAnd { dst, lhs, rhs }
            | BitOr { dst, lhs, rhs }
            | BitXor { dst, lhs, rhs }
            | Shl { dst, lhs, rhs }
            | Shr { dst, lhs, rhs }
            | UShr { dst, lhs, rhs } => (dst, [self.get(lhs), self.get(rhs)]),
            AddInt { dst, lhs, rhs }
            | SubInt { dst, lhs, rhs }
            | Increment { dst, lhs, rhs }
            | BitAndInt { dst, lhs, rhs }
            | BitOrInt { dst, lhs, rhs }
            | ShlInt { dst, lhs, rhs }
            | ShrInt { dst, lhs, rhs } => (dst, [self.get(lhs), Val::constant(rhs)]),
            Negate { dst, src } | BitNot { dst, src } => (dst, [self.get(src), Val::constant(-1)]),
            _ => return None,
        })
    }

    fn operator(&mut self, instruction: Instruction) -> Option<()> {
        use Instruction::*;
        let (dst, operands) = self.operands(instruction)?;
        let result = match instruction {
            Add { .. } if self.op().operands == [Types::STRING; 2] => {
                self.be_careful();
                let [a, b] = operands.map(|val| self.word(val));
                Some(self.demand(self.runtime.helpers.concat, a, b, Types::STRING))
            }
            Add { .. } | AddInt { .. } | Increment { .. } => self.arithmetic(Arithmetic::Add, operands),
            Sub { .. } | SubInt { .. } => self.arithmetic(Arithmetic::Sub, operands),
            Mul { .. } | Negate { .. } => self.arithmetic(Arithmetic::Mul, operands),
            Div { .. } => self.arithmetic(Arithmetic::Div, operands),
            Rem { .. } => self.remainder(operands),
            BitAnd { .. } | BitAndInt { .. } => self.bitwise(Bitwise::And, operands),
            BitOr { .. } | BitOrInt { .. } => self.bitwise(Bitwise::Or, operands),
            BitXor { .. } | BitNot { .. } => self.bitwise(Bitwise::Xor, operands),
            Shl { .. } | ShlInt { .. } => self.bitwise(Bitwise::Left, operands),
            Shr { .. } | ShrInt { .. } => self.bitwise(Bitwise::Right, operands),
            _ => self.bitwise(Bitwise::Unsigned, operands),
        };
        self.give(dst, result?)
    }

    fn comparison(&mut self, instruction: Instruction) -> Option<()> {
        use Instruction::*;
        macro_rules! tests {
            ($($value:ident $jump_if:ident $jump_unless:ident => $test:expr,)*) => {
                match instruction {
                    $(
                        $value { dst, lhs, rhs } => {
                            let holds = self.test($test, lhs, rhs)?;
                            self.give_boolean(dst, holds)
                        }
                        $jump_if { lhs, rhs, target } | $jump_unless { lhs, rhs, target } => {
                            let holds = self.test($test, lhs, rhs)?;
                            self.branch(if matches!(instruction, $jump_if { .. }) { holds } else { !holds }, target)
                        }
                    )*
                    _ => self.operator(instruction),
                }
            };
        }
        tests! {
            Equal JumpIfEqual JumpUnlessEqual => Test::Loose,
            StrictEqual JumpIfStrictEqual JumpUnlessStrictEqual => Test::Strict,
            Less JumpIfLess JumpUnlessLess => Test::Order(IntCC::SignedLessThan),
            LessEqual JumpIfLessEqual JumpUnlessLessEqual => Test::Order(IntCC::SignedLessThanOrEqual),
            Greater JumpIfGreater JumpUnlessGreater => Test::Order(IntCC::SignedGreaterThan),
            GreaterEqual JumpIfGreaterEqual JumpUnlessGreaterEqual => Test::Order(IntCC::SignedGreaterThanOrEqual),
        }
    }

    pub(super) fn give_boolean(&mut self, dst: Register, holds: Cond) -> Option<()> {
        let val = self.boolean(holds);
        self.give(dst, val)
    }

    /// Requires that a register has one of these types.
    pub(super) fn checked(&mut self, register: Register, types: Types) -> Val {
        let mut val = self.get(register);
        self.require(&mut val, types);
        val
    }

    pub(super) fn instruction(&mut self, instruction: Instruction) -> Option<()> {
        use Instruction::*;
        let (seen, is_named) = (self.op().operands, matches!(self.op().detail, Detail::Names { .. }));
        match instruction {
            Pow { dst, lhs, rhs } if self.get(rhs).as_constant() == Some(Value::int(2)) => {
                let mut base = self.get(lhs);
                let [seen, _] = self.numeric([base, Val::constant(2)])?;
                let base = self.double(&mut base, seen);
                let square = self.cursor().ins().fmul(base, base);
                self.give(dst, Val::new(Repr::Double(square), Types::NUMBER))
            }
            Move { dst, src } => {
                let val = self.get(src);
                self.give(dst, val)
            }
            LoadConstant { dst, .. } => self.give(dst, Val::constant(self.constant()?)),
            ToNumber { dst, src } if seen[0].within(Types::NUMBER) => {
                let val = self.checked(src, if seen[0] == Types::INT { Types::INT } else { Types::NUMBER });
                self.give(dst, val)
            }
            Not { dst, src } => {
                let holds = self.is_truthy(src);
                self.give_boolean(dst, !holds)
            }
            TypeOf { dst, src } => self.type_of(dst, src),
            HasType { dst, src, name } => self.has_type(dst, src, name),
            InstanceOf { dst, lhs, rhs, .. } => self.instance_of(dst, lhs, rhs),

            Jump { target } => self.branch(Cond::Known(true), target),
            JumpIfTrue { src, target } | JumpIfFalse { src, target } => {
                let holds = self.is_truthy(src);
                self.branch(if matches!(instruction, JumpIfTrue { .. }) { holds } else { !holds }, target)
            }
            JumpIfNullish { src, target } | JumpUnlessNullish { src, target } => {
                let val = self.get(src);
                let holds = self.is(val, Types::NULLISH);
                self.branch(if matches!(instruction, JumpIfNullish { .. }) { holds } else { !holds }, target)
            }
            JumpIfSame { src, target, .. } | JumpUnlessSame { src, target, .. } => {
                let operands = [self.get(src), Val::constant(self.constant()?)];
                let holds = self.is_same(operands);
                self.branch(if matches!(instruction, JumpIfSame { .. }) { holds } else { !holds }, target)
            }

            GetField { dst, object, .. } | GetLength { dst, object, .. } => {
                self.get_field(dst, object, false)
            }
            GetPrototype { dst, src } => self.get_prototype(dst, src),
            HasField { dst, object, .. } => self.has_field(dst, object),
            GetSuperField { dst, object, .. } => self.get_field(dst, object, false),
            GetMethod { dst, object, .. } => self.get_field(dst, object, true),
            SetField { object, src, .. } | DefineField { object, src, .. } => self.set_field(object, src),
            GetPrivate { dst, object, key, .. } if is_named => self.get_member(Some(dst), object, key),
            SetPrivate { object, key, src, .. } if is_named => self.set_named(object, key, src),
            CheckPrivate { object, key, .. } if is_named => self.get_member(None, object, key),
            GetPrivate { dst, object, key, .. } => {
                self.private(key).and_then(|()| self.get_field(dst, object, false))
            }
            SetPrivate { object, key, src, .. } | DefinePrivate { object, key, src, .. } => {
                self.private(key).and_then(|()| self.set_field(object, src))
            }
            CheckPrivate { object, key, .. } => self.private(key).and_then(|()| self.check_field(object)),
            GetKeyed { dst, object, key } => self.get_keyed(dst, object, key),
            HasKeyed { dst, object, key } => self.has_keyed(dst, object, key),
            SetKeyed { object, key, src } => self.set_keyed(object, key, src),
            ToKey { dst, object, key } if !seen[1].meets(Types::OBJECT) => {
                self.checked(object, !Types::NULLISH);
                let key = self.checked(key, !Types::OBJECT);
                self.give(dst, key)
            }
            CheckCoercible { src } | CheckInitialized { src, .. } => {
                self.checked(
                    src,
                    if matches!(instruction, CheckCoercible { .. }) {
                        !Types::NULLISH
                    } else {
                        !Types::EMPTY
                    },
                );
                self.next()
            }

            NewObject { dst, first, site } => self.new_object(dst, first, site),
            NewArray { dst, first, count } => self.new_array(dst, first, count),
            NewRest { dst } => self.new_rest(dst),
            NewArguments { dst, callee } => self.new_arguments(dst, callee),
            NewClosure { dst, scope, .. } => self.new_closure(dst, scope, self.constant()?),
            NewScope { dst, parent, len } => self.new_scope(dst, parent, len),

            LoadOuterScope { dst } => {
                let scope = self.outer_scope(0);
                self.give(dst, scope)
            }
            GetScoped { dst, scope, variable } => {
                let scope = self.get(scope);
                self.get_variable(dst, scope, variable)
            }
            SetScoped { scope, variable, src } => {
                let scope = self.get(scope);
                self.set_variable(scope, variable, src)
            }
            GetOuter { dst, depth, variable } => {
                let scope = self.outer_scope(depth);
                self.get_variable(dst, scope, variable)
            }
            SetOuter { depth, variable, src } => {
                let scope = self.outer_scope(depth);
                self.set_variable(scope, variable, src)
            }
            GetGlobal { dst, .. } | GetGlobalOrUndefined { dst, .. } => self.get_global(dst),
            SetGlobal { src, .. } => self.set_global(src),

            Call { dst, window, count, .. } => self.call_window(dst, window, count, None),
            CallFunction { dst, window, count, .. } => {
                self.call_window(dst, window, count, Some(Val::constant(Value::UNDEFINED)))
            }
            Construct { window, count, .. } => {
                let new_target = self.get(Register(window.0));
                self.construct(window, count, new_target)
            }
            ConstructSuper { window, count, .. } => {
                let new_target = self.new_target();
                self.construct(window, count, new_target)
            }
            FinishConstruct { dst, window } => self.finish_construct(dst, window),
            Return { src } => {
                let result = self.get(src);
                self.give_back(result)
            }
            ReturnUndefined {} => self.give_back(Val::constant(Value::UNDEFINED)),
            ReturnDerived { src } => {
                // Its step would unwind the frame.
                self.misses.fallback = None;
                let is_undefined = self.get(src).as_constant() == Some(Value::UNDEFINED);
                let result = self.checked(if is_undefined { Register::THIS } else { src }, Types::OBJECT);
                self.give_back(result)
            }
            CoerceThis {}
                if seen[0].within(Types::OBJECT) || self.get(Register::THIS).types == Types::OBJECT =>
            {
                self.checked(Register::THIS, Types::OBJECT);
                self.next()
            }
            LoadNewTarget { dst } => {
                let new_target = self.new_target();
                self.give(dst, new_target)
            }
            BindThis { src } => {
                self.checked(Register::THIS, Types::EMPTY);
                let this = self.get(src);
                self.give(Register::THIS, this)
            }

            Scrub { first } => {
                let registers = self.at(Register(first))..self.instance().top();
                registers.for_each(|register| self.set_at(register, Val::constant(Value::UNDEFINED)));
                self.next()
            }

            ForInStart { state, src } => self.for_in_start(state, src),
            IterateStart { state, src, shortcuts: true } => self.iterate_start(state, src),
            ForInNext { dst, state, target } => self.for_in_next(dst, state, target),
            IterateNext { dst, state, target } => self.iterate_next(dst, state, target),
            IterateResult { state, .. } => self.skip_if_done(state),
            IterateClose { state } => self.iterate_close(state),
            _ => self.comparison(instruction),
        }
    }
}
