//! Judges: training one on people's labels, and measuring how well any agrees with them.

mod calibrate;
mod judge;
mod label_file;
mod listing;

pub use self::{
    calibrate::{calibrate, calibration_findings},
    judge::{JudgeTraining, train_judge},
    listing::{JudgeView, list_judges},
};
