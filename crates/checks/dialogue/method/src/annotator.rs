//! Who names a text's strategy.

use std::sync::Arc;

use whyso_core::{LanguageModel, Message, Outcome, Prompt, Result, Role, Seed};
use whyso_replies::choice;

use crate::Taxonomy;

const INSTRUCTIONS: &str = include_str!("../../../../../assets/prompts/strategy.txt");

/// Gives a row of numbers for each text.
pub type TextModel = Box<dyn Fn(&[&str]) -> Result<Vec<Vec<f32>>> + Send + Sync>;

pub enum Annotator {
    /// The labels in the files themselves.
    People,
    /// The classifier, on words alone.
    TfIdf,
    /// The classifier, on words and these embeddings.
    Encoder(TextModel),
    /// A model trained elsewhere. It gives a logit for each strategy, in the taxonomy's order.
    FineTuned(TextModel),
    /// A language model that is shown the taxonomy and examples.
    Llm(Arc<dyn LanguageModel>),
}

/// The chance of each strategy.
pub(crate) type Chances = Outcome<Vec<f64>>;

pub(crate) fn by_logits(model: &TextModel, texts: &[&str]) -> Result<Vec<Chances>> {
    let softmax = |logits: Vec<f32>| {
        let greatest = logits.iter().copied().fold(f32::NEG_INFINITY, f32::max);
        let odds: Vec<f64> = logits.iter().map(|logit| f64::from(logit - greatest).exp()).collect();
        let total: f64 = odds.iter().sum();
        let chances = total.is_finite().then(|| odds.iter().map(|odds| odds / total).collect());
        Outcome::from_option(chances, "the annotator's answer is no number")
    };
    Ok(model(texts)?.into_iter().map(softmax).collect())
}

/// The part that does not change comes first, so that a server can cache it. It asks at temperature
/// 0 with one seed, so that the same text always gets the same tag.
pub(crate) fn prompt(taxonomy: &Taxonomy, examples: &[(String, usize)], text: &str) -> Prompt {
    let listed: Vec<String> =
        taxonomy.0.iter().map(|strategy| format!("{}: {}", strategy.name, strategy.description)).collect();
    let message = |role: Role, content: &str| Message { role, content: content.into() };
    let mut messages = vec![message(Role::System, &INSTRUCTIONS.trim().replace("{strategies}", &listed.join("\n")))];
    for (example, label) in examples {
        messages.extend([message(Role::User, example), message(Role::Assistant, taxonomy.name(*label))]);
    }
    messages.push(message(Role::User, text));
    let (temperature, seed) = (Some(0.0), Seed::new(0));
    Prompt { messages, max_tokens: 24, temperature, seed, repeat: String::new(), log_probs: false }
}

pub(crate) fn by_asking(
    model: &dyn LanguageModel,
    taxonomy: &Taxonomy,
    examples: &[(String, usize)],
    texts: &[&str],
) -> Result<Vec<Chances>> {
    let prompts: Vec<Prompt> = texts.iter().map(|text| prompt(taxonomy, examples, text)).collect();
    let certain = |named: usize| (0..taxonomy.0.len()).map(|place| f64::from(place == named)).collect();
    let read = |text: &str| {
        let named = choice(text, |name| taxonomy.place(name));
        Outcome::from_option(named.map(certain), "the annotator named no one strategy")
    };
    let replies = model.complete(&prompts)?;
    Ok(replies.into_iter().map(|reply| reply.completion.and_then(|answer| read(&answer.text))).collect())
}
