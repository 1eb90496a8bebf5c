//! A plan's `[concepts]` table.

use std::{collections::BTreeMap, path::Path};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_concepts::{BUILT_IN_WORLDS, Claim, MATCHES, Method};
use whyso_core::Result;
use whyso_http::is_model_name;
use whyso_project::{CheckPlan, Plan, each_once, known, paths, require, within};
use whyso_tables::ReadOptions;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct ConceptsPlan {
    /// A built-in world, a world's file, or a graph whose equations are fitted to `table`. By default, "cv".
    pub world: Option<String>,
    pub table: Option<String>,
    /// The node of such a graph that models predict.
    pub outcome: Option<String>,
    /// Real texts and edits of them, in place of a world.
    pub pairs: Option<String>,
    /// Who writes a world's texts: "rules" or a language model.
    pub renderer: String,
    /// How many texts to test, to give the explainers, and to train the model on.
    pub texts: Option<usize>,
    pub pool: Option<usize>,
    pub training: Option<usize>,
    /// For each test text of a world.
    pub changes: usize,
    /// The explained model: a built-in one, a language model, or a text classifier's folder or name on the hub.
    pub model: String,
    /// Those whose sensitivity stands beside its own.
    pub other_models: Vec<String>,
    pub methods: Vec<Method>,
    /// How many of the nearest texts matching takes. By default, the paper's three.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub matches: Option<usize>,
    /// The language model that edits texts for `cf-gen`.
    pub editor: Option<String>,
    /// The encoder that the trainer fine-tunes. Without one, a small network stands in.
    pub fine_tune: Option<String>,
    pub epochs: usize,
    /// The encoders of `st-match` and `pt-match`.
    pub sentence_encoder: String,
    pub pretrained_encoder: Option<String>,
    /// What vendors say, by their names.
    pub claims: BTreeMap<String, Claim>,
    /// How to read `pairs` or `table`.
    pub read: ReadOptions,
}

impl Default for ConceptsPlan {
    fn default() -> Self {
        Self {
            world: None,
            table: None,
            outcome: None,
            pairs: None,
            renderer: Self::RULES.into(),
            texts: None,
            pool: None,
            training: None,
            changes: 3,
            model: Self::NETWORK.into(),
            other_models: Vec::new(),
            methods: Method::OFFLINE.into(),
            matches: None,
            editor: None,
            fine_tune: None,
            epochs: 3,
            sentence_encoder: "Xenova/all-MiniLM-L6-v2".into(),
            pretrained_encoder: None,
            claims: BTreeMap::new(),
            read: ReadOptions::default(),
        }
    }
}

/// Whether a name can only have been meant as a built-in one.
fn is_bare(name: &str) -> bool {
    !name.contains(['.', '/', '\\'])
}

impl ConceptsPlan {
    pub(crate) const RULES: &str = "rules";
    pub(crate) const NETWORK: &str = "network";
    pub(crate) const LOGISTIC: &str = "logistic";
    pub(crate) const FINE_TUNED: &str = "fine-tuned";
    const BUILT_IN: [&str; 3] = [Self::NETWORK, Self::LOGISTIC, Self::FINE_TUNED];

    pub(crate) fn world(&self) -> &str {
        self.world.as_deref().unwrap_or(BUILT_IN_WORLDS[0].0)
    }

    pub(crate) fn matches(&self) -> usize {
        self.matches.unwrap_or(MATCHES)
    }

    /// In how many folds all pairs can be tested, unless a model needs some of them to learn from. Each fold
    /// tunes its own encoders, so fine-tuning gets the fewest.
    pub(crate) fn folds(&self) -> Option<usize> {
        let learns = self.models().any(|name| Self::BUILT_IN.contains(&name.as_str()));
        (!learns).then_some(if self.fine_tune.is_some() { 2 } else { 5 })
    }

    /// The explained one first.
    pub(crate) fn models(&self) -> impl Iterator<Item = &String> {
        [&self.model].into_iter().chain(&self.other_models)
    }
}

/// The language models that the check calls.
pub(crate) fn servers(plan: &Plan) -> Result<Vec<String>> {
    let table = settings(plan)?;
    let editor = table.editor.iter().filter(|_| table.methods.iter().any(|method| method.edits()));
    let named: Vec<&String> = table.models().chain([&table.renderer]).chain(editor).collect();
    Ok(plan.llm.keys().filter(|name| named.contains(name)).cloned().collect())
}

/// The methods in which a small network takes a fine-tuned transformer's place.
pub(crate) fn stand_ins(table: &ConceptsPlan) -> Vec<String> {
    let tuned = table.methods.iter().filter(|method| method.is_tuned() && table.fine_tune.is_none());
    tuned.map(|method| method.name().into()).collect()
}

pub(crate) fn settings(plan: &Plan) -> Result<&ConceptsPlan> {
    plan.checks.get()
}

