//! Bad input gets one message with its hint, and leaves the project as it was.

use std::fs;

use crate::support::{Desk, FILM_PLAN, MovieLens, Ran};

/// Tries each plan on an existing project and on a new one.
fn refuses(desk: &Desk, plans: &[(String, &[&str])]) {
    desk.audit(&format!("{FILM_PLAN}users = 3\n[faithfulness]"), "old").ok();
    let before = desk.files("old");
    for (plan, phrases) in plans {
        for project in ["old", "new"] {
            let ran = desk.audit(plan, project).says(2, phrases);
            assert_eq!(ran.err.matches("error: ").count(), 1, "{}", ran.err);
        }
        assert!(desk.files("old") == before && !desk.path("new").exists(), "{plan}");
    }
}

#[test]
fn bad_plans_are_refused() {
    let with = |more: &str| format!("{FILM_PLAN}{more}");
    refuses(
        &Desk::with_films(),
        &[
            (with("[faithfulness]\nmetods = []"), &["line 6", "unknown key `metods`", "Did you mean `methods`?"]),
            (with("[faithfulness]\nmethods = ['acent']"), &["unknown value `acent`", "`accent`"]),
            (with("[faithfulness]\nnarrators = ['local']"), &["no narrator called \"local\"", "rules"]),
            (with("[faithfulness]\ntop_k = 0"), &["`top_k` is 0"]),
            (with("users = 'all'\n[faithfulness]"), &["a number of users or a list"]),
            (with("users = ['nobody']\n[faithfulness]"), &["\"nobody\", who is not in ratings.csv"]),
            (with("min_rating = 8\n[faithfulness]"), &["highest rating is 5", "Lower `min_rating`"]),
            (with("model = 'eaze'\n[faithfulness]"), &["Did you mean `ease`?"]),
            (with("model = 'm.onnx'\n[faithfulness]"), &["no id map", "item_ids"]),
            (with("[llm.rules]\nurl = 'http://127.0.0.1:1'\nmodel = 'm'\n[faithfulness]"), &["reserved"]),
            (with("[llm.a]\nurl = 'http://me:pw@127.0.0.1:1'\nmodel = 'm'\n[faithfulness]"), &["holds a password"]),
            (with(""), &["names no check"]),
            ("format = 2\nfuture = true".into(), &["format 2", "newer Whyso"]),
            ("[faithfulness]".into(), &["no [recommender] table"]),
            ("[recommender\n".into(), &["plan.toml, line 1"]),
            (
                "[recommender]\ninteractions = 'gone.csv'\n[faithfulness]".into(),
                &["no file at", "gone.csv", "relative to the plan"],
            ),
        ],
    );
}

#[test]
fn bad_models_are_refused() {
    let Some(data) = MovieLens::with("factors_batch1.onnx") else { return };
    let desk = Desk::with_films();
    fs::write(desk.path("cut.onnx"), &fs::read(&data.model).unwrap()[..9000]).unwrap();
    desk.write("short.txt", "1\n2\n3\n");
    desk.write("foreign.txt", &(0..1956).map(|id| format!("tt{id}\n")).collect::<String>());
    let with = |model: &dyn std::fmt::Debug, ids: &dyn std::fmt::Debug| {
        format!("{FILM_PLAN}model = {model:?}\nitem_ids = {ids:?}\n[faithfulness]")
    };
    refuses(
        &desk,
        &[
            (with(&"cut.onnx", &data.ids), &["cut.onnx"]),
            (with(&"gone.onnx", &data.ids), &["no file at"]),
            (with(&data.model, &"short.txt"), &["short.txt", "1956"]),
            (with(&data.model, &"foreign.txt"), &["knows none of the items", "tt0"]),
            (with(&data.model.with_file_name("user_only.onnx"), &data.ids), &["user"]),
        ],
    );
}

#[test]
fn without_onnx_runtime_the_hint_is_named_and_built_in_models_still_work() {
    let Some(data) = MovieLens::with("vae.onnx") else { return };
    let desk = Desk::with_films();
    desk.write("not-a-library.so", "text");
    let run = |plan: &str, library: &str| {
        desk.write("plan.toml", &format!("{plan}users = 2\n[faithfulness]"));
        Ran::from(
            desk.command(&["audit", "plan.toml", "--project", "p"])
                .env("WHYSO_ONNXRUNTIME", desk.path(library))
                .output()
                .unwrap(),
        )
    };
    for library in ["missing.so", "not-a-library.so"] {
        run(&data.plan(), library).says(2, &["ONNX Runtime", "--fetch-runtime"]);
        assert!(!desk.path("p").exists());
        for doctor in [&["doctor"][..], &["doctor", "--fetch-runtime"]] {
            Ran::from(desk.command(doctor).env("WHYSO_ONNXRUNTIME", desk.path(library)).output().unwrap())
                .says(2, &["or unset it"]);
        }
    }
    run(FILM_PLAN, "missing.so").ok();
}

#[test]
fn newer_and_foreign_projects_are_refused_untouched() {
    let (desk, plan) = (Desk::with_films(), format!("{FILM_PLAN}users = 2\n[faithfulness]"));
    desk.audit(&plan, "p").ok();
    let mut bytes = fs::read(desk.path("p/project.sqlite")).unwrap();
    // SQLite's header holds the user version in bytes 60 to 63.
    bytes[63] = 99;
    for (contents, phrase) in [(bytes, "format 99"), (b"not a database at all, whatever its name".repeat(9), "damaged")]
    {
        fs::write(desk.path("p/project.sqlite"), contents).unwrap();
        let before = desk.files("p");
        desk.audit(&plan, "p").says(2, &[phrase]);
        desk.run(&["export", "p", "findings"]).says(2, &[phrase]);
        assert!(desk.files("p") == before);
    }
}

#[test]
fn wrong_usage_overwrites_nothing() {
    let desk = Desk::with_films();
    desk.audit(&format!("{FILM_PLAN}users = 2\n[faithfulness]"), "p").ok();
    desk.write("kept.csv", "kept");
    desk.run(&["export", "p", "removal", "-o", "kept.csv"]).says(2, &["Did you mean `removals`?"]);
    desk.run(&["export", "nowhere", "findings", "-o", "kept.csv"]).says(2, &["no Whyso project"]);
    desk.run(&["export", "p", "findings", "-o", "p/project.sqlite"]).says(2, &["part of the project"]);
    desk.run(&["export", "p", "findings", "-o", "ratings.csv"]).says(2, &["one of its inputs"]);
    desk.run(&["demo", "."]).says(2, &["already holds other files"]);
    desk.run(&["inspect", "ratings.csv", "--as", "nonsense"]).says(2, &["interactions"]);
    desk.run(&["data", "get", "ml-1m"]).says(2, &["GroupLens", "--accept-terms"]);
    assert_eq!(desk.read("kept.csv"), "kept");
}
