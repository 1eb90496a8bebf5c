//! Asks a costly classifier each question once. Narrators repeat their sentences, and users share items.

use std::{
    collections::HashMap,
    sync::{Mutex, PoisonError},
};

use whyso_core::{Outcome, Result};

use crate::{Question, Verdicts};

pub struct Memoised<V> {
    model: V,
    answers: Mutex<HashMap<Question, Outcome<bool>>>,
}

impl<V> Memoised<V> {
    pub fn new(model: V) -> Self {
        Self { model, answers: Mutex::default() }
    }
}

impl<V: Verdicts> Verdicts for Memoised<V> {
    fn verdicts(&self, questions: &[Question]) -> Result<Vec<Outcome<bool>>> {
        let answers = || self.answers.lock().unwrap_or_else(PoisonError::into_inner);
        let new: Vec<Question> =
            questions.iter().filter(|question| !answers().contains_key(question)).cloned().collect();
        // Other threads go on while the model runs.
        let verdicts = self.model.verdicts(&new)?;
        let mut answers = answers();
        answers.extend(new.into_iter().zip(verdicts));
        Ok(questions.iter().map(|question| answers[question].clone()).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Says whether the item is the text, and notes what it is asked.
    #[derive(Default)]
    struct Noting(Mutex<Vec<Question>>);

    impl Verdicts for Noting {
        fn verdicts(&self, questions: &[Question]) -> Result<Vec<Outcome<bool>>> {
            self.0.lock().unwrap().extend_from_slice(questions);
            Ok(questions.iter().map(|asked| Outcome::Scored(asked.item.as_ref() == Some(&asked.text))).collect())
        }
    }

    #[test]
    fn a_question_is_asked_once_and_answered_as_before() {
        let ask = |text: &str, item: &str| Question { text: text.into(), item: Some(item.into()) };
        let judge = Memoised::new(Noting::default());
        for questions in
            [[ask("a", "a"), ask("a", "b")], [ask("b", "b"), ask("a", "b")], [ask("a", "b"), ask("a", "a")]]
        {
            assert_eq!(judge.verdicts(&questions).unwrap(), Noting::default().verdicts(&questions).unwrap());
        }
        assert_eq!(*judge.model.0.lock().unwrap(), [ask("a", "a"), ask("a", "b"), ask("b", "b")]);
    }
}
