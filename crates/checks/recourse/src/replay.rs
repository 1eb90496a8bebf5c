//! Puts each stored recourse to the classifier again.

use serde_json::{Map, Value};
use whyso_audit::Replay;
use whyso_core::{Progress, Result};
use whyso_project::{Part, Run, Store};
use whyso_recourse::{RecourseRow, Status};

use crate::applicants::Applicants;

pub(crate) fn replay(store: &Store, run: &Run, part: &Part, progress: &dyn Progress) -> Result<Replay> {
    let Applicants { table, space, decision, .. } = Applicants::of(&run.plan, progress)?;
    let (mut replayed, mut failures) = (0, Vec::new());
    store.each_record(part, RecourseRow::TABLE, |position, row: RecourseRow| {
        if row.status != Status::Found {
            return Ok(());
        }
        progress.step("Replaying recourses", position.into(), part.total as u64)?;
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), Into::into);
        let fault = |changes: &Map<String, Value>| -> Result<Option<&str>> {
            let changes: Vec<_> = changes.iter().map(|(name, value)| (name.clone(), text(value))).collect();
            Ok(match table.rows.get(row.row).map(|person| (person, space.target(person, &changes))) {
                Some((person, Ok(target))) if !space.is_legal(person, &target) => Some("breaks the plan's rules"),
                Some((person, Ok(target))) => {
                    (!decision.rule_on(&space.apply(person, &target))?.accepted).then_some("does not win the decision")
                }
                _ => Some("does not fit the table"),
            })
        };
        let mut all = [&row.changes].into_iter().chain(row.advice.iter().map(|advice| &advice.changes));
        let why = all.find_map(|changes| fault(changes).transpose()).transpose()?;
        let person = row.id.clone().unwrap_or_else(|| format!("row {}", row.row));
        let whose = format!("the {} change for {person} under {}", row.search.name(), row.cost_model.name());
        failures.extend(why.map(|why| format!("{whose} {why}")));
        replayed += 1;
        Ok(())
    })?;
    Ok(Replay::Done { replayed, failures })
}
