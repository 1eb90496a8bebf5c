//! From a sample of outcomes to an estimate, its interval, the counts, and the range that the
//! unscored cases leave open (Manski 1989).

use std::collections::{BTreeMap, HashMap};

use whyso_core::{Bounds, End, Extreme, Observations, Outcome, Range, Sample, Seed, Series, Summary};

use crate::{
    CONFIDENCE,
    bootstrap::{self, Part},
    wilson,
};

const FEW: f64 = 4.5;

/// How cases were sampled: which of them come from one source, and so are resampled together.
#[derive(Clone, Copy)]
pub struct Sampling<'a> {
    observations: Option<&'a Observations>,
    series: Option<&'a Series>,
    seed: Seed,
}

impl<'a> Sampling<'a> {
    pub fn of(observations: &'a Observations, seed: Seed) -> Self {
        Self { observations: Some(observations), series: None, seed }
    }

    /// Each case is its own source.
    pub fn independent(seed: Seed) -> Self {
        Self { observations: None, series: None, seed }
    }

    /// For summing up this series, whose cases may have bounds of their own.
    pub fn about(self, series: &'a Series) -> Self {
        Self { series: Some(series), ..self }
    }

    /// The mean of the scored values, which have no bounds. One source alone gives no interval.
    pub fn mean(self, sample: &Sample) -> Summary {
        self.bounded(sample, f64::NEG_INFINITY, f64::INFINITY)
    }

    /// The mean of values that can't lie outside `least..=most`, and so neither can its interval.
    pub fn bounded(self, sample: &Sample, least: f64, most: f64) -> Summary {
        self.with_range(sample, least, most, |sample| {
            let summary = self.summarise(counted(sample)).0;
            let Some(estimate) = summary.estimate else { return summary };
            let held = |end: f64| end.clamp(least.min(estimate), most.max(estimate));
            Summary { low: summary.low.map(held), high: summary.high.map(held), ..summary }
        })
    }

    /// The mean of yes-or-no values. With hardly any of one answer the bootstrap is too sure of
    /// itself, so Wilson's interval, counting each source once, stands in.
    pub fn rate(self, sample: &Sample) -> Summary {
        self.with_range(sample, 0.0, 1.0, |sample| {
            let (summary, sources) = self.summarise(counted(sample));
            let Some(rate) = summary.estimate else { return summary };
            if rate.min(1.0 - rate) * sources as f64 >= FEW {
                return summary;
            }
            let (low, high) = wilson::around(rate, sources as f64, CONFIDENCE);
            Summary { low: Some(low), high: Some(high), ..summary }
        })
    }

    /// The mean of `above` over the mean of `below`, in the cases where both are scored. The values
    /// of `below` must be positive.
    pub fn ratio(self, above: &Sample, below: &Sample) -> Summary {
        let summary = self.summarise(paired(above, below)).0;
        let unscored = summary.unscored as f64 / (summary.scored + summary.unscored) as f64;
        Summary { range: (summary.unscored > 0).then_some(Range { unscored, least: None, most: None }), ..summary }
    }

    /// What `sum_up` makes of the sample, and of it with all that is unscored at either end of
    /// `least..=most`.
    pub fn with_range(self, sample: &Sample, least: f64, most: f64, sum_up: impl Fn(&Sample) -> Summary) -> Summary {
        let (summary, own) = (sum_up(sample), self.own_bounds());
        let applying = sample.iter().filter(|(_, value)| value.applies());
        let shares: Vec<f64> = applying
            .map(|(case, value)| value.value().map_or(1.0, |_| own.get(case).map_or(0.0, |bounds| bounds.unscored)))
            .collect();
        let unscored = shares.iter().sum::<f64>() / shares.len().max(1) as f64;
        let extreme = |end: End| Extreme::of(&sum_up(&self.filled(sample, least, most, end)?));
        let range = (unscored > 0.0).then(|| Range { unscored, least: extreme(End::Least), most: extreme(End::Most) });
        Summary { range, ..summary }
    }

