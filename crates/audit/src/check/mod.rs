//! What a check implements, and what it is given to work with.

mod blocks;
mod census;
mod comparing;
mod data_sets;
mod group_findings;
pub mod groups;
mod lens;
mod pool;
mod requests;
mod results;
mod rows;
mod runner;
mod session;
mod setting;
mod statements;
mod typescript;

use std::{ops::Deref, path::Path, sync::OnceLock};

use serde_json::Value;
use whyso_core::{Error, Finding, Observations, Probe, Progress, Recommender, Result, Seed, Series};
use whyso_models::Inputs;
use whyso_narrators::Estimate;
use whyso_project::{GroupsPlan, InputFile, NewPart, Part, Plan, Run, Schema, Store};
use whyso_report::{Opinion, Section};
use whyso_study::{Pool, Question};

pub use self::{
    blocks::{Row, axis, interval_row, too_few},
    census::Census,
    comparing::Comparing,
    data_sets::{DataFiles, DataSet},
    lens::LensChoice,
    lens::facet_name,
    pool::{PoolSource, pair_verdict, pairs},
    requests::{Requests, answering, parse_request},
    results::{Context, Results, is_of_older_rule},
    rows::{summary_fields, with_facets},
    runner::{Runner, prepare_seed, sum_up, summary_seed},
    session::Session,
    setting::{Loaded, Setting},
    statements::{quote, rate},
    typescript::{Declarations, types},
};
pub(crate) use self::{
    lens::{GROUP, admits, lens_of},
    results::{VERDICT_RULE, stored_warnings},
    statements::PLANTED,
};

static CHECKS: OnceLock<Vec<&'static dyn Check>> = OnceLock::new();

/// One check, from its table in a plan to its pages.
pub trait Check: Sync {
    fn kind(&self) -> &'static Kind;

    /// Reads what its table names. It touches no project, so bad input is refused before anything is written.
    fn read(&self, plan: &Plan, inputs: &Inputs, progress: &dyn Progress) -> Result<Box<dyn Work>>;

    fn page(&self, results: &Results) -> Result<Layout>;

    /// What holds and what fails for each of its systems, for the project's opening page.
    fn opinions(&self, results: &Results, store: &Store) -> Result<Vec<Opinion>>;

    /// A subject's name as pages show it, with any mark that must go wherever it does.
    fn subject_label(&self, _: &Plan, subject: &str) -> String {
        subject.into()
    }

    /// What its form in the window offers.
    fn choices(&self) -> Value;

    /// All that could be asked of one of its questions.
    fn pool(&self, _question: Question, _source: &PoolSource<'_>) -> Result<Pool> {
        Ok(Pool::default())
    }

    /// Puts its stored claims about a model to that model again.
    fn replay(&self, _: &Store, _: &Run, _: &Part, _: &dyn Progress) -> Result<Replay> {
        Ok(Replay::Skipped("it makes no claim about a model"))
    }

    /// Which systems are under audit, which of their figures the gate for releases tests,
    /// and how a case is known again in another run.
    fn comparing(&self, _: &Plan) -> Result<Comparing> {
        Ok(Comparing::default())
    }

    /// For a metric that single cases don't have, the one of theirs that is nearest to it.
    fn behind(&self, _metric: &str) -> Option<&'static str> {
        None
    }

    /// What an exported finding has beside the usual fields.
    fn finding_fields(&self, _: &Series, _all: &[Finding], _: &Context) -> Vec<(&'static str, Option<f64>)> {
        Vec::new()
    }

    /// Writes the files that its table of the sample's plan names, unless they are there.
    fn write_sample(&self, _: &Plan) -> Result<()> {
        Ok(())
    }

    /// The data sets that are for it alone.
    fn data_sets(&self) -> Vec<DataSet> {
        Vec::new()
    }

    /// Fetches or simulates one of those.
    fn get_data_set(&self, name: &str, _folder: &Path, _: &dyn Progress) -> Result<DataFiles> {
        Err(Error::internal(format!("no data set is called {name}")))
    }
}

