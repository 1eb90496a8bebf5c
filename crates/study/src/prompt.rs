//! Puts a rater's screen to a language model, and reads which option it chose.

use whyso_core::{Message, Outcome, Prompt, Role, Seed};

use crate::{Passage, Screen};

const INSTRUCTIONS: &str = "You are a participant in a study. Read the texts, then answer the question. \
    Reply with exactly one of the options, word for word, and nothing else.";

/// A model's samples stand in for different people, so it is asked at its own distribution.
const TEMPERATURE: f64 = 1.0;

/// `repeat` tells the samples of one screen apart.
pub fn prompt(screen: &Screen, repeat: usize) -> Prompt {
    let passage = |Passage { label, text }: &Passage| format!("{label}: {text}");
    let option =
        |option: &Passage| format!("- {}", if option.text.is_empty() { option.label.clone() } else { passage(option) });
    let read: Vec<String> = screen.context.iter().chain(&screen.texts).map(passage).collect();
    let options: Vec<String> = screen.options.iter().map(option).collect();
    let question = format!("{}\n\n{}\nOptions:\n{}", read.join("\n\n"), screen.wording, options.join("\n"));
    Prompt {
        seed: Seed::new(0).child(&question),
        messages: vec![
            Message { role: Role::System, content: INSTRUCTIONS.into() },
            Message { role: Role::User, content: question },
        ],
        max_tokens: 120,
        temperature: Some(TEMPERATURE),
        repeat: format!("rater {repeat}"),
        log_probs: false,
    }
}

/// The place of the one option that the reply names.
pub fn read_reply(screen: &Screen, reply: &str) -> Outcome<usize> {
    let words = |text: &str| {
        let text = text.to_lowercase().replace(['\'', '’'], "").replace("cannot", "cant");
        format!(
            " {} ",
            text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
        )
    };
    // "No" is the answer only where it ends a clause, and not in "no doubt" or "no way to tell".
    let ends_clause = |c: char| !c.is_alphanumeric() && !" -'’".contains(c);
    let says_no = reply.replace(" -", ".").split(ends_clause).any(|clause| words(clause).ends_with(" no "));
    let reply = words(reply);
    let reply = reply.strip_prefix(" answer").unwrap_or(&reply);
    let names: Vec<String> = screen.options.iter().map(|option| words(&option.label)).collect();
    let among = |wanted: &dyn Fn(&str) -> bool| (0..names.len()).filter(|&at| wanted(&names[at])).collect::<Vec<_>>();
    let is_said = |name: &str| if name == " no " { says_no } else { reply.contains(name) };
    let is_part = |name: &str| names.iter().any(|longer| longer != name && longer.contains(name) && is_said(longer));
    let named = among(&|name| is_said(name) && !is_part(name));
    // A bare "A" will do for "A is better".
    let found = if named.is_empty() { among(&|name| name.starts_with(reply)) } else { named };
    Outcome::from_option((found.len() == 1).then(|| found[0]), "the reply names no single option")
}
