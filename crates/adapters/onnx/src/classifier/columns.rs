//! Follows a table's columns through a graph's encoders, imputers and scalers, and keeps the very arithmetic of each.

use std::collections::HashMap;

use ort::value::TensorElementType as Element;
use whyso_trees::{Input, Step};

use super::{
    slot::Slot,
    trace::{MOST_COLUMNS, picked, sliced},
};
use crate::{
    graph::Graph,
    proto::{BOOL, DOUBLE, FLOAT, INT32, INT64, NodeProto, STRING},
    session::Port,
};

/// One column of a value in the graph.
#[derive(Clone)]
enum Column {
    /// The table's column, and the text for each of its values.
    Texts(usize, Vec<(f64, String)>),
    Number {
        input: Input,
        is_single: bool,
    },
}

pub(super) struct Columns<'a> {
    graph: &'a Graph<'a>,
    values: HashMap<&'a str, Vec<Column>>,
}

impl Column {
    fn given(port: &Port, slot: &Slot) -> Option<Self> {
        let number = Self::Number { input: slot.input(), is_single: false };
        match port.element {
            Element::String => Some(Self::Texts(slot.column, slot.spellings().collect())),
            Element::Float32 => number.cast(FLOAT),
            Element::Float64 => Some(number),
            Element::Int64 | Element::Int32 => number.cast(INT64),
            Element::Bool => number.cast(BOOL),
            _ => None,
        }
    }

    fn then(&self, step: Step) -> Option<Self> {
        let &Self::Number { ref input, is_single } = self else { return None };
        let rounds = is_single && !matches!(step, Step::Single | Step::Lookup { .. });
        Some(Self::Number { input: input.clone().then([step]).then(rounds.then_some(Step::Single)), is_single })
    }

    fn cast(&self, to: i32) -> Option<Self> {
        let (input, is_single) = match self {
            Self::Texts(..) => return (to == STRING).then(|| self.clone()),
            Self::Number { input, is_single } => (input.clone(), *is_single),
        };
        let step = match to {
            FLOAT => (!is_single).then_some(Step::Single),
            DOUBLE => None,
            INT32 | INT64 => Some(Step::Truncate),
            BOOL => Some(Step::lookup([(0.0, 0.0)], Some(1.0))),
            _ => return None,
        };
        Some(Self::Number { input: input.then(step), is_single: to == FLOAT })
    }

    /// Keys are texts or numbers, as the column is.
    fn encoded(&self, keys: (&[String], &[f64]), values: &[f64], other: f64) -> Option<Self> {
        let input = match self {
            Self::Texts(column, texts) => {
                let codes: HashMap<&String, f64> = keys.0.iter().zip(values.iter().copied()).collect();
                let pairs = texts.iter().filter_map(|(key, text)| Some((*key, *codes.get(text)?)));
                Input::plain(*column).then([Step::lookup(pairs, Some(other))])
            }
            Self::Number { input, .. } => {
                input.clone().then([Step::lookup(keys.1.iter().copied().zip(values.iter().copied()), Some(other))])
            }
        };
        Some(Self::Number { input, is_single: false })
    }
}

