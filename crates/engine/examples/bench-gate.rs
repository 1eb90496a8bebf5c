//! Draws pairs of months from the people of an audited project, which scripts/bench/gate.mjs names, and counts how
//! often the gate for releases fails. A month's system is a sound one for some people, and a faulty one for the rest.

use std::{collections::HashMap, path::Path};

use rand::Rng;
use whyso_compare::{Measure, Person, Side, System, judge};
use whyso_core::{Result, Seed};
use whyso_project::Store;

const PAIRS: u32 = 1000;
const MONTH: usize = 300;
const FALL: f64 = 0.15;

struct Population {
    /// The sound system, and the faulty one.
    systems: [System; 2],
    /// For each person and each of those systems, each measure that applies.
    people: Vec<[Vec<Option<Person>>; 2]>,
}

impl Population {
    fn of(systems: [System; 2]) -> Self {
        let mut people = HashMap::<String, [Vec<Option<Person>>; 2]>::new();
        for (side, system) in systems.iter().enumerate() {
            for (at, measure) in system.measures.iter().enumerate() {
                for person in &measure.people {
                    let blank = || [0, 1].map(|_| vec![None; system.measures.len()]);
                    // Whoever is drawn stands for a new person, and so shares no case with another month.
                    let stranger = Person { cases: Vec::new(), ..person.clone() };
                    people.entry(person.cases[0].clone()).or_insert_with(blank)[side][at] = Some(stranger);
                }
            }
        }
        let mut people = Vec::from_iter(people);
        people.sort_by(|a, b| a.0.cmp(&b.0));
        Self { systems, people: people.into_iter().map(|(_, values)| values).collect() }
    }

    /// The share of people that must get the faulty system, for the first figure to be `level`.
    fn faulty_for(&self, level: f64) -> f64 {
        let [sound, faulty] = [0, 1].map(|side| {
            let scored = self.systems[side].measures[0].people.iter().filter_map(|person| person.scored);
            let (count, sum) = scored.fold((0.0, 0.0), |(count, sum), value| (count + 1.0, sum + value));
            (count, sum - level * count)
        });
        Some(sound.1 / (sound.1 - faulty.1))
            .filter(|share| (0.0..=1.0).contains(share))
            .expect("a level between the two")
    }

    /// `faulty` is the share for the first figure, and that for the others.
    fn month(&self, name: usize, faulty: [f64; 2], random: &mut impl Rng) -> System {
        let sound = &self.systems[0];
        let drawn: Vec<(usize, f64)> =
            (0..MONTH).map(|_| (random.random_range(0..self.people.len()), random.random())).collect();
        let measure = |(at, measure): (usize, &Measure)| {
            let person =
                |&(who, die): &(usize, f64)| self.people[who][usize::from(die < faulty[at.min(1)])][at].clone();
            let Measure { metric, series, cases, .. } = measure;
            Measure {
                metric,
                series: series.clone(),
                cases: cases.clone(),
                people: drawn.iter().filter_map(person).collect(),
            }
        };
        let measures = sound.measures.iter().enumerate().map(measure).collect();
        System { check: sound.check, name: name.to_string(), measures, doubt: None, is_finished: true }
    }

    /// The number of tests, and the share of pairs in which the gate fails. Only the first system changes.
    fn failures(&self, systems: usize, before: f64, after: [f64; 2]) -> (usize, f64) {
        let (mut tests, mut failed) = (0, 0);
        for pair in 0..PAIRS {
            let random = &mut Seed::new(pair.into()).random();
            let old: Vec<System> = (0..systems).map(|name| self.month(name, [before; 2], random)).collect();
            let new: Vec<System> = (0..systems)
                .map(|name| self.month(name, if name == 0 { after } else { [before; 2] }, random))
                .collect();
            let judgement = judge(&new, &old);
            tests = tests.max(judgement.tests);
            failed += u32::from(judgement.systems.iter().any(|system| system.standing.fails()));
        }
        (tests, f64::from(failed) / f64::from(PAIRS))
    }
}

fn main() -> Result<()> {
    whyso_engine::start_process();
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [project, check, levels @ ..] = &arguments[..] else { panic!("usage: bench-gate PROJECT CHECK LEVEL...") };
    let store = Store::open(Path::new(project))?;
    let all = Side::load(&store, &store.run()?, check)?.systems()?;
    let named = |name: &str| all.iter().find(|system| system.name == name).expect("the project has both").clone();
    let population = Population::of(["sound", "faulty"].map(named));
    for (level, systems) in levels.iter().flat_map(|level| [1, 3].map(|systems| (level, systems))) {
        let level: f64 = level.parse().expect("a level is a number");
        let [before, after] = [level, level - FALL].map(|level| population.faulty_for(level));
        let [(tests, equal), (_, fallen), (_, alone)] =
            [[before; 2], [after; 2], [after, before]].map(|after| population.failures(systems, before, after));
        let metric = population.systems[0].measures[0].metric.name;
        let [equal, fallen, alone] = [equal, fallen, alone].map(|share| 100.0 * share);
        println!("| `{metric}` from {level} | {systems} | {tests} | {equal:.1}% | {fallen:.1}% | {alone:.1}% |");
    }
    Ok(())
}
