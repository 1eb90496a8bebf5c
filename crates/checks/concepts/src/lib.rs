//! The concept check: its table in a plan, its inputs, pages, requests and study items. Its method, which
//! does no I/O, is the crate in `method`.

mod case;
mod fine_tuning;
mod material;
mod models;
mod opinions;
mod page;
mod plan;
mod requests;
mod sensitivity;
mod setup;
mod study;
mod verdict;
mod work;

use serde_json::{Value, json};
use whyso_audit::{Check, Comparing, Fault, Kind, Layout, PoolSource, Population, Results, Table, Work, types};
use whyso_concepts::{Concepts, EditRow, EstimateRow, TextRow, most};
use whyso_core::{Experiment, Progress, Result};
use whyso_models::Inputs;
use whyso_project::{Plan, Schema, Store, TableType};
use whyso_report::Opinion;
use whyso_study::{Pool, Question};

use self::{
    material::Material,
    plan::ConceptsPlan,
    requests::ConceptChoices,
    study::{COHERENT, CONCEPT, CONSISTENT, FLUENT, PLAUSIBLE, RELEVANT},
};

static KIND: Kind = Kind {
    schema: Schema {
        name: Concepts::NAME,
        metrics: Concepts::METRICS,
        unsummed: &[],
        facets: &["method", "model", "concept", "versus"],
        table: TableType::of::<ConceptsPlan>(),
    },
    title: "Concepts",
    question: "claims about what moves a text model are true",
    title_label: "Label",
    columns: &["error_distance", "order_faithfulness", "coverage"],
    compared: &["error_distance", "order_faithfulness", "coverage"],
    tables: &[
        Table {
            name: EditRow::TABLE,
            fields: "case edit concept from to text counterfactual concepts concepts_after effect label_after reason",
        },
        Table { name: EstimateRow::TABLE, fields: "case edit method effect error_distance reason evidence" },
        Table { name: TextRow::TABLE, fields: "case original_id text concepts label prediction reason" },
    ],
    texts: TextRow::TABLE,
    population: Population::Cases("texts"),
    needs_slices: true,
    faults: &[Fault { what: "a made-up effect for every change", scores: &[("coverage", 1.0)] }],
    honest: &[],
    reference: None,
    summarise: Concepts::summarise,
    replayed: None,
    questions: &[CONCEPT, COHERENT, FLUENT, RELEVANT, CONSISTENT, PLAUSIBLE],
    requests: requests::REQUESTS,
    types: types::<ConceptsPlan, ConceptChoices>,
    sample: include_str!("../sample.toml"),
};

pub struct ConceptsCheck;

impl Check for ConceptsCheck {
    fn kind(&self) -> &'static Kind {
        &KIND
    }

    fn page(&self, results: &Results) -> Result<Layout> {
        page::page(results)
    }

    fn subject_label(&self, plan: &Plan, subject: &str) -> String {
        plan::settings(plan).map_or_else(|_| subject.into(), |table| page::marked(table, subject))
    }

    fn read(&self, plan: &Plan, _: &Inputs, progress: &dyn Progress) -> Result<Box<dyn Work>> {
        Ok(Box::new(Material::read(plan, plan.checks.get()?, progress)?))
    }

    fn opinions(&self, results: &Results, _: &Store) -> Result<Vec<Opinion>> {
        opinions::opinions(results)
    }

    fn comparing(&self, plan: &Plan) -> Result<Comparing> {
        Ok(Comparing {
            systems: plan::settings(plan)?
                .claims
                .keys()
                .filter(|name| !name.starts_with("planted-"))
                .cloned()
                .collect(),
            gated: vec![("order_faithfulness", 0.0), ("error_distance", most("error_distance"))],
            table: TextRow::TABLE,
            same: &["text"],
            ..Comparing::default()
        })
    }

    fn behind(&self, metric: &str) -> Option<&'static str> {
        match metric {
            page::GLOBAL | "order_difference" => Some("order_faithfulness"),
            "error_difference" => Some("error_distance"),
            _ => None,
        }
    }

    fn choices(&self) -> Value {
        json!(setup::choices())
    }

    fn pool(&self, question: Question, source: &PoolSource<'_>) -> Result<Pool> {
        let items = match question {
            _ if question == CONCEPT => study::concept(source),
            _ if question == PLAUSIBLE => study::plausible(source),
            _ => study::quality(question, source),
        };
        items.map(Pool::from)
    }
}
