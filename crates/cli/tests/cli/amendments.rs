//! How an amendment is worded.

use serde_json::{Value, json};
use whyso_project::{Book, Entry, Plan, Store, Terms, entries};

use crate::{
    support::{Desk, FILM_PLAN},
    thresholds::{CHECK, LOCK, threshold},
};

fn plan(check: &str, criteria: &[(&str, &str)]) -> String {
    let criteria: String = criteria.iter().map(|(metric, rest)| threshold(metric, rest)).collect();
    format!("{FILM_PLAN}users = 12\n{check}{criteria}")
}

fn last_changes(desk: &Desk) -> Value {
    desk.table("p", "amendments").pop().unwrap()["changes"].take()
}

const FOUND: (&str, &str) = ("success", "at_least = 0.9");
const RULES: (&str, &str) = ("correctness", "subject = 'rules'\nat_least = 0.6");
const ANY: (&str, &str) = ("correctness", "at_least = 0.2");

#[test]
fn criteria_and_the_members_of_lists_are_named_and_not_numbered() {
    let desk = Desk::with_films();
    desk.write("plan.toml", &plan(CHECK, &[RULES, FOUND, ANY]));
    desk.run(&LOCK).ok();
    let amend = |check: &str, criteria: &[(&str, &str)]| {
        desk.write("plan.toml", &plan(check, criteria));
        desk.run(&[&LOCK[..], &["--reason", "Agreed"]].concat()).ok();
        last_changes(&desk)
    };
    assert_eq!(amend(CHECK, &[FOUND, ANY]), json!(["criterion \"Correctness at least 0.6 (rules)\" was dropped"]));
    let laxer = ("success", "at_least = 0.8");
    assert_eq!(
        amend(CHECK, &[RULES, laxer, ANY]),
        json!([
            "criterion \"Correctness at least 0.6 (rules)\" was added",
            "criterion \"Set found\" was changed: its limit went from 90% to 80%"
        ])
    );
    assert_eq!(amend(CHECK, &[ANY, RULES, laxer]), json!(["the criteria were put in another order"]));
    assert_eq!(
        amend(
            CHECK,
            &[("correctness", "at_most = 0.2"), RULES, ("success", "at_least = 0.8\nmargin = 0.05\nby_group = false")]
        ),
        json!([
            "criterion \"Correctness at least 0.2\" was dropped",
            "criterion \"Correctness at most 0.2\" was added",
            "criterion \"Set found\" was changed: it need no longer hold in each group and its margin went from none to 5 points"
        ])
    );
    amend(CHECK, &[]);
    assert_eq!(
        amend("[faithfulness]\nmethods = ['accent', 'smallest']\nnarrators = ['rules']\n", &[]),
        json!([
            "\"accent\" was added to `faithfulness.methods`",
            "\"planted-wrong-genre\" was dropped from `faithfulness.narrators`"
        ])
    );
}

#[test]
fn a_list_of_tables_is_matched_by_its_members_and_any_edit_of_it_is_a_change() {
    whyso_audit::register(whyso_engine::CHECKS);
    let plan = |limits: &[&str]| {
        let limits: String = limits.iter().map(|limit| format!("[[recourse.limits]]\n{limit}\n")).collect();
        Plan::parse(&format!("[recourse]\ntable = 't.csv'\noutcome = 'paid'\nwanted = 'yes'\n{limits}"), "A plan")
            .unwrap()
    };
    let changes = |old: &[&str], new: &[&str]| Terms::new(&plan(old), &[]).unwrap().changes(&plan(new), &[]).unwrap();
    let [a, b, c] = ["sum.a = 1\nat_most = 3", "sum.b = 1\nat_least = 5", "sum.b = 1\nat_least = 4"];
    assert_eq!(
        changes(&[a, b], &[c]),
        [
            "{ at_most = 3.0, sum.a = 1.0 } was dropped from `recourse.limits`",
            "{ at_least = 5.0, sum.b = 1.0 } in `recourse.limits` was changed: `at_least` went from 5.0 to 4.0"
        ]
    );
    let lists: [&[&str]; 8] = [&[], &[a], &[a, a], &[a, b], &[b, a], &[b, c], &[c, b], &[a, b, a]];
    for (old, new) in lists.iter().flat_map(|old| lists.iter().map(move |new| (old, new))) {
        assert_eq!(changes(old, new).is_empty(), old == new, "{old:?} to {new:?}");
    }
}

#[test]
fn an_amendment_that_was_stored_by_position_verifies_and_reads_by_name() {
    whyso_audit::register(whyso_engine::CHECKS);
    let desk = Desk::with_films();
    desk.write("plan.toml", &plan(CHECK, &[RULES, FOUND]));
    desk.run(&LOCK).ok();
    desk.write("plan.toml", &plan(CHECK, &[FOUND]));
    let fingerprint = {
        let (store, amended) = (Store::open(&desk.path("p")).unwrap(), Plan::read(&desk.path("plan.toml")).unwrap());
        let lock = entries(&store).unwrap().remove(0).entry;
        let terms = Terms::new(&amended, &lock.terms.inputs).unwrap();
        let changes = vec!["`thresholds.1.at_least` went from 0.6 to 0.9".into()];
        store.append(Book::Plan, &Entry { terms, changes, reason: Some("Agreed".into()), ..lock }).unwrap();
        store.entries::<Entry>(Book::Plan).unwrap().remove(1).hash
    };
    desk.run(&["audit", "plan.toml", "--project", "p"]);
    assert_eq!(last_changes(&desk), json!(["criterion \"Correctness at least 0.6 (rules)\" was dropped"]));
    desk.run(&["verify", "p", "--fingerprint", &fingerprint]).ok();
}
