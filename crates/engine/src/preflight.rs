//! Tries a plan's model out before an audit rests on it.

use std::path::Path;

use rand::seq::IndexedRandom;
use whyso_core::{
    Error, ErrorCode, Grading, Item, NoShelf, Outcome, Progress, Recommender, Result, Sample, Seed, Shelf, Summary,
    Unit,
};
use whyso_explainers::Method;
use whyso_http::{Connection, LlmSettings, test_connection};
use whyso_onnx::Runtime;
use whyso_recommenders::{Alignment, Recall, held_out_recall, probe_recall};
use whyso_stats::Sampling;

use crate::{
    api::{Access, Preflight, Probe, Verdict},
    checks::{dialogue::Conversations, recourse::Applicants},
    inputs::{Inputs, Source},
    plan::Plan,
    words::{capital, count, estimate, percent},
};

/// Histories tried for repeatability and edits, and for recall.
const TRIED: usize = 16;
const RECALL_USERS: usize = 500;

/// Scores that differ by less than this share of their spread are the same but for rounding.
const ROUNDING: f32 = 1e-4;

pub(crate) fn probe(name: &str, verdict: Verdict, detail: impl Into<String>, cure: Option<&str>) -> Probe {
    Probe { name: name.into(), verdict, detail: detail.into(), cure: cure.map(Into::into) }
}

fn failed(name: &str, error: Error) -> Probe {
    probe(name, Verdict::Failed, error.message, Some(&error.cure))
}

/// Whether ONNX Runtime can be found and loaded.
pub(crate) fn runtime_probe() -> Probe {
    const NAME: &str = "ONNX Runtime";
    Runtime::load().map_or_else(
        |error| failed(NAME, error),
        |path| probe(NAME, Verdict::Passed, format!("Found at {}.", path.display()), None),
    )
}

pub(crate) fn preflight(plan: &Plan, project: Option<&Path>, progress: &dyn Progress) -> Result<Preflight> {
    plan.validate()?;
    let inputs = match Inputs::read(plan, progress) {
        Err(error) if error.code == ErrorCode::Unsupported => {
            return Ok(Preflight { probes: vec![failed("Shapes", error)], access: access(None, false), recall: None });
        }
        inputs => inputs?,
    };
    // An audit would stop at a file of groups that can't be used.
    crate::record::groups::gather(plan, &inputs, progress)?;
    let dialogues = inputs.conversations.iter().map(Conversations::probe).collect();
    let servers =
        [inputs.applicants.iter().map(table_probe).collect(), dialogues, server_probes(plan, progress)?].concat();
    if plan.recommender.is_none() {
        return Ok(Preflight { probes: servers, access: Vec::new(), recall: None });
    }
    if let Source::None = inputs.source {
        let data = probe(
            "Data",
            Verdict::Neutral,
            [&inputs.summary.notes[..], &inputs.summary.warnings].concat().join(" "),
            None,
        );
        return Ok(Preflight { probes: [vec![data], servers].concat(), access: access(None, false), recall: None });
    }
    let shelf = inputs.shelf(project, progress);
    let model = inputs.model(shelf.as_ref(), progress)?;

    let summary = &inputs.summary;
    let mut probes = vec![
        probe("Shapes", Verdict::Passed, &summary.model, None),
        probe("Id coverage", Verdict::Passed, summary.notes.join(" "), None),
    ];
    if !summary.warnings.is_empty() {
        (probes[1].verdict, probes[1].cure) = (Verdict::Warning, Some(summary.warnings.join(" ")));
    }
    probes.extend(behaviour(&inputs, model.as_ref(), progress)?);
    let usable = probes.iter().all(|probe| probe.verdict != Verdict::Failed);

    let (recall_probe, recall) = recall(&inputs, model.as_ref(), shelf.as_ref(), progress)?;
    probes.push(recall_probe);
    probes.extend(servers);
    Ok(Preflight { probes, access: access(usable.then_some(model.as_ref()), summary.described_items > 0), recall })
}

