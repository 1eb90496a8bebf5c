//! A classifier as exporters write it: with named inputs or one matrix, and with a label, scores or both. Its
//! graph is read for what it was trained on and for what its outputs mean.

mod binding;
mod booster;
mod classes;
mod columns;
mod constants;
mod ensemble;
mod evidence;
mod layout;
mod native;
mod network;
mod outputs;
mod slot;
mod trace;

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use ort::value::{DynValue, Tensor, TensorElementType as Element};
use prost::Message;
use whyso_core::{Answers, Classifier, Error, Field, Profile, Result, Scoring, Table, limits};
use whyso_trees::{Ensemble, Network};

pub use self::{binding::Matching, booster::match_booster};
use self::{
    binding::{Binder, with_widths},
    native::Native,
    outputs::{Outputs, Reader, Values},
    slot::Slot,
    trace::Trace,
};
use crate::{
    file::{ModelFile, bad_model},
    graph::Graph,
    proto::{FLOAT, GraphProto, ModelProto, TensorTypeProto, TypeProto, ValueInfoProto},
    session::{Port, Session, phrase, tensor},
};

/// Only a damaged file claims more.
const MOST_CLASSES: usize = 10_000;
/// About the most rows from which the meaning of outputs is learned.
const MOST_PROBED: usize = 10_000;
const CHECK_TABLE: &str = "Check that the table has the columns and values that the model was trained on.";

/// What a plan says of a model.
#[derive(Clone, Debug, Default)]
pub struct Encoding {
    /// The columns of a matrix in order: the table's, or `column_level` for a dummy.
    pub inputs: Vec<String>,
    /// For each category that is given as a number, its values with their codes.
    pub codes: BTreeMap<String, Vec<(String, f64)>>,
    /// The columns that are no input, such as the outcome.
    pub unused: Vec<String>,
    pub wanted: String,
    pub threshold: Option<f64>,
}

pub struct OnnxClassifier {
    runner: Runner,
    outputs: Outputs,
    rounding: f64,
    /// The model, and its files of weights.
    pub files: Vec<PathBuf>,
    pub matching: Matching,
    native: Option<Native>,
    /// The model over the table's columns, if its graph is a smooth one that is no ensemble.
    pub network: Option<Arc<Network>>,
}

/// Puts rows to the model.
struct Runner {
    path: PathBuf,
    session: Session,
    inputs: Vec<(Port, Vec<Slot>)>,
    fields: Vec<Field>,
}

