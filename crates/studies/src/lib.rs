//! Human studies: drawing one from a run, receiving its raters, and reading their answers back.

mod asking;
mod chapter;
mod handouts;
mod import;
mod making;
mod metrics;
mod organising;
mod page;
mod reception;
mod sitting;
mod tables;
mod views;

pub use self::{
    asking::ask_model,
    chapter::chapter,
    handouts::keep_labels,
    import::import,
    making::{create, preview},
    organising::{change, list, state_of, view},
    page::{correction_sections, page},
    reception::Reception,
    sitting::{receive, visit},
    tables::{export_study, export_study_to_file},
    views::{Action, Sitting, Stage, StudiesView, StudyChange, StudyPreview, StudyState, StudyView, Visit},
};
