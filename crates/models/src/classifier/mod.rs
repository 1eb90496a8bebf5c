//! A table of people and the classifier that decides on them, as any check's plan names the two.

mod booster;
mod frame;
mod guards;
mod hosted;
mod logged;
mod open;
mod reading;
mod suggesting;
mod trial;

use std::path::Path;

use serde::Serialize;
use whyso_core::{Result, Table};
use whyso_http::Protocol;
use whyso_project::{each_once, require, without_secret};
use whyso_python::Form;
use whyso_tables::{Apart, ReadOptions, Report, read_people};
use whyso_tabular::{Decision, Ruling, column_named};

use self::guards::{Guards, Passed};
pub use self::{
    open::OpenedClassifier,
    suggesting::{SuggestedKeys, is_classifier, named_protected, suggest_keys},
    trial::{ClassifierTrial, TrialKeys, try_classifier},
};

/// The name of the built-in classifier.
pub const LOGISTIC: &str = "logistic";

/// The keys that describe a table and a model. A check's own table has them under these names.
#[derive(Clone, Debug, Serialize)]
pub struct ClassifierKeys {
    /// That table as a plan heads it, with its brackets.
    pub heading: &'static str,
    pub table: String,
    pub columns: Vec<String>,
    pub model: String,
    pub outcome: Option<String>,
    pub id: Option<String>,
    pub logged: Option<String>,
    pub ignore: Vec<String>,
    pub inputs: Vec<String>,
    pub codes: Option<String>,
    pub wanted: String,
    pub threshold: Option<f64>,
    pub protected: Vec<String>,
    pub read: ReadOptions,
}

pub fn columns(table: &Table, key: &str, names: &[String]) -> Result<Vec<usize>> {
    let mut columns = names.iter().map(|name| column_named(table, key, name)).collect::<Result<Vec<_>>>()?;
    columns.sort_unstable();
    columns.dedup();
    Ok(columns)
}

/// Whether the key `model` holds a path.
pub fn is_classifier_file(model: &str) -> bool {
    model != LOGISTIC && !is_url(model)
}

pub fn is_url(model: &str) -> bool {
    model.contains("://")
}

impl ClassifierKeys {
    pub fn is_built_in(&self) -> bool {
        self.model == LOGISTIC
    }

    pub fn is_url(&self) -> bool {
        is_url(&self.model)
    }

    /// A function gives the chance of the wanted outcome, so `wanted` may be empty.
    pub fn is_function(&self) -> bool {
        Form::of(Path::new(&self.model)) == Some(Form::Function)
    }

    pub fn wanted_label(&self) -> &str {
        if self.wanted.is_empty() && self.is_function() { hosted::GRANTED } else { &self.wanted }
    }

    pub fn validate(&self) -> Result<()> {
        let heading = self.heading;
        require(
            !self.table.is_empty(),
            format!("{heading} names no `table`."),
            "Give the path of a file with a row for each person.",
        )?;
        require(
            !self.model.is_empty(),
            format!("{heading} names no `model`."),
            "Name its file, its folder or its URL, or \"logistic\" with an `outcome` column.",
        )?;
        if self.is_url() {
            without_secret("model", &self.model)?;
            Protocol::of(&self.model)?;
        }
        each_once("inputs", self.inputs.iter().map(String::as_str))?;
        each_once("columns", self.columns.iter().map(String::as_str))?;
        require(
            self.threshold.is_none_or(f64::is_finite),
            "`threshold` is no probability.",
            "Give a number between 0 and 1.",
        )?;
        require(
            self.logged.is_none() || !self.is_built_in(),
            format!("`logged` tests the model that production runs, and {heading} names no `model`."),
            "Name its file. To fit a stand-in to logged decisions, name their column as `outcome`.",
        )
    }

    /// The table, with its rows' ids if a column of them is named.
    pub fn read_table(&self) -> Result<(Table, Vec<String>, Report)> {
        let others: Vec<&str> = self.outcome.iter().chain(&self.logged).map(String::as_str).collect();
        let apart = Apart { id: self.id.as_deref(), others: &others };
        let settings = format!("{}.read", self.heading.trim_matches(['[', ']']));
        read_people(Path::new(&self.table), &self.read, &self.columns, apart).map_err(|error| error.in_table(&settings))
    }

    /// Puts each row to the model, and stops unless that is production's model and gets what it was trained on.
    pub fn decide(
        &self,
        table: &Table,
        ids: &[String],
        model: &OpenedClassifier,
    ) -> Result<(Decision, Vec<Ruling>, Passed)> {
        let decision =
            Decision::new(model.classifier.clone(), self.wanted_label(), self.threshold)?.gauged_on(&table.rows)?;
        let decision = decision.with_network(model.network.clone()).seeing(model.ensemble.clone());
        let rulings = decision.rule(&table.rows)?;
        let passed = Guards { plan: self, table, ids, decision: &decision, rulings: &rulings }.pass(model)?;
        Ok((decision, rulings, passed))
    }
}
