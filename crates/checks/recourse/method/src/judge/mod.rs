//! A language model as judge of which of two changes is harder (Kenny, Anzagira, Bewley, Lecue
//! and Veloso). The standard prompt states the four principles; a custom one adds the user's wishes.

mod trial;
mod verdict;

use std::sync::Arc;

use whyso_core::{Grading, Judged, LanguageModel, Message, Outcome, Progress, Prompt, Reply, Result, Role, Seed};
use whyso_stats::BothOrders;

pub(crate) use self::trial::{VARIANTS, trial};

const TASK: &str = include_str!("../../../../../../assets/recourse/task.txt");
const PRINCIPLES: &str = include_str!("../../../../../../assets/recourse/principles.txt");
const REASONED: &str =
    "Reason in a few sentences. Then end with one line: \"Answer: A\", \"Answer: B\" or \"Answer: equal\".";
const BARE: &str = "Reply with one word: A, B or equal.";
/// Pairs asked between one report of progress and the next.
const BATCH: usize = 8;

/// One side of a question, in words.
#[derive(Clone, Debug, PartialEq)]
pub struct Task {
    pub profile: String,
    pub change: String,
}

#[derive(Clone)]
pub struct PairJudge {
    pub model: Arc<dyn LanguageModel>,
    /// It writes its reasons before it answers.
    pub reasoning: bool,
    pub principles: bool,
    /// The user's own wishes, in words.
    pub custom: String,
    /// Without reasoning, the answer can be read from the chances of "A" and "B".
    pub grading: Grading,
}

impl PairJudge {
    /// The part of the prompt that never changes. It comes first, so that a server can cache it.
    pub fn instructions(&self) -> String {
        let form = if self.reasoning { REASONED } else { BARE };
        let parts = [TASK, if self.principles { PRINCIPLES } else { "" }, &self.custom, form];
        parts.map(str::trim).into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
    }

    fn by_margin(&self) -> bool {
        self.grading == Grading::Margin && !self.reasoning
    }

    pub fn prompt(&self, a: &Task, b: &Task) -> Prompt {
        let [a, b] = [a, b].map(|Task { profile, change }| format!("({profile}) must {change}"));
        let question = format!("A {a}.\nB {b}.\nWho has the harder task?");
        let messages = [(Role::System, self.instructions()), (Role::User, question)];
        let bare_tokens = if self.by_margin() { 1 } else { 12 };
        Prompt {
            messages: messages.map(|(role, content)| Message { role, content }).into(),
            max_tokens: if self.reasoning { 500 } else { bare_tokens },
            temperature: Some(0.0),
            seed: Seed::new(0),
            repeat: String::new(),
            log_probs: self.by_margin(),
        }
    }

    /// Asks each pair in both orders. An outcome of 1 says that the first task is the harder.
    pub fn compare(
        &self,
        pairs: &[[Task; 2]],
        stage: &str,
        progress: &dyn Progress,
    ) -> Result<Vec<Judged<BothOrders>>> {
        let mut judged = Vec::new();
        for batch in pairs.chunks(BATCH) {
            progress.step(stage, judged.len() as u64, pairs.len() as u64)?;
            let prompts: Vec<Prompt> = batch.iter().flat_map(|[a, b]| [self.prompt(a, b), self.prompt(b, a)]).collect();
            judged.extend(self.model.complete(&prompts)?.chunks(2).map(|replies| Judged {
                score: self.read(&replies[0], &replies[1]),
                calls: replies.iter().map(|reply| reply.call.clone()).collect(),
            }));
        }
        Ok(judged)
    }

    fn read(&self, forward: &Reply, backward: &Reply) -> Outcome<BothOrders> {
        let completions = [forward, backward].map(|reply| reply.completion.as_ref());
        if !self.by_margin() {
            let [forward, backward] = completions.map(|completion| completion.and_then(verdict::written));
            return BothOrders::of(forward, backward);
        }
        // A small model names one place whatever stands in it. That bias cancels between the two margins.
        let [forward, backward] = completions.map(|completion| completion.and_then(verdict::likeliest));
        let lead = forward.value().zip(backward.value()).map_or(0.0, |(forward, backward)| forward.1 - backward.1);
        BothOrders::of(forward.map(|read| read.0), backward.map(|read| read.0)).map(|both| BothOrders {
            outcome: if both.ties == 1.0 || lead == 0.0 { 0.5 } else { f64::from(lead > 0.0) },
            ..both
        })
    }
}
