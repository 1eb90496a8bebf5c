//! A linear model as one history sees it, with bounds on how the model's own arithmetic may round.

use std::borrow::Cow;

use ndarray::{Array1, Array2, ArrayView2, Axis};
use whyso_core::{Activation, DenseLayer, Item, Normalise, Output, Structure, Weights};
use whyso_learn::product;

use super::Rival;
use crate::{Rule, probe::Probe};

/// The relative error of one operation in single precision.
const ROUNDOFF: f64 = f32::EPSILON as f64 / 2.0;
/// Runtimes approximate the sigmoid to within this, and not quite monotonically.
const SIGMOID_ERROR: f64 = 2.5e-7;
/// Logits further apart than this keep their order through a softmax.
const SOFTMAX_ERROR: f64 = 1e-4;
/// What a rival's terms add up to in whole numbers. It leaves room to weigh rivals by up to 2²⁰.
const SCALE: f64 = (1_u64 << 38) as f64;

/// The logit of item j is `bias[j]` + the sum of `effects[i][j]` over the kept items i.
pub(super) struct Linear<'a> {
    probe: &'a Probe<'a>,
    effects: Effects<'a>,
    /// The target's column of them.
    on_target: Vec<f32>,
    bias: Vec<f32>,
    /// The greatest error of a sum, as a share of its terms' sizes (Higham 2002, chapter 3).
    rounding: f64,
    /// The greatest error that hidden layers add to each logit.
    blur: Vec<f32>,
    output: Output,
}

/// A row for each place in the history.
enum Effects<'a> {
    /// The model's own, which are not copied: a sparse model's would fill the memory.
    Rows(Weights<'a>, &'a [Item]),
    Products(Array2<f32>),
}

impl Effects<'_> {
    fn len(&self) -> usize {
        match self {
            Self::Rows(_, history) => history.len(),
            Self::Products(rows) => rows.nrows(),
        }
    }

    fn row(&self, place: usize) -> Cow<'_, [f32]> {
        match self {
            Self::Rows(weights, history) => weights.row(history[place]),
            Self::Products(rows) => Weights::Dense(rows.view()).row(place as Item),
        }
    }

    fn at(&self, place: usize, column: usize) -> f32 {
        match self {
            Self::Rows(weights, history) => weights.at(history[place], column as Item),
            Self::Products(rows) => rows[[place, column]],
        }
    }

    fn column(&self, column: usize) -> Vec<f32> {
        (0..self.len()).map(|place| self.at(place, column)).collect()
    }
}

/// How far below the target's logit another may lie and yet come out above it, because the output is
/// rounded: at most `intercept` + `slope` · the target's logit, and at most `most`.
#[derive(Clone, Copy)]
pub(super) struct Slack {
    slope: f64,
    intercept: f64,
    most: f64,
}

impl<'a> Linear<'a> {
    pub fn of(probe: &'a Probe<'a>) -> Option<Self> {
        let history = &probe.recommendation.history;
        let zeros = || vec![0.0; probe.model.items()];
        let (first, bias, rest, output) = match probe.model.structure() {
            Structure::ItemToItem(weights) => (weights, zeros(), &[][..], Output::Identity),
            Structure::Dense(network)
                if network.normalise == Normalise::None
                    && network.layers.iter().all(|layer| layer.activation == Activation::Identity) =>
            {
                let (first, rest) = network.layers.split_first()?;
                (Weights::Dense(first.weights.view()), first.bias.to_vec(), rest, network.output)
            }
            _ => return None,
        };
        probe.count(history.len());
        let terms = history.len() + 4 + rest.iter().map(|layer| layer.weights.nrows() + 2).sum::<usize>();
        let rounding = 1.01 * terms as f64 * ROUNDOFF;
        let (effects, bias, blur) = match first {
            Weights::Dense(first) if !rest.is_empty() => multiplied_out(first, bias.into(), rest, history, rounding),
            _ => (Effects::Rows(first, history), bias, zeros()),
        };
        let on_target = effects.column(probe.recommendation.target as usize);
        Some(Self { probe, effects, on_target, bias, rounding, blur, output })
    }

    /// The columns that might pass the target after at most `reach` removals: a quick, generous sieve.
    /// For any θ ≥ 0, no `reach` gains exceed `reach` · θ + all that lies above θ. `None` where the
    /// numbers allow no proof.
    pub fn within_reach(&self, reach: usize, slack: Slack) -> Option<Vec<usize>> {
        let (recommendation, target) = (self.probe.recommendation, self.target());
        let threshold = self.target_effects()[reach - 1].max(0.0);
        let mut leads: Vec<f32> = self.bias.iter().map(|bias| self.bias[target] - bias).collect();
        let mut sizes: Vec<f32> = self.bias.iter().map(|bias| bias.abs()).collect();
        for (place, &own) in self.on_target.iter().enumerate() {
            let effects = self.effects.row(place);
            for ((lead, size), &effect) in leads.iter_mut().zip(&mut sizes).zip(effects.iter()) {
                *lead += if own - effect < threshold { own - effect } else { threshold };
                *size += effect.abs();
            }
        }
        let allowed = reach as f64 * f64::from(threshold) * (1.0 + self.rounding) + slack.most;
        if !sizes.iter().chain(&self.blur).all(|size| *size < f32::MAX / 4.0) {
            return None;
        }
        let error = |column: usize| 4.0 * self.rounding * f64::from(sizes[column]) + f64::from(self.blur[column]);
        let competes =
            |&column: &usize| column != target && (self.probe.goal.rule == Rule::Paper || !recommendation.seen[column]);
        let near = |&column: &usize| f64::from(leads[column]) <= allowed + error(column) + error(target);
        Some((0..leads.len()).filter(near).filter(competes).collect())
    }

