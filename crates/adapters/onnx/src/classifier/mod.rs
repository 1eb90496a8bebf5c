//! A classifier as scikit-learn's exporter writes it: with named inputs or one matrix, and with
//! its probabilities in a tensor or behind a ZipMap.

mod binding;

use std::{
    fs,
    path::{Path, PathBuf},
};

use ort::value::{DynValue, Tensor, TensorElementType as Element};
use prost::Message;
use whyso_core::{Classifier, Error, ErrorCode, Field, Profile, Result, Table};

pub use self::binding::Encoding;
use self::binding::{Slot, bind};
use crate::{
    file::ModelFile,
    proto::{FLOAT, GraphProto, INT32, ModelProto, TensorProto, TensorTypeProto, TypeProto, ValueInfoProto},
    session::{Port, Session, floats, phrase, tensor},
};

/// Only a damaged file claims more.
const MOST_CLASSES: usize = 1_000_000;

pub struct OnnxClassifier {
    session: Session,
    inputs: Vec<(Port, Vec<Slot>)>,
    output: Port,
    fields: Vec<Field>,
    labels: Vec<String>,
    /// The model, and its files of weights.
    pub files: Vec<PathBuf>,
    /// How the table's columns reach it, in a sentence.
    pub binding: &'static str,
}

fn unfit(path: &Path, why: &str, cure: &str) -> Error {
    Error::new(ErrorCode::BadModel, format!("{} {why}.", path.display()), cure)
}

impl OnnxClassifier {
    pub fn open(path: &Path, table: &Table, encoding: &Encoding) -> Result<Self> {
        let file = ModelFile::read(path)?;
        let zipped = file.graph.node.iter().find(|node| node.op_type == "ZipMap").and_then(|node| node.input.first());
        let session = Session::load(&file, zipped.map(|name| with_output(path, name)).transpose()?.as_deref())?;
        let ports: Option<Vec<Port>> = session.inputs().into_iter().map(|input| input.1).collect();
        let ports = ports.filter(|ports| !ports.is_empty());
        let ports = ports.ok_or_else(|| unfit(path, "does not take tensors", "Export it without a DictVectorizer."))?;
        let (slots, binding) = bind(&ports, table, encoding)?;
        let outputs = session.outputs().into_iter().filter(Port::is_float);
        let output = outputs.min_by_key(|port| (Some(&port.name) != zipped, !port.name.contains("prob")));
        let output = output
            .ok_or_else(|| unfit(path, "gives no probabilities", "Export a classifier that has predict_proba."))?;
        if let Some(width) = output.width().filter(|&width| width > MOST_CLASSES) {
            return Err(unfit(path, &format!("claims to have {width} classes"), "Export or copy the model again."));
        }
        let labels = labels(&file.graph)
            .unwrap_or_else(|| (0..output.width().unwrap_or(2).max(2)).map(|at| at.to_string()).collect());
        let inputs = ports.into_iter().zip(slots).collect();
        Ok(Self { session, inputs, output, fields: table.fields.clone(), labels, files: file.files, binding })
    }

    fn input(&self, port: &Port, slots: &[Slot], rows: &[&Profile]) -> ort::Result<DynValue> {
        let shape = [rows.len(), slots.len()];
        let shape = &shape[..port.shape.len().clamp(1, 2)];
        let cells = || rows.iter().flat_map(|row| slots.iter().map(move |slot| (slot, *row)));
        let numbers = || cells().map(|(slot, row)| slot.number(row)).collect::<Vec<_>>();
        match port.element {
            Element::String => {
                let texts: Vec<String> =
                    cells().map(|(slot, row)| self.fields[slot.column].text(row[slot.column])).collect();
                Ok(Tensor::from_string_array((shape.to_vec(), &texts[..]))?.into_dyn())
            }
            Element::Float64 => tensor(shape, numbers(), |number| number),
            Element::Int64 => tensor(shape, numbers(), |number| number as i64),
            Element::Int32 => tensor(shape, numbers(), |number| number as i32),
            Element::Bool => tensor(shape, numbers(), |number| number != 0.0),
            _ => tensor(shape, numbers(), |number| number as f32),
        }
    }

