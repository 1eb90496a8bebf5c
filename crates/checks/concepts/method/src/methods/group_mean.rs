//! The model's mean prediction on the pool's texts with the new value, less that on those with the old. It
//! uses neither the graph nor the text, so it takes whatever goes with a concept for the concept's effect.

use std::sync::Arc;

use whyso_core::{Outcome, Result, Seed};
use whyso_learn::linear::{less, mean};

use super::{Estimates, Explainer, Guess, Question, pool::Pool};
use crate::graph::Change;

pub(super) struct GroupMean(pub Arc<Pool>);

impl Explainer for GroupMean {
    fn explain(&self, question: &Question<'_>, _: &Guess, _: Seed) -> Result<Estimates> {
        let one = |&change: &Change| {
            let [old, new] = [change.from, change.to].map(|to| {
                let group = Some(self.0.having(Change { to, ..change })).filter(|group| !group.is_empty())?;
                Some(mean(&group.iter().map(|&at| &self.0.readings[at].chances[0]).collect::<Vec<_>>()))
            });
            let effect = new.zip(old).map(|(new, old)| less(&new, &old).into());
            Outcome::from_option(effect, "no text of the pool has one of the two values")
        };
        Ok(question.changes.iter().map(one).collect())
    }
}
