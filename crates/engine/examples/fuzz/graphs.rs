//! ONNX graphs, opened as a recommender, a classifier and a text model.

#[expect(dead_code, reason = "the adapter's tests use the rest")]
#[path = "../../../adapters/onnx/tests/onnx/graphs.rs"]
mod sketch;

use std::{fs, path::Path};

use prost::Message;
use whyso_core::{Classifier, Field, Recommender, Result, Table};
use whyso_onnx::{Encoding, OnnxClassifier, OnnxRecommender, TokenBatch, TokenModel, proto::*};

use self::sketch::{ANY, ITEMS, N, Sketch, port};
use crate::{Target, mutate::Mutator, told};

pub const TARGET: Target = Target {
    name: "graphs",
    seeds,
    words: "MatMul~Gemm~Add~Sub~Mul~Div~Relu~Tanh~Sigmoid~LeakyRelu~Softmax~LogSoftmax~Log~Identity~Dropout~Flatten~Cast~\
            Slice~Split~Transpose~Gather~Shape~Squeeze~Unsqueeze~ReduceSum~ReduceL2~Sqrt~Clip~Max~LpNormalization~Constant~\
            axis~axes~transB~alpha~to~p~perm~value_int~split~keepdims~mask~length~positions~candidates~input_ids~",
    mutate,
    parser: || Box::new(|path, _| parse(path)),
};

const NUMBERS: [i64; 15] = [-2, -1, 0, 1, 2, 3, 4, 6, 7, 9, N, N + 1, 1 << 30, 1 << 40, i64::MAX];

fn seeds() -> Vec<Vec<u8>> {
    let dense = |nodes: &str| {
        let sketch = Sketch::multi_hot().random("v", &[N, 4]).random("w", &[N, 2]).random("b", &[N]);
        sketch
            .ints("zero", &[1], &[0])
            .ints("one", &[1], &[1])
            .ints("two", &[1], &[2])
            .floats("floor", &[], vec![1e-6])
            .nodes(nodes)
    };
    let sequence = |name: &str, nodes: &str| {
        let sketch = Sketch::new(INT64, &[ANY, 3], &[ANY, N]).random("w", &[N, N]).ints("one", &[1], &[1]);
        let mut sketch = sketch.nodes(&format!("e = Gather w {name}; y = {nodes}"));
        sketch.graph.input = vec![port(name, INT64, &[ANY, 3]), port("attention_mask", INT64, &[ANY, 3])];
        sketch
    };
    let sketches = [
        dense(
            "n = LpNormalization x; h = MatMul n v; m s = Split h axis=1; t = Tanh m; o = Gemm t w b transB=1; y = Softmax o",
        ),
        dense(
            "l = ReduceL2 x axes=[1]; c = Clip l floor; n = Div x c; h = MatMul n v; m = Slice h zero two one; u = Transpose w; o = MatMul m u; y = Add b o",
        ),
        sequence("x", "ReduceSum e one keepdims=0"),
        sequence("input_ids", "ReduceMax e axes=[1] keepdims=0"),
    ];
    Vec::from(sketches.map(|sketch| {
        sketch.write();
        fs::read(sketch.path("model.onnx")).unwrap()
    }))
}

fn mutate(mutator: &mut Mutator, bytes: Vec<u8>) -> Vec<u8> {
    let Some(mut model) = ModelProto::decode(&bytes[..]).ok().filter(|_| !mutator.one_in(6)) else {
        return mutator.bytes(bytes);
    };
    change(mutator, model.graph.get_or_insert_default());
    model.encode_to_vec()
}

fn pick<'a, T>(mutator: &mut Mutator, all: &'a mut [T]) -> Option<&'a mut T> {
    all.get_mut(mutator.below(all.len()))
}

fn change(mutator: &mut Mutator, graph: &mut GraphProto) -> Option<()> {
    let (word, number) = (mutator.word().to_owned(), NUMBERS[mutator.below(NUMBERS.len())]);
    let made = graph.node.iter().flat_map(|node| node.output.clone());
    let mut values: Vec<String> = made.chain(graph.initializer.iter().map(|tensor| tensor.name.clone())).collect();
    let value = pick(mutator, &mut values)?.clone();
    let (node, tensor) = (pick(mutator, &mut graph.node)?, pick(mutator, &mut graph.initializer)?);
    let ports = if mutator.one_in(2) { &mut graph.input } else { &mut graph.output };
    let port = pick(mutator, ports)?;
    let kind = port.r#type.as_mut()?.tensor_type.as_mut()?;
    match mutator.below(14) {
        0 | 1 => node.op_type = word,
        2 => *pick(mutator, &mut node.input)? = value,
        3 => node.input.push(value),
        4 => node.attribute.push(AttributeProto { name: word, i: Some(number), r#type: 2, ..Default::default() }),
        5 => node.attribute = vec![AttributeProto { name: word, ints: vec![number], r#type: 7, ..Default::default() }],
        6 => *pick(mutator, &mut tensor.int64_data)? = number,
        7 => *pick(mutator, &mut tensor.float_data)? = [0.0, f32::NAN, f32::INFINITY, f32::MAX][mutator.below(4)],
        8 => tensor.dims.insert(mutator.below(tensor.dims.len() + 1), number.min(1)),
        9 => kind.elem_type = number as i32,
        10 => *pick(mutator, &mut kind.shape.as_mut()?.dim)? = Dimension { dim_value: Some(number), dim_param: None },
        11 => drop(kind.shape.as_mut()?.dim.pop()),
        12 => port.name = word,
        _ => {
            // A step more, between a node and those that take its output.
            let output = vec![std::mem::replace(node.output.first_mut()?, format!("{value}'"))];
            let input = [format!("{value}'"), value][..1 + mutator.below(2)].into();
            graph.node.push(NodeProto { input, output, op_type: word, ..Default::default() });
        }
    }
    Some(())
}

pub fn open(model: &Path, ids: &Path) -> Result<OnnxRecommender> {
    OnnxRecommender::open(model, (0..ITEMS).map(|item| item.to_string()).collect(), ids)
}

fn parse(path: &Path) -> String {
    let recommender = open(path, path).and_then(|model| model.score(&[&[1, 2], &[]]).map(|_| model.describe()));
    if recommender.as_ref().is_err_and(|error| error.message.contains("cannot load")) {
        return String::new();
    }
    let fields = (0..N).map(|at| Field { name: format!("f{at}"), ..Field::default() }).collect();
    let table = Table { fields, rows: vec![vec![1.0; ITEMS]; 2] };
    let encoding = Encoding::default();
    let chances = OnnxClassifier::open(path, &table, &encoding).and_then(|model| model.answers(&table.rows));
    let batch = TokenBatch { rows: &[(&[1, 2], &[0, 0])], padding: 0 };
    let tokens = TokenModel::open(path, &["y"]).and_then(|model| model.run(&batch));
    told(recommender, |words| words) + &told(chances, |_| "chances".into()) + &told(tokens, |_| "tokens".into())
}
