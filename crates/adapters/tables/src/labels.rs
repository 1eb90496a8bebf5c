//! People's answers, yes or no, about sentences: whether one fits an item, or reads well.

use std::path::Path;

use whyso_core::Result;

use crate::{Kind, ReadOptions, Report, cells::whole_number, front::Table, report::quoted};

/// A spreadsheet writes its truth values in its own language.
const YES: [&str; 8] = ["yes", "y", "true", "wahr", "vrai", "verdadero", "vero", "waar"];
const NO: [&str; 7] = ["no", "n", "false", "falsch", "faux", "falso", "onwaar"];

/// A sentence, its item if the file has a column of them, and the answer.
pub type Labelled<Item> = (String, Option<Item>, bool);

/// `item` reads the cell that describes an item, or says what is wrong with it.
pub fn read_labels<Item>(
    path: &Path,
    options: &ReadOptions,
    item: impl Fn(&str) -> Result<Item, String>,
) -> Result<(Vec<Labelled<Item>>, Report)> {
    let mut table = Table::open(path, Kind::Labels, options)?;
    let [Some(text), Some(label), item_at] = table.roles(options)?[..] else {
        unreachable!("the text and the label are required")
    };
    let mut rows = Vec::new();
    let report = table.read(&mut |cells, _| {
        if options.is_missing(cells[text]) {
            return Err("it has no sentence".into());
        }
        let unclear = || format!("its answer {} is not 1 or 0, yes or no", quoted(cells[label]));
        let yes = answer(cells[label]).ok_or_else(unclear)?;
        rows.push((cells[text].to_owned(), item_at.map(|at| item(cells[at])).transpose()?, yes));
        Ok(())
    })?;
    Ok((rows, report))
}

fn answer(cell: &str) -> Option<bool> {
    let among = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(cell.trim_end_matches('.')));
    match whole_number(cell) {
        Some(number) => (number <= 1).then_some(number == 1),
        None => (among(&YES) || among(&NO)).then(|| among(&YES)),
    }
}
