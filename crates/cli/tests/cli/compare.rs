//! Two months against each other, the gate for releases, and trends.

use whyso_core::Seed;

use crate::support::{Desk, FILM_PLAN};

const PEOPLE: u64 = 200;
const COLUMNS: [&str; 3] = ["income", "savings", "tenure"];

/// Refuses whoever has little of one thing, which is then the cause. Ids are line numbers, in every month.
fn applicants(month: u64) -> (String, Vec<(u64, usize)>) {
    let (mut table, mut refused) = (format!("id,{},granted\n", COLUMNS.join(",")), Vec::new());
    for id in 0..PEOPLE {
        let die = |name: &str| Seed::new(month * PEOPLE + id).child(name).number();
        let lacking = id.is_multiple_of(2).then(|| (die("cause") % 3) as usize);
        let value = |at: usize| die(COLUMNS[at]) % 20 + if lacking == Some(at) { 0 } else { 80 };
        table += &format!("{id},{},{},{},{}\n", value(0), value(1), value(2), u8::from(lacking.is_none()));
        refused.extend(lacking.map(|cause| (id, cause)));
    }
    (table, refused)
}

/// Audits a month into the project of that name. `said` is given a person's id and the true cause.
fn audit(desk: &Desk, project: &str, month: u64, systems: &[&str], said: impl Fn(u64, usize) -> Option<&'static str>) {
    let (table, refused) = applicants(month);
    let rows: String = refused.iter().filter_map(|&(id, cause)| Some(format!("{id},{}\n", said(id, cause)?))).collect();
    desk.write("table.csv", &table);
    desk.write("shown.csv", &format!("id,text\n{rows}"));
    let shown = Vec::from_iter(systems.iter().map(|name| format!("{name} = 'shown.csv'"))).join(", ");
    let keys = "table = 'table.csv'\nid = 'id'\nmodel = 'logistic'\noutcome = 'granted'\nwanted = '1'";
    desk.audit(&format!("[[reasons]]\n{keys}\nshown = {{ {shown} }}\n"), project).ok();
}

fn honest(_: u64, cause: usize) -> Option<&'static str> {
    Some(COLUMNS[cause])
}

fn gate(desk: &Desk, new: &str, status: i32, phrases: &[&str]) {
    desk.run(&["compare", new, "may", "--fail-if-worse"]).says(status, phrases);
}

#[test]
fn months_are_never_paired_by_line_and_the_gate_fails_for_a_fall_alone() {
    let desk = Desk::new();
    audit(&desk, "may", 5, &["notices"], honest);
    audit(&desk, "june", 6, &["notices"], honest);
    gate(&desk, "june", 0, &["Nothing got clearly", "two groups of different people", "None of this run's 100 cases"]);
    let out = desk.run(&["compare", "june", "may", "-o", "pairs.jsonl"]).says(0, &["Wrote 0 rows"]).out;
    assert!(!out.contains("Case by case"), "{out}");

    let careless = |id: u64, cause: usize| honest(id, (cause + usize::from(id % 10 < 4)) % 3);
    audit(&desk, "july", 7, &["notices"], careless);
    gate(&desk, "july", 3, &["notices got worse", "“Names the main cause” fell from 100% to 60%", "Worse: notices."]);
    desk.run(&["compare", "july", "may"]).says(0, &["notices got worse"]);
    desk.run(&["compare", "may", "july", "--fail-if-worse"]).says(0, &["Yes.", "notices got better"]);

    audit(&desk, "may-again", 5, &["letters"], careless);
    gate(&desk, "may-again", 3, &["letters (was notices) got worse", "the same cases", "lower in 40, unchanged in 60"]);
}

