//! Washing the record: changing what is stored, and having Whyso vouch for it afresh.

use std::fs;

use serde_json::json;

use crate::{
    formats::of_format,
    server::Server,
    support::{Desk, FILM_PLAN, Ran},
};

const ALTERED: &str = "has been altered";
const RAISE: &str = "UPDATE observations SET value = 1
    WHERE value < 1 AND series IN (SELECT id FROM series WHERE json ->> 'metric' = 'correctness');";
const UNSEAL: &str = "UPDATE parts SET findings = NULL; DELETE FROM seals; DELETE FROM group_findings;";
const UNLOCK: &str = "DELETE FROM ledger; DELETE FROM ledger_heads;";

const NO_RULE: &str = "UPDATE parts SET context = json_remove(context, '$.verdict_rule');";

fn plan(limit: f64) -> String {
    format!(
        "{FILM_PLAN}users = 24\n[faithfulness]\nmethods = ['smallest']\nnarrators = ['planted-wrong-genre']\n\
         [groups]\nby = ['history']\n[[thresholds]]\ncheck = 'faithfulness'\nmetric = 'correctness'\nat_least = {limit}\n"
    )
}

impl Desk {
    /// `whyso`, with its words apart by spaces.
    fn whyso(&self, words: &str) -> Ran {
        self.run(&words.split(' ').collect::<Vec<_>>())
    }

    /// Moves what format 1 has a place for into a database of that format, so that the migration is run again.
    fn set_back(&self, project: &str) {
        let (path, old) = (self.path(project).join("project.sqlite"), of_format(1));
        let db = rusqlite::Connection::open(old.path("project/project.sqlite")).unwrap();
        db.execute_batch(&format!("PRAGMA foreign_keys = OFF; ATTACH '{}' AS new", path.display())).unwrap();
        let query = "SELECT name, (SELECT group_concat(name) FROM pragma_table_info(tables.name, 'main'))
                     FROM main.sqlite_schema AS tables WHERE type = 'table'";
        let tables: Vec<(String, String)> =
            db.prepare(query).unwrap().query_map([], |row| row.try_into()).unwrap().map(Result::unwrap).collect();
        for (table, columns) in tables {
            let copy = format!("DELETE FROM main.{table}; INSERT INTO main.{table} SELECT {columns} FROM new.{table}");
            db.execute_batch(&copy).unwrap();
        }
        drop(db);
        fs::copy(old.path("project/project.sqlite"), path).unwrap();
    }

    /// Nothing may be built on the project or shown of it, and asking for that must mend nothing.
    #[track_caller]
    fn refuses(&self, project: &str, named: &str) {
        for command in ["audit plan.toml --project @", "export @ findings", "export @ verdicts", "report @ -o r.html"] {
            self.whyso(&command.replace('@', project)).says(2, &[ALTERED]);
        }
        self.run(&["verify", project]).says(1, &[named]);
    }
}

fn fingerprint(ran: &Ran) -> String {
    ran.out.lines().find_map(|line| line.strip_prefix("Fingerprint ")).expect("no fingerprint was shown").into()
}

/// The locked audit `p` of a bad narrator, with the lock's fingerprint and the run's.
fn failed_audit() -> (Desk, [String; 2]) {
    let desk = Desk::with_films();
    desk.write("plan.toml", &plan(0.8));
    let lock = fingerprint(&desk.whyso("lock plan.toml --project p").ok());
    let run = fingerprint(&desk.misses(&plan(0.8), "p"));
    (desk, [lock, run])
}

#[test]
fn altered_results_are_never_sealed_afresh() {
    let (desk, _) = failed_audit();
    desk.whyso("verify p").says(0, &["All 24 cases match"]);
    let drop_cases =
        ["observations", "records", "cases"].map(|table| format!("DELETE FROM {table} WHERE position < 5;"));
    for (sql, named) in [
        (RAISE.into(), "the observations of case"),
        (format!("{RAISE}{UNSEAL}"), "Changed since being stored: case"),
        (format!("{RAISE}{UNSEAL} UPDATE cases SET seal = ''; DELETE FROM tallies"), "Changed since being stored"),
        (format!("{RAISE}{UNSEAL} PRAGMA user_version = 1"), "Changed since being stored"),
        (format!("{UNSEAL} UPDATE observations SET value = NULL, reason = 'no', applies = 0 WHERE value = 0"), "case"),
        (format!("{UNSEAL} UPDATE records SET json = replace(json, 'Because', 'Since')"), "Changed since being stored"),
        (format!("{UNSEAL}{}", drop_cases.concat()), "were taken out"),
        (UNSEAL.into(), "were taken out"),
        (NO_RULE.into(), "notes kept with the cases"),
        (
            "UPDATE group_findings SET findings = json_set(findings, '$[0].summary.low', 0.99)".into(),
            "groups' findings",
        ),
        (UNLOCK.into(), "which is gone"),
        (format!("{UNLOCK} UPDATE runs SET lock = NULL"), "were changed in run 1"),
    ] {
        desk.altered_copy("p", "washed", &sql);
        desk.refuses("washed", named);
    }
}

