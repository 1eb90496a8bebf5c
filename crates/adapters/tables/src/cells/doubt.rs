//! Cells that can be read in two ways, such as 01/02/2024 and 1,234. The other cells of the column
//! decide, however far down they are.

/// A cell under two rival conventions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Reading<T> {
    /// The same under both.
    Sure(T),
    /// Possible under this one alone.
    First(T),
    Second(T),
    Either(T, T),
}

impl<T: PartialEq> Reading<T> {
    /// From a cell's value under each convention that admits it.
    pub fn of(first: Option<T>, second: Option<T>) -> Option<Self> {
        match (first, second) {
            (Some(first), Some(second)) if first == second => Some(Self::Sure(first)),
            (Some(first), Some(second)) => Some(Self::Either(first, second)),
            (first, second) => first.map(Self::First).or(second.map(Self::Second)),
        }
    }
}

/// A cell to show in a message.
#[derive(Clone, Debug)]
pub(super) struct Witness {
    pub line: usize,
    pub cell: String,
}

/// What a column has shown so far. Doubtful cells are given their first reading for the time being.
#[derive(Debug, Default)]
pub(super) struct Doubt<T> {
    pub first: Option<Witness>,
    pub second: Option<Witness>,
    pub doubtful: Option<Witness>,
    /// The second reading of each doubtful cell, by row.
    pub others: Vec<(usize, T)>,
}

impl<T> Doubt<T> {
    pub fn take(&mut self, reading: Reading<T>, cell: &str, row: usize, line: usize) -> T {
        let (value, witness) = match reading {
            Reading::Sure(value) => return value,
            Reading::First(value) => (value, &mut self.first),
            Reading::Second(value) => (value, &mut self.second),
            Reading::Either(first, second) => {
                self.others.push((row, second));
                (first, &mut self.doubtful)
            }
        };
        witness.get_or_insert_with(|| Witness { line, cell: cell.into() });
        value
    }

    /// Forgets the doubtful cell of a row that was rejected after all.
    pub fn forget(&mut self, row: usize) {
        if self.others.pop_if(|(last, _)| *last == row).is_some() && self.others.is_empty() {
            self.doubtful = None;
        }
    }
}
