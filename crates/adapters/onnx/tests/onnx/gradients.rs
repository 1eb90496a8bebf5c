//! A classifier's gradients, against differences of what ONNX Runtime answers.

use whyso_core::{Classifier, Field, Table};
use whyso_onnx::{Encoding, OnnxClassifier, proto::*};

use crate::graphs::{ANY, Sketch, noise};

/// Three numbers, and a code from 0 to 3.
fn table() -> Table {
    let fields = (0..4).map(|at| Field { name: format!("f{at}"), ..Field::default() }).collect();
    let row = |(at, row): (usize, &[f32])| row.iter().map(|&own| f64::from(own)).chain([(at % 4) as f64]).collect();
    Table { fields, rows: noise("rows", 120).chunks(3).enumerate().map(row).collect() }
}

/// `middle` leads from the five values `h` to the five values `g`.
fn open(middle: &str, ending: &str, classes: i64) -> OnnxClassifier {
    let mut sketch = Sketch::new(FLOAT, &[ANY, 4], &[ANY, classes])
        .nodes(&format!("s = Mul x scale; h = Gemm s first bias transB=1; {middle}; z = MatMul g last; {ending}"))
        .random("scale", &[4])
        .random("first", &[5, 4])
        .random("bias", &[5])
        .random("gain", &[5])
        .random("table", &[4, 5])
        .random("last", &[5, classes])
        .floats("variance", &[5], vec![0.5, 1.0, 1.5, 2.0, 2.5])
        .floats("two", &[], vec![2.0])
        .floats("low", &[], vec![-0.5])
        .ints("code", &[], &[3])
        .ints("start", &[1], &[0])
        .ints("one", &[1], &[1])
        .ints("order", &[4], &[4, 2, 2, 1]);
    sketch.opset = 20;
    sketch.write();
    OnnxClassifier::open(&sketch.path("model.onnx"), &table(), &Encoding { threshold: Some(0.5), ..Default::default() })
        .unwrap()
}

/// The share of central differences that the gradient matches. A few straddle a kink.
fn matched(model: &OnnxClassifier, rows: &[Vec<f64>], steps: &[(usize, f64)]) -> f64 {
    let (network, classes) = (model.network.as_ref().expect("it has gradients"), model.labels().len());
    let weights: Vec<f64> = (0..classes).map(|class| [1.0, -2.0, 0.5][class]).collect();
    let mut matches = Vec::new();
    for row in rows {
        let gradient = network.gradient(row, &weights);
        for &(column, step) in steps {
            let ends = [row[column] + step, row[column] - step];
            let moved = ends.map(|end| [&row[..column], &[end], &row[column + 1..]].concat());
            let scores = model.answers(&moved).unwrap().scores;
            let theirs: f64 = (0..classes).map(|at| weights[at] * (scores[at] - scores[classes + at])).sum();
            let own = gradient.effect(column, ends[0]) - gradient.effect(column, ends[1]);
            matches.extend((theirs.abs() > 2e-5).then(|| (own - theirs).abs() < 2e-6 + 0.01 * theirs.abs()));
        }
    }
    assert!(matches.len() > rows.len(), "the model is flat");
    matches.iter().filter(|&&is_match| is_match).count() as f64 / matches.len() as f64
}

#[test]
fn each_operators_gradient_is_its_differences() {
    let plain = ["Relu", "LeakyRelu", "Elu", "Selu", "Gelu", "Sigmoid", "Tanh", "Softplus", "Erf", "Exp", "Neg"];
    let others = [
        "g = Clip h low two",
        "g = LogSoftmax h",
        "g = BatchNormalization h gain bias gain variance",
        "g = LayerNormalization h gain bias",
        "a = Sigmoid h; b = Mul h a; g = Sub h b",
        "a = Pow h two; b = Add a two; c = Sqrt b; d = Log b; g = Div d c",
        "a = Softplus h; b = ReduceSum a one; c = Reciprocal b; d = ReduceMean h one; e = Mul a c; g = Add e d",
        "a = Tanh h; b = Gather a order axis=1; c = Slice x start one one; g = Concat b c axis=1",
        "a = Gather x code axis=1; b = Cast a to=7; c = Gather table b; d = Add h c; g = Tanh d",
    ];
    for middle in plain.map(|name| format!("g = {name} h")).into_iter().chain(others.map(String::from)) {
        for (ending, classes) in [("y = Softmax z", 3), ("y = Sigmoid z", 1), ("y = Identity z", 1)] {
            let share = matched(&open(&middle, ending, classes), &table().rows, &[(0, 4e-3), (1, 4e-3), (2, 4e-3)]);
            assert!(share > 0.95, "{middle}; {ending}: {share}");
        }
    }
}

#[test]
fn a_change_of_code_is_followed_through_its_embedding() {
    let model = open("a = Gather x code axis=1; b = Cast a to=7; g = Gather table b", "y = Identity z", 1);
    let (row, other) = (vec![0.0, 0.0, 0.0, 1.0], vec![0.0, 0.0, 0.0, 3.0]);
    let effect = model.network.as_ref().unwrap().gradient(&row, &[0.0, 1.0]).effect(3, 3.0);
    let scores = model.answers(&[row, other]).unwrap().scores;
    assert!(effect.abs() > 0.01 && (effect - (scores[3] - scores[1])).abs() < 1e-5);
}

#[test]
fn a_graph_that_is_not_understood_or_is_misread_gives_none() {
    for middle in ["g = Floor h", "g = Softmax h axis=0"] {
        assert!(open(middle, "y = Sigmoid z", 1).network.is_none(), "{middle}");
    }
}

#[test]
fn a_network_that_scikit_learn_exported_has_its_differences_for_a_gradient() {
    let Some(model) = whyso_testing::shared("models/tabular/german_mlp_dummies_float_zipmap.onnx") else { return };
    let text = std::fs::read_to_string(model.with_extension("csv")).unwrap();
    let cells = |line| str::split(line, ',').take(61);
    let fields = cells(text.lines().next().unwrap()).map(|name| Field { name: name.into(), ..Field::default() });
    let rows = text.lines().skip(1).map(|line| cells(line).map(|cell| cell.parse().unwrap()).collect());
    let table = Table { fields: fields.collect(), rows: rows.collect() };
    let model = OnnxClassifier::open(&model, &table, &Encoding::default()).unwrap();
    assert!(matched(&model, &table.rows, &[(0, 0.02), (1, 5.0), (4, 0.02)]) > 0.95);
}
