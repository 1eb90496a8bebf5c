//! Each item's categories, numbered.

use std::collections::HashMap;

use whyso_core::{Catalogue, Item, Value};

pub struct Categories {
    of_item: Vec<Vec<usize>>,
    count: usize,
}

impl Categories {
    pub fn new(catalogue: &Catalogue) -> Self {
        let (attribute, mut numbers) = (catalogue.category(), HashMap::new());
        let mut of_item = Vec::new();
        for entry in &catalogue.entries {
            let mut own = Vec::new();
            if let Some(Value::Labels(labels)) = attribute.map(|at| &entry.values[at]) {
                for label in labels {
                    let next = numbers.len();
                    own.push(*numbers.entry(label.to_lowercase()).or_insert(next));
                }
            }
            of_item.push(own);
        }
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

    pub(super) fn are_known(&self) -> bool {
        self.count > 0
    }
}
