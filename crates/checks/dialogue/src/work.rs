//! What a run of the check depends on, what it costs, and how it is assembled.

use std::{collections::HashSet, sync::Arc};

use serde_json::json;
use whyso_audit::{Census, Costs, Runner, Setting, Work};
use whyso_core::{Catalogue, Fingerprint, Probe, Prompt, Responder, Result, Seed, words::count};
use whyso_dialogue::{Alignment, Annotator, LlmResponder, PLANTED, PairTuner, Respondent, SYSTEM_PROMPT, Titles};
use whyso_narrators::Estimate;
use whyso_project::{GroupsPlan, InputFile, NewPart, Plan};
use whyso_tables::Traits;

use crate::{
    KIND, annotators,
    conversations::Conversations,
    pair_encoder::PairEncoder,
    plan::{DialoguePlan, table},
};

/// Raise this when a change would alter stored results, so that old and new cases are never mixed.
const REVISION: u32 = 3;

/// About how long a reply is, and a strategy's name, in tokens.
const REPLY: u32 = 60;

const TAG: u32 = 5;

/// The language model that a responder is, if it is one, and what it is told.
fn language_model<'a>(plan: &'a Plan, responder: &'a str) -> Option<(&'a str, &'a str)> {
    match plan.responder.get(responder) {
        Some(own) => Some((own.llm.as_deref()?, own.system_prompt.as_deref().unwrap_or(SYSTEM_PROMPT))),
        None => plan.llm.contains_key(responder).then_some((responder, SYSTEM_PROMPT)),
    }
}

fn prompted(setting: &Setting<'_>, (llm, system_prompt): (&str, &str)) -> Result<LlmResponder> {
    let max_tokens = table(setting.plan)?.reply_tokens;
    Ok(LlmResponder { model: setting.clients.language_model(llm)?, system_prompt: system_prompt.into(), max_tokens })
}

fn respondent(setting: &Setting<'_>, read: &Conversations, name: &str) -> Result<Respondent> {
    if let Some(&(.., share)) = PLANTED.iter().find(|(planted, ..)| *planted == name) {
        return Ok(Respondent::Planted(share));
    }
    let responder: Arc<dyn Responder> = match (language_model(setting.plan, name), read.recorded.get(name)) {
        (Some(llm), _) => Arc::new(prompted(setting, llm)?),
        (None, Some(recorded)) => recorded.clone(),
        (None, None) => setting.clients.responder(name)?,
    };
    Ok(Respondent::Asked(responder))
}

/// All that the annotator's lessons depend on. Paths play no part, so that moving the files changes nothing.
fn teaching(read: &Conversations, setting: &Setting<'_>) -> Result<String> {
    let table = table(setting.plan)?;
    let taught = read.files.iter().filter(|file| ["dialogues", "labelled", "annotator"].contains(&file.key.as_str()));
    let contents: Vec<_> = taught.map(|file| (&file.key, &file.sha256)).collect();
    let is_folder = contents.iter().any(|(key, _)| *key == "annotator");
    let annotator = (!is_folder).then(|| (&table.annotator, setting.clients.identity(&table.annotator)));
    let reading = (&table.read.dialogues, &table.read.labelled);
    Ok(Fingerprint::new("teaching")
        .with_json(&(REVISION, setting.plan.seed, contents, reading, &read.taxonomy, annotator))
        .finish())
}

/// What stands for the encoder of pairs: its folder's hash, or its name on the hub.
fn pair_encoder(read: &Conversations, table: &DialoguePlan) -> Option<String> {
    let folder = read.files.iter().find(|file| file.key == "pair_encoder");
    folder.map(|folder| folder.sha256.clone()).or_else(|| table.pair_encoder.clone())
}

