//! The findings of the concept check, laid out: the explainers first, and the models apart.

use whyso_audit::{Results, Row};
use whyso_concepts::Setup;
use whyso_core::{
    End, Result, Series, Unit, Verdict,
    words::{count, estimate, figure},
};
use whyso_report::{Block, Cell, HeatMap, Section, Width, heat_map};

use crate::{
    plan::{ConceptsPlan, settings, stand_ins},
    sensitivity,
    verdict::verdict,
};

pub(crate) const GLOBAL: &str = "global_order_faithfulness";

pub(crate) fn page(results: &Results) -> Result<(String, Vec<Section>)> {
    let (table, setup) = (settings(&results.plan)?, results.shared::<Setup>()?);
    let (texts, title) = (count(results.cases.len()), setup.as_ref().map_or("", |setup| &setup.title));
    let truth = match table.pairs {
        Some(_) => format!("People edited one concept at a time in {texts} texts of {title}."),
        None => format!(
            "Whyso set one concept at a time in {texts} simulated texts of the world \"{title}\", and let its effects follow."
        ),
    };
    let model = whyso_project::paths::file_name(table.model.as_ref());
    let lead = format!(
        "Does the explanation name the real causes? {truth} Each method had to estimate how the model \"{model}\" would move."
    );
    let mut methods = results.rows(GLOBAL, &["method"]);
    let key = |row: &Row, metric: &str| results.estimate(&row.series.of(metric));
    let rank = |row: &Row| {
        let error = key(row, "error_distance").and(worst(results, &row.series.of("error_distance"), End::Most));
        error.unwrap_or_else(|| 10.0 - worst(results, &row.series.of(GLOBAL), End::Least).unwrap_or(-1.0))
    };
    methods.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
    let Some(best) = methods.first() else { return Ok((lead, Vec::new())) };

    let mut sections = vec![summary(results, table, &best.series)?, leaderboard(results, table, &methods)?];
    sections.extend(paired(results, &methods)?);
    sections.extend(setup.as_ref().map(|setup| order(results, table, setup, &methods)).transpose()?);
    let parts = ["cosine_distance", "l2_distance", "norm_difference", "ties"];
    let local: Vec<Row> = methods.iter().filter(|row| key(row, "error_distance").is_some()).cloned().collect();
    sections.push(Section::new(
        "Behind the scores",
        "The error distance is the mean of the first three.",
        vec![results.table(&local, &parts, |_| None)?],
    ));
    sections.extend(setup.as_ref().map(|setup| sensitivity::section(results, setup)).transpose()?);
    Ok((lead, sections))
}

/// The estimate with all that is unscored at one end.
fn worst(results: &Results, series: &Series, end: End) -> Option<f64> {
    results.finding(series)?.at(end).estimate
}

/// With a mark if it is a vendor's claim or rests on a stand-in.
pub(crate) fn marked(table: &ConceptsPlan, method: &str) -> String {
    match (stand_ins(table).iter().any(|name| name == method), table.claims.contains_key(method)) {
        (true, _) => format!("{method} (stand-in)"),
        (_, true) => format!("{method} (claimed)"),
        _ => method.into(),
    }
}

fn summary(results: &Results, table: &ConceptsPlan, best: &Series) -> Result<Section> {
    let method = format!("“{}”", marked(table, &best.subject));
    let unmatched = |baseline: Option<f64>, unit| {
        baseline.map(|value| format!(" With no matching it is {}.", figure(value, unit))).unwrap_or_default()
    };
    // What a sentence claims must hold whatever the gaps hide.
    let sure = |series: &Series, end: End, unit: Unit| {
        let bound = match (results.finding(series).and_then(|summary| summary.range), end) {
            (None, _) => "",
            (_, End::Least) => "at least ",
            (_, End::Most) => "no more than ",
        };
        format!("{bound}{}", figure(worst(results, series, end).unwrap_or_default(), unit))
    };
    let ranked = |series: &Series| {
        let (name, share) = (marked(table, &series.subject), sure(&series.of(GLOBAL), End::Least, Unit::Share));
        results.headline(&series.of(GLOBAL), |_, _| {
            format!("“{name}” puts {share} of the pairs of concepts in their true order.")
        })
    };
    let (error, order) = (best.of("error_distance"), best.of("order_faithfulness"));
    let mut headlines = vec![
        results.headline(&error, |_, baseline| {
            let (distance, baseline) = (sure(&error, End::Most, Unit::Score), unmatched(baseline, Unit::Score));
            format!("{method} comes nearest the true effects, at {distance}.{baseline}")
        })?,
        results.headline(&order, |_, baseline| {
            let (share, baseline) = (sure(&order, End::Least, Unit::Share), unmatched(baseline, Unit::Share));
            format!("It knows which of two changes matters more {share} of the time.{baseline}")
        })?,
        ranked(best)?,
    ];
    for claim in table.claims.keys().filter(|claim| **claim != best.subject) {
        headlines.push(ranked(&Series::about("method", claim))?);
    }
    let mut blocks = vec![Block::Headlines { headlines: headlines.into_iter().flatten().collect() }];
    if table.pairs.is_none() && whyso_concepts::WorldFile::built_in(table.world()).is_some() {
        let text = "The biases in this world were planted. Draw no conclusion about real people from it.";
        blocks.push(Block::note(Verdict::Neutral, text));
    }
    Ok(Section::new("Summary", "", blocks))
}

