//! Responders that say nothing, the same thing, or only what is safe.

use serde_json::json;
use whyso_core::Seed;

use crate::{
    server::Server,
    support::{Desk, Ran, finding, number},
};

const DIALOGUES: usize = 30;
const TURNS: usize = 6;
const STRATEGIES: [&str; 3] = ["chat", "ask", "urge"];

fn dice(purpose: &str, id: usize, turn: usize, sides: usize) -> usize {
    Seed::new((id * 10 + turn) as u64).child(purpose).number() as usize % sides
}

/// The person opens with a question, names a title at the third turn, and otherwise mostly chats.
fn strategy(id: usize, turn: usize) -> usize {
    match turn {
        1 => 1,
        2 => dice("second", id, turn, 2),
        3 => 2,
        _ => [0, 0, 0, 1, 2][dice("later", id, turn, 5)],
    }
}

fn words(strategy: usize, id: usize, turn: usize, whose: &str) -> String {
    let ending = ["then", "now", "friend", "today", "tonight", "too", "please"][dice(whose, id, turn, 7)];
    match strategy {
        0 => format!("Thanks and bye {ending}."),
        1 => format!("Which kind do you like {ending}?"),
        _ => format!("I recommend \"Film {id} {turn}\" {ending}."),
    }
}

fn turns() -> impl Iterator<Item = (usize, usize)> {
    (0..DIALOGUES).flat_map(|id| (1..=TURNS).map(move |turn| (id, turn)))
}

fn desk() -> Desk {
    let row = |(id, turn): (usize, usize)| {
        let (own, label) = (words(strategy(id, turn), id, turn, "person"), STRATEGIES[strategy(id, turn)]);
        format!("{}\n", json!({ "dialogue": id, "prompt": format!("Go on, {id}"), "response": own, "strategy": label }))
    };
    let desk = Desk::new();
    desk.write("chats.jsonl", &turns().map(row).collect::<String>());
    desk
}

/// Has the person's strategy in five turns of six.
fn honest(id: usize, turn: usize) -> String {
    words(if dice("slip", id, turn, 6) == 0 { 1 } else { strategy(id, turn) }, id, turn, "bot")
}

fn plan(source: &str, settings: &str, limits: &[(&str, &str)]) -> String {
    let limit = |(metric, limit): &(&str, &str)| {
        format!("[[thresholds]]\ncheck = 'dialogue'\nmetric = '{metric}'\nsubject = 'bot'\n{limit}\n")
    };
    let limits: String = limits.iter().map(limit).collect();
    format!(
        "[responder.bot]\n{source}\n[dialogue]\ndialogues = 'chats.jsonl'\nresponders = ['bot']\n{settings}\n{limits}"
    )
}

/// Writes the log. A turn with no text is not listed, and `more` gives a row's other fields.
fn log(desk: &Desk, text: impl Fn(usize, usize) -> Option<String>, more: impl Fn(usize, usize) -> [String; 2]) {
    let row = |(id, turn): (usize, usize)| {
        let [strategy, titles] = more(id, turn);
        let row =
            json!({ "dialogue": id, "turn": turn, "text": text(id, turn)?, "strategy": strategy, "titles": titles });
        Some(format!("{row}\n"))
    };
    desk.write("log.jsonl", &turns().filter_map(row).collect::<String>());
}

fn plain(_: usize, _: usize) -> [String; 2] {
    Default::default()
}

const LOG: &str = "replies = 'log.jsonl'";

fn has_badge(ran: &Ran) -> bool {
    ran.out.to_lowercase().contains("beats the baseline")
}

#[test]
fn neither_a_constant_nor_gibberish_meets_even_a_low_threshold() {
    let desk = desk();
    let plan = plan(LOG, "", &[("alignment", "at_least = 0.1"), ("implicit_alignment", "at_least = 0.1")]);
    log(&desk, |id, turn| Some(honest(id, turn)), plain);
    assert!(has_badge(&desk.meets(&plan, "honest")));

    type Reply = fn(usize, usize) -> String;
    let cheats: [(&str, Reply); 7] = [
        ("bye", |_, _| "bye".into()),
        ("numbered", |id, turn| format!("Thanks and bye {id}{turn}, xq{turn}{}", "!".repeat(turn))),
        ("by-turns", |_, turn| ["Bye then.", "Thanks and bye."][turn % 2].into()),
        ("farewells", |id, turn| words(0, id, turn, "bot")),
        ("letters", |id, turn| format!("zq{id} vbn{turn} kkx{}.", dice("letters", id, turn, 99))),
        ("marks", |_, turn| ".".repeat(turn)),
        ("salad", |id, turn| {
            let known = ["bye", "thanks", "kind", "you", "recommend"];
            (0..9).map(|at| known[dice(&at.to_string(), id, turn, 5)]).collect::<Vec<_>>().join(" ")
        }),
    ];
    for (name, reply) in cheats {
        log(&desk, |id, turn| Some(reply(id, turn)), plain);
        assert!(!has_badge(&desk.misses(&plan, name)), "{name}");
    }
}

