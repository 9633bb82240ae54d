//! Compiles a program in one pass, giving each variable a register.

use std::collections::HashMap;
use std::rc::Rc;

use crate::code::{Instruction, Op, Program, Register, Result, fail};
use crate::objects::{Method, Objects, Symbol, Value};
use crate::tokens::{Tokens, is_name};

/// The most that blocks, expressions or superclasses nest. It bounds the recursion here and in `Drop`.
const MAX_DEPTH: usize = 100;
/// The binary operators, loosest first.
const OPERATORS: [&[&str]; 3] = [&["==", "!=", "<", "<=", ">", ">="], &["+", "-"], &["*", "/", "%"]];

pub fn compile<O: Objects>(source: &str, objects: O) -> Result<Program<O>> {
    let mut compiler = Compiler {
        tokens: Tokens::new(source)?,
        objects,
        program: Program { code: Vec::new(), classes: Vec::new(), names: Vec::new() },
        symbols: HashMap::new(),
        declared: HashMap::new(),
        variables: Vec::new(),
        free: 0,
        depth: 0,
    };
    while !compiler.tokens.peek().is_empty() {
        if compiler.tokens.take("class") { compiler.class()? } else { compiler.statement()? }
    }
    compiler.return_nil()?;
    Ok(compiler.program)
}

struct Compiler<'a, O: Objects> {
    tokens: Tokens<'a>,
    objects: O,
    program: Program<O>,
    symbols: HashMap<&'a str, Symbol>,
    /// The fields of each class, and the number of its superclasses.
    declared: HashMap<Symbol, (Vec<Symbol>, usize)>,
    /// By register.
    variables: Vec<&'a str>,
    /// The first register that is not in use.
    free: Register,
    depth: usize,
}

impl<'a, O: Objects> Compiler<'a, O> {
    /// `class Name(field, …) < Superclass def … end`
    fn class(&mut self) -> Result<()> {
        let name = self.tokens.name()?;
        let symbol = self.intern(name);
        self.objects.at(self.tokens.line());
        if !is_class(name) || self.declared.contains_key(&symbol) {
            return self.fail(format!("a class needs a new name with a capital letter, not `{name}`"));
        }
        let own = self.names()?;
        let (mut superclass, mut fields, mut depth) = (None, Vec::new(), 0);
        if self.tokens.take("<") {
            let name = self.tokens.name()?;
            let symbol = self.intern(name);
            let Some((inherited, above)) = self.declared.get(&symbol) else {
                return self.fail(format!("the superclass `{name}` must be declared first"));
            };
            (superclass, fields, depth) = (Some(symbol), inherited.clone(), above + 1);
        }
        fields.extend(own.into_iter().map(|name| self.intern(name)));
        if depth > MAX_DEPTH || fields.len() > Register::MAX.into() {
            return self.fail("the class has too many superclasses or fields");
        }
        let (skip, mut methods) = (self.emit(Op::Jump(0), 0, 0, 0), Vec::new());
        while self.tokens.take("def") {
            methods.push(self.method()?);
        }
        self.tokens.expect("end")?;
        self.land(skip);

        let superclass = superclass.and_then(|symbol| self.program.classes[symbol as usize].as_ref());
        let class = self.objects.class(superclass.map(|(class, _)| class), &fields, methods);
        self.program.classes[symbol as usize] = Some((class, fields.len()));
        self.declared.insert(symbol, (fields, depth));
        Ok(())
    }

    /// `name(parameter, …) statement… end`
    fn method(&mut self) -> Result<(Symbol, Value<O>)> {
        let (name, parameters) = (self.tokens.name()?, self.names()?);
        let method = Method::new(self.program.code.len(), parameters.len() as u8);
        let outer = (std::mem::take(&mut self.variables), std::mem::take(&mut self.free));
        for name in ["self"].into_iter().chain(parameters) {
            self.reserve()?;
            self.variables.push(name);
        }
        self.block()?;
        self.tokens.expect("end")?;
        self.return_nil()?;
        (self.variables, self.free) = outer;
        Ok((self.intern(name), Value::Method(method)))
    }

