//! The concept check: does an explanation name the real causes? After Toker, Calderon, Amosy and
//! Reichart, *LIBERTy* (arXiv 2601.10700).
//!
//! A case is one test text. Setting a concept in its causal world, or a person's edit, gives the true
//! counterfactual, and so the true effect on the explained model. Explainers estimate that effect from
//! the text and a pool of others alone. `truth` holds the answer key, and `methods` may not name it.
//! Internal to Whyso.

mod claims;
mod grading;
mod graph;
mod methods;
mod models;
mod observing;
mod rows;
mod summary;
mod truth;

use std::{collections::BTreeSet, sync::Arc};

use whyso_core::{Cache, Experiment, Finding, Metric, Observations, Observed, Outcome, Progress, Result, Seed, Series};
pub use whyso_learn::linear::{Link, dot};

pub use self::{
    claims::{Claim, Claimed, ClaimedEffect},
    grading::{Distance, chance_of_order, most},
    graph::{Change, Graph, Node},
    methods::{AuxiliaryModels, Eraser, MATCHES, Method},
    models::{
        Labelled, Llm, Reader, Reading, SmallNetwork, TrainingSet, Tuner, WordRegression, ZeroShot, chances_by_head,
    },
    rows::{EditRow, EstimateRow, Setup, TextRow},
    truth::{BUILT_IN_WORLDS, ConceptFile, Diagram, Pairs, Sheet, Simulation, Split, Trial, Truth, World, WorldFile},
};
use self::{graph::ensure, methods::Explainers, models::Remembered, observing::Graded};

#[derive(Clone)]
pub enum Source {
    /// Trained on the training split's labels.
    Learned(Arc<dyn Tuner>),
    Given(Arc<dyn Reader>),
}

#[derive(Clone)]
pub struct Explained {
    pub name: String,
    pub classes: Vec<String>,
    pub source: Source,
}

pub struct Concepts {
    pub title: String,
    pub truth: Truth,
    /// The first is explained. Of the others only the sensitivity is measured.
    pub models: Vec<Explained>,
    pub methods: Vec<Method>,
    pub auxiliary: AuxiliaryModels,
    pub claims: Vec<(String, Claimed)>,
}

pub struct Shared {
    models: Vec<Arc<dyn Reader>>,
    /// Those of each fold.
    explainers: Vec<Explainers>,
    first_case: Option<String>,
    /// A case's seeds come from these, so that a change tried by hand gives what the audit would have.
    /// Neither can be worked out from the other.
    truth_seed: Seed,
    explainer_seed: Seed,
}

impl Concepts {
    /// Sets one concept of a test text. With real pairs there is an edit only if someone made it.
    pub fn try_change(
        &self,
        shared: &Shared,
        case: &str,
        concept: &str,
        to: &str,
    ) -> Result<(Vec<EditRow>, Vec<EstimateRow>)> {
        let graph = self.truth.graph();
        let concept = graph.concept(concept)?;
        let (_, edits, estimates) = Graded::new(self, shared, case, Some((concept, graph.value(concept, to)?)))?.rows();
        Ok((edits, estimates))
    }

    /// Readers that are not tuned serve every fold, and read each text once.
    fn prepare_explainers(
        &self,
        (model, pools): (&Arc<dyn Reader>, Vec<Vec<Labelled>>),
        cache: &dyn Cache,
        seed: Seed,
        progress: &dyn Progress,
    ) -> Result<Vec<Explainers>> {
        let (mut model, mut auxiliary, mut methods) = (model.clone(), self.auxiliary.clone(), self.methods.clone());
        methods.extend((!methods.contains(&Method::PoolMean)).then_some(Method::PoolMean));
        if pools.len() > 1 {
            let texts = Vec::from_iter(BTreeSet::from_iter(pools.iter().flatten().map(|row| row.text.as_str())));
            let encoders = auxiliary.sentence_encoder.iter_mut().chain(&mut auxiliary.pretrained_encoder);
            for reader in encoders.chain([&mut model]) {
                *reader = Arc::new(Remembered::new(reader.clone(), &texts, cache, progress)?);
            }
        }
        let prepare = |pool| {
            let seen = (self.truth.graph(), &model, pool);
            let explainers = Explainers::prepare(&methods, &auxiliary, seen, cache, seed, progress);
            // It gives one ranking for the whole audit, from the first pool.
            methods.retain(|&method| method != Method::ConceptShap);
            explainers
        };
        pools.into_iter().map(prepare).collect()
    }

