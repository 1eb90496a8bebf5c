//! What a reply is worth. A status of 200 proves little: the prompt may have been cut, or the
//! model may have spent all its tokens thinking.

use reqwest::StatusCode;
use serde_json::Value;
use whyso_core::{Outcome, Prompt, TokenLogProb};

use super::dialect::Parts;
use crate::{caller::Parsed, exchange::Answer};

const TOO_LONG: &str = "the prompt does not fit the model's context";
const FILTERED: &str = "the server's content filter blocked it";
pub(super) const ONLY_THOUGHT: &str = "the model thought but gave no answer; raise reasoning_tokens";
const THINK_TAGS: [(&str, &str); 5] = [
    ("<think>", "</think>"),
    ("<thinking>", "</thinking>"),
    ("<thought>", "</thought>"),
    ("[THINK]", "[/THINK]"),
    ("<|channel|>analysis", "<|channel|>final<|message|>"),
];
/// No model has so small a context, so a lesser count is a server's placeholder.
const LEAST_REAL_COUNT: u32 = 32;

pub(super) fn read(parts: &Parts<'_>, prompt: &Prompt, window: Option<u32>) -> Parsed {
    let prompt_tokens = count(parts.prompt_tokens);
    let text = match prompt_tokens {
        Some(seen) if was_cut(prompt, seen, window) => Outcome::unscored("the server cut the prompt short"),
        _ => answer(parts, prompt),
    };
    Parsed {
        log_probs: text.value().filter(|_| prompt.log_probs).and_then(|answer| first_token(parts, answer)),
        text,
        model: parts.model.as_str().map(String::from),
        prompt_tokens,
        reply_tokens: reply_tokens(parts),
    }
}

fn count(tokens: &Value) -> Option<u32> {
    tokens.as_u64().and_then(|tokens| u32::try_from(tokens).ok())
}

/// With its thinking, wherever the server counts that.
fn reply_tokens(parts: &Parts<'_>) -> Option<u32> {
    let beyond_prompt =
        count(parts.all_tokens).zip(count(parts.prompt_tokens)).map(|(all, prompt)| all.saturating_sub(prompt));
    let stated = match (count(parts.reply_tokens), count(parts.hidden_tokens)) {
        (Some(shown), Some(hidden)) if hidden > shown => Some(shown.saturating_add(hidden)),
        (shown, _) => shown,
    };
    beyond_prompt.max(stated)
}

/// OpenRouter sends 200 before the model has answered, and then any error in the body, with its status as `code`.
pub(super) fn true_status(sent: StatusCode, reply: &Value) -> StatusCode {
    let code = |place: &str| StatusCode::from_u16(reply.pointer(place)?.as_u64()?.try_into().ok()?).ok();
    // vLLM and DeepSeek say so when they broke a reply off for want of room, which asking again may mend.
    let finish = reply.pointer("/choices/0/finish_reason").and_then(Value::as_str);
    let broken_off =
        matches!(finish, Some("abort" | "insufficient_system_resource")).then_some(StatusCode::SERVICE_UNAVAILABLE);
    let inner = code("/error/code").or_else(|| code("/choices/0/error/code")).or(broken_off);
    inner.filter(|inner| sent.is_success() && (inner.is_client_error() || inner.is_server_error())).unwrap_or(sent)
}

/// The reason, if this error is about the one prompt and so would come again.
pub(super) fn refusal(answer: &Answer) -> Option<&'static str> {
    let body = answer.body.to_lowercase().replace('_', " ");
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| body.contains(phrase));
    let too_long = ["context length", "context size", "context window", "prompt is too long", "prompt too long"];
    let filtered =
        ["content filter", "content policy", "content management policy", "input was flagged", "flagged input"];
    match answer.status.as_u16() {
        413 => Some(TOO_LONG),
        400 | 422 | 500 if says(&too_long) => Some(TOO_LONG),
        400 | 403 | 422 if says(&filtered) => Some(FILTERED),
        400 | 422 if says(&["usage policy"]) => Some(FILTERED),
        400 if says(&["output limit was reached"]) => Some(ONLY_THOUGHT),
        _ => None,
    }
}

