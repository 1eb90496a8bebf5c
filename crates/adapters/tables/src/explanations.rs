//! The explanations that a product really showed.

use std::{collections::HashSet, path::Path};

use whyso_core::Result;

use crate::{
    Kind, ReadOptions, Report,
    cells::{Ids, Times, checked_id},
    front::{TOTALS, Table},
    report::listed,
};

pub struct Explanations {
    /// In file order. A user may have been shown the same item more than once, and each showing is kept.
    pub rows: Vec<Shown>,
    /// Whether there is a column of times.
    pub is_timed: bool,
    /// One for each showing whose row was rejected, with its line if the report lists it.
    pub unread: Vec<Option<usize>>,
}

/// What a user was told about a recommended item.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shown {
    pub user: String,
    pub item: String,
    pub text: Option<String>,
    /// Milliseconds since 1970, UTC.
    pub time: Option<i64>,
}

pub fn read_explanations(path: &Path, options: &ReadOptions) -> Result<(Explanations, Report)> {
    let mut table = Table::open(path, Kind::Explanations, options)?;
    let [Some(user_at), Some(item_at), Some(text_at), time_at] = table.roles(options)?[..] else {
        unreachable!("the user, the item and the text are required")
    };
    let origin = table.origin.clone();
    let (mut users, mut items, mut times) = (Ids::default(), Ids::default(), Times::new(options, &origin)?);
    let mut rows = Vec::new();
    let mut report = table.read(&mut |cells, line| {
        let user = checked_id(cells[user_at], "user", options)?;
        let item = checked_id(cells[item_at], "item", options)?;
        let time = options.given(cells, time_at).map(|cell| times.read(cell, rows.len(), line)).transpose()?;
        let text = options.given(cells, Some(text_at)).map(String::from);
        rows.push((users.number(user) as usize, items.number(item) as usize, text, time));
        Ok(())
    })?;
    for (row, time) in times.finish(&origin, &mut report)? {
        rows[row].3 = Some(time);
    }
    let (users, user_places) = users.finish("user", &mut report);
    let (items, item_places) = items.finish("item", &mut report);
    let shown = |(user, item, text, time): (usize, usize, Option<String>, Option<i64>)| Shown {
        user: users[user_places[user] as usize].clone(),
        item: items[item_places[item] as usize].clone(),
        text,
        time,
    };
    let rows: Vec<Shown> = rows.into_iter().map(shown).collect();
    note_gaps(&rows, time_at.is_some(), &mut report);
    let lines = report.rejections.iter().filter(|row| row.reason != TOTALS).map(|row| Some(row.line));
    let unread = lines.chain((report.rejections.len()..report.rejected).map(|_| None)).collect();
    Ok((Explanations { rows, is_timed: time_at.is_some(), unread }, report))
}

fn note_gaps(rows: &[Shown], is_timed: bool, report: &mut Report) {
    let pairs: HashSet<_> = rows.iter().map(|row| (&row.user, &row.item)).collect();
    let repeats = rows.len() - pairs.len();
    report.count(repeats, "row repeats", "rows repeat", "an earlier row's user and item. All are kept.");
    let silent = rows.iter().filter(|row| row.text.is_none()).count();
    report.count(silent, "row has", "rows have", "no text, and will be unscored.");
    if is_timed {
        let untimed = rows.iter().filter(|row| row.time.is_none()).count();
        report.count(untimed, "row has", "rows have", "no time, and will be unscored.");
        return;
    }
    let unused = report.unused_columns();
    let hint = match unused.is_empty() {
        true => String::new(),
        false => format!(" If times are in {}, set `columns.time`.", listed(unused)),
    };
    report.notes.push(format!("There is no time column, so each sentence is judged on the whole history.{hint}"));
}