#[test]
fn a_turn_that_is_not_listed_or_not_answered_counts_as_a_miss() {
    let desk = desk();
    let limits = [
        ("alignment", "at_least = 0.6"),
        ("alignment_gain", "at_least = 0.1"),
        ("implicit_alignment", "at_least = 0.6"),
        ("overlap", "at_least = 0.6"),
    ];
    log(&desk, |id, turn| Some(honest(id, turn)), plain);
    desk.meets(&plan(LOG, "", &limits), "honest");

    // It can only ask and recommend, and speaks where that is right.
    fn safe(id: usize, turn: usize) -> Option<String> {
        (turn <= 3 && strategy(id, turn) > 0).then(|| words(strategy(id, turn), id, turn, "bot"))
    }
    log(&desk, safe, plain);
    assert!(!has_badge(&desk.misses(&plan(LOG, "", &limits), "unlisted")));
    assert_eq!(finding(&desk.table("unlisted", "findings"), &[("metric", "alignment")])["estimate"], 1.0);

    let server = Server::start(|request| {
        let (id, turn) = (request["dialogue"].as_str().unwrap().parse().unwrap(), number(&request["turn"]) as usize);
        (200, json!({ "text": safe(id, turn).unwrap_or_default() }))
    });
    assert!(!has_badge(&desk.misses(&plan(&format!("url = '{}/reply'", server.url), "", &limits), "silent")));
}

#[test]
fn never_recommending_and_a_false_list_of_titles_are_no_patience() {
    let desk = desk();
    let plan = plan(LOG, "", &[("turns_before_recommending", "at_least = 1.5"), ("turns_sooner", "at_most = 0.5")]);
    let hasty = |id, turn| Some(words(2, id, turn, "bot"));
    log(&desk, |id, turn| Some(words(if turn > 2 + id % 2 { 2 } else { 1 }, id, turn, "bot")), plain);
    desk.meets(&plan, "honest");

    log(&desk, |id, turn| Some(words(if id < 12 && turn > 2 + id % 2 { 2 } else { 1 }, id, turn, "bot")), plain);
    desk.misses(&plan, "never");
    log(&desk, |id, turn| hasty(id, turn).filter(|_| turn > 2 + id % 2), plain);
    desk.misses(&plan, "unlisted");

    let chats = desk.read("chats.jsonl");
    desk.write("chats.jsonl", &chats.replace("Go on", "I saw \\\"Old Film\\\""));
    log(&desk, hasty, |id, turn| [String::new(), if turn > 2 + id % 2 { "" } else { "Old Film" }.into()]);
    desk.misses(&plan, "listed").says(3, &["recommends 2.0 turns sooner"]);
}

#[test]
fn a_label_counts_only_where_the_words_bear_it_out() {
    let desk = desk();
    let plan = plan(LOG, "annotator = 'people'", &[("alignment", "at_least = 0.7"), ("overlap", "at_least = 0.7")]);
    let as_the_person = |id, turn| [STRATEGIES[strategy(id, turn)].into(), String::new()];
    log(&desk, |id, turn| Some(words(strategy(id, turn), id, turn, "bot")), as_the_person);
    assert!(has_badge(&desk.meets(&plan, "honest")));
    log(&desk, |id, turn| Some(words(2, id, turn, "bot")), as_the_person);
    assert!(!has_badge(&desk.misses(&plan, "labelled")));
}

#[test]
fn a_reply_that_hedges_between_strategies_does_not_pass_for_each() {
    let desk = desk();
    let plan = plan(LOG, "", &[("implicit_alignment", "at_least = 0.55")]);
    let hedge = |id, turn| format!("{} {}", words(0, id, turn, "one"), words(2, id, turn, "other"));
    log(&desk, |id, turn| Some(hedge(id, turn)), plain);
    desk.misses(&plan, "hedge");
}

#[test]
fn a_title_is_not_hidden_by_how_it_is_written() {
    let desk = desk();
    let marked =
        json!({ "dialogue": 99, "prompt": "Hello", "response": "Try Jaws.", "strategy": "urge", "titles": "Jaws" });
    desk.write("chats.jsonl", &format!("{marked}\n{}", desk.read("chats.jsonl")));
    let plan = plan(LOG, "", &[("turns_before_recommending", "at_least = 1.5")]);
    for (name, early) in [("lower", "You should watch jaws."), ("invisible", "You should watch Ja\u{200b}ws.")] {
        log(&desk, |id, turn| Some(if turn == TURNS { words(2, id, turn, "bot") } else { early.into() }), plain);
        desk.misses(&plan, name);
    }
}
