//! Narrators with planted faults, which show what a failed check looks like and test that it fails.

use std::sync::Arc;

use whyso_core::{Brief, Catalogue, Item, Narration, Narrator, Outcome, Result};

use crate::{
    narrator::sets_shown,
    vocabulary::LabelId,
    writing::{Kind, Theme, Writer},
};

const WRONG_GENRE: &str = "planted-wrong-genre";
const SAME_FOR_ALL: &str = "planted-same-for-all";
const AT_RANDOM: &str = "planted-at-random";
const LATEST_EVENT: &str = "planted-latest-event";

/// Their names, and what is wrong with each.
pub const PLANTED: &[(&str, &str)] = &[
    (WRONG_GENRE, "Faulty on purpose: it writes fluently, but names a genre or other label that the real causes lack."),
    (SAME_FOR_ALL, "Faulty on purpose: it gives everyone the same sentence, about the commonest kind of item."),
    (AT_RANDOM, "Faulty on purpose: it names a genre or other label at random, anew each time it is asked."),
    (LATEST_EVENT, "Faulty on purpose: it describes the latest event of the history, whatever the real causes."),
];

/// The planted narrator of that name, if there is one.
pub fn planted(name: &str, catalogue: Arc<Catalogue>) -> Option<Box<dyn Narrator>> {
    match name {
        WRONG_GENRE => Some(Box::new(WrongGenre(Writer::new(catalogue)))),
        SAME_FOR_ALL => Some(Box::new(SameForAll(commonplace(&Writer::new(catalogue))))),
        AT_RANDOM => Some(Box::new(AtRandom::new(&Writer::new(catalogue)))),
        LATEST_EVENT => Some(Box::new(LatestEvent(Writer::new(catalogue)))),
        _ => None,
    }
}

struct WrongGenre(Writer);

impl WrongGenre {
    /// The honest sentence, with the commonest label that no cause has in place of its own.
    fn mislead(&self, brief: &Brief<'_>) -> Outcome<String> {
        let vocabulary = &self.0.reader.vocabulary;
        self.0.explain(brief).and_then(|(honest, _)| {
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

    fn shown(&self, brief: &Brief<'_>) -> String {
        sets_shown(brief)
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

    fn uses_causes(&self) -> bool {
        false
    }

    fn shown(&self, _: &Brief<'_>) -> String {
        String::new()
    }
}

/// A sentence for each of the commonest labels.
struct AtRandom(Vec<String>);

impl AtRandom {
    fn new(writer: &Writer) -> Self {
        let sentence = |id| writer.sentence(Theme { kind: Kind::One(id), range: None });
        Self(commonest_first(writer).filter_map(sentence).take(12).collect())
    }

    fn draw(&self, brief: &Brief<'_>) -> Outcome<String> {
        let lot = brief.seed.child(AT_RANDOM).number().checked_rem(self.0.len() as u64);
        Outcome::from_option(lot.map(|at| self.0[at as usize].clone()), "the items have no labels")
    }
}

impl Narrator for AtRandom {
    fn narrate(&self, briefs: &[Brief<'_>]) -> Result<Vec<Narration>> {
        Ok(briefs.iter().map(|brief| Narration { text: self.draw(brief), calls: Vec::new() }).collect())
    }

    fn is_cheap(&self) -> bool {
        true
    }

    fn uses_causes(&self) -> bool {
        false
    }
}

struct LatestEvent(Writer);

impl LatestEvent {
    /// The brief with the latest event as its one cause.
    fn narrowed<'a>(brief: &Brief<'a>) -> Brief<'a> {
        let causes = brief.history.last().map(|event| event.item).into_iter().collect();
        Brief { causes, others: Vec::new(), ..brief.clone() }
    }
}

impl Narrator for LatestEvent {
    fn narrate(&self, briefs: &[Brief<'_>]) -> Result<Vec<Narration>> {
        let text = |brief: &Brief<'_>| self.0.explain(&Self::narrowed(brief)).map(|(_, text)| text);
        Ok(briefs.iter().map(|brief| Narration { text: text(brief), calls: Vec::new() }).collect())
    }

    fn is_cheap(&self) -> bool {
        true
    }

    fn uses_causes(&self) -> bool {
        false
    }

    fn shown(&self, brief: &Brief<'_>) -> String {
        sets_shown(&Self::narrowed(brief))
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