/// What an audit of someone else's model must be read with.
#[derive(Default)]
pub(crate) struct Doubts {
    pub warnings: Vec<String>,
    /// Why no threshold can be met.
    pub no_verdict: Option<&'static str>,
}

/// What no audit of someone else's model may skip. A model that samples would have "least" sets of
/// one item found for everyone, and a shifted id map sets of the wrong items, so both are refused.
pub(crate) fn vet_model(inputs: &Inputs, progress: &dyn Progress) -> Result<Doubts> {
    let Source::Given(model) = &inputs.source else { return Ok(Doubts::default()) };
    let refusal = |Probe { detail, cure, .. }| Error::new(ErrorCode::BadModel, detail, cure.unwrap_or_default());
    let [repeats, moves] = behaviour(inputs, model.as_ref(), progress)?;
    if repeats.verdict == Verdict::Failed {
        return Err(refusal(repeats));
    }
    let (recall, _) = recall(inputs, model.as_ref(), &NoShelf, progress)?;
    if recall.name == ID_MAP {
        return Err(refusal(recall));
    }
    let no_verdict = (recall.verdict == Verdict::Failed)
        .then_some("the model recalls hidden items at about chance, so nothing shows that its id map is right");
    let warning = |Probe { name, detail, cure, .. }: Probe| Some(format!("{name}: {detail} {}", cure?));
    let warnings: Vec<String> = [moves, recall].into_iter().filter_map(warning).collect();
    warnings.iter().for_each(|warning| progress.note(&format!("Warning. {warning}")));
    Ok(Doubts { warnings, no_verdict })
}

/// Whether the model repeats itself, and whether edits move its scores.
fn behaviour(inputs: &Inputs, model: &dyn Recommender, progress: &dyn Progress) -> Result<[Probe; 2]> {
    progress.step("Trying the model", 0, 0)?;
    let known: Vec<_> = inputs.histories.all().iter().filter(|history| !history.events.is_empty()).collect();
    let tried = known.choose_multiple(&mut inputs.seed.child("preflight").random(), TRIED);
    let histories: Vec<Vec<Item>> = tried.map(|history| history.items()).collect();
    Ok([repeatability(model, &histories)?, sensitivity(model, &histories)?])
}

/// Reading the table has already put each of its rows to the classifier.
fn table_probe(applicants: &Applicants) -> Probe {
    let warnings = (!applicants.warnings.is_empty()).then(|| applicants.warnings.join(" "));
    let verdict = if warnings.is_some() { Verdict::Warning } else { Verdict::Passed };
    probe("Table and classifier", verdict, applicants.notes.join(" "), warnings.as_deref())
}

/// Asks each language model one fixed question, with none of the user's data.
fn server_probes(plan: &Plan, progress: &dyn Progress) -> Result<Vec<Probe>> {
    let try_one = |(name, settings): (&String, &LlmSettings)| {
        let name = format!("Language model {name}");
        progress.step(&format!("Asking {}", settings.host()), 0, 0)?;
        Ok(match test_connection(settings) {
            Err(error) => failed(&name, error),
            Ok(Connection { reason: Some(reason), .. }) => probe(
                &name,
                Verdict::Failed,
                format!("{} gave no answer to a simple question: {reason}.", settings.model),
                Some("Check that `model` is a chat model with its own template, and that it has room to think."),
            ),
            Ok(connection) if settings.grading == Grading::Margin && !connection.log_probs => probe(
                &name,
                Verdict::Failed,
                "The server gives no log-probabilities.",
                Some("Set `grading` to \"grade\"."),
            ),
            Ok(connection) => {
                let (model, host) = (connection.model.as_ref().unwrap_or(&settings.model), settings.host());
                let answered = format!("{model} at {host} answered in {:.1} s.", connection.seconds);
                probe(&name, Verdict::Passed, [vec![answered], connection.notes].concat().join(" "), None)
            }
        })
    };
    let endpoints = plan.narrator.iter().filter(|(_, narrator)| narrator.url.is_some()).map(|(name, _)| {
        Ok(probe(
            &format!("Narrator {name}"),
            Verdict::Neutral,
            "Not tried, since it can only be asked about a real user.",
            None,
        ))
    });
    plan.llm.iter().map(try_one).chain(endpoints).collect()
}

