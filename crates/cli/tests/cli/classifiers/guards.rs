//! An audit stops, or meets no threshold, unless the model can be taken for the one that production runs.

use serde_json::json;
use whyso_testing::shared;

use super::{Dice, Person, advised, audit, graph::Graph, people};
use crate::support::Desk;

const PLAN: &str = "wanted = 1\nfeatures.income = { max = 200 }\n";
const THRESHOLD: &str = "[[thresholds]]\ncheck = 'recourse'\nmetric = 'success'\nat_least = 0.5\n";

fn income_and_debt(dice: &Dice) -> (usize, usize) {
    (20 + dice.below("income", 60), dice.below("debt", 30))
}

fn chance(dice: &Dice) -> f64 {
    let (income, debt) = income_and_debt(dice);
    1.0 / (1.0 + (0.2 * debt as f64 - 0.1 * income as f64 + 2.05).exp())
}

fn wins(person: &Person) -> bool {
    person.number("income") - 2.0 * person.number("debt") > 20.5
}

/// Takes the income and then the debt, and says nothing of either.
fn bare() -> Graph {
    Graph::matrix(2).logistic("X", &[0.1, -0.2], -2.05).ended()
}

/// With the model's columns in its order or the other way round, and then one more.
fn borrowers(desk: &Desk, is_swapped: bool, name: &str, cell: impl Fn(&Dice) -> String) -> Vec<Person> {
    people(desk, &format!("{},{name}", if is_swapped { "debt,income" } else { "income,debt" }), |dice| {
        let (income, debt) = income_and_debt(&dice);
        let (first, second) = if is_swapped { (debt, income) } else { (income, debt) };
        format!("{first},{second},{}", cell(&dice))
    })
}

#[test]
fn scores_must_be_the_logged_ones_to_the_logs_own_precision() {
    let desk = Desk::new();
    bare().save(&desk);
    let plan = format!("{PLAN}logged = 'score'\n{THRESHOLD}");
    let logs: [&dyn Fn(&Dice) -> String; 6] = [
        &|dice| chance(dice).to_string(),
        &|dice| format!("{:.2}", chance(dice)),
        &|dice| format!("{:.1e}", chance(dice)),
        &|dice| format!("{:.0}", 100.0 * chance(dice)),
        &|dice| ((chance(dice) * 100.0).floor() / 100.0).to_string(),
        &|dice| if dice.0.is_multiple_of(3) { String::new() } else { format!("{:.4}", chance(dice)) },
    ];
    for log in logs {
        borrowers(&desk, false, "score", log);
        audit(&desk, &plan).says(0, &["are those in \"score\""]);
        borrowers(&desk, true, "score", log);
        audit(&desk, &plan).says(2, &["are not those in \"score\"", "row 1 is logged as"]);
        assert!(!desk.path("p").exists());
    }
    borrowers(&desk, false, "score", |dice| format!("{:.4}", chance(dice) + if dice.0 == 41 { 0.0003 } else { 0.0 }));
    audit(&desk, &plan).says(2, &["for 1 of 90 rows: row 41 is logged as"]);
    borrowers(&desk, false, "score", |dice| format!("{:.4}", 1.0 - chance(dice)));
    audit(&desk, &plan).says(2, &["are not those"]);
    borrowers(&desk, false, "score", |_| String::new());
    audit(&desk, &plan).says(2, &["neither scores nor decisions"]);
}

#[test]
fn decisions_must_be_the_logged_ones() {
    let desk = Desk::new();
    bare().save(&desk);
    let plan = format!("{PLAN}logged = 'decision'\n");
    for words in [["0", "1"], ["False", "True"], ["Declined", "Approved"], ["R", "A"]] {
        let log = |cut: f64| move |dice: &Dice| words[usize::from(chance(dice) >= cut)].to_owned();
        let people = borrowers(&desk, false, "decision", log(0.5));
        advised(&desk, &format!("{plan}{THRESHOLD}"), &people, wins);
        borrowers(&desk, true, "decision", log(0.5));
        audit(&desk, &plan).says(2, &["decisions are not those in \"decision\"", "and is refused"]);
        borrowers(&desk, false, "decision", log(0.8));
        audit(&desk, &plan).says(2, &["and is granted at 0.", "`threshold`"]);
        audit(&desk, &format!("{plan}threshold = 0.8")).ok();
    }
    borrowers(&desk, false, "decision", |dice| ["Approved", "Declined"][usize::from(chance(dice) >= 0.5)].into());
    audit(&desk, &plan).says(2, &["for 90 of 90 rows"]);
}

