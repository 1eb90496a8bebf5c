//! Finds the texts, their concepts and their splits in a table of pairs.

use std::collections::{BTreeSet, HashMap};

use whyso_core::{Result, Seed};

use super::{Origins, Split, fitting::key};
use crate::graph::{Graph, MOST_VALUES, Node, Values, ensure, refuse};

const OUTCOME: &str = "label";
/// The names of each column that is no concept, as keys. The second is CEBaB's.
const ROLES: [&[&str]; 8] = [
    &["text", "description"],
    &["originalid"],
    &[OUTCOME, "reviewmajority"],
    &["id"],
    &["split"],
    &["edited", "edittype"],
    &["persona"],
    &["template"],
];
/// What ends the name of each of CEBaB's aspects.
const ASPECT: &str = "_aspect_majority";
/// As keys. "unknown" is a value: the text does not say.
const MISSING: [&str; 5] = ["", "nomajority", "na", "nan", "null"];

/// A table of text cells.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sheet {
    pub names: Vec<String>,
    /// Each with its line.
    pub rows: Vec<(usize, Vec<String>)>,
    /// That of all its rows, where each split has a file.
    pub split: Option<Split>,
}

#[derive(Clone, Debug)]
pub(super) struct Text {
    pub id: String,
    pub original: String,
    pub split: Split,
    pub text: String,
    pub values: Values,
    pub edited: Option<usize>,
    pub origins: Origins,
}

fn split_named(cell: &str, line: usize) -> Result<Split> {
    match key(cell).as_str() {
        "train" | "training" => Ok(Split::Training),
        "pool" | "dev" | "validation" | "valid" | "val" => Ok(Split::Pool),
        "test" => Ok(Split::Test),
        _ => Err(refuse(format!("Line {line} has the split {cell:?}."), "Write training, pool or test.")),
    }
}

/// Each sheet's columns for the roles, and then for `concepts`.
fn columns(sheet: &Sheet, concepts: &[&String]) -> Result<Vec<Option<usize>>> {
    let named = |wanted: &str| sheet.names.iter().position(|name| key(name) == wanted);
    let roles = ROLES.iter().map(|names| names.iter().find_map(|name| named(name)));
    let places: Vec<_> = roles.chain(concepts.iter().map(|name| named(&key(name)))).collect();
    for (place, name) in places.iter().zip(["text", "original_id"]) {
        let hint = "Pairs need `original_id`, `text`, and a column for each concept.";
        ensure(place.is_some(), format!("There is no column \"{name}\"."), hint)?;
    }
    Ok(places)
}

