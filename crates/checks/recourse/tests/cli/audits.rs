//! The recourse check on real tables and exported models, and on input that it must refuse.

use std::{collections::BTreeMap, fs, path::Path};

use serde_json::{Value, json};
use whyso_testing::shared;

use crate::{
    server::Server,
    support::{Desk, finding, number},
};

type Person = BTreeMap<String, String>;

fn people(csv: &str) -> Vec<Person> {
    let names: Vec<&str> = csv.lines().next().unwrap().split(',').collect();
    let person =
        |line: &str| names.iter().zip(line.split(',')).map(|(&name, cell)| (name.into(), cell.into())).collect();
    csv.lines().skip(1).map(person).collect()
}

fn csv(people: &[Person]) -> String {
    let line = |cells: Vec<&String>| cells.into_iter().cloned().collect::<Vec<_>>().join(",") + "\n";
    line(people[0].keys().collect()) + &people.iter().map(|person| line(person.values().collect())).collect::<String>()
}

/// The model's probability of the wanted label for each of the first rows, and whether it accepts them.
fn rulings(desk: &Desk, keys: &str, rows: usize) -> Vec<(f64, bool)> {
    let people: Vec<usize> = (0..rows).collect();
    desk.audit(&format!("[recourse]\npeople = {people:?}\nbudget = 1\n{keys}"), "rulings").ok();
    let ruling = |row: &Value| (number(&row["chance_before"]), row["status"] == "unscored");
    desk.table("rulings", "recourses").iter().map(ruling).collect()
}

#[test]
fn all_six_exported_models_give_scikit_learns_probabilities() {
    let Some(folder) = shared("models/tabular") else { return };
    let desk = Desk::new();
    for (name, labels) in [
        ("adult_forest_dummies_float_zipmap", ["0", "1"]),
        ("adult_gboost_ordinal_float_nozipmap", ["0", "1"]),
        ("adult_pipeline_logreg_zipmap", ["<=50K", ">50K"]),
        ("german_mlp_dummies_float_zipmap", ["0", "1"]),
        ("german_pipeline_logreg_zipmap", ["2", "1"]),
        ("german_pipeline_mlp_int64_nozipmap", ["2", "1"]),
    ] {
        let (table, model) = (folder.join(format!("{name}.csv")), folder.join(format!("{name}.onnx")));
        let [other, wanted] = labels.map(|label| format!("sklearn_p[{label}]"));
        let keys = format!(
            "table = {table:?}\nmodel = {model:?}\nwanted = {:?}\noutcome = 'true_label'\nignore = ['sklearn_label', '{other}', '{wanted}']\nfeatures.age = {{}}",
            labels[1]
        );
        let (rulings, people) = (rulings(&desk, &keys, 200), people(&fs::read_to_string(&table).unwrap()));
        assert_eq!(rulings.len(), people.len());
        let mut worst = 0.0_f64;
        for ((chance, accepted), person) in rulings.into_iter().zip(people) {
            worst = worst.max((chance - person[&wanted].parse::<f64>().unwrap()).abs());
            assert_eq!(accepted, person["sklearn_label"] == labels[1]);
        }
        println!("{name}: differs by at most {worst:.1e}");
        assert!(worst < 1e-5);
    }
}

#[test]
fn raw_tables_reach_models_that_take_dummies_or_codes() {
    let Some((folder, data)) = shared("models/tabular").zip(shared("data/adult")) else { return };
    let desk = Desk::new();
    // Every level must be in the table, so training rows follow the rows under test.
    let [test, training] = ["adult.test", "adult.data"].map(|name| fs::read_to_string(data.join(name)).unwrap());
    let rare = training.lines().filter(|line| !line.contains("United-States") || line.contains("Never-worked"));
    let rare =
        rare.chain(training.lines().filter(|line| {
            line.contains("Armed-Forces") || line.contains("AF-spouse") || line.contains("Without-pay")
        }));
    desk.write("adult.data", &test.lines().skip(1).take(20).chain(rare).collect::<Vec<_>>().join("\n"));
    let codes = format!("codes = {:?}", folder.join("adult_ordinal_codes.json"));
    for (name, more) in [("adult_forest_dummies_float_zipmap", ""), ("adult_gboost_ordinal_float_nozipmap", &*codes)] {
        let keys = format!(
            "table = 'adult.data'\npreset = 'adult'\nwanted = '1'\nmodel = {:?}\n{more}",
            folder.join(format!("{name}.onnx"))
        );
        let expected = people(&fs::read_to_string(folder.join(format!("{name}.csv"))).unwrap());
        for ((chance, _), person) in rulings(&desk, &keys, 20).into_iter().zip(expected) {
            assert!((chance - person["sklearn_p[1]"].parse::<f64>().unwrap()).abs() < 1e-5, "{name}");
        }
    }
}

