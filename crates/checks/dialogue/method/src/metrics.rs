//! What each metric means, in words for someone who has not read the paper.

use whyso_core::{Better, Metric, Unit};

const CHANCE: &str = "Chance";
const COMMONEST: &str = "Always the commonest label";
const PEOPLE: &str = "People";
const STRANGER: &str = "A reply from another dialogue";

pub(crate) const METRICS: &[Metric] = &[
    Metric::new("alignment", "Alignment", Unit::Rate, Better::Higher)
        .means("How often the reply has the strategy that the person chose, in the turns after the first.")
        .against("Always the commonest strategy"),
    Metric::new("alignment_gain", "Beyond the baseline", Unit::Share, Better::Higher)
        .means("How much more often it matches than always giving the commonest strategy would.")
        .against("No gain"),
    Metric::new("annotator_accuracy", "Annotator's accuracy", Unit::Rate, Better::Higher)
        .means("How often the annotator behind these figures agrees with people's labels, on dialogues that it was not taught.")
        .against(COMMONEST),
    Metric::new("implicit_alignment", "Implicit alignment", Unit::Rate, Better::Higher)
        .means("How often the pair classifier takes the reply and the person's for one strategy.")
        .against(STRANGER),
    Metric::new("labelled_alignment", "Against the labels", Unit::Rate, Better::Higher)
        .means("How often the reply's tag is the label that people gave the person's turn. The annotator's errors keep it below 100%."),
    Metric::new("overlap", "Shared strategies", Unit::Share, Better::Higher)
        .means("Of all the strategies in either reply's sentences, the share that both have."),
    Metric::new("turns_before_recommending", "Turns before a title", Unit::Count, Better::Neither)
        .means("How many turns pass before the first that names a new title.")
        .against(PEOPLE),
    Metric::new("turns_sooner", "Turns sooner", Unit::Count, Better::Neither)
        .means("How many turns sooner than the person it first names a new title, in the dialogues where both do.")
        .against("As soon as people"),
    Metric::new("recommends", "Names a new title", Unit::Rate, Better::Neither)
        .means("How many of the replies name a title that has not come up before.")
        .against(PEOPLE),
    Metric::new("share", "Share", Unit::Rate, Better::Neither)
        .means("How many of the replies have this strategy.")
        .against(PEOPLE),
    Metric::new("bleu", "BLEU", Unit::Score, Better::Higher)
        .means("How far the reply repeats the person's very words, from 0 to 1. It is here for contrast.")
        .against(STRANGER),
    Metric::new("distinct_1", "Distinct-1", Unit::Share, Better::Neither)
        .means("Of the words in a dialogue's replies, the share that differ.")
        .against(PEOPLE),
    Metric::new("distinct_2", "Distinct-2", Unit::Share, Better::Neither)
        .means("Of the pairs of words in a dialogue's replies, the share that differ.")
        .against(PEOPLE),
    Metric::new("words", "Words", Unit::Count, Better::Neither)
        .means("How long a reply is.")
        .against(PEOPLE),
    Metric::new("accuracy", "Accuracy", Unit::Rate, Better::Higher)
        .means("How often the annotator gives people's label, on dialogues that it was not taught.")
        .against(COMMONEST),
    Metric::new("pair_auc", "Pair AUC", Unit::Score, Better::Higher)
        .means("How often two utterances with one label look more alike to the annotator than two with different labels.")
        .against(CHANCE),
    Metric::new("pair_accuracy", "Pair accuracy", Unit::Share, Better::Higher)
        .means("How often the pair classifier is right, with same and different pairs counting equally.")
        .against(CHANCE),
    Metric::new("pair_classifier_auc", "Pair classifier's AUC", Unit::Score, Better::Higher)
        .means("How often the pair classifier ranks a same pair above a different one.")
        .against(CHANCE),
    Metric::new("hard_pair_accuracy", "On hard pairs", Unit::Share, Better::Higher)
        .means("How often the pair classifier tells apart two strategies that are easily confused."),
    Metric::new("kappa", "Kappa", Unit::Score, Better::Higher)
        .means("How far the measure picks the reply that raters pick, beyond chance: 0 is chance and 1 is always.")
        .against(CHANCE),
    Metric::new("turn", "Turn", Unit::Count, Better::Neither)
        .means("Which of the recommender's turns it is, counted from 1."),
    Metric::new("uses", "Has the strategy", Unit::Rate, Better::Neither)
        .means("Marks the replies that have the strategy that was chosen in a chart."),
];
