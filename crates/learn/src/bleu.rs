//! BLEU for one text and one reference (Papineni, Roukos, Ward and Zhu 2002).

use std::collections::BTreeMap;

/// What an order with no match counts as: smoothing method 1 of Chen and Cherry (2014), with NLTK's value.
const EPSILON: f64 = 0.1;

/// How often each run of `order` tokens occurs.
pub fn counts(tokens: &[String], order: usize) -> BTreeMap<&[String], usize> {
    let mut counts = BTreeMap::new();
    tokens.windows(order).for_each(|gram| *counts.entry(gram).or_default() += 1);
    counts
}

/// For n from 1 to 4: how many of the text's n-grams the reference has, none counted more often
/// than it has them, and how many there are.
pub fn clipped_matches(reference: &[String], text: &[String]) -> [(usize, usize); 4] {
    [1, 2, 3, 4].map(|order| {
        let allowed = counts(reference, order);
        let matches = counts(text, order).into_iter().filter_map(|(gram, count)| Some(count.min(*allowed.get(gram)?)));
        (matches.sum(), text.windows(order).len())
    })
}

/// BLEU from the given precisions, or 0 if there are none.
pub fn bleu(precisions: &[f64], reference: &[String], text: &[String]) -> f64 {
    if precisions.is_empty() {
        return 0.0;
    }
    let brevity = (1.0 - reference.len() as f64 / text.len() as f64).min(0.0);
    (brevity + precisions.iter().map(|precision| precision.ln()).sum::<f64>() / precisions.len() as f64).exp()
}

pub fn smoothed_bleu(reference: &[String], text: &[String]) -> f64 {
    let orders = clipped_matches(reference, text);
    if orders[0].0 == 0 {
        return 0.0;
    }
    bleu(&orders.map(|(matches, all)| (matches as f64).max(EPSILON) / all.max(1) as f64), reference, text)
}
