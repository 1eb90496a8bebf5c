//! Small checks, run without an engine.

use std::{fs, sync::Arc};

use serde_json::Value;
use whyso_concepts::{
    AuxiliaryModels, Concepts, Explained, MATCHES, Method, Pairs, Shared, Sheet, Simulation, SmallNetwork, Source,
    Truth, World, WorldFile,
};
use whyso_core::{Experiment, Finding, NoCache, Observations, Observed, Result, Seed, Silent, Summary};

pub fn reference(name: &str) -> Option<Value> {
    Some(serde_json::from_slice(&fs::read(whyso_testing::shared(&format!("reference/{name}"))?).unwrap()).unwrap())
}

pub fn numbers<T: serde::de::DeserializeOwned>(value: &Value) -> T {
    serde_json::from_value(value.clone()).unwrap()
}

pub fn world(name: &str) -> World {
    World::new(WorldFile::built_in(name).unwrap()).unwrap()
}

/// `sizes` are those of the training split, the pool and the test split.
pub fn simulated(world: World, [training, pool, texts]: [usize; 3]) -> Truth {
    Truth::Simulated(Box::new(Simulation { world, writer: None, training, pool, texts, changes: 3 }))
}

/// A table of pairs, with `|` between its cells.
pub fn table(header: &str, rows: &[String], folds: Option<usize>) -> Result<Pairs> {
    let cells = |line: &str| line.split('|').map(String::from).collect();
    let rows = rows.iter().map(|row| cells(row)).enumerate().collect();
    Pairs::new(&[Sheet { names: cells(header), rows, split: None }], [None; 3], folds, Seed::new(0))
}

pub fn check(truth: Truth, methods: &[Method]) -> Concepts {
    let classes = truth.graph().classes().to_vec();
    Concepts {
        title: String::new(),
        truth,
        models: vec![Explained { name: "network".into(), classes, source: Source::Learned(Arc::new(SmallNetwork)) }],
        methods: methods.into(),
        auxiliary: AuxiliaryModels {
            tuner: Arc::new(SmallNetwork),
            sentence_encoder: None,
            pretrained_encoder: None,
            editor: None,
            matches: MATCHES,
        },
        claims: Vec::new(),
    }
}

pub fn prepare(check: &Concepts) -> Shared {
    check.prepare(&NoCache, Seed::new(1), &Silent).unwrap()
}

pub fn observe(check: &Concepts) -> Vec<Observed> {
    let shared = prepare(check);
    check.cases().iter().map(|case| check.observe(&shared, case, Seed::new(2).child(case)).unwrap()).collect()
}

pub fn findings(check: &Concepts) -> Vec<Finding> {
    let mut observations = Observations::default();
    observe(check).into_iter().for_each(|case| observations.push(&case.source, case.observations));
    Concepts::summarise(&observations, Seed::new(3))
}

#[track_caller]
pub fn found<'a>(findings: &'a [Finding], subject: &str, metric: &str) -> &'a Summary {
    let is_it = |finding: &&Finding| finding.series.subject == subject && finding.series.metric == metric;
    &findings.iter().find(is_it).unwrap_or_else(|| panic!("no {metric} of {subject}")).summary
}
