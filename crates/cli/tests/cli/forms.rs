//! Plans and the files that they name, as people save them.

use std::fs;

use crate::support::{Desk, FILM_PLAN};

#[test]
fn a_plan_from_notepad_gives_the_same_results() {
    let (desk, plan) = (Desk::with_films(), format!("# Café\n{FILM_PLAN}users = 3\n[faithfulness]\n"));
    desk.audit(&plan, "clean").ok();
    fs::create_dir(desk.path("data")).unwrap();
    fs::rename(desk.path("ratings.csv"), desk.path("data/ratings.csv")).unwrap();
    let windows = format!("\u{feff}{plan}").replace('\n', "\r\n").replace("'ratings", "'data\\ratings");
    fs::write(desk.path("plan.toml"), Vec::from_iter(windows.encode_utf16().flat_map(u16::to_le_bytes))).unwrap();
    desk.run(&["audit", "plan.toml", "--project", "windows"]).ok();
    assert_eq!(desk.table("windows", "findings"), desk.table("clean", "findings"));
}

#[test]
fn marks_that_look_right_and_are_not_are_named() {
    for (line, words) in [
        ("interactions = \"C:\\data\\ratings.csv\"", "'single quotes'"),
        ("interactions = \"data\\ratings.csv\"", "backslash was read as an escape"),
        ("interactions = “ratings.csv”", "curly quotation marks"),
        ("interactions\u{a0}= 'ratings.csv'", "special space"),
    ] {
        Desk::new().audit(&format!("[recommender]\n{line}\n[faithfulness]"), "p").says(2, &[words]);
    }
}

#[test]
fn labels_with_other_names_are_read_once_those_are_set() {
    let desk = Desk::new();
    desk.write("labels.csv", "phrase;verdict\ndramas from the 1990s;1\nfilms films of of;0\ncomedies;1\n");
    let calibrate = ["calibrate", "labels.csv", "--task", "readability", "--judge", "rules"];
    desk.run(&calibrate).says(2, &["`columns.text` and `columns.label`", "--set"]);
    let settings = ["--set", "columns.text=phrase", "--set", "columns.label=verdict"];
    assert_eq!(desk.run(&[&calibrate[..], &settings].concat()).ok().rows()[0]["scored"], 3);
}

#[test]
fn a_history_past_the_limit_is_refused_only_if_it_is_audited() {
    let desk = Desk::new();
    let robot: String = (0..=100_000).map(|item| format!("robot,{item}\n")).collect();
    desk.write("clicks.csv", &format!("user,item\nann,1\n{robot}"));
    desk.write("log.csv", "user,item,text\nann,2,Because\nrobot,2,Because\n");
    let plan = |users: &str| {
        let log = "[narrator.shop]\nexplanations = 'log.csv'\n[faithfulness]\nnarrators = ['shop']";
        desk.write("plan.toml", &format!("[recommender]\ninteractions = 'clicks.csv'\n{users}\n{log}"));
        desk.run(&["doctor", "plan.toml"])
    };
    plan("").says(2, &["\"robot\" has more than 100,000 items", "`users`"]);
    plan("users = ['ann']").ok();
}

#[test]
fn a_cloud_model_behind_a_local_ollama_is_not_called_local() {
    let (desk, llm) = (Desk::with_films(), "[llm.big]\nurl = 'http://127.0.0.1:1'\nmodel = 'big:120b-cloud'");
    desk.write("plan.toml", &format!("{FILM_PLAN}{llm}\n[faithfulness]\nnarrators = ['big']"));
    desk.run(&["audit", "plan.toml", "--dry-run"]).says(0, &["in its cloud, off this machine"]);
}
