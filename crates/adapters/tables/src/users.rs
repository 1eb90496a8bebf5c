//! What is known of each user, such as an age or a country, for findings by group.

use std::{
    collections::{HashMap, HashSet},
    path::Path,
};

use whyso_core::Result;

use crate::{
    Kind, ReadOptions, Report,
    cells::{Ids, checked_id, key, looks_like_number, number_column, untyped},
    front::Table,
    report::quoted,
};

/// The headers by which the column of ids is known, the likeliest first. Failing these it is the first.
const ID_NAMES: [&str; 7] = ["userid", "user", "uid", "customerid", "memberid", "accountid", "id"];

pub struct UserTable {
    /// Each user's row.
    pub rows: HashMap<String, usize>,
    /// The names of all columns but that of the ids.
    pub names: Vec<String>,
    /// Those of the wanted columns that the file has, under the names by which they were asked for.
    pub columns: Vec<(String, Traits)>,
}

/// One value a row. `None` is not known.
#[derive(Clone, Debug, PartialEq)]
pub enum Traits {
    Numbers(Vec<Option<f64>>),
    Words(Vec<Option<String>>),
}

/// A user's second row is rejected.
pub fn read_users(path: &Path, options: &ReadOptions, wanted: &[String]) -> Result<(UserTable, Report)> {
    let table = Table::open(path, Kind::Table, options)?;
    let (origin, keys): (_, Vec<String>) = (table.origin.clone(), table.names.iter().map(|name| key(name)).collect());
    let id_at = ID_NAMES.iter().find_map(|name| keys.iter().position(|key| key == name));
    if id_at.is_none() && table.begins_with_index() {
        let cause = "names no column of users' ids, and its first column may be pandas' index of the rows";
        return Err(origin.fault(cause, "Call the column of the ids user_id."));
    }
    let id_at = id_at.unwrap_or(0);
    let others = || table.names.iter().enumerate().filter(|&(at, _)| at != id_at);
    let names = others().map(|(_, name)| untyped(name).to_owned()).collect();
    let places: Vec<(&String, usize)> =
        wanted.iter().filter_map(|name| Some((name, others().find(|&(at, _)| keys[at] == key(name))?.0))).collect();

    let (mut ids, mut lines) = (Ids::default(), Vec::new());
    let mut cells: Vec<Vec<Option<String>>> = vec![Vec::new(); places.len()];
    let mut report = table.read(&mut |row, line| {
        let id = checked_id(row[id_at], "user", options)?;
        if let Some(first) = lines.get(ids.number(id) as usize) {
            return Err(format!("the user {} already stands on line {first}", quoted(id)));
        }
        lines.push(line);
        for (column, &(_, at)) in cells.iter_mut().zip(&places) {
            column.push((!options.is_missing(row[at])).then(|| row[at].into()));
        }
        Ok(())
    })?;

    let mut columns = Vec::new();
    for (cells, (name, _)) in cells.into_iter().zip(places) {
        let words: Vec<(&String, usize)> = (cells.iter().zip(&lines))
            .filter_map(|(cell, &line)| Some((cell.as_ref().filter(|cell| !looks_like_number(cell))?, line)))
            .collect();
        let distinct: HashSet<&String> = cells.iter().flatten().collect();
        if let Some((word, line)) = words.first().filter(|_| 10 * words.len() < distinct.len()) {
            let cause = format_args!("has {} on line {line}, among the numbers of {}", quoted(word), quoted(name));
            return Err(origin.unsettled(cause, "missing", "to include it, if it means that there is no value"));
        }
        // A postcode's leading zero is part of it.
        if !words.is_empty() || distinct.iter().any(|cell| matches!(cell.as_bytes(), [b'0', b'0'..=b'9', ..])) {
            columns.push((name.clone(), Traits::Words(cells)));
            continue;
        }
        let cells = cells.iter().zip(&lines).map(|(cell, &line)| (cell.as_deref().unwrap_or_default(), line));
        let values = number_column(name, cells, options, &origin, &mut report)?;
        columns.push((name.clone(), Traits::Numbers(values)));
    }
    let (ids, numbers) = ids.finish("user", &mut report);
    let rows = numbers.iter().enumerate().rev().map(|(row, &number)| (ids[number as usize].clone(), row)).collect();
    Ok((UserTable { rows, names, columns }, report))
}
