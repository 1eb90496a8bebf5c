//! "Did it get better?": the gate's judgement of two runs, in words.

use std::path::Path;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_audit::{Session, check_named, kind};
use whyso_core::{
    Better, Result, Unit, Verdict,
    words::{capital, count, figure, percent, some_of},
};
use whyso_project::Store;
use whyso_report::{Badge, Block, CaseLink, ListRow, Page, Section};
use whyso_stats::{FEWEST_CASES, mean_of};

use crate::{
    gate::{Judged, Judgement, Standing, Tested, judge},
    sides::{Against, Side},
    systems::{Measure, System},
};

#[derive(Clone, Debug, Serialize, TS)]
pub struct SystemsComparison {
    /// The answer, and then the figures behind it. It has no sections where no system can be judged.
    pub page: Page,
    pub verdict: Verdict,
    pub gate: SystemsGate,
}

/// What a terminal needs for its exit status.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct SystemsGate {
    /// How many audited systems the old run has.
    pub judged: usize,
    pub worse: Vec<String>,
    pub not_known: Vec<String>,
}

/// The audited systems of the shown run. A check that has none is not read.
fn systems_of(store: &Store) -> Result<Vec<System>> {
    let (run, mut systems) = (store.run()?, Vec::new());
    for part in &run.parts {
        if !check_named(&part.check)?.comparing(&run.plan)?.systems.is_empty() {
            systems.extend(Side::load(store, &run, &part.check)?.systems()?);
        }
    }
    Ok(systems)
}

pub fn compare_systems(session: &Session, project: &Path, against: &Against) -> Result<SystemsComparison> {
    let store = session.open(project)?.snapshot()?;
    let (other, name) = against.open(&store)?;
    let (new, old) = (systems_of(&store)?, systems_of(&other)?);
    let Judgement { systems, tests } = judge(&new, &old);
    let names: Vec<String> = systems.iter().map(|one| name_of(one, &systems)).collect();
    let named = |wanted: &dyn Fn(Standing) -> bool| -> Vec<String> {
        names.iter().zip(&systems).filter(|(_, one)| wanted(one.standing)).map(|(name, _)| name.clone()).collect()
    };
    let (worse, not_known) = (named(&Standing::fails), named(&|own| own == Standing::NotKnown));
    let better = named(&|own| own == Standing::Better);
    let (verdict, lead) = match [&worse, &not_known, &better].map(|names| some_of(names, 4)) {
        _ if old.is_empty() => (
            Verdict::Neutral,
            format!(
                "There is no system of your own in {name} to set this run against. Controls and Whyso's own methods are not judged."
            ),
        ),
        [worse, ..] if !worse.is_empty() => (Verdict::Failed, format!("No. Against {name}, {worse} got worse.")),
        [_, open, _] if !open.is_empty() => {
            (Verdict::Warning, format!("It is not known how {open} did against {name}."))
        }
        [.., better] if !better.is_empty() => {
            (Verdict::Passed, format!("Yes. Against {name}, {better} got better, and nothing got clearly worse."))
        }
        _ => (Verdict::Neutral, format!("Nothing got clearly better or worse against {name}.")),
    };

    let row = |(one, own): (&Judged, &String)| ListRow {
        cells: vec![own.clone(), account(one, &name)],
        badge: Some(badge(one.standing)),
        link: one.figures.iter().filter(|own| own.new.is_some()).min_by_key(|own| own.standing).and_then(link),
    };
    let rows = systems.iter().zip(&names).map(row).collect();
    let mut sections =
        vec![Section::new("Your systems", way(&systems), vec![Block::list(&["System", "Change"], rows)])];
    let rows: Vec<ListRow> = (systems.iter().zip(&names))
        .flat_map(|(one, own)| one.figures.iter().map(move |tested| figure_row(own, tested)))
        .collect();
    if !rows.is_empty() {
        let lead = format!(
            "Each person counts once, and groups are not compared: the findings of each run speak of those. The intervals are widened for {} tests, so that equal systems are called worse at most once in 20 comparisons.",
            count(tests)
        );
        let headers = ["Figure", "System", &*capital(&name), "This run", "Change", "Unscored"];
        sections.push(Section::new("Their main figures", lead, vec![Block::list(&headers, rows)]));
    }
    sections.retain(|_| !old.is_empty());
    let page = Page { title: "Did it get better?".into(), lead, sections };
    Ok(SystemsComparison { page, verdict, gate: SystemsGate { judged: old.len(), worse, not_known } })
}

/// With its check, where several checks saw a system of that name.
fn name_of(one: &Judged, all: &[Judged]) -> String {
    let Some(own) = one.new.or(one.old) else { return String::new() };
    let namesakes = all.iter().filter(|other| other.new.or(other.old).is_some_and(|other| other.name == own.name));
    let check = kind(own.check).ok().filter(|_| namesakes.count() > 1).map(|kind| kind.title.to_lowercase());
    let was = one.old.filter(|old| old.name != own.name).map(|old| format!("was {}", old.name));
    let notes = Vec::from_iter(check.into_iter().chain(was)).join(", ");
    if notes.is_empty() { own.name.clone() } else { format!("{} ({notes})", own.name) }
}

fn way(systems: &[Judged]) -> &'static str {
    let tested: Vec<&Tested> = systems.iter().flat_map(|one| &one.figures).filter(|one| one.change.is_some()).collect();
    let is_whole = |one: &&Tested| one.new.into_iter().chain([one.old]).all(|side| side.people.len() == one.shared);
    match (tested.iter().all(|one| one.shared == 0), tested.iter().all(is_whole)) {
        (true, true) => "",
        (true, false) => "No case is the same in both runs, so they are compared as two groups of different people.",
        (false, true) => "Both runs have the same cases, so each is compared with itself.",
        (false, false) => {
            "Cases that are the same in both runs are compared with themselves, and the others as different people."
        }
    }
}

