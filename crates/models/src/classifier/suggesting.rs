//! Works out the keys that a form has left empty, from the table, the model and who is known to have been refused.

use std::{collections::HashSet, path::Path};

use serde::Serialize;
use ts_rs::TS;
use whyso_core::{
    Result, Table,
    words::{count, some_of},
};
use whyso_python::Form;
use whyso_tables::read_sheet;
use whyso_tabular::Decision;

use super::{ClassifierKeys, OpenedClassifier, booster, guards::Guards};

const IDS: [&str; 3] = ["id", "uuid", "reference"];
const LOGS: [&str; 9] = ["score", "prob", "proba", "probability", "pd", "prediction", "pred", "decision", "approved"];
const OUTCOMES: [&str; 8] = ["outcome", "label", "target", "default", "defaulted", "repaid", "date", "time"];
const PROTECTED: [&str; 8] = ["sex", "gender", "age", "race", "ethnicity", "religion", "nationality", "disability"];

/// The most columns that are suspected of being no inputs, and the most times that the model is opened.
const SUSPECTS: usize = 6;
const TRIES: usize = 24;
/// With fewer refusals than this, a cut that fits them may be luck.
const FEWEST_REFUSED: usize = 10;
/// A cut may be wrong about one person for so many refused, since people overrule a model now and then.
const OVERRULED: usize = 50;

/// Only keys that were empty, each with a sentence on what it rests on.
#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct SuggestedKeys {
    pub id: Option<String>,
    pub logged: Option<String>,
    pub ignore: Vec<String>,
    pub wanted: Option<String>,
    pub threshold: Option<f64>,
    pub protected: Vec<String>,
    pub dictionary: Option<String>,
    pub notes: Vec<String>,
}

/// By its name or how it begins. It is not opened.
pub fn is_classifier(path: &Path) -> bool {
    let is_onnx = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("onnx"));
    is_onnx || booster::is_surely_booster(path) || Form::of(path).is_some()
}

/// "applicantID" and "Applicant id" are both `applicant` and `id`.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for letter in name.chars() {
        spaced.extend((letter.is_uppercase() && spaced.ends_with(char::is_lowercase)).then_some(' '));
        spaced.push(if letter.is_alphanumeric() { letter } else { ' ' });
    }
    spaced.to_lowercase().split_whitespace().map(Into::into).collect()
}

fn is_called(name: &str, any: &[&str]) -> bool {
    words(name).iter().any(|word| any.contains(&word.as_str()))
}

/// Those columns that are named for a trait that the law often protects. "account_age" is none.
pub fn named_protected(columns: &[String]) -> Vec<String> {
    let is_own = |word: &String| ["applicant", "customer", "group", "band"].contains(&word.as_str());
    let is_trait = |name: &&String| {
        is_called(name, &PROTECTED) && words(name).iter().all(|word| is_own(word) || PROTECTED.contains(&word.as_str()))
    };
    columns.iter().filter(is_trait).cloned().collect()
}

/// A column with another value in each row: one of text that holds the refused, or else one that is named as ids are.
fn id_column(keys: &ClassifierKeys, refused: &HashSet<String>) -> Result<Option<String>> {
    let (rows, report) = read_sheet(Path::new(&keys.table), &keys.read)?;
    let fit = |(at, name): (usize, String)| {
        let cells: HashSet<&str> = rows.iter().map(|row| row.1[at].trim()).filter(|cell| !cell.is_empty()).collect();
        let holds = 2 * refused.iter().filter(|id| cells.contains(id.as_str())).count() > refused.len();
        let is_named = is_called(&name, &IDS);
        let is_fit = is_named || (holds && cells.iter().any(|cell| cell.parse::<f64>().is_err()));
        (cells.len() == rows.len() && is_fit).then_some((!holds, at, name))
    };
    let names = report.columns.into_iter().map(|column| column.name);
    Ok(names.enumerate().filter_map(fit).min().map(|(.., name)| name))
}

/// The number with the fewest digits that lies above `low`, and not above `high`.
fn roundest(low: f64, high: f64) -> f64 {
    let above = |digits: i32| ((low * 10f64.powi(digits)).floor() + 1.0) / 10f64.powi(digits);
    (1..=12).map(above).find(|&cut| cut > low && cut <= high).unwrap_or(high)
}

