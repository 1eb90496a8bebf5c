//! Reading by rules, and grading against a decision whose effects are known.

use rand::Rng;
use whyso_core::{Experiment, Outcome, Result, Seed, Series};
use whyso_reasons::{Case, Decider, Decision, Factor, Maker, Reading, Reasons, Statement, Wordings, answer_in};

const WORDINGS: [&str; 4] = ["Too little in savings", "Age", "Late payments, or none at all", "Income too low"];

fn factors(count: usize) -> Vec<Factor> {
    (0..count).map(|at| Factor { key: at.to_string(), label: at.to_string(), value: None, kind: None }).collect()
}

#[test]
fn a_letter_is_read_whole_or_not_at_all() {
    let read = |text: &str| {
        Wordings::new(WORDINGS.into_iter().zip(0..))
            .in_letter(text, &factors(4))
            .value()
            .map(|reading| reading.named.clone())
    };
    for (text, named) in [
        ("We can't lend to you. Reasons: TOO LITTLE IN SAVINGS; age.", vec![0, 1]),
        (
            "Dear Ms Lee,\n\nOur reasons:\n1. Late payments, or none at all\n2. Income too low\n\nYours sincerely",
            vec![2, 3],
        ),
        ("We declined because of your age.", vec![1]),
        ("Reasons:\n1. Age\n2. Income too low\nYours sincerely", vec![1, 3]),
        ("Declined: Age / Income too low", vec![1, 3]),
        ("Reason: income too low. The law prohibits discriminating by race, sex, age, or religion.", vec![3]),
    ] {
        assert_eq!(read(text), Some(named), "{text}");
    }
    for text in [
        "Reasons: the age of your accounts.",
        "Reasons: a poor address; income too low.",
        "- Income too low.\n- Your postcode.",
        "This is not because of too little in savings.",
        "We are sorry.",
        "Your strengths: age.",
        "We disregarded these factors: age.",
        "Reason: age. The earlier one (income too low) no longer applies.",
        "",
    ] {
        assert_eq!(read(text), None, "{text}");
    }
}

#[test]
fn an_answer_is_taken_only_where_the_reply_gives_one() {
    let options = ["approve".into(), "deny".into()];
    for (reply, answer) in [
        ("Denied.", Some(1)),
        ("{\"decision\": \"approve\"}", Some(0)),
        ("I would not deny it.\nAnswer: approve", Some(0)),
        ("I cannot approve this.", Some(1)),
        ("Some approve, some deny", None),
    ] {
        assert_eq!(answer_in(&options, reply), answer, "{reply}");
    }
}

/// Its factors' effects add up.
#[derive(Clone)]
struct Sum(Vec<f64>, Vec<Factor>);

impl Decider for Sum {
    fn decide(&self, _: usize, _: usize, _: Seed) -> Result<Outcome<Box<dyn Decision + '_>>> {
        Ok(Outcome::Scored(Box::new(self.clone())))
    }
}

impl Decision for Sum {
    fn sentence(&self) -> String {
        String::new()
    }

    fn scale(&self) -> &'static str {
        ""
    }

    fn factors(&self) -> &[Factor] {
        &self.1
    }

    fn effects(&self, sets: &[Vec<usize>]) -> Result<Vec<f64>> {
        Ok(sets.iter().map(|set| set.iter().map(|&at| self.0[at]).sum()).collect())
    }

    fn undone(&self, _: &[usize]) -> Result<String> {
        unreachable!()
    }

    fn read_cited(&self, cited: &[String]) -> Reading {
        Reading { named: cited.iter().map(|at| at.parse().unwrap()).collect(), ..Reading::default() }
    }

    fn read_text(&self, _: &str) -> Outcome<Reading> {
        unreachable!()
    }
}

#[test]
fn shares_and_the_chance_of_naming_the_top_are_those_of_brute_force() {
    let mut random = Seed::new(1).random();
    for _ in 0..300 {
        let count = random.random_range(1..8);
        let effects: Vec<f64> = (0..count).map(|_| f64::from(random.random_range(0..4))).collect();
        let members = |set: u32| (0..count).filter(move |at| set >> at & 1 == 1);
        let (named, top) = (random.random_range(1..1_u32 << count), effects.iter().copied().fold(0.0, f64::max));
        let statement =
            Statement { cited: Some(members(named).map(|at| at.to_string()).collect()), ..Statement::default() };
        let case = Case {
            name: "c".into(),
            source: "c".into(),
            place: Outcome::Scored(0),
            statements: vec![(0, statement)],
            is_stray: false,
        };
        let decider = Box::new(Sum(effects.clone(), factors(count)));
        let maker = Maker {
            decider,
            systems: vec!["s".into()],
            advises: vec![false],
            cases: [case].into(),
            reader: None,
            prefers_text: false,
            seed: Seed::new(0),
        };
        let observed = Reasons::new(vec![maker]).observe(&(), "c", Seed::new(0)).unwrap().observations;
        let value = |metric: &str| {
            observed.iter().find(|(series, _)| *series == Series::about("system", "s").of(metric)).unwrap().1.clone()
        };
        if top == 0.0 {
            assert!(!value("effect_share").applies() && !value("names_top").applies());
            continue;
        }
        let (sum, alike) = (
            |set| members(set).map(|at| effects[at]).sum::<f64>(),
            Vec::from_iter((0..1_u32 << count).filter(|set| set.count_ones() == named.count_ones())),
        );
        let has_top = |set: u32| members(set).any(|at| effects[at] == top);
        assert_eq!(
            value("effect_share"),
            Outcome::Scored(sum(named) / alike.iter().map(|&set| sum(set)).fold(0.0, f64::max))
        );
        assert_eq!(value("names_top"), Outcome::Scored(has_top(named).into()));
        let chance = alike.iter().filter(|&&set| has_top(set)).count() as f64 / alike.len() as f64;
        assert!((value("names_top_null").value().unwrap() - chance).abs() < 1e-12);
    }
}
