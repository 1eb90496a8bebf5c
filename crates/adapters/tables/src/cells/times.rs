//! A column of times: counts since 1970 in any unit, a spreadsheet's days, or dates.

use chrono::{DateTime, NaiveDate, NaiveDateTime, NaiveTime, SecondsFormat, format::StrftimeItems};
use whyso_core::Result;

use super::{
    dates,
    doubt::{Doubt, Reading},
    numbers,
};
use crate::{
    ReadOptions, Report,
    report::{Origin, quoted},
};

/// Each unit's name, how many of it make a second, and the count from which the next is meant.
const UNITS: [(&str, i64, f64); 4] = [
    ("seconds", 1, 1e11),
    ("milliseconds", 1_000, 1e14),
    ("microseconds", 1_000_000, 1e17),
    ("nanoseconds", 1_000_000_000, 9e18),
];

/// A spreadsheet's numbers for the days from 1954 to 2064, and for 1 January 1970.
const SPREADSHEET_DAYS: std::ops::Range<f64> = 20_000.0..60_000.0;
const SPREADSHEET_1970: f64 = 25_569.0;

/// The years 1 to 9999, in milliseconds.
const CALENDAR: std::ops::Range<i64> = -62_135_596_800_000..253_402_300_800_000;

enum Rule {
    Detect,
    DayFirst,
    MonthFirst,
    Unit(usize),
    Spreadsheet,
    Pattern(String),
}

pub(crate) struct Times {
    rule: Rule,
    /// Day first, or month first.
    order: Doubt<i64>,
    /// A count since 1970, or a date written as a number: 20240131, or a spreadsheet's 45322.
    counting: Doubt<i64>,
    in_unit: [usize; 4],
    dates: usize,
}

impl Times {
    pub fn new(options: &ReadOptions, origin: &Origin) -> Result<Self> {
        let rule = match options.date_format.as_deref() {
            None => Rule::Detect,
            Some("dmy") => Rule::DayFirst,
            Some("mdy") => Rule::MonthFirst,
            Some("spreadsheet") => Rule::Spreadsheet,
            Some(pattern) if pattern.contains('%') && StrftimeItems::new(pattern).parse().is_ok() => {
                Rule::Pattern(pattern.into())
            }
            Some(other) => Rule::Unit(UNITS.iter().position(|unit| unit.0 == other).ok_or_else(|| {
                origin.unsettled(
                    format_args!("cannot have times in the form {}", quoted(other)),
                    "date_format",
                    "to dmy, mdy, seconds, milliseconds, microseconds, nanoseconds, spreadsheet, or a \
                     pattern such as \"%d.%m.%y %H:%M\"",
                )
            })?),
        };
        Ok(Self { rule, order: Doubt::default(), counting: Doubt::default(), in_unit: [0; 4], dates: 0 })
    }

    /// Milliseconds since 1970, which [`Self::finish`] may correct, or why the row is rejected.
    pub fn read(&mut self, cell: &str, row: usize, line: usize) -> Result<i64, String> {
        self.millis(cell, row, line).ok_or_else(|| format!("the time {} is not a date or a timestamp", quoted(cell)))
    }

    fn millis(&mut self, cell: &str, row: usize, line: usize) -> Option<i64> {
        if let Rule::Pattern(pattern) = &self.rule {
            return by_pattern(cell, pattern).inspect(|_| self.dates += 1);
        }
        if let Some(count) = count(cell) {
            let day = ((count - SPREADSHEET_1970) * 86_400.0).round() * 1_000.0;
            let unit = match self.rule {
                Rule::Spreadsheet => {
                    return Some(day as i64).filter(|time| CALENDAR.contains(time)).inspect(|_| self.dates += 1);
                }
                Rule::Unit(unit) => unit,
                _ => UNITS.iter().position(|unit| count.abs() < unit.2)?,
            };
            let time = match cell.parse::<i64>() {
                Ok(whole) if unit > 0 => whole.div_euclid(UNITS[unit].1 / 1_000),
                _ => (count * 1_000.0 / UNITS[unit].1 as f64).round() as i64,
            };
            if !CALENDAR.contains(&time) {
                return None;
            }
            self.in_unit[unit] += 1;
            let date = dates::compact(cell).or(SPREADSHEET_DAYS.contains(&count).then_some(day as i64));
            let reading = match (date, &self.rule) {
                (_, Rule::Unit(_)) => Reading::Sure(time),
                (Some(date), _) => Reading::Either(time, date),
                // A zero stands for "never" among dates as much as among seconds.
                (None, _) if count <= 0.0 => Reading::Sure(time),
                (None, _) => Reading::First(time),
            };
            return Some(self.counting.take(reading, cell, row, line));
        }
        let reading = match (dates::reading(cell, matches!(self.rule, Rule::DayFirst | Rule::MonthFirst))?, &self.rule)
        {
            (Reading::First(time) | Reading::Either(time, _), Rule::DayFirst) => Reading::Sure(time),
            (Reading::Second(time) | Reading::Either(_, time), Rule::MonthFirst) => Reading::Sure(time),
            (Reading::Second(_), Rule::DayFirst) | (Reading::First(_), Rule::MonthFirst) => return None,
            (reading, _) => reading,
        };
        self.dates += 1;
        Some(self.order.take(reading, cell, row, line))
    }

