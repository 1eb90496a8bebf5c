//! A model with some bytes changed is opened or refused, and never brings the process down.

use std::fs;

use proptest::{collection::vec, prelude::*, sample::Index, test_runner::RngSeed};
use whyso_core::{ErrorCode, Recommender};

use crate::graphs::{ITEMS, N, Sketch};

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_changed_graph_is_opened_or_refused(changes in vec((any::<Index>(), 0..40u8), 1..3)) {
        let nodes = "h = MatMul x v; a b = Split h axis=1; t = Tanh a; y = Gemm t w transB=1";
        let sketch = Sketch::multi_hot().random("v", &[N, 2]).random("w", &[N, 1]).nodes(nodes);
        sketch.write();
        let mut bytes = fs::read(sketch.path("model.onnx")).unwrap();
        changes.into_iter().for_each(|(place, byte)| *place.get_mut(&mut bytes) = byte);
        fs::write(sketch.path("model.onnx"), bytes).unwrap();
        match crate::open(&sketch.path("model.onnx"), &sketch.path("ids.txt")).and_then(|model| model.score(&[&[1]])) {
            Ok(scores) => prop_assert_eq!(scores.dim(), (1, ITEMS)),
            Err(error) => prop_assert_ne!(error.code, ErrorCode::Internal),
        }
    }
}
