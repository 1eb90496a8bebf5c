//! What each metric means, in words for someone who has not read the paper, and where it can lie.

use whyso_core::{Better, Bounded, Metric, Observed, Outcome, Series, Unit};

/// The least and the most that a case's value can be.
pub(crate) fn range(metric: &str) -> (f64, f64) {
    match metric {
        "del" | "ins" => (f64::NEG_INFINITY, f64::INFINITY),
        "size" => (1.0, f64::INFINITY),
        "queries" => (0.0, f64::INFINITY),
        "personal_gain" | "describability_gain" => (-2.0, 2.0),
        _ if metric.ends_with("_gain") => (-1.0, 1.0),
        _ if metric.starts_with("informativeness") || metric.starts_with("describability") => (-1.0, 1.0),
        _ => (0.0, 1.0),
    }
}

/// One value for each metric. Keeps a case's own bounds only where they say more than the metric's range.
pub(crate) fn observe_each(observed: &mut Observed, series: &Series, metrics: &[&str], values: &[Bounded]) {
    for (metric, bounded) in metrics.iter().zip(values.iter().cloned()) {
        let ((least, most), own) = (range(metric), bounded.bounds);
        match bounded.value.value().is_none() && own.least <= least && own.most >= most {
            true => observed.observe(series, metric, bounded.value),
            false => observed.observe_bounded(series, metric, bounded),
        }
    }
}

pub(crate) fn observe_lack(observed: &mut Observed, series: &Series, metrics: &[&str], lack: &Outcome<f64>) {
    metrics.iter().for_each(|metric| observed.observe(series, metric, lack.clone()));
}

pub(crate) const METRICS: &[Metric] = &[
    Metric::new("success", "Set found", Unit::Rate, Better::Higher)
        .means("How often the method finds items whose removal pushes the recommendation out of the top picks.")
        .against("Random sets of the same size"),
    Metric::new("size", "Set size", Unit::Count, Better::Lower)
        .means("How many items must go, where a set was found. Fewer make a sharper explanation.")
        .against("Removing in random order"),
    Metric::new("share", "Share of history", Unit::Share, Better::Lower)
        .means("The size of the set as a share of the whole history.")
        .against("Removing in random order"),
    Metric::new("simple", "Simple sets", Unit::Rate, Better::Higher)
        .means("How often a found set holds just one or two items.")
        .against("Removing in random order"),
    Metric::new("optimal", "Proved least", Unit::Rate, Better::Higher)
        .means("How often a found set is proved to be the least that works."),
    Metric::new("queries", "Model queries", Unit::Count, Better::Lower)
        .means("How many edited histories the method had scored for one user."),
    Metric::new("already_seen", "Already seen", Unit::Rate, Better::Neither)
        .means("How often the user had met the recommended item, but rated it too low for it to be in the history."),
    Metric::new("describability", "Describability", Unit::Score, Better::Higher)
        .means("How much better the best sentence that Whyso can write fits the real causes than the rest of the history.")
        .against("The best sentence for a random set"),
    Metric::new("describability_null", "Describable by chance", Unit::Score, Better::Neither)
        .means("The same for a random set of the same size: how well any few items can be described."),
    Metric::new("describability_gain", "Describability gain", Unit::Score, Better::Higher)
        .means("How much better the method's set can be described than a random one of the same size.")
        .against("No gain"),
    Metric::new("correctness", "Correctness", Unit::Score, Better::Higher)
        .means("How well the sentence fits the items that really caused the recommendation.")
        .against("The same sentence on random sets"),
    Metric::new("informativeness", "Informativeness", Unit::Score, Better::Higher)
        .means("How much better the sentence fits the real causes than the rest of the history.")
        .against("The same sentence on random sets"),
    Metric::new("informativeness_null", "Informativeness by chance", Unit::Score, Better::Neither)
        .means("How much better the same sentence fits random sets of the same size than the rest of the history."),
    Metric::new("informativeness_gain", "Gain over chance", Unit::Score, Better::Higher)
        .means("How much better the sentence singles out the real causes than random items of the same history.")
        .against("No gain"),
    Metric::new("personal_gain", "Personal gain", Unit::Score, Better::Higher)
        .means("How much better the sentence singles out this user's causes than another user's.")
        .against("No gain"),
    Metric::new("p_value", "Chance of doing as well", Unit::Share, Better::Lower)
        .means("How often the sentence is at least as informative about a random set."),
    Metric::new("beats_chance", "Cases beating chance", Unit::Rate, Better::Higher)
        .means("How often a sentence is more informative about the real causes than about 95% of random sets.")
        .against("Chance, at most"),
    Metric::new("linguistic_quality", "Linguistic quality", Unit::Score, Better::Higher)
        .means("The mean of fluency, grammar, brevity, illustrativeness, naturalness and specificity."),
    Metric::new("named_removal", "Named removal", Unit::Rate, Better::Higher)
        .means("How often the recommendation leaves the top picks once the items that the sentence describes are gone.")
        .against("Removing as many at random"),
    Metric::new("named_removal_gain", "Named removal over chance", Unit::Share, Better::Higher)
        .means("How much more often removing the described items displaces the recommendation than removing as many at random.")
        .against("No gain"),
    Metric::new("disagreement", "Disagreement", Unit::Share, Better::Lower)
        .means("How far this judge's fits lie from those of the plan's first judge, on the same sentence and items."),
    Metric::new("history_fit", "Fit to history", Unit::Share, Better::Higher)
        .means("The share of the user's history that the shown sentence describes.")
        .against("Another user's history"),
    Metric::new("history_fit_gain", "Fit over chance", Unit::Share, Better::Higher)
        .means("How much more of this user's history the shown sentence describes than of another user's.")
        .against("No gain"),
    Metric::new("grounded", "Grounded", Unit::Rate, Better::Higher)
        .means("How often the shown sentence describes at least one item of the user's history.")
        .against("Another user's history"),
    Metric::new("item_fit", "Fit to the item", Unit::Share, Better::Neither)
        .means("How well the shown sentence describes the recommended item itself.")
        .against("Items of another user's history"),
    Metric::new("pos", "POS@k", Unit::Share, Better::Lower)
        .means("How often the item is still in the top picks as the history leaves, most important first.")
        .against("Removing in random order"),
    Metric::new("neg", "NEG@k", Unit::Share, Better::Higher)
        .means("How often the item is still in the top picks as the history leaves, least important first.")
        .against("Removing in random order"),
    Metric::new("del", "DEL", Unit::Score, Better::Lower)
        .means("The item's score as the history leaves, most important first.")
        .against("Removing in random order"),
    Metric::new("ins", "INS", Unit::Score, Better::Higher)
        .means("The item's score on the removed part alone, most important first.")
        .against("Removing in random order"),
    Metric::new("ndcg", "NDCG", Unit::Score, Better::Lower)
        .means("The item's discounted rank as the history leaves, most important first.")
        .against("Removing in random order"),
];
