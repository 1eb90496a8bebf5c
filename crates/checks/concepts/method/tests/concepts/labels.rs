//! From what a model gives to the probability of each class.

use std::sync::Arc;

use whyso_concepts::{Claim, EstimateRow, Link, Llm, Method, Reader, Reading, Source, ZeroShot};
use whyso_core::{Completion, LanguageModel, Outcome, Prompt, Reply, Result, TokenLogProb};

use crate::support::{check, observe, simulated, world};

/// Its three labels rise together, which no softmax can show.
struct MultiLabel;

impl Reader for MultiLabel {
    fn identity(&self) -> String {
        String::new()
    }

    fn read(&self, texts: &[&str]) -> Result<Vec<Outcome<Reading>>> {
        let read = |text: &&str| {
            let chances = vec![Link::Sigmoid.chances(&[text.len() as f64 / 100.0 - 3.0; 3])];
            Outcome::Scored(Reading { chances, states: vec![text.len() as f64, text.matches('a').count() as f64] })
        };
        Ok(texts.iter().map(read).collect())
    }

    fn link(&self) -> Link {
        Link::Sigmoid
    }
}

#[test]
fn the_labels_of_a_multi_label_model_move_each_by_itself() {
    assert_eq!(Link::Sigmoid.chances(&[0.0, 0.0, 3_f64.ln()]), [0.5, 0.5, 0.75]);
    let mut check = check(simulated(world("cv"), [0, 100, 4]), &[Method::Leace, Method::Propagate]);
    check.models[0].source = Source::Given(Arc::new(MultiLabel));
    let claim: Claim = serde_json::from_str(
        r#"{"effects": [{"concept": "certificates", "from": "no", "to": "yes", "effect": {"a": 0.2, "b": 0.2}}]}"#,
    )
    .unwrap();
    let checked = |link| claim.checked(check.truth.graph(), &["a".into(), "b".into()], link).is_ok();
    assert_eq!([Link::Softmax, Link::Sigmoid].map(checked), [false, true]);

    let records = observe(&check).into_iter().flat_map(|case| case.records);
    let rows = records.filter(|record| record.table == EstimateRow::TABLE);
    let rows: Vec<serde_json::Value> = rows.map(|record| serde_json::from_str(&record.json).unwrap()).collect();
    for method in ["leace", "propagate"] {
        let own = rows.iter().filter(|row| row["method"] == method);
        let effects: Vec<[f64; 3]> = own.filter_map(|row| serde_json::from_value(row["effect"].clone()).ok()).collect();
        assert!(effects.iter().all(|[a, _, c]| (a - c).abs() < 1e-9), "{method}");
        assert!(effects.iter().any(|[a, ..]| a.abs() > 1e-3), "{method}: {effects:?}");
    }
}

/// Writes this, and has "A" as its likeliest first token.
struct Writes(&'static str);

impl LanguageModel for Writes {
    fn complete(&self, _: &[Prompt]) -> Result<Vec<Reply>> {
        let top = [("A", 0.6_f64), ("B", 0.2)]
            .map(|(token, chance)| TokenLogProb { token: token.into(), log_prob: chance.ln() });
        let completion = Outcome::Scored(Completion { text: self.0.into(), log_probs: Some(top.into()) });
        Ok(vec![Reply { completion, call: String::new() }])
    }
}

#[test]
fn a_first_letter_is_a_class_only_if_it_is_the_answer() {
    let percent_negative = |reply| {
        let llm = Llm { model: Arc::new(Writes(reply)), identity: String::new() };
        let model = ZeroShot { llm, question: String::new(), classes: vec!["very negative".into(), "positive".into()] };
        model.read(&["Lovely."]).unwrap()[0].value().map(|reading| (100.0 * reading.chances[0][0]).round())
    };
    assert_eq!(["A", "A. Very neg", "A) very negative\n\nThe"].map(percent_negative), [Some(75.0); 3]);
    assert_eq!(["A fine meal. Answer: B", "A fine meal. Positive"].map(percent_negative), [Some(0.0); 2]);
    assert_eq!(["A glowing review", "A. very negative\nB. pos"].map(percent_negative), [None; 2]);
}
