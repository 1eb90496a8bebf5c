//! Models that think before they answer, under default settings.

use std::sync::Arc;

use serde_json::{Value, json};
use whyso_core::{ErrorCode, Grading, LanguageModel};
use whyso_http::{Budget, LlmClient, LlmSettings, test_connection};
use whyso_narrators::{LlmJudge, Prompts};

use crate::{
    audit::films,
    chat::*,
    mock::{Mock, Response, Seen, ok, reply},
};

/// Writes as many of its tokens as it may. `message` makes the server's message of them.
fn thinker(seen: &Seen, tokens: &[&str], message: fn(&str) -> Value) -> Response {
    let written = &tokens[..tokens.len().min(seen.json["max_tokens"].as_u64().unwrap() as usize)];
    let step = |&token: &&str| {
        let other = if token == "Yes" { "No" } else { "Yes" };
        let top =
            [(token, 0.8_f64), (other, 0.1)].map(|(token, chance)| json!({ "token": token, "logprob": chance.ln() }));
        json!({ "token": token, "top_logprobs": top })
    };
    let mut reply = choice(message(&written.concat()), if written.len() < tokens.len() { "length" } else { "stop" });
    reply["choices"][0]["logprobs"] = json!({ "content": written.iter().map(step).collect::<Vec<_>>() });
    ok(reply)
}

#[test]
fn a_margin_is_read_at_the_answer_however_the_thinking_is_marked() {
    let plain: fn(&str) -> Value = |text| json!({ "content": text });
    let harmony: fn(&str) -> Value = |text| {
        let (thought, answer) = text.split_once("final<|message|>").unwrap_or((text, ""));
        json!({ "reasoning": thought, "content": answer.trim_end_matches("<|return|>") })
    };
    let forms: [(&'static [&'static str], _); 4] = [
        (&["<think>", "No", ", wait.", "</think>", "\n\n", "Yes"], plain),
        (&["Okay", ". ", "No", ", wait.", "</think>", "\n\n", "Yes"], plain),
        (
            &[
                "<|channel|>",
                "analysis",
                "<|message|>",
                "No",
                ". ",
                "Yes",
                "? ",
                "final",
                "<|message|>",
                "Yes",
                "<|return|>",
            ],
            harmony,
        ),
        (&["**", "Yes", "**"], plain),
    ];
    for (tokens, message) in forms {
        let (mock, log) = (Mock::new(move |seen| thinker(seen, tokens, message)), Arc::default());
        let margins = || {
            let model = Arc::new(client(&LlmSettings { grading: Grading::Margin, ..settings(&mock.url) }, &log));
            let judge = LlmJudge::new(model, films(), &Prompts::default(), Grading::Margin, 0.0);
            [0, 2].map(|item| judge.readings("comedies", &[item]).unwrap().remove(0))
        };
        let (first, calls) = (margins(), mock.seen().len());
        assert!(first.iter().all(|margin| (margin.score.value().unwrap() - 8_f64.ln()).abs() < 1e-9), "{first:?}");
        assert_eq!((margins(), mock.seen().len()), (first, calls));
    }
}

/// As Gemini counts: its thinking is in the total alone, and takes from `max_tokens`.
fn gemini(seen: &Seen) -> Response {
    let room = seen.json["max_tokens"].as_u64().unwrap();
    let (mut reply, shown) =
        if room > 500 { (choice(json!({ "content": "Yes" }), "stop"), 1) } else { (choice(json!({}), "length"), 0) };
    reply["usage"] =
        json!({ "prompt_tokens": 10, "completion_tokens": shown, "total_tokens": 10 + shown + room.min(500) });
    ok(reply)
}

#[test]
fn hidden_thinking_gets_room_and_counts_towards_the_cap() {
    let (mock, budget) = (Mock::new(gemini), Arc::new(Budget::new(None, Some(5000))));
    let log = Arc::<Log>::default();
    let client = LlmClient::new("local", &settings(&mock.url), log, budget.clone(), Arc::default()).unwrap();
    assert_eq!([ask(&client, "a").unwrap(), ask(&client, "b").unwrap()], [scored("Yes"), scored("Yes")]);
    assert_eq!((budget.spent().calls, budget.spent().reply_tokens), (3, 20 + 501 + 501));
    assert_eq!(ask(&client, "c").unwrap_err().code, ErrorCode::Paused);
    assert!(test_connection(&settings(&mock.url)).unwrap().notes[0].contains("thinks before it answers"));
}

#[test]
fn room_is_given_once_and_only_where_none_is_set() {
    let spent = "Could not finish the message because max_tokens or model output limit was reached.";
    for (reasoning_tokens, limits) in [(0, vec![20, 4096]), (100, vec![120])] {
        let mock = Mock::new(move |_| reply(400, spent));
        let client = client(&LlmSettings { reasoning_tokens, ..settings(&mock.url) }, &Arc::default());
        assert!(ask(&client, "hi").unwrap().reason().unwrap().contains("raise reasoning_tokens"));
        assert_eq!(Vec::from_iter(mock.seen().iter().map(|seen| seen.json["max_tokens"].as_u64().unwrap())), limits);
    }
}

#[test]
fn a_model_that_only_rambles_gets_no_room() {
    let mock = Mock::new(|_| ok(choice(json!({ "content": "and so on" }), "length")));
    let replies = client(&settings(&mock.url), &Arc::default()).complete(&prompts(3)).unwrap();
    assert!(replies.iter().all(|reply| reply.completion.reason().unwrap().contains("cut off")));
    let roomy: Vec<_> = mock.seen().into_iter().filter(|seen| seen.json["max_tokens"] != 20).collect();
    assert!(roomy.len() == 1 && roomy[0].json.to_string().contains("Is snow cold?"));
}
