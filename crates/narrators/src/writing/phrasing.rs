//! The English for one or two labels and a range.

use super::ranges::Range;
use crate::{
    claim::{Claim, Condition, Test},
    genres::{Alone, GENRES},
    quality::MOST_WORDS,
    reading::{Reader, Term},
    vocabulary::LabelId,
    words,
};

/// The kind of item that a sentence speaks of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    Any,
    One(LabelId),
    Both(LabelId, LabelId),
    Either(LabelId, LabelId),
}

/// What a sentence is to say.
#[derive(Clone, Copy)]
pub(crate) struct Content<'a> {
    pub kind: Kind,
    pub range: Option<&'a Range>,
}

impl Content<'_> {
    pub fn claim(self) -> Claim {
        let groups = match self.kind {
            Kind::Any => None,
            Kind::One(id) => Some(vec![vec![id]]),
            Kind::Both(first, second) => Some(vec![vec![first, second]]),
            Kind::Either(first, second) => Some(vec![vec![first], vec![second]]),
        };
        let within = self.range.map(|range| Test::Within { attribute: range.attribute, spans: vec![range.span] });
        let tests = groups.map(Test::Labels).into_iter().chain(within);
        Claim { clauses: vec![tests.map(|test| Condition { negated: false, test }).collect()] }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Style {
    /// "Nike shoes", for every label that can stand so.
    Natural,
    /// "Shoes with brand “Nike”", which no other reading can fit.
    Quoted,
}

/// Some words, and how many.
struct Words(String, usize);

impl Words {
    fn new(text: impl AsRef<str>) -> Self {
        Self(text.as_ref().into(), words::count(text.as_ref()))
    }
}

struct Forms {
    /// `None` for a label that would be misread if it stood bare: "No", "42", or one of two attributes.
    modifier: Option<Words>,
    alone: Option<Words>,
    /// Whether `alone` can follow a modifier.
    heads: bool,
    attribute: Words,
    quoted: Words,
    /// Where it stands among other labels.
    place: (usize, usize),
}

pub(super) struct Phrasing {
    stem: String,
    noun: Words,
    with: Words,
    and: Words,
    or: Words,
    forms: Vec<Forms>,
}

impl Phrasing {
    pub fn new(reader: &Reader) -> Self {
        let vocabulary = &reader.vocabulary;
        let wording = &vocabulary.catalogue.wording;
        Self {
            stem: format!("Because you {}", wording.verb.trim()),
            noun: Words::new(wording.noun.trim()),
            with: Words::new("with"),
            and: Words::new("and"),
            or: Words::new("or"),
            forms: (0..vocabulary.labels.len() as LabelId).map(|id| forms(reader, id)).collect(),
        }
    }

    /// Two labels in the order in which they are spoken.
    pub fn ordered(&self, a: LabelId, b: LabelId) -> (LabelId, LabelId) {
        if (self.of(a).place, a) <= (self.of(b).place, b) { (a, b) } else { (b, a) }
    }

    /// Two labels in the order of a list, where one that needs no noun comes first.
    pub fn listed(&self, a: LabelId, b: LabelId) -> (LabelId, LabelId) {
        let (a, b) = self.ordered(a, b);
        if self.of(a).alone.is_none() && self.of(b).alone.is_some() { (b, a) } else { (a, b) }
    }

    pub fn words(&self, kind: Kind, style: Style) -> usize {
        let mut count = 0;
        self.say(kind, style, |words| count += words.1);
        count
    }

    pub fn sentence(&self, content: Content<'_>, style: Style) -> String {
        let mut text = String::with_capacity(96);
        text.push_str(&self.stem);
        let (mut count, mut quoted) = (0, false);
        self.say(content.kind, style, |words| {
            text.extend([" ", &words.0]);
            count += words.1;
            quoted |= std::ptr::eq(words, &self.with);
        });
        if let Some(range) = content.range {
            let range = if count + words::count(&range.full) <= MOST_WORDS { &range.full } else { &range.brief };
            match range.strip_prefix("with ").filter(|_| quoted) {
                Some(rest) => text.extend([" and ", rest]),
                None => text.extend([" ", range]),
            }
        }
        text
    }

    fn of(&self, id: LabelId) -> &Forms {
        &self.forms[id as usize]
    }

    fn say(&self, kind: Kind, style: Style, mut put: impl FnMut(&Words)) {
        let mut say = |parts: &[&Words]| parts.iter().for_each(|words| put(words));
        let bare = |id: LabelId| self.of(id).modifier.as_ref().filter(|_| style == Style::Natural);
        let Self { noun, with, and, or, .. } = self;
        match kind {
            Kind::Any => say(&[noun]),
            Kind::One(id) => match (bare(id), self.of(id)) {
                (Some(_), Forms { alone: Some(alone), .. }) => say(&[alone]),
                (Some(modifier), _) => say(&[modifier, noun]),
                (None, forms) => say(&[noun, with, &forms.attribute, &forms.quoted]),
            },
            Kind::Both(a, b) => match (bare(a), bare(b), self.of(a), self.of(b)) {
                (Some(first), Some(_), _, Forms { alone: Some(head), heads: true, .. }) => say(&[first, head]),
                (Some(first), Some(second), ..) => say(&[first, second, noun]),
                (.., a, b) => say(&[noun, with, &a.attribute, &a.quoted, and, &b.attribute, &b.quoted]),
            },
            Kind::Either(a, b) => match (bare(a).zip(bare(b)), &self.of(a).alone, &self.of(b).alone) {
                (Some(_), Some(first), Some(second)) => say(&[first, and, second]),
                (Some((_, second)), Some(first), None) => say(&[first, and, second, noun]),
                (Some((first, second)), ..) => say(&[first, or, second, noun]),
                (None, ..) => say(&[noun, with, &self.of(a).attribute, &self.of(a).quoted, or, &self.of(b).quoted]),
            },
        }
    }
}

fn forms(reader: &Reader, id: LabelId) -> Forms {
    let vocabulary = &reader.vocabulary;
    let label = vocabulary.label(id);
    let genre = label.genre.map(|at| &GENRES[at]);
    let sole_term = |folded: &str| if let [token] = reader.tokens(folded)[..] { Some(token.term) } else { None };
    let reads_back = |text: &&str| {
        let folded = words::fold(text);
        let clear = !matches!(&*folded, "yes" | "true" | "false" | "none" | "other" | "unknown")
            && !folded.contains(['"', ',', '/', '(', '_']);
        clear && matches!(sole_term(&folded), Some(Term::Label { id: read, .. }) if read == id)
    };
    let attribute = vocabulary.spoken(label.attribute);
    let names_attribute = |text: &String| sole_term(text) == Some(Term::Attribute(label.attribute));
    Forms {
        modifier: Some(genre.map_or(&*label.name, |genre| genre.modifier)).filter(reads_back).map(Words::new),
        alone: genre.and_then(|genre| genre.alone.text()).filter(reads_back).map(Words::new),
        heads: genre.is_some_and(|genre| matches!(genre.alone, Alone::Plural(_))),
        attribute: Words::new(words::singular(&attribute).filter(names_attribute).unwrap_or(attribute)),
        quoted: Words::new(format!("“{}”", label.name.replace(['"', '“', '”'], ""))),
        place: (label.genre.map_or(0, |at| at + 1), label.attribute),
    }
}
