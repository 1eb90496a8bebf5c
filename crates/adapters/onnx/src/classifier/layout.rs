//! The orders in which the columns of a table, and dummies of its categories, may make up one matrix.

use itertools::Itertools;
use whyso_core::{Field, Table, plain_value};

use super::{Encoding, slot::is_blank};

pub(super) struct Layout {
    /// As `inputs` would list them.
    pub names: Vec<String>,
    pub how: &'static str,
    /// It is taken if its width fits. Any other must be borne out by the graph.
    pub is_usual: bool,
}

/// Where a category's blanks have a dummy.
#[derive(Clone, Copy, PartialEq)]
enum Blanks {
    Nowhere,
    First,
    /// Among the levels, where "missing" would be.
    Filled,
    Last,
    /// Last, even if it has none.
    Always,
}

const AS_PANDAS: &str = "the numbers and then the dummies, in the order of pandas.get_dummies";
const VARIANTS: [(Blanks, bool, &str); 7] = [
    (Blanks::Nowhere, false, AS_PANDAS),
    (Blanks::Always, false, "the numbers and then the dummies, as by pandas.get_dummies with dummy_na"),
    (Blanks::Nowhere, true, "the numbers and then the dummies, as by pandas.get_dummies with drop_first"),
    (Blanks::Always, true, "the numbers and then the dummies, as by pandas.get_dummies with dummy_na and drop_first"),
    (Blanks::Last, false, "the numbers and then the dummies, with that for blanks last"),
    (Blanks::First, false, "the numbers and then the dummies, with that for blanks first"),
    (Blanks::Filled, false, "the numbers and then the dummies, with blanks as \"missing\""),
];

fn dummies(field: &Field, blanks: Blanks, drops_first: bool) -> Vec<String> {
    let mut levels: Vec<&str> = field.levels.iter().map(String::as_str).filter(|level| !is_blank(level)).collect();
    let place = match blanks {
        Blanks::Always => Some(levels.len()),
        _ if levels.len() == field.levels.len() => None,
        Blanks::Nowhere => None,
        Blanks::First => Some(0),
        Blanks::Filled => Some(levels.partition_point(|&level| level < "missing")),
        Blanks::Last => Some(levels.len()),
    };
    place.into_iter().for_each(|place| levels.insert(place, "nan"));
    levels.iter().skip(drops_first.into()).map(|level| format!("{}_{level}", field.name)).collect()
}

/// The file's columns, but for those that the plan sets aside.
pub(super) fn offered(table: &Table, encoding: &Encoding) -> Vec<String> {
    let is_unused = |name: &String| {
        let group = table.dummy(name).filter(|_| table.column(name).is_none());
        encoding.unused.contains(name) || group.is_some_and(|at| encoding.unused.contains(&table.fields[at.0].name))
    };
    table.header().into_iter().filter(|name| !is_unused(name)).collect()
}

/// The categories of which a matrix would hold dummies.
pub(super) fn spread<'a>(table: &'a Table, encoding: &Encoding) -> Vec<&'a Field> {
    let is_flag = |level: &String| matches!(plain_value(level).as_str(), "0" | "1");
    let is_words = |field: &&Field| !field.levels.iter().all(is_flag) && !encoding.codes.contains_key(&field.name);
    let columns = offered(table, encoding).into_iter().filter_map(|name| table.column(&name));
    columns.map(|column| &table.fields[column]).filter(is_words).collect()
}

/// Each differs from those before it, and the likeliest come first.
pub(super) fn layouts(table: &Table, encoding: &Encoding) -> Vec<Layout> {
    let (header, spread) = (offered(table, encoding), spread(table, encoding));
    let field = |name: &String| spread.iter().find(|field| field.name == *name);
    let kept: Vec<String> = header.iter().filter(|name| field(name).is_none()).cloned().collect();
    let all = |blanks, drops_first| spread.iter().flat_map(move |field| dummies(field, blanks, drops_first));
    let mut layouts = vec![Layout { names: header.clone(), how: "the table's columns in their order", is_usual: true }];
    for (blanks, drops_first, how) in VARIANTS {
        let names = kept.iter().cloned().chain(all(blanks, drops_first)).collect();
        layouts.push(Layout { names, how, is_usual: how == AS_PANDAS });
    }
    let in_place = |name: &String| field(name).map_or(vec![name.clone()], |field| dummies(field, Blanks::Last, false));
    for (names, how) in [
        (all(Blanks::Last, false).chain(kept.iter().cloned()).collect(), "the dummies and then the numbers"),
        (header.iter().flat_map(in_place).collect(), "the table's columns in their order, with dummies for categories"),
    ] {
        layouts.push(Layout { names, how, is_usual: false });
    }
    layouts.into_iter().unique_by(|layout| layout.names.clone()).collect()
}
