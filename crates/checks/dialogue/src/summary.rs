//! Sums observations up as findings. A case is a turn, and intervals resample whole dialogues.

use std::collections::{BTreeMap, HashMap, HashSet};

use rayon::prelude::*;
use whyso_core::{Finding, Observations, Outcome, Sample, Seed, Series, Summary, Unit};
use whyso_stats::{Sampling, difference, where_scored};

use crate::{PEOPLE, classifier::likeliest, metrics::METRICS, validation};

/// Marks a reply with a 1 in the group of its strategy, and after the first turn also in that of its
/// cell of the confusion matrix. A reply with no strategy is unscored, in no group.
pub const USES: &str = "uses";
/// Marks a reply, or the person's turn, to which one of the plan's corrections applied.
pub const CORRECTED: &str = "corrected";
/// Turns from this one on are summed up together.
pub const LAST_TURN: usize = 10;

const ARROW: &str = " → ";
/// With each answer in this many dialogues, the bootstrap can be trusted.
const ENOUGH_DIALOGUES: usize = 8;

pub fn confusion_group(person: &str, responder: &str) -> String {
    [person, responder].join(ARROW)
}

pub fn turn_group(turn: usize) -> String {
    if turn < LAST_TURN { format!("turn {turn}") } else { format!("turn {LAST_TURN}+") }
}

/// The series that holds each case's turn.
pub fn turns() -> Series {
    Series { subject: PEOPLE.into(), metric: "turn".into(), group: None, facets: Default::default() }
}

/// [`Sampling::rate`] is wary of a low rate as though a dialogue were one trial. It is several, so
/// that wariness is kept for an answer that is really seen in few dialogues.
pub(crate) fn rate(observations: &Observations, sampling: Sampling<'_>, sample: &Sample) -> Summary {
    let seen_in = |answer: f64| {
        let cases = sample.iter().filter(|(_, value)| value.value() == Some(&answer));
        cases.map(|(case, _)| observations.sources[*case as usize]).collect::<HashSet<_>>().len()
    };
    if seen_in(0.0).min(seen_in(1.0)) >= ENOUGH_DIALOGUES {
        sampling.bounded(sample, 0.0, 1.0)
    } else {
        sampling.rate(sample)
    }
}

/// The strategy of each of a subject's replies, by case.
fn strategies<'a>(observations: &'a Observations, subject: &str) -> BTreeMap<u32, Outcome<&'a str>> {
    let own = observations.series.iter().filter(|(series, _)| series.metric == USES && series.subject == subject);
    let single = own.filter(|(series, _)| series.group.as_ref().is_none_or(|group| !group.contains(ARROW)));
    let tagged = |(series, sample): &'a (Series, Sample)| {
        sample.iter().map(|(case, value)| (*case, value.as_ref().map(|_| series.group.as_deref().unwrap_or_default())))
    };
    single.flat_map(tagged).collect()
}

fn is(strategies: &BTreeMap<u32, Outcome<&str>>, name: &str) -> Sample {
    strategies.iter().map(|(case, own)| (*case, own.as_ref().map(|own| f64::from(*own == name)))).collect()
}

/// The strategies that occur, by name.
fn named<'a>(strategies: impl Iterator<Item = &'a Outcome<&'a str>>) -> BTreeMap<&'a str, usize> {
    let mut counts = BTreeMap::new();
    strategies.filter_map(Outcome::value).for_each(|&name| *counts.entry(name).or_default() += 1);
    counts
}

struct Study<'a> {
    observations: &'a Observations,
    sampling: Sampling<'a>,
    turns: HashMap<u32, usize>,
    people: BTreeMap<u32, Outcome<&'a str>>,
    /// Whether always giving the people's commonest strategy would match, turn by turn.
    commonest: Sample,
}

