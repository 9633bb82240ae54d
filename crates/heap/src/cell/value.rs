//! Values: 64 bits, with the type in the low 16.
//!
//! | Low 16 bits | Type | The rest |
//! |---|---|---|
//! | 0 | integer | the top 32 bits, so that whole words add and compare |
//! | 1, 2, 3, 4 | object, string, internal cell, symbol | the address |
//! | 5 | part of a list | the address, which is within its cell |
//! | 6 | `undefined`, `null`, booleans, empty, small instance of a value class | which |
//! | 7 and up | double | rotated left by 16, plus 7 |

use std::fmt;

use super::{Cell, Flat, Instance, Kind, Object, Str, Symbol, Values};

/// A JavaScript value, or one of the engine's internal ones. `==` compares the bits, in which two NaNs may differ.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Value(pub(super) u64);

/// A [`Value`], taken apart.
#[derive(Clone, Copy, Debug)]
pub enum Variant {
    /// `undefined`, or an internal value.
    Undefined,
    /// `null`.
    Null,
    /// `true` or `false`.
    Boolean(bool),
    /// A number.
    Number(f64),
    /// A string.
    String(Str),
    /// A symbol.
    Symbol(Symbol),
    /// An instance of a value class.
    Instance(Instance),
    /// An object.
    Object(Object),
}

pub(crate) const OBJECT: u16 = 1;
pub(crate) const STRING: u16 = 2;
pub(crate) const INTERNAL: u16 = 3;
const SYMBOL: u16 = 4;
const PART: u16 = 5;
pub(crate) const SPECIAL: u16 = 6;
pub(crate) const DOUBLE: u16 = 7;
/// Special values are numbered below this. From `true` up, they and the instances are truthy.
pub(super) const SPECIALS: u32 = 8;

impl Value {
    /// `undefined`.
    pub const UNDEFINED: Self = Self::special(0);
    /// `null`.
    pub const NULL: Self = Self::special(1);
    /// `false`.
    pub const FALSE: Self = Self::special(6);
    /// `true`.
    pub const TRUE: Self = Self::special(7);
    /// No value: a hole in an array, or a binding before its declaration. Scripts never see it.
    pub const EMPTY: Self = Self::special(2);
    /// `NaN`.
    pub const NAN: Self = Self::double(f64::NAN);

    const fn special(which: u64) -> Self {
        Self(which << 16 | SPECIAL as u64)
    }

    #[inline]
    const fn tag(self) -> u16 {
        self.0 as u16
    }

    /// A number that is a 32-bit integer.
    #[inline]
    pub const fn int(value: i32) -> Self {
        Self(((value as i64) << 32) as u64)
    }

    /// Reads as an integer, and is never zero, which in a string means "no key yet".
    #[inline]
    pub(crate) const fn index_key(index: u32) -> Self {
        Self((index as u64) << 32 | 1 << 16)
    }

    /// A number, kept as a double even if it is an integer.
    #[inline]
    pub const fn double(value: f64) -> Self {
        // The top 16 bits of some NaNs would wrap round into another tag.
        let bits = if value.is_nan() {
            std::hint::cold_path();
            f64::NAN.to_bits()
        } else {
            value.to_bits()
        };
        Self(bits.rotate_left(16) + DOUBLE as u64)
    }

    /// A number, as an integer if it is one.
    #[inline]
    pub fn number(value: f64) -> Self {
        let int = value as i32;
        if f64::from(int).to_bits() == value.to_bits() { Self::int(int) } else { Self::double(value) }
    }

    /// The number, if it is in integer form.
    #[inline]
    pub const fn as_int(self) -> Option<i32> {
        if self.tag() == 0 { Some((self.0 >> 32) as i32) } else { None }
    }

    /// Both numbers, if both are in integer form.
    #[inline]
    pub const fn as_ints(self, other: Self) -> Option<(i32, i32)> {
        if (self.0 | other.0) as u16 == 0 {
            Some(((self.0 >> 32) as i32, (other.0 >> 32) as i32))
        } else {
            None
        }
    }

