//! Studies in which people rate what an audit found. Nothing here reads a file or a socket.
//!
//! A check offers a pool of [`Item`]s for each [`Question`]. [`Design::draw`] samples them and
//! deals them into slots, one for each rater. A rater sees only [`Screen`]s, which name no system,
//! and [`analyse`] sums the answers up. Internal to Whyso.

mod analysis;
mod design;
mod form;
mod item;
mod labels;
mod precision;
mod prompt;
mod question;
mod schedule;
mod screen;

pub use self::{
    analysis::{Analysis, ItemVersus, Rating, StudyFinding, analyse, corrections, rater_kappas},
    design::{Asked, Design, JudgeEstimate, Settings},
    form::{Alternative, CANNOT_TELL, Form},
    item::{Item, Passage, Pool, Side},
    labels::label_rows,
    precision::{Precision, precision},
    prompt::{prompt, read_reply},
    question::{Definition, Example, LabelRows, LabelTable, Question},
    schedule::{Purpose, Turn},
    screen::Screen,
};
