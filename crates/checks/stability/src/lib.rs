//! The stability check: its table in a plan, its inputs, pages, requests and study items. Its method, which
//! does no I/O, is the crate in `method`.

mod case;
mod opinions;
mod page;
mod plan;
mod requests;
mod shop;
mod study;
mod work;

use std::path::Path;

use serde_json::{Value, json};
use whyso_audit::{
    Check, Comparing, DataFiles, DataSet, Fault, Kind, Layout, PoolSource, Population, Results, Table, Work, types,
};
use whyso_core::{Error, Experiment, Progress, Result};
use whyso_models::Inputs;
use whyso_project::{Plan, Schema, Store, TableType};
use whyso_report::Opinion;
use whyso_stability::{HistoryRow, OriginalRow, RetellingRow, Stability, VariantRow};
use whyso_study::{Pool, Question};

use self::{
    plan::StabilityPlan,
    requests::StabilityChoices,
    shop::{SHOPS, Shop},
    study::SAME_REASON,
};

static KIND: Kind = Kind {
    schema: Schema {
        name: Stability::NAME,
        metrics: Stability::METRICS,
        unsummed: &[],
        facets: &["narrator"],
        table: TableType::of::<StabilityPlan>(),
    },
    title: "Stability",
    question: "explanations ignore stray clicks, and follow real changes",
    title_label: "Recommended",
    columns: &["same_reason", "drop", "robustness", "moved"],
    // Padding would win on likeness, and a narrator that varies at random on its drop.
    compared: &["responsiveness", "same_reason"],
    tables: &[
        Table {
            name: RetellingRow::TABLE,
            fields: "user narrator purpose kind level repeat status text robustness reason same_reason same_prompt responded",
        },
        Table {
            name: VariantRow::TABLE,
            fields: "user purpose kind level repeat rank causes change places items reason fields",
        },
        Table { name: OriginalRow::TABLE, fields: "user narrator status text reason unrelated_user unrelated_text" },
        Table { name: HistoryRow::TABLE, fields: "user target history causes reason ratings times" },
    ],
    texts: OriginalRow::TABLE,
    population: Population::Users,
    needs_slices: false,
    faults: &[Fault {
        what: "one sentence for everyone, whatever they did",
        scores: &[
            ("drop", 0.0),
            ("responsiveness", 0.0),
            ("responsiveness_gain", 0.0),
            ("robustness", 1.0),
            ("repeat", 1.0),
            ("same_reason", 1.0),
            ("semantic", 1.0),
            ("keyword", 1.0),
            ("structural", 1.0),
            ("length", 1.0),
            ("embedding", 1.0),
        ],
    }],
    honest: &[],
    reference: None,
    summarise: Stability::summarise,
    replayed: None,
    questions: &[SAME_REASON],
    requests: requests::REQUESTS,
    types: types::<StabilityPlan, StabilityChoices>,
    sample: include_str!("../sample.toml"),
};

pub struct StabilityCheck;

impl Check for StabilityCheck {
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
        Ok(opinions::opinions(results, store))
    }

    fn comparing(&self, plan: &Plan) -> Result<Comparing> {
        Ok(Comparing {
            systems: Comparing::own(plan, &plan::settings(plan)?.narrators),
            gated: vec![("same_reason", 0.0), ("responsiveness", 0.0)],
            table: HistoryRow::TABLE,
            same: &["history", "user"],
            ..Comparing::default()
        })
    }

    fn choices(&self) -> Value {
        json!(StabilityChoices::default())
    }

    fn pool(&self, _: Question, source: &PoolSource<'_>) -> Result<Pool> {
        study::same_reason(source).map(Pool::from)
    }

    fn data_sets(&self) -> Vec<DataSet> {
        SHOPS.iter().map(Shop::view).collect()
    }

    fn get_data_set(&self, name: &str, folder: &Path, _: &dyn Progress) -> Result<DataFiles> {
        SHOPS
            .iter()
            .find(|shop| shop.name == name)
            .ok_or_else(|| Error::internal("there is no such shop"))?
            .write(folder)
    }
}