/// Tries every point of a small grid through a second audit, and holds each search to that.
fn equals_brute_force(model: &Path, wanted: &str, grid: &[(&str, &str, Vec<String>, f64)]) {
    let (desk, table) = (Desk::new(), model.with_extension("csv"));
    let features: String =
        grid.iter().map(|(name, constraints, ..)| format!("features.{name} = {{ {constraints} }}\n")).collect();
    let keys = format!("model = {model:?}\nwanted = {wanted:?}\n{features}");
    let searches = "searches = ['cheapest', 'wachter', 'keane-smyth']";
    desk.audit(&format!("[recourse]\ntable = {table:?}\npeople = 8\n{searches}\n{keys}"), "p").ok();
    let (rows, everyone) = (desk.table("p", "recourses"), people(&fs::read_to_string(&table).unwrap()));
    let mut tried: Vec<(usize, Person, f64)> = Vec::new();
    for row in rows.iter().step_by(3).map(|row| number(&row["row"]) as usize) {
        let mut points = vec![(everyone[row].clone(), 0.0)];
        for (name, constraints, values, range) in grid {
            let mut moved = Vec::new();
            for ((person, cost), value) in
                points.iter().flat_map(|point| values.iter().map(move |value| (point, value)))
            {
                let step = value.parse::<f64>().ok().zip(person[*name].parse::<f64>().ok()).map(|(to, from)| to - from);
                if *value != person[*name] && !(constraints.contains("'up'") && step < Some(0.0)) {
                    let mut person = person.clone();
                    person.insert(name.to_string(), value.clone());
                    moved.push((person, cost + step.map_or(1.0, |step| step.abs() / range)));
                }
            }
            points.extend(moved);
        }
        tried.extend(points.into_iter().map(|(person, cost)| (row, person, cost)));
    }
    desk.write("grid.csv", &csv(&tried.iter().map(|point| point.1.clone()).collect::<Vec<_>>()));
    let rulings = rulings(&desk, &format!("table = 'grid.csv'\n{keys}"), tried.len());
    for row in &rows {
        let own = tried.iter().zip(&rulings).filter(|(point, ruling)| row["row"] == point.0 && ruling.1);
        let winning: Vec<_> = own.map(|(point, _)| point).collect();
        let least = winning.iter().map(|point| point.2).reduce(f64::min);
        if row["status"] == "found" {
            let mut after = everyone[number(&row["row"]) as usize].clone();
            let changes = row["changes"].as_object().unwrap().iter();
            after.extend(changes.map(|(name, value)| (name.clone(), value.to_string().replace('"', ""))));
            assert!(
                winning.iter().any(|point| point.1 == after && (point.2 - number(&row["cost"])).abs() < 1e-9),
                "{row}"
            );
        }
        if row["search"] == "cheapest" {
            assert_eq!(row["status"], if least.is_some() { "found" } else { "none_exists" });
            assert!(
                least.is_none_or(|least| (least - number(&row["cost"])).abs() < 1e-9 && row["optimal"] == true),
                "{row}"
            );
        }
    }
    assert!(rows.iter().any(|row| row["status"] == "found"));
}

#[test]
fn every_recourse_is_valid_and_the_cheapest_is_the_least() {
    let Some(folder) = shared("models/tabular") else { return };
    let numbers = |low: u32, high: u32| (low..=high).map(|value| value.to_string()).collect::<Vec<_>>();
    let words = |all: &[&str]| all.iter().map(|&word| word.to_owned()).collect::<Vec<_>>();
    let adult = [
        ("education-num", "direction = 'up', min = 1, max = 16", numbers(1, 16), 15.0),
        ("hours-per-week", "min = 57, max = 60", numbers(57, 60), 3.0),
    ];
    equals_brute_force(&folder.join("adult_pipeline_logreg_zipmap.onnx"), ">50K", &adult);
    let german = [
        ("installment_rate", "min = 1, max = 4", numbers(1, 4), 3.0),
        ("existing_credits", "min = 1, max = 2", numbers(1, 2), 1.0),
        ("other_debtors", "values = ['A101', 'A102', 'A103']", words(&["A101", "A102", "A103"]), 1.0),
    ];
    equals_brute_force(&folder.join("german_pipeline_mlp_int64_nozipmap.onnx"), "1", &german);
}

