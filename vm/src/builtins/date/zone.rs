//! The system's time zone, which is looked up when first needed.

use std::sync::LazyLock;

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::calendar::{CYCLE_DAYS, DAY, MAX_TIME, clip};

static SYSTEM: LazyLock<TimeZone> = LazyLock::new(|| TimeZone::try_system().unwrap_or(TimeZone::UTC));

/// Which clock a time is read on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Zone {
    Local,
    Utc,
}

/// A time in jiff's range at which the same rules hold.
fn timestamp(time: i64) -> Timestamp {
    let cycle = CYCLE_DAYS * DAY;
    let time = if time > 2 * cycle { cycle + time % cycle } else { time };
    Timestamp::from_second(time.div_euclid(1000)).unwrap_or(Timestamp::MIN)
}

fn offset_in(zone: &TimeZone, time: i64) -> i64 {
    i64::from(zone.to_offset(timestamp(time)).seconds()) * 1000
}

/// A reading that the clock skips or repeats is taken by the offset from before the change.
fn to_utc(zone: &TimeZone, reading: i64) -> i64 {
    let [before, after] = [-DAY, DAY].map(|shift| offset_in(zone, reading + shift));
    let holds = |offset| offset_in(zone, reading - offset) == offset;
    reading - if before == after || holds(before) || !holds(after) { before } else { after }
}

impl Zone {
    /// How many milliseconds the clock is ahead of UTC at this time.
    #[inline]
    pub(super) fn offset(self, time: i64) -> i64 {
        if self == Self::Local { offset_in(&SYSTEM, time) } else { 0 }
    }

    /// The time at which the clock shows this reading, if that is in range.
    pub(super) fn time_at(self, reading: f64) -> Option<i64> {
        let is_near = self == Self::Local && reading.abs() < 2.0 * MAX_TIME;
        clip(if is_near { to_utc(&SYSTEM, reading as i64) as f64 } else { reading })
    }
}

/// What the local clock is called at this time.
pub(super) fn local_name(time: i64) -> String {
    match SYSTEM.to_offset_info(timestamp(time)).abbreviation() {
        "UTC" => "Coordinated Universal Time".into(),
        abbreviation => abbreviation.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::super::calendar::join;
    use super::*;

    #[test]
    fn a_skipped_or_repeated_reading_takes_the_earlier_offset() {
        let zone = TimeZone::posix("EST5EDT,M3.2.0,M11.1.0").unwrap();
        let hours_behind = |year, month, date, hours| {
            let reading = join([year, month, date, hours, 30.0, 0.0, 0.0]) as i64;
            (to_utc(&zone, reading) - reading) / 3_600_000
        };
        assert_eq!([1.0, 2.0, 3.0].map(|hours| hours_behind(2024.0, 2.0, 10.0, hours)), [5, 5, 4]);
        assert_eq!([0.0, 1.0, 2.0].map(|hours| hours_behind(2024.0, 10.0, 3.0, hours)), [4, 4, 5]);
        assert_eq!([0.0, 6.0].map(|month| hours_behind(200_000.0, month, 1.0, 0.0)), [5, 4]);
    }
}
