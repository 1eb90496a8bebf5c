//! Matches a model's inputs with a table's columns.

use std::collections::BTreeMap;

use itertools::Itertools;
use ort::value::TensorElementType;
use whyso_core::{Error, Result, Table, plain_value};

use super::{
    Encoding,
    evidence::Evidence,
    layout::{Layout, layouts, offered, spread},
    slot::{Slot, is_blank},
    trace::Expectation,
};
use crate::session::Port;

pub(super) struct Binding {
    /// For the columns of all inputs, in order.
    pub slots: Vec<Slot>,
    pub names: Vec<String>,
    /// How they were matched, in a sentence.
    pub how: String,
    /// Neither the inputs' names nor the plan say which column goes where.
    pub is_assumed: bool,
}

/// How a table's columns reach a model, and what the model has to say of them.
#[derive(Clone)]
pub struct Matching {
    /// In a sentence.
    pub how: String,
    /// For each column that it takes as a category, the only values that mean anything to it.
    pub known: BTreeMap<usize, Vec<f64>>,
    /// The columns that have values which its encoder never saw, with those values.
    pub unknown: Vec<(usize, Vec<f64>)>,
    /// It takes a bare matrix, and neither the plan nor the model settles the order of the columns.
    pub assumes_order: bool,
    /// What it has against the columns that it is given.
    pub contradiction: Option<Error>,
}

impl Matching {
    pub(super) fn new(table: &Table, binding: &Binding, expectations: &[Expectation]) -> Self {
        let Binding { slots, names, how, is_assumed } = binding;
        let evidence = Evidence::new(table, slots, expectations);
        let unknown = slots.iter().filter(|slot| !slot.unknown.is_empty());
        Self {
            how: how.clone(),
            known: slots.iter().rev().filter_map(|slot| Some((slot.column, slot.known.clone()?))).collect(),
            unknown: unknown.map(|slot| (slot.column, slot.unknown.clone())).collect(),
            assumes_order: *is_assumed && !evidence.confirms_order(),
            contradiction: evidence.contradiction(names, *is_assumed),
        }
    }
}

pub(super) struct Binder<'a> {
    pub table: &'a Table,
    pub encoding: &'a Encoding,
    /// Each input with its width.
    pub ports: &'a [(Port, usize)],
    pub expectations: &'a [Expectation],
}

/// skl2onnx writes `_` for whatever may not stand in a name, and before a leading digit.
fn plain(name: &str) -> String {
    name.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "_").trim_start_matches('_').into()
}

/// How many columns each input takes. One that does not say is given what the plan or the table offers.
pub(super) fn with_widths(ports: Vec<Port>, table: &Table, encoding: &Encoding) -> Vec<(Port, usize)> {
    let is_alone = ports.len() == 1;
    let width = |port: &Port| match port.width() {
        _ if port.shape.len() < 2 => 1,
        Some(width) => width,
        None if !is_alone => 1,
        None if !encoding.inputs.is_empty() => encoding.inputs.len(),
        None => offered(table, encoding).len(),
    };
    ports.into_iter().map(|port| (width(&port), port)).map(|(width, port)| (port, width)).collect()
}

