//! People's answers, as far as they bear on results.

mod corrections;
mod revoked;

use std::collections::BTreeMap;

use whyso_core::{Result, words::count};
use whyso_project::{Answer, Rater, Store, Study};
use whyso_study::{Design, Rating};

pub use self::{
    corrections::{Correction, corrections_of},
    revoked::{require_counted, revoked_inputs, revoked_judge},
};

/// A study with all its answers, as they stood at one moment.
pub struct StudyRecord {
    pub study: Study,
    pub design: Design,
    pub raters: Vec<(Rater, Vec<Answer>)>,
}

impl StudyRecord {
    pub fn load(store: &Store, name: &str) -> Result<Self> {
        let study = store.study(name)?;
        store.answers_fingerprint(&study)?;
        let with_answers = |rater: Rater| store.answers(&rater).map(|answers| (rater, answers));
        let raters = store.raters(&study)?.into_iter().map(with_answers).collect::<Result<_>>()?;
        Ok(Self { design: store.design(&study)?, study, raters })
    }

    pub fn ratings(&self, wanted: impl Fn(&Rater) -> bool) -> Vec<Rating> {
        let mut ratings = Vec::new();
        for (rater, answers) in self.raters.iter().filter(|(rater, _)| wanted(rater)) {
            ratings.extend(answers.iter().filter(|answer| answer.is_rating()).map(|answer| Rating {
                rater: rater.name.clone(),
                item: answer.item as usize,
                flipped: answer.flipped,
                answer: answer.answer.clone(),
                imported: rater.slot.is_none(),
            }));
        }
        ratings
    }

    /// "24 simulated raters".
    pub fn who(&self) -> String {
        let raters = self.raters.iter().filter(|(rater, _)| rater.counts()).count();
        let simulated = if self.study.simulated { "simulated " } else { "" };
        format!("{} {simulated}rater{}", count(raters), if raters == 1 { "" } else { "s" })
    }

    pub fn analyse(&self) -> whyso_study::Analysis {
        let names = self.raters.iter().filter_map(|(rater, _)| rater.model.as_ref());
        let mut models = BTreeMap::new();
        for name in names {
            models.entry(name.clone()).or_insert_with(|| self.ratings(|rater| rater.model.as_ref() == Some(name)));
        }
        whyso_study::analyse(&self.design, &self.ratings(Rater::counts), &models)
    }
}