#[test]
fn a_person_goes_by_their_id() {
    let desk = Desk::new();
    bare().save(&desk);
    let id = |row: usize| format!("{:020}", 9_007_199_254_740_993 + row);
    let (people, plan) = (borrowers(&desk, false, "applicant", |dice| id(dice.0)), format!("{PLAN}id = 'applicant'\n"));
    let advice = advised(&desk, &plan, &people, wins);
    assert!(advice.iter().all(|(row, person)| row["id"] == person.text("applicant")));
    let first = advice[0].1.text("applicant");
    assert_eq!(desk.table("p", "observations")[0]["case"], first);

    let listed =
        |id: &str| format!("[recourse]\ntable = 'people.csv'\nmodel = 'model.onnx'\npeople = ['{id}']\n{plan}");
    desk.audit(&listed(first), "one").ok();
    assert_eq!(desk.table("one", "recourses"), [advice[0].0.clone()]);
    desk.audit(&listed("3"), "none").says(2, &["no id in the table"]);
    audit(&desk, &plan.replace("'applicant'", "'name'")).says(2, &["no column \"name\" for `id`"]);
    borrowers(&desk, false, "applicant", |dice| format!("A{}", dice.0 % 80));
    audit(&desk, &plan).says(2, &["\"A0\" in \"applicant\" on line 2, and again"]);
    borrowers(&desk, false, "applicant", |dice| if dice.0 == 5 { String::new() } else { id(dice.0) });
    audit(&desk, &plan).says(2, &["line 7", "it has no id"]);
}

#[test]
fn a_model_must_beat_chance_on_the_outcome() {
    let desk = Desk::new();
    bare().save(&desk);
    let plan = format!("{PLAN}outcome = 'repaid'");
    let repaid = |dice: &Dice| usize::from((dice.below("luck", 1000) as f64) < 1000.0 * chance(dice));
    for words in [["0", "1"], ["written off", "paid"]] {
        borrowers(&desk, false, "repaid", |dice| words[repaid(dice)].into());
        audit(&desk, &plan).says(0, &["area under the ROC curve"]);
        borrowers(&desk, false, "repaid", |dice| words[dice.below("coin", 2)].into());
        audit(&desk, &plan).says(2, &["no better than chance on \"repaid\""]);
    }
    for words in [["0", "1"], ["No", "Yes"]] {
        borrowers(&desk, true, "repaid", |dice| words[repaid(dice)].into());
        audit(&desk, &plan).says(2, &["no better than chance"]);
    }
}

#[test]
fn a_blank_goes_to_no_trees_that_have_no_way_for_it() {
    let desk = Desk::new();
    let stumps: Vec<_> =
        (0..24).map(|at| (at as i64 % 2, "LEQ", [25.5 + 2.0 * at as f64, 2.5 + at as f64][at % 2])).collect();
    Graph::matrix(2).stumps(&stumps).ended().save(&desk);
    people(&desk, "income,debt", |dice| match income_and_debt(&dice) {
        (income, 7..=9) => format!("{income},"),
        (income, debt) => format!("{income},{debt}"),
    });
    audit(&desk, PLAN).says(2, &["\"debt\" has blanks"]);
}