/// The cut that best parts the refused from the rest, and about how many it is wrong.
fn best_cut(mut chances: Vec<(f64, bool)>) -> Option<(f64, usize)> {
    chances.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut wrong = chances.iter().filter(|row| row.1).count();
    let cuts = chances.windows(2).filter_map(|pair| {
        wrong = if pair[0].1 { wrong - 1 } else { wrong + 1 };
        (pair[0].0 < pair[1].0).then_some((wrong, pair[0].0, pair[1].0))
    });
    cuts.min_by_key(|cut| cut.0).map(|(wrong, low, high)| (roundest(low, high), wrong))
}

struct People<'a> {
    table: &'a Table,
    ids: &'a [String],
    /// For each row, whether it is known to have been refused.
    refused: Vec<bool>,
}

impl People<'_> {
    /// Fills in `wanted` and `threshold`, and says whether the model then refuses just those who were.
    fn decide(&self, keys: &ClassifierKeys, model: &OpenedClassifier, found: &mut SuggestedKeys) -> Result<bool> {
        let told = self.refused.iter().filter(|&&refused| refused).count();
        if told < FEWEST_REFUSED || told == self.refused.len() {
            return Ok(false);
        }
        let rule = |label: &str| {
            let decision = Decision::new(model.classifier.clone(), label, keys.threshold)?;
            decision.rule(&self.table.rows).map(|rulings| (decision, rulings))
        };
        if keys.wanted.is_empty() {
            let mut leads = Vec::new();
            for label in model.classifier.labels() {
                let rulings = rule(label)?.1;
                let mean = |refused: bool| {
                    let own = rulings.iter().zip(&self.refused).filter(|row| *row.1 == refused);
                    let chances: Vec<f64> = own.map(|row| row.0.chance).filter(|chance| !chance.is_nan()).collect();
                    chances.iter().sum::<f64>() / chances.len().max(1) as f64
                };
                leads.push((mean(false) - mean(true), label));
            }
            let Some((_, label)) = leads.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)) else { return Ok(false) };
            found
                .notes
                .push(format!("The wanted outcome is \"{}\", which the refused are less likely to get.", label.trim()));
            found.wanted = Some(label.clone());
        }
        let (decision, rulings) = rule(found.wanted.as_ref().unwrap_or(&keys.wanted))?;
        let rows = || rulings.iter().zip(self.refused.iter().copied());
        let wrong = rows().filter(|(ruling, refused)| ruling.accepted == *refused).count();
        let chances = rows().filter_map(|(&ruling, refused)| Some((decision.chance(ruling)?, refused)));
        let cut = best_cut(chances.collect()).filter(|cut| cut.1 < wrong && cut.1 <= told / OVERRULED);
        if let Some((cut, wrong)) = cut.filter(|_| keys.threshold.is_none()) {
            let but = if wrong == 0 { String::new() } else { format!(", with {} exceptions", count(wrong)) };
            found.notes.push(format!(
                "The threshold is {cut}: the {} people who were given reasons score below it, and the rest do not{but}.",
                count(told)
            ));
            found.threshold = Some(cut);
            return Ok(true);
        }
        let granted = rows().filter(|(ruling, refused)| ruling.accepted && *refused).count();
        found.notes.extend((granted > told / OVERRULED && keys.threshold.is_none()).then(|| {
            let granted = count(granted);
            format!(
                "The files don't show the threshold. Enter it: the model's own would grant {granted} of the refused."
            )
        }));
        Ok(wrong <= told / OVERRULED)
    }

    /// Fails, or gives nothing, unless the model takes the table so and something bears that out.
    fn attempt(&self, given: &ClassifierKeys, keys: &ClassifierKeys) -> Result<Option<SuggestedKeys>> {
        let (model, mut found) = (OpenedClassifier::open(keys, self.table, &mut Vec::new())?, SuggestedKeys::default());
        let mut is_confirmed = self.decide(keys, &model, &mut found)?;
        if let Some((name, column)) = keys.logged.as_ref().and_then(|name| Some((name, self.table.column(name)?))) {
            let own = Some(&keys.wanted).filter(|wanted| !wanted.is_empty());
            let wanted = found.wanted.as_ref().or(own).or(model.classifier.labels().last()).cloned();
            let threshold = found.threshold.or(keys.threshold);
            let decision = Decision::new(model.classifier.clone(), &wanted.unwrap_or_default(), threshold)?;
            let rulings = decision.rule(&self.table.rows)?;
            let guards =
                Guards { plan: keys, table: self.table, ids: self.ids, decision: &decision, rulings: &rulings };
            let agreement = guards.compare_with_log(column)?;
            is_confirmed |= agreement.is_telling && agreement.wrong.is_empty();
            // Where the model is known to have its columns right, a "score" that differs is for the user to see.
            // A "bureau score" that does is no log.
            let may_be_other = given.logged.is_none() && !agreement.wrong.is_empty() && words(name).len() > 1;
            if may_be_other || (model.assumes_order && !is_confirmed) {
                return Ok(None);
            }
            if given.logged.is_none() {
                let stands = if agreement.wrong.is_empty() { "agrees with" } else { "differs from" };
                found.notes.push(format!("\"{name}\" is taken for what production gave, and the model {stands} it."));
                found.logged = Some(name.clone());
            }
        }
        if given.ignore != keys.ignore {
            if model.assumes_order && !is_confirmed {
                return Ok(None);
            }
            let names: Vec<String> = keys.ignore.iter().map(|name| format!("\"{name}\"")).collect();
            found.notes.push(format!("The model does not take {}.", some_of(&names, SUSPECTS)));
            found.ignore = keys.ignore.clone();
        }
        Ok(Some(found))
    }

    /// Tries the columns that are named like a log, and sets aside as few others as will do.
    fn search(&self, given: &ClassifierKeys) -> SuggestedKeys {
        let fields = || self.table.fields.iter().filter(|field| given.outcome.as_ref() != Some(&field.name));
        let mut logs: Vec<Option<&String>> = match &given.logged {
            Some(name) => vec![Some(name)],
            None => fields().map(|field| &field.name).filter(|name| is_called(name, &LOGS)).map(Some).collect(),
        };
        logs.reverse();
        logs.extend(given.logged.is_none().then_some(None));
        let mut tries = Vec::new();
        for log in logs {
            let is_named = |name: &str| [&LOGS[..], &OUTCOMES, &PROTECTED].iter().any(|any| is_called(name, any));
            let suspects = fields().filter(|field| field.is_category() || is_named(&field.name));
            let suspects =
                suspects.map(|field| &field.name).filter(|&name| Some(name) != log && given.ignore.is_empty());
            let suspects: Vec<&String> = suspects.take(SUSPECTS).collect();
            for set in 0..1_usize << suspects.len() {
                let aside = suspects.iter().enumerate().filter(|(at, _)| set >> at & 1 == 1).map(|(_, &name)| name);
                tries.push((log, Vec::from_iter(given.ignore.iter().chain(aside).cloned())));
            }
        }
        tries.sort_by_key(|(log, ignore)| ignore.len() + usize::from(log.is_none()));
        let attempt = |(log, ignore): (Option<&String>, Vec<String>)| {
            self.attempt(given, &ClassifierKeys { logged: log.cloned(), ignore, ..given.clone() }).ok().flatten()
        };
        tries.into_iter().take(TRIES).find_map(attempt).unwrap_or_default()
    }
}

