//! A catalogue's items and words as a model is shown them. Every token is paid for some forty
//! times a prompt, so an attribute is named only where its values could be mistaken.

use whyso_core::{Attribute, AttributeKind, Catalogue, Event, Item, Message, Value};

use super::template::Template;
use crate::words::one_line;

/// Fills in `values`, and the placeholders that every prompt may use.
pub(super) fn fill(template: &Template, catalogue: &Catalogue, values: &[(&str, &str)]) -> Vec<Message> {
    let names: Vec<&str> = catalogue.attributes.iter().map(|attribute| attribute.name.as_str()).collect();
    let (names, wording) = (names.join(", "), &catalogue.wording);
    let common = [("attributes", names.as_str()), ("noun", &wording.noun), ("verb", &wording.verb)];
    template.fill(&[values, &common].concat())
}

/// Such as "Horror, Sci-Fi; 1979" or "brand Acme; colour red; price 40". `None` if nothing is known.
pub fn attributes(catalogue: &Catalogue, item: Item) -> Option<String> {
    unblanked(catalogue, item, &[])
}

/// The same, without the category if the item is among `blanked`.
pub(super) fn unblanked(catalogue: &Catalogue, item: Item, blanked: &[Item]) -> Option<String> {
    let is_alone = |kind| catalogue.attributes.iter().filter(|other| other.kind == kind).count() == 1;
    let part = |(Attribute { name, kind }, value): (&Attribute, &Value)| {
        let value = match value {
            Value::Labels(labels) if !labels.is_empty() => labels.join(", "),
            Value::Number(number) => number.to_string(),
            Value::Labels(_) | Value::Missing => return None,
        };
        Some(if *kind != AttributeKind::Number && is_alone(*kind) { value } else { format!("{name} {value}") })
    };
    let mut known: Vec<_> = catalogue.attributes.iter().zip(&catalogue[item].values).collect();
    if let Some(category) = blanked.contains(&item).then(|| catalogue.category()).flatten() {
        known.remove(category);
    }
    known.sort_by_key(|(attribute, _)| attribute.kind != AttributeKind::Labels);
    let parts: Vec<String> = known.into_iter().filter_map(part).collect();
    (!parts.is_empty()).then(|| one_line(&parts.join("; ")))
}

pub(super) fn titled(catalogue: &Catalogue, item: Item, blanked: &[Item]) -> String {
    let name = one_line(&catalogue[item].name());
    unblanked(catalogue, item, blanked).map_or_else(|| name.clone(), |attributes| format!("{name}: {attributes}"))
}

pub(super) fn event(catalogue: &Catalogue, event: &Event, blanked: &[Item]) -> String {
    let rating = event.rating.map(|rating| format!("; rated {rating}"));
    let day =
        event.time.and_then(chrono::DateTime::from_timestamp_millis).map(|time| format!("; on {}", time.date_naive()));
    [Some(titled(catalogue, event.item, blanked)), rating, day].into_iter().flatten().collect()
}

/// Up to `count` items from all over the catalogue, by which to estimate a prompt's size.
pub(super) fn spread(catalogue: &Catalogue, count: usize) -> Vec<Item> {
    let items = catalogue.entries.len();
    (0..items as Item).step_by((items / count).max(1)).cycle().take(count).collect()
}
