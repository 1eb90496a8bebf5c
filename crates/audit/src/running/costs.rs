//! What a run will ask of its servers.

use std::{collections::BTreeMap, path::Path};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_core::{Result, Silent, Structure, words::count};
use whyso_http::{LlmSettings, Place, place_of};
use whyso_models::Source;
use whyso_narrators::Estimate;
use whyso_project::{Model, Plan};

use super::admission::require_check;
use crate::check::{Loaded, Setting, Work};

const UNCOUNTED: &str = "calls that can't be counted until the classifier has been asked";

const RECOMMENDER: &str = "the recommender";

/// What a whole run would send to one server. Replies that the project already holds, and items
/// that share their attributes, make the real figures smaller.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct ServerCost {
    /// Its name in the plan.
    pub name: String,
    /// Empty for a recommender that runs here, with no server.
    pub host: String,
    /// Whether the data stays on this machine. Null if a server there does not say.
    pub local: Option<bool>,
    /// Of the recommender, the histories that it scores. Null where it can't be told beforehand.
    pub calls: Option<f64>,
    pub prompt_tokens: f64,
    pub reply_tokens: f64,
    /// All of this in a sentence.
    pub sentence: String,
}

/// What running the plan afresh would ask of each server. No language model is called.
pub fn estimate_cost(plan: &Plan) -> Result<Vec<ServerCost>> {
    require_check(plan)?;
    if !plan.model_urls().is_empty() {
        // Reading the plan's inputs would already send a table's rows, and the other estimates rest on its answers.
        plan.validate()?;
        let narrators = plan.narrator.iter().filter_map(|(name, narrator)| Some((name, narrator.url.as_ref()?)));
        let responders = plan.responder.iter().filter_map(|(name, responder)| Some((name, responder.url.as_ref()?)));
        let others = narrators.chain(responders).map(|(name, url)| uncounted(name, host_of(url), None, UNCOUNTED));
        let llms = plan.llm.iter().map(|(name, llm)| uncounted(name, llm.host(), Some(llm), UNCOUNTED));
        return Ok(of_models(plan).into_iter().chain(others).chain(llms).collect());
    }
    let Loaded { inputs, works } = Loaded::read(plan, &Silent)?;
    costs(&Setting::new(plan, &inputs, Path::new(""), &Silent)?, works.iter().map(|(_, work)| work.as_ref()))
}

pub(super) fn costs<'a>(
    setting: &Setting<'_>,
    works: impl ExactSizeIterator<Item = &'a dyn Work>,
) -> Result<Vec<ServerCost>> {
    let mut by_name = BTreeMap::<String, Estimate>::new();
    let is_idle = works.len() == 0;
    // Only a model that Whyso can't see into answers every query itself.
    let opaque = match &setting.inputs.source {
        Source::Given(model) if matches!(model.structure(), Structure::Opaque) => Some(model.as_ref()),
        _ => None,
    };
    let mut queries = 0;
    for work in works {
        for (name, estimate) in work.cost(setting)? {
            let sum = by_name.entry(name).or_default();
            *sum = *sum + estimate;
        }
        queries += opaque.map_or(Ok(0), |model| work.queries(setting, model))?;
    }
    let mut costs = if is_idle { Vec::new() } else { of_models(setting.plan) };
    if let Some(table) = setting.plan.recommender.as_ref().filter(|_| opaque.is_some() && !is_idle) {
        costs.retain(|cost| cost.name != RECOMMENDER);
        costs.splice(..0, of_recommender(table.named_model(), queries));
    }
    let asked = by_name.into_iter().filter(|(_, estimate)| estimate.calls > 0.0);
    costs.extend(asked.filter_map(|(name, estimate)| {
        Some(cost(
            &name,
            setting.clients.host(&name)?,
            setting.plan.llm.get(&name),
            estimate_in_words(estimate),
            estimate,
        ))
    }));
    Ok(costs)
}

fn host_of(url: &str) -> String {
    LlmSettings { url: url.into(), ..LlmSettings::default() }.host()
}

/// Of the recommender and the classifiers that are behind URLs.
fn of_models(plan: &Plan) -> Vec<ServerCost> {
    let recommender = plan.recommender.iter().filter(|table| matches!(table.named_model(), Model::Url(_)));
    let histories = recommender.map(|table| (RECOMMENDER, &*table.model, "users' histories, many times over"));
    let rows = plan.model_urls().into_iter().map(|url| ("the classifier", url, "the table's rows, many times over"));
    histories.chain(rows).map(|(name, url, what)| uncounted(name, host_of(url), None, what)).collect()
}

fn of_recommender(model: Model<'_>, queries: usize) -> Option<ServerCost> {
    // Opening and vetting the model are not counted: under a thousand queries.
    let (estimate, about) = (Estimate { calls: queries as f64, ..Estimate::default() }, count(queries));
    if let Model::Url(url) = model {
        let host = host_of(url);
        let what = format!("users' histories: about {about} queries, up to 64 in a request");
        return Some(ServerCost {
            calls: (queries > 0).then_some(estimate.calls),
            ..cost(RECOMMENDER, host, None, what, estimate)
        });
    }
    (queries > 0).then(|| ServerCost {
        name: RECOMMENDER.into(),
        host: String::new(),
        local: Some(true),
        calls: Some(estimate.calls),
        prompt_tokens: 0.0,
        reply_tokens: 0.0,
        sentence: format!("The recommender will get about {about} queries, each a history to score."),
    })
}

fn uncounted(name: &str, host: String, llm: Option<&LlmSettings>, what: &str) -> ServerCost {
    ServerCost { calls: None, ..cost(name, host, llm, what.into(), Estimate::default()) }
}

fn estimate_in_words(Estimate { calls, prompt_tokens, reply_tokens }: Estimate) -> String {
    let [calls, prompt, reply] = [calls, prompt_tokens, reply_tokens].map(|number| count(number.ceil() as usize));
    match prompt_tokens == 0.0 {
        true => format!("up to {calls} calls"),
        false => format!("up to about {calls} calls, with {prompt} prompt and {reply} reply tokens"),
    }
}

fn cost(name: &str, host: String, llm: Option<&LlmSettings>, what: String, estimate: Estimate) -> ServerCost {
    let is_local = LlmSettings { url: format!("http://{host}"), ..LlmSettings::default() }.is_local();
    let (local, place) = match llm.map_or(if is_local { Place::ThisMachine } else { Place::Elsewhere }, place_of) {
        Place::ThisMachine => (Some(true), "on this machine"),
        Place::Elsewhere => (Some(false), "off this machine"),
        Place::OllamasCloud => (Some(false), "which Ollama runs in its cloud, off this machine"),
        Place::Unknown => (None, "which does not say where it runs the model"),
    };
    let Estimate { calls, prompt_tokens, reply_tokens } = estimate;
    let sentence = format!("{host} ({name}, {place}) will get {what}.");
    ServerCost { name: name.into(), host, local, calls: Some(calls.ceil()), prompt_tokens, reply_tokens, sentence }
}
