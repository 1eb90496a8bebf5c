//! What each metric means, in words for someone who has not read the paper.

use whyso_core::{Better, Metric, Unit};

const AGAIN: &str = "The same history asked again";

pub(crate) const METRICS: &[Metric] = &[
    Metric::new("same_reason", "Same reason", Unit::Share, Better::Higher)
        .means("How often the explanation names the same attributes and items with and without noise.")
        .against(AGAIN),
    Metric::new("drop", "Drop", Unit::Score, Better::Lower)
        .means("How much less often the reason is kept when the history has noise than when it is just asked for again.")
        .against("No effect of noise"),
    Metric::new("robustness", "Robustness", Unit::Score, Better::Higher)
        .means("The paper's score: how alike the words are with and without noise, from 0 to 1. At worst, texts that don't keep the reason count 0.")
        .against(AGAIN),
    Metric::new("repeat", "Asked again", Unit::Score, Better::Higher)
        .means("How alike two explanations of the very same history are. Robustness can't be expected to exceed it."),
    Metric::new("unrelated", "Unrelated", Unit::Score, Better::Neither)
        .means("How alike the explanations of two different users are: the score that comes for free."),
    Metric::new("responsiveness", "Responsiveness", Unit::Share, Better::Higher)
        .means("How often the reason moves to the new causes when the real ones are replaced, as it should.")
        .against("Items that were not the new causes"),
    Metric::new("responsiveness_gain", "Response beyond chance", Unit::Score, Better::Higher)
        .means("How much more often the reason moves to the new causes than to items that might have been them.")
        .against("No response"),
    Metric::new("names_reason", "Names a reason", Unit::Share, Better::Higher)
        .means("How often a text names an attribute or an item that Whyso can read."),
    Metric::new("semantic", "Shared words", Unit::Score, Better::Higher)
        .means("The paper's semantic part, 40% of robustness: how far the two texts use the same words.")
        .against(AGAIN),
    Metric::new("keyword", "Shared keywords", Unit::Score, Better::Higher)
        .means("The paper's keyword part, 25% of robustness: how far they share their nouns and product names.")
        .against(AGAIN),
    Metric::new("structural", "Shared phrasing", Unit::Score, Better::Higher)
        .means("The paper's structural part, 20% of robustness: how far their words run in the same order.")
        .against(AGAIN),
    Metric::new("length", "Like length", Unit::Score, Better::Higher)
        .means("The paper's length part, 15% of robustness: the shorter text's length over the longer's.")
        .against(AGAIN),
    Metric::new("embedding", "Like meaning", Unit::Score, Better::Higher)
        .means("How close the two explanations are in meaning, by the cosine of a text model's embeddings.")
        .against(AGAIN),
    Metric::new("not_compared", "Not compared", Unit::Share, Better::Lower)
        .means("How many variants the scores leave out, because a call failed, the recommendation moved, or the change could not be made."),
    Metric::new("same_prompt", "Never reached", Unit::Share, Better::Neither)
        .means("How often the noise changed nothing that the writer is shown, so that it was not put to the test."),
    Metric::new("top_changed", "Top pick changed", Unit::Share, Better::Lower)
        .means("How often the noise made another item the top recommendation."),
    Metric::new("moved", "Left the top picks", Unit::Share, Better::Lower)
        .means("How often the noise pushed the recommended item out of the top picks altogether."),
];
