//! An item's attributes in a few words, for lists.

use whyso_core::{AttributeKind, Catalogue, Item, Value};

const MOST_LABELS: usize = 5;

/// Such as "1979 · Horror, Sci-Fi", with years first, unless the title already ends in
/// the year. Empty for an item of which nothing else is known.
pub fn describe(catalogue: &Catalogue, item: Item) -> String {
    let mut values: Vec<_> = catalogue.attributes.iter().zip(&catalogue[item].values).collect();
    values.sort_by_key(|(attribute, _)| attribute.kind != AttributeKind::Year);
    let parts = values.into_iter().enumerate().filter_map(|(at, (attribute, value))| match value {
        Value::Number(year) if attribute.kind == AttributeKind::Year && at == 0 => {
            let titled = catalogue[item].title.as_ref().is_some_and(|title| title.ends_with(&format!("({year})")));
            (!titled).then(|| year.to_string())
        }
        Value::Number(number) => Some(format!("{} {}", attribute.name, short(*number))),
        Value::Labels(labels) if labels.len() > MOST_LABELS => {
            Some(format!("{} +{}", labels[..MOST_LABELS].join(", "), labels.len() - MOST_LABELS))
        }
        Value::Labels(labels) if !labels.is_empty() => Some(labels.join(", ")),
        Value::Labels(_) | Value::Missing => None,
    });
    parts.collect::<Vec<_>>().join(" · ")
}

/// Two decimals, or three figures of a number below one.
fn short(number: f64) -> f64 {
    let text = if number.abs() < 1.0 { format!("{number:.2e}") } else { format!("{number:.2}") };
    text.parse().unwrap_or(number)
}
