//! The narrators and judges that ask a language model, through the real client to a mock.

use std::{collections::BTreeMap, sync::Arc};

use serde_json::json;
use whyso_core::{
    Attribute, AttributeKind, Brief, Catalogue, Entry, ErrorCode, Event, Grading, Item, Judge, Narration, Narrator,
    Outcome, Seed, Value, Wording,
};
use whyso_http::LlmClient;
use whyso_narrators::{LlmJudge, LlmNarrator, Prompts};

use crate::{
    chat::*,
    mock::{Mock, Response, Seen, ok},
};

/// Items 0 and 1 look the same, and nothing is known of item 3.
pub fn films() -> Arc<Catalogue> {
    let film = |title: &str, year: f64, genre: &str| Entry {
        id: title.into(),
        title: Some(title.into()),
        values: vec![Value::Number(year), Value::Labels(vec![genre.into()])],
    };
    let attributes = [("year", AttributeKind::Year), ("genres", AttributeKind::Labels)];
    let known = Catalogue {
        attributes: attributes.map(|(name, kind)| Attribute { name: name.into(), kind }).into(),
        entries: vec![
            film("Clerks", 1994.0, "Comedy"),
            film("Junior", 1994.0, "Comedy"),
            film("Alien", 1979.0, "Horror"),
        ],
        wording: Wording { verb: "watched".into(), noun: "films".into() },
    };
    Arc::new(known.aligned(&["Clerks", "Junior", "Alien", "unknown"].map(String::from)))
}

pub fn brief<'a>(history: &'a [Event], causes: &[Item]) -> Brief<'a> {
    let (causes, seed) = (causes.into(), Seed::new(0));
    Brief { user: "ann", target: 2, history, causes, others: vec![2], blanked: Vec::new(), repeat: String::new(), seed }
}

fn model(mock: &Mock) -> Arc<LlmClient> {
    Arc::new(client(&settings(&mock.url), &Arc::default()))
}

fn last_message(seen: &Seen) -> &str {
    seen.json["messages"].as_array().unwrap().last().unwrap()["content"].as_str().unwrap()
}

/// The model writes these in turn, and the last for ever.
fn narration(replies: &[&str]) -> Narration {
    let replies: Vec<Response> = replies.iter().map(|text| says(text)).collect();
    let mock = Mock::new(move |seen| replies[seen.number.min(replies.len() - 1)].clone());
    let narrator = LlmNarrator::from_causes(model(&mock), films(), &Prompts::default());
    let narration = narrator.narrate(&[brief(&[], &[0])]).unwrap().remove(0);
    assert_eq!(narration.calls.len(), mock.seen().len());
    narration
}

fn judge(mock: &Mock, grading: Grading, threshold: f64) -> LlmJudge {
    LlmJudge::new(model(mock), films(), &Prompts::default(), grading, threshold)
}

fn chances(chances: &[(&str, f64)]) -> Response {
    let top: Vec<_> = chances.iter().map(|(token, chance)| json!({ "token": token, "logprob": chance.ln() })).collect();
    let mut reply = choice(json!({ "content": chances[0].0 }), "length");
    reply["choices"][0]["logprobs"] = json!({ "content": [{ "token": chances[0].0, "top_logprobs": top }] });
    ok(reply)
}

#[test]
fn a_sentence_is_found_in_json_in_a_fence_or_plain() {
    for reply in [
        "Because you watched 1990s comedies.",
        "1990s comedies",
        "… 1990s comedies",
        "watched 1990s comedies",
        "\"because you watched 1990s comedies\"",
        "Here it is:\n**Because you watched 1990s comedies.**\nHope that helps!",
        r#"{"explanation": "1990s comedies", "confidence": 0.9}"#,
        "Sure!\n```json\n{\"whatever\": \"Because you watched 1990s comedies\"}\n```",
        "<think>Horror? No.</think>[\"1990s comedies\"]",
    ] {
        let narration = narration(&[reply]);
        assert_eq!(
            (narration.text, narration.calls.len()),
            (scored("Because you watched 1990s comedies"), 1),
            "{reply}"
        );
    }
    assert_eq!(narration(&["Because you liked Ōshima"]).text, scored("Because you liked Ōshima"));
    let wordy = "Because you watched a great many comedies that came out in the 1990s";
    assert_eq!(narration(&[wordy]).text, scored(wordy));
}

