//! The dialogue check, as the engine runs and shows it.

mod annotators;
mod case;
mod charts;
mod conversations;
mod page;
mod verdicts;

use std::sync::Arc;

use serde_json::json;
use whyso_core::{Catalogue, Check, Error, Fingerprint, Prompt, Responder, Result};
use whyso_dialogue::{
    Alignment, Annotator, LlmResponder, PLANTED, ReplyRow, Respondent, SYSTEM_PROMPT, TAXONOMIES, Titles, TurnRow,
};
use whyso_narrators::Estimate;

pub(crate) use self::{case::case, conversations::Conversations};
use super::{Costs, Fault, Kind, Setting, Table};
use crate::{
    api::{Choice, DialogueChoices},
    plan::{DialoguePlan, Plan},
    record::population::Population,
    runner::Runner,
    store::NewPart,
};

/// Raise this when a change would alter stored results, so that old and new cases are never mixed.
const REVISION: u32 = 3;

/// About how long a reply is, and a strategy's name, in tokens.
const REPLY: u32 = 60;
const TAG: u32 = 5;

pub(crate) const KIND: Kind = Kind {
    name: Alignment::NAME,
    title: "Dialogue",
    title_label: "The person said",
    metrics: Alignment::METRICS,
    unsummed: &["turn", "uses"],
    facets: &["responder", "measure"],
    columns: &["alignment", "implicit_alignment", "recommends"],
    compared: &["alignment", "implicit_alignment", "bleu", "recommends", "turns_before_recommending"],
    tables: &[
        Table {
            name: ReplyRow::TABLE,
            fields: "dialogue turn responder status text strategy human_text human_strategy context reason strategies corrected titles calls",
        },
        Table {
            name: TurnRow::TABLE,
            fields: "dialogue turn seeker text strategy labels closing reason strategies corrected titles",
        },
    ],
    texts: ReplyRow::TABLE,
    population: Population::Dialogues,
    needs_slices: true,
    faults: &[Fault { what: "always the commonest strategy", scores: &[("alignment_gain", 0.0)] }],
    honest: &["planted-own-replies", "planted-mix-75", "planted-mix-50", "planted-mix-25"],
    reference: None,
    is_planned: |plan| plan.dialogue.is_some(),
    part,
    cost,
    run,
    summarise: Alignment::summarise,
    page: page::page,
};

fn table(plan: &Plan) -> Result<&DialoguePlan> {
    plan.dialogue.as_ref().ok_or_else(|| Error::internal("the plan has no dialogue table"))
}

fn inputs<'a>(setting: &Setting<'a>) -> Result<(&'a DialoguePlan, &'a Conversations)> {
    let read = setting.inputs.conversations.as_ref().ok_or_else(|| Error::internal("the dialogues were not read"))?;
    Ok((table(setting.plan)?, read))
}

pub(crate) fn choices() -> DialogueChoices {
    DialogueChoices {
        blank: DialoguePlan::default(),
        planted: PLANTED.map(|(name, description, _)| Choice::new(name, description)).into(),
        taxonomies: TAXONOMIES.map(|(name, _)| name.into()).into(),
        system_prompt: SYSTEM_PROMPT.trim().into(),
    }
}

/// The language model that a responder is, if it is one, and what it is told.
fn language_model<'a>(plan: &'a Plan, responder: &'a str) -> Option<(&'a str, &'a str)> {
    match plan.responder.get(responder) {
        Some(own) => Some((own.llm.as_deref()?, own.system_prompt.as_deref().unwrap_or(SYSTEM_PROMPT))),
        None => plan.llm.contains_key(responder).then_some((responder, SYSTEM_PROMPT)),
    }
}

fn prompted(setting: &Setting<'_>, (llm, system_prompt): (&str, &str)) -> Result<LlmResponder> {
    let max_tokens = table(setting.plan)?.reply_tokens;
    Ok(LlmResponder { model: setting.cast.language_model(llm)?, system_prompt: system_prompt.into(), max_tokens })
}

fn respondent(setting: &Setting<'_>, read: &Conversations, name: &str) -> Result<Respondent> {
    if let Some(&(.., share)) = PLANTED.iter().find(|(planted, ..)| *planted == name) {
        return Ok(Respondent::Planted(share));
    }
    let responder: Arc<dyn Responder> = match (language_model(setting.plan, name), read.recorded.get(name)) {
        (Some(llm), _) => Arc::new(prompted(setting, llm)?),
        (None, Some(recorded)) => recorded.clone(),
        (None, None) => setting.cast.responder(name)?,
    };
    Ok(Respondent::Asked(responder))
}

