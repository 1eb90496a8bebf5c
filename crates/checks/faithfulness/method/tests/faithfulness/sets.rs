//! Removal sets against planted causes, and against trying every subset.

use std::collections::BTreeSet;

use whyso_core::{Experiment, NoCache, Seed, Silent};
use whyso_explainers::{Method, Status};
use whyso_faithfulness::{NarratorSource, RemovalRow, Settings};

use crate::world::{ITEMS, Linear, check, genre, history, run};

fn items(ids: &[String]) -> BTreeSet<usize> {
    ids.iter().map(|id| id.parse().unwrap()).collect()
}

#[test]
fn the_set_is_the_planted_causes() {
    let run = run(&check(Some(Linear::planted()), 12, Settings { top_k: 10, ..Settings::default() }));
    let rows: Vec<RemovalRow> = run.rows(RemovalRow::TABLE);
    assert_eq!(rows.len(), 2 * 12);
    for row in rows {
        let user: usize = row.user.parse().unwrap();
        let causes = history(user).into_iter().filter(|&item| genre(item) == genre(user)).collect();
        assert_eq!(items(&row.removed), causes, "{row:?}");
    }
    let (success, size) = (run.finding("smallest", "success"), run.finding("smallest", "size"));
    assert_eq!((success.estimate, size.estimate), (Some(1.0), Some(4.0)));
    // One set of four in 126 is the right one, and the last of four among nine stands eighth on average.
    assert!(success.baseline.unwrap() < 0.1 && size.baseline.unwrap() > 6.5, "{success:?} {size:?}");
}

#[test]
fn every_set_works_and_the_smallest_is_as_small_as_any_subset() {
    let (settings, Linear(weights)) = (Settings::default(), Linear::random());
    let rows: Vec<RemovalRow> = run(&check(Some(Linear::random()), 12, settings.clone())).rows(RemovalRow::TABLE);
    assert!(rows.iter().any(|row| row.removed.len() > 1));
    for row in rows {
        let (history, target) = (history(row.user.parse().unwrap()), row.target.as_ref().unwrap().parse().unwrap());
        let works = |removed: &BTreeSet<usize>| {
            let kept = || history.iter().filter(|seen| !removed.contains(seen));
            let score = |item: usize| kept().map(|&seen| weights[[seen, item]]).sum::<f32>();
            (0..ITEMS).filter(|item| !history.contains(item) && score(*item) > score(target)).count() >= settings.top_k
        };
        assert!(row.status != Status::Found || works(&items(&row.removed)), "{row:?}");
        if row.method == Method::Smallest {
            let subset =
                |bits: u32| (0..history.len()).filter(|at| bits >> at & 1 == 1).map(|at| history[at]).collect();
            let least = (0..1 << history.len()).map(subset).filter(works).map(|set| set.len()).min();
            assert_eq!((row.status == Status::Found).then_some(row.removed.len()), least, "{row:?}");
        }
    }
}

#[test]
fn a_case_is_the_same_whichever_were_observed_before_it() {
    let mut check = check(Some(Linear::random()), 6, Settings { fidelity: true, ..Settings::default() });
    check.narrators = vec![("rules".into(), NarratorSource::Live(check.rules.0.clone()))];
    let shared = check.prepare(&NoCache, Seed::new(7), &Silent).unwrap();
    assert_eq!(check.observe(&shared, "5", Seed::new(7)).unwrap(), run(&check).cases[5]);
}
