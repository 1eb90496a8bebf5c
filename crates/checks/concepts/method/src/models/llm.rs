//! A language model as the explained model, and what its other two roles share with that.

use std::sync::Arc;

use whyso_core::{Completion, LanguageModel, Message, Outcome, Prompt, Result, Role, Seed};
use whyso_replies::{choice, opens_with_choice};

use super::{Reader, Reading};

/// Where the options together are less likely than this, the model is not answering the question.
const LEAST_CHANCE: f64 = 0.05;
/// What an option gets that the server does not list.
const UNLISTED: f64 = 1e-4;

#[derive(Clone)]
pub struct Llm {
    pub model: Arc<dyn LanguageModel>,
    /// All that decides what it says.
    pub identity: String,
}

/// At temperature 0 and with one seed, so that the same question is one call however often it comes up.
pub(crate) fn prompt(system: &str, user: String, max_tokens: u32) -> Prompt {
    let messages =
        [(Role::System, system.into()), (Role::User, user)].map(|(role, content)| Message { role, content }).into();
    Prompt { messages, max_tokens, temperature: Some(0.0), seed: Seed::new(0), repeat: String::new(), log_probs: false }
}

impl Llm {
    /// The text of each reply, without the marks that it may be wrapped in.
    pub(crate) fn write(&self, prompts: &[Prompt]) -> Result<Vec<Outcome<String>>> {
        let bare = |Completion { text, .. }| {
            let text = text.trim_matches(|mark: char| mark.is_whitespace() || "\"`".contains(mark));
            Outcome::from_option((!text.is_empty()).then(|| text.into()), "the language model wrote nothing")
        };
        Ok(self.model.complete(prompts)?.into_iter().map(|reply| reply.completion.and_then(bare)).collect())
    }
}

/// Asks for the letter of a class, and reads each class's probability off the first token.
pub struct ZeroShot {
    pub llm: Llm,
    pub question: String,
    pub classes: Vec<String>,
}

fn letter(class: usize) -> String {
    char::from(b'A' + class as u8).into()
}

impl ZeroShot {
    pub fn prompt(&self, text: &str) -> Prompt {
        let options: Vec<String> =
            self.classes.iter().enumerate().map(|(at, class)| format!("{}. {class}", letter(at))).collect();
        let asked = format!("Text: {text}\n\n{}\n{}\n\nAnswer with one letter.", self.question, options.join("\n"));
        let system = "You classify texts. Reply with the letter of the best option, and nothing else.";
        Prompt { log_probs: true, ..prompt(system, asked, 8) }
    }

    /// "B", the class's name, or both. The reply is short, so after its letter a name may break off.
    fn class_of(&self, text: &str) -> Option<usize> {
        let bare = |text: &str| text.trim_matches(|mark: char| !mark.is_alphanumeric()).to_lowercase();
        let text = text.trim_start_matches(|mark: char| !mark.is_alphanumeric());
        let by_letter = self.classes.iter().enumerate().position(|(at, class)| {
            let name = text.strip_prefix(&letter(at)).filter(|name| !name.starts_with(char::is_alphanumeric));
            name.is_some_and(|name| bare(class).starts_with(&bare(name)))
        });
        by_letter.or_else(|| self.classes.iter().position(|class| !text.is_empty() && bare(class) == bare(text)))
    }

    /// Without log-probabilities for its answer, the class that it names is certain.
    fn chances(&self, Completion { text, log_probs }: Completion) -> Outcome<Vec<f64>> {
        let class_of = |text: &str| self.class_of(text);
        let found: Vec<(usize, f64)> = match log_probs.filter(|_| opens_with_choice(&text, class_of)) {
            Some(tokens) => tokens.iter().filter_map(|one| Some((class_of(&one.token)?, one.log_prob.exp()))).collect(),
            None => choice(&text, class_of).map(|class| (class, 1.0)).into_iter().collect(),
        };
        if found.iter().map(|(_, chance)| chance).sum::<f64>() < LEAST_CHANCE {
            return Outcome::unscored("the language model's reply is none of the classes");
        }
        let of = |class| found.iter().filter(|found| found.0 == class).map(|found| found.1).sum::<f64>().max(UNLISTED);
        let total: f64 = (0..self.classes.len()).map(of).sum();
        Outcome::Scored((0..self.classes.len()).map(|class| of(class) / total).collect())
    }
}

impl Reader for ZeroShot {
    fn identity(&self) -> String {
        format!("zero-shot 2 {} {:?}", self.llm.identity, self.prompt("").messages)
    }

    fn read(&self, texts: &[&str]) -> Result<Vec<Outcome<Reading>>> {
        let replies = self.llm.model.complete(&texts.iter().map(|text| self.prompt(text)).collect::<Vec<_>>())?;
        let reading = |chances| Reading { chances: vec![chances], states: Vec::new() };
        Ok(replies.into_iter().map(|reply| reply.completion.and_then(|said| self.chances(said)).map(reading)).collect())
    }
}
