//! Numbers as they stand in sentences.

use whyso_core::{Summary, Unit};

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
        (None, _) => format!("unscored: {}", summary.reason.as_deref().unwrap_or("there are no cases")),
    }
}

pub fn capital(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

fn minus(number: &str) -> String {
    let is_zero = !number.contains(|digit: char| ('1'..='9').contains(&digit));
    number.replace('-', if is_zero { "" } else { "−" })
}
