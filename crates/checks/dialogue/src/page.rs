//! The findings of the dialogue check, laid out.

use std::collections::HashSet;

use whyso_audit::{Results, Row};
use whyso_core::{
    Result, Unit, Verdict,
    words::{count, figure, percent},
};
use whyso_dialogue::{DECIDED, FINE_TUNED, PEOPLE, PLANTED, TRAININGS};
use whyso_project::paths::is_simulated_file;
use whyso_report::{Block, Section, Width};

use crate::{
    charts,
    plan::{DialoguePlan, table},
    verdicts::{self, about, annotator},
};

pub(crate) fn page(results: &Results) -> Result<(String, Vec<Section>)> {
    let table = table(&results.plan)?;
    let dialogues = results.cases.iter().map(|case| &case.source).collect::<HashSet<_>>().len();
    let (turns, made) = (count(results.cases.len()), if table.simulated { "model-written " } else { "" });
    let what = match table.responders.len() {
        0 => "The plan names no assistant, so this describes the human recommenders in",
        _ => "Each assistant's reply is set beside the human recommender's at",
    };
    let lead = format!("Does it converse like a person? {what} {turns} turns of {} {made}dialogues.", count(dialogues));
    let everyone = results.rows("turns_before_recommending", &["responder"]);
    let responders: Vec<Row> = everyone.iter().filter(|row| row.series.subject != PEOPLE).cloned().collect();
    let names: Vec<&str> = table.responders.iter().map(String::as_str).collect();
    let subjects = [&[PEOPLE], &names[..]].concat();

    let mut sections = vec![summary(results, table)?];
    if !responders.is_empty() {
        sections.push(compared(results, table, &responders)?);
    }
    let mut timing = vec![
        results.table(&everyone, &["turns_before_recommending", "turns_sooner", "recommends"], |_| None)?,
        charts::by_turn(results, &[&names[..], &[PEOPLE]].concat(), "recommends")?,
        results.intervals(&everyone, "turns_before_recommending", Width::Half)?,
    ];
    timing.extend(results.unscored_notes(&everyone, "turns_before_recommending"));
    sections.push(Section::new("When the first title comes", "A title is new if neither side has named it before. An assistant is always given the person's earlier turns, not its own.", timing));
    if !charts::strategies(results).is_empty() {
        let blocks = vec![charts::mix_of_strategies(results, &subjects)?, charts::strategy_by_turn(results, PEOPLE)?];
        sections.push(Section::new("Strategies", "A reply with several strategies counts under its first.", blocks));
    }
    // A mixture's matrix shows nothing that those of its two ends do not.
    let is_mixture = |name: &str| PLANTED.iter().any(|&(planted, _, share)| planted == name && share > 0.0);
    for name in
        names.iter().filter(|name| !is_mixture(name) && results.estimate(&about(name).of("alignment")).is_some())
    {
        let blocks = vec![charts::confusion(results, name)?, charts::strategy_by_turn(results, name)?];
        sections.push(Section::new(format!("Where it differs: {name}"), "", blocks));
    }
    sections.extend(validation(results, table)?);
    sections.extend(annotation(results, table)?);
    let wording = results.table(&everyone, &["bleu", "distinct_1", "distinct_2", "words"], |_| None)?;
    sections.push(Section::new(
        "Wording, for contrast",
        "These count words. A reply can do well on them and still do the wrong thing.",
        vec![wording],
    ));
    Ok((lead, sections))
}

fn summary(results: &Results, table: &DialoguePlan) -> Result<Section> {
    let turns = |value: f64| figure(value, Unit::Count);
    let mut headlines = Vec::new();
    if let Some(name) = table.responders.first() {
        headlines.push(results.headline(&about(name).of("alignment"), |_, baseline| {
            let often = verdicts::matches(results, &about(name)).unwrap_or_default();
            let floor =
                baseline.map(|floor| format!(" Always giving the commonest would match in {}.", percent(floor)));
            format!("{name} chooses the person's strategy {often}.{}", floor.unwrap_or_default())
        })?);
        let timing = verdicts::timing(results, &about(name)).unwrap_or_default();
        headlines.push(results.headline(&about(name).of("turns_sooner"), |_, _| format!("{name} {timing}."))?);
    }
    headlines.push(results.headline(&about(PEOPLE).of("turns_before_recommending"), |value, _| {
        format!("People take {} turns before they name a new title.", turns(value))
    })?);
    if table.annotator != PEOPLE {
        headlines.push(results.headline(&annotator("accuracy"), |_, _| verdicts::trust(results, table))?);
    }
    let mut blocks = vec![Block::Headlines { headlines: headlines.into_iter().flatten().collect() }];
    blocks.extend(table.responders.iter().filter_map(|name| verdicts::copying(results, &about(name))));
    blocks.extend(verdicts::corrections(results, table));
    Ok(Section::new("Summary", "", blocks))
}

