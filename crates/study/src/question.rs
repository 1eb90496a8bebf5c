//! What a study can ask, in the words that raters read. The practice examples are model-written.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Alternative, Form, Passage};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "StudyQuestion")]
pub enum Question {
    Better,
    Fit,
    Readability,
    SameReason,
    Harder,
    BetterReply,
    Strategy,
    Concept,
    Plausible,
}

/// A made-up item whose answer is plain.
pub(crate) struct Example {
    pub context: Vec<Passage>,
    pub texts: Vec<String>,
    pub class: usize,
    pub why: &'static str,
}

impl Question {
    pub const ALL: [Self; 9] = [
        Self::Better,
        Self::Fit,
        Self::Readability,
        Self::SameReason,
        Self::Harder,
        Self::BetterReply,
        Self::Strategy,
        Self::Concept,
        Self::Plausible,
    ];

    /// Its name, its check, the label of its text, and its wording.
    fn words(self) -> [&'static str; 4] {
        match self {
            Self::Better => ["better", "faithfulness", "", "Which sentence explains the recommendation better?"],
            Self::Fit => ["fit", "faithfulness", "Sentence", "Does this sentence fit this item?"],
            Self::Readability => ["readability", "faithfulness", "Sentence", "Does this sentence read well?"],
            Self::SameReason => ["same_reason", "stability", "Second sentence", "Do these two give the same reason?"],
            Self::Harder => ["harder", "recourse", "", "Whose change is harder to make, and by how much?"],
            Self::BetterReply => ["better_reply", "dialogue", "", "Which reply is better?"],
            Self::Strategy => ["strategy", "dialogue", "Reply", "Which strategy does this reply use?"],
            Self::Concept => ["concept", "concepts", "Text", "Does this text show this concept?"],
            Self::Plausible => ["plausible", "concepts", "Changed text", "How plausible is the changed text?"],
        }
    }

    pub fn name(self) -> &'static str {
        self.words()[0]
    }

    pub fn check(self) -> &'static str {
        self.words()[1]
    }

    pub(crate) fn text_label(self) -> &'static str {
        self.words()[2]
    }

    pub fn wording(self) -> &'static str {
        self.words()[3]
    }

    /// Whether its sides are systems. Those of `harder` are changes, each met in only a few pairs.
    pub fn has_subjects(self) -> bool {
        self != Self::Harder
    }

    pub fn form(self, alternatives: Vec<Alternative>) -> Form {
        match self {
            Self::Better | Self::BetterReply => Form::Pair { comparative: "better".into(), graded: false },
            Self::Harder => Form::Pair { comparative: "harder".into(), graded: true },
            Self::Fit | Self::Readability | Self::SameReason | Self::Concept => Form::YesNo,
            Self::Strategy => Form::Choice { alternatives },
            Self::Plausible => Form::Scale { low: "Very implausible".into(), high: "Very plausible".into() },
        }
    }

    pub(crate) fn example(self, form: &Form) -> Example {
        let example = |context: &[(&str, &str)], texts: &[&str], class, why| Example {
            context: context.iter().map(|&(label, text)| Passage::new(label, text)).collect(),
            texts: texts.iter().map(|&text| text.into()).collect(),
            class,
            why,
        };
        match self {
            Self::Better => example(
                &[("Recommended", "A two-person tent"), ("What led to it", "A sleeping bag\nA camping stove")],
                &["Because you liked camping gear", "Because you liked cookbooks"],
                0,
                "Both things that led to the tent are camping gear, and neither is a cookbook.",
            ),
            Self::Fit => example(
                &[("Item", "A detective novel, published in 1934")],
                &["Because you liked detective novels from the 1990s"],
                1,
                "A sentence fits only if all that it says is true of the item. Here the decade is wrong.",
            ),
            Self::Readability => example(
                &[],
                &["Because you liked of the and novels novels"],
                1,
                "Judge the wording alone, not whether it is true. This is not a sound sentence.",
            ),
            Self::SameReason => example(
                &[("First sentence", "Because you liked funny stories")],
                &["Because you often choose comedies"],
                0,
                "The words differ, but both name a taste for comedy.",
            ),
            Self::Harder => example(
                &[],
                &[
                    "Must learn a new language.\n\nFree hours a week: 2",
                    "Must read one leaflet.\n\nFree hours a week: 30",
                ],
                0,
                "Think of the effort for that very person. A has far more to do, and less time for it.",
            ),
            Self::BetterReply => example(
                &[("Conversation", "Seeker: Could you suggest something funny for tonight?")],
                &["It rained on Tuesday.", "Gladly. Do you prefer slapstick, or something drier?"],
                2,
                "B answers what was asked and moves the conversation on. A ignores it.",
            ),
            Self::Strategy => {
                let first = &form.options()[0];
                let text = format!("(A reply whose main aim is this: {}. {})", first.name, first.description);
                example(&[], &[&text], 0, "Choose the one strategy that describes the main aim of the reply.")
            }
            Self::Concept => example(
                &[("Concept", "service: good")],
                &["The soup was cold, but our waiter was quick and kind."],
                0,
                "The text need not use the concept's own words. A quick, kind waiter is good service.",
            ),
            Self::Plausible => example(
                &[
                    ("Original text", "The soup was cold, so I sent it back."),
                    ("What was changed", "food: from bad to good"),
                ],
                &["The soup was perfect, so I sent it back."],
                0,
                "A plausible text could have been written as it stands. Nobody sends soup back for being perfect.",
            ),
        }
    }
}
