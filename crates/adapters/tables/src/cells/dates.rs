//! Dates in figures or with English names of months, with or without a time of day and a zone.

use chrono::NaiveDate;

use super::doubt::Reading;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

/// Milliseconds since 1970. The first convention puts the day first, and the second the month.
/// `order_is_known` admits 01-02-03, which could otherwise begin with its year as well.
pub(super) fn reading(cell: &str, order_is_known: bool) -> Option<Reading<i64>> {
    if cell.len() > 64 {
        return None;
    }
    let cell = cell.to_ascii_lowercase();
    let (date, clock, rest) = match cell.find(':') {
        None => (cell.as_str(), 0, ""),
        Some(colon) => {
            let date = cell[..colon].trim_end_matches(|letter: char| letter.is_ascii_digit());
            let (clock, rest) = clock(&cell[date.len()..])?;
            (date.strip_suffix('t').filter(|date| date.ends_with(char::is_numeric)).unwrap_or(date), clock, rest)
        }
    };
    // C and Twitter put the year after the time.
    let words = [date, rest].into_iter().flat_map(|part| part.split([' ', '-', '/', '.', ',', '年', '月', '日']));
    let (mut figures, mut month) = (Vec::with_capacity(3), None);
    for word in words.filter(|word| !word.is_empty()) {
        let digits = ["st", "nd", "rd", "th"].iter().find_map(|end| word.strip_suffix(end)).unwrap_or(word);
        let begins = |name: &&str| word.len() >= 3 && name.starts_with(word);
        if let Some(number) = number(digits) {
            figures.push((number, digits.len()));
        } else if let Some(at) = MONTHS.iter().position(begins).filter(|_| month.is_none()) {
            month = Some(at as u32 + 1);
        } else if word != "at" && !WEEKDAYS.iter().any(begins) {
            return None;
        }
    }
    let at = |year: (u32, usize), month: u32, day: u32| {
        let year = match year {
            (year, 4) => year,
            (year, 2) => year + if year < 69 { 2000 } else { 1900 },
            _ => return None,
        };
        Some(midnight(year, month, day)? + clock)
    };
    match (month, &figures[..]) {
        (Some(month), &[year @ (_, 4), (day, _)] | &[(day, _), year]) => at(year, month, day).map(Reading::Sure),
        (None, &[year @ (_, 4), (month, _), (day, _)]) => at(year, month, day).map(Reading::Sure),
        (None, &[_, _, (_, 2)]) if date.contains('-') && !order_is_known => None,
        (None, &[(one, _), (two, _), year]) => match (at(year, two, one), at(year, one, two)) {
            (Some(day_first), Some(_)) if one == two => Some(Reading::Sure(day_first)),
            // Those who write dates with points put the day first.
            (Some(day_first), Some(_)) if date.contains('.') && !order_is_known => Some(Reading::First(day_first)),
            (Some(day_first), Some(month_first)) => Some(Reading::Either(day_first, month_first)),
            (day_first, month_first) => day_first.map(Reading::First).or(month_first.map(Reading::Second)),
        },
        _ => None,
    }
}

/// 20240131, 202401311530 or 20240131153000.
pub(super) fn compact(cell: &str) -> Option<i64> {
    if !matches!(cell.len(), 8 | 12 | 14) || !(cell.starts_with("19") || cell.starts_with("20")) {
        return None;
    }
    let part = |at: usize, length: usize| if at < cell.len() { number(cell.get(at..at + length)?) } else { Some(0) };
    Some(midnight(part(0, 4)?, part(4, 2)?, part(6, 2)?)? + since_midnight(part(8, 2)?, part(10, 2)?, part(12, 2)?)?)
}

fn number(digits: &str) -> Option<u32> {
    digits.parse().ok().filter(|_| digits.len() <= 4 && !digits.starts_with('+'))
}

fn midnight(year: u32, month: u32, day: u32) -> Option<i64> {
    Some(i64::from(NaiveDate::from_ymd_opt(year as i32, month, day)?.to_epoch_days()) * 86_400_000)
}

fn since_midnight(hour: u32, minute: u32, second: u32) -> Option<i64> {
    (hour < 24 && minute < 60 && second <= 60).then(|| i64::from((hour * 60 + minute) * 60 + second) * 1_000)
}

fn digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

/// Reads "3:30:00.25 pm +01:00" as milliseconds after midnight in UTC, and gives what follows it.
fn clock(text: &str) -> Option<(i64, &str)> {
    let (hour, rest) = digits(text);
    let (minute, rest) = digits(rest.strip_prefix(':')?);
    let (second, rest) = rest.strip_prefix(':').map_or(("0", rest), digits);
    let (fraction, rest) = rest.strip_prefix(['.', ',']).map_or(("", rest), digits);
    let millis: i64 = fraction.bytes().zip([100, 10, 1]).map(|(digit, worth)| i64::from(digit - b'0') * worth).sum();
    let (mut hour, mut rest) = (number(hour)?, rest.trim_start());
    for (mark, shift) in [("am", 0), ("a.m.", 0), ("pm", 12), ("p.m.", 12)] {
        if let Some(after) = rest.strip_prefix(mark).filter(|_| hour <= 12) {
            (hour, rest) = (hour % 12 + shift, after.trim_start());
        }
    }
    rest = ["utc", "gmt", "z"].iter().find_map(|zone| rest.strip_prefix(zone)).unwrap_or(rest);
    let mut offset = 0;
    if let Some(after) = rest.strip_prefix(['+', '-']) {
        let (figures, after) = digits(after);
        let (hours, (minutes, after)) = match figures.len() {
            4 => (&figures[..2], (&figures[2..], after)),
            _ => (figures, after.strip_prefix(':').map_or(("0", after), digits)),
        };
        offset = since_midnight(number(hours)?, number(minutes)?, 0)? * if rest.starts_with('-') { -1 } else { 1 };
        rest = after.strip_suffix("utc").unwrap_or(after);
    }
    Some((since_midnight(hour, number(minute)?, number(second)?)? + millis - offset, rest))
}
