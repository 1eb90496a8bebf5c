//! The form: sums of trees' leaves and of linear terms, and the link that turns the sums into scores.

use crate::Input;

#[derive(Clone, Debug, PartialEq)]
pub struct Split {
    pub input: usize,
    /// The values that pass, as ranges that hold their ends. They are in order.
    pub ranges: Vec<[f64; 2]>,
    pub blank_passes: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    Leaf(f64),
    /// The first child is for the rows that pass.
    Fork(Split, [usize; 2]),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Tree {
    /// The sum that it adds to.
    pub output: usize,
    /// Level by level, from the root.
    pub nodes: Vec<Node>,
}

/// One term of a linear model.
#[derive(Clone, Debug, PartialEq)]
pub struct Slope {
    pub output: usize,
    pub input: usize,
    pub weight: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    /// The sum is a score that is no probability.
    Raw,
    /// Its exponential is.
    Exponential,
    /// The sum is a probability, as a forest's votes are.
    Share,
    /// Its exponential is.
    Rate,
    Logistic,
    Softmax,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Ensemble {
    pub inputs: Vec<Input>,
    /// In the order in which their library adds them. An intercept is a tree of one leaf.
    pub trees: Vec<Tree>,
    pub slopes: Vec<Slope>,
    /// One sum for each class, or for two classes only the second's.
    pub outputs: usize,
    /// Each sum is multiplied by this before the link. It is above 0.
    pub scale: f64,
    pub link: Link,
    /// Its library adds in single precision.
    pub is_single: bool,
}

impl Split {
    pub fn at_most(input: usize, limit: f64, blank_passes: bool) -> Self {
        Self { input, ranges: vec![[f64::NEG_INFINITY, limit]], blank_passes }
    }

    /// Passes the values whose whole part is one of these.
    pub fn among(input: usize, mut codes: Vec<f64>, blank_passes: bool) -> Self {
        codes.sort_unstable_by(f64::total_cmp);
        let runs = codes.chunk_by(|a, b| b - a <= 1.0);
        Self { input, ranges: runs.map(|run| [run[0], (run[run.len() - 1] + 1.0).next_down()]).collect(), blank_passes }
    }

    pub fn passes(&self, value: f64) -> bool {
        if value.is_nan() {
            return self.blank_passes;
        }
        self.ranges.get(self.ranges.partition_point(|range| range[1] < value)).is_some_and(|range| range[0] <= value)
    }

    /// Where its answer changes. See [`Input::cuts`].
    pub fn cuts(&self) -> impl Iterator<Item = f64> + '_ {
        self.ranges.iter().flat_map(|range| [range[0].next_down(), range[1]])
    }
}

impl Tree {
    pub fn constant(output: usize, value: f64) -> Self {
        Self { output, nodes: vec![Node::Leaf(value)] }
    }

    /// Gathers the nodes below `root`, by the numbers that a file gives them. None if one is lacking or is no finite
    /// number, or if there are more than `most`, as there are where the file has a circle.
    pub fn gather(output: usize, root: usize, most: usize, node: impl Fn(usize) -> Option<Node>) -> Option<Self> {
        let (mut numbers, mut nodes) = (vec![root], Vec::new());
        while let Some(&number) = numbers.get(nodes.len()) {
            nodes.push(match node(number).filter(|_| numbers.len() <= most)? {
                Node::Fork(split, children) => {
                    numbers.extend(children);
                    Node::Fork(split, [numbers.len() - 2, numbers.len() - 1])
                }
                Node::Leaf(value) => Node::Leaf(value.is_finite().then_some(value)?),
            });
        }
        Some(Self { output, nodes })
    }

    pub fn splits(&self) -> impl Iterator<Item = &Split> {
        self.nodes.iter().filter_map(|node| if let Node::Fork(split, _) = node { Some(split) } else { None })
    }
}

impl Ensemble {
    pub fn classes(&self) -> usize {
        self.outputs.max(2)
    }

    pub fn splits(&self) -> impl Iterator<Item = &Split> {
        self.trees.iter().flat_map(Tree::splits)
    }

    /// Whether all that it names exists.
    pub fn is_sound(&self) -> bool {
        let mut inputs = self.splits().map(|split| split.input).chain(self.slopes.iter().map(|slope| slope.input));
        let mut outputs = self.trees.iter().map(|tree| tree.output).chain(self.slopes.iter().map(|slope| slope.output));
        inputs.all(|input| input < self.inputs.len())
            && outputs.all(|output| output < self.outputs)
            && self.scale > 0.0
            && self.outputs > 0
    }

    /// Appends a score for each class, given one row's sums.
    pub fn score(&self, sums: &[f64], scores: &mut Vec<f64>) {
        let round = |score: f64| if self.is_single { f64::from(score as f32) } else { score };
        let (greatest, total) = match self.link {
            Link::Softmax => {
                let greatest = self.scale * sums.iter().copied().fold(f64::MIN, f64::max);
                (greatest, sums.iter().map(|sum| (self.scale * sum - greatest).exp()).sum())
            }
            _ => (0.0, 1.0),
        };
        let linked = |sum: f64| match self.link {
            Link::Raw => sum,
            Link::Share => sum.clamp(0.0, 1.0),
            Link::Rate => sum.exp().min(1.0),
            Link::Logistic => 1.0 / (1.0 + (-sum).exp()),
            Link::Exponential | Link::Softmax => (sum - greatest).exp() / total,
        };
        match sums {
            [lone] => {
                let score = linked(self.scale * lone);
                let other = if matches!(self.link, Link::Raw | Link::Exponential) { -score } else { 1.0 - score };
                scores.extend([round(other), round(score)]);
            }
            _ => scores.extend(sums.iter().map(|sum| round(linked(self.scale * sum)))),
        }
    }
}
