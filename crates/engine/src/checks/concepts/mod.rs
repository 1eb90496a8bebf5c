//! The concept check, as the engine runs and shows it.

mod case;
mod material;
mod models;
mod page;
mod sensitivity;
mod setup;
mod verdict;

use whyso_concepts::{Concepts, EditRow, EstimateRow, Setup, TextRow, Truth};
use whyso_core::{Check, Error, Fingerprint, Result};
use whyso_narrators::Estimate;

pub(crate) use self::{
    case::{Live, case},
    material::Material,
    setup::{choices, save_world, view_of_file, view_of_plan},
};
use super::{Costs, Fault, Kind, Setting, Table};
use crate::{
    plan::{ConceptsPlan, Plan},
    record::population::Population,
    store::NewPart,
    views::{Context, Results},
};

/// Raise this when a change would alter stored results, so that old and new cases are never mixed.
const REVISION: u32 = 3;

/// About how many tokens a concept takes in a text, and how many go with a request about one.
const TOKENS_A_CONCEPT: f64 = 18.0;
const TOKENS_AROUND: f64 = 80.0;

pub(crate) const KIND: Kind = Kind {
    name: Concepts::NAME,
    title: "Concepts",
    title_label: "Label",
    metrics: Concepts::METRICS,
    unsummed: &[],
    facets: &["method", "model", "concept", "versus"],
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
    population: Population::Texts,
    needs_slices: true,
    faults: &[Fault { what: "a made-up effect for every change", scores: &[("coverage", 1.0)] }],
    honest: &[],
    reference: None,
    is_planned: |plan| plan.concepts.is_some(),
    part,
    cost,
    run: |setting, runner| runner.run(&models::assemble(setting)?),
    summarise: Concepts::summarise,
    page: page::page,
};

fn settings(plan: &Plan) -> Result<&ConceptsPlan> {
    plan.concepts.as_ref().ok_or_else(|| Error::internal("the plan has no concepts table"))
}

fn material<'a>(setting: &Setting<'a>) -> Result<&'a Material> {
    setting.inputs.concepts.as_ref().ok_or_else(|| Error::internal("the plan has no concepts table"))
}

/// None until the first case is stored.
fn stored_setup(results: &Results) -> Result<Option<Setup>> {
    results.shared.as_ref().map(serde::Deserialize::deserialize).transpose().map_err(Error::internal)
}

/// The language models that the check calls.
fn servers(plan: &Plan) -> Result<Vec<String>> {
    let table = settings(plan)?;
    let editor = table.editor.iter().filter(|_| table.methods.iter().any(|method| method.edits()));
    let named: Vec<&String> = table.models().chain([&table.renderer]).chain(editor).collect();
    Ok(plan.llm.keys().filter(|name| named.contains(name)).cloned().collect())
}

/// The methods in which a small network takes a fine-tuned transformer's place.
fn stand_ins(table: &ConceptsPlan) -> Vec<String> {
    let tuned = table.methods.iter().filter(|method| method.is_tuned() && table.fine_tune.is_none());
    tuned.map(|method| method.name().into()).collect()
}

/// Paths play no part in the fingerprint, so that moving the files changes nothing.
fn part(setting: &Setting<'_>) -> Result<NewPart> {
    let Material { truth, files, .. } = material(setting)?;
    let mut plan = Plan { concepts: setting.plan.concepts.clone(), llm: setting.plan.llm.clone(), ..Plan::default() };
    plan.paths_mut().into_iter().for_each(|path| *path = crate::paths::file_name(path.as_ref()));
    let contents: Vec<_> = files.iter().map(|file| (&file.key, &file.sha256)).collect();
    let cast: Vec<_> = servers(setting.plan)?.iter().map(|name| setting.cast.identity(name)).collect();
    let (world, person) = match truth {
        Truth::Simulated(simulation) => (Some(simulation.world.file()), "simulated text"),
        Truth::Pairs(_) => (None, "text"),
    };
    let fingerprint =
        Fingerprint::new(KIND.name).with_json(&(REVISION, setting.plan.seed, plan.concepts, contents, cast, world));
    let context = Context { catalogue: Default::default(), judges: Default::default(), person: Some(person.into()) };
    let context = serde_json::to_string(&context).map_err(Error::internal)?;
    Ok(NewPart { check: KIND.name, fingerprint: fingerprint.finish(), total: truth.cases().len(), context })
}

fn cost(setting: &Setting<'_>) -> Result<Costs> {
    let (table, Material { truth, .. }) = (settings(setting.plan)?, material(setting)?);
    let (concepts, cases) = (truth.graph().concepts().count(), truth.cases().len());
    let text = TOKENS_A_CONCEPT * (concepts + 2) as f64;
    let calls =
        |count: usize, prompt_tokens, reply_tokens| Estimate { calls: 1.0, prompt_tokens, reply_tokens } * count as f64;
    let mut costs = Costs::new();
    let (pool, edits) = match truth {
        Truth::Pairs(pairs) => (pairs.texts(whyso_concepts::Split::Pool).len(), pairs.edits()),
        Truth::Simulated(simulation) => {
            let edits = cases * simulation.changes.min(concepts);
            let learns =
                table.models().any(|name| models::tuner_of(name, None).is_some() || name == ConceptsPlan::FINE_TUNED);
            let texts = simulation.pool + cases + edits + if learns { simulation.training } else { 0 };
            costs.push((table.renderer.clone(), calls(texts, simulation.try_out()?.rough_tokens().into(), text)));
            (simulation.pool, edits)
        }
    };
    let edited = edits * table.methods.iter().filter(|method| method.edits()).count();
    costs.extend(table.editor.clone().map(|name| (name, calls(edited, text + TOKENS_AROUND, text))));
    for (at, name) in table.models().enumerate() {
        let read = cases + edits + if at == 0 { pool + edited } else { 0 };
        costs.push((name.clone(), calls(read, text + TOKENS_AROUND, 2.0)));
    }
    costs.retain(|(name, _)| setting.plan.llm.contains_key(name));
    Ok(costs)
}