    /// What is said of whole concepts is the same for every text.
    fn observe_rankings(&self, shared: &Shared, observed: &mut Observed) {
        let graph = self.truth.graph();
        let shapley = shared.explainers[0].shapley.iter().map(|values| (Method::ConceptShap.name(), values.clone()));
        let claimed = self.claims.iter().map(|(name, claim)| (name.as_str(), Outcome::Scored(claim.ranking())));
        for (name, ranking) in shapley.chain(claimed) {
            let mut observe = |at: usize, value| {
                let series = Series { group: Some(graph.nodes[at].name.clone()), ..Series::about("method", name) };
                observed.observe(&series, "importance", value);
            };
            match ranking.into_value() {
                Ok(values) => values.into_iter().for_each(|(at, value)| observe(at, Outcome::Scored(value))),
                Err(lack) => graph.concepts().for_each(|at| observe(at, lack.clone())),
            }
        }
    }
}

impl Experiment for Concepts {
    const NAME: &'static str = "concepts";
    const METRICS: &'static [Metric] = grading::METRICS;

    type Shared = Shared;

    fn prepare(&self, cache: &dyn Cache, seed: Seed, progress: &dyn Progress) -> Result<Shared> {
        let (graph, truth_seed) = (self.truth.graph(), Truth::seed(seed));
        let pools = self.truth.pools(cache, truth_seed, progress)?;
        let learns = self.models.iter().any(|model| matches!(model.source, Source::Learned(_)));
        let training = learns.then(|| self.truth.texts(Split::Training, cache, truth_seed, progress)).transpose()?;
        let training_set = TrainingSet::about(graph, &[graph.outcome], &training.unwrap_or_default());
        ensure(
            !learns || !training_set.rows.is_empty(),
            "No training text has a label.",
            "Give some, or name a model of your own.",
        )?;
        let ready = |model: &Explained| match &model.source {
            Source::Learned(tuner) => tuner.tune(&training_set, cache, seed.child("model"), progress),
            Source::Given(reader) => Ok(reader.clone()),
        };
        let models = self.models.iter().map(ready).collect::<Result<Vec<_>>>()?;

        let explainer_seed = seed.child("explainers");
        let explainers = self.prepare_explainers((&models[0], pools), cache, explainer_seed, progress)?;
        Ok(Shared { models, explainers, first_case: self.cases().into_iter().next(), truth_seed, explainer_seed })
    }

    fn cases(&self) -> Vec<String> {
        self.truth.cases()
    }

    fn observe(&self, shared: &Shared, case: &str, seed: Seed) -> Result<Observed> {
        let graded = Graded::new(self, shared, case, None)?;
        let (text, edits, estimates) = graded.rows();
        let title = text.label.clone().unwrap_or_else(|| "No label".into());
        let mut observed = Observed { title, source: graded.trial.source.clone(), ..Observed::default() };
        graded.observe_methods(&mut observed);
        self.observe_rankings(shared, &mut observed);
        graded.observe_models(shared, seed, &mut observed)?;
        if shared.first_case.as_deref() == Some(case) {
            let Explained { name, classes, .. } = self.models[0].clone();
            let (title, genre) = (self.title.clone(), self.truth.genre().into());
            let setup = Setup { title, genre, graph: self.truth.graph().clone(), model: name, classes };
            observed.record(Setup::TABLE, &setup);
        }
        observed.record(TextRow::TABLE, &text);
        edits.iter().for_each(|row| observed.record(EditRow::TABLE, row));
        estimates.iter().for_each(|row| observed.record(EstimateRow::TABLE, row));
        Ok(observed)
    }

    fn summarise(observations: &Observations, seed: Seed) -> Vec<Finding> {
        summary::summarise(observations, seed)
    }
}
