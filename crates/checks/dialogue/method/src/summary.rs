//! Sums observations up as findings. A case is a turn, and intervals resample whole dialogues.

use std::collections::{BTreeMap, HashMap, HashSet};

use rayon::prelude::*;
use whyso_core::{Finding, Observations, Outcome, Range, Sample, Seed, Series, Summary, Unit};
use whyso_stats::{Sampling, difference, where_scored};

use crate::{PEOPLE, classifier::likeliest, metrics::METRICS, validation};

/// Marks a reply with a 1 in the group of its strategy, and after the first turn also in that of its
/// cell of the confusion matrix. A reply with no strategy is unscored, in no group.
pub const USES: &str = "uses";
/// Marks a reply, or the person's turn, to which one of the plan's corrections applied.
pub const CORRECTED: &str = "corrected";
/// Marks the first turn of a dialogue that a responder answers with stock replies. Only that case hears them all.
pub(crate) const STOCK: &str = "stock_replies";
/// Marks a reply whose strategy rests on nothing but the label that it came with.
pub(crate) const OWN_LABEL: &str = "own_label";
/// Turns from this one on are summed up together.
pub const LAST_TURN: usize = 10;

/// The measures that set a reply's strategy beside the person's.
const MATCHES: [&str; 4] = ["alignment", "implicit_alignment", "overlap", "labelled_alignment"];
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
    let is_enough = seen_in(0.0).min(seen_in(1.0)) >= ENOUGH_DIALOGUES;
    if is_enough { sampling.bounded(sample, 0.0, 1.0) } else { sampling.rate(sample) }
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

fn unit(series: &Series) -> Unit {
    METRICS.iter().find(|metric| metric.name == series.metric).map_or(Unit::Share, |metric| metric.unit)
}

fn most(unit: Unit) -> f64 {
    if unit == Unit::Count { f64::INFINITY } else { 1.0 }
}

/// With the reason for a range that comes from values in doubt alone.
fn explained(series: &Series, summary: Summary) -> Summary {
    let reason = match series.metric.as_str() {
        _ if summary.unscored > 0 || summary.range.is_none() => return summary,
        "implicit_alignment" => "the pair classifier takes two replies for alike that seem to differ in strategy",
        "alignment" | "overlap" | OWN_LABEL => "the reply's words do not bear out the label that it came with",
        _ => return summary,
    };
    Summary { reason: Some(reason.into()), ..summary }
}

struct Summariser<'a> {
    observations: &'a Observations,
    sampling: Sampling<'a>,
    turns: HashMap<u32, usize>,
    people: BTreeMap<u32, Outcome<&'a str>>,
    /// Whether always giving the people's commonest strategy would match, turn by turn.
    commonest: Sample,
}

