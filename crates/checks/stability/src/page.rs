//! The findings of the stability check, laid out.

use whyso_audit::{Results, Row, too_few};
use whyso_core::{
    End, Result, Series, Summary, Unit, Verdict,
    words::{capital, count, estimate, figure, percent},
};
use whyso_report::{Axis, Badge, Block, Cell, HeatMap, Line, Lines, Point, Section, Width, heat_map, lines};
use whyso_stability::{Kind, Preset, Settings};

use crate::plan::settings;

pub(crate) fn page(results: &Results) -> Result<(String, Vec<Section>)> {
    let settings = settings(&results.plan)?;
    let narrators = results.rows("drop", &["narrator"]);
    let preset = match settings.preset {
        Preset::Paper => "",
        Preset::Released => " Texts are compared as by the paper's released code.",
    };
    let ways = settings.kinds.len() * settings.levels.len() * settings.repeats;
    let lead = format!(
        "Does the explanation hold under noise? Whyso changed the history of each of {} {} in {} {}, held the recommended item fixed, and asked again.{preset}",
        count(results.cases.len()),
        results.people(),
        count(ways),
        if ways == 1 { "way" } else { "ways" },
    );
    let Some(first) = narrators.first() else { return Ok((lead, Vec::new())) };
    let mut sections = vec![summary(results, &first.series)?, overall(results, &narrators)?];
    for row in &narrators {
        // A narrator that no change reached has nothing to show by kind.
        let was_reached = estimate_of(results, &row.series, "same_prompt") != Some(1.0);
        if was_reached && estimate_of(results, &row.series, "robustness").is_some() {
            sections.push(by_noise(results, settings, row)?);
        }
    }
    sections.push(details(results, settings, &narrators)?);
    Ok((lead, sections))
}

fn score(value: f64) -> String {
    figure(value, Unit::Score)
}

fn estimate_of(results: &Results, series: &Series, metric: &str) -> Option<f64> {
    results.finding(&series.of(metric))?.estimate
}

fn summary(results: &Results, series: &Series) -> Result<Section> {
    let narrator = &series.subject;
    let floor = |metric: &str, words: &str| {
        estimate_of(results, series, metric).map(|value| format!(" {words} {}.", score(value))).unwrap_or_default()
    };
    let headlines = [
        results.headline(&series.of("same_reason"), |value, _| {
            format!("Under noise, “{narrator}” keeps its reason {} of the time.", percent(value))
        })?,
        results.headline(&series.of("drop"), |value, _| {
            format!("Noise costs it {}, beyond what just asking again costs.", score(value))
        })?,
        results.headline(&series.of("responsiveness"), |value, _| {
            format!("When the real causes are replaced, its reason follows {} of the time.", percent(value))
        })?,
        results.headline(&series.of("robustness"), |value, _| {
            format!(
                "The paper's score, for likeness of words, is {}.{}",
                score(value),
                floor("unrelated", "Two different users' explanations score")
            )
        })?,
    ];
    let mut blocks = vec![Block::Headlines { headlines: headlines.into_iter().flatten().collect() }];
    if results.finding(&series.of("names_reason")).is_none() {
        let text = "An older rule gave these results: its drop is in likeness of words, and it takes any change of reason for a response.";
        blocks.push(Block::note(Verdict::Warning, text));
    }
    Ok(Section::new("Summary", "", blocks))
}

fn overall(results: &Results, narrators: &[Row]) -> Result<Section> {
    let lead = "A good writer of explanations keeps its reason under noise, and moves it when the real causes change. Robustness alone misleads: free wording lowers it, and boilerplate raises it. So where the reason is not kept, a verdict counts that likeness as unscored.";
    let metrics = ["same_reason", "drop", "responsiveness", "robustness"];
    let mut blocks = vec![results.table(narrators, &metrics, |series| verdict(results, series))?];
    blocks.extend(results.unscored_notes(narrators, "same_reason"));
    if narrators.len() > 1 {
        blocks.push(results.intervals(narrators, "same_reason", Width::Half)?);
        blocks.push(results.intervals(narrators, "responsiveness", Width::Half)?);
    }
    Ok(Section::new("Writers", lead, blocks))
}

