//! Audits samples of one observed population, which scripts/bench/coverage.mjs writes to standard input, and
//! counts how often the interval holds the population's own figure, and what the verdicts are.

use std::collections::HashSet;

use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};
use whyso_core::{Experiment, Observations, Outcome, Seed, Series, Summary, Unit};
use whyso_stats::{Limit, Ruling, Spread, rule};

/// A case's values, each with the place of its series.
type Case = Vec<(usize, Outcome<f64>)>;

#[derive(Deserialize)]
struct Population {
    check: String,
    metric: String,
    /// The finding's own series, its slices and its cases' bounds.
    series: Vec<Series>,
    /// The cases of each person, text or dialogue.
    sources: Vec<Vec<Case>>,
    /// How many sources an audit draws.
    size: usize,
    audits: u32,
    limit: Option<f64>,
    at_least: bool,
    comparisons: usize,
    /// The share of its cases, the worst, that the subject makes unscorable in each audit.
    hidden: f64,
}

#[derive(Default, Serialize)]
struct Tally {
    truth: f64,
    covered: u32,
    met: u32,
    not_met: u32,
    /// With the limit at the truth itself, and no widening for other comparisons.
    not_met_at_truth: u32,
    met_at_truth: u32,
    /// The same, were unscored cases left out.
    met_by_scored: u32,
}

impl Population {
    fn observations<'a>(&self, sources: impl Iterator<Item = &'a Vec<Case>>, hidden: f64) -> Observations {
        let cases: Vec<(usize, &Case)> =
            sources.enumerate().flat_map(|(draw, cases)| cases.iter().map(move |case| (draw, case))).collect();
        let merit = |case: &Case| {
            let (_, value) = case.iter().find(|(at, _)| self.series[*at] == *self.whole())?;
            value.value().map(|&value| if self.at_least { value } else { -value })
        };
        let mut ranked: Vec<(f64, usize)> = (0..cases.len()).filter_map(|at| Some((merit(cases[at].1)?, at))).collect();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        let worst = ranked.iter().take((hidden * ranked.len() as f64).round() as usize);
        let (worst, mut observations): (HashSet<usize>, _) =
            (worst.map(|&(_, at)| at).collect(), Observations::default());
        for (at, (draw, case)) in cases.into_iter().enumerate() {
            let values = case.iter().map(|(series, value)| (&self.series[*series], value.clone()));
            if worst.contains(&at) {
                let own = values.filter(|(series, _)| series.metric == self.metric);
                observations.push(&draw.to_string(), own.map(|(series, _)| (series, Outcome::unscored("hidden"))));
            } else {
                observations.push(&draw.to_string(), values);
            }
        }
        observations
    }

    fn whole(&self) -> &Series {
        let is_whole = |series: &&Series| series.group.is_none() && series.metric == self.metric;
        self.series.iter().find(is_whole).expect("a series of the whole sample")
    }

    fn limit(&self, value: f64) -> Limit {
        if self.at_least { Limit::AtLeast(value) } else { Limit::AtMost(value) }
    }

    fn tally<C: Experiment>(&self) -> Tally {
        let whole = self.whole();
        let unit = C::METRICS.iter().find(|metric| metric.name == whole.metric).expect("a metric of the check").unit;
        let summary = |observations: &Observations, seed: Seed| {
            let finding = C::summarise(observations, seed).into_iter().find(|finding| finding.series == *whole);
            finding.map(|finding| finding.summary).unwrap_or_default()
        };
        let truth =
            summary(&self.observations(self.sources.iter(), 0.0), Seed::new(0)).estimate.expect("a scored case");
        let mut tally = Tally { truth, ..Tally::default() };
        for audit in 1..=self.audits {
            let seed = Seed::new(audit.into());
            let mut random = seed.child("draw").random();
            let sample =
                self.observations((0..self.size).filter_map(|_| self.sources.choose(&mut random)), self.hidden);
            let (spread, scored) = evidence(&sample, whole, unit);
            let found = summary(&sample, seed.child("summarise"));
            let verdict = |found: &Summary, limit: f64, comparisons: usize| {
                let limit = self.limit(limit);
                rule(&Summary { scored, ..found.at(limit.worst()) }, spread, limit, comparisons)
            };
            let ruling = self.limit.map(|limit| verdict(&found, limit, self.comparisons));
            tally.covered +=
                u32::from(found.low.zip(found.high).is_some_and(|(low, high)| (low..=high).contains(&truth)));
            tally.met += u32::from(ruling == Some(Ruling::Met));
            tally.not_met += u32::from(ruling == Some(Ruling::NotMet));
            tally.not_met_at_truth += u32::from(verdict(&found, truth, 1) == Ruling::NotMet);
            tally.met_at_truth += u32::from(verdict(&found, truth, 1) == Ruling::Met);
            tally.met_by_scored += u32::from(verdict(&Summary { range: None, ..found }, truth, 1) == Ruling::Met);
        }
        tally
    }
}

/// What the engine tells the rule: what the values are like, and how many sources they come from.
fn evidence(sample: &Observations, series: &Series, unit: Unit) -> (Spread, usize) {
    let cases = || sample.get(series).into_iter().flatten().filter(|(_, value)| value.applies());
    let sources: HashSet<u32> = cases().map(|(case, _)| sample.sources[*case as usize]).collect();
    let values: Vec<f64> = cases().filter_map(|(_, value)| value.value().copied()).collect();
    (Spread::of(&values, unit), sources.len())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let population: Population = serde_json::from_reader(std::io::stdin().lock())?;
    let tally = match population.check.as_str() {
        "faithfulness" => population.tally::<whyso_faithfulness::Faithfulness>(),
        "stability" => population.tally::<whyso_stability::Stability>(),
        "recourse" => population.tally::<whyso_recourse::Recourse>(),
        "concepts" => population.tally::<whyso_concepts::Concepts>(),
        "dialogue" => population.tally::<whyso_dialogue::Alignment>(),
        other => return Err(format!("there is no check called {other}").into()),
    };
    println!("{}", serde_json::to_string(&tally)?);
    Ok(())
}