fn assemble(read: &Conversations, setting: &Setting<'_>, annotator: Annotator) -> Result<Alignment> {
    let table = table(setting.plan)?;
    let responders = table.responders.iter().map(|name| Ok((name.clone(), respondent(setting, read, name)?)));
    Ok(Alignment {
        labelled: read.labelled.clone(),
        dialogues: read.dialogues.clone(),
        audited: read.audited.clone(),
        taxonomy: read.taxonomy.clone(),
        titles: Titles::named_in(read.labelled.iter().chain(read.dialogues.iter())),
        annotator,
        teaching: teaching(read, setting)?,
        hard_negatives: table.hard_negatives,
        pair_encoder: table.pair_encoder.clone().zip(pair_encoder(read, table)).map(|(base, identity)| {
            Box::new(PairEncoder { base, identity, hard_negatives: table.hard_negatives }) as Box<dyn PairTuner>
        }),
        responders: responders.collect::<Result<_>>()?,
        context_turns: table.context_turns,
        preferences: read.preferences.clone(),
        corrections: table.corrections.clone(),
    })
}

impl Work for Conversations {
    fn part(&self, setting: &Setting<'_>) -> Result<NewPart> {
        let (table, read, plan) = (table(setting.plan)?, self, setting.plan);
        // Opening the annotator refuses a bad one before the project is touched.
        annotators::open(setting, &table.annotator, &read.taxonomy)?;
        let settings = DialoguePlan {
            dialogues: String::new(),
            labelled: None,
            taxonomy: None,
            annotator: String::new(),
            pair_encoder: pair_encoder(read, table),
            preferences: None,
            ..table.clone()
        };
        let identity = |name: &String| {
            let llm = language_model(plan, name).map(|(llm, prompt)| (setting.clients.identity(llm), prompt));
            json!([llm, plan.responder.get(name).map(|own| (&own.url, &own.read))])
        };
        let responders: Vec<_> = table.responders.iter().map(identity).collect();
        let contents: Vec<_> = read.files.iter().map(|file| (&file.key, &file.sha256)).collect();
        let fingerprint =
            Fingerprint::new(KIND.name).with(teaching(self, setting)?).with_json(&(settings, responders, contents));
        let person = if table.simulated { "model-written turn" } else { "turn" };
        let context = json!({ "catalogue": Catalogue::default(), "person": person, "strategies": read.taxonomy });
        Ok(NewPart {
            check: KIND.name,
            fingerprint: fingerprint.finish(),
            total: read.total(),
            context: context.to_string(),
        })
    }

    fn cost(&self, setting: &Setting<'_>) -> Result<Costs> {
        let (table, check) = (table(setting.plan)?, assemble(self, setting, Annotator::TfIdf)?);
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
            } else if setting.clients.responder(name).is_ok() {
                costs.push((name.clone(), Estimate { calls: check.cues().count() as f64, ..Estimate::default() }));
            }
        }
        if setting.plan.llm.contains_key(&table.annotator) {
            let (prompt, calls) = check.annotations();
            costs.push((table.annotator.clone(), call(prompt, TAG) * calls as f64));
        }
        Ok(costs)
    }

    fn run(&self, setting: &Setting<'_>, runner: Runner<'_>) -> Result<()> {
        let annotator = annotators::open(setting, &table(setting.plan)?.annotator, &self.taxonomy)?;
        runner.run(&assemble(self, setting, annotator)?)
    }

    fn files(&self) -> &[InputFile] {
        &self.files
    }

    fn notes(&self) -> &[String] {
        &self.notes
    }

    fn probe(&self) -> Option<Probe> {
        let [dialogues, cases, labels, strategies] =
            [self.audited.len(), self.total(), self.taxonomy.known(&self.labelled), self.taxonomy.0.len()].map(count);
        let detail = format!(
            "{cases} turns of {dialogues} dialogues are audited. {labels} labels teach {strategies} strategies."
        );
        Some(Probe::warning_of("Dialogues", detail, &self.notes))
    }

    fn sources(&self) -> Option<usize> {
        Some(self.audited.len())
    }

    fn censuses(&self, _: &GroupsPlan, _: Seed) -> Result<Vec<Census>> {
        let mut census = Census::default();
        let audited: HashSet<&usize> = self.audited.iter().collect();
        census.ids = self.dialogues.iter().map(|dialogue| dialogue.id.clone()).collect();
        census.audited = census.ids.iter().zip(0..).map(|(id, at)| audited.contains(&at).then(|| id.clone())).collect();
        let turns = self.dialogues.iter().map(|dialogue| Some(dialogue.places().len() as f64));
        census.add("turns", Traits::Numbers(turns.collect()));
        Ok(vec![census])
    }
}
