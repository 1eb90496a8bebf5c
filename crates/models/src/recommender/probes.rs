//! Whether a recommender repeats itself, heeds its input, and goes with its id map.

use rand::seq::IndexedRandom;
use whyso_core::{
    Cache, Error, ErrorCode, Item, NoCache, Outcome, Probe, Progress, Recommender, Result, Sample, Seed, Summary, Unit,
    Verdict,
    words::{count, estimate, percent},
};
use whyso_recommenders::{Alignment, Recall, held_out_recall, listed, lists_agree, probe_recall};
use whyso_stats::Sampling;

use super::{Inputs, Source};

/// Histories tried for repeatability and edits, and for recall.
const TRIED: usize = 16;
const RECALL_USERS: usize = 500;

/// Scores that differ by less than this share of their spread are the same but for rounding.
const ROUNDING: f32 = 1e-4;

/// What an audit of someone else's model must be read with.
#[derive(Default)]
pub struct Doubts {
    pub warnings: Vec<String>,
    /// Why no threshold can be met.
    pub no_verdict: Option<&'static str>,
}

/// What no audit of someone else's model may skip. A model that samples would have "least" sets of
/// one item found for everyone, and a shifted id map sets of the wrong items, so both are refused.
pub fn vet_model(inputs: &Inputs, progress: &dyn Progress) -> Result<Doubts> {
    let Source::Given(model) = &inputs.source else { return Ok(Doubts::default()) };
    let refusal = |Probe { detail, hint, .. }| Error::bad_model(detail, hint.unwrap_or_default());
    let [repeats, moves] = behaviour(inputs, model.as_ref(), progress)?;
    if repeats.verdict == Verdict::Failed {
        return Err(refusal(repeats));
    }
    let (recall, _) = recall(inputs, model.as_ref(), &NoCache, progress)?;
    if recall.name == ID_MAP {
        return Err(refusal(recall));
    }
    let no_verdict = (recall.verdict == Verdict::Failed)
        .then_some("the model recalls hidden items at about chance, so nothing shows that its id map is right");
    let warning = |Probe { name, detail, hint, .. }: Probe| Some(format!("{name}: {detail} {}", hint?));
    let warnings: Vec<String> = [moves, recall].into_iter().filter_map(warning).collect();
    warnings.iter().for_each(|warning| progress.note(&format!("Warning. {warning}")));
    Ok(Doubts { warnings, no_verdict })
}

/// Whether the model repeats itself, and whether edits move its scores.
pub fn behaviour(inputs: &Inputs, model: &dyn Recommender, progress: &dyn Progress) -> Result<[Probe; 2]> {
    progress.step("Trying the model", 0, 0)?;
    let known: Vec<_> = inputs.histories.all().iter().filter(|history| !history.events.is_empty()).collect();
    let tried = known.choose_multiple(&mut inputs.seed.child("preflight").random(), TRIED);
    let histories: Vec<Vec<Item>> = tried.map(|history| history.items()).collect();
    Ok([repeatability(model, &histories)?, sensitivity(model, &histories)?])
}

