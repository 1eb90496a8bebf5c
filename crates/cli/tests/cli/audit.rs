//! Whole audits, checked against independent answers.

use std::fs;

use serde_json::Value;
use whyso_testing::shared;

use crate::support::{Desk, FILM_PLAN, MovieLens, finding, number};

#[test]
fn the_top_five_are_pytorch_s() {
    let Some(expected) = shared("models/recommenders/expected_top5.json") else { return };
    let expected: Value = serde_json::from_slice(&fs::read(expected).unwrap()).unwrap();
    for (model, tops) in expected.as_object().unwrap() {
        let (desk, data) = (Desk::new(), MovieLens::with(model).unwrap());
        let users: Vec<&String> = tops.as_object().unwrap().keys().collect();
        desk.audit(
            &format!("{}users = {users:?}\n[faithfulness]\nmethods = ['accent']\nnarrators = []", data.plan()),
            "p",
        )
        .ok();
        let rows = desk.table("p", "recommendations");
        assert_eq!(rows.len(), 11);
        rows.iter().for_each(|row| assert_eq!(row["top"], tops[row["user"].as_str().unwrap()], "{model}"));
    }
}

#[test]
fn on_the_baseline_s_users_sets_replay_and_smallest_is_smaller() {
    let Some(data) = MovieLens::with("vae.onnx") else { return };
    let baseline = data.counterfactuals("baseline", "").ok().rows();
    let users: Vec<&str> = baseline.iter().map(|row| row["user"].as_str().unwrap()).collect();
    let desk = Desk::new();
    desk.audit(&format!("{}users = {users:?}\n[faithfulness]\nnarrators = []", data.plan()), "p").ok();
    let removals = desk.run(&["export", "p", "removals"]).ok();
    data.counterfactuals("check", &removals.out).says(0, &["\n0 false of"]);

    let (mut same, mut sizes) = (0, (0, 0));
    for (pair, theirs) in removals.rows().chunks(2).zip(&baseline) {
        let size = |row: &Value| row["removed"].as_array().unwrap().len();
        same += usize::from(pair[1]["removed"] == theirs["removed"]);
        if pair[1]["status"] == "found" {
            assert_eq!(pair[0]["status"], "found");
            sizes = (sizes.0 + size(&pair[0]), sizes.1 + size(&pair[1]));
        }
    }
    assert!(same >= 196, "{same} of 200 sets are the baseline's");
    let ratio = sizes.0 as f64 / sizes.1 as f64;
    assert!(ratio <= 0.76, "{ratio}");
    let findings = desk.table("p", "findings");
    let reported = finding(&findings, &[("metric", "size_ratio"), ("subject", "accent"), ("versus", "smallest")]);
    assert!((number(&reported["estimate"]) * ratio - 1.0).abs() < 1e-9);
}

#[test]
fn the_sample_tells_the_honest_narrator_from_the_planted_ones() {
    let desk = Desk::new();
    desk.run(&["demo", "sample"])
        .says(0, &["simulated viewers", "rules: beats chance", "planted-wrong-genre: does not beat chance"]);
    let findings = desk.table("sample", "findings");
    let of = |narrator, metric| {
        finding(
            &findings,
            &[("check", "faithfulness"), ("subject", narrator), ("method", "smallest"), ("metric", metric)],
        )
    };
    assert!(number(&of("rules", "informativeness")["low"]) > number(&of("rules", "informativeness_null")["high"]));
    assert!(number(&of("rules", "named_removal_gain")["low"]) > 0.5);
    for planted in ["planted-wrong-genre", "planted-same-for-all"] {
        assert!(number(&of(planted, "informativeness_gain")["low"]) <= 0.0, "{planted}");
        assert!(number(&of(planted, "beats_chance")["low"]) <= 0.05, "{planted}");
    }
    assert_eq!(of("rules", "informativeness")["baseline"], of("rules", "informativeness_null")["estimate"]);
    desk.run(&["demo", "sample"]).ok();
    assert_eq!(desk.table("sample", "findings"), findings);
    crate::opening::the_sample_names_every_faulty_system_and_no_honest_one(&desk);
    crate::report::the_sample_s_report_has_its_study_with_the_corrected_figures(&desk);
}

