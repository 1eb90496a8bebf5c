//! A catalogue's labels, numbered, and what each item has of them.

use std::{collections::HashMap, sync::Arc};

use itertools::Itertools;
use whyso_core::{AttributeKind, Catalogue, Item, Value};

use crate::{genres::GENRES, words};

/// Labels are numbered from the rarest up, so that among equals the most telling comes first.
pub(crate) type LabelId = u32;

pub(crate) struct Label {
    pub attribute: usize,
    /// As the catalogue first spells it.
    pub name: String,
    /// Its place in [`GENRES`].
    pub genre: Option<usize>,
    /// How many items have it.
    pub items: usize,
}

pub(crate) struct Vocabulary {
    pub catalogue: Arc<Catalogue>,
    pub labels: Vec<Label>,
    /// The attribute that a bare "1980s" is about.
    pub year: Option<usize>,
    pub category: Option<usize>,
    of_item: Vec<Vec<LabelId>>,
    by_spelling: HashMap<String, Vec<LabelId>>,
}

impl Vocabulary {
    pub fn new(catalogue: Arc<Catalogue>) -> Self {
        let mut found = LabelIndex::default();
        let mut of_item = vec![Vec::new(); catalogue.entries.len()];
        for attribute in catalogue.attributes.iter().positions(|attribute| attribute.kind == AttributeKind::Labels) {
            found.gather(&catalogue, attribute, &mut of_item);
        }

        let mut labels: Vec<(usize, Label)> = found.labels.into_iter().enumerate().collect();
        labels.sort_by(|(_, a), (_, b)| (a.items, a.attribute, &a.name).cmp(&(b.items, b.attribute, &b.name)));
        let mut renumbered = vec![0; labels.len()];
        for (id, (was, _)) in (0..).zip(&labels) {
            renumbered[*was] = id;
        }
        for id in of_item.iter_mut().chain(found.by_spelling.values_mut()).flatten() {
            *id = renumbered[*id as usize];
        }
        Self {
            year: catalogue.attributes.iter().position(|attribute| attribute.kind == AttributeKind::Year),
            category: catalogue.category(),
            labels: labels.into_iter().map(|(_, label)| label).collect(),
            of_item,
            by_spelling: found.by_spelling,
            catalogue,
        }
    }

    pub fn label(&self, id: LabelId) -> &Label {
        &self.labels[id as usize]
    }

    pub fn labels_of(&self, item: Item) -> &[LabelId] {
        &self.of_item[item as usize]
    }

    /// An item's labels, less its categories if it is among `blanked`.
    pub fn labels_shown(&self, item: Item, blanked: &[Item]) -> impl Iterator<Item = LabelId> {
        let hidden = self.category.filter(|_| blanked.contains(&item));
        self.labels_of(item).iter().copied().filter(move |&id| hidden != Some(self.label(id).attribute))
    }

    /// The label spelt just so, but for case. Two attributes may share a spelling.
    pub fn spelt(&self, text: &str, attribute: Option<usize>) -> Option<LabelId> {
        let ids = self.by_spelling.get(&spelling(text))?;
        ids.iter().copied().find(|&id| attribute.is_none_or(|wanted| self.label(id).attribute == wanted))
    }

    pub fn kind(&self, attribute: usize) -> AttributeKind {
        self.catalogue.attributes[attribute].kind
    }

    pub fn number(&self, item: Item, attribute: usize) -> Option<f64> {
        match self.catalogue[item].values.get(attribute) {
            Some(Value::Number(number)) if number.is_finite() => Some(*number),
            _ => None,
        }
    }

    /// All values of a year or number attribute, in order.
    pub fn numbers(&self, attribute: usize) -> Vec<f64> {
        let items = 0..self.of_item.len() as Item;
        items.filter_map(|item| self.number(item, attribute)).sorted_by(f64::total_cmp).collect()
    }

    pub fn has(&self, item: Item, attribute: usize) -> bool {
        match self.kind(attribute) {
            AttributeKind::Labels => self.labels_of(item).iter().any(|&id| self.label(id).attribute == attribute),
            AttributeKind::Year | AttributeKind::Number => self.number(item, attribute).is_some(),
        }
    }

    pub fn has_any(&self, item: Item) -> bool {
        (0..self.catalogue.attributes.len()).any(|attribute| self.has(item, attribute))
    }

    /// An attribute's name as it stands in a sentence: "page count" for `Page_Count`.
    pub fn spoken(&self, attribute: usize) -> String {
        words::key(&self.catalogue.attributes[attribute].name)
    }
}

#[derive(Default)]
struct LabelIndex {
    labels: Vec<Label>,
    by_spelling: HashMap<String, Vec<LabelId>>,
}

impl LabelIndex {
    fn gather(&mut self, catalogue: &Catalogue, attribute: usize, of_item: &mut [Vec<LabelId>]) {
        let name = catalogue.attributes[attribute].name.to_lowercase();
        // Elsewhere "Western" may be a style of boot.
        let holds_genres = name.contains("genre") || matches!(&*catalogue.wording.noun, "films" | "movies");
        let forms = GENRES.iter().enumerate().flat_map(|(at, genre)| genre.forms().map(move |form| (form, at)));
        let genre_of: HashMap<String, usize> =
            forms.filter(|_| holds_genres).map(|(form, at)| (words::key(form), at)).collect();

        let mut known: HashMap<&str, Option<LabelId>> = HashMap::new();
        let mut of_genre = vec![None; GENRES.len()];
        for (entry, held) in catalogue.entries.iter().zip(of_item) {
            let Some(Value::Labels(names)) = entry.values.get(attribute) else { continue };
            for name in names {
                let id = *known.entry(name).or_insert_with(|| {
                    let genre = genre_of.get(&words::key(name)).copied();
                    let id = self.add(attribute, name, genre, genre.and_then(|at| of_genre[at]))?;
                    genre.inspect(|&at| of_genre[at] = Some(id));
                    Some(id)
                });
                if let Some(id) = id.filter(|id| !held.contains(id)) {
                    held.push(id);
                    self.labels[id as usize].items += 1;
                }
            }
        }
        // "Westerns" is false of every film in a catalogue that has none, and no puzzle.
        if name.contains("genre") && of_genre.iter().any(Option::is_some) {
            for (at, genre) in GENRES.iter().enumerate().filter(|&(at, _)| of_genre[at].is_none()) {
                self.add(attribute, genre.name, Some(at), None);
            }
        }
    }

    /// Spellings that differ only in case, and spellings of one genre, are one label.
    fn add(&mut self, attribute: usize, name: &str, genre: Option<usize>, same: Option<LabelId>) -> Option<LabelId> {
        let spelling = Some(spelling(name)).filter(|spelling| !spelling.is_empty())?;
        let ids = self.by_spelling.entry(spelling).or_default();
        if let Some(&id) = ids.iter().find(|&&id| self.labels[id as usize].attribute == attribute) {
            return Some(id);
        }
        let id = same.unwrap_or_else(|| {
            self.labels.push(Label { attribute, name: words::one_line(name), genre, items: 0 });
            self.labels.len() as LabelId - 1
        });
        ids.push(id);
        Some(id)
    }
}

fn spelling(text: &str) -> String {
    words::one_line(&words::fold(text).replace('"', ""))
}