impl OnnxClassifier {
    pub fn open(path: &Path, table: &Table, encoding: &Encoding) -> Result<Self> {
        let file = ModelFile::read(path)?;
        let zipped = file.graph.node.iter().rfind(|node| node.op_type == "ZipMap").and_then(|node| node.operand(0));
        let hidden = zipped.filter(|&name| file.graph.output.iter().all(|output| output.name != name));
        let session = Session::open(&file, hidden.map(|name| with_output(path, name)).transpose()?.as_deref())?;
        let ports: Option<Vec<Port>> = session.inputs().into_iter().map(|input| input.1).collect();
        let ports = ports.filter(|ports| !ports.is_empty());
        let ports =
            ports.ok_or_else(|| bad_model(path, "does not take tensors", "Export it without a DictVectorizer."))?;
        let mut given = session.outputs();
        if let Some(width) = given.iter().filter_map(Port::width).find(|&width| width > MOST_CLASSES) {
            return Err(bad_model(path, format!("claims to have {width} classes"), "Export or copy the model again."));
        }

        let ports = with_widths(ports, table, encoding);
        let widths: Vec<(&str, usize)> = ports.iter().map(|(port, width)| (port.name.as_str(), *width)).collect();
        let width = widths.iter().fold(0, |sum: usize, input| sum.saturating_add(input.1));
        limits::COLUMNS.check(width, format_args!("{} takes", path.display()))?;
        let graph = Graph::new(&file, |_| true);
        let trace = Trace::new(&graph, &widths);
        let expectations = &trace.expectations[..];
        let binding = Binder { table, encoding, ports: &ports, expectations }.bind()?;
        let matching = Matching::new(table, &binding, expectations);

        let mut slots = binding.slots.into_iter();
        let inputs = ports.iter().map(|(port, width)| (port.clone(), slots.by_ref().take(*width).collect())).collect();
        let runner = Runner { path: path.into(), session, inputs, fields: table.fields.clone() };
        let is_read =
            |port: &Port| port.is_float() || port.is_index() || port.is_flag() || port.element == Element::String;
        given.retain(|port| is_read(port) && trace.varies(&port.name));
        let rows: Vec<&Profile> = table.rows.iter().step_by(table.rows.len() / MOST_PROBED + 1).collect();
        if given.is_empty() || rows.is_empty() {
            return Err(bad_model(path, "gives nothing that depends on a row", "Export a classifier."));
        }
        let values = runner.run(&rows, &given)?;
        let probes = given.into_iter().zip(values).collect();
        let outputs = Reader { path, trace: &trace, encoding, zipped, probes, rows: rows.len() }.read()?;
        let rounding = match outputs.ports[0].element {
            Element::Float16 => 2f64.powi(-11),
            Element::Bfloat16 => 2f64.powi(-8),
            // Each sum below 1 is off by at most half of the last of 24 bits.
            _ => (trace.votes + 4) as f64 * 2f64.powi(-25),
        };
        let files = file.files.clone();
        let mut model = Self { runner, outputs, rounding, files, matching, native: None, network: None };
        let ensemble = ensemble::read(&trace, &model.runner.inputs, &model.outputs.ports, model.outputs.labels.len());
        model.native = ensemble.and_then(|ensemble| {
            let rows = native::probes(&rows);
            Native::agreeing(ensemble, model.outputs.scoring, encoding.threshold, (&rows, &model.run(&rows).ok()?))
        });
        if model.native.is_none() {
            model.network = network::read(&model, &trace, &rows).map(Arc::new);
        }
        Ok(model)
    }

    /// The model over the table's columns, if it is a tree ensemble or linear and was found to agree with its graph.
    pub fn ensemble(&self) -> Option<&Arc<Ensemble>> {
        self.native.as_ref().map(|native| native.scorer.ensemble())
    }

    /// What ONNX Runtime answers.
    pub fn run(&self, rows: &[Profile]) -> Result<Answers> {
        let values = self.runner.run(&rows.iter().collect::<Vec<_>>(), &self.outputs.ports)?;
        let answers = self.outputs.answers(&values, rows.len()).ok_or_else(|| {
            let hint = "Export a classifier with predict_proba, or end the network with a softmax.";
            bad_model(&self.runner.path, "gives probabilities for some rows, and something else for others", hint)
        })?;
        Ok(self.without_untaken(rows, answers))
    }

    fn without_untaken(&self, rows: &[Profile], mut answers: Answers) -> Answers {
        let scores = answers.scores.chunks_mut(self.outputs.labels.len()).zip(rows);
        scores.filter(|(_, row)| !self.runner.takes(row)).for_each(|(scores, _)| scores.fill(f64::NAN));
        answers
    }
}

impl Runner {
    fn input(&self, port: &Port, slots: &[Slot], rows: &[&Profile]) -> ort::Result<DynValue> {
        let shape = [rows.len(), slots.len()];
        let shape = &shape[..port.shape.len().clamp(1, 2)];
        let cells = || rows.iter().flat_map(|row| slots.iter().map(move |slot| (slot, row[slot.column])));
        let numbers = || cells().map(|(slot, value)| slot.number_for(value)).collect::<Vec<_>>();
        match port.element {
            Element::String => {
                let texts: Vec<String> =
                    cells().map(|(slot, value)| slot.text_for(value, &self.fields[slot.column])).collect();
                Ok(Tensor::from_string_array((shape.to_vec(), &texts[..]))?.into_dyn())
            }
            Element::Float64 => tensor(shape, numbers(), |number| number),
            Element::Int64 => tensor(shape, numbers(), |number| number as i64),
            Element::Int32 => tensor(shape, numbers(), |number| number as i32),
            Element::Bool => tensor(shape, numbers(), |number| number != 0.0),
            _ => tensor(shape, numbers(), |number| number as f32),
        }
    }

