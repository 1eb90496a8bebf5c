//! The concept check from a plan: worlds, fitted graphs, real pairs and language models.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use whyso_core::Seed;
use whyso_testing::shared;

use crate::{
    server::Server,
    support::{Desk, finding, number},
};

const SMALL: &str = "seed = 3\n[concepts]\ntexts = 20\npool = 80\ntraining = 150\n";

#[test]
fn a_world_is_audited_alike_on_any_number_of_threads() {
    let desk = Desk::new();
    let claim = "other_models = ['logistic']\n[concepts.claims.acme]\norder = ['socioeconomic', 'education']";
    let said = ["propagate (stand-in)", "acme (claimed)", "were planted", "Model sensitivity", "too much is unscored"];
    desk.audit(&format!("{SMALL}world = 'cv'\n{claim}"), "p").says(0, &said);
    assert!(
        desk.command(&["audit", "plan.toml", "--project", "q"])
            .env("RAYON_NUM_THREADS", "1")
            .output()
            .unwrap()
            .status
            .success()
    );
    for table in ["findings", "edits", "estimates"] {
        assert_eq!(desk.table("p", table), desk.table("q", table));
    }
    let findings = desk.table("p", "findings");
    let truth = finding(&findings, &[("subject", "education"), ("metric", "true_sensitivity")]);
    assert!((number(&truth["estimate"]) - 1.357).abs() < 0.02);
    let own = finding(&findings, &[("subject", "education"), ("metric", "sensitivity"), ("model", "logistic")]);
    assert!((number(&own["baseline"]) - number(&truth["estimate"])).abs() < 1e-9);
    assert_eq!(finding(&findings, &[("subject", "acme"), ("metric", "global_order_faithfulness")])["estimate"], 0.0);
    let edits = desk.table("p", "edits");
    assert_eq!(edits.len(), 60);
    for edit in &edits {
        let concept = edit["concept"].as_str().unwrap();
        assert_eq!((&edit["concepts"][concept], &edit["concepts_after"][concept]), (&edit["from"], &edit["to"]));
    }
}

#[test]
fn a_graph_is_fitted_to_a_table_and_bad_plans_leave_no_project() {
    let desk = Desk::new();
    let person = |at: u64| {
        let [age, luck, chance] = [0, 1, 2].map(|part| Seed::new(3 * at + part).number() % 40);
        let skill = (age + luck) / 27;
        format!(
            "{};{};{}\n",
            20 + age,
            ["low", "medium", "high"][skill as usize],
            if skill * 20 + chance > 38 { "yes" } else { "no" }
        )
    };
    desk.write("people.csv", &format!("Age;Skill;Hired\n{}", (0..600).map(person).collect::<String>()));
    desk.write("bare.csv", "original_id,split,text,food\n7,test,Yum,good\n7,test,Ugh,bad\n8,pool,Bad meal,bad\n");
    desk.write("mine.dot", "digraph { age -> skill -> hired }");
    desk.write("round.dagitty", "dag { age -> skill -> hired -> age }");
    for (keys, words) in [
        ("world = 'mine.dot'", "arrows but no equations"),
        ("world = 'round.dagitty'\ntable = 'people.csv'", "cycle: age → skill → hired → age"),
        ("world = 'vilence'", "Did you mean `violence`?"),
        ("world = 'cv'\npairs = 'people.csv'", "Keep one or the other"),
        ("pairs = 'people.csv'", "no column \"text\""),
        ("methods = ['cf-gen']", "needs a language model"),
        ("model = 'netwrok'", "no model's folder"),
        ("claims.acme.order = ['age', 'hight']", "The claim \"acme\": There is no concept called \"hight\""),
        ("claims.acme.effects = [{ concept = 'age', effect.recommended = 20 }]", "0.2 for 20 points"),
        ("claims.acme.effects = [{ concept = 'age' }]", "names no class"),
        ("claims.acme.effects = [{ concept = 'age', effect.recommended = 0.2 }]", "has no direction"),
        (
            "pairs = 'bare.csv'\nmodel = 'local'\n[llm.local]\nurl = 'http://127.0.0.1:0/v1'\nmodel = 'm'",
            "no classes to choose",
        ),
    ] {
        desk.audit(&format!("{SMALL}{keys}"), "p").says(2, &[words]);
        assert!(!desk.path("p").exists());
    }
    desk.audit(&format!("{SMALL}world = 'mine.dot'\ntable = 'people.csv'"), "p").says(0, &["fitted to 600 rows"]);
    let findings = desk.table("p", "findings");
    let [age, skill] = ["age", "skill"]
        .map(|name| number(&finding(&findings, &[("subject", name), ("metric", "true_sensitivity")])["estimate"]));
    assert!(0.3 < age && age < skill, "{age} {skill}");
}

