//! Any judge against people's labels. No row is scored by a judge, or at a threshold, that was
//! fitted on it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_core::{Item, Judge, Judged, Outcome, Progress, Result, Seed};

use crate::{Agreement, Label, Labels, Part, Question, Task};

const HELD_OUT: &str = "held out";
const MOST_DISAGREEMENTS: usize = 100;
/// Where there are no other rows to fit on, one criterion of six may fall short by a third.
const USUAL_THRESHOLD: f64 = 0.9;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Calibration {
    pub task: Task,
    /// The name of the label file.
    pub labels: String,
    pub agreement: Agreement,
    /// The same on slices of the rows.
    pub groups: BTreeMap<String, Agreement>,
    /// The reading above which the judge says yes, where that was fitted on the development half.
    pub threshold: Option<f64>,
    /// The first rows on which the judge differs from people, or abstains.
    pub disagreements: Vec<Disagreement>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Disagreement {
    pub text: String,
    pub item: Option<String>,
    pub people: bool,
    /// Why the judge abstained. Null where it gave the other answer.
    pub reason: Option<String>,
}

/// How well a text fits each item, on any scale.
pub type Fit<'a> = &'a dyn Fn(&str, &[Item]) -> Result<Vec<Judged<f64>>>;

impl Calibration {
    /// `judge` is made for `labels.catalogue`, or for readability, any catalogue of such items.
    pub fn of(judge: &dyn Judge, labels: &Labels, file: &str, seed: Seed, progress: &dyn Progress) -> Result<Self> {
        let readings = match labels.task {
            Task::Match => read(labels, progress, &|text, items| judge.fit(text, items))?,
            Task::Readability => read(labels, progress, &|text, _| {
                let Judged { score, calls } = judge.quality(text)?;
                Ok(vec![Judged { score: score.map(|six| six.mean()), calls }])
            })?,
        };
        Ok(Self::new(labels, file, &readings, labels.task == Task::Readability && judge.has_criteria(), seed))
    }

    /// For a judge of fit whose margins need a threshold.
    pub fn of_margins(fit: Fit<'_>, labels: &Labels, seed: Seed, progress: &dyn Progress) -> Result<Self> {
        Ok(Self::new(labels, "", &read(labels, progress, fit)?, true, seed))
    }

    pub fn held_out(&self) -> Option<&Agreement> {
        self.groups.get(HELD_OUT)
    }

    fn new(labels: &Labels, file: &str, readings: &[Outcome<f64>], fitted: bool, seed: Seed) -> Self {
        let is_held_out = |row: &Label| row.part() == Part::HeldOut;
        // Each half is scored at the threshold of the other.
        let [of_development, of_held_out] = [false, true].map(|held_out| {
            let half = labels.rows.iter().zip(readings).filter(|(row, _)| is_held_out(row) == held_out);
            let answered = half.filter_map(|(row, reading)| Some((*reading.value()?, row.yes)));
            fitted.then(|| best_threshold(answered.collect()).unwrap_or(USUAL_THRESHOLD))
        });
        // In an audit an item without attributes is unknown, and judges abstain. In a label file the
        // description is all that people were shown, and an empty one bears out no sentence.
        let is_blank = |row: &Label| row.item.is_some_and(|item| !labels.catalogue[item].has_attributes());
        let verdict = |(row, reading): (&Label, &Outcome<f64>)| {
            let threshold = if is_held_out(row) { of_development } else { of_held_out }.unwrap_or(0.5);
            if is_blank(row) { Outcome::Scored(false) } else { reading.clone().map(|reading| reading > threshold) }
        };
        let verdicts: Vec<Outcome<bool>> = labels.rows.iter().zip(readings).map(verdict).collect();
        let rows: Vec<(&Label, &Outcome<bool>)> = labels.rows.iter().zip(&verdicts).collect();

        let slice = |name: &str, holds: &dyn Fn(&Label) -> bool| {
            let slice: Vec<_> = rows.iter().filter(|(row, _)| holds(row)).copied().collect();
            (!slice.is_empty()).then(|| (name.to_owned(), Agreement::of(&slice, seed)))
        };
        let groups = [
            slice(HELD_OUT, &is_held_out),
            slice("development", &|row| !is_held_out(row)),
            labels.rows.iter().any(is_blank).then(|| slice("described items", &|row| !is_blank(row))).flatten(),
        ];
        let wrong = rows.iter().filter(|(row, verdict)| verdict.value() != Some(&row.yes));
        let disagreements = wrong.take(MOST_DISAGREEMENTS).map(|(row, verdict)| {
            let Question { text, item } = Question::new(&row.text, &labels.catalogue, row.item);
            Disagreement { text, item, people: row.yes, reason: verdict.reason().map(Into::into) }
        });
        Self {
            task: labels.task,
            labels: file.into(),
            agreement: Agreement::of(&rows, seed),
            groups: groups.into_iter().flatten().collect(),
            threshold: of_development,
            disagreements: disagreements.collect(),
        }
    }
}

/// One reading for each row. A sentence is asked about once, with all its items.
fn read(labels: &Labels, progress: &dyn Progress, ask: Fit<'_>) -> Result<Vec<Outcome<f64>>> {
    let mut by_sentence = BTreeMap::<&str, Vec<usize>>::new();
    labels.rows.iter().enumerate().for_each(|(at, row)| by_sentence.entry(&row.text).or_default().push(at));
    let (mut readings, mut done) = (vec![Outcome::unscored("the judge gave no answer"); labels.rows.len()], 0);
    for (text, places) in by_sentence {
        progress.step("Asking the judge", done as u64, readings.len() as u64)?;
        let items: Vec<Item> = places.iter().filter_map(|&at| labels.rows[at].item).collect();
        for (&at, answer) in places.iter().zip(ask(text, &items)?.iter().cycle()) {
            readings[at] = answer.score.clone();
        }
        done += places.len();
    }
    Ok(readings)
}

/// The cut between two readings that makes the most rows right; of equals, the highest.
pub(crate) fn best_threshold(mut rows: Vec<(f64, bool)>) -> Option<f64> {
    const ROUNDING: f64 = 1e-9;
    rows.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut best, mut gain) = ((0, rows.first()?.0 - ROUNDING), 0);
    for (at, &(reading, yes)) in rows.iter().enumerate() {
        gain += if yes { -1 } else { 1 };
        let next = rows.get(at + 1).map_or(reading + 4.0 * ROUNDING, |next| next.0);
        if next - reading > ROUNDING && gain >= best.0 {
            best = (gain, reading.midpoint(next));
        }
    }
    Some(best.1)
}
