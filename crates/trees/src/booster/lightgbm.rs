//! LightGBM's text file: sections of `key=value` lines, the first for the model and then one for each tree.

use std::{collections::HashMap, str::FromStr};

use serde_json::Value;

use super::{Booster, Feature, Refusal, damaged, spelling, unsupported};
use crate::{Ensemble, Input, Link, Node, Split, Tree};

const LIBRARY: &str = "LightGBM";
/// LightGBM takes what is no further from 0 as 0.
const ZERO: f64 = 1e-35_f32 as f64;

struct Section<'a>(HashMap<&'a str, &'a str>);

impl<'a> Section<'a> {
    fn of(text: &'a str) -> Self {
        Self(text.lines().map(|line| line.trim_end().split_once('=').unwrap_or((line.trim_end(), ""))).collect())
    }

    fn words(&self, key: &str) -> Vec<&'a str> {
        self.0.get(key).copied().unwrap_or_default().split(' ').filter(|word| !word.is_empty()).collect()
    }

    fn list<T: FromStr>(&self, key: &str) -> Option<Vec<T>> {
        self.words(key).into_iter().map(|word| word.parse().ok()).collect()
    }

    fn count(&self, key: &str) -> Option<usize> {
        self.0.get(key)?.parse().ok()
    }
}

pub(super) fn read(text: &str) -> Result<Booster, Refusal> {
    let (trees, tail) = text.split_once("\nend of trees").ok_or_else(|| damaged(LIBRARY, "its trees"))?;
    let sections: Vec<Section<'_>> = trees.split("\nTree=").map(Section::of).collect();
    let (header, sections) = (&sections[0], &sections[1..]);
    let (names, ranges) = (header.words("feature_names"), header.words("feature_infos"));
    let outputs = header.count("num_tree_per_iteration").filter(|&outputs| {
        let is_whole = outputs > 0 && !sections.is_empty() && sections.len() % outputs == 0;
        is_whole && header.count("max_feature_idx") == names.len().checked_sub(1) && ranges.len() == names.len()
    });
    let sizes = header.words("tree_sizes").len();
    let outputs = outputs.filter(|_| sizes == 0 || sizes == sections.len());
    let outputs = outputs.ok_or_else(|| damaged(LIBRARY, "its header"))?;
    if sections.iter().any(|section| section.count("is_linear") == Some(1)) {
        return Err(unsupported("linear models in its leaves (`linear_tree`)"));
    }
    let read_tree = |(at, section)| tree(section, at % outputs).ok_or_else(|| damaged(LIBRARY, &format!("tree {at}")));
    let trees = sections.iter().enumerate().map(read_tree).collect::<Result<Vec<_>, _>>()?;

    let objective = header.words("objective");
    let link = match objective[..] {
        ["binary" | "cross_entropy" | "xentropy" | "multiclassova", ..] => Link::Logistic,
        ["multiclass", ..] => Link::Softmax,
        ["poisson" | "gamma" | "tweedie"] => Link::Exponential,
        [] | ["custom" | "regression" | "regression_l1" | "huber" | "fair" | "quantile" | "mape"] => Link::Raw,
        _ => return Err(unsupported(format_args!("the objective \"{}\"", objective.join(" ")))),
    };
    let sigmoid = objective.iter().find_map(|word| word.strip_prefix("sigmoid:")).unwrap_or("1").parse().unwrap_or(0.0);
    let rounds = if header.0.contains_key("average_output") { trees.len() / outputs } else { 1 };

    let line = |start: &str| tail.lines().find_map(|line| line.trim_end().strip_prefix(start));
    let declared: Vec<&str> = line("[categorical_feature: ").unwrap_or_default().split([',', ']']).collect();
    let feature = |(at, (name, range)): (usize, (&&str, &&str))| Feature {
        name: (*name != format!("Column_{at}")).then(|| (*name).to_owned()),
        is_category: !(range.starts_with('[') || *range == "none") || declared.contains(&at.to_string().as_str()),
        categories: Vec::new(),
    };
    let categories = serde_json::from_str::<Option<Vec<Vec<Value>>>>(line("pandas_categorical:").unwrap_or("null"));
    let categories = categories.map_err(|_| damaged(LIBRARY, "`pandas_categorical`"))?.unwrap_or_default();
    let inputs = (0..names.len()).map(Input::plain).collect();
    let scale = sigmoid / rounds as f64;
    Ok(Booster {
        library: LIBRARY,
        objective: objective.first().copied().unwrap_or("custom").into(),
        ensemble: Ensemble { inputs, trees, slopes: Vec::new(), outputs, scale, link, is_single: false },
        features: names.iter().zip(&ranges).enumerate().map(feature).collect(),
        pandas_categories: categories.iter().map(|list| list.iter().map(spelling).collect()).collect(),
        turns_at_zero: false,
        note: None,
    })
}

/// Forks are numbered from 0, and leaves from −1 downwards.
fn tree(section: &Section<'_>, output: usize) -> Option<Tree> {
    let (leaves, limits): (Vec<f64>, Vec<f64>) = (section.list("leaf_value")?, section.list("threshold")?);
    let (features, kinds): (Vec<usize>, Vec<u8>) = (section.list("split_feature")?, section.list("decision_type")?);
    let children: [Vec<i32>; 2] = [section.list("left_child")?, section.list("right_child")?];
    let (bounds, sets): (Vec<usize>, Vec<u32>) = (section.list("cat_boundaries")?, section.list("cat_threshold")?);
    let forks = section.count("num_leaves").filter(|&count| count == leaves.len())?.checked_sub(1)?;
    let node = |at: usize| {
        if at >= forks {
            return leaves.get(at - forks).copied().map(Node::Leaf);
        }
        let (input, limit, kind) = (*features.get(at)?, *limits.get(at)?, *kinds.get(at)?);
        let split = if kind & 1 == 0 {
            numeric(input, limit, kind)
        } else {
            let set = sets.get(*bounds.get(limit as usize)?..*bounds.get((limit as usize).checked_add(1)?)?)?;
            let codes = (0..32 * set.len()).filter(|code| set[code / 32] >> (code % 32) & 1 == 1);
            let mut split = Split::among(input, codes.map(|code| code as f64).collect(), false);
            // A fraction is dropped towards 0.
            split.ranges.iter_mut().filter(|range| range[0] == 0.0).for_each(|range| range[0] = (-1_f64).next_up());
            split
        };
        let child =
            |side: usize| children[side].get(at).map(|&to| if to < 0 { forks + !to as usize } else { to as usize });
        Some(Node::Fork(split, [child(0)?, child(1)?]))
    };
    Tree::gather(output, 0, 2 * forks + 1, node)
}

/// The second bit of `kind` sends what is missing to the left. The next two say what is: nothing, 0, or a blank.
fn numeric(input: usize, limit: f64, kind: u8) -> Split {
    let mut split = Split::at_most(input, limit, kind & 2 != 0);
    match kind >> 2 & 3 {
        0 => split.blank_passes = 0.0 <= limit,
        1 => {
            let below = [f64::NEG_INFINITY, limit.min((-ZERO).next_down())];
            let zero = split.blank_passes.then_some([-ZERO, ZERO]);
            split.ranges =
                [Some(below), zero, (limit > ZERO).then_some([ZERO.next_up(), limit])].into_iter().flatten().collect();
        }
        _ => {}
    }
    split
}
