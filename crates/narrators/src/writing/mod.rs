//! From items to a sentence: choose its content, and put it into words.

mod phrasing;
mod ranges;
mod search;

use std::sync::Arc;

use whyso_core::{Brief, Catalogue, Outcome};

pub(crate) use self::{
    phrasing::{Content, Kind},
    ranges::Range,
};
use self::{
    phrasing::{Phrasing, Style},
    ranges::Scale,
};
use crate::{
    claim::{Claim, EMPTY, Test},
    quality::MOST_WORDS,
    reading::Reader,
    vocabulary::Vocabulary,
};

pub(crate) struct Writer {
    pub reader: Reader,
    phrasing: Phrasing,
    scales: Vec<Scale>,
}

impl Writer {
    pub fn new(catalogue: Arc<Catalogue>) -> Self {
        let attributes = 0..catalogue.attributes.len();
        let reader = Reader::new(Vocabulary::new(catalogue));
        let scales = attributes.filter_map(|attribute| Scale::new(&reader.vocabulary, attribute)).collect();
        Self { phrasing: Phrasing::new(&reader), scales, reader }
    }

    pub fn ranges(&self) -> impl Iterator<Item = &Range> {
        self.scales.iter().flat_map(|scale| &scale.ranges)
    }

    /// The content that best tells the causes from the others, and its sentence.
    pub fn explain(&self, brief: &Brief<'_>) -> Outcome<(Content<'_>, String)> {
        let causes = &brief.causes;
        if causes.is_empty() {
            return Outcome::unscored("there are no causes to describe");
        }
        if !causes.iter().any(|&item| self.reader.vocabulary.has_any(item)) {
            return Outcome::unscored("the causes have no attributes");
        }
        let write = |allows: &dyn Fn(Content<'_>) -> bool| {
            [Style::Natural, Style::Quoted].into_iter().find_map(|style| {
                let content = search::best(self, brief, style, allows)?;
                Some((content, self.unambiguous(content, style)?))
            })
        };
        // An empty claim seldom wins and is slow to tell, so the first search does not look for one.
        let says_something = |content: Content<'_>| !content.claim().is_empty(&self.reader.vocabulary);
        match write(&|_| true) {
            Some((content, _)) if !says_something(content) => Outcome::from_option(write(&says_something), EMPTY),
            written => Outcome::from_option(written, "the attributes of the causes cannot be put into eight words"),
        }
    }

    /// The sentence for some given content, if it has one that is short enough.
    pub fn sentence(&self, content: Content<'_>) -> Option<String> {
        let room = MOST_WORDS.checked_sub(content.range.map_or(0, |range| range.words))?;
        let styles = [Style::Natural, Style::Quoted].into_iter();
        let mut short = styles.filter(|&style| self.phrasing.words(content.kind, style) <= room);
        short.find_map(|style| self.unambiguous(content, style))
    }

    /// Words that are each clear can still run together, as the labels "Hard" and "Rock" do where
    /// "Hard Rock" is a third. Reading the sentence back finds every such case.
    fn unambiguous(&self, content: Content<'_>, style: Style) -> Option<String> {
        let text = self.phrasing.sentence(content, style);
        let Outcome::Scored(read) = self.reader.read(&text) else { return None };
        (compounded(read) == content.claim()).then_some(text)
    }
}

/// "With brand A and colour B" is read as two conditions, and means what "A B items" does.
fn compounded(mut claim: Claim) -> Claim {
    for clause in &mut claim.clauses {
        clause.dedup_by(|next, kept| match (&next.test, &mut kept.test) {
            (Test::Labels(more), Test::Labels(groups)) if more.len() + groups.len() == 2 && !next.negated => {
                groups[0].extend(&more[0]);
                true
            }
            _ => false,
        });
    }
    claim
}