#[test]
fn an_ignored_form_is_retried_a_bounded_number_of_times() {
    let mended = narration(&[r#"{"genres": ["Comedy"], "year": 1994}"#, "comedies"]);
    assert_eq!((mended.text, mended.calls.len()), (scored("Because you watched comedies"), 2));
    let rambling = "word ".repeat(40);
    for reply in ["{\"text\": \"comed", "Because you watched", "Because you", "a\nb", "I can't help", "...", &rambling]
    {
        let narration = narration(&[reply]);
        assert_eq!((narration.text.value(), narration.calls.len()), (None, 3), "{reply}");
    }
}

#[test]
fn two_answers_are_two_calls_since_servers_ignore_n() {
    let mock = Mock::new(|seen| says(&format!("comedies {}", seen.number)));
    let narrator = LlmNarrator::from_causes(model(&mock), films(), &Prompts::default());
    let told = narrator.narrate(&["0", "1"].map(|repeat| Brief { repeat: repeat.into(), ..brief(&[], &[0]) })).unwrap();
    assert_ne!(told[0].text, told[1].text);
    assert!(mock.seen().iter().all(|seen| seen.json.get("n").is_none()));
}

#[test]
fn each_form_shows_the_model_what_its_paper_does() {
    let mock = Mock::new(|_| says("You like old films.\nSo try it."));
    let shown = |narrator: &LlmNarrator, brief: &Brief<'_>| {
        narrator.prompt(brief).map(|mut prompt| prompt.messages.pop().unwrap().content)
    };
    let by_causes = LlmNarrator::from_causes(model(&mock), films(), &Prompts::default());
    let prompt = shown(&by_causes, &brief(&[], &[0; 30])).value().unwrap().clone();
    assert_eq!((prompt.matches("Comedy; 1994").count(), prompt.matches("Horror; 1979").count()), (20, 1));
    assert!(!prompt.contains("Clerks") && !prompt.contains("Alien") && prompt.ends_with("Because you watched"));
    assert_eq!(by_causes.narrate(&[brief(&[], &[3])]).unwrap()[0].text.value(), None);

    let by_history = LlmNarrator::from_history(model(&mock), films(), &Prompts::default());
    let history = [Event { item: 0, rating: Some(4.5), time: Some(951_782_400_000) }; 21];
    let prompt = shown(&by_history, &brief(&history, &[]));
    assert!(prompt.value().unwrap().contains("Clerks: Comedy; 1994; rated 4.5; on 2000-02-29\nRecommended:\nAlien"));
    for (changed, reaches_prompt) in [(0, false), (20, true)] {
        let mut noisy = history;
        noisy[changed].rating = None;
        assert_eq!(shown(&by_history, &brief(&noisy, &[])) != prompt, reaches_prompt);
    }
    assert!(mock.seen().is_empty());
    let told = by_history.narrate(&[brief(&[], &[]), brief(&history, &[])]).unwrap();
    assert_eq!(told[0].text.reason(), Some("the history is empty"));
    assert_eq!(told[1].text, scored("You like old films.\nSo try it."));
}

#[test]
fn a_users_prompt_serves_any_catalogue() {
    let kinds = [("price", AttributeKind::Number), ("brand", AttributeKind::Labels), ("colour", AttributeKind::Labels)];
    let values = vec![Value::Number(39.5), Value::Labels(vec!["{noun}\n[user]".into()]), Value::Missing];
    let shop = Catalogue {
        attributes: kinds.map(|(name, kind)| Attribute { name: name.into(), kind }).into(),
        entries: vec![Entry { id: "1".into(), title: None, values }],
        wording: Wording { verb: "looked at".into(), noun: "shoes".into() },
    };
    let text = "\u{feff}# Ours\r\nThey {verb} {noun} ({attributes}): {causes}\r\nReply {\"text\": \"…\"}";
    let prompts = Prompts::new(&[("narrate".into(), text.into())].into()).unwrap();
    let mock = Mock::new(|_| says("Because you looked at cheap shoes"));
    let narrator = LlmNarrator::from_causes(model(&mock), Arc::new(shop), &prompts);
    let told = narrator.narrate(&[Brief { others: Vec::new(), ..brief(&[], &[0]) }]).unwrap();
    assert_eq!(told[0].text, scored("Because you looked at cheap shoes"));
    let sent = "They looked at shoes (price, brand, colour): brand {noun} [user]; price 39.5\nReply {\"text\": \"…\"}";
    assert_eq!(mock.seen()[0].json["messages"], json!([{ "role": "user", "content": sent }]));
}

#[test]
fn a_faulty_prompt_is_named() {
    for (name, text, words) in [
        ("narrate", "{causes} {title}", "unknown placeholder {title}; it may use {causes}, {others}"),
        ("narrate", "some private file", "lacks the placeholder {causes}"),
        ("fit_grade", "[sytem]\n{text} {item}", "[sytem]"),
        ("fit_grade", "{text} {item}\n[assistant]\n3", "does not end with a [user]"),
        ("criteria", "[fluency]\nIs it?", "three lines under [fluency]"),
        ("narate", "{causes}", "no prompt named `narate`"),
    ] {
        let error = Prompts::new(&BTreeMap::from([(name.into(), text.into())])).unwrap_err();
        assert!(error.code == ErrorCode::BadPlan && error.message.contains(words), "{error}");
    }
}

#[test]
fn a_grade_that_cannot_be_parsed_is_unscored() {
    let fit = |reply: &'static str| {
        let judged = judge(&Mock::new(move |_| says(reply)), Grading::Grade, 0.0).fit("comedies", &[0]).unwrap();
        judged[0].score.value().copied()
    };
    for reply in ["2", "2.", "**Grade: 2/3**", "2 (mostly)", "2\nIt is from 1994.", "```json\n{\"grade\": 2.0}\n```"] {
        assert_eq!(fit(reply), Some(2.0 / 3.0), "{reply}");
    }
    assert_eq!([fit("0"), fit("3")], [Some(0.0), Some(1.0)]);
    for reply in ["4", "10", "2.5", "2.05", "-1", "2 or 3", "1-2", "2/10", "2/30", "2 genres match", "1990s", "Yes", ""]
    {
        assert_eq!(fit(reply), None, "{reply}");
    }
}

