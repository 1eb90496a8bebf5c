//! The recourse check: its table in a plan, its inputs, pages, requests and study items. Its method, which
//! does no I/O, is the crate in `method`.

mod applicants;
mod case;
mod cautions;
mod charts;
mod known_values;
mod opinions;
mod page;
mod plan;
mod presets;
mod replay;
mod requests;
mod sample;
mod setup;
mod study;
mod work;

use std::path::Path;

use serde_json::{Value, json};
use whyso_audit::{
    Check, Comparing, DataFiles, DataSet, Kind, Layout, PoolSource, Population, Replay, Results, Table, Work, types,
};
use whyso_core::{Experiment, Progress, Result, Seed};
use whyso_http::TABLES;
use whyso_models::Inputs;
use whyso_project::{Part, Plan, Run, Schema, Store, TableType};
use whyso_recourse::{ComparisonRow, PersonRow, Recourse, RecourseRow};
use whyso_report::Opinion;
use whyso_study::{Pool, Question};

use self::{applicants::Applicants, plan::RecoursePlan, requests::RecourseChoices, study::HARDER};

static KIND: Kind = Kind {
    schema: Schema {
        name: Recourse::NAME,
        metrics: Recourse::METRICS,
        unsummed: &[],
        facets: &["cost_model", "search"],
        table: TableType::of::<RecoursePlan>(),
    },
    title: "Recourse",
    question: "refused people can do anything to be accepted",
    title_label: "Profile",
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
    population: Population::Sources("applicants"),
    needs_slices: false,
    faults: &[],
    honest: &[],
    reference: Some("l1"),
    summarise: Recourse::summarise,
    replayed: Some("recourses"),
    questions: &[HARDER],
    requests: requests::REQUESTS,
    types: types::<RecoursePlan, RecourseChoices>,
    sample: include_str!("../sample.toml"),
};

pub struct RecourseCheck;

impl Check for RecourseCheck {
    fn kind(&self) -> &'static Kind {
        &KIND
    }

    fn page(&self, results: &Results) -> Result<Layout> {
        page::page(results)
    }

    fn read(&self, plan: &Plan, _: &Inputs, progress: &dyn Progress) -> Result<Box<dyn Work>> {
        Ok(Box::new(Applicants::of(plan, progress)?))
    }

    fn opinions(&self, results: &Results, _: &Store) -> Result<Vec<Opinion>> {
        opinions::opinions(results)
    }

    /// What is audited is the classifier. Whether a change can win is the same under every cost.
    fn comparing(&self, plan: &Plan) -> Result<Comparing> {
        Ok(Comparing {
            systems: Vec::from_iter(plan.checks.get::<RecoursePlan>()?.costs.first().map(|cost| cost.name().into())),
            called: Some("the classifier"),
            gated: vec![("success", 0.0)],
            table: PersonRow::TABLE,
            same: &["values"],
            is_timed: false,
        })
    }

    fn choices(&self) -> Value {
        json!(setup::choices())
    }

    fn pool(&self, _: Question, source: &PoolSource<'_>) -> Result<Pool> {
        study::harder(source).map(Pool::from)
    }

    fn replay(&self, store: &Store, run: &Run, part: &Part, progress: &dyn Progress) -> Result<Replay> {
        replay::replay(store, run, part, progress)
    }

    fn write_sample(&self, plan: &Plan) -> Result<()> {
        sample::write(plan.checks.get()?, Seed::new(0))
    }

    fn data_sets(&self) -> Vec<DataSet> {
        TABLES.iter().map(DataSet::of).collect()
    }

    fn get_data_set(&self, name: &str, folder: &Path, progress: &dyn Progress) -> Result<DataFiles> {
        presets::fetch(name, folder, progress)
    }
}