/// A check that has read its inputs.
pub trait Work {
    /// Names its work, before the project is touched.
    fn part(&self, setting: &Setting<'_>) -> Result<NewPart>;

    fn run(&self, setting: &Setting<'_>, runner: Runner<'_>) -> Result<()>;

    /// What it would ask of each narrator and judge, by name.
    fn cost(&self, _: &Setting<'_>) -> Result<Costs> {
        Ok(Costs::new())
    }

    /// About how many histories it would put to the plan's recommender, were there no fast path.
    fn queries(&self, _: &Setting<'_>, _: &dyn Recommender) -> Result<usize> {
        Ok(0)
    }

    /// What it has read, beside the recommender's files.
    fn files(&self) -> &[InputFile] {
        &[]
    }

    /// To be read once.
    fn notes(&self) -> &[String] {
        &[]
    }

    /// To be read with its findings.
    fn warnings(&self) -> &[String] {
        &[]
    }

    /// What was read, for the preflight.
    fn probe(&self) -> Option<Probe> {
        None
    }

    /// How many people, texts or dialogues its cases come from, if fewer than the cases.
    fn sources(&self) -> Option<usize> {
        None
    }

    /// Whether some of its cases are the recommender's decisions, though its population is its own.
    fn asks_recommender(&self) -> bool {
        false
    }

    /// The columns that divide its cases whatever `[groups]` says.
    fn protected(&self) -> Vec<String> {
        Vec::new()
    }

    /// Everyone whom its sample could have held, unless those are the recommender's users.
    fn censuses(&self, _: &GroupsPlan, _plan_seed: Seed) -> Result<Vec<Census>> {
        Ok(Vec::new())
    }
}

/// What is known of a check without running it.
pub struct Kind {
    pub schema: Schema,
    pub title: &'static str,
    /// What it finds out, in words that can follow "whether".
    pub question: &'static str,
    /// What a case's title is.
    pub title_label: &'static str,

    /// The metrics that the list of cases shows.
    pub columns: &'static [&'static str],
    /// The metrics in which subjects are compared in pairs, the most telling first.
    pub compared: &'static [&'static str],
    pub population: Population,
    /// Whether the findings of a whole sample are made from series of the check's own slices too.
    pub needs_slices: bool,
    /// What faulty systems score by construction. A threshold that one would meet is flagged.
    pub faults: &'static [Fault],
    /// The planted subjects that are controls, and no faults.
    pub honest: &'static [&'static str],
    /// The subject that is its own baseline, and no measure of chance.
    pub reference: Option<&'static str>,
    pub tables: &'static [Table],
    /// The table whose `text` the list of cases shows and searches.
    pub texts: &'static str,
    /// Recomputes findings, with no model.
    pub summarise: fn(&Observations, Seed) -> Vec<Finding>,
    /// What [`Check::replay`] replays, such as "removal sets".
    pub replayed: Option<&'static str>,
    pub questions: &'static [Question],
    pub requests: Requests,
    /// Declares the types of its table and of its choices; see [`types`].
    pub types: fn(&mut Declarations) -> [String; 2],
    /// Its part of the sample's plan.
    pub sample: &'static str,
}

impl Deref for Kind {
    type Target = Schema;

    fn deref(&self) -> &Schema {
        &self.schema
    }
}

/// Whom a check's cases come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Population {
    /// The recommender's.
    Users,
    /// Its own, called so in the plural. A group holds whole sources.
    Sources(&'static str),
    /// The same, but the cases of one source may be in different groups.
    Cases(&'static str),
    /// Sources of several kinds, each kind with subjects of its own.
    Mixed(&'static str),
}

impl Population {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Users => "users",
            Self::Sources(noun) | Self::Cases(noun) | Self::Mixed(noun) => noun,
        }
    }
}

pub struct Fault {
    /// Such as "a sentence that never changes".
    pub what: &'static str,
    /// By metric.
    pub scores: &'static [(&'static str, f64)],
}

/// The lead and the sections of a check's findings.
pub type Layout = (String, Vec<Section>);

pub type Costs = Vec<(String, Estimate)>;

/// One of a check's own tables, with the fields that every row has.
pub struct Table {
    pub name: &'static str,
    /// What every row has, in order, with spaces between.
    pub fields: &'static str,
}

/// What asking the model again came to.
pub enum Replay {
    /// Why it can't be asked.
    Skipped(&'static str),
    Done {
        replayed: usize,
        failures: Vec<String>,
    },
}

/// Names the checks of this program, in the order in which they run. Only the first call counts.
pub fn register(all: &[&'static dyn Check]) {
    Schema::register(all.iter().map(|check| &check.kind().schema).collect());
    Question::register(all.iter().flat_map(|check| check.kind().questions).copied().collect());
    CHECKS.get_or_init(|| all.into());
}

pub fn checks() -> impl Iterator<Item = &'static dyn Check> {
    CHECKS.get().into_iter().flatten().copied()
}

pub fn check_named(name: &str) -> Result<&'static dyn Check> {
    let name = Schema::named(name)?.name;
    checks().find(|check| check.kind().name == name).ok_or_else(|| Error::internal("a schema has no check"))
}

pub fn kind(name: &str) -> Result<&'static Kind> {
    check_named(name).map(Check::kind)
}
