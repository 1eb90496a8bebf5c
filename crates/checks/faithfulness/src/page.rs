//! The findings of the faithfulness check, laid out.

use whyso_audit::{Results, Row, too_few};
use whyso_core::{
    End, Finding, Result, Series, Summary, Unit, Verdict,
    words::{capital, count, estimate, figure, percent},
};
use whyso_explainers::Rule;
use whyso_faithfulness::{Settings, curve_step};
use whyso_models::judge_label;
use whyso_project::Model;
use whyso_report::{Axis, Badge, Block, Headline, Line, Lines, Point, Section, Width, lines};
use whyso_stats::{Spread, corrected};

use crate::plan::settings;

/// A badge's intervals are widened as one among this many, so that luck earns it once in 1,000 audits.
const STRICTNESS: usize = 25;

/// What must lie above zero for sentences to beat chance: with a model to ask, and without.
pub(crate) const CAUSAL: &[&str] = &["informativeness_gain", "informativeness", "personal_gain"];
pub(crate) const DESCRIPTIVE: &[&str] = &["history_fit_gain", "history_fit"];

pub(crate) fn page(results: &Results) -> Result<(String, Vec<Section>)> {
    let settings = settings(&results.plan)?;
    let methods = results.rows("success", &["method"]);
    let narrators = results.rows("correctness", &["method", "narrator", "judge"]);
    let rule = match settings.rule {
        Rule::Strict => "Under the strict rule, removed items can't come back as recommendations.",
        Rule::Paper => "Under the paper rule, removed items may come back as recommendations.",
    };
    let logs = results.rows("history_fit", &["narrator", "judge"]);
    let (noun, cases) = (&results.context.catalogue.wording.noun, count(results.cases.len()));
    if methods.is_empty() {
        let lead = format!(
            "{cases} logged explanations, with no model to ask. Whyso can say whether they describe a history, but makes no causal claim."
        );
        return Ok((lead, vec![logged(results, &logs)?]));
    }
    let whose = if logs.is_empty() {
        format!("the top recommendation of {cases} {}", results.people())
    } else {
        format!("{cases} logged recommendations")
    };
    let mut lead = format!("Is the explanation true? Whyso looked for the {noun} that really cause {whose}. {rule}");
    if !logs.is_empty() && matches!(results.plan.recommender()?.named_model(), Model::BuiltIn(_)) {
        lead += " A model trained here stands in for the product's own.";
    }
    let mut sections = vec![summary(results, settings, &methods, &narrators)?, sets(results, settings, &methods)?];
    if !narrators.is_empty() {
        sections.push(narratives(results, &narrators)?);
    }
    let described = results.rows("describability", &["method"]);
    if !described.is_empty() {
        sections.push(describability(results, &described)?);
    }
    if !settings.other_judges.is_empty() && !narrators.is_empty() {
        sections.push(judges(results, settings)?);
    }
    if !logs.is_empty() {
        sections.push(logged(results, &logs)?);
    }
    if settings.fidelity {
        sections.push(fidelity(results, &methods)?);
    }
    Ok((lead, sections))
}

fn summary(results: &Results, settings: &Settings, methods: &[Row], narrators: &[Row]) -> Result<Section> {
    let (noun, top_k) = (&results.context.catalogue.wording.noun, settings.top_k);
    let mut headlines: Vec<Headline> = Vec::new();
    if let Some(Row { series, .. }) = methods.first() {
        let method = &series.subject;
        headlines.extend(results.headline(&series.of("success"), |value, _| {
            format!(
                "For {} of {}, the search “{method}” found {noun} without which the recommendation leaves the top {top_k}.",
                percent(value),
                results.people()
            )
        })?);
        let share =
            results.finding(&series.of("share")).and_then(|share| share.estimate).map(percent).unwrap_or_default();
        headlines.extend(results.headline(&series.of("size"), |value, _| {
            format!("It takes {} {noun} on average, or {share} of a history.", figure(value, Unit::Count))
        })?);
    }
    if let Some(Row { series, .. }) = narrators.first() {
        let narrator = &series.subject;
        headlines.extend(results.headline(&series.of("informativeness"), |value, baseline| {
            let chance = baseline
                .map(|chance| format!(" On random sets it scores {}.", figure(chance, Unit::Score)))
                .unwrap_or_default();
            format!(
                "The sentences of “{narrator}” fit the real causes better than the rest of a history by {}, where 1 is the most.{chance}",
                figure(value, Unit::Score)
            )
        })?);
        let single = results.finding(&series.of("beats_chance")).is_some_and(|summary| summary.scored > 0);
        headlines.extend(match single {
            true => results.headline(&series.of("beats_chance"), |value, _| {
                format!(
                    "In {} of cases its sentence says more about the real causes than about 95% of random sets.",
                    percent(value)
                )
            })?,
            false => results.headline(&series.of("named_removal"), |value, _| {
                format!(
                    "In {} of cases the recommendation leaves once the {noun} that the sentence describes are gone.",
                    percent(value)
                )
            })?,
        });
    }
    Ok(Section { title: "Summary".into(), lead: String::new(), blocks: vec![Block::Headlines { headlines }] })
}

