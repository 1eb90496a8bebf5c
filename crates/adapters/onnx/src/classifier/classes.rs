//! What a classifier's graph calls its classes.

use crate::{graph::Graph, proto::NodeProto};

/// Nodes followed back from an output. Exporters need about four.
const DEPTH: usize = 16;

/// The node that makes a value, past those that only change its type or shape.
pub(super) fn source<'a>(graph: &Graph<'a>, value: &str) -> Option<&'a NodeProto> {
    let chain = std::iter::successors(graph.maker(value), |node| graph.maker(node.operand(0)?));
    chain.take(DEPTH).find(|node| !node.only_passes())
}

pub(super) fn is_test(node: &NodeProto) -> bool {
    let tests = ["Greater", "GreaterOrEqual", "Less", "LessOrEqual", "Equal", "And", "Or", "Not", "Binarizer", "Round"];
    tests.contains(&node.op_type.as_str())
}

/// The values that an output of labels can take.
pub(super) fn vocabulary(graph: &Graph<'_>, output: &str) -> Option<Vec<String>> {
    let node = source(graph, output)?;
    let all = match node.op_type.as_str() {
        "ArrayFeatureExtractor" | "Gather" => graph.values(node, 0)?,
        "LabelEncoder" => graph.listed(node, "values_"),
        "Where" => [graph.values(node, 2)?, graph.values(node, 1)?].concat(),
        _ if is_test(node) => vec!["0".into(), "1".into()],
        _ => graph.listed(node, "classlabels_"),
    };
    (all.len() > 1).then_some(all)
}

/// The classes that the last node to name any has scores for.
pub(super) fn scored(graph: &Graph<'_>) -> Option<Vec<String>> {
    let nodes = graph.file.graph.node.iter().rev();
    nodes.map(|node| graph.listed(node, "classlabels_")).find(|classes| classes.len() > 1)
}