/// All that the annotator's lessons depend on. Paths play no part, so that moving the files changes nothing.
fn teaching(setting: &Setting<'_>) -> Result<String> {
    let (table, read) = inputs(setting)?;
    let taught = read.files.iter().filter(|file| ["dialogues", "labelled", "annotator"].contains(&file.key.as_str()));
    let contents: Vec<_> = taught.map(|file| (&file.key, &file.sha256)).collect();
    let is_folder = contents.iter().any(|(key, _)| *key == "annotator");
    let annotator = (!is_folder).then(|| (&table.annotator, setting.cast.identity(&table.annotator)));
    let reading = (&table.read.dialogues, &table.read.labelled);
    Ok(Fingerprint::new("teaching")
        .with_json(&(REVISION, setting.plan.seed, contents, reading, &read.taxonomy, annotator))
        .finish())
}

fn assemble(setting: &Setting<'_>, annotator: Annotator) -> Result<Alignment> {
    let (table, read) = inputs(setting)?;
    let responders = table.responders.iter().map(|name| Ok((name.clone(), respondent(setting, read, name)?)));
    Ok(Alignment {
        labelled: read.labelled.clone(),
        dialogues: read.dialogues.clone(),
        audited: read.audited.clone(),
        taxonomy: read.taxonomy.clone(),
        titles: Titles::named_in(read.labelled.iter().chain(read.dialogues.iter())),
        annotator,
        teaching: teaching(setting)?,
        hard_negatives: table.hard_negatives,
        responders: responders.collect::<Result<_>>()?,
        context_turns: table.context_turns,
        preferences: read.preferences.clone(),
        corrections: table.corrections.clone(),
    })
}

fn part(setting: &Setting<'_>) -> Result<NewPart> {
    let ((table, read), plan) = (inputs(setting)?, setting.plan);
    // Opening the annotator refuses a bad one before the project is touched.
    annotators::open(setting, &table.annotator, &read.taxonomy)?;
    let settings = DialoguePlan {
        dialogues: String::new(),
        labelled: None,
        taxonomy: None,
        annotator: String::new(),
        preferences: None,
        ..table.clone()
    };
    let identity = |name: &String| {
        let llm = language_model(plan, name).map(|(llm, prompt)| (setting.cast.identity(llm), prompt));
        json!([llm, plan.responder.get(name).map(|own| (&own.url, &own.read))])
    };
    let responders: Vec<_> = table.responders.iter().map(identity).collect();
    let contents: Vec<_> = read.files.iter().map(|file| (&file.key, &file.sha256)).collect();
    let fingerprint = Fingerprint::new(KIND.name).with(teaching(setting)?).with_json(&(settings, responders, contents));
    let person = if table.simulated { "model-written turn" } else { "turn" };
    let context = json!({ "catalogue": Catalogue::default(), "person": person, "strategies": read.taxonomy });
    Ok(NewPart {
        check: KIND.name,
        fingerprint: fingerprint.finish(),
        total: read.total(),
        context: context.to_string(),
    })
}

fn cost(setting: &Setting<'_>) -> Result<Costs> {
    let (table, check) = (table(setting.plan)?, assemble(setting, Annotator::TfIdf)?);
    let call = |prompt: Prompt, reply: u32| Estimate {
        calls: 1.0,
        prompt_tokens: prompt.rough_tokens().into(),
        reply_tokens: reply.min(prompt.max_tokens).into(),
    };
    let mut costs = Costs::new();
    for name in &table.responders {
        if let Some(llm) = language_model(setting.plan, name) {
            let responder = prompted(setting, llm)?;
            costs.push((llm.0.into(), check.cues().map(|cue| call(responder.prompt(&cue), REPLY)).sum()));
        } else if setting.cast.responder(name).is_ok() {
            costs.push((name.clone(), Estimate { calls: check.cues().count() as f64, ..Estimate::default() }));
        }
    }
    if setting.plan.llm.contains_key(&table.annotator) {
        let (prompt, calls) = check.annotations();
        costs.push((table.annotator.clone(), call(prompt, TAG) * calls as f64));
    }
    Ok(costs)
}

fn run(setting: &Setting<'_>, runner: Runner<'_>) -> Result<()> {
    let (table, read) = inputs(setting)?;
    runner.run(&assemble(setting, annotators::open(setting, &table.annotator, &read.taxonomy)?)?)
}
