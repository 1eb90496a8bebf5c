//! What a run of the check depends on, what it costs, and how it is assembled.

use std::collections::HashSet;

use whyso_audit::{Census, Context, Costs, Runner, Setting, Work, prepare_seed};
use whyso_concepts::{Concepts, Truth};
use whyso_core::{Error, Experiment, Fingerprint, Result, Seed};
use whyso_narrators::Estimate;
use whyso_project::{CheckPlans, GroupsPlan, InputFile, NewPart, Plan, paths};
use whyso_tables::Traits;

use crate::{
    KIND,
    material::Material,
    models,
    plan::{ConceptsPlan, servers, settings},
};

/// Raise this when a change would alter stored results, so that old and new cases are never mixed.
const REVISION: u32 = 4;

/// About how many tokens a concept takes in a text, and how many go with a request about one.
const TOKENS_A_CONCEPT: f64 = 18.0;

const TOKENS_AROUND: f64 = 80.0;

impl Work for Material {
    /// Paths play no part in the fingerprint, so that moving the files changes nothing.
    fn part(&self, setting: &Setting<'_>) -> Result<NewPart> {
        let Material { truth, files, .. } = self;
        let mut plan = Plan {
            checks: CheckPlans::of(settings(setting.plan)?.clone()),
            llm: setting.plan.llm.clone(),
            ..Plan::default()
        };
        plan.paths_mut().into_iter().for_each(|path| *path = paths::file_name(path.as_ref()));
        let contents: Vec<_> = files.iter().map(|file| (&file.key, &file.sha256)).collect();
        let clients: Vec<_> = servers(setting.plan)?.iter().map(|name| setting.clients.identity(name)).collect();
        let (world, person) = match truth {
            Truth::Simulated(simulation) => (Some(simulation.world.file()), "simulated text"),
            Truth::Pairs(_) => (None, "text"),
        };
        let fingerprint = Fingerprint::new(KIND.name).with_json(&(
            REVISION,
            setting.plan.seed,
            settings(&plan)?,
            contents,
            clients,
            world,
        ));

        let context = serde_json::to_string(&Context::of_person(person)).map_err(Error::internal)?;
        Ok(NewPart { check: KIND.name, fingerprint: fingerprint.finish(), total: truth.cases().len(), context })
    }

    fn cost(&self, setting: &Setting<'_>) -> Result<Costs> {
        let (table, Material { truth, .. }) = (settings(setting.plan)?, self);
        let (concepts, cases) = (truth.graph().concepts().count(), truth.cases().len());
        let text = TOKENS_A_CONCEPT * (concepts + 2) as f64;
        let calls = |count: usize, prompt_tokens, reply_tokens| {
            Estimate { calls: 1.0, prompt_tokens, reply_tokens } * count as f64
        };
        let mut costs = Costs::new();
        let (pool, edits) = match truth {
            Truth::Pairs(pairs) => {
                let pools = pairs.pools();
                (pools.iter().flatten().map(|row| &row.text).collect::<HashSet<_>>().len(), pairs.edits())
            }
            Truth::Simulated(simulation) => {
                let edits = cases * simulation.changes.min(concepts);
                let learns = table
                    .models()
                    .any(|name| models::tuner_of(name, None).is_some() || name == ConceptsPlan::FINE_TUNED);
                let texts = simulation.pool + cases + edits + if learns { simulation.training } else { 0 };
                costs.push((table.renderer.clone(), calls(texts, simulation.try_out()?.rough_tokens().into(), text)));
                (simulation.pool, edits)
            }
        };
        let edited = edits * table.methods.iter().filter(|method| method.edits()).count();
        costs.extend(table.editor.clone().map(|name| (name, calls(edited, text + TOKENS_AROUND, text))));
        for (at, name) in table.models().enumerate() {
            let read = cases + edits + if at == 0 { pool + edited } else { 0 };
            costs.push((name.clone(), calls(read, text + TOKENS_AROUND, 2.0)));
        }
        costs.retain(|(name, _)| setting.plan.llm.contains_key(name));
        Ok(costs)
    }

    fn run(&self, setting: &Setting<'_>, runner: Runner<'_>) -> Result<()> {
        runner.run(&models::assemble(self, setting)?)
    }

    fn files(&self) -> &[InputFile] {
        &self.files
    }

    fn notes(&self) -> &[String] {
        &self.notes
    }

    fn censuses(&self, _: &GroupsPlan, plan_seed: Seed) -> Result<Vec<Census>> {
        let mut census = Census::default();
        let (graph, cases) = (self.truth.graph(), self.truth.cases());
        let seed = prepare_seed(plan_seed, Concepts::NAME);
        let texts = cases.iter().map(|case| self.truth.original(case, seed)).collect::<Result<Vec<_>>>()?;
        census.audited = cases.into_iter().map(Some).collect();
        for (at, node) in graph.nodes.iter().enumerate() {
            let values = texts.iter().map(|(_, values)| Some(node.values[values[at]?].clone()));
            census.add(&node.name, Traits::Words(values.collect()));
        }
        census.ids = texts.into_iter().map(|(id, _)| id).collect();
        Ok(vec![census])
    }
}
