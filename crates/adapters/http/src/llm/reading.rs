//! What a reply is worth. A status of 200 proves little: the prompt may have been cut, or the
//! model may have spent all its tokens thinking.

use serde_json::Value;
use whyso_core::{Outcome, Prompt, TokenLogProb};

use super::dialect::Parts;
use crate::{caller::Reading, exchange::Answer};

const TOO_LONG: &str = "the prompt does not fit the model's context";
const FILTERED: &str = "the server's content filter blocked it";
const ONLY_THOUGHT: &str = "the model thought but gave no answer; raise reasoning_tokens";
const THINK_TAGS: [(&str, &str); 2] = [("<think>", "</think>"), ("<thinking>", "</thinking>")];
/// No model has so small a context, so a lesser count is a server's placeholder.
const LEAST_REAL_COUNT: u32 = 32;

pub(super) fn read(parts: &Parts<'_>, prompt: &Prompt, window: Option<u32>) -> Reading {
    let count = |tokens: &Value| tokens.as_u64().and_then(|tokens| u32::try_from(tokens).ok());
    let prompt_tokens = count(parts.prompt_tokens);
    let text = match prompt_tokens {
        Some(seen) if was_cut(prompt, seen, window) => Outcome::unscored("the server cut the prompt short"),
        _ => answer(parts, prompt),
    };
    Reading {
        log_probs: text.value().filter(|_| prompt.log_probs).and_then(|_| first_token(parts.log_probs)),
        text,
        model: parts.model.as_str().map(String::from),
        prompt_tokens,
        reply_tokens: count(parts.reply_tokens),
    }
}

/// The reason, if this error is about the one prompt and so would come again.
pub(super) fn refusal(answer: &Answer) -> Option<&'static str> {
    let body = answer.body.to_lowercase().replace('_', " ");
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| body.contains(phrase));
    let too_long = ["context length", "context size", "context window", "prompt is too long", "prompt too long"];
    match answer.status.as_u16() {
        413 => Some(TOO_LONG),
        400 | 422 | 500 if says(&too_long) => Some(TOO_LONG),
        400 | 422 if says(&["content filter", "content policy", "content management policy", "usage policy"]) => {
            Some(FILTERED)
        }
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

fn answer(parts: &Parts<'_>, prompt: &Prompt) -> Outcome<String> {
    let has = |field: &str| parts.message[field].as_str().is_some_and(|text| !text.trim().is_empty());
    let content = match &parts.message["content"] {
        Value::Array(pieces) => pieces.iter().filter_map(|piece| piece["text"].as_str()).collect(),
        content => content.as_str().unwrap_or_default().to_owned(),
    };
    let Some(text) = after_thinking(&content).map(str::trim) else { return Outcome::unscored(ONLY_THOUGHT) };
    let thought = text != content.trim()
        || parts.hidden_tokens.as_u64().is_some_and(|tokens| tokens > 0)
        || ["reasoning", "reasoning_content", "thinking"].into_iter().any(has);
    Outcome::unscored(match parts.finish.as_str() {
        Some("content_filter") => FILTERED,
        _ if has("refusal") => "the model refused to answer",
        _ if text.is_empty() && thought => ONLY_THOUGHT,
        _ if text.is_empty() => "the reply was empty",
        Some("length") if !prompt.log_probs => "the reply was cut off at its token limit",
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
fn first_token(log_probs: &Value) -> Option<Vec<TokenLogProb>> {
    let steps = log_probs.as_array()?;
    let tokens: Vec<&str> = steps.iter().map(|step| step["token"].as_str().unwrap_or_default()).collect();
    let whole = tokens.concat();
    let start = whole.len() - after_thinking(&whole)?.trim_start_matches(|c: char| !c.is_alphanumeric()).len();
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
