//! Strategies' names as people would say them.

use whyso_core::words::capital;

/// IARD's codes, and the one name that says nothing to a newcomer.
const SPELT_OUT: [(&str, &str); 11] = [
    ("REQ", "Request"),
    ("CLQ", "Clarifying question"),
    ("RESP", "Response to feedback"),
    ("R-ANS", "Answer"),
    ("REC-S", "Recommendation"),
    ("REC-E", "Recommendation by a question"),
    ("EXP-I", "Explanation by the item"),
    ("EXP-P", "Explanation by a taste"),
    ("EXP-S", "Explanation by a guess"),
    ("OTH", "Small talk"),
    ("no_strategy", "Small talk"),
];

pub(crate) fn readable(name: &str) -> String {
    let known = SPELT_OUT.iter().find(|(code, _)| *code == name);
    known.map_or_else(|| capital(&name.replace('_', " ")), |(_, words)| (*words).into())
}