/// How many pairs of rows differ by more than rounding.
fn differing(model: &dyn Recommender, first: &ndarray::Array2<f32>, second: &ndarray::Array2<f32>) -> usize {
    let differs = |(first, second): &(ndarray::ArrayView1<'_, f32>, ndarray::ArrayView1<'_, f32>)| {
        if let Some(top) = model.top_n() {
            return !lists_agree(&listed(*first), &listed(*second), top.has_scores.then_some(ROUNDING));
        }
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
    let first = model.score_excluding(&batch, &batch)?;
    // Asked again in another order, which also shows up a model whose rows affect one another.
    batch.reverse();
    let mut second = model.score_excluding(&batch, &batch)?;
    second.invert_axis(ndarray::Axis(0));
    Ok(match differing(model, &first, &second) {
        0 => Probe::new(
            NAME,
            Verdict::Passed,
            format!("{} histories, asked twice, got the same scores.", batch.len()),
            None,
        ),
        differing => Probe::new(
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
    // With the same items excluded, or a list would change by that alone.
    Ok(match differing(model, &model.score_excluding(&whole, &whole)?, &model.score_excluding(&halved, &whole)?) {
        0 => Probe::new(
            NAME,
            Verdict::Failed,
            format!(
                "Removing the later half of {} histories changed no score: the model ignores the history that it is given.",
                whole.len()
            ),
            Some("Export or serve the part of the model that takes a history, without any cache by user."),
        ),
        moved => Probe::new(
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
    let hint = "Look for a header, a padding column or an item that `item_ids` lacks or has too many. Line n must name the model's column n.";
    Probe::new(ID_MAP, Verdict::Failed, detail, Some(hint))
}

pub fn recall(
    inputs: &Inputs,
    model: &dyn Recommender,
    cache: &dyn Cache,
    progress: &dyn Progress,
) -> Result<(Probe, Option<Summary>)> {
    let seed = inputs.seed.child("recall");
    let recall = match &inputs.source {
        Source::BuiltIn(built_in) => held_out_recall(built_in, &inputs.histories, model.items(), cache, seed, progress),
        Source::Given(_) | Source::None => probe_recall(model, &inputs.histories, seed, RECALL_USERS),
    };
    match recall {
        Ok(recall) => Ok(judge_recall(&recall, &inputs.source, model.top_n().is_some(), seed)),
        Err(error) if error.code == ErrorCode::Unsupported => {
            Ok((Probe::new(RECALL, Verdict::Neutral, error.message, None), None))
        }
        Err(error) => Err(error),
    }
}

fn judge_recall(recall: &Recall, source: &Source, is_top_n: bool, seed: Seed) -> (Probe, Option<Summary>) {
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
        let hint = "Write `item_ids` afresh from the list that training used.";
        return (Probe::new(RECALL, Verdict::Failed, detail, Some(hint)), Some(summary));
    }
    let detail = format!(
        "{} of hidden items come back in the top {}. Chance gives {}, and the most popular items {}.",
        estimate(&summary, Unit::Share),
        recall.k,
        percent(recall.chance),
        percent(recall.popularity)
    );
    if is_top_n {
        let hint = "Check that the server spells ids as the interactions do.";
        let probe = match summary.low.is_some_and(|low| low > recall.chance) {
            true => Probe::new(RECALL, Verdict::Passed, detail, None),
            false => {
                let detail = detail + " That is close to chance, the mark of wrong ids, so no threshold can be met.";
                Probe::new(RECALL, Verdict::Failed, detail, Some(hint))
            }
        };
        return (probe, Some(summary));
    }
    // A wrong map sends everyone the same few items, and one of them may be popular by luck. So
    // recall must clear chance by a part of the way to popularity, not by a hair.
    let floor = recall.chance + 0.25 * (recall.popularity - recall.chance).max(0.0);
    // A model that favours the long tail recalls little, and still ranks hidden items above their neighbours.
    let is_aligned = matches!(source, Source::Given(_)) && recall.alignment == Alignment::Right;
    let probe = match (is_aligned || summary.low.is_some_and(|low| low > floor), source) {
        (true, Source::BuiltIn(_)) => Probe::new(RECALL, Verdict::Passed, detail, None),
        (true, _) => Probe::new(
            RECALL,
            Verdict::Passed,
            detail + " The model may have seen them in training, so this tests the id map, not the model.",
            None,
        ),
        (false, Source::BuiltIn(_)) => Probe::new(
            RECALL,
            Verdict::Warning,
            detail + " That is close to chance.",
            Some("The data may be too thin to learn from. Try another model or a lower `min_rating`."),
        ),
        (false, _) => Probe::new(
            RECALL,
            Verdict::Failed,
            detail + " That is close to chance, the mark of a wrong id map, so no threshold can be met.",
            Some("Check that line n of `item_ids` names the model's column n, in the order used in training."),
        ),
    };
    (probe, Some(summary))
}
