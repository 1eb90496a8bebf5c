//! Each item's categories, numbered.

use std::collections::HashMap;

use whyso_core::{Catalogue, Entry, Item, Value};

pub struct Categories {
    of_item: Vec<Vec<usize>>,
    /// How many there are. It is 0 where items have none.
    pub(super) count: usize,
}

impl Categories {
    pub fn new(catalogue: &Catalogue) -> Self {
        let (attribute, mut numbers) = (catalogue.category(), HashMap::new());
        let mut number = |label: &String| {
            let next = numbers.len();
            *numbers.entry(label.to_lowercase()).or_insert(next)
        };
        let own = |entry: &Entry| match attribute.map(|at| &entry.values[at]) {
            Some(Value::Labels(labels)) => labels.iter().map(&mut number).collect(),
            _ => Vec::new(),
        };
        let of_item = catalogue.entries.iter().map(own).collect();
        Self { of_item, count: numbers.len() }
    }

    pub(super) fn items(&self) -> usize {
        self.of_item.len()
    }

    pub(super) fn of(&self, item: Item) -> &[usize] {
        &self.of_item[item as usize]
    }

    /// How many of `items` are in each category.
    pub(super) fn uses(&self, items: impl IntoIterator<Item = Item>) -> Vec<usize> {
        let mut uses = vec![0; self.count];
        items.into_iter().flat_map(|item| self.of(item)).for_each(|&category| uses[category] += 1);
        uses
    }
}
