//! Which of a table's columns goes into which of a model's inputs.

use std::collections::BTreeMap;

use ort::value::TensorElementType;
use whyso_core::{Error, ErrorCode, Field, Result, Table};

use crate::session::Port;

/// What a plan says of a model that takes one matrix of numbers.
#[derive(Clone, Debug, Default)]
pub struct Encoding {
    /// The matrix's columns in order: the table's, or `column_level` for a dummy.
    pub inputs: Vec<String>,
    /// For each category that is given as a number, its levels in the order of their codes.
    pub codes: BTreeMap<String, Vec<String>>,
    /// The columns that are no input, such as the outcome.
    pub unused: Vec<usize>,
}

/// One place in an input.
pub(super) struct Slot {
    pub column: usize,
    /// The number for each level of a category. Empty for a column of numbers.
    by_level: Vec<f64>,
}

impl Slot {
    pub fn number(&self, row: &[f64]) -> f64 {
        self.by_level.get(row[self.column] as usize).copied().unwrap_or(row[self.column])
    }
}

fn misfit(message: String, cure: impl Into<String>) -> Error {
    Error::new(ErrorCode::BadPlan, message, cure)
}

/// skl2onnx writes `_` for whatever may not stand in a name.
fn plain(name: &str) -> String {
    name.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "_")
}

/// The slots of each input, and a sentence that says how they were matched.
pub(super) fn bind(ports: &[Port], table: &Table, encoding: &Encoding) -> Result<(Vec<Vec<Slot>>, &'static str)> {
    if let [port] = ports
        && port.shape.len() == 2
        && port.width() != Some(1)
    {
        return matrix(port, table, encoding).map(|(slots, how)| (vec![slots], how));
    }
    let named = |port: &Port| Ok(vec![slot(&port.name, port, table, encoding)?]);
    Ok((ports.iter().map(named).collect::<Result<_>>()?, "Its inputs are matched with columns by name."))
}

fn matrix(port: &Port, table: &Table, encoding: &Encoding) -> Result<(Vec<Slot>, &'static str)> {
    let used = || table.fields.iter().enumerate().filter(|(at, _)| !encoding.unused.contains(at)).map(|pair| pair.1);
    let names = |field: &Field, as_dummies: bool| match as_dummies {
        true => field.levels.iter().map(|level| format!("{}_{level}", field.name)).collect(),
        false => vec![field.name.clone()],
    };
    let in_order: Vec<String> = used().flat_map(|field| names(field, field.dummies)).collect();
    let spread = |field: &&Field| field.is_category() && !encoding.codes.contains_key(&field.name);
    let kept = used().filter(|field| !spread(field)).map(|field| field.name.clone());
    let as_pandas: Vec<String> = kept.chain(used().filter(spread).flat_map(|field| names(field, true))).collect();
    let fits = |names: &[String]| port.width().is_none_or(|width| width == names.len());
    let (names, how) = match &encoding.inputs[..] {
        [] if fits(&in_order) => (&in_order, "It is given the table's columns in their order."),
        [] if fits(&as_pandas) => {
            (&as_pandas, "It is given the numbers and then the dummies, in the order of pandas.get_dummies.")
        }
        given if fits(given) => {
            (&encoding.inputs, "It is given the columns that `inputs` lists, with 0 for any dummy that no row has.")
        }
        given => {
            let offered = match given.len() {
                0 => format!("the table gives {}, or {} with dummies", in_order.len(), as_pandas.len()),
                count => format!("`inputs` lists {count}"),
            };
            return Err(misfit(
                format!("The model takes {} columns, but {offered}.", port.width().unwrap_or_default()),
                "Name the columns that it does not take in `outcome` and `ignore`, or list those that it does in `inputs`, as you must if the table lacks a value that the model has a dummy for.",
            ));
        }
    };
    Ok((names.iter().map(|name| slot(name, port, table, encoding)).collect::<Result<_>>()?, how))
}

fn slot(name: &str, port: &Port, table: &Table, encoding: &Encoding) -> Result<Slot> {
    let alike = || table.fields.iter().position(|field| plain(&field.name) == plain(name).trim_start_matches('_'));
    let Some(column) = table.column(name).or_else(alike) else {
        let dummy = |(column, field): (usize, &Field)| {
            let is_on = |level: &String| f64::from(plain(&format!("{}_{level}", field.name)) == plain(name));
            let by_level: Vec<f64> = match table.dummy(name) {
                Some(exact) => (0..field.levels.len()).map(|level| f64::from(exact == (column, level))).collect(),
                None => field.levels.iter().map(is_on).collect(),
            };
            by_level.contains(&1.0).then_some(Slot { column, by_level })
        };
        // A sample may lack a rare value that the model was trained with.
        let unseen = |(column, field): (usize, &Field)| {
            let is_its = field.is_category() && plain(name).starts_with(&plain(&format!("{}_", field.name)));
            (is_its && !encoding.inputs.is_empty()).then(|| Slot { column, by_level: vec![0.0; field.levels.len()] })
        };
        let fields = || table.fields.iter().enumerate();
        return fields().find_map(dummy).or_else(|| fields().find_map(unseen)).ok_or_else(|| {
            let names: Vec<&str> = table.fields.iter().take(40).map(|field| field.name.as_str()).collect();
            let cure = format!("The table has: {}. If it has no header, name its `columns`.", names.join(", "));
            misfit(format!("The model takes \"{name}\", which is not a column of the table."), cure)
        });
    };
    let field = &table.fields[column];
    if port.element == TensorElementType::String {
        return Ok(Slot { column, by_level: Vec::new() });
    }
    let code = |level: &String| {
        let code = match encoding.codes.get(&field.name) {
            Some(levels) => levels.iter().position(|known| known == level),
            None => level.to_lowercase().parse::<bool>().ok().map(usize::from),
        };
        code.map(|code| code as f64).ok_or_else(|| {
            misfit(
                format!("The model takes a number for \"{}\", where the table has \"{level}\".", field.name),
                "Set `codes` to a JSON file that lists each such column's values in the order of their codes.",
            )
        })
    };
    Ok(Slot { column, by_level: field.levels.iter().map(code).collect::<Result<_>>()? })
}
