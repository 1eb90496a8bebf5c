//! Models that are Python code, and the consent that they need.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    path::Path,
    process::{Command, Stdio},
};

use serde_json::{Value, json};

use super::*;
use crate::support::FILM_PLAN;

pub(super) const FEATURES: &str = "[recourse.features]\nincome = { step = 1 }\njob = {}\n";
const FUNCTION: &str = "\
import os
import numpy as np
open('ran', 'a').close()
print('loading')
def score(rows):
    print('scoring ' * 20000); os.write(1, b'as from C')
    assert list(rows) == ['income', 'debt', 'job', 'owns'], list(rows)
    assert rows.income.dtype == np.int64 and rows.owns.dtype == bool, rows.dtypes
    return 1 / (1 + np.exp(50.5 - rows.income + rows.debt.fillna(9) - 20 * (rows.job == 'clerk') - 5 * rows.owns + 30 * rows.job.isna()))
";

pub(super) fn applicants(desk: &Desk) -> Vec<Person> {
    people(desk, "id,income,debt,job,owns", |dice| {
        let (debt, job) = (dice.pick("debt", &["", "0", "3", "12"]), dice.pick("job", &["clerk", "trade", "farm", ""]));
        format!("P{},{},{debt},{job},{}", dice.0, dice.below("income", 120), dice.pick("owns", &["True", "False"]))
    })
}

fn wins(person: &Person) -> bool {
    let job = [("clerk", 20.0), ("", -30.0)].iter().find(|job| job.0 == person.text("job")).map_or(0.0, |job| job.1);
    let owns = if person.text("owns") == "True" { 5.0 } else { 0.0 };
    person.number("income") - person.text("debt").parse().unwrap_or(9.0) + job + owns > 50.5
}

fn python() -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../.tools/python")
}

fn whyso(desk: &Desk, args: &str) -> Ran {
    desk.command(&Vec::from_iter(args.split(' '))).env("WHYSO_PYTHON", python()).output().unwrap().into()
}

pub(super) fn plan(desk: &Desk, model: &str, keys: &str) {
    let table = format!("[recourse]\ntable = 'people.csv'\nid = 'id'\npeople = {ROWS}\nmodel = '{model}'");
    desk.write("plan.toml", &format!("{table}\n{keys}\n{FEATURES}"));
}

/// Just those who don't win were audited, and each recourse wins.
#[track_caller]
pub(super) fn assert_advised(desk: &Desk, people: &[Person], wins: impl Fn(&Person) -> bool) {
    let rows = desk.table("p", "recourses");
    let refused: Vec<&str> = people.iter().filter(|person| !wins(person)).map(|person| person.text("id")).collect();
    assert_eq!(Vec::from_iter(rows.iter().map(|row| row["id"].as_str().unwrap())), refused);
    assert!((5..ROWS - 5).contains(&refused.len()));
    for row in rows {
        let mut person = people[number(&row["row"]) as usize].clone();
        let changes = row["changes"].as_object().unwrap();
        person.0.extend(changes.iter().map(|(column, value)| (column.clone(), value.to_string().replace('"', ""))));
        assert!(wins(&person), "{row}");
    }
}

fn desk_with_function() -> (Desk, Vec<Person>) {
    let desk = Desk::new();
    desk.write("model.py", FUNCTION);
    plan(&desk, "model.py", "");
    let people = applicants(&desk);
    (desk, people)
}

const AUDIT: &str = "audit plan.toml --project p --allow-code";

#[test]
fn a_function_gets_the_table_as_pandas_reads_it_and_runs_only_when_allowed() {
    let (desk, people) = desk_with_function();
    desk.write("json.py", "open('ran', 'a').close()\nraise SystemExit");
    let wrong_hash = format!("audit plan.toml --project p --allow-code={}", "0".repeat(64));
    let unasked = ["audit plan.toml --project p", "audit plan.toml --dry-run", "doctor plan.toml", &wrong_hash];
    for command in unasked.into_iter().chain(["lock plan.toml --project p", "audit plan.toml --project s --shard 0/2"])
    {
        whyso(&desk, command).says(2, &["model.py is code", "--allow-code"]);
    }
    assert!(!desk.path("ran").exists() && !desk.path("p").exists());

    whyso(&desk, AUDIT).ok();
    assert_advised(&desk, &people, wins);
    std::fs::remove_file(desk.path("ran")).unwrap();
    assert!(!whyso(&desk, "verify p").says(0, &["model.py is code"]).out.contains("confirms"));
    whyso(&desk, "report p -o report.html").ok();
    assert!(!desk.path("ran").exists());
    whyso(&desk, "verify p --allow-code").says(0, &["The model confirms all"]);

    let hash = whyso_project::paths::sha256(&desk.path("model.py")).unwrap();
    for shard in 0..2 {
        whyso(&desk, &format!("audit plan.toml --project s{shard} --shard {shard}/2 --allow-code=ab,{hash}")).ok();
    }
    whyso(&desk, "merge whole s0 s1").ok();
    assert_eq!(desk.table("whole", "recourses"), desk.table("p", "recourses"));
}

