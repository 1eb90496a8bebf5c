//! Puts each stored removal set to the model again.

use whyso_audit::Replay;
use whyso_core::{Progress, Result};
use whyso_explainers::Status;
use whyso_faithfulness::{RecommendationRow, RemovalRow};
use whyso_project::{Model, Part, Run, Store};

use crate::{live::Live, plan::settings};

pub(crate) fn replay(store: &Store, run: &Run, part: &Part, progress: &dyn Progress) -> Result<Replay> {
    match run.plan.recommender()?.named_model() {
        Model::None => return Ok(Replay::Skipped("the plan has no model")),
        Model::Url(_) => return Ok(Replay::Skipped("the model is behind a URL, and verifying calls no server")),
        Model::BuiltIn(_) | Model::File(_) => {}
    }
    progress.step("Opening the model", 0, 0)?;
    let (live, top_k) = (Live::load(store, run)?, settings(&run.plan)?.top_k);
    let (mut replayed, mut failures) = (0, Vec::new());
    store.each_record(part, RecommendationRow::TABLE, |position, case: RecommendationRow| {
        progress.step("Replaying removal sets", position.into(), part.total as u64)?;
        let rows: Vec<RemovalRow> = store.records(part, RemovalRow::TABLE, position)?;
        for row in rows.iter().filter(|row| row.status == Status::Found) {
            let why = match live.what_if(&case, &row.removed, &[]) {
                Ok(after) if after.target_rank > top_k => None,
                Ok(after) => Some(format!("leaves the item at rank {}", after.target_rank)),
                Err(error) => Some(format!("can't be tried ({})", error.message.trim_end_matches('.'))),
            };
            failures.extend(why.map(|why| format!("the {} set of user {} {why}", row.method.name(), row.user)));
            replayed += 1;
        }
        Ok(())
    })?;
    Ok(Replay::Done { replayed, failures })
}
