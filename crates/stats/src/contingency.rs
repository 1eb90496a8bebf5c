//! Whether the rows of a table of counts share one distribution: Pearson's chi-square, and Fisher's exact test.

use statrs::function::{factorial::ln_binomial, gamma::gamma_ur};

use crate::Tails;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ChiSquare {
    pub statistic: f64,
    pub freedom: usize,
    pub p: f64,
}

/// Empty rows and columns are left out. Yates's correction applies only with one degree of freedom.
pub fn chi_square(table: &[Vec<usize>], yates: bool) -> ChiSquare {
    let width = table.first().map_or(0, Vec::len);
    let used = |sums: Vec<usize>| sums.into_iter().enumerate().filter(|&(_, sum)| sum > 0).collect::<Vec<_>>();
    let rows = used(table.iter().map(|row| row.iter().sum()).collect());
    let columns = used((0..width).map(|column| table.iter().map(|row| row[column]).sum()).collect());
    let freedom = rows.len().saturating_sub(1) * columns.len().saturating_sub(1);
    let total = rows.iter().map(|(_, sum)| sum).sum::<usize>() as f64;
    let slack = if yates && freedom == 1 { 0.5 } else { 0.0 };
    let mut statistic = 0.0;
    for &(row, across) in rows.iter().filter(|_| freedom > 0) {
        for &(column, down) in &columns {
            let expected = across as f64 * down as f64 / total;
            statistic += ((table[row][column] as f64 - expected).abs() - slack).max(0.0).powi(2) / expected;
        }
    }
    let p = if statistic > 0.0 { gamma_ur(freedom as f64 / 2.0, statistic / 2.0) } else { 1.0 };
    ChiSquare { statistic, freedom, p }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fisher {
    /// It may be infinite, and is `None` with an empty row or column.
    pub odds_ratio: Option<f64>,
    /// Two-sided, it sums the tables that are no likelier than the one seen.
    pub p: Tails,
}

pub fn fisher_exact(table: [[usize; 2]; 2]) -> Fisher {
    let [[a, b], [c, d]] = table.map(|row| row.map(|count| count as u64));
    let chance = |corner: u64| {
        (ln_binomial(a + b, corner) + ln_binomial(c + d, a + c - corner) - ln_binomial(a + b + c + d, a + c)).exp()
    };
    let corners = a.saturating_sub(d)..=a + b.min(c);
    let sum = |wanted: &dyn Fn(u64) -> bool| corners.clone().filter(|&at| wanted(at)).map(chance).sum::<f64>().min(1.0);
    let seen = chance(a) * (1.0 + 1e-7);
    Fisher {
        odds_ratio: Some((a * d) as f64 / (b * c) as f64).filter(|ratio| !ratio.is_nan()),
        p: Tails { less: sum(&|at| at <= a), greater: sum(&|at| at >= a), two_sided: sum(&|at| chance(at) <= seen) },
    }
}
