//! Writes a model whose structure is known as ONNX: from `history`, a batch of multi-hot rows, to `scores`.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use ndarray::{Array2, ArrayViewD, aview0};
use prost::Message;
use whyso_core::{Activation, DenseNetwork, Error, Normalise, Output, Recommender, Result, Structure, Weights};

use crate::proto::{
    AttributeProto, Dimension, EXTERNAL, FLOAT, GraphProto, ModelProto, NodeProto, OperatorSetIdProto,
    StringStringEntryProto, TensorProto, TensorShapeProto, TensorTypeProto, TypeProto, ValueInfoProto,
};

/// A protobuf message ends at 2 GiB.
pub const INLINE_BYTES: usize = 2_000_000_000;
/// Old enough for any runtime in use.
const IR_VERSION: i64 = 7;
const OPSET: i64 = 13;
const INPUT: &str = "history";
const OUTPUT: &str = "scores";

/// Weights of more than `inline_bytes` go beside the file, in `NAME.data`. No file is ever left half written.
pub fn export_within(model: &dyn Recommender, path: &Path, inline_bytes: usize) -> Result<()> {
    let filled;
    let mut chain = Chain::default();
    match model.structure() {
        Structure::ItemToItem(weights) => {
            let weights = match weights {
                Weights::Dense(weights) => weights,
                Weights::Sparse(_) => {
                    filled = with_zeros(weights)?;
                    filled.view()
                }
            };
            let operands = [INPUT.into(), chain.constant(weights.into_dyn())];
            chain.node("MatMul", &operands, Vec::new());
        }
        Structure::Dense(network) => chain.network(network),
        Structure::Opaque => {
            let message = "Whyso cannot see this model's weights, so it cannot write them as ONNX.";
            return Err(Error::unsupported(message, "Export a built-in model: ease, item-knn or vae."));
        }
    }
    let Chain { mut nodes, constants } = chain;
    nodes.last_mut().expect("a model has a layer").output = vec![OUTPUT.into()];

    let data_path = with_suffix(path, ".data");
    let data_name = data_path.file_name().unwrap_or_default().to_string_lossy();
    let is_split = 4 * constants.iter().map(ArrayViewD::len).sum::<usize>() > inline_bytes;
    let is_external = |values: &ArrayViewD<'_, f32>| is_split && values.ndim() == 2;
    let mut offset = 0;
    let tensor = |(at, values): (usize, &ArrayViewD<'_, f32>)| {
        let dims = values.shape().iter().map(|&length| length as i64).collect();
        let tensor = TensorProto { name: constant_name(at), dims, data_type: FLOAT, ..TensorProto::default() };
        if !is_external(values) {
            return TensorProto { raw_data: values.iter().flat_map(|value| value.to_le_bytes()).collect(), ..tensor };
        }
        let length = 4 * values.len();
        let place =
            [("location", data_name.to_string()), ("offset", offset.to_string()), ("length", length.to_string())];
        offset += length;
        let external_data = place.map(|(key, value)| StringStringEntryProto { key: key.into(), value }).into();
        TensorProto { external_data, data_location: EXTERNAL, ..tensor }
    };
    let graph = GraphProto {
        node: nodes,
        name: "recommender".into(),
        initializer: constants.iter().enumerate().map(tensor).collect(),
        input: vec![batch_of_rows(INPUT, model.items())],
        output: vec![batch_of_rows(OUTPUT, model.items())],
        ..GraphProto::default()
    };
    let file = ModelProto {
        ir_version: IR_VERSION,
        producer_name: "whyso".into(),
        producer_version: env!("CARGO_PKG_VERSION").into(),
        graph: Some(graph),
        opset_import: vec![OperatorSetIdProto { domain: String::new(), version: OPSET }],
        ..ModelProto::default()
    };

    let mut values = constants.iter().filter(|values| is_external(values)).flatten();
    let write_data = |to: &mut BufWriter<File>| values.try_for_each(|value| to.write_all(&value.to_le_bytes()));
    let data = is_split.then(|| TempFile::write(&data_path, write_data)).transpose()?;
    let graph = TempFile::write(path, |to| to.write_all(&file.encode_to_vec()))?;
    data.into_iter().chain([graph]).try_for_each(TempFile::publish)
}

