//! The faithfulness check, as the engine runs and shows it.

mod case;
mod live;
mod page;
mod replay;
mod rewrite;

use std::sync::Arc;

use whyso_core::{Check, Error, Fingerprint, Result};
use whyso_faithfulness::{
    Faithfulness, GradeRow, NarrativeRow, RecommendationRow, RemovalRow, Settings, Subject, Voice,
};
use whyso_narrators::{RulesJudge, RulesNarrator};

pub(crate) use self::{
    case::{case, recommendation},
    live::Live,
    replay::replay,
};
use super::{Costs, Fault, Kind, Setting, Table};
use crate::{
    inputs::{Source, lottery},
    judges,
    plan::Plan,
    record::population::Population,
    runner::Runner,
    store::NewPart,
    views::Context,
};

/// Raise this when a change would alter stored results, so that old and new cases are never mixed.
const REVISION: u32 = 2;

pub(crate) const KIND: Kind = Kind {
    name: Faithfulness::NAME,
    title: "Faithfulness",
    title_label: "Recommended",
    metrics: Faithfulness::METRICS,
    unsummed: &["p_value"],
    facets: &["method", "rule", "narrator", "judge", "versus"],
    columns: &["size", "share", "correctness", "informativeness", "p_value", "disagreement", "history_fit", "item_fit"],
    compared: &[
        "size",
        "success",
        "share",
        "queries",
        "informativeness_gain",
        "personal_gain",
        "correctness",
        "informativeness",
        "linguistic_quality",
        "named_removal",
        "pos",
        "history_fit_gain",
    ],
    tables: &[
        Table {
            name: RemovalRow::TABLE,
            fields: "user method rule target status removed optimal bound reason rank_after queries top",
        },
        Table {
            name: NarrativeRow::TABLE,
            fields: "user method narrator status text reason target causes others calls",
        },
        Table {
            name: GradeRow::TABLE,
            fields: "user method narrator judge fits misses fluency grammar length illustrativeness naturalness specificity calls",
        },
        Table {
            name: RecommendationRow::TABLE,
            fields: "user target top rank reason history ratings times time seen seen_rating",
        },
    ],
    texts: NarrativeRow::TABLE,
    population: Population::Users,
    needs_slices: false,
    faults: &[
        Fault {
            what: "a well-made sentence about the wrong things",
            scores: &[("linguistic_quality", 1.0), ("correctness", 0.0)],
        },
        Fault {
            what: "a sentence that has nothing to do with the causes",
            scores: &[
                ("informativeness", 0.0),
                ("informativeness_gain", 0.0),
                ("beats_chance", 0.05),
                ("named_removal_gain", 0.0),
                ("history_fit_gain", 0.0),
            ],
        },
    ],
    honest: &[],
    reference: None,
    is_planned: |plan| plan.faithfulness.is_some(),
    part,
    cost,
    run,
    summarise: Faithfulness::summarise,
    page: page::page,
};

fn settings(plan: &Plan) -> Result<&Settings> {
    plan.faithfulness.as_ref().ok_or_else(|| Error::internal("the plan has no faithfulness table"))
}

fn part(setting: &Setting<'_>) -> Result<NewPart> {
    let (settings, inputs) = (settings(setting.plan)?, setting.inputs);
    let standings = judges::standings(setting.plan, settings, &setting.cast, &inputs.catalogue)?;
    let (context, subjects) = (Context::with_judges(inputs, standings)?, &inputs.subjects);
    let cast: Vec<_> =
        settings.narrators.iter().chain(settings.judges()).map(|name| setting.cast.identity(name)).collect();
    let fingerprint = Fingerprint::new(KIND.name)
        .with_json(&(REVISION, judges::labelled(settings), &inputs.fingerprint, subjects, cast))
        .with(&context);
    Ok(NewPart { check: KIND.name, fingerprint: fingerprint.finish(), total: subjects.len(), context })
}

/// A judge is shown up to 40 items for each narrative, and as many of another user's.
fn cost(setting: &Setting<'_>) -> Result<Costs> {
    let (settings, inputs) = (settings(setting.plan)?, setting.inputs);
    let subjects = &inputs.subjects;
    let shown =
        |subject: &Subject| inputs.histories.of(&subject.user).map_or(0, |history| history.events.len().min(40));
    let (cases, items) =
        (subjects.len() as f64, subjects.iter().map(shown).sum::<usize>() as f64 / subjects.len() as f64);
    let methods = if matches!(inputs.source, Source::None) { 0.0 } else { settings.methods.len() as f64 };
    let narrators =
        settings.narrators.iter().map(|name| (name.clone(), setting.cast.narration_cost(name) * (cases * methods)));
    let judges = settings.judges().map(|name| {
        let of_sets =
            setting.cast.grading_cost(name, 2.0 * items) * (cases * methods * settings.narrators.len() as f64);
        (name.clone(), of_sets + setting.cast.grading_cost(name, 41.0) * (cases * setting.plan.logs().count() as f64))
    });
    Ok(narrators.chain(judges).collect())
}

fn run(setting: &Setting<'_>, runner: Runner<'_>) -> Result<()> {
    let (settings, inputs, cast) = (settings(setting.plan)?, setting.inputs, &setting.cast);
    let voice = |name: &String| match setting.plan.logs().position(|(log, ..)| log == name) {
        Some(place) => Ok(Voice::Log(place)),
        None => cast.narrator(name).map(Voice::Live),
    };
    let catalogue = || inputs.catalogue.clone();
    runner.run(&Faithfulness {
        settings: judges::labelled(settings),
        model: (!matches!(inputs.source, Source::None)).then(|| setting.model()).transpose()?,
        timelines: inputs.timelines.clone(),
        catalogue: catalogue(),
        subjects: inputs.subjects.clone(),
        narrators: settings.narrators.iter().map(|name| Ok((name.clone(), voice(name)?))).collect::<Result<_>>()?,
        rules: (Arc::new(RulesNarrator::new(catalogue())), Arc::new(RulesJudge::new(catalogue()))),
        seed: inputs.seed.child(KIND.name).child("observe"),
        lottery: lottery(inputs.seed),
        judges: settings.judges().map(|name| Ok((judges::label(name), cast.judge(name)?))).collect::<Result<_>>()?,
    })
}
