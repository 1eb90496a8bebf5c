//! The four measures as we read them in *RobustExplain*: cosine of token counts, Jaccard of
//! nouns and product names, BLEU, and the ratio of lengths.

use whyso_learn::bleu::smoothed_bleu;

use super::{
    Similarity, Wording,
    tokens::{cosine, jaccard, ratio, tokens},
};

pub(super) fn compare(reference: &Wording<'_>, other: &Wording<'_>) -> Similarity {
    let (a, b) = (&tokens(reference.text), &tokens(other.text));
    Similarity {
        semantic: cosine(a, b),
        keyword: jaccard(reference.keywords.iter(), other.keywords.iter()),
        structural: smoothed_bleu(a, b),
        length: ratio(a.len(), b.len()),
    }
}
