//! For whom a system does worse.

use whyso_core::{Better, Series, Unit, Verdict, words::percent};
use whyso_report::Opinion;
use whyso_stats::{Spread, corrected};

use crate::check::{Results, quote};

/// A group that is surely this far behind the rest is named, and one that is surely `FAULT` behind is a fault.
const NAMED: f64 = 0.05;
const FAULT: f64 = 0.2;

impl Results {
    /// The group that is furthest behind in a share: its series, how far behind it surely is, and a sentence.
    fn behind(&self, whole: &Series) -> Option<(Series, f64, String)> {
        let metric = self.kind.metric(&whole.metric).ok().filter(|metric| metric.unit != Unit::Count)?;
        let of_group = |(name, _): &(String, Vec<u32>)| {
            let series = Series { group: Some(name.clone()), ..whole.clone() };
            let (own, gap) = (self.found(&series)?.estimate?, self.gap(&series)?);
            let wide = corrected(gap, Spread::Varied, self.groups.len());
            let surely = match metric.better {
                Better::Higher => -wide.high?,
                Better::Lower => wide.low?,
                Better::Neither => return None,
            };
            let (rest, own) = (percent(own - gap.estimate?), percent(own));
            Some((series, surely, format!("For the group “{name}” it is {own}, against {rest} for the rest.")))
        };
        let groups = self.groups.iter().filter(|_| whole.group.is_none());
        groups.filter_map(of_group).max_by(|a, b| a.1.total_cmp(&b.1)).filter(|(_, surely, _)| *surely > NAMED)
    }

    /// Names the group that fares worst. What holds on average but not for one group is a fault.
    pub(super) fn add_groups(&self, opinion: &mut Opinion) {
        for statement in opinion.statements.iter_mut().filter(|one| one.example.is_some() || one.remedy.is_some()) {
            let Some((series, surely, sentence)) = self.behind(&statement.series) else { continue };
            let text = format!("{} {sentence}", statement.text);
            if surely <= FAULT || !matches!(statement.verdict, Verdict::Passed | Verdict::Warning) {
                statement.text = text;
                continue;
            }
            let fault = self.statement(Verdict::Failed, &series, "Does far worse for one group", text);
            let example = self.pick(&series, Verdict::Failed).map(|case| {
                let said =
                    self.text_of(&series, &case.name).map(|text| format!(" {}", quote(&text))).unwrap_or_default();
                let (id, label, title) = (&case.name, self.kind.title_label, quote(&case.title));
                self.example(&series, case, format!("Case {id}, of that group:{said} {label}: {title}."))
            });
            *statement = fault
                .shown_by(example)
                .mended_by("Read that group's cases, and find what sets them apart from the rest.");
        }
    }
}
