//! A table of people, with each column as numbers or as a category.

use std::{collections::HashMap, path::Path};

use icu_normalizer::ComposingNormalizerBorrowed;
use whyso_core::{Field, Result, Table};

use crate::{
    Kind, ReadOptions, Report,
    cells::{Numbers, looks_like_number},
    front,
    report::{Origin, quoted},
};

/// One column: its distinct cells, each with the line where it first stands, and each row's cell.
#[derive(Default)]
struct Cells {
    distinct: Vec<(String, usize)>,
    places: HashMap<String, usize>,
    rows: Vec<usize>,
}

type Column = (Field, Vec<f64>);

/// `names` are for a file without a header. A 0/1 column for each level of a category becomes that category.
pub fn read_table(path: &Path, options: &ReadOptions, names: &[String]) -> Result<(Table, Report)> {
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
    let typed = |(name, cells): (&String, Cells)| cells.typed(name, options, &origin, &mut report);
    let columns = folded(names.iter().zip(cells).map(typed).collect::<Result<_>>()?);
    let rows = (0..report.accepted).map(|row| columns.iter().map(|column| column.1[row]).collect()).collect();
    Ok((Table { fields: columns.into_iter().map(|column| column.0).collect(), rows }, report))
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

    fn typed(self, name: &str, options: &ReadOptions, origin: &Origin, report: &mut Report) -> Result<Column> {
        let mut field = Field { name: name.into(), ..Field::default() };
        let is_word = |cell: &str| !looks_like_number(cell) && !options.is_missing(cell);
        let words: Vec<_> = self.distinct.iter().filter(|cell| is_word(&cell.0)).collect();
        let values = match words.first() {
            None => self.numbers(&mut field, options, origin, report)?,
            Some((word, line)) if 10 * words.len() < self.distinct.len() => {
                let cause = format_args!("has {} on line {line}, among the numbers of {}", quoted(word), quoted(name));
                return Err(origin.unsettled(cause, "`missing` to include it, if it means that there is no value"));
            }
            Some(_) => self.levels(&mut field, options, report),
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
        let mut numbers = Numbers::new(options, origin)?;
        let mut values = Vec::new();
        for (at, (cell, line)) in self.distinct.iter().enumerate() {
            let value = numbers.read(cell, at, *line);
            if value.is_none() && !options.is_missing(cell) {
                let cause = format_args!("has {} on line {line}, which is no number as set", quoted(cell));
                return Err(origin.unsettled(cause, "`decimal` to \".\" or \",\""));
            }
            values.push(value.unwrap_or(f64::NAN));
        }
        numbers.finish(&field.name, origin, report)?.into_iter().for_each(|(at, value)| values[at] = value);
        let marks = options.missing.iter().flatten().filter_map(|mark| mark.parse().ok());
        field.missing = marks.filter(|mark: &f64| mark.is_finite()).collect();
        Ok(values)
    }

    /// The level of each distinct cell.
    fn levels(&self, field: &mut Field, options: &ReadOptions, report: &mut Report) -> Vec<f64> {
        let mut texts: Vec<&str> = self.distinct.iter().map(|cell| cell.0.as_str()).collect();
        // So Adult's test file ends each line.
        if texts.iter().all(|text| text.ends_with('.') && !text.contains(' ')) {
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

/// Whether each row is on, if the column holds only 0 and 1, or False and True.
fn flags((field, values): &Column) -> Option<Vec<bool>> {
    let flag = |&value: &f64| match field.levels.get(value as usize) {
        Some(level) => level.to_lowercase().parse().ok(),
        None => (value == 0.0 || value == 1.0).then_some(value == 1.0),
    };
    values.iter().map(flag).collect()
}

fn folded(columns: Vec<Column>) -> Vec<Column> {
    let (mut kept, mut at) = (Vec::new(), 0);
    while at < columns.len() {
        let group = dummies(&columns[at..]);
        kept.push(group.clone().unwrap_or_else(|| columns[at].clone()));
        at += group.map_or(1, |group| group.0.levels.len());
    }
    kept
}

/// The category that the first few columns spell out: they share a prefix, and exactly one is on in each row.
fn dummies(columns: &[Column]) -> Option<Column> {
    let first = &columns[0].0.name;
    first.rmatch_indices('_').find_map(|(cut, _)| {
        let level = |column: &Column| Some((column.0.name.strip_prefix(&first[..=cut])?.to_owned(), flags(column)?));
        let (levels, flags): (Vec<String>, Vec<Vec<bool>>) = columns.iter().map_while(level).unzip();
        let only = |row: usize| {
            let mut on = (0..levels.len()).filter(|&level| flags[level][row]);
            on.next().filter(|_| on.next().is_none()).map(|level| level as f64)
        };
        let values = (0..flags.get(1)?.len()).map(only).collect::<Option<_>>()?;
        let missing = (0..levels.len()).filter(|&at| ReadOptions::default().is_missing(&levels[at]));
        let missing = missing.map(|at| at as f64).collect();
        Some((Field { name: first[..cut].into(), levels, missing, dummies: true }, values))
    })
}
