//! Whether an id map lines up with a model's columns.
//!
//! Under the right map a hidden item ranks above the columns beside its own. Where the map has slipped
//! by a line, the next column does. A line that was lost midway shifts only those after it, so every
//! stretch of the map is tried. Each item counts once, so that a few popular ones decide nothing.

use std::{
    collections::{BTreeMap, HashSet},
    ops::Range,
};

use ndarray::ArrayView1;
use whyso_core::Item;

/// How many columns to either side are looked at.
const REACH: isize = 8;
/// Stretches begin and end at this many places, and hold at least this many hidden items.
const PLACES: usize = 16;
const FEWEST_ITEMS: usize = 30;
/// A lead must be this many standard errors, which allows for the number of stretches, and this share of the ranking.
const STANDARD_ERRORS: f64 = 5.0;
const LEAST_LEAD: f64 = 0.03;
/// Items that beat their neighbours in less than this share beyond a half are at chance.
const AT_CHANCE: f64 = 0.06;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Alignment {
    /// Hidden items rank clearly above their neighbours.
    Right,
    /// From about column `from`, they rank clearly higher `by` columns on.
    Shifted { by: isize, from: Item },
    /// From about column `from` they rank no higher than their neighbours, though elsewhere they clearly do.
    Scrambled { from: Item },
    #[default]
    Unclear,
}

/// For each hidden item and each offset from it, the sum of that column's percentiles, and their number.
pub(crate) struct Ranks {
    items: usize,
    sums: BTreeMap<Item, BTreeMap<isize, (f64, f64)>>,
}

impl Ranks {
    pub fn new(items: usize) -> Self {
        Self { items, sums: BTreeMap::new() }
    }

    pub fn add(&mut self, shown: &[Item], hidden: &[Item], scores: ArrayView1<'_, f32>) {
        let (shown, mut sorted): (HashSet<usize>, _) =
            (shown.iter().map(|&item| item as usize).collect(), scores.to_vec());
        sorted.sort_unstable_by(f32::total_cmp);
        for (&item, by) in hidden.iter().flat_map(|item| (-REACH..=REACH).map(move |by| (item, by))) {
            let column = (item as usize).checked_add_signed(by).filter(|column| !shown.contains(column));
            let Some(&score) = column.and_then(|column| scores.get(column)) else { continue };
            let twice =
                sorted.partition_point(|&other| other < score) + sorted.partition_point(|&other| other <= score);
            let (sum, count) = self.sums.entry(item).or_default().entry(by).or_default();
            (*sum, *count) = (*sum + twice as f64 / (2 * self.items) as f64, *count + 1.0);
        }
    }

    /// By how many standard errors one offset ranks above another, for these items. 0 for a slight lead.
    fn lead(&self, items: &[Item], of: isize, over: isize) -> f64 {
        let mean = |item: &Item, by: isize| self.sums[item].get(&by).map(|(sum, count)| sum / count);
        let leads: Vec<f64> = items.iter().filter_map(|item| Some(mean(item, of)? - mean(item, over)?)).collect();
        let (lead, error) = mean_and_error(&leads);
        // In a map that is in order of popularity, each column leads the next by a place or so.
        if leads.len() < FEWEST_ITEMS || lead < LEAST_LEAD + of.abs_diff(over) as f64 / self.items as f64 {
            return 0.0;
        }
        lead / error
    }

    /// How much more often than by chance these items rank above their neighbours, and its standard error.
    fn wins(&self, items: &[Item]) -> (f64, f64) {
        let of_item = |item: &Item| {
            let own = self.sums[item].get(&0).map(|(sum, count)| sum / count)?;
            let others = self.sums[item].iter().filter(|(by, _)| **by != 0).map(|(_, (sum, count))| sum / count);
            let signs: Vec<f64> =
                others.map(|other| f64::from(i8::from(own > other) - i8::from(own < other))).collect();
            (!signs.is_empty()).then(|| signs.iter().sum::<f64>() / (2 * signs.len()) as f64)
        };
        mean_and_error(&items.iter().filter_map(of_item).collect::<Vec<_>>())
    }

    /// The start of a quarter of the map or more in which items are surely at chance, while the rest is far above it.
    fn scrambled(&self, items: &[Item]) -> Option<Alignment> {
        let found = stretches(items.len(), PLACES / 4).find(|stretch| {
            let (own, own_error) = self.wins(&items[stretch.clone()]);
            let (rest, error) = self.wins(&[&items[..stretch.start], &items[stretch.end..]].concat());
            stretch.len() >= FEWEST_ITEMS && own + 3.0 * own_error < AT_CHANCE && rest - 3.0 * error > 2.0 * AT_CHANCE
        })?;
        Some(Alignment::Scrambled { from: items[found.start] })
    }

    pub fn alignment(&self) -> Alignment {
        let items: Vec<Item> = self.sums.keys().copied().collect();
        let mut best = (STANDARD_ERRORS, None);
        for stretch in stretches(items.len(), 1).map(|stretch| &items[stretch]) {
            for by in (-REACH..=REACH).filter(|&by| by != 0) {
                // A model that shuns popular items ranks the neighbours on both sides higher.
                let lead = self.lead(stretch, by, 0).min(self.lead(stretch, by, -by.signum()));
                if lead > best.0 {
                    best = (lead, Some(Alignment::Shifted { by, from: stretch[0] }));
                }
            }
        }
        let stands_out = [-1, 1].into_iter().all(|by| self.lead(&items, 0, by) > STANDARD_ERRORS);
        best.1.or_else(|| self.scrambled(&items)).unwrap_or(if stands_out {
            Alignment::Right
        } else {
            Alignment::Unclear
        })
    }
}

/// Every stretch of so many items that spans `shortest` places or more.
fn stretches(items: usize, shortest: usize) -> impl Iterator<Item = Range<usize>> {
    (0..PLACES)
        .flat_map(move |from| (from + shortest..=PLACES).map(move |to| items * from / PLACES..items * to / PLACES))
}

fn mean_and_error(values: &[f64]) -> (f64, f64) {
    let (count, mean) = (values.len() as f64, values.iter().sum::<f64>() / values.len() as f64);
    (mean, (values.iter().map(|one| (one - mean).powi(2)).sum::<f64>() / (count - 1.0) / count).sqrt())
}
