//! The requests behind the screens, on a small project.

use std::{fs, path::Path, time::Duration};

use serde_json::{Value, json};
use whyso_core::{Error, ErrorCode, Seed};
use whyso_engine::Engine;

struct Workbench {
    engine: Engine,
    runtime: tokio::runtime::Runtime,
    folder: tempfile::TempDir,
    project: &'static str,
}

impl Workbench {
    /// An audit of 40 viewers, each fond of one of three genres.
    fn audited() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let work = folder.path().join("work");
        fs::create_dir(&work).unwrap();
        let films = (0..60).map(|film| {
            format!("{film},<b>Film</b> {film} ({}),{}\n", 1950 + film, ["Comedy", "Horror", "War"][film % 3])
        });
        fs::write(work.join("films.csv"), format!("id,title,genres\n{}", films.collect::<String>())).unwrap();
        let liked = |&(user, film): &(u64, u64)| {
            Seed::new(user * 60 + film).number() % 10 < if user % 3 == film % 3 { 5 } else { 1 }
        };
        let pairs = (0..40).flat_map(|user| (0..60).map(move |film| (user, film))).filter(liked);
        fs::write(
            work.join("ratings.csv"),
            format!("user,item\n{}", pairs.map(|(user, film)| format!("{user},{film}\n")).collect::<String>()),
        )
        .unwrap();
        fs::write(
            work.join("plan.toml"),
            "[recommender]\ninteractions = 'ratings.csv'\nitems = 'films.csv'\n[faithfulness]",
        )
        .unwrap();

