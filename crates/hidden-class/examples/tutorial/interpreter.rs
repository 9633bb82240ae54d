//! Runs a program. A call allocates nothing, and does not recurse on the native stack.

use std::io::Write;
use std::mem;

use crate::code::{Instruction, Op, Program, Register, Result, fail};
use crate::objects::{Objects, Symbol, Value};

const MAX_CALLS: usize = 10_000;
const REGISTERS: usize = Register::MAX as usize + 1;

/// Where to go on when a call returns.
struct Caller {
    next: usize,
    base: usize,
    to: usize,
}

pub fn run<O: Objects>(program: &Program<O>, output: &mut dyn Write) -> Result<()> {
    let (code, mut stack, mut callers) = (&program.code[..], Vec::new(), Vec::new());
    let (mut next, mut base) = (0, 0);
    let mut registers = window::<O>(&mut stack, base);
    loop {
        let instruction = &code[next];
        next += 1;
        let [to, a, b] = [instruction.to, instruction.a, instruction.b].map(usize::from);

        /// Applies a function that returns an `Option` to two integers.
        macro_rules! integers {
            ($function:expr, $variant:ident) => {{
                let (&Value::Integer(x), &Value::Integer(y)) = (&registers[a], &registers[b]) else {
                    let (x, y) = (&registers[a], &registers[b]);
                    return fail(instruction.line, format!("expected two integers, found {x} and {y}"));
                };
                let Some(result) = $function(x, y) else {
                    return fail(
                        instruction.line,
                        if y == 0 { "division by zero" } else { "integer overflow" },
                    );
                };
                set(&mut registers[to], Value::$variant(result))
            }};
        }

        match &instruction.op {
            Op::Constant(value) => set(&mut registers[to], value.clone()),
            Op::Copy => {
                let value = registers[a].clone();
                set(&mut registers[to], value);
            }
            Op::Add => integers!(i64::checked_add, Integer),
            Op::Subtract => integers!(i64::checked_sub, Integer),
            Op::Multiply => integers!(i64::checked_mul, Integer),
            Op::Divide => integers!(i64::checked_div, Integer),
            Op::Remainder => integers!(i64::checked_rem, Integer),
            Op::Less => integers!(|x, y| Some(x < y), Boolean),
            Op::LessOrEqual => integers!(|x, y| Some(x <= y), Boolean),
            Op::Equal | Op::NotEqual => {
                let holds = (registers[a] == registers[b]) == matches!(instruction.op, Op::Equal);
                set(&mut registers[to], Value::Boolean(holds));
            }
            Op::Jump(target) => next = *target,
            Op::JumpUnless(target) => {
                if let Value::Nil | Value::Boolean(false) = registers[a] {
                    next = *target;
                }
            }
            Op::Load(name, site) => {
                let Some(value) = object(&registers[a]).and_then(|object| O::load(object, site)) else {
                    return missing(program, instruction, &registers[a], *name);
                };
                set(&mut registers[to], value);
            }
            Op::Store(name, site) => match object(&registers[a]) {
                Some(object) => O::store(object, site, registers[b].clone()),
                None => return missing(program, instruction, &registers[a], *name),
            },
            Op::Call(count, name, site) => {
                match object(&registers[a]).and_then(|object| O::load(object, site)) {
                    Some(Value::Method(method)) if method.arity == u32::from(*count) => {
                        callers.push(Caller { next, base, to });
                        (next, base) = (method.entry as usize, base + b);
                    }
                    Some(other) => return not_callable(program, instruction, &other, *name, *count),
                    None => return missing(program, instruction, &registers[a], *name),
                }
                if callers.len() > MAX_CALLS {
                    return fail(instruction.line, "calls nest too deeply");
                }
                if a != b {
                    let receiver = registers[a].clone();
                    set(&mut registers[b], receiver);
                }
                registers = window(&mut stack, base);
            }
            Op::Return => {
                let Some(caller) = callers.pop() else { return Ok(()) };
                let value = mem::take(&mut registers[a]);
                (next, base) = (caller.next, caller.base);
                registers = window(&mut stack, base);
                set(&mut registers[caller.to], value);
            }
            Op::New(count, name) => match &program.classes[*name as usize] {
                Some((class, fields)) if *fields == usize::from(*count) => {
                    let instance = O::instance(class, registers[b..b + fields].iter_mut().map(mem::take));
                    set(&mut registers[to], Value::Object(instance));
                }
                class => {
                    let name = &program.names[*name as usize];
                    return match class {
                        Some((_, fields)) => miscount(instruction.line, name, *fields, *count),
                        None => fail(instruction.line, format!("there is no class `{name}`")),
                    };
                }
            },
            Op::Print(count) => {
                let words: Vec<_> = registers[b..][..(*count).into()].iter().map(Value::to_string).collect();
                writeln!(output, "{}", words.join(" ")).or_else(|error| fail(instruction.line, error))?;
            }
        }
    }
}

/// The registers of the call that starts at `base`. Any `Register` is within them, without a check.
#[inline(always)]
fn window<O: Objects>(stack: &mut Vec<Value<O>>, base: usize) -> &mut [Value<O>; REGISTERS] {
    if stack.len() < base + REGISTERS {
        stack.resize(base + REGISTERS, Value::Nil);
    }
    stack[base..].first_chunk_mut().expect("the stack has just been grown")
}

/// An assignment that calls no destructor unless the old value has one.
#[inline(always)]
fn set<O: Objects>(register: &mut Value<O>, value: Value<O>) {
    if let Value::Text(_) | Value::Object(_) = register {
        drop(mem::replace(register, value));
    } else {
        mem::forget(mem::replace(register, value));
    }
}

#[inline(always)]
fn object<O: Objects>(value: &Value<O>) -> Option<&O::Object> {
    if let Value::Object(object) = value { Some(object) } else { None }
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
    value: &Value<O>,
    name: Symbol,
    count: u8,
) -> Result<()> {
    let name = &program.names[name as usize];
    match value {
        Value::Method(method) => miscount(at.line, name, method.arity as usize, count),
        _ => fail(at.line, format!("`{name}` is {value}, not a method")),
    }
}

fn miscount(line: u32, name: &str, wanted: usize, given: u8) -> Result<()> {
    fail(line, format!("wrong number of arguments: `{name}` takes {wanted}, not {given}"))
}
