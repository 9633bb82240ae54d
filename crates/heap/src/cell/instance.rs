//! Instances of value classes: a class number and a payload, without identity.
//!
//! If both fit, the instance is the value word itself: the payload in the top 32 bits, then 14 bits of
//! class number and 2 that say how to read the payload, then the tag of `undefined`. Otherwise it is a cell:
//! a header that has the number in place of a length, the payload, and the class's constructor.
//!
//! Whatever fits is always in the word, and in the first form that holds it. So an instance in the word
//! equals only the same bits, and one in a cell only another in a cell.

use super::value::{SPECIAL, SPECIALS};
use super::{Header, Kind, Value};
use crate::Heap;

/// An instance of a [`ValueClass`](crate::ValueClass).
#[derive(Clone, Copy, Debug)]
pub struct Instance(Value);

/// Names a [`ValueClass`](crate::ValueClass) while it lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ClassNumber(pub u32);

const FORM_SHIFT: u32 = 16;
pub(crate) const NUMBER_SHIFT: u32 = 18;
const SIGNED: u32 = 0;
const UNSIGNED: u32 = 1;
const FLOAT: u32 = 2;
/// `undefined`, `null` or a boolean.
const CONSTANT: u32 = 3;

const PAYLOAD: usize = 1;
const CONSTRUCTOR: usize = 2;

impl ClassNumber {
    /// The words with lower numbers are `undefined` and its kin.
    pub(crate) const FIRST: u32 = SPECIALS >> (NUMBER_SHIFT - FORM_SHIFT);
    const END_IN_WORD: u32 = 1 << (32 - NUMBER_SHIFT);

    /// The class of the instance that `word` is, if it is one.
    #[inline]
    pub(crate) fn in_word(word: u64) -> Option<Self> {
        let number = word as u32 >> NUMBER_SHIFT;
        (word as u16 == SPECIAL && number >= Self::FIRST).then_some(Self(number))
    }
}

/// The form and bits of a payload that is no signed integer.
#[inline]
fn narrow(payload: Value) -> Option<(u32, u32)> {
    let Some(number) = payload.as_double() else {
        let constant = payload.is_nullish() || payload.as_boolean().is_some();
        return constant.then_some((CONSTANT, payload.0 as u32));
    };
    let is = |other: f64| other.to_bits() == number.to_bits();
    if is((number as i32).into()) {
        Some((SIGNED, (number as i32).cast_unsigned()))
    } else if is((number as u32).into()) {
        Some((UNSIGNED, number as u32))
    } else if number.is_nan() {
        Some((FLOAT, f32::NAN.to_bits()))
    } else {
        is((number as f32).into()).then_some((FLOAT, (number as f32).to_bits()))
    }
}

impl Instance {
    /// The instance, if it fits in the value word.
    #[inline]
    pub fn in_word(class: ClassNumber, payload: Value) -> Option<Self> {
        let (form, bits) = match payload.as_int() {
            Some(int) => (SIGNED, int.cast_unsigned()),
            None => narrow(payload)?,
        };
        let low = class.0 << NUMBER_SHIFT | form << FORM_SHIFT | u32::from(SPECIAL);
        let fits = (ClassNumber::FIRST..ClassNumber::END_IN_WORD).contains(&class.0);
        fits.then_some(Self(Value(u64::from(bits) << 32 | u64::from(low))))
    }

    /// Its class.
    #[inline]
    pub fn class(self) -> ClassNumber {
        ClassNumber(match self.0.as_internal_cell() {
            Some(cell) => cell.header().len() as u32,
            None => self.0.0 as u32 >> NUMBER_SHIFT,
        })
    }

    /// The value of its field.
    #[inline]
    pub fn payload(self) -> Value {
        if let Some(cell) = self.0.as_internal_cell() {
            // SAFETY: an instance's cell has this word.
            return unsafe { cell.get(PAYLOAD) };
        }
        let (bits, form) = ((self.0.0 >> 32) as u32, self.0.0 as u32 >> FORM_SHIFT & 3);
        if form == SIGNED {
            return Value::int(bits.cast_signed());
        }
        std::hint::cold_path();
        match form {
            UNSIGNED => Value::double(bits.into()),
            FLOAT => Value::double(f32::from_bits(bits).into()),
            _ => Value(bits.into()),
        }
    }
}

impl Value {
    /// If it is an instance in the value word, its class. Otherwise a number that no class has, or nothing.
    #[inline(always)]
    pub fn class_in_word(self) -> Option<ClassNumber> {
        (self.0 as u16 == SPECIAL).then_some(ClassNumber(self.0 as u32 >> NUMBER_SHIFT))
    }

    /// Like [`class_in_word`](Self::class_in_word), only if the payload is an integer, which it gives too.
    #[inline(always)]
    pub fn as_integer_instance(self) -> Option<(ClassNumber, Self)> {
        let low = self.0 as u32;
        let is_signed = low % (1 << NUMBER_SHIFT) == SIGNED << FORM_SHIFT | u32::from(SPECIAL);
        is_signed.then_some((ClassNumber(low >> NUMBER_SHIFT), Self::int((self.0 >> 32) as i32)))
    }

    /// The instance of a value class, if it is one.
    #[inline]
    pub fn as_instance(self) -> Option<Instance> {
        let is_instance =
            ClassNumber::in_word(self.0).is_some() || self.as_internal(Kind::Instance).is_some();
        is_instance.then_some(Instance(self))
    }
}

impl From<Instance> for Value {
    #[inline]
    fn from(instance: Instance) -> Self {
        instance.0
    }
}

impl Heap {
    /// An instance of a value class. It allocates only if that does not fit in the value word.
    ///
    /// # Panics
    /// If no live class has the number.
    pub fn instance(&mut self, class: ClassNumber, payload: Value) -> Instance {
        let constructor = self.value_class(class).constructor;
        Instance::in_word(class, payload).unwrap_or_else(|| {
            let cell = self.space.allocate(CONSTRUCTOR + 1);
            cell.set_header(Header::sized(Kind::Instance, class.0));
            // SAFETY: the cell is young, and has the words.
            unsafe {
                cell.put(PAYLOAD, payload);
                cell.put(CONSTRUCTOR, constructor.into());
            }
            Instance(Value::internal(cell))
        })
    }
}
