//! Building a string piece by piece.

use hidden_class_heap::{Str, Units, Value};

use crate::exception::JsResult;
use crate::vm::Vm;

/// The text so far, one byte to a unit until some unit needs two.
///
/// A piece that would make it longer than any string is dropped, and the buffer has then *overflowed*.
/// `finish` reports that; a loop that could go on for long asks `check` on the way.
pub(super) struct Buffer {
    narrow: Vec<u8>,
    /// Once this has a unit, it has them all.
    wide: Vec<u16>,
    overflowed: bool,
}

impl Default for Buffer {
    /// With room for most results: growing from nothing would take several allocations.
    fn default() -> Self {
        Self::with_room(120)
    }
}

impl Buffer {
    fn with_room(units: usize) -> Self {
        Self { narrow: Vec::with_capacity(units), wide: Vec::new(), overflowed: false }
    }

    /// A buffer for this many units, or a `RangeError` if no string can have them.
    pub(super) fn with_capacity(vm: &mut Vm, capacity: usize) -> JsResult<Self> {
        if capacity > Str::MAX_LEN {
            return Err(vm.string_too_long());
        }
        vm.admit(capacity)?;
        Ok(Self::with_room(capacity))
    }

    #[inline]
    pub(super) fn units(&self) -> Units<'_> {
        if self.wide.is_empty() { Units::Latin1(&self.narrow) } else { Units::Utf16(&self.wide) }
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.narrow.len() + self.wide.len()
    }

    pub(super) fn clear(&mut self) {
        self.narrow.clear();
        self.wide.clear();
    }

    #[inline]
    fn admits(&mut self, more: usize) -> bool {
        self.overflowed |= more > Str::MAX_LEN - self.len();
        !self.overflowed
    }

    #[inline]
    pub(super) fn push(&mut self, units: Units<'_>) {
        if self.admits(units.len()) {
            match units {
                Units::Latin1(units) if self.wide.is_empty() => self.narrow.extend_from_slice(units),
                _ => self.push_mixed(units),
            }
        }
    }

    fn push_mixed(&mut self, units: Units<'_>) {
        if self.wide.is_empty() && units.iter().all(|unit| unit <= 0xff) {
            return self.narrow.extend(units.iter().map(|unit| unit as u8));
        }
        self.wide.extend(std::mem::take(&mut self.narrow).into_iter().map(u16::from));
        match units {
            Units::Latin1(units) => self.wide.extend(units.iter().copied().map(u16::from)),
            Units::Utf16(units) => self.wide.extend_from_slice(units),
        }
    }

    #[inline]
    pub(super) fn push_ascii(&mut self, text: &str) {
        debug_assert!(text.is_ascii());
        self.push(Units::Latin1(text.as_bytes()));
    }

    #[inline]
    pub(super) fn push_unit(&mut self, unit: u16) {
        match u8::try_from(unit) {
            // A buffer that has turned wide has no room here.
            Ok(byte) if self.narrow.len() < self.narrow.capacity().min(Str::MAX_LEN) => {
                self.narrow.push(byte)
            }
            _ => self.push(Units::Utf16(&[unit])),
        }
    }

    pub(super) fn push_char(&mut self, character: char) {
        character.encode_utf16(&mut [0; 2]).iter().for_each(|&unit| self.push_unit(unit));
    }

    /// Appends a number as `String(number)` shows it.
    #[inline]
    pub(super) fn push_number(&mut self, number: f64) {
        let int = number as i32;
        if f64::from(int) == number {
            self.push_ascii(itoa::Buffer::new().format(int));
        } else {
            self.push_ascii(ryu_js::Buffer::new().format(number));
        }
    }

    /// Appends `String(value)`.
    #[inline]
    pub(super) fn push_value(&mut self, vm: &mut Vm, value: Value) -> JsResult<()> {
        match value.as_number() {
            Some(number) => self.push_number(number),
            None => self.push(vm.to_flat(value)?.units()),
        }
        self.check(vm)
    }

    /// Appends `pattern` over and over, up to `len` units. Each copy doubles the last.
    pub(super) fn fill(&mut self, pattern: Units<'_>, len: usize) {
        if pattern.is_empty() || !self.admits(len) {
            return;
        }
        let start = self.len();
        self.push(pattern.slice(0..pattern.len().min(len)));
        while self.len() < start + len {
            let done = self.len() - start;
            let copied = start..start + done.min(len - done);
            if self.wide.is_empty() {
                self.narrow.extend_from_within(copied);
            } else {
                self.wide.extend_from_within(copied);
            }
        }
    }

    #[inline]
    pub(super) fn check(&self, vm: &mut Vm) -> JsResult<()> {
        if self.overflowed { Err(vm.string_too_long()) } else { vm.admit(self.len()) }
    }

    pub(super) fn finish(&self, vm: &mut Vm) -> JsResult {
        self.check(vm)?;
        vm.new_string(self.units()).map(Value::from)
    }
}
