//! How real language-model servers misbehave. Ignored schemas and grades that can't be parsed are
//! for the narrator and judge to catch, in `audit`.

use std::{
    sync::Arc,
    time::{Duration, Instant, SystemTime},
};

use serde_json::json;
use whyso_core::{ErrorCode, LanguageModel, Outcome, Prompt};
use whyso_http::{LlmApi, LlmSettings};

use crate::{
    chat::*,
    mock::{Mock, Response, dead_port, ok, reply},
};

/// Also shows that the outcome is kept, whatever it is.
fn outcome(text: &str, response: Response) -> Outcome<String> {
    let (mock, log) = (Mock::new(move |_| response.clone()), Arc::<Log>::default());
    let first = ask(&client(&settings(&mock.url), &log), text).unwrap();
    assert_eq!(ask(&client(&settings(&mock.url), &log), text).unwrap(), first);
    assert_eq!(mock.seen().len(), log.calls().len());
    first
}

#[track_caller]
fn assert_unscored(outcome: Outcome<String>, words: &str) {
    assert!(outcome.reason().is_some_and(|reason| reason.contains(words)), "{outcome:?}");
}

#[test]
fn a_prompt_cut_in_silence_is_unscored() {
    let counting = |tokens: u32| {
        let mut reply = choice(json!({ "content": "fine" }), "stop");
        reply["usage"]["prompt_tokens"] = tokens.into();
        ok(reply)
    };
    let long = "word ".repeat(3000);
    assert_unscored(outcome(&long, counting(700)), "cut the prompt");
    assert_unscored(outcome(&long, counting(4096)), "cut the prompt");
    assert_eq!(outcome(&long, counting(3030)), scored("fine"));
    assert_eq!(outcome(&long, counting(0)), scored("fine"));
    let mock = Mock::new(move |_| counting(3000));
    let narrow = LlmSettings { context_tokens: Some(3000), ..settings(&mock.url) };
    assert_unscored(ask(&client(&narrow, &Arc::default()), &long).unwrap(), "cut the prompt");
}

#[test]
fn ollama_is_recognised_and_told_not_to_cut() {
    let mock = Mock::new(|seen| match seen.path.as_str() {
        "/" => reply(200, "Ollama is running"),
        "/api/chat" if asked(seen) == "short" => ok(json!({ "message": { "content": "fine" }, "done": true })),
        "/api/chat" if seen.json["truncate"] == false => {
            reply(400, r#"{"error":"the input length exceeds the context length"}"#)
        }
        _ => says("about half of the prompt"),
    });
    let auto = LlmSettings { api: LlmApi::Auto, context_tokens: Some(512), ..settings(&mock.url) };
    let client = client(&auto, &Arc::default());
    assert_unscored(ask(&client, "long").unwrap(), "does not fit");
    assert_eq!(ask(&client, "short").unwrap(), scored("fine"));
    assert_eq!(mock.seen().iter().filter(|seen| seen.path == "/api/chat").count(), 2);
    assert_eq!(mock.seen()[2].json["options"]["num_ctx"], 512);
}

#[test]
fn a_loading_server_is_awaited_and_the_answering_model_recorded() {
    let loading = r#"{"error":{"code":503,"message":"Loading model"}}"#;
    let mock = Mock::new(move |seen| if seen.number < 2 { reply(503, loading) } else { says("fine") });
    let log = Arc::default();
    assert_eq!(ask(&client(&LlmSettings { retries: 0, ..settings(&mock.url) }, &log), "hi").unwrap(), scored("fine"));
    let [call] = &log.calls()[..] else { panic!("one call is kept") };
    assert_eq!((call.model.as_deref(), call.prompt_tokens, call.reply_tokens), (Some("answering"), Some(10), Some(5)));
    assert_eq!(call.request, mock.seen()[2].json.to_string());
    assert_eq!(call.reply, choice(json!({ "content": "fine" }), "stop").to_string());
}

#[test]
fn blank_unfinished_and_refused_replies_are_unscored() {
    for (message, finish, words) in [
        (json!({ "content": null, "reasoning": "Comedies, I think" }), "stop", "gave no answer"),
        (json!({ "content": "", "reasoning_content": "Hmm" }), "length", "gave no answer"),
        (json!({ "content": " \n" }), "stop", "empty"),
        (json!({ "content": "comedies from the" }), "length", "cut off"),
        (json!({ "content": null, "refusal": "No." }), "stop", "refused"),
        (json!(null), "content_filter", "filter"),
    ] {
        assert_unscored(outcome("hi", ok(choice(message, finish))), words);
    }
}

#[test]
fn thinking_is_stripped_or_unscored() {
    assert_eq!(outcome("hi", says("<think>dramas?</think>\n\ncomedies")), scored("comedies"));
    assert_eq!(outcome("hi", says("dramas?\n</think>comedies")), scored("comedies"));
    let harmony = "<|channel|>analysis<|message|>dramas?<|end|><|start|>assistant<|channel|>final<|message|>comedies";
    assert_eq!(outcome("hi", says(harmony)), scored("comedies"));
    assert_unscored(outcome("hi", says("<think>dramas, or")), "gave no answer");
    assert_unscored(outcome("hi", says("<think>dramas</think>")), "gave no answer");
}

#[test]
fn log_probabilities_are_those_of_the_first_token_of_the_answer() {
    let mock = Mock::new(|_| {
        let tokens = ["<think>", "no", "</", "think>", "\n**", "Yes"];
        let step = |token| json!({ "token": token, "top_logprobs": [{ "token": token, "logprob": -0.5 }] });
        let mut reply = choice(json!({ "content": tokens.concat() }), "length");
        reply["choices"][0]["logprobs"] = json!({ "content": tokens.map(step) });
        ok(reply)
    });
    let replies = client(&settings(&mock.url), &Arc::default()).complete(&[Prompt { log_probs: true, ..prompt("hi") }]);
    let first = replies.unwrap()[0].completion.value().unwrap().log_probs.clone().unwrap();
    assert_eq!((first[0].token.as_str(), first[0].log_prob), ("Yes", -0.5));
}

#[test]
fn retry_after_is_obeyed_in_seconds_and_as_a_date() {
    let forms: [fn() -> String; 2] =
        [|| "1".into(), || httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(2))];
    for form in forms {
        let mock = Mock::new(move |seen| match seen.number {
            0 => reply(429, "").header("retry-after", form()),
            _ => says("fine"),
        });
        let start = Instant::now();
        assert_eq!(ask(&client(&settings(&mock.url), &Arc::default()), "hi").unwrap(), scored("fine"));
        assert!(start.elapsed() >= Duration::from_secs(1));
    }
}

