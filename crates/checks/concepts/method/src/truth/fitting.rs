//! A diagram and a table make a world: each node is fitted as an ordered probit of its parents.

use std::collections::{BTreeMap, BTreeSet};

use whyso_core::{Result, Table};

use super::{ConceptFile, Diagram, WorldFile};
use crate::graph::{Equation, Graph, Node, Values, ensure, refuse};

/// A column of more numbers than this is cut into quarters.
const MOST_NUMBERS: usize = 7;
const FEWEST_ROWS: usize = 20;
/// Words whose order is known.
const LADDER: [&str; 16] = [
    "no",
    "false",
    "none",
    "absent",
    "never",
    "low",
    "mild",
    "sometimes",
    "medium",
    "moderate",
    "often",
    "high",
    "strong",
    "severe",
    "true",
    "yes",
];

/// What `Light Sensitivity` and `light_sensitivity` have in common.
pub(super) fn key(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// A column's values, each row's place among them, and whether their order is known.
fn levels(table: &Table, column: usize) -> (Vec<String>, Values, bool) {
    let field = &table.fields[column];
    // "Medium", "medium" and "medium." are one value.
    let folded: Vec<String> = field.levels.iter().map(|level| level.trim_end_matches('.').to_lowercase()).collect();
    let one = |cell: f64| folded.iter().rposition(|level| *level == folded[cell as usize]).map_or(cell, |at| at as f64);
    let cells: Vec<Option<f64>> =
        table.rows.iter().map(|row| Some(row[column]).filter(|&cell| !field.is_missing(cell)).map(one)).collect();
    let mut sorted: Vec<f64> = cells.iter().flatten().copied().collect();
    sorted.sort_by(f64::total_cmp);
    let mut distinct = sorted.clone();
    distinct.dedup();
    if !field.is_category() && distinct.len() > MOST_NUMBERS {
        let mut tops: Vec<f64> = (1..=4).map(|quarter| sorted[sorted.len() * quarter / 4 - 1]).collect();
        tops.dedup();
        let place = |cell: f64| tops.partition_point(|&top| top < cell);
        let name =
            |at: usize| format!("{} to {}", distinct[distinct.partition_point(|&cell| place(cell) < at)], tops[at]);
        return ((0..tops.len()).map(name).collect(), cells.iter().map(|cell| cell.map(place)).collect(), true);
    }
    let rung = |cell: &f64| {
        let text = field.text(*cell).trim_end_matches('.').to_lowercase();
        let number = text.split(|letter: char| !letter.is_ascii_digit()).next().and_then(|digits| digits.parse().ok());
        LADDER.iter().position(|word| *word == text).or(number)
    };
    let is_ladder = field.is_category() && distinct.iter().all(|cell| rung(cell).is_some());
    if is_ladder {
        distinct.sort_by_key(rung);
    }
    let places = cells.iter().map(|cell| distinct.iter().position(|known| Some(*known) == *cell)).collect();
    (
        distinct.iter().map(|&cell| field.text(cell).trim_end_matches('.').into()).collect(),
        places,
        is_ladder || !field.is_category(),
    )
}

/// The order of a node's values that its parents bear out best, by reciprocal averaging (Hill 1973).
fn seriate(node: &Node, own: usize, columns: &[Values]) -> Vec<usize> {
    let mut groups = BTreeMap::<Vec<usize>, Vec<usize>>::new();
    for (row, value) in columns[own].iter().enumerate() {
        let parents: Option<Vec<usize>> = node.parents.iter().map(|&parent| columns[parent][row]).collect();
        parents.into_iter().for_each(|parents| groups.entry(parents).or_default().extend(value));
    }
    let mut scores: Vec<f64> = (0..node.values.len()).map(|value| (value as f64).sqrt()).collect();
    for _ in 0..60 {
        let mut sums = vec![(0.0, 1e-9); scores.len()];
        for values in groups.values() {
            let mean = values.iter().map(|&value| scores[value]).sum::<f64>() / values.len() as f64;
            values.iter().for_each(|&value| sums[value] = (sums[value].0 + mean, sums[value].1 + 1.0));
        }
        let mean = sums.iter().map(|sum| sum.0).sum::<f64>() / sums.iter().map(|sum| sum.1).sum::<f64>();
        scores = sums.iter().map(|(sum, count)| sum / count - mean).collect();
        let greatest = scores.iter().fold(1e-12, |greatest, score| score.abs().max(greatest));
        scores.iter_mut().for_each(|score| *score /= greatest);
    }
    let mut order: Vec<usize> = (0..scores.len()).collect();
    order.sort_by(|&a, &b| scores[a].total_cmp(&scores[b]));
    order
}

impl Diagram {
    /// Each node's column: the one that its label names, or else its name, or else its label's first line.
    fn columns(&self, table: &Table) -> Result<Vec<usize>> {
        let named = |name: &String| {
            let exact = table.fields.iter().position(|field| field.name == *name);
            exact.or_else(|| table.fields.iter().position(|field| key(&field.name) == key(name)))
        };
        let mut columns = Vec::new();
        for (at, (name, label)) in self.names.iter().zip(&self.labels).enumerate() {
            let whole = Some(label.join(" ")).filter(|whole| !key(whole).is_empty());
            let column = whole.iter().chain([name]).chain(label.first()).find_map(named).ok_or_else(|| {
                let hint = "Give it a column for each node of the graph, called as the node's label or name.";
                refuse(format!("The table has no column \"{}\".", self.shown(at)), hint)
            })?;
            if let Some(other) = columns.iter().position(|&taken| taken == column) {
                let ([one, other], name) = ([other, at].map(|node| self.shown(node)), &table.fields[column].name);
                let message = format!("The nodes {one} and {other} both stand for the column \"{name}\".");
                return Err(refuse(message, "Draw each concept once."));
            }
            columns.push(column);
        }
        Ok(columns)
    }

    /// `outcome` overrules the diagram's own. Failing both, it is the one node that causes nothing.
    pub fn fit(&self, table: &Table, outcome: Option<&str>) -> Result<WorldFile> {
        let own_columns = self.columns(table)?;
        // A node that its label gave a column is called as that column.
        let called = |(name, &column): (&String, &usize)| match &table.fields[column].name {
            heading if key(heading) == key(name) => name.clone(),
            heading => heading.clone(),
        };
        let names: Vec<String> = self.names.iter().zip(&own_columns).map(called).collect();
        let causes: BTreeSet<&usize> = self.parents.iter().flatten().collect();
        let ends: Vec<&str> = (0..names.len()).filter(|at| !causes.contains(at)).map(|at| &*names[at]).collect();
        let outcome = outcome.or(self.outcome.as_deref()).or(ends.first().copied().filter(|_| ends.len() == 1));
        let outcome =
            outcome.ok_or_else(|| refuse("The graph marks no outcome.", "Set `outcome` under [concepts]."))?;
        let among = |names: &[String]| names.iter().position(|name| key(name) == key(outcome));
        let outcome = among(&names).or(among(&self.names)).map_or(outcome, |at| &*names[at]);

        let (mut nodes, mut columns) = (Vec::new(), Vec::new());
        let mut unordered = Vec::new();
        for (at, ((name, parents), column)) in names.iter().zip(&self.parents).zip(own_columns).enumerate() {
            let (values, places, is_ordered) = levels(table, column);
            unordered.extend((!is_ordered && values.len() > 2 && !parents.is_empty()).then_some(at));
            nodes.push(Node { name: name.clone(), values, parents: parents.clone() });
            columns.push(places);
        }
        let mut graph = Graph::new(nodes, outcome)?;
        for node in unordered {
            let order = seriate(&graph.nodes[node], node, &columns);
            graph.nodes[node].values = order.iter().map(|&old| graph.nodes[node].values[old].clone()).collect();
            columns[node].iter_mut().for_each(|cell| *cell = order.iter().position(|&old| Some(old) == *cell));
        }
        let rows: Vec<Values> =
            (0..table.rows.len()).map(|row| columns.iter().map(|cells| cells[row]).collect()).collect();
        let concept = (0..graph.nodes.len()).map(|node| fitted(&graph, node, &rows)).collect::<Result<_>>()?;
        Ok(WorldFile { outcome: outcome.into(), concept, ..WorldFile::default() })
    }
}

fn fitted(graph: &Graph, node: usize, rows: &[Values]) -> Result<ConceptFile> {
    let Node { name, values, parents } = &graph.nodes[node];
    let known = rows.iter().filter(|row| parents.iter().chain([&node]).all(|&at| row[at].is_some())).count();
    ensure(
        known >= FEWEST_ROWS,
        format!("Only {known} rows of the table give \"{name}\" and all its causes."),
        format!("An equation needs {FEWEST_ROWS} at the very least."),
    )?;
    let Equation { terms, cuts, .. } = Equation::fit(graph, node, rows.iter());
    let round = |number: f64| (number * 1000.0).round() / 1000.0;
    let weights = terms.iter().flat_map(|(parent, addends)| {
        let Node { name, values, .. } = &graph.nodes[*parent];
        (1..values.len()).map(move |at| (format!("{name}={}", values[at]), round(addends[at] - addends[0])))
    });
    Ok(ConceptFile {
        name: name.clone(),
        values: values.clone(),
        cuts: cuts.into_iter().map(round).collect(),
        intercept: round(terms.iter().map(|(_, addends)| addends[0]).sum::<f64>() + 0.0),
        weights: weights.collect(),
        ..ConceptFile::default()
    })
}