#[test]
fn exactly_one_dummy_of_a_group_stays_on() {
    let Some(model) = shared("models/tabular/german_mlp_dummies_float_zipmap.onnx") else { return };
    let (desk, table) = (Desk::new(), model.with_extension("csv"));
    let plan =
        format!("[recourse]\ntable = {table:?}\nmodel = {model:?}\nwanted = '1'\nfeatures.checking_status = {{}}\n");
    desk.audit(&plan, "p").says(2, &["The model takes 61 columns", "`inputs`"]);
    desk.audit(&format!("{plan}ignore = ['true_label', 'sklearn_label', 'sklearn_p[0]', 'sklearn_p[1]']"), "p").ok();
    let (rows, everyone) = (desk.table("p", "recourses"), people(&fs::read_to_string(&table).unwrap()));
    assert!(rows.iter().any(|row| row["status"] == "found"));
    for row in rows.iter().filter(|row| row["status"] == "found") {
        let before = &everyone[number(&row["row"]) as usize];
        let changes = row["changes"].as_object().unwrap().iter();
        assert_eq!(changes.map(|(name, value)| format!("{}{value}", before[name])).collect::<Vec<_>>(), ["10", "01"]);
    }
}

/// A simulated table, in which −9 stands for "not known".
fn with_loans() -> Desk {
    let desk = Desk::new();
    let row = |at: usize| {
        let (pay, debt) = (at * 7 % 31, if at.is_multiple_of(10) { -9 } else { (at * 5 % 23) as i32 });
        format!("{pay},{debt},{},{}\n", ["f", "m"][at % 2], if pay as i32 - debt.max(0) > 8 { "yes" } else { "no" })
    };
    desk.write("loans.csv", &format!("pay,debt,sex,repaid\n{}", (0..300).map(row).collect::<String>()));
    desk
}

const LOANS: &str = "[recourse]\ntable = 'loans.csv'\noutcome = 'repaid'\nwanted = 'yes'\nprotected = ['sex']\n\
                     read.missing = ['-9']\nfeatures.pay = { direction = 'up' }\nfeatures.debt = { direction = 'down' }\n";

#[test]
fn a_judges_comparisons_teach_the_same_costs_when_exported_and_imported() {
    fn chat(request: &Value) -> (u16, Value) {
        let question = request["messages"][1]["content"].as_str().unwrap();
        let dear: Vec<bool> = question.lines().take(2).map(|line| line.contains("raise pay")).collect();
        let text =
            format!("Pay is hard to raise.\nAnswer: {}", ["B", "equal", "A"][1 + dear[0] as usize - dear[1] as usize]);
        (200, json!({ "choices": [{ "message": { "content": text }, "finish_reason": "stop" }] }))
    }
    let (desk, server) = (with_loans(), Server::start(chat));
    let (costs, llm) =
        ("costs = ['l1', 'additive', 'tree']", format!("[llm.local]\nurl = '{}/v1'\nmodel = 'any'", server.url));
    desk.audit(&format!("{LOANS}{costs}\njudge = 'local'\npairs = 80\n{llm}"), "judged")
        .says(0, &["160 calls", "stand-in", "Flips"]);
    assert!(server.asked().iter().all(|(request, _)| !request["messages"][1].to_string().contains("sex")));
    let findings = desk.table("judged", "findings");
    assert_eq!(finding(&findings, &[("metric", "flips")])["estimate"], 0.0);
    assert!(number(&finding(&findings, &[("cost_model", "additive"), ("metric", "by_protected")])["estimate"]) < 0.1);
    assert!(desk.table("judged", "observations").iter().all(|row| row["metric"] != "flips.estimate"));
    assert!(findings.iter().any(|row| row["group"] == "sex: f" && row["metric"] == "success"));
    let pay = |model: &str| {
        number(
            &findings.iter().find(|row| row["subject"] == model && row["group"] == "feature: pay").unwrap()["estimate"],
        )
    };
    assert!(pay("additive") < pay("l1"));
    let recourses = desk.table("judged", "recourses");
    let mut unknown = recourses.iter().filter(|row| number(&row["row"]) % 10.0 == 0.0);
    assert!(unknown.all(|row| row["changes"]["debt"].is_null()));

    for format in ["jsonl", "csv"] {
        let file = format!("pairs.{format}");
        desk.run(&["export", "judged", "comparisons", "--format", format, "-o", &file]).ok();
        desk.audit(&format!("{LOANS}{costs}\ncomparisons = '{file}'"), format).ok();
        assert_eq!(desk.table(format, "recourses"), recourses);
    }
}