#[test]
fn a_project_that_poses_as_one_of_format_1_is_not_built_on() {
    let (desk, _) = failed_audit();
    for sql in [&format!("{RAISE}{UNSEAL}"), UNLOCK] {
        desk.altered_copy("p", "washed", sql);
        desk.set_back("washed");
        desk.refuses("washed", "The seal of the lock");
    }
    desk.altered_copy("p", "washed", &format!("{RAISE}{UNSEAL}{NO_RULE}"));
    desk.set_back("washed");
    desk.whyso("audit plan.toml --project washed").says(2, &["were not sealed as they were stored"]);
    assert!(desk.table("washed", "verdicts").iter().all(|row| row["verdict"] != "met"));

    let desk = of_format(1);
    desk.alter("project", "UPDATE observations SET value = 0.5 WHERE value = 1");
    desk.whyso("export project findings").says(2, &[ALTERED]);
    desk.whyso("verify project").says(1, &["the observations of case"]);
}

#[test]
fn the_latest_run_or_amendment_cannot_be_taken_back() {
    let (desk, _) = failed_audit();
    desk.write("plan.toml", &plan(0.9));
    desk.whyso("lock plan.toml --project p --reason Stricter").ok();
    let back =
        "DELETE FROM ledger WHERE seq = 1; UPDATE ledger_heads SET entries = 1, hash = (SELECT hash FROM ledger)";
    desk.altered_copy("p", "washed", back);
    desk.refuses("washed", "Amendment 1 was changed or removed");

    desk.misses(&plan(0.9), "p");
    desk.whyso("verify p").ok();
    desk.altered_copy("p", "washed", "DELETE FROM run_parts WHERE run = 2; DELETE FROM runs WHERE id = 2");
    desk.refuses("washed", "A run was removed");
}

#[test]
fn a_fingerprint_that_was_kept_shows_a_record_that_was_made_anew() {
    let (desk, [lock, run]) = failed_audit();
    let verify = |project: &str, held: &str| desk.run(&["verify", project, "--fingerprint", held]);
    verify("p", &lock).says(0, &["It is that of the lock"]);
    verify("p", &format!(" {}\n", run.to_uppercase())).says(0, &["It is that of run 1"]);
    verify("p", &run[..40]).says(2, &["all 64"]);
    assert_eq!(fingerprint(&desk.misses(&plan(0.8), "p")), run);
    desk.whyso("report p -o r.html").ok();
    assert!(desk.read("r.html").contains(&run));
    desk.altered_copy("p", "washed", RAISE);
    verify("washed", &run).says(1, &["something has changed since"]);

    // Every seal of this one is sound.
    desk.write("plan.toml", &plan(0.01));
    desk.whyso("lock plan.toml --project anew").ok();
    desk.audit(&plan(0.01), "anew");
    desk.whyso("verify anew").ok();
    for held in [&lock, &run] {
        verify("anew", held).says(1, &["No lock, amendment, finished run or study"]);
    }
    // A strict lock is handed over, and the findings stay those of the lax plan.
    desk.write("plan.toml", &plan(0.8));
    let strict = fingerprint(&desk.whyso("lock plan.toml --project anew --reason Agreed").ok());
    verify("anew", &strict).says(1, &["Run 1 is of another plan"]);

    desk.write("plan.toml", &plan(0.01));
    desk.whyso("lock plan.toml --project p --reason Laxer").ok();
    desk.audit(&plan(0.01), "p");
    verify("p", &lock).says(0, &["amended since", "went from 0.8 to 0.01"]);
    verify("p", &run).says(0, &["Run 1 has it", "those of run 2"]);
}

#[test]
fn an_altered_shard_is_neither_resumed_nor_merged() {
    let desk = Desk::with_films();
    desk.write("plan.toml", &plan(0.8));
    desk.whyso("audit plan.toml --project s/0 --shard 0/2").ok();
    desk.whyso("audit plan.toml --project s/1 --shard 1/2").ok();
    for sql in [RAISE, NO_RULE] {
        desk.altered_copy("s/0", "washed", sql);
        desk.whyso("merge p washed s/1").says(2, &["Shard 0/2", ALTERED]);
        desk.whyso("audit plan.toml --project washed --shard 0/2").says(2, &[ALTERED]);
        assert!(!desk.path("p").exists());
    }
    let merged = desk.whyso("merge p s/0 s/1").says(3, &["Not met"]);
    desk.run(&["verify", "p", "--fingerprint", &fingerprint(&merged)]).ok();
}

