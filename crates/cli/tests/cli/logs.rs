//! Audits of the explanations that a product really showed.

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
    desk.write("honest.csv", &(honest + "stranger,1,Because you watched dramas\n"));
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
        "1 of the 121 explanations of honest are left out",
    ];
    desk.audit(&format!("{FILM_PLAN}{LOGS}"), "p").says(0, &phrases);
    assert!(desk.table("p", "removals").is_empty());
    let findings = desk.table("p", "findings");
    assert!(findings.iter().all(|row| row["metric"] != "correctness"));
    let item_fit = finding(&findings, &[("subject", "honest"), ("metric", "item_fit")]);
    assert_eq!((number(&item_fit["estimate"]), number(&item_fit["scored"])), (1.0, 120.0));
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
    assert_eq!(removals.len(), 121);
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
