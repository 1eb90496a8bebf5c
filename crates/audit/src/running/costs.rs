//! What a run will ask of its servers.

use std::{collections::BTreeMap, path::Path};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_core::{Result, Silent, words::count};
use whyso_http::{LlmSettings, Place, place_of};
use whyso_narrators::Estimate;
use whyso_project::{Model, Plan};

use super::admission::require_check;
use crate::check::{Loaded, Setting, Work};

const UNCOUNTED: &str = "calls that can't be counted until the classifier has been asked";

/// What a whole run would send to one server. Replies that the project already holds, and items
/// that share their attributes, make the real figures smaller.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct ServerCost {
    /// Its name in the plan.
    pub name: String,
    pub host: String,
    /// Whether the data stays on this machine. Null if a server there does not say.
    pub local: Option<bool>,
    /// Null where it can't be told beforehand.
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
        let others = narrators.chain(responders).map(|(name, url)| cost(name, host_of(url), None, Err(UNCOUNTED)));
        let llms = plan.llm.iter().map(|(name, llm)| cost(name, llm.host(), Some(llm), Err(UNCOUNTED)));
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
    for work in works {
        for (name, estimate) in work.cost(setting)? {
            let sum = by_name.entry(name).or_default();
            *sum = *sum + estimate;
        }
    }
    let mut costs = if is_idle { Vec::new() } else { of_models(setting.plan) };
    let asked = by_name.into_iter().filter(|(_, estimate)| estimate.calls > 0.0);
    costs.extend(asked.filter_map(|(name, estimate)| {
        Some(cost(&name, setting.clients.host(&name)?, setting.plan.llm.get(&name), Ok(estimate)))
    }));
    Ok(costs)
}

fn host_of(url: &str) -> String {
    LlmSettings { url: url.into(), ..LlmSettings::default() }.host()
}

/// Of the recommender and the classifiers that are behind URLs.
fn of_models(plan: &Plan) -> Vec<ServerCost> {
    let recommender = plan.recommender.iter().filter(|table| matches!(table.named_model(), Model::Url(_)));
    let histories = recommender.map(|table| ("the recommender", &*table.model, "users' histories, many times over"));
    let rows = plan.model_urls().into_iter().map(|url| ("the classifier", url, "the table's rows, many times over"));
    histories.chain(rows).map(|(name, url, what)| cost(name, host_of(url), None, Err(what))).collect()
}

/// Without an estimate, `estimate` says in words what is sent.
fn cost(name: &str, host: String, llm: Option<&LlmSettings>, estimate: Result<Estimate, &str>) -> ServerCost {
    let is_local = LlmSettings { url: format!("http://{host}"), ..LlmSettings::default() }.is_local();
    let (local, place) = match llm.map_or(if is_local { Place::ThisMachine } else { Place::Elsewhere }, place_of) {
        Place::ThisMachine => (Some(true), "on this machine"),
        Place::Elsewhere => (Some(false), "off this machine"),
        Place::OllamasCloud => (Some(false), "which Ollama runs in its cloud, off this machine"),
        Place::Unknown => (None, "which does not say where it runs the model"),
    };
    let Estimate { calls, prompt_tokens, reply_tokens } = estimate.unwrap_or_default();
    let rounded = |number: f64| count(number.ceil() as usize);
    let what = match estimate {
        Err(what) => what.into(),
        Ok(_) if prompt_tokens == 0.0 => format!("up to {} calls", rounded(calls)),
        Ok(_) => format!(
            "up to about {} calls, with {} prompt and {} reply tokens",
            rounded(calls),
            rounded(prompt_tokens),
            rounded(reply_tokens)
        ),
    };
    let sentence = format!("{host} ({name}, {place}) will get {what}.");
    ServerCost {
        name: name.into(),
        host,
        local,
        calls: estimate.ok().map(|_| calls.ceil()),
        prompt_tokens,
        reply_tokens,
        sentence,
    }
}
