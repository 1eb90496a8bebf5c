//! Kills at random moments, in every check, change nothing that is exported.

use std::{collections::BTreeMap, process::Stdio, thread::sleep, time::Duration};

use rusqlite::{Connection, OpenFlags};
use whyso_core::Seed;

use crate::{
    five::{self, CHECKS, every_table},
    support::Desk,
};

const KILLS_A_CHECK: u64 = 4;

/// The position in [`CHECKS`] of the check that is being worked on, and its stored cases.
fn place(desk: &Desk, project: &str) -> (usize, u32) {
    let query = "SELECT seq, (SELECT count(*) FROM cases WHERE cases.part = id) FROM run_parts JOIN parts ON id = part
                 WHERE findings IS NULL ORDER BY seq";
    let read = || {
        let path = desk.path(project).join("project.sqlite");
        let database = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        let parts: u32 = database.query_row("SELECT count(*) FROM parts", [], |row| row.get(0))?;
        let first = database.query_row(query, [], |row| Ok((row.get::<_, u32>(0)? as usize, row.get(1)?)));
        Ok::<_, rusqlite::Error>(first.unwrap_or((parts as usize, 0)))
    };
    read().unwrap_or_default()
}

#[test]
fn twenty_kills_across_all_checks_end_in_an_unbroken_run_s_exports() {
    let desk = five::desk();
    desk.run(&["audit", "plan.toml", "--project", "unbroken"]).ok();
    let unbroken = every_table(&desk, "unbroken");
    let (mut kills, mut dice) = (BTreeMap::<usize, u64>::new(), (0..).map(|turn| Seed::new(turn).number()));
    let wanting = |kills: &BTreeMap<_, _>, from| (from..CHECKS.len()).find(|at| kills.get(at) < Some(&KILLS_A_CHECK));

    // A quick check can end before it has had its kills, so there may be several projects.
    for project in (0..30).map(|round| format!("killed-{round}")) {
        while let Some(check) = wanting(&kills, place(&desk, &project).0) {
            let (before, roll) = (place(&desk, &project), dice.next().unwrap());
            let mut audit = desk.command(&["audit", "plan.toml", "--project", &project]);
            let mut audit = audit.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
            // Mostly while cases are being stored; otherwise while starting or preparing.
            let wanted = if roll % 3 == 0 { (check, 0) } else { (before.0, before.1 + 1).max((check, 1)) };
            while place(&desk, &project) < wanted && audit.try_wait().unwrap().is_none() {
                sleep(Duration::from_millis(1));
            }
            sleep(Duration::from_micros(roll % if roll % 3 == 0 { 80_000 } else { 3_000 }));
            audit.kill().unwrap();
            match audit.wait().unwrap().code() {
                Some(0) => break,
                Some(2 | 4) => panic!("the audit failed by itself"),
                _ => *kills.entry(place(&desk, &project).0).or_default() += 1,
            }
            assert!(place(&desk, &project) >= before, "stored cases were lost");
        }
        desk.run(&["audit", "plan.toml", "--project", &project]).ok();
        assert_eq!(every_table(&desk, &project), unbroken);
        if wanting(&kills, 0).is_none() {
            return;
        }
    }
    panic!("too few kills landed in some check: {kills:?}");
}
