//! One place in a model's inputs: the column that fills it, and what each of its values becomes there.

use std::collections::HashMap;

use icu_normalizer::ComposingNormalizerBorrowed;
use whyso_core::{Error, Field, Result, Table, plain_value};
use whyso_trees::{Input, Step};

use super::{Encoding, trace::Expectation};

/// The cells that pandas reads as no value.
const BLANKS: [&str; 8] = ["", "nan", "na", "n/a", "#n/a", "<na>", "null", "none"];
/// What people put in their place.
const FILLERS: [&str; 5] = ["?", "missing", "missing_value", "unknown", "nat"];

const ONE_SPELLING: &str =
    "Spaces around a cell are not read. Fit the model to a column with one spelling of each value.";

pub(super) fn is_blank(text: &str) -> bool {
    BLANKS.contains(&text.trim().to_lowercase().as_str())
}

#[derive(Clone, Debug, Default)]
pub(super) struct Slot {
    pub column: usize,
    /// The values that are translated, in order, and the number or the text that each becomes.
    keys: Vec<f64>,
    numbers: Vec<f64>,
    texts: Vec<String>,
    /// What any other value becomes, if it does not stay as it is.
    other: Option<f64>,
    /// The only values of the column that mean anything to the model, if there are such.
    pub known: Option<Vec<f64>>,
    /// The table's values that its encoder never saw, and the categories that the table lacks.
    pub unknown: Vec<f64>,
    pub unused: Vec<String>,
}

/// A column's values in order, each with its text. A column of numbers also has those among `more`.
fn values(table: &Table, column: usize, more: &[String]) -> (Vec<f64>, Vec<String>) {
    let field = &table.fields[column];
    if field.is_category() {
        return ((0..field.levels.len()).map(|level| level as f64).collect(), field.levels.clone());
    }
    let more = more.iter().filter_map(|text| field.parse(text.trim()));
    let mut keys: Vec<f64> = table.rows.iter().map(|row| row[column]).chain(more).map(key).collect();
    keys.sort_unstable_by(f64::total_cmp);
    keys.dedup_by_key(|key| key.to_bits());
    let texts = keys.iter().map(|&key| field.text(key)).collect();
    (keys, texts)
}

/// With one kind of zero and one of blank.
fn key(value: f64) -> f64 {
    if value.is_nan() { f64::NAN } else { value + 0.0 }
}

/// For each of a column's values, its place in a list that may spell it in another way.
fn places_in(list: &[String], field: &Field, texts: &[String]) -> Result<Vec<Option<usize>>> {
    let loosely = |text: &str| plain_value(&ComposingNormalizerBorrowed::new_nfkc().normalize(text));
    let ways: [&dyn Fn(&str) -> String; 2] = [&|text| text.trim().to_owned(), &loosely];
    let mut places = vec![None; texts.len()];
    for way in ways {
        let mut spelt = HashMap::<String, Vec<usize>>::new();
        (0..list.len()).for_each(|at| spelt.entry(way(&list[at])).or_default().push(at));
        // What is one value's own spelling is no other's: the model was trained with them apart.
        places.iter().flatten().for_each(|&taken: &usize| drop(spelt.remove(&way(&list[taken]))));
        for (place, text) in places.iter_mut().zip(texts).filter(|pair| pair.0.is_none()) {
            match spelt.get(&way(text)).map(Vec::as_slice) {
                Some(&[one, other, ..]) => {
                    let [name, one, other] = [&field.name, &list[one], &list[other]];
                    let message = format!(
                        "The model tells \"{one}\" from \"{other}\" in \"{name}\", and \"{text}\" could be either."
                    );
                    return Err(Error::bad_plan(message, ONE_SPELLING));
                }
                found => *place = found.map(|found| found[0]),
            }
        }
    }
    Ok(places)
}

/// Gives the blanks that have no place yet the one that the list keeps for them, if it has just one.
fn place_blanks(places: &mut [Option<usize>], list: &[String], is_blank_at: impl Fn(usize) -> bool) {
    let spare = |words: &[&str]| {
        let is_spare = |&at: &usize| words.contains(&list[at].trim().to_lowercase().as_str());
        (0..list.len()).filter(is_spare).collect::<Vec<_>>()
    };
    let (blanks, mut fillers) = (spare(&BLANKS), spare(&FILLERS));
    fillers.retain(|&at| !places.contains(&Some(at)));
    let place = match (&blanks[..], &fillers[..]) {
        (&[place], _) | ([], &[place]) => Some(place),
        _ => blanks.iter().copied().find(|&at| list[at].eq_ignore_ascii_case("nan")),
    };
    (0..places.len()).filter(|&at| is_blank_at(at)).for_each(|at| places[at] = places[at].or(place));
}

