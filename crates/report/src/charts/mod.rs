//! The kinds of chart, one to a file.

pub mod heat_map;
pub mod histogram;
pub mod intervals;
pub mod lines;
pub mod tree;

/// A text alternative: what is measured, then a sentence for each row or series.
fn summary(subject: &str, parts: impl Iterator<Item = String>) -> String {
    let subject = (!subject.is_empty()).then(|| subject.to_owned());
    subject.into_iter().chain(parts).map(|sentence| sentence + ".").collect::<Vec<_>>().join(" ")
}

/// "Label: text", or the text alone when there is no label.
fn named(label: &str, text: String) -> String {
    if label.is_empty() { text } else { format!("{label}: {text}") }
}

/// The subject of a chart with two axes, either of which may have no label.
fn against(y_label: &str, x_label: &str) -> String {
    [y_label, x_label].into_iter().filter(|label| !label.is_empty()).collect::<Vec<_>>().join(", by ")
}
