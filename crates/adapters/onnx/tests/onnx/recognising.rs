//! Which graphs take the fast path. Each reading is compared with ONNX Runtime's own scores.

use whyso_core::{Activation, DenseNetwork, Item, Normalise, Output, Recommender, Structure};
use whyso_recommenders::DensePath;

use crate::graphs::{N, Sketch};

fn read(opset: i64, nodes: &str) -> Option<DenseNetwork> {
    let mut sketch = Sketch::multi_hot().nodes(nodes);
    sketch.opset = opset;
    for (name, dims) in [
        ("w", &[N, 8][..]),
        ("wt", &[8, N]),
        ("b", &[8]),
        ("c", &[8]),
        ("v", &[8, N]),
        ("half_v", &[4, N]),
        ("square", &[N, N]),
    ] {
        sketch = sketch.random(name, dims);
    }
    for (name, value) in [("tiny", 1e-12), ("root", 0.5), ("twice", 2.0), ("far", 40.0)] {
        sketch = sketch.floats(name, &[], vec![value]);
    }
    for (name, value) in [("zero", 0), ("one", 1), ("two", 2), ("four", 4), ("minus_four", -4), ("end", i64::MAX)] {
        sketch = sketch.ints(name, &[1], &[value]);
    }
    let model = sketch.ints("halves", &[2], &[4, 4]).floats("variance", &[8], vec![0.7; 8]).open().unwrap();
    let Structure::Dense(network) = model.structure() else { return None };
    let histories: [&[Item]; 3] = [&[5], &[0, 11, 3], &[1, 2, 4, 6, 7, 8, 9]];
    let difference = DensePath::new(network).score(&histories) - model.score(&histories).unwrap();
    assert!(difference.iter().all(|gap| gap.abs() < 1e-4), "{nodes}");
    Some(network.clone())
}

#[test]
fn norms_are_read_as_each_exporter_writes_them() {
    let (l1, l2) = (Normalise::L1 { floor: 1e-12 }, Normalise::L2 { floor: 1e-12 });
    let expand = "f = Clip m tiny; s = Shape x; e = Expand f s; n = Div x e";
    for (opset, nodes, expected) in [
        (18, format!("m = ReduceL2 x one; {expand}"), l2),
        (17, format!("m = ReduceL2 x axes=[1]; {expand}"), l2),
        (17, format!("m = ReduceL1 x axes=[-1]; {expand}"), l1),
        (17, format!("a = Abs x; p = Pow a twice; t = ReduceSum p one; m = Pow t root; {expand}"), l2),
        (17, "p = Mul x x; t = ReduceSum p one; m = Sqrt t; f = Max tiny m; n = Div x f".into(), l2),
        (17, "m = ReduceSum x one; f = Add m tiny; n = Div x f".into(), l1),
        (17, "m = ReduceSum x one; n = Div x m".into(), Normalise::L1 { floor: 0.0 }),
        (17, "n = LpNormalization x".into(), Normalise::L2 { floor: f32::MIN_POSITIVE }),
    ] {
        let network = read(opset, &format!("{nodes}; h = Gemm n w b; r = Tanh h; y = MatMul r v"));
        assert_eq!(network.map(|network| network.normalise), Some(expected), "{nodes}");
    }
}

#[test]
fn the_mean_of_a_vae_is_read_however_it_is_cut() {
    for (opset, nodes) in [
        (17, "z = Slice h zero four one"),
        (17, "z = Slice h minus_four end one one"),
        (17, "rows = Slice h zero end zero; z = Slice rows zero four one"),
        (17, "z spread = Split h halves axis=1"),
        (18, "spread z = Split h axis=-1 num_outputs=2"),
        (11, "z spread = Split h axis=1 split=[4,4]"),
        (17, "s = Shape h; g = Gather s one; a = Add g one; d = Div a two; e = Mul d one; z = Slice h zero e one"),
    ] {
        let network = read(opset, &format!("h = Gemm x w b; {nodes}; y = MatMul z half_v"));
        assert_eq!(network.map(|network| network.layers[0].bias.len()), Some(4), "{nodes}");
    }
}

#[test]
fn layers_activations_and_outputs_are_read() {
    use {Activation as A, Output as O};
    for (nodes, activation, output) in [
        ("m = MatMul x w; h = Add b m; r = Relu h; s = MatMul r v; y = Softmax s", A::Relu, O::Softmax),
        (
            "d = Dropout x; h = Gemm d wt b transB=1 alpha=0.5 beta=2.0; r = Sigmoid h; s = MatMul r v; y = Sigmoid s",
            A::Sigmoid,
            O::Sigmoid,
        ),
        (
            "t = Transpose wt; h = MatMul x t; r = LeakyRelu h alpha=0.3; s = MatMul r v; y = LogSoftmax s",
            A::LeakyRelu(0.3),
            O::LogSoftmax,
        ),
        (
            "h = MatMul x w; n = BatchNormalization h b c b variance; r = Tanh n; s = MatMul r v; y = Div s twice",
            A::Tanh,
            O::Identity,
        ),
        ("h = MatMul x w; i = Identity h; s = MatMul i v; p = Softmax s; y = Log p", A::Identity, O::LogSoftmax),
    ] {
        let network = read(17, nodes).unwrap_or_else(|| panic!("{nodes}"));
        assert_eq!((network.layers.len(), network.layers[0].activation, network.output), (2, activation, output));
    }
}

#[test]
fn other_graphs_stay_opaque() {
    for nodes in [
        "y = Identity x",
        "h = MatMul x w; r = Elu h; y = MatMul r v",
        "s = MatMul x square; y = Add s x",
        "s = MatMul x square; y = Relu s",
        "s = MatMul x square; y = Softmax s axis=0",
        "m = ReduceL2 x axes=[1]; f = Clip m tiny far; n = Div x f; y = MatMul n square",
        "m = ReduceMax x axes=[1]; f = Clip m tiny; n = Div x f; y = MatMul n square",
        "q = Cast x to=10; r = Cast q to=1; y = MatMul r square",
    ] {
        assert_eq!(read(17, nodes), None, "{nodes}");
    }
}

#[test]
fn a_reading_that_scores_otherwise_than_the_model_is_dropped() {
    // Without its padding column, the softmax would share out the probability differently.
    let mut sketch = Sketch::multi_hot().random("w", &[N, N]).nodes("s = MatMul x w; y = Softmax s");
    sketch.ids.splice(..2, *b"[PAD]");
    assert!(matches!(sketch.open().unwrap().structure(), Structure::Opaque));
}
