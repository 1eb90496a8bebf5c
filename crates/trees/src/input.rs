//! How one column of a row becomes one input of a model, through encoders, imputers and scalers.

/// Each but the first keeps the order of values, or reverses it.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// Keys in order, each with what it becomes. Any other value becomes `other`, or stays as it is.
    Lookup {
        pairs: Vec<(f64, f64)>,
        other: Option<f64>,
    },
    /// Rounds to single precision. After one of the next three, that gives what single precision would have.
    Single,
    Add(f64),
    Multiply(f64),
    Divide(f64),
    /// Drops the fraction.
    Truncate,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    pub column: usize,
    pub steps: Vec<Step>,
}

/// With one kind of zero and one of blank.
fn key(value: f64) -> f64 {
    if value.is_nan() { f64::NAN } else { value + 0.0 }
}

impl Step {
    pub fn lookup(pairs: impl IntoIterator<Item = (f64, f64)>, other: Option<f64>) -> Self {
        let is_idle = |&(from, to): &(f64, f64)| key(other.unwrap_or(from)).to_bits() == key(to).to_bits();
        let mut pairs: Vec<_> = pairs.into_iter().map(|(from, to)| (key(from), to)).filter(|p| !is_idle(p)).collect();
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
        Self::Lookup { pairs, other }
    }

    fn apply(&self, value: f64) -> f64 {
        match self {
            Self::Lookup { pairs, other } => match pairs.binary_search_by(|pair| pair.0.total_cmp(&key(value))) {
                Ok(at) => pairs[at].1,
                Err(_) => other.unwrap_or(value),
            },
            Self::Single => f64::from(value as f32),
            Self::Add(number) => value + number,
            Self::Multiply(number) => value * number,
            Self::Divide(number) => value / number,
            Self::Truncate => value.trunc(),
        }
    }

    /// The cuts before this step that give these after it.
    fn cuts(&self, mut after: Vec<f64>) -> Vec<f64> {
        let Self::Lookup { pairs, other } = self else {
            let is_low = |value: f64, cut: f64| self.apply(value) <= cut;
            let before = |cut: f64| last_where(|value| is_low(value, cut) == is_low(f64::MIN, cut));
            return after.into_iter().map(before).collect();
        };
        after.retain(|_| other.is_none());
        after.extend(pairs.iter().flat_map(|pair| [pair.0.next_down(), pair.0]));
        after
    }
}

/// The greatest finite number of which something holds, if it holds up to there and no further.
pub fn last_where(holds: impl Fn(f64) -> bool) -> f64 {
    // These bits sort as the numbers do, and the same turn leads back.
    let turn = |bits: i64| bits ^ ((bits >> 63) & i64::MAX);
    let number = |place: i64| f64::from_bits(turn(place) as u64);
    let (mut low, mut high) = (turn(f64::MIN.to_bits() as i64), turn(f64::INFINITY.to_bits() as i64));
    while low + 1 < high {
        let middle = low.midpoint(high);
        *(if holds(number(middle)) { &mut low } else { &mut high }) = middle;
    }
    number(low) + 0.0
}

/// Finite, in order, and each once.
pub fn in_order(mut cuts: Vec<f64>) -> Vec<f64> {
    cuts.retain(|cut| cut.abs() < f64::MAX);
    cuts.sort_unstable_by(f64::total_cmp);
    cuts.dedup();
    cuts
}

impl Input {
    /// The column as it is.
    pub fn plain(column: usize) -> Self {
        Self { column, steps: Vec::new() }
    }

    pub fn then(mut self, steps: impl IntoIterator<Item = Step>) -> Self {
        self.steps.extend(steps);
        self
    }

    /// What a value of its column becomes.
    pub fn value(&self, value: f64) -> f64 {
        self.steps.iter().fold(value, |value, step| step.apply(value))
    }

    /// A *cut* parts the values up to it from those above. Given cuts of the input, these are the column's: two
    /// values with none between them are on the same side of each, to the last bit.
    pub fn cuts(&self, own: Vec<f64>) -> Vec<f64> {
        self.steps.iter().rev().fold(in_order(own), |cuts, step| in_order(step.cuts(cuts)))
    }
}
