//! Numbers with a decimal point or a decimal comma, and with or without groups of thousands.

use whyso_core::Result;

use super::doubt::{Doubt, Reading};
use crate::{
    ReadOptions, Report,
    report::{Origin, quoted},
};

/// The numbers of one column. The first convention is the point, and the second the comma.
pub(crate) struct Numbers {
    decimal: Option<char>,
    doubt: Doubt<f64>,
}

impl Numbers {
    pub fn new(options: &ReadOptions, origin: &Origin) -> Result<Self> {
        let decimal = match options.decimal.as_deref() {
            None => None,
            Some("." | "point") => Some('.'),
            Some("," | "comma") => Some(','),
            Some(other) => {
                let cause = format_args!("cannot have {} as its decimal mark", quoted(other));
                return Err(origin.unsettled(cause, "decimal", "to \".\" or \",\""));
            }
        };
        Ok(Self { decimal, doubt: Doubt::default() })
    }

    /// The value may be corrected by [`Self::finish`].
    pub fn read(&mut self, cell: &str, row: usize, line: usize) -> Option<f64> {
        match self.decimal {
            Some(decimal) => with_mark(&plain(cell), decimal),
            None => Some(self.doubt.take(reading(cell)?, cell, row, line)),
        }
    }

    pub fn forget(&mut self, row: usize) {
        self.doubt.forget(row);
    }

    /// The rows whose values change, now that the whole column is known.
    pub fn finish(self, column: &str, origin: &Origin, report: &mut Report) -> Result<Vec<(usize, f64)>> {
        let Doubt { first: point, second: comma, doubtful, others } = self.doubt;
        if let Some(comma) = &comma {
            report.notes.push(format!(
                "A comma in {} is a decimal mark, as in {}.",
                quoted(column),
                quoted(&comma.cell)
            ));
        }
        // Semicolons separate fields where the comma is the decimal mark, and there 1.234 is a thousand.
        let point_is_usual = report.detected.separator.as_deref() != Some(";");
        match (point, comma, doubtful) {
            (None, Some(_), _) => Ok(others),
            (_, _, None) | (Some(_), None, _) => Ok(Vec::new()),
            (None, None, Some(doubtful)) if point_is_usual && !doubtful.cell.contains(',') => Ok(Vec::new()),
            (_, _, Some(doubtful)) => Err(origin.unsettled(
                format_args!(
                    "has {} in {} on line {}, where the mark could stand before decimals or after thousands",
                    quoted(&doubtful.cell),
                    quoted(column),
                    doubtful.line
                ),
                "decimal",
                "to \".\" or \",\"",
            )),
        }
    }
}

/// The number in each of a column's cells, which come with their lines.
pub(crate) fn number_column<'a>(
    name: &str,
    cells: impl Iterator<Item = (&'a str, usize)>,
    options: &ReadOptions,
    origin: &Origin,
    report: &mut Report,
) -> Result<Vec<Option<f64>>> {
    let mut numbers = Numbers::new(options, origin)?;
    let mut values: Vec<_> = cells.enumerate().map(|(row, (cell, line))| numbers.read(cell, row, line)).collect();
    numbers.finish(name, origin, report)?.into_iter().for_each(|(row, value)| values[row] = Some(value));
    Ok(values)
}

pub(crate) fn looks_like_number(cell: &str) -> bool {
    reading(cell).is_some()
}

/// A count or a place, in which a mark before three digits can only stand after thousands.
pub(crate) fn whole_number(cell: &str) -> Option<usize> {
    let number = match reading(cell)? {
        Reading::Sure(number) | Reading::First(number) | Reading::Second(number) => number,
        Reading::Either(one, other) => one.max(other),
    };
    (number >= 0.0 && number.fract() == 0.0).then_some(number as usize)
}

/// A stored floating-point number as text. From `exact_below` on its last digits are not to be
/// trusted, so it takes the form that is refused as an id.
pub(crate) fn float_text(number: f64, exact_below: f64) -> String {
    if number.abs() < exact_below { number.to_string() } else { format!("{number:E}").replace('E', "E+") }
}

pub(super) fn reading(cell: &str) -> Option<Reading<f64>> {
    if let Some(number) = cell.parse::<f64>().ok().filter(|number| number.is_finite()) {
        match cell.bytes().rev().position(|byte| byte == b'.') {
            None => return Some(Reading::Sure(number)),
            Some(3) => {}
            Some(_) => return Some(Reading::First(number)),
        }
    }
    let cell = plain(cell);
    Reading::of(with_mark(&cell, '.'), with_mark(&cell, ','))
}

/// In ASCII, without a currency sign, and with one kind of space between thousands.
fn plain(cell: &str) -> String {
    let ascii = |letter: char| match letter {
        '\u{ff01}'..='\u{ff5e}' => char::from((letter as u32 - 0xfee0) as u8),
        '−' | '–' => '-',
        '\'' | '’' | '\u{a0}' | '\u{202f}' | '\u{2009}' => ' ',
        other => other,
    };
    cell.trim_matches(['$', '€', '£', '¥']).chars().map(ascii).collect::<String>().trim().into()
}

fn with_mark(cell: &str, decimal: char) -> Option<f64> {
    let between = if decimal == '.' { ',' } else { '.' };
    let (whole, fraction) = cell.split_once(decimal).map_or((cell, None), |(whole, rest)| (whole, Some(rest)));
    let groups: Vec<&str> = whole.split([between, ' ']).collect();
    if let [lead, rest @ ..] = &groups[..]
        && !rest.is_empty()
    {
        let lead = lead.trim_start_matches(['-', '+']);
        let is_group = |group: &&str| group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit());
        if !(1..=3).contains(&lead.len()) || lead.starts_with('0') || !rest.iter().all(is_group) {
            return None;
        }
    }
    let text = groups.concat() + &fraction.map_or(String::new(), |fraction| format!(".{fraction}"));
    text.parse().ok().filter(|number: &f64| number.is_finite())
}
