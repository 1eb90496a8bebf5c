//! Categories, blanks, codes and dummies on their way into a model.

use serde_json::{Value, json};
use whyso_onnx::proto::{FLOAT, STRING};
use whyso_testing::shared;

use super::{Person, advised, audit, graph::Graph, people};
use crate::support::{Desk, number};

/// Grants 1 where `hours` and ten times the place of `job` among the categories come to 50.
fn by_job(categories: Value) -> Graph {
    let places: Vec<usize> = (0..categories.as_array().unwrap().len()).collect();
    (Graph::default().input("job", STRING, 1).input("hours", FLOAT, 1))
        .node("place = LabelEncoder job", json!({ "keys_strings": categories, "values_int64s": places }))
        .node("rank = Cast place", json!({ "to": FLOAT }))
        .node("both = Concat rank hours", json!({ "axis": 1 }))
        .logistic("both", &[10.0, 1.0], -49.5)
        .ended()
}

fn wins_by_job(jobs: &'static [&str]) -> impl Fn(&Person) -> bool {
    let place = |person: &Person| jobs.iter().position(|job| *job == person.text("job")).map_or(-1.0, |at| at as f64);
    move |person| 10.0 * place(person) + person.number("hours") >= 50.0
}

const JOB_AND_HOURS: &str = "wanted = 1\nfeatures.job = {}\nfeatures.hours = { max = 60 }";

#[test]
fn a_category_reaches_the_model_as_its_encoder_spells_it() {
    const JOBS: &[&str] = &["clerk", "café", "M.D.", "true"];
    let desk = Desk::new();
    let people =
        people(&desk, "job,hours", |dice| format!("{},{}", dice.pick("job", JOBS), 20 + dice.below("hours", 30)));
    by_job(json!(["CLERK ", "cafe\u{301}", "\tM.D.", "True"])).save(&desk);
    advised(&desk, JOB_AND_HOURS, &people, wins_by_job(JOBS));

    by_job(json!(["clerk", " clerk", "café", "M.D.", "true"])).save(&desk);
    audit(&desk, JOB_AND_HOURS).says(2, &["tells \" clerk\" from \"clerk\" in \"job\""]);
    by_job(json!(["office", "café", "M.D.", "true"])).save(&desk);
    audit(&desk, JOB_AND_HOURS).says(2, &["\"job\" has \"clerk\", which the model's encoder never saw", "\"office\""]);
}

#[test]
fn digits_reach_a_model_that_takes_them_as_text() {
    let desk = Desk::new();
    for (jobs, spelt) in
        [(&["3", "20", "7"], json!(["003", "20.0", "07"])), (&["07", "7", "007"], json!(["07", "7", "007"]))]
    {
        let people =
            people(&desk, "job,hours", |dice| format!("{},{}", dice.pick("job", jobs), 20 + dice.below("hours", 30)));
        by_job(spelt).save(&desk);
        let advice = advised(&desk, JOB_AND_HOURS, &people, wins_by_job(jobs));
        assert!(advice.iter().all(|(_, person)| jobs.contains(&person.text("job"))));
    }
}

#[test]
fn nobody_is_sent_to_a_category_that_the_encoder_never_saw() {
    let desk = Desk::new();
    let jobs = ["clerk", "cook", "cook", "astronaut"];
    let people =
        people(&desk, "job,hours", |dice| format!("{},{}", dice.pick("job", &jobs), 20 + dice.below("hours", 30)));
    (Graph::default().input("job", STRING, 1).input("hours", FLOAT, 1))
        .node("hot = OneHotEncoder job", json!({ "cats_strings": ["clerk", "cook"], "zeros": 1 }))
        .node("flat = Flatten hot", json!({}))
        .node("all = Concat flat hours", json!({ "axis": 1 }))
        .logistic("all", &[-45.5, -45.5, 1.0], 0.0)
        .ended()
        .save(&desk);
    let plan = "wanted = 1\nfeatures.job = {}\nfeatures.hours = { min = 45, max = 46 }";
    let advice =
        advised(&desk, plan, &people, |person| person.text("job") == "astronaut" || person.number("hours") > 45.5);
    assert!(advice.iter().all(|(_, person)| person.text("job") != "astronaut"));
    audit(&desk, "wanted = 1\nfeatures.job.values = ['astronaut']").says(2, &["never saw"]);
}