        let bench = Self {
            engine: Engine::new(),
            runtime: tokio::runtime::Runtime::new().unwrap(),
            folder,
            project: "work/project",
        };
        let id = bench.ask("Audit", json!({ "plan_file": work.join("plan.toml") }))["id"].clone();
        let state =
            || bench.runtime.block_on(bench.engine.call(json!({ "type": "JobState", "args": { "id": id } }))).unwrap();
        while state()["end"].is_null() {
            std::thread::sleep(Duration::from_millis(10));
        }
        assert_eq!(state()["end"]["kind"], "audited");
        bench
    }

    fn try_ask(&self, request: &str, mut args: Value) -> Result<Value, Error> {
        args["project"] = json!(self.folder.path().join(self.project));
        self.runtime.block_on(self.engine.call(json!({ "type": request, "args": args })))
    }

    fn ask(&self, request: &str, args: Value) -> Value {
        self.try_ask(request, args).unwrap()
    }

    fn cases(&self, query: &Value) -> Value {
        self.ask("Cases", json!({ "query": query, "offset": 0, "limit": 100 }))
    }

    fn move_folder(&self, from: &str, to: &str) {
        let place = |name: &str| self.folder.path().join(Path::new(name));
        fs::rename(place(from), place(to)).unwrap();
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn query(search: &str, sort: Value, filters: Value) -> Value {
    json!({ "check": "faithfulness", "lens": { "method": "accent" }, "search": search, "sort": sort, "filters": filters })
}

#[test]
fn an_edit_agrees_with_the_stored_set_and_can_be_narrated() {
    let bench = Workbench::audited();
    let case = bench.ask("FaithfulnessCase", json!({ "case": "7" }));
    let (set, edit) =
        (&case["removals"][0], |removed: &[Value]| json!({ "case": "7", "removed": removed, "added": [] }));
    let removed = list(&set["removed"]);
    let untouched = bench.ask("WhatIf", edit(&[]));
    assert_eq!(
        list(&untouched["picks"])[..5].iter().map(|pick| &pick["item"]).collect::<Vec<_>>(),
        list(&case["top"]).iter().collect::<Vec<_>>()
    );
    let after = bench.ask("WhatIf", edit(removed));
    assert_eq!(after["target_rank"], set["rank_after"]);
    assert!(
        bench.ask("WhatIf", edit(&removed[1..]))["target_rank"].as_u64().unwrap() <= 5,
        "a least set has nothing to spare"
    );
    assert_eq!(list(&bench.ask("Effects", json!({ "case": "7" }))).len(), list(&case["history"]).len());

    let mut rewrite = edit(removed);
    rewrite["narrator"] = "rules".into();
    let rewritten = bench.ask("Rewrite", rewrite);
    assert_eq!(rewritten["target"], after["picks"][0]["item"]);
    assert!(rewritten["text"].as_str().unwrap().starts_with("Because you watched"), "{rewritten}");
    assert_eq!(bench.ask("FaithfulnessCase", json!({ "case": "7" })), case);
    assert_eq!(bench.try_ask("WhatIf", edit(&["no such film".into()])).unwrap_err().code, ErrorCode::NotFound);
}

#[test]
fn cases_are_searched_sorted_and_filtered() {
    let bench = Workbench::audited();
    let sizes =
        |page: &Value| list(&page["rows"]).iter().map(|row| row["cells"][0]["value"].as_f64()).collect::<Vec<_>>();
    let mut expected = sizes(&bench.cases(&query("", Value::Null, json!([]))));
    expected.sort_by(|a, b| b.partial_cmp(a).unwrap());
    let by_size = query("", json!({ "by": "size", "descending": true }), json!([]));
    let sorted = bench.cases(&by_size);
    assert_eq!(sizes(&sorted), expected);

    let place = bench.ask("CasePlace", json!({ "query": by_size, "case": sorted["rows"][1]["case"] }));
    assert_eq!(
        [&place["position"], &place["previous"], &place["next"]],
        [&json!(1), &sorted["rows"][0]["case"], &sorted["rows"][2]["case"]]
    );
    let small =
        bench.cases(&query("", Value::Null, json!([{ "kind": "range", "metric": "size", "min": null, "max": 5 }])));
    assert_eq!(small["matching"], expected.iter().flatten().filter(|&&size| size <= 5.0).count());
    let horror = list(&sorted["rows"])
        .iter()
        .filter(|row| row["text"].as_str().is_some_and(|text| text.contains("horror")))
        .count();
    assert!(horror > 0 && bench.cases(&query("HORROR film", Value::Null, json!([])))["matching"] == horror);
}

#[test]
fn each_bar_of_a_histogram_leads_to_just_its_cases() {
    let bench = Workbench::audited();
    let page = bench.ask("Findings", json!({ "check": "faithfulness" }));
    let histograms: Vec<&Value> = list(&page["sections"][1]["blocks"])
        .iter()
        .filter(|block| block["title"].as_str().is_some_and(|title| title.starts_with("How")))
        .collect();
    assert_eq!(histograms.len(), 2);
    for block in histograms {
        for mark in list(&block["chart"]["marks"]) {
            let link = &block["links"][mark["id"].as_u64().unwrap() as usize];
            let cases = if link.is_null() { json!(0) } else { bench.cases(link)["matching"].clone() };
            assert!(mark["tooltip"].as_str().unwrap().contains(&format!(": {cases} of")), "{mark}");
        }
    }
}

#[test]
fn swapping_the_reference_turns_a_paired_difference_round() {
    let bench = Workbench::audited();
    let size_against = |reference: &str| {
        let comparison = bench
            .ask("Compare", json!({ "check": "faithfulness", "role": "method", "reference": reference, "lens": {} }));
        comparison["page"]["sections"][0]["blocks"][0]["rows"][0]["figures"][0]["summary"]["estimate"].as_f64().unwrap()
    };
    assert!(size_against("smallest") > 0.0);
    assert_eq!(size_against("smallest"), -size_against("accent"));
}

#[test]
fn a_project_moved_with_its_files_still_edits_and_without_them_still_browses() {
    let mut bench = Workbench::audited();
    let edit = json!({ "case": "7", "removed": [], "added": [] });
    let (case, picks) = (bench.ask("FaithfulnessCase", json!({ "case": "7" })), bench.ask("WhatIf", edit.clone()));
    bench.move_folder("work", "moved");
    bench.project = "moved/project";
    assert_eq!(bench.ask("WhatIf", edit.clone()), picks);

    bench.engine = Engine::new();
    fs::write(bench.folder.path().join("moved/ratings.csv"), "user,item\n7,1\n7,2\n").unwrap();
    assert!(bench.try_ask("WhatIf", edit.clone()).unwrap_err().message.contains("ratings.csv has changed"));
    bench.move_folder("moved/project", "alone");
    bench.project = "alone";
    assert_eq!(bench.ask("FaithfulnessCase", json!({ "case": "7" })), case);
    assert_eq!(bench.try_ask("WhatIf", edit).unwrap_err().code, ErrorCode::MissingFile);
}
