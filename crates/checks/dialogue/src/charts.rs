//! The dialogue check's charts. Each mark leads to its turns.

use std::collections::HashMap;

use whyso_audit::Results;
use whyso_core::{
    Result, Series, Summary, Unit,
    words::{capital, count, estimate, percent},
};
use whyso_dialogue::{LAST_TURN, PEOPLE, PLANTED, USES, confusion_group, turn_group, turns};
use whyso_report::{Axis, Block, CaseFilter, CaseQuery, Cell, HeatMap, Line, Lines, Point, Width, heat_map, lines};

use crate::tags::readable;
use crate::verdicts::{about, shares};

type Linked<T> = (T, Option<CaseQuery>);

/// Those that anyone used, the people's commonest first.
pub(crate) fn strategies(results: &Results) -> Vec<&str> {
    let all = results.findings.iter().filter(|finding| finding.series.metric == "share");
    let mut names: Vec<&str> = all.filter_map(|finding| finding.series.group.as_deref()).collect();
    let people: HashMap<&str, f64> =
        shares(results, PEOPLE).map(|(name, share)| (name, share.estimate.unwrap_or(0.0))).collect();
    let share = |name: &str| people.get(name).copied().unwrap_or(0.0);
    names.sort_by(|a, b| share(b).total_cmp(&share(a)).then(a.cmp(b)));
    names.dedup();
    names
}

fn marked(subject: &str, group: &str) -> Series {
    Series { group: Some(group.into()), ..about(subject).of(USES) }
}

/// The cases that a series marks.
fn cases<'a>(results: &'a Results, series: &Series) -> impl Iterator<Item = u32> + use<'a> {
    results.observations.get(series).into_iter().flatten().map(|(case, _)| *case)
}

fn at_turn(turn: usize) -> CaseFilter {
    CaseFilter::Range { metric: "turn".into(), min: Some(turn as f64), max: (turn < LAST_TURN).then_some(turn as f64) }
}

fn link(results: &Results, series: &Series, turn: Option<usize>) -> CaseQuery {
    let has = CaseFilter::Range { metric: USES.into(), min: Some(1.0), max: None };
    CaseQuery { sort: None, filters: [has].into_iter().chain(turn.map(at_turn)).collect(), ..results.cases_of(series) }
}

fn grid(
    title: &str,
    caption: &str,
    rows: Vec<String>,
    columns: Vec<String>,
    cells: Vec<Linked<Cell>>,
) -> Result<Block> {
    let (cells, links) = cells.into_iter().unzip();
    let chart = heat_map(&HeatMap { rows, columns, cells, diverging: false, width: Width::Full })?;
    Ok(Block::Chart {
        title: title.into(),
        caption: format!("{caption} Choose a cell to see its turns."),
        chart,
        links,
    })
}

/// A cell for `part` of `all` turns. One that holds none is left nearly blank.
fn counted(part: usize, all: usize, text: String, what: String, link: CaseQuery) -> Linked<Cell> {
    let tooltip = format!("{what}: {} of {} turns.", count(part), count(all));
    let (value, text) = if part == 0 { (0.0, "·".into()) } else { (part as f64 / all as f64, text) };
    (Cell { value: Some(value), text, tooltip }, (part > 0).then_some(link))
}

pub(crate) fn mix_of_strategies(results: &Results, subjects: &[&str]) -> Result<Block> {
    let names = strategies(results);
    let cell = |name: &str, subject: &str| {
        let series = Series { group: Some(name.into()), ..about(subject).of("share") };
        let unused = Summary {
            estimate: shares(results, subject).find_map(|(_, share)| share.estimate).map(|_| 0.0),
            ..Summary::default()
        };
        let share = results.finding(&series).unwrap_or(&unused);
        let tooltip = format!("{subject}, {}: {}.", readable(name), estimate(share, Unit::Rate));
        let link = (share.estimate > Some(0.0)).then(|| link(results, &marked(subject, name), None));
        (Cell { value: share.estimate, text: share.estimate.map(percent).unwrap_or_default(), tooltip }, link)
    };
    let cells = names.iter().flat_map(|name| subjects.iter().map(|subject| cell(name, subject))).collect();
    let (rows, columns) = (names.iter().map(|name| readable(name)), subjects.iter().map(|&name| name.into()));
    grid("Share of each strategy", "Each column adds up to 100%.", rows.collect(), columns.collect(), cells)
}

pub(crate) fn confusion(results: &Results, responder: &str) -> Result<Block> {
    let (names, mut rows, mut cells) = (strategies(results), Vec::new(), Vec::new());
    for (number, human) in (1..).zip(&names) {
        let series: Vec<Series> = names.iter().map(|own| marked(responder, &confusion_group(human, own))).collect();
        let all = series.iter().map(|series| cases(results, series).count()).sum();
        rows.push(format!("{number}. {}", readable(human)));
        cells.extend(names.iter().zip(&series).map(|(own, series)| {
            let part = cases(results, series).count();
            counted(
                part,
                all,
                count(part),
                format!("Where the person chose “{}”, it chose “{}”", readable(human), readable(own)),
                link(results, series, None),
            )
        }));
    }
    let caption = format!(
        "Rows are the person's strategy, and columns that of {responder}, numbered alike. Matches lie on the diagonal."
    );
    grid("Confusion matrix", &caption, rows, (1..=names.len()).map(|number| number.to_string()).collect(), cells)
}

