//! Dates in figures or with English names of months, with or without a time of day and a zone.
//! A cell is cut into its words, and chrono reads those.

use chrono::{
    DateTime, Datelike, Month, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Weekday,
    format::{Parsed, StrftimeItems, parse},
};

use super::doubt::Reading;

const CLOCKS: [&str; 4] = ["%I:%M:%S%.f %p", "%I:%M %p", "%H:%M:%S%.f", "%H:%M"];
/// How parts of a time are written that chrono knows otherwise.
const RESPELLINGS: [(&str, &str); 5] = [("a.m.", "am"), ("p.m.", "pm"), (",", "."), ("utc", ""), ("gmt", "")];

/// Milliseconds since 1970. The first convention puts the day first, and the second the month.
/// `order_is_known` admits 01-02-03, which could otherwise begin with its year as well.
pub(super) fn reading(cell: &str, order_is_known: bool) -> Option<Reading<i64>> {
    if cell.len() > 64 {
        return None;
    }
    // Most long files have one of these two forms, which are several times quicker to read.
    if let Ok(time) = DateTime::parse_from_rfc3339(cell).or_else(|_| DateTime::parse_from_rfc3339(&format!("{cell}Z")))
    {
        return Some(Reading::Sure(time.timestamp_millis()));
    }
    let cell = cell.to_ascii_lowercase();
    let (date, (clock, rest)) = match cell.find(':') {
        None => (cell.as_str(), Default::default()),
        Some(colon) => {
            let date = cell[..colon].trim_end_matches(|letter: char| letter.is_ascii_digit());
            let clock = clock(&cell[date.len()..])?;
            (date.strip_suffix('t').filter(|date| date.ends_with(char::is_numeric)).unwrap_or(date), clock)
        }
    };
    // C and Twitter put the year after the time.
    let words = [date, &rest].into_iter().flat_map(|part| part.split([' ', '-', '/', '.', ',', '年', '月', '日']));
    let words: [&str; 3] = Vec::from_iter(words.filter_map(date_word)).try_into().ok()?;
    let (text, has_short_year) = (words.join(" "), words[0].len() < 4 && words[2].len() == 2);
    let read = |pattern: &str| {
        let day = NaiveDate::parse_from_str(&text, pattern).ok()?;
        // chrono's two-digit years begin with 1970, but west of Greenwich time 0 is in 1969.
        let day = if has_short_year && day.year() == 2069 { day.with_year(1969)? } else { day };
        Some((day.and_time(NaiveTime::MIN) + clock).and_utc().timestamp_millis())
    };
    let year = match words.map(str::len) {
        [4, ..] => return ["%Y %m %d", "%Y %b %d", "%Y %d %b"].into_iter().find_map(read).map(Reading::Sure),
        [.., 4] => "%Y",
        [.., 2] => "%y",
        _ => return None,
    };
    let [named, named_first, day_first, month_first] =
        ["%d %b", "%b %d", "%d %m", "%m %d"].map(|start| read(&format!("{start} {year}")));
    match (named.or(named_first), day_first, month_first) {
        (Some(time), ..) => Some(Reading::Sure(time)),
        _ if has_short_year && date.contains('-') && !order_is_known => None,
        // Those who write dates with points put the day first.
        (_, Some(time), _) if day_first != month_first && date.contains('.') && !order_is_known => {
            Some(Reading::First(time))
        }
        _ => Reading::of(day_first, month_first),
    }
}

/// A word as chrono knows it: "14" for "14th", and "sep" for "sept". `None` if it says nothing of the date.
fn date_word(word: &str) -> Option<&str> {
    if matches!(word, "" | "at" | "tues" | "thur" | "thurs") || word.parse::<Weekday>().is_ok() {
        return None;
    }
    let month = word.get(..3).filter(|_| word == "sept" || word.parse::<Month>().is_ok());
    Some(month.or_else(|| ["st", "nd", "rd", "th"].iter().find_map(|end| word.strip_suffix(end))).unwrap_or(word))
}

/// Reads "3:30:00.25 pm +01:00" as the time after midnight in UTC, and gives what follows it.
fn clock(text: &str) -> Option<(TimeDelta, String)> {
    let text = RESPELLINGS.iter().fold(text.to_owned(), |text, (from, to)| text.replace(from, to));
    let (time, rest) = CLOCKS.iter().find_map(|pattern| NaiveTime::parse_and_remainder(&text, pattern).ok())?;
    let (time, rest) = (time - NaiveTime::MIN, rest.trim_start());
    if !rest.starts_with(['+', '-', 'z']) {
        return Some((time, rest.into()));
    }
    let (zone, rest) = rest.split_once(' ').unwrap_or((rest, ""));
    // Browsers write GMT+1 and GMT+5:30.
    let zone = if zone.find(':').unwrap_or(zone.len()) == 2 {
        zone.replace('+', "+0").replace('-', "-0")
    } else {
        zone.into()
    };
    let mut parsed = Parsed::new();
    parse(&mut parsed, &zone, StrftimeItems::new("%#z")).ok()?;
    Some((time - TimeDelta::seconds(parsed.to_fixed_offset().ok()?.local_minus_utc().into()), rest.into()))
}

/// 20240131, 202401311530 or 20240131153000.
pub(super) fn compact(cell: &str) -> Option<i64> {
    if !matches!(cell.len(), 8 | 12 | 14) || !(cell.starts_with("19") || cell.starts_with("20")) {
        return None;
    }
    Some(NaiveDateTime::parse_from_str(&format!("{cell:0<14}"), "%Y%m%d%H%M%S").ok()?.and_utc().timestamp_millis())
}
