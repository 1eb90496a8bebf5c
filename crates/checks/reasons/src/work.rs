//! What a run of the check depends on, what it costs, and how it is assembled.

use std::path::Path;

use serde_json::json;
use whyso_audit::{Census, Context, Costs, Runner, Setting, Work};
use whyso_core::{Fingerprint, Probe, Result, Seed, words::count};
use whyso_http::{ModelForm, is_model_name};
use whyso_models::locate;
use whyso_narrators::Estimate;
use whyso_project::{GroupsPlan, InputFile, NewPart, RULES, paths};
use whyso_reasons::{
    AnswerSource, Asker, Decider, EncoderReader, LlmReader, Maker, Prompts, Reader, Reasons, Recommendations,
};
use whyso_text::{Encoder, Text, model_files};

use crate::{
    KIND,
    loading::{Decisions, ReadMaker, Showings},
    plan::{DecisionKind, MakerPlan},
};

/// Raise this when a change would alter stored results, so that old and new cases are never mixed.
const REVISION: u32 = 2;

impl Work for Showings {
    /// Paths play no part in the fingerprint, so that moving the files changes nothing.
    fn part(&self, setting: &Setting<'_>) -> Result<NewPart> {
        let mut fingerprint = Fingerprint::new(KIND.name).with_json(&(REVISION, setting.plan.seed));
        for ReadMaker { plan, .. } in &self.makers {
            let mut settings = plan.clone();
            settings.paths_mut(&setting.plan.judge_names()).into_iter().for_each(String::clear);
            let servers: Vec<_> =
                plan.llm.iter().chain(&plan.reader).map(|name| setting.clients.identity(name)).collect();
            let folder = plan.encoder(setting.plan).filter(|name| !is_model_name(name)).map(Path::new);
            // Opening the encoder refuses a bad one before the project is touched.
            folder.map(Encoder::open).transpose()?;
            let encoder = folder
                .into_iter()
                .flat_map(model_files)
                .map(|file| paths::sha256(&file))
                .collect::<Result<Vec<_>>>()?;
            fingerprint = fingerprint.with_json(&(settings, servers, encoder));
        }
        let recommender = self.asks_recommender().then(|| (&setting.inputs.fingerprint, &*setting.inputs.catalogue));
        let titles = setting.inputs.files.iter().filter(|file| recommender.is_some() && file.key == "items");
        let contents: Vec<_> = self.files.iter().chain(titles).map(|file| (&file.key, &file.sha256)).collect();
        let mut context = json!(Context::of_person("decision"));
        (context["no_verdict"], context["selections"]) = (json!(self.no_verdict), json!(self.selections));
        let total = self.makers.iter().map(|maker| maker.cases.len()).sum();
        Ok(NewPart {
            check: KIND.name,
            fingerprint: fingerprint.with_json(&(recommender, contents)).finish(),
            total,
            context: context.to_string(),
        })
    }

    fn run(&self, setting: &Setting<'_>, runner: Runner<'_>) -> Result<()> {
        runner.run(&self.assemble(setting, true)?)
    }

    fn cost(&self, setting: &Setting<'_>) -> Result<Costs> {
        let mut costs = Costs::new();
        for maker in &self.makers {
            let mut rationales = 0;
            if let (Some((name, asker)), Decisions::Answers { prompts, .. }) =
                (maker.plan.llm.as_ref().zip(maker.asker(setting)?), &maker.decisions)
            {
                for case in maker.cases.iter().filter_map(|case| Some(&prompts[*case.place.value()?])) {
                    let one = Estimate {
                        calls: 1.0,
                        prompt_tokens: asker.prompt(&case.text, 0, maker.seed).rough_tokens().into(),
                        reply_tokens: asker.max_tokens.into(),
                    };
                    costs.push((
                        name.clone(),
                        one * (asker.samples * (1 + case.edits.len() + usize::from(asker.why.is_some()))) as f64,
                    ));
                    rationales += asker.samples;
                }
            }
            if let Some(reader) = maker.plan.reader.as_ref().filter(|name| setting.plan.llm.contains_key(*name)) {
                costs.push((reader.clone(), maker.reading_cost(rationales)));
            }
        }
        Ok(costs)
    }

    /// Each item alone, and then the named set, the best, and the random ones.
    fn queries(&self, _: &Setting<'_>, _: &dyn whyso_core::Recommender) -> Result<usize> {
        let of_maker = |maker: &ReadMaker| {
            let of_case = |case: &whyso_reasons::Case| {
                Some(maker.factor_count(*case.place.value()?) + 1 + 10 * case.statements.len())
            };
            maker.cases.iter().filter_map(of_case).sum::<usize>()
        };
        Ok(self.makers.iter().filter(|maker| maker.plan.kind() == DecisionKind::Recommendation).map(of_maker).sum())
    }

    fn files(&self) -> &[InputFile] {
        &self.files
    }

    fn notes(&self) -> &[String] {
        &self.notes
    }

    fn warnings(&self) -> &[String] {
        &self.warnings
    }

    fn probe(&self) -> Option<Probe> {
        let cases: usize = self.makers.iter().map(|maker| maker.cases.len()).sum();
        Some(Probe::warning_of(
            "What was shown",
            format!("{} There are {} decisions to audit.", self.notes.join(" "), count(cases)).trim(),
            &self.warnings,
        ))
    }

