//! The narrators and judges that a plan can name: built in, language models and endpoints.

use std::{
    collections::BTreeMap,
    path::Path,
    sync::{Arc, atomic::AtomicBool},
};

use serde_json::{Value, json};
use whyso_core::{CallLog, Catalogue, Choice, Error, Fingerprint, Judge, Narrator, Result};
use whyso_http::{Budget, HttpNarrator, HttpResponder, LlmClient, LlmSettings, NarrateFrom};
use whyso_narrators::{
    BUILT_IN_PROMPTS, Estimate, LlmJudge, LlmNarrator, PLANTED, Prompts, RulesJudge, RulesNarrator, planted,
};
use whyso_project::{Plan, ProjectCalls, RULES};

use crate::{recommender::Inputs, trained::Trained};

/// How many calls an endpoint is given at once.
const ENDPOINT_CONCURRENCY: usize = 4;

pub fn built_in_narrators() -> Vec<Choice> {
    let rules = (
        RULES,
        "Searches attribute values and ranges for the sentence that best fits the causes. Needs no language model.",
    );
    [rules].iter().chain(PLANTED).map(|&(name, description)| Choice::new(name, description)).collect()
}

pub fn built_in_judges() -> Vec<Choice> {
    vec![Choice::new(
        RULES,
        "Reads the attributes and years that a sentence names, and abstains on what it can't read.",
    )]
}

/// Logs are among these, though they can't be asked about an edited history.
pub fn narrator_names(plan: &Plan) -> Vec<String> {
    let own = plan.llm.keys().chain(plan.narrator.keys()).cloned();
    built_in_narrators().into_iter().map(|choice| choice.name).chain(own).collect()
}

/// One `[llm.NAME]`, in both of its roles. They share a client, and so its limits.
struct Llm {
    settings: LlmSettings,
    client: Arc<LlmClient>,
    narrator: Arc<LlmNarrator>,
    judge: Arc<LlmJudge>,
    /// The fingerprint of its prompts' texts.
    prompts: String,
}

/// Making them calls no server and opens no project.
pub struct Clients {
    catalogue: Arc<Catalogue>,
    llms: BTreeMap<String, Llm>,
    endpoints: BTreeMap<String, (String, Arc<HttpNarrator>)>,
    responders: BTreeMap<String, Arc<HttpResponder>>,
    pub budget: Arc<Budget>,
}

impl Clients {
    pub fn new(plan: &Plan, inputs: &Inputs, project: &Path, cancelled: Arc<AtomicBool>) -> Result<Self> {
        Self::of(plan, inputs.catalogue.clone(), Arc::new(ProjectCalls::new(project)), cancelled)
    }

    /// For any catalogue.
    pub fn of(
        plan: &Plan,
        catalogue: Arc<Catalogue>,
        calls: Arc<dyn CallLog>,
        cancelled: Arc<AtomicBool>,
    ) -> Result<Self> {
        let budget = Arc::new(Budget::new(plan.limits.calls.map(Into::into), plan.limits.tokens.map(Into::into)));
        let (mut llms, mut endpoints) = (BTreeMap::new(), BTreeMap::new());
        for (name, settings) in &plan.llm {
            let texts = prompt_texts(settings)?;
            let prompts = Prompts::new(&texts)?;
            let client = Arc::new(LlmClient::new(name, settings, calls.clone(), budget.clone(), cancelled.clone())?);
            let narrator = match settings.narrate_from {
                NarrateFrom::Causes => LlmNarrator::from_causes(client.clone(), catalogue.clone(), &prompts),
                NarrateFrom::History => LlmNarrator::from_history(client.clone(), catalogue.clone(), &prompts),
            };
            let judge =
                LlmJudge::new(client.clone(), catalogue.clone(), &prompts, settings.grading, settings.margin_threshold);
            let prompts = Fingerprint::new("prompts").with_json(&(BUILT_IN_PROMPTS, texts)).finish();
            llms.insert(
                name.clone(),
                Llm {
                    settings: settings.clone(),
                    client,
                    narrator: Arc::new(narrator),
                    judge: Arc::new(judge),
                    prompts,
                },
            );
        }
        for (name, url) in plan.narrator.iter().filter_map(|(name, narrator)| Some((name, narrator.url.as_ref()?))) {
            let narrator =
                HttpNarrator::new(name, url, catalogue.clone(), calls.clone(), budget.clone(), cancelled.clone())?;
            endpoints.insert(
                name.clone(),
                (url.clone(), Arc::new(narrator.narrating_from(plan.narrator[name].narrate_from))),
            );
        }
        let mut responders = BTreeMap::new();
        for (name, url) in plan.responder.iter().filter_map(|(name, responder)| Some((name, responder.url.as_ref()?))) {
            let responder = HttpResponder::new(name, url, calls.clone(), budget.clone(), cancelled.clone())?;
            responders.insert(name.clone(), Arc::new(responder));
        }
        Ok(Self { catalogue, llms, endpoints, responders, budget })
    }

