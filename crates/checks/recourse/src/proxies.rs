//! Columns that give a protected one away, so that a cost could depend on it after all.

use std::collections::BTreeMap;

use whyso_core::Table;

use crate::{Space, feature::known};

/// The share of wrong guesses that a column must save to be named (Goodman and Kruskal's λ, 1954).
const TELLING: f64 = 0.3;

/// One warning for each column that tells much of a protected one.
pub fn proxies(table: &Table, space: &Space) -> Vec<String> {
    let mut warnings = Vec::new();
    for &protected in &space.protected {
        let secrets = classes(table, protected, 2);
        let blind = wrong_guesses(&vec![0; secrets.len()], &secrets);
        for column in space.context.iter().map(|known| known.column) {
            let saved = 1.0 - wrong_guesses(&classes(table, column, 5), &secrets) / blind;
            if saved >= TELLING {
                warnings.push(format!(
                    "\"{}\" gives away the protected \"{}\": knowing it saves {:.0}% of wrong guesses. Protect it too, or a cost may depend on it.",
                    table.fields[column].name,
                    table.fields[protected].name,
                    100.0 * saved
                ));
            }
        }
    }
    warnings
}

/// Each row's level, or for numbers its quantile out of `parts`.
fn classes(table: &Table, column: usize, parts: usize) -> Vec<usize> {
    let values = table.rows.iter().map(|row| row[column]);
    if table.fields[column].is_category() {
        return values.map(|level| level as usize).collect();
    }
    let mut sorted: Vec<f64> = known(table, column).collect();
    sorted.sort_unstable_by(f64::total_cmp);
    let cuts: Vec<f64> = (1..parts).filter_map(|part| sorted.get(sorted.len() * part / parts).copied()).collect();
    values.map(|value| cuts.partition_point(|&cut| cut < value)).collect()
}

fn wrong_guesses(clues: &[usize], secrets: &[usize]) -> f64 {
    let mut counts = BTreeMap::<usize, BTreeMap<usize, usize>>::new();
    clues
        .iter()
        .zip(secrets)
        .for_each(|(&clue, &secret)| *counts.entry(clue).or_default().entry(secret).or_default() += 1);
    (secrets.len() - counts.values().filter_map(|counts| counts.values().max()).sum::<usize>()) as f64
}
