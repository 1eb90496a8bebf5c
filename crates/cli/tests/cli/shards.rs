//! Shards merge to exactly what one process makes, and anything but a whole set is refused.

use std::{
    fs,
    io::{BufRead, BufReader},
    process::{Command, Stdio},
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    },
    thread::sleep,
    time::{Duration, Instant},
};

use serde_json::json;

use crate::{
    five::{self, every_table},
    server::Server,
    support::{Desk, FILM_PLAN, Ran},
};

/// Runs all shards of plan.toml at once, into `under`/0 and so on, and gives their folders.
fn run_shards(desk: &Desk, under: &str, count: usize) -> Vec<String> {
    let folders: Vec<_> = (0..count).map(|index| format!("{under}/{index}")).collect();
    let start = |(index, folder): (usize, &String)| {
        let mut shard = desk.command(&["audit", "plan.toml", "--project", folder, "--shard"]);
        shard.arg(format!("{index}/{count}")).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    };
    for shard in folders.iter().enumerate().map(start).collect::<Vec<_>>() {
        Ran::from(shard.wait_with_output().unwrap()).says(0, &["is done"]);
    }
    folders
}

fn merge(desk: &Desk, project: &str, shards: &[impl AsRef<str>]) -> Ran {
    desk.run(&["merge", project].into_iter().chain(shards.iter().map(AsRef::as_ref)).collect::<Vec<_>>())
}

#[test]
fn all_five_checks_merge_to_an_unsharded_run_s_exports() {
    let desk = five::desk();
    desk.run(&["audit", "plan.toml", "--project", "whole"]).ok();
    let mut shards = run_shards(&desk, "shards", 3);
    for check in five::CHECKS {
        let holds_some = |shard: &&String| desk.table(shard, "observations").iter().any(|row| row["check"] == check);
        assert!(shards.iter().filter(holds_some).count() > 1, "{check} was not split");
    }
    shards.reverse();
    merge(&desk, "merged", &shards).ok();
    assert_eq!(every_table(&desk, "merged"), every_table(&desk, "whole"));

    // The project stands alone, and merging or auditing again adds nothing.
    merge(&desk, "merged", &shards).ok();
    fs::remove_dir_all(desk.path("shards")).unwrap();
    desk.run(&["audit", "plan.toml", "--project", "merged"]).says(0, &["already finished"]);
    desk.run(&["verify", "merged"]).ok();
    assert_eq!(every_table(&desk, "merged"), every_table(&desk, "whole"));
}

#[test]
fn more_shards_than_cases_are_no_trouble() {
    let desk = Desk::with_films();
    desk.audit(&format!("{FILM_PLAN}users = 2\n[faithfulness]"), "whole").ok();
    merge(&desk, "merged", &run_shards(&desk, "shards", 5)).ok();
    assert_eq!(desk.exports("merged"), desk.exports("whole"));
}

#[test]
fn anything_but_a_whole_set_is_refused_and_nothing_is_written() {
    let (desk, plan) = (Desk::with_films(), format!("{FILM_PLAN}users = 9\n[faithfulness]"));
    let shard = |folder: &str, shard: &str| desk.run(&["audit", "plan.toml", "--project", folder, "--shard", shard]);
    desk.audit(&plan, "whole").ok();
    run_shards(&desk, "s", 3);
    shard("twin", "1/3").ok();
    shard("half", "1/2").ok();
    desk.write("plan.toml", &plan.replace("seed = 3", "seed = 4"));
    shard("reseeded", "2/3").ok();
    desk.write("plan.toml", &plan);
    desk.write("ratings.csv", &(desk.read("ratings.csv") + "0,1,5,7\n"));
    shard("edited", "2/3").ok();

    for (shards, says) in [
        (&["s/1"][..], "missing: 0,2"),
        (&["s/0", "s/1", "s/2", "twin"], "Shard 1/3 is given twice"),
        (&["s/0", "s/0", "s/2"], "Shard 0/3 is given twice"),
        (&["s/0", "half", "s/2"], "another split"),
        (&["s/0", "s/1", "reseeded"], "their plans or versions differ"),
        (&["s/0", "s/1", "edited"], "different ratings.csv"),
        (&["s/0", "s/1", "whole"], "whole holds no shard"),
    ] {
        merge(&desk, "p", shards).says(2, &[says]);
    }
    let open = |folder: &str| rusqlite::Connection::open(desk.path(folder).join("project.sqlite")).unwrap();
    for folder in ["whole", "s/0", "s/2"] {
        let seal = whyso_core::Fingerprint::new("shelved").with_json(&["key", "a model", folder]).finish();
        open(folder).execute("INSERT INTO shelf VALUES ('key', 'a model', ?1, ?2)", [folder, &seal[..32]]).unwrap();
    }
    merge(&desk, "whole", &["s/0", "s/1", "s/2"]).says(2, &["each made their own", "new project"]);
    let database = open("s/2");
    merge(&desk, "p", &["s/0", "s/1", "s/2"]).says(2, &["each made their own"]);
    database
        .execute_batch("DELETE FROM shelf; DELETE FROM records; DELETE FROM observations; DELETE FROM cases")
        .unwrap();
    merge(&desk, "p", &["s/0", "s/1", "s/2"]).says(2, &["Shard 2/3", "has been altered"]);
    assert!(!desk.path("p").exists());

    merge(&desk, "s/0", &["s/1", "s/2"]).says(2, &["Name the project first"]);
    shard("s/0", "1/3").says(2, &["holds shard 0/3"]);
    shard("whole", "0/3").says(2, &["holds a whole project"]);
    desk.run(&["audit", "plan.toml", "--project", "s/0"]).says(2, &["--shard 0/3"]);
    shard("p", "3/3").says(2, &["count from 0"]);
    shard("p", "one").says(2, &["I/N"]);
}

