//! What each metric means, in words for someone who has not read the paper.

use std::f64::consts::SQRT_2;

use whyso_core::{Better, Metric, Unit};

const UNMATCHED: Option<&str> = Some("An estimate that does no matching");

const fn score(name: &'static str, label: &'static str, meaning: &'static str, better: Better) -> Metric {
    Metric { name, label, meaning, baseline: None, unit: Unit::Score, better }
}

const fn share(name: &'static str, label: &'static str, meaning: &'static str, better: Better) -> Metric {
    Metric { unit: Unit::Share, ..score(name, label, meaning, better) }
}

const fn beside(baseline: Option<&'static str>, metric: Metric) -> Metric {
    Metric { baseline, ..metric }
}

/// The most that a metric can be. None that is observed is below 0. An effect is a difference of two
/// sets of probabilities, so it is no longer than √2.
pub(crate) fn most(metric: &str) -> f64 {
    match metric {
        "error_distance" => (2.0 + 2.0 * SQRT_2) / 3.0,
        "l2_distance" => 2.0 * SQRT_2,
        "norm_difference" => SQRT_2,
        "cosine_distance" | "sensitivity" | "true_sensitivity" | "importance" => 2.0,
        _ => 1.0,
    }
}

pub(crate) const METRICS: &[Metric] = &[
    beside(
        UNMATCHED,
        score(
            "error_distance",
            "Error distance",
            "How far an estimated effect lies from the true one: the mean of the errors in direction, in place and in size.",
            Better::Lower,
        ),
    ),
    beside(
        UNMATCHED,
        share(
            "order_faithfulness",
            "Order faithfulness",
            "For two changes of one text, how often the estimate knows which moves a class further.",
            Better::Higher,
        ),
    ),
    beside(
        UNMATCHED,
        share(
            "global_order_faithfulness",
            "Global order",
            "The share of pairs of concepts that are ranked in their true order of importance.",
            Better::Higher,
        ),
    ),
    share("coverage", "Coverage", "The share of changes for which there is an estimate at all.", Better::Higher),
    beside(
        UNMATCHED,
        score(
            "cosine_distance",
            "Direction",
            "The error in the effect's direction: 0 if it is the true one, 2 if it is the opposite.",
            Better::Lower,
        ),
    ),
    beside(
        UNMATCHED,
        score(
            "l2_distance",
            "Place",
            "The straight distance between the estimated and the true change of probabilities.",
            Better::Lower,
        ),
    ),
    beside(
        UNMATCHED,
        score("norm_difference", "Size", "How much too large or too small the estimated effect is.", Better::Lower),
    ),
    share(
        "ties",
        "Ties",
        "How often the truth or the estimate puts two changes level, so that only a tie agrees.",
        Better::Neither,
    ),
    score(
        "error_difference",
        "Error difference",
        "A method's error distance less its rival's, on the changes that both estimated.",
        Better::Lower,
    ),
    score(
        "order_difference",
        "Order difference",
        "A method's order faithfulness less its rival's, on the changes that both estimated.",
        Better::Higher,
    ),
    score(
        "importance",
        "Importance",
        "How far a concept's changes move the prediction on average, or where a ranking puts it.",
        Better::Neither,
    ),
    beside(
        Some("The true outcome's sensitivity"),
        score(
            "sensitivity",
            "Sensitivity",
            "How far the model's probabilities move when the concept is set to another value, from 0 to 2.",
            Better::Neither,
        ),
    ),
    score(
        "true_sensitivity",
        "True sensitivity",
        "How far the outcome itself moves when the concept is set to another value, from 0 to 2.",
        Better::Neither,
    ),
    Metric {
        unit: Unit::Rate,
        ..share(
            "accuracy",
            "Accuracy",
            "How often the model's likeliest class is the text's true label.",
            Better::Higher,
        )
    },
];
