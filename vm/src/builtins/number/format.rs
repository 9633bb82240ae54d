//! The digits of a finite number that is not negative.

use std::fmt::{Arguments, Write};

/// No double has more significant decimal digits.
const EXACT_DIGITS: usize = 767;

/// Significant digits, and the power of ten of the first.
struct Decimal {
    digits: String,
    exponent: i32,
}

impl Decimal {
    /// From Rust's exponential notation.
    fn parse(notation: Arguments<'_>) -> Self {
        let mut digits = String::with_capacity(32);
        let _ = digits.write_fmt(notation);
        let end = digits.bytes().rposition(|byte| byte == b'e').expect("the notation has an exponent");
        let exponent = digits[end + 1..].parse().expect("an exponent is an integer");
        digits.truncate(end);
        if end > 1 {
            digits.remove(1);
        }
        Self { digits, exponent }
    }

    /// Rounded to `count` digits. JavaScript rounds a tie up where Rust rounds it to even, so this asks
    /// Rust for one digit more, and for all of them if that one leaves it in doubt.
    fn rounded(number: f64, count: usize) -> Self {
        let mut longer = Self::parse(format_args!("{number:.count$e}"));
        if longer.digits.ends_with('5') {
            // The shortest digits that name the number lie on its side of any shorter decimal.
            longer = Some(Self::parse(format_args!("{number:e}")))
                .filter(|shortest| shortest.digits.len() > count + 1)
                .unwrap_or_else(|| Self::parse(format_args!("{number:.EXACT_DIGITS$e}")));
        }
        let Self { mut digits, mut exponent } = longer;
        let rounds_up = &digits[count..] >= "5";
        digits.truncate(count);
        if rounds_up {
            digits.truncate(digits.trim_end_matches('9').len());
            let last = digits.pop();
            digits.push(last.map_or('1', |digit| char::from(digit as u8 + 1)));
            digits.extend(std::iter::repeat_n('0', count - digits.len()));
            exponent += i32::from(last.is_none());
        }
        Self { digits, exponent }
    }

    fn with_point_after(mut self, whole: usize) -> String {
        if whole < self.digits.len() {
            self.digits.insert(whole, '.');
        }
        self.digits
    }

    fn exponential(self) -> String {
        let (exponent, mut text) = (self.exponent, self.with_point_after(1));
        let _ = write!(text, "e{exponent:+}");
        text
    }
}

/// With this many digits after the point, or else as many as tell the number from its neighbours.
pub(super) fn exponential(number: f64, fraction_digits: Option<usize>) -> String {
    match fraction_digits {
        Some(digits) => Decimal::rounded(number, digits + 1).exponential(),
        None => Decimal::parse(format_args!("{number:e}")).exponential(),
    }
}

pub(super) fn with_precision(number: f64, precision: usize) -> String {
    let decimal = Decimal::rounded(number, precision);
    match decimal.exponent {
        exponent @ -6..0 => format!("0.{}{}", "0".repeat((-exponent - 1) as usize), decimal.digits),
        exponent @ 0.. if (exponent as usize) < precision => decimal.with_point_after(exponent as usize + 1),
        _ => decimal.exponential(),
    }
}

/// In a radix from 2 to 36. It is exact if that is a power of two.
pub(super) fn in_radix(number: f64, radix: u8) -> String {
    let (mut whole, mut digits) = (number.trunc(), Vec::with_capacity(64));
    while whole >= u128::MAX as f64 {
        whole /= f64::from(radix);
        digits.push(0);
    }
    let rests = std::iter::successors(Some(whole as u128), |rest| {
        Some(rest / u128::from(radix)).filter(|&rest| rest > 0)
    });
    digits.extend(rests.map(|rest| (rest % u128::from(radix)) as u8));
    digits.reverse();
    let symbol = |digit: u8| char::from_digit(digit.into(), radix.into());
    let fraction = fraction_digits(number, radix);
    let point = (!fraction.is_empty()).then_some('.');
    digits
        .into_iter()
        .filter_map(symbol)
        .chain(point)
        .chain(fraction.into_iter().filter_map(symbol))
        .collect()
}

/// Like `in_radix`, without allocating.
pub(super) fn small_in_radix(number: u32, radix: u32, digits: &mut [u8; 32]) -> &[u8] {
    let (mut rest, mut start) = (number, digits.len());
    while rest > 0 || start == digits.len() {
        start -= 1;
        digits[start] = char::from_digit(rest % radix, radix).unwrap_or_default() as u8;
        rest /= radix;
    }
    &digits[start..]
}

/// Digits until the rest is less than half the way to the next number.
fn fraction_digits(number: f64, radix: u8) -> Vec<u8> {
    let (mut rest, mut digits) = (number.fract(), Vec::new());
    let mut slack = ((number.next_up() - number) / 2.0).max(0.0_f64.next_up());
    while rest >= slack {
        (rest, slack) = (rest * f64::from(radix), slack * f64::from(radix));
        digits.push(rest as u8);
        rest = rest.fract();
        if rest > 0.5 && rest + slack > 1.0 {
            // The carry stops short of the whole part, which is a different number.
            while digits.pop_if(|digit| *digit == radix - 1).is_some() {}
            digits.last_mut().into_iter().for_each(|digit| *digit += 1);
            break;
        }
    }
    digits
}