#[test]
fn a_scaler_or_the_splits_of_trees_give_away_a_wrong_column() {
    let desk = Desk::new();
    let scaled = |graph: Graph| graph.logistic("z", &[1.7, -1.7], 0.0).ended();
    let centred =
        Graph::matrix(2).node("z = Scaler X", json!({ "offset": [50.0, 15.0], "scale": [1.0 / 17.0, 1.0 / 8.5] }));
    let ranged = (Graph::matrix(2).constant("times", &[2], json!([1.0 / 60.0, 1.0 / 30.0])))
        .constant("plus", &[2], json!([-1.0 / 3.0, 0.0]))
        .node("cast = Cast X", json!({ "to": 1 }))
        .node("product = Mul cast times", json!({}))
        .node("z = Add product plus", json!({}));
    let stumps = [(0, "LEQ", 35.5), (0, "LEQ", 48.5), (0, "LT", 66.0), (1, "GT", 8.5), (1, "GT", 17.5)];
    for (graph, witness) in
        [(scaled(centred), "scaler"), (scaled(ranged), "scaler"), (Graph::matrix(2).stumps(&stumps).ended(), "trees")]
    {
        graph.save(&desk);
        let plan = format!("{PLAN}ignore = ['note']\n");
        borrowers(&desk, false, "note", |_| "x".into());
        audit(&desk, &format!("{plan}{THRESHOLD}")).ok();
        borrowers(&desk, true, "note", |_| "x".into());
        audit(&desk, &plan).says(2, &["the model's input number", witness, "would fit there"]);
        audit(&desk, &format!("{plan}inputs = ['debt', 'income']")).says(2, &[witness]);
        audit(&desk, &format!("{plan}inputs = ['income', 'debt']")).ok();

        people(&desk, "income,debt,note", |dice| {
            format!("{}000,{},x", income_and_debt(&dice).0, income_and_debt(&dice).1)
        });
        audit(&desk, "wanted = 0\nignore = ['note']\nfeatures.debt = {}")
            .says(2, &["\"income\", the model's input number 1", "units"]);
    }
}

#[test]
fn a_log_that_agrees_outweighs_a_scaler_from_other_times() {
    let desk = Desk::new();
    let graph = Graph::matrix(2).node("z = Scaler X", json!({ "offset": [5.0, 0.0], "scale": [0.5, 1.0] }));
    graph.logistic("z", &[0.2, -0.2], -1.55).ended().save(&desk);
    let people = borrowers(&desk, false, "score", |dice| format!("{:.3}", chance(dice)));
    audit(&desk, &format!("{PLAN}ignore = ['score']")).says(2, &["scaler", "`logged`"]);
    advised(&desk, &format!("{PLAN}logged = 'score'"), &people, wins);
}

#[test]
fn a_bare_matrix_meets_no_threshold_until_its_order_is_stated() {
    let desk = Desk::new();
    bare().save(&desk);
    borrowers(&desk, false, "note", |_| "x".into());
    let plan = format!("{PLAN}ignore = ['note']\n");
    audit(&desk, &format!("{plan}{THRESHOLD}")).says(5, &["nothing confirms the order of the model's columns"]);
    audit(&desk, &format!("{plan}inputs = ['income', 'debt']\n{THRESHOLD}")).ok();
}

#[test]
fn the_lenders_model_gives_its_logged_scores() {
    let Some(folder) = shared("data/lender") else { return };
    let (desk, text) = (Desk::new(), std::fs::read_to_string(folder.join("applicants.csv")).unwrap());
    let plan = format!(
        "[recourse]\ntable = 'people.csv'\nmodel = {:?}\nid = 'id'\nlogged = 'score'\nignore = ['sex']\nwanted = 1\nthreshold = 0.8\npeople = 2\nfeatures.savings = {{}}\n",
        folder.join("model.onnx")
    );
    desk.write("people.csv", &text);
    desk.audit(&plan, "p").says(0, &["are those in \"score\""]);
    let mut inputs: Vec<&str> = text.lines().next().unwrap().split(',').skip(1).take(20).collect();
    inputs.swap(3, 4);
    desk.audit(&format!("{plan}inputs = {inputs:?}"), "q")
        .says(2, &["are not those in \"score\"", "A00000 is logged as 0.741"]);
}
