//! Any page by its name, so that it can be laid out and one of its blocks saved.

use std::path::Path;

use serde::Deserialize;
use ts_rs::TS;
use whyso_audit::Session;
use whyso_core::Result;
use whyso_report::{Lens, Page};

use crate::{Against, Over, compare_runs, compare_subjects, compare_systems, trend};

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum PageName {
    Compare {
        check: String,
        role: String,
        reference: Option<String>,
        lens: Lens,
    },
    Runs {
        check: String,
        against: Against,
        figure: usize,
    },
    Systems {
        against: Against,
    },
    Trend {
        check: String,
        metric: Option<String>,
        over: Option<Over>,
    },
    #[serde(untagged)]
    OfRun(whyso_audit::PageName),
}

pub fn page(session: &Session, project: &Path, name: &PageName) -> Result<Page> {
    Ok(match name {
        PageName::Compare { check, role, reference, lens } => {
            compare_subjects(&session.results(project, check)?.1, role, reference.as_deref(), lens)?.page
        }
        PageName::Runs { check, against, figure } => compare_runs(session, project, check, against, *figure)?.page,
        PageName::Systems { against } => compare_systems(session, project, against)?.page,
        PageName::Trend { check, metric, over } => trend(session, project, check, metric.as_deref(), *over)?.page,
        PageName::OfRun(name) => session.page(project, name)?,
    })
}
