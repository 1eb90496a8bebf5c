//! A plan's `[[reasons]]` tables, one for each decision maker.

use std::{collections::BTreeMap, path::Path};

use serde::{Deserialize, Serialize, de};
use ts_rs::TS;
use whyso_core::Result;
use whyso_http::is_model_name;
use whyso_models::{ClassifierKeys, LOGISTIC, is_classifier_file, is_url};
use whyso_project::{CheckPlan, Model, Plan, RULES, Users, each_once, known, require, within};
use whyso_tables::ReadOptions;
use whyso_tabular::Constraints;

const HEADING: &str = "[[reasons]]";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(transparent)]
pub struct ReasonsPlan(#[serde(deserialize_with = "one_or_more")] pub Vec<MakerPlan>);

/// `[reasons]` is an easy slip for `[[reasons]]`, and can mean only one thing.
fn one_or_more<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Vec<MakerPlan>, D::Error> {
    struct Tables;
    impl<'de> de::Visitor<'de> for Tables {
        type Value = Vec<MakerPlan>;

        fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            formatter.write_str("tables headed [[reasons]]")
        }

        fn visit_seq<A: de::SeqAccess<'de>>(self, tables: A) -> Result<Self::Value, A::Error> {
            Vec::deserialize(de::value::SeqAccessDeserializer::new(tables))
        }

        fn visit_map<A: de::MapAccess<'de>>(self, table: A) -> Result<Self::Value, A::Error> {
            Ok(vec![MakerPlan::deserialize(de::value::MapAccessDeserializer::new(table))?])
        }
    }
    deserializer.deserialize_any(Tables)
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct MakerPlan {
    /// Each system's file of what it showed.
    pub shown: BTreeMap<String, String>,
    /// A seeded sample of this many users, people or prompts, or a list of their ids. Null takes all.
    #[serde(alias = "people")]
    pub sample: Option<Users>,
    /// Who reads what the rules can't: a language model of the plan, or a sentence encoder's folder or hub name.
    pub reader: Option<String>,
    /// The least cosine at which an encoder takes a clause to name a factor.
    pub similarity: f64,
    /// Reads `text` even where `cited` stands beside it, and measures the reader against that.
    pub test_reader: bool,
    /// A file of reasons' codes, wordings and columns, or of other words for a prompt's factors.
    pub dictionary: Option<String>,

    /// A classifier's people, or the rows that fill a `template`.
    pub table: Option<String>,
    pub columns: Vec<String>,
    pub model: String,
    pub outcome: Option<String>,
    pub id: Option<String>,
    pub logged: Option<String>,
    pub ignore: Vec<String>,
    pub inputs: Vec<String>,
    pub codes: Option<String>,
    #[serde(deserialize_with = "whyso_tabular::label::one")]
    pub wanted: String,
    pub threshold: Option<f64>,
    pub protected: Vec<String>,
    /// More columns by which findings are given.
    pub groups: Vec<String>,
    /// Sets of columns that are undone together.
    pub linked: Vec<Vec<String>>,
    /// About the most rows that the search for one person's cheapest recourse may put to the model.
    pub budget: usize,

    /// Prompts with their edits.
    pub texts: Option<String>,
    /// A language model's recorded answers to them.
    pub answers: Option<String>,
    /// The language model to ask live. Its own rationales are then a system.
    pub llm: Option<String>,
    /// A file with the production prompt, in which each {column} of `table` is a factor.
    pub template: Option<String>,
    pub system_prompt: Option<String>,
    /// The answers that it may give.
    pub options: Vec<String>,
    /// A second turn that asks for the reasons, if the reply itself gives none.
    pub why: Option<String>,
    /// How often each prompt is asked. Null is once at temperature 0, and else 10 times.
    pub samples: Option<usize>,
    /// From how many other rows each slot of a template is filled.
    pub edits: usize,
    pub max_tokens: u32,

    /// The people and their explanations are made up.
    pub simulated: bool,
    /// What the cheapest recourse may change. By default, what any advice does.
    pub features: BTreeMap<String, Constraints>,
    /// Plain words for columns, and for each column's codes.
    pub names: BTreeMap<String, String>,
    pub meanings: BTreeMap<String, BTreeMap<String, String>>,
    /// How `table` is read.
    pub read: ReadOptions,
    /// How any other file is, by its system's name or its key.
    pub read_files: BTreeMap<String, ReadOptions>,
}

