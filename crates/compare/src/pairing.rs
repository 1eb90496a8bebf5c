//! One check of two runs, figure by figure and case by case. Only cases that are truly the same are paired.

use std::{collections::HashMap, path::Path, sync::Arc};

use serde::Serialize;
use serde_json::{Map, Value, json};
use ts_rs::TS;
use whyso_audit::{Results, Session, runs, with_facets};
use whyso_core::{
    Better, Error, Metric, Outcome, Result, Sample, Series, Summary, Verdict,
    words::{count, signed, single, some_of},
};
use whyso_project::{Guard, Store};
use whyso_report::{Badge, Block, CaseLink, ListRow, Page, Section};
use whyso_tables::{Format, stream_rows};

use crate::{
    differences::{Difference, Differences},
    sides::{Against, Side},
};

#[derive(Clone, Debug, Serialize, TS)]
pub struct RunComparison {
    /// The figures that can be listed case by case.
    pub figures: Vec<String>,
    pub page: Page,
}

/// The cases that changed most are listed. All are exported.
const LISTED: usize = 25;

/// The shown run's side and the other's, which are kept while one figure after another is looked at.
struct Sides([Side; 2]);

/// The stores of the shown run and of the other, their sides, and what to call the other.
fn open(session: &Session, project: &Path, check: &str, against: &Against) -> Result<([Store; 2], Arc<Sides>, String)> {
    let store = session.open(project)?.snapshot()?;
    let (other, name) = against.open(&store)?;
    let (run, theirs) = (store.run()?, other.run()?);
    let lack = |_| Error::not_found(format!("There is no {check} check in {name}."), "Choose another run or project.");
    let parts = (run.part(check)?, theirs.part(check).map_err(lack)?);
    let key = format!("{:?}", (store.folder(), run.id, other.folder(), theirs.id, parts));
    let load = || Ok(Sides([Side::load(&store, &run, check)?, Side::load(&other, &theirs, check)?]));
    let sides = session.keep(&key, load)?;
    Ok(([store, other], sides, name))
}

pub fn compare_runs(
    session: &Session,
    project: &Path,
    check: &str,
    against: &Against,
    figure: usize,
) -> Result<RunComparison> {
    let ([store, other], sides, name) = open(session, project, check, against)?;
    let mut pairing = Pairing::new(&sides)?;
    if store.folder() == other.folder() && pairing.is_same_work() {
        pairing.pairs.clear();
    }
    pairing.comparison(&name, &runs::changes(&other.run()?, &store.run()?)?, figure)
}

/// Writes a row for each case and figure that both runs have, and gives their number.
pub fn export_paired(
    session: &Session,
    project: &Path,
    checks: &[String],
    against: &Against,
    format: Format,
    path: &Path,
) -> Result<usize> {
    let (mut guard, mut all) = (Guard::default(), Vec::new());
    for check in checks {
        let ([store, other], sides, _) = open(session, project, check, against)?;
        guard = guard.and(&store)?.and(&other)?;
        all.push(sides);
    }
    let pairings = all.iter().map(|sides| Pairing::new(sides)).collect::<Result<Vec<_>>>()?;
    let rows = || pairings.iter().flat_map(Pairing::rows);
    guard.write(path, |out| stream_rows(Pairing::FIELDS, &mut |visit| rows().try_for_each(visit), format, out))
}

struct Pairing<'a> {
    own: &'a Results,
    other: &'a Results,
    /// For each of our cases, the same one of the other run.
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
    const FIELDS: &'static [&'static str] = &["check", "case", "subject", "metric", "value", "other", "difference"];

    fn new(Sides([own, other]): &'a Sides) -> Result<Self> {
        let (places, own, other) = (own.places_in(other), &own.results, &other.results);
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
                if [sample, values].iter().all(|side| side.iter().any(|(_, value)| value.value().is_some())) {
                    pairs.push(pair);
                }
            }
        }
        Ok(Self { own, other, places, pairs })
    }

    fn is_same_work(&self) -> bool {
        self.own.part.fingerprint == self.other.part.fingerprint
    }

    /// `name` is what to call the other run, and `changes` how ours differs from it.
    fn comparison(&self, name: &str, changes: &[String], figure: usize) -> Result<RunComparison> {
        let (own, shared) = (self.own, self.places.iter().flatten().count());
        let (ours, theirs) = (count(own.cases.len()), count(self.other.cases.len()));
        // A few shared cases would not speak for the runs.
        let is_paired = 2 * shared >= own.cases.len().max(self.other.cases.len());
        let way = match (shared, is_paired) {
            (0, _) => format!("None of this run's {ours} cases is known to be the same as any of the other's {theirs}"),
            _ if shared == own.cases.len().max(self.other.cases.len()) => format!("Both have the same {ours} cases"),
            _ => format!("{} of this run's {ours} cases are the same as one of the other's {theirs}", count(shared)),
        } + if is_paired {
            ", and those are compared in pairs."
        } else {
            ", so the runs are compared as two groups."
        };
        let mut notes = vec![match changes {
            [] => "Both runs have the same plan and inputs.".into(),
            _ => format!("From {name} to this run, {}.", some_of(changes, 8)),
        }];
        notes.extend(self.pairs.is_empty().then(|| match self.is_same_work() {
            true => "None of that bears on this check, whose results both runs share.".into(),
            false => "No figure was scored in both, so there is nothing to compare.".into(),
        }));
        let mut blocks: Vec<Block> =
            notes.into_iter().map(|text: String| Block::note(Verdict::Neutral, text)).collect();
        if !own.part.finished || !self.other.part.finished {
            blocks.push(Block::note(Verdict::Warning, "One of the runs is not finished."));
        }
        let mut sections = vec![Section::new("What differs", "", blocks)];

        let difference = |pair: &Pair<'_>| {
            let (label, metric, series) = (pair.label.clone(), pair.metric, pair.series);
            if !is_paired {
                return Difference::apart(own, label, metric, series, &pair.theirs.cloned().unwrap_or_default());
            }
            let own_shared: Sample = pair.values().map(|(case, own, _)| (case, own.clone())).collect();
            Difference::paired(own, label, metric, (series, &own_shared), (pair.theirs, &pair.other))
        };
        let differences: Vec<Difference> = self.pairs.iter().map(difference).filter(Difference::is_scored).collect();
        if !differences.is_empty() {
            let title = if is_paired { "Paired differences" } else { "Differences between the groups" };
            sections.push(Differences::corrected(differences).section(title, "Subject", name, false)?);
        }
        let listed: Vec<&Pair<'_>> = self.pairs.iter().filter(|pair| pair.values().next().is_some()).collect();
        sections.extend(listed.get(figure).or(listed.first()).map(|pair| self.case_by_case(pair, name)));
        let figures = listed.iter().map(|pair| format!("{} of {}", pair.metric.label, pair.label)).collect();
        let lead = format!("Each figure is this run's value less that of {name}. {way}");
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

    fn rows(&self) -> impl Iterator<Item = Map<String, Value>> {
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
