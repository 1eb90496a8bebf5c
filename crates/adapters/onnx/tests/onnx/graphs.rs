//! Small ONNX graphs, written by hand.

use std::{fs, path::PathBuf};

use prost::Message;
use rand::Rng;
use tempfile::TempDir;
use whyso_core::{Result, Seed};
use whyso_onnx::{OnnxRecommender, proto::*};

pub const ITEMS: usize = 12;
pub const N: i64 = ITEMS as i64;
/// A length that may vary.
pub const ANY: i64 = -1;

/// A graph from the value `x` to the value `y`, and its id map.
pub struct Sketch {
    pub graph: GraphProto,
    pub opset: i64,
    pub ids: Vec<u8>,
    pub folder: TempDir,
}

pub fn port(name: &str, elem_type: i32, shape: &[i64]) -> ValueInfoProto {
    let dimension = |(at, &length): (usize, &i64)| Dimension {
        dim_value: (length != ANY).then_some(length),
        dim_param: (length == ANY).then(|| format!("{name}{at}")),
    };
    let shape = Some(TensorShapeProto { dim: shape.iter().enumerate().map(dimension).collect() });
    ValueInfoProto {
        name: name.into(),
        r#type: Some(TypeProto { tensor_type: Some(TensorTypeProto { elem_type, shape }) }),
    }
}

impl Sketch {
    pub fn new(element: i32, input: &[i64], output: &[i64]) -> Self {
        let (input, output) = (vec![port("x", element, input)], vec![port("y", FLOAT, output)]);
        let ids: String = (0..ITEMS).map(|item| format!("i{item}\n")).collect();
        let graph = GraphProto { name: "sketch".into(), input, output, ..GraphProto::default() };
        Self { graph, opset: 17, ids: ids.into(), folder: TempDir::new().unwrap() }
    }

    pub fn multi_hot() -> Self {
        Self::new(FLOAT, &[ANY, N], &[ANY, N])
    }

    /// One node a line: `outputs = Operator inputs name=value`.
    pub fn nodes(mut self, lines: &str) -> Self {
        for line in lines.split(['\n', ';']).filter(|line| !line.trim().is_empty()) {
            let (outputs, rest) = line.split_once(" = ").unwrap();
            let mut words = rest.split_whitespace();
            let output = outputs.split_whitespace().map(String::from).collect();
            let mut node = NodeProto { output, op_type: words.next().unwrap().into(), ..NodeProto::default() };
            for word in words {
                let Some((name, value)) = word.split_once('=') else {
                    node.input.push(word.into());
                    continue;
                };
                let named = AttributeProto { name: name.into(), ..AttributeProto::default() };
                node.attribute.push(match (value.parse(), value.parse()) {
                    (Ok(whole), _) => AttributeProto { i: Some(whole), r#type: 2, ..named },
                    (_, Ok(float)) => AttributeProto { f: Some(float), r#type: 1, ..named },
                    _ => AttributeProto { ints: serde_json::from_str(value).unwrap(), r#type: 7, ..named },
                });
            }
            self.graph.node.push(node);
        }
        self
    }

    pub fn floats(mut self, name: &str, dims: &[i64], float_data: Vec<f32>) -> Self {
        let tensor =
            TensorProto { name: name.into(), dims: dims.into(), data_type: FLOAT, float_data, ..Default::default() };
        self.graph.initializer.push(tensor);
        self
    }

    pub fn random(self, name: &str, dims: &[i64]) -> Self {
        self.floats(name, dims, noise(name, dims.iter().product::<i64>() as usize))
    }

    pub fn ints(mut self, name: &str, dims: &[i64], values: &[i64]) -> Self {
        let tensor = TensorProto {
            name: name.into(),
            dims: dims.into(),
            data_type: INT64,
            int64_data: values.into(),
            ..Default::default()
        };
        self.graph.initializer.push(tensor);
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self) {
        let opset_import = vec![OperatorSetIdProto { domain: String::new(), version: self.opset }];
        let model =
            ModelProto { ir_version: 8, graph: Some(self.graph.clone()), opset_import, ..ModelProto::default() };
        fs::write(self.path("model.onnx"), model.encode_to_vec()).unwrap();
        fs::write(self.path("ids.txt"), &self.ids).unwrap();
    }

    pub fn open(&self) -> Result<OnnxRecommender> {
        self.write();
        crate::open(&self.path("model.onnx"), &self.path("ids.txt"))
    }
}

pub fn noise(name: &str, count: usize) -> Vec<f32> {
    let mut random = Seed::new(0).child(name).random();
    (0..count).map(|_| random.random_range(-1.0..1.0)).collect()
}
