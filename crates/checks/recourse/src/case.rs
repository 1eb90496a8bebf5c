//! One person as the window shows them, and what a change of theirs would do.

use std::collections::BTreeMap;

use serde_json::{Map, Value};
use whyso_audit::Results;
use whyso_core::{Error, Result, words::capital};
use whyso_project::Store;
use whyso_recourse::{AdviceRow, Feature, Learned, PersonRow, RecourseRow, Scale};

use crate::{
    applicants::Applicants,
    requests::{AdviceView, RecourseCase, RecourseView, Trait, TraitValue, TriedChange},
};

/// The most values that a slider is given, beside those that recourses use.
const MOST_OPTIONS: usize = 400;

fn stored(store: &Store, results: &Results, case: &str) -> Result<(Learned, PersonRow, u32)> {
    let position = store.position(&results.part, case)?;
    let person = store.records(&results.part, PersonRow::TABLE, position)?.pop();
    let unfinished = || Error::not_found("The cost models are not stored yet.", "Let the audit go on.");
    results.shared()?.zip(person).map(|(learned, person)| (learned, person, position)).ok_or_else(unfinished)
}

fn tried(learned: &Learned, person: &[f64], target: &[f64], chance: Option<f64>, accepted: bool) -> TriedChange {
    let space = &learned.space;
    let values = space.moves(person, target).map(|(feature, to)| (&space.fields[feature.column], to));
    TriedChange {
        values: values.map(|(field, to)| (field.name.clone(), field.text(to))).collect(),
        steps: space.steps(person, target).iter().map(|step| capital(step)).collect(),
        chance,
        accepted,
        costs: learned.costs.iter().map(|cost| (cost.model(), cost.of(space, person, target))).collect(),
    }
}

pub(crate) fn case(store: &Store, results: &Results, case: &str) -> Result<RecourseCase> {
    let (learned, row, position) = stored(store, results, case)?;
    let (space, person) = (&learned.space, row.profile());
    let (mut recourses, mut targets) = (Vec::new(), Vec::new());
    for row in store.records::<RecourseRow>(&results.part, RecourseRow::TABLE, position)? {
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), Into::into);
        let target_of = |changes: &Map<String, Value>| {
            let changes: Vec<_> = changes.iter().map(|(name, value)| (name.clone(), text(value))).collect();
            space.target(&person, &changes).map_err(Error::internal)
        };
        let (target, mut advice) = (target_of(&row.changes)?, Vec::new());
        for AdviceRow { changes, region, chance_after, spare, chance_if_short, .. } in row.advice {
            let target = target_of(&changes)?;
            let end = |(feature, &to): (&Feature, &f64)| {
                region.get(&space.fields[feature.column].name).map_or(to, |ends| ends[usize::from(ends[0] == to)])
            };
            let ends: Vec<f64> = space.features.iter().zip(&target).map(end).collect();
            let steps = space.steps_within(&person, &target, &ends).iter().map(|step| capital(step)).collect();
            let change = TriedChange { steps, ..tried(&learned, &person, &target, chance_after, true) };
            advice.push(AdviceView { change, spare, chance_if_short });
            targets.push(target);
        }
        let change = row.cost.map(|_| tried(&learned, &person, &target, row.chance_after, true));
        let RecourseRow { search, cost_model, status, reason, optimal, lower_bound, .. } = row;
        recourses.push(RecourseView { search, cost_model, status, reason, optimal, change, lower_bound, advice });
        targets.push(target);
    }
    let describe = |&column: &usize| {
        let value =
            |value: f64| TraitValue { text: space.fields[column].text(value), words: space.words(column, value) };
        let (mut options, mut is_scale) = (Vec::new(), false);
        if let Some((at, feature)) = space.features.iter().enumerate().find(|(_, feature)| feature.column == column) {
            let legal = feature.chains(person[column]).concat();
            options.extend(legal.iter().step_by(legal.len().div_ceil(MOST_OPTIONS).max(1)));
            if !options.is_empty() {
                options.extend(targets.iter().map(|target| target[at]).chain([person[column]]));
            }
            match &feature.scale {
                Scale::Ladder(rungs) => options.sort_by_key(|value| rungs.iter().position(|rung| rung == value)),
                _ => options.sort_by(f64::total_cmp),
            }
            options.dedup();
            is_scale = matches!(feature.scale, Scale::Number { .. });
        }
        Trait {
            column: space.fields[column].name.clone(),
            name: capital(space.name(column)),
            value: value(person[column]),
            protected: space.protected.contains(&column),
            options: options.into_iter().map(value).collect(),
            is_scale,
        }
    };
    let columns = space.shown.iter().chain(space.protected.iter().filter(|column| !space.shown.contains(column)));
    Ok(RecourseCase {
        case: case.into(),
        case_label: results.case_label(),
        chance: row.chance,
        traits: columns.map(describe).collect(),
        recourses,
    })
}

/// Asks the model. It changes nothing that is stored.
pub(crate) fn what_if(
    store: &Store,
    results: &Results,
    applicants: &Applicants,
    case: &str,
    values: BTreeMap<String, String>,
) -> Result<TriedChange> {
    let (learned, row, _) = stored(store, results, case)?;
    let (space, person) = (&learned.space, row.profile());
    let refuse = |why: String| Error::usage(capital(&why) + ".", "Choose among the values that are offered.");
    let target = space.target(&person, &values.into_iter().collect::<Vec<_>>()).map_err(refuse)?;
    // A typed number may lie between the plan's steps, and is allowed if the nearest of them is.
    let mut stepped = target.clone();
    for (feature, to) in space.features.iter().zip(&mut stepped) {
        let (column, from) = (feature.column, person[feature.column]);
        if !matches!(feature.scale, Scale::Number { .. }) || from.total_cmp(to).is_eq() || feature.permits(from, *to) {
            continue;
        }
        let legal = feature.chains(from).concat();
        let [low, high] = [f64::min, f64::max].map(|end| legal.iter().copied().fold(from, end));
        if !(low..=high).contains(to) {
            let [low, high] = [low, high].map(|end| space.words(column, end));
            let message = format!("The plan lets this person's {} go only from {low} to {high}.", space.name(column));
            return Err(Error::usage(message, "Enter a value between those."));
        }
        *to = legal.into_iter().min_by(|a, b| (a - *to).abs().total_cmp(&(b - *to).abs())).unwrap_or(from);
    }
    if !space.is_legal(&person, &stepped) {
        return Err(refuse("the plan does not allow that change".into()));
    }
    let ruling = applicants.decision.rule_on(&space.apply(&person, &target))?;
    Ok(tried(&learned, &person, &target, applicants.decision.chance(ruling), ruling.accepted))
}
