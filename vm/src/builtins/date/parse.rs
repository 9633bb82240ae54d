//! Times from text: the ISO form, what `Date` prints, and forms like `March 7, 2021` and `3/7/2021 2:05 PM`.

use super::calendar::{MINUTE, clip, join};
use super::format::MONTHS;
use super::zone::Zone;

/// With their hours ahead of UTC.
#[rustfmt::skip]
const ZONES: [(&str, i64); 12] = [
    ("Z", 0), ("UT", 0), ("UTC", 0), ("GMT", 0),
    ("EST", -5), ("EDT", -4), ("CST", -6), ("CDT", -5), ("MST", -7), ("MDT", -6), ("PST", -8), ("PDT", -7),
];
/// More than any part needs, and few enough not to overflow.
const MAX_DIGITS: usize = 9;

pub(super) fn parse(text: &[u8]) -> Option<i64> {
    Cursor(text).iso().or_else(|| Cursor(text).loose())?.time()
}

#[derive(Default)]
struct Reading {
    /// The year, the month from 1, and the day.
    date: [i64; 3],
    /// From hours to milliseconds.
    clock: [i64; 4],
    /// In minutes ahead of UTC; `None` for local time.
    offset: Option<i64>,
}

impl Reading {
    fn time(&self) -> Option<i64> {
        let ([year, month, day], [hours, minutes, seconds, milliseconds]) = (self.date, self.clock);
        let is_clock = (hours < 24 && minutes < 60 && seconds < 60) || self.clock == [24, 0, 0, 0];
        (is_clock && (1..=12).contains(&month) && (1..=31).contains(&day)).then_some(())?;
        let reading =
            join([year, month - 1, day, hours, minutes, seconds, milliseconds].map(|part| part as f64));
        match self.offset {
            Some(offset) => clip(reading - (offset * MINUTE) as f64),
            None => Zone::Local.time_at(reading),
        }
    }
}

/// What is left of the text.
struct Cursor<'a>(&'a [u8]);

impl<'a> Cursor<'a> {
    fn eat(&mut self, any_of: &[u8]) -> bool {
        self.0.first().is_some_and(|first| any_of.contains(first)) && self.0.split_off_first().is_some()
    }

    fn run(&mut self, belongs: impl Fn(&u8) -> bool) -> &'a [u8] {
        let run;
        (run, self.0) = self.0.split_at(self.0.iter().take_while(|byte| belongs(byte)).count());
        run
    }

    fn sign(&mut self) -> Option<i64> {
        if self.eat(b"+") { Some(1) } else { self.eat(b"-").then_some(-1) }
    }

    /// A number, and how many digits it has.
    fn number(&mut self) -> Option<(i64, usize)> {
        let digits = self.run(u8::is_ascii_digit);
        (1..=MAX_DIGITS).contains(&digits.len()).then(|| (value(digits.iter()), digits.len()))
    }

    fn digits(&mut self, count: usize) -> Option<i64> {
        self.number().and_then(|(number, digits)| (digits == count).then_some(number))
    }

    /// What follows the hours and their colon.
    fn clock(&mut self, hours: i64) -> Option<[i64; 4]> {
        let minutes = self.number()?.0;
        let seconds = if self.eat(b":") { self.number()?.0 } else { 0 };
        let fraction = if self.eat(b".") { self.run(u8::is_ascii_digit) } else { b"0" };
        (!fraction.is_empty()).then(|| [hours, minutes, seconds, value(fraction.iter().chain(b"00").take(3))])
    }

    /// The minutes in `hh:mm`, `hhmm` or `h`.
    fn offset(&mut self) -> Option<i64> {
        let (hours, minutes) = match self.number()? {
            (hours, _) if self.eat(b":") => (hours, self.digits(2)?),
            (hours, ..=2) => (hours, 0),
            (both, _) => (both / 100, both % 100),
        };
        (hours < 24 && minutes < 60).then_some(hours * 60 + minutes)
    }

    fn iso(mut self) -> Option<Reading> {
        let year = match self.sign() {
            Some(sign) => sign * self.digits(6).filter(|&year| year != 0 || sign > 0)?,
            None => self.digits(4)?,
        };
        let mut part = || if self.eat(b"-") { self.digits(2) } else { Some(1) };
        let mut reading = Reading { date: [year, part()?, part()?], offset: Some(0), ..Reading::default() };
        if self.eat(b"Tt") {
            let hours = self.digits(2).filter(|_| self.eat(b":"))?;
            reading.clock = self.clock(hours)?;
            reading.offset = match self.sign() {
                Some(sign) => Some(sign * self.offset()?),
                None => self.eat(b"Zz").then_some(0),
            };
        }
        self.0.is_empty().then_some(reading)
    }

    fn loose(mut self) -> Option<Reading> {
        let (mut reading, mut has_clock, mut month) = (Reading::default(), false, None);
        let mut numbers = Vec::new();
        loop {
            let is_apart = !self.run(|byte| b" \t\n\r,./".contains(byte)).is_empty();
            let Some(&first) = self.0.first() else { break };
            if self.eat(b"(") {
                self.run(|&byte| byte != b')');
                self.eat(b")");
            } else if let Some(sign) = self.sign() {
                if has_clock || reading.offset.is_some() {
                    reading.offset = Some(sign * self.offset()?);
                } else if is_apart {
                    numbers.push(self.number().map(|(year, digits)| (sign * year, digits))?);
                } else if numbers.is_empty() && month.is_none() {
                    return None;
                }
            } else if first.is_ascii_digit() {
                match self.number()? {
                    (hours, _) if !has_clock && self.eat(b":") => {
                        (reading.clock, has_clock) = (self.clock(hours)?, true)
                    }
                    number if numbers.len() < 3 => numbers.push(number),
                    _ => return None,
                }
            } else {
                let word = self.run(u8::is_ascii_alphabetic);
                let is = |word: &[u8], name: &str| word.eq_ignore_ascii_case(name.as_bytes());
                if let Some(index) =
                    MONTHS.iter().position(|name| word.get(..3).is_some_and(|start| is(start, name)))
                {
                    month = Some(index as i64 + 1);
                } else if let Some((_, hours)) = ZONES.iter().find(|(name, _)| is(word, name)) {
                    reading.offset = Some(hours * 60);
                } else if has_clock && reading.clock[0] <= 12 && (is(word, "AM") || is(word, "PM")) {
                    reading.clock[0] = reading.clock[0] % 12 + if is(word, "PM") { 12 } else { 0 };
                } else if word.is_empty() || has_clock || !numbers.is_empty() {
                    // Before any number, a word is taken for a weekday.
                    return None;
                }
            }
        }
        let is_day = |(number, digits): (i64, usize)| digits <= 2 && (1..=31).contains(&number);
        let ((year, digits), month, day) = match (month, &numbers[..]) {
            (Some(month), &[year]) if !is_day(year) => (year, month, 1),
            (Some(month), &[day, year]) if is_day(day) => (year, month, day.0),
            (Some(month), &[year, day]) => (year, month, day.0),
            (None, &[month, day, year]) if is_day(month) => (year, month.0, day.0),
            (None, &[year, month, day]) => (year, month.0, day.0),
            (None, &[year, month]) if !is_day(year) => (year, month.0, 1),
            _ => return None,
        };
        let century = if digits > 2 {
            0
        } else if year < 50 {
            2000
        } else {
            1900
        };
        Some(Reading { date: [century + year, month, day], ..reading })
    }
}

fn value<'a>(digits: impl Iterator<Item = &'a u8>) -> i64 {
    digits.fold(0, |number, digit| number * 10 + i64::from(digit - b'0'))
}
