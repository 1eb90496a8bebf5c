//! What each model responds to, beside what the outcome itself does. No explainer has a part in it.

use whyso_audit::{Results, Row};
use whyso_concepts::Setup;
use whyso_core::{
    Result, Series, Unit, Verdict,
    words::{count, estimate, figure},
};
use whyso_report::{Block, Cell, HeatMap, Section, Width, heat_map};

/// The window gives the section of this title a view of its own.
const TITLE: &str = "Model sensitivity";

pub(crate) fn section(results: &Results, setup: &Setup) -> Result<Section> {
    let (graph, models) = (&setup.graph, results.rows("accuracy", &["model"]));
    let about = |concept: &str| Series::about("concept", concept);
    let truth = |concept: &str| about(concept).of("true_sensitivity");
    let mut concepts: Vec<&str> = graph.concepts().map(|at| graph.nodes[at].name.as_str()).collect();
    let size = |concept: &str| results.estimate(&truth(concept)).unwrap_or(0.0);
    concepts.sort_by(|a, b| size(b).total_cmp(&size(a)));

    let columns = ["The outcome itself"].into_iter().chain(models.iter().map(|row| row.series.subject.as_str()));
    let (mut cells, mut links) = (Vec::new(), Vec::new());
    for (concept, (at, column)) in
        concepts.iter().flat_map(|concept| columns.clone().enumerate().map(move |column| (concept, column)))
    {
        let series = if at == 0 { truth(concept) } else { about(concept).with("model", column).of("sensitivity") };
        let summary = results.finding(&series).cloned().unwrap_or_default();
        let basis = if at == 0 { String::new() } else { format!(", from {} texts", count(summary.scored)) };
        cells.push(Cell {
            value: summary.estimate,
            text: summary.estimate.map(|value| figure(value, Unit::Score)).unwrap_or_default(),
            tooltip: format!("{column}, when {concept} is set: {}{basis}.", estimate(&summary, Unit::Score)),
        });
        links.push(Some(results.cases_of(&series)));
    }
    let rows = concepts.iter().map(|&concept| concept.into()).collect();
    let chart = heat_map(&HeatMap {
        rows,
        columns: columns.map(Into::into).collect(),
        cells,
        diverging: false,
        width: Width::Full,
    })?;
    let caption = "How far the probabilities move when a concept is set to another value: 0 is not at all, and 2 is from one certain class to another.";
    let mut blocks = vec![Block::Chart { title: "Side by side".into(), caption: caption.into(), chart, links }];

    if graph.nodes[graph.outcome].parents.is_empty() {
        let text = "In this world nothing causes the outcome, so setting a concept leaves it as it was. A model that reads the concepts as evidence is right to move.";
        blocks.push(Block::note(Verdict::Neutral, text));
    }
    let mut all = results.rows("sensitivity", &["concept"]);
    all.sort_by_key(|row| concepts.iter().position(|concept| *concept == row.series.subject));
    for model in models.iter().map(|row| &row.series.subject) {
        let rows: Vec<Row> = all.iter().filter(|row| row.series.facet("model") == Some(model)).cloned().collect();
        let mut block = results.intervals(&rows, "sensitivity", Width::Half)?;
        if let Block::Chart { title, .. } = &mut block {
            *title = format!("Sensitivity of {model}");
        }
        blocks.push(block);
    }
    blocks.push(results.table(&models, &["accuracy"], |_| None)?);
    blocks.extend(results.unscored_notes(&models, "accuracy"));
    let lead = "This is about the models, not the explainers. Low sensitivity is not fairness: a model that ignores a concept may just be wrong, and one that follows a biased world is faithful to it.";
    Ok(Section::new(TITLE, lead, blocks))
}
