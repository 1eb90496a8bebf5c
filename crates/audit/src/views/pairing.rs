//! Two runs, of one project or of two, paired by the ids of their cases.

use std::collections::HashMap;

use serde::Serialize;
use serde_json::{Map, Value, json};
use ts_rs::TS;
use whyso_core::{
    Better, Metric, Outcome, Result, Sample, Series, Summary, Verdict,
    words::{count, signed, single, some_of},
};
use whyso_report::{Badge, Block, CaseLink, ListRow, Page, Section};

use super::compare::{Differences, Paired};
use crate::check::{Results, with_facets};

#[derive(Clone, Debug, Serialize, TS)]
pub struct RunComparison {
    /// The figures that can be listed case by case.
    pub figures: Vec<String>,
    pub page: Page,
}

/// The cases that changed most are listed. All are exported.
const LISTED: usize = 25;

pub struct Pairing<'a> {
    own: &'a Results,
    other: &'a Results,
    /// For each of our cases, the other run's of the same id.
    places: Vec<Option<u32>>,
    pairs: Vec<Pair<'a>>,
}

struct Pair<'a> {
    metric: &'static Metric,
    series: &'a Series,
    label: String,
    own: &'a Sample,
    /// Numbered as our cases are.
    other: Sample,
    /// The other run's finding.
    theirs: Option<&'a Summary>,
}

