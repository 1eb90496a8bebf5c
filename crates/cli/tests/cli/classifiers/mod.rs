//! A classifier gets what it was trained on, and its decision is read as it gives it. All people here are simulated.

mod graph;
mod guards;
mod inputs;
mod outputs;
mod python;
mod urls;

use std::{collections::BTreeMap, path::Path, process::Command};

use serde_json::Value;
use whyso_core::Seed;
use whyso_testing::shared;

use crate::support::{Desk, Ran, number};

const ROWS: usize = 90;

/// A row of the table, by its columns' names.
#[derive(Clone, Debug)]
struct Person(BTreeMap<String, String>);

impl Person {
    fn text(&self, column: &str) -> &str {
        &self.0[column]
    }

    fn number(&self, column: &str) -> f64 {
        self.0[column].parse().unwrap()
    }
}

/// One row's seeded draws.
struct Dice(usize);

impl Dice {
    fn below(&self, what: &str, end: usize) -> usize {
        Seed::new(self.0 as u64).child(what).number() as usize % end
    }

    fn pick<'a>(&self, what: &str, all: &[&'a str]) -> &'a str {
        all[self.below(what, all.len())]
    }
}

/// Writes people.csv.
fn people(desk: &Desk, header: &str, row: impl Fn(Dice) -> String) -> Vec<Person> {
    let lines: Vec<String> = (0..ROWS).map(Dice).map(row).collect();
    desk.write("people.csv", &format!("{header}\n{}\n", lines.join("\n")));
    let person =
        |line: &String| Person(header.split(',').map(Into::into).zip(line.split(',').map(Into::into)).collect());
    lines.iter().map(person).collect()
}

fn audit(desk: &Desk, keys: &str) -> Ran {
    std::fs::remove_dir_all(desk.path("p")).ok();
    desk.audit(&format!("[recourse]\ntable = 'people.csv'\nmodel = 'model.onnx'\npeople = {ROWS}\n{keys}"), "p")
}

/// Just those who don't win are audited, and each is told how to. Gives each recourse, with the person after it.
#[track_caller]
fn advised(desk: &Desk, keys: &str, people: &[Person], wins: impl Fn(&Person) -> bool) -> Vec<(Value, Person)> {
    audit(desk, keys).ok();
    let (rows, refused) = (desk.table("p", "recourses"), (0..ROWS).filter(|&row| !wins(&people[row])));
    assert_eq!(rows.iter().map(|row| number(&row["row"]) as usize).collect::<Vec<_>>(), refused.collect::<Vec<_>>());
    assert!((5..ROWS - 5).contains(&rows.len()), "{} are refused", rows.len());
    let after = |row: Value| {
        let mut person = people[number(&row["row"]) as usize].clone();
        for (column, value) in row["changes"].as_object().unwrap() {
            assert!(person.0.insert(column.clone(), value.to_string().replace('"', "")).is_some(), "{row}");
        }
        assert!(wins(&person), "{row}");
        (row, person)
    };
    let advice = rows.into_iter().map(after).collect();
    desk.run(&["verify", "p"]).ok();
    advice
}

#[test]
fn every_shared_case_holds() {
    let Some((tool, cases)) = shared("tools/cases.py").zip(shared("cases")) else { return };
    let (desk, tools) = (Desk::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("../../.tools/python"));
    let mut command = Command::new(tools.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" }));
    command.arg(tool).arg(cases).args(["--whyso", env!("CARGO_BIN_EXE_whyso")]).env("WHYSO_HOME", desk.path("home"));
    let output =
        command.env("ORT_DISABLE_TELEMETRY", "1").output().expect("the tests' Python is missing: run `npm test`");
    Ran::from(output).says(0, &["ok blank-category", "ok chat-log"]);
}
