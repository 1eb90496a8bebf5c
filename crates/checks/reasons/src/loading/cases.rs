//! Gathers systems' rows into cases. Whoever hands over a file would like it to pass, so no row drops out.

use std::collections::{BTreeMap, HashMap, HashSet};

use whyso_core::{
    Error, Outcome, Result, Seed,
    words::{count, some_of},
};
use whyso_project::Users;
use whyso_reasons::{Case, Statement};

#[derive(Default)]
pub struct Cases {
    pub all: Vec<Case>,
    pub repeats: usize,
    places: HashMap<String, usize>,
    /// For each system and fault, the ids that have it.
    faults: BTreeMap<(usize, &'static str), Vec<String>>,
}

impl Cases {
    /// The case of this name, made if need be.
    pub fn entry(&mut self, name: &str, source: &str, place: impl FnOnce() -> Outcome<usize>) -> &mut Case {
        let at = *self.places.entry(name.into()).or_insert_with(|| {
            self.all.push(Case {
                name: name.into(),
                source: source.into(),
                place: place(),
                statements: Vec::new(),
                is_stray: false,
            });
            self.all.len() - 1
        });
        &mut self.all[at]
    }

    pub fn named(&mut self, name: &str) -> Option<&mut Case> {
        self.places.get(name).map(|&at| &mut self.all[at])
    }

    /// A row that belongs to no decision. `why` is a phrase about one row.
    pub fn stray(&mut self, name: &str, source: &str, system: usize, statement: Statement, why: &'static str) {
        let case = self.entry(name, source, || Outcome::unscored(why));
        case.is_stray = true;
        case.statements.push((system, statement));
        self.blame(system, why, name);
    }

    /// Adds to a case that has been made. A row that repeats another is no more evidence, and would let a file outvote its own faults.
    pub fn add_once(&mut self, name: &str, system: usize, statement: Statement) {
        let statements = &mut self.all[self.places[name]].statements;
        match statements.iter().any(|(own, said)| (*own, said) == (system, &statement)) {
            true => self.repeats += 1,
            false => statements.push((system, statement)),
        }
    }

    pub fn blame(&mut self, system: usize, why: &'static str, what: &str) {
        self.faults.entry((system, why)).or_default().push(what.into());
    }

    pub fn unread(&mut self, system: usize, name: &str, lines: &[Option<usize>]) {
        for (at, line) in lines.iter().enumerate() {
            let name = line.map_or(format!("{name}:unread {at}"), |line| format!("{name}:line {line}"));
            self.stray(&name, &name, system, Statement::default(), "the row could not be read");
        }
    }

    /// Says how many of each system's rows have each fault, and names some. `is_live` is true of a system without a file.
    pub fn warnings(&mut self, systems: &[String], is_live: impl Fn(usize) -> bool) -> Vec<String> {
        for system in (0..systems.len()).filter(|&system| !is_live(system)) {
            let silent =
                self.all.iter().filter(|case| !case.is_stray && case.statements.iter().all(|(own, _)| *own != system));
            let silent: Vec<String> = silent.map(|case| case.name.clone()).collect();
            self.faults.extend((!silent.is_empty()).then_some(((system, "a decision has no row in its file"), silent)));
        }
        let warning = |((system, why), named): (&(usize, &str), &Vec<String>)| {
            let mut seen = HashSet::new();
            let distinct: Vec<String> = named.iter().filter(|name| seen.insert(*name)).cloned().collect();
            let times = if named.len() == 1 { "once".into() } else { format!("{} times", count(named.len())) };
            format!("Held against {}, {times}: {why} ({}).", systems[*system], some_of(&distinct, 5))
        };
        self.faults.iter().map(warning).collect()
    }

    /// Each source draws a number, so a larger sample holds the smaller, and strays are in it by the same chance.
    pub fn sampled(mut self, sample: Option<&Users>, seed: Seed) -> Result<Vec<Case>> {
        let mut sources: Vec<String> =
            Vec::from_iter(HashSet::<&String>::from_iter(self.all.iter().map(|case| &case.source)))
                .into_iter()
                .cloned()
                .collect();
        match sample {
            None => return Ok(self.all),
            Some(Users::Sample(size)) => {
                sources.sort_by_cached_key(|source| seed.child("sample").child(source).number());
                sources.truncate(*size);
            }
            Some(Users::Ids(ids)) => {
                if let Some(unknown) = ids.iter().find(|id| !sources.contains(id)) {
                    return Err(Error::bad_plan(
                        format!("`sample` names \"{unknown}\", of whom no decision is explained."),
                        "Ids are compared as text.",
                    ));
                }
                sources.clone_from(ids);
            }
        }
        let sources: HashSet<String> = sources.into_iter().collect();
        self.all.retain(|case| sources.contains(&case.source));
        Ok(self.all)
    }
}