/// What a narrator's figures come to.
#[derive(Clone, Copy)]
pub(crate) enum Standing {
    Unread,
    TooFew,
    NoResponse,
    SeldomResponds,
    Moved,
    MayHide,
    Holds,
    /// It holds still, but is not shown to respond.
    Untested,
}

/// Holding still is no merit in a narrator that does not respond. Each step goes by the worst case.
pub(crate) fn standing(results: &Results, series: &Series) -> Option<Standing> {
    let [drop, responds, gain] =
        ["drop", "responsiveness", "responsiveness_gain"].map(|metric| found(results, &series.of(metric)));
    let was_tested = gain.scored + gain.unscored > 0;
    Some(match () {
        _ if drop.scored + drop.unscored == 0 => return None,
        _ if drop.scored == 0 => Standing::Unread,
        _ if too_few(&drop.at(End::Most)).is_some() => Standing::TooFew,
        _ if was_tested && !gain.is_above(0.0) => Standing::NoResponse,
        _ if responds.at(End::Least).is_below(0.5) => Standing::SeldomResponds,
        _ if drop.is_above(0.0) => Standing::Moved,
        _ if drop.at(End::Most).is_above(0.0) => Standing::MayHide,
        _ if responds.is_above(0.5) => Standing::Holds,
        _ => Standing::Untested,
    })
}

fn verdict(results: &Results, series: &Series) -> Option<Badge> {
    let (verdict, text) = match standing(results, series)? {
        Standing::Unread => (Verdict::Failed, "No reason was read"),
        Standing::TooFew => (Verdict::Neutral, "Too few cases to say"),
        Standing::NoResponse => (Verdict::Failed, "No clear response"),
        Standing::SeldomResponds => (Verdict::Failed, "Seldom responds"),
        Standing::Moved => (Verdict::Warning, "Moved by noise"),
        Standing::MayHide => (Verdict::Warning, "May hide a drop"),
        Standing::Holds => (Verdict::Passed, "No clear drop"),
        Standing::Untested => (Verdict::Neutral, "No clear drop"),
    };
    Some(Badge::new(verdict, text))
}

fn by_noise(results: &Results, settings: &Settings, row: &Row) -> Result<Section> {
    let series = &row.series;
    let never = estimate_of(results, series, "same_prompt");
    let lead = never.map(|share| format!("{} of the changes never reached this writer.", percent(share)));
    let kinds: Vec<Row> = settings.kinds.iter().map(|kind| row.sliced("kind", &kind.group(None))).collect();
    let mut blocks = vec![
        drops(results, settings, series)?,
        curves(results, settings, series)?,
        results.table(&kinds, &["same_reason", "drop", "same_prompt", "moved", "not_compared"], |_| None)?,
    ];
    blocks.extend(results.unscored_notes(&kinds, "same_reason"));
    Ok(Section::new(format!("By kind of noise: {}", series.subject), lead.unwrap_or_default(), blocks))
}

/// The series of each kind and level, kind by kind.
fn grid(settings: &Settings, series: &Series) -> Vec<(Kind, u8, Series)> {
    let cell = |kind: Kind, level: u8| (kind, level, Series { group: Some(kind.group(Some(level))), ..series.clone() });
    let row = |&kind: &Kind| settings.ascending_levels().into_iter().map(move |level| cell(kind, level));
    settings.kinds.iter().flat_map(row).collect()
}

fn found(results: &Results, series: &Series) -> Summary {
    results.finding(series).cloned().unwrap_or_default()
}

