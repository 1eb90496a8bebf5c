//! The legal values that lead away from where a person stands, in one direction. There may be millions.

use std::ops::Range;

#[derive(Clone, Debug, PartialEq)]
pub enum Path {
    /// Rising or falling.
    Listed(Vec<f64>),
    /// `count` whole numbers from `first` on by `way`, which is 1 or −1, each over `scale`.
    Decimal { first: f64, way: f64, count: usize, scale: f64 },
}

impl Path {
    /// The values with so many decimals that lie within a range, and beyond `from`.
    pub(super) fn decimal(from: f64, way: f64, [min, max]: [f64; 2], decimals: i32) -> Option<Self> {
        let (scale, (near, far)) = (10_f64.powi(decimals), if way > 0.0 { (min, max) } else { (-max, -min) });
        let least = |limit: f64| {
            let whole = (limit * scale).round();
            whole + f64::from(whole / scale < limit)
        };
        let (first, last) = (least((way * from).next_up().max(near)), -least(-far));
        (first <= last).then_some(Self::Decimal {
            first: way * first,
            way,
            count: (last - first + 1.0) as usize,
            scale,
        })
    }

    fn count(&self) -> usize {
        match self {
            Self::Listed(values) => values.len(),
            Self::Decimal { count, .. } => *count,
        }
    }

    pub fn at(&self, step: usize) -> f64 {
        match self {
            Self::Listed(values) => values[step],
            Self::Decimal { first, way, scale, .. } => (first + way * step as f64) / scale + 0.0,
        }
    }

    pub fn last(&self) -> f64 {
        self.at(self.count() - 1)
    }

    /// For how many of its first values something holds.
    fn taking(&self, holds: impl Fn(f64) -> bool) -> usize {
        let (mut low, mut high) = (0, self.count());
        while low < high {
            let middle = low.midpoint(high);
            (low, high) = if holds(self.at(middle)) { (middle + 1, high) } else { (low, middle) };
        }
        low
    }

    /// Its steps, parted wherever one value is at most a cut and the next is above it, or the other way round.
    pub fn stretches(&self, cuts: &[f64]) -> Vec<Range<usize>> {
        let (first, last) = (self.at(0), self.last());
        let crossed = cuts.iter().filter(|&&cut| (first <= cut) != (last <= cut));
        let crossed = crossed.map(|&cut| self.taking(|value| (value <= cut) == (first <= cut)));
        let mut ends: Vec<usize> = crossed.chain([0, self.count()]).collect();
        ends.sort_unstable();
        ends.dedup();
        ends.windows(2).map(|ends| ends[0]..ends[1]).collect()
    }

    /// The last of its first values for which something holds.
    pub fn last_where(&self, holds: impl Fn(f64) -> bool) -> Option<f64> {
        self.taking(holds).checked_sub(1).map(|step| self.at(step))
    }

    /// Its last value on the way from `from` to `to`.
    pub fn towards(&self, from: f64, to: f64) -> Option<f64> {
        self.last_where(|value| (from.min(to)..=from.max(to)).contains(&value))
    }
}
