//! What particular servers do, in their own words.

use std::sync::Arc;

use serde_json::{Value, json};
use whyso_core::{ErrorCode, Grading, LanguageModel, Message, Prompt, Role};
use whyso_http::{LlmApi, LlmSettings, Place, place_of, test_connection};

use crate::{
    chat::*,
    mock::{Mock, Response, Seen, dead_port, ok, reply},
};

fn error(status: u16, message: &str) -> Response {
    reply(status, json!({ "error": { "message": message } }).to_string())
}

/// Has a local model, and a cloud model that has been copied to a plain name.
fn ollama(digest: &'static str) -> Mock {
    Mock::new(move |seen| match seen.path.as_str() {
        "/" => reply(200, "Ollama is running"),
        "/api/tags" => ok(json!({ "models": [
            { "name": "small:1b", "digest": digest.repeat(64) },
            { "name": "copied:latest", "remote_model": "gpt-oss:120b", "remote_host": "https://ollama.com:443" },
        ] })),
        "/api/show" if seen.json["model"] == "library/copied" => ok(json!({ "remote_host": "https://ollama.com:443" })),
        "/api/show" => reply(404, r#"{"error":"model not found"}"#),
        _ => ok(json!({ "model": seen.json["model"], "message": { "content": "Yes" }, "done": true })),
    })
}

#[test]
fn ollama_is_asked_where_it_runs_a_model() {
    let (mock, other, (_port, dead)) = (ollama("a"), Mock::new(|_| reply(404, "")), dead_port());
    let named = |url: &str, model: &str| LlmSettings { model: model.into(), ..settings(url) };
    for (url, model, place) in [
        (&mock.url, "small:1b", Place::ThisMachine),
        (&mock.url, "Copied", Place::OllamasCloud),
        (&mock.url, "library/copied", Place::OllamasCloud),
        (&mock.url, "gpt-oss:120b-cloud", Place::OllamasCloud),
        (&mock.url, "absent", Place::Unknown),
        (&other.url, "any", Place::ThisMachine),
        (&dead, "small:1b", Place::Unknown),
    ] {
        assert_eq!(place_of(&named(url, model)), place, "{model}");
    }
    assert!(mock.seen().iter().all(|seen| seen.json["messages"].is_null()));
    let tested = test_connection(&LlmSettings { api: LlmApi::Auto, ..named(&mock.url, "copied") }).unwrap();
    assert_eq!(tested.notes, ["It runs in Ollama's cloud, off this machine."]);
}

#[test]
fn ollamas_weights_are_recorded_with_the_name() {
    let answering = |digest| {
        let (mock, log) = (ollama(digest), Arc::<Log>::default());
        let settings = LlmSettings { model: "small:1b".into(), api: LlmApi::Auto, ..settings(&mock.url) };
        ask(&client(&settings, &log), "hi").unwrap();
        log.calls()[0].model.clone().unwrap()
    };
    assert_eq!(["a", "b"].map(answering), ["small:1b@aaaaaaaaaaaa", "small:1b@bbbbbbbbbbbb"]);
}

fn judging() -> Prompt {
    let messages = [(Role::System, "Judge."), (Role::User, "This."), (Role::User, "Well?")];
    let messages = messages.map(|(role, content)| Message { role, content: content.into() }).into();
    Prompt { messages, max_tokens: 1, temperature: Some(0.0), log_probs: true, ..prompt("") }
}

/// The request that the server takes in the end, and the client's notes. The next prompt needs only one try.
fn conceded(refusal: fn(&Value) -> Option<Response>) -> (Value, String) {
    let mock = Mock::new(move |seen| refusal(&seen.json).unwrap_or_else(|| says("Yes")));
    let client = client(&settings(&mock.url), &Arc::default());
    assert_eq!(client.complete(&[judging()]).unwrap()[0].completion.value().unwrap().text, "Yes");
    let tries = mock.seen().len();
    client.complete(&[Prompt { repeat: "again".into(), ..judging() }]).unwrap();
    assert_eq!(mock.seen().len(), tries + 1);
    (mock.seen().remove(tries).json, client.notes().join("; "))
}

#[test]
fn openais_reasoning_models_are_asked_as_they_demand() {
    let (request, notes) = conceded(|request| match () {
        () if request["max_tokens"].is_number() => Some(error(
            400,
            "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
        )),
        () if request["temperature"].as_f64().is_some_and(|given| given != 1.0) => Some(error(
            400,
            "Unsupported value: 'temperature' does not support 0 with this model. Only the default (1) value is supported.",
        )),
        () if request["logprobs"] == true => {
            Some(error(403, "You are not allowed to request logprobs from this model"))
        }
        () => None,
    });
    assert!(["temperature", "logprobs", "top_logprobs"].iter().all(|field| request.get(field).is_none()), "{request}");
    assert!(notes.contains("at its own") && notes.contains("no log-probabilities") && !notes.contains("0.01"));
}

#[test]
fn no_more_is_conceded_than_a_server_refuses() {
    let (request, notes) = conceded(|request| {
        let short =
            "Invalid 'max_output_tokens': integer below minimum value. Expected a value >= 16, but got 1 instead.";
        match () {
            () if request["max_tokens"] == 1 => Some(error(400, short)),
            () if request["temperature"] == 0.0 => {
                Some(error(422, &format!("`temperature` must be strictly positive: {request}")))
            }
            () if request["top_logprobs"] == 10 => Some(error(400, "Cannot request more than 5 logprobs.")),
            () => None,
        }
    });
    assert_eq!(
        ["max_tokens", "temperature", "top_logprobs"].map(|field| request[field].as_f64().unwrap()),
        [16.0, 0.01, 5.0]
    );
    assert!(request["seed"].is_number() && notes.ends_with("at 0.01"));

    let mock = Mock::new(|_| error(400, "Unsupported parameter: 'temperature'"));
    let chosen = client(&LlmSettings { temperature: 0.7, ..settings(&mock.url) }, &Arc::default());
    assert!(ask(&chosen, "hi").unwrap_err().message.contains("'temperature'") && chosen.notes().is_empty());
    assert!(mock.seen().iter().all(|seen| seen.json["temperature"] == 0.7));
}

#[test]
fn gemma_gets_its_instructions_from_the_user() {
    fn has_system(request: &Value) -> bool {
        request["messages"][0]["role"] == "system"
    }
    let servers: [fn(&Value) -> Option<Response>; 3] = [
        |request| {
            has_system(request).then(|| reply(400, r#"{"object":"error","message":"System role not supported"}"#))
        },
        |request| {
            has_system(request).then(|| error(400, "Developer instruction is not enabled for models/gemma-3-27b-it"))
        },
        |request| has_system(request).then(|| error(500, "Conversation roles must alternate user/assistant/user/...")),
    ];
    for server in servers {
        let (request, _) = conceded(server);
        assert_eq!(request["messages"], json!([{ "role": "user", "content": "Judge.\n\nThis.\n\nWell?" }]));
        assert_eq!(request["logprobs"], true);
    }
}

#[test]
fn a_form_that_breaks_the_server_is_not_held_against_each_prompt() {
    let mock = Mock::new(|seen| if seen.json["messages"][0]["role"] == "system" { reply(500, "") } else { echo(seen) });
    let log = Arc::<Log>::default();
    let ended = client(&LlmSettings { retries: 0, ..settings(&mock.url) }, &log).complete(&[judging()]);
    assert!(ended.unwrap_err().code == ErrorCode::Paused && log.calls().is_empty());
}

#[test]
fn judging_by_margin_stops_at_a_server_with_no_log_probabilities() {
    let refusing = |seen: &Seen| if seen.json["logprobs"] == true { error(403, "Forbidden") } else { says("Yes") };
    for mock in [Mock::new(refusing), Mock::new(|_| says("Yes"))] {
        let (by_margin, log) = (LlmSettings { grading: Grading::Margin, ..settings(&mock.url) }, Arc::<Log>::default());
        assert!(client(&by_margin, &log).complete(&[judging()]).unwrap_err().hint.contains("`grading`"));
        assert!(log.calls().is_empty());
    }
}

#[test]
fn one_filtered_prompt_never_blocks_a_run() {
    let flagged = json!({ "error": {
        "code": 403,
        "message": "openai/gpt-4o requires moderation on OpenAI. Your input was flagged for \"violence\".",
        "metadata": { "reasons": ["violence"], "flagged_input": "1" },
    } });
    for response in [
        reply(403, flagged.to_string()),
        ok(flagged),
        ok(json!({ "choices": [{ "finish_reason": "content_filter: PROHIBITED_CONTENT", "index": 0 }] })),
        ok(choice(json!({ "content": "It is" }), "SAFETY")),
        ok(json!({ "choices": [] })),
        ok(json!({ "error": { "code": 502, "message": "Provider returned error" } })),
        error(400, "Content Exists Risk"),
        error(403, "Blocked"),
        error(451, ""),
    ] {
        let mock = Mock::new(move |seen| if asked(seen) == "1" { response.clone() } else { echo(seen) });
        let client = client(&LlmSettings { retries: 0, ..settings(&mock.url) }, &Arc::default());
        let replies = client.complete(&prompts(3)).unwrap();
        assert_eq!(Vec::from_iter(replies.iter().map(|reply| reply.completion.value().is_some())), [true, false, true]);
    }
}

#[test]
fn an_error_within_a_200_is_taken_by_its_own_code() {
    let within = |code: u16| json!({ "code": code, "message": "what went wrong" });
    let broken =
        json!({ "choices": [{ "message": { "content": "half" }, "finish_reason": null, "error": within(502) }] });
    for (body, code, hint) in [
        (json!({ "error": within(401) }), ErrorCode::Network, "right key"),
        (json!({ "error": within(402) }), ErrorCode::Paused, "quota"),
        (json!({ "error": within(429) }), ErrorCode::Paused, "again later"),
        (json!({ "error": within(400) }), ErrorCode::Network, "any setting"),
        (broken, ErrorCode::Paused, "running there"),
    ] {
        let (mock, log) = (Mock::new(move |_| ok(body.clone())), Arc::<Log>::default());
        let hasty = LlmSettings { retries: 0, max_wait_seconds: 0.0, ..settings(&mock.url) };
        let error = ask(&client(&hasty, &log), "hi").unwrap_err();
        assert!(
            error.code == code && error.hint.contains(hint) && error.message.contains("what went wrong"),
            "{error}"
        );
        assert!(log.calls().is_empty());
    }
}

#[test]
fn effort_and_further_fields_are_sent_and_make_other_calls() {
    let with = |url: &str, fields: Value| {
        let extra_body = serde_json::from_value(fields).unwrap();
        LlmSettings { reasoning_effort: Some("low".into()), extra_body, ..settings(url) }
    };
    let (hosted, local, log) = (Mock::new(echo), ollama("a"), Arc::default());
    let routed = json!({ "provider": { "order": ["one"] } });
    for settings in [settings(&hosted.url), with(&hosted.url, json!({})), with(&hosted.url, routed.clone())] {
        ask(&client(&settings, &log), "hi").unwrap();
    }
    let [plain, _, last] = &hosted.seen()[..] else { panic!("three calls are made") };
    assert!(plain.json.get("reasoning_effort").is_none());
    assert_eq!((&last.json["reasoning_effort"], &last.json["provider"]), (&json!("low"), &routed["provider"]));

    let own = LlmSettings { api: LlmApi::Ollama, ..with(&local.url, json!({ "options": { "top_k": 3 } })) };
    ask(&client(&own, &log), "hi").unwrap();
    let sent = local.seen().pop().unwrap().json;
    assert!(sent["think"] == "low" && sent["options"]["top_k"] == 3 && sent["options"]["num_predict"] == 20, "{sent}");

    for (fields, name) in [
        (json!({ "model": "other" }), "`model`"),
        (json!({ "options": { "num_predict": -1 } }), "`num_predict`"),
        (json!({ "data_sources": [{ "api_key": "pasted" }] }), "`api_key`"),
    ] {
        let error = with(&hosted.url, fields).validate().unwrap_err().to_string();
        assert!(error.contains(name) && !error.contains("pasted"), "{error}");
    }
}
