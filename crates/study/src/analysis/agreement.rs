//! How far raters agree with one another, and automatic judges with them.

use std::collections::{BTreeMap, HashMap};

use whyso_core::{Outcome, Summary};
use whyso_stats::{
    Confusion, Level, Weights, fleiss_kappa, kappa_interval, krippendorff_alpha, mean_of, percentile_interval,
    resamples,
};

use super::{Rating, Row, StudyFinding, Tally, distinct, majority, point};
use crate::{Design, Form};

const RESAMPLES: usize = 400;
const ALIKE: &str = "it needs items with two ratings or more, and more than one answer in use";

pub(super) fn findings(tally: &Tally<'_>) -> Vec<StudyFinding> {
    let level =
        if let Form::Pair { .. } | Form::Scale { .. } = tally.asked.form { Level::Ordinal } else { Level::Nominal };
    let alpha = resampled(tally, |row| row.total() > 1, |items| krippendorff_alpha(items, level));
    let mut findings =
        vec![tally.finding("alpha", None, None, alpha), tally.finding("fleiss_kappa", None, None, fleiss(tally))];
    for judge in distinct(tally.rows.iter().flat_map(|row| row.item.verdicts.keys().map(String::as_str))) {
        let verdict = |at: usize| Some(verdict_class(&tally.asked.form, *tally.rows[at].item.verdicts.get(judge)?));
        findings.extend(with_majority(tally, judge, verdict));
    }
    findings
}

/// Fleiss's kappa wants as many raters for every item, so it takes the items with the commonest number.
pub(super) fn fleiss(tally: &Tally<'_>) -> Summary {
    let mut sizes = BTreeMap::<usize, usize>::new();
    tally.rows.iter().filter(|row| row.total() > 1).for_each(|row| *sizes.entry(row.total()).or_default() += 1);
    let raters = sizes.into_iter().max_by_key(|&(_, items)| items).map(|(raters, _)| raters);
    resampled(tally, |row| Some(row.total()) == raters, fleiss_kappa)
}

fn resampled(tally: &Tally<'_>, usable: impl Fn(&Row<'_>) -> bool, of: impl Fn(&[&[usize]]) -> Option<f64>) -> Summary {
    let mut sources: Vec<Vec<&[usize]>> = (tally.by_source().into_iter())
        .map(|rows| rows.into_iter().filter(|row| usable(row)).map(|row| row.counts.as_slice()).collect())
        .collect();
    sources.retain(|items| !items.is_empty());
    let all = sources.concat();
    let pooled = |drawn: Vec<&Vec<&[usize]>>| of(&drawn.into_iter().flatten().copied().collect::<Vec<_>>());
    let (low, high) = percentile_interval(resamples(&sources, RESAMPLES, tally.seed).filter_map(pooled)).unzip();
    let summary = point(of(&all), all.len(), ALIKE);
    let unscored = tally.rated().count() - all.len();
    let reason = summary.reason.clone().or_else(|| (unscored > 0).then(|| "it has another number of ratings".into()));
    Summary { low, high, unscored, reason, ..summary }
}

/// The counts by which a verdict is judged. Of a pair only the winner matters, not by how much.
fn coarse(form: &Form, counts: &[usize]) -> Vec<usize> {
    match (form, counts) {
        (Form::Pair { .. }, [a, a_slightly, same, b_slightly, b]) => vec![a + a_slightly, *same, b_slightly + b],
        _ => counts.to_vec(),
    }
}

fn verdict_class(form: &Form, verdict: f64) -> usize {
    match form {
        Form::Pair { .. } => usize::from(verdict <= 0.5) + usize::from(verdict < 0.5),
        Form::YesNo => usize::from(verdict <= 0.5),
        Form::Choice { .. } => verdict as usize,
        Form::Scale { .. } => (verdict * 4.0).round() as usize,
    }
}

pub(super) fn winner(form: &Form, row: &Row<'_>) -> Option<usize> {
    majority(&coarse(form, &row.counts))
}

/// Accuracy and Cohen's kappa against most people's answer. `verdict` is given a row's place.
pub(super) fn with_majority(
    tally: &Tally<'_>,
    judge: &str,
    verdict: impl Fn(usize) -> Option<usize>,
) -> [StudyFinding; 2] {
    let form = &tally.asked.form;
    let rated = tally.rows.iter().enumerate().filter(|(_, row)| !row.ratings.is_empty());
    let both = |(at, row): (usize, &Row<'_>)| {
        let people = Outcome::from_option(winner(form, row), "no answer has more votes than every other");
        people.and_then(|people| {
            Outcome::from_option(verdict(at), "the judge gave no verdict").map(|judged| (people, judged))
        })
    };
    let answers: Vec<(&str, Outcome<(usize, usize)>)> =
        rated.map(|row| (row.1.item.source.as_str(), both(row))).collect();
    let accuracy = tally
        .share(answers.iter().map(|(source, pair)| (*source, pair.as_ref().map(|pair| f64::from(pair.0 == pair.1)))));

    let sources: HashMap<&str, u32> =
        distinct(answers.iter().map(|(source, _)| *source)).into_iter().zip(0..).collect();
    let pairs: Vec<(u32, (usize, usize))> =
        answers.iter().filter_map(|(source, pair)| Some((sources[source], *pair.value()?))).collect();
    let classes = form.classes();
    let commonest = (0..classes).map(|class| pairs.iter().filter(|(_, pair)| pair.0 == class).count()).max();
    let baseline = commonest.filter(|_| !pairs.is_empty()).map(|count| count as f64 / pairs.len() as f64);
    let kappa = Confusion::of(classes, pairs.iter().map(|(_, pair)| *pair)).kappa(Weights::Equal);
    let (low, high) = kappa_interval(classes, &pairs, Weights::Equal, tally.seed).unzip();
    let kappa = Summary { low, high, ..point(kappa, pairs.len(), "both always gave the same one answer") };
    [
        tally.finding("accuracy", None, Some(judge), Summary { baseline, ..accuracy }),
        tally.finding("cohen_kappa", None, Some(judge), kappa),
    ]
}

/// Each rater's Cohen's kappa with the majority of the other raters, averaged over the questions.
/// `ratings` may hold raters who are left out of `counted`, which alone make the majority.
pub fn rater_kappas(design: &Design, counted: &[Rating], ratings: &[Rating]) -> BTreeMap<String, f64> {
    let mut kappas = BTreeMap::<&str, Vec<f64>>::new();
    for asked in &design.asked {
        let (form, mut pairs) = (&asked.form, BTreeMap::<&str, Vec<(usize, usize)>>::new());
        for (all, counted) in Tally::of(design, asked, ratings).rows.iter().zip(Tally::of(design, asked, counted).rows)
        {
            for &(rating, class) in &all.ratings {
                let Some(class) = class else { continue };
                let (mut own, mut others) = (vec![0; form.classes()], counted.counts.clone());
                own[class] = 1;
                others[class] -= usize::from(counted.ratings.iter().any(|(other, _)| other.rater == rating.rater));
                let pair = majority(&coarse(form, &own)).zip(majority(&coarse(form, &others)));
                pairs.entry(&rating.rater).or_default().extend(pair);
            }
        }
        for (rater, pairs) in pairs {
            kappas.entry(rater).or_default().extend(Confusion::of(form.classes(), pairs).kappa(Weights::Equal));
        }
    }
    kappas.into_iter().filter_map(|(rater, kappas)| Some((rater.into(), mean_of(kappas)?))).collect()
}
