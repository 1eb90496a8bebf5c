//! What a recourse plan allows but its author is unlikely to mean.

use std::collections::HashMap;

use whyso_core::{Table, words::count};
use whyso_recourse::{Change, Space};
use whyso_tables::Compared;

/// `read` holds the columns that the model takes, and `people` the audited rows.
pub(crate) fn of_features(table: &Table, space: &Space, read: &[usize], people: &[usize]) -> Vec<String> {
    let mut cautions = Vec::new();
    for feature in &space.features {
        let name = &table.fields[feature.column].name;
        let stranded = people.iter().filter(|&&row| feature.strands(table.rows[row][feature.column])).count();
        if stranded > 0 {
            cautions.push(format!(
                "\"{name}\" can't move for {} of the audited people, since its `values` leave theirs out.",
                count(stranded)
            ));
        }
        let unlinked = read.iter().filter(|&&other| feature.columns().all(|own| own != other));
        for &twin in unlinked.filter(|&&other| say_the_same(table, feature.column, other)) {
            let twin = &table.fields[twin].name;
            cautions.push(format!(
                "\"{name}\" and \"{twin}\" say the same thing, and changing one alone describes nobody. Add \"{twin}\" to its `linked`."
            ));
        }
    }
    cautions
}

/// Whether two columns pair their values off one to one, with enough rows for that to be no accident.
fn say_the_same(table: &Table, first: usize, second: usize) -> bool {
    let (mut forward, mut backward) = (HashMap::new(), HashMap::new());
    let paired = table.rows.iter().all(|row| {
        let (a, b) = (row[first].to_bits(), row[second].to_bits());
        *forward.entry(a).or_insert(b) == b && *backward.entry(b).or_insert(a) == a
    });
    paired && (2..=table.rows.len() / 5).contains(&forward.len())
}

/// The comparisons that can teach a cost, with a warning about the rest.
pub(crate) fn sift_comparisons(
    mut all: Vec<Compared<Change>>,
    table: &Table,
    space: &Space,
    warnings: &mut Vec<String>,
) -> Vec<Compared<Change>> {
    let total = all.len();
    all.retain(|([first, second], _)| first != second);
    if all.len() < total {
        warnings
            .push(format!("{} comparisons set a change against itself, and are left out.", count(total - all.len())));
    }
    let is_allowed = |Change { row, target }: &Change| {
        let person = &table.rows[*row];
        space.moves(person, target).all(|(feature, to)| feature.allows(person[feature.column], to))
    };
    let astray = all.iter().filter(|(changes, _)| !changes.iter().all(is_allowed)).count();
    if astray > 0 {
        warnings.push(format!(
            "{} comparisons hold a change that is outside its feature's range or against its direction. They are used as they are.",
            count(astray)
        ));
    }
    all
}
