//! A check that no other crate has heard of gets all that the product does with a check.

mod check;

use std::{fs, time::Duration};

use serde_json::{Value, json};
use whyso_engine::{CHECKS, Engine};

const PLAN: &str = "[toy]\nnumbers = 400\n[groups]\nby = ['remainder']
[[thresholds]]\ncheck = 'toy'\nsubject = 'hasty'\nmetric = 'right'\nat_least = 0.5
[[thresholds]]\ncheck = 'toy'\nsubject = 'hasty'\nmetric = 'right'\ngap_at_most = 0.05";

async fn ask(engine: &Engine, request: &str, args: Value) -> Value {
    engine.call(json!({ "type": request, "args": args })).await.unwrap_or_else(|error| panic!("{request}: {error}"))
}

async fn finish(engine: &Engine, request: &str, args: Value) -> Value {
    let mut job = ask(engine, request, args).await;
    while job["end"].is_null() {
        tokio::time::sleep(Duration::from_millis(10)).await;
        job = ask(engine, "JobState", json!({ "id": job["id"] })).await;
    }
    assert_ne!(job["end"]["kind"], "failed", "{job}");
    job["end"].take()
}

#[tokio::test]
async fn a_new_check_gets_a_form_findings_thresholds_groups_shards_a_study_and_a_report() {
    whyso_audit::register(&[CHECKS, &[&check::ToyCheck]].concat());
    let (engine, folder) = (&Engine::new(), tempfile::tempdir().unwrap());
    let [plan_file, project, merged, first, second, report] =
        ["plan.toml", "project", "merged", "1", "2", "report.html"].map(|name| folder.path().join(name));
    fs::write(&plan_file, PLAN).unwrap();

    assert_eq!(ask(engine, "PlanChoices", json!({})).await["toy"]["blank"], json!({ "numbers": 0 }));
    let mut plan = ask(engine, "ReadPlan", json!({ "path": plan_file })).await;
    plan["toy"]["numbers"] = json!(0);
    let refusal = engine.call(json!({ "type": "SummariseData", "args": { "plan": plan } })).await.unwrap_err();
    assert_eq!(refusal.message, "[toy] has no numbers.");

    finish(engine, "Lock", json!({ "project": project, "plan_file": plan_file })).await;
    finish(engine, "Audit", json!({ "project": project, "plan_file": plan_file })).await;
    let page = ask(engine, "Findings", json!({ "project": project, "check": "toy" })).await;
    let guessers = page["sections"].as_array().unwrap().iter().find(|section| section["title"] == "Guessers").unwrap();
    assert_eq!(guessers["blocks"][0]["rows"][0]["figures"][0]["summary"]["estimate"], 0.9);

    for (index, folder) in [(0, &first), (1, &second)] {
        let shard: whyso_project::Shard = format!("{index}/2").parse().unwrap();
        finish(engine, "AuditShard", json!({ "folder": folder, "plan_file": plan_file, "shard": shard })).await;
    }
    finish(engine, "Merge", json!({ "project": merged, "shards": [first, second] })).await;
    let export = |project, table| {
        let mut text = Vec::new();
        whyso_audit::export(project, None, table, whyso_tables::Format::Jsonl, &mut text).unwrap();
        String::from_utf8(text).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect::<Vec<Value>>()
    };
    assert_eq!(export(&project, "guesses").len(), 400);
    assert_eq!(export(&merged, "guesses"), export(&project, "guesses"));
    let even =
        export(&merged, "findings").into_iter().find(|row| row["group"] == "remainder: 0" && row["metric"] == "right");
    assert_eq!(even.unwrap()["estimate"], 0.8);
    let verdicts = export(&project, "verdicts");
    assert_eq!([&verdicts[0]["verdict"], &verdicts.last().unwrap()["verdict"]], ["met", "not_met"]);

    let settings = whyso_study::Settings {
        questions: vec![serde_json::from_value(json!("is_true")).unwrap()],
        ..Default::default()
    };
    ask(engine, "CreateStudy", json!({ "project": project, "name": "guesses", "settings": settings })).await;
    let visit = ask(engine, "Study", json!({ "project": project, "study": "guesses", "offset": 0, "limit": 1 })).await;
    assert!(visit.to_string().contains("is_true"), "{visit}");

    ask(engine, "WriteReport", json!({ "project": project, "path": report })).await;
    assert!(fs::read_to_string(report).unwrap().contains("Are the guesses true?"));
    let probes = finish(engine, "Verify", json!({ "project": project })).await["probes"].take();
    assert!(probes.as_array().unwrap().iter().all(|probe| probe["verdict"] != "failed"), "{probes}");
}
