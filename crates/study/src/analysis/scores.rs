//! What people made of each subject, and how they used the options.

use std::collections::HashMap;

use whyso_core::{Outcome, Summary};
use whyso_stats::{Duel, bradley_terry, components, percentile_interval, resamples};

use super::{Row, StudyFinding, Tally, majority, point};
use crate::{CANNOT_TELL, Form};

const RESAMPLES: usize = 400;
/// It keeps the strength of a subject that never lost finite, and is nothing beside a few dozen ratings.
const PENALTY: f64 = 0.1;
pub(super) const UNTOLD: &str = "its raters could not tell";

pub(super) fn findings(tally: &Tally<'_>) -> Vec<StudyFinding> {
    let (form, mut findings) = (&tally.asked.form, Vec::new());
    for subject in tally.subjects().into_iter().filter(|_| tally.asked.question.has_subjects()) {
        let own = tally.rated().filter(|row| row.item.subjects().contains(&subject));
        let values = |value: &dyn Fn(&Row<'_>) -> Option<f64>| {
            own.clone()
                .map(|row| (row.item.source.as_str(), Outcome::from_option(value(row), UNTOLD)))
                .collect::<Vec<_>>()
                .into_iter()
        };
        let mut add = |metric: &str, summary| findings.push(tally.finding(metric, Some(subject), None, summary));
        match form {
            Form::Pair { .. } => {
                let won = |row: &Row<'_>| {
                    Some(if row.item.sides[0].subject == subject { row.mean? } else { 1.0 - row.mean? })
                };
                add("preferred", Summary { baseline: Some(0.5), ..tally.share(values(&won)) });
            }
            Form::YesNo => add("yes", tally.share(values(&|row| row.mean))),
            Form::Scale { .. } => add("rating", tally.mean(values(&|row| Some(1.0 + 4.0 * row.mean?)))),
            Form::Choice { alternatives } => {
                let mut votes = vec![0; alternatives.len()];
                own.clone()
                    .for_each(|row| votes.iter_mut().zip(&row.counts).for_each(|(votes, count)| *votes += count));
                let top = majority(&votes).or_else(|| (0..votes.len()).max_by_key(|&class| votes[class])).unwrap_or(0);
                let share = |row: &Row<'_>| (row.total() > 0).then(|| row.counts[top] as f64 / row.total() as f64);
                let named = format!("{subject}: {}", alternatives[top].name);
                findings.push(tally.finding("commonest", Some(&named), None, tally.share(values(&share))));
            }
        }
    }
    if form.is_pair() {
        findings.extend(of_pairs(tally));
    }
    findings.push(tally.finding("cannot_tell", None, None, how_often(tally, CANNOT_TELL)));
    findings
}

fn how_often(tally: &Tally<'_>, wanted: &str) -> Summary {
    tally.share(tally.ratings().map(|(row, rating, _)| {
        (row.item.source.as_str(), rating.answer.as_ref().map(|answer| f64::from(answer == wanted)))
    }))
}

/// How often the side shown first won, where one did. It is a habit of raters, so they are resampled.
pub(super) fn side_bias(tally: &Tally<'_>) -> Summary {
    let decided = tally.ratings().filter_map(|(_, rating, class)| {
        let value = tally.asked.form.value(class?).filter(|&value| value != 0.5)?;
        Some((rating.rater.as_str(), Outcome::Scored(f64::from((value > 0.5) != rating.flipped?))))
    });
    let summary = tally.share(decided);
    let reason = (summary.scored == 0).then(|| "no pair was decided with its sides on record".into());
    Summary { baseline: Some(0.5), reason, ..summary }
}

fn of_pairs(tally: &Tally<'_>) -> Vec<StudyFinding> {
    let subjects = tally.subjects();
    let places: HashMap<&str, usize> = subjects.iter().copied().zip(0..).collect();
    let duels = |row: &&Row<'_>| {
        let [first, second] = [0, 1].map(|side| places[row.item.sides[side].subject.as_str()]);
        let outcomes = row.ratings.iter().filter_map(|(_, class)| tally.asked.form.value((*class)?));
        outcomes.map(|outcome| Duel { first, second, outcome }).collect::<Vec<_>>()
    };
    let sources: Vec<Vec<Duel>> = tally.by_source().iter().map(|rows| rows.iter().flat_map(duels).collect()).collect();
    let all = sources.concat();
    let parts = components(subjects.len(), all.iter().map(|duel| (duel.first, duel.second)));
    let mut findings = vec![
        tally.finding("side_bias", None, None, side_bias(tally)),
        tally.finding("same", None, None, how_often(tally, "same")),
        tally.finding("parts", None, None, point(Some(parts as f64), all.len(), "")),
    ];
    if tally.asked.question.has_subjects() {
        let fit = |duels: &[Duel]| bradley_terry(subjects.len(), duels, PENALTY).filter(|_| parts == 1);
        let pooled = |drawn: Vec<&Vec<Duel>>| fit(&drawn.into_iter().flatten().copied().collect::<Vec<_>>());
        let draws: Vec<Vec<f64>> = resamples(&sources, RESAMPLES, tally.seed).filter_map(pooled).collect();
        let scores = fit(&all);
        for (at, subject) in subjects.iter().enumerate() {
            let met = tally.rated().filter(|row| row.total() > 0 && row.item.subjects().contains(subject)).count();
            let (low, high) = percentile_interval(draws.iter().map(|scores| scores[at])).unzip();
            let summary =
                point(scores.as_ref().map(|scores| scores[at]), met, "the comparisons do not yet join all subjects");
            findings.push(tally.finding("strength", Some(subject), None, Summary { low, high, ..summary }));
        }
    }
    findings
}
