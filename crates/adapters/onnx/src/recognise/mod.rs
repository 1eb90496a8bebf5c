//! Recognises a chain of dense layers in a graph, so that searches can take the fast path.
//!
//! A graph that is not understood in full, or whose reading scores otherwise than ONNX Runtime
//! does, stays opaque: slower, never wrong.

mod chain;
mod constants;
mod norm;

use ndarray::{Array2, Axis};
use whyso_core::{DenseNetwork, Item, Normalise, Output, Recommender};
use whyso_recommenders::DensePath;

use crate::{file::ModelFile, graph::Graph, signature::Signature};

/// The lengths of the histories on which a reading is tried.
const PROBES: [usize; 6] = [1, 2, 7, 30, 200, 0];

pub(crate) fn dense_network(file: &ModelFile, signature: &Signature, model: &dyn Recommender) -> Option<DenseNetwork> {
    let graph = Graph::new(file, |node| matches!(node.domain.as_str(), "" | "ai.onnx"));
    let mut network = chain::read(&graph, &signature.input.name, &signature.output.name, signature.columns)?;
    if let Some(padding) = signature.padding {
        let items: Vec<usize> = (0..signature.columns).filter(|&column| column != padding).collect();
        let first = network.layers.first_mut()?;
        first.weights = first.weights.select(Axis(0), &items);
        let last = network.layers.last_mut()?;
        last.weights = last.weights.select(Axis(1), &items).as_standard_layout().into_owned();
        last.bias = last.bias.select(Axis(0), &items);
    }
    agrees(&network, model).then_some(network)
}

fn agrees(network: &DenseNetwork, model: &dyn Recommender) -> bool {
    let items = model.items();
    // Without a floor the model has no answer for the empty history, which comes last.
    let has_floor = !matches!(network.normalise, Normalise::L1 { floor: 0.0 } | Normalise::L2 { floor: 0.0 });
    let lengths = &PROBES[..PROBES.len() - usize::from(!has_floor)];
    let spread = |&length: &usize| (0..length).map(|at| ((at * 7919 + length * 31) % items) as Item).collect();
    let histories: Vec<Vec<Item>> = lengths.iter().map(spread).collect();
    let histories: Vec<&[Item]> = histories.iter().map(Vec::as_slice).collect();
    // Fractions tell apart what ones and zeros cannot, such as a sum from a sum of squares.
    let fractions =
        Array2::from_shape_fn((1, items), |(_, item)| if item % 29 < 3 { 0.2 + 0.3 * (item % 3) as f32 } else { 0.0 });

    let path = DensePath::new(network);
    let pairs = [
        (path.score(&histories), model.score(&histories)),
        (path.score_weights(fractions.view()), model.score_weights(fractions.view())),
    ];
    pairs.iter().all(|(ours, theirs)| theirs.as_ref().is_ok_and(|theirs| are_close(ours, theirs, network.output)))
}

fn are_close(ours: &Array2<f32>, theirs: &Array2<f32>, output: Output) -> bool {
    ours.rows().into_iter().zip(theirs.rows()).all(|(ours, theirs)| {
        let size = theirs.fold(0.0, |size: f32, score| size.max(score.abs()));
        let allowed =
            |theirs: f32| if output == Output::Softmax { 1e-3 * theirs + 1e-7 * size } else { 1e-4 * size + 1e-6 };
        size.is_finite() && ours.iter().zip(theirs).all(|(ours, &theirs)| (ours - theirs).abs() <= allowed(theirs))
    })
}
