//! People's answers in the forms that the rest of Whyso reads.

use serde_json::{Map, Value, json};

use crate::{Design, Question, Rating, analysis::mean};

/// Each table's name, the question that fills it, and its fields.
pub const LABEL_TABLES: [(&str, Question, &[&str]); 4] = [
    ("match", Question::Fit, &["text", "item", "label"]),
    ("readability", Question::Readability, &["text", "label"]),
    ("comparisons", Question::Harder, &["row_a", "changes_a", "row_b", "changes_b", "harder"]),
    ("preferences", Question::BetterReply, &["dialogue", "turn", "a", "b", "winner", "rater"]),
];

/// A label is the majority's, and an even split gives none. A comparison or preference is one rater's.
pub fn label_rows(design: &Design, question: Question, ratings: &[Rating]) -> Vec<Map<String, Value>> {
    let (form, mut rows) = (design.form(question), Vec::new());
    let mut by_item = vec![Vec::new(); design.items.len()];
    ratings.iter().for_each(|rating| by_item[rating.item].push(rating));
    for (item, ratings) in design.items.iter().zip(by_item).filter(|(item, _)| item.question == question) {
        let values: Vec<(&Rating, f64)> = ratings
            .into_iter()
            .filter_map(|rating| Some((rating, form.value(form.class(rating.answer.value()?)?)?)))
            .collect();
        let mut add = |fields: &[(&str, Value)]| {
            let own = fields.iter().map(|(name, value)| (name.to_string(), value.clone()));
            rows.push(item.record.clone().into_iter().chain(own).collect());
        };
        match question {
            Question::Harder => values.iter().for_each(|(_, value)| add(&[("harder", json!(value))])),
            Question::BetterReply => values.iter().for_each(|(rating, _)| {
                add(&[("winner", json!(rating.answer.value())), ("rater", json!(rating.rater))])
            }),
            _ => {
                if let Some(share) = mean(values.iter().map(|(_, value)| *value)).filter(|&share| share != 0.5) {
                    add(&[("label", json!(u8::from(share > 0.5))), ("ratings", json!(values.len()))]);
                }
            }
        }
    }
    rows
}
