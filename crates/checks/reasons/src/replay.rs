//! Opens a stored run's decision makers again, to undo factors in them: for `verify`, and for the case view.

use whyso_audit::{Replay, Setting, Work};
use whyso_core::{Error, Progress, Result};
use whyso_models::Inputs;
use whyso_project::{CheckPlans, Model, Part, Run, Store, require_unchanged};
use whyso_reasons::{Decision, ReasonRow, Reasons};

use crate::{
    loading::Showings,
    plan::{DecisionKind, MakerPlan, ReasonsPlan},
};

/// How far an effect may lie from the stored one, beyond a thousandth of it.
const SLACK: f64 = 1e-5;

/// Without those that are asked live, since looking at results makes no call.
pub(crate) fn reopen(store: &Store, run: &Run, with_recommender: bool, progress: &dyn Progress) -> Result<Reasons> {
    let (mut plan, mut makers) = (run.plan.clone(), run.plan.checks.get::<ReasonsPlan>()?.clone());
    let is_recommender = |maker: &MakerPlan| maker.kind() == DecisionKind::Recommendation;
    // Merely opening a recommender may call its server.
    if !with_recommender || !makers.0.iter().any(is_recommender) {
        makers.0.retain(|maker| !is_recommender(maker));
        (plan.recommender, plan.checks) = (None, CheckPlans::of(makers));
    }
    let mut inputs = Inputs::read(&plan, progress)?;
    let mut showings = Showings::read(&plan, &inputs, progress)?;
    require_unchanged(&showings.files, &run.inputs)?;
    if showings.asks_recommender() {
        inputs.recognise(store)?;
        inputs.require_same_as(&run.inputs)?;
    }
    showings.makers.retain(|maker| maker.plan.llm.is_none());
    showings.assemble(&Setting::new(&plan, &inputs, store.folder(), progress)?, false)
}

/// A case's decision as `system` met it, and the places of the factors with these keys.
pub(crate) fn decision_of<'a>(
    reasons: &'a Reasons,
    case: &str,
    system: &str,
    keys: &[String],
) -> Result<(Box<dyn Decision + 'a>, Vec<usize>)> {
    let (maker, case) = reasons.find(case)?;
    let lack = |why: &str| Error::usage(format!("Nothing can be undone here: {why}."), "Choose another case.");
    let decision = maker.decide(case, maker.systems.iter().position(|name| name == system).unwrap_or_default())?;
    let decision = decision.into_value::<()>().map_err(|outcome| lack(outcome.reason().unwrap_or_default()))?;
    let set: Vec<usize> =
        (0..decision.factors().len()).filter(|&at| keys.contains(&decision.factors()[at].key)).collect();
    if set.len() == keys.len() { Ok((decision, set)) } else { Err(lack("the decision has no such factor")) }
}

pub(crate) fn replay(store: &Store, run: &Run, part: &Part, progress: &dyn Progress) -> Result<Replay> {
    let is_served = run.plan.recommender.as_ref().is_some_and(|table| matches!(table.named_model(), Model::Url(_)));
    let needs_server =
        |maker: &MakerPlan| maker.llm.is_some() || (is_served && maker.kind() == DecisionKind::Recommendation);
    if run.plan.checks.get::<ReasonsPlan>()?.0.iter().all(needs_server) {
        return Ok(Replay::Skipped("the model is behind a URL, and verifying calls no server"));
    }
    let (reasons, mut replayed, mut failures) = (reopen(store, run, !is_served, progress)?, 0, Vec::new());
    store.each_record(part, ReasonRow::TABLE, |position, row: ReasonRow| {
        let Some(stored) =
            row.effect.filter(|_| reasons.find(&row.id).is_ok_and(|(maker, _)| maker.systems.contains(&row.system)))
        else {
            return Ok(());
        };
        progress.step("Replaying reasons", position.into(), part.total as u64)?;
        let (decision, set) = decision_of(&reasons, &row.id, &row.system, &row.named)?;
        let effect = if set.is_empty() { 0.0 } else { decision.effects(&[set])?[0] };
        let agrees = (effect - stored).abs() <= SLACK + stored.abs() / 1000.0;
        failures.extend(
            (!agrees).then(|| {
                format!("what {} named for {} has the effect {effect:.4}, not {stored:.4}", row.system, row.id)
            }),
        );
        replayed += 1;
        Ok(())
    })?;
    Ok(Replay::Done { replayed, failures })
}