#[cfg(unix)]
#[test]
fn slurm_s_shards_may_run_just_the_code_that_was_allowed() {
    let (desk, _) = desk_with_function();
    // Keeps the shards' script with its arguments.
    let script = r#"mkdir bin; echo '#!/bin/sh' | tee bin/squeue > bin/sbatch; chmod +x bin/*
        echo 'echo 1; while [ "$1" ] && [ "$1" != shard.sh ]; do shift; done; echo "$@" >> submitted' >> bin/sbatch"#;
    Ran::from(Command::new("sh").args(["-c", script]).current_dir(desk.path("")).output().unwrap()).ok();
    let mut submit = desk.command(&Vec::from_iter(AUDIT.split(' ').chain(["--slurm", "--shards", "1"])));
    Ran::from(submit.env("PATH", desk.path("bin")).env("WHYSO_PYTHON", python()).output().unwrap())
        .says(4, &["Submitted"]);
    let shard = || -> Ran {
        let mut job = Command::new("sh");
        job.args(desk.read("p/shards/submitted").split_whitespace()).current_dir(desk.path("p/shards"));
        job.env("SLURM_ARRAY_TASK_ID", "0").env("WHYSO_HOME", desk.path("node")).env("WHYSO_PYTHON", python());
        job.output().unwrap().into()
    };
    shard().ok();
    desk.write("model.py", &format!("{FUNCTION}\n"));
    shard().says(2, &["model.py is code"]);
}