fn sets(results: &Results, settings: &Settings, methods: &[Row]) -> Result<Section> {
    let lead = format!(
        "A removal set is a part of a history without which the recommendation leaves the top {}. Sizes count only the sets that were found, so compare methods in pairs.",
        settings.top_k
    );
    let mut blocks =
        vec![results.table(methods, &["success", "size", "share", "simple", "optimal", "queries"], |_| None)?];
    blocks.extend(results.unscored_notes(methods, "success"));
    let seen = methods.first().and_then(|row| results.finding(&row.series.of("already_seen"))?.estimate);
    blocks.extend(seen.filter(|&share| share > 0.0).map(|share| Block::Note {
        verdict: Verdict::Neutral,
        text: format!(
            "In {} of cases the user had already met the recommended item, and rated it too low for the history. The model is not told of such ratings.",
            percent(share)
        ),
    }));
    if methods.iter().any(|row| results.finding(&row.series.of("size")).is_some_and(|size| size.scored > 0)) {
        blocks.push(results.intervals(methods, "size", Width::Half)?);
        blocks.push(results.intervals(methods, "share", Width::Half)?);
        blocks.push(results.histogram(
            methods,
            "size",
            "How large the sets are",
            &[1.0, 2.0, 3.0, 4.0, 5.0, 7.0, 10.0, 20.0, 50.0],
        )?);
        blocks.push(results.histogram(
            methods,
            "share",
            "How much of a history they take",
            &[0.0, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5],
        )?);
    }
    Ok(Section::new("Removal sets", lead, blocks))
}

fn narratives(results: &Results, narrators: &[Row]) -> Result<Section> {
    let lead = "A writer puts the real causes into words. Each sentence is graded against the real causes, against random sets of the same size, and against another user's causes.";
    let metrics =
        ["correctness", "informativeness", "personal_gain", "linguistic_quality", "beats_chance", "named_removal"];
    let mut blocks = vec![results.table(narrators, &metrics, |series| against_chance(results, series, CAUSAL))?];
    blocks.extend(results.unscored_notes(narrators, "correctness"));
    blocks.extend(agreement(results));
    if narrators
        .iter()
        .any(|row| results.finding(&row.series.of("correctness")).is_some_and(|summary| summary.scored > 0))
    {
        blocks.push(results.intervals(narrators, "informativeness", Width::Full)?);
        blocks.push(results.intervals(narrators, "named_removal", Width::Full)?);
    }
    Ok(Section::new("Sentences", lead, blocks))
}

fn describability(results: &Results, methods: &[Row]) -> Result<Section> {
    let lead = "A search finds a fitting sentence for almost any few items. This is how well the best one fits each method's sets, and how well it would fit random ones.";
    let metrics = ["describability", "describability_gain"];
    let mut blocks = vec![results.table(methods, &metrics, |_| None)?];
    let gains: Vec<&Summary> = methods.iter().filter_map(|row| results.finding(&row.series.of(metrics[1]))).collect();
    if gains.iter().all(|gain| too_few(gain).is_none() && gain.low.is_some_and(|low| low <= 0.0)) {
        let text = "The real causes are no easier to describe than random sets. Either the model goes by something other than these attributes, or the items file has the wrong ids.";
        blocks.push(Block::note(Verdict::Warning, text));
    }
    Ok(Section::new("How describable the sets are", lead, blocks))
}

pub fn judges(results: &Results, settings: &Settings) -> Result<Section> {
    let rows = results.rows("disagreement", &["method", "narrator", "judge"]);
    let lead = format!(
        "Each judge graded the same sentences as {}. Choose a figure to read the cases where they differ most.",
        judge_label(&settings.judge)
    );
    let mut blocks = vec![results.table(&rows, &["disagreement"], |_| None)?];
    if rows.iter().any(|row| results.finding(&row.series).is_some_and(|summary| summary.scored > 0)) {
        blocks.push(results.intervals(&rows, "disagreement", Width::Half)?);
        blocks.push(results.histogram(
            &rows,
            "disagreement",
            "How far apart they are",
            &[0.0, 0.05, 0.1, 0.2, 0.3, 0.5],
        )?);
    }
    Ok(Section::new("Where judges disagree", lead, blocks))
}

