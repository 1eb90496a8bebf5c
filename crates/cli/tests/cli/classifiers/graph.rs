//! Small ONNX classifiers, written by hand in the forms that exporters use.

use prost::Message;
use serde_json::{Value, json};
use whyso_onnx::proto::*;

use crate::support::Desk;

const OF_MACHINE_LEARNING: [&str; 7] =
    ["Scaler", "Imputer", "OneHotEncoder", "LabelEncoder", "LinearClassifier", "TreeEnsembleClassifier", "ZipMap"];

/// A column, a test and a value. It votes for 1 if the test fails.
type Stump = (i64, &'static str, f64);

#[derive(Clone, Default)]
pub struct Graph(GraphProto);

fn port(name: &str, elem_type: i32, width: Option<i64>) -> ValueInfoProto {
    let rows = Dimension { dim_param: Some("rows".into()), dim_value: None };
    let shape =
        width.map(|width| TensorShapeProto { dim: vec![rows, Dimension { dim_value: Some(width), dim_param: None }] });
    ValueInfoProto {
        name: name.into(),
        r#type: Some(TypeProto { tensor_type: Some(TensorTypeProto { elem_type, shape }) }),
    }
}

/// Its type is that of the JSON value.
fn attribute(name: &str, value: &Value) -> AttributeProto {
    let all = value.as_array().cloned().unwrap_or(vec![value.clone()]);
    let floats: Vec<f32> = all.iter().filter_map(|one| Some(one.as_f64()? as f32)).collect();
    let ints: Vec<i64> = all.iter().filter_map(Value::as_i64).collect();
    let strings: Vec<Vec<u8>> = all.iter().filter_map(|one| Some(one.as_str()?.into())).collect();
    let named = AttributeProto { name: name.into(), ..Default::default() };
    match (value.is_array(), all[0].is_string(), all[0].is_i64()) {
        (true, true, _) => AttributeProto { strings, r#type: 8, ..named },
        (true, _, true) => AttributeProto { ints, r#type: 7, ..named },
        (true, ..) => AttributeProto { floats, r#type: 6, ..named },
        (_, true, _) => AttributeProto { s: strings[0].clone(), r#type: 3, ..named },
        (_, _, true) => AttributeProto { i: Some(ints[0]), r#type: 2, ..named },
        _ => AttributeProto { f: Some(floats[0]), r#type: 1, ..named },
    }
}

impl Graph {
    pub fn matrix(width: i64) -> Self {
        Self::default().input("X", FLOAT, width)
    }

    pub fn input(mut self, name: &str, element: i32, width: i64) -> Self {
        self.0.input.push(port(name, element, Some(width)));
        self
    }

    pub fn output(mut self, name: &str, element: i32) -> Self {
        self.0.output.push(port(name, element, None));
        self
    }

    pub fn constant(mut self, name: &str, dims: &[i64], values: Value) -> Self {
        let AttributeProto { floats, ints, strings, r#type, .. } = attribute(name, &values);
        self.0.initializer.push(TensorProto {
            name: name.into(),
            dims: dims.into(),
            data_type: [FLOAT, INT64, STRING][r#type as usize - 6],
            float_data: floats,
            int64_data: ints,
            string_data: strings,
            ..Default::default()
        });
        self
    }

    /// `line` is `outputs = Operator inputs`.
    pub fn node(mut self, line: &str, attributes: Value) -> Self {
        let words = |text: &str| text.split(' ').map(String::from).collect::<Vec<_>>();
        let (output, mut input) = line.split_once(" = ").map(|(left, right)| (words(left), words(right))).unwrap();
        let op_type = input.remove(0);
        let domain = if OF_MACHINE_LEARNING.contains(&op_type.as_str()) { "ai.onnx.ml" } else { "" }.into();
        let attribute = attributes.as_object().unwrap().iter().map(|(name, value)| attribute(name, value)).collect();
        self.0.node.push(NodeProto { input, output, op_type, domain, attribute, ..Default::default() });
        self
    }

    /// `own_label` and `chances` of a logistic regression for the classes 0 and 1.
    pub fn logistic(self, of: &str, weights: &[f64], intercept: f64) -> Self {
        let coefficients: Vec<f64> = weights.iter().map(|weight| -weight).chain(weights.iter().copied()).collect();
        self.node(
            &format!("own_label chances = LinearClassifier {of}"),
            json!({ "classlabels_ints": [0, 1], "coefficients": coefficients, "intercepts": [-intercept, intercept], "post_transform": "LOGISTIC" }),
        )
    }

    /// `own_label` and `chances` of a forest of stumps.
    pub fn stumps(self, stumps: &[Stump]) -> Self {
        let each = |values: &dyn Fn(usize, Stump) -> Value| -> Vec<Value> {
            stumps
                .iter()
                .enumerate()
                .flat_map(|(tree, &stump)| values(tree, stump).as_array().unwrap().clone())
                .collect()
        };
        let vote = 1.0 / stumps.len() as f64;
        let attributes = json!({
            "classlabels_int64s": [0, 1],
            "nodes_treeids": each(&|tree, _| json!([tree, tree, tree])),
            "nodes_nodeids": each(&|_, _| json!([0, 1, 2])),
            "nodes_featureids": each(&|_, stump| json!([stump.0, 0, 0])),
            "nodes_modes": each(&|_, stump| json!([format!("BRANCH_{}", stump.1), "LEAF", "LEAF"])),
            "nodes_values": each(&|_, stump| json!([stump.2, 0.0, 0.0])),
            "nodes_truenodeids": each(&|_, _| json!([1, 0, 0])),
            "nodes_falsenodeids": each(&|_, _| json!([2, 0, 0])),
            "class_treeids": each(&|tree, _| json!([tree, tree])),
            "class_nodeids": each(&|_, _| json!([1, 2])),
            "class_ids": each(&|_, _| json!([0, 0])),
            "class_weights": each(&|_, _| json!([0.0, vote])),
        });
        self.node("own_label chances = TreeEnsembleClassifier X", attributes)
    }

    /// With `own_label` and `chances` as its outputs.
    pub fn ended(self) -> Self {
        self.output("own_label", INT64).output("chances", FLOAT)
    }

    pub fn save(self, desk: &Desk) {
        let opset = |(domain, version): (&str, i64)| OperatorSetIdProto { domain: domain.into(), version };
        let graph = Some(GraphProto { name: "classifier".into(), ..self.0 });
        let model = ModelProto {
            ir_version: 8,
            graph,
            opset_import: [("", 17), ("ai.onnx.ml", 2)].map(opset).into(),
            ..Default::default()
        };
        std::fs::write(desk.path("model.onnx"), model.encode_to_vec()).unwrap();
    }
}