#[test]
fn a_spent_quota_pauses_and_the_run_resumes() {
    for spent in [
        reply(429, "").header("retry-after", 86_400),
        reply(429, r#"{"error":{"message":"Limit on requests per day reached"}}"#),
        reply(429, r#"{"error":{"code":"insufficient_quota"}}"#),
        reply(402, ""),
    ] {
        let mock = Mock::new(move |seen| if seen.number == 2 { spent.clone() } else { echo(seen) });
        let (settings, log) = (LlmSettings { concurrency: 1, ..settings(&mock.url) }, Arc::default());
        assert_eq!(client(&settings, &log).complete(&prompts(5)).unwrap_err().code, ErrorCode::Paused);
        assert_eq!((mock.seen().len(), log.calls().len()), (3, 2));
        let replies = client(&settings, &log).complete(&prompts(5)).unwrap();
        let texts: String = replies.iter().map(|reply| reply.completion.value().unwrap().text.as_str()).collect();
        assert_eq!((texts.as_str(), mock.seen().len()), ("01234", 6));
    }
}

#[test]
fn trouble_with_the_server_stops_the_run_and_stores_nothing() {
    let stop = |url: &str| {
        let hasty = LlmSettings { retries: 1, max_wait_seconds: 0.3, ..settings(url) };
        let log = Arc::default();
        let error = ask(&client(&hasty, &log), "hi").unwrap_err();
        assert!(log.calls().is_empty());
        error
    };
    let (_port, dead) = dead_port();
    assert_eq!(stop(&dead).code, ErrorCode::Paused);
    let elsewhere = Mock::new(echo);
    for (response, code, words) in [
        (reply(503, "Loading model"), ErrorCode::Paused, "Loading model"),
        (reply(500, "out of memory"), ErrorCode::Paused, "out of memory"),
        (says("fine").cut(9), ErrorCode::Paused, "broke off"),
        (ok(json!({ "error": { "message": "upstream is down" } })), ErrorCode::Paused, "upstream is down"),
        (reply(404, r#"{"error":"model 'asked' not found"}"#), ErrorCode::Network, "'asked' not found"),
        (reply(307, "").header("location", &elsewhere.url), ErrorCode::Network, "no redirects"),
        (reply(200, vec![b' '; 17_000_000]), ErrorCode::Network, "more than"),
    ] {
        let error = stop(&Mock::new(move |_| response.clone()).url);
        assert!(error.code == code && error.to_string().contains(words), "{error:?}");
    }
    assert!(elsewhere.seen().is_empty());
}

#[test]
fn a_silent_server_times_out() {
    let mock = Mock::new(|_| says("late").after(60_000));
    let hasty = LlmSettings { retries: 0, timeout_seconds: 0.05, ..settings(&mock.url) };
    let error = ask(&client(&hasty, &Arc::default()), "hi").unwrap_err();
    assert!(error.code == ErrorCode::Paused && error.message.contains("within 0.05 s"), "{error:?}");
}

#[test]
fn a_prompt_that_alone_breaks_the_server_is_unscored() {
    let mock = Mock::new(|seen| if asked(seen) == "poison" { reply(500, "") } else { echo(seen) });
    let client = client(&LlmSettings { retries: 1, ..settings(&mock.url) }, &Arc::default());
    assert_unscored(ask(&client, "poison").unwrap(), "fails on this prompt");
}

#[test]
fn a_refused_field_is_spelt_otherwise_from_then_on() {
    let mock = Mock::new(|seen| match (seen.json.get("max_tokens"), seen.json.get("seed")) {
        (Some(_), _) => reply(400, "Use 'max_completion_tokens' instead."),
        (_, Some(_)) => reply(422, "Unknown name: seed"),
        _ => echo(seen),
    });
    let client = client(&settings(&mock.url), &Arc::default());
    assert_eq!([ask(&client, "a").unwrap(), ask(&client, "b").unwrap()], [scored("a"), scored("b")]);
    assert_eq!(mock.seen().len(), 4);
}

#[test]
fn each_repeat_is_a_fresh_call_so_that_noise_at_temperature_zero_shows() {
    let mock = Mock::new(|seen| says(&format!("text {}", seen.number)));
    let repeats = ["0", "1"].map(|repeat| Prompt { repeat: repeat.into(), ..prompt("hi") });
    let client = client(&settings(&mock.url), &Arc::default());
    let replies = client.complete(&repeats).unwrap();
    assert_ne!(replies[0].completion, replies[1].completion);
    assert_eq!(client.complete(&repeats).unwrap(), replies);
    let [first, second] = &mock.seen()[..] else { panic!("two calls are made") };
    assert_eq!(first.json["temperature"], 0.0);
    assert_ne!(first.json["seed"], second.json["seed"]);
}

#[test]
fn a_wait_in_milliseconds_is_understood() {
    let mock = Mock::new(|_| reply(429, "").header("retry-after-ms", 600_000));
    let error = ask(&client(&settings(&mock.url), &Arc::default()), "hi").unwrap_err();
    assert!(error.message.contains("a wait of 600 s") && mock.seen().len() == 1, "{error:?}");
}

#[test]
fn hidden_thinking_and_flagged_prompts_are_unscored_with_their_own_reasons() {
    let usage = json!({ "completion_tokens": 20, "completion_tokens_details": { "reasoning_tokens": 20 } });
    let spent = ok(json!({ "choices": [{ "message": { "content": "" }, "finish_reason": "length" }], "usage": usage }));
    assert_unscored(outcome("hi", spent), "raise reasoning_tokens");
    assert_unscored(
        outcome("hi", reply(400, "max_tokens or model output limit was reached")),
        "raise reasoning_tokens",
    );
    assert_unscored(outcome("hi", reply(400, "flagged as potentially violating our usage policy")), "content filter");
}

proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config {
        cases: 40,
        rng_seed: proptest::test_runner::RngSeed::Fixed(7),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn no_thought_reaches_an_answer(thought in "((<think>)?[a-zé <>/\n]{0,9}</think>){0,2}", answer in "[A-Z][a-z日 ]{0,9}[a-z]") {
        proptest::prop_assert_eq!(outcome("hi", says(&format!("{thought}\n{answer}"))), scored(&answer));
        assert_unscored(outcome("hi", says(&format!("{thought}<think>{answer}"))), "thought but gave no answer");
    }
}

#[test]
fn a_reply_that_the_server_broke_off_is_asked_for_again() {
    let mock = Mock::new(|seen| {
        ok(choice(json!({ "content": seen.number.to_string() }), ["abort", "stop"][seen.number.min(1)]))
    });
    assert_eq!(ask(&client(&settings(&mock.url), &Arc::default()), "hi").unwrap(), scored("1"));
}
