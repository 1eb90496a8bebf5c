//! Matches a booster's features with a table's columns, by the rules and with the evidence that hold for its export.

use ort::value::TensorElementType as Element;
use whyso_core::{Error, Result, Table, plain_value};
use whyso_trees::{Booster, Ensemble, Input, Step};

use super::{
    Encoding,
    binding::{Binder, Matching},
    slot::{Slot, is_blank},
    trace::{Expectation, is_blind},
};
use crate::session::Port;

/// The booster's ensemble, with the table's columns as its inputs.
pub fn match_booster(booster: &Booster, table: &Table, encoding: &Encoding) -> Result<(Ensemble, Matching)> {
    let (width, mut expectations) = (booster.features.len(), expectations(booster));
    let finder = Binder { table, encoding, ports: &[], expectations: &[] };
    let names: Option<Vec<String>> = booster.features.iter().map(|feature| feature.name.clone()).collect();
    // `inputs` can only rename: where the table has the file's own names, those hold.
    let names = match names {
        Some(names) if encoding.inputs.is_empty() || names.iter().all(|name| finder.finds(name)) => Some(names),
        _ => (encoding.inputs.len() == width).then(|| encoding.inputs.clone()),
    };
    let port =
        |name: &str, element, width| (Port { name: name.into(), element, shape: vec![None, Some(width)] }, width);
    let mut ports = vec![port("", Element::Float64, width)];
    if let Some(names) = &names {
        let columns = names.iter().map(|name| finder.column(name)).collect::<Result<Vec<_>>>()?;
        let is_coded = |at: usize| columns[at].is_some_and(|at| encoding.codes.contains_key(&table.fields[at].name));
        let is_words = |at: usize| {
            let levels = columns[at].map_or(&[][..], |at| &table.fields[at].levels);
            is_coded(at) || levels.iter().any(|level| plain_value(level).parse::<f64>().is_err() && !is_blank(level))
        };
        ports.clear();
        for (at, categories) in categories(booster, is_words)?.into_iter().enumerate() {
            let is_text = !categories.is_empty() && !is_coded(at);
            if is_text {
                expectations[at] = Expectation { categories, blank: Some(String::new()), ..Expectation::default() };
            }
            ports.push(port(&names[at], if is_text { Element::String } else { Element::Float64 }, 1));
        }
    }
    let binding = Binder { ports: &ports, expectations: &expectations, ..finder }.bind()?;
    let input = |((slot, expected), own): ((&Slot, &Expectation), &Input)| {
        let code =
            |(key, text): (f64, String)| Some((key, expected.categories.iter().position(|own| *own == text)? as f64));
        let coded =
            || Input::plain(slot.column).then([Step::lookup(slot.spellings().filter_map(code), Some(f64::NAN))]);
        if slot.is_text() { coded() } else { slot.input() }.then(own.steps.clone())
    };
    let inputs = binding.slots.iter().zip(&expectations).zip(&booster.ensemble.inputs).map(input).collect();
    Ok((Ensemble { inputs, ..booster.ensemble.clone() }, Matching::new(table, &binding, &expectations)))
}

fn expectations(booster: &Booster) -> Vec<Expectation> {
    let (ensemble, features) = (&booster.ensemble, booster.features.iter());
    let mut all: Vec<_> =
        features.map(|feature| Expectation { is_code: feature.is_category, ..Expectation::default() }).collect();
    let is_blind = is_blind(ensemble.splits().count(), ensemble.splits().map(|split| split.blank_passes));
    for split in ensemble.splits() {
        let expected = &mut all[split.input];
        expected.has_no_way_for_blanks = is_blind;
        expected
            .splits
            .extend(split.ranges.last().map(|range| range[1]).filter(|limit| !expected.is_code && limit.abs() < 1e30));
    }
    all.iter_mut().for_each(|expected| expected.splits.sort_unstable_by(f64::total_cmp));
    all
}

/// Each feature's categories. LightGBM lists those of each categorical column of a DataFrame, and does not say which
/// columns those were: it takes an ordered one as a number, and may take a column of integers as a category.
fn categories(booster: &Booster, is_words: impl Fn(usize) -> bool) -> Result<Vec<Vec<String>>> {
    let (features, lists) = (&booster.features, &booster.pandas_categories);
    let mut all: Vec<Vec<String>> = features.iter().map(|feature| feature.categories.clone()).collect();
    let those = |also: bool| (0..all.len()).filter(|&at| is_words(at) || (also && features[at].is_category)).collect();
    let owners = [those(true), those(false)].into_iter().find(|owners: &Vec<usize>| owners.len() == lists.len());
    if owners.is_none() && !lists.is_empty() {
        return Err(Error::bad_plan(
            format!(
                "The model lists the categories of {} columns, and the table does not show which those are.",
                lists.len()
            ),
            "Set `codes` to a JSON file that lists each such column's values, as the model's last line has them.",
        ));
    }
    owners.into_iter().flatten().zip(lists).for_each(|(at, list)| all[at].clone_from(list));
    Ok(all)
}