fn logged(results: &Results, logs: &[Row]) -> Result<Section> {
    let lead = "What the product really showed, set against each user's history and against a stranger's. This is no causal claim: a sentence can describe a history well and name none of its real causes.";
    let metrics = ["history_fit", "grounded", "item_fit", "linguistic_quality"];
    let mut blocks = vec![results.table(logs, &metrics, |series| against_chance(results, series, DESCRIPTIVE))?];
    blocks.extend(results.unscored_notes(logs, "history_fit"));
    blocks.extend(agreement(results));
    blocks.push(results.intervals(logs, "history_fit", Width::Half)?);
    blocks.push(results.intervals(logs, "grounded", Width::Half)?);
    Ok(Section::new("Logged explanations", lead, blocks))
}

/// How well each judge agrees with people, or that nobody knows.
fn agreement(results: &Results) -> impl Iterator<Item = Block> {
    results.context.judges.iter().map(|(judge, standing)| standing.note(judge))
}

/// To beat chance, all of `metrics` must lie above zero with whatever is unscored at its least.
pub(crate) fn against_chance(results: &Results, series: &Series, metrics: &[&str]) -> Option<Badge> {
    let findings: Vec<&Summary> = metrics.iter().filter_map(|metric| results.finding(&series.of(metric))).collect();
    let gain = findings.first().filter(|gain| gain.scored > 0)?;
    let beats = |end: End| findings.iter().all(|own| corrected(&own.at(end), Spread::Varied, STRICTNESS).is_above(0.0));
    let (verdict, text) = match (beats(End::Least), beats(End::Most) && gain.low > Some(0.0)) {
        (true, _) => (Verdict::Passed, "Beats chance"),
        (false, true) => (Verdict::Warning, "Too much is unscored to say"),
        (false, false) => (Verdict::Failed, "Does not beat chance"),
    };
    too_few(gain).or(Some(Badge::new(verdict, text)))
}

fn fidelity(results: &Results, methods: &[Row]) -> Result<Section> {
    const CURVES: [&str; 5] = ["pos", "neg", "del", "ins", "ndcg"];
    let ranking: Vec<Row> = methods
        .iter()
        .filter(|row| results.finding(&row.series.of("pos")).is_some_and(|pos| pos.scored > 0))
        .cloned()
        .collect();
    let mut blocks = results.unscored_notes(methods, "pos");
    if !ranking.is_empty() {
        blocks.insert(0, results.table(&ranking, &CURVES, |_| None)?);
        for metric in CURVES {
            blocks.push(curves(results, &ranking, metric)?);
        }
    }
    let lead = "The history is removed a tenth at a time, in each method's order. The table gives the mean height of each curve.";
    Ok(Section::new("Fidelity curves", lead, blocks))
}

fn curves(results: &Results, methods: &[Row], name: &str) -> Result<Block> {
    let metric = results.kind.metric(name)?;
    let line = |label: &str, row: &Row, read: &dyn Fn(&Summary) -> Summary| {
        let own = results
            .findings
            .iter()
            .filter(|finding| finding.series.metric == name && finding.series.facets == row.series.facets);
        let points = own.filter_map(|Finding { series, summary }| {
            let (group, summary) = (series.group.as_deref()?, read(summary));
            let tooltip = format!("{label}, {group}: {}", estimate(&summary, metric.unit));
            let point = Point { x: curve_step(group)? / 100.0, y: summary.estimate?, low: None, high: None, tooltip };
            Some((point, Some(results.cases_of(series))))
        });
        let (points, links): (_, Vec<_>) = points.unzip();
        (Line { label: label.into(), points }, links)
    };
    let (mut series, links): (Vec<Line>, Vec<_>) =
        methods.iter().map(|row| line(&row.series.subject, row, &Summary::clone)).unzip();
    let baseline = |summary: &Summary| Summary { estimate: summary.baseline, ..Summary::default() };
    series.push(line("random order", &methods[0], &baseline).0);
    let chart = lines(&Lines {
        series,
        x_axis: Axis::Percent,
        y_axis: if metric.unit == Unit::Share { Axis::Percent } else { Axis::Score },
        x_label: "Share of history removed".into(),
        y_label: metric.label.into(),
        width: Width::Half,
        ..Lines::default()
    })?;
    let better = format!("{:?} is better.", metric.better);
    Ok(Block::Chart {
        title: metric.label.into(),
        caption: format!("{} {}", metric.meaning, capital(&better)),
        chart,
        links: links.concat(),
    })
}
