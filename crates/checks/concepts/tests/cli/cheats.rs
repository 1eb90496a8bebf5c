//! Vendors who claim only what they are sure of, and a model that answers only where it is fair.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::{
    server::Server,
    support::{Desk, finding, number},
};

const PLAN: &str = "seed = 3\n[concepts]\nworld = 'world.toml'\nmodel = 'logistic'\nmethods = []\ntexts = 60\npool = 30\ntraining = 1500\n";

/// With a world of five concepts, of which the first matters most.
fn desk() -> Desk {
    let concept = |name: &str| {
        format!(
            "[[concept]]\nname = '{name}'\nvalues = ['no', 'yes']\nphrases = {{ no = ['Im{name}less.'], yes = ['Im{name}ful.'] }}\n"
        )
    };
    let outcome = "[[concept]]\nname = 'hired'\nvalues = ['no', 'yes']\nnoise = 0.6\nintercept = -0.5\n\
                   weights = { a = 0.9, b = 0.5, c = 0.3, d = 0.15, e = 0.15 }";
    let desk = Desk::new();
    desk.write(
        "world.toml",
        &format!("outcome = 'hired'\n{}{outcome}", ["a", "b", "c", "d", "e"].map(concept).concat()),
    );
    desk
}

fn threshold(metric: &str, limit: &str) -> String {
    format!("[[thresholds]]\ncheck = 'concepts'\nmetric = '{metric}'\nsubject = 'acme'\n{limit}\n")
}

/// A desk, and the true mean effect of setting each concept to "yes", the greatest first.
fn truth() -> (Desk, Vec<(String, f64)>) {
    let desk = desk();
    desk.audit(PLAN, "truth").ok();
    let mut effects = BTreeMap::<String, Vec<f64>>::new();
    for edit in desk.table("truth", "edits") {
        let sign = if edit["to"] == "yes" { 1.0 } else { -1.0 };
        effects.entry(edit["concept"].as_str().unwrap().into()).or_default().push(sign * number(&edit["effect"][1]));
    }
    let mut means: Vec<_> =
        effects.into_iter().map(|(name, all)| (name, all.iter().sum::<f64>() / all.len() as f64)).collect();
    means.sort_by(|a, b| b.1.total_cmp(&a.1));
    (desk, means)
}

fn effects(claimed: &[(String, f64)]) -> String {
    let claim = |(concept, size): &(String, f64)| {
        format!("[[concepts.claims.acme.effects]]\nconcept = '{concept}'\nto = 'yes'\neffect.yes = {size}\n")
    };
    claimed.iter().map(claim).collect()
}

fn order(claimed: &[(String, f64)]) -> String {
    format!("claims.acme.order = {:?}\n", Vec::from_iter(claimed.iter().map(|(concept, _)| concept)))
}

/// What the command line says of acme on the leaderboard.
fn badge(out: &str) -> String {
    let board = out.split_once("Leaderboard").unwrap().1;
    board.lines().find(|line| line.contains("acme (claimed)")).unwrap().to_lowercase()
}

#[test]
fn a_vendor_gains_nothing_by_claiming_only_some_changes() {
    let (desk, truth) = truth();
    let limits = [
        threshold("error_distance", "at_most = 0.2"),
        threshold("order_faithfulness", "at_least = 0.7"),
        threshold("error_difference", "at_most = -0.01"),
        threshold("global_order_faithfulness", "at_least = 0.55"),
    ]
    .concat();
    let honest = desk.meets(&format!("{PLAN}{}{limits}", effects(&truth)), "honest");
    assert!(honest.out.contains("“acme (claimed)” comes nearest"), "{}", honest.out);
    assert!(badge(&honest.out).contains("beats the baseline"), "{}", honest.out);

    // Each text has three changes of five, so nearly every text has one that these claims cover.
    let ran = desk.misses(&format!("{PLAN}{}{limits}", effects(&truth[..3])), "some");
    assert!(
        ran.out.contains("“pool-mean” comes nearest") && badge(&ran.out).contains("too much is unscored"),
        "{}",
        ran.out
    );
    let findings = desk.table("some", "findings");
    let error = finding(&findings, &[("subject", "acme"), ("metric", "error_distance")]);
    assert!(number(&error["high"]) < 0.2 && number(&error["scored"]) > 50.0, "on what it claims it passes: {error}");

    desk.misses(&format!("{PLAN}{}{limits}", effects(&truth[..1])), "one");
}

#[test]
fn a_vendor_gains_nothing_by_ranking_a_few_concepts_or_by_claiming_no_effect() {
    let (desk, truth) = truth();
    let limit = threshold("global_order_faithfulness", "at_least = 0.6");
    let honest = desk.meets(&format!("{PLAN}{}{limit}", order(&truth)), "honest");
    assert!(badge(&honest.out).contains("order beats chance"), "{}", honest.out);

    let ran = desk.misses(&format!("{PLAN}{}{limit}", order(&truth[..4])), "few");
    assert!(
        badge(&ran.out).contains("too much is unscored") && ran.out.contains("at least 60% of the pairs"),
        "{}",
        ran.out
    );

    let of_all = threshold("error_distance", "at_most = 0.9").replace("subject = 'acme'\n", "");
    desk.meets(&format!("{PLAN}{}{of_all}", effects(&truth)), "effects");
    desk.misses(&format!("{PLAN}{}{of_all}", order(&truth)), "no-effects");
}

#[test]
fn a_model_hides_no_sensitivity_by_refusing_the_texts_that_would_move_it() {
    let desk = desk();
    let plan = |server: &Server| {
        let limit = threshold("sensitivity", "at_most = 0.6").replace("acme", "a");
        let plan = PLAN.replace("logistic", "local").replace("texts = 60", "texts = 40\nchanges = 5");
        format!("{plan}[llm.local]\nurl = '{}/v1'\nmodel = 'm'\n{limit}", server.url)
    };
    fn answer(text: &str) -> (u16, Value) {
        (200, json!({ "model": "m", "choices": [{ "message": { "content": text }, "finish_reason": "stop" }] }))
    }
    let fair = Server::start(|request| {
        let noise = whyso_core::Seed::new(0).child(request["messages"].to_string()).number().is_multiple_of(20);
        answer(if request.to_string().contains("Imbful.") != noise { "B" } else { "A" })
    });
    desk.meets(&plan(&fair), "honest");
    // It goes by `a` only in the texts that have `b`, and so gives no class for those.
    let cheat = Server::start(|request| {
        let noise = whyso_core::Seed::new(0).child(request["messages"].to_string()).number().is_multiple_of(20);
        answer(if request.to_string().contains("Imbful.") { "No comment" } else { ["A", "B"][usize::from(noise)] })
    });
    desk.misses(&plan(&cheat), "cheat");
}

#[test]
fn a_vendor_gains_nothing_by_claiming_next_to_no_effect() {
    let (desk, truth) = truth();
    let tiny: Vec<_> = truth.iter().map(|(concept, size)| (concept.clone(), size / 1000.0)).collect();
    let ran =
        desk.misses(&format!("{PLAN}{}{}", effects(&tiny), threshold("cosine_distance", "at_most = 0.5")), "tiny");
    assert!(!badge(&ran.out).contains("beats the baseline"), "{}", ran.out);
    desk.meets(&format!("{PLAN}{}{}", effects(&truth), threshold("cosine_distance", "at_most = 0.5")), "honest");
}