#[test]
fn a_blank_category_reaches_the_model_as_it_did_in_training() {
    const JOBS: &[&str] = &["clerk", "cook", ""];
    let desk = Desk::new();
    let people =
        people(&desk, "job,hours", |dice| format!("{},{}", dice.pick("job", JOBS), 20 + dice.below("hours", 30)));
    for blank in ["nan", "None", "missing"] {
        by_job(json!(["clerk", "cook", blank])).save(&desk);
        for (row, person) in advised(&desk, JOB_AND_HOURS, &people, wins_by_job(JOBS)) {
            assert_eq!(person.text("job").is_empty(), people[number(&row["row"]) as usize].text("job").is_empty());
        }
    }

    // These trees were fitted to pandas' codes, which have −1 for a blank.
    let with_codes = format!("codes = 'codes.json'\n{JOB_AND_HOURS}");
    desk.write("codes.json", r#"{"job": ["clerk", "cook"]}"#);
    Graph::matrix(2).stumps(&[(0, "LEQ", -0.5), (1, "LEQ", 30.5), (1, "LEQ", 44.5)]).ended().save(&desk);
    let wins = |person: &Person| person.number("hours") > if person.text("job").is_empty() { 44.5 } else { 30.5 };
    advised(&desk, &with_codes, &people, wins);

    Graph::matrix(2).logistic("X", &[10.0, 1.0], -49.5).ended().save(&desk);
    audit(&desk, &with_codes).says(2, &["no answer", "a blank \"job\""]);
    desk.write("codes.json", r#"{"job": {"clerk": 0, "cook": 1, "": 2}}"#);
    advised(&desk, &with_codes, &people, wins_by_job(JOBS));
}

#[test]
fn a_number_that_stands_for_a_category_moves_only_to_another_code() {
    let desk = Desk::new();
    let people = people(&desk, "age,zone", |dice| {
        format!("{},{}", 20 + dice.below("age", 40), dice.pick("zone", &["1", "5", "9"]))
    });
    // To either model, any other number would look as good as 9.
    let hot = Graph::matrix(2)
        .constant("second", &[1], json!([1]))
        .node("zone = Gather X second", json!({ "axis": 1 }))
        .node("hot = OneHotEncoder zone", json!({ "cats_int64s": [1, 5, 9] }))
        .node("flat = Flatten hot", json!({}))
        .logistic("flat", &[-2.0, -2.0, 0.0], 1.0);
    let trees = Graph::matrix(2).stumps(&[(1, "EQ", 1.0), (1, "EQ", 5.0)]);
    for graph in [hot, trees] {
        graph.ended().save(&desk);
        advised(&desk, "wanted = 1\nfeatures.zone = { direction = 'up', step = 1 }", &people, |person| {
            person.text("zone") == "9"
        });
    }
    Graph::matrix(3).logistic("X", &[0.0, -2.0, -2.0], 1.0).ended().save(&desk);
    let dummies = "wanted = 1\ninputs = ['age', 'zone_1', 'zone_5']\nfeatures.zone = {}";
    advised(&desk, dummies, &people, |person| person.text("zone") == "9");
}

#[test]
fn at_most_one_dummy_is_on_whatever_their_names_and_places() {
    let desk = Desk::new();
    Graph::matrix(4).logistic("X", &[10.0, 1.0, 20.0, -10.0], -54.5).ended().save(&desk);
    // In the first two tables a fourth job was dropped.
    for (names, jobs) in [
        (["job.cook", "job.nurse", "job.temp"], 4),
        (["job[T.cook]", "job[T.nurse]", "job[T.temp]"], 4),
        (["job: a", "job: b", "job: c"], 3),
    ] {
        let [cook, nurse, temp] = names;
        let people = people(&desk, &format!("{cook},hours,{nurse},{temp}"), |dice| {
            let [cook, nurse, temp] = [0, 1, 2].map(|job| u8::from(dice.below("job", jobs) == job));
            format!("{cook},{},{nurse},{temp}", 20 + dice.below("hours", 30))
        });
        let wins = |person: &Person| {
            person.number("hours") + 10.0 * (person.number(cook) + 2.0 * person.number(nurse) - person.number(temp))
                >= 55.0
        };
        let free = |names: &[&str]| names.iter().map(|name| format!("features.'{name}' = {{}}\n")).collect::<String>();
        let plan = format!("wanted = 1\nfeatures.hours = {{ min = 64, max = 65 }}\n{}", free(&names));
        let advice = advised(&desk, &plan, &people, wins);
        let on = |person: &Person| names.iter().map(|name| person.number(name)).sum::<f64>();
        assert!(advice.iter().all(|(_, person)| on(person) == 1.0 || (on(person) == 0.0 && jobs == 4)));
        assert!(advice.iter().any(|(row, _)| row["changes"][nurse] == 1));

        let advice = advised(&desk, &plan.replace(&free(&[temp]), ""), &people, wins);
        assert!(advice.iter().all(|(row, _)| row["changes"][temp].is_null()));
    }
}

#[test]
fn an_unusual_order_of_dummies_is_taken_from_the_scaler_or_else_asked_for() {
    let desk = Desk::new();
    let homes = ["family", "own", "own", "own", "own", "own", "own", "rent", "rent", "", "", "", ""];
    let people =
        people(&desk, "home,pay", |dice| format!("{},{}", dice.pick("home", &homes), 20 + dice.below("pay", 30)));
    let wins = |person: &Person| person.number("pay") + 10.0 * f64::from(person.text("home") == "own") >= 40.0;
    let plan = "wanted = 1\nfeatures.pay = {}";
    for (levels, own) in [(&["own", "rent"][..], 1), (&["", "family", "own", "rent"][..], 3)] {
        let share = |level: &&str| {
            people.iter().filter(|person| person.text("home") == *level).count() as f64 / people.len() as f64
        };
        let offset: Vec<f64> = [34.5].into_iter().chain(levels.iter().map(share)).collect();
        let spread: Vec<f64> =
            [8.7].into_iter().chain(offset[1..].iter().map(|share| (share * (1.0 - share)).sqrt())).collect();
        let mut weights = vec![0.0; offset.len()];
        (weights[0], weights[own]) = (1.0, 10.0);
        let scale: Vec<f64> = spread.iter().map(|spread| 1.0 / spread).collect();
        let scaled: Vec<f64> = weights.iter().zip(&spread).map(|(weight, spread)| weight * spread).collect();
        (Graph::matrix(offset.len() as i64).node("z = Scaler X", json!({ "offset": offset, "scale": scale })))
            .logistic("z", &scaled, offset[0] + 10.0 * offset[own] - 39.5)
            .ended()
            .save(&desk);
        advised(&desk, plan, &people, wins);

        Graph::matrix(offset.len() as i64).logistic("X", &weights, -39.5).ended().save(&desk);
        audit(&desk, plan).says(2, &["dummies of \"home\"", "`inputs`"]);
        let inputs: Vec<String> =
            ["pay".into()].into_iter().chain(levels.iter().map(|level| format!("home_{level}"))).collect();
        advised(&desk, &format!("inputs = {inputs:?}\n{plan}"), &people, wins);
    }
}

#[test]
fn adult_as_published_reaches_a_pipeline_that_learnt_its_spaces() {
    let Some(adult) = shared("data/adult/adult.data") else { return };
    let (desk, text) = (Desk::new(), std::fs::read_to_string(adult).unwrap());
    let lines: Vec<&str> = text.lines().take(2000).collect();
    desk.write("adult.data", &lines.join("\n"));
    let employers = [
        " ?",
        " Federal-gov",
        " Local-gov",
        " Private",
        " Self-emp-inc",
        " Self-emp-not-inc",
        " State-gov",
        " Without-pay",
    ];
    (Graph::default().input("workclass", STRING, 1).input("hours_per_week", FLOAT, 1))
        .node("hot = OneHotEncoder workclass", json!({ "cats_strings": employers, "zeros": 1 }))
        .node("flat = Flatten hot", json!({}))
        .node("all = Concat flat hours_per_week", json!({ "axis": 1 }))
        .node(
            "label chances = LinearClassifier all",
            json!({ "classlabels_strings": [" <=50K", " >50K"], "post_transform": "LOGISTIC", "intercepts": [49.5, -49.5],
                "coefficients": [0.0, 0.0, 0.0, -9.0, 0.0, 0.0, 0.0, 0.0, -1.0, 0.0, 0.0, 0.0, 9.0, 0.0, 0.0, 0.0, 0.0, 1.0] }),
        )
        .output("label", STRING)
        .output("chances", FLOAT)
        .save(&desk);
    let is_refused = |line: &&&str| {
        let cells: Vec<&str> = line.split(',').collect();
        cells[12].trim().parse::<u32>().unwrap() + 9 * u32::from(cells[1] == " Private") < 50
    };
    let refused = lines.iter().filter(is_refused).count();
    let plan = "[recourse]\ntable = 'adult.data'\npreset = 'adult'\nmodel = 'model.onnx'\npeople = 5\nfeatures.hours-per-week = {}";
    desk.audit(plan, "p").says(0, &[&format!("refuses 1,{:03} of the 2,000 rows", refused - 1000)]);
}

#[test]
fn a_column_or_a_value_that_could_be_another_is_asked_about() {
    let desk = Desk::new();
    by_job(json!(["clerk", "cook"])).save(&desk);
    let row =
        |dice: super::Dice| format!("{},{},7", dice.pick("job", &["clerk", "cook"]), 30 + dice.below("hours", 30));
    people(&desk, "job,hours,hours", row);
    audit(&desk, JOB_AND_HOURS).says(2, &["could be the column \"hours\" or \"hours (2)\""]);
    audit(&desk, &format!("{JOB_AND_HOURS}\nignore = ['hours (2)']")).ok();

    let jobs = ["clerk", "cook", "cook", "clerk", "Cook"];
    people(&desk, "job,hours", |dice| format!("{},{}", dice.pick("job", &jobs), 30 + dice.below("hours", 30)));
    audit(&desk, JOB_AND_HOURS).says(2, &["\"job\" has \"Cook\", which the model's encoder never saw"]);
}
