//! A language model's samples beside people's answers, item by item, after Kenny, Anzagira, Bewley,
//! Lecue and Veloso. Their test of agreement passes most differences that a study of this size
//! holds, so the difference and its interval come first.

use serde::Serialize;
use whyso_core::{Outcome, Summary};
use whyso_stats::{chi_square, correlation_p, fisher_exact, holm, pearson, share_difference};

use super::{Analysis, Row, Tally, agreement, point, scores};
use crate::{Form, Question};

const LEVEL: f64 = 0.05;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ItemVersus {
    pub model: String,
    pub question: Question,
    pub item: String,
    /// The answer whose shares are compared: yes, or else the commonest of both together.
    pub answer: String,
    pub people: f64,
    pub people_count: usize,
    pub samples: f64,
    pub samples_count: usize,
    /// The model's share less people's, and its 95% interval.
    pub difference: f64,
    pub low: f64,
    pub high: f64,
    /// Of all answers, by chi-square.
    pub p: f64,
    /// Of this answer against the rest, by Fisher's exact test, and by Holm's correction over the items.
    pub p_exact: f64,
    pub p_adjusted: f64,
    /// The paper's rule: `p` is above 0.05, or both have the same commonest answer.
    pub agrees: bool,
}

fn of_item(model: &str, form: &Form, people: &Row<'_>, samples: &Row<'_>) -> ItemVersus {
    let classes = || (0..form.classes()).rev();
    let commonest = classes().max_by_key(|&class| people.counts[class] + samples.counts[class]).unwrap_or(0);
    let class = if *form == Form::YesNo { 0 } else { commonest };
    let [theirs, its] = [people, samples].map(|row| (row.counts[class], row.total()));
    let [people_share, samples_share] = [theirs, its].map(|(chose, all)| chose as f64 / all as f64);
    let ((low, high), p) =
        (share_difference(its, theirs), chi_square(&[people.counts.clone(), samples.counts.clone()], true).p);
    let leads = |row: &Row<'_>, class: usize| row.counts.iter().max() == Some(&row.counts[class]);
    ItemVersus {
        model: model.into(),
        question: people.item.question,
        item: people.item.id.clone(),
        answer: form.answers()[class].into(),
        people: people_share,
        people_count: theirs.1,
        samples: samples_share,
        samples_count: its.1,
        difference: samples_share - people_share,
        low,
        high,
        p,
        p_exact: fisher_exact([theirs, its].map(|(chose, all)| [chose, all - chose])).p.two_sided,
        p_adjusted: 1.0,
        agrees: p > LEVEL || classes().any(|class| leads(people, class) && leads(samples, class)),
    }
}

/// How much more often a sample gives a person's answer than another person does. It is 0 on
/// average if the model answers as people do, however few they are.
fn match_difference(people: &Row<'_>, samples: &Row<'_>) -> Outcome<f64> {
    let (raters, drawn) = (people.total() as f64, samples.total() as f64);
    if raters < 2.0 {
        return Outcome::unscored("fewer than two people rated it");
    }
    let gain = |(&theirs, &its): (&usize, &usize)| {
        theirs as f64 / raters * (its as f64 / drawn - (theirs as f64 - 1.0) / (raters - 1.0))
    };
    Outcome::Scored(people.counts.iter().zip(&samples.counts).map(gain).sum())
}

fn entropy(row: &Row<'_>) -> f64 {
    let shares = row.counts.iter().filter(|&&count| count > 0).map(|&count| count as f64 / row.total() as f64);
    shares.map(|share| -share * share.ln()).sum()
}

pub(super) fn compare(model: &str, people: &Tally<'_>, samples: &Tally<'_>, analysis: &mut Analysis) {
    let form = &people.asked.form;
    let both: Vec<_> = people.rows.iter().zip(&samples.rows).filter(|(a, b)| a.total() > 0 && b.total() > 0).collect();
    let mut items: Vec<ItemVersus> =
        both.iter().map(|(people, samples)| of_item(model, form, people, samples)).collect();
    let adjusted = holm(&items.iter().map(|item| item.p_exact).collect::<Vec<_>>());
    items.iter_mut().zip(adjusted).for_each(|(item, p)| item.p_adjusted = p);

    let sources = || both.iter().map(|(row, _)| row.item.source.as_str());
    let matches: Vec<Outcome<f64>> = both.iter().map(|(people, samples)| match_difference(people, samples)).collect();
    let (theirs, its): (Vec<f64>, Vec<f64>) = both.iter().map(|(a, b)| (entropy(a), entropy(b))).unzip();
    let (correlation, constant) = (pearson(&theirs, &its), "one side is equally sure of every item");
    let unread = samples.ratings().map(|(row, rating, _)| {
        (row.item.source.as_str(), Outcome::Scored(f64::from(rating.answer.value().is_none())))
    });
    let against_none = |summary| Summary { baseline: Some(0.0), ..summary };
    let mut figures = vec![
        ("match_difference", against_none(people.mean(sources().zip(matches)))),
        ("paper_agreement", people.share(sources().zip(items.iter().map(|item| Outcome::Scored(item.agrees.into()))))),
        ("uncertainty_correlation", point(correlation, both.len(), constant)),
        ("uncertainty_p", point(correlation.and_then(|r| correlation_p(r, both.len())), both.len(), constant)),
        ("samples_kappa", agreement::fleiss(samples)),
        ("unreadable", samples.share(unread)),
    ];
    match form {
        Form::YesNo => {
            let differences = items.iter().map(|item| Outcome::Scored(item.difference));
            figures.push(("yes_difference", against_none(people.mean(sources().zip(differences)))));
        }
        Form::Pair { .. } => figures.push(("side_bias", scores::side_bias(samples))),
        _ => {}
    }
    analysis
        .findings
        .extend(figures.into_iter().map(|(metric, summary)| people.finding(metric, None, Some(model), summary)));
    analysis.findings.extend(agreement::with_majority(people, model, |at| agreement::winner(form, &samples.rows[at])));
    analysis.versus.extend(items);
}
