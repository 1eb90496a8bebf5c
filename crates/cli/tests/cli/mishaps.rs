//! A disk that fills, a folder that can't be written to, and a server that dies.

use std::sync::{
    Arc,
    atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
};

use serde_json::json;

use crate::{
    server::Server,
    support::{Desk, FILM_PLAN},
};

#[test]
fn a_server_that_dies_in_mid_run_loses_no_call() {
    let (alive, calls) = (Arc::new(AtomicBool::new(false)), AtomicUsize::new(0));
    let revived = alive.clone();
    let server = Server::start(move |request| {
        // A handler that panics drops its connection, as a killed server does.
        if calls.fetch_add(1, Relaxed) >= 9 && !revived.load(Relaxed) {
            std::panic::resume_unwind(Box::new(()));
        }
        let text = format!("Because you watched films from {}", 1960 + request["messages"].to_string().len() % 50);
        (200, json!({ "choices": [{ "message": { "content": text }, "finish_reason": "stop" }] }))
    });
    let llm = format!("[llm.local]\nurl = '{}/v1'\nmodel = 'any'\nretries = 0", server.url);
    let plan = format!("{FILM_PLAN}users = 12\n{llm}\n[faithfulness]\nmethods = ['accent']\nnarrators = ['local']");
    let desk = Desk::with_films();
    desk.audit(&plan, "p").says(4, &["broke off the connection", "finished calls are kept"]);
    assert_eq!(desk.table("p", "calls").len(), 9);
    alive.store(true, Relaxed);
    let before = server.calls();
    desk.audit(&plan, "p").ok();
    assert_eq!(server.calls() - before + 9, desk.table("p", "calls").len());
    desk.audit(&plan, "unbroken").ok();
    assert_eq!(desk.exports("p"), desk.exports("unbroken"));
}

#[cfg(target_os = "linux")]
mod disks {
    use std::{
        fs::{self, Permissions},
        os::unix::fs::PermissionsExt,
        process::Command,
    };

    use crate::support::{Desk, FILM_PLAN, Ran};

    /// The superuser has to give up the right to write anywhere.
    const BOUND: &str =
        "[ $(id -u) = 0 ] && bound='setpriv --bounding-set=-dac_override --inh-caps=-dac_override'; exec $bound";

    fn set_mode(path: &std::path::Path, mode: u32) {
        fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
    }

