//! LightGBM's and XGBoost's own files, held to the scores that those libraries gave, and the exact search on them.

use std::{fs, path::Path};

use serde_json::Value;
use whyso_testing::shared;

use crate::support::{Desk, number};

const SCORES: [&str; 3] = ["lightgbm.txt", "lightgbm_classes.txt", "xgboost"];

fn fixture(name: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../trees/tests/fixtures").join(name)).unwrap()
}

fn plan(model: &str, keys: &str) -> String {
    let model = Path::new(env!("CARGO_MANIFEST_DIR")).join("../trees/tests/fixtures").join(model);
    format!("[recourse]\ntable = 'people.csv'\nmodel = {model:?}\nwanted = '1'\nfeatures.months = {{}}\n{keys}")
}

#[test]
fn boosters_find_their_columns_and_categories_and_give_their_librarys_scores() {
    let (desk, people) = (Desk::new(), fixture("people.csv"));
    let reversed: Vec<Vec<&str>> = people.lines().map(|line| line.rsplit(',').collect()).collect();
    desk.write("people.csv", &reversed.iter().map(|cells| cells.join(",") + "\n").collect::<String>());
    for (model, scores) in [("xgboost.json", 0), ("xgboost.ubj", 0), (SCORES[1], 1), (SCORES[0], 2)] {
        desk.audit(&plan(model, &format!("people = {:?}", Vec::from_iter(0..60))), model).ok();
        let rows = desk.table(model, "recourses");
        assert_eq!(rows.len(), 60);
        for (row, cells) in rows.iter().zip(&reversed[1..]) {
            assert!((number(&row["chance_before"]) - cells[scores].parse::<f64>().unwrap()).abs() < 1e-6, "{model}");
        }
        desk.run(&["verify", model]).ok();
    }
}

#[test]
fn a_booster_passes_the_same_guards() {
    let (desk, people) = (Desk::new(), fixture("people.csv"));
    desk.write("people.csv", &people);
    desk.audit(&plan("xgboost.json", "logged = 'xgboost'"), "own").ok();
    desk.audit(&plan("lightgbm.txt", "logged = 'xgboost'"), "other").says(2, &["\"xgboost\""]);
    desk.write("people.csv", &people.replace("nurse", "RN"));
    desk.audit(&plan("lightgbm.txt", ""), "respelt").says(2, &["\"RN\"", "never saw", "\"nurse\""]);
    desk.write("people.csv", &people.replacen("balance", "saldo", 1));
    desk.audit(&plan("xgboost.ubj", ""), "renamed").says(2, &["takes \"balance\""]);
    let inputs = "inputs = ['net income', 'job', 'saldo', 'branch', 'grade', 'months']\nlogged = 'xgboost'";
    desk.audit(&plan("xgboost.ubj", inputs), "renamed").ok();
}

#[test]
fn the_lender_refuses_the_same_people_as_a_booster_and_as_onnx() {
    let Some(folder) = shared("data/lender") else { return };
    let desk = Desk::new();
    let [booster, onnx] = ["model.txt", "model.onnx"].map(|model| {
        let files = format!("table = {:?}\nmodel = {:?}", folder.join("applicants.csv"), folder.join(model));
        let keys = "id = 'id'\nlogged = 'score'\nignore = ['sex']\nwanted = '1'\nthreshold = 0.8\npeople = 3000";
        desk.audit(&format!("[recourse]\n{files}\n{keys}\nfeatures.late_90d = {{}}"), model).ok();
        desk.table(model, "recourses").iter().map(|row| [row["id"].clone(), row["changes"].clone()]).collect::<Vec<_>>()
    });
    assert!(booster.len() > 500);
    assert_eq!(booster, onnx);
}

/// The lender, with twelve free features.
fn lender(model: &str, keys: &str) -> Option<String> {
    let folder = shared("data/lender")?;
    let up = ["income", "savings", "deposit"].map(|name| (name, "up"));
    let down =
        "card_use_pct debt_to_income_pct amount inquiries_6m term_months rent cards open_accounts overdrafts_12m";
    let free = up.into_iter().chain(down.split(' ').map(|name| (name, "down")));
    let free: String = free.map(|(name, way)| format!("features.{name} = {{ direction = '{way}' }}\n")).collect();
    let files = format!("table = {:?}\nmodel = {:?}", folder.join("applicants.csv"), folder.join(model));
    Some(format!("[recourse]\n{files}\nignore = ['id', 'sex', 'score']\nwanted = 1\nthreshold = 0.8\n{keys}\n{free}"))
}