impl<'a> Columns<'a> {
    pub fn new(graph: &'a Graph<'a>, inputs: &'a [(Port, Vec<Slot>)]) -> Self {
        let given = |(port, slots): &'a (Port, Vec<Slot>)| {
            Some((port.name.as_str(), slots.iter().map(|slot| Column::given(port, slot)).collect::<Option<_>>()?))
        };
        let (mut columns, mut followed) = (Self { graph, values: inputs.iter().filter_map(given).collect() }, 0);
        for node in &graph.file.graph.node {
            followed +=
                node.input.iter().filter_map(|name| columns.values.get(name.as_str())).map(Vec::len).sum::<usize>();
            let made = if followed <= MOST_COLUMNS / 10 { columns.follow(node) } else { None };
            columns.values.extend(node.output.first().map(String::as_str).zip(made));
        }
        columns
    }

    /// The columns of a value, if each was followed to there and is a number.
    pub fn of(&self, value: &str) -> Option<Vec<Input>> {
        let input =
            |column: &Column| if let Column::Number { input, .. } = column { Some(input.clone()) } else { None };
        self.values.get(value)?.iter().map(input).collect()
    }

    fn follow(&self, node: &NodeProto) -> Option<Vec<Column>> {
        let (graph, operator) = (self.graph, node.op_type.as_str());
        let of = |at: usize| self.values.get(node.operand(at)?).map(Vec::as_slice);
        let is_across = node.int("axis").is_some_and(|axis| axis != 0);
        let each = |columns: &[Column], numbers: &[f64], step: &dyn Fn(f64) -> Step| -> Option<Vec<Column>> {
            let fits = [1, columns.len()].contains(&numbers.len()) && numbers.iter().all(|number| number.is_finite());
            fits.then(|| columns.iter().zip(numbers.iter().cycle()).map(|(own, &by)| own.then(step(by))).collect())?
        };
        let cast = |columns: &[Column], to: i32| columns.iter().map(|own| own.cast(to)).collect::<Option<Vec<_>>>();
        let (numbers, texts) = (|key: &str| graph.listed_numbers(node, key), |key: &str| graph.listed_texts(node, key));
        match operator {
            "Cast" => cast(of(0)?, node.int("to")? as i32),
            _ if node.only_passes() => of(0).map(<[_]>::to_vec),
            "Concat" if is_across => Some((0..node.input.len()).map(of).collect::<Option<Vec<_>>>()?.concat()),
            "Gather" if is_across => picked(of(0)?, &graph.numbers(node, 1)?),
            "ArrayFeatureExtractor" => picked(of(0)?, &graph.numbers(node, 1)?),
            "Slice" => sliced(of(0)?, node, graph),
            "Add" => each(of(0)?, &graph.numbers(node, 1)?, &Step::Add),
            "Sub" => each(of(0)?, &graph.numbers(node, 1)?, &|number| Step::Add(-number)),
            "Mul" => each(of(0)?, &graph.numbers(node, 1)?, &Step::Multiply),
            "Div" => each(of(0)?, &graph.numbers(node, 1)?, &Step::Divide),
            "Scaler" => {
                let shifted = each(of(0)?, &numbers("offset"), &|offset| Step::Add(-offset))?;
                cast(&each(&shifted, &numbers("scale"), &Step::Multiply)?, FLOAT)
            }
            "Imputer" => {
                let blank = numbers("replaced_value_").pop().unwrap_or(0.0);
                each(of(0)?, &numbers("imputed_value_"), &|fill| Step::lookup([(blank, fill)], None))
            }
            "LabelEncoder" | "CategoryMapper" => {
                let (keys, values) = if operator == "LabelEncoder" { ("keys_", "values_") } else { ("cats_", "cats_") };
                let (keys, values) = ((texts(keys), numbers(keys)), numbers(values));
                let other = (!values.is_empty()).then(|| numbers("default_").pop().unwrap_or(-1.0))?;
                of(0)?.iter().map(|own| own.encoded((&keys.0, &keys.1), &values, other)).collect()
            }
            "OneHotEncoder" => {
                let (texts, numbers) = (texts("cats_"), numbers("cats_"));
                let keys =
                    texts.chunks(1).map(|text| (text, &[][..])).chain(numbers.chunks(1).map(|key| (&[][..], key)));
                let columns = cast(of(0)?, if texts.is_empty() { INT64 } else { STRING })?;
                columns.len().checked_mul(texts.len() + numbers.len()).filter(|&width| width <= MOST_COLUMNS)?;
                columns.iter().flat_map(|own| keys.clone().map(|key| own.encoded(key, &[1.0], 0.0))).collect()
            }
            // So an imputer of text is written.
            "Where" => match (of(0)?, &graph.values(node, 1)?[..], of(2)?) {
                ([Column::Number { input, .. }], [fill], [Column::Texts(column, texts)]) if input.column == *column => {
                    let filled = |(key, text): &(f64, String)| {
                        (*key, if input.value(*key) == 0.0 { text } else { fill }.clone())
                    };
                    Some(vec![Column::Texts(*column, texts.iter().map(filled).collect())])
                }
                _ => None,
            },
            _ => None,
        }
    }
}