impl CheckPlan for ConceptsPlan {
    fn validate(&self, plan: &Plan) -> Result<()> {
        let servers: Vec<String> = plan.llm.keys().cloned().collect();
        if let Some(pairs) = &self.pairs {
            require(!pairs.is_empty(), "`pairs` names no file.", "Give CEBaB's zip file, or a table of texts.")?;
            let is_alone =
                self.world.is_none() && self.table.is_none() && self.outcome.is_none() && self.renderer == Self::RULES;
            let message = "[concepts] has `pairs`, and also `world`, `table`, `outcome` or `renderer`.";
            require(is_alone, message, "Real pairs take the place of a world. Keep one or the other.")?;
        }
        require(!self.world().is_empty(), "`world` names no file.", "Give one, or a built-in world.")?;
        if is_bare(self.world()) {
            known("world", self.world(), &BUILT_IN_WORLDS.map(|(name, _)| name.into()))?;
        }
        known("renderer", &self.renderer, &[&[Self::RULES.into()], &servers[..]].concat())?;
        for (key, size, least) in [("texts", self.texts, 1), ("pool", self.pool, 3), ("training", self.training, 3)] {
            size.into_iter().try_for_each(|size| within(key, size, least, 100_000))?;
        }
        within("changes", self.changes, 1, 32)?;
        within("matches", self.matches(), 1, 100_000)?;
        within("epochs", self.epochs, 1, 100)?;

        let labels: Vec<String> = self.models().map(|name| paths::file_name(Path::new(name))).collect();
        each_once("other_models", labels.iter().map(String::as_str))?;
        for name in self.models() {
            let hint = "Give its folder, or put a language model in an [llm.NAME] table and give that name.";
            require(!name.is_empty() && !name.contains("://"), format!("{name:?} can't be a model of texts."), hint)?;
        }
        let needs = |is_needed: bool, given: bool, what: &str, hint: &str| {
            require(!is_needed || given, format!("{what}, and [concepts] names none."), hint)
        };
        needs(
            self.models().any(|name| name == Self::FINE_TUNED),
            self.fine_tune.is_some(),
            "The model \"fine-tuned\" needs an encoder to start from",
            "Set `fine_tune`, such as to \"sentence-transformers/all-MiniLM-L6-v2\".",
        )?;
        needs(
            self.methods.contains(&Method::PtMatch),
            self.fine_tune.is_some() || self.pretrained_encoder.is_some(),
            "pt-match needs an encoder",
            "Set `pretrained_encoder`, such as to \"distilbert/distilbert-base-uncased\", or `fine_tune`, whose model then serves untuned.",
        )?;
        needs(
            self.methods.iter().any(|method| method.edits()),
            self.editor.is_some(),
            "cf-gen needs a language model",
            "Set `editor` to the name of an [llm.NAME] table.",
        )?;
        self.editor.iter().try_for_each(|name| known("language model", name, &servers))?;
        each_once("methods", self.methods.iter().map(|method| method.name()))?;
        self.claims.keys().try_for_each(|name| {
            let is_free = !name.trim().is_empty() && Method::ALL.iter().all(|(_, method, _)| method != name);
            require(is_free, format!("A claim can't be called \"{name}\"."), "Name it after its vendor.")
        })
    }

    /// `servers` holds the names of the plan's language models.
    fn paths_mut(&mut self, servers: &[String]) -> Vec<&mut String> {
        let world = self.world.iter_mut().filter(|world| BUILT_IN_WORLDS.iter().all(|(name, _)| name != world));
        let models = [&mut self.model].into_iter().chain(&mut self.other_models);
        let models = models.filter(|name| !Self::BUILT_IN.contains(&name.as_str()) && !servers.contains(name));
        let encoders =
            [&mut self.sentence_encoder].into_iter().chain(&mut self.pretrained_encoder).chain(&mut self.fine_tune);
        let files = world.chain(&mut self.table).chain(&mut self.pairs);
        files.chain(models.chain(encoders).filter(|name| !is_model_name(name))).collect()
    }

    /// "models/mine" is a folder if there is one, and else a model's name on the hub.
    fn find_folders(&mut self, beside: &Path) {
        let encoders =
            [&mut self.sentence_encoder].into_iter().chain(&mut self.pretrained_encoder).chain(&mut self.fine_tune);
        let models = [&mut self.model].into_iter().chain(&mut self.other_models);
        for name in models.chain(encoders).filter(|name| is_model_name(name) && beside.join(&**name).is_dir()) {
            name.insert_str(0, "./");
        }
    }

    /// The encoders in use that are known by their names on the hub alone.
    fn unhashed_models(&self) -> Vec<String> {
        let sentences = Some(&self.sentence_encoder).filter(|_| self.methods.contains(&Method::StMatch));
        let pretrained = self.pretrained_encoder.as_ref().filter(|_| self.methods.contains(&Method::PtMatch));
        sentences
            .into_iter()
            .chain(pretrained)
            .chain(&self.fine_tune)
            .filter(|name| is_model_name(name))
            .cloned()
            .collect()
    }

    fn always_writes(&self, key: &str) -> bool {
        key == "model"
    }

    fn stand_in(&self) -> Option<&'static str> {
        Self::BUILT_IN.contains(&self.model.as_str()).then_some("text model")
    }

    fn stand_in_subjects(&self) -> Vec<String> {
        stand_ins(self)
    }
}
