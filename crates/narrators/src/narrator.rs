//! The `rules` narrator: of all short descriptions by labels and ranges, the one with the best
//! reward. It sees what the narrators of Cahlik, Mohammadi, Alves, Kordik and Zangerle (2026) see,
//! the attributes of the causes and of some other items, and needs no language model.

use std::{collections::BTreeSet, sync::Arc};

use whyso_core::{Brief, Catalogue, Item, Narration, Narrator, Result};

use crate::writing::Writer;

/// Its sentence depends on which items are causes, others and blanked, and on nothing else in a brief, so
/// real sets and random ones are treated alike.
pub struct RulesNarrator {
    writer: Writer,
}

impl RulesNarrator {
    pub fn new(catalogue: Arc<Catalogue>) -> Self {
        Self { writer: Writer::new(catalogue) }
    }

    /// The items of the whole catalogue that its sentence for `brief` is meant to describe.
    pub fn meant(&self, brief: &Brief<'_>) -> Option<Vec<Item>> {
        let vocabulary = &self.writer.reader.vocabulary;
        let claim = self.writer.explain(brief).value()?.0.claim();
        Some((0..vocabulary.catalogue.entries.len() as Item).filter(|&item| claim.fits(vocabulary, item)).collect())
    }
}

impl Narrator for RulesNarrator {
    fn narrate(&self, briefs: &[Brief<'_>]) -> Result<Vec<Narration>> {
        let text = |brief: &Brief<'_>| self.writer.explain(brief).map(|(_, text)| text);
        Ok(briefs.iter().map(|brief| Narration { text: text(brief), calls: Vec::new() }).collect())
    }

    fn is_cheap(&self) -> bool {
        true
    }

    fn shown(&self, brief: &Brief<'_>) -> String {
        sets_shown(brief)
    }
}

/// The causes and the others, in no order, and which of them are blanked.
pub(crate) fn sets_shown(brief: &Brief<'_>) -> String {
    let sets = [&brief.causes, &brief.others]
        .map(|items| items.iter().map(|item| (item, brief.blanked.contains(item))).collect::<BTreeSet<_>>());
    format!("{sets:?}")
}
