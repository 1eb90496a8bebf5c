//! The reasons check: its tables in a plan, its inputs, pages, requests and study items. Its method, which
//! does no I/O, is the crate in `method`.

mod drafting;
mod faults;
mod loading;
mod opinions;
mod page;
mod plan;
mod replay;
mod requests;
mod sample;
mod study;
mod work;

use serde_json::{Value, json};
use whyso_audit::{Check, Comparing, Fault, Kind, Layout, PoolSource, Population, Replay, Results, Table, Work, types};
use whyso_core::{Experiment, Progress, Result};
use whyso_models::Inputs;
use whyso_project::{Part, Plan, Run, Schema, Store, TableType};
use whyso_reasons::{AdviceRow, DecisionRow, ReasonRow, Reasons, SYSTEM};
use whyso_report::Opinion;
use whyso_study::{Pool, Question};

use self::{loading::Showings, plan::ReasonsPlan, requests::ReasonsChoices, study::NAMES};

static KIND: Kind = Kind {
    schema: Schema {
        name: Reasons::NAME,
        metrics: Reasons::METRICS,
        unsummed: &[],
        facets: &[SYSTEM],
        table: TableType::of::<ReasonsPlan>(),
    },
    title: "Reasons",
    question: "the reasons that were shown really decided the outcome",
    title_label: "Main cause",
    columns: &["effect_share", "names_top", "invented", "advice_works"],
    compared: &["effect_gain", "names_top", "effect_share", "personal_gain", "advice_works"],
    tables: &[
        Table {
            name: ReasonRow::TABLE,
            fields: "id system text read_by named invented marks effect effect_share baseline top names_top reason calls",
        },
        Table {
            name: DecisionRow::TABLE,
            fields: "id system decision scale prompt floor factors factor_count facts time",
        },
        Table {
            name: AdviceRow::TABLE,
            fields: "id system advice steps works chance_after reason cheapest times_cheapest",
        },
    ],
    texts: ReasonRow::TABLE,
    population: Population::Mixed("decisions"),
    needs_slices: false,
    faults: &[Fault {
        what: "naming every factor",
        scores: &[("effect_share", 1.0), ("names_top", 1.0), ("hidden", 0.0), ("invented", 0.0), ("effect_gain", 0.0)],
    }],
    honest: &[],
    reference: None,
    summarise: Reasons::summarise,
    replayed: Some("effects of reasons"),
    questions: &[NAMES],
    requests: requests::REQUESTS,
    types: types::<ReasonsPlan, ReasonsChoices>,
    sample: include_str!("../sample.toml"),
};

pub struct ReasonsCheck;

impl Check for ReasonsCheck {
    fn kind(&self) -> &'static Kind {
        &KIND
    }

    fn read(&self, plan: &Plan, inputs: &Inputs, progress: &dyn Progress) -> Result<Box<dyn Work>> {
        Ok(Box::new(Showings::read(plan, inputs, progress)?))
    }

    fn page(&self, results: &Results) -> Result<Layout> {
        page::page(results)
    }

    fn opinions(&self, results: &Results, _: &Store) -> Result<Vec<Opinion>> {
        opinions::opinions(results)
    }

    fn comparing(&self, plan: &Plan) -> Result<Comparing> {
        Ok(Comparing {
            systems: plan.checks.get::<ReasonsPlan>()?.0.iter().flat_map(|maker| maker.systems()).collect(),
            gated: vec![("names_top", 0.0), ("effect_gain", -1.0), ("invented", 1.0), ("advice_works", 0.0)],
            table: DecisionRow::TABLE,
            same: &["facts", "id", "time"],
            is_timed: plan.recommender.is_some(),
            called: None,
        })
    }

    fn choices(&self) -> Value {
        json!(ReasonsChoices::default())
    }

    fn pool(&self, _: Question, source: &PoolSource<'_>) -> Result<Pool> {
        study::names(source).map(Pool::from)
    }

    fn replay(&self, store: &Store, run: &Run, part: &Part, progress: &dyn Progress) -> Result<Replay> {
        replay::replay(store, run, part, progress)
    }

    fn write_sample(&self, plan: &Plan) -> Result<()> {
        sample::write(plan)
    }
}
