//! What a change must reach to win and to keep to the plan's limits, as sums that must each be high enough.

use whyso_trees::{Ensemble, Link, Slope, last_where};

use crate::search::Problem;

/// Times the size of what is added, how far single and double precision may leave a sum from the exact one.
const SINGLE: f64 = 2e-6;
const DOUBLE: f64 = 1e-12;

#[derive(Clone)]
pub(super) struct Goal<'a> {
    /// What each of the model's sums counts for.
    pub weights: Vec<f64>,
    /// For each feature, the model's linear terms on its columns, and a limit's weights on those.
    slopes: Vec<Vec<&'a Slope>>,
    columns: Vec<Vec<(usize, f64)>>,
    /// What each feature that moves counts for.
    pub per_change: f64,
    /// The linear terms on all other columns.
    pub constant: f64,
    /// A lower sum fails, and one from `sure` on does not. Between them, only the model's own rounding tells.
    pub least: f64,
    pub sure: f64,
}

pub(super) struct Goals<'a> {
    pub all: Vec<Goal<'a>>,
    /// So many of the first are leads over the other classes of a softmax, whose odds must also be low enough in sum.
    pub joint: usize,
}

impl<'a> Goals<'a> {
    /// `owners` has the feature that moves each column.
    pub fn new(problem: &Problem<'_>, model: &'a Ensemble, owners: &[Option<usize>]) -> Self {
        let Problem { space, decision, person, .. } = problem;
        let (wanted, features) = (decision.wanted(), space.features.len());
        let blank = Goal {
            weights: vec![0.0; model.outputs],
            slopes: vec![Vec::new(); features],
            columns: vec![Vec::new(); features],
            per_change: 0.0,
            constant: 0.0,
            least: 0.0,
            sure: 0.0,
        };
        let of_model = |weights: &[(usize, f64)], least: f64| {
            let (mut goal, mut size) = (blank.clone(), 2.0 + least.abs().min(1e9));
            weights.iter().for_each(|&(output, weight)| goal.weights[output] = weight * model.scale);
            for slope in model.slopes.iter().filter(|slope| goal.weights[slope.output] != 0.0) {
                let term = goal.weights[slope.output] * term(model, slope, person);
                size += term.abs();
                match owners[model.inputs[slope.input].column] {
                    Some(feature) => goal.slopes[feature].push(slope),
                    None => goal.constant += term,
                }
            }
            let rounding = size * if model.is_single { SINGLE } else { DOUBLE };
            Goal { least: least - rounding, sure: least + rounding, ..goal }
        };
        // The least of one sum that wins, with any others at 0.
        let alone = |output: usize, sign: f64| {
            let loses = |sum: f64| {
                let (mut sums, mut scores) = (vec![0.0; model.outputs], Vec::new());
                sums[output] = sign * sum.clamp(-1e30, 1e30) / model.scale;
                model.score(&sums, &mut scores);
                !decision.could_accept(&scores)
            };
            of_model(&[(output, sign)], last_where(loses))
        };
        let leads = |least: f64| -> Vec<Goal<'a>> {
            let rivals = (0..model.outputs).filter(|&rival| rival != wanted);
            rivals.map(|rival| of_model(&[(wanted, 1.0), (rival, -1.0)], least)).collect()
        };
        let (mut all, joint) = match (decision.threshold(), model.link) {
            _ if model.outputs == 1 => (vec![alone(0, if wanted == 0 { -1.0 } else { 1.0 })], 0),
            (Some(chance), Link::Softmax) => (leads((chance / (1.0 - chance)).ln()), model.outputs - 1),
            (Some(_), _) => (vec![alone(wanted, 1.0)], 0),
            (None, _) => (leads(0.0), 0),
        };
        let limit = |least: f64| Goal { least, sure: least, ..blank.clone() };
        all.extend(space.limits.most_changes.map(|most| Goal { per_change: -1.0, ..limit(-(most as f64)) }));
        for (terms, least) in space.limits.binding(&space.fields, person) {
            let mut goal = limit(least);
            for &(column, weight) in terms {
                match owners[column] {
                    Some(feature) => goal.columns[feature].push((column, weight)),
                    None => goal.constant += weight * person[column],
                }
            }
            all.push(goal);
        }
        Self { all, joint }
    }

    /// By how much these sums fall short, in all.
    pub fn shortfall(&self, sum: impl Fn(usize) -> f64) -> f64 {
        let lack = |at: usize| self.all[at].least - sum(at);
        let apart = (self.joint..self.all.len()).map(|at| lack(at).max(0.0)).sum::<f64>();
        apart + if self.joint == 0 { 0.0 } else { (0..self.joint).map(|at| lack(at).exp()).sum::<f64>().ln().max(0.0) }
    }
}

fn term(model: &Ensemble, slope: &Slope, row: &[f64]) -> f64 {
    let input = &model.inputs[slope.input];
    slope.weight * input.value(row[input.column])
}

impl Goal<'_> {
    /// Turns its sum's sign, so that a bound from above is one from below.
    pub fn negate(&mut self) {
        let columns = self.columns.iter_mut().flatten().map(|term| &mut term.1);
        self.weights
            .iter_mut()
            .chain(columns)
            .chain([&mut self.per_change, &mut self.constant])
            .for_each(|own| *own *= -1.0);
    }

    pub fn is_limit(&self) -> bool {
        self.weights.iter().all(|&weight| weight == 0.0)
    }

    /// Whether a feature matters to it between two cuts.
    pub fn slopes_on(&self, feature: usize) -> bool {
        !self.slopes[feature].is_empty() || !self.columns[feature].is_empty()
    }

    /// Each of a feature's linear terms in a row.
    pub fn terms<'b>(&'b self, model: &'b Ensemble, feature: usize, row: &'b [f64]) -> impl Iterator<Item = f64> + 'b {
        let own = self.slopes[feature].iter().map(|slope| self.weights[slope.output] * term(model, slope, row));
        own.chain(self.columns[feature].iter().map(|&(column, weight)| weight * row[column]))
    }
}
