use std::{
    collections::BTreeSet,
    sync::{Arc, Mutex},
};

use whyso_core::{Cache, Progress, Result, Seed};
use whyso_dialogue::{Alignment, FINE_TUNED, PairLesson, PairTuner, Respondent, TRAININGS, TunedPairs};

use crate::{check, dialogue, found, run};

/// Knows that a text's length is its strategy, but only with hard negatives. It notes each text that it is tested on.
struct ByLength(Arc<Mutex<Vec<String>>>);

impl PairTuner for ByLength {
    fn tune(
        &self,
        lesson: &PairLesson,
        tests: &[&[String; 2]],
        _: &dyn Cache,
        _: Seed,
        _: &str,
        _: &dyn Progress,
    ) -> Result<TunedPairs> {
        let dialogue = |text: &str| text[..2].to_owned();
        let taught: BTreeSet<_> = lesson.texts.iter().map(|text| dialogue(text)).collect();
        for [first, second] in tests {
            assert!(!taught.contains(&dialogue(first)) && !taught.contains(&dialogue(second)));
            assert_ne!(dialogue(first), dialogue(second));
            self.0.lock().unwrap().push(dialogue(first));
        }
        for set in &lesson.trainings {
            assert_eq!(2 * set.iter().filter(|&&(a, b)| lesson.labels[a] == lesson.labels[b]).count(), set.len());
        }
        assert_ne!(lesson.trainings[0], lesson.trainings[1]);
        let alike = |first: &str, second: &str| f64::from(first.len() == second.len());
        let chances = [vec![0.5; tests.len()], tests.iter().map(|[first, second]| alike(first, second)).collect()];
        Ok(TunedPairs { chances, model: Box::new(|_, _| Ok(0.0)) })
    }
}

/// The regression sees words alone, and these differ only in their spaces.
#[test]
fn an_encoder_is_tested_on_unseen_dialogues_and_gives_the_implicit_measure() {
    let turn = |id: usize, at: usize| {
        let label = (Seed::new((5 * id + at) as u64).number() % 3) as usize;
        (format!("{id:02} so {}it goes", " ".repeat(label)), ["ask", "tell", "urge"][label])
    };
    let all: Vec<_> = (0..60).map(|id| dialogue(id, (0..5).map(|at| turn(id, at)))).collect();
    let tested = Arc::default();
    let findings = run(&Alignment {
        pair_encoder: Some(Box::new(ByLength(Arc::clone(&tested)))),
        responders: vec![("own".into(), Respondent::Planted(1.0))],
        ..check(all.clone(), all)
    });
    let auc = |group| found(&findings, "pair_classifier_auc", Some(group)).estimate.unwrap();
    assert_eq!(FINE_TUNED.map(auc), [0.5, 1.0]);
    assert!(auc(TRAININGS[1]) < 0.65);
    assert_eq!(BTreeSet::from_iter(tested.lock().unwrap().iter()).len(), 60);
    assert_eq!(found(&findings, "implicit_alignment", None).estimate, Some(0.0));
}