impl Binder<'_> {
    pub fn bind(&self) -> Result<Binding> {
        let (width, inputs) = (self.expectations.len(), &self.encoding.inputs);
        let names: Vec<String> = self.ports.iter().map(|port| port.0.name.clone()).collect();
        let is_named = match &names[..] {
            [name] => width == 1 && self.column(name)?.is_some(),
            _ => self.ports.iter().all(|port| port.1 == 1),
        };
        let stated = |names: &[String], how: &str| {
            let slots = self.slots(names)?;
            self.require_no_twin(&slots, is_named)?;
            Ok(Binding { slots, names: names.into(), how: how.into(), is_assumed: false })
        };
        if is_named {
            stated(&names, "Its inputs are matched with columns by name.")
        } else if inputs.len() == width {
            stated(inputs, "It is given the columns that `inputs` lists, with 0 for any dummy that no row has.")
        } else if !inputs.is_empty() {
            let message = format!("The model takes {width} columns, but `inputs` lists {}.", inputs.len());
            Err(Error::bad_plan(message, "List each column that it was trained on, in their order."))
        } else if names.len() > 1 {
            let message = format!("The model takes {width} unnamed columns, in \"{}\".", names.join("\" and \""));
            Err(Error::bad_plan(message, "List them all in `inputs`, one input after another."))
        } else {
            self.matrix()
        }
    }

    /// Fails if a column that the model is not given has as good a claim to an input's name as one that it is:
    /// the header repeats the name, or an exporter would have rewritten it to that.
    fn require_no_twin(&self, slots: &[Slot], is_exported: bool) -> Result<()> {
        let fields = &self.table.fields;
        let idle = (0..fields.len()).filter(|&at| slots.iter().all(|slot| slot.column != at));
        for other in idle.map(|at| &fields[at].name).filter(|name| !self.encoding.unused.contains(name)) {
            let rewritten = other.replace(|letter: char| !letter.is_alphanumeric(), "_");
            let is_twin = |own: &&String| *other == format!("{own} (2)") || (is_exported && **own == rewritten);
            if let Some(own) = slots.iter().map(|slot| &fields[slot.column].name).find(is_twin) {
                let message = format!("The model's input \"{own}\" could be the column \"{own}\" or \"{other}\".");
                return Err(Error::bad_plan(
                    message,
                    format!("Put \"{other}\" in `ignore` if it is the first, and else rename them."),
                ));
            }
        }
        Ok(())
    }

    /// The layout that the model's scaler singles out, or else a usual one.
    fn matrix(&self) -> Result<Binding> {
        let (all, width) = (layouts(self.table, self.encoding), self.expectations.len());
        let fitting: Vec<&Layout> = all.iter().filter(|layout| layout.names.len() == width).collect();
        let weigh = |layout: &&Layout| {
            Evidence::new(self.table, &self.slots(&layout.names).ok()?, self.expectations).distance()
        };
        let mut weighed: Vec<_> = fitting.iter().filter_map(|layout| Some((weigh(layout)?, *layout))).collect();
        weighed.sort_by(|a, b| a.0.1.total_cmp(&b.0.1));
        let singled_out = match &weighed[..] {
            [((true, least), best), rest @ ..] if rest.iter().all(|next| next.0.1 > 1.5 * least + 0.2) => Some(*best),
            _ => None,
        };
        let layout = singled_out.or(fitting.iter().copied().find(|layout| layout.is_usual));
        let layout = layout.ok_or_else(|| self.unsettled(&all, fitting.first().copied()))?;
        let (slots, how) = (self.slots(&layout.names)?, format!("It is given {}.", layout.how));
        Ok(Binding { slots, names: layout.names.clone(), how, is_assumed: width > 1 })
    }

    fn unsettled(&self, all: &[Layout], likeliest: Option<&Layout>) -> Error {
        let width = self.expectations.len();
        let categories =
            format!("\"{}\"", spread(self.table, self.encoding).iter().map(|field| &field.name).join("\", \""));
        if let Some(Layout { names, how, .. }) = likeliest {
            return Error::bad_plan(
                format!("The model takes {width} columns, and does not say which are the dummies of {categories}."),
                format!("List them in `inputs`. If they are {how}, that is {names:?}."),
            );
        }
        let as_dummies = all.get(1).filter(|layout| layout.is_usual);
        let as_dummies = as_dummies.map(|layout| format!(", or {} with dummies of {categories}", layout.names.len()));
        let given = format!("{}{}", all[0].names.len(), as_dummies.unwrap_or_default());
        Error::bad_plan(
            format!(
                "The model takes {width} columns, but the table gives {given}. Its columns are \"{}\".",
                all[0].names.iter().take(40).join("\", \"")
            ),
            "Name the columns that it does not take in `id`, `logged`, `outcome` and `ignore`, or list those that it does in `inputs`, as you must if the table lacks a value that the model has a dummy for.",
        )
    }

    fn slots(&self, names: &[String]) -> Result<Vec<Slot>> {
        let ports = self.ports.iter().flat_map(|(port, width)| std::iter::repeat_n(port, *width));
        let slot = |((name, port), expected): ((&String, &Port), &Expectation)| match self.column(name)? {
            Some(column) if port.element == TensorElementType::String => Slot::text(self.table, column, expected),
            Some(column) => Slot::number(self.table, column, expected, self.encoding),
            None => self.dummy(name).ok_or_else(|| {
                let names = self.table.header().iter().take(40).join(", ");
                let hint = format!("The table has: {names}. If it has no header, name its `columns`.");
                Error::bad_plan(
                    format!("The model takes \"{name}\", which is not among the table's columns for it."),
                    hint,
                )
            }),
        };
        names.iter().zip(ports).zip(self.expectations).map(slot).collect()
    }

    /// Whether the table has a column or a dummy by this name.
    pub fn finds(&self, name: &str) -> bool {
        matches!(self.column(name), Ok(Some(_))) || self.dummy(name).is_some()
    }

    pub fn column(&self, name: &str) -> Result<Option<usize>> {
        let fields = &self.table.fields;
        let alike: Vec<usize> = (0..fields.len()).filter(|&at| plain(&fields[at].name) == plain(name)).collect();
        let exact = self.table.column(name);
        if let (None, &[one, other, ..]) = (exact, &alike[..]) {
            let (one, other) = (&fields[one].name, &fields[other].name);
            let message = format!("The model's input \"{name}\" could be \"{one}\" or \"{other}\".");
            return Err(Error::bad_plan(message, "Give the column that it means that very name."));
        }
        Ok(exact.or(alike.first().copied()))
    }

    /// The dummy that the file has under this name, or the one for `column_level`.
    fn dummy(&self, name: &str) -> Option<Slot> {
        let (table, fields) = (self.table, || self.table.fields.iter().enumerate());
        let of_level = |(column, level): (usize, usize)| {
            Slot::dummy(table, column, |text| text == table.fields[column].levels[level])
        };
        let in_file = |is_it: &dyn Fn(&str) -> bool| {
            fields().find_map(|(at, field)| Some((at, field.columns.iter().position(|own| is_it(&own.1))?)))
        };
        if let Some(found) = in_file(&|own| own == name).or_else(|| in_file(&|own| plain(own) == plain(name))) {
            return Some(of_level(found));
        }
        // The longest name first, since "job" also begins "job_type_clerk".
        let mut owners: Vec<(usize, &str)> =
            fields().filter_map(|(at, field)| Some((at, level_in(name, &field.name)?))).collect();
        owners.sort_by_key(|owner| owner.1.len());
        let of_value = |&(column, level): &(usize, &str)| {
            let is_rewritten = table.fields[column].is_category()
                && level.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
            let ways: [&dyn Fn(&str) -> bool; 3] = [
                &|text| text == level.trim() || (is_blank(text) && matches!(level, "nan" | "")),
                &|text| plain_value(text) == plain_value(level),
                &|text| is_rewritten && plain(text) == plain(level),
            ];
            ways.into_iter().map(|way| Slot::dummy(table, column, way)).find(Slot::is_ever_on)
        };
        // A sample may lack a rare value that the model was trained with.
        let unseen = |&(column, level): &(usize, &str)| {
            let field = &table.fields[column];
            (field.is_category() || level.parse::<f64>().is_ok()).then(|| Slot::dummy(table, column, |_| false))
        };
        owners.iter().find_map(of_value).or_else(|| owners.iter().find_map(unseen))
    }
}

/// What follows a column's name and one mark, such as "clerk" in "job_clerk" or "job=clerk".
fn level_in<'a>(name: &'a str, column: &str) -> Option<&'a str> {
    let name = if column.starts_with('_') { name } else { name.trim_start_matches('_') };
    let (cut, mark) = name.char_indices().nth(column.chars().count())?;
    (plain(&name[..cut]) == plain(column) && !mark.is_alphanumeric()).then(|| &name[cut + mark.len_utf8()..])
}
