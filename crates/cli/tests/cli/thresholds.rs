//! Thresholds, groups, the lock and its amendments.

use std::collections::HashMap;

use serde_json::Value;

use crate::{
    dialogue::{CHATS, chats},
    support::{Desk, FILM_PLAN, finding, number},
};

pub const CHECK: &str = "[faithfulness]\nmethods = ['smallest']\nnarrators = ['rules', 'planted-wrong-genre']\n";

pub fn threshold(metric: &str, rest: &str) -> String {
    format!("[[thresholds]]\ncheck = 'faithfulness'\nmetric = '{metric}'\n{rest}\n")
}

pub const LOCK: [&str; 4] = ["lock", "plan.toml", "--project", "p"];

fn verdicts(rows: &[Value], threshold: u32) -> Vec<&str> {
    rows.iter().filter(|row| row["threshold"] == threshold).map(|row| row["verdict"].as_str().unwrap()).collect()
}

#[test]
fn a_threshold_that_is_not_met_gives_status_3_and_an_inconclusive_one_5() {
    let desk = Desk::with_films();
    let correct = |subject: &str| threshold("correctness", &format!("subject = '{subject}'\nat_least = 0.6"));
    let honest = format!("{FILM_PLAN}{CHECK}{}{}", correct("rules"), threshold("success", "at_least = 0.99"));
    let planted = format!("{honest}{}", correct("planted-wrong-genre"));
    desk.audit(&planted, "p").says(3, &["Not met: Correctness at least 0.6 (planted-wrong-genre)", "not locked"]);
    desk.run(&LOCK).says(0, &["Locked at 20", "already holds results", "60 cases reach a verdict"]);
    let ran = desk.audit(&planted, "p").says(3, &["Inconclusive: Set found at least 99%"]);
    assert!(!(ran.out + &ran.err).to_lowercase().contains("complian"));
    let rows = desk.table("p", "verdicts");
    assert_eq!([1, 2, 3].map(|number| verdicts(&rows, number)), [["met"], ["inconclusive"], ["not_met"]]);
    let usual = finding(&desk.table("p", "findings"), &[("metric", "success")])["low"].clone();
    assert!(number(&rows[1]["low"]) < number(&usual) && rows[1]["comparisons"] == 3 && rows[1]["locked"] == true);

    desk.write("plan.toml", &honest);
    desk.run(&[&LOCK[..], &["--reason", "The planted narrator is not shipped"]].concat()).says(0, &["Amendment 1"]);
    desk.audit(&honest, "p").says(5, &[]);
}

#[test]
fn a_threshold_that_matches_nothing_is_not_met() {
    let desk = Desk::with_films();
    let plan = format!("{FILM_PLAN}users = 12\n{CHECK}{}", threshold("size", "subject = 'smalest'\nat_most = 50"));
    desk.write("plan.toml", &plan);
    desk.run(&LOCK).says(0, &["has no subject \"smalest\"", "Did you mean `smallest`?"]);
    desk.audit(&plan, "p").says(3, &["matches no finding", "method = smallest"]);
    assert_eq!(verdicts(&desk.table("p", "verdicts"), 1), ["not_met"]);

    let dry_run = |rest: &str| {
        let groups = "[groups]\nby = ['history']\ncuts.history = [15]\n";
        desk.write(
            "plan.toml",
            &format!("{FILM_PLAN}{CHECK}{groups}{}", threshold("size", &format!("at_most = 50\n{rest}"))),
        );
        desk.run(&["audit", "plan.toml", "--project", "p", "--dry-run"])
    };
    dry_run("where.method = 'smalest'").says(0, &["no finding of the latest run"]);
    dry_run("where.group = 'history: over 15'").says(0, &["can't name the plan's group"]);
    assert!(!dry_run("where.method = 'smallest'").ok().out.contains("But "));
}

