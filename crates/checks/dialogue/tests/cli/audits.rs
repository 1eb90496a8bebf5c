//! The dialogue check on IARD, and on small made-up chats through mock servers.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use whyso_core::Seed;
use whyso_testing::shared;

use crate::{
    server::Server,
    support::{Desk, finding, number},
};

fn estimate(findings: &[Value], subject: &str, metric: &str) -> f64 {
    number(&finding(findings, &[("subject", subject), ("metric", metric)])["estimate"])
}

/// Twenty chats in which the person greets, asks twice, names a title and says goodbye.
pub fn chats() -> Desk {
    let chat = |id: usize| {
        let turns = [
            ("Hello there.".into(), "no_strategy"),
            (format!("Which kind do you like, number {id}?"), "opinion_inquiry"),
            ("Which actors do you like?".into(), "opinion_inquiry"),
            (format!("I recommend \"Film {id}\"."), "encouragement"),
            ("Goodbye.".into(), "no_strategy"),
        ];
        let turn = |(text, label): (String, &str)| {
            [
                json!({ "role": "user", "content": format!("Seeker {id}") }),
                json!({ "role": "assistant", "content": text, "strategy": label }),
            ]
        };
        format!(
            "{}\n",
            json!({ "id": format!("c{id}"), "messages": turns.into_iter().flat_map(turn).collect::<Vec<_>>() })
        )
    };
    let desk = Desk::new();
    desk.write("chats.jsonl", &(0..20).map(chat).collect::<String>());
    desk
}

pub const CHATS: &str = "[dialogue]\ndialogues = 'chats.jsonl'\n";

#[test]
fn on_iard_the_annotator_is_good_and_planted_responders_come_out_in_order() {
    let Some(iard) = shared("data/iard/umap2020_IARD_Cai.json") else { return };
    let (desk, names) = (
        Desk::new(),
        ["own-replies", "mix-75", "mix-50", "mix-25", "recommends-at-once"].map(|name| format!("planted-{name}")),
    );
    let ran =
        desk.audit(&format!("seed = 1\n[dialogue]\ndialogues = {iard:?}\nresponders = {names:?}\nsample = 120\n"), "p");
    ran.says(0, &["turns sooner than people do", "held-out accuracy is"]);
    let findings = desk.table("p", "findings");
    let accuracy = estimate(&findings, "annotator", "accuracy");
    assert!(accuracy >= 0.68 && estimate(&findings, "annotator", "pair_auc") >= 0.87);
    for metric in ["alignment", "implicit_alignment"] {
        let scores = names.each_ref().map(|name| estimate(&findings, name, metric));
        for (score, share) in scores.into_iter().zip([1.0, 0.75, 0.5, 0.25, 0.0]) {
            assert!((score - scores[4] - share * (scores[0] - scores[4])).abs() < 0.05, "{metric}: {scores:?}");
        }
        assert!(scores[0] > 0.95 && scores[4] < 0.45, "{metric}: {scores:?}");
        assert_eq!(finding(&findings, &[("subject", &names[2]), ("metric", metric)])["annotator_accuracy"], accuracy);
    }

    // The same figures, counted from the exported replies.
    let replies = desk.table("p", "replies");
    let later: Vec<_> = replies
        .iter()
        .filter(|row| row["responder"] == names[2] && row["turn"] != 1 && !row["human_strategy"].is_null())
        .collect();
    let share = |count: usize| count as f64 / later.len() as f64;
    let mut counts = BTreeMap::<_, usize>::new();
    later.iter().for_each(|row| *counts.entry(row["human_strategy"].as_str()).or_default() += 1);
    let found = finding(&findings, &[("subject", &names[2]), ("metric", "alignment")]);
    assert_eq!(found["estimate"], share(later.iter().filter(|row| row["strategy"] == row["human_strategy"]).count()));
    assert_eq!(found["baseline"], share(*counts.values().max().unwrap()));
}

