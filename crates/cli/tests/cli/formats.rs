//! A project of each released format opens whole. The fixtures are never made again: a change that
//! fails here needs a migration. All their data and people are simulated.

use std::{fs, path::Path};

use serde_json::Value;

use crate::support::Desk;

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        match entry.path().is_dir() {
            true => copy(&entry.path(), &to.join(entry.file_name())),
            false => drop(fs::copy(entry.path(), to.join(entry.file_name())).unwrap()),
        }
    }
}

/// With the project in `project`.
pub fn of_format_1() -> Desk {
    let desk = Desk::new();
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1"), &desk.path("."));
    desk
}

#[test]
fn a_project_of_format_1_opens_whole() {
    let desk = of_format_1();
    let exports: Vec<Value> = serde_json::from_str(&desk.read("exports.json")).unwrap();
    assert!(exports.len() > 10);
    for export in exports {
        let command: Vec<&str> = export["command"].as_str().unwrap().split(' ').collect();
        let rows = desk.run(&command).ok().rows();
        assert_eq!(rows.len(), export["rows"], "{command:?}");
        // Later versions may add fields.
        for (row, kept) in [(rows.first(), &export["first"]), (rows.last(), &export["last"])] {
            for (field, value) in kept.as_object().unwrap() {
                assert_eq!(&row.unwrap()[field], value, "{field} of {command:?}");
            }
        }
    }
    let verdicts = desk.table("project", "verdicts");
    assert!(!verdicts.is_empty() && verdicts.iter().all(|row| row["older_rule"] == true));
    desk.run(&["verify", "project"]).ok();
    desk.run(&["report", "project", "-o", "report.html"]).ok();
    let report = desk.read("report.html");
    for words in
        ["Faithfulness", "Stability", "Recourse", "Concepts", "Dialogue", "One more user", "pilot", "older rule"]
    {
        assert!(report.contains(words), "{words}");
    }
}
