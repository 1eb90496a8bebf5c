//! Tokens, and the measures over them that both presets use.

use std::collections::{BTreeMap, BTreeSet};

use whyso_learn::bleu::counts;

/// Lower-cased runs of letters, digits and underscores.
pub(crate) fn tokens(text: &str) -> Vec<String> {
    let lower = text.to_lowercase();
    let runs = lower.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    runs.filter(|run| !run.is_empty()).map(String::from).collect()
}

/// Of token counts. It is 1 if neither text has a token, and 0 if just one has none.
pub(super) fn cosine(a: &[String], b: &[String]) -> f64 {
    if a.is_empty() || b.is_empty() {
        return f64::from(a.len() == b.len());
    }
    let (a, b) = (counts(a, 1), counts(b, 1));
    let dot = |a: &BTreeMap<&[String], usize>, b: &BTreeMap<&[String], usize>| {
        a.iter().filter_map(|(token, count)| Some(count * b.get(token)?)).sum::<usize>() as f64
    };
    dot(&a, &b) / (dot(&a, &a) * dot(&b, &b)).sqrt()
}

/// It is 1 for two empty sets.
pub(super) fn jaccard<T: Ord>(a: impl Iterator<Item = T>, b: impl Iterator<Item = T>) -> f64 {
    let (a, b): (BTreeSet<T>, BTreeSet<T>) = (a.collect(), b.collect());
    let shared = a.intersection(&b).count();
    ratio(shared, a.len() + b.len() - shared)
}

/// Of the tokens that pass.
pub(super) fn overlap(a: &[String], b: &[String], passes: impl Fn(&str) -> bool) -> f64 {
    jaccard(a.iter().filter(|token| passes(token)), b.iter().filter(|token| passes(token)))
}

/// The lesser over the greater. It is 1 for two zeros.
pub(super) fn ratio(a: usize, b: usize) -> f64 {
    if a == b { 1.0 } else { a.min(b) as f64 / a.max(b) as f64 }
}
