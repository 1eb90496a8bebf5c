//! Opens the classifier that a plan names.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use serde::Deserialize;
use serde_json::Value;
use whyso_core::{
    Classifier, Error, Result, Scoring, Table,
    words::{percent, some_of},
};
use whyso_onnx::{Encoding, Matching, OnnxClassifier};
use whyso_project::InputFile;
use whyso_tables::read_text;
use whyso_tabular::Logistic;
use whyso_trees::{Ensemble, Network};

use super::{ClassifierKeys, booster, columns, hosted};

pub struct OpenedClassifier {
    pub classifier: Arc<dyn Classifier>,
    /// Its trees or its linear terms, if Whyso can see into it.
    pub ensemble: Option<Arc<Ensemble>>,
    /// Its layers, if it is a network that Whyso can see into.
    pub network: Option<Arc<Network>>,
    /// What it is, in a sentence or two.
    pub description: String,
    /// The values that it knows of each column that it takes as a category.
    pub known: BTreeMap<usize, Vec<f64>>,
    pub warnings: Vec<String>,
    /// It takes a bare matrix, in an order that neither the plan nor its graph settles.
    pub assumes_order: bool,
    /// What its graph has against the columns that it is given.
    pub contradiction: Option<Error>,
}

/// One column of a file of codes.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a list of values, or an object that gives each value a number")]
enum Codes {
    InOrder(Vec<Value>),
    ByValue(BTreeMap<String, f64>),
}

impl OpenedClassifier {
    pub fn open(plan: &ClassifierKeys, table: &Table, files: &mut Vec<InputFile>) -> Result<Self> {
        let outcome = columns(table, "outcome", plan.outcome.as_slice())?;
        let (logged, ignored) =
            (columns(table, "logged", plan.logged.as_slice())?, columns(table, "ignore", &plan.ignore)?);
        if plan.is_built_in() {
            return Self::stand_in(plan, table, outcome.first().copied(), &ignored);
        }
        let mut codes = BTreeMap::new();
        if let Some(path) = plan.codes.as_deref().map(Path::new) {
            codes = read_codes(path)?;
            files.push(InputFile::hash("codes", path)?);
        }
        if let Some(opened) = hosted::open(plan, table, &codes, files)? {
            return Ok(opened);
        }
        let encoding = Encoding {
            inputs: plan.inputs.clone(),
            codes,
            unused: plan.outcome.iter().chain(&plan.logged).chain(&plan.ignore).cloned().collect(),
            wanted: plan.wanted.clone(),
            threshold: plan.threshold,
        };
        let path = Path::new(&plan.model);
        let (opened, paths) = match booster::is_booster(path) {
            true => (booster::open(path, table, &encoding)?, vec![path.into()]),
            false => Self::onnx(path, table, &encoding)?,
        };
        files.extend(paths.iter().map(|path| InputFile::hash("classifier", path)).collect::<Result<Vec<_>>>()?);
        if let Some(&column) = logged.iter().find(|column| opened.classifier.columns().contains(column)) {
            let message =
                format!("The model takes \"{}\", so it can't be what the model gave.", table.fields[column].name);
            return Err(Error::bad_plan(message, "Set `logged` to the column of production's scores or decisions."));
        }
        Ok(opened)
    }

    /// With the files that it is in.
    fn onnx(path: &Path, table: &Table, encoding: &Encoding) -> Result<(Self, Vec<PathBuf>)> {
        let model = OnnxClassifier::open(path, table, encoding)?;
        let (ensemble, matching, files) = (model.ensemble().cloned(), model.matching.clone(), model.files.clone());
        let labels: Vec<&str> = model.labels().iter().map(|label| label.trim()).collect();
        let scores = if model.scoring() == Scoring::Probabilities { "" } else { ", without probabilities" };
        let description = format!("The classifier answers \"{}\"{scores}. {}", labels.join("\" or \""), matching.how);
        let network = model.network.clone();
        Ok((Self { network, ..Self::matched(Arc::new(model), ensemble, description, matching, table) }, files))
    }

    pub(super) fn matched(
        classifier: Arc<dyn Classifier>,
        ensemble: Option<Arc<Ensemble>>,
        description: String,
        matching: Matching,
        table: &Table,
    ) -> Self {
        let unknown = |(column, values): (usize, Vec<f64>)| {
            let field = &table.fields[column];
            let values: Vec<String> = values.iter().map(|&value| format!("\"{}\"", field.text(value))).collect();
            format!(
                "The model's encoder never saw {} in \"{}\", and nobody is advised to move there.",
                some_of(&values, 5),
                field.name
            )
        };
        let warnings = matching.unknown.into_iter().map(unknown).collect();
        let Matching { known, assumes_order, contradiction, .. } = matching;
        Self { classifier, ensemble, network: None, description, known, warnings, assumes_order, contradiction }
    }

    fn stand_in(plan: &ClassifierKeys, table: &Table, outcome: Option<usize>, ignored: &[usize]) -> Result<Self> {
        let hint = "Name a model's file, or the column from which the built-in classifier should learn.";
        let outcome = outcome.ok_or_else(|| {
            Error::bad_plan(format!("{} has neither a `model` nor an `outcome`.", plan.heading), hint)
        })?;
        let barred = [ignored, &columns(table, "protected", &plan.protected)?].concat();
        let model = Logistic::fit(table, outcome, &plan.wanted, &barred)?;
        let description = format!(
            "The classifier is a stand-in: a logistic regression, fitted here without the protected columns. It gets {} of held-out rows right, and the commonest outcome {}.",
            percent(model.accuracy.0),
            percent(model.accuracy.1)
        );
        let (ensemble, classifier, known) = (Some(Arc::new(model.ensemble())), Arc::new(model), BTreeMap::new());
        Ok(Self {
            classifier,
            ensemble,
            network: None,
            description,
            known,
            warnings: Vec::new(),
            assumes_order: false,
            contradiction: None,
        })
    }
}

fn read_codes(path: &Path) -> Result<BTreeMap<String, Vec<(String, f64)>>> {
    let all: BTreeMap<String, Codes> = serde_json::from_str(&read_text(path)?).map_err(|cause| {
        let hint = "Write each column's values in the order of their codes, such as {\"job\": [\"clerk\", \"trade\"]}.";
        Error::bad_file(format!("{} is not a file of codes: {cause}.", path.display()), hint)
    })?;
    let text = |value: Value| match value {
        Value::String(text) => text,
        Value::Null => String::new(),
        other => other.to_string(),
    };
    let pairs = |codes: Codes| match codes {
        Codes::InOrder(values) => values.into_iter().map(text).zip((0_u32..).map(f64::from)).collect(),
        Codes::ByValue(codes) => codes.into_iter().collect(),
    };
    Ok(all.into_iter().map(|(name, codes)| (name, pairs(codes))).collect())
}
