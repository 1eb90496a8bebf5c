use std::sync::Arc;

use serde_json::json;
use whyso_core::{Brief, Catalogue, ErrorCode, Event, Narrator, Seed};
use whyso_http::HttpNarrator;

use crate::{
    chat::{Log, scored},
    mock::{Mock, ok, reply},
};

const HISTORY: [Event; 2] =
    [Event { item: 0, rating: Some(4.1), time: Some(1000) }, Event { item: 1, rating: None, time: None }];

fn narrator(url: &str, log: &Arc<Log>) -> HttpNarrator {
    let catalogue = Catalogue::default().aligned(&["007", "b", "c"].map(String::from));
    HttpNarrator::new("shop", url, Arc::new(catalogue), log.clone(), Arc::default(), Arc::default()).unwrap()
}

fn brief<'a>(user: &'a str, repeat: &str) -> Brief<'a> {
    let (repeat, seed) = (repeat.into(), Seed::new(0));
    Brief { user, target: 2, history: &HISTORY, causes: vec![0], others: vec![1], blanked: Vec::new(), repeat, seed }
}

#[test]
fn it_speaks_the_documented_protocol_and_asks_once_for_each_repeat() {
    let mock = Mock::new(|seen| ok(json!({ "text": (seen.json["user"] == "ann").then_some(" Jazz fans like it ") })));
    let (url, log) = (mock.url.replace("//", "//me:open-sesame@"), Arc::default());
    let briefs = [brief("ann", "0"), brief("ann", "0"), brief("ann", "1"), brief("bo", "0")];
    let told = narrator(&url, &log).narrate(&briefs).unwrap();
    assert_eq!(told[0].text, scored("Jazz fans like it"));
    assert_eq!(told[3].text.reason(), Some("the narrator gave no explanation"));
    assert_eq!(narrator(&url, &log).narrate(&briefs).unwrap(), told);
    assert_eq!((mock.seen().len(), log.calls().len()), (3, 3));
    let expected = json!({
        "user": "bo",
        "item": "c",
        "history": [{ "item": "007", "rating": 4.1, "time": 1000 }, { "item": "b", "rating": null, "time": null }],
        "causes": ["007"],
        "others": ["b"],
    });
    assert!(mock.seen().iter().any(|seen| seen.json == expected));
    assert!(!format!("{:?}", log.calls()).contains("sesame"));
}

#[test]
fn a_wrong_reply_stops_the_run_and_is_not_kept() {
    for (response, code) in [
        (ok(json!({ "explanation": "jazz" })), ErrorCode::Network),
        (reply(404, ""), ErrorCode::Network),
        (reply(503, "").header("retry-after", 3600), ErrorCode::Paused),
    ] {
        let (mock, log) = (Mock::new(move |_| response.clone()), Arc::default());
        assert_eq!(narrator(&mock.url, &log).narrate(&[brief("ann", "")]).unwrap_err().code, code);
        assert!(log.calls().is_empty());
    }
}

#[test]
fn a_frameworks_422_is_a_fault_to_mend_and_any_other_declines_the_case() {
    let told = |body: &'static str| {
        let (mock, log) = (Mock::new(move |_| reply(422, body)), Arc::<Log>::default());
        (narrator(&mock.url, &log).narrate(&[brief("ann", "")]), log.calls().len())
    };
    for (body, words) in [
        (r#"{"detail":[{"type":"float_type","loc":["body","history",1,"rating"],"msg":"Not a number"}]}"#, "rating"),
        ("Failed to deserialize the JSON body into the target type: missing field `user_id`", "user_id"),
        (r#"{"message":"The causes field is required.","errors":{"causes":["required"]}}"#, "causes"),
    ] {
        let (ended, kept) = told(body);
        assert!(ended.unwrap_err().message.contains(words) && kept == 0, "{body}");
    }
    for body in ["", "{}", r#"{"detail":"No valid explanation for this user"}"#] {
        let (ended, kept) = told(body);
        assert_eq!((ended.unwrap()[0].text.reason(), kept), (Some("the narrator declined this request"), 1));
    }
}
