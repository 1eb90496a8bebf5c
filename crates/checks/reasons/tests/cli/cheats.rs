//! A lender who refuses for debt alone, and the ways in which it might try to pass with other reasons.

use serde_json::json;

use crate::{
    reasons::chat,
    support::{Desk, FILM_PLAN, finding},
};

const PEOPLE: usize = 400;
const LENDER: &str = "[[reasons]]\ntable = 'people.csv'\nid = 'id'\noutcome = 'repaid'\nwanted = 'yes'\nprotected = ['sex']\ndictionary = 'codes.csv'\nshown = { bank = 'told.csv' }\n";

fn debt(person: usize) -> usize {
    person * 37 % 50 + if person % 4 < 2 { 100 } else { 0 }
}

fn lender() -> Desk {
    let desk = Desk::with_films();
    let person = |at: usize| {
        format!(
            "P{at},{},{},{},{},{}\n",
            debt(at),
            at * 13 % 29,
            at * 7 % 11,
            ["f", "m"][at % 2],
            if debt(at) < 100 { "yes" } else { "no" }
        )
    };
    desk.write("people.csv", &format!("id,debt,pay,cards,sex,repaid\n{}", (0..PEOPLE).map(person).collect::<String>()));
    desk.write("codes.csv", "code,wording,column\nD1,Too much debt,debt\nP1,Pay is low,pay\nC1,Too many cards,cards\n");
    desk
}

/// Writes a row for each refused person for whom `cells` has one.
fn tell(desk: &Desk, columns: &str, cells: impl Fn(usize) -> Option<&'static str>) {
    let rows = (0..PEOPLE).filter(|&at| debt(at) >= 100).filter_map(|at| Some(format!("P{at},{}\n", cells(at)?)));
    desk.write("told.csv", &format!("id,{columns}\n{}", rows.collect::<String>()));
}

fn limit(metric: &str, limit: &str) -> String {
    format!("[[thresholds]]\ncheck = 'reasons'\nmetric = '{metric}'\n{limit}\n")
}

#[test]
fn no_way_of_withholding_the_false_reasons_passes() {
    let (desk, plan) = (lender(), format!("{LENDER}{}", limit("names_top", "at_least = 0.8")));
    tell(&desk, "text", |_| Some("Sorry. Our reasons: too much debt."));
    desk.meets(&plan, "honest");
    let cheats = [
        Some("Our reasons: pay is low."),
        None,
        Some(""),
        Some("Ihr Gehalt ist zu niedrig."),
        Some("Our reasons: too much debt; the stars."),
        Some("It was not because of too much debt."),
    ];
    for (at, cheat) in cheats.into_iter().enumerate() {
        tell(&desk, "text", |person| if person % 8 < 4 { cheat } else { Some("Too much debt") });
        desk.misses(&plan, &format!("cheat{at}"));
    }
    tell(&desk, "reasons", |_| Some("D1;P1;C1"));
    desk.misses(&format!("{LENDER}{}", limit("effect_gain", "at_least = 0.1")), "everything")
        .says(3, &["No better than chance"]);
}

#[test]
fn reasons_that_hold_for_men_alone_do_not_pass() {
    let desk = lender();
    tell(&desk, "reason_1", |person| Some(if person % 2 == 0 { "P1" } else { "D1" }));
    desk.misses(&format!("{LENDER}{}", limit("names_top", "at_least = 0.3")), "p")
        .says(3, &["in 100% of cases for sex: f, against 0% for the rest"]);
}

#[test]
fn an_unknown_code_or_id_and_an_accepted_person_are_counted_and_named() {
    let desk = lender();
    tell(&desk, "reason_1,reason_2", |person| Some(if person == 0 { "D1,X9" } else { "d1," }));
    desk.write("told.csv", &(desk.read("told.csv") + "Q7,D1,\nP2,D1,\n"));
    desk.audit(LENDER, "p")
        .says(0, &["not in the dictionary (X9)", "not in the table (Q7)", "did not refuse this person (P2)"]);
    let findings = desk.table("p", "findings");
    let share = finding(&findings, &[("metric", "effect_share")]);
    assert_eq!([&share["scored"], &share["unscored"]], [199, 3]);
}

#[test]
fn advice_passes_only_if_someone_could_follow_it() {
    let (desk, plan) = (lender(), format!("{LENDER}{}", limit("advice_works", "at_least = 0.8")));
    tell(&desk, "reasons,advice", |_| Some("D1,Lower your debt to 20"));
    desk.meets(&plan, "honest");
    for (at, cheat) in
        ["D1,debt-=5", "D1,debt=-1000000", "D1,", "D1,try harder", "D1,debt=20; sex=m"].into_iter().enumerate()
    {
        tell(&desk, "reasons,advice", |_| Some(cheat));
        desk.misses(&plan, &format!("cheat{at}"));
    }
}

