//! The four measures as we read them in *RobustExplain*: cosine of token counts, Jaccard of
//! keywords, BLEU, and the ratio of lengths.

use whyso_learn::bleu::smoothed_bleu;

use super::{
    Similarity,
    tokens::{cosine, overlap, ratio},
};

/// Words of negation are left off, since they turn a reason round.
const STOP_WORDS: &[&str] = &[
    "a", "about", "also", "an", "and", "are", "as", "at", "be", "because", "been", "but", "by", "can", "could", "d",
    "did", "do", "does", "for", "from", "had", "has", "have", "he", "her", "his", "i", "if", "in", "into", "is", "it",
    "its", "ll", "may", "me", "might", "my", "of", "on", "or", "our", "re", "s", "she", "should", "since", "so",
    "such", "than", "that", "the", "their", "them", "then", "there", "these", "they", "this", "those", "to", "too",
    "us", "ve", "very", "was", "we", "were", "what", "when", "which", "who", "will", "with", "would", "you", "your",
];

pub(super) fn compare(reference: &[String], text: &[String]) -> Similarity {
    Similarity {
        semantic: cosine(reference, text),
        keyword: overlap(reference, text, |token| !STOP_WORDS.contains(&token)),
        structural: smoothed_bleu(reference, text),
        length: ratio(reference.len(), text.len()),
    }
}
