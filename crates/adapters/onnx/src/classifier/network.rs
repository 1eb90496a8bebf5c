//! Reads a graph of smooth operators, behind any encoders and scalers, into a network that has gradients.

use std::{collections::HashMap, f64::consts::FRAC_1_SQRT_2};

use whyso_core::Profile;
use whyso_trees::{Curve, Network, Step, Unit};

use super::{
    OnnxClassifier,
    columns::Columns,
    native,
    trace::{Trace, picked, sliced},
};
use crate::{
    graph::Graph,
    proto::{DOUBLE, FLOAT, NodeProto},
};

/// Of weights and values. A larger model is quicker to ask through ONNX Runtime.
const MOST_NUMBERS: usize = 2_000_000;
/// How many real rows are compared with ONNX Runtime, and as many mixed ones.
const PROBED: usize = 64;
/// It adds in single precision.
const TOLERANCE: f64 = 1e-3;

/// A value of the graph: a unit for each of its columns.
type Units = Vec<usize>;

struct Reader<'a> {
    graph: &'a Graph<'a>,
    columns: Columns<'a>,
    values: HashMap<&'a str, Units>,
    network: Network,
    numbers: usize,
}

/// None unless the network gives the model's own scores.
pub(super) fn read<'a>(model: &'a OnnxClassifier, trace: &Trace<'a>, rows: &[&Profile]) -> Option<Network> {
    let (graph, columns) = (trace.graph, Columns::new(trace.graph, &model.runner.inputs));
    let mut reader = Reader { graph, columns, values: HashMap::new(), network: Network::default(), numbers: 0 };
    for node in &graph.file.graph.node {
        let is_new = |name: &&String| trace.varies(name) && reader.columns.of(name).is_none();
        if let Some(name) = node.output.first().filter(is_new) {
            let made = reader.follow(node);
            reader.values.extend(made.map(|units| (name.as_str(), units)));
        }
    }
    let scores: Option<Vec<Units>> = model.outputs.scored().iter().map(|port| reader.value(&port.name)).collect();
    let (classes, mut network) = (model.outputs.of_labels(&scores?.concat())?, reader.network);
    network.classes = network.extend(classes);

    let rows = &rows[..rows.len().min(PROBED)];
    let rows = &native::probes(rows)[..rows.len() + PROBED];
    let theirs = model.run(rows).ok()?.scores;
    let pairs = theirs.into_iter().zip(rows.iter().flat_map(|row| network.scores(row)));
    let mut pairs = pairs.filter(|pair| !pair.0.is_nan()).peekable();
    let agrees = pairs.peek().is_some() && pairs.all(|(theirs, own)| native::is_near(theirs, own, TOLERANCE));
    agrees.then_some(network)
}

impl<'a> Reader<'a> {
    fn spend(&mut self, numbers: usize) -> Option<()> {
        self.numbers = self.numbers.saturating_add(numbers);
        (self.numbers <= MOST_NUMBERS).then_some(())
    }

    fn value(&mut self, name: &'a str) -> Option<Units> {
        if !self.values.contains_key(name) {
            let inputs = self.columns.of(name)?.into_iter().map(Unit::Input);
            self.values.insert(name, self.network.extend(inputs));
        }
        self.spend(self.values[name].len())?;
        self.values.get(name).cloned()
    }

    fn operand(&mut self, node: &'a NodeProto, at: usize) -> Option<Units> {
        let Some(numbers) = self.graph.numbers(node, at) else { return self.value(node.operand(at)?) };
        self.constants(numbers)
    }

    fn constants(&mut self, numbers: Vec<f64>) -> Option<Units> {
        self.spend(numbers.len())?;
        Some(self.network.extend(numbers.into_iter().map(|number| Unit::Sum(Vec::new(), number))))
    }

    fn scaled(&mut self, units: &[usize], by: f64, plus: f64) -> Units {
        self.network.extend(units.iter().map(|&unit| Unit::Sum(vec![(unit, by)], plus)))
    }

    fn total(&mut self, units: &[usize], weight: f64) -> Units {
        vec![self.network.add(Unit::Sum(units.iter().map(|&unit| (unit, weight)).collect(), 0.0))]
    }

    /// Column by column. A lone column goes with each of the other's.
    fn calculate(&mut self, left: &[usize], operator: &str, right: &[usize]) -> Option<Units> {
        let width = left.len().max(right.len());
        [left, right].iter().all(|side| [1, width].contains(&side.len())).then_some(())?;
        let right = if operator == "Div" { self.network.curved(Curve::Power(-1.0), right) } else { right.into() };
        let pairs = left.iter().cycle().zip(right.iter().cycle()).take(width);
        Some(self.network.extend(pairs.map(|(&left, &right)| match operator {
            "Add" => Unit::Sum(vec![(left, 1.0), (right, 1.0)], 0.0),
            "Sub" => Unit::Sum(vec![(left, 1.0), (right, -1.0)], 0.0),
            _ => Unit::Product(left, right),
        })))
    }

    /// With the node's operand at this place, if it has one.
    fn adjust(&mut self, units: Units, operator: &str, node: &'a NodeProto, at: usize) -> Option<Units> {
        if node.operand(at).is_none() {
            return Some(units);
        }
        let other = self.operand(node, at)?;
        self.calculate(&units, operator, &other)
    }