    /// Runs `whyso` at the end of a shell's command line.
    fn run_under(desk: &Desk, start: &str, args: &[&str]) -> Ran {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("{start} \"$0\" \"$@\""), env!("CARGO_BIN_EXE_whyso")]).args(args);
        shell.current_dir(desk.path("")).env("WHYSO_HOME", desk.path("home")).output().unwrap().into()
    }

    /// A limit on the size of files stands in for the disk's: writes past it fail in the same way.
    #[test]
    fn a_full_disk_loses_no_case_and_spoils_no_export() {
        let desk = Desk::with_films();
        desk.audit(&format!("{FILM_PLAN}[faithfulness]\nmethods = ['smallest', 'accent']"), "unbroken").ok();
        let with_room = |kibibytes: usize, args: &[&str]| {
            run_under(&desk, &format!("trap '' XFSZ; ulimit -f {}; exec", 2 * kibibytes), args)
        };
        let (audit, mut kept) = (["audit", "plan.toml", "--project", "p"], 0);
        with_room(4, &audit).says(1, &["could not be written", "disk has room"]);
        for room in (100..).step_by(100) {
            with_room(room, &audit).says(1, &["could not be written", "Finished cases are kept"]);
            kept = desk.run(&["export", "p", "removals"]).rows().len();
            if kept > 0 {
                break;
            }
        }
        assert!(kept < desk.table("unbroken", "removals").len());
        desk.run(&audit).says(0, &["Resuming faithfulness"]);
        assert_eq!(desk.exports("p"), desk.exports("unbroken"));

        desk.write("rows.jsonl", "earlier");
        with_room(40, &["export", "p", "observations", "-o", "rows.jsonl"]).says(1, &["disk has room"]);
        assert_eq!(desk.read("rows.jsonl"), "earlier");
    }

    #[test]
    fn under_a_cap_on_memory_a_large_model_is_refused_and_a_small_one_runs() {
        let desk = Desk::with_films();
        let rows = (0..60_000).map(|at| format!("{},{}\n", at % 1999, at % 30_000));
        desk.write("wide.csv", &format!("user,item\n{}", rows.collect::<String>()));
        for cap in ["-v", "-d"] {
            let capped = |plan: &str| {
                desk.write("plan.toml", plan);
                let start = format!(
                    "ulimit {cap} 3000000; RAYON_NUM_THREADS=2 TOKIO_WORKER_THREADS=2 POLARS_MAX_THREADS=2 exec"
                );
                run_under(&desk, &start, &["audit", "plan.toml", "--project", "p"])
            };
            for model in ["'ease'", "'vae'\nvae = { hidden = 4096 }"] {
                capped(&format!("[recommender]\ninteractions = 'wide.csv'\nmodel = {model}\n[faithfulness]"))
                    .says(2, &["of memory", "min_item_users"]);
            }
            capped(&format!("{FILM_PLAN}users = 5\n[faithfulness]")).ok();
            capped("[recommender]\ninteractions = 'wide.csv'\nmodel = 'item-knn'\nusers = 5\n[faithfulness]").ok();
        }
    }

    #[test]
    fn a_project_in_a_read_only_folder_is_read_and_left_as_it_is() {
        let (desk, project) = (Desk::with_films(), "100% ré?ad #only");
        desk.audit(&format!("{FILM_PLAN}users = 5\n[faithfulness]"), project).ok();
        let (findings, files) = (desk.table(project, "findings"), desk.files(project));
        files.keys().for_each(|file| set_mode(file, 0o444));
        set_mode(&desk.path(project), 0o555);
        assert_eq!(run_under(&desk, BOUND, &["export", project, "findings"]).ok().rows(), findings);
        run_under(&desk, BOUND, &["audit", "plan.toml", "--project", project]).says(1, &["you may write there"]);
        assert_eq!(desk.files(project), files);
        set_mode(&desk.path(project), 0o755);
    }

    #[test]
    fn a_read_only_project_of_format_1_reads_and_verifies_as_a_migrated_one() {
        let desk = crate::formats::of_format(1);
        desk.copy("project", "migrated");
        let files = desk.files("project");
        files.keys().for_each(|file| set_mode(file, 0o444));
        set_mode(&desk.path("project"), 0o555);
        let run = |args: &[&str]| run_under(&desk, BOUND, args);
        for table in ["findings", "verdicts", "narratives"] {
            assert_eq!(run(&["export", "project", table]).ok().rows(), desk.table("migrated", table));
        }
        assert_eq!(run(&["verify", "project"]).ok().out, desk.run(&["verify", "migrated"]).ok().out);
        run(&["report", "project", "-o", "report.html"]).ok();
        run(&["review", "project", "faithfulness", "4", "--flag", "--by", "Ana", "--reason", "Odd"])
            .says(1, &["you may write there"]);
        assert_eq!(desk.files("project"), files);
        set_mode(&desk.path("project"), 0o755);
    }

    /// A link where the shared memory's file should be stands in for a disk that can't share it.
    #[test]
    fn where_a_write_ahead_log_cannot_work_the_project_does_without() {
        let desk = Desk::with_films();
        let plan = |users: u32| format!("{FILM_PLAN}users = {users}\n[faithfulness]\n[groups]\nby = ['history']");
        desk.audit(&plan(5), "moved").ok();
        desk.audit(&plan(8), "local").ok();
        fs::create_dir(desk.path("new")).unwrap();
        for project in ["new", "moved"] {
            std::os::unix::fs::symlink("nowhere/at-all", desk.path(project).join("project.sqlite-shm")).unwrap();
            desk.audit(&plan(8), project).ok();
            assert_eq!(desk.exports(project), desk.exports("local"));
            let user = desk.table(project, "removals")[0]["user"].as_str().unwrap().to_owned();
            desk.run(&["review", project, "faithfulness", &user, "--flag", "--by", "Ana", "--reason", "Odd"]).ok();
            desk.run(&["verify", project]).says(0, &["The model confirms all"]);
        }
        // The header's byte 18 is 2 with a log, and 1 without.
        let mode = |project: &str| fs::read(desk.path(project).join("project.sqlite")).unwrap()[18];
        assert_eq!([mode("local"), mode("new"), mode("moved")], [2, 1, 1]);
    }
}
