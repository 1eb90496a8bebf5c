//! Telling one recommender behind a URL from another.

use whyso_core::{Fingerprint, Result};
use whyso_project::{InputFile, Model, Plan, Served, Store, paths};

use super::{Inputs, Source, function::is_code};

impl Inputs {
    /// Adds the plan's recommender to the files, if it is behind a URL, or is a function, whose file need not hold
    /// its weights.
    pub fn probe_server(&mut self, plan: &Plan) -> Result<()> {
        let named = plan.recommender.as_ref().map(|table| table.named_model());
        let name = match named {
            Some(Model::Url(url)) => url.into(),
            Some(Model::File(path)) if is_code(path) => paths::file_name(path),
            _ => return Ok(()),
        };
        if let Source::Given(model) = &self.source {
            self.files.push(InputFile::served(&name, model.as_ref())?);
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
        if !self.files.iter().any(InputFile::is_served) {
            return Ok(());
        }
        let met = store.inputs_of_all_runs()?;
        for now in self.files.iter_mut().filter(|file| file.is_served()) {
            let earlier: Vec<&InputFile> = met.iter().filter(|file| file.is_namesake_of(now)).collect();
            let known = earlier.iter().position(|file| file.is_same_as(now));
            if let Some(at) = known {
                *now = earlier[at].clone();
            }
            if earlier.is_empty() || known == Some(0) {
                continue;
            }
            if now.is_served_recommender() {
                self.fingerprint = Fingerprint::new("later model").with(&self.fingerprint).with(&now.sha256).finish();
            } else {
                self.later_models.push(now.clone());
            }
        }
        Ok(())
    }

    /// The name under which a check that has read `files` has its cases filed.
    pub fn filed_as(&self, fingerprint: String, files: &[InputFile]) -> String {
        let own = self.later_models.iter().filter(|later| files.iter().any(|file| file.is_namesake_of(later)));
        own.fold(fingerprint, |name, later| Fingerprint::new("later model").with(name).with_json(later).finish())
    }
}
