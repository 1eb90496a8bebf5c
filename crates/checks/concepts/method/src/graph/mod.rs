//! Which concepts there are, and which causes which. A graph holds no equation, so explainers may see it.

mod equation;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_core::{Error, Result};

pub(crate) use self::equation::{Equation, cuts_for, standard_normal};

const MOST_CONCEPTS: usize = 32;
pub(crate) const MOST_VALUES: usize = 20;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(rename = "ConceptNode")]
pub struct Node {
    pub name: String,
    pub values: Vec<String>,
    pub parents: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(rename = "ConceptGraph")]
pub struct Graph {
    pub nodes: Vec<Node>,
    /// The node that a model predicts. No text states it, and it is never set.
    pub outcome: usize,
    /// The nodes, each after its parents.
    pub order: Vec<usize>,
}

/// The place of each node's value, where it is known.
pub type Values = Vec<Option<usize>>;

/// One concept, set from one value to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Change {
    pub concept: usize,
    pub from: usize,
    pub to: usize,
}

pub(crate) fn refuse(message: impl Into<String>, hint: impl Into<String>) -> Error {
    Error::bad_file(message, hint)
}

pub(crate) fn ensure(holds: bool, message: impl Into<String>, hint: impl Into<String>) -> Result<()> {
    if holds { Ok(()) } else { Err(refuse(message, hint)) }
}

/// The place of a name among `names`, or a refusal that lists them.
pub(crate) fn place(what: &str, name: &str, names: &[impl AsRef<str>]) -> Result<usize> {
    names.iter().position(|known| known.as_ref() == name).ok_or_else(|| {
        let names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
        refuse(format!("There is no {what} called \"{name}\"."), format!("The choices are: {}.", names.join(", ")))
    })
}

/// The concept in what [`Graph::label`] gave.
pub(crate) fn concept_of(label: &str) -> &str {
    label.split(':').next().unwrap_or(label)
}

impl Graph {
    pub fn new(nodes: Vec<Node>, outcome: &str) -> Result<Self> {
        ensure(
            (2..=MOST_CONCEPTS).contains(&nodes.len()),
            format!("The concepts and the outcome number {}.", nodes.len()),
            format!("Give from 2 to {MOST_CONCEPTS}."),
        )?;
        for (at, Node { name, values, .. }) in nodes.iter().enumerate() {
            let is_plain = !name.trim().is_empty() && !name.contains([':', '=']);
            ensure(is_plain, format!("A concept can't be called \"{name}\"."), "Give it a name without : or =.")?;
            let is_new = nodes[..at].iter().all(|other| other.name != *name);
            ensure(is_new, format!("Two concepts are called \"{name}\"."), "Name each once.")?;
            ensure(
                (2..=MOST_VALUES).contains(&values.len()),
                format!("\"{name}\" has {} value{}.", values.len(), if values.len() == 1 { "" } else { "s" }),
                format!("A concept needs from 2 to {MOST_VALUES}. Leave it out, or group its values."),
            )?;
            let is_distinct = (0..values.len()).all(|at| !values[at].is_empty() && !values[..at].contains(&values[at]));
            ensure(is_distinct, format!("\"{name}\" has an empty or repeated value."), "Name each value once.")?;
        }
        let names: Vec<&str> = nodes.iter().map(|node| node.name.as_str()).collect();
        let parents: Vec<&[usize]> = nodes.iter().map(|node| node.parents.as_slice()).collect();
        Ok(Self { outcome: place("concept", outcome, &names)?, order: sorted(&names, &parents)?, nodes })
    }

    /// Every node but the outcome.
    pub fn concepts(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.nodes.len()).filter(|&node| node != self.outcome)
    }

    pub fn classes(&self) -> &[String] {
        &self.nodes[self.outcome].values
    }

    pub fn concept(&self, name: &str) -> Result<usize> {
        let (places, names): (Vec<usize>, Vec<&String>) = self.concepts().map(|at| (at, &self.nodes[at].name)).unzip();
        Ok(places[place("concept", name, &names)?])
    }

    pub fn value(&self, concept: usize, name: &str) -> Result<usize> {
        place(&format!("value of {}", self.nodes[concept].name), name, &self.nodes[concept].values)
    }

    /// Each after its parents.
    pub fn descendants(&self, node: usize) -> Vec<usize> {
        let mut found = Vec::new();
        for &other in &self.order {
            if self.nodes[other].parents.iter().any(|parent| *parent == node || found.contains(parent)) {
                found.push(other);
            }
        }
        found
    }

    /// "education: bachelor → master".
    pub fn label(&self, change: Change) -> String {
        let Node { name, values, .. } = &self.nodes[change.concept];
        format!("{name}: {} → {}", values[change.from], values[change.to])
    }

    /// A node's name as it stands in a sentence.
    pub(crate) fn words(&self, node: usize) -> String {
        self.nodes[node].name.replace('_', " ")
    }
}

/// The nodes, each after its parents. A cycle is refused by name.
pub(crate) fn sorted(names: &[&str], parents: &[&[usize]]) -> Result<Vec<usize>> {
    let mut order = Vec::new();
    while let Some(first) = (0..names.len()).find(|node| !order.contains(node)) {
        // Climbs to a node whose parents are all placed, or comes round to where it has been.
        let mut path = vec![first];
        while let Some(&parent) = parents[path[path.len() - 1]].iter().find(|parent| !order.contains(*parent)) {
            if let Some(start) = path.iter().position(|&seen| seen == parent) {
                let cycle: Vec<&str> = [parent].iter().chain(path[start..].iter().rev()).map(|&at| names[at]).collect();
                let message = format!("The graph has a cycle: {}.", cycle.join(" → "));
                return Err(refuse(message, "Take out one of those arrows. Nothing can be its own cause."));
            }
            path.push(parent);
        }
        order.extend(path.last());
    }
    Ok(order)
}
