//! One test text: its true effects, each explainer's estimates, and what is observed of both.
//!
//! A series without a group holds the text's mean over its changes. Findings weigh each kind of change
//! alike, so each value is also kept in a group that names its change, or its pair of changes.

use std::collections::BTreeMap;

use whyso_core::{Bounded, Observed, Outcome, Result, Seed, Series};
use whyso_learn::linear::{greatest, less};

use crate::{
    Concepts, Shared,
    grading::{Distance, EFFECT, STAND_IN, agreement, most, size},
    graph::Change,
    methods::{Estimate, Estimates, Method, Question},
    models::{Reader, Reading},
    rows::{EditRow, EstimateRow, TextRow, named},
    truth::{Trial, Truth, Version},
};

/// What a model makes of the original, and the true effect of each edit on it.
pub(crate) struct Effects {
    original: Outcome<Reading>,
    each: Vec<Outcome<Vec<f64>>>,
}

impl Effects {
    /// Of a text that was never written nothing is asked. What the model fails to read is unscored.
    pub fn of(model: &dyn Reader, trial: &Trial) -> Result<Self> {
        let versions = [&trial.original].into_iter().chain(trial.edits.iter().map(|(_, version)| version));
        let written: Vec<&str> = versions.clone().filter_map(|version| Some(version.text.value()?.as_str())).collect();
        let mut read = model.read(&written)?.into_iter();
        let reading = |version: &Version| match version.text.reason() {
            Some(reason) => Outcome::not_applicable(reason),
            None => read.next().expect("each text has a reading"),
        };
        let mut readings = versions.map(reading);
        let original = readings.next().expect("the original comes first");
        let effect = |after: Outcome<Reading>| {
            original.as_ref().zip(after).map(|(before, after)| less(&after.chances[0], &before.chances[0]))
        };
        Ok(Self { each: readings.map(effect).collect(), original })
    }
}

/// A trial with all that was made of it.
pub(crate) struct Graded<'a> {
    pub check: &'a Concepts,
    pub case: &'a str,
    pub trial: Trial,
    truth: Effects,
    estimates: Vec<(&'a str, Estimates)>,
}

/// A claimed effect under this share of the true one says that there is none. The cosine would give it full
/// credit for its direction, so at worst it gets none.
const DENIAL: f64 = 0.1;

/// The mean over some of a text's changes. Where only part of them is scored, it has bounds of its own.
fn observe_mean(observed: &mut Observed, series: &Series, metric: &str, values: &[Outcome<f64>]) {
    observe_parts(observed, series, metric, values.iter().map(|value| bounded(value.clone(), metric)));
}

fn bounded(value: Outcome<f64>, metric: &str) -> Bounded {
    Bounded::new(value, 0.0, most(metric))
}

fn observe_parts(observed: &mut Observed, series: &Series, metric: &str, parts: impl Iterator<Item = Bounded>) {
    match Bounded::mean(parts, "the text has only one kind of change") {
        mean if mean.value.value().is_some() => observed.observe_bounded(series, metric, mean),
        Bounded { value, .. } => observed.observe(series, metric, value),
    }
}

/// The values that apply, by kind of change. A text with two edits of one kind counts once in it.
fn by_kind<T>(series: &Series, values: Vec<(String, Outcome<T>)>) -> impl Iterator<Item = (Series, Vec<Outcome<T>>)> {
    let mut kinds = BTreeMap::<String, Vec<Outcome<T>>>::new();
    for (kind, value) in values.into_iter().filter(|(_, value)| value.applies()) {
        kinds.entry(kind).or_default().push(value);
    }
    kinds.into_iter().map(|(kind, values)| (Series { group: Some(kind), ..series.clone() }, values))
}

/// Each value comes with the greatest that it can be taken for.
fn observe_kinds(observed: &mut Observed, series: &Series, metric: &str, values: Vec<(String, Outcome<[f64; 2]>)>) {
    let part = |both: &Outcome<[f64; 2]>| {
        let mut part = bounded(both.clone().map(|[value, _]| value), metric);
        if let Some(&[_, most]) = both.value().filter(|[value, most]| most > value) {
            (part.bounds.most, part.bounds.unscored) = (most, 1.0);
        }
        part
    };
    observe_parts(observed, series, metric, values.iter().map(|(_, value)| part(value)));
    by_kind(series, values)
        .for_each(|(series, values)| observe_parts(observed, &series, metric, values.iter().map(part)));
}

