//! Telling one recommender behind a URL from another.

use whyso_core::{Fingerprint, Result};
use whyso_project::{InputFile, Model, Plan, Served, Store};

use super::{Inputs, Source};

impl Inputs {
    /// Adds the plan's recommender to the files, if it is behind a URL.
    pub fn probe_server(&mut self, plan: &Plan) -> Result<()> {
        let named = plan.recommender.as_ref().map(|table| table.named_model());
        if let (Some(Model::Url(url)), Source::Given(model)) = (named, &self.source) {
            self.files.push(InputFile::served(url, model.as_ref())?);
        }
        Ok(())
    }

    /// The model, if `files` know it by its answers.
    pub fn served_as<'a>(&'a self, files: &'a [InputFile]) -> Option<Served<'a>> {
        let Source::Given(model) = &self.source else { return None };
        Served::among(model.as_ref(), files)
    }

    pub fn served(&self) -> Option<Served<'_>> {
        self.served_as(&self.files)
    }

    /// Takes a served model for the one that the project has met before, if it answers alike. The cases
    /// of the first at its URL are filed under the URL alone, which all shards agree on whatever the
    /// noise, and those of each later one under its answers too.
    pub fn recognise(&mut self, store: &Store) -> Result<()> {
        let Some(now) = self.files.iter_mut().find(|file| file.is_served()) else { return Ok(()) };
        let mut earlier = store.inputs_of_all_runs()?;
        earlier.retain(|file| file.is_namesake_of(now));
        let known = earlier.iter().position(|file| file.is_same_as(now));
        if let Some(at) = known {
            *now = earlier[at].clone();
        }
        if !earlier.is_empty() && known != Some(0) {
            self.fingerprint = Fingerprint::new("later model").with(&self.fingerprint).with(&now.sha256).finish();
        }
        Ok(())
    }
}
