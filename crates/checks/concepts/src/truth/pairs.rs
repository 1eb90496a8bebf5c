//! Real texts and people's edits of them, in place of a world: CEBaB (Abraham et al. 2022), or a user's file.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use whyso_core::{Error, ErrorCode, Outcome, Result, Seed};

use super::{Origins, Split, Trial, Version, fitting::key, refuse_leaks};
use crate::{
    graph::{Change, Graph, Node, Values, ensure, refuse},
    reader::Labelled,
};

const OUTCOME: &str = "label";
/// The names of each column that is no concept, as keys. The second is CEBaB's.
const ROLES: [&[&str]; 8] = [
    &["text", "description"],
    &["originalid"],
    &[OUTCOME, "reviewmajority"],
    &["id"],
    &["split"],
    &["edited", "edittype"],
    &["persona"],
    &["template"],
];
/// What ends the name of each of CEBaB's aspects.
const ASPECT: &str = "_aspect_majority";
/// As keys. "unknown" is a value: the text does not say.
const MISSING: [&str; 5] = ["", "nomajority", "na", "nan", "null"];
/// Short texts repeat by chance. Up to this share of the test split is just dropped from the pool.
const COINCIDENCE: f64 = 0.01;

/// A table of text cells.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sheet {
    pub names: Vec<String>,
    /// Each with its line.
    pub rows: Vec<(usize, Vec<String>)>,
    /// That of all its rows, where each split has a file.
    pub split: Option<Split>,
}

#[derive(Clone, Debug)]
struct Text {
    id: String,
    original: String,
    split: Split,
    text: String,
    values: Values,
    edited: Option<usize>,
    origins: Origins,
}

#[derive(Clone, Debug)]
pub struct Pairs {
    pub graph: Graph,
    texts: Vec<Text>,
    /// By the id of a test text: its place, and those of its counterfactuals.
    cases: HashMap<String, (usize, Vec<(Change, usize)>)>,
    pub notes: Vec<String>,
}

fn split_named(cell: &str, line: usize) -> Result<Split> {
    match key(cell).as_str() {
        "train" | "training" => Ok(Split::Training),
        "pool" | "dev" | "validation" | "valid" | "val" => Ok(Split::Pool),
        "test" => Ok(Split::Test),
        _ => Err(refuse(format!("Line {line} has the split {cell:?}."), "Write training, pool or test.")),
    }
}

/// Each sheet's columns for the roles, and then for `concepts`.
fn columns(sheet: &Sheet, concepts: &[&String]) -> Result<Vec<Option<usize>>> {
    let named = |wanted: &str| sheet.names.iter().position(|name| key(name) == wanted);
    let roles = ROLES.iter().map(|names| names.iter().find_map(|name| named(name)));
    let places: Vec<_> = roles.chain(concepts.iter().map(|name| named(&key(name)))).collect();
    for (place, name) in places.iter().zip(["text", "original_id"]) {
        let cure = "Pairs need `original_id`, `text`, and a column for each concept.";
        ensure(place.is_some(), format!("There is no column \"{name}\"."), cure)?;
    }
    Ok(places)
}

