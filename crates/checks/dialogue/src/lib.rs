//! The dialogue check: its table in a plan, its inputs, pages, requests and study items. Its method, which
//! does no I/O, is the crate in `method`.

mod annotators;
mod case;
mod charts;
mod conversations;
mod opinions;
mod page;
mod pair_encoder;
mod plan;
mod requests;
mod sample;
mod study;
mod tags;
mod verdicts;
mod work;

use std::path::Path;

use serde_json::{Value, json};
use whyso_audit::{
    Check, Comparing, Context, DataFiles, DataSet, Fault, Kind, Layout, PoolSource, Population, Results, Table, Work,
    types,
};
use whyso_core::{Error, Experiment, Finding, Progress, Result, Seed, Series};
use whyso_dialogue::{Alignment, ReplyRow, TurnRow};
use whyso_http::CORPORA;
use whyso_models::Inputs;
use whyso_project::{Plan, Schema, Store, TableType};
use whyso_report::Opinion;
use whyso_study::{Pool, Question};

use self::{
    conversations::Conversations,
    plan::DialoguePlan,
    requests::DialogueChoices,
    study::{BETTER_REPLY, STRATEGY},
};

static KIND: Kind = Kind {
    schema: Schema {
        name: Alignment::NAME,
        metrics: Alignment::METRICS,
        unsummed: &["turn", "uses"],
        facets: &["responder", "measure"],
        table: TableType::of::<DialoguePlan>(),
    },
    title: "Dialogue",
    question: "an assistant converses as a person would",
    title_label: "The person said",
    columns: &["alignment", "implicit_alignment", "recommends"],
    compared: &["alignment", "implicit_alignment", "bleu", "recommends", "turns_before_recommending"],
    tables: &[
        Table {
            name: ReplyRow::TABLE,
            fields: "dialogue turn responder status text strategy human_text human_strategy context reason strategies corrected titles calls",
        },
        Table {
            name: TurnRow::TABLE,
            fields: "dialogue turn seeker text strategy labels closing reason strategies corrected titles",
        },
    ],
    texts: ReplyRow::TABLE,
    population: Population::Sources("dialogues"),
    needs_slices: true,
    faults: &[Fault { what: "always the commonest strategy", scores: &[("alignment_gain", 0.0)] }],
    honest: &["planted-own-replies", "planted-mix-75", "planted-mix-50", "planted-mix-25"],
    reference: None,
    summarise: Alignment::summarise,
    replayed: None,
    questions: &[BETTER_REPLY, STRATEGY],
    requests: requests::REQUESTS,
    types: types::<DialoguePlan, DialogueChoices>,
    sample: include_str!("../sample.toml"),
};

pub struct DialogueCheck;

impl Check for DialogueCheck {
    fn kind(&self) -> &'static Kind {
        &KIND
    }

    fn page(&self, results: &Results) -> Result<Layout> {
        page::page(results)
    }

    fn read(&self, plan: &Plan, inputs: &Inputs, progress: &dyn Progress) -> Result<Box<dyn Work>> {
        Ok(Box::new(Conversations::read(plan, plan.checks.get()?, inputs.seed, progress)?))
    }

    fn opinions(&self, results: &Results, store: &Store) -> Result<Vec<Opinion>> {
        opinions::opinions(results, store)
    }

    fn comparing(&self, plan: &Plan) -> Result<Comparing> {
        Ok(Comparing {
            systems: Comparing::own(plan, &plan::table(plan)?.responders),
            gated: vec![("alignment", 0.0), ("implicit_alignment", 0.0)],
            table: TurnRow::TABLE,
            same: &["text", "seeker", "dialogue", "turn"],
            ..Comparing::default()
        })
    }

    fn behind(&self, metric: &str) -> Option<&'static str> {
        match metric {
            "turns_sooner" => Some("turns_before_recommending"),
            "alignment_gain" => Some("alignment"),
            _ => None,
        }
    }

    fn choices(&self) -> Value {
        json!(requests::choices())
    }

    fn pool(&self, question: Question, source: &PoolSource<'_>) -> Result<Pool> {
        if question == STRATEGY { study::strategy(source) } else { study::better_reply(source).map(Pool::from) }
    }

    fn finding_fields(&self, series: &Series, all: &[Finding], _: &Context) -> Vec<(&'static str, Option<f64>)> {
        const ACCURACY: &str = "annotator_accuracy";
        let found = series.metric.contains("alignment").then(|| all.iter().find(|one| one.series.metric == ACCURACY));
        Vec::from_iter(found.flatten().map(|one| (ACCURACY, one.summary.estimate)))
    }

    fn write_sample(&self, plan: &Plan) -> Result<()> {
        sample::write(plan, Seed::new(0))
    }

    fn data_sets(&self) -> Vec<DataSet> {
        CORPORA.iter().map(DataSet::of).collect()
    }

    fn get_data_set(&self, name: &str, folder: &Path, progress: &dyn Progress) -> Result<DataFiles> {
        let source = CORPORA
            .iter()
            .find(|source| source.name == name)
            .ok_or_else(|| Error::internal("there is no such corpus"))?;
        let labelled = if name == "inspired" { format!("labelled = {:?}\n", source.items) } else { String::new() };
        let plan =
            format!("seed = 7\n\n[dialogue]\n{labelled}dialogues = {:?}\nresponders = []\n", source.interactions);
        DataFiles::fetch(source, folder, progress)?.with_plan(&plan)
    }
}
