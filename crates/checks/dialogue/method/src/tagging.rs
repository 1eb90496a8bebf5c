//! From a reply to its strategy. The person's reply and each responder's go the same way.

use std::collections::BTreeSet;

use whyso_core::{Outcome, Result};

use crate::{
    Alignment, Annotator, Case,
    annotator::{Chances, by_asking, by_logits},
    classifier::{Prediction, likeliest},
    evidence::Evidence,
    text::sentences,
    training::FoldModel,
};

pub(crate) const NO_LABELS: &str = "there are too few labelled dialogues to learn strategies from";
const NO_EVIDENCE: &str = "its words are too unlike any that the annotator knows";

/// A turn's strategy, and those of all its sentences.
#[derive(Clone)]
pub(crate) struct Tags {
    pub leading: usize,
    pub all: Vec<usize>,
}

impl Tags {
    pub fn only(strategy: usize) -> Self {
        Self { leading: strategy, all: vec![strategy] }
    }

    /// Jaccard's index of the two sets of strategies.
    pub fn overlap(&self, other: &Self) -> f64 {
        let (own, other): (BTreeSet<_>, BTreeSet<_>) = (self.all.iter().collect(), other.all.iter().collect());
        own.intersection(&other).count() as f64 / own.union(&other).count() as f64
    }
}

impl Alignment {
    /// Whether the labels are of single sentences, as INSPIRED's are, and not of whole turns, as
    /// IARD's are. Replies are then tagged in the same way.
    pub(crate) fn labels_sentences(&self) -> bool {
        let turns = self.labelled.iter().flat_map(|dialogue| &dialogue.turns);
        let labels = turns.map(|turn| turn.utterances.iter().filter(|said| said.label.is_some()).count());
        labels.clone().filter(|&count| count > 1).count() * 10 > labels.filter(|&count| count > 0).count()
    }

    pub(crate) fn chances(
        &self,
        trained: Option<&FoldModel>,
        texts: &[&str],
        predictions: Option<&[Prediction]>,
    ) -> Result<Vec<Chances>> {
        let none = |reason: &str| Ok(vec![Outcome::unscored(reason); texts.len()]);
        match (&self.annotator, predictions) {
            (Annotator::People, _) => none("the labels are people's own"),
            (Annotator::FineTuned(model), _) => by_logits(model, texts),
            (Annotator::Llm(_), _) if self.taxonomy.0.is_empty() => none(NO_LABELS),
            (Annotator::Llm(model), _) => {
                by_asking(&**model, &self.taxonomy, trained.map_or(&[], |trained| &trained.examples), texts)
            }
            (_, Some(predictions)) => {
                Ok(predictions.iter().map(|prediction| Outcome::Scored(prediction.chances.clone())).collect())
            }
            (_, None) => none(NO_LABELS),
        }
    }

    fn tags(&self, all: Vec<usize>) -> Tags {
        Tags { leading: all[self.taxonomy.leading(&all)], all }
    }

    /// By the labels that a reply came with.
    pub(crate) fn by_labels<'a>(&self, labels: impl Iterator<Item = &'a String>) -> Outcome<Tags> {
        match labels.map(|label| self.taxonomy.place(label)).collect::<Option<Vec<usize>>>() {
            None => Outcome::unscored("its label is not in the taxonomy"),
            Some(all) if all.is_empty() => Outcome::unscored("it has no label"),
            Some(all) => Outcome::Scored(self.tags(all)),
        }
    }

    /// The place of the sentence that leads. The annotator abstains if it has no evidence for that one.
    fn lead(&self, guesses: &[usize], evidence: &[Evidence]) -> Outcome<usize> {
        let places: Vec<usize> = (0..guesses.len()).filter(|&at| evidence[at] != Evidence::Interjection).collect();
        // A sentence that can't be read might have any strategy, so it is never passed over as having none.
        let tag = |&at: &usize| if evidence[at] == Evidence::Firm { guesses[at] } else { usize::MAX };
        let lead = places.get(self.taxonomy.leading(&places.iter().map(tag).collect::<Vec<_>>()));
        Outcome::from_option(lead.copied().filter(|&at| evidence[at] == Evidence::Firm), NO_EVIDENCE)
    }
}

impl Case<'_> {
    /// The annotator's tags, if `tagged` asks for them, and the classifier's prediction for the sentence
    /// that leads, for the pair classifier.
    pub fn read(&self, text: &str, tagged: bool) -> Result<(Outcome<Tags>, Outcome<Prediction>)> {
        let Self { check, shared, trained, .. } = *self;
        let pieces = if shared.by_sentence { sentences(&check.titles.unbroken(text)) } else { vec![text.into()] };
        let texts: Vec<&str> = pieces.iter().map(String::as_str).collect();
        let by_lexicon = || texts.iter().map(|text| shared.lexicon.evidence(&check.titles.masked(text))).collect();
        let (predictions, mut evidence): (Option<Vec<Prediction>>, Vec<Evidence>) = match trained {
            Some(FoldModel { classifier, .. }) => {
                let features = check.features(&texts)?;
                let evidence = match check.annotator {
                    Annotator::Encoder(_) => by_lexicon(),
                    _ => features.iter().map(|features| classifier.evidence(features)).collect(),
                };
                (Some(features.iter().map(|features| classifier.read(features)).collect()), evidence)
            }
            None => (None, Vec::new()),
        };
        let prediction = Outcome::from_option(predictions.as_ref(), NO_LABELS).and_then(|predictions| {
            let guesses: Vec<usize> = predictions.iter().map(Prediction::likeliest).collect();
            check.lead(&guesses, &evidence).map(|lead| predictions[lead].clone())
        });
        if !tagged {
            return Ok((Outcome::unscored("it was not tagged"), prediction));
        }
        if matches!(check.annotator, Annotator::FineTuned(_) | Annotator::Llm(_)) {
            evidence = by_lexicon();
        }
        let chances = check.chances(trained, &texts, predictions.as_deref())?;
        let is_read = |at: &usize| evidence.get(*at) != Some(&Evidence::Interjection);
        let tags = match (0..texts.len()).filter(is_read).find_map(|at| chances[at].reason()) {
            Some(reason) => Outcome::unscored(reason),
            None => {
                let guesses: Vec<usize> =
                    chances.iter().map(|own| own.value().map_or(0, |own| likeliest(own))).collect();
                let all = (0..texts.len()).filter(is_read).map(|at| guesses[at]).collect();
                check.lead(&guesses, &evidence).map(|lead| Tags { leading: guesses[lead], all })
            }
        };
        Ok((tags, prediction))
    }
}