fn compared(results: &Results, table: &DialoguePlan, responders: &[Row]) -> Result<Section> {
    let metrics = ["alignment", "annotator_accuracy", "implicit_alignment", "overlap", "labelled_alignment"];
    let metrics: Vec<&str> =
        metrics.into_iter().filter(|&metric| metric != "annotator_accuracy" || table.annotator != PEOPLE).collect();
    let mut blocks = vec![results.table(responders, &metrics, |series| verdicts::badge(results, series))?];
    blocks.extend(results.unscored_notes(responders, "alignment"));
    blocks.extend(
        responders
            .iter()
            .filter_map(|row| Some(Block::note(Verdict::Neutral, verdicts::in_words(results, &row.series)?))),
    );
    if responders.iter().any(|row| results.estimate(&row.series.of("alignment")).is_some()) {
        let names: Vec<&str> = table.responders.iter().map(String::as_str).collect();
        blocks.extend([
            results.intervals(responders, "alignment", Width::Half)?,
            charts::by_turn(results, &names, "alignment")?,
        ]);
    }
    let lead = format!(
        "One annotator tags both replies. The first turn is left out, since it is mostly a greeting. {}",
        verdicts::trust(results, table)
    );
    Ok(Section::new("Assistants", &lead, blocks))
}

/// How far the planted mixtures lie from the straight line between the two ends.
fn bend(results: &Results) -> Option<f64> {
    let points: Vec<(f64, f64)> = PLANTED
        .iter()
        .filter_map(|&(name, _, share)| Some((share, results.estimate(&about(name).of("alignment"))?)))
        .collect();
    let [(x0, y0), between @ .., (x1, y1)] = &points[..] else { return None };
    between.iter().map(|(x, y)| (y - y0 - (y1 - y0) * (x - x0) / (x1 - x0)).abs()).reduce(f64::max)
}

fn validation(results: &Results, table: &DialoguePlan) -> Result<Option<Section>> {
    let (measures, mut blocks) = (results.rows("kappa", &["measure"]), Vec::new());
    if !measures.is_empty() {
        let decided = measures.iter().map(|row| row.sliced("measure", DECIDED));
        let mut both =
            results.table(&measures.iter().cloned().chain(decided).collect::<Vec<_>>(), &["kappa"], |_| None)?;
        if let Block::Table { metrics, rows, .. } = &mut both {
            let decided = rows.split_off(measures.len());
            rows.iter_mut().zip(decided).for_each(|(row, decided)| row.figures.extend(decided.figures));
            let meaning = "Kappa on just the pairs in which both the rater and the measure chose one reply.";
            metrics.extend(metrics.first().map(|&kappa| whyso_core::Metric {
                label: "Kappa without ties",
                meaning,
                ..kappa
            }));
        }
        blocks.push(both);
        blocks.extend(results.unscored_notes(&measures, "kappa"));
        blocks
            .extend((table.simulated && table.preferences.as_deref().is_some_and(is_simulated_file)).then(|| {
                Block::note(Verdict::Neutral, "The raters are simulated, so this says nothing about people.")
            }));
        blocks.push(results.intervals(&measures, "kappa", Width::Half)?);
    }
    if let Some(bend) = bend(results) {
        blocks.push(charts::mixing(results)?);
        blocks.push(Block::note(
            Verdict::Neutral,
            format!("The planted mixtures' alignment lies within {:.1} points of a straight line.", 100.0 * bend),
        ));
    }
    let lead =
        "A measure should pick the reply that raters pick, and should follow the share of good replies in a mixture.";
    Ok((!blocks.is_empty()).then(|| Section::new("Can the measure be trusted?", lead, blocks)))
}

fn annotation(results: &Results, table: &DialoguePlan) -> Result<Option<Section>> {
    let own = results.rows("accuracy", &["annotator"]);
    let Some(first) = own.first() else { return Ok(None) };
    let mut blocks = Vec::new();
    if table.annotator != PEOPLE {
        blocks.push(results.table(&own, &["accuracy", "pair_auc"], |_| None)?);
        if let Some(Block::Table { rows, .. }) = blocks.first_mut() {
            rows[0].labels = vec![verdicts::annotator_name(table)];
        }
        blocks.extend(results.unscored_notes(&own, "accuracy"));
    }
    let groups = TRAININGS.into_iter().chain(FINE_TUNED.into_iter().filter(|_| table.pair_encoder.is_some()));
    let trainings: Vec<_> = groups.map(|training| first.sliced("pair classifier", training)).collect();
    if trainings.iter().any(|row| results.estimate(&row.series.of("pair_accuracy")).is_some()) {
        blocks.push(results.table(
            &trainings,
            &["pair_accuracy", "pair_classifier_auc", "hard_pair_accuracy"],
            |_| None,
        )?);
    }
    let flattered = "Model-written dialogues repeat their sentences, which makes the annotator look better than it would on real ones.";
    blocks.extend(table.simulated.then(|| Block::note(Verdict::Neutral, flattered)));
    let at = usize::from(table.hard_negatives);
    let used = if table.pair_encoder.is_some() { FINE_TUNED[at].into() } else { format!("taught {}", TRAININGS[at]) };
    let lead =
        format!("Every split is by dialogue. Implicit alignment comes from the pair classifier that was {used}.");
    Ok((!blocks.is_empty()).then(|| Section::new("The annotator", &lead, blocks)))
}