    /// A column as a rival, with all rounding in its favour. `None` if it has the target's very
    /// terms, and so always ties with it.
    pub fn rival(&self, column: usize, slack: Slack) -> Option<Rival> {
        let (recommendation, target) = (self.probe.recommendation, self.target());
        let blur = f64::from(self.blur[column]) + f64::from(self.blur[target]);
        let effects = self.effects.column(column);
        let terms = || effects.iter().zip(&self.on_target).chain([(&self.bias[column], &self.bias[target])]);
        if blur + slack.most == 0.0 && terms().all(|(own, targets)| own == targets) {
            return None;
        }
        let advantage = |(&own, &targets): (&f32, &f32)| {
            let (own, targets) = (f64::from(own), f64::from(targets));
            own - (1.0 - slack.slope) * targets + self.rounding * (own.abs() + targets.abs())
        };
        let mut advantages: Vec<f64> = terms().map(advantage).collect();
        advantages[self.effects.len()] += blur + slack.intercept;
        let scale = SCALE / advantages.iter().map(|advantage| advantage.abs()).sum::<f64>().max(1e-100);
        let mut gains: Vec<i64> = advantages.iter().map(|advantage| -(advantage * scale).ceil() as i64).collect();
        // It passes if the kept advantages sum to more than zero.
        let need = 1 + gains.iter().sum::<i64>();
        gains.pop();
        let place = recommendation.history.iter().position(|&item| item as usize == column);
        Some(Rival { gains, need, place })
    }

    /// The items at `places`, by how much each widens the target's lead over the k-th rival.
    pub fn by_importance(&self, mut places: Vec<usize>) -> Vec<Item> {
        let recommendation = self.probe.recommendation;
        let lead = |at: usize| self.on_target[at] - self.effects.at(at, recommendation.challenger as usize);
        places.sort_by(|&a, &b| lead(b).total_cmp(&lead(a)));
        places.into_iter().map(|at| recommendation.history[at]).collect()
    }

    fn target(&self) -> usize {
        self.probe.recommendation.target as usize
    }

    /// Greatest first.
    fn target_effects(&self) -> Vec<f32> {
        let mut effects = self.on_target.clone();
        effects.sort_unstable_by(|a, b| b.total_cmp(a));
        effects
    }

    /// For sets of up to `reach` items. `None` where the output may lose the order altogether.
    pub fn slack(&self, reach: usize) -> Option<Slack> {
        let level = |most: f64| Some(Slack { slope: 0.0, intercept: most, most });
        match self.output {
            Output::Identity => return level(0.0),
            Output::Softmax | Output::LogSoftmax => return level(SOFTMAX_ERROR),
            Output::Sigmoid => {}
        }
        let effects: Vec<f64> = self.target_effects().into_iter().map(f64::from).collect();
        let bias = f64::from(self.bias[self.target()]);
        let logit = bias + effects.iter().sum::<f64>();
        let size = bias.abs() + effects.iter().map(|effect| effect.abs()).sum::<f64>();
        let doubt = self.rounding * size + f64::from(self.blur[self.target()]);
        let lowest = logit - doubt - effects.iter().take(reach).map(|effect| effect.max(0.0)).sum::<f64>();
        let highest = logit + doubt - effects.iter().rev().take(reach).map(|effect| effect.min(0.0)).sum::<f64>();

        // The slack grows where the sigmoid flattens. It is convex in the logit, so a chord bounds it.
        let at = |logit: f64| {
            let lowered = (1.0 + (-logit).exp()).recip() - 2.0 * SIGMOID_ERROR;
            Some(logit - (lowered / (1.0 - lowered)).ln()).filter(|slack| slack.is_finite())
        };
        let (low, high) = (at(lowest)?, at(highest)?);
        let slope = (high - low) / (highest - lowest).max(f64::MIN_POSITIVE);
        Some(Slack { slope, intercept: low - slope * lowest + slope.abs() * doubt, most: low.max(high) })
    }
}

/// The effects, bias and blur of several layers taken as one.
fn multiplied_out<'a>(
    first: ArrayView2<'_, f32>,
    bias: Array1<f32>,
    rest: &[DenseLayer],
    history: &[Item],
    rounding: f64,
) -> (Effects<'a>, Vec<f32>, Vec<f32>) {
    let mut rows = first.select(Axis(0), &history.iter().map(|&item| item as usize).collect::<Vec<_>>());
    rows.push_row(bias.view()).expect("a bias for each output");
    let mut sizes = rows.mapv(f32::abs).sum_axis(Axis(0));
    for layer in rest {
        rows = product(rows.view(), layer.weights.view());
        rows.row_mut(history.len()).scaled_add(1.0, &layer.bias);
        let mut next = layer.bias.mapv(f32::abs);
        for (&size, weights) in sizes.iter().zip(layer.weights.rows()) {
            next.zip_mut_with(&weights, |next, weight| *next += size * weight.abs());
        }
        sizes = next;
    }
    let bias = rows.row(history.len()).to_vec();
    rows.slice_axis_inplace(Axis(0), (..history.len()).into());
    // Once for the model's rounding, and once for that of the products above.
    (Effects::Products(rows), bias, (sizes * (2.0 * rounding) as f32).to_vec())
}
