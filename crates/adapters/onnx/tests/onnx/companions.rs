//! Models that take a mask, a length, positions or candidates beside the sequence.

use whyso_core::{ErrorCode, Item, Recommender, Result};
use whyso_onnx::{
    OnnxRecommender, SequenceSettings,
    proto::{FLOAT, INT32, INT64},
};

use crate::{
    bad_input::assert_refused,
    graphs::{ANY, ITEMS, N, Sketch, port},
    shapes::{all, assert_sums},
};

const BOOL: i32 = 9;

/// The weights' row for padding is not 0, so a model sums the right items only if it is rightly told of them.
fn sketch(window: i64, companions: &[(&str, i32, &[i64])], nodes: &str) -> Sketch {
    let sketch = Sketch::new(INT64, &[ANY, window], &[ANY, N]).random("w", &[N, N]);
    let mut sketch = sketch.ints("one", &[1], &[1]).ints("two", &[1], &[2]).nodes(nodes);
    sketch.graph.input.splice(..0, companions.iter().map(|(name, element, shape)| port(name, *element, shape)));
    sketch
}

const MASKED_SUM: &str =
    "f = Cast on to=1; u = Unsqueeze f two; e = Gather w x; k = Mul e u; y = ReduceSum k one keepdims=0";

fn last(count: usize) -> impl Fn(&[Item]) -> &[Item] {
    move |history| &history[history.len().saturating_sub(count)..]
}

#[test]
fn a_mask_is_given_in_its_own_type_and_sense_whatever_its_name_suggests() {
    for (name, element, reading, sense) in [
        ("attention_mask", INT64, "Identity", "on for items"),
        ("mask", FLOAT, "Identity", "on for items"),
        ("padding_mask", BOOL, "Identity", "on for items"),
        ("src_key_padding_mask", BOOL, "Not", "on for padding"),
        ("input.2", BOOL, "Not", "on for padding"),
    ] {
        for (window, kept) in [(3, 3), (ANY, usize::MAX)] {
            let nodes = format!("on = {reading} {name}; {MASKED_SUM}");
            let model = sketch(window, &[(name, element, &[ANY, window])], &nodes).open().unwrap();
            assert_sums(&model, &all()[1..], last(kept), 1e-5);
            assert!(model.describe().contains(sense), "{}", model.describe());
        }
    }
}

#[test]
fn with_a_length_the_padding_goes_on_the_right() {
    for (shape, column) in [(&[ANY][..], "Unsqueeze whole one"), (&[ANY, 1], "Identity whole")] {
        let inputs = [("item_seq_len", INT32, shape), ("position_ids", INT64, &[ANY, 3])];
        let nodes = format!("whole = Cast item_seq_len to=7; n = {column}; on = Less position_ids n; {MASKED_SUM}");
        let model = sketch(3, &inputs, &nodes).open().unwrap();
        let (scores, weights) =
            (model.score(&[&[4], &[9, 2, 6, 5]]).unwrap(), crate::graphs::noise("w", ITEMS * ITEMS));
        let sum = |columns: &[usize]| columns.iter().map(|column| weights[column * ITEMS + 1]).sum::<f32>();
        assert!((scores[[0, 0]] - sum(&[5])).abs() + (scores[[1, 0]] - sum(&[3, 7, 6])).abs() < 1e-5);
        assert!(model.describe().contains("padded on the right"));
    }
}

#[test]
fn scores_for_every_step_are_read_at_the_last_item() {
    let mut stepwise = sketch(3, &[("lengths", INT64, &[ANY])], "y = Gather w x");
    stepwise.graph.output = vec![port("y", FLOAT, &[ANY, 3, N])];
    let model = stepwise.open().unwrap();
    assert_eq!(model.score(&[&[1, 7], &[2, 3, 4, 7]]).unwrap(), model.score(&[&[7], &[7]]).unwrap());
    assert_ne!(model.score(&[&[7]]).unwrap(), model.score(&[&[6]]).unwrap());
}

#[test]
fn every_column_is_a_candidate() {
    let inputs = [("mask", BOOL, &[ANY, 3][..]), ("candidates", INT64, &[ANY]), ("token_type_ids", INT64, &[ANY, 3])];
    let nodes = format!("on = Identity mask; {}; y = Gather s candidates axis=1", MASKED_SUM.replace("y =", "s ="));
    assert_sums(&sketch(3, &inputs, &nodes).open().unwrap(), &all()[1..], last(3), 1e-5);
}

#[test]
fn an_input_that_does_not_follow_from_the_history_is_refused() {
    let with_user = sketch(3, &[("user_id", INT64, &[ANY])], "e = Gather w x; y = ReduceSum e one keepdims=0");
    assert_refused(with_user.open(), ErrorCode::Unsupported, "2 inputs (\"user_id\", \"x\")");
}

fn open_with(sketch: &Sketch, settings: SequenceSettings) -> Result<OnnxRecommender> {
    sketch.write();
    let ids = std::fs::read_to_string(sketch.path("ids.txt")).unwrap().lines().map(String::from).collect();
    OnnxRecommender::open_with(&sketch.path("model.onnx"), ids, &sketch.path("ids.txt"), settings)
}

#[test]
fn the_window_the_side_and_the_padding_id_can_be_set() {
    let weights = crate::graphs::noise("w", ITEMS * ITEMS);
    // Its scores are the row of whatever fills the first step.
    let first_step = |width| {
        let sketch = Sketch::new(INT64, &[ANY, width], &[ANY, N]).random("w", &[N, N]).ints("zero", &[], &[0]);
        sketch.nodes("first = Gather x zero axis=1; y = Gather w first")
    };
    let set = |window, pads_right, padding_id| SequenceSettings { window, pads_right, padding_id };
    // Column 0 is padding unless another is, so item n is column n + 1 in the first four.
    for (width, settings, history, row, window) in [
        (3, set(None, None, None), &[4, 6][..], 0, 3),
        (3, set(None, Some(true), None), &[4, 6], 5, 3),
        (3, set(Some(2), Some(true), None), &[2, 4, 6], 5, 2),
        (ANY, set(Some(3), None, None), &[1, 2, 4, 6], 3, 3),
        (3, set(None, None, Some(N as i32 - 1)), &[4, 6], ITEMS - 1, 3),
        (3, set(None, None, Some(N as i32 - 1)), &[0, 4, 6], 0, 3),
        (ANY, set(Some(3), None, Some(-1)), &[4, 6], ITEMS - 1, 3),
    ] {
        let model = open_with(&first_step(width), settings).unwrap();
        let skipped = usize::from(settings.padding_id.is_none());
        assert_eq!(model.score(&[history]).unwrap()[[0, 0]], weights[row * ITEMS + skipped], "{settings:?}");
        assert_eq!(model.window(), Some(window));
        assert_eq!(model.items(), ITEMS - usize::from(settings.padding_id != Some(-1)));
        assert_eq!(model.describe().contains("`padding_side`"), settings.pads_right.is_none());
    }
    assert_refused(open_with(&first_step(3), set(Some(4), None, None)), ErrorCode::BadPlan, "takes 3 steps");
    let multi_hot = Sketch::multi_hot().nodes("y = Identity x");
    assert_refused(open_with(&multi_hot, set(Some(4), None, None)), ErrorCode::BadPlan, "multi-hot");
}