/// Also says whether the table gave the splits. If not, they are drawn.
pub(super) fn read(sheets: &[Sheet], seed: Seed, notes: &mut Vec<String>) -> Result<(Graph, Vec<Text>, bool)> {
    let names = sheets.first().map_or(&[][..], |sheet| &sheet.names);
    let roles = sheets.first().map(|sheet| columns(sheet, &[])).transpose()?.unwrap_or_default();
    let mut concepts: Vec<&String> = names.iter().filter(|name| name.ends_with(ASPECT)).collect();
    if concepts.is_empty() {
        let is_filled = |at: usize| sheets[0].rows.iter().any(|(_, row)| !row[at].is_empty());
        let is_named = |at: usize| !key(&names[at]).is_empty() && !key(&names[at]).starts_with("unnamed");
        let free = (0..names.len()).filter(|&at| !roles.contains(&Some(at)) && is_filled(at) && is_named(at));
        for at in free {
            let count = node("", sheets[0].rows.iter().map(|(_, row)| row[at].as_str())).values.len();
            match (2..=MOST_VALUES).contains(&count) {
                true => concepts.push(&names[at]),
                false => notes.push(format!("With {count} distinct values, the column {:?} is no concept.", names[at])),
            }
        }
    }
    let (mut rows, mut blank) = (Vec::new(), Vec::new());
    for sheet in sheets {
        let places = columns(sheet, &concepts)?;
        for (line, row) in &sheet.rows {
            let cells: Vec<&str> = places.iter().map(|place| place.map_or("", |at| &row[at])).collect();
            if cells[0].is_empty() || cells[1].is_empty() {
                blank.push(*line);
                continue;
            }
            let own = places[4].map(|_| split_named(cells[4], *line)).transpose()?;
            rows.push((sheet.split.or(own), cells));
        }
    }
    ensure(!rows.is_empty(), "No row has both a text and an original_id.", "Fill those columns in.")?;
    notes.extend(
        blank.first().map(|line| {
            format!("Left out for lack of a text or an original_id, first at line {line}: {}.", blank.len())
        }),
    );

    let named = concepts.iter().map(|name| name.trim_end_matches(ASPECT)).zip(ROLES.len()..).chain([(OUTCOME, 2)]);
    let (nodes, places): (Vec<Node>, Vec<usize>) =
        named.map(|(name, at)| (node(name, rows.iter().map(|row| row.1[at])), at)).unzip();
    let graph = Graph::new(with_outcome(nodes), OUTCOME)?;
    let mut numbers = HashMap::<&str, usize>::new();
    let mut texts = Vec::new();
    for (split, cells) in &rows {
        let [text, original, _, id, _, edited, persona, template, ..] = cells[..] else { unreachable!() };
        let number = *numbers.entry(original).and_modify(|number| *number += 1).or_insert(1);
        let value = |(node, &at): (&Node, &usize)| node.values.iter().position(|value| same(value, cells[at]));
        let origins = [("original", original), ("persona", persona), ("template", template)];
        // Texts of one persona, or else of one original, stay together.
        let by_hash = seed.child("split").child(if persona.is_empty() { original } else { persona }).number() % 5;
        let edited = (!MISSING.contains(&&*key(edited))).then(|| graph.concept(edited)).transpose()?;
        texts.push(Text {
            id: if id.is_empty() { format!("{original}-{number}") } else { id.into() },
            original: original.into(),
            split: split.unwrap_or(Split::ALL[by_hash as usize / 2]),
            text: text.into(),
            values: graph.nodes.iter().zip(&places).map(value).collect(),
            edited,
            origins: origins.iter().filter(|(_, id)| !id.is_empty()).map(|&(kind, id)| (kind, id.into())).collect(),
        });
    }
    Ok((graph, texts, rows.iter().any(|(split, _)| split.is_some())))
}

/// "Positive" is "positive", and "4" is "4.0".
fn same(one: &str, other: &str) -> bool {
    one.eq_ignore_ascii_case(other) || one.parse::<f64>().is_ok_and(|number| other.parse() == Ok(number))
}

fn node<'a>(name: &str, cells: impl Iterator<Item = &'a str>) -> Node {
    let is_missing = |cell: &str| !["+", "-"].contains(&cell) && MISSING.contains(&&*key(cell));
    let mut values: Vec<&str> = cells.collect::<BTreeSet<_>>().into_iter().filter(|cell| !is_missing(cell)).collect();
    let number = |value: &str| value.parse().unwrap_or(f64::MAX);
    values.sort_by(|a, b| number(a).total_cmp(&number(b)).then_with(|| a.to_lowercase().cmp(&b.to_lowercase())));
    values.dedup_by(|a, b| same(a, b));
    Node { name: name.into(), values: values.into_iter().map(Into::into).collect(), parents: Vec::new() }
}

/// Every concept is taken to cause the last node, and none another. Without labels, its values are never seen.
fn with_outcome(mut nodes: Vec<Node>) -> Vec<Node> {
    let last = nodes.len() - 1;
    nodes[last].parents = (0..last).collect();
    if nodes[last].values.is_empty() {
        nodes[last].values = vec!["no".into(), "yes".into()];
    }
    nodes
}
