//! XGBoost's JSON and UBJSON, as `save_model` writes them from version 1.0 on.

use serde_json::Value;

use super::{Booster, Feature, Refusal, damaged, spelling, ubjson, unsupported};
use crate::{Ensemble, Input, Link, Node, Split, Step, Tree};

const LIBRARY: &str = "XGBoost";
/// Only a damaged file claims more features or classes.
const MOST: f64 = 1e6;

pub(super) fn not_a_model() -> Refusal {
    Refusal {
        what: "is not a model as LightGBM's or XGBoost's `save_model` writes it".into(),
        hint: "Save it with `save_model`: as .txt from LightGBM, and as .json or .ubj from XGBoost. A dump lacks the base score.",
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// XGBoost writes some numbers as text, and once wrote flags as booleans.
fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_bool().map(f64::from)).or_else(|| value.as_str()?.parse().ok())
}

fn single(value: &Value) -> Option<f32> {
    number(value).map(|number| number as f32)
}

fn count(value: &Value) -> Option<usize> {
    number(value).filter(|&count| count >= 0.0).map(|count| count as usize)
}

/// XGBoost's JSON may have `NaN` and `Infinity`.
fn json(bytes: &[u8]) -> Option<Value> {
    let (mut plain, mut rest, mut is_text) = (Vec::with_capacity(bytes.len()), bytes, false);
    while !rest.is_empty() {
        let (length, written): (usize, &[u8]) = match rest {
            [b'\\', _, ..] => (2, &rest[..2]),
            [b'N', b'a', b'N', ..] if !is_text => (3, b"null"),
            [b'I', ..] if !is_text && rest.starts_with(b"Infinity") => (8, b"1e39"),
            _ => (1, &rest[..1]),
        };
        is_text ^= rest[0] == b'"';
        plain.extend_from_slice(written);
        rest = &rest[length..];
    }
    serde_json::from_slice(&plain).ok()
}

pub(super) fn read(bytes: &[u8]) -> Result<Booster, Refusal> {
    let is_binary = bytes.get(1).is_some_and(|marker| b"iUIlL$#".contains(marker));
    let file = if is_binary { ubjson::read(bytes) } else { json(bytes) };
    let is_named = || bytes.windows(7).take(200).any(|word| word == b"learner");
    let file = file.ok_or_else(|| if is_named() { damaged(LIBRARY, "its JSON") } else { not_a_model() })?;
    // A snapshot for resuming has the model beside its settings.
    let learner = file.get("Model").unwrap_or(&file).get("learner").ok_or_else(not_a_model)?;
    let (booster, parameters) = (&learner["gradient_booster"], &learner["learner_model_param"]);
    if booster["name"] == "gblinear" {
        return Err(unsupported("the booster \"gblinear\""));
    }
    if count(&parameters["num_target"]).is_some_and(|targets| targets > 1) {
        return Err(unsupported("several targets"));
    }
    let objective = learner["objective"]["name"].as_str().unwrap_or_default();
    let link = match objective {
        "binary:logistic" | "reg:logistic" => Link::Logistic,
        "multi:softprob" | "multi:softmax" => Link::Softmax,
        "count:poisson" | "reg:gamma" | "reg:tweedie" => Link::Exponential,
        "binary:logitraw"
        | "binary:hinge"
        | "reg:squarederror"
        | "reg:linear"
        | "reg:squaredlogerror"
        | "reg:pseudohubererror"
        | "reg:absoluteerror"
        | "reg:quantileerror" => Link::Raw,
        _ => return Err(unsupported(format_args!("the objective \"{objective}\""))),
    };
    let in_parameters = || damaged(LIBRARY, "its parameters");
    let size = |key: &str| count(&parameters[key]).filter(|&size| size as f64 <= MOST).ok_or_else(in_parameters);
    let (width, outputs) = (size("num_feature")?, size("num_class")?.max(1));
    let mut trees = intercepts(&parameters["base_score"], outputs, link).ok_or_else(in_parameters)?;

    let model = &booster.get("gbtree").unwrap_or(booster)["model"];
    let (all, mut note) = (list(&model["trees"]), None);
    let mut kept = all.len();
    if let Some(best) = count(&learner["attributes"]["best_iteration"]) {
        let round = outputs.saturating_mul(count(&model["gbtree_model_param"]["num_parallel_tree"]).unwrap_or(1));
        let end = count(&model["iteration_indptr"][best.saturating_add(1)]);
        let end = end.unwrap_or(best.saturating_add(1).saturating_mul(round));
        if end < kept && learner["attributes"].get("scikit_learn").is_some() {
            note = Some(format!("Only the {end} trees up to its best iteration count, as in XGBClassifier."));
            kept = end;
        } else if end < kept {
            note = Some("The trees after its best iteration count too, as in Booster.predict.".into());
        }
    }
    for (at, own) in all[..kept].iter().enumerate() {
        let in_tree = || damaged(LIBRARY, &format!("tree {at}"));
        if count(&own["tree_param"]["size_leaf_vector"]).is_some_and(|size| size > 1) {
            return Err(unsupported("a vector in each leaf (`multi_output_tree`)"));
        }
        let weight = booster.get("weight_drop").map_or(Some(1.0), |weights| single(&weights[at]));
        let read = count(&model["tree_info"][at]).zip(weight).and_then(|(output, weight)| tree(own, output, weight));
        trees.push(read.ok_or_else(in_tree)?);
    }
    if all.is_empty() {
        return Err(damaged(LIBRARY, "its trees"));
    }

    let feature = |at: usize| {
        Some(Feature {
            name: learner["feature_names"][at].as_str().map(str::to_owned),
            is_category: learner["feature_types"][at] == "c",
            categories: categories(&model["cats"]["enc"][at])?,
        })
    };
    let features = (0..width).map(feature).collect::<Option<_>>().ok_or_else(|| damaged(LIBRARY, "its categories"))?;
    let inputs = (0..width).map(|at| Input::plain(at).then([Step::Single])).collect();
    Ok(Booster {
        library: LIBRARY,
        objective: objective.into(),
        ensemble: Ensemble { inputs, trees, slopes: Vec::new(), outputs, scale: 1.0, link, is_single: true },
        features,
        pandas_categories: Vec::new(),
        turns_at_zero: objective.starts_with("binary:"),
        note,
    })
}

