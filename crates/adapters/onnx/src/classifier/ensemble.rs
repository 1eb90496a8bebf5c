//! Reads a graph whose one model is a tree ensemble or a linear model into the form that Whyso scores and searches.

use std::collections::{HashMap, HashSet};

use whyso_trees::{Ensemble, Link, Node, Slope, Split, Tree};

use super::{columns::Columns, slot::Slot, trace::Trace};
use crate::{graph::Graph, proto::NodeProto, session::Port};

const MODELS: [&str; 4] = ["TreeEnsembleClassifier", "TreeEnsembleRegressor", "LinearClassifier", "LinearRegressor"];
/// What exporters put between a model and the outputs. None of these has a threshold of its own.
const ENDINGS: [&str; 13] = [
    "ZipMap",
    "Normalizer",
    "Softmax",
    "Sigmoid",
    "ArgMax",
    "ArrayFeatureExtractor",
    "Gather",
    "Slice",
    "Split",
    "Concat",
    "Mul",
    "Div",
    "Sub",
];

/// The ensemble, whose link is still to be found out. `classes` is how many labels the model has.
pub(super) fn read(
    trace: &Trace<'_>,
    inputs: &[(Port, Vec<Slot>)],
    outputs: &[Port],
    classes: usize,
) -> Option<Ensemble> {
    let (graph, nodes) = (trace.graph, &trace.graph.file.graph.node);
    let model = nodes.iter().find(|node| MODELS.contains(&node.op_type.as_str()))?;
    let mut after: HashSet<&str> = model.output.iter().map(String::as_str).collect();
    for node in nodes {
        let is_ending = node.only_passes() || ENDINGS.contains(&node.op_type.as_str());
        let varying = || node.input.iter().filter(|name| trace.varies(name));
        if is_ending && varying().next().is_some() && varying().all(|name| after.contains(name.as_str())) {
            after.extend(node.output.iter().map(String::as_str));
        }
    }
    outputs.iter().all(|port| after.contains(port.name.as_str())).then_some(())?;

    let inputs = Columns::new(graph, inputs).of(model.operand(0)?)?;
    let (mut trees, mut slopes) = match model.op_type.starts_with("Tree") {
        true => (trees(graph, model)?, Vec::new()),
        false => (Vec::new(), slopes(graph, model, inputs.len())?),
    };
    let given = trees.iter().map(|tree| tree.output).chain(slopes.iter().map(|slope| slope.output)).max()?;
    let bases = [graph.listed_numbers(model, "base_values"), graph.listed_numbers(model, "intercepts")].concat();
    if classes == 2 {
        // The first class's sum only mirrors the second's, if it has one at all.
        trees.retain_mut(|tree| std::mem::take(&mut tree.output) == given);
        slopes.retain_mut(|slope| std::mem::take(&mut slope.output) == given);
    }
    let bases = &bases[if classes == 2 { bases.len().saturating_sub(1) } else { 0 }..];
    trees.extend(bases.iter().enumerate().map(|(output, &base)| Tree::constant(output, base)));
    let outputs = if classes == 2 { 1 } else { classes };
    let is_single = model.attribute.iter().all(|attribute| !attribute.name.ends_with("_as_tensor"));
    Some(Ensemble { inputs, trees, slopes, outputs, scale: 1.0, link: Link::Raw, is_single }).filter(Ensemble::is_sound)
}

fn slopes(graph: &Graph<'_>, model: &NodeProto, width: usize) -> Option<Vec<Slope>> {
    let weights = graph.listed_numbers(model, "coefficients");
    let slope = |(at, &weight): (usize, &f64)| Slope { output: at / width, input: at % width, weight };
    (weights.len().checked_rem(width)? == 0).then(|| weights.iter().enumerate().map(slope).collect())
}

/// A tree whose leaves add to several classes becomes one for each.
fn trees(graph: &Graph<'_>, model: &NodeProto) -> Option<Vec<Tree>> {
    let of_nodes = |key: &str| graph.listed_numbers(model, &format!("nodes_{key}"));
    let [owners, ids, features, limits, trues, falses, blanks] =
        ["treeids", "nodeids", "featureids", "values", "truenodeids", "falsenodeids", "missing_value"].map(of_nodes);
    let kind = if model.op_type.ends_with("Classifier") { "class" } else { "target" };
    let [leaf_owners, leaf_ids, outputs, weights] =
        ["treeids", "nodeids", "ids", "weights"].map(|key| graph.listed_numbers(model, &format!("{kind}_{key}")));
    let modes = &model.attribute("nodes_modes")?.strings;
    let key = |owner: &f64, id: &f64| (*owner as i64, *id as i64);
    let places: HashMap<_, usize> = owners.iter().zip(&ids).map(|(owner, id)| key(owner, id)).zip(0..).collect();
    let (mut leaves, mut added) = (HashMap::<(usize, usize), f64>::new(), HashMap::<i64, Vec<usize>>::new());
    for (((owner, id), &output), weight) in leaf_owners.iter().zip(&leaf_ids).zip(&outputs).zip(&weights) {
        *leaves.entry((*places.get(&key(owner, id))?, output as usize)).or_default() += weight;
        let own = added.entry(*owner as i64).or_default();
        own.extend((!own.contains(&(output as usize))).then_some(output as usize));
    }
    let node = |at: usize, output: usize| {
        let (limit, low, high) = (*limits.get(at)?, f64::NEG_INFINITY, f64::INFINITY);
        let (ranges, is_negated) = match &modes.get(at)?[..] {
            b"LEAF" => return Some(Node::Leaf(leaves.get(&(at, output)).copied().unwrap_or(0.0))),
            b"BRANCH_LEQ" => ([low, limit], false),
            b"BRANCH_LT" => ([low, limit.next_down()], false),
            b"BRANCH_GTE" => ([limit, high], false),
            b"BRANCH_GT" => ([limit.next_up(), high], false),
            b"BRANCH_EQ" => ([limit, limit], false),
            b"BRANCH_NEQ" => ([limit, limit], true),
            _ => return None,
        };
        let blank_passes = !is_negated && blanks.get(at) == Some(&1.0);
        let ranges = if limit.is_nan() { Vec::new() } else { vec![ranges] };
        let child = |ids: &[f64]| places.get(&key(&owners[at], ids.get(at)?)).copied();
        let children = if is_negated { [child(&falses)?, child(&trues)?] } else { [child(&trues)?, child(&falses)?] };
        Some(Node::Fork(Split { input: *features.get(at)? as usize, ranges, blank_passes }, children))
    };
    let (mut trees, mut root) = (Vec::new(), 0);
    for own in owners.chunk_by(|a, b| a == b) {
        // LightGBM's export leads each category of a set to the same nodes.
        let most = own.len().saturating_mul(16);
        for &output in added.get(&(own[0] as i64)).into_iter().flatten() {
            trees.push(Tree::gather(output, root, most, |at| node(at, output))?);
        }
        root += own.len();
    }
    Some(trees)
}
