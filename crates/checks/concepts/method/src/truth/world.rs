//! A structural causal model (Pearl 2009): sampling, interventions, and counterfactuals with the noise held.

use rand::Rng;
use whyso_core::{Random, Result};

use super::{ConceptFile, WorldFile};
use crate::graph::{Equation, Graph, Node, cuts_for, ensure, place, standard_normal};

const USUAL_NOISE: f64 = 0.5;

#[derive(Clone, Debug)]
pub struct World {
    file: WorldFile,
    graph: Graph,
    equations: Vec<Equation>,
}

/// The parent in a weight's key, and the one value of it that the weight is for.
fn split(key: &str) -> (&str, Option<&str>) {
    key.split_once('=').map_or((key, None), |(parent, value)| (parent.trim(), Some(value.trim())))
}

fn equation(graph: &Graph, node: &Node, file: &ConceptFile) -> Result<Equation> {
    let ConceptFile { name, values, shares, cuts, weights, intercept, noise, phrases } = file;
    let numbers = shares.iter().chain(cuts).chain(weights.values()).chain(noise).chain([intercept]);
    let must = |holds: bool, what: &str, hint: &str| ensure(holds, format!("\"{name}\" has {what}."), hint);
    must(numbers.clone().all(|number| number.is_finite()), "a number that is not finite", "Correct it.")?;
    must(noise.is_none_or(|noise| noise >= 0.0), "`noise` below 0", "Give a standard deviation.")?;
    must(shares.is_empty() || cuts.is_empty(), "both `shares` and `cuts`", "Give one of them.")?;
    must(shares.is_empty() || *noise != Some(0.0), "`shares` but no noise", "Give `noise` above 0, or `cuts`.")?;
    let is_whole = (shares.iter().sum::<f64>() - 1.0).abs() < 0.02 && shares.iter().all(|&share| share >= 0.0);
    let fits = shares.is_empty() || (shares.len() == values.len() && is_whole);
    must(fits, "`shares` that do not fit", "Give one for each value, adding up to 1.")?;
    let fits = cuts.is_empty() || (cuts.len() + 1 == values.len() && cuts.is_sorted());
    must(fits, "`cuts` that do not fit", "Give one fewer than it has values, lowest first.")?;
    for value in phrases.keys() {
        place(&format!("value of {name}"), value, values)?;
    }

    let mut terms: Vec<_> = node.parents.iter().map(|&at| (at, vec![0.0; graph.nodes[at].values.len()])).collect();
    for (parent, addends) in &mut terms {
        for (key, weight) in weights.iter().filter(|(key, _)| split(key).0 == graph.nodes[*parent].name) {
            match split(key).1 {
                Some(value) => addends[graph.value(*parent, value)?] += weight,
                None => addends.iter_mut().zip(0..).for_each(|(addend, step)| *addend += weight * f64::from(step)),
            }
        }
    }
    let (cuts, usual) = match () {
        () if !cuts.is_empty() => (cuts.clone(), 1.0),
        () if !shares.is_empty() => (cuts_for(shares).iter().map(|cut| cut * noise.unwrap_or(1.0)).collect(), 1.0),
        () if weights.is_empty() && noise.is_none() && *intercept == 0.0 => (cuts_for(&vec![1.0; values.len()]), 1.0),
        () => ((1..values.len()).map(|value| value as f64 - 0.5).collect(), USUAL_NOISE),
    };
    Ok(Equation { intercept: *intercept, terms, noise: noise.unwrap_or(usual), cuts })
}

impl World {
    pub fn new(file: WorldFile) -> Result<Self> {
        ensure(!file.outcome.is_empty(), "The world names no `outcome`.", "Name the concept that a model predicts.")?;
        let names: Vec<&String> = file.concept.iter().map(|concept| &concept.name).collect();
        let node = |concept: &ConceptFile| {
            let parents = concept.weights.keys().map(|key| place("concept", split(key).0, &names));
            let mut parents = parents.collect::<Result<Vec<_>>>()?;
            parents.sort_unstable();
            parents.dedup();
            Ok(Node { name: concept.name.clone(), values: concept.values.clone(), parents })
        };
        let graph = Graph::new(file.concept.iter().map(node).collect::<Result<_>>()?, &file.outcome)?;
        let equations = graph.nodes.iter().zip(&file.concept).map(|(node, concept)| equation(&graph, node, concept));
        Ok(Self { equations: equations.collect::<Result<_>>()?, graph, file })
    }

    pub fn file(&self) -> &WorldFile {
        &self.file
    }

    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// One person's noise.
    pub fn draw(&self, random: &mut Random) -> Vec<f64> {
        self.equations.iter().map(|_| standard_normal(random)).collect()
    }

    /// The values that follow from this noise, with one concept `set` to a value if that is given.
    pub fn values(&self, noise: &[f64], set: Option<(usize, usize)>) -> Vec<usize> {
        let mut values = vec![0; noise.len()];
        for &node in &self.graph.order {
            let forced = set.filter(|&(concept, _)| concept == node);
            values[node] = forced.map_or_else(|| self.equations[node].value(&values, noise[node]), |(_, value)| value);
        }
        values
    }

    /// Any of a concept's values but `own`, each as likely.
    pub(super) fn other_value(&self, concept: usize, own: usize, random: &mut Random) -> usize {
        let size = self.graph.nodes[concept].values.len();
        (own + random.random_range(1..size)) % size
    }

    /// For each concept, the mean L1 change of the one-hot outcome when it is set to another value.
    pub fn true_sensitivity(&self, people: usize, random: &mut Random) -> Vec<(usize, f64)> {
        let (mut moved, outcome) = (vec![0_u32; self.equations.len()], self.graph.outcome);
        for _ in 0..people {
            let noise = self.draw(random);
            let values = self.values(&noise, None);
            for concept in self.graph.concepts() {
                let set = (concept, self.other_value(concept, values[concept], random));
                moved[concept] += u32::from(self.values(&noise, Some(set))[outcome] != values[outcome]);
            }
        }
        self.graph.concepts().map(|concept| (concept, 2.0 * f64::from(moved[concept]) / people as f64)).collect()
    }
}