#[test]
fn recourses_on_boosted_trees_are_proved_least_at_the_costs_of_an_integer_solver() {
    let Some(least) = shared("reference/lender_least.json") else { return };
    let least: Value = serde_json::from_str(&fs::read_to_string(least).unwrap()).unwrap();
    let (desk, people) = (Desk::new(), Vec::from_iter(least["least"].as_object().unwrap().keys()));
    for (model, budget) in [("model.txt", 200_000), ("model.onnx", 200_000), ("model.txt", 20)] {
        let project = format!("{model}-{budget}");
        desk.audit(&lender(model, &format!("people = {people:?}\nbudget = {budget}")).unwrap(), &project).ok();
        let rows = desk.table(&project, "recourses");
        assert_eq!(rows.len(), 20);
        assert_eq!(rows.iter().all(|row| row["optimal"] == true), budget > 20);
        for row in rows {
            let (least, cost) = (number(&least["least"][row["row"].to_string()]), row["cost"].as_f64());
            let bound = number(&row[if row["optimal"] == true { "cost" } else { "lower_bound" }]);
            assert!(bound < least + 1e-6 && cost.is_none_or(|cost| cost > least * (1.0 - 1e-4) - 1e-6), "{row}");
        }
    }
}

#[test]
fn advice_keeps_to_the_plans_limits_and_offers_other_features() {
    let limits = "most_changes = 2\nlimits = [{ sum = { card_use_pct = 1 }, at_least = 30 }]";
    let Some(plan) = lender("model.txt", &format!("people = [0, 2, 38, 39]\nanswers = 3\n{limits}")) else { return };
    let desk = Desk::new();
    desk.audit(&plan, "p").ok();
    let all: Vec<Value> =
        desk.table("p", "recourses").iter().flat_map(|row| row["advice"].as_array().cloned()).flatten().collect();
    assert!(
        (7..=12).contains(&all.len()) && all.iter().any(|advice| advice["text"].as_str().unwrap().contains(" or "))
    );
    for advice in all {
        assert!(advice["changes"].as_object().unwrap().len() <= 2 && number(&advice["chance_after"]) >= 0.8);
        let lowest = [&advice["changes"]["card_use_pct"], &advice["region"]["card_use_pct"][0]];
        assert!(lowest.iter().all(|value| value.is_null() || number(value) >= 30.0), "{advice}");
    }
    desk.run(&["verify", "p"]).ok();
    desk.audit(&plan.replace("{ card_use_pct = 1 }", "{ cardz = 1 }"), "q").says(2, &["`limits` names \"cardz\""]);
    desk.audit(&plan.replace(", at_least = 30", ""), "q").says(2, &["lacks a `sum`, or a range"]);
}

#[test]
fn exported_trees_and_linear_pipelines_are_searched_exactly() {
    let Some(folder) = shared("models/tabular") else { return };
    let desk = Desk::new();
    for (name, labels) in [
        ("adult_forest_dummies_float_zipmap", ["0", "1"]),
        ("adult_gboost_ordinal_float_nozipmap", ["0", "1"]),
        ("adult_pipeline_logreg_zipmap", ["<=50K", ">50K"]),
    ] {
        let (table, model) = (folder.join(format!("{name}.csv")), folder.join(format!("{name}.onnx")));
        let ignored = labels.map(|label| format!("sklearn_p[{label}]"));
        let keys =
            format!("wanted = {:?}\nignore = ['true_label', 'sklearn_label', '{}']", labels[1], ignored.join("', '"));
        // No grid of all these fits the budget.
        let free = "people = 10\nfeatures = { age = {}, hours-per-week = {}, capital-gain = {}, capital-loss = {} }";
        desk.audit(&format!("[recourse]\ntable = {table:?}\nmodel = {model:?}\n{keys}\n{free}"), name).ok();
        assert!(
            desk.table(name, "recourses").iter().all(|row| row["optimal"] == true || row["status"] == "none_exists"),
            "{name}"
        );
    }
}
