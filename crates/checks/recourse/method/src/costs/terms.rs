//! A change and a person as numbers. Every term of a change is 0 without it and grows with it, so
//! any model that is increasing in the terms is a sound cost.

use serde::{Deserialize, Serialize};
use whyso_tabular::{STRETCHES, Scale, Space, same};

/// A direction has a term for moving at all, and one for each stretch.
const RUN: usize = 1 + STRETCHES;

pub(super) type Sparse = Vec<(usize, f64)>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Layout {
    /// The feature that each term of a change belongs to.
    pub owners: Vec<usize>,
    /// The number of terms that describe a person.
    pub circumstances: usize,
    /// Each feature's first term, and whether it is a choice.
    starts: Vec<(usize, bool)>,
}

pub(super) struct Example {
    pub steps: Sparse,
    pub person: Sparse,
}

impl Layout {
    pub fn of(space: &Space) -> Self {
        let (mut owners, mut starts) = (Vec::new(), Vec::new());
        for (at, feature) in space.features.iter().enumerate() {
            // A choice's last term is for values that a file of comparisons has but the plan does not allow.
            let choices = if let Scale::Choice(values) = &feature.scale { Some(values.len() + 1) } else { None };
            starts.push((owners.len(), choices.is_some()));
            owners.extend(std::iter::repeat_n(at, choices.unwrap_or(2 * RUN)));
        }
        let circumstances = space.context.iter().map(|known| space.fields[known.column].levels.len().max(1)).sum();
        Self { owners, circumstances, starts }
    }

    pub fn features(&self) -> usize {
        self.starts.len()
    }

    pub fn example(&self, space: &Space, person: &[f64], target: &[f64]) -> Example {
        let mut steps = Sparse::new();
        self.each_step(space, person, target, |term, value| steps.push((term, value)));
        Example { steps, person: Self::person(space, person) }
    }

    pub fn each_step(&self, space: &Space, person: &[f64], target: &[f64], mut visit: impl FnMut(usize, f64)) {
        for ((feature, &to), &(start, _)) in space.features.iter().zip(target).zip(&self.starts) {
            let from = person[feature.column];
            match (&feature.scale, feature.position(from).zip(feature.position(to))) {
                _ if same(from, to) => {}
                (Scale::Choice(values), _) => {
                    visit(start + values.iter().position(|&value| value == to).unwrap_or(values.len()), 1.0)
                }
                (_, None) => visit(start, 1.0),
                (_, Some((from, to))) => {
                    let start = if to < from { start + RUN } else { start };
                    visit(start, 1.0);
                    let (low, high) = (from.min(to) * STRETCHES as f64, from.max(to) * STRETCHES as f64);
                    for stretch in 0..STRETCHES {
                        // The outer stretches reach beyond the range, where a person may start.
                        let begin = if stretch == 0 { low } else { low.max(stretch as f64) };
                        let end = if stretch == STRETCHES - 1 { high } else { high.min((stretch + 1) as f64) };
                        if end > begin {
                            visit(start + 1 + stretch, (end - begin).min(1e6));
                        }
                    }
                }
            }
        }
    }

    pub fn person(space: &Space, person: &[f64]) -> Sparse {
        let (mut terms, mut start) = (Sparse::new(), 0);
        for known in &space.context {
            let (field, value) = (&space.fields[known.column], person[known.column]);
            if field.is_category() {
                terms.push((start + value as usize, 1.0));
            } else if !field.is_missing(value) && known.deviation > 0.0 {
                terms.push((start, ((value - known.mean) / known.deviation).clamp(-3.0, 3.0)));
            }
            start += field.levels.len().max(1);
        }
        terms
    }

    /// Whether a term is the fixed price of moving along a scale at all.
    pub fn is_threshold(&self, term: usize) -> bool {
        let (start, is_choice) = self.starts[self.owners[term]];
        !is_choice && (term - start).is_multiple_of(RUN)
    }

    /// Pairs of terms whose weights should be alike unless the comparisons say otherwise.
    pub fn neighbours(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        let are_alike = |&(a, b): &(usize, usize)| {
            let is_scale = !self.starts[self.owners[a]].1;
            is_scale && self.owners[a] == self.owners[b] && !self.is_threshold(a) && !self.is_threshold(b)
        };
        (1..self.owners.len()).map(|term| (term - 1, term)).filter(are_alike)
    }
}
