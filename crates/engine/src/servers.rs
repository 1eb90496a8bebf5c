//! What a run will ask of its servers, and the editing of their prompts.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use whyso_core::{Fingerprint, Result};
use whyso_http::{LlmSettings, Place, place_of};
use whyso_narrators::{BUILT_IN_PROMPTS, Estimate, Prompts};

use crate::{
    api::{PromptText, ServerCost},
    checks::{Kind, Setting, cast::read_prompt},
    paths,
    plan::Model,
    store::Store,
    words::count,
};

pub(crate) fn costs(setting: &Setting<'_>, kinds: &[&Kind]) -> Result<Vec<ServerCost>> {
    let mut by_name = BTreeMap::<String, Estimate>::new();
    for kind in kinds {
        for (name, estimate) in (kind.cost)(setting)? {
            let sum = by_name.entry(name).or_default();
            *sum = *sum + estimate;
        }
    }
    let mut costs = Vec::new();
    if let (Some(Model::Url(url)), false) =
        (setting.plan.recommender.as_ref().map(|table| table.named_model()), kinds.is_empty())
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
        Some(cost(&name, setting.cast.host(&name)?, setting.plan.llm.get(&name), Some(estimate)))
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

pub(crate) fn prompts(settings: &LlmSettings) -> Result<Vec<PromptText>> {
    let prompt = |&(name, built_in): &(&str, &str)| {
        let path = settings.prompts.get(name).map(PathBuf::from);
        let text = path.as_deref().map_or_else(|| Ok(built_in.into()), read_prompt)?;
        Ok(PromptText { name: name.into(), text, built_in: built_in.into(), path })
    };
    BUILT_IN_PROMPTS.iter().map(prompt).collect()
}

/// Each text gets a file of its own, so that the prompt of an earlier run is never overwritten.
pub(crate) fn save_prompt(project: &Path, name: &str, text: &str) -> Result<PathBuf> {
    Prompts::new(&BTreeMap::from([(name.into(), text.into())]))?;
    let folder = Store::open(project)?.folder().join("prompts");
    let path = folder.join(format!("{name}-{}.txt", &Fingerprint::new("prompt").with(text).finish()[..8]));
    paths::make_folder(&folder)?;
    paths::write_bytes(&path, text.as_bytes())?;
    Ok(path)
}
