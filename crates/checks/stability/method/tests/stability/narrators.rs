//! Narrators whose faults are known must come out as they are.

use std::{
    collections::HashSet,
    sync::{Arc, Mutex},
};

use whyso_core::{Brief, End, History, Item, Narration, Narrator, Outcome, Recommender, Result};
use whyso_narrators::{RulesNarrator, planted};
use whyso_stability::{HistoryRow, Kind, LEVELS, Purpose, RetellingRow, Settings, VariantRow};

use crate::world::{ITEMS, Linear, Run, catalogue, events, histories, run};

fn run_planted(name: &str, users: usize, settings: Settings) -> Run {
    run(planted(name, Arc::new(catalogue())).unwrap().into(), histories(users, 10..30), settings)
}

fn rules() -> Arc<dyn Narrator> {
    Arc::new(RulesNarrator::new(Arc::new(catalogue())))
}

fn only(kinds: &[Kind], levels: &[u8]) -> Settings {
    Settings { kinds: kinds.into(), levels: levels.into(), ..Settings::default() }
}

struct Scripted<F>(F);

impl<F: Fn(&Brief<'_>) -> Outcome<String> + Send + Sync> Narrator for Scripted<F> {
    fn narrate(&self, briefs: &[Brief<'_>]) -> Result<Vec<Narration>> {
        Ok(briefs.iter().map(|brief| Narration { text: self.0(brief), calls: Vec::new() }).collect())
    }

    fn is_cheap(&self) -> bool {
        true
    }
}

fn scripted(script: impl Fn(&Brief<'_>) -> Outcome<String> + Send + Sync + 'static) -> Arc<dyn Narrator> {
    Arc::new(Scripted(script))
}

#[test]
fn one_that_varies_at_random_has_a_poor_score_and_no_drop() {
    let run = run_planted("planted-at-random", 150, only(&Kind::ALL, &[1, 5]));
    let drop = run.finding("drop", "");
    assert!(run.estimate("robustness", "") < 0.7);
    assert!(drop.low < Some(0.0) && drop.high > Some(0.0) && drop.high < Some(0.05), "{drop:?}");
    // Its own variation could hide any drop, and it meets the new causes only by chance.
    let worst = drop.at(End::Most).estimate.unwrap();
    assert!((worst + run.estimate("same_reason", "") - 1.0).abs() < 1e-9 && worst > 0.7, "{drop:?}");
    assert!(run.estimate("responsiveness", "") < 0.25 && run.finding("responsiveness_gain", "").low < Some(0.0));
}

#[test]
fn one_that_follows_the_latest_event_drops_more_with_severity() {
    let run = run_planted("planted-latest-event", 150, only(&Kind::ALL, &[1, 3, 5]));
    assert!((run.estimate("repeat", "") - 1.0).abs() < 1e-12);
    for kind in Kind::ALL {
        let drops = [1, 3, 5].map(|level| run.finding("drop", &kind.group(Some(level))));
        assert!(drops.is_sorted_by(|a, b| a.estimate < b.estimate), "{kind:?}: {drops:?}");
        assert!(drops[2].low > drops[0].high, "{kind:?}: {drops:?}");
    }
    assert_eq!(run.estimate("same_prompt", "shuffle, level 5"), 0.0);
}

#[test]
fn a_constant_one_has_a_perfect_score_and_fails_responsiveness() {
    let vague = scripted(|_| Outcome::Scored("We think you will love it".into()));
    let settings = only(&[Kind::Shuffle], &[5]);
    let (constant, vague) =
        (run_planted("planted-same-for-all", 20, settings.clone()), run(vague, histories(20, 10..30), settings));
    for run in [&constant, &vague] {
        assert!(run.estimate("robustness", "") > 0.999 && run.estimate("unrelated", "") > 0.999);
    }
    assert_eq!((constant.estimate("drop", ""), constant.estimate("responsiveness", "")), (0.0, 0.0));
    assert_eq!(constant.estimate("same_prompt", ""), 1.0);
    for metric in ["same_reason", "drop", "responsiveness"] {
        assert_eq!(vague.finding(metric, "").reason.as_deref(), Some("the text names no reason that can be read"));
    }
    assert_eq!(
        (vague.finding("robustness", "").at(End::Least).estimate, vague.estimate("names_reason", "")),
        (Some(0.0), 0.0)
    );
}

#[test]
fn the_rules_narrator_responds_and_gets_no_noise_of_our_making() {
    // Histories this long have more than 20 others, so some are drawn.
    let run = run(rules(), histories(12, 35..50), only(&[Kind::Shuffle, Kind::Missing], &LEVELS));
    assert_eq!((run.estimate("drop", "shuffle"), run.estimate("same_prompt", "shuffle")), (0.0, 1.0));
    assert!(run.estimate("drop", "missing, level 5") > 0.0 && run.estimate("moved", "") == 0.0);
    assert!(run.finding("responsiveness", "").is_above(0.6) && run.finding("responsiveness_gain", "").is_above(0.3));
    assert!(run.estimate("unrelated", "") < run.estimate("robustness", ""));
}

#[test]
fn the_item_is_held_fixed_and_its_causes_are_real() {
    let run = run(rules(), histories(12, 6..12), only(&[Kind::Drift], &[3, 5]));
    let (users, model) = (run.rows::<HistoryRow>(HistoryRow::TABLE), Linear::new());
    let retellings = run.rows::<RetellingRow>(RetellingRow::TABLE);
    let item = |id: &String| id.parse::<Item>().unwrap();
    let (mut moved, mut lowered) = (0, 0);
    for row in run.rows::<VariantRow>(VariantRow::TABLE).iter().filter(|row| row.trial.purpose == Purpose::Variant) {
        let user = users.iter().find(|user| user.user == row.user).unwrap();
        let before = events(&user.history.iter().map(item).collect::<Vec<_>>());
        let edited = row.edit.as_ref().unwrap().map(item).apply(&before).events;
        let (edited, target): (Vec<Item>, _) =
            (edited.iter().map(|event| event.item).collect(), item(user.target.as_ref().unwrap()));
        let rank_without = |removed: &[Item]| {
            let kept: Vec<Item> = edited.iter().copied().filter(|item| !removed.contains(item)).collect();
            let scores = model.score(&[&kept]).unwrap();
            let score = |item: Item| scores[[0, item as usize]];
            1 + (0..ITEMS).filter(|other| !edited.contains(other) && score(*other) > score(target)).count()
        };
        assert_eq!(row.rank, Some(rank_without(&[])));
        let told = retellings.iter().find(|told| told.user == row.user && told.trial == row.trial).unwrap();
        if row.rank > Some(5) {
            assert_eq!(told.written.reason.as_deref(), Some("recommendation moved"));
            moved += 1;
        } else {
            assert!(rank_without(&row.causes.iter().map(item).collect::<Vec<_>>()) > 5, "{row:?}");
            let one_is_enough = edited.iter().any(|&item| rank_without(&[item]) > 5);
            assert_eq!(row.causes.len() == 1, one_is_enough, "{row:?}");
            lowered += usize::from(row.rank > Some(1));
        }
    }
    assert!(moved > 0 && lowered > 0);
    assert_eq!(run.finding("same_reason", "").range, None, "the narrator answered all that it was asked");
    assert!((run.estimate("moved", "") - f64::from(moved) / 72.0).abs() < 1e-12);
}

#[test]
fn every_trial_is_a_fresh_call_and_a_strangers_is_their_own() {
    let calls = Arc::new(Mutex::new(Vec::new()));
    let log = calls.clone();
    let narrator = scripted(move |brief| {
        log.lock().unwrap().push((brief.user.to_owned(), brief.repeat.clone(), brief.seed.number()));
        Outcome::Scored("Because you watched comedies".into())
    });
    let settings = only(&[Kind::Shuffle], &[1, 2]);
    run(narrator, histories(3, 10..20), settings.clone());
    let calls = calls.lock().unwrap();
    assert_eq!(calls.len(), 3 * settings.narrations_per_case());
    assert_eq!(calls.iter().map(|(user, repeat, _)| (user, repeat)).collect::<HashSet<_>>().len(), calls.len() - 3);
    assert_eq!(calls.iter().map(|(.., seed)| seed).collect::<HashSet<_>>().len(), calls.len() - 3);
}

#[test]
fn failed_calls_and_blank_texts_are_unscored() {
    let narrator = scripted(|brief| match &brief.repeat {
        repeat if repeat.starts_with("shuffle") => Outcome::unscored("the server failed"),
        repeat if repeat.starts_with("missing") => Outcome::Scored(" … ".into()),
        _ => Outcome::Scored("Because you watched comedies".into()),
    });
    let run = run(narrator, histories(4, 10..20), only(&[Kind::Shuffle, Kind::Missing], &[2]));
    for (group, reason) in [("shuffle", "the server failed"), ("missing", "the text has no words")] {
        let found = run.finding("robustness", group);
        assert_eq!((found.estimate, found.unscored, found.reason.as_deref()), (None, 4, Some(reason)));
        assert_eq!(run.estimate("not_compared", group), 1.0);
    }
}

#[test]
fn empty_and_one_event_histories_are_cases_too() {
    let user = |user: &str, items: &[Item]| History { user: user.into(), events: events(items) };
    let run = run_planted_on(vec![user("none", &[]), user("one", &[3])]);
    let counts = |group| (run.finding("drop", group).scored, run.finding("drop", group).not_applicable);
    assert_eq!([counts("noise"), counts("shuffle"), counts("drift")], [(1, 1), (0, 2), (1, 1)]);
    assert_eq!(run.finding("drop", "noise").reason.as_deref(), Some("the history is empty"));
}

fn run_planted_on(histories: Vec<History>) -> Run {
    run(planted("planted-latest-event", Arc::new(catalogue())).unwrap().into(), histories, Settings::default())
}

#[test]
fn prose_is_read_for_the_reason_that_it_names() {
    let same_reason = |original: &'static str, changed: &'static str| {
        let narrator = scripted(move |brief| {
            Outcome::Scored(match &brief.repeat {
                repeat if repeat.starts_with("shuffle") => changed.into(),
                repeat if repeat.starts_with("causes") => "Because you watched romance".into(),
                _ => original.into(),
            })
        });
        run(narrator, histories(2, 10..20), only(&[Kind::Shuffle], &[5])).finding("same_reason", "").estimate
    };
    let wit = "You rated several comedies highly, and this western has the same dry wit.";
    assert_eq!(same_reason(wit, "A western with dry wit, picked for a fan of comedy!"), Some(1.0));
    assert_eq!(same_reason(wit, "You rated several dramas highly, and this western has the same dry wit."), Some(0.0));
    assert_eq!(same_reason("Great pick: comedies before 1990", "Great pick: comedies after 1990"), Some(0.0));
    assert_eq!(
        same_reason("Hello there, comedy horror drama comedy", "Hello there, comedy horror drama drama"),
        Some(0.0)
    );
    assert_eq!(same_reason("You truly savour comedies", "You don't truly savour comedies"), Some(0.0));
    assert_eq!(same_reason("So gritty", "So cosy"), None);
}

#[test]
fn silence_when_asked_again_leaves_the_worst_drop_as_it_was() {
    let worst = |is_silent: bool| {
        let narrator = scripted(move |brief| match &brief.repeat {
            repeat if is_silent && repeat.starts_with("asked again") => Outcome::not_applicable("it would rather not"),
            repeat if repeat.starts_with("shuffle, level 5") => Outcome::Scored("Because you watched dramas".into()),
            _ => Outcome::Scored("Because you watched comedies".into()),
        });
        let settings = Settings { repeats: 1, ..only(&[Kind::Shuffle], &[1, 5]) };
        run(narrator, histories(4, 10..20), settings).finding("drop", "").at(End::Most).estimate
    };
    assert_eq!([worst(false), worst(true)], [Some(0.5); 2]);
}

#[test]
fn a_products_name_is_one_keyword() {
    let narrator = scripted(|brief| {
        let title = catalogue()[brief.target].name();
        Outcome::Scored(match brief.repeat.starts_with("shuffle") {
            true => format!("Fans of dramas really love “{title}”."),
            false => format!("We picked {title}, for fans of comedies."),
        })
    });
    let run = run(narrator, histories(2, 10..20), only(&[Kind::Shuffle], &[5]));
    assert_eq!(run.estimate("keyword", ""), 2.0 / 4.0);
}

#[test]
fn a_name_is_the_same_in_any_case_that_keeps_its_capital() {
    let keyword = |retold: fn(&str) -> String| {
        let narrator = scripted(move |brief| {
            let title = catalogue()[brief.target].name();
            let title = if brief.repeat.starts_with("shuffle") { retold(&title) } else { title };
            Outcome::Scored(format!("You bought {title}."))
        });
        run(narrator, histories(2, 10..20), only(&[Kind::Shuffle], &[5])).estimate("keyword", "")
    };
    assert_eq!(keyword(str::to_uppercase), 1.0);
    assert_eq!(keyword(|title| title.replace("Waters", "waters")), 1.0);
    assert_eq!(keyword(str::to_lowercase), 0.0);
}