fn tooltip(results: &Results, (kind, level, series): &(Kind, u8, Series)) -> String {
    let summary = found(results, series);
    let share = |metric: &str, words: &str| {
        let share = estimate_of(results, series, metric).filter(|&share| share > 0.0);
        share.map(|share| format!(" {words} {} of the time.", percent(share))).unwrap_or_default()
    };
    format!(
        "{} ({}% of the history): {} {}, from {} cases.{}{}",
        kind.group(Some(*level)),
        kind.percent(*level),
        series.metric,
        estimate(&summary, Unit::Score),
        count(summary.scored),
        share("same_prompt", "It never reached the writer"),
        share("moved", "The recommendation moved"),
    )
}

fn drops(results: &Results, settings: &Settings, series: &Series) -> Result<Block> {
    let grid = grid(settings, &series.of("drop"));
    let cell = |place: &(Kind, u8, Series)| {
        let value = found(results, &place.2).estimate;
        let hundredths = value.map(|value| (value * 100.0).round() / 100.0 + 0.0);
        Cell { value, text: hundredths.map(score).unwrap_or_default(), tooltip: tooltip(results, place) }
    };
    let explained = |kind: &Kind| format!("{}: {}", capital(kind.name()), kind.description().to_lowercase());
    let kinds: Vec<String> = settings.kinds.iter().map(explained).collect();
    let chart = heat_map(&HeatMap {
        rows: settings.kinds.iter().map(|kind| kind.name().into()).collect(),
        columns: settings.ascending_levels().iter().map(|level| format!("Level {level}")).collect(),
        cells: grid.iter().map(cell).collect(),
        diverging: false,
        width: Width::Half,
    })?;
    Ok(Block::Chart {
        title: "Drop".into(),
        caption: format!(
            "How much less often the reason is kept than when just asking again. Choose a cell to see its cases. {}",
            kinds.join(" ")
        ),
        chart,
        links: grid.iter().map(|(.., series)| Some(results.cases_of(series))).collect(),
    })
}

fn curves(results: &Results, settings: &Settings, series: &Series) -> Result<Block> {
    let grid = grid(settings, &series.of("robustness"));
    let point = |place: &(Kind, u8, Series)| {
        let Summary { estimate, low, high, .. } = found(results, &place.2);
        Point { x: place.1.into(), y: estimate.unwrap_or(f64::NAN), low, high, tooltip: tooltip(results, place) }
    };
    let line =
        |row: &[(Kind, u8, Series)]| Line { label: row[0].0.name().into(), points: row.iter().map(point).collect() };
    let floors = [("repeat", "asked again"), ("unrelated", "unrelated")].into_iter();
    let chart = lines(&Lines {
        series: grid.chunks(settings.levels.len()).map(line).collect(),
        x_axis: Axis::Count,
        y_axis: Axis::Score,
        x_label: "Level of noise".into(),
        y_label: "Robustness".into(),
        rules: floors
            .filter_map(|(metric, label)| Some((estimate_of(results, series, metric)?, label.into())))
            .collect(),
        rank_scale: false,
        width: Width::Half,
    })?;
    Ok(Block::Chart {
        title: "Robustness".into(),
        caption: "With 95% intervals, between the same history asked again and another user's explanation.".into(),
        chart,
        links: grid.iter().map(|(.., series)| Some(results.cases_of(series))).collect(),
    })
}

fn details(results: &Results, settings: &Settings, narrators: &[Row]) -> Result<Section> {
    let share = |metric: &str| estimate_of(results, &narrators[0].series, metric).map(percent);
    let moved = share("top_changed").zip(share("moved")).map(|(changed, moved)| {
        format!(
            "Noise changed the top pick {changed} of the time, and pushed the recommended item out of the top {} in {moved}. There it has no removal set, so a writer that needs one is not asked.",
            settings.top_k
        )
    });
    let blocks = vec![
        results.table(narrators, &["semantic", "keyword", "structural", "length", "embedding"], |_| None)?,
        results.table(narrators, &["responsiveness_gain", "names_reason", "repeat", "unrelated"], |_| None)?,
        results.table(narrators, &["same_prompt", "top_changed", "moved", "not_compared"], |_| None)?,
    ];
    Ok(Section::new("Behind the score", moved.unwrap_or_default(), blocks))
}
