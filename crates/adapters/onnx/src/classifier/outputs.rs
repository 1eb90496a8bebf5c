//! Which of a model's outputs is its decision, which hold its scores, and whose score each column is.

use std::path::Path;

use itertools::Itertools;
use ort::value::{DynValue, TensorElementType as Element};
use whyso_core::{Answers, Result, Scoring, plain_value, spellings_of};
use whyso_trees::Unit;

use super::{CHECK_TABLE, Encoding, classes, trace::Trace};
use crate::{
    file::bad_model,
    session::{Port, elements, floats},
};

/// What one output gives for some rows.
pub(super) enum Values {
    Numbers(Vec<f64>),
    Texts(Vec<String>),
}

/// An output, with what it gives for the table.
pub(super) type Probe = (Port, Values);

pub(super) struct Outputs {
    /// The outputs of scores, and after them that of labels if there is one.
    pub ports: Vec<Port>,
    pub labels: Vec<String>,
    pub scoring: Scoring,
    /// How the model gives each label, if it gives any.
    said: Option<Vec<(String, f64)>>,
    /// How many scores a row has, and the place among them of each label's.
    width: usize,
    places: Vec<usize>,
}

impl Values {
    pub fn of(value: &DynValue, port: &Port) -> ort::Result<Self> {
        Ok(Self::Numbers(match port.element {
            Element::String => return Ok(Self::Texts(value.try_extract_strings()?.1)),
            Element::Float64 => elements(value, |number: f64| number)?,
            Element::Int64 => elements(value, |whole: i64| whole as f64)?,
            Element::Int32 => elements::<i32, _>(value, f64::from)?,
            Element::Uint8 => elements::<u8, _>(value, f64::from)?,
            Element::Bool => elements::<bool, _>(value, f64::from)?,
            _ => floats(value, port)?.1.into_iter().map(f64::from).collect(),
        }))
    }

    pub fn count(&self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.len(),
            Self::Texts(texts) => texts.len(),
        }
    }

    /// Adds the first `count` of some more.
    pub fn extend(&mut self, more: Self, count: usize) {
        match (self, more) {
            (Self::Numbers(numbers), Self::Numbers(more)) => numbers.extend(more.into_iter().take(count)),
            (Self::Texts(texts), Self::Texts(more)) => texts.extend(more.into_iter().take(count)),
            _ => {}
        }
    }

    fn numbers(&self) -> &[f64] {
        if let Self::Numbers(numbers) = self { numbers } else { &[] }
    }

    fn texts(&self) -> Vec<String> {
        match self {
            Self::Numbers(numbers) => numbers.iter().map(f64::to_string).collect(),
            Self::Texts(texts) => texts.clone(),
        }
    }
}

/// Row by row, the scores that some outputs hold between them.
fn side_by_side(outputs: &[&Values], rows: usize) -> Vec<f64> {
    match outputs {
        [only] => only.numbers().to_vec(),
        _ => (0..rows).flat_map(|row| outputs.iter().filter_map(move |one| one.numbers().get(row).copied())).collect(),
    }
}

/// Blanks, which a model gives for a row that it cannot take, say nothing against it.
fn are_probabilities(scores: &[f64], width: usize) -> bool {
    let is_off = |row: &[f64]| width > 1 && (row.iter().sum::<f64>() - 1.0).abs() > 1e-2;
    are_shares(scores) && !scores.chunks(width.max(1)).any(is_off)
}

fn are_shares(scores: &[f64]) -> bool {
    scores.iter().all(|score| score.is_nan() || (-1e-3..=1.001).contains(score))
}

/// What the reading of a model's outputs goes by.
pub(super) struct Reader<'a> {
    pub path: &'a Path,
    pub trace: &'a Trace<'a>,
    pub encoding: &'a Encoding,
    /// The value that a ZipMap is made from.
    pub zipped: Option<&'a str>,
    pub probes: Vec<Probe>,
    pub rows: usize,
}

