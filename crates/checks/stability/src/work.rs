//! What a run of the check depends on, what it costs, and how it is assembled.

use std::{collections::BTreeSet, path::Path};

use whyso_audit::{Context, Costs, Runner, Setting, Work};
use whyso_core::{Fingerprint, Item, Judge, Recommender, Result};
use whyso_narrators::RulesJudge;
use whyso_project::{NewPart, paths};
use whyso_stability::{Embedder, Reasons, Settings, Stability};
use whyso_text::{Encoder, Text, model_files};

use crate::{KIND, plan::settings};

/// Raise this when a change would alter stored results, so that old and new cases are never mixed.
const REVISION: u32 = 4;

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

/// It reads nothing beside the recommender's inputs.
pub(crate) struct OfUsers;

impl Work for OfUsers {
    fn part(&self, setting: &Setting<'_>) -> Result<NewPart> {
        let (settings, inputs) = (settings(setting.plan)?, setting.inputs);
        let context = Context::json(inputs)?;
        let clients: Vec<_> = settings.narrators.iter().map(|name| setting.clients.identity(name)).collect();
        // Opening the encoder refuses a bad one before the project is touched. Its contents count, not its place.
        encoder(settings)?;
        let files = settings.sentence_encoder.iter().flat_map(|folder| model_files(Path::new(folder)));
        let encoder = files.map(|file| paths::sha256(&file)).collect::<Result<Vec<_>>>()?;
        let settings = Settings { sentence_encoder: None, ..settings.clone() };
        let fingerprint = Fingerprint::new(KIND.name)
            .with_json(&(REVISION, settings, &inputs.fingerprint, &inputs.users, clients, encoder))
            .with(&context);
        Ok(NewPart { check: KIND.name, fingerprint: fingerprint.finish(), total: inputs.users.len(), context })
    }

    fn cost(&self, setting: &Setting<'_>) -> Result<Costs> {
        let settings = settings(setting.plan)?;
        let narrations = (setting.inputs.users.len() * settings.narrations_per_case()) as f64;
        Ok(settings
            .narrators
            .iter()
            .map(|name| (name.clone(), setting.clients.narration_cost(name) * narrations))
            .collect())
    }

    fn queries(&self, setting: &Setting<'_>, model: &dyn Recommender) -> Result<usize> {
        let (settings, histories) = (settings(setting.plan)?, &setting.inputs.histories);
        let lengths = setting.inputs.users.iter().filter_map(|user| Some(histories.of(user)?.events.len()));
        Ok(lengths.map(|length| settings.queries_per_case(model, length)).sum())
    }

    fn run(&self, setting: &Setting<'_>, runner: Runner<'_>) -> Result<()> {
        let (settings, inputs) = (settings(setting.plan)?, setting.inputs);
        let narrators = settings.narrators.iter().map(|name| Ok((name.clone(), setting.clients.narrator(name)?)));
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
}
