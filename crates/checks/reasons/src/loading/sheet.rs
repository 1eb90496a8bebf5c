//! A table of text whose columns are found by their names.

use std::{cell::RefCell, collections::HashSet, path::Path};

use whyso_core::{Error, Result, words::some_of};
use whyso_project::{paths, warn_of_rejections};
use whyso_tables::{ReadOptions, read_sheet};

use crate::plan::MakerPlan;

pub(crate) struct Sheet {
    pub name: String,
    headers: Vec<String>,
    options: ReadOptions,
    /// Each with its line.
    pub rows: Vec<(usize, Vec<String>)>,
    /// The lines of the rows that could not be read, where they are known.
    pub unread: Vec<Option<usize>>,
    place: String,
    /// The columns that have been asked for.
    used: RefCell<HashSet<usize>>,
}

/// "Reason Code 1" is `reasoncode1`.
pub(crate) fn squeezed(name: &str) -> String {
    name.to_lowercase().chars().filter(|letter| letter.is_alphanumeric()).collect()
}

/// The entries of one cell, with `;`, `|` or line breaks between them, or as a JSON list.
pub(crate) fn entries(cell: &str) -> Vec<String> {
    let cell = cell.trim();
    let listed = cell.strip_prefix('[').and_then(|cell| cell.strip_suffix(']'));
    // Codes and ids have no spaces in them, and may have commas or spaces between.
    let are_codes = cell.split([' ', ',']).all(|part| part.is_empty() || part.contains(char::is_numeric))
        || (cell.contains(',') && cell.split(',').all(|part| !part.trim().contains(' ')));
    let parts: Vec<String> = match (serde_json::from_str::<Vec<String>>(cell), listed) {
        (Ok(parts), _) => parts,
        (_, Some(listed)) => listed.split(',').map(|part| part.trim_matches([' ', '\'', '"']).into()).collect(),
        _ => cell
            .split(|mark| [';', '|', '\n'].contains(&mark) || (are_codes && [' ', ','].contains(&mark)))
            .map(Into::into)
            .collect(),
    };
    parts.iter().map(|part| part.trim().to_owned()).filter(|part| !part.is_empty()).collect()
}

impl Sheet {
    /// `key` is the file's name in `read_files`.
    pub fn read(path: &str, key: &str, plan: &MakerPlan, warnings: &mut Vec<String>) -> Result<Self> {
        let (options, place) = if key == "table" {
            (plan.read.clone(), "reasons.read".into())
        } else {
            (plan.options_for(key), format!("reasons.read_files.{key}"))
        };
        let plain =
            ReadOptions { columns: Default::default(), header: options.header.or(Some(true)), ..options.clone() };
        let (rows, report) = read_sheet(Path::new(path), &plain).map_err(|error| error.in_table(&place))?;
        warn_of_rejections(path, "table", &report, warnings)?;
        let unread = report
            .rejections
            .iter()
            .map(|row| Some(row.line))
            .chain((report.rejections.len()..report.rejected).map(|_| None))
            .collect();
        Ok(Self {
            name: paths::file_name(Path::new(path)),
            headers: report.columns.into_iter().map(|column| column.name).collect(),
            options,
            rows,
            unread,
            place,
            used: RefCell::default(),
        })
    }

    pub fn headers(&self) -> &[String] {
        &self.headers
    }

    /// The column that the settings give this role, or else the one that is named as the role or one of `others`.
    pub fn column(&self, role: &str, others: &[&str]) -> Result<Option<usize>> {
        let find = |name: &str| self.headers.iter().position(|header| squeezed(header) == squeezed(name));
        let found = match self.options.columns.get(role) {
            Some(name) if name.is_empty() => None,
            Some(name) => Some(find(name).ok_or_else(|| self.lacks(&format!("\"{name}\""), role))?),
            None => [role].iter().chain(others).find_map(|name| find(name)),
        };
        self.used.borrow_mut().extend(found);
        Ok(found)
    }

    /// The columns that have no role yet, and whose squeezed names are wanted.
    pub fn others(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<usize> {
        let found: Vec<usize> = (0..self.headers.len())
            .filter(|at| !self.used.borrow().contains(at) && is_wanted(&squeezed(&self.headers[*at])))
            .collect();
        self.used.borrow_mut().extend(&found);
        found
    }

    /// A sentence on the columns that were given no role. It is the same for all files of a kind, and so is said once.
    pub fn unused(&self, what: &str) -> Option<String> {
        let names: Vec<String> =
            self.others(|_| true).into_iter().map(|at| format!("\"{}\"", self.headers[at])).collect();
        let hint = "`columns` in `read_files` gives a column a role.";
        (!names.is_empty()).then(|| format!("Nothing is read from {} in {what}. {hint}", some_of(&names, 6)))
    }

    pub fn required(&self, role: &str, others: &[&str]) -> Result<usize> {
        self.column(role, others)?.ok_or_else(|| self.lacks(&format!("`{role}`"), role))
    }

    pub fn lacks(&self, what: &str, role: &str) -> Error {
        let message = format!("{} has no column {what}. It has {}.", self.name, some_of(&self.headers, 12));
        Error::bad_file(message, format!("Rename the column, or set `columns.{role}` to its name."))
            .with_setting(Path::new(&self.name), &format!("columns.{role}"))
            .in_table(&self.place)
    }

    pub fn fault(&self, line: usize, what: &str, hint: &str) -> Error {
        Error::bad_file(format!("{}, line {line}: {what}.", self.name), hint)
    }

    /// For a file that defines the decisions, of which no row can be spared.
    pub fn whole(self) -> Result<Self> {
        match self.unread.first() {
            Some(line) => Err(self.fault(
                line.unwrap_or_default(),
                "the row can't be read",
                "Correct it. `whyso inspect` says what is wrong with it.",
            )),
            None => Ok(self),
        }
    }
}

/// A cell that is not empty.
pub(crate) fn given(cells: &[String], column: Option<usize>) -> Option<String> {
    Some(cells[column?].trim().to_owned()).filter(|cell| !cell.is_empty())
}

/// An id as it was before a spreadsheet or pandas made `12.0` of `12`.
pub(crate) fn id_in(cell: &str) -> &str {
    let cell = cell.trim();
    cell.strip_suffix(".0").filter(|whole| whole.parse::<i64>().is_ok()).unwrap_or(cell)
}