impl Reader<'_> {
    pub fn read(&self) -> Result<Outputs> {
        let label = self.label()?;
        let vocabulary = label.and_then(|label| classes::vocabulary(self.trace.graph, &label.0.name));
        let named = classes::scored(self.trace.graph);
        let (scored, order) = self.scores(named.as_ref().or(vocabulary.as_ref()));
        let scores = side_by_side(&scored.iter().map(|probe| &probe.1).collect::<Vec<_>>(), self.rows);
        let width = scores.len() / self.rows;
        let scoring = match width {
            0 => Scoring::Labels,
            _ if are_probabilities(&scores, width) => Scoring::Probabilities,
            _ => Scoring::Raw,
        };
        if label.is_none() {
            self.require_a_rule(&scored, &scores, scoring)?;
        }
        let ports = scored.iter().copied().chain(label).map(|probe| probe.0.clone()).collect();
        let mut outputs = Outputs { ports, labels: Vec::new(), scoring, said: None, width, places: Vec::new() };

        // The class of each column of scores. A lone score is set beside its opposite.
        let columns = if width == 1 { 2 } else { width };
        let order = match order.as_deref() {
            Some(&[class]) if class < 2 => vec![1 - class, class],
            Some(order) if order.len() == columns => order.to_vec(),
            _ => (0..columns).collect(),
        };
        let own_names = (scored.len() > 1).then(|| scored.iter().map(|probe| probe.0.name.clone()).collect());
        let lists = [named, vocabulary.clone(), own_names].into_iter().flatten();
        let in_order =
            |list: Vec<String>| order.iter().map(|&class| list.get(class).cloned()).collect::<Option<Vec<_>>>();
        let classes = lists.filter(|list| list.len() == columns).find_map(in_order);
        let classes = classes.unwrap_or_else(|| order.iter().map(usize::to_string).collect());
        match label {
            Some(label) => outputs.learn_labels(vocabulary, classes, &label.1.texts(), &scores, &self.encoding.wanted),
            None => (outputs.places, outputs.labels) = ((0..columns).collect(), classes),
        }
        if outputs.labels.len() < 2 {
            return Err(bad_model(self.path, "gives every row the same label, and no scores", CHECK_TABLE));
        }
        Ok(outputs)
    }

    fn is_label(&self, (port, values): &Probe) -> bool {
        let source = classes::source(self.trace.graph, &port.name);
        let decides = port.name.to_lowercase().contains("label")
            || source.is_some_and(|node| classes::is_test(node) || node.op_type == "ArgMax")
            || (classes::vocabulary(self.trace.graph, &port.name).is_some()
                && self.trace.classes_in(&port.name).is_none());
        let is_path = matches!(port.name.as_str(), "decision_path" | "decision_leaf");
        let is_whole = values.numbers().iter().all(|number| number.fract() == 0.0);
        values.count() == self.rows && !is_path && (!port.is_float() || (decides && is_whole))
    }

    /// The output that gives the decision.
    fn label(&self) -> Result<Option<&Probe>> {
        let mut labels: Vec<&Probe> = self.probes.iter().filter(|probe| self.is_label(probe)).collect();
        labels.sort_by_key(|probe| !probe.0.name.to_lowercase().contains("label"));
        // Outputs that divide the rows alike are one decision in two spellings.
        let division = |probe: &Probe| {
            let (texts, mut first_rows) = (probe.1.texts(), std::collections::HashMap::new());
            texts.into_iter().enumerate().map(|(row, text)| *first_rows.entry(text).or_insert(row)).collect::<Vec<_>>()
        };
        let other = labels.iter().find(|other| division(other) != division(labels[0]));
        if let Some((other, _)) = other.filter(|_| self.encoding.threshold.is_none()) {
            let what = format!("gives two decisions that differ, \"{}\" and \"{}\"", labels[0].0.name, other.name);
            return Err(bad_model(self.path, what, "Export it with only the one that counts, or set `threshold`."));
        }
        let gives_wanted = |probe: &&Probe| !spellings_of(&self.encoding.wanted, &probe.1.texts()).is_empty();
        Ok(labels.iter().copied().find(gives_wanted).or(labels.first().copied()))
    }

    /// The outputs that hold the scores, and the class of each of their columns where the graph tells.
    fn scores(&self, classes: Option<&Vec<String>>) -> (Vec<&Probe>, Option<Vec<usize>>) {
        let floats = || self.probes.iter().filter(|probe| probe.0.is_float() && !self.is_label(probe));
        if let Some(zipped) = floats().find(|probe| Some(probe.0.name.as_str()) == self.zipped) {
            return (vec![zipped], None);
        }
        // An output for each class, as skl2onnx writes with zipmap="columns".
        let lone: Vec<&Probe> = floats().filter(|probe| probe.1.count() == self.rows).collect();
        let class_of = |probe: &&Probe| {
            let name = probe.0.name.as_str();
            let is_named = |class: &String| [Some(name), name.strip_prefix(['s', 'i'])].contains(&Some(class.as_str()));
            let named = classes.and_then(|all| all.iter().position(is_named));
            named.or_else(|| self.trace.classes_in(name)?.first().copied())
        };
        let order: Option<Vec<usize>> = lone.iter().map(class_of).collect();
        let is_each = |order: &Vec<usize>| (0..lone.len()).all(|class| order.contains(&class));
        let order = order.filter(is_each).filter(|order| classes.is_none_or(|all| all.len() == order.len()));
        let together = side_by_side(&lone.iter().map(|probe| &probe.1).collect::<Vec<_>>(), self.rows);
        if lone.len() > 1 && (order.is_some() || are_probabilities(&together, lone.len())) {
            return (lone, order);
        }
        let rank = |(port, values): &&Probe| {
            let name = port.name.to_lowercase();
            let are_probabilities = are_probabilities(values.numbers(), values.count() / self.rows);
            (!are_probabilities, !name.contains("prob"), !name.contains("logit"))
        };
        let best = floats().filter(|probe| probe.1.count() >= self.rows).min_by_key(rank);
        (best.into_iter().collect(), best.and_then(|probe| self.trace.classes_in(&probe.0.name)))
    }

    /// With no label, it must be plain how scores become a decision.
    fn require_a_rule(&self, scored: &[&Probe], scores: &[f64], scoring: Scoring) -> Result<()> {
        let is_lone = scores.len() == self.rows;
        let is_logit = || scored[0].0.name.to_lowercase().contains("logit");
        let (why, hint) = match scoring {
            Scoring::Labels => ("gives neither labels nor scores", "Export a classifier."),
            Scoring::Raw if !is_lone && are_shares(scores) => (
                "gives no label, and its probabilities do not add up to 1",
                "Export it with its label, or end the network with a softmax.",
            ),
            Scoring::Raw if is_lone && self.encoding.threshold.is_none() && !is_logit() => (
                "gives no label, and one score that is no probability",
                "Set `threshold` to the score at which its decision turns, such as 0 for a logit.",
            ),
            _ => return Ok(()),
        };
        Err(bad_model(self.path, why, hint))
    }
}

