//! LightGBM's and XGBoost's own files, held to the scores that those libraries gave.

use std::{fs, path::Path};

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
