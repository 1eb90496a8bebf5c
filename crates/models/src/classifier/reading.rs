//! What the outputs of a Python model or a server mean, as its answers for the table show.

use whyso_core::{Answers, Error, Result, Scoring, plain_value};
use whyso_http::Output;

use super::guards::MOST_OUTCOMES;

/// How the names of outputs begin, after any "output_".
const LABELS: [&str; 5] = ["label", "predict", "class", "decision", "outcome"];
const HINT: &str = "Have it give a probability for each row, one for each class, or a label.";

pub(super) struct Reading {
    pub labels: Vec<String>,
    pub scoring: Scoring,
    /// The outputs that hold scores, side by side, and the one that holds the model's own decision.
    scores: Vec<String>,
    decision: Option<String>,
    /// It gives one number, which is for the second of two labels.
    is_single: bool,
}

fn name(output: &Output) -> &str {
    let (Output::Numbers { name, .. } | Output::Texts { name, .. }) = output;
    name
}

fn numbers(output: &Output) -> Option<(usize, &[f64])> {
    let Output::Numbers { width, cells, .. } = output else { return None };
    Some((*width, cells))
}

/// Its cells as labels, if they can be, with an empty one for no answer.
fn texts(output: &Output) -> Option<Vec<String>> {
    match output {
        Output::Texts { cells, .. } => Some(cells.clone()),
        Output::Numbers { width: 1, cells, .. } => {
            let text = |cell: &f64| {
                if cell.is_nan() {
                    Some(String::new())
                } else {
                    (cell.fract() == 0.0).then(|| (cell + 0.0).to_string())
                }
            };
            cells.iter().map(text).collect()
        }
        Output::Numbers { .. } => None,
    }
}

/// In scikit-learn's order.
fn distinct(texts: &[String]) -> Vec<String> {
    let mut all: Vec<String> = texts.iter().filter(|text| !text.is_empty()).cloned().collect();
    all.sort_by_cached_key(|text| (text.parse::<i64>().ok(), text.clone()));
    all.dedup();
    all
}

/// The outputs' numbers side by side, row by row, and how many a row has.
fn side_by_side(outputs: &[(usize, &[f64])], rows: usize) -> (Vec<f64>, usize) {
    let row = |row: usize| outputs.iter().flat_map(move |&(width, cells)| &cells[row * width..][..width]);
    ((0..rows).flat_map(row).copied().collect(), outputs.iter().map(|output| output.0).sum())
}

impl Reading {
    /// Of a function, whose one number is the chance of the second label.
    pub fn of_chance(labels: [String; 2], outputs: &[Output]) -> Result<Self> {
        match outputs {
            [Output::Numbers { name, width: 1, .. }] => Ok(Self {
                labels: labels.into(),
                scoring: Scoring::Probabilities,
                scores: vec![name.clone()],
                decision: None,
                is_single: true,
            }),
            _ => Err(Error::bad_model(
                "The model's `score` does not return one number for each row.",
                "Return the chance of the wanted outcome, as in `model.predict_proba(rows)[:, 1]`.",
            )),
        }
    }

    /// `classes` are the labels of its scores, if the model names them.
    pub fn learn(outputs: &[Output], rows: usize, classes: Option<Vec<String>>) -> Result<Self> {
        let is_score_named = |output: &Output| {
            ["prob", "score", "logit", "function"].iter().any(|word| name(output).to_lowercase().contains(word))
        };
        let is_label_named = |output: &Output| {
            let name = name(output).to_lowercase();
            LABELS.iter().any(|word| name.trim_start_matches("output_").starts_with(word))
        };
        let is_decision = |output: &&Output| {
            let is_few =
                texts(output).is_some_and(|texts| classes.is_some() || distinct(&texts).len() <= MOST_OUTCOMES);
            let is_said = numbers(output).is_none() || outputs.len() == 1 || is_label_named(output);
            is_few && is_said && !is_score_named(output)
        };
        let mut decision = outputs.iter().filter(is_decision).min_by_key(|output| !is_label_named(output));
        let mut scores: Vec<&Output> = outputs
            .iter()
            .filter(|&output| numbers(output).is_some() && Some(name(output)) != decision.map(name))
            .collect();
        if scores.iter().any(|output| is_score_named(output)) {
            scores.retain(|output| is_score_named(output));
        }
        let said = decision.and_then(texts).unwrap_or_default();
        let (cells, width) = side_by_side(&Vec::from_iter(scores.iter().copied().filter_map(numbers)), rows);
        let answered = || cells.chunks(width.max(1)).filter(|row| row.iter().all(|cell| !cell.is_nan()));
        let are_chances = answered().all(|row| {
            row.iter().all(|cell| (-1e-6..=1.0 + 1e-6).contains(cell))
                && (width == 1 || (row.iter().sum::<f64>() - 1.0).abs() < 0.01)
        });
        if (scores.len() > 1 && !are_chances) || (width == 0 && decision.is_none()) {
            let names: Vec<&str> = outputs.iter().map(name).collect();
            let message = format!("Nothing says which of the model's outputs decides: \"{}\".", names.join("\", \""));
            return Err(Error::bad_model(message, HINT));
        }
        let count = width.max(2);
        let labels = match classes {
            Some(classes) if width == 0 || classes.len() == count => classes,
            Some(classes) => {
                let message = format!("The model gives {width} scores for its {} classes.", classes.len());
                return Err(Error::bad_model(message, HINT));
            }
            None if width == 0 => distinct(&said),
            None => matched(&said, &cells, width).unwrap_or_else(|| {
                decision = None;
                let own = |output: &&Output| name(output).rsplit('_').next().unwrap_or_default().to_owned();
                if scores.len() == count {
                    scores.iter().map(own).collect()
                } else {
                    (0..count).map(|at| at.to_string()).collect()
                }
            }),
        };
        if labels.len() < 2 {
            let message = format!("The model gives every row the same answer, \"{}\", and no score.", labels.concat());
            return Err(Error::bad_model(message, "Check that it gets the columns that it was trained on."));
        }
        let scoring = match (width, are_chances) {
            (0, _) => Scoring::Labels,
            (_, true) => Scoring::Probabilities,
            _ => Scoring::Raw,
        };
        let own = |output: &Output| name(output).to_owned();
        Ok(Self {
            labels,
            scoring,
            scores: scores.into_iter().map(own).collect(),
            decision: decision.map(own),
            is_single: width == 1,
        })
    }

