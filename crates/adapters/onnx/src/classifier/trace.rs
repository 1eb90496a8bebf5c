//! Follows each column of a classifier's inputs through its graph, to the encoder, imputer, scaler and
//! splits that say what it held in training. What is not understood here is only run.

use std::collections::{HashMap, HashSet};

use crate::{graph::Graph, proto::NodeProto};

/// Columns followed, over all nodes. Only a damaged graph has more.
pub(super) const MOST_COLUMNS: usize = 5_000_000;

/// What the graph says of one place in its inputs.
#[derive(Clone, Debug, Default)]
pub(super) struct Expectation {
    /// Those that an encoder knows, as it spells them.
    pub categories: Vec<String>,
    /// The encoder fails on any other.
    pub is_strict: bool,
    /// What an imputer replaces, and for a number, with what.
    pub blank: Option<String>,
    pub fill: Option<f64>,
    pub scaling: Option<Scaling>,
    /// Trees ask whether the value is at most each of these. They are in order.
    pub splits: Vec<f64>,
    /// Trees ask whether it equals something, as they do of a category's code.
    pub is_code: bool,
    /// Trees ask of it, and none of their many splits has learned where a blank goes.
    pub has_no_way_for_blanks: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Scaling {
    /// A mean and a standard deviation, or a median and the range between quartiles.
    Centred { centre: f64, spread: Option<f64> },
    /// The values that are brought to 0 and to 1.
    Ranged { zero: f64, one: f64 },
}

/// What one column of a value is.
#[derive(Clone, Copy)]
enum Origin {
    /// That place of the inputs, times `scale`, plus `shift`.
    Input {
        place: usize,
        scale: f64,
        shift: f64,
    },
    /// The score of the class at this place.
    Class(usize),
    Other,
}

pub(super) struct Trace<'a> {
    pub graph: &'a Graph<'a>,
    /// For the columns of all inputs, in order.
    pub expectations: Vec<Expectation>,
    /// How many trees' shares are added up to a probability.
    pub votes: usize,
    origins: HashMap<&'a str, Vec<Origin>>,
    /// The values that depend on an input.
    varying: HashSet<&'a str>,
}