/// The graph multiplies by a whole matrix.
fn with_zeros(weights: Weights<'_>) -> Result<Array2<f32>> {
    let items = weights.items();
    let bytes = 4.0 * (items as f64).powi(2);
    if bytes > whyso_recommenders::allowance(Path::new("/"), 0) {
        return Err(Error::unsupported(
            format!("As ONNX, {items} items would take {:.1} GB, which is too much memory.", bytes / 1e9),
            "Raise min_item_users under [recommender] to leave out rare items, or audit the built-in model itself.",
        ));
    }
    let mut whole = Array2::zeros((items, items));
    for (item, row) in (0..).zip(whole.rows_mut()) {
        weights.add_row(item, row.into_slice().expect("standard layout"), |cell: &mut f32, weight| *cell = weight);
    }
    Ok(whole)
}

#[derive(Default)]
struct Chain<'a> {
    nodes: Vec<NodeProto>,
    constants: Vec<ArrayViewD<'a, f32>>,
}

impl<'a> Chain<'a> {
    fn network(&mut self, network: &'a DenseNetwork) {
        let mut value = INPUT.to_owned();
        if let Normalise::L1 { floor } | Normalise::L2 { floor } = &network.normalise {
            let reduce = if matches!(network.normalise, Normalise::L1 { .. }) { "ReduceL1" } else { "ReduceL2" };
            let axes = AttributeProto { name: "axes".into(), ints: vec![1], r#type: 7, ..AttributeProto::default() };
            let operands = [self.node(reduce, &[INPUT.into()], vec![axes]), self.constant(aview0(floor).into_dyn())];
            let divisor = self.node("Max", &operands, Vec::new());
            value = self.node("Div", &[value, divisor], Vec::new());
        }
        for layer in &network.layers {
            let (weights, bias) = (layer.weights.view().into_dyn(), layer.bias.view().into_dyn());
            let operands = [value, self.constant(weights), self.constant(bias)];
            value = self.node("Gemm", &operands, Vec::new());
            let leak = |f| AttributeProto { name: "alpha".into(), f: Some(f), r#type: 1, ..AttributeProto::default() };
            let (operator, attributes) = match layer.activation {
                Activation::Identity => continue,
                Activation::Relu => ("Relu", Vec::new()),
                Activation::LeakyRelu(slope) => ("LeakyRelu", vec![leak(slope)]),
                Activation::Tanh => ("Tanh", Vec::new()),
                Activation::Sigmoid => ("Sigmoid", Vec::new()),
            };
            value = self.node(operator, &[value], attributes);
        }
        let operator = match network.output {
            Output::Identity => return,
            Output::Sigmoid => "Sigmoid",
            Output::Softmax => "Softmax",
            Output::LogSoftmax => "LogSoftmax",
        };
        self.node(operator, &[value], Vec::new());
    }

    /// Returns the name of its output.
    fn node(&mut self, operator: &str, operands: &[String], attribute: Vec<AttributeProto>) -> String {
        let name = format!("{}_{}", operator.to_lowercase(), self.nodes.len());
        let (input, output) = (operands.to_vec(), vec![name.clone()]);
        let op_type = operator.into();
        self.nodes.push(NodeProto { input, output, name: name.clone(), op_type, attribute, ..NodeProto::default() });
        name
    }

    fn constant(&mut self, values: ArrayViewD<'a, f32>) -> String {
        self.constants.push(values);
        constant_name(self.constants.len() - 1)
    }
}

fn constant_name(at: usize) -> String {
    format!("constant_{at}")
}

fn batch_of_rows(name: &str, items: usize) -> ValueInfoProto {
    let batch = Dimension { dim_value: None, dim_param: Some("batch".into()) };
    let dim = vec![batch, Dimension { dim_value: Some(items as i64), dim_param: None }];
    let tensor_type = Some(TensorTypeProto { elem_type: FLOAT, shape: Some(TensorShapeProto { dim }) });
    ValueInfoProto { name: name.into(), r#type: Some(TypeProto { tensor_type }) }
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// A file under a temporary name, which is deleted unless it is published.
struct TempFile<'a> {
    temporary: PathBuf,
    path: &'a Path,
}

impl<'a> TempFile<'a> {
    fn write(path: &'a Path, fill: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>) -> Result<Self> {
        let pending = Self { temporary: with_suffix(path, &format!(".{}.partial", std::process::id())), path };
        let written = File::create(&pending.temporary).map(BufWriter::new).and_then(|mut file| {
            fill(&mut file)?;
            file.into_inner()?.sync_all()
        });
        written.map(|()| pending).map_err(|cause| Error::writing(path, &cause))
    }

    fn publish(self) -> Result<()> {
        fs::rename(&self.temporary, self.path).map_err(|cause| Error::writing(self.path, &cause))
    }
}

impl Drop for TempFile<'_> {
    fn drop(&mut self) {
        // After publishing there is nothing left to remove.
        let _ = fs::remove_file(&self.temporary);
    }
}
