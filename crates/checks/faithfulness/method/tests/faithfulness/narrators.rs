//! True and false sentences, where the causes are planted.

use whyso_core::{Outcome, Showing};
use whyso_explainers::Method;
use whyso_faithfulness::{NarratorSource, Settings};
use whyso_narrators::planted;

use crate::world::{GENRES, Linear, Run, check, genre, run};

const WRONG: &str = "planted-wrong-genre";
const SAME: &str = "planted-same-for-all";

#[test]
fn only_the_narrator_that_names_the_causes_beats_chance() {
    let settings = Settings { methods: vec![Method::Smallest], top_k: 10, ..Settings::default() };
    let mut check = check(Some(Linear::planted()), 30, settings);
    let faulty =
        |name: &str| (name.into(), NarratorSource::Live(planted(name, check.catalogue.clone()).unwrap().into()));
    check.narrators = vec![("honest".into(), NarratorSource::Live(check.rules.0.clone())), faulty(WRONG), faulty(SAME)];
    let run = run(&check);
    for metric in ["correctness", "informativeness", "named_removal"] {
        assert_eq!(run.estimate("honest", metric), 1.0, "{metric}");
    }
    assert_eq!((run.estimate(WRONG, "correctness"), run.estimate(WRONG, "named_removal")), (0.0, 0.0));
    for metric in ["informativeness_gain", "personal_gain"] {
        let passes = ["honest", WRONG, SAME].map(|narrator| run.finding(narrator, metric).is_above(0.0));
        assert_eq!(passes, [true, false, false], "{metric}");
    }
}

/// An audit without a model, of a log that names one genre to each user or else says nothing.
fn logged(named: fn(usize) -> Option<usize>) -> Run {
    let mut check = check(None, 30, Settings::default());
    check.narrators = vec![("log".into(), NarratorSource::Log(0))];
    for (user, subject) in check.subjects.iter_mut().enumerate() {
        let text = named(user).map(|genre| format!("Because you watched {} films", GENRES[genre].to_lowercase()));
        subject.shown = Some(Showing { texts: vec![Outcome::from_option(text, "it is blank")], ..Showing::default() });
    }
    run(&check)
}

#[test]
fn a_logged_sentence_fits_the_share_of_the_history_that_has_its_genre() {
    let (own, other) = (logged(|user| Some(genre(user))), logged(|user| Some(genre(user + 1))));
    assert!((own.estimate("log", "history_fit") - 4.0 / 9.0).abs() < 1e-12);
    assert!((other.estimate("log", "history_fit") - 1.0 / 9.0).abs() < 1e-12);
    assert_eq!([own, other].map(|run| run.finding("log", "history_fit_gain").is_above(0.0)), [true, false]);
}

#[test]
fn a_missing_sentence_is_unscored_and_counts_as_false_at_worst() {
    let run = logged(|user| (user % 2 == 0).then_some(genre(user)));
    let grounded = run.finding("log", "grounded");
    assert_eq!((grounded.estimate, grounded.scored, grounded.unscored), (Some(1.0), 15, 15));
    assert_eq!(grounded.range.unwrap().least.unwrap().estimate, 0.5);
}
