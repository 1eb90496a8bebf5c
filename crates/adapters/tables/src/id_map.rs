//! The id map, which names a model's columns: one id on each line, a JSON list, or pairs of an id
//! and its column's number.

use std::{collections::HashMap, path::Path};

use serde_json::value::RawValue;
use whyso_core::{Result, limits};

use crate::{
    Kind, ReadOptions, Report,
    cells::{Ids, checked_id, key, looks_like_number},
    front::{roles, text},
    report::{Origin, quoted},
};

const PLAINLY: &str = "Write one item id a line, in the order of the model's columns.";
/// What a column of columns' numbers is called. pandas gives its index no name.
const NUMBERINGS: [&str; 10] =
    ["", "unnamed0", "index", "idx", "itemindex", "itemidx", "column", "position", "remapid", "innerid"];

type Pair = [String; 2];

/// The id of each of the model's columns, in order.
pub fn read_id_map(path: &Path) -> Result<Vec<String>> {
    let origin = Origin { name: format!("The id map {}", path.display()), ..Origin::new(path, Kind::Table) };
    let text = text::read_within(path, limits::WHOLE)?;
    let lines: Vec<&str> = text.trim_end().lines().collect();
    let (cells, above) = if let Ok(list) = serde_json::from_str::<Vec<&RawValue>>(&text) {
        (list.into_iter().map(|id| unquoted(id.get())).collect(), 0)
    } else if let Ok(object) = serde_json::from_str::<HashMap<String, &RawValue>>(&text) {
        let pairs: Vec<Pair> = object.into_iter().map(|(key, value)| [key, unquoted(value.get())]).collect();
        let unnumbered = || origin.fault("does not number its ids from 0 without a gap", PLAINLY);
        (in_order(&pairs, None, &origin)?.ok_or_else(unnumbered)?, 0)
    } else if let Some(ids) = from_pairs(&lines, &origin)? {
        (ids, 0)
    } else {
        let above = usize::from(lines.first().is_some_and(|first| roles::names_ids(first)));
        (lines[above..].iter().map(|line| unquoted(line)).collect(), above)
    };
    limits::CATALOGUE.check(cells.len(), format_args!("{} names", origin.name))?;
    checked(&cells, above, &origin)
}

fn checked(cells: &[String], above: usize, origin: &Origin) -> Result<Vec<String>> {
    // Here even "NA" is an id, since leaving a line out would shift every column after it.
    let (mut ids, options) = (Ids::default(), ReadOptions { missing: Some(Vec::new()), ..ReadOptions::default() });
    for (at, id) in cells.iter().enumerate() {
        let line = at + above + 1;
        let hint = "Give every column its id, as text. Name a padding column [PAD].";
        checked_id(id, "id", &options)
            .map_err(|why| origin.fault(format_args!("fails on line {line}: {why}"), hint))?;
        let first = ids.number(id) as usize;
        if first != at {
            let cause = format_args!("has {} on both line {} and line {line}", quoted(id), first + above + 1);
            return Err(origin.fault(cause, "Write it again from the model's own list of items, each id once."));
        }
    }
    match ids.finish("item", &mut Report::default()).0 {
        ids if ids.is_empty() => Err(origin.fault("is empty", PLAINLY)),
        ids if ids.len() < cells.len() => Err(origin.fault("gives an id both like 12 and like 12.0", PLAINLY)),
        ids => Ok(ids),
    }
}

/// Without the quotation marks of JSON or of CSV.
fn unquoted(cell: &str) -> String {
    let cell = cell.trim();
    match cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(inside) => serde_json::from_str(cell).unwrap_or_else(|_| inside.replace("\"\"", "\"")),
        None => cell.into(),
    }
}

/// `None` unless each line has two fields, and one field numbers the lines.
fn from_pairs(lines: &[&str], origin: &Origin) -> Result<Option<Vec<String>>> {
    let split = |separator: char| -> Option<Vec<Pair>> {
        lines.iter().map(|line| line.split_once(separator).map(|(one, other)| [one, other].map(unquoted))).collect()
    };
    let Some(pairs) = ['\t', ';', ',', ' '].into_iter().find_map(split) else { return Ok(None) };
    let Some((first, rest)) = pairs.split_first() else { return Ok(None) };
    let named = first.iter().position(|name| NUMBERINGS.contains(&key(name).as_str()));
    let has_header = named.is_some() || !first.iter().any(|cell| looks_like_number(cell));
    in_order(if has_header { rest } else { &pairs }, named, origin)
}

/// The ids in the order of their numbers. Numbers from 1 leave column 0 for padding.
fn in_order(pairs: &[Pair], named: Option<usize>, origin: &Origin) -> Result<Option<Vec<String>>> {
    let by = |side: usize| {
        let mut slots = vec![None; pairs.len() + 1];
        for pair in pairs.iter().filter(|_| named.is_none_or(|named| named == side)) {
            *slots.get_mut(pair[side].parse::<usize>().ok()?)? = Some(pair[1 - side].clone());
        }
        if slots[0].is_some() {
            slots.pop();
        }
        slots[0].get_or_insert_with(|| "[PAD]".into());
        slots.into_iter().collect::<Option<Vec<String>>>().filter(|_| !pairs.is_empty())
    };
    match (by(0), by(1)) {
        (Some(one), Some(other)) if one != other => Err(origin.fault(
            "has pairs of numbers, and either of each pair could be the column",
            "Save it as CSV with the header index,item_id, or with one id a line.",
        )),
        (one, other) => Ok(one.or(other)),
    }
}
