//! What each metric means, in words for someone who has not read the paper.

use whyso_core::{Better, Metric, Unit};

const PLAIN: &str = "Plain distance as the cost";

pub(crate) const METRICS: &[Metric] = &[
    Metric::new("success", "Has recourse", Unit::Rate, Better::Higher)
        .means("How often a change that is open to the person wins the wanted decision. Where the search gave up, that is not known.")
        .against(PLAIN),
    Metric::new("gave_up", "Search gave up", Unit::Rate, Better::Lower)
        .means("How often the search found no change that wins, and no proof that there is none."),
    Metric::new("cost", "Cost", Unit::Score, Better::Lower)
        .means("What the change costs, in its own cost model's units. Compare searches and groups by it, never cost models."),
    Metric::new("distance", "Distance", Unit::Score, Better::Neither)
        .means("The plain size of the change: each step over its feature's range, and 1 for a change of category.")
        .against(PLAIN),
    Metric::new("changed", "Features changed", Unit::Count, Better::Lower)
        .means("How many features the person is asked to change.")
        .against(PLAIN),
    Metric::new("optimal", "Proved least", Unit::Rate, Better::Higher)
        .means("How often it is proved that no change that the plan allows costs less than the one found."),
    Metric::new("none_exists", "None exists", Unit::Rate, Better::Lower)
        .means("How often it is proved that no change that the plan allows wins."),
    Metric::new("uses", "Asked to change", Unit::Rate, Better::Neither)
        .means("How often a recourse changes this feature.")
        .against(PLAIN),
    Metric::new("accuracy", "Held-out accuracy", Unit::Share, Better::Higher)
        .means("How often the cost model picks the change that the judge called harder, for people it was not fitted on.")
        .against(PLAIN),
    Metric::new("by_feature", "By feature", Unit::Score, Better::Neither)
        .means("How many times more the dearest feature costs than the cheapest, for the same distance."),
    Metric::new("by_start", "By start", Unit::Score, Better::Neither)
        .means("How many times more the same step can cost from another starting point."),
    Metric::new("by_person", "By person", Unit::Score, Better::Neither)
        .means("How many times more the same change can cost one person than another."),
    Metric::new("by_protected", "By protected", Unit::Score, Better::Lower)
        .means("How much more the same step costs one protected group than the rest, through columns that give it away: .10 is 10%. It should be near 0."),
    Metric::new("wish", "Wish granted", Unit::Rate, Better::Higher)
        .means("The share of people for whom the cost is higher where the custom prompt said that it should be."),
    Metric::new("ties", "Ties", Unit::Share, Better::Neither)
        .means("How often the judge calls two changes equally hard."),
    Metric::new("flips", "Flips", Unit::Rate, Better::Lower)
        .means("How often the judge names the other person when the two swap places."),
    Metric::new("judge_right", "Right", Unit::Rate, Better::Higher)
        .means("How often the judge gives the known answer on an invented table, over both orders."),
];
