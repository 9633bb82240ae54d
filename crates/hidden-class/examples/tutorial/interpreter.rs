//! Runs a program. A call allocates nothing, and does not recurse on the native stack.

use std::io::Write;
use std::{mem, slice};

use crate::code::{Instruction, Op, Program, Register, Result, fail};
use crate::objects::{Objects, Symbol, Value};

const REGISTERS: usize = Register::MAX as usize + 1;
/// A call's registers start at a `u16`, so none is ever outside the stack.
const STACK: usize = u16::MAX as usize + REGISTERS;
const MAX_CALLS: usize = 10_000;

type Registers<O> = [Value<O>; REGISTERS];

/// Where to go on when a call returns.
struct Caller<'a, O: Objects> {
    rest: slice::Iter<'a, Instruction<O>>,
    base: u16,
    to: Register,
}

/// `trace` is given the line of each instruction.
pub fn run<O: Objects>(program: &Program<O>, output: &mut dyn Write, trace: impl Fn(u32)) -> Result<()> {
    let mut stack = vec![Value::<O>::Nil; STACK];
    let stack = stack.first_chunk_mut::<STACK>().expect("it has that length");
    let (mut rest, mut base, mut callers) = (program.code.iter(), 0_u16, Vec::new());
    let mut registers = window(stack, base);
    while let Some(at) = rest.next() {
        macro_rules! register {
            ($operand:ident) => {
                registers[usize::from(at.$operand)]
            };
        }

        /// Applies a function that returns an `Option` to two integers.
        macro_rules! integers {
            ($function:expr, $wrap:ident) => {{
                let (&Value::Integer(x), &Value::Integer(y)) = (&register!(a), &register!(b)) else {
                    return not_integers(at, registers);
                };
                let Some(result) = $function(x, y) else {
                    return fail(at.line, if y == 0 { "division by zero" } else { "integer overflow" });
                };
                set(&mut register!(to), Value::$wrap(result))
            }};
        }

        trace(at.line);
        match &at.op {
            Op::Constant(value) => set(&mut register!(to), value.clone()),
            Op::Copy => {
                let value = register!(a).clone();
                set(&mut register!(to), value);
            }
            Op::Add => integers!(i64::checked_add, Integer),
            Op::Subtract => integers!(i64::checked_sub, Integer),
            Op::Multiply => integers!(i64::checked_mul, Integer),
            Op::Divide => integers!(i64::checked_div, Integer),
            Op::Remainder => integers!(i64::checked_rem, Integer),
            Op::Less => integers!(|x, y| Some(x < y), from),
            Op::LessOrEqual => integers!(|x, y| Some(x <= y), from),
            Op::Equal | Op::NotEqual => {
                let holds = (register!(a) == register!(b)) == matches!(at.op, Op::Equal);
                set(&mut register!(to), holds.into());
            }
            Op::Jump(target) => rest = program.code[*target..].iter(),
            Op::JumpUnless(target) => {
                if let Value::Nil | Value::False = register!(a) {
                    rest = program.code[*target..].iter();
                }
            }
            Op::Load(name, site) => match object(&register!(a)).and_then(|object| O::load(object, site)) {
                Some(value) => set(&mut register!(to), value),
                None => return missing(program, at, &register!(a), *name),
            },
            Op::Store(name, site) => match object(&register!(a)) {
                Some(object) => O::store(object, site, register!(b).clone()),
                None => return missing(program, at, &register!(a), *name),
            },
            Op::Call(count, name, site) => {
                let Value::Object(receiver) = &register!(a) else {
                    return missing(program, at, &register!(a), *name);
                };
                let Some(callee) = O::load(receiver, site) else {
                    return missing(program, at, &register!(a), *name);
                };
                let entry = match callee {
                    Value::Method(method) if method.arity() == *count => method.entry(),
                    other => return not_callable(program, at, other, *name, *count),
                };
                mem::forget(callee);
                if at.a != at.b {
                    let receiver = Value::Object(receiver.clone());
                    set(&mut register!(b), receiver);
                }
                let Some(above) = base.checked_add(at.b.into()).filter(|_| callers.len() < MAX_CALLS) else {
                    return fail(at.line, "calls nest too deeply");
                };
                callers.push(Caller { rest, base, to: at.to });
                (rest, base) = (program.code[entry..].iter(), above);
                registers = window(stack, base);
            }
            Op::Return => {
                let Some(caller) = callers.pop() else { break };
                let value = take(&mut register!(a));
                (rest, base) = (caller.rest, caller.base);
                registers = window(stack, base);
                set(&mut registers[usize::from(caller.to)], value);
            }
            Op::New(count, name) => match &program.classes[*name as usize] {
                Some((class, fields)) if *fields == usize::from(*count) => {
                    let instance = instance::<O>(class, &mut registers[at.b.into()..][..*fields]);
                    set(&mut register!(to), Value::Object(instance));
                }
                _ => return not_constructible(program, at, *name, *count),
            },
            Op::Print(count) => print(at, &registers[at.b.into()..][..(*count).into()], output)?,
        }
    }
    Ok(())
}

