//! Finds the 0/1 columns that spell out one category between them, so that no change turns two of them on.

use whyso_core::Field;

use crate::ReadOptions;

pub(crate) type Column = (Field, Vec<f64>);

/// What may stand between a category's name and a level's.
const MARKS: [char; 9] = ['_', '=', '.', ':', '-', ' ', '[', '/', '|'];
/// The level of the rows in which no dummy is on: the one that was dropped, or a blank.
const NONE_OF_THEM: &str = "none of these";
/// Fewer rows don't show that columns with no name in common belong together.
const FEWEST_ROWS: usize = 20;

struct Flags<'a> {
    place: usize,
    name: &'a str,
    on: Vec<bool>,
}

/// Whether each row is on, if the column holds only 0 and 1, or False and True.
fn flags((field, values): &Column) -> Option<Vec<bool>> {
    let flag = |&value: &f64| match field.levels.get(value as usize) {
        Some(level) => level.to_lowercase().parse().ok(),
        None => (value == 0.0 || value == 1.0).then_some(value == 1.0),
    };
    values.iter().map(flag).collect()
}

/// The columns, with each group of dummies as one category in the place of its first.
pub(crate) fn folded(columns: Vec<Column>, apart: &[&str]) -> Vec<Column> {
    let free = columns.iter().enumerate().filter(|(_, column)| !apart.contains(&column.0.name.as_str()));
    let mut open: Vec<Flags<'_>> =
        free.filter_map(|(place, column)| Some(Flags { place, name: &column.0.name, on: flags(column)? })).collect();
    let mut groups: Vec<Column> = Vec::new();
    for find in [by_name, side_by_side] {
        let mut at = 0;
        while at < open.len() {
            let Some(group) = find(&open[at..]).map(|members| category(&members, &columns, &groups)) else {
                at += 1;
                continue;
            };
            open.retain(|flags| group.0.columns.iter().all(|column| column.0 != flags.place));
            groups.push(group);
        }
    }
    let mut kept: Vec<Option<Column>> = columns.into_iter().map(Some).collect();
    for group in groups {
        group.0.columns.iter().for_each(|column| kept[column.0] = None);
        let first = group.0.columns[0].0;
        kept[first] = Some(group);
    }
    kept.into_iter().flatten().collect()
}

/// Of some columns, each that is never on with one that was taken before it; and whether every row has one on.
fn exclusive<'a, 'b>(all: impl Iterator<Item = &'a Flags<'b>>, rows: usize) -> (Vec<&'a Flags<'b>>, bool) {
    let (mut taken, mut covered) = (Vec::new(), vec![false; rows]);
    for flags in all {
        if !flags.on.iter().zip(&covered).any(|(&on, &covered)| on && covered) {
            covered.iter_mut().zip(&flags.on).for_each(|(covered, on)| *covered |= on);
            taken.push(flags);
        }
    }
    (taken, !covered.contains(&false))
}

/// The first column's group, wherever its others stand: they begin alike, and no two are on in one row.
fn by_name<'a, 'b>(open: &'a [Flags<'b>]) -> Option<Vec<&'a Flags<'b>>> {
    let (first, rows) = (open[0].name, open[0].on.len());
    let prefixes = || first.match_indices(MARKS).map(|(cut, _)| &first[..=cut]);
    let alike = |prefix: &'b str| open.iter().filter(move |flags| flags.name.starts_with(prefix));
    let whole = |prefix| {
        let (members, is_whole) = exclusive(alike(prefix), rows);
        (is_whole && members.len() > 1).then_some(members)
    };
    // With a level dropped, some rows have none on. Flags that are rare may then never meet by mere chance.
    let partial = |prefix: &'b str| {
        let members = exclusive(alike(prefix), rows).0;
        let counts: Vec<usize> = members.iter().map(|flags| flags.on.iter().filter(|&&on| on).count()).collect();
        let pairs = (counts.iter().sum::<usize>().pow(2) - counts.iter().map(|count| count.pow(2)).sum::<usize>()) / 2;
        let is_meant = prefix.contains(['=', '[']) || pairs >= 2 * rows;
        (is_meant && members.len() > 1 && members.len() == alike(prefix).count()).then_some(members)
    };
    prefixes().rev().find_map(whole).or_else(|| prefixes().find_map(partial))
}

/// The first column and its neighbours, whatever their names, if exactly one is on in each row.
fn side_by_side<'a, 'b>(open: &'a [Flags<'b>]) -> Option<Vec<&'a Flags<'b>>> {
    let mut covered = vec![false; open[0].on.len()];
    for (at, flags) in open.iter().enumerate() {
        let meets = flags.on.iter().zip(&covered).any(|(&on, &covered)| on && covered);
        if meets || flags.place != open[0].place + at || !flags.on.contains(&true) {
            return None;
        }
        covered.iter_mut().zip(&flags.on).for_each(|(covered, on)| *covered |= on);
        if !covered.contains(&false) {
            return (at > 0 && covered.len() >= FEWEST_ROWS).then(|| open[..=at].iter().collect());
        }
    }
    None
}

fn category(members: &[&Flags<'_>], columns: &[Column], groups: &[Column]) -> Column {
    let first = members[0].name;
    let is_shared = |prefix: &&str| members.iter().all(|flags| flags.name.starts_with(prefix));
    let prefix = first.rmatch_indices(MARKS).map(|(cut, _)| &first[..=cut]).find(is_shared).unwrap_or("");
    // statsmodels writes job[T.clerk].
    let (stem, is_bracketed) = (prefix.strip_suffix("[T.").unwrap_or(prefix), prefix.contains('['));
    let level = |flags: &&Flags<'_>| {
        let level = &flags.name[prefix.len()..];
        level.strip_suffix(']').filter(|_| is_bracketed).unwrap_or(level).to_owned()
    };
    let mut levels: Vec<String> = members.iter().map(level).collect();
    let name = match stem.trim_end_matches(MARKS) {
        "" => levels.join("/"),
        name if columns.iter().chain(groups).any(|other| other.0.name == name) => {
            format!("{prefix}{}", levels.join("/"))
        }
        name => name.to_owned(),
    };
    let place = |row: usize| members.iter().position(|flags| flags.on[row]).unwrap_or(members.len()) as f64;
    let values: Vec<f64> = (0..members[0].on.len()).map(place).collect();
    let missing =
        (0..levels.len()).filter(|&at| ReadOptions::default().is_missing(&levels[at])).map(|at| at as f64).collect();
    if values.contains(&(members.len() as f64)) {
        levels.push(NONE_OF_THEM.into());
    }
    let columns = members.iter().map(|flags| (flags.place, flags.name.to_owned())).collect();
    (Field { name, levels, missing, dummies: true, columns }, values)
}
