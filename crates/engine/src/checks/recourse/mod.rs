//! The recourse check, as the engine runs and shows it.

mod applicants;
mod case;
mod cautions;
mod charts;
mod guards;
mod logged;
mod model;
mod page;
pub(crate) mod presets;
mod replay;
mod setup;

use whyso_core::{Catalogue, Check, Error, ErrorCode, Fingerprint, Result};
use whyso_narrators::Estimate;
use whyso_recourse::{ComparisonRow, Learned, PairJudge, Recourse, RecourseRow, Teacher, questions};

pub(crate) use self::{
    applicants::Applicants,
    case::{case, what_if},
    replay::replay,
    setup::{choices, table_view},
};
use super::{Costs, Kind, Setting, Table};
use crate::{
    plan::RecoursePlan,
    record::population::Population,
    runner::Runner,
    store::{NewPart, ProjectShelf},
    views::{Context, Results},
};

/// Raise this when a change would alter stored results, so that old and new cases are never mixed.
const REVISION: u32 = 3;

/// About how long a judge's reasons are, in tokens.
const REASONS: f64 = 150.0;

pub(crate) const KIND: Kind = Kind {
    name: Recourse::NAME,
    title: "Recourse",
    title_label: "Profile",
    metrics: Recourse::METRICS,
    unsummed: &[],
    facets: &["cost_model", "search"],
    columns: &["success", "cost", "distance", "changed"],
    compared: &["success", "gave_up", "distance", "changed"],
    tables: &[
        Table {
            name: RecourseRow::TABLE,
            fields: "id row search cost_model status changes cost optimal distance chance_before chance_after text reason",
        },
        Table { name: ComparisonRow::TABLE, fields: "row_a changes_a row_b changes_b harder flipped reason calls" },
    ],
    texts: RecourseRow::TABLE,
    population: Population::Applicants,
    needs_slices: false,
    faults: &[],
    honest: &[],
    reference: Some("l1"),
    is_planned: |plan| plan.recourse.is_some(),
    part,
    cost,
    run,
    summarise: Recourse::summarise,
    page: page::page,
};

fn bad_plan(message: impl Into<String>, cure: impl Into<String>) -> Error {
    Error::new(ErrorCode::BadPlan, message, cure)
}

fn applicants<'a>(setting: &Setting<'a>) -> Result<&'a Applicants> {
    setting.inputs.applicants.as_ref().ok_or_else(|| Error::internal("the plan has no recourse table"))
}

/// None until the first case is stored.
fn learned(results: &Results) -> Result<Option<Learned>> {
    results.shared.as_ref().map(serde::Deserialize::deserialize).transpose().map_err(Error::internal)
}

fn assemble(setting: &Setting<'_>) -> Result<Recourse> {
    let Applicants { plan, table, ids, space, decision, people, groups, imported, .. } = applicants(setting)?;
    let teacher = match &plan.judge {
        Some(name) => {
            let wishes = plan.wishes.iter().map(|wish| wish.sentence(space));
            let custom = plan.instructions.clone().map(Ok).into_iter().chain(wishes).collect::<Result<Vec<_>>>()?;
            let judge = PairJudge {
                model: setting.cast.language_model(name)?,
                reasoning: plan.reasoning,
                principles: plan.principles,
                custom: custom.join("\n"),
                grading: setting.plan.llm[name].grading,
            };
            Teacher::Model { name: name.clone(), judge, pairs: plan.pairs, test_questions: plan.test_questions }
        }
        None if imported.is_empty() => Teacher::None,
        None => Teacher::Imported(imported.clone()),
    };
    Ok(Recourse {
        table: table.clone(),
        space: space.clone(),
        decision: decision.clone(),
        people: people.clone(),
        ids: people.iter().filter_map(|&row| ids.get(row).cloned()).collect(),
        groups: groups.clone(),
        costs: plan.costs.clone(),
        searches: plan.searches.clone(),
        budget: plan.budget,
        teacher,
        wishes: plan.wishes.clone(),
    })
}

/// Paths play no part in the fingerprint, so that moving the files changes nothing.
fn part(setting: &Setting<'_>) -> Result<NewPart> {
    let Applicants { plan, files, people, no_verdict, .. } = applicants(setting)?;
    let settings =
        RecoursePlan { table: String::new(), model: String::new(), codes: None, comparisons: None, ..plan.clone() };
    let contents: Vec<_> = files.iter().map(|file| (&file.key, &file.sha256)).collect();
    let judge = plan.judge.as_ref().map(|name| setting.cast.identity(name));
    let fingerprint = Fingerprint::new(KIND.name).with_json(&(REVISION, setting.plan.seed, settings, contents, judge));
    let person = Some(format!("{}applicant", if plan.simulated { "simulated " } else { "" }));
    let context = Context { catalogue: Catalogue::default(), judges: Default::default(), person };
    let mut context = serde_json::to_value(context).map_err(Error::internal)?;
    context["no_verdict"] = no_verdict.clone().into();
    Ok(NewPart {
        check: KIND.name,
        fingerprint: fingerprint.finish(),
        total: people.len(),
        context: context.to_string(),
    })
}

fn run(setting: &Setting<'_>, runner: Runner<'_>) -> Result<()> {
    let shelf = ProjectShelf {
        folder: runner.store.folder(),
        scope: &runner.part.fingerprint,
        served: None,
        progress: runner.progress,
    };
    Runner { shelf: &shelf, ..runner }.run(&assemble(setting)?)
}

fn cost(setting: &Setting<'_>) -> Result<Costs> {
    let check = assemble(setting)?;
    let Teacher::Model { name, judge, pairs, test_questions } = &check.teacher else { return Ok(Costs::new()) };
    let [a, b] = &questions(&check.table, &check.space, 1, setting.inputs.seed)?[0];
    let prompt_tokens = judge.prompt(&check.task(a), &check.task(b)).rough_tokens().into();
    let asked = |pairs: usize, reasoning: bool| {
        Estimate { calls: 1.0, prompt_tokens, reply_tokens: if reasoning { REASONS } else { 2.0 } } * (2 * pairs) as f64
    };
    let tests = asked(2 * test_questions, true) + asked(2 * test_questions, false);
    Ok(vec![(name.clone(), asked(*pairs, judge.reasoning) + tests)])
}
