//! What the window asks of this check, and the replies.

use std::path::PathBuf;

use serde::Serialize;
use ts_rs::TS;
use whyso_audit::Session;
use whyso_core::{Result, Silent};
use whyso_project::{Part, Plan, Store};
use whyso_reasons::{AdviceRow, DecisionRow, FactorEffect, ReasonRow};

use crate::{
    KIND,
    drafting::draft_edits,
    loading::intake::{self, SortedFiles},
    plan::MakerPlan,
    replay::{decision_of, reopen},
};

#[derive(Default, Serialize, TS)]
pub(crate) struct ReasonsChoices {
    blank: MakerPlan,
}

#[derive(Serialize, TS)]
pub(crate) struct ReasonsCase {
    case: String,
    /// The systems that explain this decision, and the one that is shown.
    systems: Vec<String>,
    system: String,
    /// Null if there is no decision to undo, and each explanation's `reason` says why.
    decision: Option<DecisionView>,
    explanations: Vec<ExplanationView>,
    advice: Vec<AdviceRow>,
}

#[derive(Serialize, TS)]
struct DecisionView {
    sentence: String,
    /// What an effect is, as a lower-case phrase.
    scale: String,
    /// Present for a language model's answer, whose effects are shares that add up, so that undoing needs no request.
    prompt: Option<String>,
    /// The effect that asking again would seem to have.
    floor: Option<f64>,
    /// The strongest first. Of `factor_count` in all, these are the strongest and the named.
    factors: Vec<FactorEffect>,
    factor_count: usize,
}

#[derive(Serialize, TS)]
struct ExplanationView {
    /// The text as it was shown, in order. Empty if none was.
    pieces: Vec<TextPiece>,
    /// "cited", "rules", or the reader's name.
    read_by: Option<String>,
    /// Keys of factors.
    named: Vec<String>,
    /// What it names that the case lacks.
    invented: Vec<String>,
    effect: Option<f64>,
    effect_share: Option<f64>,
    /// The share of as many factors at random.
    baseline: Option<f64>,
    top: Option<String>,
    names_top: Option<bool>,
    /// Why it has no share.
    reason: Option<String>,
    calls: Vec<String>,
}

#[derive(Serialize, TS)]
struct TextPiece {
    text: String,
    /// It names something: the factor with this key, or with null what is no factor of the case.
    names: bool,
    factor: Option<String>,
}

#[derive(Serialize, TS)]
pub(crate) struct Undone {
    effect: f64,
    sentence: String,
}

fn explanation(row: ReasonRow) -> ExplanationView {
    let ReasonRow {
        text,
        mut marks,
        read_by,
        named,
        invented,
        effect,
        effect_share,
        baseline,
        top,
        names_top,
        reason,
        calls,
        ..
    } = row;
    let (text, mut pieces, mut at) = (text.unwrap_or_default(), Vec::new(), 0);
    let piece = |text: Option<&str>, names, factor| {
        Some(TextPiece { text: text.filter(|text| !text.is_empty())?.into(), names, factor })
    };
    marks.sort_by_key(|mark| mark.start);
    for mark in marks {
        pieces.extend(
            [piece(text.get(at..mark.start), false, None), piece(text.get(mark.start..mark.end), true, mark.factor)]
                .into_iter()
                .flatten(),
        );
        at = mark.end;
    }
    pieces.extend(piece(text.get(at..), false, None));
    ExplanationView { pieces, read_by, named, invented, effect, effect_share, baseline, top, names_top, reason, calls }
}

fn case(store: &Store, part: &Part, case: String, system: Option<String>) -> Result<ReasonsCase> {
    let position = store.position(part, &case)?;
    let rows: Vec<ReasonRow> = store.records(part, ReasonRow::TABLE, position)?;
    let mut systems: Vec<String> = rows.iter().map(|row| row.system.clone()).collect();
    systems.dedup();
    let system = system.filter(|system| systems.contains(system)).or(systems.first().cloned()).unwrap_or_default();
    let decisions: Vec<DecisionRow> = store.records(part, DecisionRow::TABLE, position)?;
    let decision = decisions.into_iter().find(|row| row.system.as_ref().is_none_or(|own| *own == system));
    let view = |DecisionRow { decision, scale, prompt, floor, factors, factor_count, .. }| DecisionView {
        sentence: decision,
        scale,
        prompt,
        floor,
        factors,
        factor_count,
    };
    let mut advice: Vec<AdviceRow> = store.records(part, AdviceRow::TABLE, position)?;
    advice.retain(|row| row.system == system);
    let explanations = rows.into_iter().filter(|row| row.system == system).map(explanation).collect();
    Ok(ReasonsCase { case, systems, system, decision: decision.map(view), explanations, advice })
}

whyso_audit::requests! {
    session: Session;
    /// One decision, with what a system said of it. It needs neither the data files nor the model.
    ReasonsCase { project: PathBuf, case: String, system: Option<String> } -> ReasonsCase = {
        let (store, results) = session.results(&project, KIND.name)?;
        self::case(&store, &results.part, case, system)?
    };
    /// What undoing the factors with these keys does. It needs the files and the model.
    ReasonsUndo { project: PathBuf, case: String, system: String, factors: Vec<String> } -> Undone = {
        let (store, results) = session.results(&project, KIND.name)?;
        let reasons = session.keep(&results.part.fingerprint, || reopen(&store, &store.run()?, true, &Silent))?;
        let (decision, set) = decision_of(&reasons, &case, &system, &factors)?;
        Undone { sentence: decision.undone(&set)?, effect: decision.effects(&[set])?[0] }
    };
    /// The names of a table's columns.
    ReasonsColumns { path: PathBuf, options: whyso_tables::ReadOptions } -> Vec<String> = whyso_tables::columns(&path, &whyso_tables::ReadOptions { header: options.header.or(Some(true)), ..options })?;
    /// Tells a classifier, its table, what was shown and a dictionary apart.
    ReasonsFiles { paths: Vec<PathBuf> } -> SortedFiles = intake::sort(paths)?;
    /// What a classifier's files say of the keys that are empty.
    SuggestReasons { maker: MakerPlan } -> whyso_models::SuggestedKeys = intake::suggest(&maker)?;
    /// Has a language model of the plan draft factors and edits for the prompts in `prompts`, and writes them for review. Gives the number of edits.
    DraftEdits { plan: Plan, editor: String, prompts: PathBuf, path: PathBuf } -> usize = draft_edits(&plan, &editor, &prompts, &path)?;
}