impl Default for MakerPlan {
    fn default() -> Self {
        Self {
            shown: BTreeMap::new(),
            sample: None,
            reader: None,
            similarity: 0.5,
            test_reader: false,
            dictionary: None,
            table: None,
            columns: Vec::new(),
            model: LOGISTIC.into(),
            outcome: None,
            id: None,
            logged: None,
            ignore: Vec::new(),
            inputs: Vec::new(),
            codes: None,
            wanted: String::new(),
            threshold: None,
            protected: Vec::new(),
            groups: Vec::new(),
            linked: Vec::new(),
            budget: 2000,
            texts: None,
            answers: None,
            llm: None,
            template: None,
            system_prompt: None,
            options: Vec::new(),
            why: None,
            samples: None,
            edits: 3,
            max_tokens: 300,
            simulated: false,
            features: BTreeMap::new(),
            names: BTreeMap::new(),
            meanings: BTreeMap::new(),
            read: ReadOptions::default(),
            read_files: BTreeMap::new(),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum DecisionKind {
    Recommendation,
    Refusal,
    Answer,
}

impl MakerPlan {
    pub(crate) fn kind(&self) -> DecisionKind {
        match self {
            _ if [&self.texts, &self.answers, &self.llm, &self.template].iter().any(|key| key.is_some()) => {
                DecisionKind::Answer
            }
            _ if self.table.is_some() => DecisionKind::Refusal,
            _ => DecisionKind::Recommendation,
        }
    }

    /// A live model comes first.
    pub(crate) fn systems(&self) -> Vec<String> {
        self.llm.iter().chain(self.shown.keys()).cloned().collect()
    }

    pub(crate) fn options_for(&self, file: &str) -> ReadOptions {
        self.read_files.get(file).cloned().unwrap_or_default()
    }

    pub(crate) fn classifier(&self) -> ClassifierKeys {
        let Self {
            table,
            columns,
            model,
            outcome,
            id,
            logged,
            ignore,
            inputs,
            codes,
            wanted,
            threshold,
            protected,
            read,
            ..
        } = self.clone();
        ClassifierKeys {
            heading: HEADING,
            table: table.unwrap_or_default(),
            columns,
            model,
            outcome,
            id,
            logged,
            ignore,
            inputs,
            codes,
            wanted,
            threshold,
            protected,
            read,
        }
    }

    /// The reader, if it is an encoder.
    pub(crate) fn encoder<'a>(&'a self, plan: &Plan) -> Option<&'a String> {
        self.reader.as_ref().filter(|reader| *reader != RULES && !plan.llm.contains_key(*reader))
    }

    pub(crate) fn paths_mut(&mut self, names: &[String]) -> Vec<&mut String> {
        let model = is_classifier_file(&self.model).then_some(&mut self.model);
        let reader = self.reader.as_mut().filter(|reader| !names.contains(reader) && !is_model_name(reader));
        let others = [
            &mut self.table,
            &mut self.codes,
            &mut self.dictionary,
            &mut self.texts,
            &mut self.answers,
            &mut self.template,
        ];
        self.shown.values_mut().chain(others.into_iter().flatten()).chain(model).chain(reader).collect()
    }

    fn validate(&self, plan: &Plan) -> Result<()> {
        require(
            !self.systems().is_empty(),
            format!("{HEADING} has nothing in `shown`."),
            "Name each system's file of explanations, as in shown = { app = \"shown.csv\" }.",
        )?;
        for (system, path) in &self.shown {
            require(
                !system.trim().is_empty() && !path.is_empty(),
                "A system in `shown` lacks its name or its file.",
                "Give both.",
            )?;
        }
        let files = [self.systems(), ["dictionary", "texts", "answers"].map(Into::into).into()].concat();
        self.read_files.keys().try_for_each(|file| known("file in `read_files`", file, &files))?;
        match &self.sample {
            Some(Users::Sample(count)) => within("sample", *count, 1, 10_000_000)?,
            Some(Users::Ids(ids)) => {
                require(!ids.is_empty(), "`sample` is an empty list.", "List some ids, or give a number.")?
            }
            None => {}
        }
        require(
            self.similarity > 0.0 && self.similarity <= 1.0,
            "`similarity` is no cosine.",
            "Give a number above 0 and up to 1.",
        )?;
        within("budget", self.budget, 1, 10_000_000)?;
        let has_classifier = self.model != LOGISTIC || self.outcome.is_some() || !self.wanted.is_empty();
        match self.kind() {
            DecisionKind::Recommendation => {
                require(
                    !has_classifier && self.dictionary.is_none(),
                    format!("{HEADING} describes a classifier, and names no `table`."),
                    "Give the file with a row for each person.",
                )?;
                let has_model = plan.recommender.as_ref().is_some_and(|table| table.named_model() != Model::None);
                require(
                    has_model,
                    format!("{HEADING} has no model whose decisions it explains."),
                    "Give the product's model as the plan's recommender, or a `table` and its `model`, or `texts` and `answers`.",
                )
            }
            DecisionKind::Refusal => self.classifier().validate(),
            DecisionKind::Answer => {
                require(
                    !has_classifier,
                    format!("{HEADING} describes both a classifier and a language model."),
                    "Give each a table of its own.",
                )?;
                self.validate_prompts(plan)
            }
        }
    }

    fn validate_prompts(&self, plan: &Plan) -> Result<()> {
        let hint =
            "Give either `texts`, a file of prompts and their edits, or a `template` with the `table` that fills it.";
        require(
            self.texts.is_some() != self.template.is_some() && self.template.is_some() == self.table.is_some(),
            format!("{HEADING} does not say what the prompts are."),
            hint,
        )?;
        let hint = "Give either a file of recorded `answers` to `texts`, or the `llm` to ask.";
        require(
            self.answers.is_some() != self.llm.is_some() && (self.llm.is_some() || self.texts.is_some()),
            format!("{HEADING} does not say where the answers come from."),
            hint,
        )?;
        let Some(llm) = &self.llm else { return Ok(()) };
        require(
            plan.llm.contains_key(llm),
            format!("There is no language model called \"{llm}\"."),
            format!("Add an [llm.{llm}] table."),
        )?;
        require(
            self.options.len() > 1 && self.options.iter().all(|option| option.contains(char::is_alphanumeric)),
            format!("{HEADING} does not say which answers the model may give."),
            "List two or more, as in options = [\"approve\", \"deny\"].",
        )?;
        each_once("options", self.options.iter().map(String::as_str))?;
        within("samples", self.samples.unwrap_or(1), 1, 1000)?;
        within("max_tokens", self.max_tokens as usize, 1, 100_000)?;
        within("edits", self.edits, 1, 100)
    }
}

impl CheckPlan for ReasonsPlan {
    fn validate(&self, plan: &Plan) -> Result<()> {
        require(!self.0.is_empty(), "The reasons check has no decision maker.", "Add one, or take the check out.")?;
        self.0.iter().try_for_each(|maker| maker.validate(plan))?;
        each_once("shown", self.subjects().unwrap_or_default().iter().map(String::as_str))
    }

