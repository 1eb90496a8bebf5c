//! Against the released code of RobustExplain, and against scikit-learn and NLTK.

use proptest::prelude::*;
use serde_json::Value;
use whyso_stability::{Preset, Similarity, Wording, nouns};

fn compare(preset: Preset, reference: &str, text: &str) -> Similarity {
    preset.compare(&Wording::new(reference, &[]), &Wording::new(text, &[]))
}

fn pairs() -> Vec<Value> {
    let Some(path) = whyso_testing::shared("reference/text_similarity.jsonl") else { return Vec::new() };
    let pairs: Vec<Value> =
        std::fs::read_to_string(path).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(pairs.len(), 44);
    pairs
}

fn assert_near(pair: &Value, pointer: &str, got: f64) {
    // The libraries give no value for a text without tokens.
    if let Some(wanted) = pair.pointer(pointer).unwrap().as_f64() {
        assert!((got - wanted).abs() < 1e-9, "{} {pointer}: {got}, not {wanted}", pair["id"]);
    }
}

#[test]
fn the_released_preset_matches_the_released_code() {
    for pair in pairs() {
        let got = compare(Preset::Released, pair["a"].as_str().unwrap(), pair["b"].as_str().unwrap());
        assert_near(&pair, "/semantic", got.semantic);
        assert_near(&pair, "/keyword", got.keyword);
        assert_near(&pair, "/structural", got.structural);
        assert_near(&pair, "/length", got.length);
        assert_near(&pair, "/composite", got.robustness());
    }
}

#[test]
fn cosine_and_bleu_match_the_libraries() {
    for pair in pairs() {
        let got = compare(Preset::Paper, pair["a"].as_str().unwrap(), pair["b"].as_str().unwrap());
        assert_near(&pair, "/reference/cosine_tf", got.semantic);
        assert_near(&pair, "/reference/bleu_nltk_method1", got.structural);
        assert_near(&pair, "/reference/length_ratio_words", got.length);
    }
}

#[test]
fn keywords_are_nouns_by_their_place_in_the_sentence() {
    let found = |text| nouns(text).into_iter().map(|noun| noun.1).collect::<Vec<_>>();
    assert_eq!(found("You often watch old comedies, so we picked this watch."), ["comedies", "watch"]);
    assert_eq!(found("We recommend the kettle because you bought cheap cookware."), ["kettle", "cookware"]);
    assert_eq!(compare(Preset::Paper, "You really love loud jazz", "You seem to enjoy quiet jazz").keyword, 1.0);
    assert_eq!(compare(Preset::Paper, "You like jazz and films", "You like opera and films").keyword, 1.0 / 3.0);
}

proptest! {
    #[test]
    fn every_part_lies_between_zero_and_one(a in "[a-cé1 .\n*-]{0,30}", b in "\\PC{0,30}") {
        for preset in [Preset::Paper, Preset::Released] {
            for got in [compare(preset, &a, &b), compare(preset, &b, &a), compare(preset, &a, &a)] {
                for part in [got.semantic, got.keyword, got.structural, got.length] {
                    prop_assert!((0.0..=1.0 + 1e-12).contains(&part), "{got:?}");
                }
            }
        }
    }
}
