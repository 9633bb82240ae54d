//! Reading JSON text.
//!
//! The parser does not recurse, so nesting is limited only by memory. An array or object is made when it
//! closes, at its exact size and in its final shape. No script runs meanwhile, so the parts
//! may wait in a `Vec`.

use hidden_class_heap::{Key, Units, Value};
use hidden_class_ic::{Caching, Define};
use hidden_class_shapes::{ShapeId, Slot};

use super::transitions::Transition;
use crate::builtins::buffer::Buffer;
use crate::exception::{ErrorKind, JsResult, Thrown};
use crate::number::hexadecimal;
use crate::object::DEFINED_KEYS;
use crate::vm::Vm;

/// An integer of this many digits is exact as a double.
const EXACT_DIGITS: usize = 15;

pub(super) fn parse(vm: &mut Vm, text: Units<'_>) -> JsResult {
    match text {
        Units::Latin1(units) => Parser::new(text, units).document(vm),
        Units::Utf16(units) => Parser::new(text, units).document(vm),
    }
}

struct Parser<'a, U> {
    text: Units<'a>,
    /// The same, for the loops that are compiled once for each width.
    units: &'a [U],
    at: usize,
    /// The string being read, if it has escapes.
    unescaped: Buffer,
}

/// An array or object that is still open.
struct Open {
    closer: u8,
    /// Where its parts start. An object's are keys and values by turns.
    first_part: usize,
    /// The shape for an object's keys so far; `NONE` if it has to be built key by key.
    shape: ShapeId,
}

impl<'a, U: Copy + Into<u16>> Parser<'a, U> {
    fn new(text: Units<'a>, units: &'a [U]) -> Self {
        Self { text, units, at: 0, unescaped: Buffer::default() }
    }

    /// The next unit. All wide ones read as `0xff`, which means nothing to the grammar either.
    #[inline]
    fn peek(&self) -> Option<u8> {
        self.units.get(self.at).map(|&unit| unit.into().min(0xff) as u8)
    }

