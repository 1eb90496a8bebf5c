use std::{thread, time::Duration};

use serde_json::json;
use whyso_core::{Error, ErrorCode, Item, Recommender};
use whyso_http::HttpRecommender;

use crate::mock::{Mock, Response, Seen, dead_port, ok, reply};

fn ids() -> Vec<String> {
    ["0870", "870", "9007199254740993123"].map(String::from).into()
}

/// Scores each item by its place in the history, from 1; an absent one gets null.
fn places(seen: &Seen) -> Response {
    let histories: Vec<Vec<String>> = serde_json::from_value(seen.json["histories"].clone()).unwrap();
    let row = |history: &Vec<String>| -> Vec<_> {
        ids().iter().map(|id| history.iter().position(|item| item == id).map(|at| at + 1)).collect()
    };
    ok(json!({ "scores": histories.iter().map(row).collect::<Vec<_>>() }))
}

fn refusal(response: Response) -> Error {
    HttpRecommender::connect(&Mock::new(move |_| response.clone()).url, ids()).err().unwrap()
}

#[test]
fn many_threads_get_their_own_rows_in_bounded_batches() {
    let mock = Mock::new(|seen| places(seen).after(10));
    let model = HttpRecommender::connect(&mock.url, ids()).unwrap();
    let none = f32::NEG_INFINITY;
    let kinds: [(&[Item], _); 3] = [(&[2, 0], [2.0, none, 1.0]), (&[], [none; 3]), (&[1], [none, 1.0, none])];
    thread::scope(|scope| {
        for shift in 0..6 {
            let model = &model;
            scope.spawn(move || {
                let scores = model.score(&(0..200).map(|n| kinds[(n + shift) % 3].0).collect::<Vec<_>>()).unwrap();
                (0..200).for_each(|n| assert_eq!(scores.row(n).to_vec(), kinds[(n + shift) % 3].1));
            });
        }
    });
    assert_eq!(mock.seen().iter().map(|seen| seen.json["histories"].as_array().unwrap().len()).max(), Some(64));
    assert!(mock.busiest() <= 4);
    assert_eq!(model.score(&[]).unwrap().dim(), (0, 3));
}

#[test]
fn each_wrong_reply_is_named() {
    for (body, words) in [
        (r#"{"scores": [[1, 2]]}"#, "2 scores, but the id map names 3"),
        (r#"{"scores": []}"#, "0 rows of scores for 1"),
        (r#"{"scores": [[1, NaN, 2]]}"#, "not a finite number"),
        (r#"{"scores": [[1, 1e200, 2]]}"#, "not a finite number"),
        (r#"{"scores": [1, 2, 3]}"#, "other than rows of scores"),
        ("<html>Sign in</html>", "Sign in"),
    ] {
        let error = refusal(reply(200, body));
        assert_eq!(error.code, ErrorCode::BadModel);
        assert!(error.message.contains(words), "{error}");
    }
    assert!(refusal(reply(401, "")).hint.contains("WHYSO_MODEL_KEY"));
    assert!(refusal(reply(422, r#"{"detail": "no such item"}"#)).message.contains("no such item"));
    assert!(refusal(reply(200, vec![b' '; 17_000_000])).message.contains("more than"));
    assert_eq!(HttpRecommender::connect("model.example/score", ids()).err().unwrap().code, ErrorCode::BadPlan);
}

#[test]
fn passing_trouble_is_retried() {
    let mock = Mock::new(|seen| match seen.number {
        0 => reply(503, "").header("retry-after", 0),
        1 => places(seen).cut(4),
        _ => places(seen),
    });
    HttpRecommender::connect(&mock.url, ids()).unwrap();
    assert_eq!(mock.seen().len(), 3);
}

#[test]
fn a_silent_server_times_out() {
    let mock = Mock::new(|seen| places(seen).after(60_000));
    let error = HttpRecommender::connect_within(&mock.url, ids(), Duration::from_millis(50)).err().unwrap();
    assert!(error.message.contains("did not answer within 0.05 s"), "{error}");
}

#[test]
fn a_redirect_is_not_followed() {
    let elsewhere = Mock::new(places);
    assert!(refusal(reply(307, "").header("location", &elsewhere.url)).hint.contains("no redirects"));
    assert!(elsewhere.seen().is_empty());
}

#[test]
fn credentials_in_the_url_are_sent_and_never_shown() {
    let secret = |url: &str| url.replace("//", "//ann:open%20sesame@") + "/score?token=t0ps3cret-token";
    let mock = Mock::new(|seen| match seen.number {
        0 => places(seen),
        _ => reply(400, format!("{} {} open sesame", seen.path, seen.headers["authorization"])),
    });
    let model = HttpRecommender::connect(&secret(&mock.url), ids()).unwrap();
    assert_eq!(mock.seen()[0].headers["authorization"], "Basic YW5uOm9wZW4gc2VzYW1l");
    let (_port, dead) = dead_port();
    let unreachable = HttpRecommender::connect(&secret(&dead), ids()).err().unwrap();
    assert_eq!(unreachable.code, ErrorCode::Network);
    for text in [model.describe(), model.score(&[&[]]).unwrap_err().to_string(), unreachable.to_string()] {
        assert!(text.contains("/score") && !["sesame", "t0ps3cret", "YW5u"].iter().any(|s| text.contains(s)), "{text}");
    }
}

#[tokio::test]
async fn it_works_from_a_blocking_task_and_is_dropped_in_async_code() {
    let mock = Mock::new(places);
    let model = tokio::task::spawn_blocking(move || HttpRecommender::connect(&mock.url, ids())).await.unwrap().unwrap();
    assert_eq!(model.items(), 3);
}
