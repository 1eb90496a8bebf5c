//! What a run of the check depends on, what it costs, and how it is assembled.

use whyso_audit::{Census, Context, Costs, Runner, Setting, Work};
use whyso_core::{Error, Fingerprint, Probe, Result, Seed};
use whyso_narrators::Estimate;
use whyso_project::{GroupsPlan, InputFile, NewPart, ProjectCache};
use whyso_recourse::{ComparisonSource, PairJudge, Recourse, questions};

use crate::{KIND, applicants::Applicants, plan::RecoursePlan};

/// Raise this when a change would alter stored results, so that old and new cases are never mixed.
const REVISION: u32 = 5;

/// About how long a judge's reasons are, in tokens.
const REASONS: f64 = 150.0;

impl Work for Applicants {
    /// Paths play no part in the fingerprint, so that moving the files changes nothing.
    fn part(&self, setting: &Setting<'_>) -> Result<NewPart> {
        let Applicants { plan, files, people, no_verdict, .. } = self;
        let settings =
            RecoursePlan { table: String::new(), model: String::new(), codes: None, comparisons: None, ..plan.clone() };
        let contents: Vec<_> = files.iter().map(|file| (&file.key, &file.sha256)).collect();
        let judge = plan.judge.as_ref().map(|name| setting.clients.identity(name));
        let fingerprint =
            Fingerprint::new(KIND.name).with_json(&(REVISION, setting.plan.seed, settings, contents, judge));
        let context = Context::of_person(if plan.simulated { "simulated applicant" } else { "applicant" });
        let mut context = serde_json::to_value(context).map_err(Error::internal)?;
        context["no_verdict"] = no_verdict.clone().into();
        Ok(NewPart {
            check: KIND.name,
            fingerprint: fingerprint.finish(),
            total: people.len(),
            context: context.to_string(),
        })
    }

    fn cost(&self, setting: &Setting<'_>) -> Result<Costs> {
        let check = self.assemble(setting)?;
        let ComparisonSource::Model { name, judge, pairs, test_questions } = &check.comparison_source else {
            return Ok(Costs::new());
        };
        let [a, b] = &questions(&check.table, &check.space, 1, setting.inputs.seed)?[0];
        let prompt_tokens = judge.prompt(&check.task(a), &check.task(b)).rough_tokens().into();
        let asked = |pairs: usize, reasoning: bool| {
            Estimate { calls: 1.0, prompt_tokens, reply_tokens: if reasoning { REASONS } else { 2.0 } }
                * (2 * pairs) as f64
        };
        let tests = asked(2 * test_questions, true) + asked(2 * test_questions, false);
        Ok(vec![(name.clone(), asked(*pairs, judge.reasoning) + tests)])
    }

    fn run(&self, setting: &Setting<'_>, runner: Runner<'_>) -> Result<()> {
        let cache = ProjectCache {
            folder: runner.store.folder(),
            scope: &runner.part.fingerprint,
            served: None,
            progress: runner.progress,
        };
        Runner { cache: &cache, ..runner }.run(&self.assemble(setting)?)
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

    /// Reading the table has already put each of its rows to the classifier.
    fn probe(&self) -> Option<Probe> {
        Some(Probe::warning_of("Table and classifier", self.notes.join(" "), &self.warnings))
    }

    fn protected(&self) -> Vec<String> {
        self.space.protected.iter().chain(&self.groups).map(|&column| self.table.fields[column].name.clone()).collect()
    }

    fn censuses(&self, settings: &GroupsPlan, _: Seed) -> Result<Vec<Census>> {
        let mut census = Census::default();
        let (table, rows) = (&self.table, 0..self.table.rows.len());
        let is_among = |rows: &[usize], row: usize| rows.binary_search(&row).is_ok();
        census.audited = rows.clone().map(|row| is_among(&self.people, row).then(|| row.to_string())).collect();
        // A group in which nobody was refused has no need of recourse.
        census.eligible = rows.map(|row| is_among(&self.refused, row)).collect();
        census.add_columns(table, &self.space, settings.by.iter().chain(&self.protected()), Some(settings));

        Ok(vec![census])
    }
}

impl Applicants {
    fn assemble(&self, setting: &Setting<'_>) -> Result<Recourse> {
        let Applicants { plan, table, ids, space, decision, people, groups, imported, .. } = self;
        let comparison_source = match &plan.judge {
            Some(name) => {
                let wishes = plan.wishes.iter().map(|wish| wish.sentence(space));
                let custom = plan.instructions.clone().map(Ok).into_iter().chain(wishes).collect::<Result<Vec<_>>>()?;
                let judge = PairJudge {
                    model: setting.clients.language_model(name)?,
                    reasoning: plan.reasoning,
                    principles: plan.principles,
                    custom: custom.join("\n"),
                    grading: setting.plan.llm[name].grading,
                };
                ComparisonSource::Model {
                    name: name.clone(),
                    judge,
                    pairs: plan.pairs,
                    test_questions: plan.test_questions,
                }
            }
            None if imported.is_empty() => ComparisonSource::None,
            None => ComparisonSource::Imported(imported.clone()),
        };
        Ok(Recourse {
            table: table.clone(),
            space: space.clone(),
            decision: decision.clone(),
            people: people.clone(),
            ids: people.iter().filter_map(|&row| ids.get(row).cloned()).collect(),
            groups: groups.clone(),
            costs: plan.costs.clone(),
            searches: plan.searches.clone(),
            budget: plan.budget,
            answers: plan.answers.unwrap_or(1),
            comparison_source,
            wishes: plan.wishes.clone(),
        })
    }
}
