//! What each of a study's figures means.

use whyso_core::{
    Better::{self, Higher, Lower, Neither},
    Metric,
    Unit::{self, Score, Share},
};

pub(super) fn metric(name: &str) -> Metric {
    let &(name, label, unit, better, meaning) =
        METRICS.iter().find(|metric| metric.0 == name).expect("pages name known metrics");
    let baseline = match name {
        "preferred" => Some("No preference"),
        "corrected" => Some("The judge's own figure"),
        "side_bias" => Some("No bias"),
        "accuracy" => Some("Always the commonest answer"),
        "match_difference" | "yes_difference" => Some("No difference"),
        _ => None,
    };
    Metric { name, label, meaning, baseline, unit, better }
}

const METRICS: &[(&str, &str, Unit, Better, &str)] = &[
    ("preferred", "Preferred", Share, Higher, "How often raters chose it over another, with a tie counting half."),
    ("strength", "Strength", Score, Higher, "Its Bradley-Terry score: a lead of 1 means winning 73% of the time."),
    ("yes", "Raters say yes", Share, Higher, "The share of raters who said yes, averaged over the items."),
    ("rating", "Mean rating", Score, Higher, "The mean rating, from 1 to 5."),
    (
        "commonest",
        "Commonest answer",
        Share,
        Neither,
        "How often raters gave the answer that they gave most for this subject.",
    ),
    (
        "corrected",
        "Corrected figure",
        Share,
        Higher,
        "How often raters would say yes across all cases: the judge's figure, corrected by their ratings of a random sample.",
    ),
    (
        "people_alone",
        "Raters alone",
        Share,
        Higher,
        "The same figure from the rated sample alone, without the judge's help.",
    ),
    (
        "alpha",
        "Krippendorff's alpha",
        Score,
        Higher,
        "How far raters agree: 1 is always, and 0 is no more than by chance.",
    ),
    (
        "fleiss_kappa",
        "Fleiss' kappa",
        Score,
        Higher,
        "The same for exact agreement, on the items that have the usual number of ratings.",
    ),
    (
        "side_bias",
        "First side chosen",
        Share,
        Neither,
        "How often the text shown first won. Far from 50%, the place is deciding.",
    ),
    ("same", "About the same", Share, Neither, "How often the answer was a tie."),
    (
        "cannot_tell",
        "Can't tell",
        Share,
        Lower,
        "How often raters could not tell. Those answers are no ratings, and a corrected figure fills them in from the judge.",
    ),
    ("accuracy", "Agrees with raters", Share, Higher, "How often it gives the answer that most raters gave."),
    ("cohen_kappa", "Cohen's kappa", Score, Higher, "That agreement beyond chance: 1 is perfect, and 0 is none."),
    (
        "match_difference",
        "Match less a rater's",
        Share,
        Neither,
        "How much more often a sample gives a rater's answer than another rater does. It is 0 for a model that answers as they do.",
    ),
    ("yes_difference", "Yes less raters'", Share, Neither, "How much more often the model says yes than raters do."),
    (
        "paper_agreement",
        "Items that pass",
        Share,
        Higher,
        "Items on which chi-square finds no difference, or the commonest answer is the same. With few ratings nearly all pass, so it is weak evidence.",
    ),
    (
        "uncertainty_correlation",
        "Shared doubt",
        Score,
        Higher,
        "The correlation between how split the model's samples are and how split raters are.",
    ),
    ("samples_kappa", "Samples' kappa", Score, Neither, "Fleiss' kappa among the model's own samples."),
    ("unreadable", "Unreadable", Share, Lower, "Replies that named no single option. They enter no other figure."),
    ("people", "Raters", Share, Neither, "The share of raters who gave this answer."),
    ("samples", "Model", Share, Neither, "The share of the model's samples that gave it."),
    ("difference", "Difference", Share, Neither, "The model's share less the raters'."),
    ("p", "Chi-square p", Score, Neither, "The chance of so large a gap over all answers, if both answered alike."),
    (
        "p_adjusted",
        "Adjusted p",
        Score,
        Neither,
        "Fisher's exact p for this answer, by Holm's correction for the number of items.",
    ),
];
