//! Studies, as the organiser sees them and as a participant does.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_study::{Precision, Question, Screen, Settings};

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct StudiesView {
    pub studies: Vec<StudyState>,
    /// Every question that a study can ask.
    pub questions: Vec<QuestionView>,
    pub defaults: Settings,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[ts(rename = "QuestionView")]
pub struct QuestionView {
    pub question: Question,
    pub wording: String,
    pub check: String,
    /// Whether the latest run has finished that check.
    pub available: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct StudyState {
    pub name: String,
    pub questions: Vec<QuestionView>,
    pub simulated: bool,
    /// Whether new raters may join.
    pub open: bool,
    /// What follows the server's address in a participant's link.
    pub path: String,
    pub code: String,
    pub items: usize,
    /// The quota: a slot is one rater's share.
    pub slots: usize,
    /// The slots whose rater has finished and counts, and those being worked on.
    pub filled: usize,
    pub in_use: usize,
    /// The raters whose answers are analysed, imported ones included.
    pub counted: usize,
    /// It changes whenever the findings may have.
    pub revision: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct StudyView {
    pub state: StudyState,
    pub settings: Settings,
    /// One page of `all_raters`, the latest first.
    pub raters: Vec<RaterView>,
    pub all_raters: usize,
    /// What can be exported.
    pub tables: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RaterStatus {
    Rating,
    /// Not seen for too long, or gone from the kiosk. Their slot is free again, though they may still come back and finish.
    Abandoned,
    Finished,
    Imported,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct RaterView {
    pub rater: String,
    pub status: RaterStatus,
    pub answers: u32,
    pub steps: u32,
    pub checks_passed: u32,
    pub checks_failed: u32,
    pub seconds: Option<f64>,
    /// Cohen's kappa with the majority of the others.
    pub kappa: Option<f64>,
    pub excluded: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct StudyPreview {
    pub items: usize,
    pub raters: usize,
    pub precision: Precision,
    /// What can be chosen for these questions: each one's wording with its subjects, and the methods.
    pub subjects: Vec<(String, Vec<String>)>,
    pub methods: Vec<String>,
    /// What the first rater would see.
    pub screens: Vec<Screen>,
    pub notes: Vec<String>,
}

/// What an organiser can do to a study once it is made. A rater is named by pseudonym or outside id.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum StudyChange {
    Open {
        open: bool,
    },
    Code {
        code: String,
    },
    /// Null counts them again.
    Exclude {
        rater: String,
        reason: Option<String>,
    },
    DeleteRater {
        rater: String,
    },
    Delete,
}

/// A participant's request. It is all that the study server accepts.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(rename = "StudyVisit")]
pub struct Visit {
    /// A secret that the participant's browser makes up, so that even joining can safely be sent twice.
    pub token: String,
    pub prolific: Option<Prolific>,
    pub action: Action,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct Prolific {
    pub participant: String,
    pub study: Option<String>,
    pub session: Option<String>,
}

/// `turn` is that of the reply last seen. A request with an older one changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[ts(rename = "StudyAction")]
pub enum Action {
    Look,
    /// Consents.
    Join,
    /// `place` is that of the option on the screen.
    Answer {
        turn: u32,
        step: u32,
        place: u32,
        millis: u32,
    },
    Undo {
        turn: u32,
    },
    Finish,
    /// Deletes all that is stored of the participant.
    Withdraw {
        turn: Option<u32>,
    },
    /// Takes back a withdrawal that may still be on its way.
    Stay {
        turn: u32,
    },
    /// Frees the participant's slot until their next request. Their answers are kept.
    Leave,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Sitting {
    pub title: String,
    pub stage: Stage,
    /// The answer sent was not stored, since another window had moved on.
    pub overtaken: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[ts(rename = "StudyStage")]
pub enum Stage {
    Consent {
        text: String,
        steps: usize,
    },
    Unavailable {
        why: String,
    },
    /// Without a screen, every step is answered.
    Rating {
        turn: u32,
        step: u32,
        steps: usize,
        screen: Option<Screen>,
    },
    Finished {
        code: String,
        pseudonym: String,
        /// Where a participant who came from Prolific hands the code in.
        return_url: Option<String>,
    },
    Withdrawn,
}