    fn paths_mut(&mut self, names: &[String]) -> Vec<&mut String> {
        self.0.iter_mut().flat_map(|maker| maker.paths_mut(names)).collect()
    }

    fn find_folders(&mut self, beside: &Path) {
        let readers = self.0.iter_mut().filter_map(|maker| maker.reader.as_mut());
        readers
            .filter(|reader| is_model_name(reader) && beside.join(&**reader).is_dir())
            .for_each(|reader| reader.insert_str(0, "./"));
    }

    fn subjects(&self) -> Option<Vec<String>> {
        Some(self.0.iter().flat_map(MakerPlan::systems).collect())
    }

    fn listed_by(&self) -> Option<&'static str> {
        self.0.iter().any(|maker| matches!(maker.sample, Some(Users::Ids(_)))).then_some("sample")
    }

    fn defaults(&self) -> Option<toml::Table> {
        toml::Table::try_from(MakerPlan::default()).ok()
    }

    fn model_urls(&self) -> Vec<&str> {
        self.0.iter().map(|maker| maker.model.as_str()).filter(|model| is_url(model)).collect()
    }

    fn has_own_groups(&self) -> bool {
        true
    }

    fn is_simulated(&self) -> bool {
        self.0.iter().any(|maker| maker.simulated)
    }

    fn stand_in(&self) -> Option<&'static str> {
        self.0
            .iter()
            .any(|maker| maker.kind() == DecisionKind::Refusal && maker.model == LOGISTIC)
            .then_some("classifier")
    }

    fn unhashed_models(&self) -> Vec<String> {
        self.0.iter().filter_map(|maker| maker.reader.clone()).filter(|reader| is_model_name(reader)).collect()
    }
}
