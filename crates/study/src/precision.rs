//! How precise a study will be, and how many raters a wanted precision takes.
//!
//! It assumes the worst split, half and half, and that two ratings of one item correlate at ½.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Design;

const Z: f64 = 1.96;
const CORRELATION: f64 = 0.5;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "StudyPrecision")]
pub struct Precision {
    /// Half the width of the 95% interval of a share, for the subject with the fewest items.
    pub margin: f64,
    /// What the wanted margin takes, for each question and in all.
    pub items_needed: usize,
    pub raters_needed: usize,
}

/// `wanted` is above 0.
pub fn precision(design: &Design, wanted: f64) -> Precision {
    let (mut met, mut drawn) = (BTreeMap::<_, usize>::new(), BTreeMap::<_, usize>::new());
    for item in &design.items {
        *drawn.entry(item.question).or_default() += 1;
        let subjects = if item.question.has_subjects() { item.subjects() } else { vec![""] };
        subjects.into_iter().for_each(|subject| *met.entry((item.question, subject)).or_default() += 1);
    }
    let settings = &design.settings;
    let variance = 0.25 * (CORRELATION + (1.0 - CORRELATION) / settings.ratings as f64);
    let fewest = met.values().min().copied().unwrap_or(1);
    let rarest = met.iter().map(|((question, _), &count)| count as f64 / drawn[question] as f64).fold(1.0, f64::min);
    let items_needed = ((variance * (Z / wanted).powi(2)).ceil() / rarest).round() as usize;
    Precision {
        margin: Z * (variance / fewest as f64).sqrt(),
        items_needed,
        raters_needed: (items_needed * drawn.len()).div_ceil(settings.per_rater) * settings.ratings,
    }
}
