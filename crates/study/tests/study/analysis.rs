use std::collections::BTreeMap;

use rand::Rng;
use whyso_core::{Outcome, Random, Summary};
use whyso_study::{Design, Rating, Screen, Settings, StudyFinding, analyse, corrections, label_rows, rater_kappas};

use crate::{BETTER, FIT, SYSTEMS, by_strength, design, number_in, pool, rate};

fn findings(design: &Design, people: &[Rating]) -> Vec<StudyFinding> {
    analyse(design, people, &BTreeMap::new()).findings
}

#[track_caller]
fn one<'a>(findings: &'a [StudyFinding], metric: &str, name: Option<&str>) -> &'a Summary {
    let named = |finding: &&StudyFinding| finding.subject.as_deref().or(finding.judge.as_deref()) == name;
    &findings.iter().filter(named).find(|finding| finding.metric == metric).unwrap().summary
}

fn holds(summary: &Summary, truth: f64) -> bool {
    (summary.low.unwrap()..=summary.high.unwrap()).contains(&truth)
}

fn sized(items: usize) -> Settings {
    Settings { items, ratings: 4, ..Settings::default() }
}

/// The judge says yes for 7 sources in 10, and people for 5 of those, with a slip one time in 10.
fn strict(screen: &Screen, random: &mut Random) -> usize {
    usize::from((number_in(screen, 0, 1) % 10 < 5) == random.random_bool(0.1))
}

#[test]
fn planted_strengths_are_recovered_whichever_side_they_were_shown_on() {
    let design = design(BETTER, sized(300), 1);
    let found = findings(&design, &rate(&design, 1, by_strength));
    for (system, truth) in SYSTEMS.into_iter().zip([1.0, 0.0, -1.0]) {
        let strength = one(&found, "strength", Some(system));
        assert!((strength.estimate.unwrap() - truth).abs() < 0.2, "{system}: {strength:?}");
        assert!((0.1..0.4).contains(&(strength.high.unwrap() - strength.low.unwrap())), "{strength:?}");
    }
    assert!((one(&found, "side_bias", None).estimate.unwrap() - 0.5).abs() < 0.05);
    assert_eq!(one(&found, "parts", None).estimate, Some(1.0));
}

#[test]
fn raters_who_always_take_the_first_side_show_bias_and_no_preference() {
    let design = design(BETTER, sized(60), 1);
    let found = findings(&design, &rate(&design, 1, |_, _| 0));
    assert_eq!(one(&found, "side_bias", None).estimate, Some(1.0));
    assert_eq!(one(&found, "preferred", Some(SYSTEMS[0])).estimate, Some(0.5));
    assert!(one(&found, "alpha", None).estimate.unwrap() < 0.0);
}

#[test]
fn cannot_tell_is_no_tie() {
    let design = design(BETTER, sized(12), 1);
    let (tied, untold) =
        (findings(&design, &rate(&design, 1, |_, _| 1)), findings(&design, &rate(&design, 1, |_, _| 3)));
    assert_eq!(one(&tied, "preferred", Some(SYSTEMS[0])).estimate, Some(0.5));
    assert_eq!(one(&untold, "cannot_tell", None).estimate, Some(1.0));
    for (metric, name) in
        [("preferred", Some(SYSTEMS[0])), ("strength", Some(SYSTEMS[0])), ("alpha", None), ("side_bias", None)]
    {
        let summary = one(&untold, metric, name);
        assert!(summary.estimate.is_none() && summary.reason.is_some(), "{metric}: {summary:?}");
    }
    assert!(findings(&design, &[]).is_empty());
}

#[test]
fn corrected_figures_hold_what_people_would_say_of_the_whole_pool() {
    let (mut covered, mut narrower) = (0, 0);
    for seed in 0..40 {
        let design = design(FIT, Settings { items: 180, ratings: 1, ..Settings::default() }, seed);
        let found = corrections(&design, &rate(&design, seed, strict));
        for system in SYSTEMS {
            let [corrected, alone] = ["corrected", "people_alone"].map(|metric| one(&found, metric, Some(system)));
            let width = |summary: &Summary| summary.high.unwrap() - summary.low.unwrap();
            assert!((corrected.baseline.unwrap() - 0.7).abs() < 1e-9);
            covered += usize::from(holds(corrected, 0.5));
            narrower += usize::from(width(corrected) < width(alone));
        }
    }
    assert!(covered >= 110 && narrower >= 110, "{covered} and {narrower} of 120");
}