    pub fn answers(&self, outputs: &[Output], rows: usize) -> Result<Answers> {
        let changed = || Error::bad_model("The model's answers have changed their form since it was opened.", HINT);
        let named = |wanted: &String| outputs.iter().find(|output| name(output) == wanted);
        let given =
            self.scores.iter().map(|name| numbers(named(name)?)).collect::<Option<Vec<_>>>().ok_or_else(changed)?;
        let (mut scores, count) = (side_by_side(&given, rows).0, self.labels.len());
        let is_raw = self.scoring == Scoring::Raw;
        if let Some(score) = scores.iter().find(|score| !is_raw && (**score - 0.5).abs() > 0.5 + 1e-6) {
            return Err(Error::bad_model(
                format!("The model gave {score}, which is no probability."),
                "Have it give chances from 0 to 1.",
            ));
        }
        if self.is_single {
            scores = scores.iter().flat_map(|&score| [if is_raw { -score } else { 1.0 - score }, score]).collect();
        }
        let mut decided = None;
        if let Some(output) = &self.decision {
            let plain: Vec<String> = self.labels.iter().map(|label| plain_value(label)).collect();
            let place = |text: &String| {
                let exact = self.labels.iter().position(|label| label == text);
                exact.or_else(|| plain.iter().position(|label| *label == plain_value(text)))
            };
            let places: Vec<Option<usize>> =
                named(output).and_then(texts).ok_or_else(changed)?.iter().map(place).collect();
            if self.scoring == Scoring::Labels {
                scores =
                    places.iter().flat_map(|&place| (0..count).map(move |at| f64::from(place == Some(at)))).collect();
            }
            scores.chunks_mut(count).zip(&places).filter(|row| row.1.is_none()).for_each(|row| row.0.fill(f64::NAN));
            decided = Some(places.into_iter().map(Option::unwrap_or_default).collect());
        }
        if scores.len() != rows * count {
            return Err(changed());
        }
        scores
            .chunks_mut(count)
            .filter(|row| row.iter().any(|score| !score.is_finite()))
            .for_each(|row| row.fill(f64::NAN));
        Ok(Answers { scores, decided })
    }
}

/// The label of each score: the one among whose rows that score most exceeds its mean. `None` unless that settles all.
fn matched(said: &[String], cells: &[f64], width: usize) -> Option<Vec<String>> {
    let labels = distinct(said);
    let mean = |column: usize, label: Option<&String>| {
        let own = said.iter().zip(cells.chunks(width)).filter(|row| label.is_none_or(|label| label == row.0));
        let scores: Vec<f64> = own.map(|row| row.1[column]).filter(|score| !score.is_nan()).collect();
        scores.iter().sum::<f64>() / scores.len() as f64
    };
    let lift = |label: &String, column: usize| match width {
        1 => (mean(0, Some(label)) - mean(0, None)) * if column == 0 { -1.0 } else { 1.0 },
        _ => mean(column, Some(label)) - mean(column, None),
    };
    let own = |column: usize| labels.iter().max_by(|a, b| lift(a, column).total_cmp(&lift(b, column))).cloned();
    let ordered: Vec<String> = (0..width.max(2)).map(own).collect::<Option<_>>()?;
    (labels.len() == ordered.len() && distinct(&ordered) == labels).then_some(ordered)
}