fn narrating(server: &Server, keys: &str) -> String {
    let llm = format!("[llm.local]\nurl = '{}/v1'\nmodel = 'm'\n{keys}", server.url);
    format!("{FILM_PLAN}users = 16\n{llm}\n[faithfulness]\nmethods = ['accent']\nnarrators = ['local']")
}

fn saying(text: &str) -> (u16, serde_json::Value) {
    (200, json!({ "choices": [{ "message": { "content": text }, "finish_reason": "stop" }] }))
}

#[test]
fn caps_and_rates_are_divided_and_a_paused_shard_is_not_merged() {
    let times = Arc::<Mutex<Vec<Instant>>>::default();
    let log = times.clone();
    let server = Server::start(move |_| {
        log.lock().unwrap().push(Instant::now());
        saying("Because you watched Western films")
    });
    let desk = Desk::with_films();
    let shard = |index: &str| desk.run(&["audit", "plan.toml", "--project", index, "--shard", &format!("{index}/2")]);
    desk.write("plan.toml", &narrating(&server, "requests_per_minute = 600\n[limits]\ncalls = 7"));
    let started = Instant::now();
    shard("0").says(4, &["cap on calls"]);
    assert_eq!(server.calls(), 4);
    // Half of ten a second. A slow machine can only widen this.
    assert!(times.lock().unwrap()[3].duration_since(started).as_millis() >= 600);
    shard("1").says(4, &["cap on calls"]);
    assert_eq!(server.calls(), 7);
    merge(&desk, "p", &["0", "1"]).says(2, &["Shard 0/2, in 0, is not finished"]);

    // Limits change no result, so shards that ran under different ones are of one audit.
    desk.write("plan.toml", &narrating(&server, "concurrency = 2"));
    shard("0").ok();
    desk.write("plan.toml", &narrating(&server, ""));
    shard("1").ok();
    merge(&desk, "p", &["0", "1"]).ok();
    desk.run(&["audit", "plan.toml", "--project", "whole"]).ok();
    assert_eq!(desk.exports("p"), desk.exports("whole"));
    assert_eq!(desk.table("p", "calls").len(), desk.table("whole", "calls").len());
}

fn at_random(request: &serde_json::Value) -> (u16, serde_json::Value) {
    saying(["A", "B"][whyso_core::Seed::new(0).child(request.to_string()).number() as usize % 2])
}

#[test]
fn a_cost_model_is_learned_once_for_all_shards() {
    let server = Server::start(at_random);
    let desk = five::desk();
    let llm = format!("[llm.judge]\nurl = '{}/v1'\nmodel = 'm'\n", server.url);
    let learning = "judge = 'judge'\nreasoning = false\npairs = 30\ncosts = ['additive']\n";
    desk.audit(
        &format!("{llm}{}", five::RECOURSE.replacen("[recourse]\n", &format!("[recourse]\n{learning}"), 1)),
        "whole",
    )
    .ok();
    let once = server.calls();
    merge(&desk, "merged", &run_shards(&desk, "shards", 3)).ok();
    assert!(once > 30 && server.calls() == 2 * once, "{once} calls, then {}", server.calls());
    assert_eq!(desk.table("merged", "recourses"), desk.table("whole", "recourses"));

    // Neither shard's half of the cap is enough, so the second goes on from where the first paused.
    desk.write("plan.toml", &format!("{}[limits]\ncalls = {}", desk.read("plan.toml"), once + 10));
    let shard = |at: &str| {
        desk.run(&["audit", "plan.toml", "--project", &format!("capped/{at}"), "--shard", &format!("{at}/2")])
    };
    shard("0").says(4, &["cap on calls"]);
    shard("1").ok();
    shard("0").ok();
    assert_eq!(server.calls(), 3 * once);
}

