//! Holds Whyso's scores or decisions against those that production logged.

use whyso_core::{Error, Result, Scoring, plain_value, words::count};

use super::guards::{Guards, MOST_OUTCOMES};

/// What 32-bit arithmetic leaves between an exported model and the library's own.
const SLACK: f64 = 2e-5;
/// Fewer rows than this, or than a quarter of it on each side of the decision, may agree by luck.
const TELLING: usize = 20;
const MOST_SHOWN: usize = 5;
/// How the words for a decision begin.
const GRANTS: [&str; 3] = ["approv", "accept", "grant"];
const REFUSES: [&str; 5] = ["declin", "den", "refus", "reject", "refer"];

pub(crate) struct Agreement {
    pub note: String,
    /// A model that was given its columns in a wrong order would not have agreed so.
    pub is_telling: bool,
    /// The rows that differ, in order, and the refusal that names them.
    pub wrong: Vec<usize>,
    mismatch: Option<Error>,
    /// Each row's score as the log would have it, if it holds scores.
    pub scores: Vec<f64>,
}

/// How finely a column of numbers is written.
struct Precision {
    decimals: i32,
    digits: i32,
}

impl Precision {
    fn of(values: &[f64]) -> Self {
        let digits = |value: &f64| {
            format!("{:e}", value.abs()).split('e').next().map_or(0, |own| own.replace('.', "").len() as i32)
        };
        let decimals = |value: &f64| digits(value) - 1 - magnitude(*value);
        Self {
            decimals: values.iter().map(decimals).fold(0, i32::max),
            digits: values.iter().map(digits).fold(1, i32::max),
        }
    }

    /// The unit of a value's last place, whether the log keeps so many decimals or so many digits.
    fn unit(&self, value: f64) -> f64 {
        10f64.powi(if value == 0.0 { -self.decimals } else { (-self.decimals).max(magnitude(value) + 1 - self.digits) })
    }
}

fn magnitude(value: f64) -> i32 {
    if value == 0.0 { 0 } else { value.abs().log10().floor() as i32 }
}

