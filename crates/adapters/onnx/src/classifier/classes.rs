//! What a classifier's graph calls its classes.

use super::constants::Constants;
use crate::proto::{GraphProto, NodeProto};

/// Nodes followed back from an output. Exporters need about four.
const DEPTH: usize = 16;

/// The node that makes a value, past those that only change its type or shape.
pub(super) fn source<'a>(constants: &Constants<'a>, value: &str) -> Option<&'a NodeProto> {
    let only_passes = |node: &&NodeProto| {
        matches!(node.op_type.as_str(), "Identity" | "Cast" | "Reshape" | "Squeeze" | "Unsqueeze" | "Flatten")
    };
    let chain = std::iter::successors(constants.maker(value), |node| constants.maker(node.operand(0)?));
    chain.take(DEPTH).find(|node| !only_passes(node))
}

pub(super) fn is_test(node: &NodeProto) -> bool {
    let tests = ["Greater", "GreaterOrEqual", "Less", "LessOrEqual", "Equal", "And", "Or", "Not", "Binarizer", "Round"];
    tests.contains(&node.op_type.as_str())
}

/// The values that an output of labels can take.
pub(super) fn vocabulary(constants: &Constants<'_>, output: &str) -> Option<Vec<String>> {
    let node = source(constants, output)?;
    let all = match node.op_type.as_str() {
        "ArrayFeatureExtractor" | "Gather" => constants.values(node, 0)?,
        "LabelEncoder" => constants.listed(node, "values_"),
        "Where" => [constants.values(node, 2)?, constants.values(node, 1)?].concat(),
        _ if is_test(node) => vec!["0".into(), "1".into()],
        _ => constants.listed(node, "classlabels_"),
    };
    (all.len() > 1).then_some(all)
}

/// The classes that the last node to name any has scores for.
pub(super) fn scored(graph: &GraphProto, constants: &Constants<'_>) -> Option<Vec<String>> {
    graph.node.iter().rev().map(|node| constants.listed(node, "classlabels_")).find(|classes| classes.len() > 1)
}
