//! Making strings.

use std::ops::Range;

use hidden_class_heap::{Flat, Key, Str, Symbol, Units, Value};

use crate::exception::{JsResult, Thrown};
use crate::vm::Vm;

impl Vm {
    /// A string with these units, or a `RangeError` if there are too many.
    pub(crate) fn new_string(&mut self, units: Units<'_>) -> JsResult<Str> {
        match (units.len(), units.get(0)) {
            (1, Some(unit)) => Ok(self.character(unit)),
            (len @ ..=Str::MAX_LEN, _) => self.admit(len).map(|()| self.heap.string(units)),
            _ => Err(self.string_too_long()),
        }
    }

    /// Part of a string.
    #[inline]
    pub(crate) fn substring(&mut self, text: Flat, range: Range<usize>) -> Str {
        match (range.len(), text.units().get(range.start)) {
            (0, _) => self.key_to_string(self.names.empty),
            (1, Some(unit)) => self.character(unit),
            (len, _) if len == text.units().len() => text.into(),
            _ => self.heap.substring(text, range),
        }
    }

    /// A string with the runtime's own text, such as a name or message, cut at the greatest length.
    pub(crate) fn text(&mut self, text: &str) -> Str {
        if text.is_ascii() {
            self.heap.string(Units::Latin1(&text.as_bytes()[..text.len().min(Str::MAX_LEN)]))
        } else {
            self.heap.string(Units::Utf16(&text.encode_utf16().take(Str::MAX_LEN).collect::<Vec<_>>()))
        }
    }

    /// The key with this text.
    pub(crate) fn key(&mut self, text: &str) -> Key {
        let string = self.text(text);
        self.heap.intern(string)
    }

    /// The string of one unit.
    #[inline]
    pub(crate) fn character(&mut self, unit: u16) -> Str {
        let known = self.realm.characters.get(usize::from(unit)).and_then(|known| known.as_string());
        known.unwrap_or_else(|| self.new_character(unit))
    }

    fn new_character(&mut self, unit: u16) -> Str {
        let string = self.heap.string(Units::Utf16(&[unit]));
        let Some(known) = self.realm.characters.get_mut(usize::from(unit)) else { return string };
        self.heap.tenure(string.into());
        let string = self.heap.intern(string).as_string().unwrap_or(string);
        *known = string.into();
        string
    }

    pub(crate) fn concat(&mut self, left: Str, right: Str) -> JsResult<Str> {
        self.admit(left.len() + right.len())?;
        self.heap.concat(left, right).ok_or_else(|| self.string_too_long())
    }

    pub(crate) fn string_too_long(&mut self) -> Thrown {
        self.range_error(format_args!("Invalid string length: the limit is {}", Str::MAX_LEN))
    }

    /// The text of a key; for a symbol, its description.
    #[inline]
    pub(crate) fn key_to_string(&mut self, key: Key) -> Str {
        key.as_string().unwrap_or_else(|| match key.as_index() {
            Some(index) => self.number_to_string(index.into()),
            None => key.as_symbol().and_then(Symbol::description).unwrap_or_else(|| self.text("")),
        })
    }

    /// A key as scripts see it: a string or a symbol.
    #[inline]
    pub(crate) fn key_to_value(&mut self, key: Key) -> Value {
        key.as_index().map_or(key.stored(), |index| self.number_to_string(index.into()).into())
    }

    pub(crate) fn number_to_string(&mut self, number: f64) -> Str {
        let whole = number as i64;
        if whole as f64 != number || whole.unsigned_abs() >> 53 != 0 {
            return self.text(ryu_js::Buffer::new().format(number));
        }
        self.heap.string(Units::Latin1(itoa::Buffer::new().format(whole).as_bytes()))
    }
}
