//! A dialogue's messages, as servers, chat libraries and corpora write them in JSON.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;
use whyso_core::{Role, Utterance};

use super::{
    Placed,
    rows::{PROMPTS, RESPONSES},
    shown, side, tidy, titles,
};
use crate::{cells::key, report::quoted};

/// What a row of ReDial says beside its messages.
pub(super) struct Workers<'a> {
    pub seeker: &'a str,
    pub recommender: &'a str,
    /// Titles by id. Where there are none it is an empty list.
    pub mentions: Value,
}

/// The first of these fields that a message has.
fn field<'a>(message: &'a Value, paths: &[&str]) -> &'a Value {
    paths.iter().filter_map(|path| message.pointer(path)).find(|value| !value.is_null()).unwrap_or(&Value::Null)
}

fn plain(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.trim().into(),
        other => other.to_string(),
    }
}

/// The messages that lead to `last`, in an export that keeps every reply that was ever regenerated.
pub(super) fn branch<'a>(tree: &'a serde_json::Map<String, Value>, last: &str) -> Vec<&'a Value> {
    let nodes = std::iter::successors(tree.get(last), |node| tree.get(node["parent"].as_str()?)).take(tree.len());
    let mut messages: Vec<&Value> = nodes.map(|node| &node["message"]).filter(|message| !message.is_null()).collect();
    messages.reverse();
    messages
}

/// One for a message and two for an exchange. `None` is neither side's, or was not shown, or has no text.
pub(super) fn utterances(message: &Value, workers: &Workers<'_>) -> Result<Vec<Option<Placed>>, String> {
    let speaker = plain(field(message, &["/role", "/speaker", "/from", "/sender", "/author/role", "/author"]));
    let contents =
        ["/content", "/parts", "/text", "/utterance_text", "/value", "/message", "/data/content", "/kwargs/content"];
    let content = match field(message, &contents) {
        Value::Null => &message["refusal"],
        content => content,
    };
    let called = |names: &str| {
        let fields = message.as_object()?;
        names.split(' ').find_map(|name| fields.iter().find(|(own, _)| key(own) == name)).map(|(_, value)| value)
    };
    let exchange = match message.as_array().map(Vec::as_slice) {
        Some([prompt, response]) => Some((prompt, response)),
        _ => called(PROMPTS).zip(called(RESPONSES)).filter(|_| speaker.is_empty()),
    };
    let sides = match (plain(&message["senderWorkerId"]), exchange) {
        _ if shown::is_hidden(message) => vec![(None, content)],
        // A pair may also be a role and its text.
        (_, Some((Value::String(role), text))) if message.is_array() && side(role).is_ok() => vec![(side(role)?, text)],
        (_, Some((prompt, response))) => vec![(Some(Role::User), prompt), (Some(Role::Assistant), response)],
        (sender, _) if sender.is_empty() && speaker.is_empty() => {
            vec![(side(&plain(field(message, &["/kwargs/type", "/type"])))?, content)]
        }
        (sender, _) if sender.is_empty() => vec![(side(&speaker)?, content)],
        (sender, _) if sender == workers.recommender => vec![(Some(Role::Assistant), content)],
        (sender, _) if sender == workers.seeker => vec![(Some(Role::User), content)],
        (sender, _) => {
            return Err(format!("the worker {} is neither its initiator nor its respondent", quoted(&sender)));
        }
    };
    let label = match field(message, &["/strategy", "/label", "/sub-intent~1action"]) {
        Value::Array(labels) => labels.first().map(plain).unwrap_or_default(),
        label => plain(label),
    };
    let is_exchange = sides.len() > 1;
    let placed = |(role, content): (Option<Role>, &Value)| {
        let (role, text) = (role?, shown::text(content));
        let text = if role == Role::Assistant { shown::without_reasoning(&text) } else { text };
        let (text, mut named) = with_titles(&text, &workers.mentions);
        if role == Role::Assistant || !is_exchange {
            named.extend(titles(&plain(&message["titles"])));
        }
        let said = Utterance { text, label: (!label.is_empty()).then(|| label.clone()), titles: named };
        (!said.text.is_empty()).then(|| (message["utterance_pos"].as_f64(), role, said))
    };
    Ok(sides.into_iter().map(placed).collect())
}

/// Writes out ReDial's `@191911` and IARD's `@191911 <Man on Wire (2008)>`, and lists the titles.
fn with_titles(text: &str, mentions: &Value) -> (String, Vec<String>) {
    static MENTION: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"@(\d+)(?: <([^<>]+)>)?").expect("the pattern is fixed"));
    let mut named = Vec::new();
    let written = MENTION.replace_all(text, |found: &Captures<'_>| {
        let title = found.get(2).map(|title| title.as_str()).or_else(|| mentions[&found[1]].as_str()).map(tidy);
        named.extend(title.clone());
        title.unwrap_or_else(|| found[0].into())
    });
    (written.trim().into(), named)
}
