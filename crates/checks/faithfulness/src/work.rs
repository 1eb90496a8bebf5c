//! What a run of the check depends on, what it costs, and how it is assembled.

use std::sync::Arc;

use whyso_audit::{Context, Costs, Runner, Setting, Work};
use whyso_core::{Fingerprint, Recommender, Result, Subject};
use whyso_faithfulness::{Faithfulness, NarratorSource};
use whyso_models::{Source, judge_label, sample_seed, standings};
use whyso_narrators::{RulesJudge, RulesNarrator};
use whyso_project::NewPart;

use crate::{
    KIND,
    plan::{labelled, settings},
};

/// Raise this when a change would alter stored results, so that old and new cases are never mixed.
const REVISION: u32 = 3;

/// It reads nothing beside the recommender's inputs.
pub(crate) struct OfUsers;

impl Work for OfUsers {
    fn part(&self, setting: &Setting<'_>) -> Result<NewPart> {
        let (settings, inputs) = (settings(setting.plan)?, setting.inputs);
        let standings =
            standings(setting.plan, &Vec::from_iter(settings.judges().cloned()), &setting.clients, &inputs.catalogue)?;
        let (context, subjects) = (Context::with_judges(inputs, standings)?, &inputs.subjects);
        let clients: Vec<_> =
            settings.narrators.iter().chain(settings.judges()).map(|name| setting.clients.identity(name)).collect();
        let fingerprint = Fingerprint::new(KIND.name)
            .with_json(&(REVISION, labelled(settings), &inputs.fingerprint, subjects, clients))
            .with(&context);
        Ok(NewPart { check: KIND.name, fingerprint: fingerprint.finish(), total: subjects.len(), context })
    }

    /// A judge is shown up to 40 items for each narrative, and as many of another user's.
    fn cost(&self, setting: &Setting<'_>) -> Result<Costs> {
        let (settings, inputs) = (settings(setting.plan)?, setting.inputs);
        let subjects = &inputs.subjects;
        let shown =
            |subject: &Subject| inputs.histories.of(&subject.user).map_or(0, |history| history.events.len().min(40));
        let (cases, items) =
            (subjects.len() as f64, subjects.iter().map(shown).sum::<usize>() as f64 / subjects.len() as f64);
        let methods = if matches!(inputs.source, Source::None) { 0.0 } else { settings.methods.len() as f64 };
        let narrators = settings
            .narrators
            .iter()
            .map(|name| (name.clone(), setting.clients.narration_cost(name) * (cases * methods)));
        let judges = settings.judges().map(|name| {
            let of_sets =
                setting.clients.grading_cost(name, 2.0 * items) * (cases * methods * settings.narrators.len() as f64);
            (
                name.clone(),
                of_sets + setting.clients.grading_cost(name, 41.0) * (cases * setting.plan.logs().count() as f64),
            )
        });
        Ok(narrators.chain(judges).collect())
    }

    /// Beside the searches: random sets and orders, the curves' points, and removing what each sentence names.
    fn queries(&self, setting: &Setting<'_>, model: &dyn Recommender) -> Result<usize> {
        let (settings, inputs) = (settings(setting.plan)?, setting.inputs);
        let curves = if settings.fidelity { 33 } else { 0 };
        let beside = 8 + curves + 9 * settings.narrators.len() * settings.judges().count();
        let of_case = |subject: &Subject| {
            let length = inputs.histories.of(&subject.user).map_or(0, |history| history.events.len());
            let searches = settings.methods.iter().map(|method| method.usual_queries(model, length, settings.goal()));
            17 + curves + searches.filter(|&queries| queries > 0).map(|queries| queries + beside).sum::<usize>()
        };
        Ok(inputs.subjects.iter().map(of_case).sum())
    }

    fn run(&self, setting: &Setting<'_>, runner: Runner<'_>) -> Result<()> {
        let (settings, inputs, clients) = (settings(setting.plan)?, setting.inputs, &setting.clients);
        let voice = |name: &String| match setting.plan.logs().position(|(log, ..)| log == name) {
            Some(place) => Ok(NarratorSource::Log(place)),
            None => clients.narrator(name).map(NarratorSource::Live),
        };
        let catalogue = || inputs.catalogue.clone();
        runner.run(&Faithfulness {
            settings: labelled(settings),
            model: (!matches!(inputs.source, Source::None)).then(|| setting.model()).transpose()?,
            timelines: inputs.timelines.clone(),
            catalogue: catalogue(),
            subjects: inputs.subjects.clone(),
            narrators: settings.narrators.iter().map(|name| Ok((name.clone(), voice(name)?))).collect::<Result<_>>()?,
            rules: (Arc::new(RulesNarrator::new(catalogue())), Arc::new(RulesJudge::new(catalogue()))),
            seed: inputs.seed.child(KIND.name).child("observe"),
            sample_seed: sample_seed(inputs.seed),
            judges: settings
                .judges()
                .map(|name| Ok((judge_label(name), clients.judge(name)?)))
                .collect::<Result<_>>()?,
        })
    }
}