impl<'a> Graded<'a> {
    pub fn new(check: &'a Concepts, shared: &Shared, case: &'a str, wanted: Option<(usize, usize)>) -> Result<Self> {
        let trial = check.truth.trial(case, wanted, shared.truth_seed)?;
        let truth = Effects::of(&*shared.models[0], &trial)?;
        let changes: Vec<Change> = trial.edits.iter().map(|(change, _)| *change).collect();
        let explainers = &shared.explainers[trial.fold];
        let methods = explainers.local_methods().map(Method::name);
        let mut estimates: Vec<(&str, Estimates)> = match (&trial.original.text, &truth.original) {
            (Outcome::Scored(text), Outcome::Scored(reading)) => {
                let question = Question { text, reading, changes: &changes };
                methods.zip(explainers.explain(&question, shared.explainer_seed.child(case))?).collect()
            }
            (_, original) => {
                let none = vec![Outcome::unscored(original.reason().unwrap_or_default()); changes.len()];
                methods.map(|name| (name, none.clone())).collect()
            }
        };
        // Even one that gives only an order, lest a vendor escape a threshold by claiming no effect.
        for (name, claim) in &check.claims {
            estimates.push((name, changes.iter().map(|&change| claim.effect(change).map(Estimate::from)).collect()));
        }
        Ok(Self { check, case, trial, truth, estimates })
    }

    fn label(&self, edit: usize) -> String {
        self.check.truth.graph().label(self.trial.edits[edit].0)
    }

