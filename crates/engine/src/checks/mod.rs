//! Ties each check to the plan, the models and the screens. To add a check, give it a folder here
//! and a line in [`KINDS`].

pub(crate) mod cast;
pub(crate) mod concepts;
pub(crate) mod dialogue;
pub(crate) mod faithfulness;
pub(crate) mod recourse;
pub(crate) mod stability;

use std::{
    cell::OnceCell,
    path::Path,
    sync::{Arc, atomic::AtomicBool},
};

use whyso_core::{Error, ErrorCode, Finding, Metric, Observations, Progress, Recommender, Result, Seed, Shelf};

use whyso_narrators::Estimate;

use self::cast::Cast;
use crate::{
    api::Section, inputs::Inputs, plan::Plan, record::population::Population, runner::Runner, store::NewPart,
    views::Results,
};

pub(crate) const KINDS: &[Kind] =
    &[faithfulness::KIND, stability::KIND, recourse::KIND, concepts::KIND, dialogue::KIND];

/// All that the engine knows of one check.
pub(crate) struct Kind {
    pub name: &'static str,
    pub title: &'static str,
    /// What a case's title is.
    pub title_label: &'static str,
    pub metrics: &'static [Metric],
    /// The metrics that describe single cases, and have no finding for a threshold to test.
    pub unsummed: &'static [&'static str],
    /// The names of its findings' conditions, which a threshold's `where` may use.
    pub facets: &'static [&'static str],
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
    pub is_planned: fn(&Plan) -> bool,
    /// Names its work, before the project is touched.
    pub part: fn(&Setting<'_>) -> Result<NewPart>,
    /// What it would ask of each narrator and judge, by name.
    pub cost: fn(&Setting<'_>) -> Result<Costs>,
    pub run: fn(&Setting<'_>, Runner<'_>) -> Result<()>,
    pub summarise: fn(&Observations, Seed) -> Vec<Finding>,
    pub page: fn(&Results) -> Result<Layout>,
}

pub(crate) struct Fault {
    /// Such as "a sentence that never changes".
    pub what: &'static str,
    /// By metric.
    pub scores: &'static [(&'static str, f64)],
}

/// The lead and the sections of a check's findings.
type Layout = (String, Vec<Section>);

pub(crate) type Costs = Vec<(String, Estimate)>;

/// One of a check's own tables, with the fields that every row has.
pub(crate) struct Table {
    pub name: &'static str,
    /// What every row has, in order, with spaces between.
    pub fields: &'static str,
}

pub(crate) fn kind(name: &str) -> Result<&'static Kind> {
    KINDS.iter().find(|kind| kind.name == name).ok_or_else(|| {
        Error::new(
            ErrorCode::NotFound,
            format!("This version of Whyso has no check called \"{name}\"."),
            "Use a newer Whyso, or choose another check.",
        )
    })
}

impl Kind {
    pub fn summed(&self) -> impl Iterator<Item = &'static Metric> {
        self.metrics.iter().filter(|metric| !self.unsummed.contains(&metric.name))
    }

    pub fn metric(&self, name: &str) -> Result<&'static Metric> {
        self.metrics.iter().find(|metric| metric.name == name).ok_or_else(|| {
            Error::new(
                ErrorCode::Usage,
                format!("The {} check has no metric \"{name}\".", self.name),
                "Clear the sort and the filters.",
            )
        })
    }
}

/// What the checks of one run are assembled from.
pub(crate) struct Setting<'a> {
    pub plan: &'a Plan,
    pub inputs: &'a Inputs,
    pub cast: Cast,
    pub shelf: Box<dyn Shelf + 'a>,
    progress: &'a dyn Progress,
    model: OnceCell<Arc<dyn Recommender>>,
}

impl<'a> Setting<'a> {
    /// The project need not exist yet.
    pub fn new(
        plan: &'a Plan,
        inputs: &'a Inputs,
        project: &'a Path,
        progress: &'a dyn Progress,
        cancelled: Arc<AtomicBool>,
    ) -> Result<Self> {
        let cast = Cast::new(plan, inputs, project, cancelled)?;
        Ok(Self { plan, inputs, cast, shelf: inputs.shelf(Some(project), progress), progress, model: OnceCell::new() })
    }

    /// The recommender, trained once however many checks need it, and not at all if none does.
    pub fn model(&self) -> Result<Arc<dyn Recommender>> {
        if let Some(model) = self.model.get() {
            return Ok(model.clone());
        }
        let model = self.inputs.model(self.shelf.as_ref(), self.progress)?;
        Ok(self.model.get_or_init(|| model).clone())
    }
}
