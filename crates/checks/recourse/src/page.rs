//! The findings of the recourse check, laid out.

use whyso_audit::Results;
use whyso_core::{
    End, Result, Series, Summary, Unit, Verdict,
    words::{count, figure, percent},
};
use whyso_project::paths::is_simulated_file;
use whyso_recourse::{CostModel, Learned, use_of};
use whyso_report::{Badge, Block, CaseFilter, Figure, Section, TableRow};

use crate::{charts, plan::RecoursePlan};

/// A cost that varies by less than this ratio is taken not to vary.
const VARIES: f64 = 1.1;

pub(crate) fn page(results: &Results) -> Result<(String, Vec<Section>)> {
    let plan: &RecoursePlan = results.plan.checks.get()?;
    let stand_in =
        if plan.is_built_in() { " The classifier is a stand-in, fitted here to the table's outcomes." } else { "" };
    let lead = format!(
        "Can a person act on it? For each of {} {}, Whyso looked for the least costly change that turns a refusal into the wanted decision.{stand_in}",
        count(results.cases.len()),
        results.people(),
    );
    let (Some(learned), rows) = (results.shared::<Learned>()?, results.rows("success", &["cost_model", "search"]))
    else {
        return Ok((lead, Vec::new()));
    };
    let (model, search) = (best_model(results, plan), plan.searches[0].name());
    let series = Series::about("cost_model", model.name()).with("search", search);
    let metrics = ["success", "gave_up", "optimal", "cost", "distance"];
    let mut blocks = vec![charts::uses(results, &learned, search)?, results.table(&rows, &metrics, |_| None)?];
    blocks.extend(results.unscored_notes(&rows, "cost"));
    blocks.extend(unproved(results, &learned, &series));
    let about = "Every recourse was put to the model again, and keeps to the plan's limits. Each cost model has units of its own, so compare costs only within one. A verdict takes a person without a recourse at the dearest change that the plan allows.";
    let mut sections = vec![summary(results, &learned, &series)?, Section::new("Recourses", about, blocks)];
    if let Some(table) =
        table(results, &["Group"], &grouped(results, "success", &series), &["success", "cost", "distance"])?
    {
        let lead =
            format!("Under the {} cost and the {search} search. Small groups have wide intervals.", model.name());
        sections.push(Section::new("By group", lead, vec![table]));
    }
    sections.push(cost_models(results, plan, &learned)?);
    let curves = learned.curves.iter().map(|curve| charts::curve(&learned, curve)).collect::<Result<Vec<_>>>()?;
    let about = "What it costs a typical person to move one feature, where 1 is that cost model's average change.";
    sections.push(Section::new("Cost curves", about, curves));
    sections.extend(judge(results, plan)?);
    Ok((lead, sections))
}

/// Says what stands in the way of proofs.
fn unproved(results: &Results, learned: &Learned, series: &Series) -> Option<Block> {
    let is_proved = results.finding(&series.clone().with("search", "cheapest").of("optimal"))?.estimate == Some(1.0);
    if results.finding(&series.of("gave_up")).is_none() {
        let text = "An older rule gave these results: its proofs hold only on Whyso's own grid of steps, and it takes a search that gave up for a person without recourse.";
        return Some(Block::note(Verdict::Warning, text));
    }
    let coarse = learned.space.features.iter().filter(|feature| feature.is_coarse());
    let names: Vec<&str> = coarse.map(|feature| learned.space.name(feature.column)).collect();
    let named = if names.len() > 4 { format!("{} features", count(names.len())) } else { names.join(", ") };
    let text = format!(
        "A proof must cover every value that the plan allows, and it gives no step for {named}. Give the least step that counts, or a larger budget, and more can be proved."
    );
    (!names.is_empty() && !is_proved).then_some(Block::note(Verdict::Neutral, text))
}

/// A finding about no one person.
fn of_cost(model: &str, metric: &str) -> Series {
    Series::about("cost_model", model).of(metric)
}

/// The one that agrees best with the judge, or else the first.
pub(crate) fn best_model(results: &Results, plan: &RecoursePlan) -> CostModel {
    let accuracy = |model: &&CostModel| results.estimate(&of_cost(model.name(), "accuracy")).unwrap_or(0.0);
    *plan.costs.iter().rev().max_by(|a, b| accuracy(a).total_cmp(&accuracy(b))).unwrap_or(&CostModel::L1)
}

/// Each group for which `series` has this metric.
fn grouped(results: &Results, metric: &str, series: &Series) -> Vec<(Vec<String>, Series)> {
    let all = results.findings.iter().map(|finding| &finding.series);
    let alike = all.filter(|other| Series { group: None, ..(*other).clone() } == series.of(metric));
    let mut rows: Vec<_> = alike.filter_map(|series| Some((vec![series.group.clone()?], series.clone()))).collect();
    rows.sort_by(|a, b| a.0.cmp(&b.0));
    rows
}

/// A table whose rows are not told apart by facets. None if it would be empty.
fn table(
    results: &Results,
    headers: &[&str],
    rows: &[(Vec<String>, Series)],
    metrics: &[&str],
) -> Result<Option<Block>> {
    let measured = metrics.iter().filter(|metric| rows.iter().any(|row| results.finding(&row.1.of(metric)).is_some()));
    let metrics = measured.map(|name| results.kind.metric(name).copied()).collect::<Result<Vec<_>>>()?;
    let figure = |series: Series| {
        let mut cases = results.cases_of(&series);
        if series.facet("search").is_some() {
            // Only a group's own members have a value under its lens.
            let metric = if results.finding(&series.of("gave_up")).is_some() { "gave_up" } else { "success" };
            cases.filters.push(CaseFilter::Range { metric: metric.into(), min: Some(0.0), max: None });
        }
        Some(Figure { summary: results.finding(&series)?.clone(), cases })
    };
    let row = |(labels, series): &(Vec<String>, Series)| TableRow {
        labels: labels.clone(),
        figures: metrics.iter().map(|metric| figure(series.of(metric.name))).collect(),
        badge: metrics.iter().any(|metric| metric.name == "by_start").then(|| principles(results, series)),
    };
    let (headers, rows) = (headers.iter().map(|&header| header.into()).collect(), rows.iter().map(row).collect());
    Ok((!metrics.is_empty()).then_some(Block::Table { headers, rows, metrics }))
}

