//! A lens picks one value of each facet (a method, a narrator), and so one series of each metric.

use serde::Serialize;
use ts_rs::TS;
use whyso_core::{Error, Facets, Metric, Result, Sample, Series, words::suggest};
use whyso_report::Lens;

use super::results::Results;

#[derive(Clone, Debug, Serialize, TS)]
pub struct LensChoice {
    pub name: String,
    pub options: Vec<String>,
    pub selected: String,
}

/// The order in which facets are offered. Any others follow.
const ORDER: [&str; 3] = ["method", "narrator", "judge"];

/// In a lens, this names a slice of the sample.
pub(crate) const GROUP: &str = "group";

pub(crate) fn admits(lens: &Lens, facets: &Facets) -> bool {
    facets.iter().all(|(name, value)| lens.get(name) == Some(value))
}

pub(crate) fn lens_of(series: &Series) -> Lens {
    series.facets.clone().into_iter().chain(series.group.clone().map(|group| (GROUP.into(), group))).collect()
}

/// A facet's name as pages say it.
pub fn facet_name(facet: &str) -> String {
    facet.replace('_', " ").replace("narrator", "writer").replace("responder", "assistant")
}

impl Results {
    /// Each facet with its values, in the plan's order.
    pub fn facets(&self) -> Vec<(&str, Vec<&str>)> {
        let mut facets: Vec<(&str, Vec<&str>)> = Vec::new();
        for (name, value) in self.observations.series.iter().flat_map(|(series, _)| &series.facets) {
            match facets.iter_mut().find(|(known, _)| known == name) {
                Some((_, values)) if values.contains(&value.as_str()) => {}
                Some((_, values)) => values.push(value),
                None => facets.push((name, vec![value])),
            }
        }
        facets.sort_by_key(|(name, _)| ORDER.iter().position(|known| known == name).unwrap_or(ORDER.len()));
        facets
    }

    /// `wanted` with every facet set to a value that exists, and the facets that leave a choice.
    pub fn focus(&self, wanted: &Lens) -> (Lens, Vec<LensChoice>) {
        let mut lens: Lens =
            wanted.get_key_value(GROUP).map(|(name, group)| (name.clone(), group.clone())).into_iter().collect();
        let mut choices = Vec::new();
        for (name, values) in self.facets() {
            let selected =
                wanted.get(name).map(String::as_str).filter(|value| values.contains(value)).unwrap_or(values[0]);
            lens.insert(name.into(), selected.into());
            if values.len() > 1 {
                choices.push(LensChoice {
                    name: name.into(),
                    options: values.into_iter().map(Into::into).collect(),
                    selected: selected.into(),
                });
            }
        }
        (lens, choices)
    }

    /// Each metric that was observed under a lens, with its series.
    pub fn figures_through(&self, wanted: &Lens) -> Vec<(&'static Metric, &Series)> {
        let (lens, _) = self.focus(wanted);
        self.kind.metrics.iter().filter_map(|metric| Some((metric, &self.through(&lens, metric.name)?.0))).collect()
    }

    /// A series' subject, with those of its other conditions that the plan varies: "accent · rules".
    pub fn conditions(&self, series: &Series) -> String {
        let varied = self.facets().into_iter().filter(|(_, values)| values.len() > 1);
        let mut names: Vec<&str> = varied.filter_map(|(name, _)| series.facet(name)).collect();
        if !names.contains(&series.subject.as_str()) {
            names.push(&series.subject);
        }
        names.into_iter().map(|name| self.label(name)).collect::<Vec<_>>().join(" · ")
    }

    pub fn label(&self, subject: &str) -> String {
        self.check.subject_label(&self.plan, subject)
    }

    /// Fails where [`Self::focus`] would quietly put another value in the place of one that is not known.
    pub fn require_lens(&self, lens: &Lens) -> Result<()> {
        let facets = self.facets();
        for (name, value) in lens.iter().filter(|(name, _)| *name != GROUP) {
            let hint = match facets.iter().find(|(known, _)| known == name) {
                Some((_, values)) if values.contains(&value.as_str()) => continue,
                Some((_, values)) => suggest(value, values),
                None => suggest(name, &facets.iter().map(|(name, _)| *name).collect::<Vec<_>>()),
            };
            return Err(Error::usage(format!("This run has no {name} called \"{value}\"."), hint));
        }
        Ok(())
    }

    /// The series of a metric under a focused lens: that of its group, else that of the whole sample.
    pub fn through(&self, lens: &Lens, metric: &str) -> Option<&(Series, Sample)> {
        let of_group = |group: Option<&String>| {
            self.observations.series.iter().find(|(series, _)| {
                series.metric == metric && series.group.as_ref() == group && admits(lens, &series.facets)
            })
        };
        of_group(lens.get(GROUP)).or_else(|| of_group(None))
    }
}