impl Summariser<'_> {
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

    /// The cases have the bounds that were observed for `bounded`.
    fn summary(&self, bounded: &Series, unit: Unit, sample: &Sample, floor: Option<&Sample>) -> Summary {
        let sampling = self.sampling.about(bounded);
        let summary = match unit {
            Unit::Rate => rate(self.observations, sampling, sample),
            unit => sampling.bounded(sample, 0.0, most(unit)),
        };
        let summary = Summary { baseline: floor.and_then(|floor| where_scored(floor, sample)), ..summary };
        explained(bounded, summary)
    }

    fn finding(&self, series: &Series, sample: &Sample, floor: Option<&Sample>) -> Finding {
        Finding { series: series.clone(), summary: self.summary(series, unit(series), sample, floor) }
    }

    /// The sample less its floor, case by case, times `sign`.
    fn gap(&self, metric: &str, series: &Series, (sample, floor): (&Sample, &Sample), sign: f64) -> Finding {
        let summary = self.sampling.about(series).with_range(sample, 0.0, most(unit(series)), |sample| {
            let gaps = difference(sample, floor).into_iter();
            self.sampling.mean(&gaps.map(|(case, gap)| (case, gap.map(|gap| sign * gap + 0.0))).collect())
        });
        let turned =
            |range: Range| if sign < 0.0 { Range { least: range.most, most: range.least, ..range } } else { range };
        let summary = Summary { baseline: Some(0.0), range: summary.range.map(turned), ..summary };
        Finding { series: series.of(metric), summary: explained(series, summary) }
    }

    /// The dialogues in which a responder gives stock replies, or keeps to one strategy and names no title
    /// while the person does not keep to one.
    fn heedless(&self, series: &Series) -> HashSet<u32> {
        let source = |case: &u32| self.observations.sources[*case as usize];
        let marked = |metric: &str| {
            let all = self.observations.get(&series.of(metric)).into_iter().flatten();
            all.filter(|(_, value)| value.value() == Some(&1.0)).map(|(case, _)| source(case)).collect::<HashSet<_>>()
        };
        let mut tags = HashMap::<u32, Vec<[&str; 2]>>::new();
        for (case, own) in strategies(self.observations, &series.subject) {
            let both = own.value().zip(self.people.get(&case).and_then(Outcome::value));
            tags.entry(source(&case)).or_default().extend(both.map(|(&own, &person)| [own, person]));
        }
        let recommending = marked("recommends");
        let is_heedless = |dialogue: &u32, tags: &[[&str; 2]]| {
            let keeps = |side: usize| tags.iter().all(|both| both[side] == tags[0][side]);
            tags.len() > 2 && keeps(0) && !keeps(1) && !recommending.contains(dialogue)
        };
        let found = tags.iter().filter(|(dialogue, tags)| is_heedless(dialogue, tags)).map(|(&dialogue, _)| dialogue);
        found.chain(marked(STOCK)).collect()
    }

    /// Heedless replies have the person's strategy now and then, as a stopped clock has the time. They
    /// count in each figure, and are unscored in its range.
    fn matches(&self, series: &Series, sample: &Sample) -> Vec<Finding> {
        let (mut findings, heedless) = (self.own_findings(series, sample), self.heedless(series));
        if heedless.is_empty() {
            return findings;
        }
        let doubted =
            |(case, value): &(u32, Outcome<f64>)| match heedless.contains(&self.observations.sources[*case as usize]) {
                true => (*case, value.as_ref().and_then(|_| Outcome::unscored("it replies alike whatever is said"))),
                false => (*case, value.clone()),
            };
        for (finding, doubted) in
            findings.iter_mut().zip(self.own_findings(series, &sample.iter().map(doubted).collect()))
        {
            (finding.summary.range, finding.summary.reason) = (doubted.summary.range, doubted.summary.reason);
        }
        findings
    }

    fn by_turn(&self, series: &Series, sample: &Sample, floor: Option<&Sample>) -> Vec<Finding> {
        let mut by_turn = BTreeMap::<usize, Sample>::new();
        for (entry, &turn) in sample.iter().filter_map(|entry| Some((entry, self.turns.get(&entry.0)?))) {
            by_turn.entry(turn.min(LAST_TURN)).or_default().push(entry.clone());
        }
        let of = |turn: usize| Series { group: Some(turn_group(turn)), ..series.clone() };
        let finding = |(turn, sample)| Finding { series: of(turn), ..self.finding(series, &sample, floor) };
        by_turn.into_iter().map(finding).collect()
    }

    fn shares(&self, series: &Series) -> Vec<Finding> {
        let own = strategies(self.observations, &series.subject);
        let share = |name: &str| {
            let people = (series.subject != PEOPLE).then(|| is(&self.people, name));
            let summary = self.summary(&series.of(OWN_LABEL), Unit::Rate, &is(&own, name), people.as_ref());
            Finding { series: Series { group: Some(name.into()), ..series.of("share") }, summary }
        };
        named(own.values().chain(self.people.values())).into_keys().map(share).collect()
    }

    fn findings(&self, series: &Series, sample: &Sample) -> Vec<Finding> {
        match series.metric.as_str() {
            USES | "turn" => Vec::new(),
            metric if MATCHES.contains(&metric) => self.matches(series, sample),
            metric if METRICS.iter().any(|known| known.name == metric) => self.own_findings(series, sample),
            _ => Vec::from_iter(self.observations.carried(series)),
        }
    }

    /// The series' own finding, and those that follow from it.
    fn own_findings(&self, series: &Series, sample: &Sample) -> Vec<Finding> {
        let floor = self.floor(series);
        let mut findings = vec![self.finding(series, sample, floor)];
        match series.metric.as_str() {
            "alignment" => {
                findings.push(self.gap("alignment_gain", series, (sample, &self.commonest), 1.0));
                findings.extend(self.by_turn(series, sample, floor));
            }
            "turns_before_recommending" => {
                findings.extend(floor.map(|people| self.gap("turns_sooner", series, (sample, people), -1.0)))
            }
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
    let (sampling, commonest) = (Sampling::of(observations, seed), commonest.unwrap_or_default());
    let summariser = Summariser { observations, sampling, turns, people, commonest };
    let mut findings: Vec<Finding> =
        observations.series.par_iter().flat_map_iter(|(series, sample)| summariser.findings(series, sample)).collect();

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
