//! What the plan form offers, and the worlds that it shows and edits.

use std::path::Path;

use whyso_concepts::{BUILT_IN_WORLDS, Method, Truth, World, WorldFile};
use whyso_core::{Choice, Result, Seed};
use whyso_project::Guard;

use crate::{
    material::truth,
    plan::ConceptsPlan,
    requests::{ConceptChoices, WorldView},
};

/// Enough for two decimals, give or take one.
const PEOPLE: usize = 20_000;

pub(crate) fn choices() -> ConceptChoices {
    let world = |(name, _): (&str, &str)| Some(Choice::new(name, &WorldFile::built_in(name)?.title));
    ConceptChoices {
        blank: ConceptsPlan::default(),
        worlds: BUILT_IN_WORLDS.into_iter().filter_map(world).collect(),
        models: vec![
            Choice::new(ConceptsPlan::NETWORK, "A small network on words, trained here in seconds."),
            Choice::new(ConceptsPlan::LOGISTIC, "A logistic regression on words. It has no states to erase."),
            Choice::new(ConceptsPlan::FINE_TUNED, "The encoder to fine-tune, trained on the labels. It needs Python."),
        ],
        methods: Method::ALL.map(|(_, name, description)| Choice::new(name, description)).into(),
    }
}

fn view(world: &World, notes: Vec<String>) -> WorldView {
    let mut sensitivity = vec![None; world.graph().nodes.len()];
    for (concept, size) in world.true_sensitivity(PEOPLE, &mut Seed::new(0).random()) {
        sensitivity[concept] = Some(size);
    }
    WorldView { file: Some(world.file().clone()), graph: world.graph().clone(), sensitivity, notes }
}

pub(crate) fn view_of_plan(table: &ConceptsPlan) -> Result<WorldView> {
    let mut notes = Vec::new();
    Ok(match truth(table, Seed::new(0), &mut notes)?.1 {
        Truth::Simulated(simulation) => view(&simulation.world, notes),
        Truth::Pairs(pairs) => WorldView { file: None, graph: pairs.graph, sensitivity: Vec::new(), notes },
    })
}

pub(crate) fn view_of_file(file: WorldFile) -> Result<WorldView> {
    Ok(view(&World::new(file)?, Vec::new()))
}

pub(crate) fn save_world(file: WorldFile, project: Option<&Path>, path: &Path) -> Result<()> {
    let guard = Guard::of_any(project)?.replacing(|text| WorldFile::parse(text).and_then(World::new).is_ok());
    guard.write_bytes(path, World::new(file)?.file().to_toml()?.as_bytes())
}
