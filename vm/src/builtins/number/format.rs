//! The digits of a finite number that is not negative.

/// No double has more significant decimal digits.
const EXACT_DIGITS: usize = 767;

/// Significant digits, and the power of ten of the first.
struct Decimal {
    digits: String,
    exponent: i32,
}

impl Decimal {
    /// From Rust's exponential notation.
    fn parse(text: &str) -> Self {
        let (digits, exponent) = text.split_once('e').expect("the notation has an exponent");
        Self {
            digits: digits.replace('.', ""),
            exponent: exponent.parse().expect("an exponent is an integer"),
        }
    }

    /// Rounded to `count` digits. JavaScript rounds a tie up where Rust rounds it to even, so this asks
    /// Rust for one digit more, and for all of them if that one leaves it in doubt.
    fn rounded(number: f64, count: usize) -> Self {
        let mut longer = Self::parse(&format!("{number:.count$e}"));
        if longer.digits.ends_with('5') {
            longer = Self::parse(&format!("{number:.EXACT_DIGITS$e}"));
        }
        let (kept, dropped) = longer.digits.split_at(count);
        if dropped < "5" {
            return Self { digits: kept.into(), exponent: longer.exponent };
        }
        let mut digits = kept.trim_end_matches('9').to_owned();
        let last = digits.pop();
        digits.push(last.map_or('1', |digit| char::from(digit as u8 + 1)));
        Self { digits: format!("{digits:0<count$}"), exponent: longer.exponent + i32::from(last.is_none()) }
    }

    fn with_point_after(&self, whole: usize) -> String {
        match self.digits.split_at(whole) {
            (whole, "") => whole.into(),
            (whole, fraction) => format!("{whole}.{fraction}"),
        }
    }

    fn exponential(&self) -> String {
        format!("{}e{:+}", self.with_point_after(1), self.exponent)
    }
}

/// With this many digits after the point, or else as many as tell the number from its neighbours.
pub(super) fn exponential(number: f64, fraction_digits: Option<usize>) -> String {
    match fraction_digits {
        Some(digits) => Decimal::rounded(number, digits + 1).exponential(),
        None => Decimal::parse(&format!("{number:e}")).exponential(),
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
    let (mut whole, mut digits) = (number.trunc(), Vec::new());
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