/// A cut shows as a count that just fills a context, or as fewer tokens than the prompt has words.
fn was_cut(prompt: &Prompt, seen: u32, window: Option<u32>) -> bool {
    let fills_usual_window = seen >= 2047 && (seen.is_power_of_two() || seen.saturating_add(1).is_power_of_two());
    let fills = window.map_or(fills_usual_window, |window| seen >= window - 1);
    let words: usize = prompt.messages.iter().map(|message| message.content.split_whitespace().count()).sum();
    fills || (seen >= LEAST_REAL_COUNT && f64::from(seen) < 0.9 * words as f64)
}

pub(super) fn content(parts: &Parts<'_>) -> String {
    match &parts.message["content"] {
        Value::Array(pieces) => pieces.iter().filter_map(|piece| piece["text"].as_str()).collect(),
        content => content.as_str().unwrap_or_default().to_owned(),
    }
}

fn has(parts: &Parts<'_>, field: &str) -> bool {
    parts.message[field].as_str().is_some_and(|text| !text.trim().is_empty())
}

pub(super) fn thought(parts: &Parts<'_>) -> bool {
    let content = content(parts);
    after_thinking(&content) != Some(content.as_str())
        || count(parts.hidden_tokens) > Some(0)
        || reply_tokens(parts) > count(parts.reply_tokens).max(Some(0))
        || ["reasoning", "reasoning_content", "thinking"].iter().any(|field| has(parts, field))
}

fn answer(parts: &Parts<'_>, prompt: &Prompt) -> Outcome<String> {
    let content = content(parts);
    let text = after_thinking(&content).unwrap_or_default().trim().trim_end_matches("<|return|>");
    Outcome::unscored(match (text.is_empty(), parts.is_cut_off()) {
        _ if parts.is_filtered() => FILTERED,
        _ if has(parts, "refusal") || parts.ended_by(&["refusal"]) => "the model refused to answer",
        (true, true) if thought(parts) => ONLY_THOUGHT,
        (true, _) if thought(parts) => "the model thought but gave no answer",
        (true, _) => "the reply was empty",
        (_, true) if !prompt.log_probs => "the reply was cut off at its token limit",
        _ => return Outcome::Scored(text.into()),
    })
}

/// What follows the last closing tag, whose opening may have been in the server's template.
/// `None` while a block is still open.
fn after_thinking(text: &str) -> Option<&str> {
    THINK_TAGS.iter().try_fold(text, |text, (open, close)| {
        let rest = text.rsplit_once(close).map_or(text, |(_, rest)| rest);
        (!rest.contains(open)).then_some(rest)
    })
}

/// The candidates for the first token of the answer proper: past any thinking, space and markup.
fn first_token(parts: &Parts<'_>, answer: &str) -> Option<Vec<TokenLogProb>> {
    let steps = parts.log_probs.as_array()?;
    let tokens: Vec<&str> = steps.iter().map(|step| step["token"].as_str().unwrap_or_default()).collect();
    let whole = tokens.concat();
    let unmarked = |text: &str| text.len() - text.trim_start_matches(|c: char| !c.is_alphanumeric()).len();
    // A server that takes the thinking out of the reply may leave it in the tokens, within marks of any kind.
    let stands_alone = |&at: &usize| {
        let (before, after) = (&whole[..at], &whole[at + answer.len()..]);
        after.trim().is_empty()
            || !(before.ends_with(char::is_alphanumeric) || after.starts_with(char::is_alphanumeric))
    };
    let from = match whole.rmatch_indices(answer).map(|(at, _)| at).find(stands_alone) {
        Some(at) => at,
        None if thought(parts) && !answer.starts_with(whole.trim()) => return None,
        None => 0,
    };
    let start = from + unmarked(&whole[from..]);
    let mut end = 0;
    let at = tokens.iter().position(|token| {
        end += token.len();
        end > start
    })?;
    let candidates = steps[at]["top_logprobs"].as_array()?.iter().filter_map(|candidate| {
        Some(TokenLogProb { token: candidate["token"].as_str()?.into(), log_prob: candidate["logprob"].as_f64()? })
    });
    Some(candidates.collect::<Vec<_>>()).filter(|candidates| !candidates.is_empty())
}