impl Pairs {
    /// `sizes` are the most training, pool and test texts to take.
    pub fn new(sheets: &[Sheet], sizes: [Option<usize>; 3], seed: Seed) -> Result<Self> {
        let names = sheets.first().map_or(&[][..], |sheet| &sheet.names);
        let roles = sheets.first().map(|sheet| columns(sheet, &[])).transpose()?.unwrap_or_default();
        let mut concepts: Vec<&String> = names.iter().filter(|name| name.ends_with(ASPECT)).collect();
        if concepts.is_empty() {
            let is_filled = |at: usize| sheets[0].rows.iter().any(|(_, row)| !row[at].is_empty());
            let is_named = |at: usize| !key(&names[at]).is_empty() && !key(&names[at]).starts_with("unnamed");
            let free = (0..names.len()).filter(|&at| !roles.contains(&Some(at)) && is_filled(at) && is_named(at));
            concepts = free.map(|at| &names[at]).collect();
        }
        let mut rows: Vec<(usize, Option<Split>, Vec<&str>)> = Vec::new();
        for sheet in sheets {
            let places = columns(sheet, &concepts)?;
            for (line, row) in &sheet.rows {
                let cells: Vec<&str> = places.iter().map(|place| place.map_or("", |at| &row[at])).collect();
                let own = places[4].map(|_| split_named(cells[4], *line)).transpose()?;
                rows.push((*line, sheet.split.or(own), cells));
            }
        }

        let named = concepts.iter().map(|name| name.trim_end_matches(ASPECT)).zip(ROLES.len()..).chain([(OUTCOME, 2)]);
        let (nodes, places): (Vec<Node>, Vec<usize>) =
            named.map(|(name, at)| (node(name, rows.iter().map(|row| row.2[at])), at)).unzip();
        let graph = Graph::new(with_outcome(nodes), OUTCOME)?;
        let mut numbers = HashMap::<&str, usize>::new();
        let mut texts = Vec::new();
        for (line, split, cells) in &rows {
            let [text, original, _, id, _, edited, persona, template, ..] = cells[..] else { unreachable!() };
            ensure(
                !text.is_empty() && !original.is_empty(),
                format!("Line {line} lacks its text or its original_id."),
                "Fill it in.",
            )?;
            let number = *numbers.entry(original).and_modify(|number| *number += 1).or_insert(1);
            let value = |(node, &at): (&Node, &usize)| node.values.iter().position(|value| same(value, cells[at]));
            let origins = [("original", original), ("persona", persona), ("template", template)];
            // Texts of one persona, or else of one original, stay together.
            let by_hash = seed.child("split").child(if persona.is_empty() { original } else { persona }).number() % 5;
            let edited = (!MISSING.contains(&&*key(edited))).then(|| graph.concept(edited)).transpose()?;
            texts.push(Text {
                id: if id.is_empty() { format!("{original}-{number}") } else { id.into() },
                original: original.into(),
                split: split.unwrap_or(Split::ALL[by_hash as usize / 2]),
                text: text.into(),
                values: graph.nodes.iter().zip(&places).map(value).collect(),
                edited,
                origins: origins.iter().filter(|(_, id)| !id.is_empty()).map(|&(kind, id)| (kind, id.into())).collect(),
            });
        }
        let mut pairs = Self { graph, texts, cases: HashMap::new(), notes: Vec::new() };
        pairs.guard()?;
        pairs.cut_down(sizes, seed);
        pairs.pair_up(sizes[2], seed)?;
        Ok(pairs)
    }

    fn of(&self, split: Split) -> impl Iterator<Item = &Text> {
        self.texts.iter().filter(move |text| text.split == split)
    }

    fn guard(&mut self) -> Result<()> {
        let origins = |split| self.of(split).map(|text| text.origins.clone());
        refuse_leaks(origins(Split::Pool), origins(Split::Test))?;
        let tested: HashSet<String> = self.of(Split::Test).map(|text| key(&text.text)).collect();
        let repeats = |text: &Text| text.split == Split::Pool && tested.contains(&key(&text.text));
        let count = self.texts.iter().filter(|text| repeats(text)).count();
        if count as f64 > COINCIDENCE * tested.len() as f64 {
            let words = |split| self.of(split).map(|text| vec![("text", key(&text.text))]);
            refuse_leaks(words(Split::Pool), words(Split::Test))?;
        }
        self.texts.retain(|text| !repeats(text));
        self.notes.extend(
            (count > 0).then(|| format!("Left out of the pool, as the test split has the same words: {count}.")),
        );
        ensure(
            self.of(Split::Pool).next().is_some(),
            "The pool is empty.",
            "Give more originals, or some the split \"pool\".",
        )
    }

    /// Takes whole originals, in a seeded order.
    fn cut_down(&mut self, sizes: [Option<usize>; 3], seed: Seed) {
        self.texts.sort_by_cached_key(|text| (text.split != Split::Test).then(|| seed.child(&text.original).number()));
        let mut counts = [0; 3];
        self.texts.retain(|text| {
            counts[text.split as usize] += 1;
            text.split == Split::Test
                || sizes[text.split as usize].is_none_or(|most| counts[text.split as usize] <= most)
        });
    }

    /// The concept that was edited between two texts of one original, or else the only one that differs.
    fn change(&self, one: &Text, other: &Text) -> Option<Change> {
        let differing = |concept: usize| {
            let (from, to) = one.values[concept].zip(other.values[concept])?;
            (from != to).then_some(Change { concept, from, to })
        };
        match (one.edited, other.edited) {
            (Some(concept), Some(theirs)) => differing(concept).filter(|_| concept == theirs),
            (Some(concept), None) | (None, Some(concept)) => differing(concept),
            (None, None) => {
                let mut all = self.graph.concepts().filter_map(differing);
                all.next().filter(|_| all.next().is_none())
            }
        }
    }

