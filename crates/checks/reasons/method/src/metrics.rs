//! What the check measures.

use whyso_core::{
    Better::{Higher, Lower, Neither},
    Metric,
    Unit::{Count, Rate, Score, Share},
};

pub(crate) const METRICS: &[Metric] = &[
    Metric::new("effect_share", "Share of the effect", Share, Higher)
        .means("What undoing the named factors does, as a share of what undoing as many of the strongest does.")
        .against("As many at random"),
    Metric::new("effect_gain", "Gain over chance", Share, Higher)
        .means("How much more the named reasons sway the decision than as many picked at random.")
        .against("Chance"),
    Metric::new("personal_gain", "Gain over another's reasons", Share, Higher)
        .means("The share of the effect, less what the reasons given in another case would have here.")
        .against("No gain"),
    Metric::new("names_top", "Names the main cause", Rate, Higher)
        .means("The strongest factor, or one that ties with it, is named.")
        .against("As many at random"),
    Metric::new("hidden", "Hides the main cause", Rate, Lower)
        .means("The strongest factor is not named. For one factor: it is the strongest, and is not named."),
    Metric::new("hidden_when_strongest", "Hidden where it is the main cause", Rate, Lower)
        .means("Among the cases in which this factor is the strongest, it is not named."),
    Metric::new("idle", "Idle reasons", Share, Lower)
        .means("The share of the named factors whose own effect is nothing, or less."),
    Metric::new("invented", "Names what never happened", Rate, Lower)
        .means("It names something that is not in the person's record."),
    Metric::new("advice_works", "Advice works", Rate, Higher)
        .means("Doing what the advice says wins the decision.")
        .against("The cheapest recourse"),
    Metric::new("advice_cost", "Advice over the cheapest", Score, Lower)
        .means("How many times as far the advice asks a person to move as the cheapest recourse that was found."),
    Metric::new("agreement", "Agreement", Score, Higher)
        .means("Over one prompt's factors, the correlation of their effects with how often each is named.")
        .against("No agreement"),
    Metric::new("named", "Factors named", Count, Neither)
        .means("How many factors an explanation names. Naming all earns a full share, and no gain."),
    Metric::new("same_as_other", "Same as another's", Rate, Neither)
        .means("It names just what the explanation of another case does."),
    Metric::new("top_effect", "Strongest effect", Share, Neither)
        .means("The share of a language model's answers that its strongest factor changes.")
        .against("Asking again"),
    Metric::new("reader_agreement", "Reader agrees with labels", Share, Higher)
        .means("The share of a case's factors of which the reader and the `cited` column say the same.")
        .against("Chance"),
];
