//! Times as text. There are no locales: those forms are the ones of American English.

use super::calendar::{MINUTE, split, weekday};
use super::zone::{Zone, local_name};

pub(super) const INVALID: &str = "Invalid Date";
const WEEKDAYS: [&str; 7] = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"];
pub(super) const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

fn local(time: i64) -> i64 {
    time + Zone::Local.offset(time)
}

/// Fills the runs of `#` in a template with numbers that are not negative.
fn fill(template: String, numbers: &[i64]) -> String {
    let mut text = template.into_bytes();
    let runs = text.split_mut(|&byte| byte != b'#').filter(|run| !run.is_empty());
    for (run, &number) in runs.zip(numbers) {
        run.iter_mut().rfold(number, |rest, digit| {
            *digit = b'0' + (rest % 10) as u8;
            rest / 10
        });
    }
    String::from_utf8(text).expect("only digits have replaced ASCII")
}

pub(super) fn iso(time: i64) -> String {
    let [year, month, date, hours, minutes, seconds, milliseconds] = split(time);
    let template = match year {
        ..0 => "-######-##-##T##:##:##.###Z",
        0..=9999 => "####-##-##T##:##:##.###Z",
        _ => "+######-##-##T##:##:##.###Z",
    };
    fill(template.into(), &[year.abs(), month + 1, date, hours, minutes, seconds, milliseconds])
}

/// The template for a year, which has at least four digits.
fn year_template(year: i64) -> &'static str {
    &"-######"[usize::from(year >= 0)..2 + year.abs().max(1000).ilog10() as usize]
}

pub(super) fn utc(time: i64) -> String {
    let [year, month, date, hours, minutes, seconds, _] = split(time);
    let template =
        [WEEKDAYS[weekday(time)], ", ## ", MONTHS[month as usize], " ", year_template(year), " ##:##:## GMT"];
    fill(template.concat(), &[date, year.abs(), hours, minutes, seconds])
}

pub(super) fn date(time: i64) -> String {
    let [year, month, date, ..] = split(local(time));
    let template = [WEEKDAYS[weekday(local(time))], " ", MONTHS[month as usize], " ## ", year_template(year)];
    fill(template.concat(), &[date, year.abs()])
}

pub(super) fn clock(time: i64) -> String {
    let ([.., hours, minutes, seconds, _], offset) = (split(local(time)), Zone::Local.offset(time) / MINUTE);
    let template = ["##:##:## GMT", if offset < 0 { "-" } else { "+" }, "#### (", &local_name(time), ")"];
    fill(template.concat(), &[hours, minutes, seconds, offset.abs() / 60 * 100 + offset.abs() % 60])
}

pub(super) fn whole(time: i64) -> String {
    [date(time), clock(time)].join(" ")
}

pub(super) fn locale_date(time: i64) -> String {
    let [year, month, date, ..] = split(local(time));
    format!("{}/{date}/{year}", month + 1)
}

pub(super) fn locale_clock(time: i64) -> String {
    let [.., hours, minutes, seconds, _] = split(local(time));
    format!("{}:{minutes:02}:{seconds:02} {}", (hours + 11) % 12 + 1, if hours < 12 { "AM" } else { "PM" })
}

pub(super) fn locale_whole(time: i64) -> String {
    format!("{}, {}", locale_date(time), locale_clock(time))
}
