//! The dialogue check's findings in plain words.

use std::{collections::HashSet, path::Path};

use whyso_audit::{Results, too_few};
use whyso_core::{
    End, Series, Summary, Unit, Verdict,
    words::{count, figure, percent},
};
use whyso_dialogue::{CORRECTED, PEOPLE, PLANTED};
use whyso_project::paths;
use whyso_report::{Badge, Block};

use crate::{plan::DialoguePlan, tags::readable};

pub(crate) fn about(responder: &str) -> Series {
    Series::about("responder", responder)
}

pub(crate) fn annotator(metric: &str) -> Series {
    Series { subject: "annotator".into(), metric: metric.into(), group: None, facets: Default::default() }
}

pub(crate) fn annotator_name(table: &DialoguePlan) -> String {
    paths::file_name(Path::new(&table.annotator))
}

/// Where the tags come from, and how far they can be trusted.
pub(crate) fn trust(results: &Results, table: &DialoguePlan) -> String {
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
pub(crate) fn corrections(results: &Results, table: &DialoguePlan) -> Option<Block> {
    let planned: HashSet<_> = table.corrections.iter().map(|own| (&own.dialogue, own.turn, &own.responder)).collect();
    let marks = results.observations.series.iter().filter(|(series, _)| series.metric == CORRECTED);
    let made: usize = marks.map(|(_, sample)| sample.len()).sum();
    let text = format!("Tags that the plan corrects: {}.", count(made));
    match planned.len().saturating_sub(made) {
        _ if planned.is_empty() => None,
        idle if idle > 0 && results.part.finished => Some(Block::note(
            Verdict::Warning,
            format!(
                "{text} Corrections that did not apply, since the reply has changed or is not audited: {}.",
                count(idle)
            ),
        )),
        _ => Some(Block::note(Verdict::Neutral, text)),
    }
}

/// A responder that repeats the people's words this far has probably seen them.
const COPIED: f64 = 0.5;

/// "recommends 2.1 turns sooner than people do", if that holds whatever the unscored dialogues would have shown.
pub(crate) fn timing(results: &Results, series: &Series) -> Option<String> {
    let sooner = results.finding(&series.of("turns_sooner"))?;
    let turns = |end: End| {
        let least = if sooner.range.is_some() { "at least " } else { "" };
        Some(format!("{least}{}", figure(sooner.at(end).estimate?.abs(), Unit::Count)))
    };
    Some(match sooner.estimate? {
        _ if sooner.is_above(0.0) => format!("recommends {} turns sooner than people do", turns(End::Least)?),
        _ if sooner.is_below(0.0) => format!("recommends {} turns later than people do", turns(End::Most)?),
        0.0 if sooner.range.is_none() => "recommends as soon as people do".into(),
        _ => "recommends neither clearly sooner nor clearly later than people do".into(),
    })
}

/// "in 40% of turns", of which an unscored one is no match.
pub(crate) fn matches(results: &Results, series: &Series) -> Option<String> {
    let alignment = results.finding(&series.of("alignment")).filter(|found| found.scored > 0)?;
    let counted = if alignment.range.is_some() { ", if what is unscored counts as a miss" } else { "" };
    Some(format!("in {} of turns{counted}", percent(alignment.at(End::Least).estimate?)))
}

/// Warns of a system whose replies are the people's own.
pub(crate) fn copying(results: &Results, series: &Series) -> Option<Block> {
    let is_planted = PLANTED.iter().any(|(name, ..)| *name == series.subject);
    let bleu = results.finding(&series.of("bleu"))?.estimate.filter(|&bleu| bleu > COPIED && !is_planted)?;
    let text = format!(
        "{} all but repeats the people's words, at a BLEU of {}. If it has seen these dialogues, audit it on others.",
        series.subject,
        figure(bleu, Unit::Score)
    );
    Some(Block::note(Verdict::Warning, text))
}

/// Each strategy, with a subject's share of it.
pub(crate) fn shares<'a>(results: &'a Results, subject: &'a str) -> impl Iterator<Item = (&'a str, &'a Summary)> {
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
            (share.estimate?, share.baseline.filter(|&people| share.is_above(people) && too_few(share).is_none())?);
        Some((
            own - people,
            format!(
                "It uses “{}” in {} of its replies, and people in {}.",
                readable(name),
                percent(own),
                percent(people)
            ),
        ))
    };
    shares(results, responder).filter_map(excess).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, sentence)| sentence)
}

/// One responder, in a few sentences.
pub(crate) fn in_words(results: &Results, series: &Series) -> Option<String> {
    let name = &series.subject;
    let matches = matches(results, series).map(|often| format!("matches the person's strategy {often}"));
    let parts: Vec<String> = matches.into_iter().chain(timing(results, series)).collect();
    let habit = habit(results, name).map(|habit| format!(" {habit}")).unwrap_or_default();
    (!parts.is_empty()).then(|| format!("{name} {}.{habit}", parts.join(", and ")))
}

/// With every unscored turn as a miss.
pub(crate) fn badge(results: &Results, series: &Series) -> Option<Badge> {
    let gain = results.finding(&series.of("alignment_gain")).filter(|gain| gain.scored + gain.unscored > 0)?;
    let judged = |gain: &Summary| match () {
        () if gain.low.is_some_and(|low| low > 0.0) => (Verdict::Passed, "Beats the baseline"),
        () if gain.high.is_some_and(|high| high < 0.0) => (Verdict::Failed, "Below the baseline"),
        () => (Verdict::Warning, "No clear gain"),
    };
    let worst = gain.at(End::Least);
    let (verdict, text) = judged(&worst);
    let is_shown = verdict == Verdict::Passed || (gain.scored > 0 && judged(gain).0 == verdict);
    too_few(&worst).or(Some(Badge { verdict, text: if is_shown { text } else { "Too much is unscored" }.into() }))
}