    #[inline]
    fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.at += usize::from(found);
        found
    }

    #[inline]
    fn skip(&mut self, test: impl Fn(u8) -> bool) {
        while self.peek().is_some_and(&test) {
            self.at += 1;
        }
    }

    #[inline]
    fn skip_space(&mut self) {
        self.skip(|byte| matches!(byte, b' ' | b'\t' | b'\n' | b'\r'));
    }

    #[inline]
    fn eat_token(&mut self, byte: u8) -> bool {
        self.skip_space();
        self.eat(byte)
    }

    #[inline]
    fn expect_token(&mut self, vm: &mut Vm, byte: u8) -> JsResult<()> {
        if self.eat_token(byte) { Ok(()) } else { Err(self.unexpected(vm)) }
    }

    #[cold]
    fn unexpected(&self, vm: &mut Vm) -> Thrown {
        let Some(found) = char::decode_utf16(self.text.slice(self.at..self.text.len()).iter()).next() else {
            return vm.error(ErrorKind::Syntax, "Unexpected end of JSON input");
        };
        let (found, at) = (found.unwrap_or(char::REPLACEMENT_CHARACTER), self.at);
        vm.error(ErrorKind::Syntax, format_args!("Unexpected character {found:?} in JSON at position {at}"))
    }

    fn document(mut self, vm: &mut Vm) -> JsResult {
        let (mut open, mut parts) = (Vec::<Open>::new(), Vec::with_capacity(64));
        loop {
            if let Some(Open { closer: b'}', shape, .. }) = open.last_mut() {
                parts.push(self.key(vm, shape)?.stored());
            }
            self.skip_space();
            let mut value = if let Some(opener @ (b'[' | b'{')) = self.peek() {
                self.at += 1;
                let closer = if opener == b'[' { b']' } else { b'}' };
                if !self.eat_token(closer) {
                    open.push(Open { closer, first_part: parts.len(), shape: vm.realm.empty_object });
                    vm.admit(size_of_val(&open[..]) + size_of_val(&parts[..]))?;
                    continue;
                }
                assemble(vm, closer, vm.realm.empty_object, &[])?
            } else {
                self.primitive(vm)?
            };
            loop {
                let Some(&Open { closer, first_part, shape }) = open.last() else {
                    self.skip_space();
                    return if self.peek().is_none() { Ok(value) } else { Err(self.unexpected(vm)) };
                };
                parts.push(value);
                vm.admit(parts.len() * size_of::<Value>())?;
                if self.eat_token(b',') {
                    break;
                }
                self.expect_token(vm, closer)?;
                value = assemble(vm, closer, shape, &parts[first_part..])?;
                parts.truncate(first_part);
                open.pop();
            }
        }
    }

    /// Reads a key and its colon, and moves `shape` on.
    #[inline]
    fn key(&mut self, vm: &mut Vm, shape: &mut ShapeId) -> JsResult<Key> {
        self.expect_token(vm, b'"')?;
        let key = match vm.plans.json.get(*shape, &self.units[self.at..]) {
            Some(known) => {
                self.at += known.name.units().len() + 1;
                *shape = known.to;
                known.key
            }
            None => self.unforeseen_key(vm, shape)?,
        };
        self.expect_token(vm, b':')?;
        Ok(key)
    }

    fn unforeseen_key(&mut self, vm: &mut Vm, shape: &mut ShapeId) -> JsResult<Key> {
        let (start, from) = (self.at, std::mem::replace(shape, ShapeId::NONE));
        let units = self.string(vm)?;
        let key = vm.heap.key(units);
        if from != ShapeId::NONE
            && let Some(name) = key.as_string().and_then(|name| name.as_flat())
            && let Ok(Define::Add(slot, to)) = vm.heap.model.lookup_uncached(&key, from)
            && slot.index() < DEFINED_KEYS
        {
            *shape = to;
            let is_verbatim = self.at == start + name.units().len() + 1;
            if is_verbatim && vm.heap.model.caching() != Caching::Off {
                vm.plans.json.insert(Transition { from, to, key, name }, &self.units[start..]);
            }
        }
        Ok(key)
    }

    #[inline]
    fn primitive(&mut self, vm: &mut Vm) -> JsResult {
        let value = match self.peek() {
            Some(b'"') => {
                self.at += 1;
                let units = self.string(vm)?;
                return vm.new_string(units).map(Value::from);
            }
            Some(b't') => self.word("true", Value::TRUE),
            Some(b'f') => self.word("false", Value::FALSE),
            Some(b'n') => self.word("null", Value::NULL),
            _ => self.number().map(Value::number),
        };
        value.ok_or_else(|| self.unexpected(vm))
    }

    #[inline]
    fn word(&mut self, word: &str, value: Value) -> Option<Value> {
        word.bytes().all(|byte| self.eat(byte)).then_some(value)
    }

    /// Passes one or more digits.
    #[inline]
    fn digits(&mut self) -> Option<()> {
        let start = self.at;
        self.skip(|byte| byte.is_ascii_digit());
        (self.at > start).then_some(())
    }

    fn number(&mut self) -> Option<f64> {
        let sign = if self.eat(b'-') { -1.0 } else { 1.0 };
        let start = self.at;
        if !self.eat(b'0') {
            self.digits()?;
        }
        let whole_end = self.at;
        if self.eat(b'.') {
            self.digits()?;
        }
        if self.eat(b'e') || self.eat(b'E') {
            self.at += usize::from(matches!(self.peek(), Some(b'+' | b'-')));
            self.digits()?;
        }
        let magnitude = match self.text.slice(start..self.at) {
            digits if self.at == whole_end && digits.len() <= EXACT_DIGITS => {
                let add = |sum: i64, &digit: &U| sum * 10 + i64::from(digit.into() & 0xf);
                self.units[start..self.at].iter().fold(0, add) as f64
            }
            Units::Latin1(bytes) => str::from_utf8(bytes).ok()?.parse().ok()?,
            wide => wide.to_string().parse().ok()?,
        };
        Some(sign * magnitude)
    }

    /// The units up to the next quote, backslash or control character.
    #[inline]
    fn plain_run(&mut self) -> Units<'a> {
        let start = self.at;
        self.skip(|byte| !matches!(byte, b'"' | b'\\' | ..b' '));
        self.text.slice(start..self.at)
    }

    /// The rest of a string whose opening quote has been read.
    #[inline]
    fn string(&mut self, vm: &mut Vm) -> JsResult<Units<'_>> {
        let run = self.plain_run();
        // The buffer narrows wide text, without which a key would not be found among the known ones.
        if size_of::<U>() == 1 && self.eat(b'"') {
            return Ok(run);
        }
        self.unescaped.clear();
        self.unescaped.push(run);
        while !self.eat(b'"') {
            let unit = self.escape().ok_or_else(|| self.unexpected(vm))?;
            let run = self.plain_run();
            self.unescaped.push_unit(unit);
            self.unescaped.push(run);
        }
        Ok(self.unescaped.units())
    }

    fn escape(&mut self) -> Option<u16> {
        self.eat(b'\\').then_some(())?;
        let byte = match self.peek()? {
            b'u' => return hexadecimal(self.text, self.at + 1, 4).inspect(|_| self.at += 5),
            byte @ (b'"' | b'\\' | b'/') => byte,
            b'b' => 0x08,
            b'f' => 0x0c,
            b'n' => b'\n',
            b'r' => b'\r',
            b't' => b'\t',
            _ => return None,
        };
        self.at += 1;
        Some(byte.into())
    }
}

fn assemble(vm: &mut Vm, closer: u8, shape: ShapeId, parts: &[Value]) -> JsResult {
    if closer == b']' {
        return Ok(vm.new_array(parts).into());
    }
    let (entries, _) = parts.as_chunks();
    if shape != ShapeId::NONE {
        // An empty object is likely to get properties later.
        let object = vm.heap.plain(shape, if entries.is_empty() { 2 } else { entries.len() as u8 });
        entries
            .iter()
            .zip(0..)
            .for_each(|(&[_, value], slot)| object.set_slot(&mut vm.heap, Slot(slot), value));
        return Ok(object.into());
    }
    let object = vm.new_object(entries.len());
    if entries.len() > DEFINED_KEYS {
        vm.make_dictionary(object, "the JSON text gave the object more than 64 keys");
    }
    entries.iter().try_for_each(|&[key, value]| vm.create_property(object, Key::from_stored(key), value))?;
    Ok(object.into())
}
