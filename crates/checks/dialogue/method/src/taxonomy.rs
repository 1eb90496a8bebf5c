//! The strategies that a reply can have. A taxonomy is data: built in, from a file, or just the
//! labels that were found.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_core::Dialogue;

/// After Hayati and others (2020), and Cai and Chen (2020). The descriptions are Whyso's.
pub const TAXONOMIES: [(&str, &str); 2] = [
    ("inspired", include_str!("../../../../../assets/dialogue/inspired.tsv")),
    ("iard", include_str!("../../../../../assets/dialogue/iard.tsv")),
];

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Strategy {
    pub name: String,
    pub description: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Taxonomy(pub Vec<Strategy>);

/// What `Self-modeling` and `self_modeling` have in common.
pub(crate) fn key(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase)
}

pub(crate) fn labels(dialogues: &[Dialogue]) -> impl Iterator<Item = &str> {
    dialogues.iter().flat_map(Dialogue::said).filter_map(|said| said.label.as_deref())
}

impl Taxonomy {
    pub fn built_in(name: &str) -> Option<Self> {
        let (_, text) = TAXONOMIES.iter().find(|(known, _)| *known == name)?;
        let rows = text.lines().filter_map(|line| line.split_once('\t'));
        Some(rows.map(|(name, about)| (name.into(), about.into())).collect())
    }

    /// The built-in one that holds nine in ten of these dialogues' labels, or else the labels themselves.
    pub fn fitting(dialogues: &[Dialogue]) -> Self {
        let all = labels(dialogues).count();
        let fits = |taxonomy: &Self| all > 0 && taxonomy.known(dialogues) * 10 >= all * 9;
        let mut built_in = TAXONOMIES.iter().filter_map(|(name, _)| Self::built_in(name));
        built_in.find(fits).unwrap_or_else(|| Self::found(dialogues))
    }

    pub(crate) fn found(dialogues: &[Dialogue]) -> Self {
        let mut found = Self::default();
        for label in labels(dialogues) {
            if found.place(label).is_none() {
                found.0.push(Strategy { name: label.into(), description: String::new() });
            }
        }
        found.0.sort_by(|a, b| a.name.cmp(&b.name));
        found
    }

    pub fn place(&self, label: &str) -> Option<usize> {
        self.0.iter().position(|strategy| key(&strategy.name).eq(key(label)))
    }

    pub fn name(&self, place: usize) -> &str {
        &self.0[place].name
    }

    /// How many of these dialogues' labels it holds.
    pub fn known(&self, dialogues: &[Dialogue]) -> usize {
        labels(dialogues).filter(|label| self.place(label).is_some()).count()
    }

    /// The labels that it does not hold, each time that one is used.
    pub fn unknown<'a>(&self, dialogues: &'a [Dialogue]) -> Vec<&'a str> {
        labels(dialogues).filter(|label| self.place(label).is_none()).collect()
    }

    /// Which of a turn's sentences gives it its strategy: the first that is not `no_strategy`.
    pub(crate) fn leading(&self, tags: &[usize]) -> usize {
        let none = self.place("no_strategy");
        tags.iter().position(|&tag| Some(tag) != none).unwrap_or(0)
    }
}

impl FromIterator<(String, String)> for Taxonomy {
    fn from_iter<All: IntoIterator<Item = (String, String)>>(all: All) -> Self {
        Self(all.into_iter().map(|(name, description)| Strategy { name, description }).collect())
    }
}
