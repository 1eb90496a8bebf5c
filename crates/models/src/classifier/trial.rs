//! Tries a classifier on its table, for a form that is still being filled in.

use std::path::Path;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_core::{Error, Result, Scoring};
use whyso_python::Form;
use whyso_tables::ReadOptions;
use whyso_tabular::Decision;

use super::{ClassifierKeys, OpenedClassifier, guards::Guards};

const SHOWN: usize = 5;

/// A plan's keys for a table and a model, with absolute paths. Only `table` and `model` are needed.
#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(default)]
#[ts(optional_fields = nullable)]
pub struct TrialKeys {
    pub table: String,
    pub model: String,
    pub columns: Option<Vec<String>>,
    pub outcome: Option<String>,
    pub id: Option<String>,
    pub logged: Option<String>,
    pub ignore: Option<Vec<String>>,
    pub inputs: Option<Vec<String>>,
    pub codes: Option<String>,
    pub wanted: Option<String>,
    pub threshold: Option<f64>,
    pub protected: Option<Vec<String>>,
    pub read: Option<ReadOptions>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ClassifierKind {
    BuiltIn,
    Onnx,
    Booster,
    Function,
    Pickle,
    Mlflow,
    Url,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct ClassifierTrial {
    pub kind: ClassifierKind,
    /// What it is and how it is given the table, in a sentence or three.
    pub description: String,
    pub labels: Vec<String>,
    /// The label that the rows are about: the one asked for, or else the model's last.
    pub wanted: String,
    pub gives_chances: bool,
    /// The table's columns that the model reads, and the rest.
    pub columns: Vec<String>,
    pub unread: Vec<String>,
    pub rows: usize,
    pub refused: usize,
    /// How many rows differ from the log. Null without one.
    pub differing: Option<usize>,
    /// Five rows, those that differ first.
    pub shown: Vec<TrialRow>,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
    /// What an audit would stop at.
    pub problem: Option<Error>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct TrialRow {
    /// Without a column of ids, such as "row 7".
    pub id: String,
    /// As the log gives scores, if it does, and else the chance of the wanted label. Null if the model gives none.
    pub score: Option<f64>,
    /// Null if the model gives no answer.
    pub granted: Option<bool>,
    /// Both are null where nothing is logged.
    pub logged: Option<String>,
    pub agrees: Option<bool>,
}

impl From<TrialKeys> for ClassifierKeys {
    fn from(given: TrialKeys) -> Self {
        Self {
            heading: "The form",
            table: given.table,
            columns: given.columns.unwrap_or_default(),
            model: given.model,
            outcome: given.outcome,
            id: given.id,
            logged: given.logged,
            ignore: given.ignore.unwrap_or_default(),
            inputs: given.inputs.unwrap_or_default(),
            codes: given.codes,
            wanted: given.wanted.unwrap_or_default(),
            threshold: given.threshold,
            protected: given.protected.unwrap_or_default(),
            read: given.read.unwrap_or_default(),
        }
    }
}

fn kind(keys: &ClassifierKeys) -> ClassifierKind {
    let path = Path::new(&keys.model);
    let is_booster = |end: &std::ffi::OsStr| ["txt", "json", "ubj"].iter().any(|own| end.eq_ignore_ascii_case(own));
    match Form::of(path) {
        _ if keys.is_built_in() => ClassifierKind::BuiltIn,
        _ if keys.is_url() => ClassifierKind::Url,
        Some(Form::Function) => ClassifierKind::Function,
        Some(Form::Pickle) => ClassifierKind::Pickle,
        Some(Form::Mlflow) => ClassifierKind::Mlflow,
        None if path.extension().is_some_and(is_booster) => ClassifierKind::Booster,
        None => ClassifierKind::Onnx,
    }
}

/// Fails only if the model can't be asked. Whatever else would stop an audit is the trial's `problem`.
pub fn try_classifier(given: TrialKeys) -> Result<ClassifierTrial> {
    let mut keys = ClassifierKeys::from(given);
    keys.validate()?;
    let (table, ids, _) = keys.read_table()?;
    keys.ignore.retain(|name| keys.id.as_ref() != Some(name));
    let model = OpenedClassifier::open(&keys, &table, &mut Vec::new())?;
    let labels = model.classifier.labels().to_vec();

    let last = labels.last().map_or("", String::as_str);
    let wanted = if keys.wanted.is_empty() { last } else { &keys.wanted };
    let (decision, mut problem) = match Decision::new(model.classifier.clone(), wanted, keys.threshold) {
        Ok(decision) => (decision, None),
        Err(error) => (Decision::new(model.classifier.clone(), last, None)?, Some(error)),
    };
    let decision = decision.gauged_on(&table.rows)?;
    let rulings = decision.rule(&table.rows)?;
    let guards = Guards { plan: &keys, table: &table, ids: &ids, decision: &decision, rulings: &rulings };
    let passed = guards.pass(&model).map_err(|error| problem = problem.take().or(Some(error))).unwrap_or_default();
    let log = keys.logged.as_ref().and_then(|name| table.column(name));
    let agreement = log.and_then(|column| guards.compare_with_log(column).ok());

    let wrong = agreement.as_ref().map_or(&[][..], |agreement| &agreement.wrong);
    let is_wrong = |row: &usize| wrong.binary_search(row).is_ok();
    let logged = |row: usize| {
        let (field, value) = log.map(|column| (&table.fields[column], table.rows[row][column]))?;
        (!field.is_missing(value)).then(|| field.text(value))
    };
    let all = 0..table.rows.len();
    let agreeing = all.clone().filter(|row| logged(*row).is_some() && !is_wrong(row));
    let rows = wrong.iter().copied().chain(agreeing).chain(all.filter(|&row| logged(row).is_none()));
    let show = |row: usize| TrialRow {
        id: ids.get(row).cloned().unwrap_or_else(|| format!("row {row}")),
        score: agreement
            .as_ref()
            .and_then(|agreement| agreement.scores.get(row).copied())
            .or(decision.chance(rulings[row]))
            .filter(|score| score.is_finite()),
        granted: (!rulings[row].chance.is_nan()).then_some(rulings[row].accepted),
        logged: logged(row),
        agrees: logged(row).and(agreement.as_ref()).map(|_| !is_wrong(&row)),
    };
    let read = model.classifier.columns();
    let names = |is_read: bool| {
        let own = table.fields.iter().enumerate().filter(|(at, _)| read.contains(at) == is_read);
        own.map(|(_, field)| field.name.clone()).collect()
    };
    Ok(ClassifierTrial {
        kind: kind(&keys),
        wanted: labels[decision.wanted()].clone(),
        gives_chances: model.classifier.scoring() == Scoring::Probabilities,
        columns: names(true),
        unread: names(false),
        rows: table.rows.len(),
        refused: rulings.iter().filter(|ruling| !ruling.accepted && !ruling.chance.is_nan()).count(),
        differing: agreement.as_ref().map(|agreement| agreement.wrong.len()),
        shown: rows.take(SHOWN).map(show).collect(),
        notes: passed.notes,
        warnings: [model.warnings, passed.warnings].concat(),
        description: model.description,
        labels,
        problem,
    })
}
