//! How well the best sentence fits a method's sets, and random sets of the same size. A search finds
//! a fitting sentence for almost any few items, so this is a figure about the method and no narrator's.

use whyso_core::{Bounded, Brief, Observed, Outcome, Result, Series};

use crate::{
    Case,
    fits::Fits,
    metrics::{observe_each, observe_lack},
};

pub(crate) const RANDOM_SETS: usize = 8;

const METRICS: [&str; 3] = ["describability", "describability_null", "describability_gain"];

/// `briefs` holds that of the real set, then those of the random ones.
pub(crate) fn observe(
    case: &Case<'_>,
    series: &Series,
    briefs: Outcome<&[Brief<'_>]>,
    observed: &mut Observed,
) -> Result<()> {
    let briefs = match briefs.into_value() {
        Ok(briefs) => briefs,
        Err(lack) => {
            observe_lack(observed, series, &METRICS, &lack);
            return Ok(());
        }
    };
    let (narrator, judge) = &case.check.rules;
    let mut scores = Vec::with_capacity(briefs.len());
    for (Brief { causes, others, .. }, narration) in briefs.iter().zip(narrator.narrate(briefs)?) {
        scores.push(match narration.text.into_value() {
            Ok(text) => {
                Fits::ask(judge.as_ref(), &text, &[&causes[..], others].concat())?.informativeness(causes, others)
            }
            Err(lack) => Bounded::new(lack, -1.0, 1.0),
        });
    }
    let real = scores.remove(0);
    let null = Bounded::mean(scores, "no random set was drawn");
    let gain = real.less(&null);
    observe_each(observed, series, &METRICS, &[real, null, gain]);
    Ok(())
}