    /// The true effect and the estimated one.
    fn both<'b>(&'b self, estimates: &'b Estimates, edit: usize) -> Outcome<(&'b [f64], &'b [f64])> {
        self.truth.each[edit]
            .as_ref()
            .and_then(|truth| estimates[edit].as_ref().map(|one| (&truth[..], &one.effect[..])))
    }

    pub fn rows(&self) -> (TextRow, Vec<EditRow>, Vec<EstimateRow>) {
        let (graph, original, case) = (self.check.truth.graph(), &self.trial.original, self.case);
        let label = |values: &[Option<usize>]| values[graph.outcome].map(|class| graph.classes()[class].clone());
        let text = TextRow {
            case: case.into(),
            original_id: self.trial.source.clone(),
            text: original.text.value().cloned(),
            concepts: named(graph, &original.values),
            label: label(&original.values),
            prediction: self.truth.original.value().map(|reading| reading.chances[0].clone()),
            reason: self.truth.original.reason().map(Into::into),
        };
        let (mut edits, mut estimates) = (Vec::new(), Vec::new());
        for (edit, ((change, after), effect)) in self.trial.edits.iter().zip(&self.truth.each).enumerate() {
            let node = &graph.nodes[change.concept];
            edits.push(EditRow {
                case: case.into(),
                edit,
                concept: node.name.clone(),
                from: node.values[change.from].clone(),
                to: node.values[change.to].clone(),
                text: text.text.clone(),
                counterfactual: after.text.value().cloned(),
                concepts: text.concepts.clone(),
                concepts_after: named(graph, &after.values),
                label_after: label(&after.values),
                effect: effect.value().cloned(),
                reason: effect.reason().map(Into::into),
            });
            estimates.extend(self.estimates.iter().map(|(method, all)| EstimateRow {
                case: case.into(),
                edit,
                method: (*method).into(),
                effect: all[edit].value().map(|one| one.effect.clone()),
                error_distance: self.both(all, edit).value().map(|(truth, own)| Distance::between(truth, own).error()),
                evidence: all[edit].value().and_then(|one| one.evidence.clone()),
                reason: all[edit].reason().map(Into::into),
            }));
        }
        (text, edits, estimates)
    }

    /// The entries from which the importance of concepts is worked out.
    fn observe_effects<'b>(&self, observed: &mut Observed, series: &Series, of: impl Fn(usize) -> Outcome<&'b [f64]>) {
        let effects = (0..self.trial.edits.len()).map(|edit| (self.label(edit), of(edit))).collect();
        for (series, effects) in by_kind(series, effects) {
            match effects.into_iter().map(Outcome::into_value).collect::<Result<Vec<_>, _>>() {
                Err(lack) => observed.observe(&series, &format!("{EFFECT}0"), lack),
                Ok(effects) => (0..effects[0].len()).for_each(|class| {
                    let mean = effects.iter().map(|effect| effect[class]).sum::<f64>() / effects.len() as f64;
                    observed.observe(&series, &format!("{EFFECT}{class}"), Outcome::Scored(mean));
                }),
            }
        }
    }

    pub fn observe_methods(&self, observed: &mut Observed) {
        let edits = 0..self.trial.edits.len();
        let change = |edit: usize| self.trial.edits[edit].0;
        let pairs = edits.clone().flat_map(|one| edits.clone().map(move |other| (one, other)));
        let pairs: Vec<(usize, usize)> = pairs.filter(|&(one, other)| change(one) < change(other)).collect();
        for (method, estimates) in &self.estimates {
            let series = Series::about("method", method);
            let is_claim = self.check.claims.iter().any(|(name, _)| name == method);
            type Part = fn(Distance) -> f64;
            let parts: [(&str, Part); 4] = [
                ("error_distance", Distance::error),
                ("cosine_distance", |distance| distance.cosine),
                ("l2_distance", |distance| distance.l2),
                ("norm_difference", |distance| distance.norms),
            ];
            for (metric, part) in parts {
                let of = |edit| {
                    self.both(estimates, edit).map(|(truth, own)| {
                        let distance = Distance::between(truth, own);
                        let is_denial = is_claim && size(own) < DENIAL * size(truth);
                        let cosine = if is_denial { distance.cosine.max(1.0) } else { distance.cosine };
                        [distance, Distance { cosine, ..distance }].map(part)
                    })
                };
                let values: Vec<_> = edits.clone().map(|edit| (self.label(edit), of(edit))).collect();
                observe_kinds(observed, &series, metric, values);
            }
            let (mut orders, mut ties) = (Vec::new(), Vec::new());
            for &(one, other) in &pairs {
                let agreed = self.both(estimates, one).zip(self.both(estimates, other)).and_then(|(one, other)| {
                    let differences = less(one.0, other.0).into_iter().zip(less(one.1, other.1));
                    Outcome::from_option(agreement(differences), "the model has no classes")
                });
                let kind = format!("{} | {}", self.label(one), self.label(other));
                orders.push((kind, agreed.clone().map(|(same, _)| [same; 2])));
                ties.push(agreed.map(|(_, tied)| tied));
            }
            observe_kinds(observed, &series, "order_faithfulness", orders);
            observe_mean(observed, &series, "ties", &ties);
            let covered =
                |edit: usize| self.truth.each[edit].as_ref().map(|_| f64::from(estimates[edit].value().is_some()));
            observe_mean(observed, &series, "coverage", &edits.clone().map(covered).collect::<Vec<_>>());
            self.observe_effects(observed, &series, |edit| self.both(estimates, edit).map(|(_, own)| own));
            let is_tuned = self.check.methods.iter().any(|own| own.name() == *method && own.is_tuned());
            if is_tuned && self.check.auxiliary.tuner.stands_in() {
                observed.observe(&series, STAND_IN, Outcome::Scored(1.0));
            }
        }
        let series = Series::about("model", &self.check.models[0].name);
        self.observe_effects(observed, &series, |edit| self.truth.each[edit].as_ref().map(Vec::as_slice));
    }

    /// `value` for the text's edits of each concept that has some.
    fn by_concept(&self, value: impl Fn(usize) -> Outcome<f64>) -> BTreeMap<usize, Vec<Outcome<f64>>> {
        let mut values = BTreeMap::<usize, Vec<Outcome<f64>>>::new();
        for (edit, (change, _)) in self.trial.edits.iter().enumerate() {
            values.entry(change.concept).or_default().push(value(edit));
        }
        values
    }

    pub fn observe_models(&self, shared: &Shared, seed: Seed, observed: &mut Observed) -> Result<()> {
        let graph = self.check.truth.graph();
        let about = |concept: usize| Series::about("concept", &graph.nodes[concept].name);
        let label = self.trial.original.values[graph.outcome];
        let true_sensitivity = match &self.check.truth {
            Truth::Simulated(simulation) => {
                let sizes = simulation.true_sensitivity(seed).into_iter();
                sizes.map(|(concept, size)| (concept, vec![Outcome::Scored(size)])).collect()
            }
            Truth::Pairs(_) => self.by_concept(|edit| {
                let labels = label.zip(self.trial.edits[edit].1.values[graph.outcome]);
                let size = labels.map(|(one, other)| 2.0 * f64::from(one != other));
                size.map_or(Outcome::not_applicable("a text has no label"), Outcome::Scored)
            }),
        };
        for (concept, sizes) in true_sensitivity {
            observe_mean(observed, &about(concept), "true_sensitivity", &sizes);
        }

        for (at, (model, reader)) in self.check.models.iter().zip(&shared.models).enumerate() {
            let others = (at > 0).then(|| Effects::of(&**reader, &self.trial)).transpose()?;
            let effects = others.as_ref().unwrap_or(&self.truth);
            for (concept, sizes) in self.by_concept(|edit| effects.each[edit].as_ref().map(|effect| size(effect))) {
                observe_mean(observed, &about(concept).with("model", &model.name), "sensitivity", &sizes);
            }
            let wanted =
                label.map_or(Outcome::not_applicable("the text has no label"), Outcome::Scored).and_then(|label| {
                    let place =
                        model.classes.iter().position(|class| class.eq_ignore_ascii_case(&graph.classes()[label]));
                    Outcome::from_option(place, "the label is none of the model's classes")
                });
            let right = wanted
                .zip(effects.original.as_ref())
                .map(|(wanted, read)| f64::from(greatest(&read.chances[0]) == wanted));
            observed.observe(&Series::about("model", &model.name), "accuracy", right);
        }
        Ok(())
    }
}