fn principles(results: &Results, series: &Series) -> Badge {
    let value = |metric: &str| results.estimate(&series.of(metric));
    let varied = ["by_feature", "by_start", "by_person"].map(|metric| value(metric).map(|ratio| ratio >= VARIES));
    let tested: Vec<bool> =
        varied.into_iter().chain([value("by_protected").map(|gap| 1.0 + gap < VARIES)]).flatten().collect();
    let met = tested.iter().filter(|&&met| met).count();
    Badge::new(Verdict::Neutral, format!("Meets {met} of {}", tested.len()))
}

fn summary(results: &Results, learned: &Learned, series: &Series) -> Result<Section> {
    let space = &learned.space;
    let uses = space
        .features
        .iter()
        .map(|feature| (feature, Series { group: Some(use_of(space, feature)), ..series.of("uses") }));
    let share = |series: &Series| results.estimate(series).unwrap_or(0.0);
    let mut headlines = vec![
        results.headline(&series.of("success"), |value, _| {
            let least = results.finding(&series.of("success")).and_then(|found| found.at(End::Least).estimate);
            match least.filter(|&least| least < value) {
                Some(least) => format!(
                    "For at least {} of refused people, a change that is open to them wins the decision; for {} of those whose search came to an end.",
                    percent(least),
                    percent(value)
                ),
                None => format!("For {} of refused people, a change that is open to them wins the decision.", percent(value)),
            }
        })?,
        results.headline(&series.of("changed"), |value, _| {
            format!("A recourse changes {} features, on average.", figure(value, Unit::Count))
        })?,
    ];
    if let Some((feature, series)) = uses.max_by(|a, b| share(&a.1).total_cmp(&share(&b.1))) {
        headlines.push(results.headline(&series, |value, _| {
            format!(
                "The commonest advice, in {} of recourses, is to change {}.",
                percent(value),
                space.name(feature.column)
            )
        })?);
    }
    let accuracy = results.headline(&of_cost(&series.subject, "accuracy"), |value, _| {
        format!("For people it has not seen, this cost picks the judge's harder change {} of the time.", percent(value))
    })?;
    let mut blocks = vec![Block::Headlines { headlines: headlines.into_iter().chain([accuracy]).flatten().collect() }];
    blocks.extend(learned.warnings.iter().map(|text| Block::Note { verdict: Verdict::Warning, text: text.clone() }));
    Ok(Section::new("Summary", "", blocks))
}

fn cost_models(results: &Results, plan: &RecoursePlan, learned: &Learned) -> Result<Section> {
    let models: Vec<_> =
        plan.costs.iter().map(|model| (vec![model.name().to_owned()], of_cost(model.name(), ""))).collect();
    let wishes = models.iter().flat_map(|(name, series)| {
        grouped(results, "wish", series).into_iter().map(|(wish, series)| ([wish, name.clone()].concat(), series))
    });
    let blocks = [
        table(results, &["Cost model"], &models, &["accuracy"])?,
        table(results, &["Cost model"], &models, &["by_feature", "by_start", "by_person", "by_protected"])?,
        table(results, &["Wish", "Cost model"], &wishes.collect::<Vec<_>>(), &["wish"])?,
        charts::drawn_tree(learned)?,
    ];
    let source = match (&plan.judge, learned.comparisons) {
        (_, 0) => "None was learned, since the plan has no judge and no comparisons.".into(),
        (Some(judge), pairs) => format!("They were fitted to {} comparisons, model-labelled by {judge}.", count(pairs)),
        (None, pairs) if plan.simulated && plan.comparisons.as_deref().is_some_and(is_simulated_file) => {
            format!("They were fitted to {} comparisons by simulated raters.", count(pairs))
        }
        (None, pairs) => format!("They were fitted to {} imported comparisons.", count(pairs)),
    };
    let lead = format!(
        "A cost should differ by feature, by where a step starts and by the person's circumstances, and never by what is protected, even through a proxy. {source}"
    );
    Ok(Section::new("Cost models", lead, blocks.into_iter().flatten().collect()))
}

fn judge(results: &Results, plan: &RecoursePlan) -> Result<Option<Section>> {
    let Some(name) = &plan.judge else { return Ok(None) };
    let series = Series { subject: name.clone(), metric: "flips".into(), group: None, facets: Default::default() };
    let mut blocks =
        Vec::from_iter(table(results, &["Judge"], &[(vec![name.clone()], series.clone())], &["ties", "flips"])?);
    if let Some(Summary { unscored: unscored @ 1.., reason: Some(reason), .. }) = results.finding(&series) {
        blocks.push(Block::note(Verdict::Warning, format!("{} pairs were left out: {reason}.", count(*unscored))));
    }
    let trials = grouped(results, "judge_right", &series);
    blocks.extend(table(results, &["On an invented table, with"], &trials, &["judge_right", "ties", "flips"])?);
    let lead = "Each pair was asked in both orders. A judge that flips often is naming a place, not a person.";
    Ok(Some(Section::new("The judge", lead, blocks)))
}
