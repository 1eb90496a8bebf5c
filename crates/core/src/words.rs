//! Numbers, lists and suggestions as they stand in sentences.

use crate::{Range, Summary, Unit};

/// With thousands set apart: 12,345.
pub fn count(number: usize) -> String {
    let digits = number.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// Never rounds a part up to all, nor down to none.
pub fn percent(share: f64) -> String {
    let size = share.abs();
    let near_an_end = (size > 0.0 && size < 0.01) || (size > 0.99 && size < 1.0);
    minus(&format!("{:.*}%", usize::from(near_an_end), share * 100.0))
}

pub fn figure(value: f64, unit: Unit) -> String {
    match unit {
        Unit::Rate | Unit::Share => percent(value),
        Unit::Count if value.abs() >= 100.0 => minus(&format!("{value:.0}")),
        Unit::Count => minus(&format!("{value:.1}")),
        Unit::Score if value != 0.0 && value.abs() < 0.01 => minus(&format!("{value:.4}")),
        Unit::Score => minus(&format!("{value:.2}")),
    }
}

/// "4.2 (3.8 to 4.7)", or why there is no estimate.
pub fn estimate(summary: &Summary, unit: Unit) -> String {
    match (summary.estimate, summary.low.zip(summary.high)) {
        (Some(value), Some((low, high))) => {
            format!("{} ({} to {})", figure(value, unit), figure(low, unit), figure(high, unit))
        }
        (Some(value), None) => figure(value, unit),
        (None, _) => format!("{}: {}", lack(summary), summary.reason.as_deref().unwrap_or("there are no cases")),
    }
}

/// What stands in the place of a missing estimate.
pub fn lack(summary: &Summary) -> &'static str {
    if summary.unscored == 0 && summary.not_applicable > 0 { "does not apply" } else { "unscored" }
}

/// Where the figure would lie had everything been scored: "0.21 to 0.91", or "3.5 or more".
pub fn range(range: &Range, unit: Unit) -> String {
    match [range.least, range.most].map(|end| Some(figure(end?.estimate, unit))) {
        [Some(least), Some(most)] => format!("{least} to {most}"),
        [Some(least), None] => format!("{least} or more"),
        [None, Some(most)] => format!("{most} or less"),
        [None, None] => "anything".into(),
    }
}

/// "12% unscored: could be 0.21 to 0.91". `None` if all was scored.
pub fn unscored(summary: &Summary, unit: Unit) -> Option<String> {
    match summary.range {
        Some(own) => Some(format!("{} unscored: could be {}", percent(own.unscored), range(&own, unit))),
        None => (summary.unscored > 0).then(|| format!("{} unscored", count(summary.unscored))),
    }
}

/// A number that someone chose, such as a limit, without rounding.
pub fn exactly(value: f64, unit: Unit) -> String {
    match unit {
        Unit::Rate | Unit::Share => minus(&format!("{}%", (value * 1e10).round() / 1e8)),
        Unit::Count | Unit::Score => minus(&value.to_string()),
    }
}

/// The value of a single case.
pub fn single(value: f64, unit: Unit) -> String {
    match unit {
        Unit::Rate if value == 0.0 => "no".into(),
        Unit::Rate if value == 1.0 => "yes".into(),
        Unit::Count if value.fract() == 0.0 => minus(&value.to_string()),
        _ => figure(value, unit),
    }
}

/// A single case's difference, with its sign.
pub fn signed(value: f64, unit: Unit) -> String {
    let size = single(value.abs(), if unit == Unit::Rate { Unit::Count } else { unit }).replace('%', " points");
    format!("{}{size}", if value < 0.0 { "−" } else { "+" })
}

/// As [`estimate`], for a difference: between percentages it is in points.
pub fn gap(summary: &Summary, unit: Unit) -> String {
    estimate(summary, unit).replacen('%', " points", 1).replace('%', "")
}

/// "a, b and c", or "a, b and 7 more".
pub fn some_of(all: &[String], most: usize) -> String {
    match all {
        _ if all.len() > most => format!("{} and {} more", all[..most].join(", "), count(all.len() - most)),
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => all.concat(),
    }
}

/// The day of a time in RFC 3339.
pub fn day(time: &str) -> &str {
    time.split('T').next().unwrap_or(time)
}

pub fn capital(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

fn minus(number: &str) -> String {
    let is_zero = !number.contains(|digit: char| ('1'..='9').contains(&digit));
    number.replace('-', if is_zero { "" } else { "−" })
}

/// A hint that names the nearest of the `known` words, and then all of them.
pub fn suggest(unknown: &str, known: &[&str]) -> String {
    let likeness = |word: &str| strsim::normalized_damerau_levenshtein(&unknown.to_lowercase(), word);
    let nearest = known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))).filter(|word| likeness(word) > 0.55);
    let guess = nearest.map(|word| format!("Did you mean `{word}`? ")).unwrap_or_default();
    format!("{guess}The choices are: {}.", known.join(", "))
}
