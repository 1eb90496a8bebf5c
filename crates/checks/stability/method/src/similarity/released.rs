//! The four measures as the code released with *RobustExplain* computes them, for setting a result
//! beside the published ones. Much of this score is free: two texts that share no word get about 0.4.

use whyso_learn::bleu::{bleu, clipped_matches};

use super::{
    Similarity,
    tokens::{cosine, jaccard, overlap, ratio, tokens},
};

const REASON_WORDS: &[&str] = &[
    "because",
    "considering",
    "frequently",
    "given",
    "matches",
    "often",
    "previous",
    "reflects",
    "since",
    "typically",
    "usually",
];

const PRODUCT_WORDS: &[&str] = &[
    "brand", "category", "feature", "new", "popular", "price", "quality", "rating", "related", "review", "similar",
    "trending",
];

pub(super) fn compare(reference: &str, text: &str) -> Similarity {
    let (a, b) = (&tokens(reference), &tokens(text));
    let ratio_of = |count: fn(&str) -> usize| ratio(count(reference), count(text));
    let list = if has_list(reference) == has_list(text) { 1.0 } else { 0.5 };
    let length = 0.5 * ratio_of(|text| text.chars().count()) + 0.5 * ratio(a.len(), b.len());
    Similarity {
        semantic: 0.4 * cosine(a, b) + 0.3 * lenient_bleu(a, b) + 0.3 * overlap(a, b, |_| true),
        keyword: 0.35 * overlap(a, b, |token| REASON_WORDS.contains(&token))
            + 0.35 * overlap(a, b, |token| PRODUCT_WORDS.contains(&token))
            + 0.3 * overlap(a, b, |token| token.chars().count() >= 3),
        structural: 0.2 * ratio_of(sentences)
            + 0.15 * ratio_of(|text| text.split('\n').count())
            + 0.15 * list
            + 0.5 * jaccard(a.windows(2), b.windows(2)),
        length: if reference.is_empty() == text.is_empty() { length } else { 0.0 },
    }
}

/// Orders with no match are left out, so words in reverse order still score 1.
fn lenient_bleu(reference: &[String], text: &[String]) -> f64 {
    let matched = clipped_matches(reference, text).into_iter().filter(|&(matches, _)| matches > 0);
    bleu(&matched.map(|(matches, all)| matches as f64 / all as f64).collect::<Vec<_>>(), reference, text)
}

/// One more than the runs of full stops, exclamation marks and question marks.
fn sentences(text: &str) -> usize {
    1 + text.split(|letter| !matches!(letter, '.' | '!' | '?')).filter(|run| !run.is_empty()).count()
}

fn has_list(text: &str) -> bool {
    let opens_item = |first: char| matches!(first, '-' | '*') || first.is_ascii_digit();
    text.split('\n').any(|line| line.trim_start().starts_with(opens_item))
}
