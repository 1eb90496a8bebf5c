//! What the cost models ask of people, their curves, and the tree.

use whyso_audit::Results;
use whyso_core::{
    Result, Series, Unit,
    words::{capital, estimate, figure, percent},
};
use whyso_recourse::{Branch, Cost, Curve, Learned, Scale, use_of};
use whyso_report::{
    Axis, Block, CaseFilter, CaseQuery, Cell, HeatMap, Line, Lines, Point, TreeNode, Width, heat_map, lines, tree,
};

fn model_names(learned: &Learned) -> Vec<String> {
    learned.costs.iter().map(|cost| cost.model().name().into()).collect()
}

/// How often each cost model's recourses, by one search, change each feature.
pub(crate) fn uses(results: &Results, learned: &Learned, search: &str) -> Result<Block> {
    let (space, columns) = (&learned.space, model_names(learned));
    let (mut cells, mut links) = (Vec::new(), Vec::new());
    for (feature, model) in space.features.iter().flat_map(|feature| columns.iter().map(move |model| (feature, model)))
    {
        let series = Series::about("cost_model", model).with("search", search).of("uses");
        let series = Series { group: Some(use_of(space, feature)), ..series };
        let summary = results.finding(&series).cloned().unwrap_or_default();
        let tooltip =
            format!("Under {model}, {} changes in {}.", space.name(feature.column), estimate(&summary, Unit::Rate));
        cells.push(Cell { value: summary.estimate, text: summary.estimate.map(percent).unwrap_or_default(), tooltip });
        let filters = vec![CaseFilter::Range { metric: "uses".into(), min: Some(1.0), max: None }];
        links.push((summary.estimate > Some(0.0)).then(|| CaseQuery { filters, ..results.cases_of(&series) }));
    }
    let rows = space.features.iter().map(|feature| capital(space.name(feature.column))).collect();
    Ok(Block::Chart {
        title: "What people are asked to change".into(),
        caption: format!(
            "The share of the {search} search's recourses that change each feature. Choose a cell to see them."
        ),
        chart: heat_map(&HeatMap { rows, columns, cells, diverging: false, width: Width::Full })?,
        links,
    })
}

pub(crate) fn curve(learned: &Learned, curve: &Curve) -> Result<Block> {
    let (space, models) = (&learned.space, model_names(learned));
    let feature = &space.features[curve.feature];
    let (name, words) = (capital(space.name(feature.column)), |value: f64| space.words(feature.column, value));
    let tooltip =
        |model: &str, to: f64, cost: f64| format!("{model}: {} to reach {}.", figure(cost, Unit::Score), words(to));
    let chart = if let Scale::Number { .. } = feature.scale {
        let line = |(model, costs): (&String, &Vec<f64>)| {
            let all = [(curve.from, 0.0)].into_iter().chain(curve.values.iter().copied().zip(costs.iter().copied()));
            let point = |(x, y)| Point { x, y, tooltip: tooltip(model, x, y), ..Point::default() };
            Line { label: model.clone(), points: all.map(point).collect() }
        };
        lines(&Lines {
            series: models.iter().zip(&curve.costs).map(line).collect(),
            x_axis: Axis::Score,
            x_label: name.clone(),
            y_label: "Cost".into(),
            width: Width::Half,
            ..Lines::default()
        })?
    } else {
        let row = |(at, &to): (usize, &f64)| {
            let cell = move |(model, costs): (&String, &Vec<f64>)| Cell {
                value: Some(costs[at]),
                text: figure(costs[at], Unit::Score),
                tooltip: tooltip(model, to, costs[at]),
            };
            models.iter().zip(&curve.costs).map(cell)
        };
        heat_map(&HeatMap {
            rows: curve.values.iter().map(|&to| words(to)).collect(),
            cells: curve.values.iter().enumerate().flat_map(row).collect(),
            columns: models.clone(),
            diverging: false,
            width: Width::Half,
        })?
    };
    Ok(Block::Chart { title: name, caption: format!("Starting from {}.", words(curve.from)), chart, links: Vec::new() })
}

pub(crate) fn drawn_tree(learned: &Learned) -> Result<Option<Block>> {
    fn outline(branch: Branch, depth: usize, answer: &str, nodes: &mut Vec<TreeNode>) {
        let node = |text, value| TreeNode { depth, answer: answer.into(), text, value };
        match branch {
            Branch::Leaf(cost) => nodes.push(node(format!("Cost {}", figure(cost, Unit::Score)), Some(cost))),
            Branch::Question { text, yes, no } => {
                nodes.push(node(text, None));
                outline(*yes, depth + 1, "yes", nodes);
                outline(*no, depth + 1, "no", nodes);
            }
        }
    }
    let Some(Cost::Tree(fitted)) = learned.costs.iter().find(|cost| matches!(cost, Cost::Tree(_))) else {
        return Ok(None);
    };
    let mut nodes = Vec::new();
    outline(fitted.describe(&learned.space), 0, "", &mut nodes);
    let caption = "Follow the answers for a change down to its cost. No change costs 0.".into();
    Ok(Some(Block::Chart { title: "The tree".into(), caption, chart: tree(&nodes)?, links: Vec::new() }))
}