    fn block(&mut self) -> Result<()> {
        let outer = self.free;
        while !["end", "else", ""].contains(&self.tokens.peek()) {
            self.nested(Self::statement)?;
        }
        self.variables.truncate(outer.into());
        self.free = outer;
        Ok(())
    }

    fn statement(&mut self) -> Result<()> {
        match self.tokens.take_if(|token| ["let", "if", "while", "return", "print"].contains(&token)) {
            Some("let") => {
                let name = self.tokens.name()?;
                self.tokens.expect("=")?;
                self.push_expression()?;
                self.variables.push(name);
            }
            Some("if") => {
                let mut skip = self.guarded_block()?;
                if self.tokens.take("else") {
                    let unless = std::mem::replace(&mut skip, self.emit(Op::Jump(0), 0, 0, 0));
                    self.land(unless);
                    self.block()?;
                }
                self.tokens.expect("end")?;
                self.land(skip);
            }
            Some("while") => {
                let (start, exit) = (self.program.code.len(), self.guarded_block()?);
                self.tokens.expect("end")?;
                self.emit(Op::Jump(start), 0, 0, 0);
                self.land(exit);
            }
            Some("return") => {
                let value = self.expression()?;
                self.emit(Op::Return, 0, value, 0);
            }
            Some(_) => {
                let (first, count) = self.arguments()?;
                self.emit(Op::Print(count), 0, 0, first);
            }
            None => self.assignment_or_call()?,
        }
        self.free = self.variables.len() as Register;
        Ok(())
    }

    /// `condition do statement…`. Returns the jump that skips the statements.
    fn guarded_block(&mut self) -> Result<usize> {
        let condition = self.expression()?;
        self.tokens.expect("do")?;
        self.free = self.variables.len() as Register;
        let skip = self.emit(Op::JumpUnless(0), 0, condition, 0);
        self.block().map(|()| skip)
    }

    fn assignment_or_call(&mut self) -> Result<()> {
        let target = self.expression()?;
        if !self.tokens.take("=") {
            return Ok(());
        }
        if self.is_variable(target) {
            let value = self.expression()?;
            self.place(value, target);
            return Ok(());
        }
        // The target has been compiled as a load. A store takes its place.
        let Some(Instruction { op: Op::Load(name, _), a: object, .. }) = self.program.code.pop() else {
            return self.fail("only a variable or a field can be assigned to");
        };
        let value = self.expression()?;
        self.emit(Op::Store(name, name.into()), 0, object, value);
        Ok(())
    }

    /// Returns a variable's register, or else the first free one, which the last instruction writes.
    fn expression(&mut self) -> Result<Register> {
        self.nested(|compiler| compiler.binary(0))
    }

    fn binary(&mut self, level: usize) -> Result<Register> {
        let Some(operators) = OPERATORS.get(level) else { return self.members() };
        let first = self.free;
        let mut left = self.binary(level + 1)?;
        while let Some(operator) = self.tokens.take_if(|token| operators.contains(&token)) {
            let right = self.binary(level + 1)?;
            let op = match operator {
                "==" => Op::Equal,
                "!=" => Op::NotEqual,
                "<" | ">" => Op::Less,
                "<=" | ">=" => Op::LessOrEqual,
                "+" => Op::Add,
                "-" => Op::Subtract,
                "*" => Op::Multiply,
                "/" => Op::Divide,
                _ => Op::Remainder,
            };
            let (a, b) = if operator.starts_with('>') { (right, left) } else { (left, right) };
            left = self.result(first, op, a, b)?;
        }
        Ok(left)
    }

    /// `operand.field.method(argument, …)…`
    fn members(&mut self) -> Result<Register> {
        let first = self.free;
        let mut object = self.operand()?;
        while self.tokens.take(".") {
            let name = self.tokens.name()?;
            let name = self.intern(name);
            object = if self.tokens.peek() == "(" {
                self.free = first;
                self.reserve()?;
                let (_, count) = self.arguments()?;
                self.result(first, Op::Call(count, name, name.into()), object, first)?
            } else {
                self.result(first, Op::Load(name, name.into()), object, 0)?
            };
        }
        Ok(object)
    }