#[test]
fn doubtful_thresholds_and_groups_are_refused_before_anything_is_written() {
    let desk = Desk::with_films();
    desk.write("strangers.csv", "user,age\nx1,30\nx2,40\n");
    let ages: String = (1..30).map(|user| format!("{user},{}\n", 20 + user)).collect();
    desk.write("ages.csv", &format!("user,age\n0,about 30\n{ages}"));
    for (extra, phrase) in [
        ("[groups]\nby = ['age']\nusers = 'ages.csv'".into(), "on line 2, among the numbers"),
        (threshold("sucess", "at_least = 0.9"), "Did you mean `success`?"),
        (threshold("p_value", "at_most = 0.05"), "describes single cases"),
        (threshold("success", "at_least = 90"), "Write 90% as 0.9"),
        (threshold("success", "at_least = 0.1\nat_most = 0.9"), "either `at_least` or `at_most`"),
        (threshold("size", "at_most = 5\nwhere.methd = 'smallest'"), "Did you mean `method`?"),
        (threshold("size", "at_most = nan"), "not a number"),
        (threshold("success", "at_least = 0.9").replace("'faithfulness'", "'stability'"), "no planned check"),
        (threshold("success", "gap_at_most = 0.1"), "has no two groups"),
        (threshold("success", "gap_at_most = 5"), "Write 90% as 0.9"),
        (threshold("success", "gap_at_most = 0"), "not above 0"),
        ("[groups]\nby = ['histroy']".into(), "Did you mean `history`?"),
        ("[groups]\nby = ['history']\ncuts.history = [30, 20]".into(), "rising order"),
        ("[groups]\nby = ['age']\nusers = 'strangers.csv'".into(), "none of the audited users"),
    ] {
        desk.audit(&format!("{FILM_PLAN}{CHECK}{extra}"), "p").says(2, &[phrase]);
        assert!(!desk.path("p").exists());
    }
}

#[test]
fn each_group_gets_the_mean_of_its_own_cases_and_its_own_verdict() {
    let desk = Desk::with_films();
    let users = (0..59).map(|user| format!("{},{user},{}\n", if user < 4 { "rare" } else { "usual" }, 20 + user));
    desk.write("users.csv", &format!("Plan,User ID,age\n{}", users.collect::<String>()));
    let plain = format!("{FILM_PLAN}{CHECK}{}", threshold("size", "at_most = 40"));
    desk.audit(&plain, "p").ok();
    let groups = "[groups]\nby = ['plan', 'age', 'history']\nusers = 'users.csv'\ncuts.age = [39]\n";
    let plan = format!("{plain}{groups}");
    desk.audit(&plan, "p").says(5, &["already finished", "lacks 1 audited"]);

    let observations = desk.table("p", "observations");
    let sizes = observations.iter().filter(|row| row["metric"] == "size" && !row["value"].is_null());
    let sizes: HashMap<u32, f64> =
        sizes.map(|row| (row["case"].as_str().unwrap().parse().unwrap(), number(&row["value"]))).collect();
    let findings = desk.table("p", "findings");
    let of = |group: &str| findings.iter().find(|row| row["metric"] == "size" && row["group"] == group).unwrap();
    for (group, users) in
        [("plan: rare", 0..4), ("age: up to 39", 0..20), ("age: over 39", 20..59), ("age: not known", 59..60)]
    {
        let own: Vec<f64> = users.filter_map(|user| sizes.get(&user).copied()).collect();
        assert!((number(&of(group)["estimate"]) - own.iter().sum::<f64>() / own.len() as f64).abs() < 1e-9, "{group}");
    }
    let mean = |young: bool| {
        let own: Vec<f64> = sizes.iter().filter(|(user, _)| (**user < 20) == young).map(|(_, size)| *size).collect();
        own.iter().sum::<f64>() / own.len() as f64
    };
    let [low, gap, high] = ["gap_low", "gap", "gap_high"].map(|field| number(&of("age: up to 39")[field]));
    assert!((gap - (mean(true) - mean(false))).abs() < 1e-9 && low < gap && gap < high);
    let rows = desk.table("p", "verdicts");
    let verdict = |group: &str| &rows.iter().find(|row| row["group"] == group).unwrap()["verdict"];
    assert_eq!([&rows[0]["verdict"], verdict("plan: usual"), verdict("plan: rare")], ["met", "met", "inconclusive"]);
    assert_eq!(
        rows.iter().filter(|row| row["group"].as_str().is_some_and(|name| name.starts_with("history"))).count(),
        2
    );
    assert!(desk.run(&["export", "p", "findings", "--run", "1"]).ok().rows().iter().all(|row| row["group"].is_null()));
    desk.run(&["verify", "p"]).ok();

    for shard in ["0", "1"] {
        desk.run(&["audit", "plan.toml", "--project", &format!("s/{shard}"), "--shard", &format!("{shard}/2")]).ok();
    }
    desk.run(&["merge", "merged", "s/1", "s/0"]).says(5, &[]);
    assert_eq!(desk.table("merged", "verdicts"), rows);
    let fingerprint = |project| {
        desk.run(&["verify", project]).ok().out.lines().find(|line| line.contains("Fingerprint")).map(String::from)
    };
    assert_eq!(fingerprint("merged").unwrap(), fingerprint("p").unwrap());
}