impl Study<'_> {
    fn of_people(&self, metric: &str) -> Option<&Sample> {
        self.observations.get(&Series::about("responder", PEOPLE).of(metric))
    }

    fn floor(&self, series: &Series) -> Option<&Sample> {
        match series.metric.as_str() {
            _ if series.subject == PEOPLE => None,
            "alignment" => Some(&self.commonest),
            "implicit_alignment" | "bleu" => self.of_people(&format!("{}_null", series.metric)),
            metric => self.of_people(metric),
        }
    }

    fn finding(&self, series: Series, sample: &Sample, floor: Option<&Sample>) -> Finding {
        let summary = match METRICS.iter().find(|metric| metric.name == series.metric).map(|metric| metric.unit) {
            Some(Unit::Rate) => rate(self.observations, self.sampling, sample),
            Some(Unit::Count) => self.sampling.bounded(sample, 0.0, f64::INFINITY),
            _ => self.sampling.bounded(sample, 0.0, 1.0),
        };
        Finding {
            series,
            summary: Summary { baseline: floor.and_then(|floor| where_scored(floor, sample)), ..summary },
        }
    }

    fn gap(&self, series: Series, above: &Sample, below: &Sample) -> Finding {
        Finding { series, summary: Summary { baseline: Some(0.0), ..self.sampling.mean(&difference(above, below)) } }
    }

    fn by_turn(&self, series: &Series, sample: &Sample, floor: Option<&Sample>) -> Vec<Finding> {
        let mut by_turn = BTreeMap::<usize, Sample>::new();
        for (case, value) in sample {
            self.turns
                .get(case)
                .into_iter()
                .for_each(|&turn| by_turn.entry(turn.min(LAST_TURN)).or_default().push((*case, value.clone())));
        }
        by_turn
            .iter()
            .map(|(&turn, sample)| {
                self.finding(Series { group: Some(turn_group(turn)), ..series.clone() }, sample, floor)
            })
            .collect()
    }

    fn shares(&self, series: &Series) -> Vec<Finding> {
        let own = strategies(self.observations, &series.subject);
        let share = |name: &str| {
            let people = (series.subject != PEOPLE).then(|| is(&self.people, name));
            self.finding(Series { group: Some(name.into()), ..series.of("share") }, &is(&own, name), people.as_ref())
        };
        named(own.values().chain(self.people.values())).into_keys().map(share).collect()
    }

    /// The series' own finding, and those that follow from it.
    fn findings(&self, series: &Series, sample: &Sample) -> Vec<Finding> {
        if [USES, "turn"].contains(&series.metric.as_str())
            || !METRICS.iter().any(|metric| metric.name == series.metric)
        {
            return Vec::from_iter(self.observations.carried(series));
        }
        let floor = self.floor(series);
        let mut findings = vec![self.finding(series.clone(), sample, floor)];
        match series.metric.as_str() {
            "alignment" => {
                findings.push(self.gap(series.of("alignment_gain"), sample, &self.commonest));
                findings.extend(self.by_turn(series, sample, floor));
            }
            "turns_before_recommending" => findings.extend(floor.map(|people| {
                let later = difference(sample, people);
                let sooner: Sample =
                    later.into_iter().map(|(case, later)| (case, later.map(|later| 0.0 - later))).collect();
                Finding {
                    series: series.of("turns_sooner"),
                    summary: Summary { baseline: Some(0.0), ..self.sampling.mean(&sooner) },
                }
            })),
            "recommends" => findings.extend(self.by_turn(series, sample, floor).into_iter().chain(self.shares(series))),
            _ => {}
        }
        findings
    }
}

pub(crate) fn summarise(observations: &Observations, seed: Seed) -> Vec<Finding> {
    let numbers = observations.get(&turns()).into_iter().flatten();
    let turns: HashMap<u32, usize> =
        numbers.filter_map(|(case, turn)| Some((*case, *turn.value()? as usize))).collect();
    let people = strategies(observations, PEOPLE);
    let later =
        named(people.iter().filter(|(case, _)| turns.get(case).is_some_and(|&turn| turn > 1)).map(|(_, own)| own));
    let commonest = later.keys().nth(likeliest(&later.values().collect::<Vec<_>>())).map(|name| is(&people, name));
    let study = Study {
        observations,
        sampling: Sampling::of(observations, seed),
        turns,
        people: people.clone(),
        commonest: commonest.unwrap_or_default(),
    };
    let mut findings: Vec<Finding> =
        observations.series.par_iter().flat_map_iter(|(series, sample)| study.findings(series, sample)).collect();

    // Alignment is only as good as its tags, so their accuracy is a finding about each responder too.
    let accuracy =
        findings.iter().find(|finding| finding.series.metric == "accuracy").map(|finding| finding.summary.clone());
    let aligned = observations.series.iter().filter(|(series, _)| series.metric == "alignment");
    findings.extend(aligned.filter_map(|(series, _)| {
        Some(Finding { series: series.of("annotator_accuracy"), summary: accuracy.clone()? })
    }));
    findings.extend(validation::findings(observations, seed));
    findings
}
