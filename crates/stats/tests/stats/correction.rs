use whyso_stats::{JudgeMean, prediction_powered};

use crate::simulation::SCENES;

#[test]
fn a_biased_judge_is_corrected_and_an_informative_one_narrows_the_interval() {
    for scene in SCENES {
        let (seen, name) = (scene.run(), (scene.name, scene.rated));
        assert!((930..=970).contains(&seen.covered), "{name:?} covers {}", seen.covered);
        assert!(seen.judge_covered < 50, "{name:?}");
        let most = if scene.name == "informative" { 1.0 } else { 1.05 };
        assert!(seen.width < most * seen.people_width, "{name:?}: {} against {}", seen.width, seen.people_width);
    }
}

#[test]
fn few_ratings_give_no_figure_and_unanimous_ones_no_certainty() {
    let judge = JudgeMean::of(&[1.0; 200]).unwrap();
    let few = prediction_powered(&[(1.0, 1.0); 9], judge);
    assert!(few.estimate.is_none() && few.reason.is_some());
    let unanimous = prediction_powered(&[(1.0, 1.0); 30], judge);
    assert_eq!((unanimous.estimate, unanimous.high), (Some(1.0), Some(1.0)));
    assert!(unanimous.low.unwrap() < 0.92);
    assert_eq!(JudgeMean::of(&[1.0]), None);
}
