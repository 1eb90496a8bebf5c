//! Holds the columns that a model is given against what its graph says of those it was trained on. A table
//! may be a small or a slanted sample, so only a gross difference, or one that a swap would hint, counts.

use whyso_core::{Error, Table, spellings_of};

use super::{
    slot::Slot,
    trace::{Expectation, Scaling},
};

/// On the scale of [`Sample::mismatch`], on which a mean that is off by one standard deviation is 1.
const FITS: f64 = 0.4;
const MISMATCH: f64 = 1.0;
const FEWEST_ROWS: usize = 20;
const MOST_ROWS: usize = 20_000;
/// With fewer distinct values a column is a flag or a small count, of which a sample may show only a part.
const VARIED: usize = 10;

/// The numbers that one place is given.
struct Sample {
    /// In order, without blanks.
    values: Vec<f64>,
    mean: f64,
    deviation: f64,
    distinct: usize,
    has_blanks: bool,
}

pub(super) struct Evidence<'a> {
    table: &'a Table,
    slots: &'a [Slot],
    expectations: Vec<Expectation>,
    /// None for text, and for too few rows.
    samples: Vec<Option<Sample>>,
}

impl Sample {
    fn of(table: &Table, slot: &Slot) -> Option<Self> {
        let rows = table.rows.iter().step_by(table.rows.len() / MOST_ROWS + 1);
        let (mut values, blanks): (Vec<f64>, Vec<f64>) =
            rows.map(|row| slot.number_for(row[slot.column])).partition(|value| !value.is_nan());
        values.sort_unstable_by(f64::total_cmp);
        let (count, distinct) = (values.len() as f64, values.chunk_by(|a, b| a == b).count());
        let mean = values.iter().sum::<f64>() / count;
        let deviation = (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / count).sqrt();
        let sample = Self { values, mean, deviation, distinct, has_blanks: !blanks.is_empty() };
        (sample.values.len() >= FEWEST_ROWS && !slot.is_text()).then_some(sample)
    }

    fn quantile(&self, share: f64) -> f64 {
        self.values[((self.values.len() - 1) as f64 * share).round() as usize]
    }

    fn ends(&self) -> (f64, f64) {
        (self.quantile(0.0), self.quantile(1.0))
    }

    /// A scaler that came after a filler such as −999 says little of the real values.
    fn scaling(&self, expected: &Expectation) -> Option<Scaling> {
        let (least, most) = self.ends();
        let is_marker =
            |fill: f64| !(least..=most).contains(&fill) && (self.has_blanks || (fill <= 0.0 && fill.fract() == 0.0));
        expected.scaling.filter(|_| !expected.fill.is_some_and(is_marker))
    }

    /// The share of splits with no value on one side.
    fn idle_splits(&self, expected: &Expectation) -> Option<f64> {
        let ((least, most), splits) = (self.ends(), &expected.splits);
        let (least, most) = expected.fill.map_or((least, most), |fill| (least.min(fill), most.max(fill)));
        let inside = splits.partition_point(|&split| split < most) - splits.partition_point(|&split| split < least);
        (!splits.is_empty()).then(|| 1.0 - inside as f64 / splits.len() as f64)
    }

    /// How far it is from what was expected. None if there is no telling.
    fn mismatch(&self, expected: &Expectation) -> Option<f64> {
        match self.scaling(expected) {
            Some(Scaling::Centred { centre, spread: None }) if self.distinct == 1 && self.mean == centre => Some(0.0),
            _ if self.distinct == 1 => None,
            Some(Scaling::Centred { centre, spread }) => {
                let off = |own_centre: f64, own_spread: f64| match spread {
                    Some(spread) => ((own_centre - centre).abs() / spread).max((own_spread / spread).log(3.0).abs()),
                    None => (own_centre - centre).abs() / self.deviation,
                };
                let quartiles = self.quantile(0.75) - self.quantile(0.25);
                Some(off(self.mean, self.deviation).min(off(self.quantile(0.5), quartiles)))
            }
            Some(Scaling::Ranged { zero, one }) => {
                let beyond = (zero - self.quantile(0.05)).max(self.quantile(0.95) - one);
                let short = (self.ends().0 - zero).max(one - self.ends().1).min(one - zero);
                Some((2.0 * beyond).max(0.7 * short).max(0.0) / (one - zero))
            }
            None => self.idle_splits(expected).map(|idle| 2.0 * idle),
        }
    }