    fn asks_recommender(&self) -> bool {
        self.makers.iter().any(|maker| maker.plan.kind() == DecisionKind::Recommendation)
    }

    fn protected(&self) -> Vec<String> {
        self.makers.iter().flat_map(|maker| maker.plan.protected.iter().chain(&maker.plan.groups)).cloned().collect()
    }

    fn censuses(&self, _: &GroupsPlan, _: Seed) -> Result<Vec<Census>> {
        Ok(self.makers.iter().map(|maker| maker.census.clone()).collect())
    }
}

impl Showings {
    /// Without `reads` there are no readers, which only grading needs.
    pub fn assemble(&self, setting: &Setting<'_>, reads: bool) -> Result<Reasons> {
        Ok(Reasons::new(self.makers.iter().map(|maker| maker.assemble(setting, reads)).collect::<Result<_>>()?))
    }
}

impl ReadMaker {
    fn asker(&self, setting: &Setting<'_>) -> Result<Option<Asker>> {
        let MakerPlan { llm: Some(name), options, samples, max_tokens, system_prompt, why, .. } = self.plan.clone()
        else {
            return Ok(None);
        };
        let samples = samples.unwrap_or(if setting.plan.llm[&name].temperature == 0.0 { 1 } else { 10 });
        Ok(Some(Asker {
            model: setting.clients.language_model(&name)?,
            options,
            samples,
            max_tokens,
            system_prompt,
            why,
        }))
    }

    fn factor_count(&self, place: usize) -> usize {
        match &self.decisions {
            Decisions::Recommendations { timelines, shown, .. } => {
                timelines.rows_at(&shown[place].user, shown[place].time).value().copied().unwrap_or_default()
            }
            Decisions::Refusals(refusals) => refusals.dictionary.reasons.len(),
            Decisions::Answers { prompts, .. } => prompts[place].factors.len(),
        }
    }

    /// As if the rules read nothing. `rationales` is the number of texts that are yet to be written.
    fn reading_cost(&self, rationales: usize) -> Estimate {
        let one = |text: &str, factors: usize| {
            let (calls, fixed) = (
                factors.div_ceil(LlmReader::LISTED) as f64,
                f64::from(LlmReader::prompt(text, &[], self.seed).rough_tokens()),
            );
            Estimate { calls, prompt_tokens: calls * fixed + 14.0 * factors as f64, reply_tokens: 10.0 * calls }
        };
        let mut sum = if rationales > 0 {
            one(&"word ".repeat(self.plan.max_tokens as usize), self.factor_count(0)) * rationales as f64
        } else {
            Estimate::default()
        };
        for (place, case) in self.cases.iter().filter_map(|case| Some((*case.place.value()?, case))) {
            let read = case.statements.iter().filter(|(_, said)| said.cited.is_none() || self.plan.test_reader);
            sum = read
                .filter_map(|(_, said)| said.text.as_ref())
                .fold(sum, |sum, text| sum + one(text, self.factor_count(place)));
        }
        // Where cases share their factors, each reads another's explanation too.
        sum * if self.plan.kind() == DecisionKind::Recommendation { 1.0 } else { 2.0 }
    }

    fn reader(&self, setting: &Setting<'_>) -> Result<Option<(String, Box<dyn Reader>)>> {
        let Some(name) = self.plan.reader.as_ref().filter(|name| *name != RULES) else { return Ok(None) };
        if setting.plan.llm.contains_key(name) {
            return Ok(Some((name.clone(), Box::new(LlmReader(setting.clients.language_model(name)?)))));
        }
        let encoder = Encoder::open(&locate(name, ModelForm::Onnx, setting.progress)?)?;
        let encode = move |texts: &[&str]| {
            let vectors = encoder.embed(&Vec::from_iter(texts.iter().copied().map(Text::One)))?.values;
            Ok(vectors.rows().into_iter().map(|row| row.to_vec()).collect())
        };
        Ok(Some((
            paths::file_name(Path::new(name)),
            Box::new(EncoderReader { encode: Box::new(encode), similarity: self.plan.similarity }),
        )))
    }

    pub fn assemble(&self, setting: &Setting<'_>, reads: bool) -> Result<Maker> {
        let decider: Box<dyn Decider> = match &self.decisions {
            Decisions::Recommendations { catalogue, timelines, shown } => {
                Box::new(Recommendations::new(setting.model()?, catalogue.clone(), timelines.clone(), shown.clone()))
            }
            Decisions::Refusals(refusals) => Box::new(refusals.clone()),
            Decisions::Answers { prompts, recorded, wordings } => {
                let source = self
                    .asker(setting)?
                    .map_or_else(|| AnswerSource::Recorded(recorded.clone().unwrap_or_default()), AnswerSource::Live);
                Box::new(Prompts::new(prompts.clone(), source, wordings.clone()))
            }
        };
        let reader = if reads { self.reader(setting)? } else { None };
        Ok(Maker {
            decider,
            systems: self.plan.systems(),
            advises: self.advises.clone(),
            cases: self.cases.clone(),
            reader,
            prefers_text: self.plan.test_reader,
            seed: self.seed,
        })
    }
}
