//! Classifiers that run outside Whyso: in the user's Python, or behind a URL.

use std::{
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

use whyso_core::{Answers, Classifier, Error, Fingerprint, Profile, Result, Scoring, Table, plain_value};
use whyso_http::{HttpClassifier, Output, Protocol};
use whyso_project::InputFile;
use whyso_python::{Form, Port, TableModel, interpreter};

use super::{
    ClassifierKeys, OpenedClassifier,
    frame::{Codes, Expected, Frame},
    reading::Reading,
};
use crate::consent::require_consent;

/// The label of a function's chance where the plan does not say what is wanted.
pub(super) const GRANTED: &str = "granted";
/// About the most rows from which the meaning of outputs is learned, and by whose answers a model is known.
const MOST_PROBES: usize = 4096;
/// So many of those go along with each request to a server, in turn.
const SENTRIES: usize = 16;
const MOST_CELLS: usize = 20_000;
/// How far 32-bit arithmetic may leave two answers for one row apart.
const NOISE: f64 = 2e-6;

enum Host {
    Python(TableModel),
    Server(Box<HttpClassifier>),
}

struct Hosted {
    host: Host,
    frame: Frame,
    reading: Reading,
    /// Rows of the table, and its scores for them when it was opened.
    probes: Vec<Profile>,
    scores: Vec<f64>,
    requests: AtomicUsize,
}

/// `None` if the plan's model is of another kind.
pub(super) fn open(
    plan: &ClassifierKeys,
    table: &Table,
    codes: &Codes,
    files: &mut Vec<InputFile>,
) -> Result<Option<OpenedClassifier>> {
    let (form, mut classes) = (Form::of(Path::new(&plan.model)), None);
    let (mut host, expected, title, name) = if plan.is_url() {
        let server = HttpClassifier::connect(&plan.model)?;
        let protocol =
            if server.protocol() == Protocol::Mlflow { "MLflow's protocol" } else { "the Open Inference Protocol" };
        let (expected, url) =
            (Expected { names: server.names(), width: server.width(), ..Expected::default() }, server.shown());
        (Host::Server(server.into()), expected, format!("at {url}, asked by {protocol}"), url)
    } else if let Some(form) = form {
        let (path, file) =
            (require_consent(Path::new(&plan.model))?, InputFile::hash("classifier", Path::new(&plan.model))?);
        let (model, loaded) = TableModel::load(&path, form, plan.threshold.is_none())?;
        let (name, title) = (file.name.clone(), format!("a {}, run by {}", loaded.title, interpreter().display()));
        files.push(file);
        classes = loaded.classes;
        (
            Host::Python(model),
            Expected { names: loaded.names, width: loaded.width, categories: loaded.categories },
            title,
            name,
        )
    } else {
        return Ok(None);
    };

    let frame = Frame::new(plan, table, codes, &expected)?;
    let probes: Vec<&Profile> = table.rows.iter().step_by(table.rows.len() / MOST_PROBES + 1).collect();
    let first =
        probes.get(..1).ok_or_else(|| Error::bad_file("The table has no rows.", "Check that it is the right file."))?;
    match &mut host {
        Host::Python(model) => model.bind(&frame.columns)?,
        Host::Server(server) => server.ask_for_chances(&frame.columns, 1, &frame.cells(first))?,
    }
    let outputs = host.predict(&frame, &probes)?;
    let reading = match plan.is_function() {
        true => Reading::of_chance(labels_around(plan.wanted_label()), &outputs)?,
        false => Reading::learn(&outputs, probes.len(), classes)?,
    };
    let scores = reading.answers(&outputs, probes.len())?.scores;
    // A function's file need not hold its weights.
    if plan.is_url() || plan.is_function() {
        let asked = Fingerprint::new("probes").with_json(&(&frame.columns, frame.cells(&probes), &reading.labels));
        files.push(InputFile::answering(&name, &asked.finish(), &scores, NOISE));
    }

    let how = match (&expected.names, plan.inputs.is_empty()) {
        (Some(_), _) => "Its inputs are matched with columns by name.".into(),
        (None, false) => "It is given the columns that `inputs` lists.".into(),
        (None, true) => format!("It is given the table's {} other columns, in their order.", frame.columns.len()),
    };
    let labels: Vec<&str> = reading.labels.iter().map(|label| label.trim()).collect();
    let bare = if reading.scoring == Scoring::Probabilities { "" } else { ", without probabilities" };
    Ok(Some(OpenedClassifier {
        ensemble: None,
        network: None,
        description: format!("The classifier is {title}. It answers \"{}\"{bare}. {how}", labels.join("\" or \"")),
        known: frame.known.clone(),
        warnings: frame.warnings.clone(),
        // A function is written for the table. A server that declares nothing may well go by position.
        assumes_order: expected.names.is_none()
            && plan.inputs.is_empty()
            && !plan.is_function()
            && frame.columns.len() > 1,
        contradiction: None,
        classifier: Arc::new(Hosted {
            host,
            frame,
            reading,
            probes: probes.into_iter().cloned().collect(),
            scores,
            requests: AtomicUsize::new(0),
        }),
    }))
}

fn labels_around(wanted: &str) -> [String; 2] {
    let other = match plain_value(wanted).as_str() {
        "1" => "0".into(),
        "0" => "1".into(),
        GRANTED => "refused".into(),
        _ => format!("not {wanted}"),
    };
    [other, wanted.into()]
}

impl Host {
    fn predict(&self, frame: &Frame, rows: &[&Profile]) -> Result<Vec<Output>> {
        let server = match self {
            Self::Python(model) => {
                return Ok(model.predict(rows.len(), &frame.cells(rows))?.into_iter().map(output).collect());
            }
            Self::Server(server) => server,
        };
        let mut all: Vec<Output> = Vec::new();
        for batch in rows.chunks(most_rows(frame) + SENTRIES) {
            let outputs = server.predict(&frame.columns, batch.len(), &frame.cells(batch))?;
            if all.is_empty() {
                all = outputs;
            } else if all.len() != outputs.len() || !all.iter_mut().zip(outputs).all(|(all, more)| append(all, more)) {
                let message = format!("The model at {} answers in more than one form.", server.shown());
                return Err(Error::bad_model(message, "Check that one model is behind that address."));
            }
        }
        Ok(all)
    }
}

/// In one request to a server.
fn most_rows(frame: &Frame) -> usize {
    (MOST_CELLS / frame.columns.len()).max(1)
}

fn append(all: &mut Output, more: Output) -> bool {
    match (all, more) {
        (Output::Numbers { width, cells, .. }, Output::Numbers { width: its, cells: more, .. }) if *width == its => {
            cells.extend(more)
        }
        (Output::Texts { cells, .. }, Output::Texts { cells: more, .. }) => cells.extend(more),
        _ => return false,
    }
    true
}

fn output(Port { name, width, texts, numbers }: Port) -> Output {
    match texts {
        Some(texts) => {
            Output::Texts { name, cells: numbers.iter().step_by(width).map(|&at| texts[at as usize].clone()).collect() }
        }
        None => Output::Numbers { name, width, cells: numbers },
    }
}

impl Hosted {
    /// Each request holds some rows whose answers are known, so that another model's answers are never taken for
    /// this one's, even where only one of several replicas has changed.
    fn served_answers(&self, url: &str, rows: &[Profile]) -> Result<Answers> {
        let (count, mut all) = (self.labels().len(), Answers::default());
        for batch in rows.chunks(most_rows(&self.frame)) {
            let (turn, stride) = (self.requests.fetch_add(1, Ordering::Relaxed), self.probes.len().div_ceil(SENTRIES));
            let sentries: Vec<usize> = (turn % stride..self.probes.len()).step_by(stride).collect();
            let asked: Vec<&Profile> = batch.iter().chain(sentries.iter().map(|&at| &self.probes[at])).collect();
            let Answers { scores, decided } =
                self.reading.answers(&self.host.predict(&self.frame, &asked)?, asked.len())?;
            let (own, now) = scores.split_at(batch.len() * count);
            let before = sentries.iter().flat_map(|&at| &self.scores[at * count..][..count]);
            let is_same =
                |(a, b): (&f64, &f64)| (a - b).abs() <= NOISE * a.abs().max(1.0) || (a.is_nan() && b.is_nan());
            if !before.zip(now).all(is_same) {
                return Err(Error::bad_model(
                    format!(
                        "The model at {url} has changed since this audit began: it gives other scores for the same rows."
                    ),
                    "Put the earlier model back and go on, or run the plan again to audit this one afresh. The two are never pooled.",
                ));
            }
            all.scores.extend(own);
            decided.into_iter().for_each(|decided| all.decided.get_or_insert_default().extend(&decided[..batch.len()]));
        }
        Ok(all)
    }
}

impl Classifier for Hosted {
    fn labels(&self) -> &[String] {
        &self.reading.labels
    }

    fn columns(&self) -> Vec<usize> {
        self.frame.fields()
    }

    fn answers(&self, rows: &[Profile]) -> Result<Answers> {
        match &self.host {
            _ if rows.is_empty() => Ok(Answers::default()),
            Host::Server(server) => self.served_answers(&server.shown(), rows),
            Host::Python(_) => {
                self.reading.answers(&self.host.predict(&self.frame, &Vec::from_iter(rows))?, rows.len())
            }
        }
    }

    fn scoring(&self) -> Scoring {
        self.reading.scoring
    }
}
