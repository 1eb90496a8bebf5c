//! The `tree` cost (Kenny, Anzagira, Bewley, Lecue and Veloso). Each change gets a free
//! Bradley-Terry score; a tree with the scores' means in its leaves then grows best-first, by how
//! well it explains the comparisons.
//!
//! Under a question about the size of a step, no leaf on the "yes" side may be below one on the
//! "no" side. So the cost never falls as a step grows.

use serde::{Deserialize, Serialize};
use whyso_core::Table;
use whyso_stats::{Duel, bradley_terry};
use whyso_tabular::{Change, Scale, Space, grouped, same, tidy};

const MOST_LEAVES: usize = 16;
const LEAST_CHANGES: usize = 5;
/// The log-likelihood that a split must gain.
const LEAST_GAIN: f64 = 2.0;
const PENALTY: f64 = 0.3;

/// A number that a question is about.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Quantity {
    Rise(usize),
    Fall(usize),
    Switch(usize),
    /// The plain distance of the whole change.
    Distance,
    Number(usize),
    Level(usize, f64),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Node {
    cost: f64,
    /// Whether a quantity exceeds a bound, and the place of the node for "no". That for "yes" follows it.
    question: Option<(Quantity, f64, usize)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tree(Vec<Node>);

/// A node in words.
#[derive(Clone, Debug, PartialEq)]
pub enum Branch {
    Leaf(f64),
    Question { text: String, yes: Box<Branch>, no: Box<Branch> },
}

struct Leaf {
    node: usize,
    members: Vec<usize>,
    /// What its cost, and that of all below it, must stay within.
    bounds: (f64, f64),
}

struct Split {
    leaf: usize,
    quantity: Quantity,
    bound: f64,
    /// For "no" and for "yes".
    sides: [(Vec<usize>, f64); 2],
}

impl Quantity {
    fn all(space: &Space) -> Vec<Self> {
        let mut all = vec![Self::Distance];
        for (at, feature) in space.features.iter().enumerate() {
            all.push(Self::Switch(at));
            if !matches!(feature.scale, Scale::Choice(_)) {
                all.extend([Self::Rise(at), Self::Fall(at)]);
            }
        }
        for column in space.context.iter().map(|known| known.column) {
            match space.fields[column].levels.len() {
                0 => all.push(Self::Number(column)),
                levels => all.extend((0..levels).map(|level| Self::Level(column, level as f64))),
            }
        }
        all
    }

    fn is_step(self) -> bool {
        !matches!(self, Self::Number(_) | Self::Level(..))
    }

    fn of(self, space: &Space, person: &[f64], target: &[f64]) -> f64 {
        let step = |at: usize| {
            let (feature, to) = (&space.features[at], target[at]);
            match (&feature.scale, person[feature.column]) {
                (Scale::Ladder(values), from) => {
                    let rung = |value: f64| values.iter().position(|&known| known == value).map(|at| at as f64);
                    rung(to).zip(rung(from)).map_or(0.0, |(to, from)| to - from)
                }
                (_, from) => to - from,
            }
        };
        match self {
            Self::Rise(at) => step(at).max(0.0),
            Self::Fall(at) => (-step(at)).max(0.0),
            Self::Switch(at) => f64::from(!same(person[space.features[at].column], target[at])),
            Self::Distance => space.distance(person, target),
            Self::Number(column) => person[column].max(f64::MIN),
            Self::Level(column, level) => f64::from(person[column] == level),
        }
    }

    fn question(self, space: &Space, bound: f64) -> String {
        let feature = |at: usize| space.name(space.features[at].column);
        let by = |at: usize| match space.features[at].scale {
            _ if bound == 0.0 => String::new(),
            Scale::Ladder(_) => format!(" by {} levels or more", bound + 1.0),
            _ => format!(" by more than {}", grouped(tidy(bound))),
        };
        match self {
            Self::Rise(at) => format!("Does {} rise{}?", feature(at), by(at)),
            Self::Fall(at) => format!("Does {} fall{}?", feature(at), by(at)),
            Self::Switch(at) => format!("Does {} change?", feature(at)),
            Self::Distance => format!("Is the plain distance above {bound:.2}?"),
            Self::Number(column) if bound == f64::MIN => format!("Is {} known?", space.name(column)),
            Self::Number(column) => format!("Does {} start above {}?", space.name(column), space.words(column, bound)),
            Self::Level(column, level) => format!("Is {} “{}”?", space.name(column), space.words(column, level)),
        }
    }
}

impl Tree {
    pub(super) fn fit(table: &Table, space: &Space, changes: &[Change], duels: &[Duel]) -> Self {
        let scores = bradley_terry(changes.len(), duels, PENALTY).expect("a penalty always leaves a maximum");
        let mut members: Vec<usize> = duels.iter().flat_map(|duel| [duel.first, duel.second]).collect();
        members.sort_unstable();
        members.dedup();
        let column = |quantity: Quantity| {
            let values = changes.iter().map(|change| quantity.of(space, &table.rows[change.row], &change.target));
            (quantity, values.collect::<Vec<_>>())
        };
        let columns: Vec<_> = Quantity::all(space).into_iter().map(column).collect();
        let loss = |costs: &[f64]| duels.iter().map(|duel| duel.loss(costs)).sum::<f64>();
        let (mut nodes, mut costs) = (vec![Node { cost: 0.0, question: None }], vec![0.0; changes.len()]);
        let mut leaves = vec![Leaf { node: 0, members, bounds: (f64::MIN, f64::MAX) }];
        while leaves.len() < MOST_LEAVES {
            let tried =
                leaves.iter().enumerate().flat_map(|(at, leaf)| leaf.splits(at, &columns, &scores)).map(|split| {
                    let mut costs = costs.clone();
                    split.sides.iter().for_each(|(members, cost)| members.iter().for_each(|&at| costs[at] = *cost));
                    (loss(&costs), costs, split)
                });
            let best = tried.min_by(|a, b| a.0.total_cmp(&b.0)).filter(|best| best.0 < loss(&costs) - LEAST_GAIN);
            let Some((_, better, Split { leaf, quantity, bound, sides })) = best else { break };
            costs = better;
            let Leaf { node, bounds, .. } = leaves.remove(leaf);
            nodes[node].question = Some((quantity, bound, nodes.len()));
            let middle = (sides[0].1 + sides[1].1) / 2.0;
            let bounds = if quantity.is_step() { [(bounds.0, middle), (middle, bounds.1)] } else { [bounds; 2] };
            for ((members, cost), bounds) in sides.into_iter().zip(bounds) {
                leaves.push(Leaf { node: nodes.len(), members, bounds });
                nodes.push(Node { cost, question: None });
            }
        }
        // Comparisons fix only differences, so the easiest leaf is set at a tenth of their span.
        let of_leaves = || leaves.iter().map(|leaf| nodes[leaf.node].cost);
        let (least, most) = (of_leaves().fold(f64::MAX, f64::min), of_leaves().fold(f64::MIN, f64::max));
        let lift = ((most - least) / 10.0).max(0.1) - least;
        nodes.iter_mut().for_each(|node| node.cost += lift);
        Self(nodes)
    }

    pub(super) fn cost(&self, space: &Space, person: &[f64], target: &[f64]) -> f64 {
        if space.moves(person, target).next().is_none() {
            return 0.0;
        }
        let mut node = &self.0[0];
        while let Some((quantity, bound, no)) = node.question {
            node = &self.0[no + usize::from(quantity.of(space, person, target) > bound)];
        }
        node.cost
    }

    pub fn describe(&self, space: &Space) -> Branch {
        self.branch(space, 0)
    }

    fn branch(&self, space: &Space, at: usize) -> Branch {
        self.0[at].question.map_or(Branch::Leaf(self.0[at].cost), |(quantity, bound, no)| Branch::Question {
            text: quantity.question(space, bound),
            yes: Box::new(self.branch(space, no + 1)),
            no: Box::new(self.branch(space, no)),
        })
    }
}

impl Leaf {
    /// The few splits that best separate its scores, one for a quantity.
    fn splits(&self, leaf: usize, columns: &[(Quantity, Vec<f64>)], scores: &[f64]) -> Vec<Split> {
        let (count, total) = (self.members.len(), self.members.iter().map(|&at| scores[at]).sum::<f64>());
        let mut splits = Vec::new();
        for (quantity, values) in columns {
            let mut order = self.members.clone();
            order.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
            let (mut below, mut best) = (0.0, None::<(f64, usize, [f64; 2])>);
            for cut in 1..=count.saturating_sub(LEAST_CHANGES) {
                below += scores[order[cut - 1]];
                let means = [below / cut as f64, (total - below) / (count - cut) as f64];
                let means = means.map(|mean| mean.clamp(self.bounds.0, self.bounds.1));
                let gain = (means[1] - means[0]).powi(2) * (cut * (count - cut)) as f64;
                let is_cut = cut >= LEAST_CHANGES && values[order[cut - 1]] < values[order[cut]];
                if is_cut && (means[1] > means[0] || !quantity.is_step()) && best.is_none_or(|best| gain > best.0) {
                    best = Some((gain, cut, means));
                }
            }
            if let Some((gain, cut, means)) = best {
                let (bound, yes) = (values[order[cut - 1]], order.split_off(cut));
                splits.push((
                    gain,
                    Split { leaf, quantity: *quantity, bound, sides: [(order, means[0]), (yes, means[1])] },
                ));
            }
        }
        splits.sort_by(|a, b| b.0.total_cmp(&a.0));
        splits.into_iter().take(4).map(|(_, split)| split).collect()
    }
}
