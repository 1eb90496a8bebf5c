//! A table's rows as a Python model or a server takes them: named columns, in the types that pandas would read.

use std::collections::BTreeMap;

use serde_json::Value;
use whyso_core::{Error, Field, Profile, Result, Table, plain_value, words::some_of};
use whyso_http::Column;

use super::ClassifierKeys;

/// The cells that pandas reads as no value.
const BLANKS: [&str; 12] = ["", "NA", "N/A", "n/a", "#N/A", "#NA", "<NA>", "NaN", "nan", "NULL", "null", "None"];

pub(super) type Codes = BTreeMap<String, Vec<(String, f64)>>;

/// What a model says of the columns that it takes.
#[derive(Default)]
pub(super) struct Expected {
    pub names: Option<Vec<String>>,
    pub width: Option<usize>,
    pub categories: BTreeMap<String, Vec<Value>>,
}

pub(super) struct Frame {
    pub columns: Vec<Column>,
    sources: Vec<Source>,
    /// The values that the model knows of each of the table's columns that it takes as a category.
    pub known: BTreeMap<usize, Vec<f64>>,
    pub warnings: Vec<String>,
}

/// The table's column that fills one of the frame's.
struct Source {
    field: usize,
    how: Filling,
}

enum Filling {
    AsItIs,
    /// 1 for this value, and 0 for any other.
    Dummy(f64),
    /// A number for each level.
    Coded(Vec<f64>),
}

impl Frame {
    pub fn new(plan: &ClassifierKeys, table: &Table, codes: &Codes, expected: &Expected) -> Result<Self> {
        let names = expected.names.clone().unwrap_or_else(|| offered(plan, table));
        if let Some(width) = expected.width.filter(|&width| width != names.len()) {
            return Err(Error::bad_plan(
                format!("The model takes {width} unnamed columns, and would be given {}.", names.len()),
                "Name the columns that it does not take in `id`, `logged`, `outcome` and `ignore`, or list those that it does in `inputs`.",
            ));
        }
        if names.is_empty() {
            return Err(Error::bad_plan("No column is left for the model.", "Take some out of `ignore`."));
        }
        let mut frame = Self { columns: Vec::new(), sources: Vec::new(), known: BTreeMap::new(), warnings: Vec::new() };
        for name in names {
            let mut source = source(table, &name)?;
            let (field, mut levels) = (&table.fields[source.field], Vec::new());
            if plan.logged.as_ref() == Some(&field.name) {
                let message = format!("The model takes \"{}\", so it can't be what the model gave.", field.name);
                return Err(Error::bad_plan(
                    message,
                    "Set `logged` to the column of production's scores or decisions.",
                ));
            }
            match (&source.how, codes.get(&field.name).filter(|_| field.is_category())) {
                (Filling::AsItIs, Some(codes)) => source.how = Filling::Coded(coded(field, codes)?),
                (Filling::AsItIs, None) => {
                    levels = as_pandas_reads(field);
                    if let Some(categories) = expected.categories.get(&name) {
                        frame.respell(source.field, field, &mut levels, categories);
                    }
                }
                _ => {}
            }
            let is_whole =
                table.rows.iter().map(|row| source.cell(row)).all(|cell| cell.fract() == 0.0 && cell.abs() < 9e15);
            frame.columns.push(Column { name, is_whole: is_whole && levels.is_empty(), levels });
            frame.sources.push(source);
        }
        Ok(frame)
    }

    /// Spells each level as the model's encoder does, such as with the space that the table's reader took off.
    fn respell(&mut self, column: usize, field: &Field, levels: &mut [Value], categories: &[Value]) {
        if !field.is_category() {
            self.known.insert(column, categories.iter().filter_map(Value::as_f64).collect());
            return;
        }
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), Into::into);
        let (mut known, mut unknown) = (Vec::new(), Vec::new());
        for (at, (own, level)) in field.levels.iter().zip(levels).enumerate() {
            let spelt = |is_alike: &dyn Fn(&str) -> bool| {
                categories.iter().find(|category| !category.is_null() && is_alike(&text(category)))
            };
            match spelt(&|its| its == own).or_else(|| spelt(&|its| its.trim() == own)).or_else(|| {
                categories.iter().find(|its| !its.is_string() && plain_value(&text(its)) == plain_value(own))
            }) {
                Some(category) => *level = category.clone(),
                None if level.is_null() => {}
                None => {
                    unknown.push(format!("\"{own}\""));
                    continue;
                }
            }
            known.push(at as f64);
        }
        if !unknown.is_empty() {
            let (values, name) = (some_of(&unknown, 5), &field.name);
            self.warnings.push(format!(
                "The model's encoder never saw {values} in \"{name}\", and nobody is advised to move there."
            ));
        }
        self.known.insert(column, known);
    }

    /// The table's columns that it reads.
    pub fn fields(&self) -> Vec<usize> {
        self.sources.iter().map(|source| source.field).collect()
    }

    /// Column by column.
    pub fn cells(&self, rows: &[&Profile]) -> Vec<f64> {
        let mut cells = Vec::with_capacity(rows.len() * self.sources.len());
        self.sources.iter().for_each(|source| cells.extend(rows.iter().map(|row| source.cell(row))));
        cells
    }
}