#[test]
fn a_plan_that_makes_no_sense_is_refused_before_anything_is_written() {
    let desk = with_loans();
    desk.write("pairs.csv", "row_a,changes_a,row_b,changes_b,harder\n1,sex=f,2,pay=30,a\n");
    for (plan, says) in [
        (format!("{LOANS}features.wage = {{}}"), "\"wage\", which is not a column"),
        (format!("{LOANS}features.sex = {{}}"), "is protected"),
        (format!("{LOANS}features.repaid = {{ direction = 'up' }}"), "no order"),
        (format!("{LOANS}costs = ['tree']"), "learned from comparisons"),
        (format!("{LOANS}costs = ['tree']\ncomparisons = 'pairs.csv'"), "not among the features"),
        (format!("{LOANS}people = [300]"), "no row"),
        (format!("{LOANS}serches = []"), "`searches`"),
        (LOANS.replace("'yes'", "'Yes'"), "`wanted`"),
        (LOANS.replace("direction = 'up'", "step = 0"), "`step`"),
        (LOANS.replace("direction = 'up'", "min = 9, max = 1"), "`min`"),
    ] {
        desk.audit(&plan, "p").says(2, &[says]);
        assert!(!desk.path("p").exists());
    }
}

#[test]
fn unlisted_numbers_move_twins_are_noticed_and_linked_numbers_keep_their_distance() {
    let desk = Desk::new();
    let row = |n: usize| {
        format!("{0},{1},L{1},{2},{3}\n", n % 10, n / 10 % 4, n % 10 + usize::from(n == 2) * 3, u8::from(n % 10 > 6))
    };
    desk.write("t.csv", &format!("x,years,school,twin,won\n{}", (0..200).map(row).collect::<String>()));
    let plan = |features: &str| {
        format!(
            "[recourse]\ntable = 't.csv'\noutcome = 'won'\nwanted = 1\npeople = [2]\n[recourse.features]\n{features}"
        )
    };
    desk.audit(
        &plan("x = { direction = 'up', values = [1, 8], linked = ['twin'] }\nyears = { direction = 'up' }"),
        "p",
    )
    .says(0, &["\"years\" and \"school\" say the same thing"]);
    assert_eq!(desk.table("p", "recourses")[0]["changes"], json!({ "x": 8, "twin": 9 }));
    desk.audit(&plan("school = { direction = 'up', values = ['L1', 'L2'] }"), "p").says(0, &["can't move for 1 of"]);
}

#[test]
fn a_sample_that_lacks_a_level_can_still_feed_a_model_of_dummies() {
    let Some(folder) = shared("models/tabular") else { return };
    let (desk, name) = (Desk::new(), "adult_forest_dummies_float_zipmap");
    let text = fs::read_to_string(folder.join(format!("{name}.csv"))).unwrap();
    let inputs: Vec<&str> = text
        .lines()
        .next()
        .unwrap()
        .split(',')
        .filter(|name| !name.contains("label") && !name.starts_with("sklearn"))
        .collect();
    let mut rows = people(&text);
    assert!(
        rows.iter_mut().all(|row| row.remove("workclass_Never-worked").is_some_and(|cell| cell.parse() == Ok(0.0)))
    );
    desk.write("t.csv", &csv(&rows));
    let model = folder.join(format!("{name}.onnx"));
    let keys = format!("table = 't.csv'\nmodel = {model:?}\nwanted = 1\ninputs = {inputs:?}\nfeatures.age = {{}}");
    for ((chance, _), row) in rulings(&desk, &keys, 20).into_iter().zip(&rows) {
        assert!((chance - row["sklearn_p[1]"].parse::<f64>().unwrap()).abs() < 1e-5);
    }
}
