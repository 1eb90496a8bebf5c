//! Trained judges and preference pairs. Fine-tuning itself is in tests/slow.

use std::fs;

use serde_json::{Value, json};

use crate::{
    server::Server,
    support::{Desk, FILM_PLAN, GENRES, Ran, finding, number},
};

/// With labels.csv, in which a sentence fits an item of its genre, and the judge `mine` trained on it.
fn with_judge() -> Desk {
    let desk = Desk::with_films();
    let rows = (0..480).map(|at| {
        let (said, genre) = (GENRES[at % 4], GENRES[if at / 4 % 2 == 0 { at % 4 } else { at / 8 % 4 }]);
        let plural = ["comedies", "horror", "westerns", "dramas"][at % 4];
        let words = if at / 8 % 3 == 0 { format!("{} films", said.to_lowercase()) } else { plural.into() };
        let text = format!("{words} from {}", 1960 + at / 8);
        format!("{text},\"{{year={}, genres={genre}}}\",{}\n", 1960 + at * 7 % 60, u8::from(said == genre))
    });
    desk.write("labels.csv", &format!("text,item,label\n{}", rows.collect::<String>()));
    train(&desk, &["--head", "tf-idf"]).says(0, &["Held-out accuracy"]);
    desk
}

const TRAIN: [&str; 9] = ["train", "judge", "labels.csv", "--task", "match", "--rule-pairs", "0", "-o", "mine"];

fn train(desk: &Desk, more: &[&str]) -> Ran {
    desk.run(&[&TRAIN, more].concat())
}

fn plan(judge: &str) -> String {
    let narrators = "narrators = ['rules', 'planted-wrong-genre']";
    format!("{FILM_PLAN}users = 12\n[faithfulness]\nmethods = ['smallest']\n{narrators}\njudge = '{judge}'\n")
}

#[test]
fn a_trained_judge_serves_any_plan_and_shows_its_agreement() {
    let desk = with_judge();
    desk.write("plan.toml", &plan("mine"));
    fs::create_dir(desk.path("elsewhere")).unwrap();
    let ran =
        desk.command(&["audit", "../plan.toml", "--project", "../p"]).current_dir(desk.path("elsewhere")).output();
    Ran::from(ran.unwrap()).says(0, &["the judge “mine” agrees with people in", "On readability, nobody knows"]);
    let findings = desk.table("p", "findings");
    let of = |narrator, metric| finding(&findings, &[("subject", narrator), ("metric", metric), ("judge", "mine")]);
    assert!(
        number(&of("rules", "correctness")["estimate"])
            > 0.3 + number(&of("planted-wrong-genre", "correctness")["estimate"])
    );
    assert_eq!(of("rules", "linguistic_quality")["estimate"], Value::Null);

    // Calibrated on its own file, it is scored on the held-out rows alone, as on its card.
    let again =
        desk.run(&["calibrate", "labels.csv", "--task", "match", "--judge", "mine"]).says(0, &["are left out"]).rows();
    let accuracy = finding(&again, &[("metric", "accuracy")]);
    assert_eq!(accuracy["estimate"], of("rules", "correctness")["judge_accuracy"]);
    assert!(number(&accuracy["estimate"]) > 0.9 && again.iter().all(|row| row["group"] != "development"));
    desk.run(&["calibrate", "labels.csv", "--task", "match", "--judge", "mine/match"]).ok();
}

#[test]
fn a_judges_files_count_and_its_place_does_not() {
    let desk = with_judge();
    desk.audit(&plan("mine"), "p").ok();
    fs::create_dir(desk.path("moved")).unwrap();
    fs::rename(desk.path("mine"), desk.path("moved/mine")).unwrap();
    desk.audit(&plan("moved/mine"), "p").says(0, &["already finished"]);
    desk.audit(&plan("mine"), "p").says(2, &["no trained judge in the folder"]);

    desk.write("labels.csv", &desk.read("labels.csv").replacen(",1\n", ",0\n", 9));
    train(&desk, &["--head", "tf-idf"]).ok();
    assert!(!desk.audit(&plan("mine"), "p").ok().err.contains("already finished"));
    desk.write("mine/match/model/head.json", "{}");
    desk.audit(&plan("mine"), "q").says(2, &["not those that its card describes"]);
    assert!(!desk.path("q").exists());
}

