//! The stability check, as the engine runs and shows it.

mod case;
mod page;
pub(crate) mod shop;

use std::{collections::BTreeSet, path::Path};

use whyso_core::{Check, Error, Fingerprint, Item, Judge, Result};
use whyso_narrators::RulesJudge;
use whyso_stability::{Embedder, HistoryRow, OriginalRow, Reasons, RetellingRow, Settings, Stability, VariantRow};
use whyso_text::{Encoder, Text, model_files};

pub(crate) use self::case::{case, diff, trial};
use super::{Costs, Fault, Kind, Setting, Table};
use crate::{paths, plan::Plan, record::population::Population, runner::Runner, store::NewPart, views::Context};

/// Raise this when a change would alter stored results, so that old and new cases are never mixed.
const REVISION: u32 = 2;

pub(crate) const KIND: Kind = Kind {
    name: Stability::NAME,
    title: "Stability",
    title_label: "Recommended",
    metrics: Stability::METRICS,
    unsummed: &[],
    facets: &["narrator"],
    columns: &["same_reason", "drop", "robustness", "moved"],
    // Padding would win on likeness, and a narrator that varies at random on its drop.
    compared: &["responsiveness", "same_reason"],
    tables: &[
        Table {
            name: RetellingRow::TABLE,
            fields: "user narrator purpose kind level repeat status text robustness reason same_reason same_prompt responded",
        },
        Table {
            name: VariantRow::TABLE,
            fields: "user purpose kind level repeat rank causes change places items reason fields",
        },
        Table { name: OriginalRow::TABLE, fields: "user narrator status text reason unrelated_user unrelated_text" },
        Table { name: HistoryRow::TABLE, fields: "user target history causes reason ratings times" },
    ],
    texts: OriginalRow::TABLE,
    population: Population::Users,
    needs_slices: false,
    faults: &[Fault {
        what: "one sentence for everyone, whatever they did",
        scores: &[
            ("drop", 0.0),
            ("responsiveness", 0.0),
            ("responsiveness_gain", 0.0),
            ("robustness", 1.0),
            ("repeat", 1.0),
            ("same_reason", 1.0),
            ("semantic", 1.0),
            ("keyword", 1.0),
            ("structural", 1.0),
            ("length", 1.0),
            ("embedding", 1.0),
        ],
    }],
    honest: &[],
    reference: None,
    is_planned: |plan| plan.stability.is_some(),
    part,
    cost,
    run,
    summarise: Stability::summarise,
    page: page::page,
};

fn settings(plan: &Plan) -> Result<&Settings> {
    plan.stability.as_ref().ok_or_else(|| Error::internal("the plan has no stability table"))
}

fn part(setting: &Setting<'_>) -> Result<NewPart> {
    let (settings, inputs) = (settings(setting.plan)?, setting.inputs);
    let context = Context::json(inputs)?;
    let cast: Vec<_> = settings.narrators.iter().map(|name| setting.cast.identity(name)).collect();
    // Opening the encoder refuses a bad one before the project is touched. Its contents count, not its place.
    encoder(settings)?;
    let files = settings.sentence_encoder.iter().flat_map(|folder| model_files(Path::new(folder)));
    let encoder = files.map(|file| paths::sha256(&file)).collect::<Result<Vec<_>>>()?;
    let settings = Settings { sentence_encoder: None, ..settings.clone() };
    let fingerprint = Fingerprint::new(KIND.name)
        .with_json(&(REVISION, settings, &inputs.fingerprint, &inputs.users, cast, encoder))
        .with(&context);
    Ok(NewPart { check: KIND.name, fingerprint: fingerprint.finish(), total: inputs.users.len(), context })
}

fn cost(setting: &Setting<'_>) -> Result<Costs> {
    let settings = settings(setting.plan)?;
    let narrations = (setting.inputs.users.len() * settings.narrations_per_case()) as f64;
    Ok(settings.narrators.iter().map(|name| (name.clone(), setting.cast.narration_cost(name) * narrations)).collect())
}

fn run(setting: &Setting<'_>, runner: Runner<'_>) -> Result<()> {
    let (settings, inputs) = (settings(setting.plan)?, setting.inputs);
    let narrators = settings.narrators.iter().map(|name| Ok((name.clone(), setting.cast.narrator(name)?)));
    runner.run(&Stability {
        settings: settings.clone(),
        model: setting.model()?,
        histories: inputs.histories.clone(),
        catalogue: inputs.catalogue.clone(),
        users: inputs.users.clone(),
        narrators: narrators.collect::<Result<_>>()?,
        reasons: Box::new(ByRules(RulesJudge::new(inputs.catalogue.clone()))),
        embedder: encoder(settings)?,
    })
}

fn encoder(settings: &Settings) -> Result<Option<Box<dyn Embedder>>> {
    let Some(folder) = &settings.sentence_encoder else { return Ok(None) };
    Ok(Some(Box::new(ByEncoder(Encoder::open(Path::new(folder))?))))
}

struct ByEncoder(Encoder);

impl Embedder for ByEncoder {
    fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        let texts: Vec<Text<'_>> = texts.iter().copied().map(Text::One).collect();
        Ok(self.0.embed(&texts)?.values.rows().into_iter().map(|row| row.to_vec()).collect())
    }
}

struct ByRules(RulesJudge);

impl Reasons for ByRules {
    fn claim(&self, text: &str) -> Option<BTreeSet<String>> {
        self.0.claim(text)
    }

    fn mentions(&self, text: &str) -> BTreeSet<String> {
        self.0.mentions(text)
    }

    fn fits(&self, text: &str, items: &[Item]) -> Result<Vec<bool>> {
        Ok(self.0.fit(text, items)?.iter().map(|fit| fit.score.value() == Some(&1.0)).collect())
    }
}
