//! What the checks of one run are assembled from.

use std::{cell::OnceCell, path::Path, sync::Arc};

use whyso_core::{Cache, Progress, Recommender, Result};
use whyso_models::{Clients, Inputs};
use whyso_project::Plan;

use super::{Kind, Work, checks};

/// All that a plan names, read.
pub struct Loaded {
    /// Its files are those of the checks too.
    pub inputs: Inputs,
    pub works: Vec<(&'static Kind, Box<dyn Work>)>,
}

impl Loaded {
    pub fn read(plan: &Plan, progress: &dyn Progress) -> Result<Self> {
        plan.validate()?;
        let (mut inputs, mut works) = (Inputs::read(plan, progress)?, Vec::new());
        for check in checks().filter(|check| plan.checks.named(check.kind().name).is_some()) {
            let work = check.read(plan, &inputs, progress)?;
            inputs.files.extend_from_slice(work.files());
            works.push((check.kind(), work));
        }
        Ok(Self { inputs, works })
    }

    /// What the user should read of all that was read.
    pub fn notes(&self) -> impl Iterator<Item = &String> {
        let own = self.works.iter().flat_map(|(_, work)| work.notes().iter().chain(work.warnings()));
        self.inputs.summary.notes.iter().chain(&self.inputs.summary.warnings).chain(own)
    }
}

pub struct Setting<'a> {
    pub plan: &'a Plan,
    pub inputs: &'a Inputs,
    pub clients: Clients,
    pub cache: Box<dyn Cache + 'a>,
    pub progress: &'a dyn Progress,
    model: OnceCell<Arc<dyn Recommender>>,
}

impl<'a> Setting<'a> {
    /// The project need not exist yet.
    pub fn new(plan: &'a Plan, inputs: &'a Inputs, project: &'a Path, progress: &'a dyn Progress) -> Result<Self> {
        let clients = Clients::new(plan, inputs, project, progress.cancel_flag())?;
        Ok(Self {
            plan,
            inputs,
            clients,
            cache: inputs.cache(Some(project), progress),
            progress,
            model: OnceCell::new(),
        })
    }

    /// The recommender, trained once however many checks need it, and not at all if none does.
    pub fn model(&self) -> Result<Arc<dyn Recommender>> {
        if let Some(model) = self.model.get() {
            return Ok(model.clone());
        }
        let model = self.inputs.model(self.cache.as_ref(), self.progress)?;
        Ok(self.model.get_or_init(|| model).clone())
    }
}