    fn run_batch(&self, rows: &[&Profile], outputs: &[Port]) -> ort::Result<Vec<Values>> {
        let tensors =
            self.inputs.iter().map(|(port, slots)| self.input(port, slots, rows)).collect::<ort::Result<Vec<_>>>()?;
        let named: Vec<_> = self.inputs.iter().map(|input| input.0.name.as_str()).zip(&tensors).collect();
        let names: Vec<&str> = outputs.iter().map(|port| port.name.as_str()).collect();
        self.session.run_for(&named, &names)?.iter().zip(outputs).map(|(value, port)| Values::of(value, port)).collect()
    }

    /// What each of these outputs gives. A batch of a fixed size is filled up with repeats.
    fn run(&self, rows: &[&Profile], outputs: &[Port]) -> Result<Vec<Values>> {
        let empty = |port: &Port| match port.element {
            Element::String => Values::Texts(Vec::new()),
            _ => Values::Numbers(Vec::new()),
        };
        let mut all: Vec<Values> = outputs.iter().map(empty).collect();
        let size = self.inputs[0].0.shape.first().copied().flatten().unwrap_or(rows.len().max(1));
        for batch in rows.chunks(size) {
            let filled: Vec<&Profile> = batch.iter().copied().cycle().take(size).collect();
            let values = self.run_batch(&filled, outputs).map_err(|cause| {
                bad_model(&self.path, format!("failed on the table's rows: {}", phrase(&cause)), CHECK_TABLE)
            })?;
            for (all, values) in all.iter_mut().zip(values) {
                let count = values.count() / size * batch.len();
                all.extend(values, count);
            }
        }
        Ok(all)
    }

    /// An input of whole numbers has no way to take a blank or a fraction.
    fn takes(&self, row: &[f64]) -> bool {
        let mut whole = self.inputs.iter().filter(|input| input.0.is_index()).flat_map(|input| &input.1);
        whole.all(|slot| slot.number_for(row[slot.column]).fract() == 0.0)
    }
}

impl Classifier for OnnxClassifier {
    fn labels(&self) -> &[String] {
        &self.outputs.labels
    }

    fn columns(&self) -> Vec<usize> {
        self.runner.inputs.iter().flat_map(|input| &input.1).map(|slot| slot.column).collect()
    }

    fn answers(&self, rows: &[Profile]) -> Result<Answers> {
        // A linear model is as quick in ONNX Runtime.
        let Some(native) = self.native.as_ref().filter(|native| native.scorer.ensemble().slopes.is_empty()) else {
            return self.run(rows);
        };
        let ((mut answers, close), classes) = (native.answers(rows), self.outputs.labels.len());
        if !close.is_empty() {
            let theirs = self.run(&close.iter().map(|&row| rows[row].clone()).collect::<Vec<_>>())?;
            for (at, &row) in close.iter().enumerate() {
                answers.scores[row * classes..][..classes].copy_from_slice(&theirs.scores[at * classes..][..classes]);
                answers.decided.iter_mut().zip(&theirs.decided).for_each(|(own, theirs)| own[row] = theirs[at]);
            }
        }
        Ok(self.without_untaken(rows, answers))
    }

    fn scoring(&self) -> Scoring {
        self.outputs.scoring
    }

    fn rounding(&self) -> f64 {
        self.rounding
    }
}

/// The model with one more output, since reading a map for each row is slow. Protocol buffers
/// merge when they are joined, so nothing in the file has to be understood or rewritten.
fn with_output(path: &Path, name: &str) -> Result<Vec<u8>> {
    let r#type = Some(TypeProto { tensor_type: Some(TensorTypeProto { elem_type: FLOAT, shape: None }) });
    let graph = GraphProto { output: vec![ValueInfoProto { name: name.into(), r#type }], ..GraphProto::default() };
    let mut bytes = fs::read(path).map_err(|cause| Error::reading(path, &cause))?;
    bytes.extend(ModelProto { graph: Some(graph), ..ModelProto::default() }.encode_to_vec());
    Ok(bytes)
}