pub(crate) fn strategy_by_turn(results: &Results, subject: &str) -> Result<Block> {
    let numbers = results.observations.get(&turns()).into_iter().flatten();
    let turn_of: HashMap<u32, usize> =
        numbers.filter_map(|(case, turn)| Some((*case, (*turn.value()? as usize).min(LAST_TURN)))).collect();
    let last = turn_of.values().copied().max().unwrap_or(0);
    let by_turn = |name| {
        let (series, mut counts) = (marked(subject, name), vec![0; last]);
        cases(results, &series).filter_map(|case| turn_of.get(&case)).for_each(|turn| counts[turn - 1] += 1);
        (name, series, counts)
    };
    let rows: Vec<_> = strategies(results)
        .into_iter()
        .map(by_turn)
        .filter(|(.., counts)| counts.iter().any(|&count| count > 0))
        .collect();
    let cell = |(name, series, counts): &(&str, Series, Vec<usize>), turn: usize| {
        let (part, all) = (counts[turn - 1], rows.iter().map(|row| row.2[turn - 1]).sum::<usize>());
        let what = format!("{} at {}", readable(name), turn_group(turn));
        counted(part, all, percent(part as f64 / all.max(1) as f64), what, link(results, series, Some(turn)))
    };
    let cells = rows
        .iter()
        .flat_map(|row| (1..=last).map(move |turn| (row, turn)))
        .map(|(row, turn)| cell(row, turn))
        .collect();
    let columns = (1..=last).map(|turn| capital(&turn_group(turn))).collect();
    let names = rows.iter().map(|row| readable(row.0)).collect();
    grid(&format!("Strategy by turn: {subject}"), "Each column adds up to 100%.", names, columns, cells)
}

fn point(results: &Results, x: f64, series: &Series, label: &str) -> Option<Point> {
    let summary = results.finding(series)?;
    let tooltip = format!("{label}: {}, from {} turns.", estimate(summary, Unit::Rate), count(summary.scored));
    Some(Point { x, y: summary.estimate?, low: summary.low, high: summary.high, tooltip })
}

fn curves(title: &str, caption: &str, x: (Axis, &str), all: Vec<(String, Vec<Linked<Point>>)>) -> Result<Block> {
    let (mut series, mut links) = (Vec::new(), Vec::new());
    for (label, points) in all {
        let (points, own): (_, Vec<_>) = points.into_iter().unzip();
        series.push(Line { label, points });
        links.extend(own);
    }
    let chart = lines(&Lines {
        series,
        x_axis: x.0,
        y_axis: Axis::Percent,
        x_label: x.1.into(),
        y_label: "Share of turns".into(),
        width: Width::Half,
        ..Lines::default()
    })?;
    Ok(Block::Chart { title: title.into(), caption: caption.into(), chart, links })
}

pub(crate) fn by_turn(results: &Results, subjects: &[&str], metric: &str) -> Result<Block> {
    let line = |&subject: &&str| {
        let whole = about(subject).of(metric);
        let at = |turn: usize| {
            let point = point(
                results,
                turn as f64,
                &Series { group: Some(turn_group(turn)), ..whole.clone() },
                &format!("{subject}, {}", turn_group(turn)),
            )?;
            Some((point, Some(CaseQuery { filters: vec![at_turn(turn)], ..results.cases_of(&whole) })))
        };
        (subject.into(), (1..=LAST_TURN).filter_map(at).collect())
    };
    let is_long = subjects.iter().any(|subject| {
        results.finding(&Series { group: Some(turn_group(LAST_TURN)), ..about(subject).of(metric) }).is_some()
    });
    let label = if is_long { format!("Turn ({LAST_TURN} stands for all later ones too)") } else { "Turn".into() };
    let metric = results.kind.metric(metric)?;
    curves(
        &format!("{}, by turn", metric.label),
        metric.meaning,
        (Axis::Count, &label),
        subjects.iter().map(line).collect(),
    )
}

pub(crate) fn mixing(results: &Results) -> Result<Block> {
    let line = |metric: &str| {
        let at = |&(name, _, share): &(&str, &str, f64)| {
            let series = about(name).of(metric);
            Some((point(results, share, &series, name)?, Some(results.cases_of(&series))))
        };
        Ok((results.kind.metric(metric)?.label.into(), PLANTED.iter().rev().filter_map(at).collect()))
    };
    let all = ["alignment", "implicit_alignment"].into_iter().map(line).collect::<Result<_>>()?;
    curves(
        "Good and bad replies, mixed",
        "A sound measure rises in a straight line.",
        (Axis::Percent, "The person's own replies"),
        all,
    )
}