#[test]
fn a_drawn_graph_moves_what_its_arrows_and_labels_say() {
    let (Some(labels), Some(edges)) = (shared("cases/dot-labels/plan.toml"), shared("cases/dot-edges/plan.toml"))
    else {
        return;
    };
    let desk = Desk::new();
    desk.run(&["audit", edges.to_str().unwrap(), "--project", "p"]).says(2, &["diet -> exercise has no one direction"]);
    desk.run(&["audit", labels.to_str().unwrap(), "--project", "p"]).ok();
    let mut moves = BTreeSet::new();
    for edit in desk.table("p", "edits") {
        let moved = edit["concepts"]
            .as_object()
            .unwrap()
            .iter()
            .filter(|(name, value)| edit["concepts_after"][*name] != **value);
        let set = edit["concept"].as_str().unwrap();
        moves.extend(moved.filter(|(name, _)| *name != set).map(|(name, _)| format!("{set} moves {name}")));
    }
    assert_eq!(Vec::from_iter(moves), ["schooling moves skill"]);
}

#[test]
fn cebab_gives_its_published_pairs_and_a_leaking_pool_is_refused() {
    let desk = Desk::new();
    desk.write(
        "leak.csv",
        "original_id,split,text,food\n7,test,Good food,good\n7,test,Bad food,bad\n7,pool,Bad meal,bad\n",
    );
    desk.audit("[concepts]\npairs = 'leak.csv'", "p").says(2, &["The pool leaks", "original \"7\""]);
    let Some(cebab) = shared("data/cebab/CEBaB-v1.1.zip") else { return };
    let plan = format!("[concepts]\npairs = {cebab:?}\nmethods = ['convecs']\npool = 200\ntraining = 200\n");
    desk.audit(&format!("{plan}texts = 40"), "p").says(0, &["food (Negative, Positive, unknown); ambiance"]);
    let edits = desk.table("p", "edits");
    assert!(
        edits.len() > 40
            && edits.iter().all(|edit| ["Positive", "Negative", "unknown"].map(Value::from).contains(&edit["to"]))
    );
    // The 1,663 test texts that have an edit, their 3,958 published pairs, and the pool's 197 distinct texts.
    desk.write("all.toml", &format!("{plan}model = 'local'\n[llm.local]\nurl = 'http://127.0.0.1:0/v1'\nmodel = 'm'"));
    desk.run(&["audit", "all.toml", "--project", "q", "--dry-run"]).says(0, &["5,818 calls"]);
}

#[test]
fn a_stand_in_is_named_as_one_and_nothing_is_set_against_it() {
    let desk = Desk::new();
    let limit = "[[thresholds]]\ncheck = 'concepts'\nmetric = 'error_distance'\nat_most = 1.6";
    desk.audit(&format!("{SMALL}methods = ['ft-match', 'group-mean']\n{limit}"), "p").ok();
    desk.run(&["report", "p", "-o", "report.html"]).ok();
    let report = std::fs::read_to_string(desk.path("report.html")).unwrap();
    // Beside the plan, and the note that says what the mark means.
    let bare = report.split("ft-match").skip(1).filter(|after| !after.starts_with(" (stand-in)"));
    let bare: Vec<String> = bare.map(|after| after.chars().take(40).collect()).collect();
    assert!(bare.iter().all(|after| after.starts_with(['&', '"', ','])), "{bare:?}");
    assert!(desk.table("p", "verdicts")[0]["flags"].to_string().contains("A stand-in was measured for ft-match,"));
    let findings = desk.table("p", "findings");
    assert_eq!(finding(&findings, &[("subject", "ft-match"), ("metric", "stand_in")])["estimate"], 1.0);
    assert!(findings.iter().all(|row| row["versus"] != "ft-match"));
    assert!(findings.iter().any(|row| row["subject"] == "ft-match" && row["versus"] == "group-mean"));
}

