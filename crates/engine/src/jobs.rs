//! Long work in the background, with progress and cancel.

use std::{
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_audit::{Audited, DataFiles, Locked, Preflight};
use whyso_check_faithfulness::Tuning;
use whyso_core::{Error, ErrorCode, Probe, Progress, Result, guarded};
use whyso_judges::Calibration;
use whyso_models::JudgeCard;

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
    Audited(Audited),
    Preflight {
        preflight: Preflight,
    },
    Locked(Locked),
    Verified {
        probes: Vec<Probe>,
    },
    Fetched(DataFiles),
    Written {
        files: Vec<PathBuf>,
    },
    Calibrated {
        judge: String,
        calibration: Box<Calibration>,
    },
    JudgeTrained {
        folder: PathBuf,
        card: Box<JudgeCard>,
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

impl JobEnd {
    pub(crate) fn wrote(file: PathBuf) -> Self {
        Self::Written { files: vec![file] }
    }
}

#[derive(Default)]
pub(crate) struct Jobs(Mutex<Vec<Arc<Running>>>);

/// A job, as the work itself sees it.
pub(crate) struct Running {
    /// The project that it audits, if it is an audit.
    project: Option<PathBuf>,
    cancelled: Arc<AtomicBool>,
    state: Mutex<State>,
}

struct State {
    job: Job,
    /// When the present stage was first reported, and how far it had got by then.
    since: (Instant, u64),
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Jobs {
    /// Starts `work`. With `project`, it is that project's audit, and only one runs at a time.
    pub fn start(
        &self,
        project: Option<&Path>,
        work: impl FnOnce(&Running) -> Result<JobEnd> + Send + 'static,
    ) -> Result<Job> {
        let mut all = locked(&self.0);
        if let Some(project) = project.filter(|project| audit_among(&all, project).is_some()) {
            let message = format!("An audit is already running in {}.", project.display());
            return Err(Error::new(ErrorCode::Busy, message, "Wait for it to end, or stop it."));
        }
        let id = (all.len() + 1).to_string();
        let job = Job {
            id,
            stage: "Starting".into(),
            done: 0.0,
            total: 0.0,
            seconds_left: None,
            notes: Vec::new(),
            end: None,
        };
        let state = Mutex::new(State { job: job.clone(), since: (Instant::now(), 0) });
        let running = Arc::new(Running { project: project.map(Into::into), cancelled: Arc::default(), state });
        all.push(running.clone());
        tokio::task::spawn_blocking(move || {
            let (start, end) = (Instant::now(), guarded(|| work(&running)));
            tracing::info!(job = running.view().id, milliseconds = start.elapsed().as_millis(), error = ?end.as_ref().err().map(|error| error.code));
            let end = end.unwrap_or_else(|error| JobEnd::Failed { error });
            locked(&running.state).job.end = Some(end);
        });
        Ok(job)
    }

    pub fn state(&self, id: &str) -> Result<Job> {
        Ok(self.find(id)?.view())
    }

    pub fn cancel(&self, id: &str) -> Result<Job> {
        let running = self.find(id)?;
        running.cancelled.store(true, Ordering::Relaxed);
        Ok(running.view())
    }

    pub fn audit_of(&self, project: &Path) -> Option<Job> {
        audit_among(&locked(&self.0), project)
    }

    pub async fn shut_down(&self) {
        let all = locked(&self.0).clone();
        all.iter().for_each(|running| running.cancelled.store(true, Ordering::Relaxed));
        while all.iter().any(|running| running.view().end.is_none()) {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    }

    fn find(&self, id: &str) -> Result<Arc<Running>> {
        let found = id.parse::<usize>().ok().and_then(|number| locked(&self.0).get(number.checked_sub(1)?).cloned());
        found.ok_or_else(|| {
            Error::not_found("That job is not known; Whyso may have been restarted.", "Start it again to resume.")
        })
    }
}

fn audit_among(all: &[Arc<Running>], project: &Path) -> Option<Job> {
    let here = all.iter().filter(|running| running.project.as_deref() == Some(project));
    here.map(|running| running.view()).find(|job| job.end.is_none())
}

impl Running {
    fn view(&self) -> Job {
        locked(&self.state).job.clone()
    }
}

impl Progress for Running {
    fn report(&self, stage: &str, done: u64, total: u64) {
        let State { job, since } = &mut *locked(&self.state);
        if job.stage != stage || done < since.1 {
            tracing::info!(job = job.id, stage, total);
            job.stage = stage.into();
            *since = (Instant::now(), done);
        }
        let (seconds, steps) = (since.0.elapsed().as_secs_f64(), done - since.1);
        (job.done, job.total) = (done as f64, total as f64);
        job.seconds_left =
            (seconds > 1.0 && steps > 0 && total > done).then(|| seconds * (total - done) as f64 / steps as f64);
    }

    fn note(&self, text: &str) {
        locked(&self.state).job.notes.push(text.into());
    }

    fn cancel_flag(&self) -> Arc<AtomicBool> {
        self.cancelled.clone()
    }

    fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }
}

/// Unlike an audit, a training does not go on from where it stopped.
pub fn worded<T>(result: Result<T>) -> Result<T> {
    result.map_err(|error| match error.code {
        ErrorCode::Cancelled => {
            Error::new(error.code, "Training was stopped.", "Earlier models are as they were, and downloads are kept.")
        }
        _ => error,
    })
}
