//! A graph in DAGitty's or Graphviz's language, read as it is drawn. Both give arrows and no equations.

use whyso_core::Result;

use super::{
    statements::{Attributes, Edge, Statements},
    tokens::{Token, tokens},
};
use crate::graph::{refuse, sorted};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Diagram {
    pub names: Vec<String>,
    /// For each name, the lines that are drawn in its place. They are none if it has no label.
    pub labels: Vec<Vec<String>>,
    /// For each name, the places of its causes.
    pub parents: Vec<Vec<usize>>,
    /// The node that DAGitty marks so.
    pub outcome: Option<String>,
}

fn value<'a>(attributes: &'a Attributes, key: &str) -> Option<&'a str> {
    attributes.get(key)?.as_deref().filter(|value| !value.is_empty())
}

/// What is invisible serves the layout alone.
fn is_drawn(attributes: &Attributes) -> bool {
    !value(attributes, "style").is_some_and(|style| style.contains("invis"))
}

fn label(name: &str, attributes: &Attributes) -> Vec<String> {
    let text = value(attributes, "label").filter(|&label| label != "\\N").or(value(attributes, "xlabel"));
    let text = text.unwrap_or_default().replace("\\N", name);
    let text = ["\\n", "\\l", "\\r"].iter().fold(text, |text, ending| text.replace(ending, "\n"));
    text.lines().map(str::trim).filter(|line| !line.is_empty()).map(Into::into).collect()
}

impl Edge {
    /// The cause and the effect, if just one end has an arrowhead.
    fn direction(&self) -> Option<(usize, usize)> {
        let (from, to) = self.ends;
        let (tail, head, usual) = match self.arrow.as_str() {
            "->" => (from, to, "forward"),
            "<-" => (to, from, "forward"),
            "--" => (from, to, "none"),
            _ => return None,
        };
        let way = value(&self.attributes, "dir").unwrap_or(usual).to_lowercase();
        let points = |own: &str, shape: &str| {
            [own, "both"].contains(&way.as_str()) && value(&self.attributes, shape) != Some("none")
        };
        match (points("forward", "arrowhead"), points("back", "arrowtail")) {
            (true, false) => Some((tail, head)),
            (false, true) => Some((head, tail)),
            _ => None,
        }
    }
}

impl Diagram {
    /// Whether a text opens as one of the two languages does.
    pub fn is_one(text: &str) -> bool {
        let opening = |(brace, _): (usize, &str)| {
            tokens(&text[..=brace]).ok().filter(|start| start.last() == Some(&Token::Mark('{')))
        };
        // A brace may stand in a comment above the graph.
        let start = text.match_indices('{').take(20).find_map(opening).unwrap_or_default();
        start.iter().any(|token| token.is_keyword(&["dag", "pdag", "mag", "pag", "digraph", "graph"]))
            && !start.contains(&Token::Mark('='))
    }

    /// A cycle, and an edge without one direction, are refused by name.
    pub fn parse(text: &str) -> Result<Self> {
        let Statements { nodes, mut edges, .. } = Statements::read(text)?;
        edges.retain(|edge| is_drawn(&edge.attributes));
        let is_joined = |node: usize| edges.iter().any(|edge| edge.ends.0 == node || edge.ends.1 == node);
        let kept: Vec<usize> = (0..nodes.len()).filter(|&node| is_drawn(&nodes[node].1) || is_joined(node)).collect();
        let all = || kept.iter().map(|&node| &nodes[node]);
        let mut diagram = Self {
            names: all().map(|(name, _)| name.clone()).collect(),
            labels: all().map(|(name, attributes)| label(name, attributes)).collect(),
            parents: vec![Vec::new(); kept.len()],
            outcome: all().rfind(|(_, own)| own.get("outcome") == Some(&None)).map(|(name, _)| name.clone()),
        };
        let shown: Vec<String> = (0..kept.len()).map(|node| diagram.shown(node)).collect();
        let place = |node: usize| kept.partition_point(|&other| other < node);
        for edge in &edges {
            let (cause, effect) = edge.direction().ok_or_else(|| {
                let (from, to) = (&shown[place(edge.ends.0)], &shown[place(edge.ends.1)]);
                let message = format!("The edge {from} {} {to} has no one direction.", edge.arrow);
                refuse(message, "Make it an arrow from cause to effect, or add their common cause.")
            })?;
            let parents = &mut diagram.parents[place(effect)];
            if !parents.contains(&place(cause)) {
                parents.push(place(cause));
            }
        }
        let shown: Vec<&str> = shown.iter().map(String::as_str).collect();
        sorted(&shown, &diagram.parents.iter().map(Vec::as_slice).collect::<Vec<_>>())?;
        Ok(diagram)
    }

    /// A node's name, with its label if that says more.
    pub(super) fn shown(&self, node: usize) -> String {
        match (&self.names[node], self.labels[node].join(" ")) {
            (name, label) if label.is_empty() || label == *name => name.clone(),
            (name, label) => format!("{name} ({label})"),
        }
    }
}
