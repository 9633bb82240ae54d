//! Numbers from text, and integers from numbers.

use std::borrow::Cow;

use hidden_class_heap::Units;

/// Whether a unit is white space or a line terminator.
#[inline]
pub(crate) fn is_space(unit: u16) -> bool {
    // JavaScript counts the byte-order mark, and not NEXT LINE.
    unit == 0xfeff || (unit != 0x85 && char::from_u32(unit.into()).is_some_and(char::is_whitespace))
}

/// The text without white space at its start, its end, or both.
pub(crate) fn trim(units: Units<'_>, start: bool, end: bool) -> Units<'_> {
    let from = if start { units.iter().take_while(|&unit| is_space(unit)).count() } else { 0 };
    let rest = units.slice(from..units.len());
    let dropped = if end { rest.iter().rev().take_while(|&unit| is_space(unit)).count() } else { 0 };
    rest.slice(0..rest.len() - dropped)
}

/// The ASCII characters at the start of a text, for as long as they are `wanted`.
#[inline]
pub(crate) fn leading(units: Units<'_>, wanted: impl Fn(u8) -> bool) -> Cow<'_, str> {
    let len = units.iter().take_while(|&unit| unit < 0x80 && wanted(unit as u8)).count();
    match units.slice(0..len) {
        Units::Latin1(bytes) => str::from_utf8(bytes).unwrap_or_default().into(),
        wide => wide.to_string().into(),
    }
}

/// `Number(text)`.
pub(crate) fn parse(units: Units<'_>) -> f64 {
    let units = trim(units, true, true);
    if let Some(index) = units.to_index() {
        return index.into();
    }
    let text = leading(units, |_| true);
    let radix = match text.as_bytes() {
        _ if text.len() < units.len() => return f64::NAN,
        [] => return 0.0,
        [b'0', b'x' | b'X', ..] => 16,
        [b'0', b'o' | b'O', ..] => 8,
        [b'0', b'b' | b'B', ..] => 2,
        _ => return parse_decimal(&text).unwrap_or(f64::NAN),
    };
    parse_integer(&text[2..], radix).unwrap_or(f64::NAN)
}

/// A decimal number or `Infinity`, with an optional sign.
pub(crate) fn parse_decimal(text: &str) -> Option<f64> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    // Rust would also take `inf` and `nan`, in any case.
    (unsigned == "Infinity" || !unsigned.starts_with(char::is_alphabetic)).then(|| text.parse().ok())?
}

/// One or more digits. The result is correctly rounded if the radix is ten or a power of two.
pub(crate) fn parse_integer(digits: &str, radix: u32) -> Option<f64> {
    if digits.is_empty() || !digits.chars().all(|digit| digit.is_digit(radix)) {
        return None;
    }
    if radix == 10 {
        return digits.parse().ok();
    }
    // Digits beyond 120 bits matter only for whether the rest is zero, which the lowest bit records.
    let (mut leading, mut scale) = (0_u128, 1.0);
    for digit in digits.chars().filter_map(|digit| digit.to_digit(radix)) {
        if leading >> 120 == 0 {
            leading = leading * u128::from(radix) + u128::from(digit);
        } else {
            leading |= u128::from(digit != 0);
            scale *= f64::from(radix);
        }
    }
    Some(leading as f64 * scale)
}

/// The number in `count` hexadecimal digits from `at` on, of which there are at most four.
pub(crate) fn hexadecimal(units: Units<'_>, at: usize, count: usize) -> Option<u16> {
    (at..at + count)
        .try_fold(0, |sum, at| Some(sum << 4 | char::from_u32(units.get(at)?.into())?.to_digit(16)? as u16))
}

/// The low 32 bits of the number's whole part; zero if it has none.
#[inline]
pub(crate) fn to_int32(number: f64) -> i32 {
    if number.abs() < 9e18 {
        return number as i64 as i32;
    }
    let shift = (number.to_bits() >> 52 & 0x7ff) as u32 - 1075;
    let magnitude = (number.to_bits() as i32).checked_shl(shift).unwrap_or(0);
    if number < 0.0 { magnitude.wrapping_neg() } else { magnitude }
}

/// `base ** exponent`, which differs from C's `pow` for a base of 1 or -1.
pub(crate) fn power(base: f64, exponent: f64) -> f64 {
    match exponent {
        2.0 => base * base,
        _ if base.abs() == 1.0 && !exponent.is_finite() => f64::NAN,
        _ => base.powf(exponent),
    }
}
