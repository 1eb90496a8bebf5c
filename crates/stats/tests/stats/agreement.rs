use rand::Rng;
use whyso_core::Seed;
use whyso_stats::{Confusion, Weights, kappa_interval};

#[test]
fn kappa_matches_scikit_learn() {
    let Some(path) = whyso_testing::shared("reference/statistics.json") else { return };
    let reference: serde_json::Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let cases = reference["cases"]["cohen_kappa"].as_array().unwrap();
    for case in cases {
        let (input, name) = (&case["input"], &case["name"]);
        let labels = input["labels"].as_array().unwrap();
        let place = |label| labels.iter().position(|known| known == label).unwrap();
        let rater = |key: &str| input[key].as_array().unwrap().iter().map(place);
        let weights = match input["weights"].as_str() {
            None => Weights::Equal,
            Some("linear") => Weights::Linear,
            Some(_) => Weights::Quadratic,
        };
        let ours = Confusion::of(labels.len(), rater("a").zip(rater("b"))).kappa(weights);
        match case["expected"]["kappa"].as_f64() {
            Some(theirs) => assert!((ours.unwrap() - theirs).abs() < 1e-9, "{name}"),
            None => assert_eq!(ours, None, "{name}"),
        }
    }
    assert!(cases.len() > 20);
}

#[test]
fn a_kappa_interval_covers_the_truth_and_is_not_narrowed_by_repeats() {
    // Even classes, and a second rater who differs one time in five: kappa is 0.6.
    let mut random = Seed::new(3).random();
    let mut sample = || -> Vec<(u32, (usize, usize))> {
        let mut pair = || {
            let first = random.random_bool(0.5);
            (usize::from(first), usize::from(first != random.random_bool(0.2)))
        };
        (0..100).map(|source| (source, pair())).collect()
    };
    let interval = |pairs: &[_]| kappa_interval(2, pairs, Weights::Equal, Seed::new(1)).unwrap();
    let covered = (0..200).map(|_| interval(&sample())).filter(|&(low, high)| low <= 0.6 && 0.6 <= high).count();
    assert!((180..=198).contains(&covered), "{covered} of 200");

    let once = sample();
    let (single, repeated) = (interval(&once), interval(&once.repeat(4)));
    assert!((single.0 - repeated.0).abs() < 1e-9 && (single.1 - repeated.1).abs() < 1e-9);
    assert_eq!(kappa_interval(2, &[], Weights::Equal, Seed::new(1)), None);
}
