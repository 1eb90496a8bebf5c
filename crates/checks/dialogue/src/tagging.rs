//! From a reply to its strategy. The person's reply and each responder's go the same way.

use std::collections::BTreeSet;

use whyso_core::{Outcome, Result};

use crate::{
    Alignment, Annotator, Shared,
    annotator::{Chances, by_asking, by_logits},
    classifier::{Reading, likeliest},
    ground::Ground,
    lessons::Pupil,
    text::sentences,
};

pub(crate) const NO_LABELS: &str = "there are too few labelled dialogues to learn strategies from";
const NO_GROUND: &str = "its words are too unlike any that the annotator knows";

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
        let labels: Vec<usize> = turns
            .map(|turn| turn.utterances.iter().filter(|said| said.label.is_some()).count())
            .filter(|&count| count > 0)
            .collect();
        labels.iter().filter(|&&count| count > 1).count() * 10 > labels.len()
    }

    pub(crate) fn chances(
        &self,
        pupil: Option<&Pupil>,
        texts: &[&str],
        readings: Option<&[Reading]>,
    ) -> Result<Vec<Chances>> {
        let none = |reason: &str| Ok(vec![Outcome::unscored(reason); texts.len()]);
        match (&self.annotator, readings) {
            (Annotator::People, _) => none("the labels are people's own"),
            (Annotator::FineTuned(model), _) => by_logits(model, texts),
            (Annotator::Llm(_), _) if self.taxonomy.0.is_empty() => none(NO_LABELS),
            (Annotator::Llm(model), _) => {
                by_asking(&**model, &self.taxonomy, pupil.map_or(&[], |pupil| &pupil.examples), texts)
            }
            (_, Some(readings)) => {
                Ok(readings.iter().map(|reading| Outcome::Scored(reading.chances.clone())).collect())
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

    fn pieces(&self, text: &str, by_sentence: bool) -> Vec<String> {
        if by_sentence { sentences(&self.titles.unbroken(text)) } else { vec![text.into()] }
    }

    /// The place of the sentence that leads. The annotator abstains if it has no ground for that one.
    fn lead(&self, guesses: &[usize], grounds: &[Ground]) -> Outcome<usize> {
        let places: Vec<usize> = (0..guesses.len()).filter(|&at| grounds[at] != Ground::Interjection).collect();
        // A sentence that can't be read might have any strategy, so it is never passed over as having none.
        let tag = |&at: &usize| if grounds[at] == Ground::Firm { guesses[at] } else { usize::MAX };
        let lead = places.get(self.taxonomy.leading(&places.iter().map(tag).collect::<Vec<_>>()));
        Outcome::from_option(lead.copied().filter(|&at| grounds[at] == Ground::Firm), NO_GROUND)
    }

    /// The annotator's tags, if `tagged` asks for them, and the classifier's reading of the sentence
    /// that leads, for the pair classifier.
    pub(crate) fn read(
        &self,
        shared: &Shared,
        pupil: Option<&Pupil>,
        text: &str,
        tagged: bool,
    ) -> Result<(Outcome<Tags>, Outcome<Reading>)> {
        let pieces = self.pieces(text, shared.by_sentence);
        let texts: Vec<&str> = pieces.iter().map(String::as_str).collect();
        let by_lexicon = || texts.iter().map(|text| shared.lexicon.ground(&self.titles.masked(text))).collect();
        let (readings, mut grounds): (Option<Vec<Reading>>, Vec<Ground>) = match pupil {
            Some(Pupil { classifier, .. }) => {
                let features = self.features(&texts)?;
                let grounds = match self.annotator {
                    Annotator::Encoder(_) => by_lexicon(),
                    _ => features.iter().map(|features| classifier.ground(features)).collect(),
                };
                (Some(features.iter().map(|features| classifier.read(features)).collect()), grounds)
            }
            None => (None, Vec::new()),
        };
        let reading = Outcome::from_option(readings.as_ref(), NO_LABELS).and_then(|readings| {
            let guesses: Vec<usize> = readings.iter().map(Reading::likeliest).collect();
            self.lead(&guesses, &grounds).map(|lead| readings[lead].clone())
        });
        if !tagged {
            return Ok((Outcome::unscored("it was not tagged"), reading));
        }
        if matches!(self.annotator, Annotator::FineTuned(_) | Annotator::Llm(_)) {
            grounds = by_lexicon();
        }
        let chances = self.chances(pupil, &texts, readings.as_deref())?;
        let is_read = |at: &usize| grounds.get(*at) != Some(&Ground::Interjection);
        let tags = match (0..texts.len()).filter(is_read).find_map(|at| chances[at].reason()) {
            Some(reason) => Outcome::unscored(reason),
            None => {
                let guesses: Vec<usize> =
                    chances.iter().map(|own| own.value().map_or(0, |own| likeliest(own))).collect();
                let all = (0..texts.len()).filter(is_read).map(|at| guesses[at]).collect();
                self.lead(&guesses, &grounds).map(|lead| Tags { leading: guesses[lead], all })
            }
        };
        Ok((tags, reading))
    }
}