    pub fn narrator(&self, name: &str) -> Result<Arc<dyn Narrator>> {
        if let Some(llm) = self.llms.get(name) {
            return Ok(llm.narrator.clone());
        }
        if let Some((_, endpoint)) = self.endpoints.get(name) {
            return Ok(endpoint.clone());
        }
        match name {
            RULES => Ok(Arc::new(RulesNarrator::new(self.catalogue.clone()))),
            _ => planted(name, self.catalogue.clone()).map(Arc::from).ok_or_else(|| missing("narrator", name)),
        }
    }

    pub fn judge(&self, name: &str) -> Result<Arc<dyn Judge>> {
        match (name, self.llms.get(name)) {
            (RULES, _) => Ok(Arc::new(RulesJudge::new(self.catalogue.clone()))),
            (_, Some(llm)) => Ok(llm.judge.clone()),
            (folder, None) => {
                let trained = Trained::open(Path::new(folder))?.ok_or_else(|| missing("judge", name))?;
                Ok(Arc::new(trained.load(self.catalogue.clone())?))
            }
        }
    }

    pub fn llm(&self, name: &str) -> Option<(&Arc<LlmNarrator>, &Arc<LlmJudge>)> {
        self.llms.get(name).map(|llm| (&llm.narrator, &llm.judge))
    }

    pub fn language_model(&self, name: &str) -> Result<Arc<LlmClient>> {
        self.llms.get(name).map(|llm| llm.client.clone()).ok_or_else(|| missing("language model", name))
    }

    /// Sentences on the language models that have had to be asked otherwise than their settings say.
    pub fn notes(&self) -> Vec<String> {
        let notes =
            self.llms.iter().flat_map(|(name, llm)| llm.client.notes().into_iter().map(move |note| (name, note)));
        notes.map(|(name, note)| format!("The language model {name} {note}.")).collect()
    }

    /// A responder that is an endpoint.
    pub fn responder(&self, name: &str) -> Result<Arc<HttpResponder>> {
        self.responders.get(name).cloned().ok_or_else(|| missing("responder", name))
    }

    /// All but its name that decides what a narrator or judge says, for a check's fingerprint.
    pub fn identity(&self, name: &str) -> Value {
        let llm = self.llms.get(name).map(|llm| (llm.settings.identity(), &llm.prompts));
        // Projects file a judge's calibrations under this, so its shape is fixed.
        json!([llm, self.endpoints.get(name).map(|(url, narrator)| (url, narrator.uses_causes())), null])
    }

    /// The host that a narrator or judge sends data to, if any.
    pub fn host(&self, name: &str) -> Option<String> {
        let endpoint = || self.endpoints.get(name).map(|(_, endpoint)| endpoint.host());
        self.llms
            .get(name)
            .map(|llm| llm.settings.host())
            .or_else(endpoint)
            .or_else(|| Some(self.responders.get(name)?.host()))
    }

    /// What one narration costs. Nothing, for a narrator that makes no calls.
    pub fn narration_cost(&self, name: &str) -> Estimate {
        let endpoint =
            || Estimate { calls: f64::from(u8::from(self.endpoints.contains_key(name))), ..Estimate::default() };
        self.llms.get(name).map_or_else(endpoint, |llm| llm.narrator.estimate())
    }

    /// What grading one text for quality, and for its fit to `items` items, costs.
    pub fn grading_cost(&self, name: &str, items: f64) -> Estimate {
        self.llms
            .get(name)
            .map(|llm| llm.judge.estimate_fit() * items + llm.judge.estimate_quality())
            .unwrap_or_default()
    }

    /// How many cases should be under way at once to keep every server busy.
    pub fn workers(&self) -> usize {
        let calls: usize = self.llms.values().map(|llm| llm.settings.concurrency as usize).sum();
        (calls + ENDPOINT_CONCURRENCY * (self.endpoints.len() + self.responders.len()))
            .min(256)
            .max(rayon::current_num_threads())
    }
}

fn missing(role: &str, name: &str) -> Error {
    Error::not_found(format!("The plan has no {role} called \"{name}\"."), "Choose one that it names.")
}

/// The texts of the files that replace built-in prompts, by the prompt's name.
fn prompt_texts(settings: &LlmSettings) -> Result<BTreeMap<String, String>> {
    settings.prompts.iter().map(|(name, path)| Ok((name.clone(), read_prompt(Path::new(path))?))).collect()
}

pub fn read_prompt(path: &Path) -> Result<String> {
    whyso_tables::read_text(path)
}
