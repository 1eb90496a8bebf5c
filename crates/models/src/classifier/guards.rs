//! Stops an audit of a model that is not given what it was trained on, or is not the one that production runs.

use whyso_core::{
    Error, Result, Table, plain_value, spellings_of,
    words::{count, some_of},
};
use whyso_stats::separation;
use whyso_tabular::{Decision, Ruling};

use super::{ClassifierKeys, open::OpenedClassifier};

/// With fewer rows of either outcome, a sound model may well seem no better than chance.
const FEWEST_OF_EACH: usize = 10;
/// An area under the ROC curve that is taken as skill even where the rows are too few to be sure of it.
const SKILLED: f64 = 0.7;
/// An outcome with more values than this is a quantity.
pub(crate) const MOST_OUTCOMES: usize = 12;

pub(crate) struct Guards<'a> {
    pub plan: &'a ClassifierKeys,
    pub table: &'a Table,
    pub ids: &'a [String],
    pub decision: &'a Decision,
    /// For each row.
    pub rulings: &'a [Ruling],
}

#[derive(Default)]
pub struct Passed {
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
    pub no_verdict: Option<String>,
}

impl Guards<'_> {
    pub fn pass(&self, model: &OpenedClassifier) -> Result<Passed> {
        let (mut passed, mut is_confirmed) = (Passed::default(), false);
        let column = |name: &Option<String>| self.table.column(name.as_ref()?);
        if let Some(column) = column(&self.plan.logged) {
            let agreement = self.agree_with_log(column).map_err(|mut error| {
                model.contradiction.iter().for_each(|clue| error.message += &format!(" {}", clue.message));
                error
            })?;
            is_confirmed = agreement.is_telling;
            passed.notes.push(agreement.note);
        }
        // A log that agrees shows that the table only differs from the training data.
        if let Some(contradiction) = model.contradiction.as_ref().filter(|_| !is_confirmed) {
            return Err(contradiction.clone());
        }
        self.note_unanswered(&mut passed)?;
        if let Some(column) = column(&self.plan.outcome).filter(|_| !self.plan.is_built_in()) {
            passed.notes.extend(self.beat_chance(column)?);
        }
        if model.assumes_order && !is_confirmed {
            let reason = "nothing confirms the order of the model's columns, which `inputs` would state";
            passed.warnings.push("Nothing confirms that order, so no threshold is met until `inputs` states it or `logged` bears it out.".into());
            passed.no_verdict = Some(reason.into());
        }
        Ok(passed)
    }

    /// A column's distinct values in order, without the missing.
    pub fn values(&self, column: usize) -> Vec<f64> {
        let mut values: Vec<f64> = self.table.rows.iter().map(|row| row[column]).collect();
        values.retain(|&value| !self.table.fields[column].is_missing(value));
        values.sort_unstable_by(f64::total_cmp);
        values.dedup();
        values
    }

    /// Those of a column's values that are the wanted label, if they all are labels of the model.
    pub fn as_wanted(&self, column: usize, values: &[f64]) -> Option<Vec<bool>> {
        let (field, labels) = (&self.table.fields[column], self.decision.model().labels());
        let label = |&value: &f64| {
            let text = field.text(value);
            let flag =
                [["no", "n"], ["yes", "y"]].iter().position(|words| words.contains(&plain_value(&text).as_str()));
            spellings_of(&text, labels).into_iter().next().or_else(|| spellings_of(&flag?.to_string(), labels).pop())
        };
        values.iter().map(|value| Some(label(value)? == self.decision.wanted())).collect()
    }

    /// A blank number is the model's to answer for. A blank category's code is Whyso's choice, and may be wrong.
    fn note_unanswered(&self, passed: &mut Passed) -> Result<()> {
        let rows = self.table.rows.iter().zip(self.rulings);
        let unanswered: Vec<_> = rows.filter(|row| row.1.chance.is_nan()).map(|row| row.0).collect();
        if unanswered.is_empty() {
            return Ok(());
        }
        let mut blank = self.decision.model().columns();
        blank.sort_unstable();
        blank.dedup();
        blank.retain(|&column| {
            let is_blank = |row: &Vec<f64>| self.table.fields[column].is_missing(row[column]);
            let blanks = self.table.rows.iter().filter(|row| is_blank(row)).count();
            blanks > 0 && unanswered.iter().filter(|row| is_blank(row)).count() == blanks
        });
        let names: Vec<String> =
            blank.iter().map(|&column| format!("\"{}\"", self.table.fields[column].name)).collect();
        let cause = if names.is_empty() {
            String::new()
        } else {
            format!(", among them all with a blank {}", some_of(&names, 5))
        };
        let message = format!("The model gives no answer for {} rows{cause}.", count(unanswered.len()));
        if blank.iter().any(|&column| self.table.fields[column].is_category()) {
            let hint = "Give the code that a blank had in training in the file of `codes`, as in {\"job\": {\"\": -1, \"clerk\": 0}}.";
            return Err(Error::bad_plan(message, hint));
        }
        passed.warnings.push(message);
        Ok(())
    }

    /// How well the model's scores tell the outcomes apart, in a sentence, if the table can show it.
    fn beat_chance(&self, column: usize) -> Result<Option<String>> {
        let (field, values) = (&self.table.fields[column], self.values(column));
        let wanted = (values.len() <= MOST_OUTCOMES).then(|| self.as_wanted(column, &values)).flatten();
        let is_either_way = wanted.is_none();
        // Where the column does not use the model's labels, any of its values may be the wanted one.
        let candidates: Vec<Vec<bool>> = match wanted {
            Some(wanted) => vec![wanted],
            None if values.len() > MOST_OUTCOMES => vec![(0..values.len()).map(|at| 2 * at >= values.len()).collect()],
            None => (0..values.len()).map(|good| (0..values.len()).map(|at| at == good).collect()).collect(),
        };
        let area = |is_good: &Vec<bool>| {
            let mut scores = [Vec::new(), Vec::new()];
            for (row, ruling) in self.table.rows.iter().zip(self.rulings).filter(|row| !row.1.chance.is_nan()) {
                if let Ok(at) = values.binary_search_by(|value| value.total_cmp(&row[column])) {
                    scores[usize::from(is_good[at])].push(ruling.chance);
                }
            }
            let (area, reach) =
                scores.iter().all(|some| some.len() >= FEWEST_OF_EACH).then(|| separation(&scores[1], &scores[0]))?;
            Some((if is_either_way { area.max(1.0 - area) } else { area }, reach))
        };
        let Some((area, reach)) = candidates.iter().filter_map(area).max_by(|a, b| a.0.total_cmp(&b.0)) else {
            return Ok(None);
        };
        let figure = format!("its area under the ROC curve is {area:.2}, where chance has 0.50");
        if area - reach <= 0.5 && area < SKILLED {
            return Err(Error::bad_plan(
                format!("The model does no better than chance on \"{}\": {figure}.", field.name),
                "Check the order of its columns (`inputs`), their units and `codes`, and that the column marks each outcome as the model labels it.",
            ));
        }
        let either = if is_either_way {
            " Its values are not the model's labels, so this would be as high for a model that is backwards."
        } else {
            ""
        };
        Ok(Some(format!("On \"{}\" {figure}.{either}", field.name)))
    }
}
