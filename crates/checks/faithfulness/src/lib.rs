//! The faithfulness check: its table in a plan, its inputs, pages, requests and study items. Its method, which
//! does no I/O, is the crate in `method`.

mod case;
mod live;
mod opinions;
mod page;
mod plan;
mod replay;
mod requests;
mod rewrite;
mod study;
mod tuning;
mod work;

use serde_json::{Value, json};
use whyso_audit::{
    Check, Comparing, Context, Fault, Kind, Layout, PoolSource, Population, Replay, Results, Table, Work, types,
};
use whyso_core::{Experiment, Finding, Progress, Result, Series};
use whyso_faithfulness::{Faithfulness, GradeRow, NarrativeRow, RecommendationRow, RemovalRow};
use whyso_judges::Task;
use whyso_models::Inputs;
use whyso_project::{Part, Plan, Run, Schema, Store, TableType};
use whyso_report::Opinion;
use whyso_study::{Pool, Question};

pub use self::{
    plan::FaithfulnessPlan,
    study::{BETTER, FIT},
    tuning::*,
};
use self::{requests::FaithfulnessChoices, study::READABILITY};

static KIND: Kind = Kind {
    schema: Schema {
        name: Faithfulness::NAME,
        metrics: Faithfulness::METRICS,
        unsummed: &["p_value"],
        facets: &["method", "rule", "narrator", "judge", "versus"],
        table: TableType::of::<FaithfulnessPlan>(),
    },
    title: "Faithfulness",
    question: "sentences about recommendations describe what really led to them",
    title_label: "Recommended",
    columns: &["size", "share", "correctness", "informativeness", "p_value", "disagreement", "history_fit", "item_fit"],
    compared: &[
        "size",
        "success",
        "share",
        "queries",
        "informativeness_gain",
        "personal_gain",
        "correctness",
        "informativeness",
        "linguistic_quality",
        "named_removal",
        "pos",
        "history_fit_gain",
    ],
    tables: &[
        Table {
            name: RemovalRow::TABLE,
            fields: "user method rule target status removed optimal bound reason rank_after queries top",
        },
        Table {
            name: NarrativeRow::TABLE,
            fields: "user method narrator status text reason target causes others calls",
        },
        Table {
            name: GradeRow::TABLE,
            fields: "user method narrator judge fits misses fluency grammar length illustrativeness naturalness specificity calls",
        },
        Table {
            name: RecommendationRow::TABLE,
            fields: "user target top rank reason history ratings times time seen seen_rating",
        },
    ],
    texts: NarrativeRow::TABLE,
    population: Population::Users,
    needs_slices: false,
    faults: &[
        Fault {
            what: "a well-made sentence about the wrong things",
            scores: &[("linguistic_quality", 1.0), ("correctness", 0.0)],
        },
        Fault {
            what: "a sentence that has nothing to do with the causes",
            scores: &[
                ("informativeness", 0.0),
                ("informativeness_gain", 0.0),
                ("beats_chance", 0.05),
                ("named_removal_gain", 0.0),
                ("history_fit_gain", 0.0),
            ],
        },
    ],
    honest: &[],
    reference: None,
    summarise: Faithfulness::summarise,
    replayed: Some("removal sets"),
    questions: &[BETTER, FIT, READABILITY],
    requests: requests::REQUESTS,
    types: types::<FaithfulnessPlan, FaithfulnessChoices>,
    sample: include_str!("../sample.toml"),
};

pub struct FaithfulnessCheck;

impl Check for FaithfulnessCheck {
    fn kind(&self) -> &'static Kind {
        &KIND
    }

    fn page(&self, results: &Results) -> Result<Layout> {
        page::page(results)
    }

    fn read(&self, _: &Plan, _: &Inputs, _: &dyn Progress) -> Result<Box<dyn Work>> {
        Ok(Box::new(work::OfUsers))
    }

    fn opinions(&self, results: &Results, store: &Store) -> Result<Vec<Opinion>> {
        opinions::opinions(results, store)
    }

    fn comparing(&self, plan: &Plan) -> Result<Comparing> {
        let has_logs = plan.logs().next().is_some();
        Ok(Comparing {
            systems: Comparing::own(plan, &plan::settings(plan)?.narrators),
            gated: vec![
                ("correctness", 0.0),
                ("informativeness_gain", -1.0),
                ("history_fit_gain", -1.0),
                ("linguistic_quality", 0.0),
            ],
            table: RecommendationRow::TABLE,
            // Without a log the item is the model's answer, and no part of the question.
            same: if has_logs { &["history", "user", "target", "time"] } else { &["history", "user"] },
            is_timed: has_logs,
            called: None,
        })
    }

    fn choices(&self) -> Value {
        json!(FaithfulnessChoices::default())
    }

    fn pool(&self, question: Question, source: &PoolSource<'_>) -> Result<Pool> {
        let pool = if question == BETTER {
            study::better
        } else if question == FIT {
            study::fit
        } else {
            study::readability
        };
        pool(source).map(Pool::from)
    }

    fn replay(&self, store: &Store, run: &Run, part: &Part, progress: &dyn Progress) -> Result<Replay> {
        replay::replay(store, run, part, progress)
    }

    fn finding_fields(&self, series: &Series, _: &[Finding], context: &Context) -> Vec<(&'static str, Option<f64>)> {
        let Some(standing) = series.facet("judge").and_then(|judge| context.judges.get(judge)) else {
            return Vec::new();
        };
        let task = if series.metric == "linguistic_quality" { Task::Readability } else { Task::Match };
        let agreement = standing.of(task).map(|calibration| &calibration.agreement);
        vec![
            ("judge_accuracy", agreement.and_then(|own| own.accuracy.estimate)),
            ("judge_kappa", agreement.and_then(|own| own.kappa.estimate)),
        ]
    }
}