    /// The sample with all that is unscored at one end of `least..=most`. `None` if that is infinite.
    pub fn filled(self, sample: &Sample, least: f64, most: f64, end: End) -> Option<Sample> {
        let own = self.own_bounds();
        let fill = |(case, value): &(u32, Outcome<f64>)| {
            let filled = match (value, own.get(case), end) {
                (Outcome::NotApplicable(_), ..) | (Outcome::Scored(_), None, _) => return Some((*case, value.clone())),
                (_, own, End::Least) => own.map_or(least, |own| own.least.max(least)),
                (_, own, End::Most) => own.map_or(most, |own| own.most.min(most)),
            };
            filled.is_finite().then_some((*case, Outcome::Scored(filled)))
        };
        sample.iter().map(fill).collect()
    }

    fn own_bounds(self) -> BTreeMap<u32, Bounds> {
        self.observations.zip(self.series).map(|(all, series)| all.bounds(series)).unwrap_or_default()
    }

    fn summarise(self, values: impl Iterator<Item = (u32, Outcome<Part>)>) -> (Summary, usize) {
        let mut by_source = BTreeMap::<u32, Part>::new();
        let mut reasons = BTreeMap::<(bool, String), usize>::new();
        let mut summary = Summary::default();
        for (case, value) in values {
            match value {
                Outcome::Scored((above, below)) => {
                    let source = self.observations.map_or(case, |all| all.sources[case as usize]);
                    let part = by_source.entry(source).or_default();
                    *part = (part.0 + above, part.1 + below);
                    summary.scored += 1;
                }
                Outcome::Unscored(reason) => {
                    *reasons.entry((true, reason)).or_default() += 1;
                    summary.unscored += 1;
                }
                Outcome::NotApplicable(reason) => {
                    *reasons.entry((false, reason)).or_default() += 1;
                    summary.not_applicable += 1;
                }
            }
        }
        let commonest = reasons.into_iter().max_by_key(|&((applies, _), count)| (applies, count));
        summary.reason = commonest.map(|((_, reason), _)| reason);
        let parts: Vec<Part> = by_source.into_values().collect();
        summary.estimate = (!parts.is_empty()).then(|| bootstrap::ratio(&parts));
        (summary.low, summary.high) = (parts.len() > 1).then(|| bootstrap::interval(&parts, self.seed)).unzip();
        (summary, parts.len())
    }
}

/// Each value over a denominator of one.
fn counted(sample: &Sample) -> impl Iterator<Item = (u32, Outcome<Part>)> {
    sample.iter().map(|(case, value)| (*case, value.as_ref().map(|&value| (value, 1.0))))
}

/// Each value of `first` beside the value that `second` has for the same case.
fn paired<'a>(first: &'a Sample, second: &'a Sample) -> impl Iterator<Item = (u32, Outcome<Part>)> + 'a {
    let others: HashMap<u32, &Outcome<f64>> = second.iter().map(|(case, value)| (*case, value)).collect();
    first.iter().map(move |(case, value)| {
        let other =
            others.get(case).map_or(Outcome::unscored("there is nothing to pair it with"), |other| other.as_ref());
        (*case, value.as_ref().zip(other).map(|(&value, &other)| (value, other)))
    })
}

/// `first` less `second`, case by case. A case is scored where both are.
pub fn difference(first: &Sample, second: &Sample) -> Sample {
    paired(first, second).map(|(case, pair)| (case, pair.map(|(first, second)| first - second))).collect()
}

/// The mean of `baseline` over just the cases in which `sample` is scored.
pub fn where_scored(baseline: &Sample, sample: &Sample) -> Option<f64> {
    let values: Vec<f64> = paired(sample, baseline).filter_map(|(_, pair)| pair.value().map(|pair| pair.1)).collect();
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}

/// `counts`, with a figure and a range that were worked out apart from them.
pub fn with_figure(counts: Summary, figure: Option<Extreme>, range: Option<Range>) -> Summary {
    let (low, high) = figure.map_or((None, None), |figure| (figure.low, figure.high));
    Summary { estimate: figure.map(|figure| figure.estimate), low, high, range, ..counts }
}