impl Slot {
    /// 1 for the values that `is_on` picks by their text, and 0 for the others.
    pub fn dummy(table: &Table, column: usize, is_on: impl Fn(&str) -> bool) -> Self {
        let (keys, texts) = values(table, column, &[]);
        let numbers = texts.iter().map(|text| f64::from(is_on(text))).collect();
        let known = (!table.fields[column].is_category()).then(|| keys.clone());
        Self { column, keys, numbers, other: Some(0.0), known, ..Self::default() }
    }

    /// Each value as the model's encoder spells it.
    pub fn text(table: &Table, column: usize, expected: &Expectation) -> Result<Self> {
        let (field, categories) = (&table.fields[column], &expected.categories);
        let (keys, own) = values(table, column, categories);
        let is_blank_at = |at: usize| field.is_missing(keys[at]) || is_blank(&own[at]);
        let mut places = places_in(categories, field, &own)?;
        if expected.blank.is_none() {
            place_blanks(&mut places, categories, is_blank_at);
        }
        let spelling = |at: usize| match (places[at], &expected.blank) {
            (Some(place), _) => Some(categories[place].clone()),
            (None, Some(blank)) if is_blank_at(at) || blank.trim() == own[at] => Some(blank.clone()),
            _ => None,
        };
        let spelt: Vec<Option<String>> = (0..keys.len()).map(spelling).collect();
        let mut slot = Self { column, keys, ..Self::default() };
        if !categories.is_empty() {
            let keys = slot.keys.clone();
            slot.note_categories(table, expected, &keys, &places, |at| spelt[at].is_some())?;
        }
        slot.texts = spelt.into_iter().zip(own).map(|(spelt, own)| spelt.unwrap_or(own)).collect();
        Ok(slot)
    }

    /// Each value as it is, or as its code.
    pub fn number(table: &Table, column: usize, expected: &Expectation, encoding: &Encoding) -> Result<Self> {
        let field = &table.fields[column];
        let blank =
            expected.blank.as_deref().and_then(|blank| blank.parse().ok()).filter(|blank: &f64| !blank.is_nan());
        let mut slot = match encoding.codes.get(&field.name) {
            None if !field.is_category() => {
                Self { column, keys: vec![f64::NAN], numbers: vec![blank.unwrap_or(f64::NAN)], ..Self::default() }
            }
            codes => {
                // pandas gives a blank the code −1.
                let is_below_zero = |&split: &f64| (-0.75..=-0.25).contains(&split) || (-1e-30..0.0).contains(&split);
                let knows_minus_one =
                    expected.splits.iter().any(is_below_zero) || expected.categories.contains(&"-1".into());
                Self::coded(table, column, codes, blank.unwrap_or(if knows_minus_one { -1.0 } else { f64::NAN }))?
            }
        };
        if !expected.categories.is_empty() {
            let (keys, _) = values(table, column, if slot.other.is_none() { &expected.categories } else { &[] });
            let given: Vec<f64> = keys.iter().map(|&key| slot.number_for(key)).collect();
            let place = |&number: &f64| {
                let is_it = |known: f64| known as f32 == number as f32 || (known.is_nan() && number.is_nan());
                expected.categories.iter().position(|text| text.parse().is_ok_and(is_it))
            };
            let places: Vec<_> = given.iter().map(place).collect();
            let is_imputed = |at: usize| expected.fill.is_some() && (given[at].is_nan() || Some(given[at]) == blank);
            slot.note_categories(table, expected, &keys, &places, |at| places[at].is_some() || is_imputed(at))?;
        } else if expected.is_code && slot.known.is_none() {
            slot.known = Some(values(table, column, &[]).0);
        }
        Ok(slot)
    }

