//! The split, the lesson, thresholds, the reward, and the learners under a head.

use std::collections::HashSet;

use whyso_core::{Judge, Judged, Outcome, Quality, Result, Seed, Silent, Wording};
use whyso_judges::{
    Calibration, Labels, Part, Preference, Task, TrainingSet, UserSplit, draw_trial, parse_item, reward,
};
use whyso_learn::{Logistic, TfIdf};

/// Quality is the number that ends the text, and an item fits by a tenth of its place.
struct Transparent;

impl Judge for Transparent {
    fn fit(&self, _: &str, items: &[u32]) -> Result<Vec<Judged<f64>>> {
        let score = |item: u32| Outcome::from_option((item <= 10).then(|| f64::from(item) / 10.0), "no attributes");
        Ok(items.iter().map(|&item| Judged { score: score(item), calls: Vec::new() }).collect())
    }

    fn quality(&self, text: &str) -> Result<Judged<Quality>> {
        let all: f64 = text.rsplit(' ').next().unwrap().parse().unwrap();
        let six = Quality {
            fluency: all,
            grammar: all,
            length: all,
            illustrativeness: all,
            naturalness: all,
            specificity: all,
        };
        Ok(Judged { score: Outcome::Scored(six), calls: Vec::new() })
    }

    fn is_cheap(&self) -> bool {
        true
    }
}

