//! How far many raters agree: Fleiss's kappa (1971) and Krippendorff's alpha (2004). Both take, for
//! each item, how many raters chose each class.

/// `None` unless every item has the same number of raters, two or more, and two classes are in use.
pub fn fleiss_kappa(items: &[&[usize]]) -> Option<f64> {
    let raters: usize = items.first()?.iter().sum();
    if raters < 2 || items.iter().any(|counts| counts.iter().sum::<usize>() != raters) {
        return None;
    }
    let (all, squares) = (items.len() * raters, |counts: &[usize]| counts.iter().map(|n| n * n).sum::<usize>());
    let seen = (items.iter().map(|counts| squares(counts)).sum::<usize>() - all) as f64 / (all * (raters - 1)) as f64;
    let chance = squares(&totals(items)) as f64 / (all * all) as f64;
    (chance < 1.0).then(|| (seen - chance) / (1.0 - chance))
}

/// What the distance between two classes is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Level<'a> {
    Nominal,
    /// The classes are in order.
    Ordinal,
    /// Each class has this value.
    Interval(&'a [f64]),
}

/// Items may have any number of raters, and those with fewer than two say nothing. `None` unless
/// the others use two classes.
pub fn krippendorff_alpha(items: &[&[usize]], level: Level<'_>) -> Option<f64> {
    let items: Vec<&[usize]> = items.iter().copied().filter(|counts| counts.iter().sum::<usize>() > 1).collect();
    let totals = totals(&items);
    let midpoint = |class: usize| totals[..class].iter().sum::<usize>() as f64 + totals[class] as f64 / 2.0;
    let distance = |low: usize, high: usize| match level {
        Level::Nominal => 1.0,
        Level::Ordinal => (midpoint(high) - midpoint(low)).powi(2),
        Level::Interval(values) => (values[high] - values[low]).powi(2),
    };
    let disagreement = |counts: &[usize]| {
        let pairs =
            (0..counts.len()).filter(|&high| counts[high] > 0).flat_map(|high| (0..high).map(move |low| (low, high)));
        let sum: f64 = pairs.map(|(low, high)| (counts[low] * counts[high]) as f64 * distance(low, high)).sum();
        sum / (counts.iter().sum::<usize>() as f64 - 1.0)
    };
    let chance = disagreement(&totals);
    (chance > 0.0).then(|| 1.0 - items.iter().map(|counts| disagreement(counts)).sum::<f64>() / chance)
}

fn totals(items: &[&[usize]]) -> Vec<usize> {
    let classes = items.first().map_or(0, |counts| counts.len());
    (0..classes).map(|class| items.iter().map(|counts| counts[class]).sum()).collect()
}