/// How many pairs of rows differ by more than rounding.
fn differing(first: &ndarray::Array2<f32>, second: &ndarray::Array2<f32>) -> usize {
    let differs = |(first, second): &(ndarray::ArrayView1<'_, f32>, ndarray::ArrayView1<'_, f32>)| {
        let finite = || first.iter().copied().filter(|score| score.is_finite());
        let spread = finite().fold(f32::MIN, f32::max) - finite().fold(f32::MAX, f32::min);
        // Items that the model hides, with minus infinity, say nothing of how it scores.
        first.iter().zip(second).any(|(a, b)| a.is_finite() && b.is_finite() && (a - b).abs() > ROUNDING * spread)
    };
    first.rows().into_iter().zip(second.rows()).filter(differs).count()
}

fn repeatability(model: &dyn Recommender, histories: &[Vec<Item>]) -> Result<Probe> {
    const NAME: &str = "Repeatability";
    let mut batch: Vec<&[Item]> = histories.iter().map(Vec::as_slice).collect();
    let first = model.score(&batch)?;
    // Asked again in another order, which also shows up a model whose rows affect one another.
    batch.reverse();
    let mut second = model.score(&batch)?;
    second.invert_axis(ndarray::Axis(0));
    Ok(match differing(&first, &second) {
        0 => {
            probe(NAME, Verdict::Passed, format!("{} histories, asked twice, got the same scores.", batch.len()), None)
        }
        differing => probe(
            NAME,
            Verdict::Failed,
            format!(
                "{differing} of {} histories got other scores when asked again, so no removal set could be trusted.",
                batch.len()
            ),
            Some("Turn off dropout and sampling: in PyTorch, call model.eval() before exporting."),
        ),
    })
}

fn sensitivity(model: &dyn Recommender, histories: &[Vec<Item>]) -> Result<Probe> {
    const NAME: &str = "Edits move the scores";
    let whole: Vec<&[Item]> = histories.iter().map(Vec::as_slice).collect();
    let halved: Vec<&[Item]> = whole.iter().map(|history| &history[..history.len() / 2]).collect();
    Ok(match differing(&model.score(&whole)?, &model.score(&halved)?) {
        0 => probe(
            NAME,
            Verdict::Failed,
            format!(
                "Removing the later half of {} histories changed no score: the model ignores the history that it is given.",
                whole.len()
            ),
            Some("Export or serve the part of the model that takes a history, without any cache by user."),
        ),
        moved => probe(
            NAME,
            Verdict::Passed,
            format!("Removing the later half of a history changed the scores for {moved} of {}.", whole.len()),
            None,
        ),
    })
}

const RECALL: &str = "Held-out recall";
/// What the probe of recall is called when it has found the id map shifted.
const ID_MAP: &str = "Id map";

fn shifted(by: isize, from: Item) -> Probe {
    let (lines, way) = (by.unsigned_abs(), if by > 0 { "further down" } else { "further up" });
    let detail = format!(
        "The id map is shifted: from about line {}, the model recalls hidden items clearly better when each id stands {} {way}.",
        count(from as usize + 1),
        if lines == 1 { "one line".into() } else { format!("{lines} lines") },
    );
    let cure = "Look for a header, a padding column or an item that `item_ids` lacks or has too many. Line n must name the model's column n.";
    probe(ID_MAP, Verdict::Failed, detail, Some(cure))
}