fn leaderboard(results: &Results, table: &ConceptsPlan, methods: &[Row]) -> Result<Section> {
    let metrics = ["error_distance", "order_faithfulness", GLOBAL, "coverage"];
    let mut blocks = vec![results.table(methods, &metrics, |series| verdict(results, series))?];
    blocks.extend(results.unscored_notes(methods, GLOBAL));
    let stand_ins = stand_ins(table);
    if !stand_ins.is_empty() {
        let text = format!(
            "In {}, a small network trained here stands in for a fine-tuned transformer. Such a score says nothing of the method itself, so no other is set against it. For the real thing, name an encoder to fine-tune (`fine_tune` in the plan).",
            stand_ins.join(", ")
        );
        blocks.push(Block::note(Verdict::Neutral, text));
    }
    for metric in &metrics[..2] {
        blocks.push(results.intervals(methods, metric, Width::Half)?);
    }
    let lead = "Best first. For a method's place and its badge, a change with no estimate counts as the worst that it could be. \
                Each kind of change weighs the same.";
    Ok(Section::new("Leaderboard", lead, blocks))
}

fn paired(results: &Results, methods: &[Row]) -> Result<Option<Section>> {
    let mut rows = results.rows("error_difference", &["method", "versus"]);
    let place = |row: &Row| methods.iter().position(|method| method.series.subject == row.series.subject);
    rows.sort_by_key(place);
    let block = results.table(&rows, &["error_difference", "order_difference"], |_| None)?;
    let lead = "On the same changes. A method wins where its error's interval is below zero and its order's is above, even with its gaps at their worst.";
    Ok((!rows.is_empty()).then(|| Section::new("Paired differences", lead, vec![block])))
}

fn order(results: &Results, table: &ConceptsPlan, setup: &Setup, methods: &[Row]) -> Result<Section> {
    let of = |series: &Series, concept: &str| Series { group: Some(concept.into()), ..series.of("importance") };
    let truth = Series::about("model", &setup.model);
    let mut concepts: Vec<&str> = setup.graph.concepts().map(|at| setup.graph.nodes[at].name.as_str()).collect();
    let size = |concept: &str| results.estimate(&of(&truth, concept)).unwrap_or(-1.0);
    concepts.sort_by(|a, b| size(b).total_cmp(&size(a)));
    let rows: Vec<(&str, &Series)> = [("The truth", &truth)]
        .into_iter()
        .chain(methods.iter().map(|row| (&*row.series.subject, &row.series)))
        .collect();
    let (mut cells, mut links) = (Vec::new(), Vec::new());
    for (name, series) in &rows {
        links.extend(concepts.iter().map(|concept| match series.facet("model") {
            Some(model) => {
                Some(results.cases_of(&Series::about("concept", concept).with("model", model).of("sensitivity")))
            }
            None => Some(results.cases_of(series)),
        }));
        let sizes: Vec<Option<f64>> = concepts.iter().map(|concept| results.estimate(&of(series, concept))).collect();
        cells.extend(concepts.iter().zip(&sizes).map(|(concept, own)| {
            let Some((own, summary)) = own.zip(results.finding(&of(series, concept))) else {
                return Cell { value: None, text: "–".into(), tooltip: format!("{name} does not rank {concept}.") };
            };
            let rank = 1 + sizes.iter().flatten().filter(|&&other| other > own).count();
            let tooltip = format!("{name} puts {concept} in place {rank}, at {}.", estimate(summary, Unit::Score));
            Cell { value: Some((concepts.len() + 1 - rank) as f64), text: rank.to_string(), tooltip }
        }));
    }
    let chart = heat_map(&HeatMap {
        rows: rows.iter().map(|(name, _)| marked(table, name)).collect(),
        columns: concepts.iter().map(|&concept| concept.into()).collect(),
        cells,
        diverging: false,
        width: Width::Full,
    })?;
    let caption = "1 is the most important. The truth is how far each concept's changes really moved the model.".into();
    let blocks = vec![Block::Chart { title: "Each concept's place".into(), caption, chart, links }];
    Ok(Section::new("Order of importance", "", blocks))
}