#[test]
fn a_silent_dialogue_and_an_unknown_label_are_reported_and_stop_nothing() {
    let desk = chats();
    let silent = json!({ "id": "alone", "messages": [{ "role": "user", "content": "Anyone?" }] });
    desk.write(
        "chats.jsonl",
        &format!("{silent}\n{}", desk.read("chats.jsonl").replacen("encouragement", "flattery", 1)),
    );
    let ran = desk.audit(&format!("{CHATS}responders = ['planted-recommends-at-once']"), "p");
    ran.says(
        0,
        &[
            "no recommender turn (\"alone\")",
            "Unknown labels in chats.jsonl (\"flattery\")",
            "recommends 3.0 turns sooner than people do",
        ],
    );
    let findings = desk.table("p", "findings");
    for (metric, scored, reason) in [
        ("alignment", 80, "the dialogue has no recommender turn"),
        ("accuracy", 99, "the label is not in the taxonomy"),
    ] {
        let found = finding(&findings, &[("metric", metric)]);
        assert_eq!(
            (&found["scored"], &found["unscored"], &found["reason"]),
            (&json!(scored), &json!(0), &json!(reason))
        );
    }
    assert_eq!(estimate(&findings, "planted-recommends-at-once", "alignment"), 0.25);

    desk.write("bare.jsonl", &desk.read("chats.jsonl").replace("\"strategy\"", "\"note\""));
    desk.audit("[dialogue]\ndialogues = 'bare.jsonl'\nresponders = ['planted-own-replies']", "q")
        .says(0, &["has no labels"]);
    let findings = desk.table("q", "findings");
    assert!(finding(&findings, &[("metric", "alignment")])["estimate"].is_null());
    assert_eq!(estimate(&findings, "people", "turns_before_recommending"), 3.0);
}

#[test]
fn an_endpoint_is_asked_each_turn_once_and_a_correction_asks_nothing_again() {
    let server = Server::start(|request| match request["turn"].as_u64() {
        Some(5) => (422, json!({})),
        Some(3) => (200, json!({ "text": "I recommend this one.", "titles": ["Heat"] })),
        _ => (200, json!({ "text": "Which do you like?" })),
    });
    let (desk, plan) = (
        chats(),
        format!("[responder.ours]\nurl = '{}/reply'\n{CHATS}responders = ['ours']\ncontext_turns = 3\n", server.url),
    );
    desk.audit(&plan, "p").says(0, &["will get up to 100 calls", "recommends 1.0 turns sooner"]);
    let (user, asked) = (json!({ "role": "user", "content": "Seeker 4" }), server.asked());
    let expected = json!({ "dialogue": "c4", "turn": 4, "messages": [user, { "role": "assistant", "content": "Which actors do you like?" }, user] });
    assert!(asked.len() == 100 && asked.iter().any(|(request, _)| *request == expected));
    let matches = || {
        let found = finding(&desk.table("p", "findings"), &[("metric", "alignment")]).clone();
        ((number(&found["estimate"]) * 60.0).round(), number(&found["unscored"]))
    };
    assert_eq!(matches(), (20.0, 20.0));

    let correction = |id: &str, text: &str| {
        format!(
            "[[dialogue.corrections]]\ndialogue = '{id}'\nturn = 4\nresponder = 'ours'\nstrategy = 'encouragement'\ntext = '{text}'\n"
        )
    };
    desk.audit(&(plan + &correction("c1", "Which do you like?") + &correction("c2", "An earlier reply")), "p")
        .says(0, &["the plan corrects: 1.", "is not audited: 1."]);
    assert_eq!((matches(), server.calls()), ((21.0, 20.0), 100));
    assert_eq!(desk.table("p", "replies").iter().filter(|row| row["corrected"] == true).count(), 1);
}

#[test]
fn a_language_model_replies_under_each_prompt_and_annotates_with_examples() {
    let server = Server::start(|request| {
        let messages = request["messages"].as_array().unwrap();
        let [system, last] =
            [&messages[0], &messages[messages.len() - 1]].map(|message| message["content"].as_str().unwrap());
        let text = match () {
            () if system == "Sell" => "I recommend \"Heat\".",
            () if !system.contains("self_modeling") => "Which film?",
            () if last.contains("Which") => "It is opinion_inquiry.",
            () if last.contains("recommend") => "Encouragement",
            () if last.contains("Hello") => "no_strategy",
            () => "similarity or credibility",
        };
        (200, json!({ "choices": [{ "message": { "content": text }, "finish_reason": "stop" }] }))
    });
    let tables = format!(
        "[llm.local]\nurl = '{}/v1'\nmodel = 'm'\n[responder.seller]\nllm = 'local'\nsystem_prompt = 'Sell'\n",
        server.url
    );
    let desk = chats();
    desk.audit(&format!("{tables}{CHATS}responders = ['local', 'seller']\nannotator = 'local'\nsample = 4"), "p").ok();
    let findings = desk.table("p", "findings");
    assert_eq!(["local", "seller"].map(|name| estimate(&findings, name, "alignment")), [2.0 / 3.0, 1.0 / 3.0]);
    let accuracy = finding(&findings, &[("metric", "accuracy")]);
    assert_eq!((number(&accuracy["estimate"]), number(&accuracy["unscored"])), (1.0, 20.0));
    let has_examples = |request: &Value| {
        request["messages"].as_array().unwrap().iter().filter(|message| message["content"] == "encouragement").count()
            == 2
    };
    assert!(server.asked().iter().any(|(request, _)| has_examples(request)));
}

