//! Narrators with planted faults, which show what a failed check looks like and test that it fails.

use std::sync::Arc;

use whyso_core::{Brief, Catalogue, Item, Narration, Narrator, Outcome, Result};

use crate::{
    vocabulary::LabelId,
    writing::{Kind, Theme, Writer},
};

const WRONG_GENRE: &str = "planted-wrong-genre";
const SAME_FOR_ALL: &str = "planted-same-for-all";

/// Their names, and what is wrong with each.
pub const PLANTED: &[(&str, &str)] = &[
    (WRONG_GENRE, "Faulty on purpose: it writes fluently, but names a genre or other label that the real causes lack."),
    (SAME_FOR_ALL, "Faulty on purpose: it gives everyone the same sentence, about the commonest kind of item."),
];

/// The planted narrator of that name, if there is one.
pub fn planted(name: &str, catalogue: Arc<Catalogue>) -> Option<Box<dyn Narrator>> {
    match name {
        WRONG_GENRE => Some(Box::new(WrongGenre(Writer::new(catalogue)))),
        SAME_FOR_ALL => Some(Box::new(SameForAll(commonplace(&Writer::new(catalogue))))),
        _ => None,
    }
}

struct WrongGenre(Writer);

impl WrongGenre {
    /// The honest sentence, with the commonest label that no cause has in place of its own.
    fn mislead(&self, brief: &Brief<'_>) -> Outcome<String> {
        let vocabulary = &self.0.reader.vocabulary;
        self.0.explain(&brief.causes, &brief.others).and_then(|(honest, _)| {
            let holders =
                |id: LabelId| brief.causes.iter().filter(|&&item| vocabulary.labels_of(item).contains(&id)).count();
            // Twenty films may have every genre between them; then one that hardly any has must do.
            let mut lacked = (0..=brief.causes.len() / 4)
                .flat_map(|few| commonest_first(&self.0).filter(move |&id| holders(id) == few));
            let text = lacked.find_map(|id| {
                [honest.range, None].into_iter().find_map(|range| self.0.sentence(Theme { kind: Kind::One(id), range }))
            });
            Outcome::from_option(text, "the catalogue has no label that the causes lack")
        })
    }
}

impl Narrator for WrongGenre {
    fn narrate(&self, briefs: &[Brief<'_>]) -> Result<Vec<Narration>> {
        Ok(briefs.iter().map(|brief| Narration { text: self.mislead(brief), calls: Vec::new() }).collect())
    }

    fn is_cheap(&self) -> bool {
        true
    }
}

struct SameForAll(Outcome<String>);

impl Narrator for SameForAll {
    fn narrate(&self, briefs: &[Brief<'_>]) -> Result<Vec<Narration>> {
        Ok(vec![Narration { text: self.0.clone(), calls: Vec::new() }; briefs.len()])
    }

    fn is_cheap(&self) -> bool {
        true
    }
}

/// The commonest label, in the decade or simple range where most of its items lie.
fn commonplace(writer: &Writer) -> Outcome<String> {
    let vocabulary = &writer.reader.vocabulary;
    let fitting = |theme: &Theme<'_>| {
        let claim = theme.claim();
        (0..vocabulary.catalogue.entries.len() as Item).filter(|&item| claim.fits(vocabulary, item)).count()
    };
    let text = commonest_first(writer).map(Kind::One).chain([Kind::Any]).find_map(|kind| {
        let simple = writer.ranges().filter(|range| range.effort == 1);
        let fullest = simple.map(|range| Theme { kind, range: Some(range) }).max_by_key(fitting);
        fullest.into_iter().chain([Theme { kind, range: None }]).find_map(|theme| writer.sentence(theme))
    });
    Outcome::from_option(text, "the items have no attributes")
}

fn commonest_first(writer: &Writer) -> impl Iterator<Item = LabelId> {
    let vocabulary = &writer.reader.vocabulary;
    (0..vocabulary.labels.len() as LabelId).rev().take_while(|&id| vocabulary.label(id).items > 0)
}