#[test]
fn the_windows_consent_is_for_one_files_contents_in_one_place() {
    let (desk, _) = desk_with_function();
    let mut serve = desk.command(&["serve"]);
    let mut server = serve.env("WHYSO_PYTHON", python()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let url = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let (host, token) = url.trim_start_matches("http://").split_once("/#token=").unwrap();
    let ask = |name: &str, args: Value| -> Value {
        let (body, mut stream) = (json!({ "type": name, "args": args }).to_string(), TcpStream::connect(host).unwrap());
        let head = format!("POST /api HTTP/1.0\r\nhost: {host}\r\nauthorization: Bearer {token}\r\n");
        write!(stream, "{head}content-type: application/json\r\ncontent-length: {}\r\n\r\n{body}", body.len()).unwrap();
        let mut reply = String::new();
        stream.read_to_string(&mut reply).unwrap();
        serde_json::from_str(reply.split_once("\r\n\r\n").unwrap().1).unwrap()
    };
    let trial = |model: &str| {
        let keys = json!({ "table": desk.path("people.csv"), "id": "id", "model": desk.path(model) });
        ask("TryClassifier", json!({ "keys": keys }))
    };
    let (asked, ran_unasked) = (trial("model.py"), desk.path("ran").exists());
    ask("AllowCode", json!({ "consent": asked["consent"] }));
    let (allowed, command) = (trial("model.py"), whyso(&desk, "doctor plan.toml"));
    desk.write("copy.py", FUNCTION);
    desk.write("model.py", &format!("{FUNCTION}\n"));
    let (moved, changed) = (trial("copy.py"), trial("model.py"));
    let stale = ask("AllowCode", json!({ "consent": asked["consent"] }));
    server.kill().and_then(|()| server.wait()).unwrap();

    assert!(!ran_unasked);
    assert_eq!([&asked, &moved, &changed].map(|reply| &reply["code"]), ["needs_consent"; 3]);
    assert_eq!([&allowed["kind"], &allowed["wanted"], &stale["code"]], ["function", "granted", "bad_file"]);
    command.ok();
}

#[test]
fn a_failure_shows_its_traceback_and_the_interpreter() {
    let (desk, _) = desk_with_function();
    let used = "python/";
    for (code, phrases) in [
        ("import no_such_package", &["line 1", "No module named 'no_such_package'", used, "Install the package"][..]),
        ("def score(rows):\n    return rows.wage", &["line 2, in score", "rows.wage", "AttributeError", used]),
        ("import os\ndef score(rows):\n    print('last words'); os._exit(7)", &["stopped", "7", "last words", used]),
        ("def score(rows):\n    return input()", &["EOFError"]),
        ("def predict(rows): pass", &["defines no function `score`"]),
        ("def score(rows): return rows.income / 10", &["which is no probability"]),
        ("def score(rows): return [0.5]", &["shape (1,) for 90 rows"]),
        ("def score(rows): return [[0.5, 0.5]] * len(rows)", &["one number for each row"]),
    ] {
        desk.write("model.py", code);
        whyso(&desk, AUDIT).says(2, phrases);
    }
    let mut elsewhere = desk.command(&Vec::from_iter(AUDIT.split(' ')));
    Ran::from(elsewhere.env("WHYSO_PYTHON", "no/python").output().unwrap()).says(2, &["could not be started"]);
    assert!(!desk.path("p").exists());
}

#[test]
fn cases_of_a_function_are_not_reused_once_its_weights_have_changed() {
    let (desk, people) = desk_with_function();
    desk.write(
        "model.py",
        "cut = float(open('cut.txt').read())\ndef score(rows): return 0.1 + 0.8 * (rows.income > cut)",
    );
    for cut in [40.0, 41.0, 70.0, 40.0] {
        desk.write("cut.txt", &cut.to_string());
        whyso(&desk, AUDIT).ok();
        assert_advised(&desk, &people, |person| person.number("income") > cut);
    }
}

#[test]
fn a_pickle_gets_the_columns_that_it_names_as_it_spells_them_and_decides_itself() {
    let (desk, people) = desk_with_function();
    desk.write(
        "lender.py",
        "import numpy as np
class Lender:
    classes_, feature_names_in_ = np.array(['bad', 'good']), np.array(['job', 'income'])
    categories_ = [np.array([' clerk', ' trade']), np.arange(120)]
    def predict_proba(self, rows):
        good = (rows.iloc[:, 1] + 30 * (rows.iloc[:, 0] == ' clerk')).to_numpy() / 150
        return np.c_[1 - good, good]
    def predict(self, rows):
        return self.classes_[(self.predict_proba(rows)[:, 1] > 0.305).astype(int)]",
    );
    let mut save = Command::new(python().join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" }));
    save.args(["-c", "import lender, pickle; pickle.dump(lender.Lender(), open('model.pkl', 'wb'))"]);
    Ran::from(save.current_dir(desk.path("")).output().unwrap()).ok();
    let points = |person: &Person| person.number("income") + if person.text("job") == "clerk" { 30.0 } else { 0.0 };
    for (keys, least) in [("", 45.75), ("threshold = 0.405", 60.75)] {
        plan(&desk, "model.pkl", &format!("wanted = 'good'\n{keys}"));
        whyso(&desk, AUDIT).says(0, &["a Lender", "never saw \"farm\""]);
        assert_advised(&desk, &people, |person| points(person) > least);
    }
    desk.write("model.pkl", "no pickle");
    whyso(&desk, "audit plan.toml --project p").says(2, &["model.pkl is code"]);
    whyso(&desk, AUDIT).says(2, &["model.pkl failed"]);
}

#[test]
fn a_recommenders_function_gives_the_sets_that_the_same_model_gives_behind_a_url() {
    let (desk, server) =
        (Desk::with_films(), crate::server::Server::start(|request| crate::recommenders::by_genre(request, 0.0)));
    desk.audit(&crate::recommenders::served_plan(&desk, &server), "served").ok();
    desk.write(
        "model.py",
        &format!(
            "import json, urllib.request
opener = urllib.request.build_opener(urllib.request.ProxyHandler({{}}))
def score(histories):
    return json.load(opener.open('{}', json.dumps({{'histories': histories}}).encode()))['scores']",
            server.url
        ),
    );
    let served = desk.read("plan.toml");
    let model = served.lines().find(|line| line.starts_with("model")).unwrap();
    desk.write("plan.toml", &served.replace(model, "model = 'model.py'"));
    whyso(&desk, "audit plan.toml --project p").says(2, &["model.py is code"]);
    whyso(&desk, AUDIT).ok();
    assert!(served.starts_with(FILM_PLAN) && desk.table("p", "removals").iter().any(|row| row["status"] == "found"));
    assert_eq!(desk.table("p", "removals"), desk.table("served", "removals"));
    whyso(&desk, "verify p --allow-code").says(0, &["The model confirms all"]);

    for (rows, phrase) in [("[0.0] * 3", "shape (2, 3)"), ("[float('nan')] * 80", "NaN or infinite")] {
        desk.write("model.py", &format!("def score(histories): return [{rows} for _ in histories]"));
        whyso(&desk, AUDIT).says(2, &[phrase]);
    }
}

#[test]
fn answers_in_another_order_go_by_their_index() {
    let (desk, _) = desk_with_function();
    let audited = |rows: &str, project: &str| {
        desk.write(
            "model.py",
            &format!("def score(rows):\n    rows = {rows}\n    return rows.income / (rows.income + 40)"),
        );
        whyso(&desk, &AUDIT.replace("project p", &format!("project {project}"))).ok();
        desk.table(project, "recourses")
    };
    assert_eq!(audited("rows.sort_values('income')", "p"), audited("rows", "q"));
}