impl Guards<'_> {
    pub fn agree_with_log(&self, column: usize) -> Result<Agreement> {
        let mut agreement = self.compare_with_log(column)?;
        agreement.mismatch.take().map_or(Ok(agreement), Err)
    }

    pub fn compare_with_log(&self, column: usize) -> Result<Agreement> {
        let (field, values) = (&self.table.fields[column], self.values(column));
        let rows: Vec<usize> =
            (0..self.table.rows.len()).filter(|&row| !field.is_missing(self.table.rows[row][column])).collect();
        let is_few = values.len() <= MOST_OUTCOMES;
        let labelled = is_few.then(|| self.as_wanted(column, &values)).flatten();
        match labelled {
            _ if rows.is_empty() || (field.is_category() && !is_few) => Err(Error::bad_plan(
                format!("\"{}\" holds neither scores nor decisions.", field.name),
                "Set `logged` to the column of those that production gave.",
            )),
            Some(granted) => self.same_decisions(column, &rows, &values, &granted),
            None if field.is_category() || (values.len() <= 2 && values.iter().all(|value| value.fract() == 0.0)) => {
                self.same_decisions(column, &rows, &values, &self.meanings(column, &rows, &values))
            }
            None => self.same_scores(column, &rows, &values),
        }
    }

    /// Which values stand for a grant, in a log that does not use the model's labels. Those that don't say so
    /// themselves are read as suits the model best, though never all alike.
    fn meanings(&self, column: usize, rows: &[usize], values: &[f64]) -> Vec<bool> {
        let share = |&value: &f64| {
            let own = || rows.iter().filter(move |&&row| self.table.rows[row][column] == value);
            own().filter(|&&row| self.rulings[row].accepted).count() as f64 / own().count() as f64
        };
        let shares: Vec<f64> = values.iter().map(share).collect();
        let said = |&value: &f64| {
            let word = plain_value(&self.table.fields[column].text(value));
            let begins = |stems: &[&str]| stems.iter().any(|stem| word.starts_with(stem));
            (begins(&GRANTS) || begins(&REFUSES)).then(|| begins(&GRANTS))
        };
        let said: Vec<Option<bool>> = values.iter().map(said).collect();
        let mut granted: Vec<bool> =
            said.iter().zip(&shares).map(|(said, &share)| said.unwrap_or(share > 0.5)).collect();
        if values.len() > 1 && granted.iter().all(|&one| one == granted[0]) {
            let doubt = |at: &usize| (shares[*at] - 0.5).abs();
            let unsaid = (0..values.len()).filter(|&at| said[at].is_none());
            unsaid.min_by(|a, b| doubt(a).total_cmp(&doubt(b))).into_iter().for_each(|at| granted[at] ^= true);
        }
        granted
    }

    fn same_decisions(&self, column: usize, rows: &[usize], values: &[f64], granted: &[bool]) -> Result<Agreement> {
        let (field, logged) = (&self.table.fields[column], |row: usize| self.table.rows[row][column]);
        let was_granted = |row: usize| granted[values.partition_point(|&value| value < logged(row))];
        let differs =
            |&row: &usize| self.rulings[row].chance.is_nan() || self.rulings[row].accepted != was_granted(row);
        let wrong: Vec<usize> = rows.iter().copied().filter(differs).collect();
        let mismatch = (!wrong.is_empty()).then(|| {
            let tell = |row: usize| {
                let ruling = self.rulings[row];
                let own = if ruling.accepted {
                    "granted"
                } else if ruling.chance.is_nan() {
                    "unanswered"
                } else {
                    "refused"
                };
                let chance = self.decision.chance(ruling).map(|chance| format!(" at {chance:.4}")).unwrap_or_default();
                format!("is logged as \"{}\" and is {own}{chance}", field.text(logged(row)))
            };
            self.mismatch("decisions", column, &wrong, rows.len(), tell)
        });
        let grants = rows.iter().filter(|&&row| was_granted(row)).count();
        Ok(Agreement {
            note: format!("Its decisions are those in \"{}\" for all {} logged rows.", field.name, count(rows.len())),
            is_telling: rows.len() >= TELLING && grants.min(rows.len() - grants) >= TELLING / 4,
            wrong,
            mismatch,
            scores: Vec::new(),
        })
    }

    fn same_scores(&self, column: usize, rows: &[usize], values: &[f64]) -> Result<Agreement> {
        let (model, field, precision) = (self.decision.model(), &self.table.fields[column], Precision::of(values));
        let (labels, mut scores) = (model.labels(), Vec::<f64>::new());
        for batch in self.table.rows.chunks(4096) {
            scores.extend(model.answers(batch)?.scores);
        }
        let in_percent = model.scoring() == Scoring::Probabilities && values.last().is_some_and(|&most| most > 1.001);
        let scale: f64 = if in_percent { 100.0 } else { 1.0 };
        let (own, logged) = (
            |row: usize, label: usize| scale * scores[row * labels.len() + label],
            |row: usize| self.table.rows[row][column],
        );
        let wrong = |label: usize, is_cut: bool| -> Vec<usize> {
            let agrees = |row: usize| {
                let (unit, logged) = (precision.unit(logged(row)), logged(row));
                let middle = if is_cut { logged + logged.signum() * unit / 2.0 } else { logged };
                (own(row, label) - middle).abs() <= unit / 2.0 + (SLACK + model.rounding()) * logged.abs().max(scale)
            };
            rows.iter().copied().filter(|&row| !agrees(row)).collect()
        };
        // Besides the wanted label's, a log may hold the second of two, such as a chance of default, or one that it names.
        let words: Vec<String> = field.name.split(['_', ' ', '[', ']', '(', ')']).map(plain_value).collect();
        let may_be = |&label: &usize| (label == 1 && labels.len() == 2) || words.contains(&plain_value(&labels[label]));
        let readings = [self.decision.wanted()].into_iter().chain((0..labels.len()).filter(may_be));
        let readings = readings.flat_map(|label| [false, true].map(|is_cut| (label, wrong(label, is_cut))));
        let (label, wrong) = readings.min_by_key(|reading| reading.1.len()).expect("the wanted label's is one");
        let mismatch = (!wrong.is_empty()).then(|| {
            let tell = |row: usize| match own(row, label) {
                own if own.is_nan() => format!("is logged as {} and gets no answer", logged(row)),
                own => {
                    format!("is logged as {} and gets {own:.*}", logged(row), precision.decimals.clamp(2, 6) as usize)
                }
            };
            self.mismatch(&format!("scores for \"{}\"", labels[label].trim()), column, &wrong, rows.len(), tell)
        });
        let scores = (0..self.table.rows.len()).map(|row| own(row, label)).collect();
        let (label, name) = (labels[label].trim(), &field.name);
        Ok(Agreement {
            note: format!(
                "Its scores for \"{label}\" are those in \"{name}\" for all {} logged rows.",
                count(rows.len())
            ),
            is_telling: rows.len() >= TELLING && values.len() > 1,
            wrong,
            mismatch,
            scores,
        })
    }

    fn mismatch(
        &self,
        what: &str,
        column: usize,
        wrong: &[usize],
        rows: usize,
        tell: impl Fn(usize) -> String,
    ) -> Error {
        let person = |row: usize| self.ids.get(row).cloned().unwrap_or_else(|| format!("row {row}"));
        let shown: Vec<String> =
            wrong.iter().take(MOST_SHOWN).map(|&row| format!("{} {}", person(row), tell(row))).collect();
        Error::bad_plan(
            format!(
                "The model's {what} are not those in \"{}\" for {} of {} rows: {}.",
                self.table.fields[column].name,
                count(wrong.len()),
                count(rows),
                shown.join("; ")
            ),
            "Check that this is the model that production ran, the order of its columns (`inputs`), their units and `codes`, and `wanted` and `threshold`.",
        )
    }
}
