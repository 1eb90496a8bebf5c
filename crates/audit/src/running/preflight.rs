//! Tries a plan out before an audit rests on it.

use std::path::Path;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_core::{ErrorCode, Grading, Probe, Progress, Recommender, Result, Summary, Verdict, words::capital};
use whyso_explainers::Method;
use whyso_http::{Connection, LlmSettings, test_connection};
use whyso_models::{Source, behaviour, recall};
use whyso_project::Plan;

use crate::check::{Loaded, groups};

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Preflight {
    /// Shapes, id coverage, repeatability and so on.
    pub probes: Vec<Probe>,
    /// Which checks and methods this access to the model allows.
    pub access: Vec<Access>,
    /// Recall on held-out items, with chance as its baseline.
    pub recall: Option<Summary>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Access {
    pub name: String,
    pub allowed: bool,
    /// Why not, or with what limit.
    pub detail: Option<String>,
}

pub fn preflight(plan: &Plan, project: Option<&Path>, progress: &dyn Progress) -> Result<Preflight> {
    let loaded = match Loaded::read(plan, progress) {
        Err(error) if error.code == ErrorCode::Unsupported => {
            return Ok(Preflight {
                probes: vec![Probe::failed("Shapes", &error)],
                access: access(None, false),
                recall: None,
            });
        }
        loaded => loaded?,
    };
    // An audit would stop at a file of groups that can't be used.
    groups::gather(plan, &loaded, progress)?;
    let Loaded { inputs, works } = loaded;
    let servers =
        [works.iter().filter_map(|(_, work)| work.probe()).collect(), server_probes(plan, progress)?].concat();
    if plan.recommender.is_none() {
        return Ok(Preflight { probes: servers, access: Vec::new(), recall: None });
    }
    if let Source::None = inputs.source {
        let data = Probe::new(
            "Data",
            Verdict::Neutral,
            [&inputs.summary.notes[..], &inputs.summary.warnings].concat().join(" "),
            None,
        );
        return Ok(Preflight { probes: [vec![data], servers].concat(), access: access(None, false), recall: None });
    }
    let cache = inputs.cache(project, progress);
    let model = inputs.model(cache.as_ref(), progress)?;

    let summary = &inputs.summary;
    let mut probes = vec![
        Probe::new("Shapes", Verdict::Passed, &summary.model, None),
        Probe::new("Id coverage", Verdict::Passed, summary.notes.join(" "), None),
    ];
    if !summary.warnings.is_empty() {
        (probes[1].verdict, probes[1].hint) = (Verdict::Warning, Some(summary.warnings.join(" ")));
    }
    probes.extend(behaviour(&inputs, model.as_ref(), progress)?);
    let usable = probes.iter().all(|probe| probe.verdict != Verdict::Failed);

    let (recall_probe, recall) = recall(&inputs, model.as_ref(), cache.as_ref(), progress)?;
    probes.push(recall_probe);
    probes.extend(servers);
    Ok(Preflight { probes, access: access(usable.then_some(model.as_ref()), summary.described_items > 0), recall })
}

/// Asks each language model one fixed question, with none of the user's data.
fn server_probes(plan: &Plan, progress: &dyn Progress) -> Result<Vec<Probe>> {
    let try_one = |(name, settings): (&String, &LlmSettings)| {
        let name = format!("Language model {name}");
        progress.step(&format!("Asking {}", settings.host()), 0, 0)?;
        Ok(match test_connection(settings) {
            Err(error) => Probe::failed(&name, &error),
            Ok(Connection { reason: Some(reason), .. }) => Probe::new(
                &name,
                Verdict::Failed,
                format!("{} gave no answer to a simple question: {reason}.", settings.model),
                Some("Check that `model` is a chat model with its own template, and that it has room to think."),
            ),
            Ok(connection) if settings.grading == Grading::Margin && !connection.log_probs => Probe::new(
                &name,
                Verdict::Failed,
                "The server gives no log-probabilities.",
                Some("Set `grading` to \"grade\"."),
            ),
            Ok(connection) => {
                let (model, host) = (connection.model.as_ref().unwrap_or(&settings.model), settings.host());
                let answered = format!("{model} at {host} answered in {:.1} s.", connection.seconds);
                Probe::new(&name, Verdict::Passed, [vec![answered], connection.notes].concat().join(" "), None)
            }
        })
    };
    let endpoints = plan.narrator.iter().filter(|(_, narrator)| narrator.url.is_some()).map(|(name, _)| {
        Ok(Probe::new(
            &format!("Writer {name}"),
            Verdict::Neutral,
            "Not tried, since it can only be asked about a real user.",
            None,
        ))
    });
    plan.llm.iter().map(try_one).chain(endpoints).collect()
}

/// What can be done with a model, or with none that can be asked about edited histories.
fn access(model: Option<&dyn Recommender>, has_attributes: bool) -> Vec<Access> {
    let entry = |name: &str, obstacle: Option<String>| Access {
        name: name.into(),
        allowed: obstacle.is_none(),
        detail: obstacle.map(|why| capital(&why) + "."),
    };
    let unusable = || {
        model.is_none().then(|| "it needs a model that answers edited histories, and the same way each time".to_owned())
    };
    let mut access = vec![entry("Removal sets", unusable())];
    access.extend(model.iter().flat_map(|&model| {
        Method::ALL.map(|method| entry(&format!("Method {}", method.name()), method.unsupported_reason(model)))
    }));
    access.push(entry("What-if edits", unusable()));
    access.push(entry("Histories with noise", unusable()));
    access.push(entry(
        "Sentences about the real causes",
        unusable().or_else(|| (!has_attributes).then(|| "the items have no attributes to speak of".into())),
    ));
    let detail = model.is_none().then(|| "Only as descriptions of a history, which is no causal claim.".into());
    access.push(Access { name: "Logged explanations".into(), allowed: true, detail });
    access
}
