//! Each test runs again in a process of its own, since it needs an environment of its own.

use std::{env, process::Command, sync::Arc, thread};

use whyso_core::{Cue, ErrorCode, Responder, Seed, Silent};
use whyso_http::{
    HttpRecommender, HttpResponder, KeySource, LlmSettings, ModelForm, OllamaAdapters, fetch_model, key_source,
};

use crate::{
    chat::*,
    mock::{Mock, reply},
};

const KEY: &str = "made-up/key-0123456789";

/// True in the second process, which has these variables; false in the first, once that has passed.
fn is_within(variables: &[(&str, &str)]) -> bool {
    if env::var_os("WHYSO_TEST_WITHIN").is_some() {
        return true;
    }
    let mut again = Command::new(env::current_exe().unwrap());
    again.args(["--exact", thread::current().name().unwrap()]).env("WHYSO_TEST_WITHIN", "1");
    let output = again.envs(variables.iter().copied()).output().unwrap();
    let said = String::from_utf8_lossy(&output.stdout);
    assert!(said.contains("1 passed"), "{said}");
    false
}

#[test]
fn a_key_is_sent_and_never_kept_even_if_echoed() {
    if !is_within(&[("WHYSO_LOCAL_KEY", KEY), ("WHYSO_MODEL_KEY", KEY)]) {
        return;
    }
    let mock = Mock::new(|seen| {
        let header = &seen.headers["authorization"];
        let escaped = header.replace('/', "\\/").replace('-', "\\u002d");
        match seen.number {
            0 => says(header),
            1 => reply(200, format!(r#"{{"model":"{escaped}","choices":[{{"message":{{"content":"{escaped}"}}}}]}}"#)),
            2 => reply(401, format!("Wrong key: {}", header.replace('/', "%2F"))),
            _ => reply(401, format!(r#"{{"error":{{"message":"Wrong key: {escaped}"}}}}"#)),
        }
    });
    let (keyed, log) = (LlmSettings { key_env: Some("WHYSO_LOCAL_KEY".into()), ..settings(&mock.url) }, Arc::default());
    let client = client(&keyed, &log);
    assert_eq!([ask(&client, "a").unwrap(), ask(&client, "b").unwrap()], [(); 2].map(|()| scored("Bearer [hidden]")));
    let errors = [ask(&client, "c").unwrap_err(), HttpRecommender::connect(&mock.url, vec!["1".into()]).err().unwrap()];
    assert!(errors.iter().all(|error| error.message.contains("Wrong key")));
    assert!(!format!("{errors:?} {:?}", log.calls()).contains("0123456789"));
    assert!(mock.seen().iter().all(|seen| seen.headers["authorization"] == format!("Bearer {KEY}")));
}

#[test]
fn a_plan_can_only_send_a_secret_to_the_host_it_is_meant_for() {
    let variables = ["PAYROLL_SECRET", "OPENAI_API_KEY", "WHYSO_LOCAL_KEY", "TEAM_KEY", "AZURE_OPENAI_API_KEY"]
        .map(|name| (name, KEY));
    let ties = [
        ("TEAM_KEY_HOST", "gpu.example:8000, llm.example, https://safe.example:8443/v1"),
        ("AZURE_OPENAI_ENDPOINT", "https://ours.openai.azure.com/"),
    ];
    if !is_within(&[&variables[..], &ties].concat()) {
        return;
    }
    // `key_source` makes no request.
    let source = |url: &str, variable: &str| {
        key_source(&LlmSettings { key_env: Some(variable.into()), ..settings(url) }).map_err(|error| error.code)
    };
    for (url, variable, allowed) in [
        ("https://api.openai.com", "OPENAI_API_KEY", true),
        ("http://api.openai.com", "OPENAI_API_KEY", false),
        ("https://api.openai.com.other.example", "OPENAI_API_KEY", false),
        ("https://api.openai.com@other.example", "OPENAI_API_KEY", false),
        ("https://api.openai.com", "PAYROLL_SECRET", false),
        ("https://other.example", "WHYSO_LOCAL_KEY", false),
        ("https://llm.example", "TEAM_KEY", true),
        ("http://gpu.example:8000", "TEAM_KEY", true),
        ("https://other.example", "TEAM_KEY", false),
        ("https://safe.example:8443", "TEAM_KEY", true),
        ("http://safe.example:8443", "TEAM_KEY", false),
        ("https://ours.openai.azure.com/openai", "AZURE_OPENAI_API_KEY", true),
        ("https://theirs.openai.azure.com/openai", "AZURE_OPENAI_API_KEY", false),
    ] {
        let found = KeySource::Environment { variable: variable.into() };
        assert_eq!(source(url, variable), if allowed { Ok(found) } else { Err(ErrorCode::BadPlan) }, "{url}");
    }
    let mock = Mock::new(echo);
    for (variable, words) in [("PAYROLL_SECRET", "PAYROLL_SECRET_HOST"), ("WHYSO_UNSET", "is not set")] {
        let settings = LlmSettings { key_env: Some(variable.into()), ..settings(&mock.url) };
        assert!(ask(&client(&settings, &Arc::default()), "hi").unwrap_err().to_string().contains(words));
        assert!(OllamaAdapters::connect(&settings).err().unwrap().to_string().contains(words));
    }
    assert!(mock.seen().is_empty());
}

/// The mock stands as the proxy, so it gets the requests for hosts that do not exist.
#[test]
fn the_products_key_goes_to_no_host_that_it_is_not_tied_to() {
    let proxy = Mock::new(|_| reply(401, ""));
    for (hosts, keyed) in [("", vec![]), ("ours.example:80", vec!["http://ours.example/"; 2])] {
        let proxies = ["http_proxy", "HTTP_PROXY"].map(|name| (name, proxy.url.as_str()));
        let others = [("no_proxy", ""), ("NO_PROXY", ""), ("WHYSO_MODEL_KEY", KEY), ("WHYSO_MODEL_KEY_HOST", hosts)];
        if is_within(&[&proxies[..], &others].concat()) {
            for url in ["http://ours.example/", "http://theirs.example/"] {
                let responder =
                    HttpResponder::new("shop", url, Arc::<Log>::default(), Arc::default(), Arc::default()).unwrap();
                let cue = Cue { dialogue: "1", turn: 1, messages: Vec::new(), seed: Seed::new(0) };
                let errors = [responder.respond(&[cue]).err(), HttpRecommender::connect(url, vec!["1".into()]).err()];
                assert!(errors.into_iter().all(|error| error.unwrap().hint.contains("WHYSO_MODEL_KEY_HOST")));
            }
            return;
        }
        let with_key = proxy.seen().into_iter().filter(|seen| seen.headers.contains_key("authorization"));
        assert_eq!(Vec::from_iter(with_key.map(|seen| seen.path)), keyed);
    }
    assert_eq!(proxy.seen().len(), 8);
}

#[test]
fn a_key_can_go_in_azures_header_and_is_hidden_there_too() {
    if !is_within(&[("WHYSO_LOCAL_KEY", KEY)]) {
        return;
    }
    let mock = Mock::new(|seen| says(&format!("{} 2024-10-21", seen.headers["api-key"])));
    let azure = LlmSettings {
        url: format!("{}/openai/deployments/ours?api-version=2024-10-21", mock.url),
        key_env: Some("WHYSO_LOCAL_KEY".into()),
        key_header: Some("api-key".into()),
        ..settings("")
    };
    assert_eq!(ask(&client(&azure, &Arc::default()), "hi").unwrap(), scored("[hidden] 2024-10-21"));
    let seen = &mock.seen()[0];
    assert_eq!(seen.path, "/openai/deployments/ours/chat/completions?api-version=2024-10-21");
    assert!(seen.headers["api-key"] == KEY && !seen.headers.contains_key("authorization"));
    assert!(LlmSettings { key_header: Some("Host".into()), ..azure }.validate().is_err());
}

#[test]
fn loopback_bypasses_a_proxy() {
    let proxy = Mock::new(|_| reply(502, ""));
    if is_within(&[("http_proxy", &proxy.url), ("HTTP_PROXY", &proxy.url), ("no_proxy", ""), ("NO_PROXY", "")]) {
        let mock = Mock::new(echo);
        assert_eq!(ask(&client(&settings(&mock.url), &Arc::default()), "hi").unwrap(), scored("hi"));
    }
    assert!(proxy.seen().is_empty());
}

/// Only on Linux can the real keychain be kept out of a test.
#[cfg(target_os = "linux")]
#[test]
fn a_machine_without_a_keychain_is_told_what_to_do() {
    let empty = tempfile::tempdir().unwrap();
    if !is_within(&[("DBUS_SESSION_BUS_ADDRESS", &format!("unix:path={}/none", empty.path().display()))]) {
        return;
    }
    let error = whyso_http::store_key("llm.example", KEY).unwrap_err();
    assert!(error.message.contains("no system keychain") && error.hint.contains("key_env"), "{error}");
    let mock = Mock::new(|_| reply(401, ""));
    assert_eq!(key_source(&settings(&mock.url)).unwrap(), KeySource::None { keychain: false });
    assert!(ask(&client(&settings(&mock.url), &Arc::default()), "hi").unwrap_err().hint.contains("key_env"));
    assert_eq!(mock.seen().len(), 1);
}

#[test]
fn the_hubs_token_goes_to_the_hub_and_not_where_it_redirects() {
    let (token, cache) = (("HF_TOKEN", KEY), tempfile::tempdir().unwrap());
    let fetch = |hub: &str| fetch_model("some/model", ModelForm::Onnx, Some(hub), cache.path(), &Silent);
    if let Ok(hub) = env::var("WHYSO_TEST_HUB") {
        assert_eq!(fetch(&hub).is_ok(), env::var("HF_TOKEN_HOST").is_ok());
        return;
    }
    let store =
        Mock::new(|seen| if seen.path == "/a" { reply(302, "").header("location", "/b") } else { reply(200, "w") });
    let moved = format!("{}/a", store.url);
    let hub = Mock::new(move |seen| match seen.headers.get("authorization") {
        None => reply(401, ""),
        Some(_) if !seen.path.starts_with("/api") => reply(302, "").header("location", &moved),
        Some(_) => reply(200, r#"{"sha": "a", "gated": "auto", "siblings": [{"rfilename": "model.onnx"}]}"#),
    });
    is_within(&[token, ("WHYSO_TEST_HUB", &hub.url)]);
    is_within(&[token, ("WHYSO_TEST_HUB", &hub.url), ("HF_TOKEN_HOST", &hub.url)]);
    let keyed = |mock: &Mock| Vec::from_iter(mock.seen().iter().map(|seen| seen.headers.contains_key("authorization")));
    assert_eq!((keyed(&hub), keyed(&store)), (vec![false, true, true], vec![false, false]));
}
