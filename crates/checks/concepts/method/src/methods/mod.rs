//! The explainers, one file for each kind. All that they are ever given is a [`AuxiliaryModels`], the pool and a
//! [`Question`]: no equation, noise, renderer or other test text is among those.

mod cf_gen;
mod concept_shap;
mod group_mean;
mod leace;
mod matching;
mod method;
mod pool;
mod propagate;
mod surface;

use std::sync::Arc;

use whyso_core::{Cache, Error, Outcome, Progress, Result, Seed};

use self::{
    cf_gen::Editor,
    group_mean::GroupMean,
    leace::Leace,
    matching::{Approx, Nearest, PoolMean, Space},
    pool::{Pool, Predictor},
    propagate::Propagate,
};
pub use self::{leace::Eraser, matching::MATCHES, method::Method};
use crate::{
    graph::{Change, Graph},
    models::{Labelled, Llm, Reader, Reading, TrainingSet, Tuner},
};

/// The models that explainers may use, beside the explained one.
#[derive(Clone)]
pub struct AuxiliaryModels {
    /// Makes the concept predictors, and the encoder of `ft-match`.
    pub tuner: Arc<dyn Tuner>,
    pub sentence_encoder: Option<Arc<dyn Reader>>,
    pub pretrained_encoder: Option<Arc<dyn Reader>>,
    pub editor: Option<Llm>,
    /// How many of the nearest texts matching takes.
    pub matches: usize,
}

/// What would these changes do to the model's answer for this text?
pub struct Question<'a> {
    pub text: &'a str,
    /// What the explained model makes of the text.
    pub reading: &'a Reading,
    pub changes: &'a [Change],
}

#[derive(Clone, Debug, PartialEq)]
pub struct Estimate {
    pub effect: Vec<f64>,
    /// The nearest match, or the edited text.
    pub evidence: Option<String>,
}

impl From<Vec<f64>> for Estimate {
    fn from(effect: Vec<f64>) -> Self {
        Self { effect, evidence: None }
    }
}

/// One for each change of a question.
pub type Estimates = Vec<Outcome<Estimate>>;

/// For each node, the predicted probability of each of its values.
type Guess = Vec<Vec<f64>>;

trait Explainer: Send + Sync {
    /// `guess` is there if the method says that it predicts concepts.
    fn explain(&self, question: &Question<'_>, guess: &Guess, seed: Seed) -> Result<Estimates>;
}

/// A method that can't work on this model or pool.
struct Unavailable(&'static str);

impl Explainer for Unavailable {
    fn explain(&self, question: &Question<'_>, _: &Guess, _: Seed) -> Result<Estimates> {
        Ok(vec![Outcome::unscored(self.0); question.changes.len()])
    }
}

fn or_unavailable<E: Explainer + 'static>(made: Result<E, &'static str>) -> Box<dyn Explainer> {
    match made {
        Ok(explainer) => Box::new(explainer),
        Err(reason) => Box::new(Unavailable(reason)),
    }
}

pub struct Explainers {
    local: Vec<(Method, Box<dyn Explainer>)>,
    predictor: Option<Predictor>,
    /// What `concept-shap` makes of each concept.
    pub shapley: Option<Outcome<Vec<(usize, f64)>>>,
}

impl Explainers {
    pub fn prepare(
        methods: &[Method],
        auxiliary: &AuxiliaryModels,
        (graph, model, texts): (&Graph, &Arc<dyn Reader>, Vec<Labelled>),
        cache: &dyn Cache,
        seed: Seed,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let pool = Arc::new(Pool::new(graph, &**model, texts, cache, progress)?);
        let predicts = methods.iter().any(|method| method.predicts_concepts());
        let predictor =
            predicts.then(|| Predictor::new(&pool, &*auxiliary.tuner, cache, seed.child("concepts"), progress));
        let predictor = predictor.transpose()?;
        let guesses = predictor.as_ref().map(|predictor| predictor.of_pool(&pool, cache, progress)).transpose()?;
        let guesses = guesses.unwrap_or_default();

        let mut local = Vec::new();
        for &method in methods {
            progress.step(&format!("Preparing {}", method.name()), 0, 0)?;
            let lacking = || Error::internal(format!("{} was given no model", method.name()));
            let nearest = |encoder: Option<Arc<dyn Reader>>| -> Result<Box<dyn Explainer>> {
                let encoder = encoder.ok_or_else(lacking)?;
                let places = pool.read_by(&*encoder, cache, progress)?.into_iter().map(|reading| reading.states);
                Ok(Box::new(Nearest::new(pool.clone(), Space::Encoder(encoder), places, auxiliary.matches)))
            };
            let explainer: Box<dyn Explainer> = match method {
                Method::FtMatch => match TrainingSet::about(graph, &[graph.outcome], &pool.texts) {
                    training_set if training_set.rows.is_empty() => {
                        Box::new(Unavailable("no text of the pool has a label"))
                    }
                    training_set => {
                        nearest(Some(auxiliary.tuner.tune(&training_set, cache, seed.child("encoder"), progress)?))?
                    }
                },
                Method::StMatch => nearest(auxiliary.sentence_encoder.clone())?,
                Method::PtMatch => nearest(auxiliary.pretrained_encoder.clone())?,
                Method::Convecs => {
                    let places = guesses.iter().map(|guess| pool.concept_vector(guess));
                    Box::new(Nearest::new(pool.clone(), Space::Concepts, places, auxiliary.matches))
                }
                Method::Approx => Box::new(Approx::new(pool.clone(), &guesses, auxiliary.matches)),
                Method::GroupMean => Box::new(GroupMean(pool.clone())),
                Method::PoolMean => Box::new(PoolMean(pool.clone())),
                Method::Propagate => or_unavailable(Propagate::new(pool.clone(), &guesses)),
                Method::Leace => or_unavailable(Leace::new(&pool)),
                Method::ConceptShap => continue,
                Method::CfGen | Method::CfGenConcepts | Method::CfGenConfounders | Method::CfGenMediators => {
                    let llm = auxiliary.editor.clone().ok_or_else(lacking)?;
                    Box::new(Editor { method, llm, graph: graph.clone(), model: model.clone() })
                }
            };
            local.push((method, explainer));
        }
        let shapley =
            methods.contains(&Method::ConceptShap).then(|| concept_shap::importance(&pool, seed.child("shapley")));
        Ok(Self { local, predictor, shapley })
    }

    /// Those that estimate single changes.
    pub fn local_methods(&self) -> impl Iterator<Item = Method> {
        self.local.iter().map(|(method, _)| *method)
    }

    /// In the order of [`Self::local_methods`].
    pub fn explain(&self, question: &Question<'_>, seed: Seed) -> Result<Vec<Estimates>> {
        let guess = self.predictor.as_ref().map(|predictor| predictor.of_text(question.text)).transpose()?;
        let guess = guess.unwrap_or_default();
        self.local
            .iter()
            .map(|(method, explainer)| explainer.explain(question, &guess, seed.child(method.name())))
            .collect()
    }
}

/// A change's own stream, so that its estimate does not depend on what else is asked.
fn seed_of(change: Change, seed: Seed) -> Seed {
    seed.child(format!("{} {}", change.concept, change.to))
}
