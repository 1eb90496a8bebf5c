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
pub fn of_format(format: u32) -> Desk {
    let desk = Desk::new();
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/fixtures/format-{format}")), &desk.path("."));
    desk
}

fn opens_whole(format: u32, also_reported: &str) {
    let desk = of_format(format);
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
    assert!(!verdicts.is_empty() && verdicts.iter().all(|row| row["older_rule"] == (format == 1)));
    desk.run(&["verify", "project"]).ok();
    desk.run(&["report", "project", "-o", "report.html"]).ok();
    let report = desk.read("report.html");
    for words in
        ["Faithfulness", "Stability", "Recourse", "Concepts", "Dialogue", "One more user", "pilot", also_reported]
    {
        assert!(report.contains(words), "{words}");
    }
}

#[test]
fn a_project_of_format_1_opens_whole() {
    opens_whole(1, "older rule");
}

#[test]
fn a_project_of_format_2_opens_whole() {
    opens_whole(2, "Reasons");
}