impl<'a> Pairing<'a> {
    pub const FIELDS: &'static [&'static str] = &["check", "case", "subject", "metric", "value", "other", "difference"];

    pub fn new(own: &'a Results, other: &'a Results) -> Result<Self> {
        let theirs: HashMap<&String, u32> = other.cases.iter().map(|case| &case.name).zip(0..).collect();
        let places: Vec<Option<u32>> = own.cases.iter().map(|case| theirs.get(&case.name).copied()).collect();
        let ours: HashMap<u32, u32> =
            places.iter().zip(0..).filter_map(|(place, case)| Some(((*place)?, case))).collect();
        // Where each run has one narrator that the other lacks, say, those two are what is compared.
        let (our_facets, their_facets) = (own.facets(), other.facets());
        let mut renamed: Vec<(&str, &str, &str)> = Vec::new();
        for ((name, ours), (_, theirs)) in
            our_facets.iter().filter_map(|one| Some((one, their_facets.iter().find(|other| other.0 == one.0)?)))
        {
            let only = |these: &[&'a str], those: &[&'a str]| {
                these.iter().copied().filter(|value| !those.contains(value)).collect::<Vec<_>>()
            };
            if let ([one], [other]) = (&only(ours, theirs)[..], &only(theirs, ours)[..]) {
                renamed.push((name, one, other));
            }
        }
        let mut pairs = Vec::new();
        for name in own.kind.compared {
            for (series, sample) in
                own.observations.series.iter().filter(|(series, _)| series.metric == *name && series.group.is_none())
            {
                let (mut twin, mut label) = (series.clone(), own.conditions(series));
                for &(facet, one, other) in renamed.iter().filter(|(facet, one, _)| series.facet(facet) == Some(*one)) {
                    twin = twin.with(facet, other);
                    twin.subject = if series.subject == one { other.into() } else { twin.subject };
                    label += &format!(" (against {other})");
                }
                let (Some(values), theirs) = (other.observations.get(&twin), other.finding(&twin)) else { continue };
                let mut other: Sample =
                    values.iter().filter_map(|(case, value)| Some((*ours.get(case)?, value.clone()))).collect();
                other.sort_by_key(|(case, _)| *case);
                let pair = Pair { metric: own.kind.metric(name)?, series, label, own: sample, other, theirs };
                if pair.values().any(|(_, own, other)| own.value().and(other.value()).is_some()) {
                    pairs.push(pair);
                }
            }
        }
        Ok(Self { own, other, places, pairs })
    }

    /// `name` is what to call the other run, and `changes` how ours differs from it.
    pub fn comparison(&self, name: &str, changes: &[String], figure: usize) -> Result<RunComparison> {
        let (own, shared) = (self.own, self.places.iter().flatten().count());
        let lead = format!(
            "Each figure is this run's value less that of {name}. {} of this run's {} cases are among the other's {}.",
            count(shared),
            count(own.cases.len()),
            count(self.other.cases.len())
        );
        let mut notes = vec![match changes {
            [] => "Both runs have the same plan and inputs.".into(),
            _ => format!("From {name} to this run, {}.", some_of(changes, 8)),
        }];
        if self.pairs.is_empty() {
            notes.push("No figure was scored for the same case in both, so there is nothing to compare.".into());
        }
        let mut blocks: Vec<Block> =
            notes.into_iter().map(|text| Block::Note { verdict: Verdict::Neutral, text }).collect();
        if !own.part.finished || !self.other.part.finished {
            blocks.push(Block::note(Verdict::Warning, "One of the runs is not finished."));
        }
        let mut sections =
            vec![Section::new("What differs", "Cases are paired by id, which must mean the same in both.", blocks)];

        let paired = self.pairs.iter().map(|pair| {
            let own_shared: Sample = pair.values().map(|(case, own, _)| (case, own.clone())).collect();
            Paired::new(own, pair.label.clone(), pair.metric, (pair.series, &own_shared), (pair.theirs, &pair.other))
        });
        let differences = Differences::corrected(paired.collect());
        if let Some(pair) = self.pairs.get(figure).or(self.pairs.first()) {
            sections.push(differences.section("Subject", name, false)?);
            sections.push(self.case_by_case(pair, name));
        }
        let figures = self.pairs.iter().map(|pair| format!("{} of {}", pair.metric.label, pair.label)).collect();
        Ok(RunComparison {
            figures,
            page: Page { title: format!("{} against {name}", own.kind.title), lead, sections },
        })
    }

    fn case_by_case(&self, pair: &Pair<'_>, name: &str) -> Section {
        let (metric, unit) = (pair.metric, pair.metric.unit);
        let shown = |value: &Outcome<f64>| value.value().map_or("Unscored".into(), |&value| single(value, unit));
        let change = |own: &Outcome<f64>, other: &Outcome<f64>| Some(own.value()? - other.value()?);
        let all = pair.values().count();
        let is_changed = |(_, own, other): &(u32, &Outcome<f64>, &Outcome<f64>)| {
            change(own, other).map_or(own.value().is_some() != other.value().is_some(), |change| change.abs() > 1e-9)
        };
        let mut changed: Vec<_> = pair.values().filter(is_changed).collect();
        let size = |(_, own, other): &(u32, &Outcome<f64>, &Outcome<f64>)| change(own, other).map_or(0.0, f64::abs);
        changed.sort_by(|a, b| size(b).total_cmp(&size(a)));
        let with = |test: fn(f64) -> bool| {
            changed.iter().filter(|(_, own, other)| change(own, other).is_some_and(test)).count()
        };
        let (higher, lower) = (with(|change| change > 0.0), with(|change| change < 0.0));
        let lead = format!(
            "{} of {}: higher in {} cases, lower in {}, unchanged in {}, and scored in only one run in {}.{}",
            metric.label,
            pair.label,
            count(higher),
            count(lower),
            count(all - changed.len()),
            count(changed.len() - higher - lower),
            if changed.len() > LISTED { format!(" These {LISTED} changed most.") } else { String::new() }
        );
        let rows = changed.iter().take(LISTED).map(|&(case, own, other)| {
            let ours = &self.own.cases[case as usize];
            let theirs = self.places[case as usize].map(|place| &self.other.cases[place as usize].title);
            let was = theirs.filter(|&title| *title != ours.title).map(|title| format!(", was {title}"));
            let difference = change(own, other);
            let badge = difference.filter(|_| metric.better != Better::Neither).map(|change| {
                match (change > 0.0) == (metric.better == Better::Higher) {
                    true => Badge::new(Verdict::Passed, "Better"),
                    false => Badge::new(Verdict::Warning, "Worse"),
                }
            });
            let difference = difference.map(|change| signed(change, unit)).unwrap_or_default();
            ListRow {
                cells: vec![
                    ours.name.clone(),
                    ours.title.clone() + &was.unwrap_or_default(),
                    shown(other),
                    shown(own),
                    difference,
                ],
                badge,
                link: Some(CaseLink { query: self.own.cases_of(pair.series), case: Some(ours.name.clone()) }),
            }
        });
        let (label, theirs) = (self.own.case_label(), whyso_core::words::capital(name));
        let headers = [&*label, self.own.kind.title_label, &*theirs, "This run", "Difference"];
        let blocks = if changed.is_empty() { Vec::new() } else { vec![Block::list(&headers, rows.collect())] };
        Section::new("Case by case", lead, blocks)
    }

    pub fn rows(&self) -> impl Iterator<Item = Map<String, Value>> {
        self.pairs.iter().flat_map(|pair| {
            pair.values().map(|(case, own, other)| {
                let fields = json!({
                    "check": self.own.kind.name, "case": self.own.cases[case as usize].name,
                    "subject": pair.series.subject, "metric": pair.metric.name, "value": own.value(),
                    "other": other.value(), "difference": own.value().zip(other.value()).map(|(own, other)| own - other),
                });
                with_facets(fields, pair.series)
            })
        })
    }
}

impl Pair<'_> {
    /// Each case that both runs have, with our value and theirs.
    fn values(&self) -> impl Iterator<Item = (u32, &Outcome<f64>, &Outcome<f64>)> {
        self.own.iter().filter_map(|(case, own)| {
            let at = self.other.binary_search_by_key(case, |(case, _)| *case).ok()?;
            Some((*case, own, &self.other[at].1))
        })
    }
}