/// `refused` are ids, and may be empty. No code is run and no server is asked, so such a model gets only its `id`.
pub fn suggest_keys(given: &ClassifierKeys, refused: &HashSet<String>) -> Result<SuggestedKeys> {
    given.validate()?;
    let id = if given.id.is_none() { id_column(given, refused)? } else { None };
    let mut keys = ClassifierKeys { id: given.id.clone().or(id.clone()), ..given.clone() };
    let (table, ids, _) = keys.read_table()?;
    keys.ignore.retain(|name| keys.id.as_ref() != Some(name));
    let name = |row: usize| ids.get(row).cloned().unwrap_or_else(|| row.to_string());
    let refused = (0..table.rows.len()).map(|row| refused.contains(&name(row))).collect();
    let is_plain_file = !keys.is_built_in() && !keys.is_url() && Form::of(Path::new(&keys.model)).is_none();
    let people = People { table: &table, ids: &ids, refused };
    let mut found = if is_plain_file { people.search(&keys) } else { SuggestedKeys::default() };
    found.notes.splice(0..0, id.iter().map(|id| format!("\"{id}\" names each person.")));
    Ok(SuggestedKeys { id, ..found })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_is_the_roundest_that_parts_the_refused_best() {
        let rows = vec![(0.9, false), (0.1, true), (0.64, true), (0.66, false)];
        assert_eq!(best_cut(rows.clone()), Some((0.65, 0)));
        assert_eq!(best_cut([rows, vec![(0.95, true)]].concat()), Some((0.65, 1)));
        assert_eq!(best_cut(vec![(0.5, true), (0.5, false)]), None);
        assert_eq!(roundest(0.7996, 0.8), 0.8);
    }

    #[test]
    fn only_a_persons_own_traits_are_protected() {
        let columns = ["Sex", "applicantAge", "account_age", "percentage", "age_band"].map(String::from);
        assert_eq!(named_protected(&columns), ["Sex", "applicantAge", "age_band"]);
    }
}
