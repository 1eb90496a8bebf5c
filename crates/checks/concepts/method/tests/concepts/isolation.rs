//! No explainer can reach the noise, the renderer or the test split.

use std::{
    collections::HashSet,
    fs,
    path::Path,
    sync::{Arc, Mutex},
};

use whyso_concepts::{
    AuxiliaryModels, Concepts, Llm, Method, Reader, Reading, SmallNetwork, TrainingSet, Truth, Tuner, World, WorldFile,
};
use whyso_core::{
    Cache, Completion, Experiment, LanguageModel, NoCache, Outcome, Progress, Prompt, Reply, Result, Seed, Silent,
};

use crate::support::{check, prepare, simulated, world};

/// Keeps every text that any of an explainer's tools is shown.
#[derive(Clone, Default)]
struct Spy {
    seen: Arc<Mutex<Vec<String>>>,
    inner: Option<Arc<dyn Reader>>,
}

impl Spy {
    fn take(&self) -> Vec<String> {
        std::mem::take(&mut self.seen.lock().unwrap())
    }
}

impl Reader for Spy {
    fn identity(&self) -> String {
        String::new()
    }

    fn read(&self, texts: &[&str]) -> Result<Vec<Outcome<Reading>>> {
        self.seen.lock().unwrap().extend(texts.iter().map(|&text| text.into()));
        let crude =
            |text: &&str| Outcome::Scored(Reading { chances: Vec::new(), states: vec![1.0, text.len() as f64] });
        self.inner.as_ref().map_or_else(|| Ok(texts.iter().map(crude).collect()), |inner| inner.read(texts))
    }
}

impl Tuner for Spy {
    fn tune(
        &self,
        training_set: &TrainingSet,
        cache: &dyn Cache,
        seed: Seed,
        progress: &dyn Progress,
    ) -> Result<Arc<dyn Reader>> {
        self.seen.lock().unwrap().extend(training_set.rows.iter().map(|row| row.text.clone()));
        Ok(Arc::new(Self { inner: Some(SmallNetwork.tune(training_set, cache, seed, progress)?), ..self.clone() }))
    }
}

impl LanguageModel for Spy {
    fn complete(&self, prompts: &[Prompt]) -> Result<Vec<Reply>> {
        self.seen.lock().unwrap().extend(prompts.iter().map(|prompt| prompt.messages[1].content.clone()));
        let completion = Outcome::Scored(Completion { text: "An edit.".into(), log_probs: None });
        Ok(vec![Reply { completion, call: String::new() }; prompts.len()])
    }
}

fn with_every_method(truth: Truth) -> (Concepts, Spy) {
    let (mut check, spy) = (check(truth, &Method::ALL.map(|(method, ..)| method)), Spy::default());
    check.auxiliary = AuxiliaryModels {
        tuner: Arc::new(spy.clone()),
        sentence_encoder: Some(Arc::new(spy.clone())),
        pretrained_encoder: Some(Arc::new(spy.clone())),
        editor: Some(Llm { model: Arc::new(spy.clone()), identity: String::new() }),
        ..check.auxiliary.clone()
    };
    (check, spy)
}

#[test]
fn explainers_see_the_pool_and_the_one_text_that_they_are_asked_about() {
    let (check, spy) = with_every_method(simulated(world("cv"), [100, 80, 8]));
    let shared = prepare(&check);
    let learned: HashSet<String> = spy.take().into_iter().collect();
    assert_eq!(learned.len(), 80);
    for case in check.cases() {
        let observed = check.observe(&shared, &case, Seed::new(0)).unwrap();
        let seen = spy.take();
        assert_eq!(seen.iter().filter(|shown| shown.contains("Rewrite")).count(), 4 * 3, "four prompts a change");
        for edit in observed.records.iter().filter(|record| record.table == "edits") {
            let edit: whyso_concepts::EditRow = serde_json::from_str(&edit.json).unwrap();
            let (text, counterfactual) = (edit.text.unwrap(), edit.counterfactual.unwrap());
            assert!(!learned.contains(&text) && !learned.contains(&counterfactual));
            assert!(seen.iter().all(|shown| shown.contains(&text) && !shown.contains(&counterfactual)));
        }
    }
}

/// Nobody has the third value of `a` unless it is set, so its wording and its weight show only in counterfactuals.
#[test]
fn another_answer_key_changes_the_truth_and_no_estimate() {
    let tried = |phrase: &str, weight: f64, texts: usize| {
        let file = format!(
            "outcome = 'y'\n[[concept]]\nname = 'z'\nvalues = ['no', 'yes']\n\
             [[concept]]\nname = 'a'\nvalues = ['low', 'mid', 'top']\nshares = [0.5, 0.5, 0]\nphrases.top = ['{phrase}']\n\
             [[concept]]\nname = 'b'\nvalues = ['off', 'on']\nweights = {{ 'a=mid' = 0.6, 'a=top' = {weight:?} }}\n\
             [[concept]]\nname = 'y'\nvalues = ['no', 'yes']\nweights = {{ b = 1.0 }}"
        );
        let (check, _) =
            with_every_method(simulated(World::new(WorldFile::parse(&file).unwrap()).unwrap(), [100, 80, texts]));
        let shared = prepare(&check);
        ["top", "mid", "low"].map(|to| check.try_change(&shared, "1", "a", to).unwrap())
    };
    let (one, other) = (tried("It is high.", 9.0, 5), tried("My b is on, on, on.", -9.0, 50));
    assert_ne!(one[0].0[0].effect, other[0].0[0].effect);
    assert_ne!(one[0].0[0].concepts_after, other[0].0[0].concepts_after);
    let said = |tried: &[(_, Vec<whyso_concepts::EstimateRow>)]| {
        tried.iter().flat_map(|(_, rows): &(Vec<_>, _)| rows).map(|row| row.effect.clone()).collect::<Vec<_>>()
    };
    assert_eq!(said(&one), said(&other));
    assert!(said(&one).iter().flatten().count() > 24);
}

/// Explainers get their types from these modules alone, and none of those leads on to `truth`.
#[test]
fn no_explainer_names_the_answer_key() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let open = ["methods", "graph", "models"].map(|folder| fs::read_dir(source.join(folder)).unwrap());
    for path in open.into_iter().flatten().map(|entry| entry.unwrap().path()) {
        let text = fs::read_to_string(&path).unwrap();
        let code: Vec<&str> = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
        let code = code.join("\n");
        let words: HashSet<&str> = code.split(|letter: char| !letter.is_alphanumeric()).collect();
        for banned in ["truth", "Truth", "World", "WorldFile", "Simulation", "Pairs", "Trial", "Shared", "observing"] {
            assert!(!words.contains(banned), "{} names {banned}", path.display());
        }
    }
}

#[test]
fn a_world_whose_splits_would_share_a_persona_is_refused() {
    let file = WorldFile { personas: vec!["I like tea.".into()], ..WorldFile::built_in("cv").unwrap() };
    let check = check(simulated(World::new(file).unwrap(), [10, 10, 10]), &[]);
    assert!(check.prepare(&NoCache, Seed::new(0), &Silent).err().unwrap().message.contains("too few personas"));
}
