//! From a reply to its strategy. The person's reply and each responder's go the same way.

use std::collections::BTreeSet;

use whyso_core::{Outcome, Result};

use crate::{
    Alignment, Annotator,
    annotator::{Chances, by_asking, by_logits},
    classifier::{Reading, likeliest},
    lessons::Pupil,
    text::sentences,
};

pub(crate) const NO_LABELS: &str = "there are too few labelled dialogues to learn strategies from";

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

    fn readings(&self, pupil: Option<&Pupil>, texts: &[&str]) -> Result<Option<Vec<Reading>>> {
        let Some(pupil) = pupil else { return Ok(None) };
        Ok(Some(self.features(texts)?.iter().map(|features| pupil.classifier.read(features)).collect()))
    }

    /// The annotator's tags, if `tagged` asks for them, and the classifier's reading of the sentence
    /// that leads, for the pair classifier.
    pub(crate) fn read(
        &self,
        pupil: Option<&Pupil>,
        text: &str,
        by_sentence: bool,
        tagged: bool,
    ) -> Result<(Outcome<Tags>, Option<Reading>)> {
        let pieces = self.pieces(text, by_sentence);
        let texts: Vec<&str> = pieces.iter().map(String::as_str).collect();
        let readings = self.readings(pupil, &texts)?;
        let chances = if tagged { self.chances(pupil, &texts, readings.as_deref())? } else { Vec::new() };
        let tags = match chances.iter().find_map(Outcome::reason) {
            None if tagged => Outcome::Scored(
                self.tags(chances.iter().filter_map(Outcome::value).map(|chances| likeliest(chances)).collect()),
            ),
            reason => Outcome::unscored(reason.unwrap_or("it was not tagged")),
        };
        let leading = readings.map(|mut readings| {
            let guesses: Vec<usize> = readings.iter().map(Reading::likeliest).collect();
            readings.swap_remove(self.taxonomy.leading(&guesses))
        });
        Ok((tags, leading))
    }
}
