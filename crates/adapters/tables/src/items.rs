//! The catalogue: each item's id, title and attributes.

use std::path::Path;

use whyso_core::{Catalogue, Entry, Result, limits};

use crate::{
    Kind, ReadOptions, Report,
    attributes::{self, Roles},
    cells::{Ids, checked_id, tidy},
    front::Table,
    report::quoted,
    wording,
};

pub fn read_items(path: &Path, options: &ReadOptions) -> Result<(Catalogue, Report)> {
    let mut table = Table::open(path, Kind::Items, options)?;
    let [Some(id), title, year, genres] = table.roles(options)?[..] else { unreachable!("the id is required") };
    let origin = table.origin.clone();
    let mut columns = vec![Vec::new(); table.names.len()];
    let (mut ids, mut lines) = (Ids::default(), Vec::new());
    let mut report = table.read(&mut |cells, line| {
        let id = checked_id(cells[id], "id", options)?;
        if !limits::CATALOGUE.allows(lines.len()) {
            return Ok(());
        }
        if let Some(first) = lines.get(ids.number(id) as usize) {
            return Err(format!("the id {} was already given on line {first}", quoted(id)));
        }
        lines.push(line);
        for (column, &cell) in columns.iter_mut().zip(cells) {
            column.push(cell.to_owned());
        }
        Ok(())
    })?;
    limits::CATALOGUE.check(lines.len(), format_args!("{} has", origin.name))?;
    let (ids, places) = ids.finish("item", &mut report);
    if ids.len() < places.len() {
        return Err(origin.fault("gives an id both like 12 and like 12.0", "Keep one row for each item."));
    }

    let title_of = |row: usize| title.map(|at| tidy(&columns[at][row])).filter(|title| !title.is_empty());
    let titles: Vec<Option<String>> = (0..ids.len()).map(title_of).collect();
    match title {
        Some(_) => {
            report.count(titles.iter().filter(|title| title.is_none()).count(), "item has", "items have", "no title.")
        }
        None => report.notes.push("There is no title column, so items are shown by their ids.".into()),
    }
    let roles = Roles { year, genres };
    let found = attributes::find(&columns, &lines, &titles, roles, options, &origin, &mut report)?;
    let wording = wording::guess(&found, &mut report);
    let mut entries: Vec<Entry> =
        ids.into_iter().zip(titles).map(|(id, title)| Entry { id, title, values: Vec::new() }).collect();
    let mut attributes = Vec::new();
    for (attribute, values) in found {
        attributes.push(attribute);
        for (entry, value) in entries.iter_mut().zip(values) {
            entry.values.push(value);
        }
    }
    Ok((Catalogue { attributes, entries, wording }, report))
}
