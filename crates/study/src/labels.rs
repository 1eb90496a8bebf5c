//! People's answers in the forms that the rest of Whyso reads.

use serde_json::{Map, Value, json};
use whyso_stats::mean_of;

use crate::{Design, LabelRows, Question, Rating};

/// The rows of the question's table.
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
        match question.table.map(|table| table.rows) {
            Some(LabelRows::Values(field)) => values.iter().for_each(|(_, value)| add(&[(field, json!(value))])),
            Some(LabelRows::Answers(field)) => values
                .iter()
                .for_each(|(rating, _)| add(&[(field, json!(rating.answer.value())), ("rater", json!(rating.rater))])),
            _ => {
                if let Some(share) = mean_of(values.iter().map(|(_, value)| *value)).filter(|&share| share != 0.5) {
                    add(&[("label", json!(u8::from(share > 0.5))), ("ratings", json!(values.len()))]);
                }
            }
        }
    }
    rows
}
