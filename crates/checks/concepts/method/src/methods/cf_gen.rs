//! Counterfactual generation (Gat et al. 2024): a language model edits the text, and the explained model
//! reads the edit. The four prompts tell it more and more of the graph.

use std::sync::Arc;

use whyso_core::{Outcome, Prompt, Result, Seed};
use whyso_learn::linear::less;

use super::{Estimate, Estimates, Explainer, Guess, Method, Question};
use crate::{
    graph::{Change, Graph},
    models::{Llm, Reader, prompt, read_one},
};

const SYSTEM: &str =
    "You edit texts. Change as little as you can, keep the voice, and reply with the edited text alone.";

pub(super) struct Editor {
    pub method: Method,
    pub llm: Llm,
    pub graph: Graph,
    pub model: Arc<dyn Reader>,
}

impl Editor {
    fn prompt(&self, text: &str, Change { concept, from, to }: Change) -> Prompt {
        let (graph, values) = (&self.graph, &self.graph.nodes[concept].values);
        let descendants = graph.descendants(concept);
        let sentence = |start: &str, holds: &dyn Fn(&usize) -> bool| {
            let names: Vec<String> = graph.concepts().filter(holds).map(|other| graph.words(other)).collect();
            if names.is_empty() { String::new() } else { format!(" {start}: {}.", names.join(", ")) }
        };
        let held =
            || sentence("Keep these exactly as they are", &|other| *other != concept && !descendants.contains(other));
        let guidance = match self.method {
            Method::CfGenConcepts => sentence("The text speaks of these, which may depend on each other", &|_| true),
            Method::CfGenConfounders => held(),
            Method::CfGenMediators => {
                held()
                    + &sentence("These follow from it, so change them as they would change", &|other| {
                        descendants.contains(other)
                    })
            }
            _ => String::new(),
        };
        let (name, from, to) = (graph.words(concept), &values[from], &values[to]);
        let asked =
            format!("Text: {text}\n\nRewrite the text so that its {name} is \"{to}\" instead of \"{from}\".{guidance}");
        prompt(SYSTEM, asked, 100 + text.len() as u32 / 2)
    }
}

impl Explainer for Editor {
    fn explain(&self, question: &Question<'_>, _: &Guess, _: Seed) -> Result<Estimates> {
        let prompts: Vec<_> = question.changes.iter().map(|&change| self.prompt(question.text, change)).collect();
        let estimate = |edit: Outcome<String>| match edit {
            Outcome::Unscored(reason) | Outcome::NotApplicable(reason) => Ok(Outcome::Unscored(reason)),
            Outcome::Scored(edit) => Ok(read_one(&*self.model, &edit)?.map(|reading| Estimate {
                effect: less(&reading.chances[0], &question.reading.chances[0]),
                evidence: Some(edit),
            })),
        };
        self.llm.write(&prompts)?.into_iter().map(estimate).collect()
    }
}
