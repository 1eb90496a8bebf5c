//! What a change costs a person. Each model is built so that no change costs 0, and so that a
//! cost never falls as a step grows or another is added. The `cheapest` search rests on that.

mod additive;
mod mlp;
mod terms;
mod training;
mod tree;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_core::{Outcome, Sample, Seed, Summary, Table};
use whyso_stats::{Duel, Sampling};
use whyso_tabular::{Change, Comparisons, FOLDS, Feature, Space};

use self::{additive::Additive, mlp::Mlp, terms::Layout};

pub use self::tree::{Branch, Tree};

whyso_core::choices! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
    #[serde(rename_all = "snake_case")]
    pub enum CostModel {
        L1 = "l1": "Plain distance: each step over its feature's range, and 1 for a change of category.",
        Additive = "additive": "A curve for each feature, scaled by the person's circumstances.",
        Tree = "tree": "A few rules that can be read at a glance.",
        Mlp = "mlp": "A small network, in which changes can make one another harder.",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Cost {
    L1,
    Mlp(Mlp),
    Tree(Tree),
    Additive(Additive),
}

/// What each target would cost one person.
pub type Price<'a> = Box<dyn Fn(&[f64]) -> f64 + 'a>;

impl Cost {
    pub fn fit(model: CostModel, table: &Table, space: &Space, changes: &[Change], duels: &[Duel], seed: Seed) -> Self {
        let layout = Layout::of(space);
        let example = |change: &Change| layout.example(space, &table.rows[change.row], &change.target);
        let examples = || changes.iter().map(example).collect::<Vec<_>>();
        match model {
            CostModel::L1 => Self::L1,
            CostModel::Mlp => Self::Mlp(Mlp::fit(layout.clone(), &examples(), duels, seed)),
            CostModel::Tree => Self::Tree(Tree::fit(table, space, changes, duels)),
            CostModel::Additive => Self::Additive(Additive::fit(layout.clone(), &examples(), duels)),
        }
    }

    pub fn model(&self) -> CostModel {
        match self {
            Self::L1 => CostModel::L1,
            Self::Mlp(_) => CostModel::Mlp,
            Self::Tree(_) => CostModel::Tree,
            Self::Additive(_) => CostModel::Additive,
        }
    }

    /// Whether a change costs what its moves would cost one by one.
    pub fn is_sum(&self) -> bool {
        matches!(self, Self::L1 | Self::Additive(_))
    }

    pub fn price<'a>(&'a self, space: &'a Space, person: &'a [f64]) -> Price<'a> {
        match self {
            Self::L1 => Box::new(move |target| space.distance(person, target)),
            Self::Mlp(mlp) => mlp.price(space, person),
            Self::Tree(tree) => Box::new(move |target| tree.cost(space, person, target)),
            Self::Additive(additive) => additive.price(space, person),
        }
    }

    pub fn of(&self, space: &Space, person: &[f64], target: &[f64]) -> f64 {
        self.price(space, person)(target)
    }

    /// The price of taking every feature to the dearest end of its range.
    pub(crate) fn dearest(&self, space: &Space, person: &[f64]) -> f64 {
        let (price, mut target) = (self.price(space, person), space.start(person));
        let ends = |feature: &Feature| -> Vec<f64> {
            feature.chains(person[feature.column]).iter().filter_map(|chain| chain.last().copied()).collect()
        };
        let ends: Vec<Vec<f64>> = space.features.iter().map(ends).collect();
        // Twice over, since one change can make another harder.
        for (at, ends) in ends.iter().enumerate().chain(ends.iter().enumerate()) {
            let mut most = (f64::NEG_INFINITY, target[at]);
            for &end in ends {
                target[at] = end;
                let own = (price(&target), end);
                most = if own.0 > most.0 { own } else { most };
            }
            target[at] = most.1;
        }
        price(&target)
    }
}

/// How often a model picks the judge's harder change, in pairs of people whom it was not fitted on.
/// Ties are left out, and a model that calls two changes equal is half right.
pub fn held_out_accuracy(model: CostModel, table: &Table, space: &Space, judged: &Comparisons, seed: Seed) -> Summary {
    let mut sample = Sample::new();
    for fold in 0..FOLDS {
        let held =
            |duel: &Duel| [duel.first, duel.second].iter().filter(|&&at| judged.changes[at].fold() == fold).count();
        let with = |count: usize| judged.duels.iter().filter(|duel| held(duel) == count).copied().collect::<Vec<_>>();
        let (training, tests) = (with(0), with(2));
        if training.is_empty() || tests.is_empty() {
            continue;
        }
        let cost = Cost::fit(model, table, space, &judged.changes, &training, seed);
        for duel in tests {
            let [first, second] = [duel.first, duel.second].map(|at| &judged.changes[at]);
            let [one, other] = [first, second].map(|change| cost.of(space, &table.rows[change.row], &change.target));
            let right = if one == other { 0.5 } else { f64::from((one > other) == (duel.outcome > 0.5)) };
            let right = match duel.outcome == 0.5 {
                true => Outcome::not_applicable("the judge named neither as harder"),
                false => Outcome::Scored(right),
            };
            sample.push((first.row as u32, right));
        }
    }
    let summary = Sampling::independent(seed).rate(&sample);
    let none = || sample.is_empty().then(|| "too few comparisons are between people who can be held out".into());
    Summary { reason: summary.reason.clone().or_else(none), ..summary }
}