/// The base score is written as it is after the link: one number, or from version 3.1 on a list.
fn intercepts(written: &Value, outputs: usize, link: Link) -> Option<Vec<Tree>> {
    let scores = written.as_str()?.trim_matches(['[', ']']).split(',').map(|score| score.trim().parse().ok());
    let scores: Vec<f32> = scores.collect::<Option<_>>().filter(|all: &Vec<_>| [1, outputs].contains(&all.len()))?;
    let intercept = |(output, &score): (usize, &f32)| {
        let sum = match link {
            Link::Logistic => -(1.0 / score - 1.0).ln(),
            Link::Exponential => score.ln(),
            _ => score,
        };
        sum.is_finite().then(|| Tree::constant(output, sum.into()))
    };
    (0..outputs).zip(scores.iter().cycle()).map(intercept).collect()
}

/// Numbers are listed. Texts are one run of bytes, with the offset of each.
fn categories(encoder: &Value) -> Option<Vec<String>> {
    let values = list(&encoder["values"]);
    let Some(offsets) = encoder.get("offsets") else { return Some(values.iter().map(spelling).collect()) };
    let bytes: Vec<u8> = values.iter().map(|byte| Some(byte.as_i64()? as u8)).collect::<Option<_>>()?;
    let text = |ends: &[Value]| Some(String::from_utf8_lossy(bytes.get(count(&ends[0])?..count(&ends[1])?)?).into());
    list(offsets).windows(2).map(text).collect()
}

fn tree(tree: &Value, output: usize, weight: f32) -> Option<Tree> {
    let [lefts, rights, features, conditions, defaults, kinds] =
        ["left_children", "right_children", "split_indices", "split_conditions", "default_left", "split_type"]
            .map(|key| list(&tree[key]));
    let node = |at: usize| {
        let Some(left) = count(lefts.get(at)?) else {
            return Some(Node::Leaf((weight * single(conditions.get(at)?)?).into()));
        };
        let (input, right) = (count(features.get(at)?)?, count(rights.get(at)?)?);
        let blank_goes_left = count(defaults.get(at)?)? == 1;
        if kinds.get(at).and_then(count) != Some(1) {
            let limit = f64::from(single(conditions.get(at)?)?).next_down();
            return Some(Node::Fork(Split::at_most(input, limit, blank_goes_left), [left, right]));
        }
        // The categories that are listed go to the right.
        let place = list(&tree["categories_nodes"]).iter().position(|node| count(node) == Some(at))?;
        let [first, size] = ["categories_segments", "categories_sizes"].map(|key| count(&tree[key][place]));
        let codes = list(&tree["categories"]).get(first?..)?.get(..size?)?.iter().map(number).collect::<Option<_>>()?;
        Some(Node::Fork(Split::among(input, codes, !blank_goes_left), [right, left]))
    };
    Tree::gather(output, 0, lefts.len(), node)
}
