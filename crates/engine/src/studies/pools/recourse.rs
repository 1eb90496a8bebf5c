//! Which of two changes is harder. The pairs are made afresh, in one connected graph, so that the
//! answers can teach a cost model and can test those that the run has learned.

use serde_json::{Value, json};
use whyso_core::{Error, Result, Seed, Silent};
use whyso_recourse::{Change, Learned, questions};
use whyso_study::{Item, Question, Side};

use super::{Source, verdict};
use crate::{checks::recourse::Applicants, inputs::require_unchanged, plan::RecoursePlan};

pub(super) fn harder(source: &Source<'_>) -> Result<Vec<Item>> {
    let plan = source.run.plan.recourse.clone().ok_or_else(|| Error::internal("the plan has no recourse table"))?;
    let Applicants { table, space, files, .. } =
        Applicants::read(&RecoursePlan { comparisons: None, ..plan }, Seed::new(source.run.plan.seed), &Silent)?;
    require_unchanged(&files, &source.run.inputs)?;
    let costs = source.rows::<Learned>(Learned::TABLE)?.pop().map(|(_, learned)| learned.costs).unwrap_or_default();

    let moves = |change: &Change| Value::Object(space.changes(&table.rows[change.row], &change.target));
    let side = |change: &Change| {
        let person = &table.rows[change.row];
        let (steps, profile) = (space.steps(person, &change.target).join(" and "), space.profile(person));
        Side::new(
            format!("{} {}", change.row, moves(change)),
            format!("Must {steps}.\n\n{}", profile.replace("; ", "\n")),
        )
    };
    let item = |[a, b]: [Change; 2]| {
        let mut item = Item::new(Question::Harder, &a.row.to_string(), Vec::new(), vec![side(&a), side(&b)]);
        for cost in &costs {
            let [first, second] = [&a, &b].map(|change| cost.of(&space, &table.rows[change.row], &change.target));
            item.verdicts.insert(cost.model().name().into(), verdict(first, second));
        }
        item.recording(json!({ "row_a": a.row, "changes_a": moves(&a), "row_b": b.row, "changes_b": moves(&b) }))
    };
    Ok(questions(&table, &space, source.settings.items, source.seed.child("changes"))?.into_iter().map(item).collect())
}
