//! The answer key: where texts and their true counterfactuals come from. Explainers name nothing in here.

mod diagram;
mod file;
mod fitting;
mod folds;
mod pairs;
mod renderer;
mod sheet;
mod simulation;
mod statements;
mod tokens;
mod world;

use std::collections::HashSet;

use whyso_core::{Cache, Outcome, Progress, Result, Seed};

pub use self::{
    diagram::Diagram,
    file::{BUILT_IN_WORLDS, ConceptFile, WorldFile},
    pairs::Pairs,
    sheet::Sheet,
    simulation::Simulation,
    world::World,
};
use crate::{
    graph::{Change, Graph, Values, refuse},
    models::Labelled,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Split {
    /// Trains the explained model.
    Training,
    /// All that explainers learn from.
    Pool,
    Test,
}

impl Split {
    const ALL: [Self; 3] = [Self::Training, Self::Pool, Self::Test];

    fn name(self) -> &'static str {
        ["training", "pool", "test"][self as usize]
    }
}

/// What texts must not share between the pool and the test split: pairs of a kind, such as "persona", and an id.
type Origins = Vec<(&'static str, String)>;

/// A pool that shares originals, personas or templates with the test split holds the answers.
fn refuse_leaks(pool: impl Iterator<Item = Origins>, test: impl Iterator<Item = Origins>) -> Result<()> {
    let test: HashSet<_> = test.flatten().collect();
    let mut leaks = pool.filter_map(|origins| origins.into_iter().find(|origin| test.contains(origin)));
    let Some((kind, id)) = leaks.next() else { return Ok(()) };
    let (count, id): (usize, String) = (leaks.count() + 1, id.chars().take(80).collect());
    Err(refuse(
        format!("The pool leaks: {count} of its texts share something with the test split, such as the {kind} {id:?}."),
        format!("Explainers could look up the answers there. Keep all the texts of one {kind} in one split."),
    ))
}

/// A text, before or after a change.
#[derive(Clone, Debug, PartialEq)]
pub struct Version {
    pub text: Outcome<String>,
    pub values: Values,
}

/// A test text with its true counterfactuals.
#[derive(Clone, Debug, PartialEq)]
pub struct Trial {
    /// The original that it comes from.
    pub source: String,
    /// Which of the pools its explainers learn from.
    pub fold: usize,
    pub original: Version,
    pub edits: Vec<(Change, Version)>,
}

#[derive(Clone)]
pub enum Truth {
    Simulated(Box<Simulation>),
    Pairs(Pairs),
}

impl Truth {
    pub fn graph(&self) -> &Graph {
        match self {
            Self::Simulated(simulation) => simulation.world.graph(),
            Self::Pairs(pairs) => &pairs.graph,
        }
    }

    /// The outcome's values. Pairs without labels have none.
    pub fn known_classes(&self) -> &[String] {
        match self {
            Self::Pairs(pairs) if !pairs.has_labels() => &[],
            _ => self.graph().classes(),
        }
    }

    pub fn cases(&self) -> Vec<String> {
        match self {
            Self::Simulated(simulation) => (1..=simulation.texts).map(|number| number.to_string()).collect(),
            Self::Pairs(pairs) => pairs.cases(),
        }
    }

    /// The texts of the training split or of the pool.
    pub fn texts(&self, split: Split, cache: &dyn Cache, seed: Seed, progress: &dyn Progress) -> Result<Vec<Labelled>> {
        match self {
            Self::Simulated(simulation) => simulation.write_split(split, cache, seed, progress),
            Self::Pairs(pairs) => Ok(pairs.texts(split)),
        }
    }

    /// One for each fold. A world has one.
    pub(crate) fn pools(&self, cache: &dyn Cache, seed: Seed, progress: &dyn Progress) -> Result<Vec<Vec<Labelled>>> {
        match self {
            Self::Simulated(_) => Ok(vec![self.texts(Split::Pool, cache, seed, progress)?]),
            Self::Pairs(pairs) => Ok(pairs.pools()),
        }
    }

    /// What kind of text they all are. Empty if that is not known.
    pub(crate) fn genre(&self) -> &str {
        match self {
            Self::Simulated(simulation) => &simulation.world.file().genre,
            Self::Pairs(_) => "",
        }
    }

    /// The original that a test text comes from, and the text's own values. No text is written for this.
    /// `seed` is the one that the check is prepared with.
    pub fn original(&self, case: &str, seed: Seed) -> Result<(String, Values)> {
        match self {
            Self::Simulated(simulation) => Ok((case.into(), simulation.values(case, Self::seed(seed))?)),
            Self::Pairs(pairs) => pairs.trial(case, None).map(|trial| (trial.source, trial.original.values)),
        }
    }

    /// The seed of the texts, from the one that the check is prepared with.
    pub(crate) fn seed(seed: Seed) -> Seed {
        seed.child("truth")
    }

    /// With the changes that the audit tries, or else with only the `wanted` concept set to the wanted value.
    pub fn trial(&self, case: &str, wanted: Option<(usize, usize)>, seed: Seed) -> Result<Trial> {
        match self {
            Self::Simulated(simulation) => simulation.trial(case, wanted, seed),
            Self::Pairs(pairs) => pairs.trial(case, wanted),
        }
    }
}
