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
    let mut costs = Vec::new();
    if let (Some(Model::Url(url)), false) =
        (setting.plan.recommender.as_ref().map(|table| table.named_model()), is_idle)
    {
        costs.push(cost(
            "the recommender",
            LlmSettings { url: url.into(), ..LlmSettings::default() }.host(),
            None,
            None,
        ));
    }
    let asked = by_name.into_iter().filter(|(_, estimate)| estimate.calls > 0.0);
    costs.extend(asked.filter_map(|(name, estimate)| {
        Some(cost(&name, setting.clients.host(&name)?, setting.plan.llm.get(&name), Some(estimate)))
    }));
    Ok(costs)
}

fn cost(name: &str, host: String, llm: Option<&LlmSettings>, estimate: Option<Estimate>) -> ServerCost {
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
        None => "users' histories, many times over".into(),
        Some(_) if prompt_tokens == 0.0 => format!("up to {} calls", rounded(calls)),
        Some(_) => format!(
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
        calls: estimate.map(|_| calls.ceil()),
        prompt_tokens,
        reply_tokens,
        sentence,
    }
}