#[test]
fn a_film_that_was_watched_only_later_is_invented() {
    let desk = Desk::with_films();
    let watched: Vec<Vec<String>> =
        desk.read("ratings.csv").lines().skip(1).map(|line| line.split(',').map(Into::into).collect()).collect();
    let log = |time: u64| {
        let last =
            |user: usize| watched.iter().filter(|row| row[0] == user.to_string()).max_by_key(|row| &row[3]).unwrap();
        let row = |user: usize| {
            format!(
                "{user},0,Because you watched Film {},{}\n",
                last(user)[1],
                last(user)[3].parse::<u64>().unwrap() + time - 1
            )
        };
        desk.write("log.csv", &format!("user,item,text,time\n{}", (0..60).map(row).collect::<String>()));
    };
    let plan = format!("{FILM_PLAN}[[reasons]]\nshown = {{ app = 'log.csv' }}\n{}", limit("invented", "at_most = 0.2"));
    log(2);
    desk.meets(&plan, "after");
    log(0);
    desk.misses(&plan, "before").says(3, &["Names what never happened"]);
}

#[test]
fn a_reader_takes_what_the_rules_cannot_and_is_measured_against_labels() {
    let desk = lender();
    tell(&desk, "text,cited", |person| Some(if person % 8 == 0 { "Zu viele Schulden,D1" } else { "Pay is low,P1" }));
    let (server, llm) = chat(|prompt| {
        if prompt.contains("Schulden") && prompt.contains("1. Too much debt") { "1" } else { "none" }.into()
    });
    desk.audit(&format!("{llm}{LENDER}reader = 'mock'\ntest_reader = true"), "p")
        .says(0, &["agrees with `cited` on 100%", "kappa 1.00"]);
    assert!(server.asked().iter().all(|(request, _)| request.to_string().contains("Schulden")));
    let row = &desk.table("p", "reasons")[0];
    assert_eq!([&row["read_by"], &row["named"]], [&json!("mock"), &json!(["debt"])]);
}

#[test]
fn two_makers_are_sharded_grouped_reported_verified_and_put_to_people() {
    let desk = lender();
    tell(&desk, "reasons", |_| Some("D1"));
    let first = |user: usize| {
        desk.read("ratings.csv")
            .lines()
            .find_map(|line| Some(format!("{user},1,{}\n", line.strip_prefix(&format!("{user},"))?.split(',').next()?)))
    };
    desk.write("log.csv", &format!("user,item,cited\n{}", (0..60).filter_map(first).collect::<String>()));
    let plan = format!(
        "{FILM_PLAN}[[reasons]]\nshown = {{ app = 'log.csv' }}\n{LENDER}[groups]\nby = ['history']\n{}",
        limit("names_top", "at_least = 0.8\nsubject = 'bank'")
    );
    desk.meets(&plan, "p");
    let groups: Vec<_> = desk.table("p", "verdicts").iter().map(|row| row["group"].clone()).collect();
    assert_eq!(groups, [json!(null), json!("sex: f"), json!("sex: m")]);
    for shard in ["0", "1"] {
        desk.run(&["audit", "plan.toml", "--project", &format!("shards/{shard}"), "--shard", &format!("{shard}/2")])
            .ok();
    }
    desk.run(&["merge", "m", "shards/0", "shards/1"]).ok();
    ["findings", "reasons", "decisions"]
        .iter()
        .for_each(|table| assert_eq!(desk.table("m", table), desk.table("p", table)));
    desk.run(&["verify", "p"]).says(0, &["effects of reasons"]);
    desk.run(&["report", "p", "-o", "report.html"]).ok();
    assert!(desk.read("report.html").contains("Its reasons hold"));
    desk.run(&["study", "new", "p", "named", "--ask", "names"]).ok();
}

#[test]
fn the_text_counts_before_the_codes_beside_it_and_a_row_for_each_reason_is_one_notice() {
    let (desk, plan) = (lender(), format!("{LENDER}{}", limit("names_top", "at_least = 0.8")));
    tell(&desk, "primary reason,text", |_| Some("D1,Our reason: pay is low."));
    desk.misses(&plan, "two-faced");
    tell(&desk, "reason,branch", |_| Some("P1,north"));
    let first = desk.read("told.csv");
    desk.write("told.csv", &(first.clone() + first.replace("P1,north", "D1,north").split_once('\n').unwrap().1));
    desk.meets(&plan, "rows").says(0, &["Nothing is read from \"branch\""]);
    desk.audit(&LENDER.replace("dictionary = 'codes.csv'", ""), "none").says(2, &["No code in told.csv is known"]);
}
