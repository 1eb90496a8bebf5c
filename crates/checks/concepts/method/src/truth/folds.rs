//! Cross-fitting, by which every pair is tested: the texts are dealt into folds, and each fold's
//! explainers learn from the texts that share nothing with it.

use std::collections::{BTreeSet, HashMap, HashSet};

use whyso_core::{Result, Seed};

use super::{fitting::key, sheet::Text};
use crate::graph::ensure;

#[derive(Clone, Debug)]
pub(super) struct Folds {
    /// For each text, the fold in which it is tested.
    pub of_text: Vec<usize>,
    /// For each fold, the places of its pool's texts.
    pub pools: Vec<Vec<usize>>,
}

impl Folds {
    /// Texts of one template, or else of one persona or original, stay together. A pool has at most `most` texts.
    pub fn deal(texts: &[Text], count: usize, most: Option<usize>, seed: Seed) -> Result<Self> {
        let drawn = |id: &str| seed.child("folds").child(id).number();
        let group = |text: &Text| text.origins.last().map(|(_, id)| drawn(id));
        let groups: BTreeSet<_> = texts.iter().map(group).collect();
        let folds: HashMap<_, usize> = groups.iter().copied().zip((0..count).cycle()).collect();
        let of_text: Vec<usize> = texts.iter().map(|text| folds[&group(text)]).collect();

        let words: Vec<String> = texts.iter().map(|text| key(&text.text)).collect();
        let mut order: Vec<usize> = (0..texts.len()).collect();
        order.sort_by_cached_key(|&at| seed.child("pool").child(&texts[at].original).number());
        let pool = |fold: usize| {
            // A tested text's counterfactuals are the other texts of its original, whatever their fold.
            let originals: HashSet<&String> =
                texts.iter().zip(&of_text).filter(|(_, own)| **own == fold).map(|(text, _)| &text.original).collect();
            let tested = || (0..texts.len()).filter(|&at| originals.contains(&texts[at].original));
            let origins: HashSet<_> = tested().flat_map(|at| &texts[at].origins).collect();
            let said: HashSet<&String> = tested().map(|at| &words[at]).collect();
            let is_apart =
                |&at: &usize| !said.contains(&words[at]) && !texts[at].origins.iter().any(|one| origins.contains(one));
            let pool: Vec<usize> = order.iter().copied().filter(is_apart).take(most.unwrap_or(usize::MAX)).collect();
            ensure(
                !pool.is_empty(),
                "The pool is empty: every text shares an original, a persona, a template or its words with tested ones.",
                "Give more originals, or leave out `persona` and `template`.",
            )?;
            Ok(pool)
        };
        Ok(Self { pools: (0..count.min(groups.len())).map(pool).collect::<Result<_>>()?, of_text })
    }
}