/// A shell script stands in for Python.
#[cfg(unix)]
#[test]
fn a_failed_or_cancelled_training_leaves_the_earlier_judge_whole() {
    use std::{
        io::{BufRead, BufReader},
        os::unix::fs::PermissionsExt,
        process::{Command, Stdio},
    };

    let desk = with_judge();
    let before = desk.files("mine");
    let python = |script: &str| {
        desk.write("python", &format!("#!/bin/sh\nmkdir \"$4/model\"; echo half > \"$4/model/model.onnx\"\n{script}"));
        fs::set_permissions(desk.path("python"), fs::Permissions::from_mode(0o755)).unwrap();
        ["--base", ".", "--python", "./python"]
    };
    train(&desk, &python("echo 'OSError: the disk is full' >&2; exit 1")).says(1, &["the disk is full"]);
    assert_eq!(desk.files("mine"), before);
    train(&desk, &["--base", ".", "--python", "./absent"]).says(2, &["could not be started"]);
    let mut without_runtime = desk.command(&[&TRAIN[..], &python("exit 1")].concat());
    Ran::from(without_runtime.env("WHYSO_ONNXRUNTIME", "absent.so").output().unwrap()).says(2, &["ONNX Runtime"]);

    let slow = python(r#"echo "{\"event\": \"note\", \"text\": \"pid $$\"}"; exec sleep 60"#);
    let mut child = desk.command(&[&TRAIN[..], &slow].concat()).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    let trainer = lines.find_map(|line| line.strip_prefix("pid ").map(String::from)).unwrap();
    train(&desk, &["--head", "tf-idf"]).says(1, &["Another job is training"]);
    let kill =
        |order: String| Command::new("sh").args(["-c", &format!("kill {order}")]).output().unwrap().status.success();
    assert!(kill(format!("-INT {}", child.id())));
    assert!(lines.any(|line| line.contains("Training was stopped")));
    assert_eq!(child.wait().unwrap().code(), Some(4));
    assert!(!kill(format!("-0 {trainer}")), "the trainer has ended");
    assert_eq!(desk.files("mine"), before);
}

#[test]
fn pairs_prefer_the_truer_sentence_and_the_rewarding_judge_never_reports() {
    const VAGUE: &str = "Because you watched films from before 1900";
    let server =
        Server::start(|_| (200, json!({ "choices": [{ "message": { "content": VAGUE }, "finish_reason": "stop" }] })));
    let desk = Desk::with_films();
    let llm = format!("[llm.local]\nurl = '{}/v1'\nmodel = 'any'\n", server.url);
    desk.audit(&format!("{FILM_PLAN}users = 20\n{llm}[faithfulness]\nnarrators = ['rules', 'local']"), "p").ok();
    let (before, audited) = (desk.table("p", "calls"), server.calls());

    desk.run(&["train", "narrator", "p", "--pairs-only", "-o", "pairs.jsonl"])
        .says(0, &["10 of the 10 training users"]);
    let asked = server.asked();
    for pair in desk.read("pairs.jsonl").lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        assert_eq!(pair["rejected"], json!([{ "role": "assistant", "content": VAGUE }]));
        assert!(desk.table("p", "narratives").iter().any(|row| row["text"] == pair["chosen"][0]["content"]));
        assert!(asked[..audited].iter().any(|(request, _)| request["messages"] == pair["prompt"]));
    }
    assert!(asked.len() == audited + 20 && asked[audited..].iter().all(|(request, _)| request["temperature"] == 1.0));

    let tune = |judge| desk.run(&["train", "narrator", "p", "--base", ".", "--judge", judge, "-o", "tuned"]);
    tune("rules").says(2, &["gives the reward"]);
    let with = |more: [&str; 2]| {
        desk.run(&[&["train", "narrator", "p", "--base", ".", "--judge", "local", "-o", "tuned"][..], &more].concat())
    };
    with(["--rate", "0"]).says(2, &["`rate` is 0"]);
    with(["--imitation", "NaN"]).says(2, &["`imitation` is NaN"]);
    assert!(!desk.path("tuned").exists() && desk.table("p", "calls") == before);
}

#[test]
fn an_order_that_cannot_train_a_judge_names_its_cause() {
    let desk = with_judge();
    train(&desk, &["--head", "tf-idf", "--base", "owner/model"]).says(2, &["takes no base model"]);
    desk.write("taken", "");
    desk.run(&["train", "judge", "labels.csv", "--task", "match", "--head", "tf-idf", "-o", "taken"])
        .says(2, &["is a file"]);
    let rows = (0..120).map(|at| format!("dramas from {},{{genres=Drama}},1\n", 1900 + at));
    desk.write("labels.csv", &format!("text,item,label\n{}", rows.collect::<String>()));
    train(&desk, &["--head", "tf-idf"]).says(2, &["the same answer"]);
}
