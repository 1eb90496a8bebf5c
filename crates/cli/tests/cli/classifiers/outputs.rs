//! Labels, probabilities and raw scores on their way out of a model.

use serde_json::json;
use whyso_onnx::proto::{BOOL, FLOAT, INT64, STRING};

use super::{Person, advised, audit, graph::Graph, people};
use crate::support::{Desk, number};

fn earners(desk: &Desk) -> Vec<Person> {
    people(desk, "age,pay", |dice| format!("{},{}", 20 + dice.below("age", 40), dice.below("pay", 100)))
}

fn from(least: f64) -> impl Fn(&Person) -> bool {
    move |person| person.number("pay") >= least
}

/// `raw` scores, of which the first is highest below a pay of 30, the second from 60 on, and the third between.
fn three_classes() -> Graph {
    Graph::matrix(2).node(
        "own_label raw = LinearClassifier X",
        json!({ "classlabels_strings": ["decline", "grant", "refer"], "coefficients": [0.0, -1.0, 0.0, 1.0, 0.0, 0.0], "intercepts": [29.5, -59.5, 0.0] }),
    )
}

fn column(graph: Graph, name: &str, of: &str, at: i64) -> Graph {
    let place = format!("place_of_{name}");
    graph.constant(&place, &[], json!([at])).node(&format!("{name} = Gather {of} {place}"), json!({ "axis": 1 }))
}

#[test]
fn each_output_is_read_as_the_class_that_it_comes_from() {
    let desk = Desk::new();
    let people = earners(&desk);
    let mut graph = three_classes().node("chances = Softmax raw", json!({}));
    for (name, at) in [("a", 2), ("b", 0), ("c", 1)] {
        graph = column(graph, name, "chances", at).output(name, FLOAT);
    }
    graph.save(&desk);
    let advice = advised(&desk, "wanted = 'grant'\nfeatures.pay = {}", &people, from(60.0));
    assert!(advice.iter().all(|(row, _)| (number(&row["chance_after"]) - 0.6225).abs() < 1e-4));

    // A lone probability need not be the second class's.
    column(Graph::matrix(2).logistic("X", &[0.0, 1.0], -49.5), "risk", "chances", 0).output("risk", FLOAT).save(&desk);
    advised(&desk, "wanted = 1\nfeatures.pay = {}", &people, from(50.0));
}

#[test]
fn the_models_own_label_is_its_decision() {
    let desk = Desk::new();
    let people = earners(&desk);
    // The chance is one half at a pay of 50.
    let tuned = |pay: f64| {
        column(Graph::matrix(2).logistic("X", &[0.0, 0.05], -2.5), "chance", "chances", 1)
            .constant("cut", &[], json!([1.0 / (1.0 + (2.5 - 0.05 * (pay - 0.5)).exp())]))
            .node("passes = Greater chance cut", json!({}))
            .output("chances", FLOAT)
    };
    let worded = tuned(30.0).constant("yes", &[1], json!(["approve"])).constant("no", &[1], json!(["decline"]));
    worded.node("verdict = Where passes yes no", json!({})).output("verdict", STRING).save(&desk);
    for wanted in ["'approve'", "1"] {
        let advice = advised(&desk, &format!("wanted = {wanted}\nfeatures.pay = {{}}"), &people, from(30.0));
        assert!(advice.iter().all(|(row, _)| (number(&row["chance_after"]) - 0.2689).abs() < 1e-4));
    }
    tuned(80.0).output("passes", BOOL).save(&desk);
    advised(&desk, "wanted = true\nsearches = ['wachter']\nfeatures.pay = {}", &people, from(80.0));
    advised(&desk, "wanted = 1\nthreshold = 0.51\nfeatures.pay = {}", &people, from(51.0));

    tuned(80.0).output("passes", BOOL).output("own_label", INT64).save(&desk);
    audit(&desk, "wanted = 1\nfeatures.pay = {}").says(2, &["two decisions that differ"]);
}

#[test]
fn a_share_of_votes_that_is_the_threshold_reaches_it() {
    let desk = Desk::new();
    let people = earners(&desk);
    // As many trees in a thousand vote for a person as ten times their pay. The sums fall short by more than 1e-6.
    let stumps: Vec<_> = (0..1000).map(|tree| (1, "LEQ", f64::from(tree / 10) + 0.5)).collect();
    Graph::matrix(2).stumps(&stumps).ended().save(&desk);
    for pay in [30, 80] {
        let advice =
            advised(&desk, &format!("wanted = 1\nthreshold = 0.{pay}\nfeatures.pay = {{}}"), &people, from(pay.into()));
        assert!(advice.iter().all(|(_, person)| person.number("pay") == f64::from(pay)));
    }
}

#[test]
fn a_model_without_probabilities_is_audited_and_none_is_made_up() {
    let desk = Desk::new();
    let people = earners(&desk);
    let (labelled, plan) = (three_classes().output("own_label", STRING), "wanted = 'grant'\nfeatures.pay = {}");
    for graph in [labelled.clone().output("raw", FLOAT), labelled, three_classes().output("raw", FLOAT)] {
        graph.save(&desk);
        let advice = advised(&desk, plan, &people, from(60.0));
        assert!(advice.iter().all(|(row, _)| row["chance_before"].is_null() && row["chance_after"].is_null()));
        audit(&desk, &format!("threshold = 0.7\n{plan}")).says(2, &["no probabilities"]);
    }

    let points =
        Graph::matrix(2).constant("weights", &[2, 1], json!([0.0, 10.0])).node("points = MatMul X weights", json!({}));
    points.output("points", FLOAT).save(&desk);
    audit(&desk, "wanted = 1\nfeatures.pay = {}").says(2, &["one score that is no probability", "`threshold`"]);
    advised(&desk, "wanted = 1\nthreshold = 650\nfeatures.pay = {}", &people, from(65.0));
    advised(&desk, "wanted = 0\nthreshold = 650\nfeatures.pay = {}", &people, |person| person.number("pay") < 65.0);
}