/// The raters are simulated. They prefer the reply with the person's strategy, or else toss a coin.
#[test]
fn kappa_follows_raters_who_go_by_strategy_and_not_those_who_guess() {
    let desk = chats();
    let truth = ["no_strategy", "opinion_inquiry", "opinion_inquiry", "encouragement", "no_strategy"];
    let dice = |purpose: &str, id: usize, turn: usize| {
        (Seed::new((id * 10 + turn) as u64).child(purpose).number() % 3) as usize
    };
    let (mut replies, mut careful, mut guessing) =
        (String::from("dialogue,turn,responder,text,strategy\n"), String::new(), String::new());
    for (id, turn) in (0..20).flat_map(|id| (1..=5).map(move |turn| (id, turn))) {
        let right = ["x", "y"].map(|name| {
            let strategy = truth[2 + dice(name, id, turn)];
            replies += &format!("c{id},{turn},{name},Words of {name},{strategy}\n");
            strategy == truth[turn - 1]
        });
        let winner = if right[0] == right[1] { "same" } else { ["b", "a"][usize::from(right[0])] };
        careful += &format!("c{id},{turn},x,y,{winner}\n");
        guessing += &format!("c{id},{turn},x,y,{}\n", ["a", "b", "same"][dice("rater", id, turn)]);
    }
    desk.write("replies.csv", &replies);
    let kappa = |rows: &str, subject: &str| {
        desk.write("preferences.csv", &format!("dialogue,turn,a,b,winner\n{rows}c0,2,x,z,a\nc99,1,x,y,a\n"));
        let files = "[responder.x]\nreplies = 'replies.csv'\n[responder.y]\nreplies = 'replies.csv'\n";
        let plan =
            format!("{files}{CHATS}responders = ['x', 'y']\nannotator = 'people'\npreferences = 'preferences.csv'");
        desk.audit(&plan, "p").says(0, &["Preferences about \"z\"", "about no audited turn are left out: 1"]);
        finding(&desk.table("p", "findings"), &[("subject", subject), ("metric", "kappa")]).clone()
    };
    let found = kappa(&careful, "alignment");
    assert_eq!(["estimate", "scored", "unscored"].map(|field| number(&found[field])), [1.0, 80.0, 0.0]);
    assert!(number(&kappa(&careful, "bleu")["estimate"]).abs() < 0.01);
    let found = kappa(&guessing, "alignment");
    assert!(number(&found["low"]) < 0.0 && (0.0..0.3).contains(&number(&found["high"])), "{found}");
}

#[test]
fn doubts_about_the_files_are_said() {
    let desk = Desk::new();
    desk.write("rows.csv", "dialogue,order,speaker,text\na,u1,user,Hi\na,u2,bot,Hello\n");
    desk.write("old.csv", "dialogue,turn,responder,text\na,1,old,Hi\n");
    let plan = "[responder.new]\nreplies = 'old.csv'\n[dialogue]\ndialogues = 'rows.csv'\nresponders = ['new']\nannotator = 'people'";
    desk.audit(plan, "p")
        .says(0, &["1 dialogue stays in file order", "marked as those of \"old\"", "replies of \"new\" that"]);
}

#[test]
fn a_bad_plan_is_refused_before_anything_is_written() {
    let desk = chats();
    desk.write("stray.csv", "dialogue,turn,text\nnone,1,Hi\n");
    for (plan, words) in [
        ("responders = ['planted-mix-5']", "Did you mean"),
        ("annotator = 'tfidf'", "There is no annotator"),
        ("annotator = 'people'\nresponders = ['planted-mix-50']", "own replies alone"),
        ("taxonomy = 'missing.csv'", "There is no file"),
        ("responders = ['x']\n[responder.x]", "exactly one of"),
        ("responders = ['x']\n[responder.x]\nreplies = 'stray.csv'", "no reply of \"x\""),
        ("[responder.people]\nreplies = 'stray.csv'", "reserved"),
    ] {
        desk.audit(&format!("{CHATS}{plan}"), "p").says(2, &[words]);
    }
    assert!(!desk.path("p").exists());
}
