//! The gate for releases, on seeded months.

use rand::Rng;
use whyso_compare::{Measure, Person, Standing, System, judge};
use whyso_core::{Better, Metric, Seed, Series, Unit};

const fn rate(name: &'static str, better: Better) -> Metric {
    Metric::new(name, name, Unit::Rate, better)
}

/// More than any check gates. They are independent, which is the worst case for the correction.
static METRICS: [(Metric, f64); 5] = [
    (rate("right", Better::Higher), 0.8),
    (rate("telling", Better::Higher), 0.5),
    (rate("works", Better::Higher), 0.95),
    (rate("invented", Better::Lower), 0.02),
    (rate("idle", Better::Lower), 0.3),
];

/// `month` names its people. Only the first figure falls.
fn month(month: &str, size: usize, fall: f64, random: &mut impl Rng) -> System {
    let measure = |(at, (metric, level)): (usize, &'static (Metric, f64))| {
        let person = |who| {
            let value = f64::from(random.random_bool(level - if at == 0 { fall } else { 0.0 }));
            Person { cases: vec![format!("{month} {who}")], scored: Some(value), worst: value, unscored: 0.0 }
        };
        let series = Series::about("system", "app").of(metric.name);
        Measure { metric, series, cases: Default::default(), people: (0..size).map(person).collect() }
    };
    let measures = METRICS.iter().enumerate().map(measure).collect();
    System { check: "toy", name: "app".into(), measures, doubt: None, is_finished: true }
}

/// The people of whom `is_silent` is true are unscored in the first figure.
fn silenced(mut system: System, is_silent: impl Fn(usize, &Person) -> bool) -> System {
    for (_, person) in system.measures[0].people.iter_mut().enumerate().filter(|(at, person)| is_silent(*at, person)) {
        (person.scored, person.worst, person.unscored) = (None, 0.0, 1.0);
    }
    system
}

fn standing(new: &System, old: &System) -> Standing {
    judge(std::slice::from_ref(new), std::slice::from_ref(old)).systems[0].standing
}

/// In how many of `pairs` the gate fails.
fn failures(pairs: u64, sizes: [usize; 2], fall: f64, change: impl Fn(System) -> System) -> usize {
    let fails = |&pair: &u64| {
        let random = &mut Seed::new(pair).random();
        let (new, old) = (month("June", sizes[0], fall, random), month("May", sizes[1], 0.0, random));
        standing(&change(new), &change(old)).fails()
    };
    (0..pairs).filter(fails).count()
}

#[test]
fn equal_months_seldom_fail_and_a_fall_of_15_points_is_caught() {
    let (equal, fallen) = (failures(1000, [300; 2], 0.0, |own| own), failures(200, [300; 2], 0.15, |own| own));
    assert!(equal <= 50 && fallen >= 180, "{equal} of 1,000 and {fallen} of 200");
}

#[test]
fn equal_months_seldom_fail_though_unequal_in_size_or_partly_unscored() {
    assert!(failures(200, [600, 30], 0.0, |own| own) <= 10);
    assert!(failures(200, [30, 600], 0.0, |own| own) <= 10);
    assert!(failures(200, [300; 2], 0.0, |own| silenced(own, |at, _| at.is_multiple_of(5))) <= 10);
}

#[test]
fn silence_hides_no_fall_and_makes_nothing_better() {
    for seed in 0..100 {
        let random = &mut Seed::new(seed).random();
        let (new, old) = (month("June", 300, 0.12, random), month("May", 300, 0.0, random));
        let is_wrong = |_, person: &Person| person.scored == Some(0.0);
        let hiding = standing(&silenced(new.clone(), is_wrong), &old);
        assert_eq!(hiding.fails(), standing(&new, &old).fails(), "{seed}");
        assert_eq!(standing(&silenced(old.clone(), is_wrong), &old), Standing::Same);
        assert_eq!(standing(&silenced(new, |_, _| true), &old), Standing::Worse);
    }
}

#[test]
fn what_was_unscored_before_excuses_no_fall() {
    let random = &mut Seed::new(1).random();
    let (new, old) = (month("June", 300, 0.3, random), month("May", 300, 0.0, random));
    assert_eq!(standing(&new, &silenced(old, |at, _| at.is_multiple_of(2))), Standing::Worse);
}

#[test]
fn a_small_fall_shows_only_in_the_same_cases() {
    let old = month("May", 300, 0.0, &mut Seed::new(1).random());
    let mut new = old.clone();
    for person in new.measures[0].people.iter_mut().filter(|person| person.worst == 1.0).take(12) {
        (person.scored, person.worst) = (Some(0.0), 0.0);
    }
    new.measures.iter_mut().for_each(|measure| measure.people.reverse());
    assert_eq!([standing(&new, &old), standing(&old, &new)], [Standing::Worse, Standing::Better]);
    new.measures.iter_mut().flat_map(|measure| &mut measure.people).for_each(|person| person.cases.clear());
    assert_eq!(standing(&new, &old), Standing::Same);
}

#[test]
fn nothing_passes_by_vanishing_or_by_being_beyond_judging() {
    let random = &mut Seed::new(1).random();
    let old = month("May", 300, 0.0, random);
    assert_eq!(judge(&[], std::slice::from_ref(&old)).systems[0].standing, Standing::Gone);
    assert_eq!(standing(&month("June", 9, 0.0, random), &old), Standing::Gone);
    assert_eq!(standing(&System { measures: old.measures[1..].into(), ..old.clone() }, &old), Standing::Gone);

    assert_eq!(standing(&month("June", 9, 0.0, random), &month("May", 9, 0.0, random)), Standing::NotKnown);
    assert_eq!(standing(&System { is_finished: false, ..old.clone() }, &old), Standing::NotKnown);
    assert_eq!(
        standing(&System { doubt: Some("its model is in doubt".into()), ..old.clone() }, &old),
        Standing::NotKnown
    );
    let mut rejudged = old.clone();
    rejudged.measures[0].series.facets.insert("judge".into(), "lenient".into());
    assert_eq!(standing(&rejudged, &old), Standing::NotKnown);
}
