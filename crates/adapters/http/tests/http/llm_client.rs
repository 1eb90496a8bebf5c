use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::{Duration, Instant},
};

use serde_json::json;
use whyso_core::{ErrorCode, Grading, LanguageModel};
use whyso_http::{Budget, LlmApi, LlmClient, LlmSettings, Spent, find_ollama, list_models, test_connection};

use crate::{
    chat::*,
    mock::{Mock, dead_port, ok, reply},
};

#[test]
fn threads_share_the_limit_and_the_calls_under_way() {
    let mock = Mock::new(|seen| echo(seen).after(30));
    let client = client(&LlmSettings { concurrency: 3, ..settings(&mock.url) }, &Arc::default());
    thread::scope(|scope| {
        for shift in 0..6 {
            let client = &client;
            scope.spawn(move || {
                let numbers = (0..24).map(|n| (n + 2 * shift) % 12);
                let replies = client.complete(&numbers.clone().map(prompt).collect::<Vec<_>>()).unwrap();
                for (number, reply) in numbers.zip(replies) {
                    assert_eq!(reply.completion.value().unwrap().text, number.to_string());
                }
            });
        }
    });
    assert_eq!(mock.seen().len(), 12);
    assert!(mock.busiest() <= 3);
}

#[test]
fn requests_are_spaced_by_the_rate_limit() {
    let mock = Mock::new(echo);
    let start = Instant::now();
    let paced = LlmSettings { requests_per_minute: Some(600.0), ..settings(&mock.url) };
    client(&paced, &Arc::default()).complete(&prompts(5)).unwrap();
    assert!(start.elapsed() >= Duration::from_millis(400));
}

#[test]
fn only_settings_that_can_change_a_reply_cause_new_calls() {
    let chats = Mock::new(|seen| if seen.path == "/" { reply(404, "") } else { echo(seen) });
    let (base, log) = (LlmSettings { url: chats.url.clone(), api: LlmApi::Auto, ..settings("") }, Arc::default());
    let requests = |settings: LlmSettings| {
        let before = chats.seen().len();
        ask(&client(&settings, &log), "hi").unwrap();
        chats.seen().len() - before
    };
    assert_eq!(requests(base.clone()), 2);
    assert_eq!(chats.seen()[1].path, "/v1/chat/completions");
    let harmless = LlmSettings { concurrency: 9, retries: 0, key_env: Some("WHYSO_UNSET".into()), ..base.clone() };
    assert_eq!(harmless.identity(), base.identity());
    assert_eq!(requests(harmless), 0);
    let by_margin = LlmSettings { grading: Grading::Margin, ..base.clone() };
    assert_ne!(by_margin.identity(), base.identity());
    assert_eq!(requests(by_margin), 0);
    assert_eq!(requests(LlmSettings { model: "other".into(), ..base.clone() }), 2);
    assert_eq!(requests(LlmSettings { temperature: 0.7, ..base }), 2);
}

#[test]
fn caps_pause_the_run_and_keep_what_was_paid_for() {
    let (mock, log) = (Mock::new(|seen| echo(seen).after(20)), Arc::<Log>::default());
    let run = |budget: Budget, concurrency| {
        let (budget, settings) = (Arc::new(budget), LlmSettings { concurrency, ..settings(&mock.url) });
        let client = LlmClient::new("local", &settings, log.clone(), budget.clone(), Arc::default()).unwrap();
        (client.complete(&prompts(10)).err().map(|error| error.code), budget.spent())
    };
    let spent = |calls, cached| Spent { calls, cached, prompt_tokens: 10 * calls, reply_tokens: 5 * calls };
    assert_eq!(run(Budget::new(Some(5), None), 8), (Some(ErrorCode::Paused), spent(5, 0)));
    assert_eq!(run(Budget::new(None, Some(50)), 1), (Some(ErrorCode::Paused), spent(2, 5)));
    assert_eq!(run(Budget::new(Some(3), None), 8), (None, spent(3, 7)));
    assert_eq!(run(Budget::new(Some(0), Some(0)), 8), (None, spent(0, 10)));
    assert_eq!(mock.seen().len(), 10);
}

#[test]
fn a_cancel_interrupts_calls_and_waits() {
    for response in [says("late").after(600_000), reply(429, "").header("retry-after", 100)] {
        let (cancelled, log) = (Arc::new(AtomicBool::new(false)), Arc::<Log>::default());
        let flag = cancelled.clone();
        let mock = Mock::new(move |_| {
            flag.store(true, Ordering::Relaxed);
            response.clone()
        });
        let client = LlmClient::new("local", &settings(&mock.url), log.clone(), Arc::default(), cancelled).unwrap();
        assert_eq!(client.complete(&prompts(9)).unwrap_err().code, ErrorCode::Cancelled);
        assert!(log.calls().is_empty());
    }
}

#[test]
fn wrong_settings_name_their_key() {
    for (table, key) in [
        (json!({ "model": "m" }), "`url`"),
        (json!({ "url": "https://models.example" }), "`model`"),
        (json!({ "url": "https://models.example", "model": "m", "concurrency": 0 }), "`concurrency`"),
        (json!({ "url": "https://models.example", "model": "m", "timeout_seconds": -1 }), "`timeout_seconds`"),
        (json!({ "url": "https://models.example", "model": "m", "key_env": "sk-pasted" }), "`key_env`"),
    ] {
        let error = serde_json::from_value::<LlmSettings>(table).unwrap().validate().unwrap_err().to_string();
        assert!(error.contains(key) && !error.contains("pasted"), "{error}");
    }
    assert!(serde_json::from_value::<LlmSettings>(json!({ "key": "sk" })).is_err());
    let host = |url: &str| LlmSettings { url: url.into(), ..LlmSettings::default() }.host();
    assert_eq!(["https://u:p@a.example/v1", "http://a.example"].map(host), ["a.example", "a.example:80"]);
}

#[test]
fn a_settings_screen_can_find_list_and_test() {
    let ollama = Mock::new(|seen| match seen.path.as_str() {
        "/" => reply(200, "Ollama is running"),
        "/api/tags" => ok(json!({ "models": [{ "name": "b:1b" }, { "name": "a:2b" }] })),
        _ => ok(json!({
            "model": "a:2b",
            "message": { "content": "Yes" },
            "logprobs": [{ "token": "Yes", "top_logprobs": [{ "token": "Yes", "logprob": -0.1 }] }],
        })),
    });
    assert_eq!(find_ollama(&ollama.url).unwrap().models, ["a:2b", "b:1b"]);
    let tested = test_connection(&LlmSettings { api: LlmApi::Auto, ..settings(&ollama.url) }).unwrap();
    assert_eq!((tested.api, tested.model.as_deref(), tested.log_probs), (LlmApi::Ollama, Some("a:2b"), true));

    let hosted = Mock::new(|seen| match seen.path.as_str() {
        "/v1/models" => ok(json!({ "data": [{ "id": "large" }] })),
        "/v1/chat/completions" if seen.json["logprobs"].is_null() => says("Yes"),
        _ => reply(400, "not supported"),
    });
    assert_eq!(find_ollama(&hosted.url), None);
    assert_eq!(list_models(&LlmSettings { model: String::new(), ..settings(&hosted.url) }).unwrap(), ["large"]);
    let tested = test_connection(&settings(&hosted.url)).unwrap();
    assert_eq!((tested.text.as_deref(), tested.log_probs), (Some("Yes"), false));

    let (_port, dead) = dead_port();
    assert_eq!(find_ollama(&dead), None);
    assert_eq!(test_connection(&settings(&dead)).unwrap_err().code, ErrorCode::Network);
}