#[test]
fn findings_are_the_means_of_the_exported_observations() {
    let desk = Desk::with_films();
    desk.audit(&format!("{FILM_PLAN}[faithfulness]\nfidelity = true"), "p").ok();
    let observations = desk.table("p", "observations");
    let findings = desk.table("p", "findings");
    assert!(findings.iter().any(|row| row["group"] == "50% removed" && row["baseline"].is_number()));
    for row in findings.iter().filter(|row| row["versus"].is_null()) {
        let own = |other: &&Value| {
            ["subject", "metric", "group", "method", "judge"].iter().all(|&field| other[field] == row[field])
        };
        let (scored, unscored): (Vec<&Value>, Vec<&Value>) =
            observations.iter().filter(own).partition(|other| other["value"].is_number());
        assert_eq!(row["scored"], scored.len());
        assert!(number(&row["unscored"]) <= unscored.len() as f64);
        assert!(
            unscored.iter().all(|other| other["reason"].as_str().is_some_and(|reason| !reason.is_empty())),
            "{row}"
        );
        if scored.is_empty() {
            assert!(row["estimate"].is_null() && row["reason"].is_string());
        } else {
            let mean = scored.iter().map(|other| number(&other["value"])).sum::<f64>() / scored.len() as f64;
            assert!((mean - number(&row["estimate"])).abs() < 1e-9, "{row}");
        }
    }
}

#[test]
fn a_user_with_no_history_counts_for_nothing_and_stops_nothing() {
    let desk = Desk::with_films();
    desk.write("ratings.csv", &(desk.read("ratings.csv") + "007,1,1,5\n"));
    desk.audit(&format!("{FILM_PLAN}min_rating = 4\nusers = ['007', 7]\n[faithfulness]\nmethods = ['smallest']"), "p")
        .ok();
    let removals = desk.table("p", "removals");
    assert_eq!(
        [&removals[0]["user"], &removals[0]["status"], &removals[0]["reason"]],
        ["007", "unscored", "the history is empty"]
    );
    assert_eq!([&removals[1]["user"], &removals[1]["status"]], ["7", "found"]);
    assert_eq!(desk.table("p", "narratives")[0]["reason"], "the history is empty");
    let findings = desk.table("p", "findings");
    let success = finding(&findings, &[("metric", "success")]);
    assert_eq!([&success["scored"], &success["unscored"]], [1, 0]);
}

#[test]
fn a_default_list_and_a_low_rating_are_named() {
    let desk = Desk::with_films();
    desk.write("ratings.csv", &(desk.read("ratings.csv") + "solo,1,5,5\n"));
    let plan = format!("{FILM_PLAN}min_rating = 4\nusers = ['solo']\n[faithfulness]\nnarrators = []");
    desk.audit(&plan, "p").ok();
    let (before, removals) = (desk.table("p", "recommendations").remove(0), desk.table("p", "removals"));
    assert_eq!([&removals[0]["status"], &removals[1]["status"]], ["none_exists", "not_found"]);
    assert!(removals.iter().all(|row| row["reason"].as_str().unwrap().contains("default list explains it")));
    assert_eq!(before["seen"], false);

    desk.write(
        "ratings.csv",
        &format!("{}solo,{},2,6\n", desk.read("ratings.csv"), before["target"].as_str().unwrap()),
    );
    desk.audit(&plan, "q").says(0, &["had already met the recommended item"]);
    let after = desk.table("q", "recommendations").remove(0);
    assert_eq!(
        (&after["target"], &after["seen"], number(&after["seen_rating"])),
        (&before["target"], &true.into(), 2.0)
    );
}

#[test]
fn csv_and_parquet_hold_the_same_rows() {
    let desk = Desk::with_films();
    desk.audit(&format!("{FILM_PLAN}users = 9\n[faithfulness]"), "p").ok();
    let texts =
        |rows: Vec<Value>| rows.iter().map(|row| (row["user"].clone(), row["text"].clone())).collect::<Vec<_>>();
    for file in ["out.csv", "out.parquet"] {
        desk.run(&["export", "p", "narratives", "-o", file]).says(0, &["Wrote 18 rows"]);
        assert_eq!(
            texts(desk.run(&["inspect", file, "--as", "table"]).ok().rows()),
            texts(desk.table("p", "narratives"))
        );
    }
    assert_eq!(desk.run(&["export", "p", "narratives", "--format", "csv"]).ok().out, desk.read("out.csv"));
}

#[test]
fn inspect_shows_rows_rejections_and_coverage() {
    let Some(data) = MovieLens::with("vae.onnx") else { return };
    let desk = Desk::new();
    desk.write("plan.toml", &data.plan());
    desk.write("few.dat", "1::1::5::978300760\n1::0870::4::978300761\n2::1::4::978300762::extra\n2::3::5::978300763\n");
    let ran = desk
        .run(&["inspect", "few.dat", "--as", "interactions", "--plan", "plan.toml"])
        .says(0, &["Rejected line 3", "covers 67%"]);
    assert_eq!(ran.rows().iter().map(|row| row["item"].as_str().unwrap()).collect::<Vec<_>>(), ["1", "0870", "3"]);
}