    /// The sum of two integers, if it is one. It adds the words as they are.
    #[inline]
    pub fn add_ints(self, other: Self) -> Option<Self> {
        self.as_ints(other)?;
        Some(Self(self.0.cast_signed().checked_add(other.0.cast_signed())?.cast_unsigned()))
    }

    /// Like [`add_ints`](Self::add_ints), for the difference.
    #[inline]
    pub fn sub_ints(self, other: Self) -> Option<Self> {
        self.as_ints(other)?;
        Some(Self(self.0.cast_signed().checked_sub(other.0.cast_signed())?.cast_unsigned()))
    }

    /// The number, if it is in double form.
    #[inline]
    pub const fn as_double(self) -> Option<f64> {
        if self.tag() >= DOUBLE {
            Some(f64::from_bits((self.0 - DOUBLE as u64).rotate_right(16)))
        } else {
            None
        }
    }

    /// The number, in either form.
    #[inline]
    pub fn as_number(self) -> Option<f64> {
        self.as_double().or_else(|| self.as_int().map(f64::from))
    }

    /// The boolean, if it is one.
    #[inline]
    pub fn as_boolean(self) -> Option<bool> {
        (self.0 | 1 << 16 == Self::TRUE.0).then_some(self == Self::TRUE)
    }

    /// Whether it is `undefined`.
    #[inline]
    pub fn is_undefined(self) -> bool {
        self == Self::UNDEFINED
    }

    /// Whether it is `undefined` or `null`.
    #[inline]
    pub fn is_nullish(self) -> bool {
        self.0 | 1 << 16 == Self::NULL.0
    }

    /// Whether no value with other bits is strictly equal to it: an object, a symbol, a boolean or nullish.
    #[inline]
    pub fn has_identity(self) -> bool {
        matches!(self.tag(), OBJECT | SYMBOL | SPECIAL)
    }

    /// `Boolean(value)`.
    #[inline]
    pub fn is_truthy(self) -> bool {
        if self.tag() == SPECIAL {
            self.0 >= Self::TRUE.0
        } else if self.tag() <= OBJECT {
            self.0 != 0
        } else if let Some(double) = self.as_double() {
            double.abs() > 0.0
        } else {
            self.as_string().is_none_or(|string| !string.is_empty())
        }
    }

    /// This value, unless it is [`Value::EMPTY`].
    #[inline]
    pub fn present(self) -> Option<Self> {
        (self != Self::EMPTY).then_some(self)
    }

    /// [`EMPTY`](Self::EMPTY) with a number of the host's, which for `EMPTY` itself is zero. Scripts never see it.
    #[inline]
    pub const fn gap(number: u32) -> Self {
        Self(Self::EMPTY.0 | (number as u64) << 32)
    }

    /// The number of a [`gap`](Self::gap).
    #[inline]
    pub fn as_gap(self) -> Option<u32> {
        (self.0 as u32 == Self::EMPTY.0 as u32).then_some((self.0 >> 32) as u32)
    }

    #[inline]
    fn tagged(self, tag: u16) -> Option<Cell> {
        // SAFETY: words with the tag of a cell are made only from handles.
        (self.tag() == tag).then(|| unsafe { Cell::at((self.0 >> 16) as usize) })
    }

    #[inline]
    pub(crate) fn cell(self) -> Option<Cell> {
        if self.starts_cell() { self.tagged(self.tag()) } else { Some(Values(self.tagged(PART)?).whole().0) }
    }

    /// Whether it has a [`cell`](Self::cell).
    #[inline]
    pub(super) fn is_cell(self) -> bool {
        (OBJECT..SPECIAL).contains(&self.tag())
    }

    /// Whether it has a cell, and that is at its [`address`](Self::address).
    #[inline]
    pub(crate) fn starts_cell(self) -> bool {
        (OBJECT..PART).contains(&self.tag())
    }