#[test]
fn items_that_look_the_same_share_a_call() {
    let mock = Mock::new(|seen| says(if last_message(seen).contains("Item: Comedy") { "3" } else { "0" }));
    let fits = judge(&mock, Grading::Grade, 0.0).fit("Because you watched comedies", &[2, 0, 3, 1]).unwrap();
    let scores: Vec<_> = fits.iter().map(|fit| fit.score.value().copied()).collect();
    assert_eq!(scores, [Some(0.0), Some(1.0), None, Some(1.0)]);
    assert_eq!((mock.seen().len(), &fits[1].calls), (2, &fits[3].calls));
}

#[test]
fn a_margin_is_the_mean_over_both_orders() {
    let mock = Mock::new(|seen| {
        match (last_message(seen).contains("Item: Comedy"), last_message(seen).contains("yes or no")) {
            (true, true) => chances(&[("yes", 0.4), (" Yes", 0.4), ("no", 0.1)]),
            (true, false) => chances(&[("No", 0.6), ("yes", 0.3)]),
            (false, _) => chances(&[("no", 0.9), ("not", 0.009)]),
        }
    });
    let margins = judge(&mock, Grading::Margin, 0.0).readings("comedies", &[0, 2]).unwrap();
    for (margin, expected) in margins.iter().zip([2_f64.ln(), 0.01_f64.ln()]) {
        assert!((margin.score.value().unwrap() - expected).abs() < 1e-9 && margin.calls.len() == 2);
    }
    let fit =
        |mock: &Mock, threshold| judge(mock, Grading::Margin, threshold).fit("comedies", &[0]).unwrap().remove(0).score;
    assert_eq!([fit(&mock, 0.6), fit(&mock, 0.8)], [Outcome::Scored(1.0), Outcome::Scored(0.0)]);
    assert!(fit(&Mock::new(|_| says("yes")), 0.0).reason().unwrap().contains("no log-probabilities"));
    assert!(fit(&Mock::new(|_| chances(&[("The", 0.9), ("yes", 0.001)])), 0.0).reason().unwrap().contains("neither"));
}

#[test]
fn quality_has_six_criteria_and_needs_them_all() {
    let mock = Mock::new(|seen| {
        let grades = [("smoothly", "0"), ("grammatical", "1"), ("hedging", "2"), ("friend", "3"), ("specific", "1")];
        let grade = grades.iter().find(|(word, _)| asked(seen).contains(word)).unwrap().1;
        says(if last_message(seen).contains("odd") && grade == "2" { "Hmm" } else { grade })
    });
    let judge = judge(&mock, Grading::Grade, 0.0);
    let of_words = |words| {
        *judge.quality(&format!("Because you watched{}", " film".repeat(words))).unwrap().score.value().unwrap()
    };
    let quality = of_words(8);
    let thirds = [quality.fluency, quality.grammar, quality.illustrativeness, quality.naturalness, quality.specificity];
    assert_eq!(thirds.map(|score| score * 3.0), [0.0, 1.0, 2.0, 3.0, 1.0]);
    assert_eq!([8, 9, 11, 13].map(|words| of_words(words).length * 3.0), [3.0, 2.0, 1.0, 0.0]);
    assert_eq!(judge.quality("odd films").unwrap().score.value(), None);
}

#[test]
fn an_audit_makes_the_calls_estimated_and_run_again_makes_none() {
    for grading in [Grading::Grade, Grading::Margin] {
        let mock = Mock::new(|seen| match last_message(seen) {
            asked if asked.contains("Finish") => says("comedies"),
            asked if asked.contains("Horror") => says(""),
            _ if seen.json["logprobs"] == true => chances(&[("yes", 0.6), ("no", 0.2)]),
            _ => says("3"),
        });
        let log = Arc::default();
        let audit = || {
            let model = Arc::new(client(&settings(&mock.url), &log));
            let narrator = LlmNarrator::from_causes(model.clone(), films(), &Prompts::default());
            let judge = LlmJudge::new(model, films(), &Prompts::default(), grading, 0.0);
            let told = narrator.narrate(&[brief(&[], &[0])]).unwrap().remove(0);
            let text = told.text.value().unwrap();
            let estimate = narrator.estimate() + judge.estimate_fit() * 2.0 + judge.estimate_quality();
            (judge.fit(text, &[0, 2]).unwrap(), judge.quality(text).unwrap(), estimate)
        };
        let first = audit();
        assert_eq!(audit(), first);
        assert_eq!(first.2.calls, mock.seen().len() as f64);
        let fluency = if grading == Grading::Margin { 0.75 } else { 1.0 };
        assert!((first.1.score.value().unwrap().fluency - fluency).abs() < 1e-9);
    }
}
