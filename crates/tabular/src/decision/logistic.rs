//! The built-in classifier: logistic regression with a ridge penalty, fitted by Newton's method. It
//! stands in for a real model where a table comes with only an outcome column.

use ndarray::{Array1, Array2};
use whyso_core::{Answers, Classifier, Error, Field, Profile, Result, Table};
use whyso_learn::Cholesky;
use whyso_trees::{Ensemble, Link, Slope, Step, Tree};

use crate::space::moments;

const MOST_LEVELS: usize = 100;
const PENALTY: f64 = 1.0;
/// Every fifth row is held out of the fit.
const HELD_OUT: usize = 5;

struct Input {
    column: usize,
    field: Field,
    /// Where its weights begin: one for each level, or one for the number and one for its absence.
    offset: usize,
    moments: (f64, f64),
}

pub struct Logistic {
    inputs: Vec<Input>,
    weights: Array1<f64>,
    labels: [String; 2],
    /// The share of held-out rows that it gets right, and that the commonest outcome would.
    pub accuracy: (f64, f64),
}

impl Logistic {
    /// Learns whether `outcome` is `wanted`, from all columns but that and the `barred`.
    pub fn fit(table: &Table, outcome: usize, wanted: &str, barred: &[usize]) -> Result<Self> {
        let field = &table.fields[outcome];
        let known: Vec<&Profile> = table.rows.iter().filter(|row| !field.is_missing(row[outcome])).collect();
        let good = field.parse(wanted).unwrap_or(f64::NAN);
        let wins = known.iter().filter(|row| row[outcome] == good).count();
        if wins == 0 || wins == known.len() || known.len() < 20 {
            let example = known.first().map(|row| field.text(row[outcome])).unwrap_or_default();
            return Err(Error::bad_plan(
                format!(
                    "{wins} of {} rows have \"{wanted}\" in \"{}\", which is nothing to learn from.",
                    known.len(),
                    field.name
                ),
                format!(
                    "Give 20 rows or more with both outcomes, and set `wanted` as the column has it, such as \"{example}\"."
                ),
            ));
        }
        let (mut inputs, mut size) = (Vec::new(), 1);
        for (column, field) in table.fields.iter().enumerate() {
            if column != outcome && !barred.contains(&column) && field.levels.len() <= MOST_LEVELS {
                inputs.push(Input { column, field: field.clone(), offset: size, moments: moments(table, column) });
                size += field.levels.len().max(2);
            }
        }
        let labels = [format!("not {wanted}"), wanted.into()];
        let mut model = Self { inputs, weights: Array1::zeros(size), labels, accuracy: (0.0, 0.0) };
        let (mut training, mut tests) = (Vec::new(), Vec::new());
        for (at, row) in known.into_iter().enumerate() {
            let rows = if at % HELD_OUT == HELD_OUT - 1 { &mut tests } else { &mut training };
            rows.push((model.terms(row).collect::<Vec<_>>(), row[outcome] == good));
        }
        for _ in 0..30 {
            let step = model.newton_step(&training)?;
            model.weights -= &step;
            if step.dot(&step) < 1e-10 {
                break;
            }
        }
        let share = |count: usize| count as f64 / tests.len() as f64;
        let right = tests.iter().filter(|(terms, won)| (model.chance(terms.iter().copied()) > 0.5) == *won).count();
        let won = share(tests.iter().filter(|test| test.1).count());
        model.accuracy = (share(right), won.max(1.0 - won));
        Ok(model)
    }

    /// The same model, in the form that can be searched exactly.
    pub fn ensemble(&self) -> Ensemble {
        let (mut inputs, mut slopes) = (Vec::new(), Vec::new());
        let mut add = |column: usize, steps: Vec<Step>, weight: f64| {
            slopes.push(Slope { output: 0, input: inputs.len(), weight });
            inputs.push(whyso_trees::Input { column, steps });
        };
        for &Input { column, ref field, offset, moments: (mean, deviation) } in &self.inputs {
            let missing = |value: f64| field.missing.iter().chain([&f64::NAN]).map(move |&key| (key, value));
            if field.is_category() {
                let levels = (0..field.levels.len()).map(|level| (level as f64, self.weights[offset + level]));
                add(column, vec![Step::lookup(levels, Some(0.0))], 1.0);
            } else {
                let weight = if deviation > 0.0 { self.weights[offset] / deviation } else { 0.0 };
                add(column, vec![Step::lookup(missing(mean), None), Step::Add(-mean)], weight);
                add(column, vec![Step::lookup(missing(1.0), Some(0.0))], self.weights[offset + 1]);
            }
        }
        let trees = vec![Tree::constant(0, self.weights[0])];
        Ensemble { inputs, trees, slopes, outputs: 1, scale: 1.0, link: Link::Logistic, is_single: false }
    }

    fn terms<'a>(&'a self, row: &'a [f64]) -> impl Iterator<Item = (usize, f64)> + 'a {
        let term = |input: &Input| match (row[input.column], input.moments) {
            (level, _) if input.field.is_category() => (input.offset + level as usize, 1.0),
            (value, _) if input.field.is_missing(value) => (input.offset + 1, 1.0),
            (value, (mean, deviation)) => {
                (input.offset, if deviation > 0.0 { (value - mean) / deviation } else { 0.0 })
            }
        };
        [(0, 1.0)].into_iter().chain(self.inputs.iter().map(term))
    }

    fn chance(&self, terms: impl Iterator<Item = (usize, f64)>) -> f64 {
        1.0 / (1.0 + (-terms.map(|(at, value)| self.weights[at] * value).sum::<f64>()).exp())
    }

    fn newton_step(&self, training: &[(Vec<(usize, f64)>, bool)]) -> Result<Array1<f64>> {
        let (mut slope, mut curvature) = (&self.weights * PENALTY, Array2::eye(self.weights.len()) * PENALTY);
        for (terms, won) in training {
            let chance = self.chance(terms.iter().copied());
            for (count, &(at, value)) in terms.iter().enumerate() {
                slope[at] += (chance - f64::from(*won)) * value;
                let weight = chance * (1.0 - chance) * value;
                terms[..=count].iter().for_each(|&(other, value)| curvature[[at, other]] += weight * value);
            }
        }
        let unfit = || Error::bad_file("The table's numbers are too large to learn from.", "Rescale them.");
        Ok(Cholesky::of(curvature.view()).ok_or_else(unfit)?.solve(slope.view()))
    }
}

impl Classifier for Logistic {
    fn labels(&self) -> &[String] {
        &self.labels
    }

    fn columns(&self) -> Vec<usize> {
        self.inputs.iter().map(|input| input.column).collect()
    }

    fn answers(&self, rows: &[Profile]) -> Result<Answers> {
        let chances = rows.iter().map(|row| self.chance(self.terms(row)));
        Ok(Answers { scores: chances.flat_map(|chance| [1.0 - chance, chance]).collect(), decided: None })
    }
}
