//! Puts a rater's screen to a language model, and reads which option it chose.

use whyso_core::{Message, Outcome, Prompt, Role, Seed};
use whyso_replies::choice;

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

/// The place of the one option that the reply gives.
pub fn read_reply(screen: &Screen, reply: &str) -> Outcome<usize> {
    let words = |text: &str| -> Vec<String> {
        let text = text.to_lowercase().replace(['\'', '’'], "").replace("cannot", "cant");
        text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(Into::into).collect()
    };
    let names: Vec<_> = screen.options.iter().map(|option| words(&option.label)).collect();
    let option = |text: &str| {
        let said = words(text);
        // A bare "A" will do for "A is better".
        let is_letter = text.chars().count() == 1 && said.len() == 1;
        let mut begun = (0..names.len()).filter(|&at| is_letter && names[at].starts_with(&said));
        names.iter().position(|name| *name == said).or_else(|| begun.next().filter(|_| begun.next().is_none()))
    };
    Outcome::from_option(choice(reply, option), "the reply names no single option")
}