    fn run(&self, rows: &[&Profile]) -> ort::Result<Vec<f32>> {
        let tensors =
            self.inputs.iter().map(|(port, slots)| self.input(port, slots, rows)).collect::<ort::Result<Vec<_>>>()?;
        let named: Vec<_> = self.inputs.iter().map(|input| input.0.name.as_str()).zip(&tensors).collect();
        let (_, values) = floats(&self.session.run_shared(&named, &self.output.name)?, &self.output)?;
        // A lone column is the chance of the second label.
        Ok(if values.len() == rows.len() {
            values.into_iter().flat_map(|yes| [1.0 - yes, yes]).collect()
        } else {
            values
        })
    }

    /// An input of whole numbers has no way to take a blank or a fraction.
    fn takes(&self, row: &[f64]) -> bool {
        let mut whole = self.inputs.iter().filter(|input| input.0.is_index()).flat_map(|input| &input.1);
        whole.all(|slot| slot.number(row).fract() == 0.0)
    }
}

impl Classifier for OnnxClassifier {
    fn labels(&self) -> &[String] {
        &self.labels
    }

    fn columns(&self) -> Vec<usize> {
        self.inputs.iter().flat_map(|input| &input.1).map(|slot| slot.column).collect()
    }

    fn probabilities(&self, rows: &[Profile]) -> Result<Vec<f64>> {
        let (path, labels, mut all) = (&self.files[0], self.labels.len(), Vec::new());
        let size = self.inputs[0].0.shape.first().copied().flatten().unwrap_or(rows.len().max(1));
        for batch in rows.chunks(size) {
            let values = self.run(&batch.iter().cycle().take(size).collect::<Vec<_>>()).map_err(|cause| {
                let why = format!("failed on the table's rows: {}", phrase(&cause));
                unfit(path, &why, "Check that the table has the columns and values that the model was trained on.")
            })?;
            let is_wrong =
                |row: &[f32]| row.iter().any(|&chance| chance < -1e-3) || (row.iter().sum::<f32>() - 1.0).abs() > 1e-2;
            if values.len() != size * labels || values.chunks(labels).any(is_wrong) {
                let why = format!("does not give {labels} probabilities that add up to 1 for each row");
                return Err(unfit(
                    path,
                    &why,
                    "Export a classifier with predict_proba, or end the network with a softmax.",
                ));
            }
            for (row, chances) in batch.iter().zip(values.chunks(labels)) {
                let taken = self.takes(row);
                all.extend(chances.iter().map(|&chance| if taken { f64::from(chance) } else { f64::NAN }));
            }
        }
        Ok(all)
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

/// From the last node that names them, or else from the list in which the predicted label is looked up.
fn labels(graph: &GraphProto) -> Option<Vec<String>> {
    let texts = |all: &[Vec<u8>]| all.iter().map(|text| String::from_utf8_lossy(text).into_owned()).collect::<Vec<_>>();
    let attributes = graph.node.iter().rev().flat_map(|node| &node.attribute);
    let named = attributes
        .filter(|attribute| attribute.name.starts_with("classlabels_"))
        .map(|attribute| [texts(&attribute.strings), attribute.ints.iter().map(i64::to_string).collect()].concat());
    let lookups = graph.node.iter().rev().filter(|node| node.op_type == "ArrayFeatureExtractor");
    let lists = lookups.filter_map(|node| graph.initializer.iter().find(|list| Some(&list.name) == node.input.first()));
    let listed = lists
        .filter(|list| list.data_type != FLOAT)
        .map(|list| [texts(&list.string_data), whole_numbers(list)].concat());
    named.chain(listed).find(|labels| labels.len() > 1)
}

fn whole_numbers(list: &TensorProto) -> Vec<String> {
    let raw: Vec<i64> = match list.data_type {
        INT32 => list.raw_data.as_chunks().0.iter().map(|&bytes| i32::from_le_bytes(bytes).into()).collect(),
        _ => list.raw_data.as_chunks().0.iter().map(|&bytes| i64::from_le_bytes(bytes)).collect(),
    };
    let all = list.int32_data.iter().map(|&number| number.into()).chain(list.int64_data.iter().copied()).chain(raw);
    all.map(|number| number.to_string()).collect()
}