    /// Whether no sample of the column that the model was trained on would look like this.
    fn contradicts(&self, expected: &Expectation) -> bool {
        let ((least, most), median, is_varied) = (self.ends(), self.quantile(0.5), self.distinct >= VARIED);
        match self.scaling(expected) {
            _ if self.distinct == 1 => false,
            Some(Scaling::Centred { centre, spread }) => {
                let spread = spread.unwrap_or(self.deviation);
                let (off, narrower) =
                    ((self.mean - centre).abs().min((median - centre).abs()) / spread, spread / self.deviation);
                off >= 4.0 || (is_varied && (narrower >= 1000.0 || (off >= 1.0 && narrower >= 8.0)))
            }
            Some(Scaling::Ranged { zero, one }) => {
                (median - zero).abs() >= 3.0 * (one - zero) || (is_varied && one - zero >= 200.0 * (most - least))
            }
            None if is_varied && self.idle_splits(expected) == Some(1.0) => {
                let splits = &expected.splits;
                splits.chunk_by(|a, b| a == b).count() >= 3 || splits[0] > 10.0 * most.abs().max(least.abs())
            }
            None => false,
        }
    }

    /// What the graph says, beside what the table has.
    fn against(&self, expected: &Expectation) -> String {
        let brief = |number: f64| format!("{number:.3e}").parse::<f64>().unwrap_or(number);
        let (least, most) = (brief(self.ends().0), brief(self.ends().1));
        let split = |at: Option<&f64>| brief(at.copied().unwrap_or_default());
        let (first, last) = (expected.splits.first(), expected.splits.last());
        let model = match self.scaling(expected) {
            Some(Scaling::Centred { centre, .. }) => format!("scaler centres that input on {}", brief(centre)),
            Some(Scaling::Ranged { zero, one }) => format!("scaler saw {} to {} there", brief(zero), brief(one)),
            None if first < last => format!("trees split that input between {} and {}", split(first), split(last)),
            None => format!("trees split that input at {}", split(first)),
        };
        format!("runs from {least} to {most} with a mean of {}, but the model's {model}", brief(self.mean))
    }
}

impl<'a> Evidence<'a> {
    pub fn new(table: &'a Table, slots: &'a [Slot], expectations: &[Expectation]) -> Self {
        let samples: Vec<Option<Sample>> = slots.iter().map(|slot| Sample::of(table, slot)).collect();
        // A scaler may bring each range to −1 and 1 instead, and then most columns begin near −1.
        let begins_low = |(sample, expected): (&Option<Sample>, &Expectation)| match expected.scaling? {
            Scaling::Ranged { zero, one } => {
                Some((-1.3..-0.5).contains(&((sample.as_ref()?.ends().0 - zero) / (one - zero))))
            }
            Scaling::Centred { .. } => None,
        };
        let lows: Vec<bool> = samples.iter().zip(expectations).filter_map(begins_low).collect();
        let mut expectations = expectations.to_vec();
        if 2 * lows.iter().filter(|&&is_low| is_low).count() > lows.len() {
            for expected in &mut expectations {
                if let Some(Scaling::Ranged { zero, one }) = &mut expected.scaling {
                    *zero -= *one - *zero;
                }
            }
        }
        Self { table, slots, expectations, samples }
    }

    /// How badly what is given at `from` would suit `place`.
    fn mismatch(&self, place: usize, from: usize) -> Option<f64> {
        self.samples[from].as_ref()?.mismatch(&self.expectations[place])
    }

    fn fits(&self, place: usize, from: usize) -> bool {
        self.mismatch(place, from).is_some_and(|mismatch| mismatch <= FITS)
    }