#[test]
fn no_system_passes_by_going_silent_or_unreadable_or_by_vanishing() {
    let desk = Desk::new();
    audit(&desk, "may", 5, &["letters", "notices"], honest);
    audit(&desk, "silent", 6, &["letters", "notices"], |id, cause| honest(id, cause).filter(|_| id % 10 >= 4));
    gate(&desk, "silent", 3, &["40% is unscored now, and 0% was. With what is unscored at its worst"]);
    audit(&desk, "unreadable", 6, &["letters", "notices"], |_, _| Some("We regret this"));
    gate(&desk, "unreadable", 3, &["100% is unscored now"]);
    audit(&desk, "fewer", 6, &["notices"], honest);
    gate(&desk, "fewer", 3, &["letters: Gone", "Worse: letters."]);

    audit(&desk, "unreadable", 7, &["letters", "notices"], |_, _| Some("We regret this"));
    desk.run(&["compare", "unreadable", "--fail-if-worse"]).says(5, &["Not known: letters and notices."]);
}

#[test]
fn the_gate_speaks_of_a_log_and_not_of_controls_and_a_trend_follows_runs_and_time() {
    let desk = Desk::with_films();
    let plan = |narrators: &str| {
        format!(
            "{FILM_PLAN}model = 'ease'\n[faithfulness]\nmethods = ['smallest']\nnarrators = {narrators}\n[narrator.app]\nexplanations = 'log.csv'\n"
        )
    };
    desk.write("log.csv", "user,item,text\n0,0,x\n");
    desk.audit(&plan("['rules']"), "p").ok();
    desk.run(&["trend", "p"]).says(2, &["two finished runs"]);
    // Thirty users in January 2024 and thirty in February, who are told nothing.
    let row = |(at, row): (usize, &serde_json::Value)| {
        let text = if at < 30 { row["text"].as_str().unwrap_or("For you") } else { "For you" };
        format!("{},{},\"{text}\",2024-0{}-{:02}\n", row["user"], row["target"], 1 + at / 30, 1 + at % 28)
    };
    let rows: String = desk.table("p", "narratives").iter().enumerate().map(row).collect();
    desk.write("log.csv", &format!("user,item,text,time\n{rows}"));
    desk.audit(&plan("['app', 'rules']"), "p").ok();
    desk.run(&["compare", "p", "--fail-if-worse"]).says(2, &["no system of your own"]);
    desk.audit(&plan("['app', 'planted-wrong-genre']"), "p").ok();
    let ran = desk.run(&["compare", "p", "--fail-if-worse"]);
    ran.says(0, &["app: No clear change", "planted-wrong-genre (against rules): worse on"]);

    let out = desk.run(&["trend", "p", "--over", "time", "-o", "time.svg"]).says(0, &["Correctness over time"]).out;
    let line = |month: &str| out.lines().find(|line| line.contains(month)).unwrap_or_else(|| panic!("{out}"));
    assert!(!line("Jan 2024").contains("100% unscored") && line("Feb 2024").contains("100% unscored"), "{out}");
    assert!(desk.read("time.svg").contains("Jan 2024"));
    desk.run(&["trend", "p", "faithfulness", "--metric", "size"]).says(0, &["Set size over runs", "smallest  3"]);
    desk.run(&["trend", "p", "--metric", "sise"]).says(2, &["Did you mean `size`?"]);
    desk.run(&["trend", "p", "-o", "trend.png"]).says(2, &[".svg"]);
}

#[test]
fn a_run_that_only_changes_a_cap_or_a_threshold_is_never_set_against_itself() {
    let (desk, plan) = (Desk::with_films(), format!("{FILM_PLAN}users = 12\n[faithfulness]\nmethods = ['smallest']\n"));
    desk.audit(&format!("{plan}[limits]\ncalls = 5\n"), "p").ok();
    desk.audit(&format!("{plan}[limits]\ncalls = 50\n"), "p").ok();
    assert_eq!(desk.table("p", "runs").len(), 1);
    desk.audit(&format!("{plan}[[thresholds]]\ncheck = 'faithfulness'\nmetric = 'size'\nat_most = 99\n"), "p");
    assert_eq!(desk.table("p", "runs").len(), 2);
    desk.run(&["compare", "p"]).says(2, &["no earlier run with other results"]);
    desk.run(&["compare", "p", "--against", "1"]).says(2, &["the very results"]);
}