    fn coded(table: &Table, column: usize, codes: Option<&Vec<(String, f64)>>, blank: f64) -> Result<Self> {
        let field = &table.fields[column];
        let (list, codes): (Vec<String>, Vec<f64>) = codes.into_iter().flatten().cloned().unzip();
        let (keys, texts) = values(table, column, &list);
        let is_blank_at = |at: usize| field.is_missing(keys[at]) || is_blank(&texts[at]);
        let mut places = places_in(&list, field, &texts)?;
        place_blanks(&mut places, &list, is_blank_at);
        let code = |at: usize| match (places[at], plain_value(&texts[at]).parse::<f64>()) {
            (Some(place), _) => Ok(codes[place]),
            _ if is_blank_at(at) => Ok(blank),
            (None, Ok(number)) if list.is_empty() => Ok(number),
            _ => Err(Error::bad_plan(
                format!("The model takes a number for \"{}\", where the table has \"{}\".", field.name, texts[at]),
                "Set `codes` to a JSON file that lists each such column's values in the order of their codes.",
            )),
        };
        let numbers: Vec<f64> = (0..keys.len()).map(code).collect::<Result<_>>()?;
        let known = keys.iter().zip(&numbers).filter(|pair| !pair.1.is_nan()).map(|pair| *pair.0).collect();
        Ok(Self { column, keys, numbers, other: Some(f64::NAN), known: Some(known), ..Self::default() })
    }

    /// `places` has the category of each of `keys`, and `is_taken` says whether the model can make sense of it.
    fn note_categories(
        &mut self,
        table: &Table,
        expected: &Expectation,
        keys: &[f64],
        places: &[Option<usize>],
        is_taken: impl Fn(usize) -> bool,
    ) -> Result<()> {
        self.known = Some((0..keys.len()).filter(|&at| places[at].is_some()).map(|at| keys[at]).collect());
        self.unknown = (0..keys.len()).filter(|&at| !is_taken(at)).map(|at| keys[at]).collect();
        let mut is_used = vec![false; expected.categories.len()];
        let place = |row: &Vec<f64>| places[find(keys, row[self.column])?];
        table.rows.iter().filter_map(place).for_each(|place| is_used[place] = true);
        self.unused =
            expected.categories.iter().zip(is_used).filter(|pair| !pair.1).map(|pair| pair.0.clone()).collect();
        if expected.is_strict && !self.unknown.is_empty() { Err(self.unknown_error(table, expected)) } else { Ok(()) }
    }

    /// Says that the encoder does not know what the table holds.
    pub fn unknown_error(&self, table: &Table, expected: &Expectation) -> Error {
        let field = &table.fields[self.column];
        let few = |texts: Vec<String>| {
            let more = if texts.len() > 6 { " and others" } else { "" };
            format!("\"{}\"{more}", texts[..texts.len().min(6)].join("\", \""))
        };
        let unknown = few(self.unknown.iter().map(|&value| field.text(value)).collect());
        let known = few(if self.unused.is_empty() { &expected.categories } else { &self.unused }.clone());
        Error::bad_plan(
            format!("\"{}\" has {unknown}, which the model's encoder never saw. It knows {known}.", field.name),
            "Check that it is the right column, and give its values as the model was trained on them.",
        )
    }

    pub fn is_unknown(&self, row: &[f64]) -> bool {
        find(&self.unknown, row[self.column]).is_some()
    }

    pub fn is_ever_on(&self) -> bool {
        self.numbers.contains(&1.0)
    }

    pub fn is_text(&self) -> bool {
        !self.texts.is_empty()
    }

    pub fn number_for(&self, value: f64) -> f64 {
        find(&self.keys, value).and_then(|at| self.numbers.get(at).copied()).or(self.other).unwrap_or(value)
    }

    /// What [`Slot::number_for`] does.
    pub fn input(&self) -> Input {
        let step = Step::lookup(self.keys.iter().copied().zip(self.numbers.iter().copied()), self.other);
        Input::plain(self.column).then((step != Step::lookup([], None)).then_some(step))
    }

    /// Each of the column's values, with its text.
    pub fn spellings(&self) -> impl Iterator<Item = (f64, String)> + '_ {
        self.keys.iter().copied().zip(self.texts.iter().cloned())
    }

    pub fn text_for(&self, value: f64, field: &Field) -> String {
        find(&self.keys, value).and_then(|at| self.texts.get(at).cloned()).unwrap_or_else(|| field.text(value))
    }
}

fn find(keys: &[f64], value: f64) -> Option<usize> {
    keys.binary_search_by(|known| known.total_cmp(&key(value))).ok()
}
