//! Columns that give a protected one away, and how far a cost has come to depend on it through them.

use std::collections::{BTreeMap, BTreeSet};

use whyso_core::{Summary, Table};
use whyso_tabular::sorted;

use crate::{
    Cost, Space,
    probes::{Probes, stride},
};

/// The share of wrong guesses that a column must save to be named (Goodman and Kruskal's λ, 1954).
const TELLING: f64 = 0.3;

/// The most people whose costs are compared, and the fewest that make a group.
const COMPARED: usize = 2000;
const FEWEST: usize = 30;

/// The fourth principle. No cost reads a protected column, so this asks what the same step costs real
/// people of each protected group, over what it costs the rest. It is the widest such ratio, less 1.
pub(crate) fn protected_gap(probes: &Probes<'_>, cost: &Cost) -> Summary {
    let (table, space) = (probes.table, probes.space);
    let none = |reason: &str| Summary { not_applicable: 1, reason: Some(reason.into()), ..Summary::default() };
    if *cost == Cost::L1 {
        return none("plain distance is the same for everyone");
    }
    let rows: Vec<usize> = (0..table.rows.len()).step_by(table.rows.len().div_ceil(COMPARED).max(1)).collect();
    let groupings: Vec<Vec<usize>> = space.protected.iter().map(|&column| classes(table, column, 2)).collect();
    // The logarithm of each ratio, and its standard error.
    let mut gaps = Vec::new();
    for (at, stride) in (0..space.features.len()).filter_map(|at| Some((at, stride(&space.features[at], 0.5)?))) {
        let costs: Vec<f64> = rows.iter().map(|&row| probes.step(cost, &table.rows[row], at, stride)).collect();
        for classes in &groupings {
            for class in rows.iter().map(|&row| classes[row]).collect::<BTreeSet<_>>() {
                let [own, rest] = [true, false].map(|is_own| {
                    let members = rows.iter().zip(&costs).filter(|&(&row, _)| (classes[row] == class) == is_own);
                    log_mean(&members.map(|(_, &cost)| cost).collect::<Vec<_>>())
                });
                gaps.extend(own.zip(rest).map(|(own, rest)| ((own.0 - rest.0).abs(), (own.1 + rest.1).sqrt())));
            }
        }
    }
    if gaps.is_empty() {
        return none(if groupings.is_empty() { "the plan protects no column" } else { "the groups are too small" });
    }
    let widest = |errors: f64| Some(gaps.iter().map(|(gap, error)| gap + errors * error).fold(0.0, f64::max).exp_m1());
    // The widest of many gaps is too wide by chance, so its lower end allows for them all (Chernoff's bound).
    let reach = (2.0 * (gaps.len() as f64 / 0.025).ln()).sqrt();
    Summary { estimate: widest(0.0), low: widest(-reach), high: widest(1.96), scored: rows.len(), ..Summary::default() }
}

/// The logarithm of a mean, and its variance.
fn log_mean(values: &[f64]) -> Option<(f64, f64)> {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let variance = values.iter().map(|value| (value / mean - 1.0).powi(2)).sum::<f64>() / (count - 1.0);
    (values.len() >= FEWEST && mean > 0.0).then(|| (mean.ln(), variance / count))
}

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
    let sorted = sorted(table, column);
    let cuts: Vec<f64> = (1..parts).filter_map(|part| sorted.get(sorted.len() * part / parts).copied()).collect();
    // A cut at the greatest value, as in a column of mostly ones, would leave nobody above it.
    let is_past = |value: f64, cut: f64| cut < value || (cut == value && Some(&cut) == sorted.last());
    values.map(|value| cuts.partition_point(|&cut| is_past(value, cut))).collect()
}

fn wrong_guesses(clues: &[usize], secrets: &[usize]) -> f64 {
    let mut counts = BTreeMap::<usize, BTreeMap<usize, usize>>::new();
    for (&clue, &secret) in clues.iter().zip(secrets) {
        *counts.entry(clue).or_default().entry(secret).or_default() += 1;
    }
    (secrets.len() - counts.values().filter_map(|counts| counts.values().max()).sum::<usize>()) as f64
}
