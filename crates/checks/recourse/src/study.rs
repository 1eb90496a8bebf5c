//! Which of two changes is harder. The pairs are made afresh, in one connected graph, so that the
//! answers can teach a cost model and can test those that the run has learned.

use serde_json::{Value, json};
use whyso_audit::{PoolSource, pair_verdict};
use whyso_core::{Experiment, Result, Seed, Silent};
use whyso_project::require_unchanged;
use whyso_recourse::{Change, Learned, Recourse, questions};
use whyso_study::{Definition, Example, Form, Item, LabelRows, LabelTable, Question, Side};

use crate::{applicants::Applicants, plan::RecoursePlan};

pub const HARDER: Question = Question(&Definition {
    name: "harder",
    check: Recourse::NAME,
    wording: "Whose change is harder to make, and by how much?",
    text_label: "",
    role: None,
    form: |_| Form::Pair { comparative: "harder".into(), graded: true },
    example: Example {
        context: &[],
        texts: &[
            "Must learn a new language.\n\nFree hours a week: 2",
            "Must read one leaflet.\n\nFree hours a week: 30",
        ],
        class: 0,
        why: "Think of the effort for that very person. A has far more to do, and less time for it.",
    },
    corrects: [&[], &[]],
    table: Some(LabelTable {
        name: "comparisons",
        fields: "row_a changes_a row_b changes_b harder",
        rows: LabelRows::Values("harder"),
    }),
});

pub(crate) fn harder(source: &PoolSource<'_>) -> Result<Vec<Item>> {
    let plan = source.run.plan.checks.get::<RecoursePlan>()?.clone();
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
        let mut item = Item::new(HARDER, &a.row.to_string(), Vec::new(), vec![side(&a), side(&b)]);
        for cost in &costs {
            let [first, second] = [&a, &b].map(|change| cost.of(&space, &table.rows[change.row], &change.target));
            item.verdicts.insert(cost.model().name().into(), pair_verdict(first, second));
        }
        item.recording(json!({ "row_a": a.row, "changes_a": moves(&a), "row_b": b.row, "changes_b": moves(&b) }))
    };
    Ok(questions(&table, &space, source.settings.items, source.seed.child("changes"))?.into_iter().map(item).collect())
}