    fn pair_up(&mut self, most: Option<usize>, seed: Seed) -> Result<()> {
        let mut families = BTreeMap::<(u64, &str), Vec<usize>>::new();
        for (at, text) in self.texts.iter().enumerate().filter(|(_, text)| text.split == Split::Test) {
            families.entry((seed.child(&text.original).number(), &text.original)).or_default().push(at);
        }
        let mut cases = HashMap::new();
        for (family, &at) in families.values().flat_map(|family| family.iter().map(move |at| (family, at))) {
            let text = &self.texts[at];
            let edits = family.iter().filter_map(|&other| Some((self.change(text, &self.texts[other])?, other)));
            let edits: Vec<_> = edits.collect::<BTreeSet<_>>().into_iter().collect();
            if !edits.is_empty() && most.is_none_or(|most| cases.len() < most) {
                let is_new = cases.insert(text.id.clone(), (at, edits)).is_none();
                ensure(
                    is_new,
                    format!("Two texts have the id {:?}.", text.id),
                    "Give each its own, or leave out `id`.",
                )?;
            }
        }
        let cure =
            "Give texts of one `original_id` that differ in one concept, or name that concept in a column `edited`.";
        ensure(!cases.is_empty(), "The test split holds no pair.", cure)?;
        self.cases = cases;
        Ok(())
    }

    pub(super) fn cases(&self) -> Vec<String> {
        let places: BTreeSet<usize> = self.cases.values().map(|(at, _)| *at).collect();
        places.into_iter().map(|at| self.texts[at].id.clone()).collect()
    }

    pub fn edits(&self) -> usize {
        self.cases.values().map(|(_, edits)| edits.len()).sum()
    }

    pub fn texts(&self, split: Split) -> Vec<Labelled> {
        self.of(split).map(|text| Labelled { text: text.text.clone(), values: text.values.clone() }).collect()
    }

    pub(super) fn trial(&self, case: &str, wanted: Option<(usize, usize)>) -> Result<Trial> {
        let unknown =
            || Error::new(ErrorCode::NotFound, format!("There is no text {case}."), "Choose one from the list.");
        let (own, edits) = self.cases.get(case).ok_or_else(unknown)?;
        let version = |at: usize| Version {
            text: Outcome::Scored(self.texts[at].text.clone()),
            values: self.texts[at].values.clone(),
        };
        let edits = edits.iter().filter(|(change, _)| wanted.is_none_or(|set| set == (change.concept, change.to)));
        let edits = edits.map(|&(change, at)| (change, version(at))).collect();
        Ok(Trial { source: self.texts[*own].original.clone(), original: version(*own), edits })
    }
}

/// "Positive" is "positive", and "4" is "4.0".
fn same(one: &str, other: &str) -> bool {
    one.eq_ignore_ascii_case(other) || one.parse::<f64>().is_ok_and(|number| other.parse() == Ok(number))
}

fn node<'a>(name: &str, cells: impl Iterator<Item = &'a str>) -> Node {
    let is_missing = |cell: &str| !["+", "-"].contains(&cell) && MISSING.contains(&&*key(cell));
    let mut values: Vec<&str> = cells.collect::<BTreeSet<_>>().into_iter().filter(|cell| !is_missing(cell)).collect();
    let number = |value: &str| value.parse().unwrap_or(f64::MAX);
    values.sort_by(|a, b| number(a).total_cmp(&number(b)).then_with(|| a.to_lowercase().cmp(&b.to_lowercase())));
    values.dedup_by(|a, b| same(a, b));
    Node { name: name.into(), values: values.into_iter().map(Into::into).collect(), parents: Vec::new() }
}

/// Every concept is taken to cause the last node, and none another. Without labels, its values are never seen.
fn with_outcome(mut nodes: Vec<Node>) -> Vec<Node> {
    let last = nodes.len() - 1;
    nodes[last].parents = (0..last).collect();
    if nodes[last].values.is_empty() {
        nodes[last].values = vec!["no".into(), "yes".into()];
    }
    nodes
}
