//! The Gregorian calendar, for times in milliseconds since 1970. JavaScript's range is wider than jiff's.

pub(super) const MINUTE: i64 = 60_000;
pub(super) const DAY: i64 = 24 * 60 * MINUTE;
/// The days in which the calendar repeats, weekdays included.
pub(super) const CYCLE_DAYS: i64 = 146_097;
/// A date lies within this many milliseconds of 1970.
pub(super) const MAX_TIME: f64 = 1e8 * DAY as f64;
/// Years are counted here from March, so that a leap day comes last. These are the days from March of the
/// year 0 to 1970.
const EPOCH_DAYS: i64 = 719_468;
/// Beyond this, no number of days that a double holds exactly brings a date back into range.
const MAX_YEAR: f64 = 1e13;

/// The parts of a time, in the order in which `Date` takes them. Months count from 0, and days from 1.
pub(super) const YEAR: usize = 0;
pub(super) const MONTH: usize = 1;
pub(super) const DATE: usize = 2;
pub(super) const HOURS: usize = 3;
pub(super) const MINUTES: usize = 4;
pub(super) const SECONDS: usize = 5;
pub(super) const MILLISECONDS: usize = 6;

/// The days in this many years from a March of a year divisible by 400.
fn days_in_years(years: i64) -> i64 {
    365 * years + years.div_euclid(4) - years.div_euclid(100) + years.div_euclid(400)
}

/// The days in this many months from March, which come in runs of five with 153 days.
fn days_in_months(months: i64) -> i64 {
    (153 * months + 2) / 5
}

/// From 0 for Sunday.
pub(super) fn weekday(time: i64) -> usize {
    (time.div_euclid(DAY) + 4).rem_euclid(7) as usize
}

#[inline]
pub(super) fn split(time: i64) -> [i64; 7] {
    let (days, clock) = (time.div_euclid(DAY) + EPOCH_DAYS, time.rem_euclid(DAY));
    // Years of average length give a guess that is at most one too many.
    let guess = ((days + 2) * 400).div_euclid(CYCLE_DAYS);
    let years = guess - i64::from(days_in_years(guess) > days);
    let day = days - days_in_years(years);
    let months = (5 * day + 2) / 153;
    let date = day - days_in_months(months) + 1;
    let seconds = clock / 1000;
    [
        years + (months + 2) / 12,
        (months + 2) % 12,
        date,
        seconds / 3600,
        seconds / 60 % 60,
        seconds % 60,
        clock % 1000,
    ]
}

/// The time with these parts, any of which may overflow into the one before. It may be out of range.
pub(super) fn join(parts: [f64; 7]) -> f64 {
    let [year, month, date, hours, minutes, seconds, milliseconds] = parts.map(f64::trunc);
    if !(year.abs() < MAX_YEAR && month.abs() < MAX_YEAR) {
        return f64::NAN;
    }
    let months = year as i64 * 12 + month as i64 - 2;
    let first = days_in_years(months.div_euclid(12)) + days_in_months(months.rem_euclid(12)) - EPOCH_DAYS;
    let clock = hours * 3_600_000.0 + minutes * 60_000.0 + seconds * 1000.0 + milliseconds;
    (first as f64 + date - 1.0) * DAY as f64 + clock
}

/// The whole part of a time, if it is in range.
pub(super) fn clip(time: f64) -> Option<i64> {
    (time.abs() <= MAX_TIME).then_some(time as i64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_jiff_on_every_day_of_two_cycles() {
        let mut date = jiff::civil::date(-400, 1, 1);
        let start = join([-400.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0]) as i64;
        for time in (0..2 * CYCLE_DAYS).map(|days| start + days * DAY) {
            let expected = [date.year().into(), i64::from(date.month()) - 1, date.day().into(), 0, 0, 0, 0];
            assert_eq!(split(time), expected);
            assert_eq!(join(expected.map(|part| part as f64)), time as f64);
            assert_eq!(weekday(time), date.weekday().to_sunday_zero_offset() as usize);
            date = date.tomorrow().unwrap();
        }
    }
}