    /// Whether all columns suit the model's scaler, and their mismatches in sum. None if some place has no scaler.
    pub fn distance(&self) -> Option<(bool, f64)> {
        let places = || 0..self.slots.len();
        let sum = places().map(|place| self.mismatch(place, place).unwrap_or(MISMATCH)).sum();
        let is_scaled =
            self.expectations.iter().all(|expected| matches!(expected.scaling, Some(Scaling::Centred { .. })));
        is_scaled.then(|| (places().all(|place| self.fits(place, place)), sum))
    }

    /// Whether the columns suit their places, and would do so in no other order.
    pub fn confirms_order(&self) -> bool {
        let mut open: Vec<usize> = (0..self.slots.len()).collect();
        if !open.iter().all(|&place| self.fits(place, place)) {
            return false;
        }
        let could_fill =
            |place: usize, from: usize| self.mismatch(place, from).is_none_or(|mismatch| mismatch < MISMATCH);
        loop {
            let is_contested = |place: &usize| open.iter().any(|from| from != place && could_fill(*place, *from));
            let contested: Vec<usize> = open.iter().copied().filter(is_contested).collect();
            if contested.len() == open.len() {
                return open.is_empty();
            }
            open = contested;
        }
    }

    /// The place whose column would suit this one, and where the columns as they are suit it no better.
    fn swap_for(&self, place: usize) -> Option<usize> {
        let own = self.mismatch(place, place).filter(|&mismatch| mismatch >= MISMATCH)?;
        let is_better = |&other: &usize| match self.mismatch(other, other) {
            _ if !self.fits(place, other) => false,
            Some(theirs) if theirs >= MISMATCH => true,
            Some(theirs) => self.fits(other, place) && (theirs > FITS || own >= 1.6 * MISMATCH),
            None => false,
        };
        let mismatch = |other: &usize| self.mismatch(place, *other).unwrap_or(MISMATCH);
        (0..self.slots.len()).filter(is_better).min_by(|a, b| mismatch(a).total_cmp(&mismatch(b)))
    }

    /// The first sign that the model is not given what it was trained on. `names` has each place's column.
    pub fn contradiction(&self, names: &[String], is_assumed: bool) -> Option<Error> {
        let rows = self.table.rows.len();
        let of_numbers = |place: usize| {
            let (sample, expected, swap) =
                (self.samples[place].as_ref()?, &self.expectations[place], self.swap_for(place));
            (swap.is_some() || sample.contradicts(expected)).then(|| {
                let swap = swap.map(|other| format!(" \"{}\" would fit there.", names[other])).unwrap_or_default();
                let order = if is_assumed { "List the columns in `inputs`, in the order" } else { "Give the columns" };
                Error::bad_plan(
                    format!("\"{}\", the model's input number {}, {}.{swap}", names[place], place + 1, sample.against(expected)),
                    format!("{order} that the model was trained on, and in the same units. If all is as it should be, show it by naming production's scores in `logged`."),
                )
            })
        };
        let of_categories = |place: usize| {
            let slot = &self.slots[place];
            let unknown_rows = self.table.rows.iter().filter(|row| slot.is_unknown(row)).count();
            // Unknown values beside unused categories are likely those categories, spelt in another way.
            let most = if slot.unused.is_empty() { rows / 2 } else { rows / 20 };
            let (field, known) = (&self.table.fields[slot.column], &self.expectations[place].categories);
            let is_respelt = slot.unknown.iter().any(|&value| !spellings_of(&field.text(value), known).is_empty());
            (unknown_rows > most || is_respelt).then(|| slot.unknown_error(self.table, &self.expectations[place]))
        };
        let of_blanks = |place: usize| {
            let (expected, sample) = (&self.expectations[place], self.samples[place].as_ref()?);
            (sample.has_blanks && expected.has_no_way_for_blanks && expected.fill.is_none()).then(|| Error::bad_plan(
                format!("\"{}\" has blanks, and the model's trees were trained on none.", self.table.fields[self.slots[place].column].name),
                "Fill them as in training. If production gives it blanks too, show it by naming its scores in `logged`.",
            ))
        };
        (0..self.slots.len())
            .find_map(|place| of_categories(place).or_else(|| of_numbers(place)).or_else(|| of_blanks(place)))
    }
}