#[test]
fn a_locked_project_refuses_changes_until_they_are_amended() {
    let desk = Desk::with_films();
    let plan = format!("{FILM_PLAN}users = 12\n{CHECK}{}", threshold("success", "at_least = 0.5\nmargin = 0.1"));
    desk.write("plan.toml", &plan);
    desk.run(&[&LOCK[..], &["--by", "Ana"]].concat()).says(0, &["takes 197 scored cases"]);
    desk.run(&LOCK).says(0, &["already locked"]);
    desk.audit(&format!("{plan}[limits]\ncalls = 5\n"), "p").ok();

    let looser = plan.replace("0.5", "0.4");
    desk.audit(&looser, "p").says(2, &["locked", "its limit went from 50% to 40%", "--reason"]);
    desk.run(&LOCK).says(2, &["locked"]);
    desk.run(&[&LOCK[..], &["--reason", " "]].concat()).says(2, &["locked"]);
    desk.run(&["audit", "plan.toml", "--project", "shard", "--shard", "0/1"]).ok();
    desk.run(&["merge", "p", "shard"]).says(2, &["locked"]);
    desk.write("ratings.csv", &(desk.read("ratings.csv") + "3,4,5,1000000000\n"));
    desk.audit(&plan, "p").says(2, &["ratings.csv has other contents"]);
    assert_eq!(desk.table("p", "runs").len(), 1);

    desk.run(&[&LOCK[..], &["--reason", "A late rating"]].concat()).ok();
    desk.audit(&plan, "p").ok();
    let record = desk.table("p", "amendments");
    assert_eq!([&record[0]["by"], &record[1]["reason"]], ["Ana", "A late rating"]);
    assert_eq!([&record[0]["after_results"], &record[1]["after_results"]], [false, true]);
}

#[test]
fn the_turns_of_a_few_dialogues_reach_no_verdict() {
    let desk = chats();
    let threshold = "[[thresholds]]\ncheck = 'dialogue'\nmetric = 'alignment_gain'\nat_least = 0.9\nmargin = 0.5\n";
    let plan = format!("{CHATS}responders = ['planted-mix-25']\nsample = 6\n{threshold}");
    desk.write("plan.toml", &plan);
    desk.run(&LOCK).says(0, &["Of 30 cases only 6 are independent"]);
    desk.audit(&plan, "p").says(5, &[]);
    assert_eq!(verdicts(&desk.table("p", "verdicts"), 1), ["inconclusive"]);
}

#[test]
fn a_lock_made_after_the_shards_ran_is_known_for_what_it_is() {
    let desk = Desk::with_films();
    desk.write("plan.toml", &format!("{FILM_PLAN}users = 3\n{CHECK}"));
    desk.run(&["audit", "plan.toml", "--project", "q/shards/0", "--shard", "0/1"]).ok();
    // Dates are kept to the second.
    std::thread::sleep(std::time::Duration::from_secs(1));
    desk.run(&["lock", "plan.toml", "--project", "q"]).says(0, &["already holds results"]);
    desk.run(&LOCK).ok();
    desk.run(&["merge", "p", "q/shards/0"]).ok();
    desk.run(&["verify", "p"]).ok();
    desk.run(&["report", "p", "-o", "report.html"]).ok();
    assert!(desk.read("report.html").contains("after the run had begun"));

    // The folder's first run was a pilot, and says nothing of when another plan's began.
    desk.write("plan.toml", &desk.read("plan.toml").replace("seed = 3", "seed = 4"));
    desk.run(&["lock", "plan.toml", "--project", "real"]).ok();
    desk.run(&["audit", "plan.toml", "--project", "q/shards/0", "--shard", "0/1"]).ok();
    desk.run(&["merge", "real", "q/shards/0"]).ok();
    desk.run(&["report", "real", "-o", "report.html"]).ok();
    assert!(!desk.read("report.html").contains("after the run had begun"));
}