    /// The rows whose times change, now that the whole column is known.
    pub fn finish(self, origin: &Origin, report: &mut Report) -> Result<Vec<(usize, i64)>> {
        let how = "to \"dmy\" if the day comes first, or to \"mdy\" if the month does";
        let mut corrections = Vec::new();
        let mut order = "";
        match (self.order.first, self.order.second, self.order.doubtful) {
            (Some(day), Some(month), _) => {
                let (one, other) = (quoted(&day.cell), quoted(&month.cell));
                let cause = format_args!(
                    "has dates in both orders: {one} on line {} and {other} on line {}",
                    day.line, month.line
                );
                return Err(origin.unsettled(cause, "date_format", how));
            }
            (None, None, Some(date)) => {
                let cell = quoted(&date.cell);
                let cause =
                    format_args!("has dates like {cell} (line {}), and none shows which number is the day", date.line);
                return Err(origin.unsettled(cause, "date_format", how));
            }
            (Some(_), None, _) => {
                order = " with the day first";
                report.detected.date_format = Some("dmy".into());
            }
            (None, Some(_), _) => {
                order = " with the month first";
                report.detected.date_format = Some("mdy".into());
                corrections = self.order.others;
            }
            (None, None, None) => {}
        }
        let (one, many) = ("time was", "times were");
        report.count(self.dates, one, many, &format!("read from dates{order}, in UTC unless a zone is given."));
        if let (None, Some(date)) = (&self.counting.first, &self.counting.doubtful) {
            let how = format!("read from dates written as numbers, such as {}.", quoted(&date.cell));
            report.count(self.counting.others.len(), one, many, &how);
            corrections.extend(self.counting.others);
        } else {
            for (count, (unit, ..)) in self.in_unit.into_iter().zip(UNITS) {
                report.count(count, one, many, &format!("read as {unit} since 1970."));
            }
        }
        Ok(corrections)
    }
}

/// Neither 45,322 nor 45.322 could be told from a fraction here, but a count has no use for one.
fn count(cell: &str) -> Option<f64> {
    match numbers::reading(cell)? {
        Reading::Sure(count) | Reading::First(count) | Reading::Second(count) | Reading::Either(count, _) => {
            Some(count)
        }
    }
}

fn by_pattern(cell: &str, pattern: &str) -> Option<i64> {
    let zoned = DateTime::parse_from_str(cell, pattern).map(|time| time.naive_utc());
    let time = zoned
        .or_else(|_| NaiveDateTime::parse_from_str(cell, pattern))
        .or_else(|_| NaiveDate::parse_from_str(cell, pattern).map(|date| date.and_time(NaiveTime::MIN)));
    Some(time.ok()?.and_utc().timestamp_millis()).filter(|time| CALENDAR.contains(time))
}

/// A date, or a number too large to be a rating.
pub(crate) fn looks_like_time(cell: &str) -> bool {
    count(cell).map_or_else(|| dates::reading(cell, true).is_some(), |count| count >= 1e7)
}

/// As RFC 3339, in UTC.
pub(crate) fn time_text(millis: i64) -> String {
    DateTime::from_timestamp_millis(millis)
        .map_or_else(|| millis.to_string(), |time| time.to_rfc3339_opts(SecondsFormat::AutoSi, true))
}
