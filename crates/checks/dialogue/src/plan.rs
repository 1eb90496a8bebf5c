//! A plan's `[dialogue]`  table.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_core::Result;
use whyso_dialogue::{Correction, PEOPLE, PLANTED, Taxonomy};
use whyso_http::is_model_name;
use whyso_project::{CheckPlan, Plan, each_once, known, require, within};
use whyso_tables::{Kind, ReadOptions};

pub(crate) const TF_IDF: &str = "tf-idf";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct DialoguePlan {
    pub dialogues: String,
    /// What teaches the annotator. By default, the labels of `dialogues`, by folds.
    pub labelled: Option<String>,
    pub responders: Vec<String>,
    /// How many dialogues to audit, as a seeded sample. By default, all.
    pub sample: Option<usize>,
    /// "inspired", "iard" or a file. By default, whichever the labels belong to.
    pub taxonomy: Option<String>,
    /// "tf-idf", "people", a language model of the plan, or the folder of a text model.
    pub annotator: String,
    pub hard_negatives: bool,
    /// An encoder to fine-tune as the pair classifier: its name on the hub, or its folder.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub pair_encoder: Option<String>,
    /// How many turns, of either side, a responder is shown. By default, all.
    pub context_turns: Option<usize>,
    /// The longest reply that a language model may write.
    pub reply_tokens: u32,
    /// A table of which reply people found better.
    pub preferences: Option<String>,
    /// The dialogues are not real people's. Their raters may be.
    pub simulated: bool,
    pub corrections: Vec<Correction>,
    pub read: DialogueRead,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct DialogueRead {
    pub dialogues: ReadOptions,
    pub labelled: ReadOptions,
    pub preferences: ReadOptions,
}

impl Default for DialoguePlan {
    fn default() -> Self {
        Self {
            dialogues: String::new(),
            labelled: None,
            responders: Vec::new(),
            sample: None,
            taxonomy: None,
            annotator: TF_IDF.into(),
            hard_negatives: true,
            pair_encoder: None,
            context_turns: None,
            reply_tokens: 200,
            preferences: None,
            simulated: false,
            corrections: Vec::new(),
            read: DialogueRead::default(),
        }
    }
}

impl DialoguePlan {
    /// The annotator, if it is no built-in one and none of these language models.
    pub(crate) fn annotator_folder(&self, llms: &[String]) -> Option<&str> {
        Some(self.annotator.as_str()).filter(|name| ![TF_IDF, PEOPLE].contains(name) && !llms.contains(&self.annotator))
    }
}

pub(crate) fn table(plan: &Plan) -> Result<&DialoguePlan> {
    plan.checks.get()
}

impl CheckPlan for DialoguePlan {
    fn validate(&self, plan: &Plan) -> Result<()> {
        require(
            !self.dialogues.is_empty(),
            "[dialogue] names no `dialogues`.",
            "Give the path of a file of conversations with a human recommender.",
        )?;
        require(
            !self.annotator.is_empty(),
            "`annotator` is empty.",
            "Leave it out, or name a language model or a text model's folder.",
        )?;
        require(
            self.pair_encoder.as_deref() != Some(""),
            "`pair_encoder` is empty.",
            "Leave it out, or give an encoder's name on the hub or its folder.",
        )?;
        each_once("responders", self.responders.iter().map(String::as_str))?;
        let own = plan.llm.keys().chain(plan.responder.keys()).cloned();
        let names: Vec<String> = own.chain(PLANTED.map(|(name, ..)| name.into())).collect();
        self.responders.iter().try_for_each(|name| known("responder", name, &names))?;
        for (name, ..) in PLANTED.iter().filter(|(.., share)| 0.0 < *share && *share < 1.0) {
            require(
                self.annotator != PEOPLE || !self.responders.iter().any(|responder| responder == name),
                format!("With `annotator = \"people\"`, {name} would be scored on the person's own replies alone."),
                "Choose another annotator, or take the planted mixtures out of `responders`.",
            )?;
        }
        self.sample.iter().try_for_each(|&count| within("sample", count, 1, 10_000_000))?;
        self.context_turns.iter().try_for_each(|&count| within("context_turns", count, 1, 10_000))?;
        within("reply_tokens", self.reply_tokens as usize, 1, 100_000)
    }

    fn paths_mut(&mut self, llms: &[String]) -> Vec<&mut String> {
        let annotator = self.annotator_folder(llms).is_some().then_some(&mut self.annotator);
        let taxonomy = self.taxonomy.as_mut().filter(|name| Taxonomy::built_in(name).is_none());
        [&mut self.dialogues]
            .into_iter()
            .chain(&mut self.labelled)
            .chain(&mut self.preferences)
            .chain(taxonomy)
            .chain(annotator)
            .chain(self.pair_encoder.as_mut().filter(|name| !is_model_name(name)))
            .collect()
    }

    fn label_files_mut(&mut self) -> Option<&mut String> {
        self.preferences.as_mut()
    }

    fn put_file(&mut self, kind: Kind, file: &str) -> Option<&mut ReadOptions> {
        (kind == Kind::Dialogues).then(|| {
            self.dialogues = file.into();
            &mut self.read.dialogues
        })
    }

    fn is_simulated(&self) -> bool {
        self.simulated
    }
}