#[test]
fn what_needs_no_asking_is_not_asked_and_still_counts() {
    // Half of the sources are wholly settled, and three fifths of each other one.
    let (mut covered, of_all) = (0, |share: f64| 0.5 + 0.5 * (0.6 + 0.4 * share));
    for seed in 0..40 {
        let mut pool = pool(FIT, 400);
        for item in &mut pool.items {
            item.settled = if item.source.parse::<usize>().unwrap() < 200 { 1.0 } else { 0.6 };
        }
        let settings = Settings { questions: vec![FIT], items: 180, ratings: 1, ..Settings::default() };
        let design = Design::draw(settings, vec![(FIT, pool)], whyso_core::Seed::new(seed));
        assert!(design.items.len() == 180 && design.items.iter().all(|item| item.is_asked()));
        let found = corrections(&design, &rate(&design, seed, strict));
        for corrected in SYSTEMS.map(|system| one(&found, "corrected", Some(system))) {
            assert!((corrected.baseline.unwrap() - of_all(0.7)).abs() < 1e-9);
            assert!(corrected.high.unwrap() - corrected.low.unwrap() < 0.12, "{corrected:?}");
            covered += usize::from(holds(corrected, of_all(0.5)));
        }
    }
    assert!(covered >= 110, "{covered} of 120");
}

#[test]
fn a_model_that_answers_as_people_do_shows_no_difference_and_a_yes_sayer_does() {
    let design = design(FIT, sized(150), 1);
    let mut unread = rate(&design, 3, |_, _| 0);
    unread[..60].iter_mut().for_each(|rating| rating.answer = Outcome::unscored("unreadable"));
    let models = [("alike".into(), rate(&design, 2, strict)), ("eager".into(), unread)].into();
    let analysis = analyse(&design, &rate(&design, 1, strict), &models);
    let of = |metric, model| one(&analysis.findings, metric, Some(model));
    assert!(of("match_difference", "alike").estimate.unwrap().abs() < 0.05);
    assert!(of("match_difference", "eager").high.unwrap() < -0.2);
    assert!((of("yes_difference", "eager").estimate.unwrap() - 0.5).abs() < 0.1);
    assert!(of("cohen_kappa", "alike").estimate.unwrap() > 0.9);
    assert_eq!(of("unreadable", "eager").estimate, Some(0.1));
    // The paper's test passes even this model on most items.
    assert!(of("paper_agreement", "eager").estimate.unwrap() > 0.6);
    assert_eq!(analysis.versus.len(), 300);
}

#[test]
fn labels_follow_the_majority_and_a_contrary_rater_stands_out() {
    let design = design(FIT, Settings { items: 30, ratings: 4, ..Settings::default() }, 1);
    let mut ratings = rate(&design, 1, |screen, _| number_in(screen, 0, 1) % 2);
    let turn_against = |ratings: &mut [Rating], rater: &str| {
        for rating in ratings.iter_mut().filter(|rating| rating.rater == rater) {
            rating.answer = rating.answer.clone().map(|answer| if answer == "yes" { "no" } else { "yes" }.into());
        }
    };
    turn_against(&mut ratings, "0");
    let rows = label_rows(&design, FIT, &ratings);
    assert_eq!(rows.len(), 30);
    for (row, item) in rows.iter().zip(&design.items) {
        assert_eq!(row["label"], 1 - item.source.parse::<u32>().unwrap() % 2);
    }
    let kappas = rater_kappas(&design, &ratings, &ratings);
    assert!(kappas["0"] < -0.5 && kappas["1"] == 1.0, "{kappas:?}");
    turn_against(&mut ratings, "1");
    assert!(label_rows(&design, FIT, &ratings).is_empty());
}

#[test]
fn many_samples_that_answer_as_three_raters_do_show_no_difference() {
    let [few, many] = [3, 30].map(|ratings| design(FIT, Settings { ratings, ..Settings::default() }, 1));
    let mostly_yes = |_: &Screen, random: &mut Random| usize::from(random.random_bool(0.05));
    let covers = |&seed: &u64| {
        let models = [("alike".into(), rate(&many, 100 + seed, mostly_yes))].into();
        let found = analyse(&few, &rate(&few, seed, mostly_yes), &models).findings;
        holds(one(&found, "match_difference", Some("alike")), 0.0)
    };
    assert!((0..20).filter(covers).count() >= 16);
}

#[test]
fn hand_picked_imports_correct_nothing_and_untold_cases_are_counted() {
    let design = design(FIT, sized(180), 1);
    let corrected = |ratings: &[Rating]| one(&corrections(&design, ratings), "corrected", Some(SYSTEMS[0])).clone();
    let dealt = rate(&design, 1, strict);
    let mut imported: Vec<Rating> = dealt.iter().map(|rating| Rating { imported: true, ..rating.clone() }).collect();
    assert_eq!(corrected(&imported), corrected(&dealt));
    imported.retain(|rating| rating.item < 90);
    let picked = corrected(&imported);
    assert_eq!((picked.estimate, picked.unscored), (None, 30));
    assert!(picked.reason.unwrap().contains("only some of the items"));
    assert_eq!(corrected(&[dealt.clone(), imported].concat()), corrected(&dealt));

    let untold = corrected(&rate(&design, 1, |screen, _| 2 * (number_in(screen, 0, 1) % 2)));
    assert!(untold.unscored > 15 && untold.scored + untold.unscored == 60, "{untold:?}");
}