impl<'a> Trace<'a> {
    /// `inputs` has each input's name and width.
    pub fn new(graph: &'a Graph<'a>, inputs: &[(&'a str, usize)]) -> Self {
        let varying = inputs.iter().map(|input| input.0).collect();
        let mut trace = Self { graph, expectations: Vec::new(), votes: 0, origins: HashMap::new(), varying };
        for &(name, width) in inputs {
            let places = trace.expectations.len()..trace.expectations.len() + width;
            trace.expectations.resize(places.end, Expectation::default());
            trace.origins.insert(name, places.map(|place| Origin::Input { place, scale: 1.0, shift: 0.0 }).collect());
        }
        let mut followed = 0;
        for node in &graph.file.graph.node {
            let has_branches = node.attribute.iter().any(|attribute| attribute.g.is_some());
            if has_branches || node.input.iter().any(|name| trace.varying.contains(name.as_str())) {
                trace.varying.extend(node.output.iter().map(String::as_str));
            }
            followed +=
                node.input.iter().filter_map(|name| trace.origins.get(name.as_str())).map(Vec::len).sum::<usize>();
            let origins = if followed <= MOST_COLUMNS { trace.follow(node) } else { None };
            trace.origins.extend(node.output.last().map(String::as_str).zip(origins));
        }
        trace.expectations.iter_mut().for_each(|expected| expected.splits.sort_unstable_by(f64::total_cmp));
        trace
    }

    pub fn varies(&self, value: &str) -> bool {
        self.varying.contains(value)
    }

    /// The class whose score each column of a value is, where that is known.
    pub fn classes_in(&self, value: &str) -> Option<Vec<usize>> {
        let class = |origin: &Origin| if let Origin::Class(class) = origin { Some(*class) } else { None };
        self.origins.get(value)?.iter().map(class).collect()
    }

    /// The columns of a node's last output.
    fn follow(&mut self, node: &NodeProto) -> Option<Vec<Origin>> {
        let (graph, operator) = (self.graph, node.op_type.as_str());
        let of = |at: usize| self.origins.get(node.operand(at)?).cloned();
        let is_across = |axis: Option<i64>| axis.is_some_and(|axis| axis != 0);
        match operator {
            _ if node.only_passes() => of(0),
            "Concat" if is_across(node.int("axis")) => {
                Some((0..node.input.len()).map(of).collect::<Option<Vec<_>>>()?.concat())
            }
            "Gather" if is_across(node.int("axis")) => picked(&of(0)?, &graph.numbers(node, 1)?),
            "ArrayFeatureExtractor" => picked(&of(0)?, &graph.numbers(node, 1)?),
            "Slice" => sliced(&of(0)?, node, graph),
            // So an imputer of text is written.
            "Where" => of(2).filter(|origins| matches!(origins[..], [Origin::Input { .. }])),
            "Normalizer" | "Softmax" => of(0).filter(|all| all.iter().all(|origin| matches!(origin, Origin::Class(_)))),
            "Imputer" => of(0).map(|origins| self.impute(node, origins)),
            "OneHotEncoder" | "LabelEncoder" | "CategoryMapper" => self.encode(node, &of(0)?),
            "Scaler" => self.scale(node, &of(0)?),
            "Add" | "Sub" | "Mul" | "Div" => self.calculate(node, &of(0)?),
            _ => {
                if operator.starts_with("TreeEnsemble") {
                    self.split(node, &of(0).unwrap_or_default());
                }
                let classes = self.graph.listed(node, "classlabels_").len();
                (classes > 1 && operator.ends_with("Classifier")).then(|| (0..classes).map(Origin::Class).collect())
            }
        }
    }

    /// What is expected of a column that is still as it came in.
    fn untouched(&mut self, origin: Origin) -> Option<&mut Expectation> {
        match origin {
            Origin::Input { place, scale: 1.0, shift: 0.0 } => Some(&mut self.expectations[place]),
            _ => None,
        }
    }

    fn impute(&mut self, node: &NodeProto, origins: Vec<Origin>) -> Vec<Origin> {
        let blank = self.graph.listed(node, "replaced_value_").pop();
        let fills = self.graph.listed_numbers(node, "imputed_value_");
        for (&origin, &fill) in origins.iter().zip(fills.iter().cycle()) {
            if let Some(expected) = self.untouched(origin) {
                (expected.blank, expected.fill) = (blank.clone(), Some(fill));
            }
        }
        origins
    }

    fn encode(&mut self, node: &NodeProto, origins: &[Origin]) -> Option<Vec<Origin>> {
        let is_hot = node.op_type == "OneHotEncoder";
        let keys = match node.op_type.as_str() {
            "CategoryMapper" => self.graph.listed_texts(node, "cats_"),
            _ => self.graph.listed(node, if is_hot { "cats_" } else { "keys_" }),
        };
        let finds_blanks = keys.len() == 1 && self.graph.listed_numbers(node, "values_") == [1.0];
        let width = origins.len().checked_mul(keys.len()).filter(|&width| width <= MOST_COLUMNS)?;
        for &origin in origins {
            match self.untouched(origin) {
                Some(expected) if finds_blanks => expected.blank = keys.first().cloned(),
                Some(expected) => {
                    expected.categories.extend_from_slice(&keys);
                    expected.categories.sort_unstable();
                    expected.categories.dedup();
                    expected.is_strict |= is_hot && node.int("zeros") == Some(0);
                }
                None => {}
            }
        }
        Some(vec![Origin::Other; if is_hot { width } else { origins.len() }])
    }

    fn scale(&mut self, node: &NodeProto, origins: &[Origin]) -> Option<Vec<Origin>> {
        let [offsets, scales] = ["offset", "scale"].map(|name| self.graph.listed_numbers(node, name));
        let shifted = changed(origins, &offsets, |offset| (1.0, -offset))?;
        let scaled = changed(&shifted, &scales, |scale| (scale, 0.0))?;
        if offsets.iter().any(|&offset| offset != 0.0) {
            self.note_scaling(&scaled, centred);
        }
        Some(scaled)
    }

    /// A scaler is also written as a subtraction and a division, or for a range as a cast, a product and a sum.
    fn calculate(&mut self, node: &NodeProto, origins: &[Origin]) -> Option<Vec<Origin>> {
        let (operator, numbers) = (node.op_type.as_str(), self.graph.numbers(node, 1)?);
        let after = changed(origins, &numbers, |number| match operator {
            "Add" => (1.0, number),
            "Sub" => (1.0, -number),
            "Mul" => (number, 0.0),
            _ => (1.0 / number, 0.0),
        })?;
        let before = |node: &NodeProto| self.graph.maker(node.operand(0)?);
        let (last, first) = (before(node), before(node).and_then(before));
        match [first, last].map(|node| node.map_or("", |node| node.op_type.as_str())) {
            _ if numbers.len() < 2 => {}
            [_, "Sub"] if matches!(operator, "Div" | "Mul") => self.note_scaling(&after, centred),
            ["Cast", "Mul"] if operator == "Add" => self.note_scaling(&after, |scale, shift| Scaling::Ranged {
                zero: -shift / scale,
                one: (1.0 - shift) / scale,
            }),
            _ => {}
        }
        Some(after)
    }

    fn note_scaling(&mut self, origins: &[Origin], scaling: fn(f64, f64) -> Scaling) {
        for origin in origins {
            if let &Origin::Input { place, scale, shift } = origin {
                self.expectations[place].scaling.get_or_insert(scaling(scale, shift));
            }
        }
    }

    fn split(&mut self, node: &NodeProto, origins: &[Origin]) {
        let numbers = |prefix: &str| self.graph.listed_numbers(node, prefix);
        // The newest form of the operator numbers its modes.
        let modes = self.graph.listed(node, "nodes_modes");
        let (features, values) =
            (numbers("nodes_featureids"), [numbers("nodes_values"), numbers("nodes_splits")].concat());
        if node.attribute("post_transform").is_none_or(|transform| matches!(&transform.s[..], b"" | b"NONE")) {
            self.votes += numbers("nodes_treeids").chunk_by(|a, b| a == b).count() + numbers("tree_roots").len();
        }
        let splits = modes.iter().filter(|mode| *mode != "LEAF").count();
        let is_blind = is_blind(splits, numbers("nodes_missing_value_tracks_true").iter().map(|&way| way != 0.0));
        for ((mode, feature), value) in modes.iter().zip(features).zip(values) {
            let Some(&Origin::Input { place, scale, shift }) = origins.get(feature as usize) else { continue };
            let (expected, value) = (&mut self.expectations[place], (value - shift) / scale);
            expected.has_no_way_for_blanks |= is_blind && mode != "LEAF";
            match mode.trim_start_matches("BRANCH_") {
                "EQ" | "NEQ" | "4" | "5" | "6" => expected.is_code = true,
                // Such a split parts the blanks from the rest.
                _ if value.is_nan() || value.abs() > 1e30 => {}
                "LEQ" | "GT" | "0" | "3" => expected.splits.push(value),
                "LT" | "GTE" | "1" | "2" => expected.splits.push(value - value.abs().max(1e-30) * 1e-6),
                _ => {}
            }
        }
    }
}

/// Whether so many splits would have passed a blank somewhere, had they been trained on any.
pub(super) fn is_blind(splits: usize, mut pass_blanks: impl Iterator<Item = bool>) -> bool {
    splits >= 20 && !pass_blanks.any(|passes| passes)
}

/// scikit-learn leaves a scale of 1 where it takes or finds no spread.
fn centred(scale: f64, shift: f64) -> Scaling {
    Scaling::Centred { centre: -shift / scale, spread: (scale != 1.0).then_some(1.0 / scale) }
}

/// `change` gives the factor and the summand that a number stands for.
fn changed(origins: &[Origin], numbers: &[f64], change: impl Fn(f64) -> (f64, f64)) -> Option<Vec<Origin>> {
    let one = |(&origin, &number): (&Origin, &f64)| match (origin, change(number)) {
        (_, (times, plus)) if times <= 0.0 || !(times + plus).is_finite() => Origin::Other,
        (Origin::Input { place, scale, shift }, (times, plus)) => {
            Origin::Input { place, scale: scale * times, shift: shift * times + plus }
        }
        _ => origin,
    };
    [1, origins.len()].contains(&numbers.len()).then(|| origins.iter().zip(numbers.iter().cycle()).map(one).collect())
}

pub(super) fn picked<T: Clone>(origins: &[T], places: &[f64]) -> Option<Vec<T>> {
    let place = |&at: &f64| if at < 0.0 { at + origins.len() as f64 } else { at } as usize;
    places.iter().map(|at| origins.get(place(at)).cloned()).collect()
}

pub(super) fn sliced<T: Clone>(origins: &[T], node: &NodeProto, graph: &Graph<'_>) -> Option<Vec<T>> {
    let [starts, ends, axes, steps] = [1, 2, 3, 4].map(|at| graph.numbers(node, at));
    let across = axes.map_or(Some(1), |axes| axes.iter().position(|&axis| axis != 0.0))?;
    let width = origins.len() as f64;
    let end = |ends: Option<Vec<f64>>| {
        let at = *ends?.get(across)?;
        Some((if at < 0.0 { at + width } else { at }).clamp(0.0, width) as usize)
    };
    let is_plain = steps.is_none_or(|steps| steps.iter().all(|&step| step == 1.0));
    origins.get(end(starts)?..end(ends)?).filter(|_| is_plain).map(<[T]>::to_vec)
}