#[test]
fn items_are_read_in_both_forms() {
    let fields = Some(vec![("year".into(), "1994".into()), ("genres".into(), "Comedy, Children's".into())]);
    assert_eq!(parse_item(r#"{year=1994, genres="Comedy, Children's"}"#), fields);
    assert_eq!(parse_item(r#"{"Year": 1994, "genres": ["Comedy", "Children's"], "plot": null}"#), fields);
    assert_eq!(parse_item("{}"), Some(Vec::new()));
    for broken in ["", "Comedy", "{year}", r#"{genres="Comedy}"#, "{genres=Comedy, Drama, year=1994}"] {
        assert_eq!(parse_item(broken), None, "{broken}");
    }
}

#[test]
fn a_lesson_holds_no_held_out_sentence_and_its_made_pairs_are_true() {
    let genres = ["Comedy", "Horror", "Western"];
    let rows = (0..300).map(|at| {
        let text = format!("Because you watched {} films from {}.", genres[at % 3], 1950 + at % 50);
        (text, parse_item(&format!("{{year={}, genres={}}}", 1950 + at * 7 % 50, genres[at % 7 % 3])), at % 2 == 0)
    });
    let labels = Labels::new(Task::Match, rows.collect(), Wording { verb: "watched".into(), noun: "films".into() });
    let training_set = TrainingSet::new(&labels, labels.catalogue.clone(), 200, Seed::new(1)).unwrap();
    assert_eq!(training_set, TrainingSet::new(&labels, labels.catalogue.clone(), 200, Seed::new(1)).unwrap());
    assert!(
        training_set.train.iter().chain(&training_set.made).all(|row| Part::of(&row.question.text) == Part::Training)
    );
    assert!(training_set.validation.iter().all(|row| Part::of(&row.question.text) == Part::Validation));
    assert_eq!((training_set.made.len(), training_set.made.iter().filter(|row| row.label).count()), (200, 100));
    for row in &training_set.made {
        assert_eq!(Some(row.question.text.replace(" films from", ";")) == row.question.item, row.label, "{row:?}");
    }

    let rows = labels.rows.iter().take(60).enumerate().map(|(at, row)| match at % 2 {
        0 => (row.text.clone(), None, true),
        _ => (format!("mostly not {}", row.text), None, false),
    });
    let sentences = Labels::new(Task::Readability, rows.collect(), Wording::default());
    let made = TrainingSet::new(&sentences, labels.catalogue.clone(), 20, Seed::new(1)).unwrap().made;
    assert_eq!(made.len(), 20);
    for row in &made {
        let text = &row.question.text;
        assert!(Part::of(text) == Part::Training && sentences.rows.iter().all(|known| known.text != *text));
        assert_eq!(row.label, !text.contains("not"), "{text}");
    }
}

#[test]
fn no_row_is_scored_at_a_threshold_that_was_fitted_on_it() {
    // The development half is content with 0.4, and the held-out half wants 0.8.
    let row = |at: usize| {
        let quality = [0.2, 0.4, 0.6, 0.8][at % 4];
        let text = format!("sentence {at} {quality}");
        let yes = quality > if Part::of(&text) == Part::HeldOut { 0.7 } else { 0.3 };
        (text, None, yes)
    };
    let labels = Labels::new(Task::Readability, (0..200).map(row).collect(), Wording::default());
    let calibration = Calibration::of(&Transparent, &labels, "", Seed::new(0), &Silent).unwrap();
    assert!((calibration.threshold.unwrap() - 0.3).abs() < 1e-9);
    assert_eq!(calibration.agreement.accuracy.estimate, Some(0.5));
    assert_eq!(calibration.held_out().unwrap().false_negative.estimate, Some(0.0));
}

#[test]
fn the_reward_is_the_papers_and_ties_are_dropped() {
    let of =
        |causes: &[u32], others: &[u32]| reward(&Transparent, "0.5", [causes, others], true).unwrap().value().copied();
    assert!((of(&[10, 6, 99], &[1, 3]).unwrap() - (1.5 * 0.8 - 0.2 + 1.5 * 0.5)).abs() < 1e-12);
    assert_eq!((of(&[10], &[]), of(&[99], &[1])), (Some(2.25), None));

    let among = |rewards: &[f64]| {
        Preference::among(Vec::new(), &rewards.iter().map(|&reward| (reward.to_string(), reward)).collect::<Vec<_>>())
    };
    let pair = among(&[1.0, 3.0, -1.0, 2.0]).unwrap();
    assert_eq!([&pair.chosen[0].content, &pair.rejected[0].content], ["3", "-1"]);
    assert_eq!([among(&[]), among(&[1.0]), among(&[1.0, 1.0])], [None, None, None]);
}

#[test]
fn users_are_parted_and_trials_are_log_uniform() {
    let UserSplit { training, validation, test } =
        UserSplit::new((0..41).map(|user| user.to_string()).collect(), Seed::new(0));
    assert_eq!([training.len(), validation.len(), test.len()], [20, 8, 13]);
    assert_eq!([training, validation, test].concat().into_iter().collect::<HashSet<_>>().len(), 41);

    let trials: Vec<_> = (0..1000).map(|seed| draw_trial(Seed::new(seed))).collect();
    assert!(trials.iter().all(|(rate, beta)| (5e-7..1e-4).contains(rate) && (0.005..0.2).contains(beta)));
    assert!((450..550).contains(&trials.iter().filter(|(rate, _)| *rate < (5e-7_f64 * 1e-4).sqrt()).count()));
}

/// TfidfVectorizer(ngram_range=(1, 2)) and LogisticRegression(C=10).
#[test]
fn a_head_on_tf_idf_matches_scikit_learn() {
    let texts = ["good good film", "good plot", "bad film", "bad bad plot", "so so film", "so good so bad"];
    let documents = texts.map(TfIdf::terms);
    let terms = TfIdf::fit(&documents, 1);
    let model =
        Logistic::fit(&documents.each_ref().map(|each| terms.row(each)), &[0, 0, 1, 1, 2, 2], terms.width(), 3, 0.1);
    let ours = model.probabilities(&terms.row(&TfIdf::terms("Good film, so bad! Unheard of")));
    ours.iter()
        .zip([0.305559, 0.20525, 0.489191])
        .for_each(|(ours, theirs)| assert!((ours - theirs).abs() < 1e-5, "{ours} {theirs}"));
}
