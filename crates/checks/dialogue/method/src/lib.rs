//! The dialogue check: does a system choose the strategies that people choose? After Yang, Chen and
//! Fang, *Behavior Alignment* (arXiv 2404.11773).
//!
//! A case is one of a human recommender's turns. Each responder is given the real dialogue up to
//! there, one annotator tags its reply and the person's, and the two are compared. Internal to Whyso.

mod annotator;
mod classifier;
mod evaluation;
mod evidence;
mod metrics;
mod observing;
mod pair_encoder;
mod pairs;
mod replay;
mod responders;
mod rows;
mod summary;
mod tagging;
mod taxonomy;
mod text;
mod titles;
mod training;
mod validation;

use std::{
    collections::{BTreeMap, HashMap},
    sync::{Arc, OnceLock},
};

use whyso_core::{
    Cache, Cue, Dialogue, Error, Experiment, Finding, Metric, Observations, Observed, Progress, Prompt, Result, Seed,
    Series,
};

pub use self::{
    annotator::{Annotator, TextModel},
    evaluation::{FINE_TUNED, TRAININGS},
    pair_encoder::{PairLesson, PairModel, PairTuner, TunedPairs},
    pairs::PairSets,
    responders::{LlmResponder, PLANTED, Recorded, Respondent, SYSTEM_PROMPT},
    rows::{Correction, PEOPLE, Preferred, ReplyRow, TurnRow, case_id, parse_case},
    summary::{CORRECTED, LAST_TURN, USES, confusion_group, turn_group, turns},
    taxonomy::{Strategy, TAXONOMIES, Taxonomy},
    titles::Titles,
    validation::{DECIDED, MEASURES},
};
use self::{
    evidence::Lexicon,
    observing::Case,
    replay::{Named, Replay},
    training::{Fold, Training},
};

pub struct Alignment {
    /// What the annotator is trained on.
    pub labelled: Arc<Vec<Dialogue>>,
    pub dialogues: Arc<Vec<Dialogue>>,
    /// The places of the dialogues whose turns are the cases. The annotator is tested on all.
    pub audited: Vec<usize>,
    pub taxonomy: Taxonomy,
    pub titles: Titles,
    pub annotator: Annotator,
    /// Covers the labels, the dialogues, the taxonomy and the annotator, for the cache.
    pub teaching: String,
    /// Which pair classifier gives `implicit_alignment`.
    pub hard_negatives: bool,
    /// Without it, the pair classifier is a regression.
    pub pair_encoder: Option<Box<dyn PairTuner>>,
    pub responders: Vec<(String, Respondent)>,
    /// How many turns, of either side, a responder is shown. `None` for all.
    pub context_turns: Option<usize>,
    /// By dialogue and turn.
    pub preferences: HashMap<(String, usize), Vec<Preferred>>,
    pub corrections: Vec<Correction>,
}

pub struct Shared {
    training: Training,
    pair_encoders: BTreeMap<Fold, PairModel>,
    lexicon: Lexicon,
    places: HashMap<String, usize>,
    /// The dialogue and the place of each of the recommender's turns but the first.
    later_turns: Vec<(usize, usize)>,
    by_sentence: bool,
    has_labels: bool,
    /// The titles in each dialogue, found when the first of its cases needs them.
    named: Vec<OnceLock<Vec<Named>>>,
    /// A turn's seed comes from this one, so that a dialogue's first case makes the very calls that the others do.
    seed: Seed,
}

