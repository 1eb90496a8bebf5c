//! A whole check, as small as one can be. Its guesser says whether a number is even, and errs on every tenth.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;
use whyso_audit::{
    Census, Check, Context, Kind, Layout, PoolSource, Population, Requests, Results, Runner, Setting, Table, Work,
    types,
};
use whyso_core::{
    Better, Cache, Error, Experiment, Finding, Fingerprint, Metric, Observations, Observed, Outcome, Progress, Result,
    Seed, Series, Unit,
};
use whyso_models::Inputs;
use whyso_project::{CheckPlan, GroupsPlan, NewPart, Plan, Schema, TableType};
use whyso_report::Section;
use whyso_stats::Sampling;
use whyso_study::{Definition, Example, Form, Item, Pool, Question, Side};
use whyso_tables::Traits;

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
struct ToyPlan {
    numbers: usize,
}

impl CheckPlan for ToyPlan {
    fn validate(&self, _: &Plan) -> Result<()> {
        if self.numbers == 0 { Err(Error::bad_plan("[toy] has no numbers.", "Set `numbers`.")) } else { Ok(()) }
    }
}

impl Experiment for ToyPlan {
    const NAME: &str = "toy";
    const METRICS: &[Metric] = &[Metric::new("right", "Right", Unit::Rate, Better::Higher).means("The guess is true.")];
    type Shared = ();

    fn prepare(&self, _: &dyn Cache, _: Seed, _: &dyn Progress) -> Result<()> {
        Ok(())
    }

    fn cases(&self) -> Vec<String> {
        (0..self.numbers).map(|number| number.to_string()).collect()
    }

    fn observe(&self, _: &(), case: &str, _: Seed) -> Result<Observed> {
        let mut observed = Observed { title: case.into(), source: case.into(), ..Observed::default() };
        let text = format!("{case} is {}", if case.ends_with(['2', '4', '6', '8']) { "even" } else { "odd" });
        observed.observe(&Series::about("guesser", "hasty"), "right", Outcome::Scored((!case.ends_with('0')).into()));
        observed.record("guesses", &json!({ "number": case, "guesser": "hasty", "text": text }));
        Ok(observed)
    }

    fn summarise(observations: &Observations, seed: Seed) -> Vec<Finding> {
        let finding = |(series, sample): &(Series, _)| Finding {
            series: series.clone(),
            summary: Sampling::of(observations, seed).rate(sample),
        };
        observations.series.iter().map(finding).collect()
    }
}

impl Work for ToyPlan {
    fn part(&self, _: &Setting<'_>) -> Result<NewPart> {
        let (fingerprint, context) =
            (Fingerprint::new(Self::NAME).with_json(self).finish(), json!(Context::of_person("number")).to_string());
        Ok(NewPart { check: Self::NAME, fingerprint, total: self.numbers, context })
    }

    fn run(&self, _: &Setting<'_>, runner: Runner<'_>) -> Result<()> {
        runner.run(self)
    }

    fn censuses(&self, _: &GroupsPlan, _: Seed) -> Result<Vec<Census>> {
        let mut census = Census { audited: self.cases().into_iter().map(Some).collect(), ..Census::default() };
        census.add("remainder", Traits::Numbers((0..self.numbers).map(|number| Some((number % 2) as f64)).collect()));
        Ok(vec![census])
    }
}

const IS_TRUE: Question = Question(&Definition {
    name: "is_true",
    check: ToyPlan::NAME,
    wording: "Is this true?",
    text_label: "Guess",
    role: Some("guesser"),
    form: |_| Form::YesNo,
    example: Example { context: &[], texts: &["2 is even"], class: 0, why: "It can be halved." },
    corrects: [&[], &[]],
    table: None,
});

static KIND: Kind = Kind {
    schema: Schema {
        name: ToyPlan::NAME,
        metrics: ToyPlan::METRICS,
        unsummed: &[],
        facets: &["guesser"],
        table: TableType::of::<ToyPlan>(),
    },
    title: "Toy",
    question: "the guesses are true",
    title_label: "Number",
    columns: &["right"],
    compared: &["right"],
    population: Population::Sources("numbers"),
    needs_slices: false,
    faults: &[],
    honest: &[],
    reference: None,
    tables: &[Table { name: "guesses", fields: "number guesser text" }],
    texts: "guesses",
    summarise: ToyPlan::summarise,
    replayed: None,
    questions: &[IS_TRUE],
    requests: Requests::NONE,
    types: types::<ToyPlan, ()>,
    sample: "",
};

pub struct ToyCheck;

impl Check for ToyCheck {
    fn kind(&self) -> &'static Kind {
        &KIND
    }

    fn read(&self, plan: &Plan, _: &Inputs, _: &dyn Progress) -> Result<Box<dyn Work>> {
        Ok(Box::new(plan.checks.get::<ToyPlan>()?.clone()))
    }

    fn page(&self, results: &Results) -> Result<Layout> {
        let table = results.table(&results.rows("right", &["guesser"]), &["right"], |_| None)?;
        Ok(("Are the guesses true?".into(), vec![Section::new("Guessers", "", vec![table])]))
    }

    fn opinions(&self, results: &Results, _: &whyso_project::Store) -> Result<Vec<whyso_report::Opinion>> {
        let opinion = |row: whyso_audit::Row| {
            let said = results.found(&row.series).map(|right| {
                let text = format!("It is right in {} of cases.", whyso_audit::rate(right));
                let verdict =
                    if right.is_above(0.5) { whyso_core::Verdict::Passed } else { whyso_core::Verdict::Failed };
                results.statement(verdict, &row.series, "Guesses", text)
            });
            whyso_report::Opinion::new(
                &row.series.subject,
                "guesses",
                whyso_report::Role::Audited,
                Vec::from_iter(said),
            )
        };
        Ok(results.rows("right", &[]).into_iter().map(opinion).collect())
    }

    fn choices(&self) -> Value {
        json!({ "blank": ToyPlan::default() })
    }

    fn pool(&self, question: Question, source: &PoolSource<'_>) -> Result<Pool> {
        let item = |(_, row): (u32, Value)| {
            let [number, guesser, text] =
                ["number", "guesser", "text"].map(|field| row[field].as_str().unwrap().to_owned());
            Item::new(question, &number, Vec::new(), vec![Side::new(guesser, text)])
        };
        Ok(Vec::from_iter(source.rows("guesses")?.into_iter().map(item)).into())
    }
}