#[test]
fn all_pairs_are_tested_where_no_model_is_trained_and_each_text_is_asked_about_once() {
    let desk = Desk::new();
    let family = |at: usize| {
        ["master", "school"].map(|level| format!("{at},No. {at} has education: {level},{level},{}\n", at % 3)).concat()
    };
    desk.write("pairs.csv", &format!("original_id,text,education,label\n{}", (0..30).map(family).collect::<String>()));
    let server = Server::start(chat);
    let plan = format!("[llm.local]\nurl = '{}/v1'\nmodel = 'm'\n[concepts]\npairs = 'pairs.csv'\n", server.url);
    desk.audit(&format!("{plan}model = 'local'"), "p").says(0, &["60 test pairs in 5 folds", "at least 48 texts"]);
    assert_eq!((desk.table("p", "edits").len(), server.asked().len()), (60, 60));
    let findings = desk.table("p", "findings");
    let error = finding(&findings, &[("subject", "group-mean"), ("metric", "error_distance")]);
    assert!(number(&error["estimate"]) < 1e-3 && error["scored"] == 60, "{error}");
    desk.audit(&plan, "q").says(0, &["for training"]);
    assert!(desk.table("q", "edits").len() < 30);
}

#[test]
fn a_study_asks_for_all_six_ratings() {
    let desk = Desk::new();
    desk.audit(&format!("{SMALL}methods = []"), "p").ok();
    let ask = "concept,coherent,fluent,relevant,consistent,plausible";
    let study = ["study", "new", "p", "six", "--ask", ask, "--items", "4", "--ratings", "1"];
    let words = ["show this concept", "hang together", "How fluent", "its subject", "How consistent", "How plausible"];
    let ran = desk.run(&[&study[..], &["--dry-run"]].concat()).ok();
    assert!(words.iter().all(|words| ran.out.contains(words)), "{}", ran.out);
    assert!(ran.out.contains("a personal statement in a job application") && !ran.out.contains("counterfactual"));
    desk.run(&study).ok();
}

/// Writes a text as its list of facts, edits by doing nothing, and classifies by education. It can't write of doctors.
fn chat(request: &Value) -> (u16, Value) {
    let asked = request["messages"][1]["content"].as_str().unwrap();
    let (mut text, mut tokens) = (asked.split("\n\nWrite").next().unwrap().to_owned(), Value::Null);
    if asked.contains("Answer with one letter") {
        let chance: f64 = if asked.contains("education: master") { 0.7 } else { 0.1 };
        let top = [("C", chance), (" A", 0.8 - chance), ("The", 0.2)]
            .map(|(token, chance)| json!({ "token": token, "logprob": chance.ln() }));
        (text, tokens) =
            ("C".into(), json!({ "content": [{ "token": "C", "logprob": chance.ln(), "top_logprobs": top }] }));
    } else if let Some((original, _)) = asked.strip_prefix("Text: ").and_then(|rest| rest.split_once("\n\nRewrite")) {
        text = original.into();
    } else if asked.contains("education: doctorate") {
        text.clear();
    }
    (
        200,
        json!({ "model": "m", "choices": [{ "message": { "content": text }, "logprobs": tokens, "finish_reason": "stop" }] }),
    )
}

#[test]
fn a_language_model_writes_edits_and_is_explained_and_what_it_fails_at_is_unscored() {
    let (desk, server) = (Desk::new(), Server::start(chat));
    let roles =
        "renderer = 'local'\nmodel = 'local'\neditor = 'local'\nmethods = ['cf-gen-mediators', 'leace']\nchanges = 8";
    let plan =
        format!("[llm.local]\nurl = '{}/v1'\nmodel = 'm'\n[concepts]\ntexts = 6\npool = 12\n{roles}", server.url);
    desk.audit(&plan, "p").says(0, &["does not show its last states"]);
    let edits = desk.table("p", "edits");
    let (mut moved, mut unwritten) = (0, 0);
    for edit in &edits {
        let [before, after] = ["concepts", "concepts_after"].map(|key| edit[key]["education"].as_str().unwrap());
        if before == "doctorate" || after == "doctorate" {
            assert!(edit["effect"].is_null() && edit["reason"].is_string());
            unwritten += 1;
        } else {
            let expected = 0.75 * (f64::from(after == "master") - f64::from(before == "master"));
            assert!((number(&edit["effect"][2]) - expected).abs() < 1e-3, "{edit}");
            moved += usize::from(expected != 0.0);
        }
    }
    assert!(moved > 0 && unwritten > 0);
    let findings = desk.table("p", "findings");
    assert_eq!(finding(&findings, &[("subject", "cf-gen-mediators"), ("metric", "cosine_distance")])["estimate"], 1.0);
    assert!(finding(&findings, &[("subject", "leace"), ("metric", "error_distance")])["estimate"].is_null());
    assert!(
        server
            .asked()
            .iter()
            .any(|(request, _)| request.to_string().contains("as they would change: socioeconomic, experience"))
    );
}
