//! A table of people, with each column as numbers or as a category.

use std::{
    collections::{HashMap, HashSet},
    path::Path,
};

use icu_normalizer::ComposingNormalizerBorrowed;
use whyso_core::{Field, Result, Table};

use crate::{
    Kind, ReadOptions, Report,
    cells::{checked_id, looks_like_number, mend_ids, number_column},
    dummies::{Column, folded},
    front,
    report::{Origin, listed, quoted},
};

/// One column: its distinct cells, each with the line where it first stands, and each row's cell.
#[derive(Default)]
struct Cells {
    distinct: Vec<(String, usize)>,
    places: HashMap<String, usize>,
    rows: Vec<usize>,
}

/// The columns that are not what a model is given.
#[derive(Clone, Copy, Default)]
pub struct Apart<'a> {
    /// It names each row. It is read as text, and left out of the table.
    pub id: Option<&'a str>,
    /// These are never taken for dummies.
    pub others: &'a [&'a str],
}

/// `names` are for a file without a header. A 0/1 column for each level of a category becomes that category.
pub fn read_table(path: &Path, options: &ReadOptions, names: &[String]) -> Result<(Table, Report)> {
    read_people(path, options, names, Apart::default()).map(|(table, _, report)| (table, report))
}

/// The same, with each row's id if a column holds them.
pub fn read_people(
    path: &Path,
    options: &ReadOptions,
    names: &[String],
    apart: Apart<'_>,
) -> Result<(Table, Vec<String>, Report)> {
    let file = front::Table::open(path, Kind::Table, options)?;
    let (origin, own_names) = (Origin::new(path, Kind::Table), file.names.clone());
    let mut cells: Vec<Cells> = own_names.iter().map(|_| Cells::default()).collect();
    let mut report = file.read(&mut |row, line| {
        if row.iter().all(|cell| cell.is_empty() || *cell == "-") {
            return Err("it holds no value".into());
        }
        cells.iter_mut().zip(row).for_each(|(column, cell)| column.push(cell, line));
        Ok(())
    })?;
    let names = match report.detected.header {
        Some(false) if names.len() == own_names.len() => names,
        Some(false) if !names.is_empty() => {
            let cause =
                format_args!("has {} columns and no header, and {} names are given", own_names.len(), names.len());
            return Err(origin.fault(cause, "Give one name for each column in `columns`."));
        }
        _ => &own_names,
    };
    let mut named: Vec<(&String, Cells)> = names.iter().zip(cells).collect();
    let mut ids = Vec::new();
    if let Some(id) = apart.id {
        let at = names.iter().position(|name| name == id).ok_or_else(|| {
            let cause = format_args!("has no column {} for `id`", quoted(id));
            origin.fault(cause, format!("Its columns are {}.", listed(names)))
        })?;
        ids = named.remove(at).1.ids(id, options, &origin)?;
        mend_ids(ids.iter_mut(), "person", &mut report);
    }
    let typed =
        |(name, cells): (&String, Cells)| cells.typed(name, names.last() == Some(name), options, &origin, &mut report);
    let columns = folded(named.into_iter().map(typed).collect::<Result<_>>()?, apart.others);
    let rows = (0..report.accepted).map(|row| columns.iter().map(|column| column.1[row]).collect()).collect();
    Ok((Table { fields: columns.into_iter().map(|column| column.0).collect(), rows }, ids, report))
}

impl Cells {
    fn push(&mut self, cell: &str, line: usize) {
        let place = self.places.get(cell).copied().unwrap_or_else(|| {
            self.places.insert(cell.into(), self.distinct.len());
            self.distinct.push((cell.into(), line));
            self.distinct.len() - 1
        });
        self.rows.push(place);
    }

    fn ids(self, name: &str, options: &ReadOptions, origin: &Origin) -> Result<Vec<String>> {
        let hint = "Give each row an id of its own, or take `id` out of the plan.";
        for (cell, line) in &self.distinct {
            let fault =
                |why| origin.fault(format_args!("can't be named by {} on line {line}: {why}", quoted(name)), hint);
            checked_id(cell, "id", options).map_err(fault)?;
        }
        // Until a cell is repeated, each row's is the next new one.
        if let Some((_, &place)) = self.rows.iter().enumerate().find(|(row, place)| row != *place) {
            let (cell, line) = &self.distinct[place];
            let cause = format_args!("has {} in {} on line {line}, and again below", quoted(cell), quoted(name));
            return Err(origin.fault(cause, hint));
        }
        Ok(self.distinct.into_iter().map(|cell| cell.0).collect())
    }

