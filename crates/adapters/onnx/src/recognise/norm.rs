//! The ways in which exporters write "divide the history by its norm".

use whyso_core::Normalise;

use crate::{graph::Graph, proto::NodeProto};

/// The normalising that dividing the value `history` by the value `divisor` amounts to.
pub(super) fn of(graph: &Graph<'_>, history: &str, divisor: &str, width: usize) -> Option<Normalise> {
    let mut node = graph.maker(divisor)?;
    let mut floor: f32 = 0.0;
    while matches!(node.op_type.as_str(), "Expand" | "Identity" | "Clip" | "Max" | "Add") || node.casts_to_float() {
        let mut norm = node.operand(0)?;
        match node.op_type.as_str() {
            "Clip" if node.operand(2).is_some() || node.float("max").is_some_and(|most| most < f32::MAX) => {
                return None;
            }
            "Clip" => floor = floor.max(node.float("min").or_else(|| graph.scalar(node.operand(1)?))?),
            "Max" | "Add" => {
                let [left, right] = &node.input[..] else { return None };
                let beside = |norm, constant: &str| Some((norm, graph.scalar(constant)?));
                let least;
                (norm, least) = beside(left.as_str(), right).or_else(|| beside(right, left))?;
                // An added epsilon is a floor only while rounding hides it beside a norm of 1.
                if node.op_type == "Add" && !(0.0..=1e-6).contains(&least) {
                    return None;
                }
                floor = floor.max(least);
            }
            _ => {}
        }
        node = graph.maker(norm)?;
    }

    let exponent = |node: &NodeProto| graph.scalar(node.operand(1).filter(|_| node.op_type == "Pow")?);
    let is_root = node.op_type == "Sqrt" || exponent(node) == Some(0.5);
    if is_root || exponent(node) == Some(1.0) {
        node = graph.maker(node.operand(0)?)?;
    }
    if !matches!(graph.setting(node, "axes", 1, width)??[..], [1 | -1]) {
        return None;
    }
    let mut summed = node.operand(0)?;
    let mut power = 1.0;
    while summed != history {
        let step = graph.maker(summed)?;
        power *= match step.op_type.as_str() {
            "Abs" | "Identity" => 1.0,
            "Mul" if step.operand(0) == step.operand(1) => 2.0,
            _ if step.casts_to_float() => 1.0,
            _ => exponent(step)?,
        };
        summed = step.operand(0)?;
    }
    match (node.op_type.as_str(), is_root, power) {
        ("ReduceL2", false, 1.0) | ("ReduceSumSquare", true, 1.0) | ("ReduceSum", true, 2.0) => {
            Some(Normalise::L2 { floor })
        }
        ("ReduceL1" | "ReduceSum", false, 1.0) => Some(Normalise::L1 { floor }),
        _ => None,
    }
}
