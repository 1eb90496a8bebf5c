//! The ways in which a model may take a history and give its scores.

use ndarray::Array2;
use whyso_core::{ErrorCode, Item, Recommender};
use whyso_onnx::proto::{DOUBLE, FLOAT, INT32, INT64};

use crate::graphs::{ANY, ITEMS, N, Sketch, noise, port};

const HISTORIES: [&[Item]; 7] = [&[0], &[3, 1, 4], &[], &[9, 2, 6, 5, 10], &[7], &[8], &[2, 0]];

/// Checks that each score is the sum of w over the columns that `seen` picks from the history.
pub fn assert_sums(model: &dyn Recommender, columns: &[usize], seen: impl Fn(&[Item]) -> &[Item], tolerance: f32) {
    let (weights, scores) = (noise("w", ITEMS * ITEMS), model.score(&HISTORIES).unwrap());
    assert_eq!(scores.dim(), (HISTORIES.len(), columns.len()));
    for ((row, item), score) in scores.indexed_iter() {
        let sum: f32 =
            seen(HISTORIES[row]).iter().map(|&held| weights[columns[held as usize] * ITEMS + columns[item]]).sum();
        assert!((score - sum).abs() <= tolerance, "{score} is not {sum} in row {row}");
    }
    assert_eq!(model.score(&[]).unwrap().nrows(), 0);
}

pub fn all() -> Vec<usize> {
    (0..ITEMS).collect()
}

#[test]
fn multi_hot_inputs_take_any_type_and_batch_size() {
    const BOOL: i32 = 9;
    const HALF: i32 = 10;
    for element in [FLOAT, DOUBLE, HALF, BOOL, INT64] {
        for shape in [&[ANY, N][..], &[1, N], &[3, N], &[N]] {
            let sketch =
                Sketch::new(element, shape, shape).random("w", &[N, N]).nodes("f = Cast x to=1; y = MatMul f w");
            let model = sketch.open().unwrap();
            assert_sums(&model, &all(), |history| history, 1e-5);
            assert_eq!(model.takes_weights(), ![BOOL, INT64].contains(&element));
        }
    }
}

#[test]
fn the_scores_are_found_among_several_outputs_of_any_float_type() {
    for (element, tolerance) in [(DOUBLE, 1e-5), (10, 4e-3)] {
        let nodes = format!("mean = MatMul x v; s = MatMul x w; y = Cast s to={element}");
        let mut sketch = Sketch::multi_hot().random("w", &[N, N]).random("v", &[N, 3]).nodes(&nodes);
        sketch.graph.output = vec![port("mean", FLOAT, &[ANY, 3]), port("y", element, &[ANY, N])];
        assert_sums(&sketch.open().unwrap(), &all(), |history| history, tolerance);
    }
}

#[test]
fn a_padding_column_is_left_out_wherever_it_is() {
    for padding in [0, 5, ITEMS - 1] {
        let mut sketch = Sketch::multi_hot().random("w", &[N, N]).nodes("y = MatMul x w");
        let id = |column: usize| if column == padding { "<pad>\n".into() } else { format!("i{column}\n") };
        sketch.ids = (0..ITEMS).map(id).collect::<String>().into();
        let (model, columns) =
            (sketch.open().unwrap(), all().into_iter().filter(|&column| column != padding).collect::<Vec<_>>());
        assert_eq!(model.item_ids(), columns.iter().map(|column| format!("i{column}")).collect::<Vec<_>>());
        assert_sums(&model, &columns, |history| history, 1e-5);
        assert!(model.describe().contains("fast path"));
        let weights = Array2::from_shape_fn((1, ITEMS - 1), |(_, item)| f32::from(item == 7));
        assert_eq!(model.score_weights(weights.view()).unwrap(), model.score(&[&[7]]).unwrap());
    }
}

#[test]
fn sequences_are_padded_on_the_left_and_read_at_the_last_step() {
    let mut weights = noise("w", ITEMS * ITEMS);
    weights[..ITEMS].fill(0.0);
    for element in [INT64, INT32] {
        for (window, kept) in [(3, 3), (ANY, usize::MAX)] {
            let sketch = Sketch::new(element, &[ANY, window], &[ANY, N]).floats("w", &[N, N], weights.clone());
            let summed =
                sketch.ints("one", &[1], &[1]).nodes("e = Gather w x; y = ReduceSum e one keepdims=0").open().unwrap();
            assert_sums(&summed, &all()[1..], |history| &history[history.len().saturating_sub(kept)..], 1e-5);
            assert_eq!(summed.score_weights(Array2::zeros((1, 11)).view()).unwrap_err().code, ErrorCode::Unsupported);

            let sketch = Sketch::new(element, &[2, window], &[2, window, N]).floats("w", &[N, N], weights.clone());
            let stepwise = sketch.nodes("y = Gather w x").open().unwrap();
            assert_sums(&stepwise, &all()[1..], |history| &history[history.len().saturating_sub(1)..], 0.0);
        }
    }
}

#[test]
fn a_large_catalogue_is_scored_in_several_runs() {
    let mut sketch = Sketch::new(FLOAT, &[ANY, 100_000], &[ANY, 100_000]).nodes("y = Identity x");
    sketch.ids = (0..100_000).map(|item| format!("{item}\n")).collect::<String>().into();
    let histories: Vec<[Item; 1]> = (0..50).map(|row| [1999 * row]).collect();
    let scores =
        sketch.open().unwrap().score(&histories.iter().map(|history| &history[..]).collect::<Vec<_>>()).unwrap();
    assert!((0..50).all(|row| scores[[row, 1999 * row]] == 1.0 && scores[[row, 1]] == 0.0));
}