pub(crate) fn recall(
    inputs: &Inputs,
    model: &dyn Recommender,
    shelf: &dyn Shelf,
    progress: &dyn Progress,
) -> Result<(Probe, Option<Summary>)> {
    let seed = inputs.seed.child("recall");
    let recall = match &inputs.source {
        Source::BuiltIn(built_in) => held_out_recall(built_in, &inputs.histories, model.items(), shelf, seed, progress),
        Source::Given(_) | Source::None => probe_recall(model, &inputs.histories, seed, RECALL_USERS),
    };
    match recall {
        Ok(recall) => Ok(judge_recall(&recall, &inputs.source, seed)),
        Err(error) if error.code == ErrorCode::Unsupported => {
            Ok((probe(RECALL, Verdict::Neutral, error.message, None), None))
        }
        Err(error) => Err(error),
    }
}

fn judge_recall(recall: &Recall, source: &Source, seed: Seed) -> (Probe, Option<Summary>) {
    let sample: Sample = (0..).zip(recall.per_user.iter().copied().map(Outcome::Scored)).collect();
    let summary = Summary { baseline: Some(recall.chance), ..Sampling::independent(seed).mean(&sample) };
    if let Alignment::Shifted { by, from } = recall.alignment {
        return (shifted(by, from), Some(summary));
    }
    if let Alignment::Scrambled { from } = recall.alignment {
        let detail = format!(
            "From about line {} of the id map the model recalls hidden items at chance, and elsewhere well. That is the mark of a wrong id map, so no threshold can be met.",
            count(from as usize + 1)
        );
        let cure = "Write `item_ids` afresh from the list that training used.";
        return (probe(RECALL, Verdict::Failed, detail, Some(cure)), Some(summary));
    }
    let detail = format!(
        "{} of hidden items come back in the top {}. Chance gives {}, and the most popular items {}.",
        estimate(&summary, Unit::Share),
        recall.k,
        percent(recall.chance),
        percent(recall.popularity)
    );
    // A wrong map sends everyone the same few items, and one of them may be popular by luck. So
    // recall must clear chance by a part of the way to popularity, not by a hair.
    let floor = recall.chance + 0.25 * (recall.popularity - recall.chance).max(0.0);
    // A model that favours the long tail recalls little, and still ranks hidden items above their neighbours.
    let is_aligned = matches!(source, Source::Given(_)) && recall.alignment == Alignment::Right;
    let probe = match (is_aligned || summary.low.is_some_and(|low| low > floor), source) {
        (true, Source::BuiltIn(_)) => probe(RECALL, Verdict::Passed, detail, None),
        (true, _) => probe(
            RECALL,
            Verdict::Passed,
            detail + " The model may have seen them in training, so this tests the id map, not the model.",
            None,
        ),
        (false, Source::BuiltIn(_)) => probe(
            RECALL,
            Verdict::Warning,
            detail + " That is close to chance.",
            Some("The data may be too thin to learn from. Try another model or a lower `min_rating`."),
        ),
        (false, _) => probe(
            RECALL,
            Verdict::Failed,
            detail + " That is close to chance, the mark of a wrong id map, so no threshold can be met.",
            Some("Check that line n of `item_ids` names the model's column n, in the order used in training."),
        ),
    };
    (probe, Some(summary))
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
        Method::ALL.map(|method| entry(&format!("Method {}", method.name()), method.misfit(model)))
    }));
    access.push(entry("What-if edits", unusable()));
    access.push(entry("Stability under noise", unusable()));
    access.push(entry(
        "Narratives of removal sets",
        unusable().or_else(|| (!has_attributes).then(|| "the items have no attributes to speak of".into())),
    ));
    let detail = model.is_none().then(|| "Only as descriptions of a history, which is no causal claim.".into());
    access.push(Access { name: "Logged explanations".into(), allowed: true, detail });
    access
}
