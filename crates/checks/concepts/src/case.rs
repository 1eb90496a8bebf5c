//! One test text from what is stored, and any other change of it, for which the models are asked again.

use whyso_audit::{Results, Setting};
use whyso_concepts::{Concepts, EditRow, EstimateRow, Shared, TextRow};
use whyso_core::{Error, Experiment, Result, Silent};
use whyso_models::Inputs;
use whyso_project::{Store, require_unchanged};
use whyso_report::diff;

use crate::{
    KIND,
    material::Material,
    models::assemble,
    plan::{servers, settings, stand_ins},
    requests::{ConceptCase, ConceptChange},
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
    let unfinished = || Error::not_found("The graph is not stored yet.", "Let the audit go on.");
    let text = store.records::<TextRow>(part, TextRow::TABLE, position)?.pop();
    let (setup, text) = results.shared()?.zip(text).ok_or_else(unfinished)?;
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

/// The check as the latest run had it, with its models taken from the cache.
pub(crate) struct Live {
    check: Concepts,
    shared: Shared,
}

impl Live {
    pub fn load(store: &Store) -> Result<Self> {
        let run = store.run()?;
        let inputs = Inputs::read(&run.plan, &Silent)?;
        let setting = Setting::new(&run.plan, &inputs, store.folder(), &Silent)?;
        let material = Material::read(&run.plan, settings(&run.plan)?, &Silent)?;
        require_unchanged(&material.files, &run.inputs)?;
        let check = assemble(&material, &setting)?;
        let shared = check.prepare(&*setting.cache, whyso_audit::prepare_seed(inputs.seed, KIND.name), &Silent)?;
        Ok(Self { check, shared })
    }

    pub fn what_if(&self, case: &str, concept: &str, to: &str) -> Result<ConceptChange> {
        let (edits, estimates) = self.check.try_change(&self.shared, case, concept, to)?;
        changes(edits, &estimates)
            .into_iter()
            .next()
            .ok_or_else(|| Error::not_found("Nobody made that edit of this text.", "Choose one of those listed."))
    }
}