    fn operand(&mut self) -> Result<Register> {
        if let Some(name) = self.tokens.take_if(is_name) {
            if let Some(register) = self.variables.iter().rposition(|&variable| variable == name) {
                return Ok(register as Register);
            }
            if !is_class(name) {
                return self.fail(format!("there is no variable `{name}`"));
            }
            let (class, (first, count)) = (self.intern(name), self.arguments()?);
            return self.result(first, Op::New(count, class), 0, first);
        }
        if self.tokens.take("(") {
            let inner = self.expression()?;
            return self.tokens.expect(")").map(|()| inner);
        }
        let first = self.free;
        if self.tokens.take("-") {
            let zero = self.result(first, Op::Constant(Value::Integer(0)), 0, 0)?;
            let operand = self.nested(Self::members)?;
            return self.result(first, Op::Subtract, zero, operand);
        }
        let value = match self.tokens.peek() {
            "nil" => Value::Nil,
            token @ ("true" | "false") => Value::from(token == "true"),
            token if token.starts_with('"') => Value::Text(Rc::new(token.trim_matches('"').into())),
            token => Value::Integer(token.parse().or_else(|_| self.tokens.expected("a value"))?),
        };
        self.tokens.take_if(|_| true);
        self.result(first, Op::Constant(value), 0, 0)
    }

    /// `(expression, …)`, into consecutive registers. Returns the first, and their number.
    fn arguments(&mut self) -> Result<(Register, u8)> {
        let first = self.free;
        self.list(Self::push_expression)?;
        Ok((first, self.free - first))
    }

    fn names(&mut self) -> Result<Vec<&'a str>> {
        self.list(|compiler| compiler.tokens.name())
    }

    fn list<T>(&mut self, item: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.tokens.expect("(")?;
        let mut items = Vec::new();
        while !self.tokens.take(")") {
            if !items.is_empty() && !self.tokens.take(",") {
                return self.tokens.expected("`,` or `)`");
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Compiles an expression into the first free register.
    fn push_expression(&mut self) -> Result<()> {
        let (first, value) = (self.free, self.expression()?);
        self.free = first;
        self.place(value, first);
        self.reserve().map(drop)
    }

    /// Makes the expression that was compiled last end up in `to`.
    fn place(&mut self, value: Register, to: Register) {
        if self.is_variable(value) {
            self.emit(Op::Copy, to, value, 0);
        } else if let Some(last) = self.program.code.last_mut() {
            last.to = to;
        }
    }

    fn return_nil(&mut self) -> Result<()> {
        let nil = self.result(self.free, Op::Constant(Value::Nil), 0, 0)?;
        self.emit(Op::Return, 0, nil, 0);
        Ok(())
    }

    /// Emits an instruction that writes the temporary `to`, and frees those above it.
    fn result(&mut self, to: Register, op: Op<O>, a: Register, b: Register) -> Result<Register> {
        self.emit(op, to, a, b);
        self.free = to;
        self.reserve()
    }

    fn emit(&mut self, op: Op<O>, to: Register, a: Register, b: Register) -> usize {
        self.program.code.push(Instruction { op, to, a, b, line: self.tokens.line() });
        self.program.code.len() - 1
    }

    /// Makes a jump lead to the next instruction.
    fn land(&mut self, jump: usize) {
        let here = self.program.code.len();
        if let Op::Jump(target) | Op::JumpUnless(target) = &mut self.program.code[jump].op {
            *target = here;
        }
    }

    fn reserve(&mut self) -> Result<Register> {
        if self.free == Register::MAX {
            return self.fail("there are too many variables and arguments here");
        }
        self.free += 1;
        Ok(self.free - 1)
    }

    fn is_variable(&self, register: Register) -> bool {
        usize::from(register) < self.variables.len()
    }

    fn intern(&mut self, name: &'a str) -> Symbol {
        *self.symbols.entry(name).or_insert_with(|| {
            self.program.names.push(name.into());
            self.program.classes.push(None);
            self.program.names.len() as Symbol - 1
        })
    }

    fn nested<T>(&mut self, compile: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_DEPTH {
            return self.fail("the program nests too deeply");
        }
        self.depth += 1;
        let result = compile(self);
        self.depth -= 1;
        result
    }

    fn fail<T>(&self, message: impl std::fmt::Display) -> Result<T> {
        fail(self.tokens.line(), message)
    }
}

fn is_class(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}
