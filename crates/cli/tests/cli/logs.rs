//! Audits of the explanations that a product really showed.

use std::collections::BTreeSet;

use crate::support::{Desk, FILM_PLAN, GENRES, finding, number};

const LOGS: &str = "[narrator.honest]\nexplanations = 'honest.csv'\n[narrator.canned]\nexplanations = 'canned.csv'\n\
                    [faithfulness]\nmethods = ['smallest']\nnarrators = ['honest', 'canned']";

/// Logs of EASE's first two picks: one names each pick's genre, the other says the same to everyone.
fn desk_with_logs() -> Desk {
    let desk = Desk::with_films();
    desk.audit(&format!("{FILM_PLAN}[faithfulness]\nnarrators = []"), "product").ok();
    let (mut honest, mut canned) = (String::from("user,item,text\n"), String::from("user,item,text\n"));
    for row in desk.table("product", "recommendations") {
        for item in row["top"].as_array().unwrap()[..2].iter().map(|id| id.as_str().unwrap()) {
            let start = format!("{},{item},Because you watched", row["user"].as_str().unwrap());
            honest += &format!("{start} {} films\n", GENRES[item.parse::<usize>().unwrap() % 4]);
            canned += &format!("{start} comedies\n");
        }
    }
    desk.write("honest.csv", &(honest + "stranger,3,Because you watched dramas\n"));
    desk.write("canned.csv", &canned);
    desk
}

#[test]
fn without_a_model_no_causal_claim_is_made() {
    let desk = desk_with_logs();
    let phrases = [
        "no causal claim",
        "honest: beats chance",
        "canned: does not beat chance",
        "1 of the 121 explanations of honest are unscored",
    ];
    desk.audit(&format!("{FILM_PLAN}{LOGS}"), "p").says(0, &phrases);
    assert!(desk.table("p", "removals").is_empty());
    let findings = desk.table("p", "findings");
    assert!(findings.iter().all(|row| row["metric"] != "correctness"));
    let item_fit = finding(&findings, &[("subject", "honest"), ("metric", "item_fit")]);
    assert_eq!((number(&item_fit["estimate"]), number(&item_fit["scored"])), (1.0, 121.0));
    desk.audit(&format!("{FILM_PLAN}{}", LOGS.replace("'canned']", "'rules']")), "p")
        .says(2, &["only logged explanations"]);
}

#[test]
fn with_the_model_each_logged_item_gets_its_own_causes() {
    let desk = desk_with_logs();
    let own_film = desk.table("product", "recommendations")[0]["history"][0].as_str().unwrap().to_owned();
    desk.write("honest.csv", &format!("{}0,{own_film},Because you watched comedies\n", desk.read("honest.csv")));
    desk.audit(&format!("{FILM_PLAN}model = 'ease'\n{LOGS}"), "p").says(0, &["stands in for the product's own"]);
    let removals = desk.table("p", "removals");
    assert_eq!(removals.len(), 122);
    assert!(removals[0]["target"] != removals[1]["target"] && removals[1]["status"] == "found");
    assert_eq!(
        [&removals[2]["status"], &removals[2]["reason"]],
        ["unscored", "the model does not put this item in the top 5"]
    );
    let findings = desk.table("p", "findings");
    let gain =
        |narrator| number(&finding(&findings, &[("subject", narrator), ("metric", "informativeness_gain")])["low"]);
    assert!(gain("honest") > 0.3 && gain("canned") <= 0.0);
}

#[test]
fn one_sentence_for_a_whole_segment_does_not_beat_chance() {
    let desk = Desk::with_films();
    let comedy_fans = (0..60).step_by(4).map(|user| format!("{user},0,Because you watched comedies\n"));
    desk.write("log.csv", &format!("user,item,text\n{}", comedy_fans.collect::<String>()));
    let check = "[narrator.log]\nexplanations = 'log.csv'\n[faithfulness]\nnarrators = ['log']";
    desk.audit(&format!("{FILM_PLAN}{check}"), "p").says(0, &["log: does not beat chance"]);
    desk.audit(&format!("{FILM_PLAN}users = [1]\n{check}"), "p").says(2, &["List only users who are in the log"]);
}

#[test]
fn each_showing_is_judged_on_the_history_as_it_stood() {
    let desk = Desk::with_films();
    let whole = desk.read("ratings.csv");
    let is_early = |line: &&str| line.rsplit(',').next().unwrap().parse().is_ok_and(|time: u64| time < 1_000_020_000);
    let early: Vec<Vec<&str>> = whole.lines().filter(is_early).map(|line| line.split(',').collect()).collect();
    // User 0 later thinks less of a film, which changes nothing about an earlier showing.
    desk.write("ratings.csv", &format!("{whole}0,{},1,1200000000\n", early[0][1]));
    let rows = (0..3).flat_map(|user| (0..80).map(move |item| (user, item)));
    let rows = rows
        .flat_map(|(user, item)| [1_000_020_000, 1_300_000_000].map(|time| format!("{user},{item},dramas,{time}\n")));
    desk.write("log.csv", &format!("user,item,text,timestamp\n{}", rows.collect::<String>()));
    let check = "[narrator.log]\nexplanations = 'log.csv'\n[faithfulness]\nmethods = ['smallest']\nnarrators = ['log']";
    desk.audit(&format!("{FILM_PLAN}min_rating = 4\nmodel = 'ease'\n{check}"), "p").ok();

    let (cases, removals) = (desk.table("p", "recommendations"), desk.table("p", "removals"));
    assert_eq!(cases.len(), 3 * 80 * 2);
    let mut found = 0;
    for (case, removal) in cases.iter().zip(&removals).filter(|(case, _)| case["time"] == 1_000_020_000_000_i64) {
        let ids = |list: &serde_json::Value| -> BTreeSet<String> { serde_json::from_value(list.clone()).unwrap() };
        let then: BTreeSet<String> =
            early.iter().filter(|row| case["user"] == row[0]).map(|row| row[1].into()).collect();
        assert_eq!(ids(&case["history"]), then);
        assert!(ids(&removal["removed"]).is_subset(&then));
        found += usize::from(removal["status"] == "found");
    }
    assert!(found >= 10, "{found}");
    let disliked: Vec<_> = cases.iter().filter(|case| case["seen"] == true).collect();
    assert_eq!(disliked.len(), 1);
    assert_eq!((&disliked[0]["target"], &disliked[0]["seen_rating"]), (&early[0][1].into(), &1.0.into()));
    desk.run(&["verify", "p"]).ok();

    let untimed: Vec<&str> = whole.lines().map(|line| line.rsplit_once(',').unwrap().0).collect();
    desk.write("ratings.csv", &untimed.join("\n"));
    desk.audit(&format!("{FILM_PLAN}{check}"), "q").says(2, &["the interactions have none", "columns.time"]);
}

#[test]
fn an_interaction_known_only_by_its_day_may_follow_a_showing_of_that_day() {
    let desk = Desk::with_films();
    desk.write("ratings.csv", "user,item,time\n1,0,2020-03-01\n1,1,2020-03-02\n");
    desk.write("log.csv", "user,item,text,time\n1,2,horror,2020-03-02T09:00\n1,2,horror,2020-03-03T09:00\n");
    desk.audit(
        &format!("{FILM_PLAN}[narrator.log]\nexplanations = 'log.csv'\n[faithfulness]\nnarrators = ['log']"),
        "p",
    )
    .ok();
    let lengths: Vec<usize> =
        desk.table("p", "recommendations").iter().map(|case| case["history"].as_array().unwrap().len()).collect();
    assert_eq!(lengths, [1, 2]);
}
