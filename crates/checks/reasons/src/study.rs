//! Asks people what the reader is asked: whether an explanation names a factor. The factor is the main cause, so
//! their answers correct `names_top`.

use std::collections::HashMap;

use serde_json::json;
use whyso_audit::PoolSource;
use whyso_core::{Experiment, Result};
use whyso_reasons::{DecisionRow, ReasonRow, Reasons, SYSTEM};
use whyso_study::{Definition, Example, Form, Item, LabelRows, LabelTable, Passage, Question, Side};

pub(crate) const NAMES: Question = Question(&Definition {
    name: "names",
    check: Reasons::NAME,
    wording: "Does this explanation give this factor as a reason?",
    text_label: "Explanation",
    role: Some(SYSTEM),
    form: |_| Form::YesNo,
    example: Example {
        context: &[("Factor", "The size of the deposit")],
        texts: &["We could not rent you the flat, as you can put down too little in advance."],
        class: 0,
        why: "The words differ, but money that is put down in advance is a deposit.",
    },
    corrects: [
        &["names_top"],
        &["hidden", "hidden_when_strongest", "effect_share", "effect_gain", "personal_gain", "idle", "agreement"],
    ],
    table: Some(LabelTable { name: "named_factors", fields: "id system text factor label", rows: LabelRows::Majority }),
});

pub(crate) fn names(source: &PoolSource<'_>) -> Result<Vec<Item>> {
    let decisions: Vec<(u32, DecisionRow)> = source.rows(DecisionRow::TABLE)?;
    let decisions: HashMap<_, _> = decisions.iter().map(|(_, row)| ((&row.id, row.system.as_ref()), row)).collect();
    let rows: Vec<(u32, ReasonRow)> = source.rows(ReasonRow::TABLE)?;
    let sources: HashMap<u32, String> =
        source.store.observations(source.part)?.0.into_iter().map(|case| (case.position, case.source)).collect();
    let item = |(position, row): &(u32, ReasonRow)| {
        let (text, decision) = (
            row.text.as_ref().filter(|text| !text.is_empty())?,
            decisions.get(&(&row.id, Some(&row.system))).or(decisions.get(&(&row.id, None)))?,
        );
        // Of factors that tie for the main cause, naming any will do.
        let strongest =
            || decision.factors.iter().filter(|one| row.top.is_some() && one.effect >= decision.factors[0].effect);
        let factor = &strongest().find(|one| row.named.contains(&one.factor.key)).or(strongest().next())?.factor;
        let mut item = Item::new(
            NAMES,
            &sources[position],
            vec![Passage::new("Factor", &factor.label)],
            vec![Side::new(&row.system, text)],
        );
        item.verdicts.extend(row.names_top.map(|is_named| ("reader".into(), is_named.into())));
        Some(item.recording(json!({ "id": row.id, "system": row.system, "text": text, "factor": factor.key })))
    };
    Ok(rows.iter().filter_map(item).collect())
}