impl Outputs {
    /// A lone score is that of the second class, and its opposite the first's.
    fn score(&self, row: &[f64], place: usize) -> f64 {
        match (row, place) {
            (&[lone], 0) if self.scoring == Scoring::Probabilities => 1.0 - lone,
            (&[lone], 0) => -lone,
            (&[lone], _) => lone,
            _ => row[place],
        }
    }

    /// The outputs of scores.
    pub fn scored(&self) -> &[Port] {
        &self.ports[..self.ports.len() - usize::from(self.said.is_some())]
    }

    /// Each label's score, given a network's units for the columns of those outputs.
    pub fn of_labels(&self, units: &[usize]) -> Option<Vec<Unit>> {
        let score = |&place: &usize| match *units {
            [lone] => {
                let [at_zero, at_one] = [0.0, 1.0].map(|score| self.score(&[score], place));
                Some(Unit::Sum(vec![(lone, at_one - at_zero)], at_zero))
            }
            _ => Some(Unit::Sum(vec![(*units.get(place)?, 1.0)], 0.0)),
        };
        self.places.iter().map(score).collect()
    }

    /// Pairs each label with a column of `scores`, whose classes are `classes`. `given` has each row's label.
    fn learn_labels(
        &mut self,
        vocabulary: Option<Vec<String>>,
        classes: Vec<String>,
        given: &[String],
        scores: &[f64],
        wanted: &str,
    ) {
        let place_in = |list: &[String], label: &str| {
            let exact = list.iter().position(|own| own == label);
            exact.or_else(|| list.iter().position(|own| plain_value(own) == plain_value(label)))
        };
        let seen: Vec<String> = given.iter().sorted_unstable().dedup().cloned().collect();
        let covers = |list: &Vec<String>| seen.iter().all(|label| place_in(list, label).is_some());
        let indices = (0..classes.len()).map(|at| at.to_string()).collect();
        let labels = [vocabulary, Some(classes.clone()), Some(indices)].into_iter().flatten().find(covers);
        let labels = labels.unwrap_or_else(|| seen.clone());
        let spelling = |label: &String| place_in(&seen, label).map_or(label, |at| &seen[at]).clone();
        let said: Vec<String> = labels.iter().map(spelling).collect();

        // The column that is most raised among the rows that get a label.
        let raised = |label: &String| {
            let mean = |place: usize, has_it: bool| {
                let rows = scores.chunks(self.width.max(1)).zip(given).filter(|row| (row.1 == label) == has_it);
                let all: Vec<f64> = rows.map(|row| self.score(row.0, place)).filter(|score| !score.is_nan()).collect();
                all.iter().sum::<f64>() / all.len() as f64
            };
            let lifts = (0..classes.len()).map(|place| (place, mean(place, true) - mean(place, false)));
            lifts.filter(|lift| lift.1 > 0.0).max_by(|a, b| a.1.total_cmp(&b.1)).map(|lift| lift.0)
        };
        let is_named = labels.iter().all(|label| place_in(&classes, label).is_some());
        let place = |(at, label): (usize, &String)| {
            let own = if is_named { place_in(&classes, label) } else { None };
            // ONNX Runtime gives a support vector machine's two scores in the opposite order.
            let own = own.filter(|_| classes.len() > 2 || self.scoring == Scoring::Probabilities || seen.len() < 2);
            own.or_else(|| raised(label)).unwrap_or(at.min(classes.len().saturating_sub(1)))
        };
        self.places = said.iter().enumerate().map(place).collect();
        // The plan may name the wanted outcome by its class, where the label is only that class's place.
        let by_class = spellings_of(wanted, &labels).is_empty() && !spellings_of(wanted, &classes).is_empty();
        self.labels = match by_class && labels.len() == classes.len() {
            true => self.places.iter().map(|&place| classes[place].clone()).collect(),
            false => labels,
        };
        self.said = Some(said.iter().map(|text| (text.clone(), text.parse().unwrap_or(f64::NAN))).collect());
    }

