//! What is known of how well a judge agrees with people: from its own card, and from the
//! calibrations kept in a project. Those are filed under all that decides the judge's verdicts, so a
//! changed prompt or model starts again from nothing.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use whyso_core::{
    Error, Result, Unit, Verdict,
    words::{count, estimate, figure},
};
use whyso_judges::{Calibration, Task};
use whyso_project::{Store, paths};
use whyso_report::Block;

const FOLDER: &str = Store::CALIBRATIONS;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    pub identity: String,
    /// At most one for each task.
    pub calibrations: Vec<Calibration>,
}

/// By the name that findings give each judge.
pub type Standings = BTreeMap<String, Standing>;

/// A calibration as a project keeps it.
#[derive(Serialize, Deserialize)]
struct Kept {
    #[serde(flatten)]
    calibration: Calibration,
    labels_sha256: Option<String>,
}

/// Changes whenever a calibration is kept in the project.
pub fn calibrations_revision(project: &Path) -> String {
    paths::sha256(&project.join(FOLDER)).unwrap_or_default()
}

impl Standing {
    fn path(&self, project: &Path, task: Task) -> PathBuf {
        let identity: String = self.identity.chars().filter(char::is_ascii_alphanumeric).take(24).collect();
        project.join(FOLDER).join(format!("{identity}-{}.json", task.name()))
    }

    pub fn keep(&self, store: &Store, calibration: &Calibration, labels: &Path) -> Result<()> {
        let kept = Kept { calibration: calibration.clone(), labels_sha256: Some(paths::sha256(labels)?) };
        let json = serde_json::to_vec_pretty(&kept).map_err(Error::internal)?;
        store.keep_calibration(&self.path(store.folder(), calibration.task), &json)
    }

    /// The project's calibrations take the place of the card's, being of the user's own choosing. One
    /// on labels that a study has revoked is passed over.
    pub fn add_kept(&mut self, store: &Store) -> Result<()> {
        let (project, revoked) = (store.folder(), store.revoked_handouts()?);
        let kept = |task| {
            let Kept { calibration, labels_sha256 } =
                serde_json::from_slice(&fs::read(self.path(project, task)).ok()?).ok()?;
            let in_project = || paths::sha256(&project.join(Store::LABELS).join(&calibration.labels)).ok();
            let sha256 = labels_sha256.or_else(in_project).unwrap_or_default();
            revoked.iter().all(|handout| handout.sha256 != sha256).then_some(calibration)
        };
        self.calibrations = Task::ALL.into_iter().filter_map(|task| kept(task).or(self.of(task).cloned())).collect();
        Ok(())
    }

    pub fn of(&self, task: Task) -> Option<&Calibration> {
        self.calibrations.iter().find(|calibration| calibration.task == task)
    }

    pub fn sentence(&self, judge: &str) -> String {
        if self.calibrations.is_empty() {
            return format!(
                "Nobody knows how well the judge “{judge}” agrees with people: it has not been calibrated here."
            );
        }
        let part = |task: Task| {
            let Some(Calibration { agreement, labels, .. }) = self.of(task) else {
                return format!("On {}, nobody knows how well it agrees with people.", task.noun());
            };
            let kappa = agreement.kappa.estimate.map(|kappa| format!(", kappa {}", figure(kappa, Unit::Score)));
            let abstained = match agreement.accuracy.unscored {
                0 => String::new(),
                rows => format!(", and abstained on {} more", count(rows)),
            };
            format!(
                "On {}, the judge “{judge}” agrees with people in {} of {} labels in {labels}{}{abstained}.",
                task.noun(),
                estimate(&agreement.accuracy, Unit::Rate),
                count(agreement.accuracy.scored),
                kappa.unwrap_or_default()
            )
        };
        let mut tasks = Task::ALL;
        tasks.sort_by_key(|&task| self.of(task).is_none());
        tasks.map(part).join(" ")
    }

    /// It warns unless the judge is known to beat chance on fit, on which most findings rest.
    pub fn note(&self, judge: &str) -> Block {
        let beats_chance = self.of(Task::Match).is_some_and(|calibration| {
            let kappa = &calibration.agreement.kappa;
            kappa.low.or(kappa.estimate) > Some(0.0)
        });
        Block::Note {
            verdict: if beats_chance { Verdict::Neutral } else { Verdict::Warning },
            text: self.sentence(judge),
        }
    }
}