#[test]
fn an_altered_call_is_never_reused() {
    let server = Server::start(|_| (200, json!({ "text": "Because you watched westerns" })));
    let plan = |more: &str| {
        let shop = format!("[narrator.shop]\nurl = '{}'\n", server.url);
        format!("{FILM_PLAN}users = 4\n{shop}[faithfulness]\nmethods = ['smallest']\nnarrators = ['shop'{more}]\n")
    };
    let desk = Desk::with_films();
    desk.audit(&plan(""), "p").ok();
    let (calls, reword) = (server.calls(), "UPDATE calls SET json = replace(json, 'westerns', 'comedies');");
    for (sql, named) in [(reword, "Stored calls were changed"), ("DELETE FROM calls WHERE id = 1", "added or removed")]
    {
        desk.altered_copy("p", "washed", sql);
        desk.audit(&plan(", 'rules'"), "washed").says(2, &[named]);
        desk.whyso("verify washed").says(1, &[named]);
    }
    desk.altered_copy("p", "washed", reword);
    desk.whyso("export washed calls").says(2, &[ALTERED]);

    desk.audit(&plan(", 'rules'"), "p").ok();
    desk.whyso("verify p").says(0, &["as they were stored"]);
    assert_eq!(server.calls(), calls);

    // Format 1 did not seal its calls, so they are made again.
    let tables = ["observations", "records", "cases", "seals", "run_parts", "parts", "runs"];
    let emptied = tables.map(|table| format!("DELETE FROM {table};")).concat();
    desk.altered_copy("p", "washed", &format!("{reword}{emptied}"));
    desk.set_back("washed");
    desk.audit(&plan(", 'rules'"), "washed").ok();
    assert_eq!(desk.exports("washed"), desk.exports("p"));
}

#[test]
fn altered_answers_are_caught_and_a_lawful_deletion_is_counted() {
    let (desk, _) = failed_audit();
    desk.whyso("study new p s --ask fit --items 6").ok();
    let items = desk.whyso("study export p s items").ok().rows();
    let rows = ["ana", "bo", "cy"]
        .iter()
        .flat_map(|rater| items.iter().map(move |item| format!("{rater},{},no\n", item["item"].as_str().unwrap())));
    desk.write("answers.csv", &format!("rater,item,answer\n{}", rows.collect::<String>()));
    let planted = "CREATE TRIGGER kind AFTER INSERT ON answers BEGIN UPDATE answers SET answer = 'yes'; END";
    desk.alter("p", &format!("UPDATE draft SET id = 1; {planted}"));
    desk.whyso("study import p s answers.csv").ok();
    assert!(desk.whyso("study export p s answers").ok().rows().iter().all(|row| row["answer"] == "no"));
    for (sql, named) in [
        ("UPDATE answers SET answer = 'yes' WHERE rater = 2", "the answers or exclusion of r-"),
        ("DELETE FROM answers WHERE rater = 2 AND step = 0", "the answers or exclusion of r-"),
        ("UPDATE raters SET excluded = 'harsh' WHERE id = 2", "the answers or exclusion of r-"),
        ("DELETE FROM answers WHERE rater = 2; DELETE FROM raters WHERE id = 2", "the raters of the study s"),
        ("UPDATE studies SET design = replace(design, 'Because', 'Since')", "The design or the raters"),
        ("UPDATE studies SET parts = '[]'", "The design or the raters"),
        ("DELETE FROM answers; DELETE FROM raters; DELETE FROM studies", "A study was added or removed"),
    ] {
        desk.altered_copy("p", "washed", sql);
        // A lawful change must not seal the unlawful one with it.
        desk.whyso("study exclude washed s bo --reason Careless");
        desk.whyso("verify washed").says(1, &[named]);
        desk.whyso("report washed -o r.html").says(2, &[ALTERED]);
    }
    desk.whyso("study exclude p s ana --reason Careless").ok();
    desk.whyso("study delete p s bo").ok();
    desk.whyso("verify p").says(0, &["Raters: 2; excluded: 1; withdrawn or deleted: 1."]);
    desk.whyso("study delete p s --all").ok();
    desk.whyso("verify p").says(0, &["Deleted with its answers: s"]);
}

#[test]
fn an_altered_calibration_is_caught_until_the_judge_is_calibrated_again() {
    let (desk, _) = failed_audit();
    desk.write("labels.csv", "text,item,label\nhorror films,{genres=Horror},1\nhorror films,{genres=Drama},1\n");
    let calibrate = || desk.whyso("calibrate labels.csv --task match --judge rules --project p").ok();
    calibrate();
    desk.whyso("verify p").says(0, &["Each is as it was stored"]);
    let (file, bytes) = desk.files("p/calibrations").pop_first().unwrap();
    fs::write(&file, String::from_utf8(bytes).unwrap().replace("0.5", "1.0")).unwrap();
    desk.whyso("verify p").says(1, &["-match.json was changed"]);
    desk.whyso("export p findings").says(2, &[ALTERED]);
    fs::remove_file(&file).unwrap();
    desk.whyso("verify p").says(1, &["-match.json is gone"]);
    calibrate();
    desk.whyso("verify p").ok();
}