    /// `values` are those of `ports`. None if they are not of the kind that the table's were.
    pub fn answers(&self, values: &[Values], rows: usize) -> Option<Answers> {
        let (scored, label) = values.split_at(self.scored().len());
        let decided: Option<Vec<usize>> = self.said.as_ref().zip(label.first()).map(|(said, label)| {
            let place = |is_it: &dyn Fn(&(String, f64)) -> bool| said.iter().position(is_it).unwrap_or(said.len());
            match label {
                Values::Numbers(numbers) => numbers.iter().map(|number| place(&|own| own.1 == *number)).collect(),
                Values::Texts(texts) => texts.iter().map(|text| place(&|own| own.0 == *text)).collect(),
            }
        });
        let given = side_by_side(&scored.iter().collect::<Vec<_>>(), rows);
        let is_sound = given.len() == rows * self.width
            && decided.as_ref().is_none_or(|decided| decided.len() == rows)
            && (self.scoring != Scoring::Probabilities || are_probabilities(&given, self.width));
        let labels = 0..self.labels.len();
        let scores = match &decided {
            _ if !is_sound => return None,
            Some(decided) if self.width == 0 => {
                decided.iter().flat_map(|&own| labels.clone().map(move |label| f64::from(label == own))).collect()
            }
            _ => given.chunks(self.width).flat_map(|row| self.places.iter().map(|&at| self.score(row, at))).collect(),
        };
        Some(Answers { scores, decided })
    }
}
