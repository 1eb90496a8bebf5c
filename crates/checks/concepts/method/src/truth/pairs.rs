//! Real texts and people's edits of them, in place of a world: CEBaB (Abraham et al. 2022), or a user's file.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use whyso_core::{Error, Outcome, Result, Seed};

use super::{
    Sheet, Split, Trial, Version,
    fitting::key,
    folds::Folds,
    refuse_leaks,
    sheet::{Text, read},
};
use crate::{
    graph::{Change, Graph, ensure},
    models::Labelled,
};

/// Short texts repeat by chance. Up to this share of the test split is just dropped from the pool.
const COINCIDENCE: f64 = 0.01;

#[derive(Clone, Debug)]
pub struct Pairs {
    pub graph: Graph,
    texts: Vec<Text>,
    /// By the id of a test text: its place, and those of its counterfactuals.
    cases: HashMap<String, (usize, Vec<(Change, usize)>)>,
    /// Where every text is tested. Without them, the splits say which are the pool.
    folds: Option<Folds>,
    pub notes: Vec<String>,
}

fn labelled(text: &Text) -> Labelled {
    Labelled { text: text.text.clone(), values: text.values.clone() }
}

impl Pairs {
    /// `sizes` are the most training, pool and test texts to take. Give `folds` if no model learns from a
    /// training split: a table without splits of its own is then tested whole, in so many folds.
    pub fn new(sheets: &[Sheet], sizes: [Option<usize>; 3], folds: Option<usize>, seed: Seed) -> Result<Self> {
        let mut notes = Vec::new();
        let (graph, texts, has_splits) = read(sheets, seed, &mut notes)?;
        let mut pairs = Self { graph, texts, cases: HashMap::new(), folds: None, notes };
        if let Some(count) = folds.filter(|_| !has_splits) {
            pairs.texts.iter_mut().for_each(|text| text.split = Split::Test);
            pairs.folds = Some(Folds::deal(&pairs.texts, count, sizes[Split::Pool as usize], seed)?);
        } else {
            pairs.guard()?;
            pairs.cut_down(sizes, seed);
        }
        pairs.pair_up(sizes[2], seed)?;
        pairs.warn_of_training();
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

    /// Explainers gain nothing by this, and a model of the user's own does not learn here, so it is not refused.
    fn warn_of_training(&mut self) {
        let originals: HashSet<&String> = self.of(Split::Training).map(|text| &text.original).collect();
        let words: HashSet<String> = self.of(Split::Training).map(|text| key(&text.text)).collect();
        let tested = || self.cases.values().map(|(at, _)| &self.texts[*at]);
        let is_kin = |text: &Text| originals.contains(&text.original);
        let count = tested().filter(|text| is_kin(text) || words.contains(&key(&text.text))).count();
        if tested().any(is_kin) || count as f64 > COINCIDENCE * self.cases.len() as f64 {
            self.notes.push(format!(
                "Test texts whose original or words are in the training split too: {count}. A model trained there may \
                 have learned them by heart, which flatters its accuracy and colours its effects. Keep them in one split."
            ));
        }
    }

    /// Originals come in a seeded order, each with its edits.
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
        let hint =
            "Give texts of one `original_id` that differ in one concept, or name that concept in a column `edited`.";
        ensure(!cases.is_empty(), "The test split holds no pair.", hint)?;
        self.cases = cases;
        Ok(())
    }

    pub(super) fn cases(&self) -> Vec<String> {
        let places: BTreeSet<usize> = self.cases.values().map(|(at, _)| *at).collect();
        places.into_iter().map(|at| self.texts[at].id.clone()).collect()
    }

    /// Without labels, the outcome's values are mere placeholders.
    pub fn has_labels(&self) -> bool {
        self.texts.iter().any(|text| text.values[self.graph.outcome].is_some())
    }

    pub fn edits(&self) -> usize {
        self.cases.values().map(|(_, edits)| edits.len()).sum()
    }

    pub fn texts(&self, split: Split) -> Vec<Labelled> {
        self.of(split).map(labelled).collect()
    }

    /// One for each fold.
    pub fn pools(&self) -> Vec<Vec<Labelled>> {
        let Some(folds) = &self.folds else { return vec![self.texts(Split::Pool)] };
        folds.pools.iter().map(|pool| pool.iter().map(|&at| labelled(&self.texts[at])).collect()).collect()
    }

    pub(super) fn trial(&self, case: &str, wanted: Option<(usize, usize)>) -> Result<Trial> {
        let unknown = || Error::not_found(format!("There is no text {case}."), "Choose one from the list.");
        let (own, edits) = self.cases.get(case).ok_or_else(unknown)?;
        let version = |at: usize| Version {
            text: Outcome::Scored(self.texts[at].text.clone()),
            values: self.texts[at].values.clone(),
        };
        let edits = edits.iter().filter(|(change, _)| wanted.is_none_or(|set| set == (change.concept, change.to)));
        let edits = edits.map(|&(change, at)| (change, version(at))).collect();
        let fold = self.folds.as_ref().map_or(0, |folds| folds.of_text[*own]);
        Ok(Trial { source: self.texts[*own].original.clone(), fold, original: version(*own), edits })
    }
}
