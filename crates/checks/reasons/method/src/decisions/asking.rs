//! Samples a live language model's answers and rationales.

use std::sync::Arc;

use whyso_core::{LanguageModel, Message, Prompt, Reply, Result, Role, Seed};
use whyso_narrators::tokens;

use super::{Counts, PromptCase};
use crate::reading::Statement;

pub struct Asker {
    pub model: Arc<dyn LanguageModel>,
    /// The answers that it may give.
    pub options: Vec<String>,
    /// How often each prompt is asked.
    pub samples: usize,
    pub max_tokens: u32,
    pub system_prompt: Option<String>,
    /// A second turn that asks for the reasons. Without one they are taken from the reply itself.
    pub why: Option<String>,
}

impl Asker {
    pub fn prompt(&self, text: &str, sample: usize, seed: Seed) -> Prompt {
        let system = self.system_prompt.iter().map(|content| Message { role: Role::System, content: content.clone() });
        let messages = system.chain([Message { role: Role::User, content: text.into() }]).collect();
        Prompt {
            messages,
            max_tokens: self.max_tokens,
            temperature: None,
            seed,
            repeat: format!("sample {sample}"),
            log_probs: false,
        }
    }

    fn ask<'a>(&self, texts: impl IntoIterator<Item = &'a String>, seed: Seed) -> Result<Vec<Reply>> {
        let prompts =
            texts.into_iter().flat_map(|text| (0..self.samples).map(move |sample| self.prompt(text, sample, seed)));
        self.model.complete(&Vec::from_iter(prompts))
    }

    /// The original's answers, and then each edit's. A reply that gives none of the options is not counted.
    pub(super) fn counts(&self, case: &PromptCase, seed: Seed) -> Result<Vec<Counts>> {
        let replies = self.ask([&case.text].into_iter().chain(case.edits.iter().map(|edit| &edit.text)), seed)?;
        let count = |replies: &[Reply]| {
            let mut counts = Counts::new();
            for answer in replies.iter().filter_map(|reply| answer_in(&self.options, &reply.completion.value()?.text)) {
                *counts.entry(self.options[answer].clone()).or_default() += 1.0;
            }
            counts
        };
        Ok(replies.chunks(self.samples).map(count).collect())
    }

    /// The calls for the answers are stored, so these cost nothing more unless there is a second turn.
    pub(super) fn rationales(&self, case: &PromptCase, seed: Seed) -> Result<Vec<Statement>> {
        let mut statements = Vec::new();
        for (sample, mut reply) in self.ask([&case.text], seed)?.into_iter().enumerate() {
            let mut calls = vec![reply.call.clone()];
            if let Some((why, answer)) = self.why.as_ref().zip(reply.completion.value()) {
                let mut prompt = self.prompt(&case.text, sample, seed);
                prompt.messages.extend(
                    [(Role::Assistant, &answer.text), (Role::User, why)]
                        .map(|(role, content)| Message { role, content: content.clone() }),
                );
                reply = self.model.complete(&[prompt])?.remove(0);
                calls.push(reply.call.clone());
            }
            statements.push(Statement {
                text: reply.completion.value().map(|said| said.text.clone()),
                calls,
                ..Statement::default()
            });
        }
        Ok(statements)
    }
}

/// The option that the reply states as its answer, or else the only one that it mentions, as in "denied" for "deny".
pub fn answer_in(options: &[String], reply: &str) -> Option<usize> {
    let words = |text: &str| Vec::from_iter(tokens(text).into_iter().map(|token| token.word));
    let options: Vec<Vec<String>> = options.iter().map(|option| words(option)).collect();
    let is_form_of = |word: &String, option: &String| {
        let stem = option.trim_end_matches(['e', 'y']);
        word == option
            || (option.len() > 3
                && word.strip_prefix(stem).is_some_and(|end| ["ed", "ied", "al", "ial", "s", "es"].contains(&end)))
    };
    let is = |said: &[String], option: &[String]| {
        said.len() == option.len() && said.iter().zip(option).all(|(word, option)| is_form_of(word, option))
    };
    let option = |phrase: &str| options.iter().position(|option| is(&words(phrase), option));
    if options.iter().any(|option| option.concat().chars().count() < 2) {
        return whyso_replies::conclusion(reply, option);
    }
    whyso_replies::choice(reply, option).or_else(|| {
        let said = words(reply);
        let mentions = (0..said.len()).filter_map(|at| {
            Some((
                at,
                options.iter().position(|option| said.get(at..at + option.len()).is_some_and(|own| is(own, option)))?,
            ))
        });
        let is_denied = |at: usize| {
            said[at.saturating_sub(3)..at]
                .iter()
                .any(|word| ["not", "cannot", "cant", "wont", "unable", "never", "shouldnt"].contains(&word.as_str()))
        };
        let mentions: Vec<(usize, usize)> = mentions.collect();
        let &(_, first) = mentions.first()?;
        let are_all = |denied: bool| mentions.iter().all(|&(at, option)| option == first && is_denied(at) == denied);
        are_all(false).then_some(first).or_else(|| (options.len() == 2 && are_all(true)).then(|| 1 - first))
    })
}
