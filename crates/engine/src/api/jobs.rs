//! Long work, as those who wait for it see it.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_core::Error;

use super::{Calibration, Card, CheckState, Preflight, Tuning};

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Job {
    pub id: String,
    /// What is being done now, such as "Training the VAE".
    pub stage: String,
    pub done: f64,
    /// 0 where it is not known.
    pub total: f64,
    pub seconds_left: Option<f64>,
    /// Things to read once, oldest first.
    pub notes: Vec<String>,
    /// Null while it runs.
    pub end: Option<JobEnd>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum JobEnd {
    Audited {
        project: PathBuf,
        checks: Vec<CheckState>,
        /// Of the run with its results, once it is finished.
        fingerprint: Option<String>,
    },
    Preflight {
        preflight: Preflight,
    },
    Locked {
        amendment: super::Amendment,
        /// False if just this was locked already.
        is_new: bool,
        sample: Vec<super::Probe>,
    },
    Verified {
        probes: Vec<super::Probe>,
    },
    Fetched {
        interactions: PathBuf,
        items: PathBuf,
        /// A plan that is ready to run, where the data set comes with one.
        plan: Option<PathBuf>,
    },
    Written {
        files: Vec<PathBuf>,
    },
    Calibrated {
        judge: String,
        calibration: Box<Calibration>,
    },
    JudgeTrained {
        folder: PathBuf,
        card: Box<Card>,
    },
    NarratorTuned {
        folder: PathBuf,
        tuning: Box<Tuning>,
    },
    /// With the code `cancelled` or `paused`, the work can be resumed.
    Failed {
        error: Error,
    },
}