impl Source {
    fn cell(&self, row: &[f64]) -> f64 {
        let value = row[self.field];
        match &self.how {
            Filling::AsItIs => value,
            Filling::Dummy(level) => f64::from(value == *level),
            Filling::Coded(codes) => codes[value as usize],
        }
    }
}

fn offered(plan: &ClassifierKeys, table: &Table) -> Vec<String> {
    if !plan.inputs.is_empty() {
        return plan.inputs.clone();
    }
    let unused: Vec<&String> = plan.outcome.iter().chain(&plan.logged).chain(&plan.ignore).collect();
    let owner = |name: &String| table.column(name).or(table.dummy(name).map(|dummy| dummy.0));
    let mut names = table.header();
    names.retain(|name| owner(name).is_some_and(|column| !unused.contains(&&table.fields[column].name)));
    names
}

/// LightGBM writes `_` for a space in a name.
fn source(table: &Table, name: &str) -> Result<Source> {
    let plain = |text: &str| text.trim().replace(' ', "_");
    let alike: Vec<usize> =
        (0..table.fields.len()).filter(|&at| plain(&table.fields[at].name) == plain(name)).collect();
    if let Some(field) = table.column(name).or(alike.first().copied().filter(|_| alike.len() == 1)) {
        return Ok(Source { field, how: Filling::AsItIs });
    }
    // The longest name first, since "job" also begins "job_type_clerk".
    let mut owners: Vec<(usize, &Field)> = table.fields.iter().enumerate().collect();
    owners.sort_by_key(|owner| std::cmp::Reverse(owner.1.name.len()));
    let of_value = |&(column, field): &(usize, &Field)| {
        let level = plain(name).strip_prefix(&plain(&field.name))?.strip_prefix('_')?.to_owned();
        let is_it = |own: &String| {
            plain(own) == level || Some(&*plain(own)) == level.strip_prefix('_') || (own.is_empty() && level == "nan")
        };
        // A sample may lack a rare value that the model was trained with.
        let place = || field.levels.iter().position(is_it).map_or(-1.0, |place| place as f64);
        Some((column, if field.is_category() { place() } else { field.parse(&level)? }))
    };
    let dummy = table.dummy(name).map(|(column, level)| (column, level as f64));
    let (field, level) = dummy.or_else(|| owners.iter().find_map(of_value)).ok_or_else(|| {
        Error::bad_plan(
            format!("The model takes \"{name}\", which is not among the table's columns for it."),
            format!("The table has: {}. If it has no header, name its `columns`.", some_of(&table.header(), 40)),
        )
    })?;
    Ok(Source { field, how: Filling::Dummy(level) })
}

fn as_pandas_reads(field: &Field) -> Vec<Value> {
    let is_blank = |level: &String| BLANKS.contains(&level.as_str());
    let flag = |level: &String| level.to_lowercase().parse::<bool>().ok();
    let are_flags = field.levels.iter().all(|level| is_blank(level) || flag(level).is_some());
    let value = |level: &String| match flag(level) {
        _ if is_blank(level) => Value::Null,
        Some(flag) if are_flags => flag.into(),
        _ => level.as_str().into(),
    };
    field.levels.iter().map(value).collect()
}

fn coded(field: &Field, codes: &[(String, f64)]) -> Result<Vec<f64>> {
    let code = |level: &String| {
        let own = codes.iter().find(|code| code.0.trim() == level).map(|code| code.1);
        own.or(BLANKS.contains(&level.as_str()).then_some(f64::NAN)).ok_or_else(|| {
            let message = format!("The file of `codes` has none for \"{level}\" in \"{}\".", field.name);
            Error::bad_plan(message, "Add the number that it had in training.")
        })
    };
    field.levels.iter().map(code).collect()
}
