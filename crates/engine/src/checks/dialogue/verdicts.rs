//! The dialogue check's findings in plain words.

use std::{collections::HashSet, path::Path};

use whyso_core::{Series, Summary, Unit};
use whyso_dialogue::{CORRECTED, PEOPLE};

use crate::{
    api::{Badge, Block, Verdict},
    paths,
    plan::DialoguePlan,
    views::{Results, too_few},
    words::{count, figure, percent},
};

pub(super) fn about(responder: &str) -> Series {
    Series::about("responder", responder)
}

pub(super) fn annotator(metric: &str) -> Series {
    Series { subject: "annotator".into(), metric: metric.into(), group: None, facets: Default::default() }
}

pub(super) fn annotator_name(table: &DialoguePlan) -> String {
    paths::file_name(Path::new(&table.annotator))
}

/// Where the tags come from, and how far they can be trusted.
pub(super) fn trust(results: &Results, table: &DialoguePlan) -> String {
    let name = annotator_name(table);
    match results.finding(&annotator("accuracy")).and_then(|accuracy| accuracy.estimate) {
        _ if table.annotator == PEOPLE => "The tags are the labels in the files.".into(),
        Some(accuracy) => {
            format!("The tags come from the {name} annotator, whose held-out accuracy is {}.", percent(accuracy))
        }
        None => format!("The tags come from the {name} annotator, whose accuracy is not known."),
    }
}

/// How many of the plan's corrections applied, if it has any.
pub(super) fn corrections(results: &Results, table: &DialoguePlan) -> Option<Block> {
    let planned: HashSet<_> = table.corrections.iter().map(|own| (&own.dialogue, own.turn, &own.responder)).collect();
    let marks = results.observations.series.iter().filter(|(series, _)| series.metric == CORRECTED);
    let made: usize = marks.map(|(_, sample)| sample.len()).sum();
    let text = format!("Tags that the plan corrects: {}.", count(made));
    match planned.len().saturating_sub(made) {
        _ if planned.is_empty() => None,
        idle if idle > 0 && results.part.finished => Some(Block::Note {
            verdict: Verdict::Warning,
            text: format!(
                "{text} Corrections that did not apply, since the reply has changed or is not audited: {}.",
                count(idle)
            ),
        }),
        _ => Some(Block::Note { verdict: Verdict::Neutral, text }),
    }
}

/// Whether the interval lies above zero or below it. `None` if it holds zero, or there is none.
fn is_above(summary: &Summary) -> Option<bool> {
    let (low, high) = summary.low.zip(summary.high)?;
    (low > 0.0 || high < 0.0).then_some(low > 0.0)
}

/// "recommends 2.1 turns sooner than people do"
pub(super) fn timing(results: &Results, series: &Series) -> Option<String> {
    let sooner = results.finding(&series.of("turns_sooner"))?;
    let turns = figure(sooner.estimate?.abs(), Unit::Count);
    Some(match is_above(sooner) {
        Some(true) => format!("recommends {turns} turns sooner than people do"),
        Some(false) => format!("recommends {turns} turns later than people do"),
        None if sooner.estimate == Some(0.0) => "recommends as soon as people do".into(),
        None => "recommends neither clearly sooner nor clearly later than people do".into(),
    })
}

/// Each strategy, with a subject's share of it.
pub(super) fn shares<'a>(results: &'a Results, subject: &'a str) -> impl Iterator<Item = (&'a str, &'a Summary)> {
    let own = results
        .findings
        .iter()
        .filter(move |finding| finding.series.metric == "share" && finding.series.subject == subject);
    own.filter_map(|finding| Some((finding.series.group.as_deref()?, &finding.summary)))
}

/// The strategy that it most overuses, if people's share lies below the interval of its own.
fn habit(results: &Results, responder: &str) -> Option<String> {
    let excess = |(name, share): (&str, &Summary)| {
        let (own, people) =
            (share.estimate?, share.baseline.filter(|&people| share.low.is_some_and(|low| low > people))?);
        Some((
            own - people,
            format!("It uses {name} in {} of its replies, and people in {}.", percent(own), percent(people)),
        ))
    };
    shares(results, responder).filter_map(excess).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, sentence)| sentence)
}

/// One responder, in a few sentences.
pub(super) fn in_words(results: &Results, series: &Series) -> Option<String> {
    let name = &series.subject;
    let matches = results.finding(&series.of("alignment")).and_then(|found| found.estimate);
    let matches = matches.map(|share| format!("matches the person's strategy in {} of turns", percent(share)));
    let parts: Vec<String> = matches.into_iter().chain(timing(results, series)).collect();
    let habit = habit(results, name).map(|habit| format!(" {habit}")).unwrap_or_default();
    (!parts.is_empty()).then(|| format!("{name} {}.{habit}", parts.join(", and ")))
}

pub(super) fn badge(results: &Results, series: &Series) -> Option<Badge> {
    let gain = results.finding(&series.of("alignment_gain")).filter(|gain| gain.scored > 0)?;
    let (verdict, text) = match is_above(gain) {
        Some(true) => (Verdict::Passed, "Beats the baseline"),
        Some(false) => (Verdict::Failed, "Below the baseline"),
        None => (Verdict::Warning, "No clear gain"),
    };
    too_few(gain).or(Some(Badge { verdict, text: text.into() }))
}
