//! The faithfulness check, as the engine runs and shows it.

mod case;
mod live;
mod page;

use whyso_core::{Check, Error, Fingerprint, Result};
use whyso_faithfulness::{Faithfulness, GradeRow, NarrativeRow, RecommendationRow, RemovalRow, Settings};

pub(crate) use self::{case::case, live::Live};
use super::{Kind, Setting, Table};
use crate::{plan::Plan, runner::Runner, store::NewPart, views::Context};

/// Raise this when a change would alter stored results, so that old and new cases are never mixed.
const REVISION: u32 = 1;

pub(crate) const KIND: Kind = Kind {
    name: Faithfulness::NAME,
    title: "Faithfulness",
    title_label: "Recommended",
    metrics: Faithfulness::METRICS,
    columns: &["size", "share", "correctness", "informativeness", "p_value"],
    compared: &[
        "size",
        "success",
        "share",
        "queries",
        "informativeness_gain",
        "correctness",
        "informativeness",
        "linguistic_quality",
        "named_removal",
        "pos",
    ],
    tables: &[
        Table {
            name: RemovalRow::TABLE,
            fields: &["user", "method", "rule", "target", "status", "removed", "optimal"],
        },
        Table { name: NarrativeRow::TABLE, fields: &["user", "method", "narrator", "status", "text"] },
        Table { name: GradeRow::TABLE, fields: &["user", "method", "narrator", "judge", "fits"] },
        Table { name: RecommendationRow::TABLE, fields: &["user", "target", "top"] },
    ],
    texts: NarrativeRow::TABLE,
    is_planned: |plan| plan.faithfulness.is_some(),
    part,
    run,
    summarise: Faithfulness::summarise,
    page: page::page,
};

fn settings(plan: &Plan) -> Result<&Settings> {
    plan.faithfulness.as_ref().ok_or_else(|| Error::internal("the plan has no faithfulness table"))
}

fn part(setting: &Setting<'_>) -> Result<NewPart> {
    let inputs = setting.inputs;
    let context = Context::json(inputs)?;
    let fingerprint = Fingerprint::new(KIND.name)
        .with_json(&(REVISION, settings(setting.plan)?, &inputs.fingerprint, &inputs.users))
        .with(&context);
    Ok(NewPart { check: KIND.name, fingerprint: fingerprint.finish(), total: inputs.users.len(), context })
}

fn run(setting: &Setting<'_>, runner: Runner<'_>) -> Result<()> {
    let (settings, inputs, cast) = (settings(setting.plan)?, setting.inputs, &setting.cast);
    runner.run(&Faithfulness {
        settings: settings.clone(),
        model: setting.model()?,
        histories: inputs.histories.clone(),
        catalogue: inputs.catalogue.clone(),
        users: inputs.users.clone(),
        narrators: settings
            .narrators
            .iter()
            .map(|name| Ok((name.clone(), cast.narrator(name)?)))
            .collect::<Result<_>>()?,
        judges: vec![(settings.judge.clone(), cast.judge(&settings.judge)?)],
    })
}
