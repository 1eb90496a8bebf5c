//! Human studies: drawing one from a run, receiving its raters, and reading their answers back.

mod asking;
mod corrections;
mod handouts;
mod import;
mod making;
mod metrics;
mod organising;
mod page;
mod pools;
mod reception;
mod sitting;
mod tables;

use std::collections::BTreeMap;

use whyso_core::{Fingerprint, Result};
use whyso_study::{Design, Rating};

pub(crate) use self::{
    asking::ask_model,
    corrections::{Correction, corrections_of},
    handouts::{KEPT, keep_labels, require_counted, revoked_inputs, revoked_judge},
    import::import,
    making::{create, preview},
    organising::{change, list, state_of, view},
    page::{correction_sections, page},
    sitting::{receive, visit},
};
pub use self::{
    reception::Reception,
    tables::{export_study, export_study_to_file},
};
use crate::store::{Answer, Rater, Store, Study};

/// A study with all its answers, as they stood at one moment.
struct Record {
    study: Study,
    design: Design,
    raters: Vec<(Rater, Vec<Answer>)>,
}

impl Record {
    fn load(store: &Store, name: &str) -> Result<Self> {
        let study = store.study(name)?;
        store.answers_fingerprint(&study)?;
        let with_answers = |rater: Rater| store.answers(&rater).map(|answers| (rater, answers));
        let raters = store.raters(&study)?.into_iter().map(with_answers).collect::<Result<_>>()?;
        Ok(Self { design: store.design(&study)?, study, raters })
    }

    fn ratings(&self, wanted: impl Fn(&Rater) -> bool) -> Vec<Rating> {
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

    fn analyse(&self) -> whyso_study::Analysis {
        let names = self.raters.iter().filter_map(|(rater, _)| rater.model.as_ref());
        let mut models = BTreeMap::new();
        for name in names {
            models.entry(name.clone()).or_insert_with(|| self.ratings(|rater| rater.model.as_ref() == Some(name)));
        }
        whyso_study::analyse(&self.design, &self.ratings(Rater::counts), &models)
    }
}

/// A name that says nothing of who its bearer is. `secret` is not stored.
fn pseudonym(secret: &str) -> String {
    format!("r-{}", &Fingerprint::new("pseudonym").with(secret).finish()[..10])
}