fn badge(standing: Standing) -> Badge {
    match standing {
        Standing::Gone => Badge::new(Verdict::Failed, "Gone"),
        Standing::Worse => Badge::new(Verdict::Failed, "Worse"),
        Standing::NotKnown => Badge::new(Verdict::Warning, "Not known"),
        Standing::Better => Badge::new(Verdict::Passed, "Better"),
        Standing::Same => Badge::new(Verdict::Neutral, "No clear change"),
        Standing::New => Badge::new(Verdict::Neutral, "New"),
    }
}

fn link(tested: &Tested) -> Option<CaseLink> {
    tested.new.map(|new| CaseLink { query: new.cases.clone(), case: None })
}

fn unscored(measure: &Measure) -> f64 {
    mean_of(measure.people.iter().map(|person| person.unscored)).unwrap_or_default()
}

/// What became of one system.
fn account(one: &Judged, other: &str) -> String {
    let with = |wanted: fn(Standing) -> bool| one.figures.iter().filter(move |own| wanted(own.standing));
    let mut sentences: Vec<String> = match (one.standing, &one.doubt) {
        (Standing::New, _) => vec![format!("It is not in {other}, so there is nothing to set it against.")],
        _ if one.new.is_none() => vec![format!("It is in {other} and not in this run, which counts as worse.")],
        (Standing::Gone | Standing::Worse, _) => with(Standing::fails).take(3).map(movement).collect(),
        (Standing::NotKnown, Some(doubt)) => vec![format!("It can't be judged, since {doubt}.")],
        (Standing::NotKnown, None) => {
            vec![format!("None of its figures was scored for {FEWEST_CASES} people in both runs.")]
        }
        (Standing::Better, _) => with(|own| own == Standing::Better).take(3).map(movement).collect(),
        (Standing::Same, _) => with(|own| own == Standing::Same).take(1).filter_map(steadiness).collect(),
    };
    let sizes = one.figures.iter().filter_map(|own| Some((own.new?.people.len(), own.old.people.len())));
    if let Some((now, before)) = sizes.max_by_key(|sizes| sizes.1).filter(|(now, before)| 2 * now < *before)
        && one.standing != Standing::Gone
    {
        sentences.push(format!(
            "It has {} people now and had {}: check that none were left out.",
            count(now),
            count(before)
        ));
    }
    sentences.join(" ")
}

fn movement(tested: &Tested) -> String {
    let (label, unit) = (tested.old.metric.label, tested.old.metric.unit);
    let Some(((change, _), new)) = tested.change.zip(tested.new) else {
        let [now, before] = [tested.new, Some(tested.old)].map(|own| count(own.map_or(0, |own| own.people.len())));
        return format!("“{label}” was measured for {before} people, and now is for {now}.");
    };
    let verb = if change.new < change.old { "fell" } else { "rose" };
    let moved = format!("“{label}” {verb} from {} to {}", figure(change.old, unit), figure(change.new, unit));
    let [now, before] = [new, tested.old].map(|own| percent(unscored(own)));
    match tested.is_at_worst {
        true => format!("{now} is unscored now, and {before} was. With what is unscored at its worst, {moved}."),
        false => moved + ".",
    }
}

/// No clear change is no proof of none, so this says how much could have been missed.
fn steadiness(tested: &Tested) -> Option<String> {
    let ((change, (low, high)), metric) = (tested.change?, tested.old.metric);
    let (harm, size) = if metric.better == Better::Higher { ("fall", -low) } else { ("rise", high) };
    let [before, now] = [change.old, change.new].map(|value| figure(value, metric.unit));
    let among = if tested.new.is_some_and(|new| unscored(new) > 0.0) { " in what was scored" } else { "" };
    let size = amount(size, metric.unit);
    let missed = (low < 0.0 && high > 0.0).then(|| format!(" A {harm} of over {size} is ruled out{among}."));
    Some(format!("“{}” was {before} and is {now}.{}", metric.label, missed.unwrap_or_default()))
}

/// A difference between shares is in points.
fn amount(value: f64, unit: Unit) -> String {
    let text = figure(value, unit);
    text.replace('%', if text.trim_start_matches('−') == "1%" { " point" } else { " points" })
}

fn figure_row(system: &str, tested: &Tested) -> ListRow {
    let (metric, mut values) = (tested.old.metric, [const { String::new() }; 3]);
    if let Some((change, (low, high))) = tested.change {
        let sign = |value: f64| if value > 0.0 { "+" } else { "" };
        // Two rates can't differ by more than the whole.
        let most = if metric.unit == Unit::Rate { 1.0 } else { f64::INFINITY };
        let [low, high] = [low, high]
            .map(|end| format!("{}{}", sign(end), figure(end.clamp(-most, most), metric.unit).replace('%', "")));
        let moved = change.new - change.old;
        let moved = format!("{}{} ({low} to {high})", sign(moved), amount(moved, metric.unit));
        values = [figure(change.old, metric.unit), figure(change.new, metric.unit), moved];
    }
    let label = format!("{}{}", metric.label, if tested.is_at_worst { ", at worst" } else { "" });
    let shares = tested.new.map(|new| (unscored(tested.old), unscored(new))).filter(|(old, new)| old + new > 0.0);
    let shares = shares.map(|(old, new)| format!("{} → {}", percent(old), percent(new))).unwrap_or_default();
    ListRow {
        cells: [label, system.into()].into_iter().chain(values).chain([shares]).collect(),
        badge: Some(badge(tested.standing)),
        link: link(tested),
    }
}
