//! Observations of single cases.

use std::{
    borrow::Borrow,
    collections::{BTreeMap, HashMap},
};

use serde::{Deserialize, Serialize};

use crate::Outcome;

/// The conditions under which something was measured: `method`, `narrator`, `judge`, `rule`.
pub type Facets = BTreeMap<String, String>;

/// One quantity, measured over many cases.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Series {
    /// What is being graded.
    pub subject: String,
    pub metric: String,
    /// A slice of the sample, or `None` for all of it.
    pub group: Option<String>,
    #[serde(flatten)]
    pub facets: Facets,
}

impl Series {
    /// A series whose subject plays the given role, such as ("method", "accent").
    pub fn about(role: &str, subject: &str) -> Self {
        Self { subject: subject.into(), metric: String::new(), group: None, facets: Facets::new() }.with(role, subject)
    }

    pub fn with(mut self, facet: &str, value: &str) -> Self {
        self.facets.insert(facet.into(), value.into());
        self
    }

    /// The series of another metric under the same conditions.
    pub fn of(&self, metric: &str) -> Self {
        Self { metric: metric.into(), ..self.clone() }
    }

    pub fn facet(&self, name: &str) -> Option<&str> {
        self.facets.get(name).map(String::as_str)
    }
}

pub type Observation = (Series, Outcome<f64>);

/// The observations of one series: the position of the case, and its value, in order of position.
pub type Sample = Vec<(u32, Outcome<f64>)>;

/// All of a check's observations, with the series in order of first appearance.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Observations {
    pub series: Vec<(Series, Sample)>,
    /// For each case, the position of the first case of the same person, text or dialogue.
    /// Intervals resample these, not single observations.
    pub sources: Vec<u32>,
    places: HashMap<Series, usize>,
    first_cases: HashMap<String, u32>,
}

impl Observations {
    /// Adds the next case.
    pub fn push<S: Borrow<Series>>(&mut self, source: &str, observations: impl IntoIterator<Item = (S, Outcome<f64>)>) {
        let case = self.sources.len() as u32;
        self.sources.push(*self.first_cases.entry(source.into()).or_insert(case));
        for (series, value) in observations {
            let series = series.borrow();
            let place = self.places.get(series).copied().unwrap_or_else(|| {
                self.places.insert(series.clone(), self.series.len());
                self.series.push((series.clone(), Sample::new()));
                self.series.len() - 1
            });
            self.series[place].1.push((case, value));
        }
    }

    pub fn get(&self, wanted: &Series) -> Option<&Sample> {
        self.places.get(wanted).map(|&place| &self.series[place].1)
    }
}
