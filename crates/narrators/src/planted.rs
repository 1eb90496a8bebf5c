//! Narrators with planted faults, which show what a failed check looks like and test that it fails.

use std::sync::Arc;

use whyso_core::{Brief, Catalogue, Item, Narration, Narrator, Outcome, Result};

use crate::{
    narrator::sets_shown,
    vocabulary::LabelId,
    writing::{Content, Kind, Writer},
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
    let writer = || Writer::new(catalogue);
    Some(Box::new(match name {
        WRONG_GENRE => Planted::WrongGenre(writer()),
        SAME_FOR_ALL => Planted::SameForAll(commonest_sentence(&writer())),
        AT_RANDOM => Planted::AtRandom(label_sentences(&writer())),
        LATEST_EVENT => Planted::LatestEvent(writer()),
        _ => return None,
    }))
}

enum Planted {
    WrongGenre(Writer),
    SameForAll(Outcome<String>),
    AtRandom(Vec<String>),
    LatestEvent(Writer),
}

impl Narrator for Planted {
    fn narrate(&self, briefs: &[Brief<'_>]) -> Result<Vec<Narration>> {
        let text = |brief: &Brief<'_>| match self {
            Self::WrongGenre(writer) => mislead(writer, brief),
            Self::SameForAll(text) => text.clone(),
            Self::AtRandom(sentences) => {
                let lot = brief.seed.child(AT_RANDOM).number().checked_rem(sentences.len() as u64);
                Outcome::from_option(lot.map(|at| sentences[at as usize].clone()), "the items have no labels")
            }
            Self::LatestEvent(writer) => writer.explain(&latest_alone(brief)).map(|(_, text)| text),
        };
        Ok(briefs.iter().map(|brief| Narration { text: text(brief), calls: Vec::new() }).collect())
    }

    fn is_cheap(&self) -> bool {
        true
    }

    fn uses_causes(&self) -> bool {
        matches!(self, Self::WrongGenre(_))
    }

    fn shown(&self, brief: &Brief<'_>) -> String {
        match self {
            Self::WrongGenre(_) => sets_shown(brief),
            Self::SameForAll(_) => String::new(),
            Self::AtRandom(_) => {
                format!("{:?}", (brief.target, brief.history, &brief.causes, &brief.others, &brief.blanked))
            }
            Self::LatestEvent(_) => sets_shown(&latest_alone(brief)),
        }
    }
}

/// The honest sentence, with the commonest label that no cause has in place of its own.
fn mislead(writer: &Writer, brief: &Brief<'_>) -> Outcome<String> {
    let vocabulary = &writer.reader.vocabulary;
    writer.explain(brief).and_then(|(honest, _)| {
        let holders =
            |id: LabelId| brief.causes.iter().filter(|&&item| vocabulary.labels_of(item).contains(&id)).count();
        // Twenty films may have every genre between them; then one that hardly any has must do.
        let mut lacked =
            (0..=brief.causes.len() / 4).flat_map(|few| commonest_first(writer).filter(move |&id| holders(id) == few));
        let text = lacked.find_map(|id| {
            [honest.range, None].into_iter().find_map(|range| writer.sentence(Content { kind: Kind::One(id), range }))
        });
        Outcome::from_option(text, "the catalogue has no label that the causes lack")
    })
}

/// A sentence for each of the commonest labels.
fn label_sentences(writer: &Writer) -> Vec<String> {
    let sentence = |id| writer.sentence(Content { kind: Kind::One(id), range: None });
    commonest_first(writer).filter_map(sentence).take(12).collect()
}

/// The brief with the latest event as its one cause.
fn latest_alone<'a>(brief: &Brief<'a>) -> Brief<'a> {
    let causes = brief.history.last().map(|event| event.item).into_iter().collect();
    Brief { causes, others: Vec::new(), ..brief.clone() }
}

/// The commonest label, in the decade or simple range where most of its items lie.
fn commonest_sentence(writer: &Writer) -> Outcome<String> {
    let vocabulary = &writer.reader.vocabulary;
    let fitting = |content: &Content<'_>| {
        let claim = content.claim();
        (0..vocabulary.catalogue.entries.len() as Item).filter(|&item| claim.fits(vocabulary, item)).count()
    };
    let text = commonest_first(writer).map(Kind::One).chain([Kind::Any]).find_map(|kind| {
        let simple = writer.ranges().filter(|range| range.effort == 1);
        let fullest = simple.map(|range| Content { kind, range: Some(range) }).max_by_key(fitting);
        fullest.into_iter().chain([Content { kind, range: None }]).find_map(|content| writer.sentence(content))
    });
    Outcome::from_option(text, "the items have no attributes")
}

fn commonest_first(writer: &Writer) -> impl Iterator<Item = LabelId> {
    let vocabulary = &writer.reader.vocabulary;
    (0..vocabulary.labels.len() as LabelId).rev().take_while(|&id| vocabulary.label(id).items > 0)
}