#[cfg(unix)]
#[test]
fn a_shard_that_waits_for_another_says_so_and_can_be_paused() {
    let desk = five::desk();
    desk.write("plan.toml", five::RECOURSE);
    run_shards(&desk, "s", 1);
    fs::remove_dir_all(desk.path("s/0")).unwrap();
    let shared = desk.files("s/.whyso-shared").into_keys().map(|path| fs::File::open(path).unwrap());
    let _held: Vec<_> = shared.inspect(|file| file.lock().unwrap()).collect();
    let mut shard = desk.command(&["audit", "plan.toml", "--project", "s/0", "--shard", "0/1"]);
    let mut shard = shard.stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(shard.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.any(|line| line.starts_with("Waiting for the shard")));
    assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", shard.id())]).status().unwrap().success());
    assert!(lines.any(|line| line.starts_with("paused:")));
    assert_eq!(shard.wait().unwrap().code(), Some(4));
}

#[test]
fn the_calls_behind_a_cost_model_outlive_a_killed_shard() {
    let (asked, released) = (AtomicUsize::new(0), Arc::new(AtomicBool::new(false)));
    let gate = released.clone();
    let server = Server::start(move |request| {
        let stalls = asked.fetch_add(1, Relaxed) >= 20;
        (0..3000).take_while(|_| stalls && !gate.load(Relaxed)).for_each(|_| sleep(Duration::from_millis(20)));
        at_random(request)
    });
    let desk = five::desk();
    let llm = format!("[llm.judge]\nurl = '{}/v1'\nmodel = 'm'\n", server.url);
    desk.write("plan.toml", &format!("{}judge = 'judge'\npairs = 30\ncosts = ['additive']\n{llm}", five::RECOURSE));
    let mut first = desk.command(&["audit", "plan.toml", "--project", "s/0", "--shard", "0/2"]).spawn().unwrap();
    let logged = || {
        let logs = desk.files("s/.whyso-shared").into_values();
        logs.map(|bytes| bytes.iter().filter(|&&byte| byte == b'\n').count()).sum::<usize>() >= 20
    };
    let was_logged = (0..500).inspect(|_| sleep(Duration::from_millis(100))).any(|_| logged());
    first.kill().and_then(|()| first.wait()).unwrap();
    released.store(true, Relaxed);
    assert!(was_logged);
    desk.run(&["audit", "plan.toml", "--project", "s/1", "--shard", "1/2"]).says(0, &["reused 20 stored replies"]);
}

/// With stand-ins for Slurm's commands, which take jobs and run none.
#[cfg(unix)]
#[test]
fn slurm_s_shards_reuse_the_project_s_calls_and_their_logs_are_quoted() {
    use std::os::unix::fs::symlink;
    let (desk, server) = (Desk::with_films(), Server::start(|_| saying("Because you watched Western films")));
    desk.audit(&narrating(&server, "[limits]\ncalls = 7"), "p").says(4, &["cap on calls"]);
    desk.audit(&narrating(&server, ""), "whole").ok();
    let whole = server.calls() - 7;

    let script = "mkdir bin; printf '#!/bin/sh\necho \"$@\" >> asked' > bin/squeue; \
                  printf '#!/bin/sh\necho 1' > bin/sbatch; chmod +x bin/*";
    assert!(Command::new("sh").args(["-c", script]).current_dir(desk.path(".")).status().unwrap().success());
    let slurm = |project: &str, options: &[&str]| {
        let mut command = desk.command(&["audit", "plan.toml", "--project", project, "--slurm", "--shards", "1", "--"]);
        Ran::from(command.args(options).env("PATH", desk.path("bin")).output().unwrap())
    };
    slurm("p", &["--clusters=other"]).says(2, &["SLURM_CLUSTERS"]);
    slurm("p", &[]).says(4, &["Submitted shard 0 of 1", "it gave no reason"]);
    desk.write("p/shards/logs/0.log", "Reading the data\nerror: ratings.csv is missing.\nCheck the path.\n");
    symlink(desk.path("p"), desk.path("link")).unwrap();
    slurm("link", &[]).says(4, &["ends: error: ratings.csv is missing. Check the path."]);
    let asked = desk.read("asked");
    assert!(asked.lines().all(|line| Some(line) == asked.lines().next()), "one project has one job name: {asked}");

    let before = server.calls();
    merge(&desk, "p", &run_shards(&desk, "p/shards", 1)).ok();
    assert_eq!(server.calls() - before, whole - 7);
    assert_eq!(desk.exports("p"), desk.exports("whole"));
}

#[test]
fn without_slurm_it_says_so() {
    let desk = Desk::with_films();
    desk.write("plan.toml", &format!("{FILM_PLAN}[faithfulness]"));
    let mut command = desk.command(&["audit", "plan.toml", "--project", "p", "--slurm"]);
    Ran::from(command.env("PATH", desk.path("nothing")).output().unwrap()).says(2, &["not on the PATH", "--shard I/N"]);
    assert!(!desk.path("p").exists());
}
