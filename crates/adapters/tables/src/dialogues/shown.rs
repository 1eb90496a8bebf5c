//! What a user was shown of a logged message: not the assistant's reasoning, nor its calls of tools.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use crate::cells::key;

const TAGS: &str = "think|thinking|thought|thoughts|reasoning|reflection|scratchpad|analysis|inner_monologue|\
    tool_calls?|tool_use|tool_response|tool_result|function_calls?|function_results";

/// The text without the blocks that a chat hides. One may lack its opening, which the server's template
/// held, or its end, if the reply was cut off.
pub(super) fn without_reasoning(text: &str) -> String {
    static MARK: LazyLock<Regex> = LazyLock::new(|| {
        let opening = format!(
            r#"<(?:\w+:)?(?:{TAGS})(?:\s[^<>]*)?>|\[THINK\]|◁think▷|\[TOOL_CALLS\]|<\|(?:begin_of_thought|python_tag|START_THINKING)\|>|<\|channel\|>(?:analysis|commentary)"#
        );
        let closing = format!(r"</(?:\w+:)?(?:{TAGS})\s*>|\[/THINK\]|◁/think▷|<\|(?:end_of_thought|END_THINKING)\|>");
        let folded = r#"(?s:<details\s[^>]*type="(?:reasoning|tool_calls)".*?</details>)"#;
        let wrapping = r"</?answer>|<\|start\|>assistant|<\|\w+\|>";
        let last = r"<\|channel\|>final";
        Regex::new(&format!("(?i)({opening})|({closing})|({last})|{folded}|{wrapping}")).expect("the pattern is fixed")
    });
    let (mut shown, mut open, mut from) = (String::new(), 0_usize, 0);
    for mark in MARK.captures_iter(text) {
        let whole = mark.get(0).expect("a match has its whole");
        shown += if open == 0 { &text[from..whole.start()] } else { "" };
        from = whole.end();
        match (1..=3).find(|&group| mark.get(group).is_some()) {
            Some(1) => open += 1,
            Some(2) if open > 0 => open -= 1,
            Some(2) => shown.clear(),
            Some(_) => open = 0,
            None => {}
        }
    }
    shown += if open == 0 { &text[from..] } else { "" };
    shown.trim().into()
}

/// Whether a message's or a part's type, or its channel, is one that a chat does not show.
pub(super) fn is_hidden_kind(kind: &str) -> bool {
    let kind = key(kind);
    ["reason", "think", "thought", "tool", "function", "analysis", "commentary", "searchcall", "execution"]
        .iter()
        .any(|word| kind.contains(word))
}

/// Of a message, or a part of one.
pub(super) fn is_hidden(part: &Value) -> bool {
    ["type", "channel", "content_type"].iter().filter_map(|field| part[field].as_str()).any(is_hidden_kind)
        || part["thought"] == true
        || part["recipient"].as_str().is_some_and(|recipient| !["all", "user"].contains(&recipient))
        || part["metadata"]["is_visually_hidden_from_conversation"] == true
}

/// A message's content: a text, a part, or a list of parts.
pub(super) fn text(content: &Value) -> String {
    match content {
        Value::Null => String::new(),
        Value::String(text) => text.trim().into(),
        Value::Array(parts) => parts.iter().map(text).filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n"),
        Value::Object(_) if is_hidden(content) => String::new(),
        Value::Object(part) => {
            let own = ["text", "parts", "value", "refusal"].into_iter().find_map(|name| part.get(name));
            own.or(part.get("content").filter(|_| content["type"] == "text")).map(text).unwrap_or_default()
        }
        other => other.to_string(),
    }
}

/// What an assistant's cell of a table showed. It may hold the parts, the message or the server's whole reply as JSON.
pub(super) fn reply(cell: &str) -> String {
    let value: Value =
        if cell.starts_with(['[', '{']) { serde_json::from_str(cell).unwrap_or_default() } else { Value::Null };
    let message =
        ["/choices/0/message", "/candidates/0/content", "/message"].iter().find_map(|path| value.pointer(path));
    let parts = match message.unwrap_or(&value) {
        Value::Array(parts) => parts.iter().collect(),
        part => vec![part],
    };
    let is_logged = |part: &&Value| ["role", "type", "text", "parts"].iter().any(|field| !part[field].is_null());
    if parts.is_empty() || !parts.iter().all(is_logged) {
        return without_reasoning(cell);
    }
    let is_shown = |part: &&Value| {
        !is_hidden(part) && part["role"].as_str().is_none_or(|role| ["assistant", "model"].contains(&role))
    };
    let texts = parts.into_iter().filter(is_shown).map(|part| text(part.get("content").unwrap_or(part)));
    without_reasoning(&texts.collect::<Vec<_>>().join("\n"))
}