/// The registers of the call that starts at `base`. Any `Register` is within them, without a check.
#[inline(always)]
fn window<O: Objects>(stack: &mut [Value<O>; STACK], base: u16) -> &mut Registers<O> {
    stack[base.into()..].first_chunk_mut().expect("the stack has room above every base")
}

/// An assignment that calls no destructor unless the old value has one.
#[inline(always)]
fn set<O: Objects>(register: &mut Value<O>, value: Value<O>) {
    match mem::replace(register, value) {
        Value::Text(text) => drop(text),
        Value::Object(object) => drop(object),
        plain => mem::forget(plain),
    }
}

#[inline(always)]
fn take<O: Objects>(register: &mut Value<O>) -> Value<O> {
    mem::replace(register, Value::Nil)
}

#[inline(always)]
fn object<O: Objects>(value: &Value<O>) -> Option<&O::Object> {
    if let Value::Object(object) = value { Some(object) } else { None }
}

/// Out of line, like all that follows, which leaves the processor's registers to the loop.
#[inline(never)]
fn instance<O: Objects>(class: &O::Class, values: &mut [Value<O>]) -> O::Object {
    O::instance(class, values.iter_mut().map(take))
}

#[inline(never)]
fn print<O: Objects>(at: &Instruction<O>, values: &[Value<O>], output: &mut dyn Write) -> Result<()> {
    let words: Vec<_> = values.iter().map(Value::to_string).collect();
    writeln!(output, "{}", words.join(" ")).or_else(|error| fail(at.line, error))
}

#[cold]
fn not_integers<O: Objects>(at: &Instruction<O>, registers: &Registers<O>) -> Result<()> {
    let [x, y] = [at.a, at.b].map(|register| &registers[usize::from(register)]);
    fail(at.line, format!("expected two integers, found {x} and {y}"))
}

#[cold]
fn missing<O: Objects>(
    program: &Program<O>,
    at: &Instruction<O>,
    value: &Value<O>,
    name: Symbol,
) -> Result<()> {
    fail(at.line, format!("{value} has no `{}`", program.names[name as usize]))
}

#[cold]
fn not_callable<O: Objects>(
    program: &Program<O>,
    at: &Instruction<O>,
    value: Value<O>,
    name: Symbol,
    count: u8,
) -> Result<()> {
    let name = &program.names[name as usize];
    match value {
        Value::Method(method) => miscount(at.line, name, method.arity().into(), count),
        _ => fail(at.line, format!("`{name}` is {value}, not a method")),
    }
}

#[cold]
fn not_constructible<O: Objects>(
    program: &Program<O>,
    at: &Instruction<O>,
    name: Symbol,
    count: u8,
) -> Result<()> {
    let (class, name) = (&program.classes[name as usize], &program.names[name as usize]);
    match class {
        Some((_, fields)) => miscount(at.line, name, *fields, count),
        None => fail(at.line, format!("there is no class `{name}`")),
    }
}

fn miscount(line: u32, name: &str, wanted: usize, given: u8) -> Result<()> {
    fail(line, format!("wrong number of arguments: `{name}` takes {wanted}, not {given}"))
}
