//! However a run goes, it ends with the same results, and nothing done is lost.

use std::{
    fs,
    process::{Child, Stdio},
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering},
    },
    thread::sleep,
    time::Duration,
};

use serde_json::json;

use crate::{
    server::Server,
    support::{Desk, FILM_PLAN, Ran},
};

#[test]
fn threads_and_other_users_change_no_result() {
    let desk = Desk::with_films();
    let plan = |users: &str| format!("{FILM_PLAN}{users}\n[faithfulness]\nmethods = ['smallest', 'lime', 'shap']");
    desk.write("plan.toml", &plan("users = 20"));
    for threads in ["1", "5"] {
        Ran::from(
            desk.command(&["audit", "plan.toml", "--project", threads])
                .env("RAYON_NUM_THREADS", threads)
                .output()
                .unwrap(),
        )
        .ok();
    }
    assert_eq!(desk.exports("1"), desk.exports("5"));
    desk.audit(&plan("users = 6"), "few").ok();
    let many = desk.table("1", "observations");
    assert!(desk.table("few", "observations").iter().all(|row| many.contains(row)));
}

/// Starts an audit whose narrator stalls after 40 calls until it is released, and waits for that.
fn stalled_audit(desk: &Desk) -> (Server, Child, Arc<AtomicBool>) {
    let (released, calls) = (Arc::new(AtomicBool::new(false)), AtomicUsize::new(0));
    let gate = released.clone();
    let server = Server::start(move |request| {
        let stalls = calls.fetch_add(1, Ordering::Relaxed) >= 40;
        (0..3000)
            .take_while(|_| stalls && !gate.load(Ordering::Relaxed))
            .for_each(|_| sleep(Duration::from_millis(20)));
        (
            200,
            json!({ "text": format!("Because you watched films from {}", 1960 + request["causes"].as_array().unwrap().len()) }),
        )
    });
    desk.write(
        "plan.toml",
        &format!(
            "{FILM_PLAN}[narrator.shop]\nurl = '{}'\n[faithfulness]\nmethods = ['accent']\nnarrators = ['shop']",
            server.url
        ),
    );
    let child = desk
        .command(&["audit", "plan.toml", "--project", "p"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let some_stored = || server.calls() > 40 && !desk.run(&["export", "p", "removals"]).out.is_empty();
    assert!((0..3000).inspect(|_| sleep(Duration::from_millis(20))).any(|_| some_stored()));
    (server, child, released)
}

fn resumes_to_an_unbroken_run_s_results(desk: &Desk) {
    desk.run(&["export", "p", "findings"]).says(0, &["is not finished"]);
    desk.run(&["audit", "plan.toml", "--project", "p"]).says(0, &["Resuming faithfulness"]);
    desk.run(&["audit", "plan.toml", "--project", "unbroken"]).ok();
    assert_eq!(desk.exports("p"), desk.exports("unbroken"));
}

#[test]
fn a_killed_audit_resumes_and_a_second_one_must_wait() {
    let desk = Desk::with_films();
    let (_server, mut child, released) = stalled_audit(&desk);
    desk.run(&["audit", "plan.toml", "--project", "p"]).says(1, &["Another Whyso is running an audit"]);
    child.kill().unwrap();
    child.wait().unwrap();
    released.store(true, Ordering::Relaxed);
    resumes_to_an_unbroken_run_s_results(&desk);
}

#[cfg(unix)]
#[test]
fn an_interrupted_audit_pauses_and_resumes() {
    let desk = Desk::with_films();
    let (_server, child, released) = stalled_audit(&desk);
    assert!(
        std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success()
    );
    Ran::from(child.wait_with_output().unwrap()).says(4, &["paused"]);
    released.store(true, Ordering::Relaxed);
    resumes_to_an_unbroken_run_s_results(&desk);
}

#[test]
fn a_changed_input_is_noticed_and_the_earlier_cases_are_kept() {
    let (desk, plan) = (Desk::with_films(), format!("{FILM_PLAN}users = 10\n[faithfulness]"));
    desk.audit(&plan, "p").ok();
    let (before, ratings) = (desk.exports("p"), desk.read("ratings.csv"));
    desk.write("ratings.csv", &ratings[..ratings.len() / 2].rsplit_once('\n').unwrap().0.replace(",5,", ",4,"));
    desk.audit(&plan, "p").says(0, &["ratings.csv changed since the last run"]);
    assert_ne!(desk.exports("p"), before);
    desk.write("ratings.csv", &ratings);
    desk.audit(&plan, "p").says(0, &["already finished"]);
    assert_eq!(desk.exports("p"), before);
}

#[test]
fn an_input_that_changes_while_it_is_read_is_refused() {
    let desk = Desk::with_films();
    let (path, longer) = (desk.path("ratings.csv"), desk.read("ratings.csv") + "0,1,5,7\n");
    let server = Server::start(move |_| {
        fs::write(&path, &longer).unwrap();
        (200, json!({ "scores": [[0.1, 0.2, 0.3]] }))
    });
    desk.write("ids.txt", "0\n1\n2\n");
    let plan = format!("{FILM_PLAN}model = '{}'\nitem_ids = 'ids.txt'\n[faithfulness]", server.url);
    desk.audit(&plan, "p").says(2, &["ratings.csv changed while it was being read"]);
    assert!(!desk.path("p").exists());
}

#[test]
fn a_moved_project_exports_without_its_inputs() {
    let desk = Desk::with_films();
    desk.audit(&format!("{FILM_PLAN}users = 5\n[faithfulness]"), "p").ok();
    let before = desk.exports("p");
    fs::rename(desk.path("p"), desk.path("elsewhere")).unwrap();
    fs::remove_file(desk.path("ratings.csv")).unwrap();
    assert_eq!(desk.exports("elsewhere"), before);
}
