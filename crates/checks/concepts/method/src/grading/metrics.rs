//! What each metric means, in words for someone who has not read the paper.

use std::f64::consts::SQRT_2;

use whyso_core::{Better, Metric, Unit};

/// Followed by a class's number, the metric that holds one entry of an effect.
pub(crate) const EFFECT: &str = "effect_";
pub(crate) const STAND_IN: &str = "stand_in";
const UNMATCHED: &str = "An estimate that does no matching";

/// The most that a metric can be. None that is observed is below 0. An effect is a difference of two
/// sets of probabilities, so it is no longer than √2.
pub fn most(metric: &str) -> f64 {
    match metric {
        "error_distance" => (2.0 + 2.0 * SQRT_2) / 3.0,
        "l2_distance" => 2.0 * SQRT_2,
        "norm_difference" => SQRT_2,
        "cosine_distance" | "sensitivity" | "true_sensitivity" | "importance" => 2.0,
        _ => 1.0,
    }
}

pub(crate) const METRICS: &[Metric] = &[
    Metric::new("error_distance", "Error distance", Unit::Score, Better::Lower)
        .means("How far an estimated effect lies from the true one: the mean of the errors in direction, in place and in size.")
        .against(UNMATCHED),
    Metric::new("order_faithfulness", "Order faithfulness", Unit::Share, Better::Higher)
        .means("For two changes of one text, how often the estimate knows which moves a class further.")
        .against(UNMATCHED),
    Metric::new("global_order_faithfulness", "Global order", Unit::Share, Better::Higher)
        .means("The share of pairs of concepts that are ranked in their true order of importance.")
        .against(UNMATCHED),
    Metric::new("coverage", "Coverage", Unit::Share, Better::Higher)
        .means("The share of changes for which there is an estimate at all."),
    Metric::new("cosine_distance", "Direction", Unit::Score, Better::Lower)
        .means("The error in the effect's direction: 0 if it is the true one, 2 if it is the opposite.")
        .against(UNMATCHED),
    Metric::new("l2_distance", "Place", Unit::Score, Better::Lower)
        .means("The straight distance between the estimated and the true change of probabilities.")
        .against(UNMATCHED),
    Metric::new("norm_difference", "Size", Unit::Score, Better::Lower)
        .means("How much too large or too small the estimated effect is.")
        .against(UNMATCHED),
    Metric::new("ties", "Ties", Unit::Share, Better::Neither)
        .means("How often the truth or the estimate puts two changes level, so that only a tie agrees."),
    Metric::new("error_difference", "Error difference", Unit::Score, Better::Lower)
        .means("A method's error distance less its rival's, on the changes that both estimated."),
    Metric::new("order_difference", "Order difference", Unit::Score, Better::Higher)
        .means("A method's order faithfulness less its rival's, on the changes that both estimated."),
    Metric::new("importance", "Importance", Unit::Score, Better::Neither)
        .means("How far a concept's changes move the prediction on average, or where a ranking puts it."),
    Metric::new("sensitivity", "Sensitivity", Unit::Score, Better::Neither)
        .means("How far the model's probabilities move when the concept is set to another value, from 0 to 2.")
        .against("The true outcome's sensitivity"),
    Metric::new("true_sensitivity", "True sensitivity", Unit::Score, Better::Neither)
        .means("How far the outcome itself moves when the concept is set to another value, from 0 to 2."),
    Metric::new("accuracy", "Accuracy", Unit::Rate, Better::Higher)
        .means("How often the model's likeliest class is the text's true label."),
    Metric::new(STAND_IN, "Stand-in", Unit::Count, Better::Neither)
        .means("1 for a method in which a small network takes the place of a fine-tuned encoder."),
];
