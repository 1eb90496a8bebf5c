//! What the window asks of this check, and the replies.

use std::path::PathBuf;

use serde::Serialize;
use ts_rs::TS;
use whyso_audit::Session;
use whyso_core::Choice;
use whyso_dialogue::{PLANTED, ReplyRow, SYSTEM_PROMPT, Strategy, TAXONOMIES, TurnRow};

use crate::{KIND, case, plan::DialoguePlan};

#[derive(Clone, Debug, Serialize, TS)]
pub struct DialogueChoices {
    pub blank: DialoguePlan,
    pub planted: Vec<Choice>,
    pub taxonomies: Vec<String>,
    /// What a language model is told unless its responder says otherwise.
    pub system_prompt: String,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct DialogueCase {
    pub dialogue: String,
    /// The turn that the case is.
    pub turn: usize,
    pub turns: Vec<TurnRow>,
    pub replies: Vec<ReplyRow>,
    pub responders: Vec<String>,
    pub strategies: Vec<Strategy>,
    /// Each strategy's name in plain words.
    pub readable: std::collections::BTreeMap<String, String>,
    /// Where the tags come from and how far they can be trusted, in a sentence.
    pub annotator: String,
    pub simulated: bool,
    /// The corrections that these results were made with.
    pub corrections: Vec<whyso_dialogue::Correction>,
}

pub(crate) fn choices() -> DialogueChoices {
    DialogueChoices {
        blank: DialoguePlan::default(),
        planted: PLANTED.map(|(name, description, _)| Choice::new(name, description)).into(),
        taxonomies: TAXONOMIES.map(|(name, _)| name.into()).into(),
        system_prompt: SYSTEM_PROMPT.trim().into(),
    }
}

whyso_audit::requests! {
    session: Session;
    /// The whole conversation around one turn, with every responder's replies. It needs no input file.
    DialogueCase { project: PathBuf, case: String } -> DialogueCase = {
        let (store, results) = session.results(&project, KIND.name)?;
        case::case(&store, &results, &case)?
    };
}
