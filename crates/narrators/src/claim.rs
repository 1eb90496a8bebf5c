//! What a sentence says about an item, free of its wording. The narrator writes claims, and the
//! judge reads them.

use std::collections::BTreeSet;

use itertools::Itertools;
use whyso_core::{AttributeKind, Item};

use crate::vocabulary::{LabelId, Vocabulary};

/// A claim is empty if it fits more than this share of a catalogue, of at least so many items.
const NEARLY_ALL: f64 = 0.9;
const FEWEST_ITEMS: usize = 20;

/// That share is taken from at most this many items, evenly spaced.
const LOOKED_AT: usize = 1_000;

pub(crate) const EMPTY: &str = "the sentence fits nearly every item of the catalogue, so it explains nothing";

/// An item fits if it meets every condition of any one clause.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Claim {
    pub clauses: Vec<Vec<Condition>>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Condition {
    pub negated: bool,
    pub test: Test,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Test {
    /// All the labels of any one group: "romantic comedies or westerns".
    Labels(Vec<Vec<LabelId>>),
    /// A value in any of the spans.
    Within { attribute: usize, spans: Vec<Span> },
    /// So many labels: "one or two genres".
    Count { attribute: usize, least: usize, most: usize },
}

/// From `start` up to but without `end`; either may be infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Span {
    pub start: f64,
    pub end: f64,
}

impl Span {
    pub fn below(end: f64) -> Self {
        Self { start: f64::NEG_INFINITY, end }
    }

    pub fn onwards(start: f64) -> Self {
        Self { start, end: f64::INFINITY }
    }

    pub fn contains(self, value: f64) -> bool {
        self.start <= value && value < self.end
    }

    pub fn is_open(self) -> bool {
        self.start.is_infinite() || self.end.is_infinite()
    }

    /// Puts spans in order and joins those that touch, so that equal periods are equal lists.
    pub fn merge(spans: &mut Vec<Self>) {
        spans.sort_by(|a, b| a.start.total_cmp(&b.start));
        spans.dedup_by(|next, kept| {
            let touches = next.start <= kept.end;
            if touches {
                kept.end = kept.end.max(next.end);
            }
            touches
        });
    }

    fn canonical(self, kind: AttributeKind) -> String {
        if kind == AttributeKind::Year {
            let (first, last) = (self.start, self.end - 1.0);
            return match (first.is_finite(), last.is_finite()) {
                (false, _) => format!("up to {last}"),
                (_, false) => format!("{first} or more"),
                _ if first == last => format!("{first}"),
                _ => format!("{first} to {last}"),
            };
        }
        // A bound that takes in or leaves out its number lies one step above it, and prints longer.
        let stepped = |bound: f64| bound.next_down().to_string().len() < bound.to_string().len();
        let (start, end) = (self.start, self.end);
        let from = if stepped(start) { format!("over {}", start.next_down()) } else { format!("at least {start}") };
        let to = if stepped(end) { format!("at most {}", end.next_down()) } else { format!("under {end}") };
        match (start.is_finite(), end.is_finite()) {
            (false, _) => to,
            (_, false) => from,
            _ => format!("{from}, {to}"),
        }
    }
}

impl Claim {
    pub fn conditions(&self) -> impl Iterator<Item = &Condition> {
        self.clauses.iter().flatten()
    }

    /// Whether an item could fit it just by lacking something.
    pub fn only_denies(&self) -> bool {
        self.clauses.iter().any(|clause| clause.iter().all(|condition| condition.negated))
    }

    /// The attributes that it speaks of.
    pub fn attributes(&self, vocabulary: &Vocabulary) -> Vec<usize> {
        let named = self.conditions().flat_map(|condition| match &condition.test {
            Test::Labels(groups) => groups.iter().flatten().map(|&id| vocabulary.label(id).attribute).collect(),
            Test::Within { attribute, .. } | Test::Count { attribute, .. } => vec![*attribute],
        });
        named.sorted_unstable().dedup().collect()
    }

    pub fn fits(&self, vocabulary: &Vocabulary, item: Item) -> bool {
        let meets = |condition: &Condition| condition.test.holds(vocabulary, item) != condition.negated;
        self.clauses.iter().any(|clause| clause.iter().all(meets))
    }

    /// Each clause, and within it each group of labels that it offers, as a claim of its own.
    pub fn alternatives(&self) -> Vec<Self> {
        let of_clause = |clause: &Vec<Condition>| {
            let groups = clause.iter().flat_map(|condition| match &condition.test {
                Test::Labels(groups) if !condition.negated && groups.len() > 1 => &groups[..],
                _ => &[],
            });
            let alone =
                |group: &Vec<LabelId>| vec![Condition { negated: false, test: Test::Labels(vec![group.clone()]) }];
            Some(groups.map(alone).collect::<Vec<_>>()).filter(|all| !all.is_empty()).unwrap_or(vec![clause.clone()])
        };
        self.clauses.iter().flat_map(of_clause).map(|clause| Self { clauses: vec![clause] }).collect()
    }

    /// Whether it fits nearly all the items that have its attributes.
    pub fn is_empty(&self, vocabulary: &Vocabulary) -> bool {
        let (items, needed) = (vocabulary.catalogue.entries.len(), self.attributes(vocabulary));
        let sample = (0..items as Item).step_by(items.div_ceil(LOOKED_AT).max(1));
        let (mut fitting, mut missing) = (0, 0);
        for item in sample.filter(|&item| needed.iter().all(|&attribute| vocabulary.has(item, attribute))) {
            *(if self.fits(vocabulary, item) { &mut fitting } else { &mut missing }) += 1;
            if missing as f64 > (1.0 - NEARLY_ALL) * items.min(LOOKED_AT) as f64 {
                return false;
            }
        }
        fitting + missing >= FEWEST_ITEMS && fitting as f64 > NEARLY_ALL * (fitting + missing) as f64
    }

    /// The values that it names, such as "genres: Sci-Fi" and "year: 1980 to 1989".
    pub fn values(&self, vocabulary: &Vocabulary) -> BTreeSet<String> {
        let mut values = BTreeSet::new();
        for Condition { negated, test } in self.conditions() {
            let mut add = |attribute: usize, value: &str| {
                let name = &vocabulary.catalogue.attributes[attribute].name;
                values.insert(format!("{name}: {}{value}", if *negated { "not " } else { "" }));
            };
            match *test {
                Test::Labels(ref groups) => {
                    for label in groups.iter().flatten().map(|&id| vocabulary.label(id)) {
                        add(label.attribute, &label.name);
                    }
                }
                Test::Within { attribute, ref spans } => {
                    spans.iter().for_each(|span| add(attribute, &span.canonical(vocabulary.kind(attribute))));
                }
                Test::Count { attribute, least, most: usize::MAX } => {
                    add(attribute, &format!("{least} or more labels"))
                }
                Test::Count { attribute, least, most } => add(attribute, &format!("{least} to {most} labels")),
            }
        }
        values
    }
}

impl Test {
    fn holds(&self, vocabulary: &Vocabulary, item: Item) -> bool {
        let held = vocabulary.labels_of(item);
        match self {
            Self::Labels(groups) => groups.iter().any(|group| group.iter().all(|id| held.contains(id))),
            Self::Within { attribute, spans } => {
                vocabulary.number(item, *attribute).is_some_and(|value| spans.iter().any(|span| span.contains(value)))
            }
            Self::Count { attribute, least, most } => {
                let count = held.iter().filter(|&&id| vocabulary.label(id).attribute == *attribute).count();
                (*least..=*most).contains(&count)
            }
        }
    }
}
