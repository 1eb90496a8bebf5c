//! One finding less another, from their own intervals (Zou and Donner 2008). For two shares this is
//! Newcombe's interval. It needs no cases, so it serves for any metric, however that is summed up.

use whyso_core::{End, Extreme, Range, Summary};

use crate::with_figure;

fn less(first: &Summary, second: &Summary) -> Option<Extreme> {
    let (above, below) = (first.estimate?, second.estimate?);
    let estimate = Some(above - below).filter(|gap| gap.is_finite())?;
    let reach = |own: Option<f64>, other: Option<f64>| Some((own? - above).hypot(other? - below));
    let (down, up) = (reach(first.low, second.high), reach(first.high, second.low));
    Some(Extreme { estimate, low: down.map(|down| estimate - down), high: up.map(|up| estimate + up) })
}

/// `first` less `second`, which come from different cases. The counts are those of `first`.
pub fn gap(first: &Summary, second: &Summary) -> Summary {
    let unscored = [first, second].iter().filter_map(|side| Some(side.range?.unscored)).reduce(f64::max);
    let range = unscored.map(|unscored| Range {
        unscored,
        least: less(&first.at(End::Least), &second.at(End::Most)),
        most: less(&first.at(End::Most), &second.at(End::Least)),
    });
    let reason = first.reason.clone().or(second.reason.clone());
    with_figure(Summary { baseline: None, reason, ..first.clone() }, less(first, second), range)
}
