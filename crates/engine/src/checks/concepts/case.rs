//! One test text from what is stored, and any other change of it, for which the models are asked again.

use std::sync::Arc;

use whyso_concepts::{Concepts, EditRow, EstimateRow, Shared, TextRow};
use whyso_core::{Check, Error, ErrorCode, Result, Silent};

use super::{KIND, Setting, material, models::assemble, servers, settings, stand_ins, stored_setup};
use crate::{
    api::{ConceptCase, ConceptChange},
    checks::stability::diff,
    inputs::{Inputs, require_unchanged},
    store::Store,
    views::Results,
};

fn changes(edits: Vec<EditRow>, estimates: &[EstimateRow]) -> Vec<ConceptChange> {
    let change = |edit: EditRow| {
        let (before, after) = diff(edit.text.as_deref(), edit.counterfactual.as_deref());
        let estimates = estimates.iter().filter(|row| row.edit == edit.edit).cloned().collect();
        ConceptChange { edit, before, after, estimates }
    };
    edits.into_iter().map(change).collect()
}

pub(crate) fn case(store: &Store, results: &Results, case: &str) -> Result<ConceptCase> {
    let (part, table) = (&results.part, settings(&results.plan)?);
    let position = store.position(part, case)?;
    let unfinished = || Error::new(ErrorCode::NotFound, "The graph is not stored yet.", "Let the audit go on.");
    let text = store.records::<TextRow>(part, TextRow::TABLE, position)?.pop();
    let (setup, text) = stored_setup(results)?.zip(text).ok_or_else(unfinished)?;
    Ok(ConceptCase {
        case_label: results.case_label(),
        setup,
        text,
        changes: changes(
            store.records(part, EditRow::TABLE, position)?,
            &store.records(part, EstimateRow::TABLE, position)?,
        ),
        simulated: table.pairs.is_none(),
        servers: servers(&results.plan)?,
        stand_ins: stand_ins(table),
    })
}

/// The check as the latest run had it, with its models taken from the shelf.
pub(crate) struct Live {
    check: Concepts,
    shared: Shared,
}

impl Live {
    pub fn load(store: &Store) -> Result<Self> {
        let run = store.run()?;
        let inputs = Inputs::read(&run.plan, &Silent)?;
        let setting = Setting::new(&run.plan, &inputs, store.folder(), &Silent, Arc::default())?;
        require_unchanged(&material(&setting)?.files, &run.inputs)?;
        let check = assemble(&setting)?;
        let shared = check.prepare(&*setting.shelf, inputs.seed.child(KIND.name).child("prepare"), &Silent)?;
        Ok(Self { check, shared })
    }

    pub fn what_if(&self, case: &str, concept: &str, to: &str) -> Result<ConceptChange> {
        let (edits, estimates) = self.check.try_change(&self.shared, case, concept, to)?;
        changes(edits, &estimates).into_iter().next().ok_or_else(|| {
            Error::new(ErrorCode::NotFound, "Nobody made that edit of this text.", "Choose one of those listed.")
        })
    }
}