impl Alignment {
    /// All that each responder is asked.
    pub fn cues(&self) -> impl Iterator<Item = Cue<'_>> {
        self.audited.iter().flat_map(|&at| {
            let replay = Replay::new(self, &self.dialogues[at], &[], Seed::new(0));
            (1..=replay.places.len()).map(move |turn| replay.cue(turn))
        })
    }

    /// For a language model as the annotator: a prompt of the usual length, and about how many there are.
    pub fn annotations(&self) -> (Prompt, usize) {
        let usual = "Have you seen that one? I liked it a lot.";
        let examples: Vec<_> = (0..2 * self.taxonomy.0.len()).map(|at| (usual.into(), at / 2)).collect();
        let replies = self.cues().count() * (1 + self.responders.len());
        let asked = |dialogues: &[Dialogue]| taxonomy::labels(dialogues).count().min(evaluation::MOST_ASKED);
        let on_both = self.is_tested_on_labelled() && self.dialogues != self.labelled;
        let tests = asked(&self.dialogues) + if on_both { asked(&self.labelled) } else { 0 };
        (
            annotator::prompt(&self.taxonomy, &examples, usual),
            replies * if self.labels_sentences() { 3 } else { 1 } + tests,
        )
    }
}

impl Experiment for Alignment {
    const NAME: &'static str = "dialogue";
    const METRICS: &'static [Metric] = metrics::METRICS;

    type Shared = Shared;

    fn prepare(&self, cache: &dyn Cache, seed: Seed, progress: &dyn Progress) -> Result<Shared> {
        let mut learn = || serde_json::to_vec(&self.learn(seed.child("lessons"), progress)?).map_err(Error::internal);
        let with_pairs = if self.pair_encoder.is_some() { " with pairs" } else { "" };
        let kept = cache.keep(&format!("dialogue lessons 1 {}{with_pairs}", self.teaching), &mut learn)?;
        let mut training: Training = serde_json::from_slice(&kept).map_err(Error::internal)?;
        let pair_encoders = match &self.pair_encoder {
            Some(tuner) => pair_encoder::fine_tune(&**tuner, &mut training, cache, seed.child("pairs"), progress)?,
            None => BTreeMap::new(),
        };
        let numbered = || self.dialogues.iter().enumerate();
        Ok(Shared {
            training,
            pair_encoders,
            lexicon: Lexicon::of(self.labelled.iter().chain(self.dialogues.iter())),
            places: numbered().map(|(at, dialogue)| (dialogue.id.clone(), at)).collect(),
            later_turns: numbered()
                .flat_map(|(at, dialogue)| dialogue.places().into_iter().skip(1).map(move |place| (at, place)))
                .collect(),
            by_sentence: self.labels_sentences(),
            has_labels: self.taxonomy.known(&self.dialogues) > 0,
            named: self.dialogues.iter().map(|_| OnceLock::new()).collect(),
            seed: seed.child("dialogues"),
        })
    }

    fn cases(&self) -> Vec<String> {
        let cases = |&at: &usize| {
            let (dialogue, turns) = (&self.dialogues[at], self.dialogues[at].places().len());
            (turns.min(1)..=turns).map(move |turn| case_id(&dialogue.id, turn))
        };
        self.audited.iter().flat_map(cases).collect()
    }

    fn observe(&self, shared: &Shared, case: &str, seed: Seed) -> Result<Observed> {
        let found = parse_case(case).and_then(|(dialogue, turn)| Some((*shared.places.get(dialogue)?, turn)));
        let (at, turn) = found.ok_or_else(|| Error::internal(format!("there is no turn {case}")))?;
        let named = shared.named[at].get_or_init(|| Named::by_turn(&self.titles, &self.dialogues[at]));
        let replay = Replay::new(self, &self.dialogues[at], named, shared.seed);
        let pair_encoder = shared.pair_encoders.get(&shared.training.folds[at]);
        let case = Case { check: self, shared, trained: shared.training.model_for(at), pair_encoder, replay, turn };
        let mut observed = if turn == 0 { case.observe_silence() } else { case.observe(seed)? };
        if turn <= 1 && self.audited.first() == Some(&at) {
            for (metric, group, summary) in &shared.training.findings {
                let (subject, metric, group) = ("annotator".into(), metric.clone(), group.clone());
                observed.carry(&Series { subject, metric, group, facets: Default::default() }, summary);
            }
        }
        Ok(observed)
    }

    fn summarise(observations: &Observations, seed: Seed) -> Vec<Finding> {
        summary::summarise(observations, seed)
    }
}