    fn follow(&mut self, node: &'a NodeProto) -> Option<Units> {
        let (graph, operator) = (self.graph, node.op_type.as_str());
        let is_across = node.int("axis").is_some_and(|axis| axis != 0);
        match operator {
            "Concat" if is_across => {
                let parts: Option<Vec<Units>> = (0..node.input.len()).map(|at| self.operand(node, at)).collect();
                return Some(parts?.concat());
            }
            "Gather" if !is_across => return self.embed(node),
            _ => {}
        }
        let (own, setting) =
            (self.operand(node, 0)?, |name: &str, usual: f64| node.float(name).map_or(usual, f64::from));
        let lone = |at: usize| graph.numbers(node, at).filter(|numbers| numbers.len() == 1).map(|numbers| numbers[0]);
        let curve = match operator {
            "Relu" => Curve::Clip(0.0, f64::INFINITY),
            "Clip" => Curve::Clip(lone(1).unwrap_or(f64::MIN), lone(2).unwrap_or(f64::MAX)),
            "LeakyRelu" => Curve::LeakyRelu(setting("alpha", 0.01)),
            "Elu" => Curve::Elu(setting("alpha", 1.0)),
            "Sigmoid" => Curve::Sigmoid,
            "Tanh" => Curve::Tanh,
            "Softplus" => Curve::Softplus,
            "Erf" => Curve::Erf,
            "Exp" => Curve::Exp,
            "Log" => Curve::Log,
            "Sqrt" => Curve::Power(0.5),
            "Reciprocal" => Curve::Power(-1.0),
            "Pow" => Curve::Power(lone(1)?),
            _ => return self.combine(node, own, &setting),
        };
        Some(self.network.curved(curve, &own))
    }

    /// The operators that are more than a curve. `own` is their first operand.
    fn combine(&mut self, node: &'a NodeProto, own: Units, setting: &dyn Fn(&str, f64) -> f64) -> Option<Units> {
        let (graph, operator, share) = (self.graph, node.op_type.as_str(), 1.0 / own.len() as f64);
        match operator {
            "Cast" => [FLOAT, DOUBLE].contains(&(node.int("to")? as i32)).then_some(own),
            _ if node.only_passes() || operator == "Dropout" => Some(own),
            "Gather" | "ArrayFeatureExtractor" => picked(&own, &graph.numbers(node, 1)?),
            "Slice" => sliced(&own, node, graph),
            "Add" | "Sub" | "Mul" | "Div" => self.adjust(own, operator, node, 1),
            "Neg" => Some(self.scaled(&own, -1.0, 0.0)),
            "ReduceSum" => Some(self.total(&own, 1.0)),
            "ReduceMean" => Some(self.total(&own, share)),
            "MatMul" | "Gemm" => {
                let weights = graph.numbers(node, 1)?;
                self.spend(weights.len())?;
                let width = (weights.len().checked_rem(own.len())? == 0).then(|| weights.len() / own.len())?;
                let (down, across) = if node.int("transB") == Some(1) { (1, own.len()) } else { (width, 1) };
                let sum = |output: usize| {
                    let weight = |input: usize| setting("alpha", 1.0) * weights[input * down + output * across];
                    Unit::Sum(own.iter().copied().zip((0..own.len()).map(weight)).collect(), 0.0)
                };
                let sums = self.network.extend((0..width).map(sum));
                self.adjust(sums, "Add", node, 2)
            }
            "Selu" => {
                let curved = self.network.curved(Curve::Elu(setting("alpha", 1.673_263_2)), &own);
                Some(self.scaled(&curved, setting("gamma", 1.050_701), 0.0))
            }
            "Gelu" => {
                let narrowed = self.scaled(&own, FRAC_1_SQRT_2, 0.0);
                let errors = self.network.curved(Curve::Erf, &narrowed);
                let gates = self.scaled(&errors, 0.5, 0.5);
                self.calculate(&own, "Mul", &gates)
            }
            "LogSoftmax" => Some(self.network.log_softmax(&own)),
            "Softmax" => {
                let logs = self.network.log_softmax(&own);
                Some(self.network.curved(Curve::Exp, &logs))
            }
            "BatchNormalization" | "LayerNormalization" => {
                let is_batch = operator == "BatchNormalization";
                let mean = if is_batch { self.operand(node, 3)? } else { self.total(&own, share) };
                let centred = self.calculate(&own, "Sub", &mean)?;
                let variance = match is_batch {
                    true => self.operand(node, 4)?,
                    false => self.calculate(&centred, "Mul", &centred).map(|squares| self.total(&squares, share))?,
                };
                let variance = self.scaled(&variance, 1.0, setting("epsilon", 1e-5));
                let factor = self.network.curved(Curve::Power(-0.5), &variance);
                let normal = self.calculate(&centred, "Mul", &factor)?;
                let scaled = self.adjust(normal, "Mul", node, 1)?;
                self.adjust(scaled, "Add", node, 2)
            }
            _ => None,
        }
    }

    /// A table with a row for each code.
    fn embed(&mut self, node: &NodeProto) -> Option<Units> {
        let [_, width] = self.graph.initializers.get(node.operand(0)?)?.dims[..] else { return None };
        let (table, codes) = (self.graph.numbers(node, 0)?, self.columns.of(node.operand(1)?)?);
        let width = usize::try_from(width).ok().filter(|&width| width <= table.len())?;
        self.spend(table.len().saturating_mul(codes.len()))?;
        let column = |at: usize| {
            let cells = table.iter().copied().skip(at).step_by(width);
            Step::lookup((0..).map(|code: u32| f64::from(code)).zip(cells), Some(f64::NAN))
        };
        let inputs = codes.iter().flat_map(|code| (0..width).map(|at| code.clone().then([column(at)])));
        Some(self.network.extend(inputs.map(Unit::Input)))
    }
}
