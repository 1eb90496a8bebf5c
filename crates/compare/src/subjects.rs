//! The subjects of one run, each against a reference, on the cases that both scored.

use serde::Serialize;
use ts_rs::TS;
use whyso_audit::{LensChoice, Results};
use whyso_core::{Metric, Result, Series, words::capital};
use whyso_report::{Lens, Page};

use crate::differences::{Difference, Differences};

#[derive(Clone, Debug, Serialize, TS)]
pub struct Comparison {
    /// The roles that have two subjects or more.
    pub roles: Vec<String>,
    pub subjects: Vec<String>,
    /// Null where there is nothing to compare.
    pub reference: Option<String>,
    /// The other conditions, which are held fixed.
    pub lenses: Vec<LensChoice>,
    pub lens: Lens,
    pub page: Page,
}

pub fn compare_subjects(results: &Results, role: &str, reference: Option<&str>, wanted: &Lens) -> Result<Comparison> {
    let (lens, mut lenses) = results.focus(wanted);
    // A condition on which no compared metric depends has nothing to show, and changes nothing.
    let is_compared = |series: &Series| results.kind.compared.contains(&series.metric.as_str());
    let compared = || results.observations.series.iter().map(|(series, _)| series).filter(|own| is_compared(own));
    for LensChoice { name, options, .. } in &mut lenses {
        options.retain(|option| compared().any(|series| series.facet(name) == Some(option)));
    }
    lenses.retain(|choice| choice.options.len() > 1);
    let roles: Vec<String> = lenses.iter().map(|choice| choice.name.clone()).collect();
    let chosen = roles.iter().position(|known| known == role).or((!roles.is_empty()).then_some(0));
    let Some(choice) = chosen.map(|at| lenses.remove(at)) else {
        let lead = "The plan has one of each thing that could be compared, such as a method. Name a second to compare them here.";
        let page = Page { title: "Nothing to compare".into(), lead: lead.into(), sections: Vec::new() };
        return Ok(Comparison { roles, subjects: Vec::new(), reference: None, lenses, lens, page });
    };
    let (role, subjects) = (choice.name, choice.options);
    let reference =
        reference.filter(|name| subjects.iter().any(|known| known == name)).unwrap_or(&subjects[0]).to_owned();

    let mut all = Vec::new();
    for name in results.kind.compared {
        let (metric, others) = (results.kind.metric(name)?, subjects.iter().filter(|&subject| *subject != reference));
        let column: Vec<Difference> =
            others.filter_map(|subject| paired(results, &lens, &role, [subject, &reference], metric)).collect();
        if column.iter().any(Difference::is_scored) {
            all.extend(column);
        }
    }
    let (role, shown) = (whyso_audit::facet_name(&role), results.label(&reference));
    let lead = format!(
        "Each figure is one {role}'s value less that of {shown}, on the {} for whom both were scored.",
        results.people()
    );
    let section = Differences::corrected(all).section("Paired differences", &capital(&role), &shown, true)?;
    let page = Page { title: format!("{}s against {shown}", capital(&role)), lead, sections: vec![section] };
    Ok(Comparison { roles, subjects, reference: Some(reference), lenses, lens, page })
}

/// `None` where the metric does not depend on the role, or one side lacks it.
fn paired(results: &Results, lens: &Lens, role: &str, names: [&String; 2], metric: &Metric) -> Option<Difference> {
    let side = |name: &String| {
        let mut lens = lens.clone();
        lens.insert(role.into(), name.clone());
        results.through(&lens, metric.name).filter(|(series, _)| series.facets.contains_key(role))
    };
    let ((series, own), (theirs, other)) = (side(names[0])?, side(names[1])?);
    Some(Difference::paired(results, results.label(names[0]), metric, (series, own), (results.finding(theirs), other)))
}
