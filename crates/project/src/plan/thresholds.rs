//! `[[thresholds]]` and `[groups]`: what counts as good enough, and for whom it must hold.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_core::{Metric, Result, Series, Unit, words::exactly};
use whyso_stats::Limit;
use whyso_tables::ReadOptions;

use super::{
    Plan,
    checks::Schema,
    validate::{each_once, known, require},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct Threshold {
    pub check: String,
    pub metric: String,
    /// Null takes every subject that has the metric.
    pub subject: Option<String>,
    /// Other conditions, named as in the exported findings.
    #[serde(rename = "where")]
    pub conditions: BTreeMap<String, String>,
    /// One of these is given, unless the threshold is about a gap alone.
    pub at_least: Option<f64>,
    pub at_most: Option<f64>,
    /// How far any group may lie from the rest, either way.
    pub gap_at_most: Option<f64>,
    /// The least distance from the limit that the sample should be able to show.
    pub margin: Option<f64>,
    /// Whether it must also hold in each of the plan's groups.
    pub by_group: bool,
}

impl Default for Threshold {
    fn default() -> Self {
        Self {
            check: String::new(),
            metric: String::new(),
            subject: None,
            conditions: BTreeMap::new(),
            at_least: None,
            at_most: None,
            gap_at_most: None,
            margin: None,
            by_group: true,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct GroupsPlan {
    /// "history", columns of the users file, and whatever a check knows of its own cases.
    pub by: Vec<String>,
    /// A table with a row for each of the recommender's users, or else for each dialogue or original text.
    pub users: Option<String>,
    /// Where a number is divided. Without cuts it is halved at its median.
    pub cuts: BTreeMap<String, Vec<f64>>,
    pub read: ReadOptions,
}

impl Threshold {
    pub fn limit(&self) -> Option<Limit> {
        self.at_least.map(Limit::AtLeast).or(self.at_most.map(Limit::AtMost))
    }

    /// How many intervals of the whole plan each of its own is widened for.
    pub fn comparisons(&self, thresholds: usize, subjects: usize, groups: usize) -> usize {
        let levels = self.limit().map_or(0, |_| 1 + if self.covers_groups() { groups } else { 0 });
        thresholds * subjects.max(1) * (levels + self.gap_at_most.map_or(0, |_| groups)).max(1)
    }

    pub fn measure(&self) -> Result<&'static Metric> {
        Schema::named(&self.check)?.metric(&self.metric)
    }

    /// Whether it speaks of this finding. One about a check's own slice must name it as `group`.
    pub fn matches(&self, series: &Series) -> bool {
        let holds = |(name, value): (&String, &String)| name == "group" || series.facet(name) == Some(value);
        series.metric == self.metric
            && self.subject.as_ref().is_none_or(|subject| *subject == series.subject)
            && series.group.as_ref() == self.conditions.get("group")
            && self.conditions.iter().all(holds)
    }

    pub fn covers_groups(&self) -> bool {
        self.by_group && !self.conditions.contains_key("group")
    }

    /// "Set found at least 90% (smallest)".
    pub fn phrase(&self) -> Result<String> {
        let gap = if self.limit().is_some() { " " } else { ", " };
        Ok(format!("{}{gap}{}{}", self.measure()?.label, self.limits()?, self.whose()))
    }

    /// "at least 90%, with groups at most 5 points apart".
    pub fn limits(&self) -> Result<String> {
        let unit = self.measure()?.unit;
        let levels = [("at least", self.at_least), ("at most", self.at_most)];
        let levels = levels.into_iter().filter_map(|(way, limit)| Some(format!("{way} {}", exactly(limit?, unit))));
        let gap = self.gap_at_most.map(|gap| exactly(gap, unit).replace('%', " points"));
        Ok(Vec::from_iter(levels.chain(gap.map(|gap| format!("with groups at most {gap} apart")))).join(", "))
    }

    /// " (smallest)", or nothing if it is of every subject.
    pub(super) fn whose(&self) -> String {
        let named: Vec<&str> = self.subject.iter().chain(self.conditions.values()).map(String::as_str).collect();
        if named.is_empty() { String::new() } else { format!(" ({})", named.join(" · ")) }
    }

    fn validate(&self, plan: &Plan) -> Result<()> {
        known("planned check", &self.check, &Vec::from_iter(plan.checks.iter().map(|(name, _)| name.into())))?;
        let kind = Schema::named(&self.check)?;
        require(
            !kind.unsummed.contains(&self.metric.as_str()),
            format!("`{}` describes single cases, and has no finding to set a limit on.", self.metric),
            "Choose a metric of the exported `findings`. ",
        )?;
        let metrics: Vec<String> = kind.summed().map(|metric| metric.name.into()).collect();
        known(&format!("{} metric", self.check), &self.metric, &metrics)?;
        let facets = kind.facets.iter().chain(&["group"]);
        let (role, facets): (_, Vec<String>) =
            (format!("{} condition", self.check), facets.map(|&name| name.into()).collect());
        self.conditions.keys().try_for_each(|name| known(&role, name, &facets))?;
        require(
            self.at_least.and(self.at_most).is_none() && (self.limit().is_some() || self.gap_at_most.is_some()),
            "It needs either `at_least` or `at_most`, or else `gap_at_most`.",
            "Give one of them. For a range, write two thresholds.",
        )?;
        require(
            self.gap_at_most.is_none_or(|gap| gap > 0.0),
            "Its `gap_at_most` is not above 0.",
            "Give the widest gap that is acceptable, such as 0.05.",
        )?;
        require(
            self.gap_at_most.is_none() || !self.conditions.contains_key("group"),
            "It limits a gap, which sets each group against the rest, and `where` names one group.",
            "Take `group` out of `where`.",
        )?;
        let limits = || self.limit().map(Limit::value).into_iter().chain(self.gap_at_most);
        require(limits().all(f64::is_finite), "Its limit is not a number.", "Give a number.")?;
        let least = match self.measure()?.unit {
            Unit::Rate => Some(0.0),
            Unit::Share => Some(-1.0),
            Unit::Count | Unit::Score => None,
        };
        for limit in limits() {
            require(
                least.is_none_or(|least| (least..=1.0).contains(&limit) && self.margin < Some(1.0)),
                format!(
                    "`{}` is a share, so its limit and margin can't be over 1, nor its limit {limit}.",
                    self.metric
                ),
                "Write 90% as 0.9.",
            )?;
        }
        require(
            self.margin.is_none_or(|margin| margin > 0.0 && margin.is_finite()),
            "Its `margin` is not above 0.",
            "Give a distance from the limit, such as 0.05, or leave it out.",
        )
    }
}

impl GroupsPlan {
    /// The name under which users are grouped by the length of their histories.
    pub const HISTORY: &str = "history";

    fn validate(&self) -> Result<()> {
        require(!self.by.is_empty(), "[groups] has no `by`.", "Name at least one thing, such as by = [\"history\"].")?;
        each_once("by", self.by.iter().map(String::as_str))?;
        self.cuts.iter().try_for_each(|(name, cuts)| {
            known("group in `by`", name, &self.by)?;
            require(
                !cuts.is_empty() && cuts.iter().all(|cut| cut.is_finite()) && cuts.is_sorted_by(|a, b| a < b),
                format!("The `cuts` of \"{name}\" are not numbers in rising order."),
                "Write them like [20, 50], or leave them out.",
            )
        })
    }
}

impl Plan {
    pub(super) fn validate_thresholds(&self) -> Result<()> {
        for (threshold, number) in self.thresholds.iter().zip(1..) {
            threshold.validate(self).map_err(|mut error| {
                error.message.insert_str(0, &format!("Threshold {number}: "));
                error
            })?;
        }
        self.groups.iter().try_for_each(GroupsPlan::validate)
    }
}
