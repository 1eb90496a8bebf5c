//! A language model as narrator, in two forms. Given the attributes of up to 20 items of a removal
//! set and 20 others, it completes "Because you watched …" in at most 8 words (Cahlik, Mohammadi,
//! Alves, Kordik and Zangerle 2026). Given just the history and the recommended item, it explains
//! freely (RobustExplain, 2026).

use std::sync::Arc;

use whyso_core::{
    Brief, Catalogue, Event, Item, LanguageModel, Message, Narration, Narrator, Outcome, Prompt, Result, Role, Seed,
};

use super::{Estimate, Prompts, items, sentence, template::Template};

/// Of causes, of others, and of the latest events.
const MOST_ITEMS: usize = 20;
const RETRIES: usize = 2;

pub struct LlmNarrator {
    model: Arc<dyn LanguageModel>,
    catalogue: Arc<Catalogue>,
    template: Template,
    form: Form,
}

#[derive(Clone, Copy)]
enum Form {
    Causes,
    History,
}

impl LlmNarrator {
    pub fn from_causes(model: Arc<dyn LanguageModel>, catalogue: Arc<Catalogue>, prompts: &Prompts) -> Self {
        Self { model, catalogue, template: prompts.narrate.clone(), form: Form::Causes }
    }

    /// It reads neither `causes` nor `others`, and so needs no removal set.
    pub fn from_history(model: Arc<dyn LanguageModel>, catalogue: Arc<Catalogue>, prompts: &Prompts) -> Self {
        Self { model, catalogue, template: prompts.narrate_history.clone(), form: Form::History }
    }

    /// What the model would be asked, with no call made. A change to a history reached the prompt
    /// if `messages` differ.
    pub fn prompt(&self, brief: &Brief<'_>) -> Outcome<Prompt> {
        let catalogue = &*self.catalogue;
        let list = |items: &[Item]| {
            let known = items.iter().filter_map(|&item| items::unblanked(catalogue, item, &brief.blanked));
            known.take(MOST_ITEMS).collect::<Vec<_>>().join("\n")
        };
        let (values, max_tokens) = match self.form {
            Form::Causes => {
                let (causes, others) = (list(&brief.causes), list(&brief.others));
                if causes.is_empty() {
                    return Outcome::unscored("no item of the set has attributes");
                }
                ([("causes", causes), ("others", if others.is_empty() { "(none)".into() } else { others })], 64)
            }
            Form::History if brief.history.is_empty() => return Outcome::unscored("the history is empty"),
            Form::History => {
                let latest = &brief.history[brief.history.len().saturating_sub(MOST_ITEMS)..];
                let events: Vec<String> =
                    latest.iter().map(|event| items::event(catalogue, event, &brief.blanked)).collect();
                ([("history", events.join("\n")), ("item", items::titled(catalogue, brief.target, &[]))], 200)
            }
        };
        let values = values.each_ref().map(|(name, text)| (*name, text.as_str()));
        let (messages, repeat) = (items::fill(&self.template, catalogue, &values), brief.repeat.clone());
        Outcome::Scored(Prompt { messages, max_tokens, temperature: None, seed: brief.seed, repeat, log_probs: false })
    }

    /// For one narration from full lists, which is the most that one takes.
    pub fn estimate(&self) -> Estimate {
        let items = items::spread(&self.catalogue, MOST_ITEMS);
        let history: Vec<_> = items.iter().map(|&item| Event { item, rating: Some(4.0), time: Some(0) }).collect();
        let (causes, others, repeat, seed) = (items.clone(), items, String::new(), Seed::new(0));
        let brief = Brief { user: "", target: 0, history: &history, causes, others, blanked: Vec::new(), repeat, seed };
        let usual_reply = if self.uses_causes() { 14 } else { 50 };
        self.prompt(&brief).value().map(|prompt| Estimate::of(prompt, usual_reply)).unwrap_or_default()
    }

    fn read(&self, reply: &str) -> Outcome<String> {
        match self.form {
            Form::Causes => sentence::completion(reply, &self.catalogue.wording.verb),
            Form::History => sentence::passage(reply),
        }
    }

    /// The same prompt again would, at temperature 0, get the same reply; so the model is shown its fault.
    fn corrected(&self, mut prompt: Prompt, reply: &str) -> Prompt {
        let verb = &self.catalogue.wording.verb;
        let correction = match self.form {
            Form::Causes => format!(
                "Answer with one plain sentence and nothing else: \"Because you {verb}\" and at most 8 more words."
            ),
            Form::History => "Answer with the explanation alone, in plain text.".into(),
        };
        prompt.messages.push(Message { role: Role::Assistant, content: reply.into() });
        prompt.messages.push(Message { role: Role::User, content: correction });
        prompt
    }
}

impl Narrator for LlmNarrator {
    fn narrate(&self, briefs: &[Brief<'_>]) -> Result<Vec<Narration>> {
        let (mut narrations, mut open) = (Vec::new(), Vec::new());
        for (at, brief) in briefs.iter().enumerate() {
            let text = self.prompt(brief).and_then(|prompt| {
                open.push((at, prompt));
                Outcome::unscored("the model gave no reply")
            });
            narrations.push(Narration { text, calls: Vec::new() });
        }
        for _ in 0..=RETRIES {
            if open.is_empty() {
                break;
            }
            let (places, prompts): (Vec<usize>, Vec<Prompt>) = open.drain(..).unzip();
            let replies = self.model.complete(&prompts)?;
            for ((at, prompt), reply) in places.into_iter().zip(prompts).zip(replies) {
                narrations[at].calls.push(reply.call);
                narrations[at].text = reply.completion.and_then(|completion| {
                    let text = self.read(&completion.text);
                    if text.value().is_none() {
                        open.push((at, self.corrected(prompt, &completion.text)));
                    }
                    text
                });
            }
        }
        Ok(narrations)
    }

    fn is_cheap(&self) -> bool {
        false
    }

    fn uses_causes(&self) -> bool {
        matches!(self.form, Form::Causes)
    }

    fn shown(&self, brief: &Brief<'_>) -> String {
        format!("{:?}", self.prompt(brief).map(|prompt| prompt.messages))
    }
}
