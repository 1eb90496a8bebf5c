//! A decision has factors, each of which can be undone. There are three kinds.

mod advice;
mod answer;
mod asking;
mod effects;
mod recommendation;
mod refusal;

use whyso_core::{Error, Outcome, Result, Seed};

pub use self::{
    advice::read_advice,
    answer::{AnswerSource, Counts, Edit, PromptCase, Prompts, RecordedAnswers},
    asking::{Asker, answer_in},
    effects::Effects,
    recommendation::{Recommendations, Recommended},
    refusal::{Dictionary, Reason, Refusals},
};
use crate::{
    reading::{Factor, Reading, Statement},
    rows::AdviceRow,
};

pub trait Decider: Send + Sync {
    /// `place` is among its own decisions. The same seed gives the same effects.
    fn decide(&self, place: usize, system: usize, seed: Seed) -> Result<Outcome<Box<dyn Decision + '_>>>;

    /// Whether each system made decisions of its own.
    fn differs_by_system(&self) -> bool {
        false
    }

    /// Whether one case's reasons could have been given in another.
    fn shares_factors(&self) -> bool {
        false
    }

    /// Those by which `hidden` is also given.
    fn kinds(&self) -> &[String] {
        &[]
    }

    /// Whether its explanations are free prose, of which the rules see only a part.
    fn is_prose(&self) -> bool {
        false
    }

    /// What a system that is asked live says of its own answers.
    fn rationales(&self, _place: usize, _system: usize, _: Seed) -> Result<Option<Vec<Statement>>> {
        Ok(None)
    }
}

pub trait Decision {
    fn sentence(&self) -> String;

    /// What an effect is, such as "the rise in the score".
    fn scale(&self) -> &'static str;

    fn factors(&self) -> &[Factor];

    /// What undoing each set does. It is NaN where the model gives no answer.
    fn effects(&self, sets: &[Vec<usize>]) -> Result<Vec<f64>>;

    /// How things would stand with this set undone, in a sentence.
    fn undone(&self, set: &[usize]) -> Result<String>;

    fn read_cited(&self, cited: &[String]) -> Reading;

    /// By rules alone, which abstain where they can't tell.
    fn read_text(&self, text: &str) -> Outcome<Reading>;

    /// How many random sets make a baseline.
    fn draws(&self) -> usize {
        8
    }

    /// Whether some of the effects that were asked for are known only roughly.
    fn is_coarse(&self) -> bool {
        false
    }

    fn prompt(&self) -> Option<&str> {
        None
    }

    /// When a log says that it was shown.
    fn time(&self) -> Option<i64> {
        None
    }

    /// The effect that asking again would seem to have.
    fn floor(&self) -> Option<f64> {
        None
    }

    /// What comes of following the advice, beside the cheapest recourse.
    fn follow(&self, _advice: Option<&str>) -> Result<AdviceRow> {
        Err(Error::internal("advice was given on a decision that takes none"))
    }
}