    /// Whether it keeps any other cell alive: it is a part of a list, or an instance in the value word.
    #[inline]
    pub(crate) fn holds_indirectly(self) -> bool {
        (self.tag() == PART) | ((self.tag() == SPECIAL) & (self.0 as u32 >= SPECIALS << 16))
    }

    #[inline]
    pub(crate) fn address(self) -> usize {
        (self.0 >> 16) as usize
    }

    #[inline]
    fn from_cell(cell: Cell, tag: u16) -> Self {
        Self((cell.address() as u64) << 16 | u64::from(tag))
    }

    #[inline]
    pub(super) fn internal(cell: Cell) -> Self {
        Self::from_cell(cell, INTERNAL)
    }

    #[inline]
    pub(super) fn as_internal_cell(self) -> Option<Cell> {
        self.tagged(INTERNAL)
    }

    #[inline]
    pub(super) fn as_internal(self, kind: Kind) -> Option<Cell> {
        self.as_internal_cell().filter(|cell| cell.header().kind() == kind)
    }

    /// # Safety
    /// The value is a cell.
    #[inline]
    pub(super) unsafe fn to_cell(self) -> Cell {
        // SAFETY: by the contract.
        unsafe { Cell::at((self.0 >> 16) as usize) }
    }

    /// The word. See [`layout`](crate::layout).
    #[inline]
    pub const fn to_bits(self) -> u64 {
        self.0
    }

    /// The object, if it is one.
    #[inline]
    pub fn as_object(self) -> Option<Object> {
        self.tagged(OBJECT).map(Object)
    }

    /// The string, if it is one.
    #[inline]
    pub fn as_string(self) -> Option<Str> {
        self.tagged(STRING).map(Str)
    }

    /// The symbol, if it is one.
    #[inline]
    pub fn as_symbol(self) -> Option<Symbol> {
        self.tagged(SYMBOL).map(Symbol)
    }

    /// The list of values, if it is one.
    #[inline]
    pub fn as_values(self) -> Option<Values> {
        self.as_internal(Kind::Values).or_else(|| self.tagged(PART)).map(Values)
    }

    /// The value by type.
    #[inline]
    pub fn variant(self) -> Variant {
        if let Some(number) = self.as_number() {
            Variant::Number(number)
        } else if let Some(object) = self.as_object() {
            Variant::Object(object)
        } else if let Some(string) = self.as_string() {
            Variant::String(string)
        } else if let Some(symbol) = self.as_symbol() {
            Variant::Symbol(symbol)
        } else if self == Self::NULL {
            Variant::Null
        } else if let Some(instance) = self.as_instance() {
            Variant::Instance(instance)
        } else {
            self.as_boolean().map_or(Variant::Undefined, Variant::Boolean)
        }
    }
}

impl From<bool> for Value {
    #[inline]
    fn from(value: bool) -> Self {
        Self(Self::FALSE.0 | u64::from(value) << 16)
    }
}

impl From<u32> for Value {
    #[inline]
    fn from(value: u32) -> Self {
        i32::try_from(value).map_or_else(|_| Self::double(value.into()), Self::int)
    }
}

impl From<Object> for Value {
    #[inline]
    fn from(object: Object) -> Self {
        Self::from_cell(object.0, OBJECT)
    }
}

impl From<Str> for Value {
    #[inline]
    fn from(string: Str) -> Self {
        Self::from_cell(string.0, STRING)
    }
}

impl From<Symbol> for Value {
    #[inline]
    fn from(symbol: Symbol) -> Self {
        Self::from_cell(symbol.0, SYMBOL)
    }
}

impl From<Flat> for Value {
    #[inline]
    fn from(string: Flat) -> Self {
        Str::from(string).into()
    }
}

impl From<Values> for Value {
    #[inline]
    fn from(values: Values) -> Self {
        Self::from_cell(
            values.0,
            if values.0.header().0 & super::header::PART == 0 { INTERNAL } else { PART },
        )
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.variant().fmt(f)
    }
}

impl From<i32> for Value {
    #[inline]
    fn from(value: i32) -> Self {
        Self::int(value)
    }
}
