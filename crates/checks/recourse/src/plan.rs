//! A plan's `[recourse]` table.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_core::Result;
use whyso_models::{ClassifierKeys, LOGISTIC, is_classifier_file, is_url};
use whyso_project::{CheckPlan, Plan, Users, each_once, known, require, within};
use whyso_recourse::{Constraints, CostModel, Limit, Search, Wish};
use whyso_tables::ReadOptions;

use crate::presets::PRESETS;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct RecoursePlan {
    pub table: String,
    /// Fills in what the plan leaves empty: "adult", "german-credit" or "heloc".
    pub preset: Option<String>,
    /// The names of the columns of a file without a header.
    pub columns: Vec<String>,
    /// A model's file, folder or URL, or "logistic", which is fitted to `outcome`.
    pub model: String,
    pub outcome: Option<String>,
    /// The column that names a person.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub id: Option<String>,
    /// The column of scores, or of decisions, that production gave.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub logged: Option<String>,
    /// Columns that the built-in model, or one that takes a matrix, is not given.
    pub ignore: Vec<String>,
    /// For a model that takes one matrix: its columns in order, and a JSON file of categories' codes.
    pub inputs: Vec<String>,
    pub codes: Option<String>,
    /// The label that people want, and the probability from which it is granted, if not as the model decides.
    #[serde(deserialize_with = "whyso_recourse::label::one")]
    pub wanted: String,
    pub threshold: Option<f64>,
    /// A seeded sample of the rows that the model refuses, or a list of ids; without `id`, of rows counted from 0.
    pub people: Users,
    pub protected: Vec<String>,
    /// The columns by which findings are also given. By default, the protected.
    pub groups: Vec<String>,
    pub costs: Vec<CostModel>,
    pub searches: Vec<Search>,
    /// About the most rows that one search may put to the model.
    pub budget: usize,
    /// Up to so many pieces of advice, which use different features. One by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub answers: Option<usize>,
    /// The most features that one change may move.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub most_changes: Option<usize>,
    /// What must hold between columns after a change.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<Limit>>", optional)]
    pub limits: Vec<Limit>,
    /// Who says which change is harder: a language model of the plan, or a file.
    pub judge: Option<String>,
    pub comparisons: Option<String>,
    /// How many pairs the judge is asked, each in both orders.
    pub pairs: usize,
    pub reasoning: bool,
    pub principles: bool,
    /// With `wishes`, these make the prompt a custom one.
    pub instructions: Option<String>,
    pub wishes: Vec<Wish>,
    /// How many questions with known answers the judge is tested on, in each of four ways.
    pub test_questions: usize,
    /// The people in the table are made up.
    pub simulated: bool,
    /// Only these may change.
    pub features: BTreeMap<String, Constraints>,
    /// Plain words for columns, and for each column's codes.
    pub names: BTreeMap<String, String>,
    pub meanings: BTreeMap<String, BTreeMap<String, String>>,
    pub read: ReadOptions,
    pub read_comparisons: ReadOptions,
}

impl Default for RecoursePlan {
    fn default() -> Self {
        Self {
            table: String::new(),
            preset: None,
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
            people: Users::Sample(50),
            protected: Vec::new(),
            groups: Vec::new(),
            costs: vec![CostModel::L1],
            searches: vec![Search::Cheapest],
            budget: 200_000,
            answers: None,
            most_changes: None,
            limits: Vec::new(),
            judge: None,
            comparisons: None,
            pairs: 1000,
            reasoning: true,
            principles: true,
            instructions: None,
            wishes: Vec::new(),
            test_questions: 0,
            simulated: false,
            features: BTreeMap::new(),
            names: BTreeMap::new(),
            meanings: BTreeMap::new(),
            read: ReadOptions::default(),
            read_comparisons: ReadOptions::default(),
        }
    }
}

impl RecoursePlan {
    pub(crate) fn is_built_in(&self) -> bool {
        self.model == LOGISTIC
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
            heading: "[recourse]",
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
        }
    }
}

impl CheckPlan for RecoursePlan {
    fn validate(&self, plan: &Plan) -> Result<()> {
        self.classifier().validate()?;
        match &self.preset {
            Some(name) => known("preset", name, &PRESETS.map(|preset| preset.name.to_owned()))?,
            None => {
                require(
                    !self.classifier().wanted_label().is_empty(),
                    "[recourse] does not say what is `wanted`.",
                    "Give the model's label, in quotes.",
                )?;
                require(
                    !self.features.is_empty(),
                    "No feature may change.",
                    "Mark some as “May change”, or in a file list them under [recourse.features].",
                )?;
            }
        }
        require(!self.costs.is_empty(), "`costs` is empty.", "Name at least one, such as \"l1\".")?;
        require(!self.searches.is_empty(), "`searches` is empty.", "Name at least one, such as \"cheapest\".")?;
        each_once("costs", self.costs.iter().map(|cost| cost.name()))?;
        each_once("searches", self.searches.iter().map(|search| search.name()))?;
        each_once("groups", self.groups.iter().map(String::as_str))?;

        match &self.people {
            Users::Sample(count) => within("people", *count, 1, 1_000_000)?,
            Users::Ids(rows) => {
                require(!rows.is_empty(), "`people` is an empty list.", "List some rows, or give a number.")?
            }
        }

        within("budget", self.budget, 1, 10_000_000)?;
        within("answers", self.answers.unwrap_or(1), 1, 3)?;
        within("most_changes", self.most_changes.unwrap_or(1), 1, 10_000)?;
        within("pairs", self.pairs, 1, 50_000)?;
        within("test_questions", self.test_questions, 0, 10_000)?;
        require(
            self.judge.is_some() || self.test_questions == 0,
            "`test_questions` tests a judge, and [recourse] names none.",
            "Set `judge` to a language model, or take `test_questions` out.",
        )?;
        match (&self.judge, &self.comparisons, self.costs.iter().find(|&&cost| cost != CostModel::L1)) {
            (Some(_), Some(_), _) => {
                require(false, "[recourse] has both a `judge` and `comparisons`.", "Keep one of them.")
            }
            (Some(name), ..) => require(
                plan.llm.contains_key(name),
                format!("There is no language model called \"{name}\" to judge changes."),
                format!("Add an [llm.{name}] table, or give a file of `comparisons` instead."),
            ),
            (None, None, Some(cost)) => require(
                false,
                format!("The cost \"{}\" is learned from comparisons, and the plan has none.", cost.name()),
                "Set `judge` to a language model, or `comparisons` to a file.",
            ),
            _ => Ok(()),
        }
    }

    fn paths_mut(&mut self, _: &[String]) -> Vec<&mut String> {
        let model = is_classifier_file(&self.model).then_some(&mut self.model);
        [&mut self.table].into_iter().chain(model).chain(&mut self.codes).chain(&mut self.comparisons).collect()
    }

    fn model_urls(&self) -> Vec<&str> {
        is_url(&self.model).then_some(&*self.model).into_iter().collect()
    }

    fn label_files_mut(&mut self) -> Option<&mut String> {
        self.comparisons.as_mut()
    }

    fn listed_by(&self) -> Option<&'static str> {
        matches!(self.people, Users::Ids(_)).then_some("people")
    }

    fn has_own_groups(&self) -> bool {
        true
    }

    fn is_simulated(&self) -> bool {
        self.simulated
    }

    fn stand_in(&self) -> Option<&'static str> {
        self.is_built_in().then_some("classifier")
    }
}