    /// Whether leading zeros tell codes apart, as they do 07 from 7.
    fn are_codes(&self) -> bool {
        let is_digits = |cell: &&str| !cell.is_empty() && cell.bytes().all(|byte| byte.is_ascii_digit());
        let (mut seen, cells) = (HashSet::new(), self.distinct.iter().map(|cell| cell.0.as_str()));
        cells.filter(is_digits).any(|cell| !seen.insert(cell.trim_start_matches('0')))
    }

    fn typed(
        self,
        name: &str,
        is_last: bool,
        options: &ReadOptions,
        origin: &Origin,
        report: &mut Report,
    ) -> Result<Column> {
        let mut field = Field { name: name.into(), ..Field::default() };
        let is_word = |cell: &str| !looks_like_number(cell) && !options.is_missing(cell);
        let words: Vec<_> = self.distinct.iter().filter(|cell| is_word(&cell.0)).collect();
        let values = match words.first() {
            None if !self.are_codes() => self.numbers(&mut field, options, origin, report)?,
            Some((word, line)) if 10 * words.len() < self.distinct.len() => {
                let cause = format_args!("has {} on line {line}, among the numbers of {}", quoted(word), quoted(name));
                return Err(origin.unsettled(cause, "missing", "to include it, if it means that there is no value"));
            }
            _ => self.levels(&mut field, is_last, options, report),
        };
        Ok((field, self.rows.iter().map(|&place| values[place]).collect()))
    }

    /// The number of each distinct cell. A number that stands for "missing" is kept, and marked.
    fn numbers(
        &self,
        field: &mut Field,
        options: &ReadOptions,
        origin: &Origin,
        report: &mut Report,
    ) -> Result<Vec<f64>> {
        let cells = self.distinct.iter().map(|(cell, line)| (cell.as_str(), *line));
        let values = number_column(&field.name, cells.clone(), options, origin, report)?;
        if let Some(((cell, line), _)) =
            cells.zip(&values).find(|((cell, _), value)| value.is_none() && !options.is_missing(cell))
        {
            let cause = format_args!("has {} on line {line}, which is no number as set", quoted(cell));
            return Err(origin.unsettled(cause, "decimal", "to \".\" or \",\""));
        }
        let marks = options.missing.iter().flatten().filter_map(|mark| mark.parse().ok());
        field.missing = marks.filter(|mark: &f64| mark.is_finite()).collect();
        Ok(values.into_iter().map(|value| value.unwrap_or(f64::NAN)).collect())
    }

    /// The level of each distinct cell.
    fn levels(&self, field: &mut Field, is_last: bool, options: &ReadOptions, report: &mut Report) -> Vec<f64> {
        let mut texts: Vec<&str> = self.distinct.iter().map(|cell| cell.0.as_str()).collect();
        // So Adult's test file ends each line.
        if is_last && texts.iter().all(|text| text.ends_with('.') && !text.contains(' ')) {
            texts.iter_mut().for_each(|text| *text = &text[..text.len() - 1]);
            report.notes.push(format!("The full stop that ends each value of {} was dropped.", quoted(&field.name)));
        }
        let mut levels = texts.clone();
        levels.sort_unstable();
        let mut spellings = HashMap::new();
        let folded =
            |level: &str| ComposingNormalizerBorrowed::new_nfkc().normalize(level.trim_end_matches('.')).to_lowercase();
        if let Some((one, other)) =
            levels.iter().find_map(|level| Some((spellings.insert(folded(level), level)?, level)))
        {
            let [name, one, other] = [field.name.as_str(), one, other].map(quoted);
            report
                .notes
                .push(format!("{name} has both {one} and {other}. They are kept apart, as a model would keep them."));
        }
        field.missing = (0..levels.len()).filter(|&at| options.is_missing(levels[at])).map(|at| at as f64).collect();
        field.levels = levels.iter().map(|&level| level.into()).collect();
        texts.iter().map(|text| levels.partition_point(|level| level < text) as f64).collect()
    }
}
