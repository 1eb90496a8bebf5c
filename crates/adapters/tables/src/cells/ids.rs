//! Ids are text: "0870" is not "870". Each distinct one gets a number, in order of appearance.

use std::collections::HashMap;

use crate::{ReadOptions, Report, report::quoted};

/// An id, or why the cell is none.
pub(crate) fn checked_id<'a>(cell: &'a str, role: &str, options: &ReadOptions) -> Result<&'a str, String> {
    // "NA" and "nan" could be names, but an id that stands for none would join strangers' rows.
    if options.is_missing(cell) || matches!(cell, "#REF!" | "#VALUE!" | "#NAME?") {
        return Err(format!("it has no {role}"));
    }
    // So pandas writes a whole column, unless it is told to write records.
    if cell.starts_with("{\"") {
        return Err(format!("the {role} is a JSON object, where each row should be one (orient=\"records\")"));
    }
    if matches!(cell.as_bytes(), [b'1'..=b'9', b'.' | b',' | b'E' | b'e', ..]) && is_rounded(cell) {
        return Err(format!("the {role} {} is a rounded number, which has lost digits", quoted(cell)));
    }
    Ok(cell)
}

/// As a spreadsheet shows a long number: 1.23457E+18.
fn is_rounded(cell: &str) -> bool {
    cell.to_lowercase().contains("e+") && cell.replace(',', ".").parse::<f64>().is_ok()
}

/// [`Ids::finish`], for ids that are kept as text. They stay as they are if two would become one.
pub(crate) fn mend_ids<'a>(all: impl Iterator<Item = &'a mut String>, role: &str, report: &mut Report) {
    let mut ids = Ids::default();
    let numbered: Vec<(u32, &mut String)> = all.map(|id| (ids.number(id), id)).collect();
    let mut noted = Report::default();
    let (mended, places) = ids.finish(role, &mut noted);
    if mended.len() == places.len() {
        numbered.into_iter().for_each(|(number, id)| id.clone_from(&mended[number as usize]));
        report.notes.extend(noted.notes);
    }
}

#[derive(Default)]
pub(crate) struct Ids {
    all: Vec<String>,
    numbers: HashMap<String, u32>,
    last: usize,
}

impl Ids {
    pub fn number(&mut self, id: &str) -> u32 {
        // Files are often sorted by user.
        if self.all.get(self.last).is_some_and(|last| last == id) {
            return self.last as u32;
        }
        let number = self.numbers.get(id).copied().unwrap_or_else(|| {
            self.all.push(id.into());
            *self.numbers.entry(id.into()).or_insert(self.all.len() as u32 - 1)
        });
        self.last = number as usize;
        number
    }

    /// The ids, and the place among them of each number given out.
    ///
    /// pandas turns a column of whole numbers with a gap in it into 12.0, 13.0. Where all the ids are
    /// whole numbers that is undone, since no other file would know them by those names.
    pub fn finish(self, role: &str, report: &mut Report) -> (Vec<String>, Vec<u32>) {
        fn whole(id: &str) -> &str {
            id.strip_suffix(".0").unwrap_or(id)
        }
        let floats = self.all.iter().filter(|id| id.ends_with(".0")).count();
        let is_whole = |id: &String| !whole(id).is_empty() && whole(id).bytes().all(|byte| byte.is_ascii_digit());
        if floats == 0 || !self.all.iter().all(is_whole) {
            let places = (0..self.all.len() as u32).collect();
            return (self.all, places);
        }
        report.count(
            floats,
            &format!("{role} id was"),
            &format!("{role} ids were"),
            "written like 12.0, and read like 12.",
        );
        let mut mended = Self::default();
        let places = self.all.iter().map(|id| mended.number(whole(id))).collect();
        (mended.all, places)
    }
}
