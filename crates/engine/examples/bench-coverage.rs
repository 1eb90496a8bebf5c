//! Audits samples of one observed population, which scripts/bench/coverage.mjs writes to standard input, and
//! counts how often the interval holds the population's own figure, and what the verdicts are.

use std::collections::HashSet;

use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};
use whyso_core::{Check, Observations, Outcome, Seed, Series, Summary, Unit};
use whyso_stats::{Limit, Ruling, Spread, rule};

/// A case's values, each with the place of its series. An unscored one is null.
type Case = Vec<(usize, Option<f64>)>;

#[derive(Deserialize)]
struct Population {
    check: String,
    /// The finding's own series, and its slices.
    series: Vec<Series>,
    /// The cases of each person, text or dialogue.
    sources: Vec<Vec<Case>>,
    /// How many sources an audit draws.
    size: usize,
    audits: u32,
    limit: Option<f64>,
    at_least: bool,
    comparisons: usize,
}

#[derive(Default, Serialize)]
struct Tally {
    truth: f64,
    covered: u32,
    met: u32,
    not_met: u32,
    /// With the limit at the truth itself, and no widening for other comparisons.
    not_met_at_truth: u32,
}

impl Population {
    fn observations<'a>(&self, sources: impl Iterator<Item = &'a Vec<Case>>) -> Observations {
        let mut observations = Observations::default();
        for (draw, cases) in sources.enumerate() {
            for case in cases {
                let values =
                    case.iter().map(|&(at, value)| (&self.series[at], Outcome::from_option(value, "unscored")));
                observations.push(&draw.to_string(), values);
            }
        }
        observations
    }

    fn limit(&self, value: f64) -> Limit {
        if self.at_least { Limit::AtLeast(value) } else { Limit::AtMost(value) }
    }

    fn tally<C: Check>(&self) -> Tally {
        let whole = self.series.iter().find(|series| series.group.is_none()).expect("a series of the whole sample");
        let unit = C::METRICS.iter().find(|metric| metric.name == whole.metric).expect("a metric of the check").unit;
        let summary = |observations: &Observations, seed: Seed| {
            let finding = C::summarise(observations, seed).into_iter().find(|finding| finding.series == *whole);
            finding.map(|finding| finding.summary).unwrap_or_default()
        };
        let truth = summary(&self.observations(self.sources.iter()), Seed::new(0)).estimate.expect("a scored case");
        let mut tally = Tally { truth, ..Tally::default() };
        for audit in 1..=self.audits {
            let seed = Seed::new(audit.into());
            let mut random = seed.child("draw").random();
            let sample = self.observations((0..self.size).filter_map(|_| self.sources.choose(&mut random)));
            let (spread, scored) = evidence(&sample, whole, unit);
            let found = Summary { scored, ..summary(&sample, seed.child("summarise")) };
            let ruling = self.limit.map(|limit| rule(&found, spread, self.limit(limit), self.comparisons));
            tally.covered +=
                u32::from(found.low.zip(found.high).is_some_and(|(low, high)| (low..=high).contains(&truth)));
            tally.met += u32::from(ruling == Some(Ruling::Met));
            tally.not_met += u32::from(ruling == Some(Ruling::NotMet));
            tally.not_met_at_truth += u32::from(rule(&found, spread, self.limit(truth), 1) == Ruling::NotMet);
        }
        tally
    }
}

/// What the engine tells the rule: what the values are like, and how many sources they come from.
fn evidence(sample: &Observations, series: &Series, unit: Unit) -> (Spread, usize) {
    let scored = sample.get(series).into_iter().flatten().filter_map(|(case, value)| Some((*case, *value.value()?)));
    let (sources, values): (HashSet<u32>, Vec<f64>) =
        scored.map(|(case, value)| (sample.sources[case as usize], value)).unzip();
    let spread = match unit {
        Unit::Rate => Spread::Share,
        _ if values.iter().all(|value| (value - values[0]).abs() < 1e-12) => Spread::Unanimous,
        Unit::Share => Spread::Share,
        _ => Spread::Varied,
    };
    (spread, sources.len())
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
