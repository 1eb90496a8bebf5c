//! Whatever a command is told to write, it spares projects, inputs and plans.

use std::fs;

use crate::support::{Desk, FILM_PLAN, Ran};

const CHECK: &str = "users = 12\n[faithfulness]\nmethods = ['accent']\n";
const KEPT: &str = "part of the project, or one of its inputs";
const PLAN: &str = "holds a plan";

fn run(desk: &Desk, words: &str) -> Ran {
    desk.run(&words.split(' ').collect::<Vec<_>>())
}

/// The project `p` has a study and two runs, and only the first read `first.csv`. `q` is another project.
fn audited() -> Desk {
    let desk = Desk::with_films();
    desk.write("first.csv", &(desk.read("ratings.csv") + "60,1,5,1000000000\n"));
    desk.audit(&format!("{}{CHECK}", FILM_PLAN.replace("ratings.csv", "first.csv")), "p").ok();
    for project in ["q", "p"] {
        desk.audit(&format!("{FILM_PLAN}{CHECK}"), project).ok();
    }
    run(&desk, "study new p s --ask fit --items 6").ok();
    desk
}

#[test]
fn no_table_or_report_takes_the_place_of_what_is_guarded() {
    let desk = audited();
    desk.write("audit", &desk.read("plan.toml"));
    desk.write("half-edited.toml", "[recommender\n");
    fs::create_dir(desk.path("p/prompts")).unwrap();
    desk.write("p/prompts/narrate-1.txt", "{causes}");
    fs::copy(desk.path("q/project.sqlite"), desk.path("copy.db")).unwrap();
    desk.write("theirs.toml", "[recourse]\ntable = 'theirs.csv'");
    desk.write("theirs.csv", "a,b\n1,2\n");
    let mut places = vec![
        ("copy.db", "holds a database"),
        ("theirs.csv", "an input of a plan"),
        ("p/project.sqlite", KEPT),
        ("p/project.sqlite-journal", KEPT),
        ("q/../q/./project.sqlite", KEPT),
        ("p/prompts/narrate-1.txt", KEPT),
        ("films.csv", KEPT),
        ("first.csv", KEPT),
        ("plan.toml", PLAN),
        ("audit", PLAN),
        ("half-edited.toml", PLAN),
    ];
    #[cfg(unix)]
    {
        use std::os::unix::fs::symlink;
        symlink("ratings.csv", desk.path("soft.html")).unwrap();
        symlink("plan.toml", desk.path("plan.html")).unwrap();
        symlink("q", desk.path("other")).unwrap();
        fs::hard_link(desk.path("films.csv"), desk.path("hard.html")).unwrap();
        places.extend([("soft.html", KEPT), ("plan.html", PLAN), ("other/audit.lock", KEPT), ("hard.html", KEPT)]);
    }
    let before = desk.files("");
    for (place, why) in places {
        let report = (place.ends_with(".html") || place == "audit").then_some("report p");
        for command in ["export p findings", "compare p", "study export p s items"].into_iter().chain(report) {
            run(&desk, &format!("{command} -o {place}")).says(2, &[why]);
        }
    }
    run(&desk, "train narrator p --pairs-only -o plan.toml").says(2, &[PLAN]);
    for command in ["report p -o new.html --figures", "data get shop -o", "demo"] {
        run(&desk, &format!("{command} p/shards")).says(2, &[KEPT]);
    }
    assert!(desk.files("") == before);

    for _ in 0..2 {
        run(&desk, "export p findings -o p/findings.csv").ok();
        run(&desk, "report p -o p/report.html --figures p/figures").ok();
    }
}

#[test]
fn a_folder_that_is_read_whole_gains_no_file() {
    let desk = Desk::with_films();
    fs::create_dir(desk.path("data")).unwrap();
    desk.write("data/ratings.csv", &desk.read("ratings.csv"));
    desk.audit(&format!("{}{CHECK}", FILM_PLAN.replace("ratings.csv", "data")), "p").ok();
    run(&desk, "export p findings -o data/findings.csv").says(2, &[KEPT]);
    run(&desk, "verify p").ok();
}

#[test]
fn a_trained_model_replaces_no_input() {
    let desk = Desk::with_films();
    desk.write("plan.toml", &format!("{FILM_PLAN}{CHECK}"));
    run(&desk, "train recommender plan.toml -o ease.onnx").ok();
    desk.write("own.toml", &format!("{FILM_PLAN}model = 'ease.onnx'\nitem_ids = 'ease.item_ids.txt'\n{CHECK}"));
    run(&desk, "audit own.toml --project p").ok();
    run(&desk, "train recommender plan.toml --project p -o ease.onnx").says(2, &[KEPT]);

    desk.write("new.item_ids.txt", &desk.read("ratings.csv"));
    desk.write("odd.toml", &format!("{}{CHECK}", FILM_PLAN.replace("ratings.csv", "new.item_ids.txt")));
    run(&desk, "train recommender odd.toml -o new.onnx").says(2, &["new.item_ids.txt", KEPT]);

    fs::create_dir_all(desk.path("judge/match/model")).unwrap();
    desk.write("judge/match/card.json", "{}");
    desk.write("judge/match/labels.csv", "text,item,label\n");
    run(&desk, "train judge judge/match/labels.csv --task match --head tf-idf -o judge")
        .says(2, &["other than a judge"]);
    run(&desk, "export p findings -o judge/match/card.json").says(2, &[KEPT]);
}
